/* --against spirv-opt: varies the pass list, and has spirv-val for a second opinion. */
#include "core/base/text.h"
#include "fuzzers/subjects/spirv_opt_passes.h"
#include "fuzzers/subjects/spirv_val.h"
#include "fuzzers/subjects/tool.h"

enum { UNLEGALIZED_PERCENT = 70 };

struct state {
    const char *help;
    sf_string_vec offered;
    bool has_validator, validator_is_outdated;
};

static const char *open_spirv_opt(struct sf_subject *subject)
{
    struct state *state = subject->state = SF_NEW(subject->arena, struct state);
    const char *error = sf_tool_open_preset(subject, "--version", "spirv-tools");

    if (error)
        return error;
    state->help = sf_tool_ask(subject, "spirv-opt", "--help");
    state->offered = sf_spirv_opt_offered(subject->arena, state->help);
    /* Only newer versions have this pass, and their help leaves it out. */
    if (strstr(state->help, "--legalize-multidim-array") &&
        !strstr(sf_tool_ask(subject, "spirv-opt", "--convert-to-untyped"), "Unknown flag"))
        sf_vec_push(subject->arena, &state->offered, "--convert-to-untyped");
    state->has_validator = sf_find_program(subject->arena, sf_tool_path(subject, subject->arena, "spirv-val"));
    state->validator_is_outdated =
        state->has_validator && sf_spirv_val_is_outdated(sf_tool_ask(subject, "spirv-val", "--version"));
    return NULL;
}

static void vary(struct sf_subject *subject, struct sf_arena *arena, struct sf_choices *choices, struct sf_trial *trial)
{
    const struct state *state = subject->state;

    if (trial->knobs.count == 0)
        trial->knobs = sf_spirv_opt_draw(arena, choices, &state->offered);
    if (sf_spirv_opt_legalizes(&trial->knobs) && sf_chance(choices, UNLEGALIZED_PERCENT))
        trial->options.flags |= SF_BEFORE_HLSL_LEGALIZATION;
}

static bool survey(struct sf_subject *subject, struct sf_arena *arena, uint32_t index, struct sf_trial *trial)
{
    const struct state *state = subject->state;

    return sf_spirv_opt_survey(arena, &state->offered, index, trial->program.bytes, &trial->knobs);
}

static sf_string_vec command_for(struct sf_arena *arena, const struct sf_trial *trial)
{
    /* These of spirv-val's flags are spirv-opt's too. */
    static const char *const shared[] = {"--relax-logical-pointer",        "--relax-block-layout",
                                         "--scalar-block-layout",          "--skip-block-layout",
                                         "--relax-struct-store",           "--before-hlsl-legalization",
                                         "--workgroup-scalar-block-layout"};
    sf_string_vec words = {0}, flags = sf_spirv_val_words(arena, &trial->options);

    sf_vec_push(arena, &words, "spirv-opt");
    sf_vec_push(arena, &words, sf_printf(arena, "--target-env=%s", trial->options.env->name));
    sf_vec_for (flag, &flags)
        for (size_t i = 0; i < SF_COUNT(shared); i++)
            if (strcmp(*flag, shared[i]) == 0)
                sf_vec_push(arena, &words, *flag);
    sf_vec_append(arena, &words, trial->knobs.data, trial->knobs.count);
    sf_split_words(arena, "{in} -o {out}", &words);
    return words;
}

static void compile(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                    struct sf_compilation *compilation)
{
    sf_string_vec words = command_for(arena, trial);
    struct sf_attempt *attempt = &compilation->attempt;

    if (subject->input_is_valid && !subject->runs_plainly)
        sf_vec_push(arena, &words, "--skip-validation");
    compilation->module.format = &sf_spirv_format;
    compilation->module.bytes = sf_tool_run(subject, arena, &words, trial->program, compilation);
    compilation->changes_meaning = !sf_spirv_opt_keeps_meaning(&trial->knobs);
    if (attempt->status == SF_ATTEMPT_REFUSED &&
        (strstr(attempt->message, "Unknown flag") || strstr(attempt->message, "--target-env")))
        *attempt = (struct sf_attempt){SF_ATTEMPT_UNAVAILABLE,
                                       sf_printf(arena, "spirv-opt does not take these options: %s", attempt->message)};
}

static struct sf_opinion validate(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *module,
                                  bool specialized)
{
    const struct state *state = subject->state;
    struct sf_trial asked = {module->program, module->options};
    struct sf_opinion opinion = {.is_outdated = state->validator_is_outdated};

    if (state->has_validator && specialized) {
        asked.knobs = sf_spirv_opt_freezing(arena);
        compile(subject, arena, &asked, &opinion.asking);
        asked.program = opinion.asking.module;
    }
    if (!state->has_validator || !asked.program.bytes.data)
        return opinion;
    sf_spirv_val_run(subject, arena, &asked, &opinion.asking);
    if (opinion.asking.is_verdict && opinion.asking.attempt.status == SF_ATTEMPT_DONE)
        opinion.verdict = SF_OPINION_VALID;
    else if (opinion.asking.is_verdict && opinion.asking.attempt.status == SF_ATTEMPT_REFUSED)
        opinion.verdict = SF_OPINION_INVALID;
    return opinion;
}

/* --help lists the passes behind -O and -Os, a line each after a tab. */
static void expand_pass(const struct sf_subject *subject, struct sf_arena *arena, const char *flag,
                        sf_string_vec *passes)
{
    const struct state *state = subject->state;
    bool is_recipe = strcmp(flag, "-O") == 0 || strcmp(flag, "-Os") == 0;
    const char *heading = is_recipe ? strstr(state->help, sf_printf(arena, "\n  %s\n", flag)) : NULL;
    const char *line = heading ? strstr(heading, "\n\t\t") : NULL;

    if (!line)
        sf_spirv_opt_expand(arena, flag, passes);
    for (; line && sf_starts_with(line, "\n\t\t"); line = strchr(line + 1, '\n'))
        sf_vec_push(arena, passes, sf_printf(arena, "--%.*s", (int)strcspn(line + 3, "\n"), line + 3));
}

const struct sf_subject_kind sf_spirv_opt_subject = {.name = "spirv-opt",
                                                     .format = "spirv",
                                                     .usual_knob = "-O",
                                                     .open = open_spirv_opt,
                                                     .compile = compile,
                                                     .vary = vary,
                                                     .fit = sf_spirv_opt_fit,
                                                     .survey = survey,
                                                     .knows_knob = sf_spirv_opt_knows,
                                                     .expand_pass = expand_pass,
                                                     .validate = validate};
