/* The parts of `shadefray reduce`: reduce.c runs it, reduce_tests.c has the kinds of test, and reduce_workers.c runs
 * the slow ones side by side. */
#ifndef SF_CLI_REDUCE_H
#define SF_CLI_REDUCE_H

#include <sys/types.h>

#include "cli/cli.h"
#include "reducers/reduce.h"

struct reduction;

/* Each kind has a row in reduce_tests.c. A candidate is interesting when every kind that was asked for says so. */
struct test_kind {
    bool is_slow; /* it runs another program, so it is worth a process per job and may be flaky */

    /* NULL when the command line does not ask for this kind. Exits on bad usage. */
    void *(*open)(struct reduction *reduction);

    /* Sets the reduction's `why` unless the candidate is interesting. The input is judged first, and may be judged in
     * two forms; a kind that keeps "the same failure" learns it from the first call that finds one. */
    enum sf_test_outcome (*judge)(struct reduction *reduction, void *state, struct sf_arena *arena,
                                  struct sf_program candidate);

    /* The rest may be NULL. */
    /* In a new worker process, to replace what cannot be shared. Returns an error message, or NULL. */
    const char *(*enter_worker)(struct reduction *reduction, void *state);
    /* Simplifies the test itself, such as a list of passes. True when it changed. */
    bool (*simplify)(struct reduction *reduction, void *state, struct sf_program program);
    /* Says on standard error what it takes to see the failure. */
    void (*describe)(const struct reduction *reduction, void *state, struct sf_program result);
    void (*close)(void *state);
};

struct open_test {
    const struct test_kind *kind;
    void *state;
};

struct worker {
    pid_t pid;
    int socket;
};

struct reduction {
    struct cli *cli;
    const char *path;
    struct sf_bytes file; /* as it was read */
    struct sf_input input;
    const struct sf_rule *rule;
    SF_VEC(struct open_test) tests;
    SF_VEC(struct worker) workers;
    char why[1024]; /* the last candidate was not interesting, or could not be tested */
};

/* A program in the input's own form: binary, in its byte order, or text. */
struct sf_bytes reduce_file_of(const struct reduction *reduction, struct sf_arena *arena, struct sf_program program);

/* Sets `why`, and returns the outcome. */
enum sf_test_outcome reduce_because(struct reduction *reduction, enum sf_test_outcome outcome, const char *format, ...)
    SF_PRINTF(3, 4);

void reduce_open_tests(struct reduction *reduction);
void reduce_close_tests(struct reduction *reduction);
enum sf_test_outcome reduce_judge(struct reduction *reduction, struct sf_program candidate);

/* Workers are copies of this process as it is now, and take programs of one format. */
void reduce_start_workers(struct reduction *reduction, const struct sf_format *format, unsigned count);
void reduce_judge_on_workers(struct reduction *reduction, const struct sf_program *candidates, uint32_t count,
                             enum sf_test_outcome *outcomes);
void reduce_stop_workers(struct reduction *reduction);

#endif
