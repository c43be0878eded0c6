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

    sf_finding_vec findings;
    struct sf_map sightings, microseconds; /* per group of failures that look alike */
    double seconds;
};

/* The subject's time limit while searching. A suspected hang then gets the user's whole limit. */
double sf_search_timeout(const struct sf_campaign *campaign);

/* Returns an error message, or NULL. */
const char *sf_intake_take(struct sf_intake *intake, struct sf_arena *scratch, struct sf_case failing,
                           uint64_t program_index);

#endif
