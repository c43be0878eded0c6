/* Turns a stage's inputs and outputs into private variables. */
#include "fuzzers/helpers/vulkan/harness.h"

static bool is_stage_storage(uint32_t storage)
{
    return storage == SPV_STORAGE_CLASS_INPUT || storage == SPV_STORAGE_CLASS_OUTPUT;
}

/* No launch has these, since they follow from how the device runs it. */
static bool stays_built_in(const struct rewriter *self, uint32_t variable)
{
    uint32_t name;

    return find_decoration(self, variable, WHOLE, SPV_DECORATION_BUILT_IN, &name) &&
           (name == SPV_BUILT_IN_HELPER_INVOCATION || name == SPV_BUILT_IN_SUBGROUP_SIZE ||
            name == SPV_BUILT_IN_SUBGROUP_LOCAL_INVOCATION_ID ||
            (name >= SPV_BUILT_IN_SUBGROUP_EQ_MASK && name <= SPV_BUILT_IN_SUBGROUP_LT_MASK));
}

static void move_variable(struct rewriter *self, struct sf_spv_inst *variable)
{
    uint32_t type = sf_spv_pointee(self->module, variable->type);

    variable->operands[0] = SPV_STORAGE_CLASS_PRIVATE;
    variable->type = sf_spv_emit(sf_spv_before(self->module, variable), SPV_OP_TYPE_POINTER, 0,
                                 SF_SPV_OPERANDS(SPV_STORAGE_CLASS_PRIVATE, type));
    sf_map_add(self->job->arena, &self->moved, variable->id);
    while (sf_spv_def_opcode(self->module, type) == SPV_OP_TYPE_ARRAY)
        type = sf_spv_element_type(self->module, type, 0);
    if (sf_map_get(&self->decorations, decoration_key(type, WHOLE, SPV_DECORATION_BLOCK)))
        sf_map_add(self->job->arena, &self->moved, type);
}

/* With one sample, the centroid and the sample are the centre. */
static void replace_interpolation(struct rewriter *self, struct sf_spv_inst *inst)
{
    uint32_t instruction = sf_spv_operand(inst, 1);

    if (sf_spv_imported_set(self->module, inst->operands[0]) != SPV_SET_GLSL)
        return;
    if (instruction == SPV_GLSL_INTERPOLATE_AT_OFFSET)
        self->refusal = "a shader that interpolates at an offset is not drawn";
    if (instruction == SPV_GLSL_INTERPOLATE_AT_CENTROID || instruction == SPV_GLSL_INTERPOLATE_AT_SAMPLE)
        sf_spv_rewrite(self->module, inst, SPV_OP_LOAD, SF_SPV_OPERANDS(sf_spv_operand(inst, 2)));
}

static bool is_of_interfaces(uint32_t decoration)
{
    static const uint32_t all[] = {
        SPV_DECORATION_BUILT_IN,   SPV_DECORATION_NO_PERSPECTIVE, SPV_DECORATION_FLAT,
        SPV_DECORATION_PATCH,      SPV_DECORATION_CENTROID,       SPV_DECORATION_SAMPLE,
        SPV_DECORATION_INVARIANT,  SPV_DECORATION_STREAM,         SPV_DECORATION_LOCATION,
        SPV_DECORATION_COMPONENT,  SPV_DECORATION_INDEX,          SPV_DECORATION_XFB_BUFFER,
        SPV_DECORATION_XFB_STRIDE, SPV_DECORATION_PER_VERTEX_KHR, SPV_DECORATION_PER_PRIMITIVE_EXT};

    for (size_t i = 0; i < SF_COUNT(all); i++)
        if (all[i] == decoration)
            return true;
    return false;
}

void sf_vk_make_private(struct rewriter *self)
{
    struct sf_spv_module *module = self->module;

    sf_spv_for_insts (inst, module, SF_SPV_GLOBALS)
        if (inst->opcode == SPV_OP_VARIABLE && is_stage_storage(inst->operands[0]) && !stays_built_in(self, inst->id))
            move_variable(self, inst);
    sf_spv_for_insts (inst, module, SF_SPV_FUNCTIONS) {
        const struct sf_spv_inst *type = sf_spv_def(module, inst->type);

        if (inst->opcode == SPV_OP_EXT_INST)
            replace_interpolation(self, inst);
        if (type && type->opcode == SPV_OP_TYPE_POINTER && is_stage_storage(type->operands[0]) &&
            sf_map_get(&self->moved, sf_spv_operand(inst, 0))) {
            inst->type = inst->opcode == SPV_OP_COPY_OBJECT
                             ? sf_spv_type_of(module, inst->operands[0])
                             : sf_spv_pointer_type(module, SPV_STORAGE_CLASS_PRIVATE, type->operands[1]);
            sf_map_add(self->job->arena, &self->moved, inst->id);
        }
    }
    sf_spv_for_insts (inst, module, SF_SPV_ANNOTATIONS) {
        bool has_member = inst->opcode == SPV_OP_MEMBER_DECORATE;
        uint32_t decoration = sf_spv_operand(inst, 1 + has_member);
        bool is_moved = sf_map_get(&self->moved, inst->operands[0]);

        if (inst->opcode == SPV_OP_DECORATE && is_of_interfaces(decoration) &&
            sf_spv_def_opcode(module, inst->operands[0]) == SPV_OP_DECORATION_GROUP)
            self->refusal = "a shader whose inputs or outputs are decorated through a group is not drawn";
        if (inst->opcode != SPV_OP_DECORATE && !has_member)
            continue;
        if ((is_of_interfaces(decoration) && (is_moved || has_member)) ||
            (is_moved && (decoration == SPV_DECORATION_BLOCK || decoration == SPV_DECORATION_OFFSET)))
            sf_spv_remove(module, inst);
    }
}
