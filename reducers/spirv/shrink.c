/* Recording edits, and mending the module after them. */
#include "reducers/spirv/shrink.h"

bool sf_shrink_take(struct sf_shrink *shrink, const struct sf_spv_inst *inst, uint32_t detail)
{
    uint64_t key = sf_mix(sf_pair(inst->id, inst->opcode)) + detail;

    for (uint32_t i = 0; !inst->id && i < inst->count; i++)
        key = sf_mix(key) + inst->operands[i];

    uint64_t repeat = (*sf_map_slot(shrink->arena, &shrink->site_keys, key))++;

    return sf_take_site(shrink->edit, (sf_mix(key) + 2 * repeat) | 1);
}

void sf_shrink_remove(struct sf_spv_inst *inst)
{
    inst->mark |= SF_MARK_DOOMED;
    if (inst->opcode != SPV_OP_FUNCTION)
        return;
    for (inst = inst->next; inst && inst->opcode != SPV_OP_FUNCTION; inst = inst->next) {
        inst->mark |= SF_MARK_DOOMED;
        if (inst->opcode == SPV_OP_FUNCTION_END)
            break;
    }
}

uint32_t sf_shrink_resolve(const struct sf_shrink *shrink, uint32_t id)
{
    for (uint32_t next; (next = (uint32_t)sf_map_get(&shrink->replacements, id));)
        id = next;
    return id;
}

void sf_shrink_replace(struct sf_shrink *shrink, struct sf_spv_inst *inst, uint32_t replacement)
{
    inst->mark |= SF_MARK_DOOMED;
    replacement = sf_shrink_resolve(shrink, replacement);
    /* Pointing only at the end of a chain, and never at itself, keeps the map free of cycles. */
    if (inst->id && replacement != inst->id)
        sf_map_set(shrink->arena, &shrink->replacements, inst->id, replacement);
}

static uint32_t unless_doomed(const struct sf_shrink *shrink, uint32_t id)
{
    return sf_shrink_doomed(sf_spv_def(shrink->module, id)) ? 0 : id;
}

uint32_t sf_shrink_zero(struct sf_shrink *shrink, uint32_t type)
{
    if (!sf_shrink_is_data(shrink, type) || !unless_doomed(shrink, type))
        return 0;
    if (sf_spv_shape_of(shrink->module, type).lanes == 1)
        return unless_doomed(shrink, sf_spv_constant(shrink->module, type, 0));
    return unless_doomed(shrink, sf_spv_intern(shrink->module, SPV_OP_CONSTANT_NULL, type, NULL, 0));
}

uint32_t sf_shrink_one(struct sf_shrink *shrink, uint32_t type)
{
    struct sf_spv_shape shape = sf_spv_shape_of(shrink->module, type);

    if (!shape.opcode)
        return 0;
    return unless_doomed(shrink, sf_spv_constant(shrink->module, type, sf_shrink_bits_of_one(shape)));
}

uint64_t sf_shrink_bits_of_one(struct sf_spv_shape shape)
{
    if (shape.opcode != SPV_OP_TYPE_FLOAT)
        return 1;
    return shape.width == 64 ? 0x3ff0000000000000u : (shape.width == 32 ? 0x3f800000u : 0x3c00u);
}

struct sf_spv_inst *sf_shrink_enclosing(struct sf_spv_inst *inst, uint32_t opcode)
{
    while (inst && inst->opcode != opcode)
        inst = inst->previous;
    return inst;
}

struct sf_spv_inst *sf_shrink_start_of_code(struct sf_spv_inst *function)
{
    struct sf_spv_inst *inst = function;

    while (inst && inst->opcode != SPV_OP_LABEL && inst->opcode != SPV_OP_FUNCTION_END)
        inst = inst->next;
    if (!inst || inst->opcode != SPV_OP_LABEL)
        return NULL;

    struct sf_spv_inst *last = inst;

    for (; inst && !sf_spv_is_terminator(inst->opcode); inst = inst->next)
        if (inst->opcode == SPV_OP_VARIABLE)
            last = inst;
    return last->next;
}

uint32_t sf_shrink_interface_start(const struct sf_spv_inst *entry_point)
{
    /* A damaged one may end before its name. */
    return sf_spv_next_id(entry_point, SF_MIN(entry_point->count, 2));
}

uint32_t sf_shrink_variable(struct sf_shrink *shrink, uint32_t pointer_type, struct sf_spv_inst *user)
{
    struct sf_spv_module *module = shrink->module;
    uint32_t storage = sf_spv_operand(sf_spv_def(module, pointer_type), 0);

    if (!sf_spv_pointee(module, pointer_type))
        return 0;
    if (storage == SPV_STORAGE_CLASS_FUNCTION) {
        struct sf_spv_inst *start = sf_shrink_start_of_code(sf_shrink_enclosing(user, SPV_OP_FUNCTION));

        return start ? sf_spv_emit(sf_spv_before(module, start), SPV_OP_VARIABLE, pointer_type, &storage, 1) : 0;
    }

    uint32_t variable = sf_spv_emit(sf_spv_at_end(module, SF_SPV_GLOBALS), SPV_OP_VARIABLE, pointer_type, &storage, 1);

    if (module->version >= SF_VERSION(1, 4) || storage == SPV_STORAGE_CLASS_INPUT ||
        storage == SPV_STORAGE_CLASS_OUTPUT)
        sf_spv_for_insts (entry_point, module, SF_SPV_ENTRY_POINTS)
            if (entry_point->opcode == SPV_OP_ENTRY_POINT)
                sf_spv_append_operands(module, entry_point, &variable, 1);
    return variable;
}

/* The first operand of a list whose items can simply be left out; the count when there is none. */
static uint32_t start_of_list(const struct sf_spv_inst *inst)
{
    if (inst->opcode == SPV_OP_ENTRY_POINT)
        return sf_shrink_interface_start(inst);
    return inst->opcode == SPV_OP_GROUP_DECORATE || inst->opcode == SPV_OP_GROUP_MEMBER_DECORATE ? 1 : inst->count;
}

static bool is_gone(const struct sf_shrink *shrink, uint32_t id)
{
    return sf_shrink_doomed(sf_spv_def(shrink->module, id));
}

static void prune_list(struct sf_shrink *shrink, struct sf_spv_inst *inst)
{
    uint32_t stride = inst->opcode == SPV_OP_GROUP_MEMBER_DECORATE ? 2 : 1;
    uint32_t kept = start_of_list(inst);

    for (uint32_t i = kept; i < inst->count; i++)
        if (is_gone(shrink, inst->operands[i]) && sf_spv_kind_is_id(inst->kinds[i]))
            i += stride - 1;
        else
            inst->operands[kept++] = inst->operands[i];
    sf_spv_erase_operands(shrink->module, inst, kept, UINT32_MAX);
}

/* False when the instruction cannot do without something that went. */
static bool mend_references(struct sf_shrink *shrink, struct sf_spv_inst *inst)
{
    if (sf_shrink_describes(inst) && is_gone(shrink, inst->operands[0]))
        return false;
    prune_list(shrink, inst);
    inst->type = sf_shrink_resolve(shrink, inst->type);
    if (is_gone(shrink, inst->type))
        return false;
    sf_spv_for_ids (i, inst) {
        uint32_t id = sf_shrink_resolve(shrink, inst->operands[i]);
        const struct sf_spv_inst *definition = sf_spv_def(shrink->module, id);

        if (sf_shrink_doomed(definition)) {
            /* A new constant would come too late for a declaration. */
            if (inst->section != SF_SPV_FUNCTIONS || definition->opcode == SPV_OP_FUNCTION)
                return false;
            id = sf_shrink_zero(shrink, sf_shrink_resolve(shrink, definition->type));
            if (!id)
                return false;
        }
        inst->operands[i] = id;
    }
    return true;
}

void sf_shrink_mend(struct sf_shrink *shrink)
{
    /* Only forward references need another round, so a few are enough for any module that is not built to defeat it. */
    enum { ROUND_LIMIT = 16 };
    bool changed = true;

    for (unsigned round = 0; changed && round < ROUND_LIMIT; round++) {
        changed = false;
        sf_spv_for_module (inst, shrink->module) {
            if (sf_shrink_doomed(inst) || mend_references(shrink, inst))
                continue;
            if (sf_spv_is_terminator(inst->opcode))
                sf_spv_rewrite(shrink->module, inst, SPV_OP_UNREACHABLE, NULL, 0);
            else
                sf_shrink_remove(inst);
            changed |= inst->id != 0;
        }
    }
    sf_spv_for_module (inst, shrink->module)
        if (sf_shrink_doomed(inst))
            sf_spv_remove(shrink->module, inst);
    shrink->replacements = (struct sf_map){0};
}
