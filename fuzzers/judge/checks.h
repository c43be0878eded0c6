/* The judge's checks, a file for each kind. Each fills in the outcome. */
#ifndef SF_JUDGE_CHECKS_H
#define SF_JUDGE_CHECKS_H

#include "fuzzers/judge/judge.h"

struct sf_hearing {
    struct sf_arena *arena;
    struct sf_subject *subject;
    const struct sf_trial *trial;
    const struct sf_compilation *compilation;
    struct sf_outcome *outcome;
};

void sf_fail(struct sf_arena *arena, struct sf_outcome *outcome, enum sf_failure failure, const char *cause,
             const char *summary, ...) SF_PRINTF(5, 6);

/* validity.c. The first is true when the module is valid and owes the input's meaning. */
bool sf_check_module(const struct sf_hearing *hearing);
void sf_check_specialized_module(const struct sf_hearing *hearing, const char *fault);
void sf_check_dump(const struct sf_hearing *hearing, struct sf_program dump);

/* verdicts.c */
void sf_check_verdict(const struct sf_hearing *hearing);
void sf_check_rulings(const struct sf_hearing *hearing);

/* refinement.c */
void sf_check_module_refines(const struct sf_hearing *hearing);
void sf_check_executor_refines(const struct sf_hearing *hearing);

#endif
