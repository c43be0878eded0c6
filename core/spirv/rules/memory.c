/* Loads, stores and copies: the pointer and the value agree, the storage may be accessed so, and the memory operands
 * suit both. */
#include "core/spirv/rules/phases.h"

#define ACCESS(name) SPV_MEMORY_ACCESS_##name

static bool is_shared(uint32_t storage_class)
{
    switch (storage_class) {
    case STORAGE(UNIFORM):
    case STORAGE(WORKGROUP):
    case STORAGE(CROSS_WORKGROUP):
    case STORAGE(GENERIC):
    case STORAGE(IMAGE):
    case STORAGE(STORAGE_BUFFER):
    case STORAGE(PHYSICAL_STORAGE_BUFFER):
    case STORAGE(TASK_PAYLOAD_WORKGROUP_EXT):
        return true;
    default:
        return false;
    }
}

static uint32_t largest_scalar(const struct inst *type)
{
    return type->contents & (HOLDS_INT64 | HOLDS_FLOAT64 | HOLDS_PHYSICAL_POINTER) ? 8
           : type->contents & (HOLDS_INT32 | HOLDS_FLOAT32)                        ? 4
           : type->contents & (HOLDS_INT16 | HOLDS_FLOAT16 | HOLDS_BFLOAT16)       ? 2
                                                                                   : 1;
}

static bool check_alignment(struct checker *checker, const struct inst *inst, uint32_t index,
                            const struct inst *pointer)
{
    bool physical = storage_class_of(pointer) == STORAGE(PHYSICAL_STORAGE_BUFFER);
    bool moves_value = inst->opcode == SPV_OP_LOAD || inst->opcode == SPV_OP_STORE;
    uint32_t alignment = literal(inst, index + 1);

    if (!(literal(inst, index) & ACCESS(ALIGNED)))
        return !physical || (!moves_value && inst->entry->instruction_class != SPV_CLASS_MEMORY) ||
               report_vuid(checker, RULE_MEMORY_ALIGNMENT, inst, STANDALONE("PhysicalStorageBuffer64-04708"),
                           "an access to PhysicalStorageBuffer storage needs Aligned");
    if (alignment == 0 || alignment & (alignment - 1))
        return report(checker, RULE_MEMORY_ALIGNMENT, inst, "the alignment %u is not a power of 2", alignment);

    const struct inst *type = !moves_value                  ? pointer->element
                              : inst->opcode == SPV_OP_LOAD ? inst->type
                                                            : operand_type(checker, inst, 1);

    return !physical || alignment >= largest_scalar(type) ||
           report_vuid(checker, RULE_MEMORY_ALIGNMENT, inst, STANDALONE("PhysicalStorageBuffer64-06314"),
                       "the alignment is %u, but a scalar has %u bytes", alignment, largest_scalar(type));
}

uint32_t sf_spv_check_memory_operands(struct checker *checker, const struct inst *inst, uint32_t index,
                                      const struct inst *pointer, enum access access)
{
    uint32_t mask = literal(inst, index), next = index + 1 + !!(mask & ACCESS(ALIGNED));

    check_alignment(checker, inst, index, pointer);
    if (index >= inst->count)
        return index;
    if ((mask & ACCESS(MAKE_POINTER_AVAILABLE) && !(access & WRITES)) ||
        (mask & ACCESS(MAKE_POINTER_VISIBLE) && !(access & READS)))
        report(checker, RULE_MEMORY_OPERANDS, inst, "%s",
               access & WRITES ? "MakePointerVisible is for reads" : "MakePointerAvailable is for writes");
    if (mask & (ACCESS(MAKE_POINTER_AVAILABLE) | ACCESS(MAKE_POINTER_VISIBLE)) && !(mask & ACCESS(NON_PRIVATE_POINTER)))
        report(checker, RULE_MEMORY_OPERANDS, inst, "availability and visibility need NonPrivatePointer");
    if (mask & ACCESS(NON_PRIVATE_POINTER) && !is_shared(storage_class_of(pointer)))
        report(checker, RULE_MEMORY_OPERANDS, inst, "NonPrivatePointer is for shared storage, not %s",
               storage_class_name(storage_class_of(pointer)));
    if (mask & ACCESS(MAKE_POINTER_AVAILABLE))
        sf_spv_check_memory_scope(checker, inst, next++);
    if (mask & ACCESS(MAKE_POINTER_VISIBLE))
        sf_spv_check_memory_scope(checker, inst, next++);
    return next + !!(mask & ACCESS(ALIAS_SCOPE_INTEL_MASK)) + !!(mask & ACCESS(NO_ALIAS_INTEL_MASK));
}

static bool check_pointer(struct checker *checker, const struct inst *inst, const struct inst *pointer)
{
    if (!is_pointer(pointer->type))
        return report(checker, RULE_MEMORY_POINTER, inst, "%%%u is %s, not a pointer", pointer->id,
                      sf_spv_describe(checker, pointer->type));
    if (pointer->opcode == SPV_OP_UNDEF && checker->addressing_model == SPV_ADDRESSING_MODEL_LOGICAL)
        return report(checker, RULE_MEMORY_POINTER, inst, "%%%u is undefined, so it points to no object", pointer->id);
    return !is_void(pointer->type->element) || inst->opcode == SPV_OP_COPY_MEMORY_SIZED ||
           report(checker, RULE_MEMORY_POINTER, inst, "%%%u points to void", pointer->id);
}

static bool check_moved_type(struct checker *checker, const struct inst *inst, const struct inst *pointer,
                             const struct inst *type)
{
    if (type->contents & HOLDS_RUNTIME_ARRAY && inst->opcode == SPV_OP_LOAD &&
        !has_option(checker, SF_BEFORE_HLSL_LEGALIZATION))
        return report(checker, RULE_MEMORY_TYPE, inst, "the type holds a runtime array");
    if (is_limited(checker, type) && !type->scalar && type->opcode != SPV_OP_TYPE_MATRIX)
        return report(checker, RULE_SMALL_USE, inst, "moves an aggregate of values that are only for storage");
    if (is_untyped_pointer(pointer->type))
        sf_spv_note_layout(checker, inst, pointer->type->operands[0], type);
    return true;
}

static bool check_heap_access(struct checker *checker, const struct inst *inst, const struct inst *pointer)
{
    bool is_sampler = inst->type->opcode == SPV_OP_TYPE_SAMPLER;
    const struct inst *root = pointer->root;

    if (!is_variable(root) || has_decoration(root, SPV_DECORATION_BINDING) || !is_descriptor_heap(root) ||
        is_built_in(root, is_sampler ? SPV_BUILT_IN_SAMPLER_HEAP_EXT : SPV_BUILT_IN_RESOURCE_HEAP_EXT))
        return true;
    return report_vuid(checker, RULE_MEMORY_HEAP, inst,
                       is_sampler                                ? STANDALONE("Result-11336")
                       : inst->type->opcode == SPV_OP_TYPE_IMAGE ? STANDALONE("Result-11337")
                                                                 : STANDALONE("Result-11339"),
                       "loads %s from the wrong heap", sf_spv_describe(checker, inst->type));
}

static bool check_load(struct checker *checker, const struct inst *inst)
{
    const struct inst *pointer = operand(checker, inst, 0);

    if (!check_pointer(checker, inst, pointer))
        return false;
    if (!is_untyped_pointer(pointer->type) && pointer->type->element != inst->type)
        return report(checker, RULE_MEMORY_TYPE, inst, "the result is %s, but the pointer is to %s",
                      sf_spv_describe(checker, inst->type), sf_spv_describe(checker, pointer->type->element));
    if (pointer->type->operands[0] == STORAGE(OUTPUT) && models_of(inst) & MODEL_MESH_EXT)
        return report_vuid(checker, RULE_MEMORY_ACCESS, inst, STANDALONE("MeshEXT-07107"),
                           "a mesh shader cannot read its outputs");
    if (checker->vulkan && inst->type->contents & HOLDS_DESCRIPTOR && inst->type->depth == 0)
        check_heap_access(checker, inst, pointer);
    sf_spv_check_memory_operands(checker, inst, 1, pointer->type, READS);
    return check_moved_type(checker, inst, pointer, inst->type);
}

static bool check_writable(struct checker *checker, const struct inst *inst, const struct inst *pointer)
{
    uint32_t storage_class = pointer->type->operands[0];

    switch (storage_class) {
    case STORAGE(UNIFORM_CONSTANT):
    case STORAGE(INPUT):
    case STORAGE(PUSH_CONSTANT):
    case STORAGE(SHADER_RECORD_BUFFER_KHR):
        return report(checker, RULE_MEMORY_ACCESS, inst, "%s storage is read-only", storage_class_name(storage_class));
    case STORAGE(HIT_ATTRIBUTE_KHR):
        return !(models_of(inst) & (MODEL_ANY_HIT | MODEL_CLOSEST_HIT)) ||
               report_vuid(checker, RULE_MEMORY_ACCESS, inst, STANDALONE("HitAttributeKHR-04703"),
                           "hit shaders cannot write hit attributes");
    case STORAGE(UNIFORM):
        return !checker->vulkan || !is_variable(pointer->root) ||
               !has_decoration(without_array(data_type_of(checker, pointer->root)), SPV_DECORATION_BLOCK) ||
               report_vuid(checker, RULE_MEMORY_ACCESS, inst, STANDALONE("Uniform-06925"),
                           "a uniform buffer is read-only");
    default:
        return true;
    }
}

static bool same_offset(const struct inst *first, const struct inst *second, uint32_t member)
{
    const struct decoration *left = find_decoration(&first->members[member], SPV_DECORATION_OFFSET);
    const struct decoration *right = find_decoration(&second->members[member], SPV_DECORATION_OFFSET);

    return !left || !right || left->operands[0] == right->operands[0];
}

/* For --relax-struct-store. The recursion is as deep as the structs, which the caller has bounded. */
static bool same_layout(struct checker *checker, const struct inst *first, const struct inst *second)
{
    enum { SAME = 1, DIFFERENT };

    if (first == second || !is_struct(first) || !is_struct(second) || first->count != second->count)
        return first == second;

    uint64_t known = *memo_slot(checker, RULE_MEMORY_TYPE, first->id, second->id);
    bool same = true;

    if (known)
        return known == SAME;
    for (uint32_t i = 0; same && i < first->count; i++)
        same = same_offset(first, second, i) &&
               same_layout(checker, operand(checker, first, i), operand(checker, second, i));
    *memo_slot(checker, RULE_MEMORY_TYPE, first->id, second->id) = same ? SAME : DIFFERENT;
    return same;
}

static bool check_store(struct checker *checker, const struct inst *inst)
{
    const struct inst *pointer = operand(checker, inst, 0), *type = operand_type(checker, inst, 1);
    const struct inst *pointee = pointer->type->element;

    if (!check_pointer(checker, inst, pointer) || !check_writable(checker, inst, pointer))
        return false;
    if (is_void(type) || (!is_untyped_pointer(pointer->type) && pointee != type &&
                          !(has_option(checker, SF_RELAX_STRUCT_STORE) && type->depth <= DEEPEST_WALK &&
                            same_layout(checker, pointee, type))))
        return report(checker, RULE_MEMORY_TYPE, inst, "the object is %s, but the pointer is to %s",
                      sf_spv_describe(checker, type), sf_spv_describe(checker, pointee));
    if (checker->vulkan && type->contents & HOLDS_DESCRIPTOR && !has_option(checker, SF_BEFORE_HLSL_LEGALIZATION))
        return report_vuid(checker, RULE_MEMORY_ACCESS, inst, STANDALONE("OpTypeImage-06924"),
                           "images, samplers and acceleration structures cannot be stored");
    sf_spv_check_memory_operands(checker, inst, 2, pointer->type, WRITES);
    return check_moved_type(checker, inst, pointer, type);
}

/* The smallest number of bytes that can be accessed in a storage class. */
static uint32_t granule(const struct checker *checker, uint32_t storage_class)
{
    if (has_capability(checker, SPV_CAPABILITY_INT8) || sf_spv_stores_width(checker, storage_class, 8, false))
        return 1;
    return has_capability(checker, SPV_CAPABILITY_INT16) || has_capability(checker, SPV_CAPABILITY_FLOAT16) ||
                   sf_spv_stores_width(checker, storage_class, 16, false)
               ? 2
               : 4;
}

static bool check_size(struct checker *checker, const struct inst *inst, const struct inst *target,
                       const struct inst *source)
{
    const struct inst *size = operand(checker, inst, 2);
    uint32_t unit = SF_MAX(granule(checker, target->operands[0]), granule(checker, source->operands[0]));
    uint64_t bytes;

    if (!is_int(size->type))
        return report(checker, RULE_MEMORY_SIZE, inst, "the size is %s, not an integer",
                      sf_spv_describe(checker, size->type));
    if (!int_value(size, &bytes))
        return true;
    if (bytes == 0 || (size->type->is_signed && sf_sign_extend(bytes, size->type->width) < 0))
        return report(checker, RULE_MEMORY_SIZE, inst, "the size is not positive");
    return !is_shader(checker) || bytes % unit == 0 ||
           report(checker, RULE_MEMORY_SIZE, inst, "the size is not a multiple of %u, the unit of this storage", unit);
}

static bool check_copied_type(struct checker *checker, const struct inst *inst, const struct inst *target,
                              const struct inst *source)
{
    const struct inst *type = is_untyped_pointer(target) ? source->element : target->element;

    if (!exists(type))
        return report(checker, RULE_MEMORY_TYPE, inst, "neither pointer has a type to give the size");
    if (!is_untyped_pointer(source) && source->element != type)
        return report(checker, RULE_MEMORY_TYPE, inst, "copies %s to %s", sf_spv_describe(checker, source->element),
                      sf_spv_describe(checker, type));
    return !is_limited(checker, type) ||
           report(checker, RULE_SMALL_USE, inst, "copies values that can only be loaded and stored");
}

static bool check_copy(struct checker *checker, const struct inst *inst)
{
    const struct inst *target = operand_type(checker, inst, 0), *source = operand_type(checker, inst, 1);
    bool sized = inst->opcode == SPV_OP_COPY_MEMORY_SIZED;
    uint32_t first = sized ? 3 : 2, second = first + 1;

    if (!check_pointer(checker, inst, operand(checker, inst, 0)) ||
        !check_pointer(checker, inst, operand(checker, inst, 1)))
        return false;
    if (!(sized ? check_size(checker, inst, target, source) : check_copied_type(checker, inst, target, source)))
        return false;
    while (second < inst->count && operand_kind(checker, inst, second) != SPV_KIND_MEMORY_ACCESS)
        second++;
    if (second >= inst->count) {
        sf_spv_check_memory_operands(checker, inst, first, target, READS | WRITES);
        sf_spv_check_memory_operands(checker, inst, first, source, READS | WRITES);
        return true;
    }
    if (!version_at_least(checker, 1, 4))
        return report(checker, RULE_REQUIRE_VERSION, inst, "a second set of memory operands needs SPIR-V 1.4");
    sf_spv_check_memory_operands(checker, inst, first, target, WRITES);
    sf_spv_check_memory_operands(checker, inst, second, source, READS);
    return true;
}

bool sf_spv_check_memory(struct checker *checker, const struct inst *inst)
{
    switch (inst->opcode) {
    case SPV_OP_LOAD:
        check_load(checker, inst);
        return true;
    case SPV_OP_STORE:
        check_store(checker, inst);
        return true;
    case SPV_OP_COPY_MEMORY:
    case SPV_OP_COPY_MEMORY_SIZED:
        check_copy(checker, inst);
        return true;
    case SPV_OP_VARIABLE:
    case SPV_OP_UNTYPED_VARIABLE_KHR:
        sf_spv_check_variable(checker, inst);
        return true;
    default:
        return sf_spv_check_pointer(checker, inst);
    }
}
