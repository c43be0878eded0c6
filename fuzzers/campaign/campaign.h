/* A campaign: worker processes that make programs, judge a subject on them, and turn failures into findings. */
#ifndef SF_CAMPAIGN_CAMPAIGN_H
#define SF_CAMPAIGN_CAMPAIGN_H

#include "fuzzers/generate/generator.h"
#include <stdatomic.h>

#include "fuzzers/campaign/corpus.h"
#include "fuzzers/campaign/reasons.h"
#include "fuzzers/judge/judge.h"

enum sf_counter {
    SF_PROGRAMS,
    SF_VALID_PROGRAMS,
    SF_COMPARED,
    SF_SUBMITTED, /* to the compiler */
    SF_REFUSED,
    SF_FAILURES,
    SF_NEW_FINDINGS,
    SF_REPEATS,     /* of a stored finding */
    SF_SILENCED,    /* by the known-findings file */
    SF_UNCONFIRMED, /* did not happen a second time */
    SF_NOT_TRIAGED, /* looked like a repeat, when reduction had had its share of the time */
    SF_IN_BASELINE, /* the older build fails too */
    SF_COUNTER_COUNT
};

/* Something that keeps programs from getting through the subject, and is drawn rarely. */
struct sf_rare_row {
    char name[64];
    unsigned stop_percent, allow_percent;
};

/* Shared by all the processes. */
struct sf_campaign_progress {
    atomic_uint_least64_t begun; /* programs, so that workers share `most_programs` exactly */
    atomic_uint_least64_t next_index, counters[SF_COUNTER_COUNT];
    struct sf_reason_table not_compared;
    atomic_bool has_reporter;
    struct sf_rare_row rare[128]; /* written by whoever set `has_reporter` */
    uint32_t rare_count;
    atomic_bool failed;
    char error[1024]; /* written by whoever set `failed` */
};

struct sf_campaign {
    const char *subject_option, *subject_value, *tool_version;
    const char *tool, *baseline; /* builds of the subject: the one under test, and an older one; each may be NULL */
    double timeout, seconds;
    uint64_t most_programs; /* 0 for no limit */
    uint32_t size;          /* for the generator; 0 lets it choose */
    uint64_t most_findings; /* new ones, after which it stops; 0 for no limit */
    unsigned jobs;
    uint64_t seed;
    const char *folder;
    struct sf_options options;
    sf_string_vec passes;   /* fixed by the user, or empty */
    sf_feature_set without; /* generator features */
    sf_corpus corpus;
    unsigned corpus_percent; /* of the programs */
    sf_string_vec known;     /* signatures */

    /* Called in the parent, a few times a second. */
    void (*show_progress)(const struct sf_campaign *campaign, double elapsed);

    /* Set by sf_campaign_run(). */
    struct sf_campaign_progress *progress;
    double deadline;
};

/* Runs until the time is up or an interrupt comes. Returns an error message, or NULL. */
const char *sf_campaign_run(struct sf_arena *arena, struct sf_campaign *campaign);

static inline uint64_t sf_campaign_count(const struct sf_campaign *campaign, enum sf_counter counter)
{
    return campaign->progress->counters[counter];
}

/* Stops the campaign. Only the first error is kept. */
void sf_campaign_fail(const struct sf_campaign *campaign, const char *error);

/* One process's loop. */
void sf_campaign_work(struct sf_arena *arena, const struct sf_campaign *campaign);

#endif
