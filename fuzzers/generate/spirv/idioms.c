/* Values whose types the signature table cannot describe, and short sequences that compilers look for. */
#include "fuzzers/generate/spirv/idioms.h"
#include "fuzzers/generate/spirv/constants.h"
#include "fuzzers/generate/spirv/forms.h"
#include "fuzzers/generate/spirv/loops.h"
#include "fuzzers/generate/spirv/memory.h"
#include "fuzzers/generate/spirv/types.h"
#include "fuzzers/generate/spirv/values.h"

static const uint32_t integer_comparisons[] = {
    SPV_OP_I_EQUAL,           SPV_OP_I_NOT_EQUAL,          SPV_OP_S_LESS_THAN, SPV_OP_S_GREATER_THAN,
    SPV_OP_S_LESS_THAN_EQUAL, SPV_OP_S_GREATER_THAN_EQUAL, SPV_OP_U_LESS_THAN, SPV_OP_U_GREATER_THAN,
    SPV_OP_U_LESS_THAN_EQUAL, SPV_OP_U_GREATER_THAN_EQUAL,
};

static uint32_t select_between(struct generation *gen, struct type *type, bool are_constants)
{
    bool is_numeric = type->sort & (SORT_SCALAR | SORT_VECTOR);
    uint32_t sides[2], condition;

    if ((!is_numeric && !since(gen, 4)) || sf_spvgen_avoids(gen, false, SPV_OP_SELECT, type))
        return 0;

    bool per_lane = is_numeric && (!since(gen, 4) || chance(gen, ODDS_SELECT_PER_LANE));
    struct type *condition_type = sf_spvgen_repeat(gen, gen->boolean, per_lane ? type->lanes : 1);

    for (int i = 0; i < 2; i++)
        sides[i] = are_constants ? sf_spvgen_constant(gen, type) : sf_spvgen_value(gen, type);
    if (per_lane && type->sort & SORT_INTS && chance(gen, ODDS_SELECT_COMPARES_SIDES))
        condition = sf_spvgen_emit(gen, PICK(gen, integer_comparisons), condition_type, sides, 2);
    else if (chance(gen, ODDS_SELECT_CONSTANT_CONDITION))
        condition = sf_spvgen_constant(gen, condition_type);
    else
        condition = sf_spvgen_value(gen, condition_type);
    return EMIT(gen, SPV_OP_SELECT, type, condition, sides[0], sides[chance(gen, ODDS_SELECT_SIDES_DIFFER)]);
}

uint32_t sf_spvgen_select(struct generation *gen, struct type *type)
{
    return select_between(gen, type, chance(gen, ODDS_SELECT_CONSTANTS));
}

uint32_t sf_spvgen_select_constants(struct generation *gen, struct type *type)
{
    return select_between(gen, type, true);
}

static uint32_t conversion(struct generation *gen, const struct type *to)
{
    if (to->has_floats)
        return SPV_OP_F_CONVERT;
    return to->is_signed || chance(gen, ODDS_SIGN_EXTEND_UNSIGNED) ? SPV_OP_S_CONVERT : SPV_OP_U_CONVERT;
}

/* To another type and back, by bitcasts or by changes of width. */
uint32_t sf_spvgen_round_trip(struct generation *gen, struct type *type)
{
    struct type *scalar = gen->numbers.data[choose(gen, gen->numbers.count)];
    uint32_t bits = type->width * type->lanes, lanes = bits / scalar->width;
    bool can_cast = has(gen, WITH_BITCASTS) && bits % scalar->width == 0 && lanes <= (has(gen, WITH_VECTORS) ? 4 : 1);
    bool can_convert = scalar->kind == type->scalar->kind && scalar->width != type->width;
    bool casts = can_cast && (!can_convert || chance(gen, ODDS_ROUND_TRIP_BY_CAST));
    enum risk risk = scalar->has_floats || type->has_floats ? RISK_LIKELY : RISK_SURE;

    /* Arbitrary bits may be a NaN or a denormal. */
    if (casts && scalar->has_floats)
        risk = RISK_OPEN;
    if ((!casts && !can_convert) || !take_risk(gen, risk))
        return 0;

    struct type *other = sf_spvgen_repeat(gen, scalar, casts ? lanes : type->lanes);
    uint32_t value = sf_spvgen_value(gen, type);

    value = EMIT(gen, casts ? SPV_OP_BITCAST : conversion(gen, other), other, value);
    return EMIT(gen, casts ? SPV_OP_BITCAST : conversion(gen, type), type, value);
}

static uint32_t pair_type(struct generation *gen, struct type *first, struct type *second)
{
    uint32_t first_id = sf_spvgen_type_id(gen, first);
    uint32_t second_id = sf_spvgen_type_id(gen, second);

    return sf_spv_intern(gen->module, SPV_OP_TYPE_STRUCT, 0, SF_SPV_OPERANDS(first_id, second_id));
}

/* Modf or Frexp, with the second result in a struct or through a pointer. */
static uint32_t split_float(struct generation *gen, struct type *type)
{
    bool is_modf = chance(gen, ODDS_MODF);
    struct type *second =
        is_modf ? type : sf_spvgen_repeat(gen, sf_spvgen_scalar(gen, TYPE_INT, 32, true), type->lanes);
    uint32_t value = sf_spvgen_value(gen, type);

    if (sometimes(gen, WITH_VARIABLES, ODDS_SPLIT_THROUGH_POINTER)) {
        struct place place = sf_spvgen_variable(gen, second, SPV_STORAGE_CLASS_FUNCTION, gen->expression.tolerance);
        uint32_t first = sf_spvgen_emit_glsl(gen, is_modf ? SPV_GLSL_MODF : SPV_GLSL_FREXP,
                                             sf_spvgen_type_id(gen, type), SF_SPV_OPERANDS(value, place.base));

        return is_modf && either(gen) ? sf_spvgen_load(gen, place) : first;
    }

    uint32_t pair = sf_spvgen_emit_glsl(gen, is_modf ? SPV_GLSL_MODF_STRUCT : SPV_GLSL_FREXP_STRUCT,
                                        pair_type(gen, type, second), &value, 1);

    return EMIT(gen, SPV_OP_COMPOSITE_EXTRACT, type, pair, is_modf && either(gen));
}

uint32_t sf_spvgen_paired_result(struct generation *gen, struct type *type)
{
    static const uint32_t opcodes[] = {SPV_OP_I_ADD_CARRY, SPV_OP_I_SUB_BORROW, SPV_OP_U_MUL_EXTENDED,
                                       SPV_OP_S_MUL_EXTENDED};
    uint32_t operands[2];

    if (type->has_floats)
        return has(gen, WITH_GLSL) && take_risk(gen, RISK_LIKELY) ? split_float(gen, type) : 0;

    uint32_t opcode = type->is_signed ? SPV_OP_S_MUL_EXTENDED : PICK(gen, opcodes);

    for (int i = 0; i < 2; i++)
        operands[i] = sf_spvgen_value(gen, type);

    uint32_t pair = sf_spv_emit(gen->frame->cursor, opcode, pair_type(gen, type, type), operands, 2);

    return EMIT(gen, SPV_OP_COMPOSITE_EXTRACT, type, pair, chance(gen, ODDS_SECOND_OF_PAIR));
}

uint32_t sf_spvgen_integer_dot(struct generation *gen, struct type *type)
{
    static const uint32_t opcodes[] = {SPV_OP_S_DOT, SPV_OP_SU_DOT, SPV_OP_U_DOT};

    if (type->width != 32)
        return 0;

    uint32_t opcode = opcodes[choose(gen, type->is_signed ? 2 : 3)];
    bool is_packed = chance(gen, ODDS_PACKED_DOT);
    struct type *operand = sf_spvgen_repeat(gen, gen->uint, is_packed ? 1 : gen->favourite_lanes);
    uint32_t operands[4], count = 0;

    sf_spv_require_capability(gen->module, SPV_CAPABILITY_DOT_PRODUCT);
    sf_spv_require_capability(gen->module, is_packed ? SPV_CAPABILITY_DOT_PRODUCT_INPUT4X8_BIT_PACKED
                                                     : SPV_CAPABILITY_DOT_PRODUCT_INPUT_ALL);
    while (count < 2)
        operands[count++] = sf_spvgen_value(gen, operand);

    /* Overflow ahead of the saturating sum is undefined, which bytes cannot cause. */
    if (is_packed && chance(gen, ODDS_SATURATING_DOT)) {
        opcode += SPV_OP_S_DOT_ACC_SAT - SPV_OP_S_DOT;
        operands[count++] = sf_spvgen_value(gen, type);
    }
    if (is_packed)
        operands[count++] = SPV_PACKED_VECTOR_FORMAT_PACKED_VECTOR_FORMAT4X8_BIT;
    return sf_spvgen_emit(gen, opcode, type, operands, count);
}

/* Compares a loop's counter with a value that it takes or just misses, which invites peeling. */
uint32_t sf_spvgen_counter_test(struct generation *gen, struct type *type)
{
    const struct counter *counter = gen->frame->counter;

    if (!counter || gen->expression.leaves != LEAVES_ANY || !chance(gen, ODDS_COUNTER_TEST))
        return 0;
    if (counter->outer && chance(gen, ODDS_TEST_OUTER_COUNTER))
        counter = counter->outer;

    uint64_t threshold = counter->start + counter->step * choose(gen, counter->trips + 1);
    uint32_t sides[2] = {counter->id};

    if (chance(gen, ODDS_TEST_AFFINE)) {
        uint64_t amount = between(gen, 1, 3);
        bool scales = chance(gen, ODDS_TEST_SCALED);

        sides[0] = EMIT(gen, scales ? SPV_OP_I_MUL : SPV_OP_I_ADD, counter->type, counter->id,
                        sf_spvgen_literal(gen, counter->type, amount));
        threshold = scales ? threshold * amount : threshold + amount;
    }
    sides[1] = sf_spvgen_literal(gen, counter->type, threshold);

    bool swaps = chance(gen, ODDS_TEST_SWAPPED);

    return EMIT(gen, PICK(gen, integer_comparisons), type, sides[swaps], sides[!swaps]);
}
