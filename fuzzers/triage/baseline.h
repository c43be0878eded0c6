/* Whether a failure is new since another build of the subject. */
#ifndef SF_TRIAGE_BASELINE_H
#define SF_TRIAGE_BASELINE_H

#include "fuzzers/triage/case.h"

/* Whether that build gets the case wrong too, in any way. One that declines it, or lacks its pass, does not. */
bool sf_baseline_fails(struct sf_subject *baseline, struct sf_arena *arena, const struct sf_case *failing,
                       const char **error);

/* Runs both builds several times, since a stray write crashes either of them only now and then. */
bool sf_is_regression(struct sf_subject *baseline, struct sf_arena *arena, const struct sf_case *failing,
                      const char **error);

/* Where a build cannot be run, both set `error`, and the case counts as no regression. */

#endif
