/* The assembler on any text. What it accepts keeps its words through the disassembler. */
#include "core/spirv/text.h"
#include "fuzzers/targets/common/properties.h"

static void run(struct sf_arena *arena, struct sf_bytes input)
{
    struct sf_spv_assembly first = sf_spv_assemble(arena, input, SF_VERSION(1, 6));

    if (first.error)
        return;

    struct sf_spv_assembly second = sf_spv_assemble(arena, sf_spv_disassemble(arena, first.binary), SF_VERSION(1, 6));

    if (second.error)
        sf_target_fail("spirv.disassembly-assembles", "line %u: %s", second.error_line, second.error);
    sf_expect_same("spirv.assembly-round-trip", first.binary, second.binary);
}

const struct sf_target sf_fuzz_target = {SF_TARGET_TAKES_TEXT, &sf_spirv_format, run};
