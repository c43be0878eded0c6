/* What makes a back end leave its registers: long arrays with run-time indices, and more live values than fit. */
#include "fuzzers/generate/spirv/pressure.h"
#include "fuzzers/generate/spirv/buffers.h"
#include "fuzzers/generate/spirv/constants.h"
#include "fuzzers/generate/spirv/memory.h"
#include "fuzzers/generate/spirv/statements.h"
#include "fuzzers/generate/spirv/types.h"
#include "fuzzers/generate/spirv/values.h"

static struct place any_element(struct generation *gen, struct place array)
{
    uint32_t index =
        gen->frame->counter && chance(gen, ODDS_LONG_ARRAY_BY_COUNTER) ? 0 : sf_spvgen_varying_input(gen, gen->uint);

    if (index)
        index = EMIT(gen, SPV_OP_U_MOD, gen->uint, index, sf_spvgen_literal(gen, gen->uint, array.type->count));
    else
        index = sf_spvgen_index(gen, array.type->count);
    return sf_spvgen_element_place(gen, array, index, array.type->members[0]);
}

/* A table of constants, or an array that is also written. Drivers keep those of over 256 bytes in scratch memory. */
bool sf_spvgen_long_array(struct generation *gen)
{
    static const uint32_t lengths[] = {9, 17, 32, 65, 72, 80, 96, 130};
    struct type *element = gen->numbers.data[choose(gen, gen->numbers.count)];

    if (sometimes(gen, WITH_VECTORS, ODDS_LONG_ARRAY_OF_VECTORS))
        element = sf_spvgen_repeat(gen, element, gen->favourite_lanes);

    struct type *type = sf_spvgen_array(gen, element, PICK(gen, lengths));
    bool is_private = sometimes(gen, WITH_PRIVATE_VARIABLES, ODDS_LONG_ARRAY_PRIVATE);
    uint32_t contents = sf_spvgen_table(gen, type, 7);
    struct place array = sf_spvgen_bare_variable(
        gen, type, is_private ? SPV_STORAGE_CLASS_PRIVATE : SPV_STORAGE_CLASS_FUNCTION, contents);
    struct place written = {0};

    gen->expression.depth = 1;
    for (uint32_t left = chance(gen, ODDS_CONSTANT_TABLE) ? 0 : between(gen, 1, 3); left > 0; left--) {
        written = any_element(gen, array);
        sf_spvgen_store(gen, written, sf_spvgen_value(gen, element));
    }
    if (written.type && chance(gen, ODDS_LONG_ARRAY_READ_BACK))
        sf_spvgen_observe(gen, sf_spvgen_load(gen, written), element);

    uint32_t value = sf_spvgen_load(gen, any_element(gen, array));

    sf_spvgen_remember(gen, (struct value){value, element, RISK_SURE});
    sf_spvgen_observe(gen, value, element);
    return true;
}

/* A chain of values that is folded from its far end, so all of them are live at the statement in between. */
bool sf_spvgen_live_values(struct generation *gen)
{
    /* 256 vector registers, or about 100 scalar ones, are all that an AMD wave has. */
    enum { FEWEST = 20, MOST = 72, LANES = 4 };
    static const uint32_t opcodes[] = {SPV_OP_I_ADD, SPV_OP_BITWISE_XOR, SPV_OP_I_SUB, SPV_OP_BITWISE_XOR};
    struct type *type = sf_spvgen_repeat(gen, gen->uint, LANES);
    uint32_t count = chance(gen, ODDS_MOST_LIVE_VALUES) ? MOST : between(gen, FEWEST, MOST), values[MOST];

    if (gen->frame->nesting || gen->frame->call_depth || gen->has_live_values)
        return false;
    gen->has_live_values = true;

    bool varies = chance(gen, ODDS_LIVE_VALUES_VARY);
    uint32_t odd = sf_spvgen_literal(gen, type, 0x9e3779b1);

    for (uint32_t i = 0; i < count; i++) {
        if (i < 2)
            values[i] = varies ? sf_spvgen_varying_input(gen, type) : sf_spvgen_input(gen, type);
        else if (i % 3 == 0)
            values[i] = EMIT(gen, SPV_OP_I_MUL, type, values[i - 1], odd);
        else
            values[i] = EMIT(gen, opcodes[i % SF_COUNT(opcodes)], type, values[i - 1], values[i - 2]);
    }
    sf_spvgen_statement(gen);
    if (!gen->frame->block)
        return true;

    uint32_t sum = EMIT(gen, SPV_OP_I_MUL, type, values[count - 1], values[count - 1]);

    for (uint32_t i = count - 1; i-- > 0;)
        sum = EMIT(gen, opcodes[i % SF_COUNT(opcodes)], type, sum, values[i]);
    sf_spvgen_observe(gen, sum, type);
    return true;
}
