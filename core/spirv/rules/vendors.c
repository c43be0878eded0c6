/* The few declarations from single-vendor extensions that have rules here: alias scopes, inline assembly and function
 * pointers. Any other such instruction is unsupported. */
#include "core/spirv/rules/phases.h"

static bool expect(struct checker *checker, const struct inst *inst, uint32_t index, uint32_t opcode)
{
    const struct inst *found = operand(checker, inst, index);

    return found->opcode == opcode || report(checker, RULE_VENDOR_OPERAND, inst, "%%%u is an %s, not an %s", found->id,
                                             name_of(found), sf_spv_opcode_name(opcode));
}

static void check_assembly_call(struct checker *checker, const struct inst *inst)
{
    const struct inst *type = operand(checker, operand(checker, inst, 0), 0);
    bool matches = type->count == inst->count && type->element == inst->type;

    for (uint32_t i = 1; matches && i < inst->count; i++)
        matches = operand(checker, type, i) == operand_type(checker, inst, i);
    if (expect(checker, inst, 0, SPV_OP_ASM_INTEL) && !matches)
        report(checker, RULE_VENDOR_OPERAND, inst, "the call does not match the assembly's type %%%u", type->id);
}

bool sf_spv_check_vendor(struct checker *checker, const struct inst *inst)
{
    switch (inst->opcode) {
    case SPV_OP_ALIAS_DOMAIN_DECL_INTEL:
    case SPV_OP_ASM_TARGET_INTEL:
        return true;
    case SPV_OP_ALIAS_SCOPE_DECL_INTEL:
        expect(checker, inst, 0, SPV_OP_ALIAS_DOMAIN_DECL_INTEL);
        return true;
    case SPV_OP_ALIAS_SCOPE_LIST_DECL_INTEL:
        for (uint32_t i = 0; i < inst->count; i++)
            expect(checker, inst, i, SPV_OP_ALIAS_SCOPE_DECL_INTEL);
        return true;
    case SPV_OP_ASM_INTEL:
        expect(checker, inst, 0, SPV_OP_TYPE_FUNCTION);
        expect(checker, inst, 1, SPV_OP_ASM_TARGET_INTEL);
        return true;
    case SPV_OP_ASM_CALL_INTEL:
        check_assembly_call(checker, inst);
        return true;
    case SPV_OP_CONSTANT_FUNCTION_POINTER_INTEL:
        if (expect(checker, inst, 0, SPV_OP_FUNCTION) &&
            inst->type->element != operand(checker, operand(checker, inst, 0), 1))
            report(checker, RULE_VENDOR_OPERAND, inst, "the result is not a pointer to the function's type");
        return true;
    default:
        return false;
    }
}
