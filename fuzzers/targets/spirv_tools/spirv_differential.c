/* Our SPIR-V validator against libSPIRV-Tools'. A verdict that differs is a missing or wrong rule on one side, unless
 * docs/spirv-val-differences.md explains it. */
#include "fuzzers/subjects/spirv_val.h"
#include "fuzzers/targets/common/target.h"
#include "fuzzers/targets/spirv_tools/judge.h"
#include "fuzzers/targets/spirv_tools/known_differences.h"

/* Of a module that only we reject: the rule of the first error that is not a known difference, or NULL. */
static const char *unexplained_rule(struct sf_arena *arena, struct sf_bytes binary, const struct sf_options *options)
{
    struct sf_report report = {.arena = arena};

    sf_spirv_format.check(binary, options, &report);

    const struct sf_diagnostic *error = sf_unexplained_error(arena, &report, binary);

    return error ? error->rule->id : NULL;
}

/* Older releases lack so many rules that their accepting a module says little. */
static bool library_is_recent(void)
{
    return !sf_spirv_val_is_outdated(spvSoftwareVersionString());
}

static void run(struct sf_arena *arena, struct sf_bytes input)
{
    struct sf_options options = sf_options_default();
    struct sf_report ours = {.arena = arena, .terse = true};
    struct sf_judge judge;

    /* spirv-val misreads the strings of a module in the other byte order, and its interface takes whole words only. */
    if (input.size < SF_SPV_HEADER_WORDS * 4 || input.size % 4 || sf_spv_words_of(input)[0] != SF_SPV_MAGIC)
        return;
    /* No rule looks at the header's generator word, so it can choose the environment. */
    if (sf_spv_words_of(input)[SF_SPV_HEADER_GENERATOR] & 1)
        options.env = sf_target_env_find("vulkan1.3");
    sf_spirv_format.check(input, &options, &ours);
    if (sf_report_verdict(&ours) == SF_UNSUPPORTED)
        return;
    if (!sf_judge_open(&judge, &options))
        sf_target_fail("spirv-val.environment", "this libSPIRV-Tools does not know %s", options.env->name);

    const char *objection = sf_judge_objection(arena, &judge, input);
    const char *kind = sf_judge_disagreement(arena, &ours, objection);

    sf_judge_close(&judge);
    if (kind && objection && sf_is_known_objection(arena, objection, input))
        return;
    if (kind && objection && !library_is_recent() && sf_spirv_val_names_unknown_word(objection))
        return;
    if (kind && !objection)
        kind = library_is_recent() ? unexplained_rule(arena, input, &options) : NULL;
    if (kind)
        sf_target_fail(sf_printf(arena, "spirv-val.disagreement/%s", kind), "under %s, SPIRV-Tools %s says: %s",
                       options.env->name, spvSoftwareVersionString(), objection ? objection : "valid");
}

const struct sf_target sf_fuzz_target = {SF_TARGET_TAKES_PROGRAM, &sf_spirv_format, run};
