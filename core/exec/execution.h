/* How a launch went, whoever ran it. */
#ifndef SF_EXEC_EXECUTION_H
#define SF_EXEC_EXECUTION_H

#include "core/exec/launch.h"

/* After any outcome but the first, no result is promised. */
enum sf_exec_outcome {
    SF_EXEC_FINISHED,
    SF_EXEC_UNDEFINED, /* it did, or may have done, something with undefined behaviour */
    SF_EXEC_UNDECIDED, /* a loop, a barrier or an address depends on a value that is not promised */
    SF_EXEC_OUT_OF_FUEL,
    SF_EXEC_CANNOT_RUN /* it holds something that the executor lacks, or the launch lacks a buffer */
};

enum { SF_EXEC_DEFAULT_FUEL = 1 << 20 };

struct sf_exec_options {
    uint64_t fuel; /* instructions over all invocations; 0 for the default */
    /* SPIR-V makes the whole program undefined after a division by zero, a forbidden overflow or a branch on an
     * undefined value. With this set only what depends on them is unpromised, which is how drivers behave. */
    bool contain_undefined_arithmetic;
    /* Likewise for a load that is, or may be, out of range. */
    bool contain_wild_reads;
};

struct sf_execution {
    enum sf_exec_outcome outcome;
    const char *reason;       /* a phrase, unless it finished */
    uint64_t steps;           /* fuel used */
    uint64_t loop_iterations; /* the most that one invocation ran, over all its loops */
};

/* A launch whose buffers a run overwrites. */
struct sf_result {
    struct sf_launch launch;
    struct sf_execution execution;
};

#endif
