/* Runs the source on the interpreter and what was compiled on its executor, and compares the results. */
#include "fuzzers/execute/reference.h"
#include "fuzzers/execute/specialize.h"
#include "fuzzers/judge/checks.h"

enum { FUEL = 200000 };

static const struct sf_launch *keep(struct sf_arena *arena, struct sf_launch launch)
{
    return sf_copy(arena, &launch, sizeof launch);
}

/* The source must be free of undefined behaviour. The output may speculate an operation whose result it drops. */
static void compare_runs(const struct sf_hearing *hearing, const struct sf_reference *source,
                         const struct sf_executor *output, uint32_t launch_count)
{
    const struct sf_exec_options strict = {.fuel = FUEL};
    const struct sf_exec_options lenient = {.fuel = (uint64_t)FUEL * 4, .contain_undefined_arithmetic = true};
    const struct sf_trial *trial = hearing->trial;
    struct sf_outcome *outcome = hearing->outcome;
    struct sf_arena *arena = hearing->arena;
    struct sf_launch inputs[SF_INPUT_KINDS], expected[SF_INPUT_KINDS];
    struct sf_result actual[SF_INPUT_KINDS] = {0};
    uint32_t count = 0;

    for (uint32_t i = 0; !source->refusal && i < (trial->inputs ? 1 : launch_count); i++) {
        inputs[count] = trial->inputs ? *trial->inputs : sf_reference_inputs(arena, source, trial->input_seed + i);
        expected[count] = sf_launch_copy(arena, &inputs[count]);
        actual[count].launch = sf_launch_copy(arena, &inputs[count]);

        struct sf_execution run = sf_reference_run(arena, source, &expected[count], &strict);

        outcome->not_compared = run.reason ? run.reason : "no result is promised";
        count += run.outcome == SF_EXEC_FINISHED && (!output->loop_limit || run.loop_iterations < output->loop_limit);
    }

    /* A shader that may misbehave is not run, but a driver must still survive compiling it. */
    struct sf_attempt attempt = output->run(output, arena, actual, count, &lenient);

    if (!sf_judge_attempt(arena, hearing->compilation->tool, &attempt, outcome))
        return;
    for (uint32_t i = 0; i < count && !outcome->failure; i++) {
        struct sf_comparison comparison = sf_launch_compare(&expected[i], &actual[i].launch);

        outcome->compared |= comparison.compared > 0;
        if (!comparison.differing)
            continue;
        sf_fail(arena, outcome, SF_FAILURE_WRONG_CODE, "",
                "%s changes the result%s: word %u of set %u binding %u is 0x%08x, not 0x%08x",
                hearing->compilation->tool, inputs[i].specializations.count ? " once specialized" : "",
                comparison.index, comparison.buffer->set, comparison.buffer->binding, comparison.actual,
                comparison.expected);
        outcome->inputs = keep(arena, inputs[i]);
        outcome->expected = keep(arena, expected[i]);
        outcome->actual = keep(arena, actual[i].launch);
    }
}

static void compare_modules(const struct sf_hearing *hearing, const struct sf_launch *settings, uint32_t launch_count)
{
    const struct sf_reference *source = sf_reference_prepare(hearing->arena, hearing->trial->program.bytes, settings);

    if (source->refusal) {
        hearing->outcome->not_compared = sf_message_shape(hearing->arena, source->refusal);
        return;
    }

    const struct sf_reference *output = sf_reference_prepare(hearing->arena, hearing->outcome->output, settings);
    struct sf_executor executor = sf_reference_executor(output);

    /* Some faults, such as a wrong count for a specialized array length, show only once constants have values. */
    if (output->malformed && settings == hearing->trial->inputs)
        sf_check_specialized_module(hearing, output->refusal);
    else
        compare_runs(hearing, source, &executor, launch_count);
}

void sf_check_module_refines(const struct sf_hearing *hearing)
{
    const struct sf_trial *trial = hearing->trial;
    struct sf_outcome *outcome = hearing->outcome;

    outcome->compared = sf_bytes_equal(trial->program.bytes, outcome->output);
    if (outcome->compared)
        return;
    compare_modules(hearing, trial->inputs, SF_INPUT_KINDS);
    if (outcome->failure || trial->inputs)
        return;

    /* Shows an optimizer that took a specialization constant for its default value. */
    struct sf_launch settings =
        sf_draw_specializations(hearing->arena, trial->program.bytes, outcome->output, trial->input_seed);

    if (settings.specializations.count)
        compare_modules(hearing, &settings, 1);
}

void sf_check_executor_refines(const struct sf_hearing *hearing)
{
    compare_runs(hearing, sf_reference_prepare(hearing->arena, hearing->trial->program.bytes, hearing->trial->inputs),
                 &hearing->compilation->executor, SF_INPUT_KINDS);
}
