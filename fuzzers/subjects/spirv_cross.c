/* --against spirv-cross: each back end owes a valid module nothing but to end cleanly. */
#include "core/base/text.h"
#include "fuzzers/subjects/tool.h"

/* The first flag chooses the back end, and stands as the trial's one knob. */
static const char *const back_ends[] = {"--vulkan-semantics", "--msl --msl-version 20300",
                                        "--hlsl --shader-model 62 --hlsl-enable-16bit-types"};

static const char *open_cross(struct sf_subject *subject)
{
    return sf_tool_open_preset(subject, "--revision", "spirv-cross");
}

static bool survey(struct sf_subject *subject, struct sf_arena *arena, uint32_t index, struct sf_trial *trial)
{
    (void)subject;
    if (trial->knobs.count || index >= SF_COUNT(back_ends))
        return false;
    sf_vec_push(arena, &trial->knobs, sf_copy(arena, back_ends[index], strcspn(back_ends[index], " ")));
    return true;
}

static void vary(struct sf_subject *subject, struct sf_arena *arena, struct sf_choices *choices, struct sf_trial *trial)
{
    survey(subject, arena, sf_choose(choices, SF_COUNT(back_ends)), trial);
}

static const char *back_end_named(const char *knob)
{
    for (size_t i = 0; i < SF_COUNT(back_ends); i++)
        if (strlen(knob) == strcspn(back_ends[i], " ") && sf_starts_with(back_ends[i], knob))
            return back_ends[i];
    return NULL;
}

static bool knows_knob(const char *knob)
{
    return back_end_named(knob) != NULL;
}

static void compile(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                    struct sf_compilation *compilation)
{
    const char *flags = trial->knobs.count ? back_end_named(trial->knobs.data[0]) : NULL;
    sf_string_vec words = {0};

    sf_split_words(arena, sf_printf(arena, "spirv-cross {in} %s", flags ? flags : back_ends[0]), &words);
    sf_tool_run(subject, arena, &words, trial->program, compilation);
    /* Built without exceptions, it declines by printing this and aborting. */
    if (compilation->attempt.status == SF_ATTEMPT_DIED &&
        sf_bytes_find(compilation->attempt.log, "There was a compiler error"))
        compilation->attempt.status = SF_ATTEMPT_REFUSED;
}

const struct sf_subject_kind sf_spirv_cross_subject = {.name = "spirv-cross",
                                                       .format = "spirv",
                                                       .is_driver = true,
                                                       .open = open_cross,
                                                       .vary = vary,
                                                       .survey = survey,
                                                       .knows_knob = knows_knob,
                                                       .compile = compile};
