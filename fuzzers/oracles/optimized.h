/* Judges what an optimizer made of a SPIR-V module. */
#ifndef SF_ORACLES_OPTIMIZED_H
#define SF_ORACLES_OPTIMIZED_H

#include "fuzzers/oracles/subject.h"

/* Checks the outcome's `output`, and records invalid output. Returns our verdict on it. */
enum sf_verdict sf_judge_output_validity(struct sf_arena *arena, const char *tool, const struct sf_trial *trial,
                                         struct sf_outcome *outcome);

/* Interprets the trial's program and the outcome's valid `output` on the same inputs, and records wrong code. */
void sf_judge_output_meaning(struct sf_arena *arena, const char *tool, const struct sf_trial *trial,
                             struct sf_outcome *outcome);

#endif
