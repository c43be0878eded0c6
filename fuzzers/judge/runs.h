/* Compares the runs of one entry point: the source's on the interpreter, and what was compiled on its executor. */
#ifndef SF_JUDGE_RUNS_H
#define SF_JUDGE_RUNS_H

#include "fuzzers/execute/reference.h"
#include "fuzzers/judge/checks.h"

/* How hard to look for inputs that show a difference. */
enum sf_effort { SF_ONE_LAUNCH, SF_FEW_LAUNCHES, SF_MANY_LAUNCHES };

/* Sets the outcome's failure or its reason for not comparing. True when some result was compared. */
bool sf_compare_runs(const struct sf_hearing *hearing, const struct sf_reference *source,
                     const struct sf_executor *output, enum sf_effort effort);

#endif
