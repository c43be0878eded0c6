/* Type declarations: allowed widths and counts, sound parts, no repeats, and what a struct may hold. */
#include "core/spirv/rules/phases.h"

static bool may_repeat(const struct inst *type)
{
    return is_array(type) || is_struct(type) || is_pointer(type) || type->opcode == SPV_OP_TYPE_NODE_PAYLOAD_ARRAY_AMDX;
}

static void check_unique(struct checker *checker, const struct inst *type)
{
    uint64_t hash = type->opcode;

    for (uint32_t i = 0; i < type->count; i++)
        hash = sf_mix(hash + 1) ^ type->operands[i];
    for (;; hash++) {
        uint64_t *slot = sf_map_slot(checker->arena, &checker->unique_types, hash);
        const struct inst *earlier = &checker->insts[*slot];

        if (*slot == 0) {
            *slot = (uint64_t)(type - checker->insts);
            return;
        }
        if (earlier->opcode == type->opcode && earlier->count == type->count &&
            memcmp(earlier->operands, type->operands, type->count * sizeof *type->operands) == 0) {
            report(checker, RULE_TYPE_UNIQUE, type, "repeats the type %%%u", earlier->id);
            return;
        }
    }
}

static bool has_any_storage(const struct checker *checker, uint32_t width)
{
    static const uint32_t classes[] = {SPV_STORAGE_CLASS_STORAGE_BUFFER, SPV_STORAGE_CLASS_PUSH_CONSTANT,
                                       SPV_STORAGE_CLASS_INPUT, SPV_STORAGE_CLASS_WORKGROUP};

    for (size_t i = 0; i < SF_COUNT(classes); i++)
        if (sf_spv_stores_width(checker, classes[i], width, false))
            return true;
    return false;
}

static bool report_width(struct checker *checker, const struct inst *type, const char *capability)
{
    return report(checker, RULE_TYPE_WIDTH, type, "a width of %u needs the capability %s", type->operands[0],
                  capability);
}

static bool check_int(struct checker *checker, const struct inst *type)
{
    uint32_t width = type->operands[0], signedness = type->operands[1];
    bool any_width = has_capability(checker, SPV_CAPABILITY_ARBITRARY_PRECISION_INTEGERS_ALTERA);

    if (signedness > 1 || (signedness && has_capability(checker, SPV_CAPABILITY_KERNEL)))
        return report(checker, RULE_TYPE_SIGNEDNESS, type, "the signedness is %u, but must be %s", signedness,
                      signedness > 1 ? "0 or 1" : "0 in a kernel");

    switch (width) {
    case 4:
        return any_width || has_capability(checker, SPV_CAPABILITY_INT4_TYPE_INTEL) ||
               report_width(checker, type, "Int4TypeINTEL");
    case 8:
        return has_capability(checker, SPV_CAPABILITY_INT8) || has_any_storage(checker, 8) ||
               report_width(checker, type, "Int8, or one for 8-bit storage");
    case 16:
        return has_capability(checker, SPV_CAPABILITY_INT16) || has_any_storage(checker, 16) ||
               has_extension(checker, EXTENSION_AMD_GPU_SHADER_INT16) ||
               report_width(checker, type, "Int16, or one for 16-bit storage");
    case 32:
        return true;
    case 64:
        return has_capability(checker, SPV_CAPABILITY_INT64) || report_width(checker, type, "Int64");
    default:
        return (any_width && width) || report(checker, RULE_TYPE_WIDTH, type, "there are no %u-bit integers", width);
    }
}

static bool check_float(struct checker *checker, const struct inst *type)
{
    uint32_t width = type->operands[0];

    if (type->count > 1) {
        uint32_t encoded = type->operands[1] == SPV_FP_ENCODING_B_FLOAT16_KHR ? 16 : 8;

        return width == encoded ||
               report(checker, RULE_TYPE_WIDTH, type, "the width is %u, but the encoding has %u bits", width, encoded);
    }
    switch (width) {
    case 16:
        return has_capability(checker, SPV_CAPABILITY_FLOAT16) || has_any_storage(checker, 16) ||
               has_capability(checker, SPV_CAPABILITY_FLOAT16_BUFFER) ||
               has_extension(checker, EXTENSION_AMD_GPU_SHADER_HALF_FLOAT) ||
               has_extension(checker, SPV_EXTENSION_AMD_GPU_SHADER_HALF_FLOAT_FETCH) ||
               report_width(checker, type, "Float16, or one for 16-bit storage");
    case 32:
        return true;
    case 64:
        return has_capability(checker, SPV_CAPABILITY_FLOAT64) || report_width(checker, type, "Float64");
    default:
        return report(checker, RULE_TYPE_WIDTH, type, "there are no %u-bit IEEE floats", width);
    }
}

static bool is_scalar(const struct inst *type)
{
    return is_bool(type) || is_int(type) || is_float(type);
}

static bool check_vector(struct checker *checker, const struct inst *type)
{
    uint32_t lanes = type->lanes;
    bool gathers = is_pointer(type->element) && has_capability(checker, SPV_CAPABILITY_MASKED_GATHER_SCATTER_INTEL);

    if (!is_scalar(type->element) && !gathers)
        return report(checker, RULE_TYPE_VECTOR, type, "the component is %s, not a scalar",
                      sf_spv_describe(checker, type->element));
    if ((lanes >= 2 && lanes <= 4) || (lanes >= 1 && has_capability(checker, SPV_CAPABILITY_LONG_VECTOR_EXT)) ||
        (lanes >= 1 && has_capability(checker, SPV_CAPABILITY_VECTOR_ANY_INTEL)) ||
        ((lanes == 8 || lanes == 16) && has_capability(checker, SPV_CAPABILITY_VECTOR16)))
        return true;
    if (lanes < 2)
        return report(checker, RULE_TYPE_VECTOR, type, "the component count is %u, but must be at least 2", lanes);
    return report_vuid(checker, RULE_TYPE_VECTOR, type, STANDALONE("None-12295"),
                       "the component count is %u, but more than 4 need Vector16 (8 and 16) or LongVectorEXT", lanes);
}

static bool check_length(struct checker *checker, enum rule rule, const struct inst *type, const struct inst *length)
{
    uint64_t value;

    if (!sf_spv_is_constant(length->opcode) || !is_int(length->type))
        return report(checker, rule, type, "the length %%%u is not an integer constant", length->id);
    if (int_value(length, &value) &&
        (value == 0 || (length->type->is_signed && sf_sign_extend(value, length->type->width) < 0)))
        return report(checker, rule, type, "the length %%%u is less than 1", length->id);
    return true;
}

static bool check_long_vector(struct checker *checker, const struct inst *type)
{
    if (!is_scalar(type->element) ||
        (is_bool(type->element) && !has_capability(checker, SPV_CAPABILITY_LONG_VECTOR_EXT)))
        return report(checker, RULE_TYPE_VECTOR, type, "the component cannot be %s",
                      sf_spv_describe(checker, type->element));
    return check_length(checker, RULE_TYPE_VECTOR, type, operand(checker, type, 1));
}

static bool check_matrix(struct checker *checker, const struct inst *type)
{
    if (type->element->opcode != SPV_OP_TYPE_VECTOR || !is_floats(type->element))
        return report(checker, RULE_TYPE_MATRIX, type, "the column is %s, not a vector of floats",
                      sf_spv_describe(checker, type->element));
    return (type->lanes >= 2 && type->lanes <= 4) ||
           report(checker, RULE_TYPE_MATRIX, type, "has %u columns, not 2, 3 or 4", type->lanes);
}

static bool check_part(struct checker *checker, const struct inst *type, const struct inst *part, bool may_be_void)
{
    if (!part->is_type)
        return report(checker, RULE_TYPE_PART, type, "%%%u is an %s, not a type", part->id, name_of(part));
    return may_be_void || !is_void(part) || report(checker, RULE_TYPE_PART, type, "%%%u is void", part->id);
}

static bool check_array(struct checker *checker, const struct inst *type)
{
    if (!check_part(checker, type, type->element, false))
        return false;
    if (checker->vulkan && type->element->opcode == SPV_OP_TYPE_RUNTIME_ARRAY)
        return report(checker, RULE_TYPE_RUNTIME_ARRAY, type, "the element is a runtime array");
    if (is_shader(checker) && is_block(type->element) && has_array_stride(type))
        return report(checker, RULE_TYPE_BLOCK_ARRAY, type, "is an array of blocks, but has a stride");
    return type->opcode == SPV_OP_TYPE_RUNTIME_ARRAY ||
           check_length(checker, RULE_TYPE_ARRAY_LENGTH, type, operand(checker, type, 1));
}

static bool check_member(struct checker *checker, const struct inst *type, uint32_t index)
{
    const struct inst *member = operand(checker, type, index);

    if (!check_part(checker, type, member, false))
        return false;
    if (is_struct(member) && member->contents & HOLDS_BUILT_IN && member->count &&
        find_decoration(&member->members[0], SPV_DECORATION_BUILT_IN))
        return report(checker, RULE_TYPE_BUILT_IN_STRUCT, type, "member %u is a struct of built-ins", index);
    if (!find_decoration(&type->members[index], SPV_DECORATION_BUILT_IN) !=
        !find_decoration(&type->members[0], SPV_DECORATION_BUILT_IN))
        return report(checker, RULE_TYPE_BUILT_IN_STRUCT, type, "only one of members 0 and %u is a built-in", index);
    if (is_block(type) && member->contents & HOLDS_BLOCK)
        return report(checker, RULE_TYPE_NESTED_BLOCK, type, "is a block, and member %u holds another", index);
    if (!checker->vulkan || member->opcode != SPV_OP_TYPE_RUNTIME_ARRAY)
        return true;
    if (index + 1 < type->count)
        return report(checker, RULE_TYPE_RUNTIME_ARRAY, type, "member %u is a runtime array, but not the last", index);
    return is_block(type) || report(checker, RULE_TYPE_RUNTIME_ARRAY, type, "ends in a runtime array, but is no block");
}

static bool check_struct(struct checker *checker, const struct inst *type)
{
    const uint32_t *limits = checker->options->limits;
    uint32_t opaque = HOLDS_IMAGE_OR_SAMPLER | HOLDS_OTHER_OPAQUE;

    if (type->count > limits[SF_MAX_STRUCT_MEMBERS])
        return report(checker, RULE_LIMIT_STRUCT_MEMBERS, type, "has %u members, above the limit of %u", type->count,
                      limits[SF_MAX_STRUCT_MEMBERS]);
    if (type->struct_depth > limits[SF_MAX_STRUCT_DEPTH])
        return report(checker, RULE_LIMIT_STRUCT_DEPTH, type, "nests %u structs deep, above the limit of %u",
                      type->struct_depth, limits[SF_MAX_STRUCT_DEPTH]);
    for (uint32_t i = 0; i < type->count; i++)
        if (!check_member(checker, type, i))
            return false;
    if (has_capability(checker, SPV_CAPABILITY_DESCRIPTOR_HEAP_EXT))
        opaque = HOLDS_NON_HEAP;
    else if (has_capability(checker, SPV_CAPABILITY_BINDLESS_TEXTURE_NV))
        opaque = HOLDS_OTHER_OPAQUE;
    if (checker->vulkan && type->contents & opaque && !has_option(checker, SF_BEFORE_HLSL_LEGALIZATION))
        return report(checker, RULE_TYPE_OPAQUE_MEMBER, type, "holds an opaque type");
    return true;
}

static bool vulkan_has_storage_class(uint32_t storage_class)
{
    switch (storage_class) {
    case SPV_STORAGE_CLASS_CROSS_WORKGROUP:
    case SPV_STORAGE_CLASS_GENERIC:
    case SPV_STORAGE_CLASS_ATOMIC_COUNTER:
    case SPV_STORAGE_CLASS_CODE_SECTION_INTEL:
    case SPV_STORAGE_CLASS_DEVICE_ONLY_ALTERA:
    case SPV_STORAGE_CLASS_HOST_ONLY_ALTERA:
        return false;
    default:
        return true;
    }
}

static bool vulkan_has_untyped(const struct checker *checker, uint32_t storage_class)
{
    switch (storage_class) {
    case SPV_STORAGE_CLASS_STORAGE_BUFFER:
    case SPV_STORAGE_CLASS_PHYSICAL_STORAGE_BUFFER:
    case SPV_STORAGE_CLASS_UNIFORM:
    case SPV_STORAGE_CLASS_PUSH_CONSTANT:
        return true;
    case SPV_STORAGE_CLASS_WORKGROUP:
        return has_capability(checker, SPV_CAPABILITY_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_KHR);
    case SPV_STORAGE_CLASS_UNIFORM_CONSTANT:
    case SPV_STORAGE_CLASS_IMAGE:
        return has_capability(checker, SPV_CAPABILITY_DESCRIPTOR_HEAP_EXT);
    default:
        return false;
    }
}

static bool check_pointer(struct checker *checker, const struct inst *type)
{
    uint32_t storage_class = type->operands[0];

    if (!is_untyped_pointer(type) && !check_part(checker, type, type->element, true))
        return false;
    if (checker->vulkan && !vulkan_has_storage_class(storage_class))
        return report(checker, RULE_TYPE_STORAGE_CLASS, type, "Vulkan has no %s storage",
                      storage_class_name(storage_class));
    if (checker->vulkan && is_untyped_pointer(type) && !vulkan_has_untyped(checker, storage_class))
        return report(checker, RULE_TYPE_UNTYPED_POINTER, type, "%s storage has no explicit layout here",
                      storage_class_name(storage_class));
    sf_spv_check_storage_models(checker, type, storage_class);
    return true;
}

static bool check_forward_pointer(struct checker *checker, const struct inst *inst)
{
    const struct inst *pointer = operand(checker, inst, 0);

    if (!is_pointer(pointer))
        return report(checker, RULE_TYPE_FORWARD_POINTER, inst, "%%%u is not a pointer type", pointer->id);
    if (pointer->operands[0] != inst->operands[1])
        return report(checker, RULE_TYPE_FORWARD_POINTER, inst, "%%%u is declared with %s storage", pointer->id,
                      storage_class_name(pointer->operands[0]));
    if (!is_struct(operand(checker, pointer, 1)))
        return report(checker, RULE_TYPE_FORWARD_POINTER, inst, "%%%u does not point to a struct", pointer->id);
    if (checker->vulkan && inst->operands[1] != SPV_STORAGE_CLASS_PHYSICAL_STORAGE_BUFFER)
        return report_vuid(checker, RULE_TYPE_FORWARD_POINTER, inst, STANDALONE("OpTypeForwardPointer-04711"),
                           "Vulkan has forward pointers only in PhysicalStorageBuffer storage");
    return true;
}

static bool check_function_type(struct checker *checker, const struct inst *type)
{
    uint32_t limit = checker->options->limits[SF_MAX_FUNCTION_ARGS];

    for (uint32_t i = 0; i < type->count; i++)
        if (!check_part(checker, type, operand(checker, type, i), i == 0))
            return false;
    if (type->count - 1u > limit)
        return report(checker, RULE_LIMIT_FUNCTION_PARAMETERS, type, "has %u parameters, above the limit of %u",
                      type->count - 1, limit);
    for (const struct use *use = type->uses; use; use = use->next) {
        const struct inst *user = use->user;
        bool points = is_pointer(user) && has_capability(checker, SPV_CAPABILITY_FUNCTION_POINTERS_INTEL);

        if (user->opcode != SPV_OP_FUNCTION && user->opcode != SPV_OP_ASM_INTEL && !only_describes(user) && !points)
            report(checker, RULE_TYPE_FUNCTION_USE, user, "%%%u is a function type, which only a function can have",
                   type->id);
    }
    return true;
}

/* The size of a workgroup's matrix depends on the workgroup's own, so that must be known first. */
static bool check_workgroup_matrix(struct checker *checker, const struct inst *type)
{
    if ((*memo_slot(checker, RULE_TYPE_COOPERATIVE_MATRIX, 0, 0))++)
        return true;
    sf_vec_for (entry_point, &checker->entry_points) {
        const struct inst *mode = sf_spv_find_mode(entry_point, SPV_EXECUTION_MODE_LOCAL_SIZE_ID);

        if (!mode && !sf_spv_find_mode(entry_point, SPV_EXECUTION_MODE_LOCAL_SIZE))
            return report(checker, RULE_TYPE_COOPERATIVE_MATRIX, type, "Workgroup scope needs a LocalSize mode");
        for (uint32_t i = 2; mode && i < mode->count; i++)
            if (exists(operand(checker, mode, i)) && operand(checker, mode, i) > type)
                return report(checker, RULE_TYPE_COOPERATIVE_MATRIX, type,
                              "has Workgroup scope, but precedes the local size %%%u", mode->operands[i]);
    }
    return true;
}

static bool check_cooperative_matrix(struct checker *checker, const struct inst *type)
{
    uint32_t contents = type->element->contents;
    uint64_t scope;

    if (!is_int(type->element) && !is_float(type->element))
        return report(checker, RULE_TYPE_COOPERATIVE_MATRIX, type, "the component is %s, not a number",
                      sf_spv_describe(checker, type->element));
    if ((contents & HOLDS_BFLOAT16 && !has_capability(checker, SPV_CAPABILITY_B_FLOAT16_COOPERATIVE_MATRIX_KHR)) ||
        (contents & HOLDS_FLOAT8 && !has_capability(checker, SPV_CAPABILITY_FLOAT8_COOPERATIVE_MATRIX_EXT)))
        return report(checker, RULE_TYPE_COOPERATIVE_MATRIX, type, "this component needs the capability %s",
                      contents & HOLDS_FLOAT8 ? "Float8CooperativeMatrixEXT" : "BFloat16CooperativeMatrixKHR");
    for (uint32_t i = 1; i < type->count; i++)
        if (!sf_spv_is_constant(operand(checker, type, i)->opcode) || !is_int(operand_type(checker, type, i)))
            return report(checker, RULE_TYPE_COOPERATIVE_MATRIX, type, "%s is not an integer constant",
                          type->entry->operands[i].name);
    if (!int_value(operand(checker, type, 1), &scope))
        return true;
    if (type->opcode == SPV_OP_TYPE_COOPERATIVE_MATRIX_KHR && scope != SPV_SCOPE_WORKGROUP &&
        scope != SPV_SCOPE_SUBGROUP)
        return report_vuid(checker, RULE_TYPE_COOPERATIVE_MATRIX, type, STANDALONE("Scope-12243"),
                           "the scope is neither Workgroup nor Subgroup");
    return scope != SPV_SCOPE_WORKGROUP || check_workgroup_matrix(checker, type);
}

static bool has_no_own_rules(const struct inst *type)
{
    switch (type->opcode) {
    case SPV_OP_TYPE_VOID:
    case SPV_OP_TYPE_BOOL:
    case SPV_OP_TYPE_SAMPLER:
    case SPV_OP_TYPE_OPAQUE:
    case SPV_OP_TYPE_EVENT:
    case SPV_OP_TYPE_DEVICE_EVENT:
    case SPV_OP_TYPE_RESERVE_ID:
    case SPV_OP_TYPE_QUEUE:
    case SPV_OP_TYPE_PIPE:
    case SPV_OP_TYPE_PIPE_STORAGE:
    case SPV_OP_TYPE_NAMED_BARRIER:
    case SPV_OP_TYPE_RAY_QUERY_KHR:
    case SPV_OP_TYPE_ACCELERATION_STRUCTURE_KHR:
    case SPV_OP_TYPE_HIT_OBJECT_NV:
    case SPV_OP_TYPE_HIT_OBJECT_EXT:
        return true;
    default:
        return false;
    }
}

static bool check_buffer(struct checker *checker, const struct inst *type)
{
    return type->operands[0] == SPV_STORAGE_CLASS_UNIFORM || type->operands[0] == SPV_STORAGE_CLASS_STORAGE_BUFFER ||
           report(checker, RULE_TYPE_STORAGE_CLASS, type, "a buffer is in Uniform or StorageBuffer storage, not %s",
                  storage_class_name(type->operands[0]));
}

bool sf_spv_check_type(struct checker *checker, const struct inst *inst)
{
    if (inst->is_type && !may_repeat(inst) && !has_extension(checker, EXTENSION_REPEATED_TYPES))
        check_unique(checker, inst);
    switch (inst->opcode) {
    case SPV_OP_TYPE_INT:
        check_int(checker, inst);
        return true;
    case SPV_OP_TYPE_FLOAT:
        check_float(checker, inst);
        return true;
    case SPV_OP_TYPE_VECTOR:
        check_vector(checker, inst);
        return true;
    case SPV_OP_TYPE_VECTOR_ID_EXT:
        check_long_vector(checker, inst);
        return true;
    case SPV_OP_TYPE_MATRIX:
        check_matrix(checker, inst);
        return true;
    case SPV_OP_TYPE_ARRAY:
    case SPV_OP_TYPE_RUNTIME_ARRAY:
        check_array(checker, inst);
        return true;
    case SPV_OP_TYPE_STRUCT:
        check_struct(checker, inst);
        return true;
    case SPV_OP_TYPE_POINTER:
    case SPV_OP_TYPE_UNTYPED_POINTER_KHR:
        check_pointer(checker, inst);
        return true;
    case SPV_OP_TYPE_FORWARD_POINTER:
        check_forward_pointer(checker, inst);
        return true;
    case SPV_OP_TYPE_FUNCTION:
        check_function_type(checker, inst);
        return true;
    case SPV_OP_TYPE_COOPERATIVE_MATRIX_KHR:
    case SPV_OP_TYPE_COOPERATIVE_MATRIX_NV:
        check_cooperative_matrix(checker, inst);
        return true;
    case SPV_OP_TYPE_BUFFER_EXT:
        check_buffer(checker, inst);
        return true;
    default:
        return has_no_own_rules(inst);
    }
}
