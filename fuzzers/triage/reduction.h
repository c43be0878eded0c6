/* Drives the reducer with tests that look outside the program: patterns, a subject's failure, a command. Campaigns and
 * `reduce` share it. reduction_tests.c has the tests, and reduction_workers.c runs the slow ones side by side. */
#ifndef SF_TRIAGE_REDUCTION_H
#define SF_TRIAGE_REDUCTION_H

#include "core/formats.h"
#include "fuzzers/triage/admission.h"
#include "fuzzers/triage/case.h"
#include "reducers/reduce.h"

struct sf_reduction;

/* A candidate is interesting when every test says so. They are asked in the order in which they were added. */
struct sf_reduction_test {
    void *state;
    bool is_slow;    /* it runs another program, so it is worth a process per job and may be flaky */
    bool reads_file; /* so it may depend on names and comments */

    /* Sets the reduction's `why` unless the candidate is interesting. */
    enum sf_test_outcome (*judge)(struct sf_reduction *reduction, void *state, struct sf_arena *arena,
                                  struct sf_program candidate);

    /* The rest may be NULL. */
    /* In a new worker process, to replace what cannot be shared. Returns an error message, or NULL. */
    const char *(*enter_worker)(struct sf_reduction *reduction, void *state);
    /* Simplifies the test itself, such as a list of passes. True when it changed. */
    bool (*simplify)(struct sf_reduction *reduction, void *state, struct sf_program program);
    void (*close)(void *state, bool in_worker);
};

struct sf_reduction_worker {
    pid_t pid;
    int socket;
};

/* Fill in the first group of fields and zero the rest. */
struct sf_reduction {
    struct sf_arena *arena;
    struct sf_options options;
    struct sf_bytes file; /* as it was read */
    struct sf_input input;
    const struct sf_rule *rule; /* that must stay broken, or NULL */
    unsigned jobs;
    double deadline; /* 0 for none */
    bool quick;      /* see sf_reduce_request */
    /* Or NULL. Called before each candidate, and with each new best program. False stops the reduction. */
    bool (*watch)(struct sf_reduction *reduction, const struct sf_reduce_progress *progress, bool improved);
    void *context;

    SF_VEC(struct sf_reduction_test) tests;
    SF_VEC(struct sf_reduction_worker) workers;
    /* From the input on, each a good deal smaller than the last: what to go back to when the test proves flaky. */
    SF_VEC(struct sf_program) milestones;
    struct sf_admission admission;
    uint64_t test_count;
    bool is_slow, is_stopped;
    char why[1024]; /* the last candidate was not interesting, or could not be tested */
};

/* For a file that does not parse, or whose failure needs its very spelling. It loses lines and words. */
extern const struct sf_format sf_as_written;

/* Add the cheapest first. Those that return a string give an error message, or NULL. */
const char *sf_reduction_keep_patterns(struct sf_reduction *reduction, const sf_string_vec *sources);
/* The case must outlive the reduction, which shortens its knobs. */
void sf_reduction_keep_failure(struct sf_reduction *reduction, struct sf_case *failing);
/* After sf_reduction_keep_failure(), and for one job: the other build must go on getting the case right. */
void sf_reduction_keep_regression(struct sf_reduction *reduction, const struct sf_case *failing,
                                  struct sf_subject *baseline);
/* The candidate's path is added as the last word. `name` is its file's, since tools go by the extension. */
const char *sf_reduction_keep_command(struct sf_reduction *reduction, const sf_string_vec *words, const char *name,
                                      double timeout);

/* Tests the input. With no test and no rule, it picks the first rule that is broken. It may turn to sf_as_written. */
enum sf_test_outcome sf_reduction_check_input(struct sf_reduction *reduction);

struct sf_reduce_result sf_reduction_run(struct sf_reduction *reduction);

/* Repeats a slow test, and returns a complaint or NULL. A result that never fails again gives way to the smallest
 * earlier one that does. */
const char *sf_reduction_confirm(struct sf_reduction *reduction, struct sf_program *result);

void sf_reduction_close(struct sf_reduction *reduction, bool in_worker);

/* A program in the input's own form: binary, in its byte order, or text. */
struct sf_bytes sf_reduction_file_of(const struct sf_reduction *reduction, struct sf_arena *arena,
                                     struct sf_program program);

/* The rest is for the three files. */

/* Sets `why`, and returns the outcome. */
enum sf_test_outcome sf_reduction_because(struct sf_reduction *reduction, enum sf_test_outcome outcome,
                                          const char *format, ...) SF_PRINTF(3, 4);
enum sf_test_outcome sf_reduction_judge(void *context, struct sf_program candidate);

/* Workers are copies of this process as it is now, and take programs of one format. Returns how many started. */
unsigned sf_reduction_start_workers(struct sf_reduction *reduction, const struct sf_format *format, unsigned count);
void sf_reduction_judge_on_workers(void *context, const struct sf_program *candidates, uint32_t count,
                                   enum sf_test_outcome *outcomes);
void sf_reduction_stop_workers(struct sf_reduction *reduction);

#endif
