/* Narrows a wrong result down by compiling the same case in the other ways that its subject names. */
#include "fuzzers/triage/case.h"

static struct sf_outcome judge_otherwise(struct sf_arena *arena, const struct sf_subject *subject,
                                         const struct sf_alternative *alternative)
{
    struct sf_subject other;
    struct sf_outcome outcome = SF_NO_OUTCOME;

    if (!sf_subject_open_build(&other, arena, "--against", alternative->against,
                               alternative->is_same_tool ? subject->tool : NULL, subject->timeout))
        outcome = sf_judge(&other, arena, &alternative->trial);
    sf_subject_close(&other);
    return outcome;
}

struct sf_alternatives sf_case_try_alternatives(struct sf_arena *arena, const struct sf_case *failing)
{
    struct sf_subject *subject = failing->subject;
    struct sf_alternatives tried = {0};
    struct sf_trial trial = failing->trial;
    sf_alternative_vec alternatives = {0};

    trial.inputs = failing->outcome.inputs;
    if (subject->kind->list_alternatives && failing->outcome.failure == SF_FAILURE_WRONG_CODE && trial.inputs)
        subject->kind->list_alternatives(subject, arena, &trial, &alternatives);
    sf_vec_for (alternative, &alternatives) {
        struct sf_outcome outcome = judge_otherwise(arena, subject, alternative);

        if (outcome.failure == SF_FAILURE_WRONG_CODE)
            sf_vec_push(arena, &tried.wrong, alternative->label);
        else if (!outcome.failure && !outcome.error && outcome.compared && !outcome.undecided)
            sf_vec_push(arena, &tried.right, alternative->label);
        else
            sf_vec_push(arena, &tried.unknown, alternative->label);
    }
    return tried;
}
