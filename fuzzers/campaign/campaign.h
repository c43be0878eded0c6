/* A campaign: searchers make programs and judge a subject on them, and triagers turn their failures into findings. The
 * two are separate processes with the backlog between them, so no hang or reduction holds up the search. */
#ifndef SF_CAMPAIGN_CAMPAIGN_H
#define SF_CAMPAIGN_CAMPAIGN_H

#include "fuzzers/campaign/backlog.h"
#include "fuzzers/campaign/corpus.h"
#include "fuzzers/campaign/reasons.h"
#include "fuzzers/generate/generator.h"
#include "fuzzers/judge/judge.h"

/* Seconds past the deadline, after which whatever still runs is interrupted. */
#define SF_GRACE_SECONDS 4.5

enum sf_counter {
    SF_PROGRAMS,
    SF_VALID_PROGRAMS,
    SF_COMPARED,
    SF_SUBMITTED, /* to the compiler */
    SF_REFUSED,
    SF_SLOW, /* passed the time limit for searching; a failure only once triage has seen it fail */
    SF_FAILURES,
    SF_NEW_FINDINGS,
    SF_REPEATS,     /* of a stored finding */
    SF_SILENCED,    /* by the known-findings file */
    SF_UNCONFIRMED, /* did not happen a second time */
    SF_NOT_TRIAGED, /* the failures that no other counter accounts for; set with each record of the run */
    SF_IN_BASELINE, /* the older build fails too */
    SF_DROPPED,     /* for want of room in the backlog */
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
    struct sf_backlog_table backlog;
    atomic_uint_least64_t changes;    /* to the stored findings, after each of which they are read again */
    atomic_uint_least64_t patience;   /* milliseconds that slow runs have been seen to need */
    atomic_uint_least64_t time_limit; /* the milliseconds that a searcher last gave a run */
    atomic_bool is_searching, is_triaging_hangs;
    atomic_bool has_reporter;
    struct sf_rare_row rare[128]; /* written by whoever set `has_reporter` */
    uint32_t rare_count;
    atomic_bool failed;
    char error[1024]; /* written by whoever set `failed` */
};

struct sf_campaign {
    const char *subject_option, *subject_value, *compiler, *tool_version;
    const char *tool, *baseline; /* builds of the subject: the one under test, and an older one; each may be NULL */
    double timeout, seconds;
    uint64_t most_programs; /* 0 for no limit */
    uint32_t size;          /* for the generator; 0 lets it choose */
    uint64_t most_findings; /* new ones, after which it stops; 0 for no limit */
    unsigned jobs;          /* each is a searcher and a triager */
    bool only_triages;      /* the whole backlog, with no search */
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
    struct sf_backlog backlog;
    unsigned left_waiting; /* there, at the end */
    double started, deadline;
};

/* Runs until the time is up or an interrupt comes. Returns an error message, or NULL. */
const char *sf_campaign_run(struct sf_arena *arena, struct sf_campaign *campaign);

static inline uint64_t sf_campaign_count(const struct sf_campaign *campaign, enum sf_counter counter)
{
    return campaign->progress->counters[counter];
}

/* Stops the campaign. Only the first error is kept. */
void sf_campaign_fail(const struct sf_campaign *campaign, const char *error);

/* Whether all work should end at once. The deadline is not among the reasons. */
bool sf_campaign_is_stopped(const struct sf_campaign *campaign);

#endif
