/* The reference interpreter for compute shaders. It computes a result, and marks every byte of it that a correct
 * Vulkan implementation might compute differently. docs/interpreter.md says which those are. */
#ifndef SF_IR_INTERPRET_H
#define SF_IR_INTERPRET_H

#include "core/base/dispatch.h"
#include "core/ir/ir.h"

/* After any outcome but the first, no byte of a storage buffer is promised. */
enum sf_ir_outcome {
    SF_IR_FINISHED,
    SF_IR_UNDEFINED, /* it did, or may have done, something with undefined behaviour */
    SF_IR_UNDECIDED, /* a loop, a barrier or an address depends on a value that is not promised */
    SF_IR_OUT_OF_FUEL,
    SF_IR_CANNOT_RUN /* no compute shader, a buffer is missing, or it needs too much memory */
};

enum { SF_IR_DEFAULT_FUEL = 1 << 20 };

struct sf_ir_run_options {
    uint64_t fuel; /* instructions over all invocations; 0 for the default */
    /* SPIR-V makes the whole program undefined after a division by zero, a forbidden overflow or a branch on an
     * undefined value. With this set only what depends on them is unpromised, which is how drivers behave. */
    bool contain_undefined_arithmetic;
    /* Likewise for a load that is, or may be, out of range. */
    bool contain_wild_reads;
};

struct sf_ir_run {
    enum sf_ir_outcome outcome;
    const char *reason;       /* a phrase, unless it finished */
    uint64_t steps;           /* fuel used */
    uint64_t loop_iterations; /* the most that one invocation ran, over all its loops */
};

/* A shader made ready to run, any number of times. */
struct sf_ir_executable;

/* The shader must be valid and linked, and outlive the result. */
const struct sf_ir_executable *sf_ir_prepare(struct sf_arena *arena, const struct sf_ir_shader *shader);

/* Overwrites the storage buffers and sets their `unpromised`, which comes from `arena`. `options` may be NULL. */
struct sf_ir_run sf_ir_execute(struct sf_arena *arena, const struct sf_ir_executable *executable,
                               struct sf_dispatch *dispatch, const struct sf_ir_run_options *options);

#endif
