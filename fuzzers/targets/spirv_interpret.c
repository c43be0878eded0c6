/* The interpreter on every compute shader that translates. */
#include "fuzzers/targets/common/properties.h"

static void run(struct sf_arena *arena, struct sf_bytes input)
{
    const struct sf_reference *reference = sf_reference_prepare(arena, input, NULL);

    if (!reference->refusal)
        sf_expect_repeatable_run(arena, reference, sf_hash(input));
}

const struct sf_target sf_fuzz_target = {SF_TARGET_TAKES_PROGRAM, &sf_spirv_format, run};
