/* The record of each run into a campaign's folder. Each has a file of its own under runs/, so folders merge by copying.
 */
#ifndef SF_CAMPAIGN_RUNS_H
#define SF_CAMPAIGN_RUNS_H

#include "fuzzers/campaign/campaign.h"

struct sf_run {
    const char *subject, *tool_version;
    uint64_t seed, first_index, next_index;
    int64_t started_at; /* Unix time */
    uint32_t tag;       /* keeps apart the files of runs that start alike; not set in one that was read */
    double seconds;
    unsigned jobs;
    uint64_t counters[SF_COUNTER_COUNT];
    sf_reason_vec not_compared;
};

typedef SF_VEC(struct sf_run) sf_run_vec;

/* Returns an error message, or NULL. */
const char *sf_run_store(struct sf_arena *arena, const char *campaign_folder, const struct sf_run *run);

/* A record that cannot be read is left out, with a message in `problems`. */
sf_run_vec sf_runs_read(struct sf_arena *arena, const char *campaign_folder, sf_string_vec *problems);

#endif
