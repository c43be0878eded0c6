/* Conversions between numbers, pointers and handles. */
#include "core/spirv/rules/values.h"

static const struct family conversion = NUMERIC_FAMILY(CONVERSION);

#define HANDLE (INT | BITS_32 | BITS_64 | LANES_1 | LANES_2)

/* clang-format off */
static const struct row casts[] = {
    {SPV_OP_CONVERT_PTR_TO_U,                        UINT | SCALAR,                      {POINTER}},
    {SPV_OP_CONVERT_U_TO_PTR,                        POINTER,                            {INT | SCALAR}},
    {SPV_OP_PTR_CAST_TO_GENERIC,                     IN(GENERIC_STORAGE),                {IN(SPECIFIC_STORAGE)}},
    {SPV_OP_GENERIC_CAST_TO_PTR,                     IN(SPECIFIC_STORAGE),               {IN(GENERIC_STORAGE)}},
    {SPV_OP_GENERIC_CAST_TO_PTR_EXPLICIT,            IN(SPECIFIC_STORAGE),               {IN(GENERIC_STORAGE)}},
    {SPV_OP_CONVERT_U_TO_ACCELERATION_STRUCTURE_KHR, OPAQUE(ACCELERATION_STRUCTURE_KHR), {UINT | BITS_32 | BITS_64}},
    {SPV_OP_CONVERT_U_TO_IMAGE_NV,                   OPAQUE(IMAGE),                      {HANDLE}},
    {SPV_OP_CONVERT_U_TO_SAMPLER_NV,                 OPAQUE(SAMPLER),                    {HANDLE}},
    {SPV_OP_CONVERT_U_TO_SAMPLED_IMAGE_NV,           OPAQUE(SAMPLED_IMAGE),              {HANDLE}},
    {SPV_OP_CONVERT_IMAGE_TO_UNV,                    HANDLE,                             {OPAQUE(IMAGE)}},
    {SPV_OP_CONVERT_SAMPLER_TO_UNV,                  HANDLE,                             {OPAQUE(SAMPLER)}},
    {SPV_OP_CONVERT_SAMPLED_IMAGE_TO_UNV,            HANDLE,                             {OPAQUE(SAMPLED_IMAGE)}},
};
/* clang-format on */

static bool check_address(struct checker *checker, const struct inst *inst, const struct inst *pointer,
                          const struct inst *integer)
{
    if (checker->addressing_model == SPV_ADDRESSING_MODEL_LOGICAL)
        return report(checker, RULE_CONVERSION_PHYSICAL_POINTER, inst,
                      "converts between a pointer and an integer, but the addressing model is Logical");
    if (checker->addressing_model != SPV_ADDRESSING_MODEL_PHYSICAL_STORAGE_BUFFER64)
        return true;
    if (storage_class_of(pointer) != SPV_STORAGE_CLASS_PHYSICAL_STORAGE_BUFFER)
        return report(checker, RULE_CONVERSION_PHYSICAL_POINTER, inst,
                      "the pointer is %s, but only PhysicalStorageBuffer pointers have addresses here",
                      sf_spv_describe(checker, pointer));
    return !checker->vulkan || integer->width == 64 ||
           report(checker, RULE_CONVERSION_VULKAN_ADDRESS_WIDTH, inst, "the address has %u bits, but must have 64",
                  integer->width);
}

/* SPV_INTEL_masked_gather_scatter has vectors of pointers, which convert lane by lane. */
static void check_address_vector(struct checker *checker, const struct inst *inst, const struct inst *pointers,
                                 const struct inst *integers)
{
    if (!is_vector(pointers) || !is_pointer(pointers->element) || !is_ints(integers) ||
        pointers->lanes != integers->lanes)
        report(checker, RULE_CONVERSION_OPERAND_TYPE, inst,
               "converts between %s and %s, but needs a pointer for each integer", sf_spv_describe(checker, pointers),
               sf_spv_describe(checker, integers));
    else
        check_address(checker, inst, pointers->element, integers);
}

static void check_cast(struct checker *checker, const struct inst *inst)
{
    const struct inst *result = inst->type, *source = operand_type(checker, inst, 0);

    if (inst->opcode == SPV_OP_CONVERT_PTR_TO_U) {
        check_address(checker, inst, source, result);
    } else if (inst->opcode == SPV_OP_CONVERT_U_TO_PTR) {
        check_address(checker, inst, result, source);
    } else if (inst->opcode == SPV_OP_CONVERT_U_TO_ACCELERATION_STRUCTURE_KHR) {
        if (source->width * source->lanes != 64)
            report(checker, RULE_CONVERSION_OPERAND_WIDTH, inst, "the address is %s, but must have 64 bits in all",
                   sf_spv_describe(checker, source));
    } else if (is_pointer(result)) {
        if (result->element != source->element)
            report(checker, RULE_CONVERSION_GENERIC_CAST, inst, "casts %s to %s, but must keep the pointee",
                   sf_spv_describe(checker, source), sf_spv_describe(checker, result));
        if (inst->count > 1 && inst->operands[1] != storage_class_of(result))
            report(checker, RULE_CONVERSION_GENERIC_CAST, inst, "casts to %s, but the result is %s",
                   sf_spv_enumerant_name(SPV_KIND_STORAGE_CLASS, inst->operands[1]), sf_spv_describe(checker, result));
    }
}

static void check_pointer_bitcast(struct checker *checker, const struct inst *inst, const struct inst *pointer,
                                  const struct inst *other)
{
    bool vectors = version_at_least(checker, 1, 5) || has_extension(checker, SPV_EXTENSION_KHR_PHYSICAL_STORAGE_BUFFER);

    if (is_pointer(other)) {
        if (storage_class_of(pointer) != storage_class_of(other))
            report(checker, RULE_CONVERSION_POINTER_BITCAST, inst, "casts %s to %s, but must keep the storage class",
                   sf_spv_describe(checker, other), sf_spv_describe(checker, pointer));
    } else if (!is_int(other) && !(vectors && is_ints(other) && other->width == 32)) {
        report(checker, RULE_CONVERSION_POINTER_BITCAST, inst,
               "casts between a pointer and %s, which must be a pointer or an integer scalar%s",
               sf_spv_describe(checker, other), vectors ? ", or a vector of 32-bit integers" : "");
    }
}

static bool changes_width_only(uint32_t opcode)
{
    return opcode == SPV_OP_U_CONVERT || opcode == SPV_OP_S_CONVERT || opcode == SPV_OP_F_CONVERT;
}

bool sf_spv_check_conversion(struct checker *checker, const struct inst *inst)
{
    const struct sf_spv_signature *signature = sf_spv_signature(inst->opcode);
    const struct inst *result = inst->type, *source = operand_type(checker, inst, 0);

    if (is_vector(result) && has_capability(checker, SPV_CAPABILITY_MASKED_GATHER_SCATTER_INTEL) &&
        (inst->opcode == SPV_OP_CONVERT_PTR_TO_U || inst->opcode == SPV_OP_CONVERT_U_TO_PTR)) {
        bool to_pointers = inst->opcode == SPV_OP_CONVERT_U_TO_PTR;

        check_address_vector(checker, inst, to_pointers ? result : source, to_pointers ? source : result);
        return true;
    }
    if (!signature) {
        const struct row *row = find_row(casts, inst->opcode);

        if (row && sf_spv_check_row(checker, inst, &conversion, row))
            check_cast(checker, inst);
        return row != NULL;
    }
    if (inst->opcode == SPV_OP_BITCAST && is_pointer(result))
        check_pointer_bitcast(checker, inst, result, source);
    else if (inst->opcode == SPV_OP_BITCAST && is_pointer(source))
        check_pointer_bitcast(checker, inst, source, result);
    else if (sf_spv_check_signature(checker, inst, &conversion, signature) &&
             is_cooperative_matrix(source) != is_cooperative_matrix(result))
        report(checker, RULE_CONVERSION_OPERAND_TYPE, inst, "a cooperative matrix converts only to another");
    if (!changes_width_only(inst->opcode) && (is_limited(checker, result) || is_limited(checker, source)))
        report(checker, RULE_CONVERSION_STORAGE_ONLY_TYPE, inst,
               "converts %s to %s, but the capabilities allow only a change of width for the narrow type",
               sf_spv_describe(checker, source), sf_spv_describe(checker, result));
    return true;
}
