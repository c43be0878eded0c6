/* Copies an expression tree from the donor. Its leaves become values of the site, the replaced operand among them. */
#include "fuzzers/mutate/spirv/edit.h"

enum { DEEPEST = 5, MOST_OPERANDS = 8 };

struct graft {
    struct sf_spv_edit *edit;
    const struct sf_spv_module *donor;
    struct sf_map copies;
    uint32_t replaced; /* the operand, until a leaf has taken it */
};

/* Only what needs no capability: 32-bit numbers, booleans, and short vectors and matrices of them. */
static bool is_portable(const struct sf_spv_module *donor, uint32_t type)
{
    bool is_matrix = sf_spv_def_opcode(donor, type) == SPV_OP_TYPE_MATRIX;
    struct sf_spv_shape shape = sf_spv_shape_of(donor, is_matrix ? sf_spv_element_type(donor, type, 0) : type);

    return (shape.opcode == SPV_OP_TYPE_BOOL || shape.width == 32) && shape.lanes <= 4;
}

static uint32_t copy_type(const struct graft *graft, uint32_t type)
{
    struct sf_spv_module *module = graft->edit->module;
    struct sf_spv_shape shape = sf_spv_shape_of(graft->donor, type);

    if (!shape.opcode) {
        uint32_t column = copy_type(graft, sf_spv_element_type(graft->donor, type, 0));

        return sf_spv_intern(module, SPV_OP_TYPE_MATRIX, 0,
                             SF_SPV_OPERANDS(column, sf_spv_element_count(graft->donor, type)));
    }

    const struct sf_spv_inst *scalar = sf_spv_def(graft->donor, shape.scalar);

    return sf_spv_vector_type(module, sf_spv_intern(module, scalar->opcode, 0, scalar->operands, scalar->count),
                              shape.lanes);
}

static bool is_copyable(const struct sf_spv_module *donor, const struct sf_spv_inst *inst)
{
    struct sf_spv_operation operation;
    bool is_pure = inst->opcode == SPV_OP_SELECT ||
                   (inst->opcode >= SPV_OP_VECTOR_SHUFFLE && inst->opcode <= SPV_OP_COMPOSITE_INSERT) ||
                   sf_spv_operation_of(donor, inst, &operation);

    if (!is_pure || !inst->entry || inst->entry->instruction_class == SPV_CLASS_DERIVATIVE ||
        inst->count > MOST_OPERANDS || !is_portable(donor, inst->type))
        return false;
    sf_spv_for_ids (i, inst)
        if ((i > 0 || inst->opcode != SPV_OP_EXT_INST) && !is_portable(donor, sf_spv_type_of(donor, inst->operands[i])))
            return false;
    return true;
}

static uint32_t copy_leaf(struct graft *graft, uint32_t id, uint32_t type)
{
    uint32_t replaced = graft->replaced;
    uint64_t bits;

    if (sf_spv_constant_bits(graft->donor, id, &bits))
        return sf_spv_constant(graft->edit->module, type, bits);
    if (!replaced || sf_spv_type_of(graft->edit->module, replaced) != type)
        return sf_spv_pick_value(graft->edit, type);
    graft->replaced = 0;
    return replaced;
}

static uint32_t copy_value(struct graft *graft, uint32_t id, unsigned depth)
{
    const struct sf_spv_inst *inst = sf_spv_def(graft->donor, id);
    uint32_t copy = (uint32_t)sf_map_get(&graft->copies, id), operands[MOST_OPERANDS];

    if (copy)
        return copy;

    uint32_t type = copy_type(graft, inst->type);

    if (depth == DEEPEST || !is_copyable(graft->donor, inst)) {
        copy = copy_leaf(graft, id, type);
    } else {
        memcpy(operands, inst->operands, inst->count * sizeof *operands);
        sf_spv_for_ids (i, inst)
            operands[i] = i == 0 && inst->opcode == SPV_OP_EXT_INST ? sf_spv_import(graft->edit->module, "GLSL.std.450")
                                                                    : copy_value(graft, operands[i], depth + 1);
        copy = sf_spv_emit(graft->edit->cursor, inst->opcode, type, operands, inst->count);
    }
    sf_map_set(graft->edit->arena, &graft->copies, id, copy);
    return copy;
}

bool sf_spv_graft(struct sf_spv_edit *edit, struct sf_spv_module *donor)
{
    uint32_t *operand = sf_spv_pick_free_operand(edit);
    struct sf_spv_shape wanted = sf_spv_shape_of(edit->module, operand ? sf_spv_type_of(edit->module, *operand) : 0);
    sf_u32_vec roots = {0};

    if (!operand || !wanted.opcode)
        return false;
    sf_spv_for_insts (inst, donor, SF_SPV_FUNCTIONS) {
        struct sf_spv_shape shape = sf_spv_shape_of(donor, inst->type);

        if (shape.width == wanted.width && shape.lanes == wanted.lanes && sf_spv_def(donor, inst->id) == inst &&
            is_copyable(donor, inst))
            sf_vec_push(edit->arena, &roots, inst->id);
    }
    if (roots.count == 0)
        return false;

    struct graft graft = {.edit = edit, .donor = donor, .replaced = *operand};
    uint32_t type = sf_spv_type_of(edit->module, *operand);
    uint32_t copy = copy_value(&graft, roots.data[sf_choose(edit->choices, roots.count)], 0);

    *operand = sf_spv_type_of(edit->module, copy) == type ? copy : EMIT(edit, SPV_OP_BITCAST, type, copy);
    return true;
}
