#include "core/base/arena.h"

#include <stdio.h>

#include "core/base/poison.h"

enum { ALIGNMENT = 8, LARGEST_STEP = 1 << 20 };

void sf_arena_reset(struct sf_arena *arena)
{
    while (arena->blocks) {
        struct sf_block *block = arena->blocks;

        arena->blocks = block->next;
        sf_heap_give_back(arena->heap, block);
    }
    arena->free = NULL;
    arena->room = 0;
}

static void add_block(struct sf_arena *arena, size_t needed)
{
    /* Asking for the last block's whole size as payload doubles it. */
    size_t step = arena->blocks ? SF_MIN(arena->blocks->size, LARGEST_STEP / 2) : 0;
    struct sf_block *block = sf_heap_take(arena->heap, SF_MAX(needed, step));

    block->next = arena->blocks;
    arena->blocks = block;
    arena->free = (char *)(block + 1);
    arena->room = block->size - sizeof *block;
}

void *sf_alloc_uninitialised(struct sf_arena *arena, size_t count, size_t size)
{
    struct sf_heap *heap = arena->heap;
    size_t bytes;

    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4 ||
        (heap->fail_after && --heap->fail_after == 0))
        sf_heap_exhausted(heap);

    size_t padded = ((bytes + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1)) + SF_RED_ZONE;

    if (padded >= arena->room)
        add_block(arena, padded);

    void *memory = arena->free;

    arena->free += padded;
    arena->room -= padded;
    SF_UNPOISON(memory, bytes);
    return memory;
}

void *sf_alloc(struct sf_arena *arena, size_t count, size_t size)
{
    void *memory = sf_alloc_uninitialised(arena, count, size);

    return memset(memory, 0, count * size);
}

void *sf_copy(struct sf_arena *arena, const void *data, size_t size)
{
    char *copy = sf_alloc_uninitialised(arena, size + 1, 1);

    if (size)
        memcpy(copy, data, size);
    copy[size] = '\0';
    return copy;
}

struct sf_bytes sf_copy_bytes(struct sf_arena *arena, struct sf_bytes bytes)
{
    return (struct sf_bytes){sf_copy(arena, bytes.data, bytes.size), bytes.size};
}

char *sf_copy_string(struct sf_arena *arena, const char *string)
{
    return sf_copy(arena, string, strlen(string));
}

char *sf_vprintf(struct sf_arena *arena, const char *format, va_list arguments)
{
    char small[256];
    va_list again;

    va_copy(again, arguments);
    int length = vsnprintf(small, sizeof small, format, again);
    va_end(again);
    if (length < 0)
        sf_heap_exhausted(arena->heap);
    if ((size_t)length < sizeof small)
        return sf_copy(arena, small, (size_t)length);

    char *string = sf_alloc_uninitialised(arena, (size_t)length + 1, 1);

    vsnprintf(string, (size_t)length + 1, format, arguments);
    return string;
}

char *sf_printf(struct sf_arena *arena, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *string = sf_vprintf(arena, format, arguments);
    va_end(arguments);
    return string;
}
