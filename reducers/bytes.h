/* Makes any bytes smaller without parsing them, for inputs that are no program or that would crash our own readers. */
#ifndef SF_REDUCERS_BYTES_H
#define SF_REDUCERS_BYTES_H

#include "core/base/arena.h"

struct sf_byte_reduction {
    void *context;
    bool (*test)(void *context, struct sf_bytes candidate); /* true adopts the candidate */
    bool (*should_stop)(void *context);
    bool lower_values; /* also try smaller values for the bytes that remain */
};

/* Deletes runs of SPIR-V instructions, of lines and of bytes until none can go. Each candidate is shorter than the best
 * so far, or sorts before it. */
struct sf_bytes sf_reduce_bytes(struct sf_arena *arena, struct sf_bytes input, const struct sf_byte_reduction *request);

#endif
