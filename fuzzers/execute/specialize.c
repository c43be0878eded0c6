#include "fuzzers/execute/specialize.h"

#include "core/base/choices.h"
#include "core/spirv/declare.h"

/* Each one that changes may make the run undefined, and then nothing is compared. */
enum { CHANGED_PERCENT = 60 };

static bool gives_spec_id(const struct sf_spv_inst *inst)
{
    return inst->opcode == SPV_OP_DECORATE && sf_spv_operand(inst, 1) == SPV_DECORATION_SPEC_ID;
}

static struct sf_map spec_ids_of(struct sf_arena *arena, struct sf_bytes binary)
{
    const struct sf_spv_module *module = sf_spv_module_read(arena, binary);
    struct sf_map spec_ids = {0};

    if (!module)
        return spec_ids;
    sf_spv_for_insts (inst, module, SF_SPV_ANNOTATIONS)
        if (gives_spec_id(inst))
            sf_map_add(arena, &spec_ids, sf_spv_operand(inst, 2));
    return spec_ids;
}

static void mark_operands(const struct sf_spv_module *module, const struct sf_spv_inst *inst)
{
    sf_spv_for_ids (index, inst)
        if (sf_spv_def(module, inst->operands[index]))
            sf_spv_def(module, inst->operands[index])->mark = true;
}

/* Marks the constants that a type, an execution mode or a decoration is computed from. */
static void mark_shaping_constants(const struct sf_spv_module *module)
{
    sf_spv_for_module (inst, module) {
        bool is_type = inst->section == SF_SPV_GLOBALS && inst->id && !inst->type;
        bool is_built_in = inst->opcode == SPV_OP_DECORATE && sf_spv_operand(inst, 1) == SPV_DECORATION_BUILT_IN;

        if (is_type || is_built_in || inst->opcode == SPV_OP_EXECUTION_MODE_ID || inst->opcode == SPV_OP_DECORATE_ID ||
            inst->opcode == SPV_OP_MEMBER_DECORATE_ID_EXT)
            mark_operands(module, inst);
    }
    /* A constant comes after those that it is made of. */
    for (const struct sf_spv_inst *inst = module->sections[SF_SPV_GLOBALS].last; inst; inst = inst->previous)
        if (inst->mark && sf_spv_is_spec_constant(inst->opcode))
            mark_operands(module, inst);
}

static uint64_t other_value(struct sf_choices *choices, const struct sf_spv_module *module,
                            const struct sf_spv_inst *constant)
{
    struct sf_spv_shape shape = sf_spv_shape_of(module, constant->type);

    if (constant->opcode != SPV_OP_SPEC_CONSTANT)
        return constant->opcode == SPV_OP_SPEC_CONSTANT_FALSE;
    if (shape.opcode == SPV_OP_TYPE_FLOAT)
        return shape.width < 16 ? 0 : sf_choose_boundary_float(choices, shape.width, false);

    /* A neighbour of the default is likely to work as an index or a count, where the default did. */
    uint64_t initial = (uint64_t)sf_spv_operand(constant, 1) << 32 | sf_spv_operand(constant, 0);

    return sf_chance(choices, 70) ? (initial ^ 1) & sf_bit_mask(shape.width)
                                  : sf_choose_boundary_int(choices, shape.width);
}

struct sf_launch sf_draw_specializations(struct sf_arena *arena, struct sf_bytes source, struct sf_bytes compiled,
                                         uint64_t seed)
{
    const struct sf_spv_module *module = sf_spv_module_read(arena, source);
    struct sf_map settable = spec_ids_of(arena, compiled);
    struct sf_launch settings = {0};

    mark_shaping_constants(module);
    /* Several constants may share an id, so one that must stay holds back the others. */
    sf_spv_for_insts (inst, module, SF_SPV_ANNOTATIONS) {
        if (gives_spec_id(inst) && (sf_spv_def(module, inst->operands[0])->mark ||
                                    !sf_spv_is_spec_constant(sf_spv_def_opcode(module, inst->operands[0]))))
            sf_map_set(arena, &settable, inst->operands[2], false);
    }
    sf_spv_for_insts (inst, module, SF_SPV_ANNOTATIONS) {
        if (!gives_spec_id(inst) || !sf_map_get(&settable, inst->operands[2]))
            continue;

        /* A sequence per id, so that a constant keeps its value when a reducer removes another. */
        struct sf_specialization value = {.id = inst->operands[2]};
        struct sf_choices choices = sf_choices_from_seed(seed, value.id);

        sf_map_set(arena, &settable, value.id, false);
        if (sf_chance(&choices, CHANGED_PERCENT)) {
            value.bits = other_value(&choices, module, sf_spv_def(module, inst->operands[0]));
            sf_vec_push(arena, &settings.specializations, value);
        }
    }
    return settings;
}

void sf_drop_unused_specializations(struct sf_arena *arena, struct sf_bytes binary, struct sf_launch *settings)
{
    struct sf_map offered = spec_ids_of(arena, binary);
    const struct sf_launch given = *settings;

    memset(&settings->specializations, 0, sizeof settings->specializations);
    sf_vec_for (value, &given.specializations)
        if (sf_map_get(&offered, value->id))
            sf_vec_push(arena, &settings->specializations, *value);
}
