/* What an entry point reaches, and how it uses its images and samplers. A host must know the second, since a depth
 * comparison is a property of the sampler and needs an image of depths. Images and samplers that meet in any
 * instruction fall into one class, and a class is used in one way. */
#include "fuzzers/helpers/vulkan/worker.h"

struct survey {
    struct sf_arena *arena;
    struct sf_vk_shader *shader;
    struct sf_map parents; /* a forest of the classes */
    struct sf_map uses;    /* sf_vk_image_use bits, by root */
};

static uint32_t root_of(const struct survey *survey, uint32_t id)
{
    for (uint32_t parent; (parent = (uint32_t)sf_map_get(&survey->parents, id));)
        id = parent;
    return id;
}

const struct sf_spv_inst *sf_vk_opaque_type(const struct sf_spv_module *module, uint32_t type)
{
    enum { DEEPEST = 8 };

    for (unsigned depth = 0; depth < DEEPEST; depth++) {
        const struct sf_spv_inst *inst = sf_spv_def(module, type);
        uint32_t opcode = sf_spv_def_opcode(module, type);

        if (opcode == SPV_OP_TYPE_IMAGE || opcode == SPV_OP_TYPE_SAMPLER)
            return inst;
        if (opcode < SPV_OP_TYPE_SAMPLED_IMAGE || opcode > SPV_OP_TYPE_POINTER || opcode == SPV_OP_TYPE_STRUCT)
            break;
        type = sf_spv_operand(inst, opcode == SPV_OP_TYPE_POINTER);
    }
    return NULL;
}

static bool is_opaque(const struct survey *survey, uint32_t id)
{
    return sf_vk_opaque_type(survey->shader->module, sf_spv_type_of(survey->shader->module, id));
}

static void unite(struct survey *survey, uint32_t first, uint32_t second)
{
    if (!is_opaque(survey, first) || !is_opaque(survey, second))
        return;
    first = root_of(survey, first);
    second = root_of(survey, second);
    if (first == second)
        return;
    sf_map_set(survey->arena, &survey->parents, SF_MAX(first, second), SF_MIN(first, second));

    uint64_t uses = sf_map_get(&survey->uses, first) | sf_map_get(&survey->uses, second);

    sf_map_set(survey->arena, &survey->uses, SF_MIN(first, second), uses);
}

static unsigned use_by(const struct survey *survey, const struct sf_spv_inst *inst)
{
    const struct sf_spv_module *module = survey->shader->module;
    const char *name = inst->entry ? sf_spv_opcode_name(inst->opcode) : "";
    const struct sf_spv_inst *image = sf_vk_opaque_type(module, sf_spv_type_of(module, sf_spv_operand(inst, 0)));

    if (!image)
        return 0;
    if (strstr(name, "Dref"))
        return SF_VK_COMPARED;
    if (strstr(name, "Fetch"))
        return SF_VK_READ;
    if (!strstr(name, "Gather") && !strstr(name, "itLod"))
        return 0;
    return SF_VK_READ | (sf_spv_def_opcode(module, image->operands[0]) == SPV_OP_TYPE_INT ? SF_VK_NEAREST_ONLY : 0);
}

static void visit(struct survey *survey, const struct sf_spv_inst *function, const struct sf_spv_inst *inst)
{
    unsigned use = use_by(survey, inst);

    if (use)
        *sf_map_slot(survey->arena, &survey->uses, root_of(survey, inst->operands[0])) |= use;
    if (inst->opcode == SPV_OP_FUNCTION_CALL) {
        const struct sf_spv_inst *parameter = sf_spv_def(survey->shader->module, inst->operands[0]);

        unite(survey, inst->id, inst->operands[0]);
        for (uint32_t i = 1; i < inst->count && parameter; i++) {
            do
                parameter = parameter->next;
            while (parameter && parameter->opcode != SPV_OP_FUNCTION_PARAMETER);
            unite(survey, inst->operands[i], parameter ? parameter->id : 0);
        }
        return;
    }
    sf_spv_for_ids (i, inst) {
        unite(survey, inst->opcode == SPV_OP_RETURN_VALUE ? function->id : inst->id, inst->operands[i]);
        unite(survey, inst->operands[0] * !inst->id, inst->operands[i]);
    }
}

void sf_vk_survey(struct sf_arena *arena, struct sf_vk_shader *shader)
{
    struct survey survey = {arena, shader};
    sf_u32_vec functions = {0};

    sf_vec_push(arena, &functions, shader->entry_point->function);
    while (functions.count) {
        const struct sf_spv_inst *function = sf_spv_def(shader->module, sf_vec_pop(&functions));

        for (const struct sf_spv_inst *inst = function; inst && inst->opcode != SPV_OP_FUNCTION_END;
             inst = inst->next) {
            sf_spv_for_ids (i, inst)
                if (sf_map_add(arena, &shader->reached, inst->operands[i]) &&
                    sf_spv_def_opcode(shader->module, inst->operands[i]) == SPV_OP_FUNCTION)
                    sf_vec_push(arena, &functions, inst->operands[i]);
            visit(&survey, function, inst);
        }
    }
    sf_vec_for (descriptor, &shader->reflection.descriptors) {
        descriptor->used = sf_map_get(&shader->reached, descriptor->variable);
        *sf_map_slot(arena, &shader->image_uses, sf_pair(descriptor->set, descriptor->binding)) |=
            sf_map_get(&survey.uses, root_of(&survey, descriptor->variable));
    }
}
