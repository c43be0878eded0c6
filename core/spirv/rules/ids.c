/* Every id that is used is defined, ahead of the use unless the operand may refer forward, and is the right sort of
 * thing: a type where a type is due, and a value where a value is. This links instructions to their types and uses. */
#include "core/spirv/rules/phases.h"

static bool debug_may_refer_forward(const struct inst *inst, uint32_t index)
{
    /* After the set and the instruction: a function's definition, and a composite's members. */
    enum { FUNCTION_OPERAND = 11, FIRST_MEMBER = 10 };

    if (inst->set != SPV_SET_DEBUG_INFO && inst->set != SPV_SET_OPENCL_DEBUG)
        return false;
    if (inst->operands[1] == SPV_OPENCL_DEBUG_DEBUG_FUNCTION)
        return index == FUNCTION_OPERAND;
    return inst->operands[1] == SPV_OPENCL_DEBUG_DEBUG_TYPE_COMPOSITE &&
           index >= FIRST_MEMBER + (uint32_t)(inst->set == SPV_SET_OPENCL_DEBUG);
}

static bool may_refer_forward(const struct inst *inst, uint32_t index, const struct inst *target)
{
    if (inst->is_type)
        return target->forward_declared && target != inst;
    switch (inst->opcode) {
    case SPV_OP_NAME:
    case SPV_OP_MEMBER_NAME:
    case SPV_OP_DECORATE:
    case SPV_OP_DECORATE_ID:
    case SPV_OP_DECORATE_STRING:
    case SPV_OP_MEMBER_DECORATE:
    case SPV_OP_MEMBER_DECORATE_ID_EXT:
    case SPV_OP_MEMBER_DECORATE_STRING:
    case SPV_OP_ENTRY_POINT:
    case SPV_OP_EXECUTION_MODE:
    case SPV_OP_EXECUTION_MODE_ID:
    case SPV_OP_TYPE_FORWARD_POINTER:
    case SPV_OP_SELECTION_MERGE:
    case SPV_OP_LOOP_MERGE:
    case SPV_OP_BRANCH:
    case SPV_OP_PHI:
    case SPV_OP_CONDITIONAL_ENTRY_POINT_INTEL:
    case SPV_OP_CONDITIONAL_CAPABILITY_INTEL:
    case SPV_OP_CONDITIONAL_EXTENSION_INTEL:
        return true;
    case SPV_OP_GROUP_DECORATE:
    case SPV_OP_GROUP_MEMBER_DECORATE:
    case SPV_OP_BRANCH_CONDITIONAL:
    case SPV_OP_SWITCH:
        return index > 0;
    case SPV_OP_GRAPH_ENTRY_POINT_ARM:
        return index == 0;
    case SPV_OP_EXT_INST_WITH_FORWARD_REFS_KHR:
        return index > 0 && is_non_semantic(inst);
    case SPV_OP_EXT_INST:
        return debug_may_refer_forward(inst, index);
    default:
        /* Whether the instruction may name a function at all is the function's rule. */
        return target->opcode == SPV_OP_FUNCTION;
    }
}

/* Whether ids other than values may be operands: types, labels, strings and the like. */
static bool takes_more_than_values(const struct inst *inst, uint32_t index)
{
    switch (inst->entry->instruction_class) {
    case SPV_CLASS_ANNOTATION:
    case SPV_CLASS_DEBUG:
    case SPV_CLASS_EXTENSION:
    case SPV_CLASS_TYPE_DECLARATION:
        return true;
    default:
        break;
    }
    switch (inst->opcode) {
    case SPV_OP_SELECTION_MERGE:
    case SPV_OP_LOOP_MERGE:
    case SPV_OP_BRANCH:
    case SPV_OP_FUNCTION:
    case SPV_OP_COOPERATIVE_MATRIX_LENGTH_KHR:
    case SPV_OP_COOPERATIVE_MATRIX_LENGTH_NV:
    case SPV_OP_CONSTANT_SIZE_OF_EXT:
    case SPV_OP_SIZE_OF:
    case SPV_OP_ASM_INTEL:
    case SPV_OP_ALIAS_DOMAIN_DECL_INTEL:
    case SPV_OP_ALIAS_SCOPE_DECL_INTEL:
    case SPV_OP_ALIAS_SCOPE_LIST_DECL_INTEL:
    case SPV_OP_CONDITIONAL_COPY_OBJECT_INTEL:
        return true;
    case SPV_OP_BRANCH_CONDITIONAL:
    case SPV_OP_SWITCH:
        return index > 0;
    case SPV_OP_PHI:
        return index % 2;
    case SPV_OP_UNTYPED_VARIABLE_KHR:
        return index == 1;
    case SPV_OP_EXECUTION_MODE_ID:
        return index == 2 && inst->operands[1] == SPV_EXECUTION_MODE_FP_FAST_MATH_DEFAULT;
    case SPV_OP_SPEC_CONSTANT_OP:
        return inst->operands[0] == SPV_OP_COOPERATIVE_MATRIX_LENGTH_KHR ||
               inst->operands[0] == SPV_OP_COOPERATIVE_MATRIX_LENGTH_NV ||
               (index == 1 && inst->operands[0] >= SPV_OP_UNTYPED_ACCESS_CHAIN_KHR);
    case SPV_OP_UNTYPED_ARRAY_LENGTH_KHR:
    case SPV_OP_UNTYPED_IMAGE_TEXEL_POINTER_EXT:
    case SPV_OP_UNTYPED_VARIABLE_LENGTH_ARRAY_INTEL:
    case SPV_OP_ABORT_KHR:
        return index == 0;
    default:
        return inst->is_type || (index == 0 && is_untyped_chain(inst));
    }
}

static bool is_alias_scope(const struct inst *inst)
{
    return inst->opcode == SPV_OP_ALIAS_SCOPE_LIST_DECL_INTEL;
}

static bool may_name_function(const struct inst *inst, uint32_t index)
{
    switch (inst->opcode) {
    case SPV_OP_FUNCTION_CALL:
    case SPV_OP_ENTRY_POINT:
    case SPV_OP_EXECUTION_MODE:
    case SPV_OP_EXECUTION_MODE_ID:
        return index == (inst->opcode == SPV_OP_ENTRY_POINT);
    case SPV_OP_NAME:
    case SPV_OP_DECORATE:
    case SPV_OP_DECORATE_ID:
    case SPV_OP_DECORATE_STRING:
    case SPV_OP_GROUP_DECORATE:
    case SPV_OP_CONDITIONAL_ENTRY_POINT_INTEL:
    case SPV_OP_ENQUEUE_KERNEL:
    case SPV_OP_GET_KERNEL_N_DRANGE_SUB_GROUP_COUNT:
    case SPV_OP_GET_KERNEL_N_DRANGE_MAX_SUB_GROUP_SIZE:
    case SPV_OP_GET_KERNEL_WORK_GROUP_SIZE:
    case SPV_OP_GET_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
    case SPV_OP_GET_KERNEL_LOCAL_SIZE_FOR_SUBGROUP_COUNT:
    case SPV_OP_GET_KERNEL_MAX_NUM_SUBGROUPS:
    case SPV_OP_COOPERATIVE_MATRIX_PER_ELEMENT_OP_EXT:
    case SPV_OP_COOPERATIVE_MATRIX_REDUCE_EXT:
    case SPV_OP_COOPERATIVE_MATRIX_LOAD_TENSOR_NV:
    case SPV_OP_CONSTANT_FUNCTION_POINTER_INTEL:
    case SPV_OP_TASK_SEQUENCE_CREATE_ALTERA:
        return true;
    default:
        return is_non_semantic(inst) || (is_extended(inst) && is_debug_set(inst->set));
    }
}

/* All but the common case, which is an earlier value. */
static void check_unusual_operand(struct checker *checker, const struct inst *inst, uint32_t index,
                                  const struct inst *target)
{
    uint32_t id = inst->operands[index];

    /* A third of all instructions are these, and their target may be anything. */
    if (inst->opcode == SPV_OP_NAME || (inst->opcode == SPV_OP_DECORATE && index == 0))
        return;
    if (target >= inst && !may_refer_forward(inst, index, target))
        report(checker, RULE_ID_FORWARD, inst, "uses %%%u ahead of its definition", id);
    else if (target->opcode == SPV_OP_FUNCTION && !may_name_function(inst, index))
        report(checker, RULE_ID_FUNCTION, inst, "%%%u is a function, which %s cannot take there", id, name_of(inst));
    else if (!target->entry->has_type && !takes_more_than_values(inst, index) && !is_alias_scope(target))
        report(checker, RULE_ID_VALUE, inst, "a value is due, but %%%u is an %s", id, name_of(target));
    else if (is_non_semantic(target) && !is_non_semantic(inst) && inst->entry->instruction_class != SPV_CLASS_DEBUG &&
             inst->entry->instruction_class != SPV_CLASS_ANNOTATION)
        report(checker, RULE_ID_NON_SEMANTIC, inst, "%%%u is non-semantic, so only such instructions may use it", id);
}

/* One missing definition is one error, however many instructions use it. */
static void report_undefined(struct checker *checker, struct inst *inst, uint32_t id)
{
    if (!(*memo_slot(checker, RULE_ID_DEFINED, id, 0))++)
        report(checker, RULE_ID_DEFINED, inst, "%%%u is not defined", id);
    inst->broken = true;
}

static struct use *add_use(struct use *use, struct inst *target, const struct inst *user, uint32_t index)
{
    *use = (struct use){target->uses, user, index};
    target->uses = use;
    return use + 1;
}

static struct use *resolve_type(struct checker *checker, struct inst *inst, struct use *free_use)
{
    uint32_t id = inst->operands[-1 - inst->entry->has_result];
    const struct inst *type = def(checker, id);

    if (!exists(type)) {
        report_undefined(checker, inst, id);
    } else if (!type->is_type) {
        report(checker, RULE_ID_TYPE, inst, "the result type %%%u is an %s, not a type", id, name_of(type));
    } else if (type > inst) {
        report(checker, RULE_ID_FORWARD, inst, "uses the type %%%u ahead of its definition", id);
    } else {
        inst->type = type;
        return add_use(free_use, writable(checker, type), inst, UINT32_MAX);
    }
    return free_use;
}

static void find_root(const struct checker *checker, struct inst *inst)
{
    if (is_typed_chain(inst) || inst->opcode == SPV_OP_COPY_OBJECT || inst->opcode == SPV_OP_RAW_ACCESS_CHAIN_NV)
        inst->root = operand(checker, inst, 0)->root;
    else if (is_untyped_chain(inst))
        inst->root = operand(checker, inst, 1)->root;
}

static void check_refers_forward(struct checker *checker, const struct inst *inst)
{
    for (uint32_t i = 2; is_non_semantic(inst) && i < inst->count; i++)
        if (operand(checker, inst, i) >= inst)
            return;
    report(checker, RULE_ID_FORWARD, inst, "this opcode is for non-semantic instructions that refer forward");
}

void sf_spv_resolve_ids(struct checker *checker)
{
    struct use *free_use = sf_alloc_uninitialised(checker->arena, checker->word_count, sizeof *free_use);

    for_each_inst (inst, checker) {
        const uint32_t *operands = inst->operands;
        const uint8_t *kinds = checker->kinds + (operands - checker->words);

        if (inst->entry->has_type)
            free_use = resolve_type(checker, inst, free_use);
        for (uint32_t i = 0, count = inst->count; i < count; i++) {
            if (!sf_spv_kind_is_id(kinds[i]))
                continue;

            const struct inst *target = def(checker, operands[i]);

            if (!exists(target)) {
                report_undefined(checker, inst, inst->operands[i]);
                continue;
            }
            free_use = add_use(free_use, writable(checker, target), inst, i);
            if (target >= inst || !exists(target->type) || target->opcode == SPV_OP_FUNCTION || target->set)
                check_unusual_operand(checker, inst, i, target);
        }
        if (inst->broken)
            continue;
        if (inst->opcode == SPV_OP_TYPE_FORWARD_POINTER)
            writable(checker, operand(checker, inst, 0))->forward_declared = true;
        else if (inst->opcode == SPV_OP_EXT_INST_WITH_FORWARD_REFS_KHR)
            check_refers_forward(checker, inst);
        else if (is_pointer(inst->type))
            find_root(checker, inst);
    }
}
