#include "fuzzers/oracles/optimized.h"

#include "core/spirv/decode.h"
#include "fuzzers/oracles/crash.h"
#include "fuzzers/oracles/reference.h"
#include "fuzzers/oracles/specialize.h"

enum { FUEL = 200000 };

enum sf_verdict sf_judge_output_validity(struct sf_arena *arena, const char *tool, const struct sf_trial *trial,
                                         struct sf_outcome *outcome)
{
    struct sf_report report = {.arena = arena};

    outcome->output = sf_spv_to_host_order(arena, outcome->output);
    sf_spirv_format.check(outcome->output, &trial->options, &report);

    const struct sf_diagnostic *breach = sf_report_first_error(&report);

    if (breach) {
        outcome->failure = SF_FAILURE_INVALID_OUTPUT;
        outcome->cause = breach->rule->id;
        outcome->summary =
            sf_printf(arena, "%s writes an invalid module: %s [%s]", tool, breach->message, breach->rule->id);
    }
    return sf_report_verdict(&report);
}

static const struct sf_dispatch *keep(struct sf_arena *arena, struct sf_dispatch dispatch)
{
    return sf_copy(arena, &dispatch, sizeof dispatch);
}

/* Runs both modules on one set of inputs. */
static void compare_runs(struct sf_arena *arena, const char *tool, const struct sf_reference *before,
                         const struct sf_reference *after, struct sf_dispatch inputs, struct sf_outcome *outcome)
{
    /* The input must be free of undefined behaviour. The output may speculate an operation whose result it drops. */
    const struct sf_ir_run_options strict = {.fuel = FUEL};
    const struct sf_ir_run_options lenient = {.fuel = (uint64_t)FUEL * 4, .contain_undefined_arithmetic = true};
    struct sf_dispatch expected = sf_dispatch_copy(arena, &inputs), actual = sf_dispatch_copy(arena, &inputs);

    if (sf_reference_run(arena, before, &expected, &strict).outcome != SF_IR_FINISHED ||
        sf_reference_run(arena, after, &actual, &lenient).outcome != SF_IR_FINISHED)
        return;

    struct sf_comparison comparison = sf_dispatch_compare(&expected, &actual);

    outcome->compared |= comparison.compared > 0;
    if (!comparison.differing)
        return;
    outcome->failure = SF_FAILURE_WRONG_CODE;
    outcome->summary =
        sf_printf(arena, "%s changes the result%s: word %u of set %u binding %u is 0x%08x, not 0x%08x", tool,
                  inputs.specializations.count ? " once specialized" : "", comparison.index, comparison.buffer->set,
                  comparison.buffer->binding, comparison.actual, comparison.expected);
    outcome->inputs = keep(arena, inputs);
    outcome->expected = keep(arena, expected);
    outcome->actual = keep(arena, actual);
}

/* Shows an optimizer that took a specialization constant for its default value. */
static void compare_specialized(struct sf_arena *arena, const char *tool, const struct sf_trial *trial,
                                struct sf_outcome *outcome)
{
    struct sf_dispatch settings =
        sf_draw_specializations(arena, trial->program.bytes, outcome->output, trial->input_seed);

    if (settings.specializations.count == 0)
        return;

    const struct sf_reference *before = sf_reference_prepare(arena, trial->program.bytes, &settings);
    const struct sf_reference *after = sf_reference_prepare(arena, outcome->output, &settings);

    if (!before->refusal)
        compare_runs(arena, tool, before, after, sf_reference_inputs(arena, before, trial->input_seed), outcome);
}

void sf_judge_output_meaning(struct sf_arena *arena, const char *tool, const struct sf_trial *trial,
                             struct sf_outcome *outcome)
{
    if (sf_bytes_equal(trial->program.bytes, outcome->output)) {
        outcome->compared = true;
        return;
    }

    const struct sf_reference *before = sf_reference_prepare(arena, trial->program.bytes, trial->inputs);
    const struct sf_reference *after =
        before->refusal ? before : sf_reference_prepare(arena, outcome->output, trial->inputs);

    /* Some faults, such as a wrong count for a specialized array length, show only once constants have values. */
    if (!before->refusal && after->malformed) {
        outcome->failure = SF_FAILURE_INVALID_OUTPUT;
        outcome->cause = sf_message_shape(arena, after->refusal);
        outcome->summary =
            sf_printf(arena, "%s writes a module that is invalid once specialized: %s", tool, after->refusal);
    }
    if (after->refusal)
        return;
    if (trial->inputs) {
        compare_runs(arena, tool, before, after, *trial->inputs, outcome);
        return;
    }
    for (uint64_t set = 0; set < SF_INPUT_KINDS && !outcome->failure; set++)
        compare_runs(arena, tool, before, after, sf_reference_inputs(arena, before, trial->input_seed + set), outcome);
    if (!outcome->failure)
        compare_specialized(arena, tool, trial, outcome);
}
