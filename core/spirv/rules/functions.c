/* Functions agree with their types, calls agree with their functions, and linkage agrees with having a body. */
#include "core/spirv/rules/phases.h"

static bool is_imported(const struct inst *inst)
{
    const struct decoration *linkage = find_decoration(&inst->decorations, SPV_DECORATION_LINKAGE_ATTRIBUTES);

    return linkage && linkage->inst->operands[linkage->inst->count - 1] == SPV_LINKAGE_TYPE_IMPORT;
}

static bool check_declaration(struct checker *checker, const struct inst *inst)
{
    const struct inst *type = operand(checker, inst, 1);
    uint32_t parameters = 0;

    if (type->opcode != SPV_OP_TYPE_FUNCTION)
        return report(checker, RULE_FUNCTION_TYPE, inst, "%%%u is not a function type", type->id);
    if (type->element != inst->type)
        return report(checker, RULE_FUNCTION_TYPE, inst, "returns %s, but its type returns %s",
                      sf_spv_describe(checker, inst->type), sf_spv_describe(checker, type->element));
    for (const struct inst *next = inst + 1; next->block == SF_NO_NODE && next < inst->function->end; next++) {
        if (next->opcode != SPV_OP_FUNCTION_PARAMETER)
            continue;

        const struct inst *expected = operand(checker, type, ++parameters);

        if (exists(expected) && !next->broken && !next->type->broken && next->type != expected)
            report(checker, RULE_FUNCTION_PARAMETER, next, "is %s, but the function's type has %s",
                   sf_spv_describe(checker, next->type), sf_spv_describe(checker, expected));
    }
    if (parameters != type->count - 1u)
        return report(checker, RULE_FUNCTION_PARAMETER, inst, "has %u parameters, but its type has %u", parameters,
                      type->count - 1);
    if (is_imported(inst) != (inst->function->block_count == 0))
        return report(checker, RULE_FUNCTION_LINKAGE, inst,
                      is_imported(inst) ? "is imported, but has a body" : "has no body, but is not imported");
    if (inst->function->entry_models && has_decoration(inst, SPV_DECORATION_LINKAGE_ATTRIBUTES))
        return report(checker, RULE_FUNCTION_LINKAGE, inst, "is an entry point, but has linkage attributes");
    return true;
}

static bool check_pointer_argument(struct checker *checker, const struct inst *inst, const struct inst *argument)
{
    uint32_t storage_class = storage_class_of(argument->type);

    switch (storage_class) {
    case SPV_STORAGE_CLASS_UNIFORM_CONSTANT:
        return true;
    case SPV_STORAGE_CLASS_FUNCTION:
    case SPV_STORAGE_CLASS_PRIVATE:
    case SPV_STORAGE_CLASS_WORKGROUP:
    case SPV_STORAGE_CLASS_ATOMIC_COUNTER:
    case SPV_STORAGE_CLASS_TILE_IMAGE_EXT:
    case SPV_STORAGE_CLASS_TILE_ATTACHMENT_QCOM:
        break;
    default:
        if (!has_variable_pointers(checker, storage_class))
            return report(checker, RULE_FUNCTION_POINTER_ARGUMENT, inst, "%%%u points into %s storage, which %s",
                          argument->id, storage_class_name(storage_class),
                          storage_class == SPV_STORAGE_CLASS_STORAGE_BUFFER ? "needs variable pointers here"
                                                                            : "cannot be passed");
    }
    return is_variable(argument) || argument->opcode == SPV_OP_FUNCTION_PARAMETER ||
           has_variable_pointers(checker, storage_class) ||
           report(checker, RULE_FUNCTION_POINTER_ARGUMENT, inst, "%%%u is neither a variable nor a parameter",
                  argument->id);
}

static bool has_decorations_of(const struct decorations *given, const struct decorations *expected)
{
    for (const struct decoration *wanted = expected->first; wanted; wanted = wanted->next) {
        const struct decoration *found = find_decoration(given, wanted->kind);
        bool has_operand = wanted->operands < wanted->inst->operands + wanted->inst->count;

        if (!found || (has_operand && found->operands[0] != wanted->operands[0]))
            return false;
    }
    return true;
}

/* HLSL front ends pass a buffer's struct where a local copy's is due, and leave that for legalization. */
static bool awaits_legalization(struct checker *checker, const struct inst *given, const struct inst *expected)
{
    return has_option(checker, SF_BEFORE_HLSL_LEGALIZATION) && given->opcode == SPV_OP_TYPE_POINTER &&
           expected->opcode == SPV_OP_TYPE_POINTER && has_decorations_of(&given->decorations, &expected->decorations) &&
           has_decorations_of(&given->element->decorations, &expected->element->decorations) &&
           (given->element == expected->element || sf_spv_logically_match(checker, given->element, expected->element));
}

static bool check_call(struct checker *checker, const struct inst *inst)
{
    const struct inst *callee = operand(checker, inst, 0), *type = operand(checker, callee, 1);

    if (callee->opcode != SPV_OP_FUNCTION)
        return report(checker, RULE_FUNCTION_CALL, inst, "%%%u is an %s, not a function", callee->id, name_of(callee));
    if (type->opcode != SPV_OP_TYPE_FUNCTION || type->broken || type->element != callee->type)
        return false;
    if (callee->function->entry_models)
        return report(checker, RULE_FUNCTION_CALL, inst, "%%%u is an entry point", callee->id);
    if (inst->type != callee->type)
        return report(checker, RULE_FUNCTION_CALL, inst, "the result is %s, but the function returns %s",
                      sf_spv_describe(checker, inst->type), sf_spv_describe(checker, callee->type));
    if (inst->count != type->count)
        return report(checker, RULE_FUNCTION_CALL, inst, "passes %u arguments, but the function takes %u",
                      inst->count - 1, type->count - 1);
    for (uint32_t i = 1; i < inst->count; i++) {
        const struct inst *argument = operand(checker, inst, i), *expected = operand(checker, type, i);

        if (argument->type != expected && !awaits_legalization(checker, argument->type, expected))
            return report(checker, RULE_FUNCTION_CALL, inst, "argument %u is %s, not %s", i - 1,
                          sf_spv_describe(checker, argument->type), sf_spv_describe(checker, expected));
        if (is_logical_pointer(expected) && !relaxes_pointers(checker))
            check_pointer_argument(checker, inst, argument);
    }
    return true;
}

bool sf_spv_check_function(struct checker *checker, const struct inst *inst)
{
    if (inst->opcode == SPV_OP_FUNCTION)
        check_declaration(checker, inst);
    else if (inst->opcode == SPV_OP_FUNCTION_CALL)
        check_call(checker, inst);
    return inst->opcode <= SPV_OP_FUNCTION_CALL;
}

void sf_spv_check_recursion(struct checker *checker)
{
    struct visit {
        const struct function *caller;
        uint32_t next_call;
        enum { UNSEEN, ON_STACK, DONE } state;
    };

    if (!checker->vulkan || checker->functions.count < 2)
        return;

    struct visit *visits = SF_NEW_ARRAY(checker->arena, struct visit, checker->functions.count);

    sf_vec_for (entry_point, &checker->entry_points) {
        for (const struct function *current = entry_point->function; current;) {
            struct visit *visit = &visits[current->index];

            if (visit->state == DONE)
                break;
            visit->state = visit->next_call < current->calls.count ? ON_STACK : DONE;
            if (visit->state == DONE) {
                current = visit->caller;
                continue;
            }

            const struct inst *call = current->calls.data[visit->next_call++];
            const struct function *callee = operand(checker, call, 0)->function;

            if (visits[callee->index].state == ON_STACK)
                report(checker, RULE_FUNCTION_RECURSION, call, "%%%u is already running here", callee->inst->id);
            if (visits[callee->index].state == UNSEEN) {
                visits[callee->index].caller = current;
                current = callee;
            }
        }
    }
}
