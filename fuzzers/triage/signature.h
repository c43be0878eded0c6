/* Names a defect, so that the many inputs that meet it give one finding. */
#ifndef SF_TRIAGE_SIGNATURE_H
#define SF_TRIAGE_SIGNATURE_H

#include "fuzzers/judge/judge.h"

/* Whether the failure shows so little of its cause that only the reduced case can tell it from others. */
bool sf_needs_shape(const struct sf_outcome *outcome);

/* What a failing program is about, as sorted words: its kinds of control flow if the compiler may have changed that, or
 * else the operations that it changed. `whole` gives all of these, so that the result holds the shape of any case
 * reduced from the program. */
sf_string_vec sf_failure_shape(struct sf_arena *arena, const struct sf_trial *trial, const struct sf_outcome *outcome,
                               bool whole);

bool sf_shape_holds(const sf_string_vec *whole, const sf_string_vec *part);

/* Such as "wrong-code-loop-unroll-1f0c93ab": fit for a folder's name. `shape` may be NULL. */
const char *sf_signature(struct sf_arena *arena, const struct sf_subject *subject, const struct sf_trial *trial,
                         const struct sf_outcome *outcome, const sf_string_vec *shape);

/* Reads a known-findings file, and appends its signatures. Returns an error message, or NULL. */
const char *sf_read_known(struct sf_arena *arena, const char *path, sf_string_vec *signatures);

#endif
