/* Takes in failures and refusals. What is recognised at sight counts as a hit, and the rest goes to the backlog. A
 * file that cannot be written stops the campaign. */
#ifndef SF_CAMPAIGN_INTAKE_H
#define SF_CAMPAIGN_INTAKE_H

#include "fuzzers/campaign/campaign.h"
#include "fuzzers/triage/triage.h"

/* One per process. */
struct sf_intake {
    struct sf_arena *arena;
    const struct sf_campaign *campaign;
    struct sf_subject subject, baseline;

    struct sf_arena stored_arena; /* holds `stored` until the folder is read again */
    sf_finding_vec stored;        /* the subject's findings and refusals */
    uint64_t changes_seen;
    sf_finding_vec aliases; /* of each case that was reduced here, what it looked like and its signature */
};

/* Returns an error message, or NULL. Close it either way. */
const char *sf_intake_open(struct sf_intake *intake, struct sf_arena *arena, const struct sf_campaign *campaign);
void sf_intake_close(struct sf_intake *intake);

/* Valid until the next call of a function here. */
const sf_finding_vec *sf_intake_stored(struct sf_intake *intake);

/* Whether it has only passed the short time limit of the search. */
bool sf_is_only_slow(const struct sf_case *failing, const struct sf_finding *origin);

struct sf_resemblance {
    const char *signature, *part; /* of a reduced case that a failure looks like; or NULL */
    bool is_certain;              /* reducing the failure would tell nothing more */
    struct sf_group *group;       /* where it would wait; NULL when it is certain */
};

/* `origin` has the seed, the program's index, `is_confirmed` and, once the knobs have been narrowed, `found_with`.
 * Looking enters the group in the backlog's table; taking also counts the case or stores it there. */
struct sf_resemblance sf_intake_look_at(struct sf_intake *intake, struct sf_arena *scratch,
                                        const struct sf_case *failing, const struct sf_finding *origin);
struct sf_resemblance sf_intake_take(struct sf_intake *intake, struct sf_arena *scratch, const struct sf_case *failing,
                                     const struct sf_finding *origin);

/* Counts a failure whose signature is silenced or stored, and says so. */
bool sf_intake_count_known(struct sf_intake *intake, struct sf_arena *scratch, const struct sf_outcome *outcome,
                           const char *signature);

/* Counts a failure that the baseline has too, and says so. Sets `error` when the baseline cannot be run. */
bool sf_intake_count_old(struct sf_intake *intake, struct sf_arena *scratch, const struct sf_case *failing,
                         const char **error);

/* Lets later failures that look like this signed case be recognised, even if it is not stored. */
void sf_intake_remember(struct sf_intake *intake, const struct sf_case *reduced, const struct sf_finding *finding);

#endif
