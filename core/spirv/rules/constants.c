/* Constants, specialization constants and undefined values: each has a type that it can have, and parts to match. */
#include "core/spirv/rules/phases.h"

static bool report_type(struct checker *checker, const struct inst *inst, const char *expected)
{
    return report(checker, RULE_CONSTANT_TYPE, inst, "the type is %s, not %s", sf_spv_describe(checker, inst->type),
                  expected);
}

static bool check_number(struct checker *checker, const struct inst *inst)
{
    uint32_t used = inst->type->width % 32, top = inst->operands[inst->count - 1];
    uint32_t extended = top & (uint32_t)sf_bit_mask(used);

    if (used == 0)
        return true;
    if (inst->type->is_signed)
        extended = (uint32_t)sf_sign_extend(top, used);
    return top == extended || report(checker, RULE_BINARY_NUMBER, inst, "the word is 0x%08x, but %s extends to 0x%08x",
                                     top, sf_spv_describe(checker, inst->type), extended);
}

static bool is_specialized(const struct inst *inst)
{
    return inst->opcode == SPV_OP_SPEC_CONSTANT_COMPOSITE ||
           inst->opcode == SPV_OP_SPEC_CONSTANT_COMPOSITE_REPLICATE_EXT;
}

static bool check_constituent(struct checker *checker, const struct inst *inst, uint32_t index, const struct inst *type)
{
    const struct inst *part = operand(checker, inst, index);
    bool is_undefined = part->opcode == SPV_OP_UNDEF || part->opcode == SPV_OP_POISON_KHR;
    bool is_address = is_specialized(inst) && is_variable(part) && !is_logical_pointer(part->type);

    if (!is_undefined && !is_address && !sf_spv_is_constant(part->opcode))
        return report(checker, RULE_CONSTANT_CONSTITUENT, inst, "%%%u is an %s, not a constant", part->id,
                      name_of(part));
    if (!is_specialized(inst) && sf_spv_is_spec_constant(part->opcode))
        return report(checker, RULE_CONSTANT_CONSTITUENT, inst, "%%%u is specialized, but this constant is not",
                      part->id);
    return !type || part->type == type ||
           report(checker, RULE_CONSTANT_CONSTITUENT, inst, "constituent %u is %s, not %s", index,
                  sf_spv_describe(checker, part->type), sf_spv_describe(checker, type));
}

/* A tensor of rank above 1 is made of tensors of the next rank down, whose types need only have the right shape. */
static bool check_tensor(struct checker *checker, const struct inst *inst, bool replicates)
{
    const struct inst *type = inst->type, *shape = operand(checker, type, 2);
    uint64_t rank = 0, length, inner_rank, outer_size, inner_size;

    if (!exists(shape))
        return report_type(checker, inst, "a tensor with a shape");
    int_value(operand(checker, type, 1), &rank);
    if (!replicates && shape->opcode == SPV_OP_CONSTANT_COMPOSITE && int_value(operand(checker, shape, 0), &length) &&
        length != inst->count)
        return report(checker, RULE_CONSTANT_COUNT, inst, "has %u constituents, but the shape starts with %llu",
                      inst->count, (unsigned long long)length);
    for (uint32_t i = 0; i < inst->count; i++) {
        const struct inst *inner = operand_type(checker, inst, i), *inner_shape = operand(checker, inner, 2);
        bool fits = inner->opcode == SPV_OP_TYPE_TENSOR_ARM && inner->element == type->element && inner->count == 3 &&
                    (!int_value(operand(checker, inner, 1), &inner_rank) || inner_rank + 1 == rank);

        if (!check_constituent(checker, inst, i, rank == 1 ? type->element : NULL))
            return false;
        if (rank <= 1 || (i > 0 && inner == operand_type(checker, inst, i - 1)))
            continue;
        for (uint32_t axis = 1; fits && axis < shape->count; axis++)
            fits = !int_value(operand(checker, shape, axis), &outer_size) ||
                   !int_value(operand(checker, inner_shape, axis - 1), &inner_size) || outer_size == inner_size;
        if (!fits)
            return report(checker, RULE_CONSTANT_CONSTITUENT, inst, "constituent %u is not a slice of the tensor", i);
    }
    return true;
}

static bool check_composite(struct checker *checker, const struct inst *inst, bool replicates)
{
    const struct inst *type = inst->type;
    uint64_t count = inst->count;

    if (type->opcode == SPV_OP_TYPE_TENSOR_ARM)
        return check_tensor(checker, inst, replicates);
    if (is_struct(type))
        count = type->count;
    else if (is_cooperative_matrix(type))
        count = 1;
    else if (is_vector(type) || type->opcode == SPV_OP_TYPE_MATRIX)
        count = type->lanes ? type->lanes : count;
    else if (type->opcode == SPV_OP_TYPE_ARRAY)
        array_length(checker, type, &count);
    else
        return report_type(checker, inst, "a composite of known size");
    if (!replicates && count != inst->count)
        return report(checker, RULE_CONSTANT_COUNT, inst, "has %u constituents, but its type has %llu", inst->count,
                      (unsigned long long)count);
    for (uint32_t i = 0; i < (is_struct(type) ? type->count : inst->count); i++)
        if (!check_constituent(checker, inst, replicates ? 0 : i,
                               is_struct(type) ? operand(checker, type, i) : type->element))
            return false;
    return true;
}

static bool is_nullable(struct checker *checker, const struct inst *type)
{
    enum { NULLABLE = 1, NOT_NULLABLE };

    type = type->contents & HOLDS_RUNTIME_ARRAY ? type : without_arrays(type);
    switch (type->opcode) {
    case SPV_OP_TYPE_EVENT:
    case SPV_OP_TYPE_DEVICE_EVENT:
    case SPV_OP_TYPE_RESERVE_ID:
    case SPV_OP_TYPE_QUEUE:
    case SPV_OP_TYPE_MATRIX:
        return true;
    case SPV_OP_TYPE_TENSOR_ARM:
        return type->count == 3;
    case SPV_OP_TYPE_STRUCT:
        break;
    default:
        return is_pointer(type) ? type->operands[0] != SPV_STORAGE_CLASS_PHYSICAL_STORAGE_BUFFER
                                : type->scalar || is_vector(type) || is_cooperative_matrix(type);
    }

    uint64_t known = *memo_slot(checker, RULE_CONSTANT_TYPE, type->id, 0);
    bool nullable = true;

    if (known)
        return known == NULLABLE;
    if (type->struct_depth > DEEPEST_WALK) {
        sf_spv_unsupported(checker, type, "types nested this deep");
        return true;
    }
    for (uint32_t i = 0; nullable && i < type->count; i++)
        nullable = is_nullable(checker, operand(checker, type, i));
    *memo_slot(checker, RULE_CONSTANT_TYPE, type->id, 0) = nullable ? NULLABLE : NOT_NULLABLE;
    return nullable;
}

enum availability { NOT_AVAILABLE, IN_SHADERS, IN_KERNELS, EVERYWHERE };

static enum availability availability_of(const struct checker *checker, uint32_t opcode)
{
    /* clang-format off */
    static const struct {
        uint16_t first, last;
        enum availability availability;
    } ranges[] = {
        {SPV_OP_ACCESS_CHAIN,                  SPV_OP_PTR_ACCESS_CHAIN,                     IN_KERNELS},
        {SPV_OP_IN_BOUNDS_PTR_ACCESS_CHAIN,    SPV_OP_IN_BOUNDS_PTR_ACCESS_CHAIN,           IN_KERNELS},
        {SPV_OP_VECTOR_SHUFFLE,                SPV_OP_VECTOR_SHUFFLE,                       EVERYWHERE},
        {SPV_OP_COMPOSITE_EXTRACT,             SPV_OP_COMPOSITE_INSERT,                     EVERYWHERE},
        {SPV_OP_CONVERT_F_TO_U,                SPV_OP_U_CONVERT,                            IN_KERNELS},
        {SPV_OP_S_CONVERT,                     SPV_OP_F_CONVERT,                            EVERYWHERE},
        {SPV_OP_QUANTIZE_TO_F16,               SPV_OP_QUANTIZE_TO_F16,                      IN_SHADERS},
        {SPV_OP_CONVERT_PTR_TO_U,              SPV_OP_CONVERT_PTR_TO_U,                     IN_KERNELS},
        {SPV_OP_CONVERT_U_TO_PTR,              SPV_OP_GENERIC_CAST_TO_PTR,                  IN_KERNELS},
        {SPV_OP_BITCAST,                       SPV_OP_BITCAST,                              IN_KERNELS},
        {SPV_OP_S_NEGATE,                      SPV_OP_S_NEGATE,                             EVERYWHERE},
        {SPV_OP_I_ADD,                         SPV_OP_I_ADD,                                EVERYWHERE},
        {SPV_OP_I_SUB,                         SPV_OP_I_SUB,                                EVERYWHERE},
        {SPV_OP_I_MUL,                         SPV_OP_I_MUL,                                EVERYWHERE},
        {SPV_OP_U_DIV,                         SPV_OP_S_DIV,                                EVERYWHERE},
        {SPV_OP_U_MOD,                         SPV_OP_S_MOD,                                EVERYWHERE},
        {SPV_OP_F_NEGATE,                      SPV_OP_F_MOD,                                IN_KERNELS}, /* the rest */
        {SPV_OP_LOGICAL_EQUAL,                 SPV_OP_S_LESS_THAN_EQUAL,                    EVERYWHERE},
        {SPV_OP_SHIFT_RIGHT_LOGICAL,           SPV_OP_NOT,                                  EVERYWHERE},
        {SPV_OP_UNTYPED_ACCESS_CHAIN_KHR,      SPV_OP_UNTYPED_IN_BOUNDS_ACCESS_CHAIN_KHR,   IN_KERNELS},
        {SPV_OP_UNTYPED_PTR_ACCESS_CHAIN_KHR,  SPV_OP_UNTYPED_IN_BOUNDS_PTR_ACCESS_CHAIN_KHR, IN_KERNELS},
        {SPV_OP_COOPERATIVE_MATRIX_LENGTH_KHR, SPV_OP_COOPERATIVE_MATRIX_LENGTH_KHR,        EVERYWHERE},
        {SPV_OP_COOPERATIVE_MATRIX_LENGTH_NV,  SPV_OP_COOPERATIVE_MATRIX_LENGTH_NV,         EVERYWHERE},
    };
    /* clang-format on */

    if (opcode == SPV_OP_U_CONVERT &&
        (version_at_least(checker, 1, 4) || has_extension(checker, EXTENSION_AMD_GPU_SHADER_INT16)))
        return EVERYWHERE;
    for (size_t i = 0; i < SF_COUNT(ranges); i++)
        if (opcode >= ranges[i].first && opcode <= ranges[i].last)
            return ranges[i].availability;
    return NOT_AVAILABLE;
}

/* For the moment, the instruction becomes the one that it names, so that the same rules judge both. */
static void check_as_operation(struct checker *checker, struct inst *inst)
{
    const struct sf_spv_entry *entry = inst->entry;

    inst->entry = sf_spv_opcode(inst->operands[0]);
    inst->opcode = (uint16_t)inst->operands[0];
    inst->operands++;
    inst->count--;
    if (!sf_spv_check_pointer(checker, inst) && !sf_spv_check_value(checker, inst))
        sf_spv_unsupported(checker, inst, name_of(inst));
    inst->count++;
    inst->operands--;
    inst->opcode = SPV_OP_SPEC_CONSTANT_OP;
    inst->entry = entry;
}

static bool check_operation(struct checker *checker, const struct inst *inst)
{
    enum availability availability = availability_of(checker, inst->operands[0]);
    const char *name = sf_spv_opcode_name(inst->operands[0]);

    if (availability == NOT_AVAILABLE)
        return report(checker, RULE_CONSTANT_OPERATION, inst, "%s cannot specialize a constant", name);
    if ((availability == IN_SHADERS && !is_shader(checker)) ||
        (availability == IN_KERNELS && !has_capability(checker, SPV_CAPABILITY_KERNEL)))
        return report(checker, RULE_CONSTANT_OPERATION, inst, "%s needs the capability %s here", name,
                      availability == IN_SHADERS ? "Shader" : "Kernel");
    check_as_operation(checker, writable(checker, inst));
    return true;
}

static bool check_data(struct checker *checker, const struct inst *inst)
{
    const struct inst *type = inst->type;
    uint64_t length;

    if (type->opcode != SPV_OP_TYPE_ARRAY || !is_int(type->element))
        return report_type(checker, inst, "an array of integers");
    if (!array_length(checker, type, &length))
        return true;

    uint64_t words = (SF_MIN(length, UINT32_MAX) * type->element->width + 31) / 32;

    return words == inst->count || report(checker, RULE_CONSTANT_COUNT, inst, "has %u words, but its type takes %llu",
                                          inst->count, (unsigned long long)words);
}

static bool check_size_of(struct checker *checker, const struct inst *inst)
{
    const struct inst *measured = operand(checker, inst, 0);

    if (!is_int(inst->type) || (inst->type->width != 32 && inst->type->width != 64))
        return report_type(checker, inst, "a 32- or 64-bit integer");
    if (!(measured->contents & HOLDS_DESCRIPTOR) || measured->depth || measured->contents & HOLDS_NON_HEAP)
        return report(checker, RULE_CONSTANT_TYPE, inst, "%%%u is not the type of a descriptor", measured->id);
    return true;
}

static bool check_by_opcode(struct checker *checker, const struct inst *inst)
{
    switch (inst->opcode) {
    case SPV_OP_CONSTANT:
    case SPV_OP_SPEC_CONSTANT:
        check_number(checker, inst);
        return true;
    case SPV_OP_CONSTANT_TRUE:
    case SPV_OP_CONSTANT_FALSE:
    case SPV_OP_SPEC_CONSTANT_TRUE:
    case SPV_OP_SPEC_CONSTANT_FALSE:
        if (!is_bool(inst->type))
            report_type(checker, inst, "a boolean");
        return true;
    case SPV_OP_CONSTANT_COMPOSITE:
    case SPV_OP_SPEC_CONSTANT_COMPOSITE:
        check_composite(checker, inst, false);
        return true;
    case SPV_OP_CONSTANT_COMPOSITE_REPLICATE_EXT:
    case SPV_OP_SPEC_CONSTANT_COMPOSITE_REPLICATE_EXT:
        check_composite(checker, inst, true);
        return true;
    case SPV_OP_CONSTANT_SAMPLER:
        if (inst->type->opcode != SPV_OP_TYPE_SAMPLER)
            report_type(checker, inst, "a sampler");
        return true;
    case SPV_OP_CONSTANT_NULL:
        if (!is_nullable(checker, inst->type))
            report_type(checker, inst, "one with a null value");
        return true;
    case SPV_OP_UNDEF:
    case SPV_OP_POISON_KHR:
        if (is_void(inst->type))
            report_type(checker, inst, "one with values");
        return true;
    case SPV_OP_SPEC_CONSTANT_OP:
        check_operation(checker, inst);
        return true;
    case SPV_OP_CONSTANT_DATA_KHR:
    case SPV_OP_SPEC_CONSTANT_DATA_KHR:
        check_data(checker, inst);
        return true;
    case SPV_OP_CONSTANT_SIZE_OF_EXT:
        check_size_of(checker, inst);
        return true;
    default:
        return false;
    }
}

bool sf_spv_check_constant(struct checker *checker, const struct inst *inst)
{
    if (!check_by_opcode(checker, inst))
        return inst->opcode == SPV_OP_NOP;
    if (is_limited(checker, inst->type))
        report(checker, RULE_SMALL_CONSTANT, inst, "the capabilities allow %s only in storage",
               sf_spv_describe(checker, inst->type));
    return true;
}
