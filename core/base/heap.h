/* The one source of memory, and the one place where running out of it is handled.
 *
 * Allocation never returns NULL. When memory or the heap's limit runs out, control leaves for the innermost
 * sf_heap_guard(). The heap knows every block, so nothing leaks on the way. A heap belongs to one thread. */
#ifndef SF_BASE_HEAP_H
#define SF_BASE_HEAP_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>

struct sf_block {
    struct sf_block *next_in_heap;
    struct sf_block *next; /* in an arena or a spare list */
    size_t size;           /* a power of two, this header included */
    size_t padding;        /* keeps what follows 16-byte aligned */
};

enum { SF_BLOCK_SIZE_CLASSES = 64 };

/* Zero-initialise it. */
struct sf_heap {
    size_t limit;             /* in bytes; 0 for none */
    unsigned long fail_after; /* for tests: when not 0, the arena allocation with this ordinal fails */
    size_t held;
    struct sf_block *blocks;
    struct sf_block *spare[SF_BLOCK_SIZE_CLASSES];
    jmp_buf *escape;
};

/* Runs `body`. False means that memory ran out: whatever `body` was changing is then half done, and the blocks of
 * its own arenas stay held until sf_heap_release(). */
bool sf_heap_guard(struct sf_heap *heap, void (*body)(void *context), void *context);

/* Frees all memory. Every arena on the heap is dead afterwards; the heap can be used again. */
void sf_heap_release(struct sf_heap *heap);

_Noreturn void sf_heap_exhausted(struct sf_heap *heap);

struct sf_block *sf_heap_take(struct sf_heap *heap, size_t payload);
void sf_heap_give_back(struct sf_heap *heap, struct sf_block *block);

#endif
