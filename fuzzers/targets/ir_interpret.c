/* The interpreter on every valid IR program, which reaches what the translator never emits. */
#include "core/ir/text.h"
#include "fuzzers/targets/common/properties.h"

static void run(struct sf_arena *arena, struct sf_bytes input)
{
    const struct sf_options options = sf_options_default();

    if (sf_program_verdict(arena->heap, (struct sf_program){&sf_ir_format, input}, &options) != SF_VALID)
        return;

    const struct sf_reference *reference = sf_reference_of_shader(arena, sf_ir_parse(arena, input, NULL));

    if (!reference->refusal)
        sf_expect_repeatable_run(arena, reference, sf_hash(input));
}

const struct sf_target sf_fuzz_target = {SF_TARGET_TAKES_PROGRAM, &sf_ir_format, run};
