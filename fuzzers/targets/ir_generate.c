/* The input drives the IR generator. */
#include "fuzzers/targets/common/properties.h"

static void run(struct sf_arena *arena, struct sf_bytes input)
{
    struct sf_choices choices = sf_choices_from_bytes(input);
    const struct sf_options options = sf_options_default();
    struct sf_bytes program = sf_generate_and_check(arena, &choices, &sf_ir_format, &options);

    if (program.size)
        sf_expect_ir_round_trip(arena, program);
}

const struct sf_target sf_fuzz_target = {SF_TARGET_TAKES_CHOICES, &sf_ir_format, run};
