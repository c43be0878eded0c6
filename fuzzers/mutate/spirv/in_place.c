/* Edits that change one instruction and keep its types. */
#include "fuzzers/mutate/spirv/edit.h"

static bool is_operation(const struct sf_spv_module *module, const struct sf_spv_inst *inst)
{
    struct sf_spv_operation operation;

    return sf_spv_operation_of(module, inst, &operation);
}

bool sf_spv_swap_operation(struct sf_spv_edit *edit)
{
    struct sf_spv_inst *inst = sf_spv_pick_inst(edit, is_operation);
    uint32_t skipped = inst && inst->opcode == SPV_OP_EXT_INST ? 2 : 0;
    struct sf_spv_operation operation;

    if (!inst || !sf_spv_pick_operation(edit, inst->type, inst->operands + skipped, inst->count - skipped, &operation))
        return false;
    edit->cursor = sf_spv_before(edit->module, inst);

    uint32_t fresh =
        sf_spv_emit_operation(edit, operation, inst->type, inst->operands + skipped, inst->count - skipped);

    sf_spv_remove(edit->module, inst);
    sf_spv_set_id(edit->module, sf_spv_def(edit->module, fresh), inst->id);
    return true;
}

bool sf_spv_replace_operand(struct sf_spv_edit *edit)
{
    uint32_t *operand = sf_spv_pick_free_operand(edit);

    if (operand)
        *operand = sf_spv_pick_value(edit, sf_spv_type_of(edit->module, *operand));
    return operand;
}

static bool selects_elements(const struct sf_spv_module *module, const struct sf_spv_inst *inst)
{
    if (inst->opcode == SPV_OP_VECTOR_SHUFFLE)
        return inst->count > 2;
    return inst->opcode == SPV_OP_COMPOSITE_EXTRACT && inst->count == 2 &&
           sf_spv_def_opcode(module, sf_spv_type_of(module, inst->operands[0])) != SPV_OP_TYPE_STRUCT;
}

static uint32_t elements_of(const struct sf_spv_module *module, uint32_t value)
{
    return sf_spv_element_count(module, sf_spv_type_of(module, value));
}

bool sf_spv_change_element_index(struct sf_spv_edit *edit)
{
    struct sf_spv_inst *inst = sf_spv_pick_inst(edit, selects_elements);

    if (!inst)
        return false;

    bool shuffles = inst->opcode == SPV_OP_VECTOR_SHUFFLE;
    uint32_t operand = shuffles ? sf_choose_between(edit->choices, 2, inst->count - 1) : 1;
    uint32_t count =
        elements_of(edit->module, inst->operands[0]) + (shuffles ? elements_of(edit->module, inst->operands[1]) : 0);

    /* A shuffle may also leave a lane undefined. */
    inst->operands[operand] = shuffles && sf_chance(edit->choices, 10) ? UINT32_MAX : sf_choose(edit->choices, count);
    return true;
}

bool sf_spv_drop_or_repeat_store(struct sf_spv_edit *edit)
{
    if (!sf_spv_pick_site(edit, sf_spv_is_store))
        return false;

    struct sf_spv_inst *store = edit->site;
    uint32_t type = sf_spv_type_of(edit->module, store->operands[1]);

    if (sf_chance(edit->choices, 40) || !sf_spv_is_plain_type(edit->module, type)) {
        sf_spv_remove(edit->module, store);
        return true;
    }

    uint32_t other = sf_spv_pick_value(edit, type);
    struct sf_spv_cursor cursor = sf_chance(edit->choices, 50) ? edit->cursor : sf_spv_behind(edit->module, store);

    sf_spv_insert(cursor, SPV_OP_STORE, 0, 0, store->operands, store->count)->operands[1] = other;
    return true;
}

bool sf_spv_annotate_result(struct sf_spv_edit *edit)
{
    static const uint32_t decorations[] = {SPV_DECORATION_RELAXED_PRECISION, SPV_DECORATION_NO_CONTRACTION};
    const struct sf_spv_inst *inst = sf_spv_pick_inst(edit, is_operation);
    sf_u32_vec operands = {0};

    if (!inst)
        return false;

    bool is_name = sf_chance(edit->choices, 30);

    sf_vec_push(edit->arena, &operands, inst->id);
    if (is_name)
        sf_spv_append_string(edit->arena, &operands, "value");
    else
        sf_vec_push(edit->arena, &operands, SF_PICK(edit->choices, decorations));
    sf_spv_declare(edit->module, is_name ? SPV_OP_NAME : SPV_OP_DECORATE, 0, operands.data, operands.count);
    return true;
}
