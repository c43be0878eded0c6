/* From a failing case to a finding: confirm, reduce, sign. */
#ifndef SF_TRIAGE_TRIAGE_H
#define SF_TRIAGE_TRIAGE_H

#include "fuzzers/triage/case.h"
#include "fuzzers/triage/finding.h"

struct sf_triage_limits {
    double timeout;  /* the user's, which confirms; the subject's own may be shorter, and serves while reducing */
    double deadline; /* for the reduction */
};

/* Judges the case again with the whole time limit, and takes that outcome. False when it is another. */
bool sf_triage_confirm(struct sf_arena *arena, struct sf_case *failing, const struct sf_triage_limits *limits);

/* Reduces a confirmed case, and fills in what the finding says of it: the trial, outcome, sizes, shape and signature.
 */
void sf_triage_reduce(struct sf_arena *arena, struct sf_case failing, const struct sf_triage_limits *limits,
                      struct sf_finding *finding);

#endif
