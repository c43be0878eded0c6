/* Instructions that make or inspect pointers: access chains, array lengths, comparisons and buffer pointers. */
#include "core/spirv/rules/phases.h"

static bool check_untyped_base(struct checker *checker, const struct inst *inst, const struct inst *type,
                               const struct inst *base)
{
    const struct inst *held = is_variable(base) ? data_type_of(checker, base) : base->type->element;

    if (!type->is_type || is_pointer(type))
        return report(checker, RULE_POINTER_CHAIN_BASE, inst, "the base type %%%u is %s", type->id,
                      type->is_type ? "a pointer" : "not a type");
    /* Descriptors have no layout to reinterpret. */
    if (is_shader(checker) && (is_block_array(type) || is_block_array(held)) && type != held)
        return report(checker, RULE_POINTER_CHAIN_BASE, inst, "an array of blocks can only be indexed as itself");
    sf_spv_note_layout(checker, inst, base->type->operands[0], type);
    return true;
}

static bool check_index(struct checker *checker, const struct inst *inst, const struct inst *index)
{
    uint64_t value;

    if (!is_int(index->type))
        return report(checker, RULE_POINTER_CHAIN_INDEX, inst, "the index %%%u is %s, not an integer", index->id,
                      sf_spv_describe(checker, index->type));
    if (index->type->is_signed && is_logical_pointer(inst->type) && !relaxes_pointers(checker) &&
        int_value(index, &value) && sf_sign_extend(value, index->type->width) < 0)
        return report(checker, RULE_POINTER_CHAIN_INDEX, inst, "the index %%%u is negative", index->id);
    return true;
}

/* Gives NULL after an error. */
static const struct inst *walk_indexes(struct checker *checker, const struct inst *inst, const struct inst *type,
                                       uint32_t first)
{
    for (uint32_t i = first; i < inst->count; i++) {
        const struct inst *index = operand(checker, inst, i);
        uint64_t member;

        if (!check_index(checker, inst, index))
            return NULL;
        if (is_struct(type)) {
            if (!int_value(index, &member) || member >= type->count) {
                report(checker, RULE_POINTER_CHAIN_INDEX, inst, "%%%u is not a constant below %u, the members of %%%u",
                       index->id, type->count, type->id);
                return NULL;
            }
            type = operand(checker, type, (uint32_t)member);
        } else if (is_array(type) || is_vector(type) || type->opcode == SPV_OP_TYPE_MATRIX ||
                   is_cooperative_matrix(type) || type->opcode == SPV_OP_TYPE_NODE_PAYLOAD_ARRAY_AMDX) {
            type = type->element;
        } else {
            report(checker, RULE_POINTER_CHAIN_INDEX, inst, "%%%u indexes %s, which has no parts", index->id,
                   sf_spv_describe(checker, type));
            return NULL;
        }
    }
    return type;
}

static bool check_element(struct checker *checker, const struct inst *inst, const struct inst *pointer,
                          const struct inst *type, const struct inst *element)
{
    uint32_t storage_class = pointer->operands[0];
    uint64_t value;

    if (!is_int(element->type))
        return report(checker, RULE_POINTER_CHAIN_ELEMENT, inst, "the element is %s, not an integer",
                      sf_spv_describe(checker, element->type));
    if (is_block(type) && int_value(element, &value) && value)
        return report(checker, RULE_POINTER_CHAIN_ELEMENT, inst, "steps over a block, so the element must be 0");
    if (is_shader(checker) && sf_spv_has_explicit_layout(checker, storage_class) && !has_array_stride(pointer))
        return report(checker, RULE_POINTER_CHAIN_ELEMENT, inst, "the base's type %%%u has no ArrayStride",
                      pointer->id);
    if (checker->vulkan && storage_class != STORAGE(PHYSICAL_STORAGE_BUFFER) && !is_untyped_chain(inst) &&
        !has_variable_pointers(checker, storage_class))
        return report_vuid(checker, RULE_POINTER_CHAIN_ELEMENT, inst,
                           storage_class == STORAGE(WORKGROUP)        ? STANDALONE("Base-07651")
                           : storage_class == STORAGE(STORAGE_BUFFER) ? STANDALONE("Base-07652")
                                                                      : STANDALONE("Base-07650"),
                           "pointers into %s storage cannot be variable here", storage_class_name(storage_class));
    return true;
}

static bool check_chain(struct checker *checker, const struct inst *inst)
{
    bool untyped = is_untyped_chain(inst);
    const struct inst *base = operand(checker, inst, untyped);
    const struct inst *type = untyped ? operand(checker, inst, 0) : base->type->element;
    uint32_t first = 1u + untyped + is_pointer_chain(inst),
             limit = checker->options->limits[SF_MAX_ACCESS_CHAIN_INDEXES];

    if (!is_pointer(inst->type) || is_untyped_pointer(inst->type) != untyped)
        return report(checker, RULE_POINTER_CHAIN_RESULT, inst, "the result is %s, not %s pointer",
                      sf_spv_describe(checker, inst->type), untyped ? "an untyped" : "a typed");
    if (!is_pointer(base->type) || (is_untyped_pointer(base->type) && !untyped))
        return report(checker, RULE_POINTER_CHAIN_BASE, inst, "the base is %s, not a %spointer",
                      sf_spv_describe(checker, base->type), untyped ? "" : "typed ");
    if (inst->type->operands[0] != base->type->operands[0])
        return report(checker, RULE_POINTER_CHAIN_RESULT, inst, "the result is in %s storage, but the base is in %s",
                      storage_class_name(inst->type->operands[0]), storage_class_name(base->type->operands[0]));
    if (inst->count - first > limit)
        return report(checker, RULE_LIMIT_INDEXES, inst, "has %u indexes, above the limit of %u", inst->count - first,
                      limit);
    if (untyped && !check_untyped_base(checker, inst, type, base))
        return false;
    if (is_pointer_chain(inst) && !check_element(checker, inst, base->type, type, operand(checker, inst, first - 1)))
        return false;
    type = walk_indexes(checker, inst, type, first);
    if (!type || untyped || type == inst->type->element)
        return type != NULL;
    return report(checker, RULE_POINTER_CHAIN_RESULT, inst, "the result points to %s, but the indexes lead to %s",
                  sf_spv_describe(checker, inst->type->element), sf_spv_describe(checker, type));
}

static bool check_array_length(struct checker *checker, const struct inst *inst)
{
    bool untyped = inst->opcode == SPV_OP_UNTYPED_ARRAY_LENGTH_KHR;
    const struct inst *pointer = operand_type(checker, inst, untyped);
    const struct inst *type = untyped ? operand(checker, inst, 0) : pointer->element;
    uint32_t member = inst->operands[1 + untyped];

    if (!is_int(inst->type) || inst->type->is_signed || (inst->type->width != 32 && inst->type->width != 64))
        return report(checker, RULE_POINTER_ARRAY_LENGTH, inst,
                      "the result is %s, not a 32- or 64-bit unsigned integer", sf_spv_describe(checker, inst->type));
    if (!is_pointer(pointer) || is_untyped_pointer(pointer) != untyped || !is_struct(type))
        return report(checker, RULE_POINTER_ARRAY_LENGTH, inst, "needs %s pointer to a struct",
                      untyped ? "an untyped" : "a typed");
    if (member + 1 != type->count || operand(checker, type, member)->opcode != SPV_OP_TYPE_RUNTIME_ARRAY)
        return report(checker, RULE_POINTER_ARRAY_LENGTH, inst, "member %u is not a runtime array that ends %%%u",
                      member, type->id);
    if (untyped)
        sf_spv_note_layout(checker, inst, pointer->operands[0], type);
    return true;
}

static bool check_comparison(struct checker *checker, const struct inst *inst)
{
    const struct inst *first = operand_type(checker, inst, 0), *second = operand_type(checker, inst, 1);
    bool subtracts = inst->opcode == SPV_OP_PTR_DIFF;
    bool either_untyped = is_untyped_pointer(first) || is_untyped_pointer(second);

    if (subtracts ? !is_int(inst->type) : !is_bool(inst->type))
        return report(checker, RULE_POINTER_COMPARISON, inst, "the result is %s, not %s",
                      sf_spv_describe(checker, inst->type), subtracts ? "an integer" : "a boolean");
    if (!is_pointer(first) || !is_pointer(second) || first->operands[0] != second->operands[0] ||
        (first != second && (subtracts || !either_untyped)))
        return report(checker, RULE_POINTER_COMPARISON, inst, "the operands are %s and %s, not pointers of one type",
                      sf_spv_describe(checker, first), sf_spv_describe(checker, second));
    if (first->operands[0] == STORAGE(PHYSICAL_STORAGE_BUFFER) ||
        (is_logical_pointer(first) && !has_variable_pointers(checker, first->operands[0])))
        return report(checker, RULE_POINTER_COMPARISON, inst, "pointers into %s storage cannot be compared here",
                      storage_class_name(first->operands[0]));
    return true;
}

static bool check_raw_chain(struct checker *checker, const struct inst *inst)
{
    uint32_t storage_class = storage_class_of(inst->type), robustness = literal(inst, 4);
    const struct inst *pointee = inst->type->element;
    uint64_t stride;

    if (inst->type->opcode != SPV_OP_TYPE_POINTER || is_array(pointee) || is_struct(pointee) ||
        pointee->opcode == SPV_OP_TYPE_MATRIX ||
        (storage_class != STORAGE(STORAGE_BUFFER) && storage_class != STORAGE(PHYSICAL_STORAGE_BUFFER) &&
         storage_class != STORAGE(UNIFORM)))
        return report(checker, RULE_POINTER_RAW_CHAIN, inst,
                      "the result is %s, not a pointer to a scalar or vector in a buffer",
                      sf_spv_describe(checker, inst->type));
    if (!int_value(operand(checker, inst, 1), &stride))
        return report(checker, RULE_POINTER_RAW_CHAIN, inst, "the stride is not an integer constant");
    if (!is_int32(operand_type(checker, inst, 2)) || !is_int32(operand_type(checker, inst, 3)))
        return report(checker, RULE_POINTER_RAW_CHAIN, inst, "the index and the offset are not both 32-bit integers");
    if (robustness & (robustness - 1) || (robustness && storage_class == STORAGE(PHYSICAL_STORAGE_BUFFER)))
        return report(checker, RULE_POINTER_RAW_CHAIN, inst, "robustness is of one kind, and not for physical storage");
    return stride || !(robustness & SPV_RAW_ACCESS_CHAIN_OPERANDS_ROBUSTNESS_PER_ELEMENT_NV) ||
           report(checker, RULE_POINTER_RAW_CHAIN, inst, "robustness for each element needs a stride above 0");
}

static bool check_buffer_pointer(struct checker *checker, const struct inst *inst)
{
    const struct inst *buffer = operand(checker, inst, 0);
    uint32_t storage_class = storage_class_of(inst->type);

    if (storage_class != STORAGE(UNIFORM) && storage_class != STORAGE(STORAGE_BUFFER))
        return report(checker, RULE_MEMORY_HEAP, inst, "the result is %s, not a pointer into a buffer",
                      sf_spv_describe(checker, inst->type));
    if (!is_untyped_pointer(buffer->type) ||
        (is_variable(buffer->root) && !is_built_in(buffer->root, SPV_BUILT_IN_RESOURCE_HEAP_EXT)))
        return report(checker, RULE_MEMORY_HEAP, inst, "%%%u is not an untyped pointer into the resource heap",
                      buffer->id);
    return true;
}

bool sf_spv_check_pointer(struct checker *checker, const struct inst *inst)
{
    if (is_typed_chain(inst) || is_untyped_chain(inst)) {
        check_chain(checker, inst);
        return true;
    }
    switch (inst->opcode) {
    case SPV_OP_ARRAY_LENGTH:
    case SPV_OP_UNTYPED_ARRAY_LENGTH_KHR:
        check_array_length(checker, inst);
        return true;
    case SPV_OP_PTR_EQUAL:
    case SPV_OP_PTR_NOT_EQUAL:
    case SPV_OP_PTR_DIFF:
        check_comparison(checker, inst);
        return true;
    case SPV_OP_RAW_ACCESS_CHAIN_NV:
        check_raw_chain(checker, inst);
        return true;
    case SPV_OP_BUFFER_POINTER_EXT:
        check_buffer_pointer(checker, inst);
        return true;
    case SPV_OP_GENERIC_PTR_MEM_SEMANTICS:
        if (!is_int32(inst->type) || storage_class_of(operand_type(checker, inst, 0)) != STORAGE(GENERIC))
            report(checker, RULE_MEMORY_POINTER, inst, "needs a Generic pointer, and gives a 32-bit integer");
        return true;
    default:
        return false;
    }
}
