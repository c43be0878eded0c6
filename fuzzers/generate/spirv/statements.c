/* The table of statements, the scopes that they form, and registers. */
#include "fuzzers/generate/spirv/statements.h"
#include "fuzzers/generate/spirv/addresses.h"
#include "fuzzers/generate/spirv/array_loops.h"
#include "fuzzers/generate/spirv/buffers.h"
#include "fuzzers/generate/spirv/constants.h"
#include "fuzzers/generate/spirv/faults/faults.h"
#include "fuzzers/generate/spirv/flow.h"
#include "fuzzers/generate/spirv/functions.h"
#include "fuzzers/generate/spirv/graph.h"
#include "fuzzers/generate/spirv/images.h"
#include "fuzzers/generate/spirv/lighting.h"
#include "fuzzers/generate/spirv/loops.h"
#include "fuzzers/generate/spirv/memory.h"
#include "fuzzers/generate/spirv/operations.h"
#include "fuzzers/generate/spirv/pressure.h"
#include "fuzzers/generate/spirv/stages.h"
#include "fuzzers/generate/spirv/subgroups.h"
#include "fuzzers/generate/spirv/synchronisation.h"
#include "fuzzers/generate/spirv/types.h"
#include "fuzzers/generate/spirv/values.h"

bool sf_spvgen_observe_value(struct generation *gen)
{
    struct type *type = sf_spvgen_any_type(gen);
    enum risk tolerance = RISK_SURE;

    if (sometimes(gen, WITH_OPEN_RESULTS, ODDS_OPEN_OBSERVATION))
        tolerance = RISK_OPEN;
    else if (chance(gen, type->has_floats ? ODDS_LIKELY_FLOAT_OBSERVATION : ODDS_LIKELY_OBSERVATION))
        tolerance = RISK_LIKELY;
    sf_spvgen_observe(gen, sf_spvgen_value_within(gen, type, tolerance), type);
    return true;
}

/* Several short expressions of one type. Each is observed directly, so no later operation can mask a wrong result. */
static bool observe_series(struct generation *gen)
{
    struct type *type = sf_spvgen_any_type(gen);
    bool is_constant = sometimes(gen, WITH_CONSTANT_EXPRESSIONS, ODDS_CONSTANT_SERIES);
    bool is_algebra = !is_constant && sometimes(gen, WITH_ALGEBRA, ODDS_ALGEBRA_SERIES);

    if (type->sort == SORT_AGGREGATE)
        return false;
    for (uint32_t left = between(gen, 3, 8); left > 0; left--) {
        gen->expression =
            (struct expression){.tolerance = RISK_LIKELY, .leaves = is_constant ? LEAVES_CONSTANT : LEAVES_ANY};

        uint32_t id =
            is_algebra && type->kind != TYPE_MATRIX ? sf_spvgen_algebra(gen, type) : sf_spvgen_operation(gen, type);

        if (id)
            sf_spvgen_observe(gen, id, type);
    }
    return true;
}

/* A value for later code to use, perhaps in one branch only, or never. */
static bool compute_ahead(struct generation *gen)
{
    struct type *type = chance(gen, ODDS_CONDITION_AHEAD) ? gen->boolean : sf_spvgen_any_type(gen);

    sf_spvgen_value_within(gen, type, sf_spvgen_choose_risk(gen, type));
    return true;
}

/* A value that only a branch uses. Moving it there is wrong if memory changes in between, or other lanes take part. */
static bool observe_in_branch(struct generation *gen)
{
    struct type *type = sf_spvgen_any_type(gen);

    gen->expression.tolerance = RISK_LIKELY;

    uint32_t value = sometimes(gen, WITH_CALLS, ODDS_SINKABLE_CALL) ? sf_spvgen_call(gen, type) : 0;

    value = value ? value : sf_spvgen_value(gen, type);
    if (chance(gen, ODDS_WRITE_BEFORE_BRANCH))
        sf_spvgen_write_variable(gen);
    gen->expression.tolerance = RISK_SURE;

    struct join merge = sf_spvgen_begin_if(gen, sf_spvgen_condition(gen));

    sf_spvgen_observe(gen, value, type);
    sf_spvgen_end_if(gen, &merge);
    return true;
}

/* `if (c) x = ...; ...; if (c) use(x);` where x is undefined on the other path, in a variable or in a phi. */
static bool define_on_one_path(struct generation *gen)
{
    struct type *type = sf_spvgen_any_type(gen);
    bool is_phi = has(gen, WITH_UNDEF) && has(gen, WITH_PHIS);

    if (!is_phi && !has(gen, WITH_VARIABLES))
        return false;

    uint32_t condition = sf_spvgen_condition(gen), header = gen->frame->block;
    uint32_t nothing = is_phi ? sf_spvgen_undef(gen, type) : 0;
    struct place variable =
        is_phi ? (struct place){0} : sf_spvgen_bare_variable(gen, type, SPV_STORAGE_CLASS_FUNCTION, 0);
    struct join merge = sf_spvgen_begin_if(gen, condition);
    uint32_t value = sf_spvgen_value_within(gen, type, RISK_LIKELY), arm = gen->frame->block;

    if (!is_phi)
        sf_spvgen_store(gen, variable, value);
    sf_spvgen_end_if(gen, &merge);
    if (is_phi)
        value = EMIT(gen, SPV_OP_PHI, type, nothing, header, value, arm);
    sf_spvgen_write_variable(gen);
    merge = sf_spvgen_begin_if(gen, condition);
    sf_spvgen_observe(gen, is_phi ? value : sf_spvgen_load(gen, variable), type);
    sf_spvgen_end_if(gen, &merge);
    return true;
}

/* Computes a value in scope once more from the same operands, which is redundant unless it reads memory. */
static bool recompute(struct generation *gen)
{
    const struct frame *frame = gen->frame;

    if (frame->values.count == 0)
        return false;

    struct value value = frame->values.data[choose(gen, frame->values.count)];
    const struct sf_spv_inst *inst = sf_spv_def(gen->module, value.id);
    uint32_t class = inst->entry->instruction_class;

    if (class != SPV_CLASS_ARITHMETIC && class != SPV_CLASS_BIT && class != SPV_CLASS_COMPOSITE &&
        class != SPV_CLASS_CONVERSION && class != SPV_CLASS_RELATIONAL_AND_LOGICAL && inst->opcode != SPV_OP_LOAD)
        return false;
    value.id = sf_spv_emit(frame->cursor, inst->opcode, inst->type, inst->operands, inst->count);

    /* With its operands swapped it only looks redundant, unless it commutes. */
    if (inst->count == 2 && inst->opcode >= SPV_OP_I_ADD && inst->opcode <= SPV_OP_F_MUL &&
        chance(gen, ODDS_RECOMPUTE_SWAPPED))
        sf_spv_rewrite(gen->module, sf_spv_def(gen->module, value.id), inst->opcode,
                       SF_SPV_OPERANDS(inst->operands[1], inst->operands[0]));
    sf_spvgen_observe(gen, value.id, value.type);
    return true;
}

bool sf_spvgen_add_register(struct generation *gen)
{
    struct frame *frame = gen->frame;

    if (frame->register_count == MAX_REGISTERS)
        return false;

    /* Registers of one type can be swapped and copied. */
    bool is_alike = frame->register_count && chance(gen, ODDS_REGISTER_ALIKE);
    struct value value = {.type =
                              is_alike ? frame->registers[frame->register_count - 1].type : sf_spvgen_any_type(gen)};

    value.risk = is_alike ? frame->registers[frame->register_count - 1].risk : sf_spvgen_choose_risk(gen, value.type);
    gen->expression.tolerance = value.risk;
    value.id = chance(gen, ODDS_REGISTER_STARTS_CONSTANT) ? sf_spvgen_constant(gen, value.type)
                                                          : sf_spvgen_leaf(gen, value.type);
    frame->registers[frame->register_count++] = value;
    return true;
}

bool sf_spvgen_write_register(struct generation *gen)
{
    struct frame *frame = gen->frame;
    uint32_t index = choose(gen, frame->register_count);

    if (frame->register_count == 0 || frame->frozen_registers >> index & 1)
        return false;

    struct value *target = &frame->registers[index];
    uint32_t other_index = (index + 1) % frame->register_count, id;
    struct value *other = &frame->registers[other_index];

    gen->expression.tolerance = target->risk;
    if (other != target && other->type == target->type && other->risk == target->risk &&
        chance(gen, ODDS_REGISTER_COPIED)) {
        id = other->id;
        if (!(frame->frozen_registers >> other_index & 1) && chance(gen, ODDS_REGISTERS_SWAPPED))
            other->id = target->id;
    } else if (chance(gen, ODDS_REGISTER_UPDATED)) {
        id = sf_spvgen_update(gen, target->type, target->id);
    } else {
        id = chance(gen, ODDS_REGISTER_RESET) ? sf_spvgen_constant(gen, target->type)
                                              : sf_spvgen_value(gen, target->type);
    }
    target->id = id;
    return true;
}

struct statement {
    bool (*emit)(struct generation *gen); /* false when it cannot apply here */
    enum feature feature;
    enum theme theme;
    uint32_t weight;
};

/* clang-format off */
static const struct statement statements[] = {
    {sf_spvgen_observe_value,      WITH_ALWAYS,            THEME_VALUES, 22},
    {observe_series,               WITH_ALWAYS,            THEME_VALUES,  6},
    {compute_ahead,                WITH_ALWAYS,            THEME_VALUES,  3},
    {observe_in_branch,            WITH_BRANCHES,          THEME_FLOW,    3},
    {define_on_one_path,           WITH_BRANCHES,          THEME_FLOW,    2},
    {recompute,                    WITH_ALWAYS,            THEME_VALUES,  3},
    {sf_spvgen_add_register,       WITH_PHIS,              THEME_NONE,    2},
    {sf_spvgen_write_register,     WITH_PHIS,              THEME_NONE,   24},
    {sf_spvgen_add_variable,       WITH_VARIABLES,         THEME_MEMORY,  8},
    {sf_spvgen_local_copy,         WITH_VARIABLES,         THEME_MEMORY,  3},
    {sf_spvgen_write_variable,     WITH_ALWAYS,            THEME_MEMORY, 20},
    {sf_spvgen_copy_variable,      WITH_VARIABLES,         THEME_MEMORY,  4},
    {sf_spvgen_observe_variable,   WITH_VARIABLES,         THEME_MEMORY,  4},
    {sf_spvgen_choose_pointer,     WITH_VARIABLE_POINTERS, THEME_MEMORY,  8},
    {sf_spvgen_atomic,             WITH_ATOMICS,           THEME_NONE,    8},
    {sf_spvgen_barrier,            WITH_BARRIERS,          THEME_NONE,   16},
    {sf_spvgen_call_statement,     WITH_CALLS,             THEME_NONE,   12},
    {sf_spvgen_keep_state,         WITH_PRIVATE_VARIABLES, THEME_MEMORY,  8},
    {sf_spvgen_lighting,           WITH_LIGHTING,          THEME_NONE,   25},
    {sf_spvgen_observe_texel,      WITH_TEXTURES,          THEME_NONE,   15},
    {sf_spvgen_observe_texel,      WITH_STORAGE_IMAGES,    THEME_NONE,    5},
    {sf_spvgen_write_image,        WITH_STORAGE_IMAGES,    THEME_NONE,   15},
    {sf_spvgen_follow_address,     WITH_DEVICE_ADDRESSES,  THEME_NONE,   20},
    {sf_spvgen_observe_descriptor, WITH_NON_UNIFORM,       THEME_NONE,    6},
    {sf_spvgen_observe_lanes,      WITH_SUBGROUPS,         THEME_NONE,   90},
    {sf_spvgen_long_array,         WITH_LONG_ARRAYS,       THEME_NONE,   32},
    {sf_spvgen_live_values,        WITH_LIVE_VALUES,       THEME_NONE,   20},
    {sf_spvgen_demote,             WITH_DEMOTE,            THEME_NONE,    8},
    {sf_spvgen_graph,              WITH_GRAPHS,            THEME_FLOW,   24},
    {sf_spvgen_if,                 WITH_BRANCHES,          THEME_FLOW,   12},
    {sf_spvgen_switch,             WITH_SWITCHES,          THEME_FLOW,    5},
    {sf_spvgen_loop,               WITH_LOOPS,             THEME_FLOW,   12},
    {sf_spvgen_array_loops,        WITH_ARRAY_LOOPS,       THEME_FLOW,    4},
    {sf_spvgen_conditional_exit,   WITH_EARLY_EXITS,       THEME_FLOW,    5},
    {sf_spvgen_split_block,        WITH_BRANCHES,          THEME_FLOW,    1},
    {sf_spvgen_dead_code,          WITH_DEAD_BLOCKS,       THEME_FLOW,    3},
};
/* clang-format on */

_Static_assert(SF_COUNT(statements) <= MAX_ROWS, "every statement needs a weight");

void sf_spvgen_weigh_statements(struct generation *gen)
{
    for (size_t i = 0; i < SF_COUNT(statements); i++) {
        uint32_t emphasis = gen->theme != THEME_NONE && gen->theme == statements[i].theme ? 3 : 1;

        gen->statement_weights[i] = sf_spvgen_skew(gen, statements[i].feature, emphasis * statements[i].weight);
    }
}

void sf_spvgen_statement(struct generation *gen)
{
    unsigned weights[SF_COUNT(statements)];
    size_t index;

    if (gen->pending_fault && gen->module->next_id + gen->uncounted >= gen->fault_from)
        sf_spvgen_plant_fault(gen);
    for (size_t i = 0; i < SF_COUNT(statements); i++)
        weights[i] = statements[i].theme == THEME_FLOW && (gen->frame->nesting >= MAX_NESTING || !has_room(gen))
                         ? 0
                         : gen->statement_weights[i];

    /* The first row always applies. */
    do {
        gen->expression = (struct expression){.tolerance = RISK_SURE, .depth = gen->expression_depth};
        index = SF_CHOOSE_WEIGHTED(gen->choices, weights);
        weights[index] = 0;
    } while (!statements[index].emit(gen));
    gen->expression = (struct expression){.tolerance = RISK_SURE, .depth = gen->expression_depth};
}

void sf_spvgen_observe_scope(struct generation *gen, uint32_t first_register, uint32_t first_place)
{
    const struct frame *frame = gen->frame;

    if (!frame->block)
        return;
    for (uint32_t i = first_register; i < frame->register_count; i++)
        sf_spvgen_observe(gen, frame->registers[i].id, frame->registers[i].type);
    for (uint32_t i = first_place; i < frame->places.count; i++)
        if (frame->places.data[i].is_variable && chance(gen, ODDS_OBSERVE_VARIABLE))
            sf_spvgen_observe_place(gen, frame->places.data[i]);
}

void sf_spvgen_statements(struct generation *gen, uint32_t count)
{
    const struct frame *frame = gen->frame;
    uint32_t first_register = frame->register_count, first_place = frame->places.count;

    for (uint32_t i = 0; i < count && frame->block && (i == 0 || has_room(gen)); i++)
        sf_spvgen_statement(gen);
    sf_spvgen_observe_scope(gen, first_register, first_place);
}
