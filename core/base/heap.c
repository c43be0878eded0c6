#include "core/base/heap.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/poison.h"

enum { SMALLEST_CLASS = 14 };

static unsigned size_class(size_t size)
{
    unsigned index = SMALLEST_CLASS;

    while (((size_t)1 << index) < size)
        index++;
    return index;
}

bool sf_heap_guard(struct sf_heap *heap, void (*body)(void *context), void *context)
{
    jmp_buf escape;
    jmp_buf *outer = heap->escape;

    if (setjmp(escape)) {
        heap->escape = outer;
        return false;
    }
    heap->escape = &escape;
    body(context);
    heap->escape = outer;
    return true;
}

void sf_heap_exhausted(struct sf_heap *heap)
{
    /* Only fuzz targets and tests run unguarded, and they want the crash. */
    if (!heap->escape)
        abort();
    longjmp(*heap->escape, 1);
}

struct sf_block *sf_heap_take(struct sf_heap *heap, size_t payload)
{
    if (payload > SIZE_MAX / 4)
        sf_heap_exhausted(heap);

    unsigned index = size_class(payload + sizeof(struct sf_block));
    size_t size = (size_t)1 << index;
    struct sf_block *block = heap->spare[index];

    if (block) {
        heap->spare[index] = block->next;
        return block;
    }
    if (heap->limit && heap->held + size > heap->limit)
        sf_heap_exhausted(heap);
    block = malloc(size);
    if (!block)
        sf_heap_exhausted(heap);
    *block = (struct sf_block){.next_in_heap = heap->blocks, .size = size};
    heap->blocks = block;
    heap->held += size;
    SF_POISON(block + 1, size - sizeof *block);
    return block;
}

void sf_heap_give_back(struct sf_heap *heap, struct sf_block *block)
{
    unsigned index = size_class(block->size);

    SF_POISON(block + 1, block->size - sizeof *block);
    block->next = heap->spare[index];
    heap->spare[index] = block;
}

void sf_heap_release(struct sf_heap *heap)
{
    while (heap->blocks) {
        struct sf_block *block = heap->blocks;

        heap->blocks = block->next_in_heap;
        free(block);
    }
    memset(heap->spare, 0, sizeof heap->spare);
    heap->held = 0;
}
