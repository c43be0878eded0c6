/* --optimizer: any command that turns SPIR-V into SPIR-V with the same meaning. */
#include "fuzzers/oracles/optimized.h"
#include "fuzzers/oracles/tool.h"
#include "fuzzers/system/files.h"

static const char *open_command(struct sf_subject *subject)
{
    subject->state = SF_NEW(subject->arena, sf_string_vec);
    return sf_tool_open_custom(subject, true, subject->state);
}

static void judge(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                  struct sf_outcome *outcome)
{
    const sf_string_vec *words = subject->state;
    const char *tool = sf_base_name(words->data[0]);
    struct sf_tool_run run = sf_tool_run(subject, arena, words, trial->program.bytes, outcome);

    outcome->refused = run.ended_cleanly && run.status != 0;
    /* If the input was not fully checked, a fault in the output may have come with it. */
    if (!run.ended_cleanly || outcome->refused ||
        sf_program_verdict(arena->heap, trial->program, &trial->options) != SF_VALID)
        return;
    if (!run.output.data) {
        outcome->failure = SF_FAILURE_INVALID_OUTPUT;
        outcome->cause = "no output";
        outcome->summary = sf_printf(arena, "%s reports success but writes no output", tool);
        return;
    }
    outcome->output = run.output;
    if (sf_judge_output_validity(arena, tool, trial, outcome) == SF_VALID)
        sf_judge_output_meaning(arena, tool, trial, outcome);
}

const struct sf_subject_kind sf_optimizer_subject = {
    .name = "--optimizer", .format = "spirv", .open = open_command, .judge = judge};
