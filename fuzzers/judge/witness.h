#ifndef SF_JUDGE_WITNESS_H
#define SF_JUDGE_WITNESS_H

#include "fuzzers/judge/judge.h"

/* The execution that shows wrong code, as two sections: its inputs, and what is wrong with its results. */
const char *sf_witness_markdown(struct sf_arena *arena, const struct sf_outcome *outcome);

#endif
