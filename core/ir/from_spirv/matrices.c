/* Matrix arithmetic. Products are dot products, whose order of summing the interpreter knows to be open. */
#include "core/ir/from_spirv/translator.h"

enum { SIDE = SF_IR_MAX_COMPONENTS };

/* A vector is a matrix of one column. */
struct matrix {
    struct sf_ir_value *columns[SIDE];
    unsigned count;
};

static struct matrix matrix_operand(struct translator *self, uint32_t index)
{
    struct value *value = sf_lower_operand(self, index);
    struct matrix matrix = {.count = value->type->length};

    if (value->type->opcode != SPV_OP_TYPE_MATRIX)
        return (struct matrix){{sf_lower_ssa(self, value)}, 1};
    for (unsigned i = 0; i < matrix.count; i++)
        matrix.columns[i] = sf_lower_ssa(self, sf_lower_element(self, value, i));
    return matrix;
}

static void define_matrix(struct translator *self, struct matrix matrix)
{
    const struct type *type = sf_lower_result_type(self);

    if (matrix.count == 1) {
        sf_lower_define_ssa(self, matrix.columns[0]);
        return;
    }
    if (type->opcode != SPV_OP_TYPE_MATRIX || type->length != matrix.count)
        sf_lower_malformed(self, "its result type is not a matrix of %u columns", matrix.count);

    struct value *value = sf_lower_new_value(self, VALUE_COMPOSITE, type);

    for (unsigned i = 0; i < matrix.count; i++)
        value->elements[i] = sf_lower_leaf(self, type->element, matrix.columns[i]);
    sf_lower_define(self, value);
}

static struct matrix transposed(struct translator *self, struct matrix matrix)
{
    struct matrix result = {.count = matrix.columns[0]->components};

    for (unsigned row = 0; row < result.count; row++)
        result.columns[row] =
            sf_ir_build_vector(&self->builder, matrix.columns, (const uint8_t[]){row, row, row, row}, matrix.count);
    return result;
}

/* The product of the transpose of `rows` with `right`. */
static struct matrix dot_columns(struct translator *self, struct matrix rows, struct matrix right)
{
    struct matrix result = {.count = right.count};

    for (unsigned column = 0; column < right.count; column++) {
        struct sf_ir_value *cells[SIDE];

        for (unsigned row = 0; row < rows.count; row++)
            cells[row] = sf_lower_dot(self, rows.columns[row], right.columns[column]);
        result.columns[column] = sf_ir_build_vector(&self->builder, cells, NULL, rows.count);
    }
    return result;
}

static struct matrix lower_operation(struct translator *self, uint32_t opcode)
{
    struct matrix left = matrix_operand(self, 0);

    if (opcode == SPV_OP_TRANSPOSE)
        return transposed(self, left);

    struct matrix right = matrix_operand(self, 1), result = left;

    switch (opcode) {
    case SPV_OP_MATRIX_TIMES_SCALAR:
        for (unsigned i = 0; i < result.count; i++)
            result.columns[i] = ALU(FMUL, left.columns[i], right.columns[0]);
        return result;
    case SPV_OP_OUTER_PRODUCT:
        result.count = right.columns[0]->components;
        for (unsigned i = 0; i < result.count; i++)
            result.columns[i] = ALU(FMUL, left.columns[0], sf_lower_channel(self, right.columns[0], i));
        return result;
    case SPV_OP_VECTOR_TIMES_MATRIX:
        return dot_columns(self, right, left);
    default:
        return dot_columns(self, transposed(self, left), right);
    }
}

bool sf_lower_matrix(struct translator *self, const struct sf_spv_inst *inst)
{
    if (inst->opcode != SPV_OP_TRANSPOSE &&
        (inst->opcode < SPV_OP_MATRIX_TIMES_SCALAR || inst->opcode > SPV_OP_OUTER_PRODUCT))
        return false;
    self->builder.alu_flags = sf_lower_formula_flags(self, inst->id);
    define_matrix(self, lower_operation(self, inst->opcode));
    return true;
}

/* The cells of a square matrix, and the minors that have been expanded, by their sets of columns and rows. */
struct expansion {
    struct sf_ir_value *cells[SIDE][SIDE];
    struct sf_ir_value *minors[1 << SIDE][1 << SIDE];
};

/* Expands along the first of the columns. */
static struct sf_ir_value *minor(struct translator *self, struct expansion *square, unsigned columns, unsigned rows)
{
    struct sf_ir_value **sum = &square->minors[columns][rows];
    unsigned column = 0, others = columns & (columns - 1), terms = 0;

    if (*sum)
        return *sum;
    while (!(columns >> column & 1))
        column++;
    for (unsigned row = 0; row < SIDE; row++) {
        struct sf_ir_value *term = square->cells[column][row];

        if (!(rows >> row & 1))
            continue;
        if (others)
            term = ALU(FMUL, term, minor(self, square, others, rows & ~(1u << row)));
        *sum = terms == 0 ? term : terms % 2 ? ALU(FSUB, *sum, term) : ALU(FADD, *sum, term);
        terms++;
    }
    return *sum;
}

/* Vulkan sets no precision for either result, so neither is promised. */
void sf_lower_determinant(struct translator *self, uint32_t operand, bool inverts)
{
    struct matrix matrix = matrix_operand(self, operand);
    struct expansion square = {0};
    unsigned side = matrix.count, all = (1u << side) - 1;

    if (side < 2 || matrix.columns[0]->components != side)
        sf_lower_malformed(self, "its operand is not a square matrix");
    for (unsigned i = 0; i < side * side; i++)
        square.cells[i / side][i % side] = sf_lower_channel(self, matrix.columns[i / side], i % side);

    struct sf_ir_value *determinant = minor(self, &square, all, all);

    if (!inverts) {
        sf_lower_define_ssa(self, sf_lower_unpromised(self, determinant));
        return;
    }
    for (unsigned column = 0; column < side; column++) {
        struct sf_ir_value *cofactors[SIDE];

        for (unsigned row = 0; row < side; row++) {
            cofactors[row] = minor(self, &square, all & ~(1u << row), all & ~(1u << column));
            if ((row + column) % 2)
                cofactors[row] = ALU(FNEG, cofactors[row]);
        }
        matrix.columns[column] = sf_lower_unpromised(
            self, ALU(FDIV, sf_ir_build_vector(&self->builder, cofactors, NULL, side), determinant));
    }
    define_matrix(self, matrix);
}
