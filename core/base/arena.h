/* Bump allocation, freed all at once. Scratch work takes an arena of its own and resets it:
 *
 *     struct sf_arena scratch = {.heap = arena->heap};
 *     ...
 *     sf_arena_reset(&scratch);
 *
 * A reset hands the blocks back to the heap, so a steady loop never calls malloc. */
#ifndef SF_BASE_ARENA_H
#define SF_BASE_ARENA_H

#include <stdarg.h>

#include "core/base/heap.h"
#include "core/base/util.h"

struct sf_arena {
    struct sf_heap *heap;
    struct sf_block *blocks;
    char *free;
    size_t room;
};

void sf_arena_reset(struct sf_arena *arena);

/* Zeroed, 8-byte aligned and never NULL. */
void *sf_alloc(struct sf_arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
void *sf_alloc_uninitialised(struct sf_arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));

#define SF_NEW(arena, type) ((type *)sf_alloc(arena, 1, sizeof(type)))
#define SF_NEW_ARRAY(arena, type, count) ((type *)sf_alloc(arena, count, sizeof(type)))

/* Copies end with a NUL that `size` does not count, so text stays a C string. */
void *sf_copy(struct sf_arena *arena, const void *data, size_t size) __attribute__((returns_nonnull));
struct sf_bytes sf_copy_bytes(struct sf_arena *arena, struct sf_bytes bytes);
char *sf_copy_string(struct sf_arena *arena, const char *string);

char *sf_printf(struct sf_arena *arena, const char *format, ...) SF_PRINTF(2, 3);
char *sf_vprintf(struct sf_arena *arena, const char *format, va_list arguments) SF_PRINTF(2, 0);

#endif
