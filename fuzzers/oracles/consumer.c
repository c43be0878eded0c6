/* --consumer and --against spirv-cross: tools that owe a valid module nothing but to end cleanly. */
#include "fuzzers/oracles/tool.h"

static void run_consumer(struct sf_subject *subject, struct sf_arena *arena, const sf_string_vec *words,
                         const struct sf_trial *trial, struct sf_outcome *outcome)
{
    struct sf_tool_run run = sf_tool_run(subject, arena, words, trial->program.bytes, outcome);

    outcome->refused = run.ended_cleanly && run.status != 0;
}

static const char *open_command(struct sf_subject *subject)
{
    subject->state = SF_NEW(subject->arena, sf_string_vec);
    return sf_tool_open_custom(subject, false, subject->state);
}

static void judge_command(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                          struct sf_outcome *outcome)
{
    run_consumer(subject, arena, subject->state, trial, outcome);
}

const struct sf_subject_kind sf_consumer_subject = {
    .name = "--consumer", .format = "spirv", .open = open_command, .judge = judge_command};

/* The first flag chooses the back end, and stands as the trial's one pass. */
static const char *const back_ends[] = {"--vulkan-semantics", "--msl --msl-version 20300",
                                        "--hlsl --shader-model 62 --hlsl-enable-16bit-types"};

static const char *open_cross(struct sf_subject *subject)
{
    return sf_tool_open_preset(subject, "--revision", "spirv-cross");
}

static bool survey_cross(struct sf_subject *subject, struct sf_arena *arena, uint32_t index, struct sf_trial *trial)
{
    (void)subject;
    if (trial->passes.count || index >= SF_COUNT(back_ends))
        return false;
    sf_vec_push(arena, &trial->passes, sf_copy(arena, back_ends[index], strcspn(back_ends[index], " ")));
    return true;
}

static void vary_cross(struct sf_subject *subject, struct sf_arena *arena, struct sf_choices *choices,
                       struct sf_trial *trial)
{
    survey_cross(subject, arena, sf_choose(choices, SF_COUNT(back_ends)), trial);
}

static const char *back_end_named(const char *pass)
{
    for (size_t i = 0; i < SF_COUNT(back_ends); i++)
        if (strlen(pass) == strcspn(back_ends[i], " ") && sf_starts_with(back_ends[i], pass))
            return back_ends[i];
    return NULL;
}

static bool cross_knows_pass(const char *pass)
{
    return back_end_named(pass) != NULL;
}

static void judge_cross(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                        struct sf_outcome *outcome)
{
    const char *flags = trial->passes.count ? back_end_named(trial->passes.data[0]) : NULL;
    sf_string_vec words = {0};

    sf_split_words(arena, sf_printf(arena, "spirv-cross {in} %s", flags ? flags : back_ends[0]), &words);
    run_consumer(subject, arena, &words, trial, outcome);
    /* Built without exceptions, it declines by printing this and aborting. */
    if (outcome->failure == SF_FAILURE_CRASH && strstr(outcome->log, "There was a compiler error"))
        *outcome = (struct sf_outcome){.refused = true, .log = outcome->log};
}

const struct sf_subject_kind sf_spirv_cross_subject = {.name = "spirv-cross",
                                                       .format = "spirv",
                                                       .is_driver = true,
                                                       .open = open_cross,
                                                       .vary = vary_cross,
                                                       .survey = survey_cross,
                                                       .knows_pass = cross_knows_pass,
                                                       .judge = judge_cross};
