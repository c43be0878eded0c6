/* The input drives the machine IR's generator, for every generation and wave size. */
#include "core/gpu/opcodes.h"
#include "fuzzers/targets/common/properties.h"

static void run(struct sf_arena *arena, struct sf_bytes input)
{
    struct sf_choices choices = sf_choices_from_bytes(input);
    struct sf_options options = sf_options_default();

    options.gfx = SF_PICK(&choices, sf_gpu_levels);
    options.wave = sf_chance(&choices, 50) && options.gfx >= SF_GFX10 ? 32 : 64;

    struct sf_bytes program = sf_generate_and_check(arena, &choices, &sf_gpu_format, &options);

    if (program.size)
        sf_expect_gpu_properties(arena, program, &options);
}

const struct sf_target sf_fuzz_target = {SF_TARGET_TAKES_CHOICES, &sf_gpu_format, run};
