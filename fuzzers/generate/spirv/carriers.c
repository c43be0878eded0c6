/* Pointers and descriptors have no constants and no arithmetic, so they are not among the program's types. Front ends
 * still keep them in variables and structs and hand them to functions, and optimizers must follow them there. */
#include "fuzzers/generate/spirv/carriers.h"
#include "fuzzers/generate/spirv/constants.h"
#include "fuzzers/generate/spirv/flow.h"
#include "fuzzers/generate/spirv/types.h"
#include "fuzzers/generate/spirv/values.h"

static const struct sf_spv_inst *type_def(const struct generation *gen, uint32_t id)
{
    return sf_spv_def(gen->module, sf_spv_type_of(gen->module, id));
}

static bool is_address_type(const struct sf_spv_inst *type)
{
    return type && type->opcode == SPV_OP_TYPE_POINTER &&
           type->operands[0] == SPV_STORAGE_CLASS_PHYSICAL_STORAGE_BUFFER;
}

/* A variable or a parameter that holds a device address must say whether that aliases. */
static void mark_aliased(struct generation *gen, uint32_t id)
{
    const struct sf_spv_inst *type = type_def(gen, id);

    if (is_address_type(type))
        DECLARE(gen, SPV_OP_DECORATE, id, SPV_DECORATION_ALIASED);
    else if (is_address_type(sf_spv_def(gen->module, sf_spv_pointee(gen->module, type->id))))
        DECLARE(gen, SPV_OP_DECORATE, id, SPV_DECORATION_ALIASED_POINTER);
}

static bool can_be_argument(const struct generation *gen, uint32_t pointer)
{
    /* A buffer's variable is declared last, so it has no type yet. */
    if (!type_def(gen, pointer))
        return false;

    uint32_t opcode = sf_spv_def_opcode(gen->module, pointer), storage_class = type_def(gen, pointer)->operands[0];
    bool is_whole = opcode == SPV_OP_VARIABLE || opcode == SPV_OP_FUNCTION_PARAMETER;

    if (storage_class == SPV_STORAGE_CLASS_FUNCTION || storage_class == SPV_STORAGE_CLASS_PRIVATE ||
        storage_class == SPV_STORAGE_CLASS_WORKGROUP || storage_class == SPV_STORAGE_CLASS_UNIFORM_CONSTANT)
        return is_whole || has(gen, WITH_UNLEGALIZED);
    return false;
}

/* A function that is being made of one instruction. */
struct outline {
    struct generation *gen;
    struct sf_spv_cursor parameters, body;
    sf_u32_vec signature, call;
    bool all_are_local; /* HLSL front ends declare each pointer parameter so, whatever it is given */
};

static uint32_t type_within(const struct outline *outline, uint32_t type)
{
    struct sf_spv_module *module = outline->gen->module;
    uint32_t pointee = sf_spv_pointee(module, type), storage_class = sf_spv_operand(sf_spv_def(module, type), 0);

    if (pointee && outline->all_are_local &&
        (storage_class == SPV_STORAGE_CLASS_PRIVATE || storage_class == SPV_STORAGE_CLASS_WORKGROUP))
        return sf_spv_pointer_type(module, SPV_STORAGE_CLASS_FUNCTION, pointee);
    return type;
}

static bool is_chain(const struct sf_spv_inst *inst)
{
    return inst->opcode == SPV_OP_ACCESS_CHAIN || inst->opcode == SPV_OP_IN_BOUNDS_ACCESS_CHAIN;
}

/* Whether the function computes the operand again instead of taking it. */
static bool is_redone(struct generation *gen, const struct sf_spv_inst *inst)
{
    /* A descriptor is the same whenever it is loaded. */
    if (inst->opcode == SPV_OP_LOAD)
        return type_def(gen, inst->operands[0])->operands[0] == SPV_STORAGE_CLASS_UNIFORM_CONSTANT &&
               can_be_argument(gen, inst->operands[0]) && chance(gen, ODDS_DESCRIPTOR_BY_POINTER);
    if (is_chain(inst))
        return can_be_argument(gen, inst->operands[0]) && (!can_be_argument(gen, inst->id) || either(gen));
    return inst->opcode == SPV_OP_SAMPLED_IMAGE || inst->opcode == SPV_OP_IMAGE;
}

static uint32_t copy_within(struct outline *outline, const struct sf_spv_inst *inst);

static uint32_t operand_within(struct outline *outline, uint32_t id)
{
    struct generation *gen = outline->gen;
    const struct sf_spv_inst *inst = sf_spv_def(gen->module, id);

    if (inst->section == SF_SPV_GLOBALS && inst->opcode != SPV_OP_VARIABLE)
        return id;
    if (is_redone(gen, inst))
        return copy_within(outline, inst);

    uint32_t type = type_within(outline, inst->type);
    uint32_t parameter = sf_spv_emit(outline->parameters, SPV_OP_FUNCTION_PARAMETER, type, NULL, 0);

    mark_aliased(gen, parameter);
    sf_vec_push(gen->arena, &outline->signature, type);
    sf_vec_push(gen->arena, &outline->call, id);
    return parameter;
}

static uint32_t copy_within(struct outline *outline, const struct sf_spv_inst *inst)
{
    uint32_t *operands = sf_copy(outline->gen->arena, inst->operands, inst->count * sizeof *operands);

    sf_spv_for_ids (i, inst)
        operands[i] = operand_within(outline, operands[i]);
    return sf_spv_emit(outline->body, inst->opcode, type_within(outline, inst->type), operands, inst->count);
}

static void outline_last(struct generation *gen)
{
    struct sf_spv_module *module = gen->module;
    struct sf_spv_inst *inst = gen->frame->cursor.before->previous;
    struct outline outline = {gen, .body = sf_spv_at_end(module, SF_SPV_FUNCTIONS)};
    uint32_t type = inst->type ? inst->type : sf_spv_intern(module, SPV_OP_TYPE_VOID, 0, NULL, 0);
    uint32_t function = sf_spv_emit(outline.body, SPV_OP_FUNCTION, type, SF_SPV_OPERANDS(0, type));
    uint32_t label = sf_spv_emit(outline.body, SPV_OP_LABEL, 0, NULL, 0);

    outline.parameters = sf_spv_before(module, sf_spv_def(module, label));
    outline.all_are_local = sometimes(gen, WITH_UNLEGALIZED, ODDS_PARAMETERS_ALL_LOCAL);
    sf_vec_push(gen->arena, &outline.signature, type);
    sf_vec_push(gen->arena, &outline.call, function);

    uint32_t result = copy_within(&outline, inst);

    sf_spv_emit(outline.body, result ? SPV_OP_RETURN_VALUE : SPV_OP_RETURN, 0, &result, result != 0);
    sf_spv_emit(outline.body, SPV_OP_FUNCTION_END, 0, NULL, 0);
    gen->uncounted += 2;
    sf_spv_def(module, function)->operands[1] =
        sf_spv_intern(module, SPV_OP_TYPE_FUNCTION, 0, outline.signature.data, outline.signature.count);
    sf_spv_remove(module, inst);
    sf_spv_insert(gen->frame->cursor, SPV_OP_FUNCTION_CALL, type, result ? inst->id : sf_spv_fresh_id(module),
                  outline.call.data, outline.call.count);
}

void sf_spvgen_outline_access(struct generation *gen)
{
    if (!has(gen, WITH_ACCESSORS))
        return;

    const struct sf_spv_inst *access = gen->frame->cursor.before->previous;
    const struct sf_spv_inst *through = sf_spv_def(gen->module, access->operands[0]);
    bool is_in_memory = access->opcode == SPV_OP_LOAD || access->opcode == SPV_OP_STORE;
    uint32_t base = through && is_chain(through) ? through->operands[0] : access->operands[0];

    if (is_in_memory ? can_be_argument(gen, base) && chance(gen, ODDS_MEMORY_ACCESSOR)
                     : chance(gen, ODDS_IMAGE_ACCESSOR))
        outline_last(gen);
}

/* One step of the way. */
struct trip {
    uint32_t type, id, other;
};

static uint32_t emit(struct generation *gen, uint32_t opcode, uint32_t type, const uint32_t *operands, uint32_t count)
{
    return sf_spv_emit(gen->frame->cursor, opcode, type, operands, count);
}

static uint32_t local_pointer(struct generation *gen, uint32_t type)
{
    return sf_spv_pointer_type(gen->module, SPV_STORAGE_CLASS_FUNCTION, type);
}

static uint32_t local_variable(struct generation *gen, uint32_t type)
{
    uint32_t variable = sf_spv_emit(sf_spv_behind(gen->module, gen->frame->entry_label), SPV_OP_VARIABLE,
                                    local_pointer(gen, type), SF_SPV_OPERANDS(SPV_STORAGE_CLASS_FUNCTION));

    mark_aliased(gen, variable);
    return variable;
}

static uint32_t holder_type(struct generation *gen, const struct trip *trip)
{
    return sf_spv_intern(gen->module, SPV_OP_TYPE_STRUCT, 0,
                         SF_SPV_OPERANDS(sf_spvgen_type_id(gen, gen->uint), trip->type));
}

static uint32_t store_and_load(struct generation *gen, const struct trip *trip, uint32_t pointer)
{
    EMIT(gen, SPV_OP_STORE, NULL, pointer, trip->id);
    if (trip->other != trip->id && sometimes(gen, WITH_BRANCHES, ODDS_CARGO_REPLACED)) {
        struct join merge = sf_spvgen_begin_if(gen, sf_spvgen_condition(gen));

        EMIT(gen, SPV_OP_STORE, NULL, pointer, trip->other);
        sf_spvgen_end_if(gen, &merge);
    }
    return emit(gen, SPV_OP_LOAD, trip->type, &pointer, 1);
}

static uint32_t by_copy(struct generation *gen, const struct trip *trip)
{
    return emit(gen, SPV_OP_COPY_OBJECT, trip->type, &trip->id, 1);
}

static uint32_t by_variable(struct generation *gen, const struct trip *trip)
{
    return store_and_load(gen, trip, local_variable(gen, trip->type));
}

static uint32_t by_member(struct generation *gen, const struct trip *trip)
{
    uint32_t holder = local_variable(gen, holder_type(gen, trip)), one = sf_spvgen_literal(gen, gen->uint, 1);

    return store_and_load(gen, trip,
                          emit(gen, SPV_OP_ACCESS_CHAIN, local_pointer(gen, trip->type), SF_SPV_OPERANDS(holder, one)));
}

static uint32_t by_select(struct generation *gen, const struct trip *trip)
{
    return emit(gen, SPV_OP_SELECT, trip->type, SF_SPV_OPERANDS(sf_spvgen_condition(gen), trip->id, trip->other));
}

static uint32_t by_phi(struct generation *gen, const struct trip *trip)
{
    uint32_t condition = sf_spvgen_condition(gen), header = gen->frame->block;
    struct join merge = sf_spvgen_begin_if(gen, condition);
    uint32_t arm = gen->frame->block;

    sf_spvgen_end_if(gen, &merge);
    return emit(gen, SPV_OP_PHI, trip->type, SF_SPV_OPERANDS(trip->id, header, trip->other, arm));
}

static uint32_t by_composite(struct generation *gen, const struct trip *trip)
{
    uint32_t beside = sf_spvgen_constant(gen, gen->uint);
    uint32_t holder = emit(gen, SPV_OP_COMPOSITE_CONSTRUCT, holder_type(gen, trip), SF_SPV_OPERANDS(beside, trip->id));

    return emit(gen, SPV_OP_COMPOSITE_EXTRACT, trip->type, SF_SPV_OPERANDS(holder, 1));
}

/* clang-format off */
static const struct {
    uint32_t (*carry)(struct generation *gen, const struct trip *trip);
    unsigned weight;
    enum cargo least;
    enum feature feature, also;
    bool can_be_call; /* its last instruction */
} ways[] = {
    {by_copy,      2, CARGO_FIXED,            WITH_ALWAYS,    WITH_ALWAYS,   true},
    {by_variable,  5, CARGO_FIXED,            WITH_VARIABLES, WITH_ALWAYS,   true},
    {by_member,    3, CARGO_FIXED,            WITH_VARIABLES, WITH_STRUCTS,  true},
    {by_select,    4, CARGO_VARIABLE_POINTER, WITH_ALWAYS,    WITH_ALWAYS,   true},
    {by_phi,       3, CARGO_VARIABLE_POINTER, WITH_PHIS,      WITH_BRANCHES, false},
    {by_composite, 2, CARGO_ADDRESS,          WITH_STRUCTS,   WITH_ALWAYS,   true},
};
/* clang-format on */

uint32_t sf_spvgen_carry(struct generation *gen, enum cargo cargo, uint32_t id, uint32_t other)
{
    struct trip trip = {sf_spv_type_of(gen->module, id), id, other};
    unsigned weights[SF_COUNT(ways)];

    for (uint32_t steps = between(gen, 1, 2); steps > 0; steps--) {
        for (size_t i = 0; i < SF_COUNT(ways); i++)
            weights[i] =
                cargo >= ways[i].least && has(gen, ways[i].feature) && has(gen, ways[i].also) ? ways[i].weight : 0;

        size_t way = SF_CHOOSE_WEIGHTED(gen->choices, weights);

        trip.id = ways[way].carry(gen, &trip);

        /* spirv-val 2026 may wrongly reject a choice between pointers once one has been in a variable. */
        if (cargo != CARGO_ADDRESS) {
            cargo = CARGO_FIXED;
            trip.other = trip.id;
        }
        if (ways[way].can_be_call && sometimes(gen, WITH_CALLS, ODDS_CARGO_RETURNED))
            outline_last(gen);
    }
    return trip.id;
}
