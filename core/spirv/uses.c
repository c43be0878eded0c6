#include "core/spirv/uses.h"

const struct sf_spv_use *sf_spv_first_use(const struct sf_spv_uses *uses, uint32_t id)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the map holds integers */
    return (const struct sf_spv_use *)(uintptr_t)sf_map_get(&uses->first, id);
}

static void add_use(struct sf_arena *arena, struct sf_spv_uses *uses, uint32_t id, struct sf_spv_inst *inst,
                    uint32_t index)
{
    struct sf_spv_use *use = SF_NEW(arena, struct sf_spv_use);

    *use = (struct sf_spv_use){sf_spv_first_use(uses, id), inst, index};
    sf_map_set(arena, &uses->first, id, (uintptr_t)use);
}

struct sf_spv_uses sf_spv_find_uses(const struct sf_spv_module *module)
{
    struct sf_spv_uses uses = {0};

    sf_spv_for_module (inst, module) {
        if (inst->type)
            add_use(module->arena, &uses, inst->type, inst, SF_SPV_AS_TYPE);
        sf_spv_for_ids (i, inst)
            add_use(module->arena, &uses, inst->operands[i], inst, i);
    }
    return uses;
}

bool sf_spv_describes_target(const struct sf_spv_inst *inst)
{
    if (!inst->entry || inst->count == 0)
        return false;
    return inst->opcode == SPV_OP_NAME || inst->opcode == SPV_OP_MEMBER_NAME ||
           inst->entry->instruction_class == SPV_CLASS_ANNOTATION;
}

static void replace(uint32_t *id, const struct sf_map *replacements)
{
    uint32_t replacement = (uint32_t)sf_map_get(replacements, *id);

    if (replacement)
        *id = replacement;
}

void sf_spv_replace_uses(struct sf_spv_module *module, const struct sf_map *replacements)
{
    sf_spv_for_module (inst, module) {
        if (inst->type)
            replace(&inst->type, replacements);
        sf_spv_for_ids (i, inst)
            if (i > 0 || !sf_spv_describes_target(inst))
                replace(&inst->operands[i], replacements);
    }
}
