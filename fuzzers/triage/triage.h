/* From a failing case to a finding: confirm, reduce, describe. */
#ifndef SF_TRIAGE_TRIAGE_H
#define SF_TRIAGE_TRIAGE_H

#include "fuzzers/triage/case.h"
#include "fuzzers/triage/finding.h"

struct sf_triage_limits {
    double timeout;  /* the user's, which confirms; the subject's own may be shorter, and serves while reducing */
    double deadline; /* for the reduction */
    struct sf_subject *baseline; /* a build that the case must go on passing, or NULL */
};

/* Whether failures with this cause have one signature. Several defects may share a rule, or hang a pass. */
bool sf_cause_is_telling(const struct sf_outcome *outcome);

/* Judges the case again with the whole time limit, and takes that outcome. False when it is another. */
bool sf_triage_confirm(struct sf_arena *arena, struct sf_case *failing, const struct sf_triage_limits *limits);

/* Reduces a confirmed case, and sets the finding's `original` and `fully_reduced`. The case gives way to the smallest
 * one that is confirmed, if any is. Returns why the tool could not be run, or NULL. */
const char *sf_triage_reduce(struct sf_arena *arena, struct sf_case *failing, const struct sf_triage_limits *limits,
                             struct sf_finding *finding);

/* Sets the finding's signatures and title, which is enough to tell whether it is known. */
void sf_triage_sign(struct sf_arena *arena, const struct sf_case *failing, struct sf_finding *finding);

/* Fills in the rest of a signed finding that is to be stored. */
void sf_triage_describe(struct sf_arena *arena, struct sf_case failing, const struct sf_triage_limits *limits,
                        struct sf_finding *finding);

/* smaller_inputs.c */
void sf_triage_reduce_inputs(struct sf_arena *arena, struct sf_case *failing);

#endif
