/* Cooperative matrices: matching shapes, loads, stores, products and NV's operations by function. Sizes may be
 * specialization constants, which match anything. */
#include "core/spirv/rules/cooperative.h"

static const struct family matrices = ONE_RULE_FAMILY(RULE_COOPERATIVE_MATRIX_TYPE);

#define NV_MATRIX OPAQUE(COOPERATIVE_MATRIX_NV)
#define MEMORY IN(SHARED_BUFFERS)
#define LAYOUT (INT32 | CONSTANT)
#define STRIDE (INT | SCALAR)

/* clang-format off */
static const struct row rows[] = {
    {SPV_OP_COOPERATIVE_MATRIX_LOAD_KHR,           KHR_MATRIX, {MEMORY, LAYOUT, STRIDE}},
    {SPV_OP_COOPERATIVE_MATRIX_STORE_KHR,          0,          {MEMORY, KHR_MATRIX, LAYOUT, STRIDE}},
    {SPV_OP_COOPERATIVE_MATRIX_MUL_ADD_KHR,        KHR_MATRIX, {KHR_MATRIX, KHR_MATRIX, KHR_MATRIX}},
    {SPV_OP_COOPERATIVE_MATRIX_LENGTH_KHR,         UINT32,     {0}},
    {SPV_OP_COOPERATIVE_MATRIX_LOAD_NV,            NV_MATRIX,  {MEMORY, STRIDE, BOOLEAN | CONSTANT}},
    {SPV_OP_COOPERATIVE_MATRIX_STORE_NV,           0,          {MEMORY, NV_MATRIX, STRIDE, BOOLEAN | CONSTANT}},
    {SPV_OP_COOPERATIVE_MATRIX_MUL_ADD_NV,         NV_MATRIX,  {NV_MATRIX, NV_MATRIX, NV_MATRIX}},
    {SPV_OP_COOPERATIVE_MATRIX_LENGTH_NV,          UINT32,     {0}},
    {SPV_OP_COOPERATIVE_MATRIX_CONVERT_USE_EXT,    KHR_MATRIX, {KHR_MATRIX | RESULT_COMPONENT}},
    {SPV_OP_COOPERATIVE_MATRIX_TRANSPOSE_NV,       KHR_MATRIX, {KHR_MATRIX}},
    {SPV_OP_COOPERATIVE_MATRIX_REDUCE_EXT,         KHR_MATRIX, {KHR_MATRIX | RESULT_COMPONENT}},
    {SPV_OP_COOPERATIVE_MATRIX_PER_ELEMENT_OP_EXT, KHR_MATRIX, {RESULT_TYPE}},
};
/* clang-format on */

static bool match(struct checker *checker, const struct inst *inst, const struct inst *first,
                  enum matrix_parameter of_first, const struct inst *second, enum matrix_parameter of_second)
{
    static const char *const names[] = {NULL, "scope", "rows", "columns", "use"};

    return !known_to_differ(operand(checker, first, of_first), operand(checker, second, of_second)) ||
           report(checker, RULE_COOPERATIVE_MATRIX_SHAPE, inst, "the %s of %%%u and the %s of %%%u must be equal",
                  names[of_first], first->id, names[of_second], second->id);
}

static bool converts_use(const struct checker *checker, const struct inst *inst, const struct inst *source)
{
    return inst->entry->instruction_class == SPV_CLASS_CONVERSION && inst->opcode != SPV_OP_BITCAST &&
           has_capability(checker, SPV_CAPABILITY_COOPERATIVE_MATRIX_CONVERSIONS_NV) &&
           may_have_use(checker, source, SPV_COOPERATIVE_MATRIX_USE_MATRIX_ACCUMULATOR_KHR);
}

static bool match_use(struct checker *checker, const struct inst *inst, const struct inst *source)
{
    if (converts_use(checker, inst, source))
        return true;
    if (inst->entry->instruction_class != SPV_CLASS_CONVERSION ||
        !has_capability(checker, SPV_CAPABILITY_COOPERATIVE_MATRIX_CONVERSIONS_EXT))
        return match(checker, inst, inst->type, MATRIX_USE, source, MATRIX_USE);
    if (known_to_differ(operand(checker, inst->type, MATRIX_USE), operand(checker, source, MATRIX_USE)))
        sf_spv_unsupported(checker, inst, "CooperativeMatrixConversionsEXT");
    return true;
}

bool sf_spv_check_matrix_shapes(struct checker *checker, const struct inst *inst)
{
    const struct inst *result = inst->type;
    bool transposes = inst->opcode == SPV_OP_COOPERATIVE_MATRIX_TRANSPOSE_NV;

    for (uint32_t i = 0; i < inst->count; i++) {
        const struct inst *source = operand_type(checker, inst, i);

        if (!is_cooperative_matrix(source))
            continue;
        if (source->opcode != result->opcode)
            return report(checker, RULE_COOPERATIVE_MATRIX_TYPE, inst, "mixes KHR and NV cooperative matrices");
        if (!match(checker, inst, result, MATRIX_SCOPE, source, MATRIX_SCOPE) ||
            !match(checker, inst, result, MATRIX_ROWS, source, transposes ? MATRIX_COLUMNS : MATRIX_ROWS) ||
            !match(checker, inst, result, MATRIX_COLUMNS, source, transposes ? MATRIX_ROWS : MATRIX_COLUMNS) ||
            !match_use(checker, inst, source))
            return false;
    }
    return true;
}

static bool require_use(struct checker *checker, const struct inst *inst, const struct inst *matrix,
                        enum spv_cooperative_matrix_use use)
{
    return may_have_use(checker, matrix, use) ||
           report(checker, RULE_COOPERATIVE_MATRIX_SHAPE, inst, "the use of %%%u must be %s", matrix->id,
                  sf_spv_enumerant_name(SPV_KIND_COOPERATIVE_MATRIX_USE, use));
}

static void check_product(struct checker *checker, const struct inst *inst)
{
    const struct inst *left = operand_type(checker, inst, 0), *right = operand_type(checker, inst, 1);
    const struct inst *sums[] = {operand_type(checker, inst, 2), inst->type};

    match(checker, inst, left, MATRIX_COLUMNS, right, MATRIX_ROWS);
    match(checker, inst, left, MATRIX_SCOPE, right, MATRIX_SCOPE);
    require_use(checker, inst, left, SPV_COOPERATIVE_MATRIX_USE_MATRIX_AKHR);
    require_use(checker, inst, right, SPV_COOPERATIVE_MATRIX_USE_MATRIX_BKHR);
    for (size_t i = 0; i < SF_COUNT(sums); i++) {
        match(checker, inst, sums[i], MATRIX_SCOPE, left, MATRIX_SCOPE);
        match(checker, inst, sums[i], MATRIX_ROWS, left, MATRIX_ROWS);
        match(checker, inst, sums[i], MATRIX_COLUMNS, right, MATRIX_COLUMNS);
        require_use(checker, inst, sums[i], SPV_COOPERATIVE_MATRIX_USE_MATRIX_ACCUMULATOR_KHR);
    }
}

/* ARM's layouts store blocks of 4 rows of 16 bytes, and interleave as many blocks as the stride says. */
static bool check_blocked_layout(struct checker *checker, const struct inst *inst, const struct inst *matrix,
                                 bool by_rows, uint32_t stride_index)
{
    enum { BLOCK_ROWS = 4, BLOCK_ROW_BITS = 128 };
    uint64_t stride = 1, height = 0, width = 0;

    if (!has_capability(checker, SPV_CAPABILITY_COOPERATIVE_MATRIX_LAYOUTS_ARM))
        return report(checker, RULE_REQUIRE_CAPABILITY, inst,
                      "a blocked layout needs the capability CooperativeMatrixLayoutsARM");
    int_operand(checker, inst, stride_index, &stride);
    int_operand(checker, matrix, MATRIX_ROWS, &height);
    int_operand(checker, matrix, MATRIX_COLUMNS, &width);
    if (stride != 1 && stride != 2 && stride != 4)
        return report(checker, RULE_COOPERATIVE_MATRIX_SHAPE, inst, "a blocked layout's stride must be 1, 2 or 4");
    if (height % (BLOCK_ROWS * (by_rows ? 1 : stride)) ||
        width * matrix->element->width % (BLOCK_ROW_BITS * (by_rows ? stride : 1)))
        return report(checker, RULE_COOPERATIVE_MATRIX_SHAPE, inst,
                      "the matrix does not divide into whole groups of blocks");
    return true;
}

static void check_access(struct checker *checker, const struct inst *inst)
{
    const struct inst *pointer = operand_type(checker, inst, 0);
    bool loads = exists(inst->type);
    const struct inst *matrix = loads ? inst->type : operand_type(checker, inst, 1);
    uint32_t layout_index = loads ? 1 : 2;
    uint64_t layout;

    if (exists(pointer->element) && !sf_spv_type_is(checker, pointer->element, NUMBER))
        report(checker, RULE_COOPERATIVE_MATRIX_TYPE, inst, "the pointer is to %s, but must be to a scalar or a vector",
               sf_spv_describe(checker, pointer->element));
    if (matrix->opcode == SPV_OP_TYPE_COOPERATIVE_MATRIX_KHR && int_operand(checker, inst, layout_index, &layout) &&
        sf_spv_enumerant(SPV_KIND_COOPERATIVE_MATRIX_LAYOUT, (uint32_t)layout)) {
        if (inst->count == layout_index + 1)
            report(checker, RULE_COOPERATIVE_MATRIX_TYPE, inst, "this memory layout needs a stride");
        else if (layout > SPV_COOPERATIVE_MATRIX_LAYOUT_COLUMN_MAJOR_KHR)
            check_blocked_layout(checker, inst, matrix,
                                 layout == SPV_COOPERATIVE_MATRIX_LAYOUT_ROW_BLOCKED_INTERLEAVED_ARM, layout_index + 1);
    }
    sf_spv_check_memory_operands(checker, inst, layout_index + 2, pointer, loads ? READS : WRITES);
}

static bool is_half_of(const struct checker *checker, const struct inst *half, const struct inst *whole,
                       enum matrix_parameter parameter)
{
    uint64_t half_size, whole_size;

    return !int_operand(checker, half, parameter, &half_size) || !int_operand(checker, whole, parameter, &whole_size) ||
           half_size * 2 == whole_size;
}

static void check_reduce(struct checker *checker, const struct inst *inst)
{
    const struct inst *result = inst->type, *source = operand_type(checker, inst, 0);
    const struct inst *combine = function_type_of(checker, operand(checker, inst, 2));
    uint32_t mask = inst->operands[1];

    match(checker, inst, result, MATRIX_SCOPE, source, MATRIX_SCOPE);
    require_use(checker, inst, result, SPV_COOPERATIVE_MATRIX_USE_MATRIX_ACCUMULATOR_KHR);
    require_use(checker, inst, source, SPV_COOPERATIVE_MATRIX_USE_MATRIX_ACCUMULATOR_KHR);
    if (mask == SPV_COOPERATIVE_MATRIX_REDUCE_ROW)
        match(checker, inst, result, MATRIX_ROWS, source, MATRIX_ROWS);
    else if (mask == SPV_COOPERATIVE_MATRIX_REDUCE_COLUMN)
        match(checker, inst, result, MATRIX_COLUMNS, source, MATRIX_COLUMNS);
    else if ((mask & SPV_COOPERATIVE_MATRIX_REDUCE_2X2) &&
             (mask != SPV_COOPERATIVE_MATRIX_REDUCE_2X2 || !is_half_of(checker, result, source, MATRIX_ROWS) ||
              !is_half_of(checker, result, source, MATRIX_COLUMNS)))
        report(checker, RULE_COOPERATIVE_MATRIX_SHAPE, inst, "a 2x2 reduction stands alone, and halves both sides");
    for (uint32_t i = 0; i < 3; i++)
        if (combine->count != 3 || operand(checker, combine, i) != source->element)
            report(checker, RULE_COOPERATIVE_MATRIX_FUNCTION, inst,
                   "CombineFunc must be a function from two components to one");
}

static void check_per_element(struct checker *checker, const struct inst *inst)
{
    enum { FIXED_OPERANDS = 2, FIXED_IN_TYPE = 4 };
    const struct inst *function = function_type_of(checker, operand(checker, inst, 1));
    const struct inst *component = inst->type->element;

    if (function->element != component || !is_int32(operand(checker, function, 1)) ||
        !is_int32(operand(checker, function, 2)) || operand(checker, function, 3) != component ||
        function->count - FIXED_IN_TYPE != inst->count - FIXED_OPERANDS)
        report(checker, RULE_COOPERATIVE_MATRIX_FUNCTION, inst,
               "Func must take a 32-bit row and column, a component and the extra operands, and give a component");
}

static void check_length(struct checker *checker, const struct inst *inst, enum spv_op type_opcode)
{
    if (operand(checker, inst, 0)->opcode != type_opcode)
        report(checker, RULE_COOPERATIVE_MATRIX_TYPE, inst, "Type must be an %s", sf_spv_opcode_name(type_opcode));
}

bool sf_spv_check_cooperative(struct checker *checker, const struct inst *inst)
{
    const struct row *row = find_row(rows, inst->opcode);

    if (!row || !sf_spv_check_row(checker, inst, &matrices, row))
        return row != NULL;
    switch (inst->opcode) {
    case SPV_OP_COOPERATIVE_MATRIX_MUL_ADD_KHR:
    case SPV_OP_COOPERATIVE_MATRIX_MUL_ADD_NV:
        check_product(checker, inst);
        break;
    case SPV_OP_COOPERATIVE_MATRIX_LENGTH_KHR:
        check_length(checker, inst, SPV_OP_TYPE_COOPERATIVE_MATRIX_KHR);
        break;
    case SPV_OP_COOPERATIVE_MATRIX_LENGTH_NV:
        check_length(checker, inst, SPV_OP_TYPE_COOPERATIVE_MATRIX_NV);
        break;
    case SPV_OP_COOPERATIVE_MATRIX_TRANSPOSE_NV:
        require_use(checker, inst, inst->type, SPV_COOPERATIVE_MATRIX_USE_MATRIX_BKHR);
        sf_spv_check_matrix_shapes(checker, inst);
        break;
    case SPV_OP_COOPERATIVE_MATRIX_CONVERT_USE_EXT:
        sf_spv_check_matrix_shapes(checker, inst);
        break;
    case SPV_OP_COOPERATIVE_MATRIX_REDUCE_EXT:
        check_reduce(checker, inst);
        break;
    case SPV_OP_COOPERATIVE_MATRIX_PER_ELEMENT_OP_EXT:
        check_per_element(checker, inst);
        break;
    default:
        check_access(checker, inst);
    }
    return true;
}
