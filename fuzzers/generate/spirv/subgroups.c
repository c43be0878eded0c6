/* Operations across a subgroup. They stand only where it is certain who takes part: where the whole workgroup arrives,
 * or anywhere under maximal reconvergence. Their results depend on the subgroup's size, so they never count as sure. */
#include "fuzzers/generate/spirv/subgroups.h"
#include "fuzzers/generate/spirv/buffers.h"
#include "fuzzers/generate/spirv/constants.h"
#include "fuzzers/generate/spirv/stages.h"
#include "fuzzers/generate/spirv/types.h"
#include "fuzzers/generate/spirv/values.h"

enum { QUAD = 4 };

/* What follows the scope. The last three name another invocation of the same quad. */
enum form {
    NOTHING,
    VALUE,
    ANY_VALUE,
    SCAN,
    BALLOT_COUNT,
    BALLOT_SEARCH,
    VALUE_AND_LANE,
    VALUE_AND_FIXED_LANE,
    QUAD_SWAP
};

#define ROW(name, capability) SPV_OP_GROUP_NON_UNIFORM_##name, SPV_CAPABILITY_GROUP_NON_UNIFORM##capability
#define SORT_NUMBERS (SORT_INTS | SORT_FLOATS)

/* clang-format off */
static const struct lane_operation {
    unsigned weight;
    uint32_t opcode, capability, sorts;
    enum form form;
} operations[] = {
    {8, ROW(I_ADD,            _ARITHMETIC), SORT_INTS,    SCAN},
    {2, ROW(I_MUL,            _ARITHMETIC), SORT_INTS,    SCAN},
    {2, ROW(S_MIN,            _ARITHMETIC), SORT_INTS,    SCAN},
    {2, ROW(U_MIN,            _ARITHMETIC), SORT_INTS,    SCAN},
    {2, ROW(S_MAX,            _ARITHMETIC), SORT_INTS,    SCAN},
    {2, ROW(U_MAX,            _ARITHMETIC), SORT_INTS,    SCAN},
    {2, ROW(BITWISE_AND,      _ARITHMETIC), SORT_INTS,    SCAN},
    {2, ROW(BITWISE_OR,       _ARITHMETIC), SORT_INTS,    SCAN},
    {3, ROW(BITWISE_XOR,      _ARITHMETIC), SORT_INTS,    SCAN},
    {4, ROW(F_ADD,            _ARITHMETIC), SORT_FLOATS,  SCAN},
    {4, ROW(F_MIN,            _ARITHMETIC), SORT_FLOATS,  SCAN},
    {4, ROW(F_MAX,            _ARITHMETIC), SORT_FLOATS,  SCAN},
    {2, ROW(LOGICAL_AND,      _ARITHMETIC), SORT_BOOLS,   SCAN},
    {2, ROW(LOGICAL_OR,       _ARITHMETIC), SORT_BOOLS,   SCAN},
    {2, ROW(LOGICAL_XOR,      _ARITHMETIC), SORT_BOOLS,   SCAN},
    {2, ROW(ELECT,            ),            SORT_BOOL,    NOTHING},
    {3, ROW(ALL,              _VOTE),       SORT_BOOL,    VALUE},
    {3, ROW(ANY,              _VOTE),       SORT_BOOL,    VALUE},
    {2, ROW(ALL_EQUAL,        _VOTE),       SORT_BOOL,    ANY_VALUE},
    {3, ROW(BALLOT_BIT_COUNT, _BALLOT),     SORT_INT,     BALLOT_COUNT},
    {1, ROW(BALLOT_FIND_LSB,  _BALLOT),     SORT_INT,     BALLOT_SEARCH},
    {1, ROW(BALLOT_FIND_MSB,  _BALLOT),     SORT_INT,     BALLOT_SEARCH},
    {3, ROW(BROADCAST_FIRST,  _BALLOT),     SORT_NUMBERS, VALUE},
    {2, ROW(BROADCAST,        _BALLOT),     SORT_NUMBERS, VALUE_AND_FIXED_LANE},
    {3, ROW(SHUFFLE,          _SHUFFLE),    SORT_NUMBERS, VALUE_AND_LANE},
    {2, ROW(SHUFFLE_XOR,      _SHUFFLE),    SORT_NUMBERS, VALUE_AND_FIXED_LANE},
    {1, ROW(QUAD_BROADCAST,   _QUAD),       SORT_NUMBERS, VALUE_AND_FIXED_LANE},
    {1, ROW(QUAD_SWAP,        _QUAD),       SORT_NUMBERS, QUAD_SWAP},
};
/* clang-format on */

static bool is_unsigned(const struct lane_operation *row)
{
    return row->form == BALLOT_COUNT || row->form == BALLOT_SEARCH || row->opcode == SPV_OP_GROUP_NON_UNIFORM_U_MIN ||
           row->opcode == SPV_OP_GROUP_NON_UNIFORM_U_MAX;
}

static const struct lane_operation *choose_lane_operation(struct generation *gen, const struct type *type)
{
    bool has_whole_quads = all_arrive(gen) && gen->invocations % QUAD == 0;
    unsigned weights[SF_COUNT(operations)];

    for (size_t i = 0; i < SF_COUNT(operations); i++) {
        bool serves = operations[i].sorts & type->sort && (operations[i].form < VALUE_AND_LANE || has_whole_quads) &&
                      !(type->is_signed && is_unsigned(&operations[i]));

        weights[i] = serves ? operations[i].weight : 0;
    }
    return &operations[SF_CHOOSE_WEIGHTED(gen->choices, weights)];
}

/* An operation on a value that all invocations share is folded away before it reaches a back end. */
static uint32_t operand(struct generation *gen, struct type *type)
{
    return chance(gen, ODDS_LANE_OPERAND_VARIES) ? sf_spvgen_varying_input(gen, type) : sf_spvgen_value(gen, type);
}

static uint32_t ballot(struct generation *gen, uint32_t scope, uint32_t condition)
{
    return EMIT(gen, SPV_OP_GROUP_NON_UNIFORM_BALLOT, sf_spvgen_repeat(gen, gen->uint, 4), scope, condition);
}

static uint32_t scan(struct generation *gen, uint32_t opcode, struct type *type, uint32_t scope)
{
    uint32_t value = operand(gen, type);

    if (!chance(gen, ODDS_CLUSTERED))
        return EMIT(gen, opcode, type, scope, choose(gen, SPV_GROUP_OPERATION_CLUSTERED_REDUCE), value);
    sf_spv_require_capability(gen->module, SPV_CAPABILITY_GROUP_NON_UNIFORM_CLUSTERED);
    return EMIT(gen, opcode, type, scope, SPV_GROUP_OPERATION_CLUSTERED_REDUCE, value,
                sf_spvgen_literal(gen, gen->uint, QUAD >> choose(gen, 3)));
}

uint32_t sf_spvgen_across_lanes(struct generation *gen, struct type *type)
{
    /* Vulkan promises them only in compute shaders, which have no outputs to finish. */
    if ((type->width != 32 && !(type->sort & SORT_BOOLS)) || gen->stage->finish ||
        !(all_arrive(gen) || has(gen, WITH_MAXIMAL_RECONVERGENCE)) || !take_risk(gen, RISK_LIKELY))
        return 0;

    const struct lane_operation *row = choose_lane_operation(gen, type);
    uint32_t scope = sf_spvgen_literal(gen, gen->uint, SPV_SCOPE_SUBGROUP), value;

    sf_spv_require_capability(gen->module, row->capability);
    switch (row->form) {
    case NOTHING:
        return EMIT(gen, row->opcode, type, scope);
    case VALUE:
    case ANY_VALUE:
        return EMIT(gen, row->opcode, type, scope, operand(gen, row->form == VALUE ? type : gen->uint));
    case SCAN:
        return scan(gen, row->opcode, type, scope);
    case BALLOT_COUNT:
        value = ballot(gen, scope, operand(gen, gen->boolean));
        return EMIT(gen, row->opcode, type, scope, choose(gen, SPV_GROUP_OPERATION_CLUSTERED_REDUCE), value);
    case BALLOT_SEARCH:
        value = ballot(gen, scope, sf_spvgen_literal(gen, gen->boolean, true));
        return EMIT(gen, row->opcode, type, scope, value);
    case VALUE_AND_LANE:
        value = operand(gen, type);
        return EMIT(gen, row->opcode, type, scope, value, sf_spvgen_value_between(gen, gen->uint, 0, QUAD - 1));
    default:
        value = operand(gen, type);
        return EMIT(gen, row->opcode, type, scope, value,
                    sf_spvgen_literal(gen, gen->uint, choose(gen, row->form == QUAD_SWAP ? 3 : QUAD)));
    }
}

bool sf_spvgen_observe_lanes(struct generation *gen)
{
    struct type *type = sf_spvgen_any_type(gen);

    if (type->width != 32 || type->kind == TYPE_MATRIX)
        type = chance(gen, ODDS_VOTE) ? gen->boolean : gen->uint;
    gen->expression.tolerance = RISK_LIKELY;

    uint32_t value = sf_spvgen_across_lanes(gen, type);

    if (!value)
        return false;
    sf_spvgen_remember(gen, (struct value){value, type, RISK_LIKELY});
    sf_spvgen_observe(gen, value, type);
    return true;
}
