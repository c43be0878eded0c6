/* A logical pointer has no bits, so a compiler must be able to tell what it points to. Only a few instructions make or
 * take one. With variable pointers some more do, and then what they may point to is restricted. */
#include "core/spirv/rules/phases.h"

static bool makes_variable_pointer(const struct inst *inst)
{
    switch (inst->opcode) {
    case SPV_OP_SELECT:
    case SPV_OP_PHI:
    case SPV_OP_FUNCTION_CALL:
    case SPV_OP_PTR_ACCESS_CHAIN:
    case SPV_OP_UNTYPED_PTR_ACCESS_CHAIN_KHR:
    case SPV_OP_LOAD:
    case SPV_OP_CONSTANT_NULL:
        return true;
    default:
        return false;
    }
}

static bool makes_fixed_pointer(const struct inst *inst)
{
    switch (inst->opcode) {
    case SPV_OP_VARIABLE:
    case SPV_OP_ACCESS_CHAIN:
    case SPV_OP_IN_BOUNDS_ACCESS_CHAIN:
    case SPV_OP_FUNCTION_PARAMETER:
    case SPV_OP_IMAGE_TEXEL_POINTER:
    case SPV_OP_COPY_OBJECT:
    case SPV_OP_UNDEF:
    case SPV_OP_POISON_KHR:
    case SPV_OP_UNTYPED_VARIABLE_KHR:
    case SPV_OP_UNTYPED_ACCESS_CHAIN_KHR:
    case SPV_OP_UNTYPED_IN_BOUNDS_ACCESS_CHAIN_KHR:
    case SPV_OP_UNTYPED_IMAGE_TEXEL_POINTER_EXT:
    case SPV_OP_BUFFER_POINTER_EXT:
    case SPV_OP_RAW_ACCESS_CHAIN_NV:
    case SPV_OP_ALLOCATE_NODE_PAYLOADS_AMDX:
    case SPV_OP_CONSTANT_FUNCTION_POINTER_INTEL:
        return true;
    default:
        return false;
    }
}

/* An instruction that wants a number or an address has its own rule against such a pointer. These are the ones that
 * take any type. */
static void check_operand(struct checker *checker, const struct inst *pointer, const struct use *use)
{
    const struct inst *user = use->user;
    uint32_t storage_class = pointer->type->operands[0];

    if (user->opcode == SPV_OP_RETURN_VALUE || (user->opcode == SPV_OP_STORE && use->index == 1)) {
        if (!has_variable_pointers(checker, storage_class) &&
            !(user->opcode == SPV_OP_RETURN_VALUE && user->function->inst->broken))
            report(checker, RULE_POINTER_LOGICAL_USE, user,
                   "%%%u points into %s storage, so it cannot be variable here", pointer->id,
                   storage_class_name(storage_class));
    } else if ((user->entry->instruction_class == SPV_CLASS_COMPOSITE && user->opcode != SPV_OP_COPY_OBJECT) ||
               user->opcode == SPV_OP_BITCAST || user->entry->instruction_class == SPV_CLASS_CONSTANT_CREATION) {
        if (user->opcode != SPV_OP_SPEC_CONSTANT_OP)
            report(checker, RULE_POINTER_LOGICAL_USE, user, "%s cannot take the logical pointer %%%u", name_of(user),
                   pointer->id);
    }
}

/* Where any instruction may make a pointer, it still takes an access chain or a copy to reach memory through it. */
static void check_direct_accesses(struct checker *checker, const struct inst *pointer)
{
    if (checker->addressing_model != SPV_ADDRESSING_MODEL_LOGICAL || makes_fixed_pointer(pointer) ||
        (makes_variable_pointer(pointer) && has_capability(checker, SPV_CAPABILITY_VARIABLE_POINTERS_STORAGE_BUFFER)))
        return;
    for (const struct use *use = pointer->broken ? NULL : pointer->uses; use; use = use->next)
        if ((use->user->opcode == SPV_OP_LOAD || use->user->opcode == SPV_OP_STORE) && use->index == 0)
            report(checker, RULE_POINTER_LOGICAL_USE, use->user, "cannot go straight through a pointer that %s made",
                   name_of(pointer));
}

void sf_spv_check_pointer_use(struct checker *checker, const struct inst *inst)
{
    uint32_t storage_class = inst->type->operands[0];

    if (relaxes_pointers(checker) || inst->opcode == SPV_OP_SPEC_CONSTANT_OP)
        check_direct_accesses(checker, inst);
    if (relaxes_pointers(checker))
        return;
    if (makes_variable_pointer(inst) || inst->opcode == SPV_OP_FUNCTION) {
        if (!has_variable_pointers(checker, storage_class))
            report(checker, RULE_POINTER_LOGICAL_RESULT, inst, "pointers into %s storage cannot be variable here",
                   storage_class_name(storage_class));
    } else if (!makes_fixed_pointer(inst) && inst->opcode != SPV_OP_SPEC_CONSTANT_OP) {
        report(checker, RULE_POINTER_LOGICAL_RESULT, inst, "%s cannot make a logical pointer", name_of(inst));
    }
    for (const struct use *use = inst->broken ? NULL : inst->uses; use; use = use->next)
        check_operand(checker, inst, use);
}

/* What a pointer may be. For a function it is what that returns. It only ever grows, which bounds the work. */
struct provenance {
    const struct inst *variable; /* one that it may point into */
    bool several;                /* it may point into another too */
    bool is_variable, in_matrix;
};

struct node {
    struct provenance value;
    struct provenance held; /* of the pointers that are stored through this one, where it is a root */
    bool queued;
};

struct analysis {
    struct checker *checker;
    struct node *nodes; /* per instruction */
    inst_vec pending;
};

static struct node *node_of(const struct analysis *analysis, const struct inst *inst)
{
    return &analysis->nodes[exists(inst) ? inst - analysis->checker->insts : 0];
}

static void enqueue(struct analysis *analysis, const struct inst *inst)
{
    if (!node_of(analysis, inst)->queued)
        sf_vec_push(analysis->checker->arena, &analysis->pending, inst);
    node_of(analysis, inst)->queued = true;
}

static void flow(struct analysis *analysis, struct provenance from, const struct inst *inst, bool held)
{
    struct provenance *to = held ? &node_of(analysis, inst)->held : &node_of(analysis, inst)->value;
    struct provenance joined = {to->variable ? to->variable : from.variable,
                                to->several || from.several ||
                                    (to->variable && from.variable && to->variable != from.variable),
                                to->is_variable || from.is_variable, to->in_matrix || from.in_matrix};

    if (joined.variable == to->variable && joined.several == to->several && joined.is_variable == to->is_variable &&
        joined.in_matrix == to->in_matrix)
        return;
    *to = joined;
    enqueue(analysis, inst);
}

/* The type that a chain leads to, and whether it passes into a matrix. */
static const struct inst *follow_chain(const struct checker *checker, const struct inst *inst, bool *enters_matrix)
{
    bool untyped = is_untyped_chain(inst);
    const struct inst *type = untyped ? operand(checker, inst, 0) : operand_type(checker, inst, 0)->element;

    for (uint32_t i = 1u + untyped + is_pointer_chain(inst); i < inst->count; i++) {
        uint64_t member = 0;

        *enters_matrix |= type->opcode == SPV_OP_TYPE_MATRIX;
        int_value(operand(checker, inst, i), &member);
        type = is_struct(type) ? operand(checker, type, (uint32_t)member) : type->element;
    }
    return type;
}

static const struct inst *parameter_of(const struct checker *checker, const struct inst *call, uint32_t index)
{
    const struct inst *parameter = operand(checker, call, 0);

    while (index)
        index -= (++parameter)->opcode == SPV_OP_FUNCTION_PARAMETER;
    return parameter;
}

static void flow_to_user(struct analysis *analysis, const struct inst *inst, const struct use *use)
{
    const struct checker *checker = analysis->checker;
    const struct inst *user = use->user;
    struct node node = *node_of(analysis, inst);

    if (user->opcode == SPV_OP_FUNCTION_CALL) {
        const struct inst *receiver = use->index ? parameter_of(checker, user, use->index) : user;

        flow(analysis, node.value, receiver, false);
        flow(analysis, node.held, receiver, true);
    } else if (user->opcode == SPV_OP_RETURN_VALUE) {
        flow(analysis, node.value, user->function->inst, false);
    } else if (user->opcode == SPV_OP_STORE && use->index == 1) {
        flow(analysis, node.value, operand(checker, user, 0)->root, true);
    } else if (!is_logical_pointer(user->type)) {
        return;
    } else if (is_variable(user)) {
        flow(analysis, node.value, user, true);
    } else if (user->opcode == SPV_OP_LOAD) {
        flow(analysis, node.held, user, false);
    } else if (user->opcode != SPV_OP_BUFFER_POINTER_EXT) {
        flow(analysis, node.value, user, false);
        flow(analysis, node.held, user, true);
    }
}

/* An untyped pointer shows what it points to only by where it comes from and how it is used. */
static void check_untyped(struct checker *checker, const struct inst *inst)
{
    for (uint32_t i = 0; (inst->opcode == SPV_OP_SELECT || inst->opcode == SPV_OP_PHI) && i < inst->count; i++)
        if (is_variable(operand(checker, inst, i)) && is_block_array(data_type_of(checker, operand(checker, inst, i))))
            report(checker, RULE_POINTER_VARIABLE, inst, "a variable pointer cannot point to an array of blocks");
    for (const struct use *use = inst->uses; use; use = use->next) {
        const struct inst *user = use->user;
        const struct inst *moved = user->opcode == SPV_OP_STORE ? operand_type(checker, user, 1) : user->type;

        if ((user->opcode == SPV_OP_LOAD || user->opcode == SPV_OP_STORE) && moved->contents & HOLDS_MATRIX)
            report(checker, RULE_POINTER_VARIABLE, user, "accesses a matrix through the variable pointer %%%u",
                   inst->id);
    }
}

static void check_variable_pointer(struct checker *checker, const struct inst *inst, struct provenance provenance)
{
    const struct inst *pointee = inst->type->element;

    if (is_untyped_chain(inst))
        pointee = follow_chain(checker, inst, &provenance.in_matrix);
    if (is_untyped_pointer(inst->type))
        check_untyped(checker, inst);
    if (is_block_array(pointee))
        report(checker, RULE_POINTER_VARIABLE, inst, "a variable pointer cannot point to an array of blocks");
    else if (pointee->contents & HOLDS_MATRIX || provenance.in_matrix)
        report(checker, RULE_POINTER_VARIABLE, inst, "a variable pointer cannot point to or into a matrix");
    else if (provenance.several && !has_capability(checker, SPV_CAPABILITY_VARIABLE_POINTERS) &&
             (inst->opcode == SPV_OP_SELECT || inst->opcode == SPV_OP_PHI))
        report(checker, RULE_POINTER_VARIABLE, inst, "choosing between buffers needs the capability VariablePointers");
    for (const struct use *use = inst->uses; use; use = use->next)
        if (use->user->opcode == SPV_OP_ARRAY_LENGTH || use->user->opcode == SPV_OP_UNTYPED_ARRAY_LENGTH_KHR)
            report(checker, RULE_POINTER_VARIABLE, use->user, "%%%u is a variable pointer, so its buffer is not known",
                   inst->id);
}

void sf_spv_check_variable_pointers(struct checker *checker)
{
    /* The analysis trusts calls and chains to be well typed. */
    if (!has_capability(checker, SPV_CAPABILITY_VARIABLE_POINTERS_STORAGE_BUFFER) || relaxes_pointers(checker) ||
        checker->report->error_count)
        return;

    struct analysis analysis = {checker, SF_NEW_ARRAY(checker->arena, struct node, checker->inst_count + 1)};

    for_each_inst (inst, checker) {
        struct provenance own = {is_variable(inst) ? inst : NULL, false, makes_variable_pointer(inst), false};

        if (!is_logical_pointer(inst->type))
            continue;
        if (is_typed_chain(inst) || is_untyped_chain(inst))
            follow_chain(checker, inst, &own.in_matrix);
        flow(&analysis, own, inst, false);
    }
    while (analysis.pending.count) {
        const struct inst *inst = sf_vec_pop(&analysis.pending);

        node_of(&analysis, inst)->queued = false;
        for (const struct use *use = inst->uses; use; use = use->next)
            flow_to_user(&analysis, inst, use);
    }
    for_each_inst (inst, checker)
        if (node_of(&analysis, inst)->value.is_variable && inst->opcode != SPV_OP_FUNCTION &&
            !checker->report->error_count)
            check_variable_pointer(checker, inst, node_of(&analysis, inst)->value);
}
