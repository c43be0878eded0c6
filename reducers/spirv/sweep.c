/* What the module's effects depend on, before an edit and after it. */
#include "reducers/spirv/shrink.h"

enum { POINTER_DEPTH_LIMIT = 64 };

struct sf_spv_inst *sf_shrink_base_variable(const struct sf_shrink *shrink, uint32_t pointer)
{
    for (unsigned depth = 0; depth < POINTER_DEPTH_LIMIT; depth++) {
        struct sf_spv_inst *inst = sf_spv_def(shrink->module, pointer);

        if (!inst || inst->opcode == SPV_OP_VARIABLE)
            return inst;
        if (inst->opcode != SPV_OP_ACCESS_CHAIN && inst->opcode != SPV_OP_IN_BOUNDS_ACCESS_CHAIN &&
            inst->opcode != SPV_OP_COPY_OBJECT)
            break;
        pointer = sf_spv_operand(inst, 0);
    }
    return NULL;
}

static bool is_local(const struct sf_spv_inst *variable)
{
    uint32_t storage = sf_spv_operand(variable, 0);

    return storage == SPV_STORAGE_CLASS_FUNCTION || storage == SPV_STORAGE_CLASS_PRIVATE;
}

enum sf_role sf_shrink_role(const struct sf_shrink *shrink, const struct sf_spv_inst *inst)
{
    switch (inst->opcode) {
    case SPV_OP_FUNCTION:
    case SPV_OP_FUNCTION_PARAMETER:
    case SPV_OP_FUNCTION_END:
    case SPV_OP_LABEL:
    case SPV_OP_SELECTION_MERGE:
    case SPV_OP_LOOP_MERGE:
        return SF_ROLE_STRUCTURE;
    case SPV_OP_STORE:
    case SPV_OP_COPY_MEMORY:
        return is_local(sf_shrink_base_variable(shrink, sf_spv_operand(inst, 0))) ? SF_ROLE_LOCAL_STORE
                                                                                  : SF_ROLE_EFFECT;
    case SPV_OP_FUNCTION_CALL:
        return SF_ROLE_EFFECT;
    default:
        if (sf_spv_is_terminator(inst->opcode))
            return SF_ROLE_STRUCTURE;
        if (!inst->id || !inst->entry || inst->entry->instruction_class == SPV_CLASS_ATOMIC ||
            sf_spv_def_opcode(shrink->module, inst->type) == SPV_OP_TYPE_VOID)
            return SF_ROLE_EFFECT;
        return SF_ROLE_VALUE;
    }
}

bool sf_shrink_describes(const struct sf_spv_inst *inst)
{
    return sf_spv_describes_target(inst) ||
           (inst->count && (inst->opcode == SPV_OP_TYPE_FORWARD_POINTER || inst->opcode == SPV_OP_EXECUTION_MODE ||
                            inst->opcode == SPV_OP_EXECUTION_MODE_ID));
}

struct walk {
    struct sf_shrink *shrink;
    sf_inst_vec pending;
    /* The stores to each local variable, as linked lists of positions in `stores`, from 1. */
    sf_inst_vec stores;
    sf_u32_vec earlier_store;
    struct sf_map last_store;
};

static void reach(struct walk *walk, struct sf_spv_inst *inst)
{
    if (inst && !(inst->mark & SF_MARK_REACHED)) {
        inst->mark |= SF_MARK_REACHED;
        sf_vec_push(walk->shrink->arena, &walk->pending, inst);
    }
}

static void mark_used(struct walk *walk __attribute__((unused)), struct sf_spv_inst *inst)
{
    if (inst)
        inst->mark &= ~(uint32_t)SF_MARK_UNUSED;
}

/* Visits what an instruction keeps alive. Any word that was not understood may be an id. */
static void visit_needs(struct walk *walk, const struct sf_spv_inst *inst,
                        void (*visit)(struct walk *walk, struct sf_spv_inst *needed))
{
    const struct sf_spv_module *module = walk->shrink->module;
    uint32_t end = inst->opcode == SPV_OP_ENTRY_POINT ? sf_shrink_interface_start(inst) : inst->count;

    visit(walk, sf_spv_def(module, inst->type));
    for (uint32_t i = sf_shrink_describes(inst); i < end; i++)
        if (inst->kinds[i] == SPV_KIND_NONE || sf_spv_kind_is_id(inst->kinds[i]))
            visit(walk, sf_spv_def(module, inst->operands[i]));
}

static bool is_root(const struct sf_shrink *shrink, const struct sf_spv_inst *inst, uint32_t kept_marks, bool all_code)
{
    enum sf_role role = sf_shrink_role(shrink, inst);

    if (role == SF_ROLE_STRUCTURE || role == SF_ROLE_EFFECT || (inst->mark & kept_marks & SF_MARK_UNUSED))
        return true;
    if (role == SF_ROLE_VALUE && !sf_shrink_is_data(shrink, inst->type))
        return false;
    return all_code || (inst->mark & kept_marks);
}

/* Sets SF_MARK_REACHED. Code with one of `kept_marks` counts as needed. */
static void find_needed(struct sf_shrink *shrink, uint32_t kept_marks, bool all_code)
{
    struct walk walk = {shrink};
    bool in_function = false;

    sf_spv_for_module (inst, shrink->module) {
        inst->mark &= ~(uint32_t)SF_MARK_REACHED;
        in_function |= inst->opcode == SPV_OP_FUNCTION;
        if (inst->opcode == SPV_OP_FUNCTION ? all_code || (inst->mark & SF_MARK_UNUSED)
                                            : !in_function && (!inst->id || (inst->mark & SF_MARK_UNUSED)))
            reach(&walk, inst);
        in_function &= inst->opcode != SPV_OP_FUNCTION_END;
        if (inst->section == SF_SPV_FUNCTIONS && sf_shrink_role(shrink, inst) == SF_ROLE_LOCAL_STORE) {
            uint64_t *last =
                sf_map_slot(shrink->arena, &walk.last_store, sf_shrink_base_variable(shrink, inst->operands[0])->id);

            sf_vec_push(shrink->arena, &walk.stores, inst);
            sf_vec_push(shrink->arena, &walk.earlier_store, (uint32_t)*last);
            *last = walk.stores.count;
        }
    }
    while (walk.pending.count) {
        struct sf_spv_inst *inst = sf_vec_pop(&walk.pending);

        visit_needs(&walk, inst, reach);
        if (inst->opcode == SPV_OP_VARIABLE && walk.stores.count)
            for (uint64_t at = sf_map_get(&walk.last_store, inst->id); at; at = walk.earlier_store.data[at - 1])
                reach(&walk, walk.stores.data[at - 1]);
        if (inst->opcode == SPV_OP_FUNCTION)
            for (inst = inst->next; inst && inst->opcode != SPV_OP_FUNCTION; inst = inst->next)
                if (is_root(shrink, inst, kept_marks, all_code))
                    reach(&walk, inst);
    }
}

static bool declares_data(const struct sf_shrink *shrink, const struct sf_spv_inst *inst)
{
    switch (inst->opcode) {
    case SPV_OP_TYPE_BOOL:
    case SPV_OP_TYPE_INT:
    case SPV_OP_TYPE_FLOAT:
        return true;
    case SPV_OP_TYPE_VECTOR:
    case SPV_OP_TYPE_MATRIX:
    case SPV_OP_TYPE_ARRAY:
    case SPV_OP_TYPE_COOPERATIVE_MATRIX_KHR:
        return sf_shrink_is_data(shrink, sf_spv_operand(inst, 0));
    case SPV_OP_TYPE_STRUCT:
        for (uint32_t i = 0; i < inst->count; i++)
            if (!sf_shrink_is_data(shrink, inst->operands[i]))
                return false;
        return true;
    default:
        return false;
    }
}

void sf_shrink_survey(struct sf_shrink *shrink)
{
    struct walk walk = {shrink};

    sf_spv_for_module (inst, shrink->module)
        inst->mark = (inst->id ? SF_MARK_UNUSED : 0) | (declares_data(shrink, inst) ? SF_MARK_DATA : 0);
    sf_spv_for_module (inst, shrink->module)
        visit_needs(&walk, inst, mark_used);
    find_needed(shrink, 0, false);
    sf_spv_for_insts (inst, shrink->module, SF_SPV_FUNCTIONS)
        if (!(inst->mark & SF_MARK_REACHED))
            inst->mark |= SF_MARK_DEAD;
}

void sf_shrink_sweep(struct sf_shrink *shrink, enum sf_sweep sweep)
{
    if (sweep == SF_SWEEP_NOTHING)
        return;
    find_needed(shrink, SF_MARK_UNUSED | SF_MARK_DEAD, sweep == SF_SWEEP_DECLARATIONS);
    sf_spv_for_module (inst, shrink->module)
        if (!(inst->mark & SF_MARK_REACHED))
            inst->mark |= SF_MARK_DOOMED;
    sf_shrink_mend(shrink);
}
