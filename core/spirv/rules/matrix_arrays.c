/* SPV_QCOM_cooperative_matrix_conversion: a cooperative matrix as one array for each invocation. */
#include "core/spirv/rules/cooperative.h"

static const struct family arrays = ONE_RULE_FAMILY(RULE_COOPERATIVE_MATRIX_ARRAY);

/* clang-format off */
static const struct row rows[] = {
    {SPV_OP_BIT_CAST_ARRAY_QCOM,               OPAQUE(ARRAY), {OPAQUE(ARRAY)}},
    {SPV_OP_EXTRACT_SUB_ARRAY_QCOM,            OPAQUE(ARRAY), {OPAQUE(ARRAY), INT32}},
    {SPV_OP_COMPOSITE_CONSTRUCT_COOP_MAT_QCOM, KHR_MATRIX,    {OPAQUE(ARRAY)}},
    {SPV_OP_COMPOSITE_EXTRACT_COOP_MAT_QCOM,   OPAQUE(ARRAY), {KHR_MATRIX}},
};
/* clang-format on */

/* 0 when the length is specialized. */
static uint64_t bits_of(const struct checker *checker, const struct inst *array)
{
    uint64_t length;

    return array_length(checker, array, &length) ? length * array->element->width : 0;
}

static bool differ(uint64_t first_bits, uint64_t second_bits)
{
    return first_bits && second_bits && first_bits != second_bits;
}

static bool is_word_or_half(const struct checker *checker, const struct inst *type)
{
    return is_int32(type) || sf_spv_type_is(checker, type, FLOAT | SCALAR | BITS_16 | BITS_32);
}

/* The array holds a row, or a column of a B matrix: as components, or packed into words. */
static const char *line_fault(const struct checker *checker, const struct inst *matrix, const struct inst *array)
{
    enum { FACTOR_LINE_BITS = 256 };
    const struct inst *component = matrix->element;
    uint64_t scope, use, length = 0;

    if (int_operand(checker, matrix, MATRIX_SCOPE, &scope) && scope != SPV_SCOPE_SUBGROUP)
        return "the matrix must have Subgroup scope";
    if (array->element != component && !sf_spv_type_is(checker, array->element, UINT32))
        return "the array must hold the matrix's components, or 32-bit unsigned integers";
    if (!int_operand(checker, matrix, MATRIX_USE, &use))
        return NULL;

    bool factor = use != SPV_COOPERATIVE_MATRIX_USE_MATRIX_ACCUMULATOR_KHR;

    int_operand(checker, matrix, use == SPV_COOPERATIVE_MATRIX_USE_MATRIX_BKHR ? MATRIX_ROWS : MATRIX_COLUMNS, &length);
    if (factor && is_int(component) ? component->width != 8 : !is_word_or_half(checker, component))
        return "the components must be 16- or 32-bit floats, or integers of 8 bits in a factor and 32 in an "
               "accumulator";
    if (factor && differ(length * component->width, FACTOR_LINE_BITS))
        return "a row of an A matrix, or a column of a B matrix, must have 256 bits";
    if (differ(factor ? FACTOR_LINE_BITS : length * component->width, bits_of(checker, array)))
        return "the array must be as large as a row of the matrix, or a column of a B matrix";
    return NULL;
}

static const char *fault_of(const struct checker *checker, const struct inst *inst)
{
    const struct inst *result = inst->type, *source = operand_type(checker, inst, 0);

    if (is_cooperative_matrix(result))
        return line_fault(checker, result, source);
    if (is_cooperative_matrix(source))
        return line_fault(checker, source, result);
    if (!is_word_or_half(checker, source->element) || !is_word_or_half(checker, result->element))
        return "the arrays must hold 32-bit integers, or 16- or 32-bit floats";
    if (inst->opcode == SPV_OP_EXTRACT_SUB_ARRAY_QCOM)
        return source->element == result->element ? NULL : "the arrays must have one element type";
    return differ(bits_of(checker, source), bits_of(checker, result)) ? "the arrays must have as many bits" : NULL;
}

bool sf_spv_check_matrix_array(struct checker *checker, const struct inst *inst)
{
    const struct row *row = find_row(rows, inst->opcode);
    const char *fault = row && sf_spv_check_row(checker, inst, &arrays, row) ? fault_of(checker, inst) : NULL;

    if (fault)
        report(checker, RULE_COOPERATIVE_MATRIX_ARRAY, inst, "%s", fault);
    return row != NULL;
}
