/* The failures that wait for triage, on disk so that a later run can take them up: backlog/GROUP/CASE.json, with the
 * program beside it. A group holds failures that look alike. Any process may add or take a case at any time. */
#ifndef SF_CAMPAIGN_BACKLOG_H
#define SF_CAMPAIGN_BACKLOG_H

#include <stdatomic.h>

#include "fuzzers/triage/finding.h"

#define SF_BACKLOG_FOLDER "backlog"

enum {
    SF_BACKLOG_LIMIT = 2000, /* cases; past it, a group still keeps its samples */
    SF_SAMPLES_PER_GROUP = 3,
    SF_MOST_GROUPS = 1024 /* further ones share the last row */
};

struct sf_group {
    atomic_uint_least64_t key;
    char name[80];
    atomic_bool is_named;
    atomic_uint waiting, discoveries;
    atomic_uint_least64_t debt; /* microseconds of triage since it last led to something new */
};

/* Has no pointers, so processes can share it. */
struct sf_backlog_table {
    struct sf_group groups[SF_MOST_GROUPS];
};

struct sf_backlog {
    const char *folder;
    struct sf_backlog_table *table;
};

/* Enters in the zeroed table what earlier runs left of this compiler's failures. */
struct sf_backlog sf_backlog_open(struct sf_arena *arena, const char *campaign_folder, const char *compiler,
                                  struct sf_backlog_table *table);

/* Makes every case that was taken but not settled wait again, and removes empty folders. Returns how many wait. */
unsigned sf_backlog_tidy(struct sf_arena *arena, const struct sf_backlog *backlog);

/* Reads any one case. False when the folder is no backlog, or an empty one. */
bool sf_backlog_peek(struct sf_arena *arena, const char *folder, struct sf_finding *waiting);

/* The name begins with the kind of failure. `debt` is for a group that is new. */
struct sf_group *sf_backlog_group(const struct sf_backlog *backlog, const char *name, uint64_t debt);

unsigned sf_backlog_count(const struct sf_backlog *backlog);

/* A case is a finding that has its subject, trial, kind and cause. Returns an error message, or NULL. */
const char *sf_backlog_add(struct sf_arena *arena, const struct sf_backlog *backlog, struct sf_group *group,
                           struct sf_finding waiting);

/* Of the groups of hangs, or of the others, the one that has cases and the least debt for its discoveries; or NULL. */
struct sf_group *sf_backlog_next(const struct sf_backlog *backlog, bool hangs);

/* Takes the group's smallest case, which is the quickest to reduce. Its files stay until it is settled. */
bool sf_backlog_take(struct sf_arena *arena, const struct sf_backlog *backlog, struct sf_group *group,
                     struct sf_finding *taken);
void sf_backlog_settle(struct sf_arena *arena, const struct sf_finding *taken);

#endif
