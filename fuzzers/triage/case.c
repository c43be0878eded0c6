#include "fuzzers/triage/case.h"

static const char *objection_to(const struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial)
{
    struct sf_report report = {.arena = arena};

    if (strcmp(trial->program.format->name, subject->kind->format) != 0)
        return sf_printf(arena, "%s takes %s programs, but this one is %s", subject->kind->name, subject->kind->format,
                         trial->program.format->name);
    if (trial->partner.size && !subject->kind->is_driver)
        return "only a driver takes a pair of shaders";
    if (trial->partner.size &&
        sf_program_verdict(arena->heap, (struct sf_program){trial->program.format, trial->partner}, &trial->options) ==
            SF_INVALID)
        return sf_printf(arena, "the second shader is invalid for %s; 'shadefray check' says why",
                         trial->options.env->name);
    if (subject->kind->takes_invalid)
        return NULL;
    trial->program.format->check(trial->program.bytes, &trial->options, &report);

    const struct sf_diagnostic *breach = sf_report_first_error(&report);

    if (!breach)
        return report.error;
    return sf_printf(arena, "the program is invalid for %s, so a compiler owes it nothing: %s: %s [%s]",
                     trial->options.env->name, breach->where, breach->message, breach->rule->id);
}

struct sf_case sf_case_survey(struct sf_subject *subject, struct sf_arena *arena, struct sf_trial trial)
{
    sf_subject_adjust_options(subject, &trial.options);
    trial.is_thorough = true;

    struct sf_case best = {subject, trial, SF_NO_OUTCOME};

    best.outcome.error = objection_to(subject, arena, &trial);
    for (uint32_t index = 0; !best.outcome.error; index++) {
        struct sf_case variation = {subject, trial};
        bool varied = subject->kind->survey && subject->kind->survey(subject, arena, index, &variation.trial);

        if (!varied && index > 0)
            break;
        subject->runs_plainly = true;
        variation.outcome = sf_judge(subject, arena, &variation.trial);
        subject->runs_plainly = false;
        if (variation.outcome.failure || variation.outcome.error || !varied)
            return variation;
        /* With no failure, the variation that got furthest speaks for all. */
        if (index == 0 || best.outcome.refused || best.outcome.unsupported ||
            (variation.outcome.compared && !best.outcome.compared))
            best.outcome = variation.outcome;
    }
    return best;
}

bool sf_case_adopt(struct sf_arena *arena, struct sf_case *failing, const struct sf_trial *other)
{
    struct sf_outcome outcome = sf_judge(failing->subject, arena, other);
    bool is_same = sf_same_failure(&failing->outcome, &outcome);

    if (is_same)
        *failing = (struct sf_case){failing->subject, *other, outcome};
    return is_same;
}

void sf_case_keep_runnable(struct sf_arena *arena, struct sf_case *failing)
{
    struct sf_trial for_vulkan = failing->trial;

    for_vulkan.options.env = sf_target_env_find(SF_DRIVER_ENVIRONMENT);
    if (failing->outcome.failure == SF_FAILURE_WRONG_CODE && !for_vulkan.options.env_given &&
        sf_program_verdict(arena->heap, for_vulkan.program, &for_vulkan.options) == SF_VALID)
        sf_case_adopt(arena, failing, &for_vulkan);
}
