/* The input drives the SPIR-V generator. A valid module goes on through the translator and the interpreter. */
#include "fuzzers/targets/common/properties.h"

static void run(struct sf_arena *arena, struct sf_bytes input)
{
    static const char *const environments[] = {"vulkan1.3", "spv1.6", "vulkan1.0", "vulkan1.1", "vulkan1.2"};
    struct sf_choices choices = sf_choices_from_bytes(input);
    struct sf_options options = sf_options_default();

    options.env = sf_target_env_find(SF_PICK(&choices, environments));

    struct sf_bytes module = sf_generate_and_check(arena, &choices, &sf_spirv_format, &options);

    if (!module.size)
        return;
    sf_expect_translation(arena, module);

    const struct sf_reference *reference = sf_reference_prepare(arena, module, NULL);

    if (reference->refusal)
        sf_target_fail("generated-runs", "%s", reference->refusal);
    sf_expect_repeatable_run(arena, reference, sf_choose_bits(&choices, 8));
}

const struct sf_target sf_fuzz_target = {SF_TARGET_TAKES_CHOICES, &sf_spirv_format, run};
