/* Finding or making a value of a given type: the table of producers, and the leaves that end an expression. */
#include "fuzzers/generate/spirv/values.h"
#include "fuzzers/generate/spirv/buffers.h"
#include "fuzzers/generate/spirv/composites.h"
#include "fuzzers/generate/spirv/constants.h"
#include "fuzzers/generate/spirv/flow.h"
#include "fuzzers/generate/spirv/functions.h"
#include "fuzzers/generate/spirv/idioms.h"
#include "fuzzers/generate/spirv/images.h"
#include "fuzzers/generate/spirv/loops.h"
#include "fuzzers/generate/spirv/memory.h"
#include "fuzzers/generate/spirv/operations.h"
#include "fuzzers/generate/spirv/stages.h"
#include "fuzzers/generate/spirv/subgroups.h"
#include "fuzzers/generate/spirv/types.h"

/* Optimizers match chains of related instructions, so a producer tends to ask its own group for operands. */
enum group { GROUP_NONE, GROUP_ARITHMETIC, GROUP_COMPOSITE, GROUP_CHOICE };

static uint32_t constant_expression(struct generation *gen, struct type *type);
static uint32_t spec_expression(struct generation *gen, struct type *type);

struct producer {
    uint32_t (*produce)(struct generation *gen, struct type *type);
    uint32_t sorts;
    enum feature feature;
    enum leaves strictest_leaves;
    enum group group;
    uint32_t weight;
};

#define SORT_NUMERIC (SORT_SCALAR | SORT_VECTOR)

/* clang-format off */
static const struct producer producers[] = {
    {sf_spvgen_operation,      SORT_NUMERIC | SORT_MATRIX, WITH_ALWAYS,               LEAVES_SPECIALIZED, GROUP_ARITHMETIC, 50},
    {sf_spvgen_algebra,        SORT_NUMERIC,               WITH_ALGEBRA,              LEAVES_ANY,         GROUP_ARITHMETIC, 22},
    {sf_spvgen_round_trip,     SORT_INTS | SORT_FLOATS,    WITH_ALWAYS,               LEAVES_CONSTANT,    GROUP_ARITHMETIC,  4},
    {sf_spvgen_paired_result,  SORT_INTS | SORT_FLOATS,    WITH_PAIRED_RESULTS,       LEAVES_CONSTANT,    GROUP_NONE,        5},
    {sf_spvgen_integer_dot,    SORT_INT,                   WITH_DOT_PRODUCT,          LEAVES_CONSTANT,    GROUP_NONE,        5},
    {sf_spvgen_counter_test,   SORT_BOOL,                  WITH_LOOPS,                LEAVES_ANY,         GROUP_NONE,       40},
    {sf_spvgen_select,         SORT_ANY,                   WITH_ALWAYS,               LEAVES_SPECIALIZED, GROUP_CHOICE,      6},
    {sf_spvgen_diamond,        SORT_ANY,                   WITH_PHIS,                 LEAVES_CONSTANT,    GROUP_CHOICE,      3},
    {sf_spvgen_construct,      SORT_COMPOSITE,             WITH_ALWAYS,               LEAVES_SPECIALIZED, GROUP_COMPOSITE,  12},
    {sf_spvgen_rebuild,        SORT_COMPOSITE,             WITH_ALWAYS,               LEAVES_CONSTANT,    GROUP_COMPOSITE,   5},
    {sf_spvgen_extract,        SORT_ANY,                   WITH_ALWAYS,               LEAVES_SPECIALIZED, GROUP_COMPOSITE,  16},
    {sf_spvgen_insert,         SORT_COMPOSITE,             WITH_ALWAYS,               LEAVES_SPECIALIZED, GROUP_COMPOSITE,  14},
    {sf_spvgen_fill,           SORT_COMPOSITE,             WITH_ALWAYS,               LEAVES_CONSTANT,    GROUP_COMPOSITE,   4},
    {sf_spvgen_shuffle,        SORT_VECTOR,                WITH_VECTORS,              LEAVES_SPECIALIZED, GROUP_COMPOSITE,  16},
    {sf_spvgen_dynamic_lane,   SORT_NUMERIC,               WITH_VECTORS,              LEAVES_CONSTANT,    GROUP_COMPOSITE,   3},
    {sf_spvgen_copy,           SORT_ANY,                   WITH_ALWAYS,               LEAVES_CONSTANT,    GROUP_COMPOSITE,   2},
    {sf_spvgen_read_variable,  SORT_ANY,                   WITH_ALWAYS,               LEAVES_ANY,         GROUP_NONE,       10},
    {sf_spvgen_table_entry,    SORT_INT,                   WITH_RUNTIME_ARRAYS,       LEAVES_ANY,         GROUP_NONE,        5},
    {sf_spvgen_derivative,     SORT_FLOATS,                WITH_FRAGMENT_ENTRY,       LEAVES_ANY,         GROUP_NONE,       12},
    {sf_spvgen_texel,          SORT_INTS | SORT_FLOATS,    WITH_TEXTURES,             LEAVES_ANY,         GROUP_NONE,       15},
    {sf_spvgen_across_lanes,   SORT_NUMERIC,               WITH_SUBGROUPS,            LEAVES_ANY,         GROUP_NONE,       20},
    {sf_spvgen_call,           SORT_ANY,                   WITH_CALLS,                LEAVES_ANY,         GROUP_NONE,        4},
    {constant_expression,      SORT_ANY,                   WITH_CONSTANT_EXPRESSIONS, LEAVES_ANY,         GROUP_NONE,       12},
    {spec_expression,          SORT_ANY,                   WITH_SPEC_OPERATIONS,      LEAVES_ANY,         GROUP_NONE,       10},
};
/* clang-format on */

_Static_assert(SF_COUNT(producers) <= MAX_ROWS, "every producer needs a weight");

void sf_spvgen_weigh_producers(struct generation *gen)
{
    for (size_t i = 0; i < SF_COUNT(producers); i++)
        gen->producer_weights[i] = sf_spvgen_skew(gen, producers[i].feature, producers[i].weight);
}

void sf_spvgen_remember(struct generation *gen, struct value value)
{
    sf_vec_push(gen->arena, &gen->frame->values, value);
}

/* A register or one of the latest values; 0 when none has the type. */
static uint32_t known_value(struct generation *gen, const struct type *type)
{
    enum { CANDIDATES = MAX_REGISTERS + 4, REACH = 64 };
    const struct frame *frame = gen->frame;
    const struct value *found[CANDIDATES];
    uint32_t count = 0;

    for (uint32_t i = 0; i < frame->register_count; i++)
        if (frame->registers[i].type == type && frame->registers[i].risk <= gen->expression.tolerance)
            found[count++] = &frame->registers[i];
    for (uint32_t age = 1; age <= SF_MIN(frame->values.count, REACH) && count < CANDIDATES; age++) {
        const struct value *value = &frame->values.data[frame->values.count - age];

        if (value->type == type && value->risk <= gen->expression.tolerance)
            found[count++] = value;
    }
    if (count == 0)
        return 0;

    const struct value *value = found[choose(gen, count)];

    take_risk(gen, value->risk);
    return value->id;
}

uint32_t sf_spvgen_leaf(struct generation *gen, struct type *type)
{
    uint32_t id = 0;

    if (gen->expression.leaves != LEAVES_SPECIALIZED && sometimes(gen, WITH_UNDEF, ODDS_UNDEF_LEAF) &&
        take_risk(gen, RISK_OPEN))
        return sf_spvgen_undef(gen, type);
    if (gen->expression.leaves != LEAVES_ANY ||
        chance(gen, type->kind == TYPE_BOOL ? ODDS_CONSTANT_BOOLEAN_LEAF : ODDS_CONSTANT_LEAF))
        return sf_spvgen_constant(gen, type);
    if (chance(gen, ODDS_VARIABLE_LEAF))
        id = sf_spvgen_read_variable(gen, type);
    if (!id && chance(gen, ODDS_KNOWN_LEAF))
        id = known_value(gen, type);
    return id ? id : sf_spvgen_input(gen, type);
}

static uint32_t produce(struct generation *gen, struct type *type)
{
    enum group wanted = gen->expression.group && chance(gen, ODDS_SAME_GROUP) ? gen->expression.group : GROUP_NONE;
    unsigned weights[SF_COUNT(producers)];

    for (size_t i = 0; i < SF_COUNT(producers); i++) {
        const struct producer *row = &producers[i];
        bool applies = row->sorts & type->sort && gen->expression.leaves <= row->strictest_leaves &&
                       (!wanted || row->group == wanted);

        weights[i] = applies ? gen->producer_weights[i] : 0;
    }
    for (;;) {
        size_t index = SF_CHOOSE_WEIGHTED(gen->choices, weights);

        if (index == SF_COUNT(weights))
            return sf_spvgen_leaf(gen, type);
        gen->expression.group = producers[index].group;

        uint32_t id = producers[index].produce(gen, type);

        if (id)
            return id;
        weights[index] = 0;
    }
}

static uint32_t expression_of(struct generation *gen, struct type *type, enum leaves leaves)
{
    gen->expression.leaves = leaves;
    gen->expression.group = GROUP_NONE;
    return produce(gen, type);
}

static uint32_t constant_expression(struct generation *gen, struct type *type)
{
    return expression_of(gen, type, LEAVES_CONSTANT);
}

static uint32_t spec_expression(struct generation *gen, struct type *type)
{
    return expression_of(gen, type, LEAVES_SPECIALIZED);
}

uint32_t sf_spvgen_value_within(struct generation *gen, struct type *type, enum risk tolerance)
{
    struct expression outer = gen->expression;
    bool is_operand = outer.depth < gen->expression_depth;
    bool is_leaf =
        outer.depth == 0 || !has_room(gen) || chance(gen, is_operand ? ODDS_OPERAND_IS_LEAF : ODDS_ROOT_IS_LEAF);

    gen->expression.tolerance = tolerance;
    gen->expression.risk = RISK_SURE;
    gen->expression.depth -= outer.depth > 0;

    uint32_t first_new_id = gen->module->next_id;
    uint32_t id = is_leaf ? sf_spvgen_leaf(gen, type) : produce(gen, type);
    enum risk risk = gen->expression.risk;

    gen->expression = outer;
    gen->expression.risk = SF_MAX(outer.risk, risk);
    if (id >= first_new_id && sf_spv_def(gen->module, id)->section == SF_SPV_FUNCTIONS)
        sf_spvgen_remember(gen, (struct value){id, type, risk});
    return id;
}

uint32_t sf_spvgen_value(struct generation *gen, struct type *type)
{
    return sf_spvgen_value_within(gen, type, gen->expression.tolerance);
}

uint32_t sf_spvgen_value_between(struct generation *gen, struct type *type, uint64_t low, uint64_t high)
{
    uint64_t span = high - low, mask = 0;

    if (span == 0 || gen->expression.leaves != LEAVES_ANY)
        return sf_spvgen_constant_between(gen, type, low, high);

    uint32_t value = sf_spvgen_value_within(gen, type, RISK_SURE);

    while (mask < span / 2 + span % 2)
        mask = mask * 2 + 1;
    if (mask != span && !type->is_signed && sometimes(gen, WITH_DIVISION, ODDS_BOUND_BY_MODULO))
        value = EMIT(gen, SPV_OP_U_MOD, type, value, sf_spvgen_literal(gen, type, span + 1));
    else
        value = EMIT(gen, SPV_OP_BITWISE_AND, type, value, sf_spvgen_literal(gen, type, mask));
    return low ? EMIT(gen, SPV_OP_I_ADD, type, value, sf_spvgen_literal(gen, type, low)) : value;
}

uint32_t sf_spvgen_compare_with(struct generation *gen, uint32_t opcode, uint32_t word, uint32_t number)
{
    return EMIT(gen, opcode, gen->boolean, word, sf_spvgen_literal(gen, gen->uint, number));
}

/* Parts the invocations at some point, or in a pattern that parts every wave. */
static uint32_t divergent_condition(struct generation *gen)
{
    static const uint32_t tests[] = {SPV_OP_U_LESS_THAN, SPV_OP_U_GREATER_THAN_EQUAL, SPV_OP_I_EQUAL,
                                     SPV_OP_I_NOT_EQUAL};
    uint32_t own = gen->frame->invocation, limit = gen->invocations;

    if (chance(gen, ODDS_DIVERGE_BY_DATA))
        return sf_spvgen_varying_input(gen, gen->boolean);
    if (chance(gen, ODDS_DIVERGE_IN_PATTERN)) {
        limit = 2u << choose(gen, 3);
        own = EMIT(gen, SPV_OP_BITWISE_AND, gen->uint, own, sf_spvgen_literal(gen, gen->uint, limit - 1));
    }

    uint32_t opcode = PICK(gen, tests);

    return sf_spvgen_compare_with(gen, opcode, own, between(gen, 1, limit - 1));
}

uint32_t sf_spvgen_condition(struct generation *gen)
{
    if (gen->invocations > 1 && gen->expression.leaves == LEAVES_ANY && chance(gen, ODDS_DIVERGENT_CONDITION))
        return divergent_condition(gen);

    uint32_t depth = gen->expression.depth;

    /* Short, so that a program's size goes into what the branches do. */
    gen->expression.depth = SF_MIN(depth, 2);

    const struct counter *counter = gen->frame->counter;
    uint32_t id = counter && counter->invariant_test && chance(gen, ODDS_INVARIANT_CONDITION)
                      ? counter->invariant_test
                      : sf_spvgen_counter_test(gen, gen->boolean);

    if (!id)
        id = sf_spvgen_value_within(gen, gen->boolean, RISK_SURE);
    gen->expression.depth = depth;
    return id;
}
