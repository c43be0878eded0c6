/* Arithmetic, logic and conversions: single instructions typed by the signature table, and algebraic patterns. */
#include "fuzzers/generate/spirv/operations.h"
#include "core/base/floats.h"
#include "fuzzers/generate/spirv/constants.h"
#include "fuzzers/generate/spirv/forms.h"
#include "fuzzers/generate/spirv/idioms.h"
#include "fuzzers/generate/spirv/types.h"
#include "fuzzers/generate/spirv/values.h"

/* What some operands must satisfy for the result to be defined. */
enum guard {
    GUARD_NONE,
    GUARD_DIVISOR,   /* not zero */
    GUARD_QUOTIENT,  /* nor -1, which may overflow */
    GUARD_REMAINDER, /* nothing negative */
    GUARD_RATIO,     /* a power of two */
    GUARD_SHIFT,
    GUARD_FIELD,
    GUARD_CLAMP,
    GUARD_EXPONENT,
    GUARD_SMALL, /* an integer that every float can hold */
    GUARD_POSITIVE,
    GUARD_BITCAST /* a float's bits are less sure than its value */
};

enum trait {
    SUMS = 1 << 0,
    PRODUCTS = 1 << 1,
    RING = 1 << 2,
    BITS = 1 << 3,
    ORDER = 1 << 4,
    MIXED = 1 << 5,
    EVERY_FAMILY = (1 << 6) - 1,
    SPEC = 1 << 6,
    ONLY_32 = 1 << 7 /* in Vulkan */
};

struct operation {
    bool is_glsl;
    uint16_t number;
    uint8_t feature, weight, risk, guard, traits;
};

#define CORE(name) false, SPV_OP_##name
#define GLSL(name) true, SPV_GLSL_##name
#include "fuzzers/generate/spirv/operations.def"

static const struct {
    const struct operation *rows;
    uint32_t count;
} tables[] = {
    [TYPE_BOOL] = {bool_operations, SF_COUNT(bool_operations)},
    [TYPE_INT] = {int_operations, SF_COUNT(int_operations)},
    [TYPE_FLOAT] = {float_operations, SF_COUNT(float_operations)},
};

enum { MAX_WEIGHT = 16 };

/* An instruction in the making. Operands are 0 until they are chosen. */
struct application {
    const struct operation *operation;
    struct type *result, *types[SF_SPV_SIGNATURE_OPERANDS];
    uint32_t operands[SF_SPV_SIGNATURE_OPERANDS], arity;
};

static const struct sf_spv_signature *signature_of(const struct operation *operation)
{
    return operation->is_glsl ? sf_spv_glsl_signature(operation->number) : sf_spv_signature(operation->number);
}

static bool fits(uint64_t terms, const struct type *type, const struct type *result, const struct type *first)
{
    return sf_spv_terms_fit(terms, &type->shape, &result->shape, &(first ? first : type)->shape) == SF_SPV_FITS;
}

static bool can_give(const struct generation *gen, const struct operation *operation, const struct type *type)
{
    if (!has(gen, operation->feature) || operation->risk > gen->expression.tolerance ||
        (operation->traits & ONLY_32 && type->width != 32) ||
        sf_spvgen_avoids(gen, operation->is_glsl, operation->number, type))
        return false;
    if (gen->expression.leaves == LEAVES_SPECIALIZED &&
        (!(operation->traits & SPEC) || (operation->number == SPV_OP_U_CONVERT && !since(gen, 4))))
        return false;
    return fits(signature_of(operation)->result, type, type, type);
}

static const struct operation *choose_operation(struct generation *gen, const struct type *type, uint32_t families)
{
    enum type_kind kind = type->scalar->kind;
    const struct operation *rows = tables[kind].rows;
    uint32_t index = choose(gen, tables[kind].count);
    uint32_t left = !families && chance(gen, ODDS_IGNORE_WEIGHTS) ? 0 : choose(gen, 4 * MAX_WEIGHT);

    /* Walking from a random row until the weights add up costs less than weighing the whole table each time.
     * Ignoring the weights now and then gives the rare instructions their turn. */
    for (uint32_t step = 0; step < 8 * tables[kind].count; step++) {
        const struct operation *row = &rows[index];

        index = index + 1 == tables[kind].count ? 0 : index + 1;
        if ((families && !(row->traits & families)) ||
            (type->kind == TYPE_MATRIX && row->feature != WITH_MATRICES && row->number != SPV_GLSL_MATRIX_INVERSE))
            continue;
        if (left >= row->weight)
            left -= row->weight;
        else if (can_give(gen, row, type))
            return row;
        else
            left = choose(gen, 2 * MAX_WEIGHT);
    }
    return NULL;
}

/* A scalar, vector or matrix of `scalar` that fits; NULL when there is none. */
static struct type *fitting_form(struct generation *gen, uint64_t terms, struct type *scalar,
                                 const struct application *application)
{
    uint32_t forms = has(gen, WITH_VECTORS) ? 4 : 1;
    uint32_t first_lanes = chance(gen, ODDS_OPERAND_LANES_ALIKE) ? application->result->lanes - 1 : choose(gen, forms);
    bool has_matrices = scalar->kind == TYPE_FLOAT && has(gen, WITH_MATRICES) &&
                        (application->operation->feature == WITH_MATRICES || application->operation->is_glsl);

    for (uint32_t i = 0; i < forms; i++) {
        struct type *column = sf_spvgen_repeat(gen, scalar, (first_lanes + i) % forms + 1);

        for (uint32_t columns = 1; columns <= (has_matrices && column != scalar ? 4 : 1); columns++) {
            struct type *type = sf_spvgen_repeat(gen, column, columns);

            if (fits(terms, type, application->result, application->types[0]))
                return type;
        }
    }
    return NULL;
}

static struct type *operand_type(struct generation *gen, uint64_t terms, const struct application *application)
{
    struct type *result = application->result, *first = application->types[0];
    struct type *usual = first && fits(terms, first, result, first) ? first : result;

    if (application->operation->guard != GUARD_BITCAST && fits(terms, usual, result, first)) {
        if (!(usual->sort & SORT_INTS) || !sometimes(gen, WITH_MIXED_SIGNS, ODDS_OTHER_SIGN))
            return usual;

        struct type *scalar = application->operation->guard == GUARD_SHIFT && first
                                  ? sf_spvgen_any_integer(gen)
                                  : sf_spvgen_scalar(gen, TYPE_INT, usual->width, !usual->is_signed);
        struct type *other = sf_spvgen_repeat(gen, scalar, usual->lanes);

        return fits(terms, other, result, first) ? other : usual;
    }

    uint32_t start = choose(gen, gen->numbers.count);
    const struct type *tried = NULL;

    for (uint32_t i = 0; i <= gen->numbers.count; i++) {
        struct type *scalar =
            i < gen->numbers.count ? gen->numbers.data[(start + i) % gen->numbers.count] : gen->boolean;
        struct type *type = scalar == tried ? NULL : fitting_form(gen, terms, scalar, application);

        if (type)
            return type;
        tried = scalar;
    }
    return NULL;
}

static bool plan(struct generation *gen, const struct operation *operation, struct type *result,
                 struct application *application)
{
    const struct sf_spv_signature *signature = signature_of(operation);

    *application = (struct application){operation, result, .arity = sf_spv_signature_arity(signature)};
    for (uint32_t i = 0; i < application->arity; i++) {
        application->types[i] = operand_type(gen, signature->operands[i], application);
        if (!application->types[i])
            return false;
    }
    return operation->guard != GUARD_BITCAST || !application->types[0]->has_floats || take_risk(gen, RISK_LIKELY);
}

static uint32_t bounded(struct generation *gen, struct type *type, uint64_t low, uint64_t high)
{
    return chance(gen, ODDS_BOUNDED_CONSTANT) ? sf_spvgen_constant_between(gen, type, low, high)
                                              : sf_spvgen_value_between(gen, type, low, high);
}

static uint32_t float_literal(struct generation *gen, struct type *type, double value)
{
    return sf_spvgen_literal(gen, type, sf_float_bits(value, type->width));
}

static void guard_clamp(struct generation *gen, struct application *application)
{
    struct type *type = application->types[1] = application->types[2] = application->result;
    uint32_t number = application->operation->number, *operands = application->operands;

    if (chance(gen, ODDS_COMPUTED_CLAMP)) {
        uint32_t maximum = number == SPV_GLSL_N_CLAMP ? SPV_GLSL_N_MAX : number - SPV_GLSL_F_CLAMP + SPV_GLSL_F_MAX;

        operands[1] = sf_spvgen_value(gen, type);
        operands[2] = sf_spvgen_value(gen, type);
        operands[2] = sf_spvgen_emit_glsl(gen, maximum, sf_spvgen_type_id(gen, type), operands + 1, 2);
    } else if (type->has_floats) {
        static const double bounds[] = {-8, -1, -0.5, 0, 0, 0.5, 1, 1, 2, 255};
        uint32_t low = choose(gen, SF_COUNT(bounds));

        operands[1] = float_literal(gen, type, bounds[low]);
        operands[2] = float_literal(gen, type, bounds[between(gen, low, SF_COUNT(bounds) - 1)]);
    } else {
        uint64_t sign = number == SPV_GLSL_S_CLAMP ? (uint64_t)1 << (type->width - 1) : 0;
        uint64_t one = sf_choose_boundary_int(gen->choices, type->width);
        uint64_t other = sf_choose_boundary_int(gen->choices, type->width);
        bool ascends = (one ^ sign) <= (other ^ sign);

        operands[1] = sf_spvgen_literal(gen, type, ascends ? one : other);
        operands[2] = sf_spvgen_literal(gen, type, ascends ? other : one);
    }
}

/* Chooses the operands that the guard is about, in place of any that were given. */
static void guard_operands(struct generation *gen, struct application *application)
{
    static const double powers[] = {1, 1, -1, 2, -2, 4, 0.5, 0.25, 8};
    struct type **types = application->types;
    uint32_t *operands = application->operands, last = application->arity - 1;
    uint64_t all_ones = sf_bit_mask(types[last]->width);

    switch (application->operation->guard) {
    case GUARD_DIVISOR:
        operands[1] = bounded(gen, types[1], 1, all_ones);
        break;
    case GUARD_QUOTIENT:
        operands[1] =
            bounded(gen, types[1], 1,
                    chance(gen, ODDS_DIVIDE_BY_MINUS_ONE) && take_risk(gen, RISK_LIKELY) ? all_ones : all_ones - 1);
        break;
    case GUARD_REMAINDER:
        if (!chance(gen, ODDS_NEGATIVE_DIVIDEND) || !take_risk(gen, RISK_LIKELY))
            operands[0] = sf_spvgen_value_between(gen, types[0], 0, all_ones / 2);
        operands[1] = bounded(gen, types[1], 1, all_ones / 2);
        break;
    case GUARD_RATIO:
        if (chance(gen, ODDS_POWER_OF_TWO_DIVISOR))
            operands[1] = float_literal(gen, types[1], PICK(gen, powers));
        break;
    case GUARD_SHIFT:
        operands[1] = bounded(gen, types[1], 0, application->result->width - 1);
        break;
    case GUARD_FIELD: {
        uint32_t split = choose(gen, 33);

        operands[last - 1] = bounded(gen, types[last - 1], 0, split);
        operands[last] = bounded(gen, types[last], 0, 32 - split);
        break;
    }
    case GUARD_CLAMP:
        guard_clamp(gen, application);
        break;
    case GUARD_EXPONENT:
        operands[1] = bounded(gen, types[1], 0, 4);
        break;
    case GUARD_SMALL:
        if (!chance(gen, ODDS_LARGE_TO_FLOAT) || !take_risk(gen, RISK_LIKELY))
            operands[0] = sf_spvgen_value_between(gen, types[0], 0, either(gen) ? 15 : all_ones & 255);
        break;
    case GUARD_POSITIVE:
        if (sometimes(gen, WITH_GLSL, ODDS_MADE_POSITIVE)) {
            operands[0] = sf_spvgen_value(gen, types[0]);
            operands[0] = sf_spvgen_emit_glsl(gen, SPV_GLSL_F_ABS, sf_spvgen_type_id(gen, types[0]), operands, 1);
        }
        break;
    default:
        break;
    }
}

/* The decorations that change what a result means. */
static void decorate(struct generation *gen, const struct application *application, uint32_t id)
{
    uint32_t opcode = application->operation->is_glsl ? SPV_OP_EXT_INST : application->operation->number;
    bool can_wrap = opcode == SPV_OP_I_ADD || opcode == SPV_OP_I_SUB || opcode == SPV_OP_I_MUL;

    if (can_wrap && since(gen, 4) && take_risk(gen, RISK_LIKELY))
        DECLARE(gen, SPV_OP_DECORATE, id,
                either(gen) ? SPV_DECORATION_NO_SIGNED_WRAP : SPV_DECORATION_NO_UNSIGNED_WRAP);
    else if (application->result->width == 32 && take_risk(gen, RISK_LIKELY))
        DECLARE(gen, SPV_OP_DECORATE, id, SPV_DECORATION_RELAXED_PRECISION);
}

static uint32_t apply(struct generation *gen, struct application *application)
{
    const struct operation *operation = application->operation;
    uint32_t *operands = application->operands, id;

    take_risk(gen, operation->risk);
    if (operation->guard && !(chance(gen, ODDS_UNGUARDED) && take_risk(gen, RISK_OPEN)))
        guard_operands(gen, application);

    uint32_t constant_at =
        application->arity > 1 && chance(gen, ODDS_CONSTANT_OPERAND) ? choose(gen, application->arity) : UINT32_MAX;

    for (uint32_t i = 0; i < application->arity; i++) {
        struct type *type = application->types[i];

        if (operands[i])
            continue;
        if (i == constant_at)
            operands[i] = sf_spvgen_constant(gen, type);
        else if (i && type == application->types[i - 1] && chance(gen, ODDS_OPERAND_REPEATED))
            operands[i] = operands[i - 1];
        else
            operands[i] = sf_spvgen_value(gen, type);
    }
    if (operation->is_glsl)
        id = sf_spvgen_emit_glsl(gen, operation->number, sf_spvgen_type_id(gen, application->result), operands,
                                 application->arity);
    else
        id = sf_spvgen_emit(gen, operation->number, application->result, operands, application->arity);
    if (gen->expression.leaves != LEAVES_SPECIALIZED && sometimes(gen, WITH_DECORATIONS, ODDS_DECORATED_RESULT))
        decorate(gen, application, id);
    return id;
}

uint32_t sf_spvgen_operation(struct generation *gen, struct type *type)
{
    /* Repeating recent instructions nests them in themselves, and makes common subexpressions. */
    const struct operation **recent = &PICK(gen, gen->recent_operations[type->scalar->kind]);
    struct application application;

    for (int attempt = 0; attempt < 3; attempt++) {
        if (attempt || !*recent || !chance(gen, ODDS_RECENT_OPERATION) || !can_give(gen, *recent, type))
            *recent = choose_operation(gen, type, 0);
        if (*recent && plan(gen, *recent, type, &application))
            return apply(gen, &application);
    }
    return 0;
}

/* A pattern takes its instructions from one family and its leaves from constants and two unknowns. That gives the
 * shapes that rewrite rules look for, such as (x + 1) - 2, -(x * 3), x * y + x * 2 and (x - y) + y. */
struct pattern {
    struct type *type;
    uint32_t family, unknowns[2];
    struct odds constant_side;
};

static uint32_t unknown(struct generation *gen, struct pattern *pattern)
{
    uint32_t *id = &pattern->unknowns[chance(gen, ODDS_SECOND_UNKNOWN)];

    if (!*id && chance(gen, ODDS_UNKNOWN_IS_CHOICE))
        *id = sf_spvgen_select_constants(gen, pattern->type);
    if (!*id)
        *id = sf_spvgen_value(gen, pattern->type);
    return *id;
}

static uint32_t pattern_tree(struct generation *gen, struct pattern *pattern, uint32_t height)
{
    const struct operation *operation = height ? choose_operation(gen, pattern->type, pattern->family) : NULL;

    if (!operation)
        return unknown(gen, pattern);

    struct application application = {operation, pattern->type,
                                      .arity = sf_spv_signature_arity(signature_of(operation))};
    bool is_guarded = operation->guard && operation->guard != GUARD_RATIO;
    uint32_t spine = is_guarded ? 0 : choose(gen, application.arity);

    if (operation->guard == GUARD_RATIO && spine == 0 && chance(gen, ODDS_RATIO_GUARDED))
        is_guarded = true;
    for (uint32_t i = 0; i < application.arity; i++) {
        application.types[i] = pattern->type;
        if (i == spine)
            application.operands[i] = pattern_tree(gen, pattern, height - 1);
        else if (is_guarded)
            continue;
        else if (chance(gen, pattern->constant_side))
            application.operands[i] = sf_spvgen_constant(gen, pattern->type);
        else
            application.operands[i] = pattern_tree(gen, pattern, height > 1 && chance(gen, ODDS_BUSHY_PATTERN));
    }
    return apply(gen, &application);
}

/* A comparison that the range of a pattern, or its relation to an unknown, may decide: min(x, 1) < 2, x + 1 > x. */
static uint32_t compared_pattern(struct generation *gen, struct type *type)
{
    const struct operation *operation = choose_operation(gen, type, 0);
    struct application application;

    if (!operation || !plan(gen, operation, type, &application) || application.arity != 2)
        return 0;

    uint32_t side = choose(gen, 2);
    struct pattern pattern = {application.types[side], chance(gen, ODDS_COMPARE_ORDERING) ? ORDER : EVERY_FAMILY,
                              .constant_side = ODDS_CONSTANT_IN_COMPARED};

    application.operands[side] = pattern_tree(gen, &pattern, 1);
    application.operands[!side] =
        chance(gen, ODDS_COMPARE_WITH_CONSTANT) ? sf_spvgen_constant(gen, pattern.type) : unknown(gen, &pattern);
    return apply(gen, &application);
}

uint32_t sf_spvgen_algebra(struct generation *gen, struct type *type)
{
    static const uint32_t for_ints[] = {SUMS, SUMS, PRODUCTS, PRODUCTS, RING, RING, BITS, BITS, MIXED, MIXED, ORDER};
    static const uint32_t for_floats[] = {SUMS, SUMS, PRODUCTS, PRODUCTS, RING, RING, MIXED, ORDER};
    struct pattern pattern = {.type = type};
    uint32_t id = type->sort & SORT_BOOLS && chance(gen, ODDS_COMPARED_PATTERN) ? compared_pattern(gen, type) : 0;

    if (id)
        return id;

    pattern.family = type->has_floats ? PICK(gen, for_floats) : PICK(gen, for_ints);
    pattern.constant_side = chance(gen, ODDS_CONSTANT_CHAIN) ? ODDS_CONSTANT_IN_CHAIN : ODDS_CONSTANT_IN_TREE;
    return pattern_tree(gen, &pattern, chance(gen, ODDS_LOW_PATTERN) ? 2 : 3);
}

uint32_t sf_spvgen_update(struct generation *gen, struct type *type, uint32_t old)
{
    if (type->sort & (SORT_MATRIX | SORT_AGGREGATE) || (type->count && chance(gen, ODDS_UPDATE_ONE_LANE))) {
        uint32_t index = choose(gen, type->count);

        return EMIT(gen, SPV_OP_COMPOSITE_INSERT, type, sf_spvgen_value(gen, element_of(type, index)), old, index);
    }

    /* Repeated float products soon stop being exact. */
    struct pattern pattern = {type,
                              type->has_floats ? SUMS : SUMS | (chance(gen, ODDS_UPDATE_MIXED) ? MIXED : 0),
                              {old},
                              ODDS_CONSTANT_IN_UPDATE};
    const struct operation *operation = choose_operation(gen, type, pattern.family);
    struct application application;

    if (!operation || !plan(gen, operation, type, &application))
        return sf_spvgen_value(gen, type);
    application.types[0] = type;
    application.operands[0] = chance(gen, ODDS_UPDATE_TWICE) ? pattern_tree(gen, &pattern, 1) : old;
    return apply(gen, &application);
}
