#include "fuzzers/oracles/subject.h"

#include "core/base/text.h"
#include "fuzzers/system/files.h"

#define DRIVER_ENVIRONMENT "vulkan1.3"

static const struct sf_subject_kind *const kinds[] = {
    &sf_validator_subject,   &sf_optimizer_subject, &sf_consumer_subject, &sf_spirv_opt_subject, &sf_spirv_val_subject,
    &sf_spirv_cross_subject, &sf_vulkan_subject,    &sf_radv_subject,     &sf_llvm_mc_subject,   NULL,
};

const char *sf_failure_name(enum sf_failure failure)
{
    static const char *const names[SF_FAILURE_COUNT] = {"none",       "crash",        "hang", "invalid-output",
                                                        "wrong-code", "disagreement", "rule"};

    return names[failure];
}

static const char *choose_kind(struct sf_subject *subject)
{
    bool is_preset = strcmp(subject->option, "--against") == 0;
    const char *colon = is_preset ? strchr(subject->value, ':') : NULL;
    const char *name =
        is_preset ? sf_copy(subject->arena, subject->value, strcspn(subject->value, ":")) : subject->option;
    sf_string_vec presets = {0};

    subject->argument = is_preset ? (colon ? colon + 1 : NULL) : subject->value;
    for (const struct sf_subject_kind *const *kind = kinds; *kind; kind++) {
        bool kind_is_preset = (*kind)->name[0] != '-';

        if (kind_is_preset == is_preset && strcmp((*kind)->name, name) == 0)
            subject->kind = *kind;
        if (kind_is_preset)
            sf_vec_push(subject->arena, &presets, (*kind)->name);
    }
    if (subject->kind)
        return NULL;
    return sf_printf(subject->arena, "there is no subject '%s'; --against takes %s", name,
                     sf_join(subject->arena, &presets, ", "));
}

const char *sf_subject_open(struct sf_subject *subject, struct sf_arena *arena, const char *option, const char *value,
                            double timeout)
{
    *subject = (struct sf_subject){.arena = arena,
                                   .option = option,
                                   .value = value,
                                   .timeout = timeout > 0 ? timeout : SF_DEFAULT_TIMEOUT,
                                   .version = "unknown"};

    const char *error = choose_kind(subject);

    error = error ? error : sf_make_scratch_folder(arena, &subject->folder);
    error = error ? error : subject->kind->open(subject);
    if (error)
        subject->kind = NULL;
    return error;
}

void sf_subject_close(struct sf_subject *subject)
{
    if (subject->kind && subject->kind->close)
        subject->kind->close(subject);
    if (subject->folder)
        sf_remove_tree(subject->folder);
    *subject = (struct sf_subject){0};
}

void sf_subject_adjust_options(const struct sf_subject *subject, struct sf_options *options)
{
    if (subject->kind->is_driver && !options->env_given)
        options->env = sf_target_env_find(DRIVER_ENVIRONMENT);
}

struct sf_outcome sf_subject_judge(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial)
{
    struct sf_outcome outcome = {0};

    subject->kind->judge(subject, arena, trial, &outcome);
    if (outcome.error)
        outcome.failure = SF_FAILURE_NONE;
    outcome.cause = outcome.cause ? outcome.cause : "";
    outcome.summary = outcome.summary ? outcome.summary : "";
    return outcome;
}

static const char *objection_to(const struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial)
{
    struct sf_report report = {.arena = arena};

    if (strcmp(trial->program.format->name, subject->kind->format) != 0)
        return sf_printf(arena, "%s takes %s programs, but this one is %s", subject->kind->name, subject->kind->format,
                         trial->program.format->name);
    if (subject->kind->takes_invalid)
        return NULL;
    trial->program.format->check(trial->program.bytes, &trial->options, &report);

    const struct sf_diagnostic *breach = sf_report_first_error(&report);

    if (!breach)
        return report.error;
    return sf_printf(arena, "the program is invalid for %s, so a compiler owes it nothing: %s: %s [%s]",
                     trial->options.env->name, breach->where, breach->message, breach->rule->id);
}

struct sf_outcome sf_subject_find_failure(struct sf_subject *subject, struct sf_arena *arena, struct sf_trial *trial)
{
    sf_subject_adjust_options(subject, &trial->options);

    struct sf_outcome overall = {.error = objection_to(subject, arena, trial), .refused = true, .summary = ""};

    if (overall.error)
        return overall;
    for (uint32_t index = 0;; index++) {
        struct sf_trial variation = *trial;
        bool varied = subject->kind->survey && subject->kind->survey(subject, arena, index, &variation);

        if (!varied && index > 0)
            return overall;

        struct sf_outcome outcome = sf_subject_judge(subject, arena, &variation);

        if (outcome.failure || outcome.error || !varied) {
            *trial = variation;
            return outcome;
        }
        overall.refused &= outcome.refused;
        overall.compared |= outcome.compared;
        overall.log = outcome.log;
    }
}

bool sf_same_failure(const struct sf_outcome *first, const struct sf_outcome *second)
{
    return first->failure && first->failure == second->failure && strcmp(first->cause, second->cause) == 0;
}

static void adopt_if_same(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *other,
                          struct sf_trial *trial, struct sf_outcome *outcome)
{
    struct sf_outcome result = sf_subject_judge(subject, arena, other);

    if (!sf_same_failure(outcome, &result))
        return;
    *trial = *other;
    *outcome = result;
}

void sf_subject_keep_runnable(struct sf_subject *subject, struct sf_arena *arena, struct sf_trial *trial,
                              struct sf_outcome *outcome)
{
    struct sf_trial for_vulkan = *trial;

    for_vulkan.options.env = sf_target_env_find(DRIVER_ENVIRONMENT);
    if (outcome->failure == SF_FAILURE_WRONG_CODE && !trial->options.env_given &&
        sf_program_verdict(arena->heap, trial->program, &for_vulkan.options) == SF_VALID)
        adopt_if_same(subject, arena, &for_vulkan, trial, outcome);
}

static void try_without(struct sf_subject *subject, struct sf_arena *arena, struct sf_trial *trial,
                        struct sf_outcome *outcome, uint32_t first, uint32_t count)
{
    struct sf_trial shorter = *trial;

    shorter.passes = (sf_string_vec){0};
    for (uint32_t i = 0; i < trial->passes.count; i++)
        if (i < first || i >= first + count)
            sf_vec_push(arena, &shorter.passes, trial->passes.data[i]);
    if (shorter.passes.count)
        adopt_if_same(subject, arena, &shorter, trial, outcome);
}

void sf_subject_reduce_passes(struct sf_subject *subject, struct sf_arena *arena, struct sf_trial *trial,
                              struct sf_outcome *outcome)
{
    /* From the end, since whatever follows the faulty pass is certainly not needed. */
    for (uint32_t chunk = (trial->passes.count + 1) / 2; chunk > 0; chunk = chunk == 1 ? 0 : (chunk + 1) / 2)
        for (uint32_t end = trial->passes.count; end > 0; end -= SF_MIN(chunk, end))
            try_without(subject, arena, trial, outcome, end - SF_MIN(chunk, end), SF_MIN(chunk, end));
}
