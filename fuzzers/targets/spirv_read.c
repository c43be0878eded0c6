/* Any words with a header survive the editable module, and the disassembler followed by the assembler. */
#include "core/spirv/reflect.h"
#include "core/spirv/text.h"
#include "fuzzers/targets/common/properties.h"

static struct sf_bytes instructions_of(struct sf_bytes binary)
{
    return (struct sf_bytes){binary.data + SF_SPV_HEADER_WORDS * 4, (binary.size / 4 - SF_SPV_HEADER_WORDS) * 4};
}

static void run(struct sf_arena *arena, struct sf_bytes input)
{
    struct sf_bytes binary = sf_spv_to_host_order(arena, input);
    const struct sf_spv_module *module = sf_spv_module_read(arena, binary);

    if (!module)
        return;
    sf_expect_same("spirv.module-round-trip", instructions_of(binary),
                   instructions_of(sf_spv_module_write(arena, module)));
    sf_spv_reflect(module, NULL);

    struct sf_spv_assembly again = sf_spv_assemble(arena, sf_spv_disassemble(arena, binary), module->version);

    if (again.error)
        sf_target_fail("spirv.disassembly-assembles", "line %u: %s", again.error_line, again.error);
    sf_expect_same("spirv.text-round-trip", instructions_of(binary), instructions_of(again.binary));
}

const struct sf_target sf_fuzz_target = {SF_TARGET_TAKES_PROGRAM, &sf_spirv_format, run};
