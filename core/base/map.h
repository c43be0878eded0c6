/* A hash map from 64-bit keys to 64-bit values, in an arena. Zero-initialise one to make it empty.
 * An absent key reads as 0, so store an index plus one. */
#ifndef SF_BASE_MAP_H
#define SF_BASE_MAP_H

#include "core/base/arena.h"

struct sf_map {
    struct sf_map_entry *entries;
    uint32_t count, capacity;
};

uint64_t sf_map_get(const struct sf_map *map, uint64_t key);

/* Where the key's value is kept, 0 at first. The pointer lasts until the next call that adds a key. */
uint64_t *sf_map_slot(struct sf_arena *arena, struct sf_map *map, uint64_t key);

static inline void sf_map_set(struct sf_arena *arena, struct sf_map *map, uint64_t key, uint64_t value)
{
    *sf_map_slot(arena, map, key) = value;
}

struct sf_map sf_map_copy(struct sf_arena *arena, struct sf_map map);

/* Uses the map as a set. True when the key was not in it. */
bool sf_map_add(struct sf_arena *arena, struct sf_map *map, uint64_t key);

static inline uint64_t sf_pair(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

#endif
