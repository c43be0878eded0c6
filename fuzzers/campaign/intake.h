/* Decides which failures are worth triage, within a share of the time, and stores their findings. */
#ifndef SF_CAMPAIGN_INTAKE_H
#define SF_CAMPAIGN_INTAKE_H

#include "core/base/map.h"
#include "fuzzers/campaign/campaign.h"
#include "fuzzers/triage/triage.h"

/* One per worker. Fill in the first three fields and zero the rest. */
struct sf_intake {
    struct sf_arena *arena;
    const struct sf_campaign *campaign;
    struct sf_subject *subject;

    struct sf_subject baseline; /* opened at the first failure; the worker closes it */
    sf_finding_vec findings, refusals;
    sf_finding_vec reduced;                /* the signatures and shape of each case that was reduced, stored or not */
    struct sf_map sightings, microseconds; /* per group of failures that look alike */
    double seconds, hanging_seconds;       /* spent on triage, and on waiting for runs that then did not end */
    double refusal_seconds;                /* the part of `seconds` that went into refusals */
    double slowest; /* the seconds of a recent run that passed the time limit for searching, and then ended */
};

/* Judges the case's trial within a short time limit. What passes that gets the user's whole limit, within a share of
 * the time, since it may yet crash or give a wrong result. */
void sf_intake_judge(struct sf_intake *intake, struct sf_arena *scratch, struct sf_case *tried);

/* Both return an error message, or NULL. */
const char *sf_intake_take_refusal(struct sf_intake *intake, struct sf_arena *scratch, struct sf_case refused,
                                   uint64_t program_index);
const char *sf_intake_take(struct sf_intake *intake, struct sf_arena *scratch, struct sf_case failing,
                           uint64_t program_index);

#endif
