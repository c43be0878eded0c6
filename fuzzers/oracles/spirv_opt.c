/* --against spirv-opt: varies the pass list, and narrows a failure to the one pass that is at fault. */
#include "core/base/text.h"
#include "fuzzers/oracles/crash.h"
#include "fuzzers/oracles/optimized.h"
#include "fuzzers/oracles/spirv_opt_passes.h"
#include "fuzzers/oracles/tool.h"

struct state {
    const char *help;
    sf_string_vec offered;
    bool has_validator;
};

static const char *open_spirv_opt(struct sf_subject *subject)
{
    struct state *state = subject->state = SF_NEW(subject->arena, struct state);
    const char *error = sf_tool_open_preset(subject, "--version", "spirv-tools");

    if (error)
        return error;
    state->help = sf_tool_ask(subject, "spirv-opt", "--help");
    state->offered = sf_spirv_opt_offered(subject->arena, state->help);
    state->has_validator = sf_find_program(subject->arena, "spirv-val");
    return NULL;
}

static void vary(struct sf_subject *subject, struct sf_arena *arena, struct sf_choices *choices, struct sf_trial *trial)
{
    const struct state *state = subject->state;

    if (trial->passes.count == 0)
        trial->passes = sf_spirv_opt_draw(arena, choices, &state->offered);
}

static bool survey(struct sf_subject *subject, struct sf_arena *arena, uint32_t index, struct sf_trial *trial)
{
    const sf_string_vec *offered = &((const struct state *)subject->state)->offered;

    for (uint32_t i = 0; i < offered->count && trial->passes.count == 0; i++) {
        if ((i == 0 || offered->data[i] != offered->data[i - 1]) && index-- == 0) {
            sf_vec_push(arena, &trial->passes, offered->data[i]);
            return true;
        }
    }
    return false;
}

static sf_string_vec command_for(struct sf_arena *arena, const struct sf_trial *trial)
{
    /* These of spirv-val's flags are spirv-opt's too. */
    static const char *const shared[] = {"--relax-logical-pointer",        "--relax-block-layout",
                                         "--scalar-block-layout",          "--skip-block-layout",
                                         "--relax-struct-store",           "--before-hlsl-legalization",
                                         "--workgroup-scalar-block-layout"};
    sf_string_vec words = {0}, flags = sf_spirv_val_words(arena, "spirv-val", &trial->options);

    sf_vec_push(arena, &words, "spirv-opt");
    sf_vec_push(arena, &words, sf_printf(arena, "--target-env=%s", trial->options.env->name));
    sf_vec_for (flag, &flags)
        for (size_t i = 0; i < SF_COUNT(shared); i++)
            if (strcmp(*flag, shared[i]) == 0)
                sf_vec_push(arena, &words, *flag);
    sf_vec_append(arena, &words, trial->passes.data, trial->passes.count);
    sf_split_words(arena, "{in} -o {out}", &words);
    return words;
}

/* The output counts as invalid only if the tool's own validator, which passed the input, agrees. */
static void ask_own_validator(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                              struct sf_bytes module, struct sf_outcome *outcome)
{
    sf_string_vec words = sf_spirv_val_words(arena, "spirv-val", &trial->options);
    struct sf_outcome its_own = {0};
    struct sf_tool_run run = sf_tool_run(subject, arena, &words, module, &its_own);

    outcome->error = its_own.error;
    if (!run.ended_cleanly || run.status == 0 || (!outcome->failure && sf_is_unknown_to_spirv_tools(run.message))) {
        outcome->failure = SF_FAILURE_NONE;
        return;
    }
    if (!outcome->failure) {
        outcome->failure = SF_FAILURE_INVALID_OUTPUT;
        outcome->cause = sf_message_shape(arena, run.message);
        outcome->summary = sf_printf(arena, "spirv-opt writes an invalid module: %s", run.message);
    }
    outcome->log = its_own.log;
    outcome->commands =
        sf_printf(arena, "%s%s", outcome->commands, sf_fill_in_files(arena, its_own.commands, "out.spv", ""));
}

/* spirv-val sees a fault that depends on specialization constants only once they are frozen. */
static void ask_own_validator_when_frozen(struct sf_subject *subject, struct sf_arena *arena,
                                          const struct sf_trial *trial, struct sf_outcome *outcome)
{
    struct sf_trial freezing = {.options = trial->options};
    struct sf_outcome frozen = {0};

    sf_split_words(arena, "--freeze-spec-const --fold-spec-const-op-composite", &freezing.passes);

    sf_string_vec words = command_for(arena, &freezing);
    struct sf_tool_run run = sf_tool_run(subject, arena, &words, outcome->output, &frozen);

    outcome->error = frozen.error;
    if (!run.output.data) {
        outcome->failure = SF_FAILURE_NONE;
        return;
    }
    outcome->commands =
        sf_printf(arena, "%s%s", outcome->commands, sf_fill_in_files(arena, frozen.commands, "out.spv", ""));
    ask_own_validator(subject, arena, trial, run.output, outcome);
}

static void judge(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                  struct sf_outcome *outcome)
{
    const struct state *state = subject->state;
    sf_string_vec words = command_for(arena, trial);
    struct sf_tool_run run = sf_tool_run(subject, arena, &words, trial->program.bytes, outcome);

    if (!run.ended_cleanly)
        return;
    if (run.status != 0 && (strstr(run.message, "Unknown flag") || strstr(run.message, "--target-env")))
        outcome->error = sf_printf(arena, "spirv-opt does not take these options: %s", run.message);
    outcome->refused = !run.output.data;
    if (outcome->refused)
        return;
    outcome->output = run.output;

    enum sf_verdict verdict = sf_judge_output_validity(arena, "spirv-opt", trial, outcome);

    if (verdict != SF_VALID && state->has_validator)
        ask_own_validator(subject, arena, trial, outcome->output, outcome);
    else if (verdict == SF_VALID && sf_spirv_opt_keeps_meaning(&trial->passes))
        sf_judge_output_meaning(arena, "spirv-opt", trial, outcome);
    if (verdict == SF_VALID && outcome->failure == SF_FAILURE_INVALID_OUTPUT && state->has_validator)
        ask_own_validator_when_frozen(subject, arena, trial, outcome);
}

/* --help lists the passes behind -O and -Os, a line each after a tab. */
static void expand(const struct state *state, struct sf_arena *arena, const char *flag, sf_string_vec *passes)
{
    bool is_recipe = strcmp(flag, "-O") == 0 || strcmp(flag, "-Os") == 0;
    const char *heading = is_recipe ? strstr(state->help, sf_printf(arena, "\n  %s\n", flag)) : NULL;
    const char *line = heading ? strstr(heading, "\n\t\t") : NULL;

    if (!line)
        sf_vec_push(arena, passes, flag);
    for (; line && sf_starts_with(line, "\n\t\t"); line = strchr(line + 1, '\n'))
        sf_vec_push(arena, passes, sf_printf(arena, "--%.*s", (int)strcspn(line + 3, "\n"), line + 3));
}

static struct sf_trial with_passes(struct sf_trial trial, const sf_string_vec *passes, uint32_t first, uint32_t end)
{
    trial.passes = (sf_string_vec){passes->data + first, end - first, end - first};
    return trial;
}

/* Bisects for the first pass after which something is wrong. The module just before it is a direct case for that pass
 * alone, which is quicker to reduce, and is not mistaken for a defect of the passes that stumble over its output. */
static void isolate(struct sf_subject *subject, struct sf_arena *arena, struct sf_trial *trial,
                    struct sf_outcome *outcome)
{
    struct sf_trial direct = *trial;
    sf_string_vec passes = {0};

    sf_vec_for (flag, &trial->passes)
        expand(subject->state, arena, *flag, &passes);
    if (passes.count < 2)
        return;
    direct.inputs = outcome->inputs ? outcome->inputs : trial->inputs;

    uint32_t good = 0, bad = passes.count;

    while (bad - good > 1) {
        uint32_t middle = (good + bad) / 2;
        struct sf_trial part = with_passes(direct, &passes, good, middle);
        struct sf_outcome result = sf_subject_judge(subject, arena, &part);
        struct sf_program output = {trial->program.format, result.output};

        if (result.error)
            return;
        if (result.failure || result.refused ||
            sf_program_verdict(arena->heap, output, &trial->options) == SF_INVALID) {
            bad = middle;
        } else {
            good = middle;
            direct.program = output;
        }
    }
    direct = with_passes(direct, &passes, good, bad);

    struct sf_outcome result = sf_subject_judge(subject, arena, &direct);

    if (result.failure) {
        *trial = direct;
        *outcome = result;
        return;
    }

    /* Passes share analyses within a run, so some failures need several. */
    direct = with_passes(*trial, &passes, 0, passes.count);
    result = sf_subject_judge(subject, arena, &direct);
    if (sf_same_failure(outcome, &result))
        *trial = direct;
}

const struct sf_subject_kind sf_spirv_opt_subject = {.name = "spirv-opt",
                                                     .format = "spirv",
                                                     .open = open_spirv_opt,
                                                     .vary = vary,
                                                     .survey = survey,
                                                     .knows_pass = sf_spirv_opt_knows,
                                                     .isolate = isolate,
                                                     .judge = judge};
