/* The translator on any words. What it gives is valid IR, and a valid module is never called malformed. */
#include "fuzzers/targets/common/properties.h"

static void run(struct sf_arena *arena, struct sf_bytes input)
{
    sf_expect_translation(arena, input);
}

const struct sf_target sf_fuzz_target = {SF_TARGET_TAKES_PROGRAM, &sf_spirv_format, run};
