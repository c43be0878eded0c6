#include "core/base/map.h"

struct sf_map_entry {
    uint64_t key, value;
    bool used;
};

static struct sf_map_entry *probe(const struct sf_map *map, uint64_t key)
{
    uint32_t mask = map->capacity - 1;
    uint32_t index = (uint32_t)sf_mix(key) & mask;

    while (map->entries[index].used && map->entries[index].key != key)
        index = (index + 1) & mask;
    return &map->entries[index];
}

static void grow(struct sf_arena *arena, struct sf_map *map)
{
    if (map->capacity > UINT32_MAX / 4)
        sf_heap_exhausted(arena->heap);

    struct sf_map grown = {.count = map->count, .capacity = map->capacity ? map->capacity * 2 : 32};

    grown.entries = SF_NEW_ARRAY(arena, struct sf_map_entry, grown.capacity);
    for (uint32_t i = 0; i < map->capacity; i++)
        if (map->entries[i].used)
            *probe(&grown, map->entries[i].key) = map->entries[i];
    *map = grown;
}

uint64_t sf_map_get(const struct sf_map *map, uint64_t key)
{
    return map->capacity ? probe(map, key)->value : 0;
}

uint64_t *sf_map_slot(struct sf_arena *arena, struct sf_map *map, uint64_t key)
{
    if (map->count >= map->capacity / 2)
        grow(arena, map);

    struct sf_map_entry *entry = probe(map, key);

    if (!entry->used) {
        *entry = (struct sf_map_entry){.key = key, .used = true};
        map->count++;
    }
    return &entry->value;
}

bool sf_map_add(struct sf_arena *arena, struct sf_map *map, uint64_t key)
{
    uint64_t *slot = sf_map_slot(arena, map, key);

    if (*slot)
        return false;
    *slot = 1;
    return true;
}

struct sf_map sf_map_copy(struct sf_arena *arena, struct sf_map map)
{
    map.entries = map.capacity ? sf_copy(arena, map.entries, map.capacity * sizeof *map.entries) : NULL;
    return map;
}
