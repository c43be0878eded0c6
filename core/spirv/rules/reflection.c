/* NonSemantic.ClspvReflection. The grammar's name for an operand says what it must be. */
#include "core/spirv/rules/values.h"

enum { FIRST_ARGUMENT = 2, VERSION_WITH_KERNEL_FLAGS = 5 };

static uint32_t first_version_with(uint32_t number)
{
    /* The last instruction of each version. */
    static const uint32_t last_numbers[] = {SPV_CLSPV_PROPERTY_REQUIRED_WORKGROUP_SIZE,
                                            SPV_CLSPV_SPEC_CONSTANT_SUBGROUP_MAX_SIZE,
                                            SPV_CLSPV_IMAGE_ARGUMENT_INFO_CHANNEL_DATA_TYPE_UNIFORM,
                                            SPV_CLSPV_ARGUMENT_UNIFORM_TEXEL_BUFFER,
                                            SPV_CLSPV_PRINTF_BUFFER_POINTER_PUSH_CONSTANT,
                                            SPV_CLSPV_NORMALIZED_SAMPLER_MASK_PUSH_CONSTANT};
    uint32_t version = 1;

    while (version <= SF_COUNT(last_numbers) && number > last_numbers[version - 1])
        version++;
    return version;
}

static bool is_one_of(const char *name, const char *const *names)
{
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names;
}

static bool is_sibling(const struct inst *inst, const struct inst *other, enum spv_clspv number)
{
    return other->opcode == SPV_OP_EXT_INST && literal(other, 0) == inst->operands[0] && literal(other, 1) == number;
}

/* NULL when the operand is what it must be; otherwise what that is. */
static const char *unmet_need(const struct checker *checker, const struct inst *inst, uint32_t index)
{
    static const char *const strings[] = {"Name", "Type Name", "Attributes", "Data", "FormatString", NULL};
    static const char *const kernels[] = {"Kernel", "Decl", NULL};
    const char *name = sf_spv_operand_name(inst, index);
    const struct inst *value = operand(checker, inst, index);

    if (is_one_of(name, strings))
        return value->opcode == SPV_OP_STRING ? NULL : "an OpString";
    if (is_one_of(name, kernels))
        return is_sibling(inst, value, SPV_CLSPV_KERNEL) ? NULL : "a Kernel of the same import";
    if (strcmp(name, "ArgInfo") == 0)
        return is_sibling(inst, value, SPV_CLSPV_ARGUMENT_INFO) ? NULL : "an ArgumentInfo of the same import";
    if (strcmp(name, "Variable") == 0)
        return is_variable(value) ? NULL : "a variable";
    return value->opcode == SPV_OP_CONSTANT && sf_spv_type_is(checker, value->type, UINT32)
               ? NULL
               : "a 32-bit unsigned OpConstant";
}

/* Of the string at an operand, which is read once however many kernels share it. */
static uint32_t hash_of_name(struct checker *checker, const struct inst *inst, uint32_t index)
{
    uint64_t *known = memo_slot(checker, RULE_REFLECTION_OPERAND, (uint32_t)(inst - checker->insts), 0);

    if (!*known)
        *known = sf_hash(sf_bytes_of(operand_string(checker, inst, index))) | 1;
    return (uint32_t)(*known >> 32);
}

static uint64_t *entry_point_named(struct checker *checker, uint32_t function, const struct inst *inst, uint32_t index)
{
    return memo_slot(checker, RULE_REFLECTION_KERNEL, function, hash_of_name(checker, inst, index));
}

static void check_kernel(struct checker *checker, const struct inst *inst)
{
    const struct inst *function = operand(checker, inst, FIRST_ARGUMENT),
                      *name = operand(checker, inst, FIRST_ARGUMENT + 1);
    bool first_kernel = !(*memo_slot(checker, RULE_REFLECTION_KERNEL, 0, 0))++;

    if (first_kernel)
        sf_vec_for (entry_point, &checker->entry_points)
            *entry_point_named(checker, literal(entry_point->inst, 1), entry_point->inst, 2) = 1;
    if (function->opcode != SPV_OP_FUNCTION || !function->function || function->function->entry_models != MODEL_COMPUTE)
        report(checker, RULE_REFLECTION_KERNEL, inst, "%%%u is not a GLCompute entry point alone", function->id);
    else if (name->opcode == SPV_OP_STRING && !*entry_point_named(checker, function->id, name, 0))
        report(checker, RULE_REFLECTION_KERNEL, inst, "no entry point of %%%u has the name %%%u", function->id,
               name->id);
}

void sf_spv_check_reflection(struct checker *checker, const struct inst *inst)
{
    uint32_t number = inst->operands[1], version = sf_spv_set_version(checker, operand(checker, inst, 0));
    bool kernel = number == SPV_CLSPV_KERNEL;
    uint32_t needed =
        kernel && inst->count > FIRST_ARGUMENT + 2 ? VERSION_WITH_KERNEL_FLAGS : first_version_with(number);
    const struct sf_spv_entry *entry = sf_spv_by_value(&sf_spv_sets[SPV_SET_CLSPV], number);

    if (!sf_spv_expect_result(checker, RULE_REFLECTION_OPERAND, inst, OPAQUE(VOID)) || !entry)
        return;

    /* Later versions may add operands. */
    uint32_t known =
        number == SPV_CLSPV_PRINTF_INFO ? inst->count : SF_MIN(inst->count, FIRST_ARGUMENT + entry->operand_count);

    if (version && version < needed)
        report(checker, RULE_EXTENDED_SET_VERSION, inst, "takes version %u of its set, but version %u is imported",
               needed, version);
    for (uint32_t i = FIRST_ARGUMENT + kernel; i < known; i++) {
        const char *need = unmet_need(checker, inst, i);

        if (need)
            report(checker, RULE_REFLECTION_OPERAND, inst, "%s must be %s", sf_spv_operand_name(inst, i), need);
    }
    if (kernel)
        check_kernel(checker, inst);
}
