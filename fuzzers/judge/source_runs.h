/* What the interpreter has made of one source program, kept while several compilations of it are judged. The answers
 * are the same with NULL in its place, which keeps nothing. */
#ifndef SF_JUDGE_SOURCE_RUNS_H
#define SF_JUDGE_SOURCE_RUNS_H

#include "fuzzers/execute/reference.h"

struct sf_source_run {
    struct sf_result result;
    struct sf_leads leads; /* of this run and all before it in its search */
    uint64_t history;      /* a hash of their launches; 0 before the first */
};

/* Set `arena`, and zero the rest. The maps hold 1 + an index. */
struct sf_source_runs {
    struct sf_arena *arena;
    struct sf_map reference_places, run_places;
    SF_VEC(const struct sf_reference *) references;
    SF_VEC(struct sf_source_run) runs;
};

/* Settings may differ only in the entry point and the specializations. */
const struct sf_reference *sf_source_prepare(struct sf_source_runs *kept, struct sf_arena *arena,
                                             struct sf_bytes binary, const struct sf_launch *settings);

/* Runs the launch after those of `last`, which it replaces. `options.leads` only says whether leads are wanted. */
void sf_source_run(struct sf_source_runs *kept, struct sf_arena *arena, const struct sf_reference *source,
                   const struct sf_launch *launch, struct sf_exec_options options, struct sf_source_run *last);

#endif
