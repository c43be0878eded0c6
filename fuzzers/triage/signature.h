/* Names a defect, so that the many inputs that meet it give one finding. */
#ifndef SF_TRIAGE_SIGNATURE_H
#define SF_TRIAGE_SIGNATURE_H

#include "core/base/vec.h"

/* Such as "wrong-code-loop-unroll-1f0c93ab": fit for a folder's name. Only `key` tells defects apart. */
const char *sf_signature(struct sf_arena *arena, const char *kind, const char *label, const char *key);

/* A knob without its dashes, and without an argument such as an unroll factor, which does not make another defect. */
const char *sf_knob_name(struct sf_arena *arena, const char *knob);

/* Keeps the words sorted, and each there once. NULL adds nothing. */
void sf_add_sorted(struct sf_arena *arena, sf_string_vec *words, const char *word);

/* Reads a known-findings file, and appends its signatures. Returns an error message, or NULL. */
const char *sf_read_known(struct sf_arena *arena, const char *path, sf_string_vec *signatures, sf_string_vec *warnings);

#endif
