/* One run of a compute shader: what goes in and, in the same buffers, what comes out. The interpreter, the Vulkan
 * worker and findings all use this one description. */
#ifndef SF_EXEC_LAUNCH_H
#define SF_EXEC_LAUNCH_H

#include "core/base/vec.h"

enum sf_buffer_kind { SF_BUFFER_STORAGE, SF_BUFFER_UNIFORM, SF_BUFFER_PUSH_CONSTANT };

struct sf_buffer {
    enum sf_buffer_kind kind;
    uint32_t set, binding, element; /* `element` indexes an array of descriptors; all 0 for push constants */
    uint32_t size;                  /* in bytes, a multiple of 4 */
    uint8_t *data;                  /* little-endian */
    /* Set by the interpreter: per byte, nonzero where a correct compiler may give another value. NULL means none. */
    uint8_t *unpromised;
};

struct sf_specialization {
    uint32_t id;
    uint64_t bits; /* the low bits are used; nonzero is true */
};

struct sf_launch {
    uint32_t groups[3];
    SF_VEC(struct sf_buffer) buffers;
    SF_VEC(struct sf_specialization) specializations;
};

/* A deep copy, since a run overwrites its buffers. */
struct sf_launch sf_launch_copy(struct sf_arena *arena, const struct sf_launch *launch);

/* NULL when there is none. */
struct sf_buffer *sf_launch_find(const struct sf_launch *launch, enum sf_buffer_kind kind, uint32_t set,
                                 uint32_t binding, uint32_t element);

uint32_t sf_buffer_word(const struct sf_buffer *buffer, uint32_t index);

/* The bits of a word that are promised. */
uint32_t sf_buffer_promised_bits(const struct sf_buffer *buffer, uint32_t index);

/* Whether the bits that both promise differ in a word. */
bool sf_buffers_differ_at(const struct sf_buffer *first, const struct sf_buffer *second, uint32_t index);

struct sf_comparison {
    uint32_t words, compared, differing; /* over the storage buffers that both runs have */
    const struct sf_buffer *buffer;      /* the first difference: `expected`'s buffer, or NULL */
    uint32_t index, expected, actual;
};

/* Compares what both runs promise. */
struct sf_comparison sf_launch_compare(const struct sf_launch *expected, const struct sf_launch *actual);

#endif
