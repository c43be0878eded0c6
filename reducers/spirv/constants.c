/* Passes that make constants fewer and plainer. */
#include "core/ir/evaluate.h"
#include "core/ir/from_spirv/from_spirv.h"
#include "reducers/spirv/shrink.h"

/* clang-format off */
static const struct {
    uint32_t from, to;
    bool keeps_operands;
} plain_forms[] = {
    {SPV_OP_SPEC_CONSTANT_TRUE,      SPV_OP_CONSTANT_TRUE,      true},
    {SPV_OP_SPEC_CONSTANT_FALSE,     SPV_OP_CONSTANT_FALSE,     true},
    {SPV_OP_SPEC_CONSTANT,           SPV_OP_CONSTANT,           true},
    {SPV_OP_SPEC_CONSTANT_COMPOSITE, SPV_OP_CONSTANT_COMPOSITE, true},
    {SPV_OP_SPEC_CONSTANT_OP,        SPV_OP_CONSTANT_NULL,      false},
    {SPV_OP_UNDEF,                   SPV_OP_CONSTANT_NULL,      false},
};
/* clang-format on */

static void set_scalar(struct sf_spv_module *module, struct sf_spv_inst *inst, uint64_t bits)
{
    const uint32_t words[] = {(uint32_t)bits, (uint32_t)(bits >> 32)};

    sf_spv_rewrite(module, inst, SPV_OP_CONSTANT, words, sf_spv_shape_of(module, inst->type).width > 32 ? 2 : 1);
}

/* Freezes specialization constants, and defines what was undefined. */
void sf_shrink_plain_constants(struct sf_shrink *shrink)
{
    struct sf_spv_module *module = shrink->module;
    struct sf_map frozen = {0};

    sf_spv_for_insts (inst, module, SF_SPV_GLOBALS) {
        for (size_t i = 0; i < SF_COUNT(plain_forms); i++) {
            if (inst->opcode != plain_forms[i].from || !sf_shrink_take(shrink, inst, 0))
                continue;
            sf_map_add(shrink->arena, &frozen, inst->id);
            /* It may be the length of an array, which cannot be zero. */
            if (inst->opcode == SPV_OP_SPEC_CONSTANT_OP && sf_spv_def_opcode(module, inst->type) == SPV_OP_TYPE_INT)
                set_scalar(module, inst, 1);
            else
                sf_spv_rewrite(module, inst, plain_forms[i].to, inst->operands,
                               plain_forms[i].keeps_operands ? inst->count : 0);
        }
    }
    sf_spv_for_insts (inst, module, SF_SPV_ANNOTATIONS)
        if (inst->opcode == SPV_OP_DECORATE && sf_spv_operand(inst, 1) == SPV_DECORATION_SPEC_ID &&
            sf_map_get(&frozen, inst->operands[0]))
            sf_shrink_remove(inst);
}

/* False unless the instruction is integer arithmetic on scalar constants of its own width, with a defined result. */
static bool evaluate(const struct sf_spv_module *module, const struct sf_spv_inst *inst, uint64_t *bits)
{
    struct sf_spv_shape shape = sf_spv_shape_of(module, inst->type);
    struct sf_ir_vector sources[SF_IR_MAX_SOURCES] = {0}, result = {0};
    enum sf_ir_op op;

    if (shape.opcode != SPV_OP_TYPE_INT || shape.lanes != 1 ||
        (shape.width != 8 && shape.width != 16 && shape.width != 32 && shape.width != 64) ||
        !sf_ir_op_of_spirv(inst->opcode, &op) || inst->count != sf_ir_ops[op].source_count)
        return false;
    for (uint32_t i = 0; i < inst->count; i++) {
        if ((sf_ir_ops[op].source_types[i] & SF_IR_BASE_MASK) == SF_IR_FLOAT ||
            sf_spv_shape_of(module, sf_spv_type_of(module, inst->operands[i])).width != shape.width ||
            !sf_spv_constant_bits(module, inst->operands[i], &sources[i].at[0].bits))
            return false;
    }
    if (!sf_ir_evaluate(&(struct sf_ir_operation){op, shape.width, 1}, sources, &result))
        return false;
    *bits = result.at[0].bits;
    return !result.at[0].open;
}

/* A failure often needs one particular number, but not the arithmetic that made it. Other passes try 0 and 1. */
void sf_shrink_fold_arithmetic(struct sf_shrink *shrink)
{
    sf_spv_for_insts (inst, shrink->module, SF_SPV_FUNCTIONS) {
        uint64_t bits;

        if (!(inst->mark & SF_MARK_UNUSED) && evaluate(shrink->module, inst, &bits) && bits > 1 &&
            sf_shrink_take(shrink, inst, 0))
            sf_shrink_replace(shrink, inst, sf_spv_constant(shrink->module, inst->type, bits));
    }
}

void sf_shrink_null_composites(struct sf_shrink *shrink)
{
    sf_spv_for_insts (inst, shrink->module, SF_SPV_GLOBALS)
        if ((inst->opcode == SPV_OP_CONSTANT_COMPOSITE || inst->opcode == SPV_OP_SPEC_CONSTANT_COMPOSITE) &&
            sf_shrink_take(shrink, inst, 0))
            sf_spv_rewrite(shrink->module, inst, SPV_OP_CONSTANT_NULL, NULL, 0);
}

enum { PEER_LIMIT = 4 };

struct peers {
    struct sf_spv_inst *insts[PEER_LIMIT];
    uint32_t count;
};

static bool is_global_value(const struct sf_spv_inst *inst)
{
    return sf_spv_is_constant(inst->opcode) || inst->opcode == SPV_OP_VARIABLE || inst->opcode == SPV_OP_UNDEF;
}

/* Older tools refuse a null as the index of a member, and a real value must not become undefined. */
static bool can_stand_in(const struct sf_shrink *shrink, const struct sf_spv_inst *inst)
{
    return inst->opcode != SPV_OP_UNDEF &&
           (inst->opcode != SPV_OP_CONSTANT_NULL || sf_spv_def_opcode(shrink->module, inst->type) != SPV_OP_TYPE_INT);
}

/* Replaces a constant or a variable by one of the first few of its type. */
void sf_shrink_merge_globals(struct sf_shrink *shrink)
{
    SF_VEC(struct peers) groups = {0};
    struct sf_map group_of_type = {0};
    sf_inst_vec values = {0};

    sf_spv_for_insts (inst, shrink->module, SF_SPV_GLOBALS) {
        if (!is_global_value(inst))
            continue;
        if (!sf_map_get(&group_of_type, inst->type)) {
            sf_vec_push(shrink->arena, &groups, (struct peers){0});
            sf_map_set(shrink->arena, &group_of_type, inst->type, groups.count);
        }

        struct peers *peers = &groups.data[sf_map_get(&group_of_type, inst->type) - 1];

        if (peers->count < PEER_LIMIT && can_stand_in(shrink, inst))
            peers->insts[peers->count++] = inst;
        sf_vec_push(shrink->arena, &values, inst);
    }
    sf_vec_for (value, &values) {
        const struct peers *peers = &groups.data[sf_map_get(&group_of_type, (*value)->type) - 1];
        bool is_later = false;

        for (uint32_t i = 0; i < SF_MIN(peers->count, shrink->variant ? PEER_LIMIT : 1); i++) {
            struct sf_spv_inst *peer = peers->insts[i];

            is_later |= peer == *value;
            if (peer == *value || i < shrink->variant || !sf_shrink_take(shrink, *value, peer->id))
                continue;
            if (is_later && sf_spv_next_id(peer, 0) == peer->count)
                sf_spv_move(sf_spv_before(shrink->module, *value), peer);
            sf_shrink_replace(shrink, *value, peer->id);
        }
    }
}

void sf_shrink_small_constants(struct sf_shrink *shrink)
{
    sf_spv_for_insts (inst, shrink->module, SF_SPV_GLOBALS) {
        uint64_t bits, one = sf_shrink_bits_of_one(sf_spv_shape_of(shrink->module, inst->type));
        uint64_t wanted = shrink->variant ? one : 0;

        if (inst->opcode == SPV_OP_CONSTANT && sf_spv_constant_bits(shrink->module, inst->id, &bits) && bits &&
            bits != wanted && sf_shrink_take(shrink, inst, 0))
            set_scalar(shrink->module, inst, wanted);
    }
}
