/* The SPIR-V validator on any words, under every environment and flag. */
#include "core/spirv/decode.h"
#include "fuzzers/targets/common/properties.h"

static void run(struct sf_arena *arena, struct sf_bytes input)
{
    static const char *const environments[] = {"vulkan1.3", "spv1.6",    "vulkan1.0", "vulkan1.1", "vulkan1.2",
                                               "vulkan1.4", "opencl2.2", "opencl1.2", "opengl4.5", "spv1.3"};
    struct sf_options options = sf_options_default();

    /* No rule looks at the header's generator word, so it can carry the options. */
    if (input.size >= SF_SPV_HEADER_WORDS * 4) {
        uint32_t word = sf_spv_words_of(input)[SF_SPV_HEADER_GENERATOR];

        options.env = sf_target_env_find(environments[(word & 0xff) % SF_COUNT(environments)]);
        options.flags = word >> 21;
    }
    sf_checked_both_ways(arena, (struct sf_program){&sf_spirv_format, input}, &options);
}

const struct sf_target sf_fuzz_target = {SF_TARGET_TAKES_PROGRAM, &sf_spirv_format, run};
