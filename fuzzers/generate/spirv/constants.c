/* Constants of every type: boundary values, null, specialization constants and undefined values. */
#include "fuzzers/generate/spirv/constants.h"
#include "core/base/floats.h"
#include "fuzzers/generate/spirv/types.h"

uint32_t sf_spvgen_literal(struct generation *gen, struct type *type, uint64_t bits)
{
    return sf_spv_constant(gen->module, sf_spvgen_type_id(gen, type), bits);
}

static uint32_t null_constant(struct generation *gen, struct type *type)
{
    return sf_spv_intern(gen->module, SPV_OP_CONSTANT_NULL, sf_spvgen_type_id(gen, type), NULL, 0);
}

static uint32_t shared_undef(struct generation *gen, struct type *type)
{
    return sf_spv_intern(gen->module, SPV_OP_UNDEF, sf_spvgen_type_id(gen, type), NULL, 0);
}

uint32_t sf_spvgen_undef(struct generation *gen, struct type *type)
{
    if (gen->expression.leaves == LEAVES_ANY && chance(gen, ODDS_LOCAL_UNDEF))
        return sf_spv_emit(gen->frame->cursor, SPV_OP_UNDEF, sf_spvgen_type_id(gen, type), NULL, 0);
    return shared_undef(gen, type);
}

/* A declaration that is never shared with an equal one. */
static uint32_t declare_number(struct generation *gen, uint32_t opcode, struct type *scalar, uint64_t bits)
{
    uint32_t type_id = sf_spvgen_type_id(gen, scalar);
    uint64_t filled =
        scalar->is_signed ? (uint64_t)sf_sign_extend(bits, scalar->width) : bits & sf_bit_mask(scalar->width);
    const uint32_t words[] = {(uint32_t)filled, (uint32_t)(filled >> 32)};

    return sf_spv_declare(gen->module, opcode, type_id, words, (scalar->width + 31) / 32);
}

uint32_t sf_spvgen_spec_constant(struct generation *gen, struct type *scalar, uint64_t bits)
{
    uint32_t for_bool = bits ? SPV_OP_SPEC_CONSTANT_TRUE : SPV_OP_SPEC_CONSTANT_FALSE;
    uint32_t id = declare_number(gen, scalar->kind == TYPE_BOOL ? for_bool : SPV_OP_SPEC_CONSTANT, scalar, bits);

    if (chance(gen, ODDS_SPEC_ID)) {
        DECLARE(gen, SPV_OP_DECORATE, id, SPV_DECORATION_SPEC_ID, gen->spec_ids);
        gen->spec_ids++;
    }
    return id;
}

uint32_t sf_spvgen_number(struct generation *gen, struct type *scalar, uint64_t bits)
{
    if (sometimes(gen, WITH_SPEC_CONSTANTS,
                  gen->expression.leaves == LEAVES_SPECIALIZED ? ODDS_SPEC_IN_SPEC_EXPRESSION : ODDS_SPEC_CONSTANT))
        return sf_spvgen_spec_constant(gen, scalar, bits);
    if (bits == 0 && sometimes(gen, WITH_NULL_CONSTANTS, ODDS_NULL_SCALAR))
        return null_constant(gen, scalar);
    if (scalar->kind != TYPE_BOOL && sometimes(gen, WITH_DUPLICATES, ODDS_DUPLICATE_CONSTANT))
        return declare_number(gen, SPV_OP_CONSTANT, scalar, bits);
    return sf_spvgen_literal(gen, scalar, bits);
}

/* Folding rules fire on constants that cancel or complete each other, so some are derived from the last one. */
static uint64_t integer_bits(struct generation *gen, uint32_t width)
{
    uint64_t last = gen->recent_integer;
    const uint64_t related[] = {last, last, 0 - last, ~last, last + 1, last - 1, width - last};

    gen->recent_integer =
        chance(gen, ODDS_RELATED_INTEGER) ? PICK(gen, related) : sf_choose_boundary_int(gen->choices, width);
    return gen->recent_integer & sf_bit_mask(width);
}

static uint64_t float_bits(struct generation *gen, uint32_t width)
{
    static const double identities[] = {0, 1, 1, -1, 2, 0.5};

    if (chance(gen, ODDS_IDENTITY_FLOAT))
        return sf_float_bits(PICK(gen, identities), width);

    bool special = chance(gen, ODDS_SPECIAL_FLOAT) && take_risk(gen, RISK_OPEN);

    return sf_choose_boundary_float(gen->choices, width, special);
}

static uint32_t composite_constant(struct generation *gen, struct type *type, const uint32_t *elements)
{
    uint32_t opcode = SPV_OP_CONSTANT_COMPOSITE;

    for (uint32_t i = 0; i < type->count; i++)
        if (sf_spv_is_spec_constant(sf_spv_def_opcode(gen->module, elements[i])))
            opcode = SPV_OP_SPEC_CONSTANT_COMPOSITE;
    return sf_spv_intern(gen->module, opcode, sf_spvgen_type_id(gen, type), elements, type->count);
}

uint32_t sf_spvgen_constant(struct generation *gen, struct type *type)
{
    uint32_t elements[MAX_ELEMENTS];

    if (type->kind == TYPE_BOOL)
        return sf_spvgen_number(gen, type, choose(gen, 2));
    if (type->kind == TYPE_INT)
        return sf_spvgen_number(gen, type, integer_bits(gen, type->width));
    if (type->kind == TYPE_FLOAT)
        return sf_spvgen_number(gen, type, float_bits(gen, type->width));
    if (type->has_spec_length || sometimes(gen, WITH_NULL_CONSTANTS, ODDS_NULL_COMPOSITE))
        return null_constant(gen, type);

    bool is_splat = chance(gen, type->leaves > 8 ? ODDS_LARGE_SPLAT : ODDS_SMALL_SPLAT);

    for (uint32_t i = 0; i < type->count; i++) {
        bool repeats = i && element_of(type, i) == element_of(type, i - 1) &&
                       (is_splat || chance(gen, ODDS_CONSTANT_ELEMENT_REPEATED));

        if (repeats)
            elements[i] = elements[i - 1];
        else if (gen->expression.leaves != LEAVES_SPECIALIZED &&
                 sometimes(gen, WITH_UNDEF, ODDS_UNDEFINED_CONSTITUENT) && take_risk(gen, RISK_LIKELY))
            elements[i] = shared_undef(gen, element_of(type, i));
        else
            elements[i] = sf_spvgen_constant(gen, element_of(type, i));
    }
    return composite_constant(gen, type, elements);
}

uint32_t sf_spvgen_constant_between(struct generation *gen, struct type *type, uint64_t low, uint64_t high)
{
    uint32_t lanes[MAX_ELEMENTS];

    if (type->kind == TYPE_INT) {
        uint64_t bits = integer_bits(gen, type->width);

        return sf_spvgen_number(gen, type, bits >= low && bits <= high ? bits : low + bits % (high - low + 1));
    }
    if (low == 0 && sometimes(gen, WITH_NULL_CONSTANTS, ODDS_NULL_BOUNDED))
        return null_constant(gen, type);

    bool is_splat = chance(gen, ODDS_BOUNDED_SPLAT);

    for (uint32_t i = 0; i < type->count; i++)
        lanes[i] = i && is_splat ? lanes[0] : sf_spvgen_constant_between(gen, type->scalar, low, high);
    return composite_constant(gen, type, lanes);
}

uint32_t sf_spvgen_table(struct generation *gen, struct type *type, uint32_t most)
{
    if (type->sort & (SORT_SCALAR | SORT_VECTOR)) {
        uint32_t number = between(gen, 0, most);

        return sf_spvgen_literal(gen, type, type->has_floats ? sf_float_bits(number, type->width) : number);
    }

    uint32_t *elements = SF_NEW_ARRAY(gen->arena, uint32_t, type->count);

    for (uint32_t i = 0; i < type->count; i++)
        elements[i] = sf_spvgen_table(gen, element_of(type, i), most);
    return composite_constant(gen, type, elements);
}
