/* Passes that remove instructions from blocks, and find something simpler for their uses. */
#include "reducers/spirv/shrink.h"

/* A result that something uses and that a constant can stand in for. */
static bool is_used_data(const struct sf_shrink *shrink, const struct sf_spv_inst *inst)
{
    return inst->id && !(inst->mark & SF_MARK_UNUSED) && sf_shrink_is_data(shrink, inst->type) &&
           sf_shrink_role(shrink, inst) != SF_ROLE_STRUCTURE;
}

static unsigned code_class(const struct sf_shrink *shrink, const struct sf_spv_inst *inst)
{
    enum sf_role role = sf_shrink_role(shrink, inst);

    /* A pointer or a handle would take its users with it, so it waits for them to go. */
    if (role == SF_ROLE_STRUCTURE ||
        (role == SF_ROLE_VALUE && !(inst->mark & SF_MARK_UNUSED) && !sf_shrink_is_data(shrink, inst->type)))
        return 0;
    if (inst->mark & SF_MARK_DEAD)
        return SF_DEAD_CODE;
    if (role == SF_ROLE_EFFECT)
        return SF_OUTER_EFFECTS;
    return role == SF_ROLE_LOCAL_STORE ? SF_LOCAL_STORES : SF_LIVE_VALUES;
}

void sf_shrink_remove_code(struct sf_shrink *shrink)
{
    sf_spv_for_insts (inst, shrink->module, SF_SPV_FUNCTIONS)
        if ((code_class(shrink, inst) & shrink->variant) && sf_shrink_take(shrink, inst, 0))
            sf_shrink_remove(inst);
}

void sf_shrink_remove_variables(struct sf_shrink *shrink)
{
    sf_spv_for_module (inst, shrink->module)
        if (inst->opcode == SPV_OP_VARIABLE && sf_shrink_take(shrink, inst, 0))
            sf_shrink_remove(inst);
}

static bool is_computed(const struct sf_shrink *shrink, uint32_t id)
{
    const struct sf_spv_inst *inst = sf_spv_def(shrink->module, id);

    return inst && inst->section == SF_SPV_FUNCTIONS;
}

/* Cuts a terminator loose from the code that feeds it, which may then stay as dead code. */
void sf_shrink_fix_conditions(struct sf_shrink *shrink)
{
    sf_spv_for_insts (inst, shrink->module, SF_SPV_FUNCTIONS) {
        uint32_t type = sf_spv_type_of(shrink->module, sf_spv_operand(inst, 0));

        if (sf_spv_is_terminator(inst->opcode) && sf_shrink_is_data(shrink, type) &&
            is_computed(shrink, inst->operands[0]) && sf_shrink_take(shrink, inst, 0))
            inst->operands[0] = sf_shrink_zero(shrink, type);
    }
}

/* Zero hides many a wrong result, and makes a division undefined. */
void sf_shrink_values_to_one(struct sf_shrink *shrink)
{
    sf_spv_for_insts (inst, shrink->module, SF_SPV_FUNCTIONS)
        if (is_used_data(shrink, inst) && sf_spv_shape_of(shrink->module, inst->type).opcode &&
            sf_shrink_take(shrink, inst, 0))
            sf_shrink_replace(shrink, inst, sf_shrink_one(shrink, inst->type));
}

static bool can_be_bypassed(const struct sf_shrink *shrink, const struct sf_spv_inst *inst)
{
    return inst->id && inst->type && !(inst->mark & SF_MARK_UNUSED) &&
           sf_shrink_role(shrink, inst) != SF_ROLE_STRUCTURE;
}

/* The `rank`th distinct operand of the result's type, with computed ones ahead of constants; or 0. */
static uint32_t operand_of_same_type(const struct sf_shrink *shrink, const struct sf_spv_inst *inst, unsigned rank)
{
    uint32_t previous = 0;

    for (int computed = 1; computed >= 0; computed--) {
        sf_spv_for_ids (i, inst) {
            const struct sf_spv_inst *operand = sf_spv_def(shrink->module, inst->operands[i]);

            if (!operand || operand->type != inst->type || operand->id == previous ||
                operand->opcode == SPV_OP_FUNCTION || is_computed(shrink, operand->id) != computed)
                continue;
            if (rank-- == 0)
                return operand->id;
            previous = operand->id;
        }
    }
    return 0;
}

void sf_shrink_values_to_operands(struct sf_shrink *shrink)
{
    sf_spv_for_insts (inst, shrink->module, SF_SPV_FUNCTIONS) {
        uint32_t operand = can_be_bypassed(shrink, inst) ? operand_of_same_type(shrink, inst, shrink->variant) : 0;

        if (operand && sf_shrink_take(shrink, inst, 0))
            sf_shrink_replace(shrink, inst, operand);
    }
}

/* A load becomes what its block last stored to the same pointer, or else to the same variable. */
void sf_shrink_forward_stores(struct sf_shrink *shrink)
{
    struct sf_map stored = {0};

    sf_spv_for_insts (inst, shrink->module, SF_SPV_FUNCTIONS) {
        bool initialises = inst->opcode == SPV_OP_VARIABLE;
        uint32_t pointer = initialises ? inst->id : sf_spv_operand(inst, 0);

        if (inst->opcode == SPV_OP_LABEL)
            stored = (struct sf_map){0};
        if (inst->opcode != SPV_OP_STORE && inst->opcode != SPV_OP_LOAD && !initialises)
            continue;

        const struct sf_spv_inst *variable = sf_shrink_base_variable(shrink, pointer);
        uint32_t base = variable ? variable->id : pointer;

        if (inst->opcode != SPV_OP_LOAD) {
            uint32_t value = sf_spv_operand(inst, 1), type = sf_spv_type_of(shrink->module, value);

            sf_map_set(shrink->arena, &stored, sf_pair(pointer, type), value);
            sf_map_set(shrink->arena, &stored, sf_pair(base, type), value);
            continue;
        }

        uint32_t value = (uint32_t)sf_map_get(&stored, sf_pair(pointer, inst->type));

        value = value ? value : (uint32_t)sf_map_get(&stored, sf_pair(base, inst->type));
        if (value && !(inst->mark & SF_MARK_UNUSED) && sf_shrink_take(shrink, inst, 0))
            sf_shrink_replace(shrink, inst, value);
    }
}

enum { ANCESTOR_LIMIT = 48, OFFER_LIMIT = 3 };

static bool lists(const struct sf_spv_inst *const *insts, uint32_t count, const struct sf_spv_inst *inst)
{
    for (uint32_t i = 0; i < count; i++)
        if (insts[i] == inst)
            return true;
    return false;
}

/* Offers the nearest values of its own type that an instruction is computed from. */
static void offer_ancestors(struct sf_shrink *shrink, struct sf_spv_inst *inst)
{
    const struct sf_spv_inst *ancestors[ANCESTOR_LIMIT] = {inst};
    uint32_t count = 1, offers = 0;

    for (uint32_t next = 0; next < count; next++) {
        sf_spv_for_ids (i, ancestors[next]) {
            const struct sf_spv_inst *operand = sf_spv_def(shrink->module, ancestors[next]->operands[i]);

            if (!operand || operand->section != SF_SPV_FUNCTIONS || operand->opcode == SPV_OP_FUNCTION ||
                count == ANCESTOR_LIMIT || lists(ancestors, count, operand))
                continue;
            ancestors[count++] = operand;
            if (operand->type == inst->type && offers++ < OFFER_LIMIT && sf_shrink_take(shrink, inst, operand->id))
                sf_shrink_replace(shrink, inst, operand->id);
        }
    }
}

/* Also offers the function's first value of the type, which is often an input that a compiler cannot fold. */
void sf_shrink_values_to_earlier(struct sf_shrink *shrink)
{
    struct sf_map first_of_type = {0};

    sf_spv_for_insts (inst, shrink->module, SF_SPV_FUNCTIONS) {
        if (inst->opcode == SPV_OP_FUNCTION)
            first_of_type = (struct sf_map){0};
        if (inst->opcode == SPV_OP_FUNCTION || !inst->type)
            continue;

        uint64_t *first = sf_map_slot(shrink->arena, &first_of_type, inst->type);

        if (!*first)
            *first = inst->id;
        else if (can_be_bypassed(shrink, inst) && sf_shrink_take(shrink, inst, 0))
            sf_shrink_replace(shrink, inst, (uint32_t)*first);
        if (can_be_bypassed(shrink, inst))
            offer_ancestors(shrink, inst);
    }
}

bool sf_shrink_is_handle(const struct sf_shrink *shrink, uint32_t type)
{
    uint32_t opcode = sf_spv_def_opcode(shrink->module, type);

    return opcode == SPV_OP_TYPE_IMAGE || opcode == SPV_OP_TYPE_SAMPLER || opcode == SPV_OP_TYPE_SAMPLED_IMAGE ||
           opcode == SPV_OP_TYPE_ACCELERATION_STRUCTURE_KHR;
}

/* Pointers and handles have no constants, so the simplest source of one is a variable of its own. */
void sf_shrink_values_to_variables(struct sf_shrink *shrink)
{
    struct sf_spv_module *module = shrink->module;

    sf_spv_for_insts (inst, module, SF_SPV_FUNCTIONS) {
        if (!can_be_bypassed(shrink, inst) || inst->opcode == SPV_OP_VARIABLE)
            continue;
        if (sf_spv_pointee(module, inst->type)) {
            if (sf_shrink_take(shrink, inst, 0))
                sf_shrink_replace(shrink, inst, sf_shrink_variable(shrink, inst->type, inst));
        } else if (sf_shrink_is_handle(shrink, inst->type) && inst->opcode != SPV_OP_LOAD &&
                   sf_shrink_take(shrink, inst, 0)) {
            uint32_t pointer = sf_spv_pointer_type(module, SPV_STORAGE_CLASS_UNIFORM_CONSTANT, inst->type);

            sf_spv_rewrite(module, inst, SPV_OP_LOAD, SF_SPV_OPERANDS(sf_shrink_variable(shrink, pointer, inst)));
        }
    }
}

/* No driver owes anything for an undefined handle, so this is only for a user who asks for the universal rules. */
void sf_shrink_undefine_handles(struct sf_shrink *shrink)
{
    const struct sf_options *options = shrink->edit->options;

    if (!options->env_given || options->env->api != SF_API_UNIVERSAL)
        return;
    sf_spv_for_insts (inst, shrink->module, SF_SPV_FUNCTIONS)
        if (inst->opcode == SPV_OP_LOAD && sf_shrink_is_handle(shrink, inst->type) && sf_shrink_take(shrink, inst, 0))
            sf_shrink_replace(shrink, inst, sf_spv_intern(shrink->module, SPV_OP_UNDEF, inst->type, NULL, 0));
}
