/* Signatures as release 0.1.0 made them. Users' known-findings files and folders hold these, so every finding also gets
 * one, and nothing here may change. */
#ifndef SF_TRIAGE_RELEASED_H
#define SF_TRIAGE_RELEASED_H

#include "fuzzers/judge/judge.h"

/* What a failing program is about, as sorted words: its kinds of control flow if the compiler may have changed that, or
 * else the operations that it changed. `whole` gives all of these, so that the result holds the shape of any case
 * reduced from the program. */
sf_string_vec sf_failure_shape(struct sf_arena *arena, const struct sf_trial *trial, const struct sf_outcome *outcome,
                               bool whole);

/* `shape` is that of the reduced case for wrong code, and otherwise NULL. The outcome is the judge's own. */
const char *sf_released_signature(struct sf_arena *arena, const struct sf_subject *subject,
                                  const struct sf_trial *trial, const struct sf_outcome *outcome,
                                  const sf_string_vec *shape);

#endif
