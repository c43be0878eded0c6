/* The IR's parser, validator and printer on any text. What parses, valid or not, prints to a fixed point. */
#include "fuzzers/targets/common/properties.h"

static void run(struct sf_arena *arena, struct sf_bytes input)
{
    const struct sf_options options = sf_options_default();

    sf_checked_both_ways(arena, (struct sf_program){&sf_ir_format, input}, &options);
    sf_expect_ir_round_trip(arena, input);
}

const struct sf_target sf_fuzz_target = {SF_TARGET_TAKES_PROGRAM, &sf_ir_format, run};
