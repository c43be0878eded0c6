/* --validator and --against spirv-val: tools whose exit status is a verdict, to be compared with ours. */
#include "fuzzers/oracles/crash.h"
#include "fuzzers/oracles/tool.h"
#include "fuzzers/system/files.h"

static void compare_verdicts(struct sf_subject *subject, struct sf_arena *arena, const sf_string_vec *words,
                             const struct sf_trial *trial, struct sf_outcome *outcome)
{
    const char *tool = sf_base_name(words->data[0]);
    struct sf_tool_run run = sf_tool_run(subject, arena, words, trial->program.bytes, outcome);
    struct sf_report report = {.arena = arena};

    if (!run.ended_cleanly)
        return;
    if (run.status != 0 && strstr(run.message, "Unrecognized target env")) {
        outcome->error = sf_printf(arena, "this %s does not know %s", tool, trial->options.env->name);
        return;
    }
    trial->program.format->check(trial->program.bytes, &trial->options, &report);

    const struct sf_diagnostic *breach = sf_report_first_error(&report);

    outcome->refused = run.status != 0 && !breach && sf_is_unknown_to_spirv_tools(run.message);
    outcome->compared = !outcome->refused && (breach || sf_report_verdict(&report) == SF_VALID);
    if (!outcome->compared || (run.status != 0) == (breach != NULL))
        return;
    outcome->failure = SF_FAILURE_DISAGREEMENT;
    if (breach) {
        outcome->cause = sf_printf(arena, "accepts a breach of %s", breach->rule->id);
        outcome->summary =
            sf_printf(arena, "%s accepts an invalid module: %s [%s]", tool, breach->message, breach->rule->id);
    } else {
        /* A message may name the scratch file, which differs from run to run. */
        const char *file = strstr(run.message, subject->folder);
        const char *message = file ? file + strlen(subject->folder) + 1 : run.message;

        outcome->cause = sf_printf(arena, "rejects: %s", sf_message_shape(arena, message));
        outcome->summary = sf_printf(arena, "%s rejects a valid module: %s", tool, message);
    }
}

static const char *open_command(struct sf_subject *subject)
{
    subject->state = SF_NEW(subject->arena, sf_string_vec);
    return sf_tool_open_custom(subject, false, subject->state);
}

static void judge_command(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                          struct sf_outcome *outcome)
{
    compare_verdicts(subject, arena, subject->state, trial, outcome);
}

const struct sf_subject_kind sf_validator_subject = {
    .name = "--validator", .format = "spirv", .takes_invalid = true, .open = open_command, .judge = judge_command};

static const char *open_spirv_val(struct sf_subject *subject)
{
    return sf_tool_open_preset(subject, "--version", "spirv-tools");
}

static void judge_spirv_val(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                            struct sf_outcome *outcome)
{
    sf_string_vec words = sf_spirv_val_words(arena, "spirv-val", &trial->options);

    compare_verdicts(subject, arena, &words, trial, outcome);
}

const struct sf_subject_kind sf_spirv_val_subject = {
    .name = "spirv-val", .format = "spirv", .takes_invalid = true, .open = open_spirv_val, .judge = judge_spirv_val};
