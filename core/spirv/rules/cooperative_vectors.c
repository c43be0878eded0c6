/* SPV_NV_cooperative_vector. */
#include "core/spirv/rules/values.h"

static const struct family vectors = ONE_RULE_FAMILY(RULE_COOPERATIVE_VECTOR_TYPE);

#define LONG_VECTOR (OPAQUE(VECTOR_ID_EXT) | NUMBER)
#define FIXED (INT32 | CONSTANT)
#define PLACE IN(SHARED_BUFFERS), INT | SCALAR | BITS_32 | BITS_64   /* a pointer and an offset */
#define PRODUCT_SHAPE FIXED, FIXED, FIXED, BOOLEAN | CONSTANT, INT32 /* M, K, layout, transposition, stride */

/* clang-format off */
static const struct row rows[] = {
    {SPV_OP_COOPERATIVE_VECTOR_LOAD_NV,                     LONG_VECTOR, {PLACE}},
    {SPV_OP_COOPERATIVE_VECTOR_STORE_NV,                    0,           {PLACE, LONG_VECTOR}},
    {SPV_OP_COOPERATIVE_VECTOR_REDUCE_SUM_ACCUMULATE_NV,    0,           {PLACE, LONG_VECTOR}},
    {SPV_OP_COOPERATIVE_VECTOR_OUTER_PRODUCT_ACCUMULATE_NV, 0,           {PLACE, LONG_VECTOR, LONG_VECTOR, FIXED, FIXED,
                                                                          INT32}},
    {SPV_OP_COOPERATIVE_VECTOR_MATRIX_MUL_NV,               LONG_VECTOR, {LONG_VECTOR, FIXED, PLACE, FIXED,
                                                                          PRODUCT_SHAPE}},
    {SPV_OP_COOPERATIVE_VECTOR_MATRIX_MUL_ADD_NV,           LONG_VECTOR, {LONG_VECTOR, FIXED, PLACE, FIXED, PLACE,
                                                                          FIXED, PRODUCT_SHAPE}},
};
/* clang-format on */

static void check_lanes(struct checker *checker, const struct inst *inst, uint32_t index, const struct inst *vector)
{
    if (known_to_differ(operand(checker, inst, index), operand(checker, vector, 1)))
        report(checker, RULE_COOPERATIVE_VECTOR_SHAPE, inst, "%s must be the component count of %s",
               sf_spv_operand_name(inst, index), sf_spv_describe(checker, vector));
}

static void check_product(struct checker *checker, const struct inst *inst, uint32_t rows_index)
{
    uint64_t interpretation;

    check_lanes(checker, inst, rows_index, inst->type);
    if (int_operand(checker, inst, 1, &interpretation) && interpretation != SPV_COMPONENT_TYPE_SIGNED_INT8_PACKED_NV &&
        interpretation != SPV_COMPONENT_TYPE_UNSIGNED_INT8_PACKED_NV)
        check_lanes(checker, inst, rows_index + 1, operand_type(checker, inst, 0));
}

static void check_pointers(struct checker *checker, const struct inst *inst, const struct row *row)
{
    for (uint32_t i = 0; i < ROW_OPERANDS; i++) {
        const struct inst *pointee = row->operands[i] & POINTER ? operand_type(checker, inst, i)->element : NULL;

        if (pointee && exists(pointee) && (!is_array(pointee) || !sf_spv_type_is(checker, pointee->element, NUMBER)))
            report(checker, RULE_COOPERATIVE_VECTOR_TYPE, inst, "%s must point to an array of scalars or vectors",
                   sf_spv_operand_name(inst, i));
    }
}

bool sf_spv_check_cooperative_vector(struct checker *checker, const struct inst *inst)
{
    const struct row *row = find_row(rows, inst->opcode);

    if (!row || !sf_spv_check_row(checker, inst, &vectors, row))
        return row != NULL;
    check_pointers(checker, inst, row);
    switch (inst->opcode) {
    case SPV_OP_COOPERATIVE_VECTOR_LOAD_NV:
        sf_spv_check_memory_operands(checker, inst, 2, operand_type(checker, inst, 0), READS);
        break;
    case SPV_OP_COOPERATIVE_VECTOR_STORE_NV:
        sf_spv_check_memory_operands(checker, inst, 3, operand_type(checker, inst, 0), WRITES);
        break;
    case SPV_OP_COOPERATIVE_VECTOR_MATRIX_MUL_NV:
        check_product(checker, inst, 5);
        break;
    case SPV_OP_COOPERATIVE_VECTOR_MATRIX_MUL_ADD_NV:
        check_product(checker, inst, 8);
        break;
    case SPV_OP_COOPERATIVE_VECTOR_OUTER_PRODUCT_ACCUMULATE_NV:
        if (operand_type(checker, inst, 2)->element != operand_type(checker, inst, 3)->element)
            report(checker, RULE_COOPERATIVE_VECTOR_TYPE, inst, "A and B must have one component type");
        break;
    default:
        break;
    }
    return true;
}
