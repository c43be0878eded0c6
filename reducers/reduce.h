/* Makes a program smaller while a test keeps finding it interesting. Does no I/O.
 *
 * Every candidate is checked in process before the test sees it: a valid program stays valid, and any other breaks no
 * rule that the input did not break. The test is never asked about the same bytes twice. For a test that gives the same
 * answers, the result is the same whatever the timing and whatever `jobs` is. */
#ifndef SF_REDUCERS_REDUCE_H
#define SF_REDUCERS_REDUCE_H

#include "core/base/format.h"

enum sf_test_outcome {
    SF_TEST_UNINTERESTING,
    SF_TEST_INTERESTING,
    SF_TEST_ERROR /* the test could not be run, which ends the reduction */
};

enum { SF_REDUCE_MAX_JOBS = 64 };

struct sf_reduce_progress {
    struct sf_program best;
    uint32_t instructions; /* of `best`; lines, when it has no format */
    uint64_t candidates, tests;
    const char *pass;
};

/* Every callback may be NULL. A program that is passed to one lasts only for that call. */
struct sf_reduce_request {
    const struct sf_options *options;
    const struct sf_rule *rule; /* that every candidate must break, or NULL */
    void *context;

    enum sf_test_outcome (*test)(void *context, struct sf_program candidate);

    /* With more than one job, this is called instead of `test`, with up to that many candidates to test at once. */
    void (*test_many)(void *context, const struct sf_program *candidates, uint32_t count,
                      enum sf_test_outcome *outcomes);
    uint32_t jobs;

    /* Called with each new best program. */
    void (*improved)(void *context, const struct sf_reduce_progress *progress);

    /* Asked before each candidate is made, so it should be cheap. */
    bool (*should_stop)(void *context, const struct sf_reduce_progress *progress);
    uint64_t max_tests; /* 0 for no limit */

    /* Ends before retrying the edits that failed on a larger program. The result is seldom larger for it. */
    bool quick;

    /* What else a candidate that keeps to the rules must be. It is asked in this process, before the test. */
    bool (*admits)(void *context, struct sf_arena *scratch, struct sf_program candidate);
};

enum sf_reduce_status { SF_REDUCE_FINISHED, SF_REDUCE_STOPPED, SF_REDUCE_TEST_ERROR };

struct sf_reduce_result {
    enum sf_reduce_status status;
    struct sf_program program; /* the best so far, whatever the status; in the caller's arena */
    uint32_t instructions;
    uint64_t candidates, tests;
};

/* The caller has seen that `program` is interesting. A NULL format stands for text of no known kind, which loses lines
 * and words unchecked. Working memory is a few times the program's size, and goes back to the arena's heap. */
struct sf_reduce_result sf_reduce(struct sf_arena *arena, struct sf_program program,
                                  const struct sf_reduce_request *request);

#endif
