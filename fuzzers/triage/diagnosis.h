/* Groups failures by cause. docs/fuzzing.md has the method. */
#ifndef SF_TRIAGE_DIAGNOSIS_H
#define SF_TRIAGE_DIAGNOSIS_H

#include "fuzzers/triage/case.h"

struct sf_diagnosis {
    const char *signature;
    const char *title;   /* names the function or the operation */
    const char *part;    /* the knob at fault, or "" */
    sf_string_vec needs; /* what the signature was made from, besides the compiler and the kind */
};

/* Finds what the failure needs, by experiments on the case. Unless that `is_reduced`, what it holds is mostly noise and
 * is left out. */
struct sf_diagnosis sf_diagnose(struct sf_arena *arena, const struct sf_case *failing, bool is_reduced);

/* For people: a crash with names in place of offsets. sf_same_failure() takes only the judge's own outcomes. */
struct sf_outcome sf_with_names(struct sf_arena *arena, struct sf_outcome outcome);

#endif
