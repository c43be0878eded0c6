#include "core/spirv/signatures.h"
#include "fuzzers/mutate/spirv/edit.h"

static const struct sf_spv_signature *signature_of(struct sf_spv_operation operation)
{
    return operation.is_glsl ? sf_spv_glsl_signature(operation.number) : sf_spv_signature(operation.number);
}

/* Interpolation takes a pointer, and derivatives need a fragment shader. */
static bool works_anywhere(struct sf_spv_operation operation)
{
    if (operation.is_glsl)
        return operation.number < SPV_GLSL_INTERPOLATE_AT_CENTROID || operation.number > SPV_GLSL_INTERPOLATE_AT_OFFSET;

    const struct sf_spv_entry *entry = sf_spv_opcode(operation.number);

    for (uint32_t i = 0; i < entry->capability_count; i++)
        if (entry->capabilities[i] == SPV_CAPABILITY_SHADER || entry->capabilities[i] == SPV_CAPABILITY_MATRIX)
            return entry->instruction_class != SPV_CLASS_DERIVATIVE;
    return entry->capability_count == 0;
}

/* Limits that the signatures leave out: Vulkan's on the bit-field instructions, and GLSL.std.450's on FindILsb, which
 * spirv-val does not enforce. */
static bool works_at_width(struct sf_spv_operation operation, uint32_t width)
{
    if (operation.is_glsl)
        return operation.number != SPV_GLSL_FIND_I_LSB || width == 32;
    return operation.number < SPV_OP_BIT_FIELD_INSERT || operation.number > SPV_OP_BIT_COUNT || width == 32;
}

bool sf_spv_operation_of(const struct sf_spv_module *module, const struct sf_spv_inst *inst,
                         struct sf_spv_operation *operation)
{
    bool extended = inst->opcode == SPV_OP_EXT_INST;

    *operation = (struct sf_spv_operation){extended ? sf_spv_operand(inst, 1) : inst->opcode, extended};
    if (!inst->entry || inst->section != SF_SPV_FUNCTIONS || !signature_of(*operation))
        return false;
    return inst->count == sf_spv_signature_arity(signature_of(*operation)) + (extended ? 2 : 0) &&
           (!extended || sf_spv_imported_set(module, inst->operands[0]) == SPV_SET_GLSL);
}

bool sf_spv_pick_operation(struct sf_spv_edit *edit, uint32_t result_type, const uint32_t *values, uint32_t count,
                           struct sf_spv_operation *operation)
{
    struct sf_spv_numeric result = sf_spv_numeric_of(edit->module, result_type), operands[SF_SPV_SIGNATURE_OPERANDS];
    struct sf_spv_operation fitting[SF_SPV_SIGNATURE_LIMIT];
    bool glsl_first = !sf_spv_declares_capability(edit->module, SPV_CAPABILITY_KERNEL) && sf_chance(edit->choices, 35);
    uint32_t found = 0;

    if (count == 0 || count > SF_COUNT(operands))
        return false;
    for (uint32_t i = 0; i < count; i++)
        operands[i] = sf_spv_numeric_of(edit->module, sf_spv_type_of(edit->module, values[i]));
    for (int is_glsl = glsl_first; is_glsl >= 0 && !found; is_glsl--) {
        for (uint32_t number = 0; number < SF_SPV_SIGNATURE_LIMIT; number++) {
            struct sf_spv_operation candidate = {number, is_glsl};
            const struct sf_spv_signature *signature = signature_of(candidate);

            if (signature && sf_spv_signature_accepts(signature, result, operands, count) &&
                works_anywhere(candidate) && works_at_width(candidate, operands[0].width))
                fitting[found++] = candidate;
        }
    }
    if (found)
        *operation = fitting[sf_choose(edit->choices, found)];
    return found;
}

/* A divisor of zero, or a shift past the width, would leave the run nothing to compare. */
static uint32_t defined_second_operand(struct sf_spv_edit *edit, uint32_t opcode, uint32_t result_type, uint32_t value)
{
    uint32_t type = sf_spv_type_of(edit->module, value), width = sf_spv_shape_of(edit->module, result_type).width;
    bool divides = opcode == SPV_OP_U_DIV || opcode == SPV_OP_S_DIV || opcode == SPV_OP_U_MOD ||
                   opcode == SPV_OP_S_REM || opcode == SPV_OP_S_MOD;
    bool shifts = opcode >= SPV_OP_SHIFT_RIGHT_LOGICAL && opcode <= SPV_OP_SHIFT_LEFT_LOGICAL;
    uint64_t bits;

    if ((!divides && !shifts) || sf_spv_shape_of(edit->module, type).opcode != SPV_OP_TYPE_INT || width < 8 ||
        width > 64)
        return value;

    uint64_t most = shifts ? width - 1 : sf_bit_mask(width - 1);

    if (sf_spv_constant_bits(edit->module, value, &bits))
        return bits >= divides && bits <= most ? value : sf_spv_constant(edit->module, type, (bits & most) | divides);
    value = EMIT(edit, SPV_OP_BITWISE_AND, type, value, sf_spv_constant(edit->module, type, most));
    return shifts ? value : EMIT(edit, SPV_OP_BITWISE_OR, type, value, sf_spv_constant(edit->module, type, 1));
}

uint32_t sf_spv_emit_operation(struct sf_spv_edit *edit, struct sf_spv_operation operation, uint32_t type,
                               const uint32_t *values, uint32_t count)
{
    uint32_t operands[2 + SF_SPV_SIGNATURE_OPERANDS] = {0, operation.number};

    if (!operation.is_glsl && count == 2)
        return EMIT(edit, operation.number, type, values[0],
                    defined_second_operand(edit, operation.number, type, values[1]));
    if (!operation.is_glsl)
        return sf_spv_emit(edit->cursor, operation.number, type, values, count);
    operands[0] = sf_spv_import(edit->module, "GLSL.std.450");
    memcpy(operands + 2, values, count * sizeof *values);
    return sf_spv_emit(edit->cursor, SPV_OP_EXT_INST, type, operands, count + 2);
}
