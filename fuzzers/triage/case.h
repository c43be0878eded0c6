/* A case: a trial, and what the judge made of it. Every function here leaves the two in step. */
#ifndef SF_TRIAGE_CASE_H
#define SF_TRIAGE_CASE_H

#include "fuzzers/judge/judge.h"

struct sf_case {
    struct sf_subject *subject;
    struct sf_trial trial;
    struct sf_outcome outcome;
};

/* Judges a file that a user brings, under each variation that they left open, and stops at the first one that fails.
 * A program of the wrong format, or an invalid one for a compiler, is an error. */
struct sf_case sf_case_survey(struct sf_subject *subject, struct sf_arena *arena, struct sf_trial trial);

/* Takes the other trial if it fails in the same way. */
bool sf_case_adopt(struct sf_arena *arena, struct sf_case *failing, const struct sf_trial *other);

/* For wrong code: moves to Vulkan's rules if the program meets them and still fails, so that a driver can run it. */
void sf_case_keep_runnable(struct sf_arena *arena, struct sf_case *failing);

/* alternatives.c */

/* The labels of the subject's other ways to compile a case of wrong code, by what came of each. */
struct sf_alternatives {
    sf_string_vec right, wrong, unknown;
};

struct sf_alternatives sf_case_try_alternatives(struct sf_arena *arena, const struct sf_case *failing);

/* blame.c */

/* Drops the knobs that the failure does not need. */
void sf_case_drop_knobs(struct sf_arena *arena, struct sf_case *failing);

/* Bisects a list of passes for the first after which something is wrong, and makes the module just before it the case.
 * That is quicker to reduce, and is not mistaken for a defect of the passes that stumble over its output. */
void sf_case_isolate_pass(struct sf_arena *arena, struct sf_case *failing);

/* One pass from inside a flag such as -O that alone shows the failure on this very program, or NULL. */
const char *sf_case_pass_to_blame(struct sf_arena *arena, const struct sf_case *failing);

#endif
