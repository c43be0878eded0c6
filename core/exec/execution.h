/* How a launch went, whoever ran it. */
#ifndef SF_EXEC_EXECUTION_H
#define SF_EXEC_EXECUTION_H

#include "core/base/map.h"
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

/* One way to settle what the specification leaves open: undefined values, the order of racing invocations, and relaxed
 * precision. A run with a filling promises what holds for that choice, so a wrong result in it is a witness. */
enum sf_filling {
    SF_FILLING_NONE,
    SF_FILLING_ZEROS, /* invocations run in order */
    SF_FILLING_ONES,  /* they run in reverse order */
    SF_FILLING_STALE, /* a load that nothing makes coherent misses other invocations' stores */
    SF_FILLING_COUNT
};

/* A value for one input that may make a comparison go a way that it has not gone. */
struct sf_lead {
    uint64_t goal;         /* in `seen` once some run has met it */
    uint32_t launch;       /* the one that it starts from */
    uint32_t buffer;       /* by its position in that launch */
    uint32_t offset, size; /* in bytes */
    uint64_t bits;
};

/* Grows over the runs of a search. */
struct sf_leads {
    struct sf_arena *arena;
    uint32_t program, launch; /* the caller's numbers for the current run */
    struct sf_map seen;
    SF_VEC(struct sf_lead) queue;
};

struct sf_exec_options {
    uint64_t fuel; /* instructions over all invocations; 0 for the default */
    /* SPIR-V makes the whole program undefined after a division by zero, a forbidden overflow or a branch on an
     * undefined value. With this set only what depends on them is unpromised, which is how drivers behave. */
    bool contain_undefined_arithmetic;
    /* Likewise for a load that is, or may be, out of range. */
    bool contain_wild_reads;
    enum sf_filling filling;
    struct sf_leads *leads; /* or NULL */
};

struct sf_execution {
    enum sf_exec_outcome outcome;
    const char *reason;       /* a phrase, unless it finished */
    uint64_t steps;           /* fuel used */
    uint64_t loop_iterations; /* the most that one invocation ran, over all its loops */
    bool is_certain;          /* the undefined behaviour or the long run is no mere possibility */
    bool has_choices;         /* it met something that a filling settles */
};

/* A launch whose buffers a run overwrites. */
struct sf_result {
    struct sf_launch launch;
    struct sf_execution execution;
};

#endif
