/* Decides what to run: every entry point, as it stands and with other values for its specialization constants. The
 * outcome counts as compared only when every entry point was. */
#include "core/spirv/module.h"
#include "fuzzers/execute/specialize.h"
#include "fuzzers/judge/runs.h"
#include "fuzzers/judge/source_runs.h"

enum { MOST_ENTRY_POINTS = 64 };

static enum sf_effort effort_for(const struct sf_trial *trial)
{
    return trial->is_thorough ? SF_MANY_LAUNCHES : SF_FEW_LAUNCHES;
}

static bool compare_modules(const struct sf_hearing *hearing, const struct sf_launch *settings, bool is_drawn)
{
    const struct sf_reference *source =
        sf_source_prepare(hearing->trial->source_runs, hearing->arena, hearing->trial->program.bytes, settings);

    if (source->refusal) {
        hearing->outcome->not_compared = sf_message_shape(hearing->arena, source->refusal);
        return false;
    }

    const struct sf_reference *output = sf_reference_prepare(hearing->arena, hearing->outcome->output, settings);
    struct sf_executor executor = sf_reference_executor(output);

    /* Some faults, such as a wrong count for a specialized array length, show only once constants have values. */
    if (output->malformed && !is_drawn) {
        sf_check_specialized_module(hearing, output->refusal);
        return false;
    }
    if (is_drawn)
        return sf_compare_runs(hearing, source, &executor,
                               hearing->trial->is_thorough ? SF_FEW_LAUNCHES : SF_ONE_LAUNCH);
    return sf_compare_runs(hearing, source, &executor, effort_for(hearing->trial));
}

static bool compare_entry_point(const struct sf_hearing *hearing, struct sf_launch settings)
{
    const struct sf_trial *trial = hearing->trial;
    bool compared = compare_modules(hearing, &settings, false);
    const char *reason = hearing->outcome->not_compared;

    if (hearing->outcome->failure || settings.specializations.count)
        return compared;

    /* Shows an optimizer that took a specialization constant for its default value, but still offers it. */
    for (uint64_t i = 0; i < (trial->is_thorough ? 4 : 1) && !hearing->outcome->failure; i++) {
        settings.specializations = sf_draw_specializations(hearing->arena, trial->program.bytes,
                                                           hearing->outcome->output, trial->input_seed + i)
                                       .specializations;
        if (settings.specializations.count)
            compared |= compare_modules(hearing, &settings, true);
    }
    hearing->outcome->not_compared = reason;
    return compared;
}

static bool has_several_entry_points(const struct sf_spv_module *module)
{
    return module->sections[SF_SPV_ENTRY_POINTS].first != module->sections[SF_SPV_ENTRY_POINTS].last;
}

static void compare_entry_points(const struct sf_hearing *hearing,
                                 bool (*compare)(const struct sf_hearing *, struct sf_launch))
{
    const struct sf_trial *trial = hearing->trial;
    struct sf_outcome *outcome = hearing->outcome;
    const struct sf_spv_module *module = sf_spv_module_read(hearing->arena, trial->program.bytes);
    const struct sf_spv_module *output = sf_spv_module_read(hearing->arena, outcome->output);
    struct sf_launch settings = trial->settings ? *trial->settings : (struct sf_launch){0};
    const char *reason = NULL;
    uint32_t count = 0;

    sf_spv_for_insts (entry, module, SF_SPV_ENTRY_POINTS) {
        if (entry->opcode != SPV_OP_ENTRY_POINT || outcome->failure || outcome->error || count++ >= MOST_ENTRY_POINTS)
            continue;
        /* An only one goes unnamed, which keeps stored inputs short. */
        if (has_several_entry_points(module) || (output && has_several_entry_points(output))) {
            settings.entry_point = sf_spv_string(module, entry, 2);
            settings.stage = entry->operands[0];
        }
        if (!compare(hearing, settings) && !reason)
            reason = outcome->not_compared;
    }
    if (count == 0 || count > MOST_ENTRY_POINTS)
        reason = count ? "it has too many entry points to run them all" : "it has no entry point";
    outcome->compared = !reason;
    outcome->not_compared = reason ? reason : "";
}

void sf_check_module_refines(const struct sf_hearing *hearing)
{
    const struct sf_trial *trial = hearing->trial;

    if (sf_bytes_equal(trial->program.bytes, hearing->outcome->output))
        hearing->outcome->compared = true;
    else if (trial->inputs)
        hearing->outcome->compared = compare_modules(hearing, trial->inputs, false);
    else
        compare_entry_points(hearing, compare_entry_point);
}

static bool compare_on_executor(const struct sf_hearing *hearing, struct sf_launch settings)
{
    const struct sf_reference *source = sf_reference_prepare(hearing->arena, hearing->trial->program.bytes, &settings);

    return sf_compare_runs(hearing, source, &hearing->compilation->executor, effort_for(hearing->trial));
}

/* A kernel is of one entry point, but a device takes the whole module. */
void sf_check_executor_refines(const struct sf_hearing *hearing)
{
    const struct sf_trial *trial = hearing->trial;
    const struct sf_launch *settings = trial->inputs ? trial->inputs : trial->settings;

    if (trial->inputs || hearing->compilation->executor.is_emulator)
        hearing->outcome->compared = compare_on_executor(hearing, settings ? *settings : (struct sf_launch){0});
    else
        compare_entry_points(hearing, compare_on_executor);
    /* Its reason says why nothing ran, but the compiler did get the program. */
    if (hearing->outcome->unsupported && hearing->compilation->is_compiled) {
        hearing->outcome->unsupported = false;
        hearing->outcome->summary = "";
    }
}
