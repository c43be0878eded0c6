/* The inside of the reducer: reduce.c orders the passes, search.c picks the sites, and judge.c decides on candidates.
 */
#ifndef SF_REDUCERS_ENGINE_H
#define SF_REDUCERS_ENGINE_H

#include "reducers/pass.h"
#include "reducers/reduce.h"

struct sf_engine {
    const struct sf_reduce_request *request;
    const struct sf_reducer *reducer;
    struct sf_heap *heap;
    enum sf_reduce_status status; /* SF_REDUCE_FINISHED for as long as work may go on */
    struct sf_reduce_progress progress;

    struct sf_arena lasting;
    enum sf_verdict input_verdict;
    struct sf_map input_rules, failed_fingerprints;

    /* What is being edited. It differs from the best only after a pass that may grow. */
    struct sf_arena current_arena, best_arena;
    struct sf_program current;
    struct sf_report current_report;
    uint64_t current_weight, best_weight;

    struct sf_arena answer_arena;
    struct sf_map answers; /* by the hash of a candidate's bytes */

    /* Sites that failed, perhaps on a larger program. Each holds the `step` at which it did. */
    struct sf_arena failure_arena;
    struct sf_map failures;
    uint64_t step;      /* how many candidates were accepted, from 1 */
    bool trusted_stale; /* something was put off without a test of these very bytes */
};

struct sf_candidate {
    struct sf_program program;
    uint64_t hash, fingerprint, weight;
};

enum sf_screening {
    SF_CANDIDATE_UNFIT, /* no smaller, seen before, or broken */
    SF_CANDIDATE_FAILS,
    SF_CANDIDATE_PASSES,
    SF_CANDIDATE_NEEDS_TEST
};

void sf_engine_start(struct sf_engine *engine, struct sf_program input);
void sf_engine_release(struct sf_engine *engine);
bool sf_engine_stopped(struct sf_engine *engine);

/* Decides what can be decided in process, and fills in the rest of the candidate. A look `ahead` leaves no trace. */
enum sf_screening sf_engine_screen(struct sf_engine *engine, struct sf_candidate *candidate, bool may_grow, bool ahead);

/* Tests them all, and says whether the first is interesting. The other answers are kept for when they are asked for. */
bool sf_engine_test(struct sf_engine *engine, const struct sf_candidate *candidates, uint32_t count);

void sf_engine_accept(struct sf_engine *engine, const struct sf_candidate *candidate);

void sf_engine_note_failure(struct sf_engine *engine, uint64_t key);
bool sf_engine_failed_before(struct sf_engine *engine, uint64_t key);
void sf_engine_forget_failures(struct sf_engine *engine);

/* What a pass has met so far, which says how many sites to grant at once. */
struct sf_pass_history {
    uint64_t taken, refused;
};

/* Tries every site of the pass. True when a candidate was accepted. */
bool sf_engine_search(struct sf_engine *engine, const struct sf_pass *pass, struct sf_pass_history *history);

#endif
