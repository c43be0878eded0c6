/* The reader, rules and writer of Mesa's NIR on any text. A print that can be read, valid or not, is written as one
 * that can be read again, and that keeps its verdict. */
#include "core/ir/nir/nir.h"
#include "fuzzers/targets/common/properties.h"

static enum sf_verdict verdict_of(struct sf_arena *arena, struct sf_bytes text)
{
    const struct sf_options options = sf_options_default();

    return sf_program_verdict(arena->heap, (struct sf_program){&sf_nir_format, text}, &options);
}

static void run(struct sf_arena *arena, struct sf_bytes input)
{
    const struct sf_options options = sf_options_default();
    struct sf_nir_log log = {input};

    sf_checked_both_ways(arena, (struct sf_program){&sf_nir_format, input}, &options);
    for (struct sf_nir_print print, again; sf_nir_next_print(&log, &print);) {
        const struct sf_ir_shader *shader = sf_nir_parse(arena, &print, NULL);
        struct sf_text text = {.arena = arena};

        if (!shader)
            continue;
        sf_nir_write(&text, shader);
        if (!sf_nir_next_print(&(struct sf_nir_log){sf_text_bytes(&text)}, &again) ||
            !sf_nir_parse(arena, &again, NULL))
            sf_target_fail("nir.written-parses", "%s", text.data);
        if (verdict_of(arena, sf_text_bytes(&text)) != verdict_of(arena, print.text))
            sf_target_fail("nir.written-verdict", "%s", text.data);
    }
}

const struct sf_target sf_fuzz_target = {SF_TARGET_TAKES_PROGRAM, &sf_nir_format, run};
