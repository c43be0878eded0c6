/* SPV_NV_tensor_addressing: layouts and views, and the cooperative matrix loads and stores that go through them. */
#include "core/spirv/rules/cooperative.h"

static const struct family addressing = ONE_RULE_FAMILY(RULE_TENSOR_ADDRESSING_TYPE);

enum { MAX_DIMENSIONS = 5 };

#define LAYOUT OPAQUE(TENSOR_LAYOUT_NV)
#define VIEW OPAQUE(TENSOR_VIEW_NV)

/* clang-format off */
static const struct row rows[] = {
    {SPV_OP_TYPE_TENSOR_LAYOUT_NV,              0,          {INT32 | CONSTANT, INT32 | CONSTANT}},
    {SPV_OP_TYPE_TENSOR_VIEW_NV,                0,          {INT32 | CONSTANT, BOOLEAN | CONSTANT}},
    {SPV_OP_CREATE_TENSOR_LAYOUT_NV,            LAYOUT,     {0}},
    {SPV_OP_CREATE_TENSOR_VIEW_NV,              VIEW,       {0}},
    {SPV_OP_TENSOR_LAYOUT_SET_CLAMP_VALUE_NV,   LAYOUT,     {RESULT_TYPE, INT32}},
    {SPV_OP_TENSOR_VIEW_SET_CLIP_NV,            VIEW,       {RESULT_TYPE, INT32, INT32, INT32, INT32}},
    {SPV_OP_TENSOR_LAYOUT_SET_DIMENSION_NV,     LAYOUT,     {RESULT_TYPE}},
    {SPV_OP_TENSOR_LAYOUT_SET_STRIDE_NV,        LAYOUT,     {RESULT_TYPE}},
    {SPV_OP_TENSOR_LAYOUT_SET_BLOCK_SIZE_NV,    LAYOUT,     {RESULT_TYPE}},
    {SPV_OP_TENSOR_LAYOUT_SLICE_NV,             LAYOUT,     {RESULT_TYPE}},
    {SPV_OP_TENSOR_VIEW_SET_DIMENSION_NV,       VIEW,       {RESULT_TYPE}},
    {SPV_OP_TENSOR_VIEW_SET_STRIDE_NV,          VIEW,       {RESULT_TYPE}},
    {SPV_OP_COOPERATIVE_MATRIX_LOAD_TENSOR_NV,  KHR_MATRIX, {IN(SHARED_BUFFERS), RESULT_TYPE, LAYOUT}},
    {SPV_OP_COOPERATIVE_MATRIX_STORE_TENSOR_NV, 0,          {IN(SHARED_BUFFERS), KHR_MATRIX, LAYOUT}},
};
/* clang-format on */

/* That the operands from `first` on are 32-bit integers, `each` of them for a dimension of `type`. */
static void check_per_dimension(struct checker *checker, const struct inst *inst, const struct inst *type,
                                uint32_t first, uint32_t each)
{
    uint64_t dimensions;

    if (int_operand(checker, type, 0, &dimensions) && dimensions * each != inst->count - first)
        report(checker, RULE_TENSOR_ADDRESSING_DIMENSIONS, inst, "gives %u values, but %u dimensions take %u",
               inst->count - first, (uint32_t)dimensions, (uint32_t)dimensions * each);
    for (uint32_t i = first; i < inst->count; i++)
        sf_spv_expect_operand(checker, RULE_TENSOR_ADDRESSING_TYPE, inst, i, INT32);
}

static void check_type(struct checker *checker, const struct inst *inst)
{
    uint64_t value, seen = 0;

    if (int_operand(checker, inst, 0, &value) && (value == 0 || value > MAX_DIMENSIONS))
        report(checker, RULE_TENSOR_ADDRESSING_DIMENSIONS, inst, "must have 1 to %u dimensions", MAX_DIMENSIONS);
    if (inst->opcode == SPV_OP_TYPE_TENSOR_LAYOUT_NV) {
        if (int_operand(checker, inst, 1, &value) && !sf_spv_enumerant(SPV_KIND_TENSOR_CLAMP_MODE, (uint32_t)value))
            report(checker, RULE_TENSOR_ADDRESSING_TYPE, inst, "%u is not a clamp mode", (uint32_t)value);
        return;
    }
    check_per_dimension(checker, inst, inst, 2, 1);
    for (uint32_t i = 2; i < inst->count; i++) {
        if (!int_operand(checker, inst, i, &value))
            continue;
        if (value >= SF_MIN(inst->count - 2u, MAX_DIMENSIONS) || seen >> value & 1)
            report(checker, RULE_TENSOR_ADDRESSING_DIMENSIONS, inst, "the order must name each dimension once");
        else
            seen |= 1u << value;
    }
}

static bool is_coordinate_array(const struct checker *checker, const struct inst *type, const struct inst *layout)
{
    return type->opcode == SPV_OP_TYPE_ARRAY && is_int32(type->element) &&
           !known_to_differ(operand(checker, type, 1), operand(checker, layout, 0));
}

static bool takes_block_and_coordinates(const struct checker *checker, const struct inst *function,
                                        const struct inst *layout)
{
    return function->count == 4 &&
           storage_class_of(operand(checker, function, 1)) == SPV_STORAGE_CLASS_PHYSICAL_STORAGE_BUFFER &&
           is_coordinate_array(checker, operand(checker, function, 2), layout) &&
           is_coordinate_array(checker, operand(checker, function, 3), layout);
}

static void check_access(struct checker *checker, const struct inst *inst)
{
    const struct inst *layout = operand_type(checker, inst, 2);
    uint32_t index = sf_spv_check_memory_operands(checker, inst, 3, operand_type(checker, inst, 0),
                                                  exists(inst->type) ? READS : WRITES);
    uint32_t mask = literal(inst, index++);

    if (mask & SPV_TENSOR_ADDRESSING_OPERANDS_TENSOR_VIEW)
        sf_spv_expect_operand(checker, RULE_TENSOR_ADDRESSING_TYPE, inst, index++, VIEW);
    if (mask & SPV_TENSOR_ADDRESSING_OPERANDS_DECODE_FUNC) {
        const struct inst *decode = function_type_of(checker, operand(checker, inst, index++));

        if (decode->element != inst->type->element || !takes_block_and_coordinates(checker, decode, layout))
            report(checker, RULE_COOPERATIVE_MATRIX_FUNCTION, inst,
                   "DecodeFunc must give a loaded component from a physical pointer and two arrays of coordinates");
    }
    if (mask & SPV_TENSOR_ADDRESSING_OPERANDS_DECODE_VECTOR_FUNC) {
        const struct inst *decode = function_type_of(checker, operand(checker, inst, index));

        if (!(mask & SPV_TENSOR_ADDRESSING_OPERANDS_DECODE_FUNC) || decode->element->element != inst->type->element ||
            !sf_spv_type_is(checker, decode->element, NUMBER | VECTOR | LANES_2 | LANES_4 | LANES_8) ||
            !takes_block_and_coordinates(checker, decode, layout))
            report(checker, RULE_COOPERATIVE_MATRIX_FUNCTION, inst,
                   "DecodeVectorFunc must stand beside a DecodeFunc, and be like it but give 2, 4 or 8 components");
    }
}

bool sf_spv_check_tensor_addressing(struct checker *checker, const struct inst *inst)
{
    const struct row *row = find_row(rows, inst->opcode);

    if (!row || !sf_spv_check_row(checker, inst, &addressing, row))
        return row != NULL;
    if (inst->is_type)
        check_type(checker, inst);
    else if (row->operands[0] & POINTER)
        check_access(checker, inst);
    else if (row->operands[0] && !row->operands[1])
        check_per_dimension(checker, inst, inst->type, 1, inst->opcode == SPV_OP_TENSOR_LAYOUT_SLICE_NV ? 2 : 1);
    return true;
}
