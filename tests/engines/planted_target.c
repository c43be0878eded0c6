/* A fuzz target with faults planted in it, for the tests of crash files. */
#include <stdlib.h>

#include "core/spirv/decode.h"
#include "fuzzers/targets/common/target.h"

static bool has_opcode(struct sf_bytes module, uint32_t opcode)
{
    struct sf_spv_reader reader = sf_spv_reader_start(module);

    for (struct sf_spv_words inst; sf_spv_read(&reader, &inst);)
        if (inst.opcode == opcode)
            return true;
    return false;
}

static __attribute__((noinline)) int read_past_the_end(struct sf_bytes input)
{
    return input.data[input.size];
}

/* What is no SPIR-V drives the generator. */
static void run(struct sf_arena *arena, struct sf_bytes input)
{
    struct sf_choices choices = sf_choices_from_bytes(input);
    const struct sf_options options = sf_options_default();
    struct sf_bytes module = input;

    if (!sf_spv_is_binary(input)) {
        const struct sf_generate_request request = {.options = &options, .size = 1 + sf_choose(&choices, 100)};

        module = sf_spirv_generator.generate(arena, &choices, &request);
        sf_target_show((struct sf_program){&sf_spirv_format, module});
        if (input.size && has_opcode(module, SPV_OP_STORE))
            sf_target_fail("planted.store", "there is a store");
    } else if (has_opcode(module, SPV_OP_SWITCH)) {
        exit(read_past_the_end(input));
    } else if (has_opcode(module, SPV_OP_LOOP_MERGE)) {
        sf_target_fail("planted.loop", "there is a loop");
    }
}

const struct sf_target sf_fuzz_target = {SF_TARGET_TAKES_PROGRAM, &sf_spirv_format, run};
