/* Choosing where to edit, and values that are available there. */
#include "fuzzers/mutate/spirv/edit.h"

enum { DEEPEST_TYPE = 4, WIDEST_TYPE = 16 };

struct sf_spv_inst *sf_spv_pick_inst(struct sf_spv_edit *edit,
                                     bool (*test)(const struct sf_spv_module *, const struct sf_spv_inst *))
{
    SF_VEC(struct sf_spv_inst *) passing = {0};

    sf_spv_for_module (inst, edit->module)
        if (test(edit->module, inst))
            sf_vec_push(edit->arena, &passing, inst);
    return passing.count ? passing.data[sf_choose(edit->choices, passing.count)] : NULL;
}

static bool is_plain_within(const struct sf_spv_module *module, uint32_t type, unsigned depth)
{
    if (sf_spv_shape_of(module, type).opcode)
        return sf_spv_shape_of(module, type).lanes <= WIDEST_TYPE;

    uint32_t count = sf_spv_element_count(module, type);
    bool is_struct = sf_spv_def_opcode(module, type) == SPV_OP_TYPE_STRUCT;

    if (count == 0 || count > WIDEST_TYPE || depth == DEEPEST_TYPE)
        return false;
    for (uint32_t i = 0; i < (is_struct ? count : 1); i++)
        if (!is_plain_within(module, sf_spv_element_type(module, type, i), depth + 1))
            return false;
    return true;
}

bool sf_spv_is_plain_type(const struct sf_spv_module *module, uint32_t type)
{
    return is_plain_within(module, type, 0);
}

static void collect_values(struct sf_spv_edit *edit)
{
    uint32_t block = 0;

    edit->values.count = 0;
    sf_spv_for_insts (inst, edit->module, SF_SPV_GLOBALS)
        if (sf_spv_is_constant(inst->opcode))
            sf_vec_push(edit->arena, &edit->values, inst->id);
    for (const struct sf_spv_inst *inst = edit->function->next; inst != edit->cursor.before; inst = inst->next) {
        if (inst->opcode == SPV_OP_LABEL)
            block = sf_spv_block_of_label(&edit->flow, inst->id);
        else if (inst->id && inst->type && inst->opcode != SPV_OP_UNDEF && block != SF_NO_NODE &&
                 sf_dominates(&edit->flow.cfg.dominators, block, edit->block))
            sf_vec_push(edit->arena, &edit->values, inst->id);
    }
}

bool sf_spv_pick_site(struct sf_spv_edit *edit, bool (*test)(const struct sf_spv_module *, const struct sf_spv_inst *))
{
    struct sf_spv_inst *site = sf_spv_pick_inst(edit, test), *function = site;

    edit->label = 0;
    for (; function && function->opcode != SPV_OP_FUNCTION; function = function->previous)
        if (!edit->label && function->opcode == SPV_OP_LABEL)
            edit->label = function->id;
    if (!function || !edit->label)
        return false;
    edit->site = site;
    edit->function = function;
    edit->flow = sf_spv_cfg_of_function(edit->arena, function);
    edit->block = sf_spv_block_of_label(&edit->flow, edit->label);
    if (edit->block == SF_NO_NODE || !sf_reachable(&edit->flow.cfg.dominators, edit->block))
        return false;

    bool follows_merge =
        site->previous->opcode == SPV_OP_SELECTION_MERGE || site->previous->opcode == SPV_OP_LOOP_MERGE;

    edit->cursor = sf_spv_before(edit->module, follows_merge ? site->previous : site);
    collect_values(edit);
    return true;
}

/* The operands from `first` up to `end` take any value of their type. */
struct range {
    uint32_t first, end;
};

/* Its coordinate must stay the constant zero. */
static bool reads_subpass(const struct sf_spv_module *module, const struct sf_spv_inst *read)
{
    const struct sf_spv_inst *image = sf_spv_def(module, sf_spv_type_of(module, sf_spv_operand(read, 0)));

    return sf_spv_operand(image, 1) == SPV_DIM_SUBPASS_DATA;
}

static struct range free_operands(const struct sf_spv_module *module, const struct sf_spv_inst *inst)
{
    struct sf_spv_operation operation;

    if (!inst->entry || inst->section != SF_SPV_FUNCTIONS)
        return (struct range){0};
    if (sf_spv_operation_of(module, inst, &operation))
        return (struct range){operation.is_glsl ? 2 : 0, inst->count};
    switch (inst->opcode) {
    case SPV_OP_SELECT:
    case SPV_OP_COMPOSITE_CONSTRUCT:
    case SPV_OP_COPY_OBJECT:
        return (struct range){0, inst->count};
    case SPV_OP_COMPOSITE_EXTRACT:
    case SPV_OP_RETURN_VALUE:
    case SPV_OP_BRANCH_CONDITIONAL:
    case SPV_OP_SWITCH:
        return (struct range){0, 1};
    case SPV_OP_COMPOSITE_INSERT:
    case SPV_OP_VECTOR_SHUFFLE:
        return (struct range){0, 2};
    case SPV_OP_STORE:
    case SPV_OP_IMAGE_SAMPLE_IMPLICIT_LOD:
    case SPV_OP_IMAGE_SAMPLE_EXPLICIT_LOD:
    case SPV_OP_IMAGE_FETCH:
        return (struct range){1, 2};
    case SPV_OP_IMAGE_READ:
        return (struct range){1, reads_subpass(module, inst) ? 1 : 2};
    case SPV_OP_IMAGE_WRITE:
        return (struct range){1, 3};
    case SPV_OP_FUNCTION_CALL:
        return (struct range){1, inst->count};
    default:
        return (struct range){0};
    }
}

static bool has_free_operand(const struct sf_spv_module *module, const struct sf_spv_inst *inst)
{
    struct range range = free_operands(module, inst);

    return range.first < range.end && range.end <= inst->count;
}

uint32_t *sf_spv_pick_free_operand(struct sf_spv_edit *edit)
{
    if (!sf_spv_pick_site(edit, has_free_operand))
        return NULL;

    struct range range = free_operands(edit->module, edit->site);
    uint32_t *operand = &edit->site->operands[sf_choose_between(edit->choices, range.first, range.end - 1)];

    return sf_spv_is_plain_type(edit->module, sf_spv_type_of(edit->module, *operand)) ? operand : NULL;
}

uint32_t sf_spv_pick_constant(struct sf_spv_edit *edit, uint32_t type)
{
    struct sf_spv_shape shape = sf_spv_shape_of(edit->module, type);
    uint32_t count = sf_spv_element_count(edit->module, type), elements[WIDEST_TYPE];
    bool is_float = shape.opcode == SPV_OP_TYPE_FLOAT && (shape.width == 16 || shape.width == 32 || shape.width == 64);

    if (sf_chance(edit->choices, shape.opcode ? 8 : 40) || !sf_spv_is_plain_type(edit->module, type))
        return sf_spv_intern(edit->module, SPV_OP_CONSTANT_NULL, type, NULL, 0);
    if (shape.opcode && (count == 0 || sf_chance(edit->choices, 50))) {
        /* An infinity or a NaN takes the promise from all that it reaches. */
        bool special = sf_chance(edit->choices, 8);

        return sf_spv_constant(edit->module, type,
                               is_float ? sf_choose_boundary_float(edit->choices, shape.width, special)
                                        : sf_choose_boundary_int(edit->choices, shape.width));
    }
    for (uint32_t i = 0; i < count; i++)
        elements[i] = sf_spv_pick_constant(edit, sf_spv_element_type(edit->module, type, i));
    return sf_spv_intern(edit->module, SPV_OP_CONSTANT_COMPOSITE, type, elements, count);
}

/* Later values are likelier, since constants come first. Either `type` or `scalar_opcode` is 0. */
static uint32_t find_value(struct sf_spv_edit *edit, uint32_t type, uint32_t scalar_opcode, uint32_t lanes)
{
    uint32_t skip = sf_choose(edit->choices, 6), found = 0;

    for (uint32_t i = edit->values.count; i-- > 0;) {
        uint32_t its_type = sf_spv_type_of(edit->module, edit->values.data[i]);
        struct sf_spv_shape shape = type ? (struct sf_spv_shape){0} : sf_spv_shape_of(edit->module, its_type);

        if (type ? its_type == type : shape.opcode == scalar_opcode && shape.width == 32 && shape.lanes == lanes) {
            found = edit->values.data[i];
            if (skip-- == 0)
                break;
        }
    }
    return found;
}

uint32_t sf_spv_pick_value(struct sf_spv_edit *edit, uint32_t type)
{
    uint32_t value = sf_chance(edit->choices, 60) ? find_value(edit, type, 0, 0) : 0;

    return value ? value : sf_spv_pick_constant(edit, type);
}

uint32_t sf_spv_emit_condition(struct sf_spv_edit *edit, uint32_t lanes)
{
    uint32_t type = sf_spv_vector_type(edit->module, sf_spv_bool_type(edit->module), lanes);
    uint32_t kind = sf_chance(edit->choices, 50) ? SPV_OP_TYPE_FLOAT : SPV_OP_TYPE_INT;
    uint32_t compared[2] = {find_value(edit, 0, kind, lanes)};
    struct sf_spv_operation comparison;

    if (!compared[0] || sf_chance(edit->choices, 15))
        return sf_spv_pick_value(edit, type);
    compared[1] = sf_spv_pick_value(edit, sf_spv_type_of(edit->module, compared[0]));
    if (!sf_spv_pick_operation(edit, type, compared, 2, &comparison))
        return sf_spv_pick_value(edit, type);
    return sf_spv_emit_operation(edit, comparison, type, compared, 2);
}

uint32_t sf_spv_emit_index(struct sf_spv_edit *edit, uint32_t limit)
{
    uint32_t type = sf_spv_int_type(edit->module, 32, false);
    uint32_t number = find_value(edit, 0, SPV_OP_TYPE_INT, 1);

    if (!number || sf_chance(edit->choices, 40))
        return sf_spv_uint_constant(edit->module, sf_choose(edit->choices, limit));
    if (sf_spv_type_of(edit->module, number) != type)
        number = EMIT(edit, SPV_OP_BITCAST, type, number);

    uint32_t divisor = sf_spv_uint_constant(edit->module, limit);

    return EMIT(edit, SPV_OP_U_MOD, type, number, divisor);
}
