/* Replays stored findings against today's build of their compiler. */
#ifndef SF_TRIAGE_RECHECK_H
#define SF_TRIAGE_RECHECK_H

#include "fuzzers/triage/case.h"
#include "fuzzers/triage/finding.h"

enum sf_status { SF_STILL_FAILS, SF_CHANGED, SF_FIXED, SF_NOT_REPLAYED, SF_STATUS_COUNT };

struct sf_recheck {
    enum sf_status status;
    struct sf_case replayed;
    const char *file;      /* that it was read from: the original where only that fails */
    const char *signature; /* today's, or NULL where nothing failed */
    const char *title;     /* likewise */
};

/* `trial` is the finding's, with whatever the user overrides. */
struct sf_recheck sf_recheck(struct sf_subject *subject, struct sf_arena *arena, const struct sf_finding *finding,
                             struct sf_trial trial);

/* "fails", "changed", "fixed" or "not-run" */
const char *sf_status_name(enum sf_status status);

#endif
