/* The record of each run into a campaign's folder. Each has a file of its own under runs/, so folders merge by copying.
 */
#ifndef SF_CAMPAIGN_RUNS_H
#define SF_CAMPAIGN_RUNS_H

#include "fuzzers/campaign/campaign.h"

struct sf_run {
    const char *subject, *tool_version;
    uint64_t seed, first_index, next_index;
    int64_t started_at; /* Unix time */
    double seconds;
    unsigned jobs;
    uint64_t counters[SF_COUNTER_COUNT];
    sf_reason_vec not_compared;
};

typedef SF_VEC(struct sf_run) sf_run_vec;

/* These return an error message, or NULL. */
const char *sf_run_store(struct sf_arena *arena, const char *campaign_folder, const struct sf_run *run);
const char *sf_runs_read(struct sf_arena *arena, const char *campaign_folder, sf_run_vec *runs);

#endif
