/* Loops. */
#ifndef SF_GENERATE_SPIRV_LOOPS_H
#define SF_GENERATE_SPIRV_LOOPS_H

#include "fuzzers/generate/spirv/generation.h"

/* The counter of a loop, as its body sees it. */
struct counter {
    const struct counter *outer;
    uint32_t id;
    struct type *type;
    uint64_t start, step;
    uint32_t trips;
    uint32_t limit;                              /* above every value that it takes; 0 when those are not small */
    uint32_t invariant_test, invariant_selector; /* computed ahead of the loop, or 0 */
};

/* Where the exit test is. */
enum loop_shape {
    TEST_IN_HEADER,
    TEST_AFTER_HEADER, /* a block of its own, as front ends write `for` */
    TEST_IN_BODY,      /* `while (true) { if (...) break; ... }` */
    TEST_IN_LATCH,     /* `do ... while` */
    SINGLE_BLOCK
};

struct loop {
    enum loop_shape shape;
    struct counter counter;
    const struct comparison *comparison;
    uint64_t bound;
    bool tests_next; /* a test in the latch sees the counter after its step */
    bool has_run_time_bound, counts_in_memory;
    bool is_mirrored, is_negated; /* how the test is written */
    bool is_plain;                /* the counter is its only phi */
    void (*body)(struct generation *gen, const struct loop *loop);
    const struct nest *nest; /* of loops over arrays, or NULL */
};

/* The most trips that a loop may take here. */
uint32_t sf_spvgen_trip_room(const struct frame *frame);

/* With `stays_small`, the counter has a `limit`. */
void sf_spvgen_choose_counter(struct generation *gen, struct loop *loop, uint32_t most, bool stays_small);
void sf_spvgen_emit_loop(struct generation *gen, const struct loop *loop);

/* A loop control that takes no operand. */
uint32_t sf_spvgen_loop_hint(struct generation *gen);
bool sf_spvgen_loop(struct generation *gen);

#endif
