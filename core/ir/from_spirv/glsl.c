/* GLSL.std.450. What has no IR operation is expanded by the formula that Vulkan takes its precision from, so that
 * inexactness in any step shows in the result. */
#include "core/ir/from_spirv/translator.h"

/* The set and the instruction's number come first. */
enum { FIRST = 2 };

#define PI 3.14159265358979323846
#define ROW(instruction, ir_op) [SPV_GLSL_##instruction] = SF_IR_OP_##ir_op

_Static_assert(SF_IR_OP_MOV == 0, "an absent row reads as a move");

/* clang-format off */
static const uint16_t direct_rows[] = {
    ROW(ROUND, FROUND),     ROW(ROUND_EVEN, FROUND_EVEN), ROW(TRUNC, FTRUNC),   ROW(FRACT, FFRACT),
    ROW(FLOOR, FFLOOR),     ROW(CEIL, FCEIL),
    ROW(F_ABS, FABS),       ROW(S_ABS, IABS),             ROW(F_SIGN, FSIGN),   ROW(S_SIGN, ISIGN),
    ROW(SIN, FSIN),         ROW(COS, FCOS),               ROW(TAN, FTAN),
    ROW(ASIN, FASIN),       ROW(ACOS, FACOS),             ROW(ATAN, FATAN),     ROW(ATAN2, FATAN2),
    ROW(SINH, FSINH),       ROW(COSH, FCOSH),             ROW(TANH, FTANH),
    ROW(ASINH, FASINH),     ROW(ACOSH, FACOSH),           ROW(ATANH, FATANH),
    ROW(EXP, FEXP),         ROW(EXP2, FEXP2),             ROW(LOG, FLOG),       ROW(LOG2, FLOG2),
    ROW(POW, FPOW),         ROW(SQRT, FSQRT),             ROW(INVERSE_SQRT, FRSQ),
    ROW(F_MIN, FMIN),       ROW(U_MIN, UMIN),             ROW(S_MIN, IMIN),     ROW(N_MIN, FNMIN),
    ROW(F_MAX, FMAX),       ROW(U_MAX, UMAX),             ROW(S_MAX, IMAX),     ROW(N_MAX, FNMAX),
    ROW(F_CLAMP, FCLAMP),   ROW(U_CLAMP, UCLAMP),         ROW(S_CLAMP, ICLAMP),
    ROW(F_MIX, FLRP),       ROW(FMA, FFMA),
    ROW(PACK_SNORM4X8, PACK_SNORM_4X8),     ROW(UNPACK_SNORM4X8, UNPACK_SNORM_4X8),
    ROW(PACK_UNORM4X8, PACK_UNORM_4X8),     ROW(UNPACK_UNORM4X8, UNPACK_UNORM_4X8),
    ROW(PACK_SNORM2X16, PACK_SNORM_2X16),   ROW(UNPACK_SNORM2X16, UNPACK_SNORM_2X16),
    ROW(PACK_UNORM2X16, PACK_UNORM_2X16),   ROW(UNPACK_UNORM2X16, UNPACK_UNORM_2X16),
    ROW(PACK_HALF2X16, PACK_HALF_2X16),     ROW(UNPACK_HALF2X16, UNPACK_HALF_2X16),
    ROW(PACK_DOUBLE2X32, PACK_64_2X32),
};
/* clang-format on */

static struct sf_ir_value *number_like(struct translator *self, const struct sf_ir_value *model, double number)
{
    return sf_lower_float(self, model->bit_size, number);
}

/* The factor is itself rounded, either way. Dividing it by 1 gives it such an error. */
static struct sf_ir_value *scale_angle(struct translator *self, struct sf_ir_value *angle, double factor)
{
    struct sf_ir_value *rounded = number_like(self, angle, factor);

    return ALU(FMUL, angle, ALU(FDIV, rounded, number_like(self, angle, 1)));
}

static struct sf_ir_value *length(struct translator *self, struct sf_ir_value *vector)
{
    return ALU(FSQRT, sf_lower_dot(self, vector, vector));
}

static struct sf_ir_value *step(struct translator *self, struct sf_ir_value *edge, struct sf_ir_value *x)
{
    struct sf_ir_value *zero = number_like(self, x, 0), *one = number_like(self, x, 1);

    return ALU(BCSEL, ALU(FLT, x, edge), zero, one);
}

static struct sf_ir_value *smooth_step(struct translator *self, struct sf_ir_value *low, struct sf_ir_value *high,
                                       struct sf_ir_value *x)
{
    struct sf_ir_value *zero = number_like(self, x, 0), *one = number_like(self, x, 1);
    struct sf_ir_value *range = ALU(FSUB, high, low);
    struct sf_ir_value *part = ALU(FCLAMP, ALU(FDIV, ALU(FSUB, x, low), range), zero, one);
    struct sf_ir_value *twice = ALU(FMUL, number_like(self, x, 2), part);
    struct sf_ir_value *slope = ALU(FSUB, number_like(self, x, 3), twice);
    struct sf_ir_value *result = ALU(FMUL, ALU(FMUL, part, part), slope);

    return ALU(OPEN_IF, result, ALU(FGE, low, high));
}

static struct sf_ir_value *cross(struct translator *self, struct sf_ir_value *left, struct sf_ir_value *right)
{
    static const uint8_t rotations[2][3] = {{1, 2, 0}, {2, 0, 1}};
    struct sf_ir_value *products[2];

    if (left->components != 3 || right->components != 3)
        sf_lower_malformed(self, "its operands do not have 3 components");
    for (unsigned i = 0; i < 2; i++) {
        struct sf_ir_value *factor = sf_ir_build_swizzle(&self->builder, left, rotations[i], 3);

        products[i] = ALU(FMUL, factor, sf_ir_build_swizzle(&self->builder, right, rotations[1 - i], 3));
    }
    return ALU(FSUB, products[0], products[1]);
}

static struct sf_ir_value *face_forward(struct translator *self, struct sf_ir_value *normal,
                                        struct sf_ir_value *incident, struct sf_ir_value *reference)
{
    struct sf_ir_value *facing = sf_lower_dot(self, reference, incident), *reversed = ALU(FNEG, normal);

    return ALU(BCSEL, ALU(FLT, facing, number_like(self, facing, 0)), normal, reversed);
}

static struct sf_ir_value *reflect(struct translator *self, struct sf_ir_value *incident, struct sf_ir_value *normal)
{
    struct sf_ir_value *cosine = sf_lower_dot(self, normal, incident);

    return ALU(FSUB, incident, ALU(FMUL, ALU(FMUL, number_like(self, cosine, 2), cosine), normal));
}

static struct sf_ir_value *refract(struct translator *self, struct sf_ir_value *incident, struct sf_ir_value *normal,
                                   struct sf_ir_value *ratio)
{
    struct sf_ir_value *zero = number_like(self, normal, 0), *one = number_like(self, normal, 1);

    if (ratio->bit_size != normal->bit_size)
        ratio = sf_lower_alu(self, sf_ir_conversion(SF_IR_FLOAT, SF_IR_FLOAT, normal->bit_size),
                             (struct sf_ir_value *[SF_IR_MAX_SOURCES]){ratio});

    struct sf_ir_value *cosine = sf_lower_dot(self, normal, incident);
    struct sf_ir_value *sine_squared = ALU(FSUB, one, ALU(FMUL, cosine, cosine));
    struct sf_ir_value *radicand = ALU(FSUB, one, ALU(FMUL, ALU(FMUL, ratio, ratio), sine_squared));
    struct sf_ir_value *root = ALU(FSQRT, radicand);
    struct sf_ir_value *bend = ALU(FMUL, ALU(FADD, ALU(FMUL, ratio, cosine), root), normal);
    struct sf_ir_value *refracted = ALU(FSUB, ALU(FMUL, ratio, incident), bend);

    return ALU(BCSEL, ALU(FLT, radicand, zero), zero, refracted);
}

static struct sf_ir_value *as_result_size(struct translator *self, struct sf_ir_value *integer)
{
    return sf_lower_resize(self, integer, SF_IR_INT, sf_lower_result_shape(self)->bit_size);
}

/* NULL for an instruction that is not one of these. */
static struct sf_ir_value *lower_expanded(struct translator *self, uint32_t instruction, struct sf_ir_value *first,
                                          struct sf_ir_value *second, struct sf_ir_value *third)
{
    switch (instruction) {
    case SPV_GLSL_RADIANS:
        return scale_angle(self, first, PI / 180);
    case SPV_GLSL_DEGREES:
        return scale_angle(self, first, 180 / PI);
    case SPV_GLSL_STEP:
        return step(self, first, second);
    case SPV_GLSL_SMOOTH_STEP:
        return smooth_step(self, first, second, third);
    case SPV_GLSL_LDEXP:
        return ALU(LDEXP, first, sf_lower_to_word(self, second, SF_IR_INT));
    case SPV_GLSL_UNPACK_DOUBLE2X32:
        return ALU(UNPACK_64_2X32, ALU(FMOV, first));
    case SPV_GLSL_LENGTH:
        return length(self, first);
    case SPV_GLSL_DISTANCE:
        return length(self, ALU(FSUB, first, second));
    case SPV_GLSL_CROSS:
        return cross(self, first, second);
    case SPV_GLSL_NORMALIZE:
        return ALU(FMUL, first, ALU(FRSQ, sf_lower_dot(self, first, first)));
    case SPV_GLSL_FACE_FORWARD:
        return face_forward(self, first, second, third);
    case SPV_GLSL_REFLECT:
        return reflect(self, first, second);
    case SPV_GLSL_REFRACT:
        return refract(self, first, second, third);
    case SPV_GLSL_FIND_I_LSB:
        return as_result_size(self, ALU(FIND_LSB, first));
    case SPV_GLSL_FIND_S_MSB:
        return as_result_size(self, ALU(IFIND_MSB, first));
    case SPV_GLSL_FIND_U_MSB:
        return as_result_size(self, ALU(UFIND_MSB, first));
    case SPV_GLSL_N_CLAMP:
        first = ALU(FNMIN, ALU(FNMAX, first, second), third);
        return ALU(OPEN_IF, first, ALU(FLT, third, second));
    default:
        return NULL;
    }
}

/* Modf and Frexp give their second part through a pointer, or both parts as a struct. */
static void lower_split(struct translator *self, bool at_point, bool as_struct)
{
    struct sf_ir_value *x = sf_lower_source(self, FIRST);
    struct sf_ir_value *second = at_point ? ALU(FTRUNC, x) : ALU(FREXP_EXP, x);
    struct sf_ir_value *first = at_point ? ALU(FSUB, x, second) : ALU(FREXP_SIG, x);
    const struct pointer *pointer = as_struct ? NULL : sf_lower_pointer(self, sf_lower_operand(self, FIRST + 1));
    const struct type *type = pointer ? pointer->pointee : sf_lower_element_type(self, sf_lower_result_type(self), 1);

    if (!at_point && is_leaf(type))
        second = sf_lower_resize(self, second, SF_IR_INT, type->ir->bit_size);
    self->builder.alu_flags = 0;
    if (pointer) {
        sf_lower_store(self, pointer, sf_lower_leaf(self, type, second));
        sf_lower_define_ssa(self, first);
    } else {
        sf_lower_define_pair(self, first, second);
    }
}

static void lower_interpolation(struct translator *self, enum sf_ir_intrinsic intrinsic)
{
    const struct pointer *input = sf_lower_pointer(self, sf_lower_operand(self, FIRST));
    const struct sf_ir_type *shape = sf_lower_result_shape(self);
    struct sf_ir_value *place = intrinsic == SF_IR_INTERP_AT_CENTROID ? NULL : sf_lower_source(self, FIRST + 1);

    if (input->kind != POINTER_VARIABLE)
        sf_lower_malformed(self, "its interpolant is not an input");
    sf_lower_define_ssa(
        self, &sf_ir_build_intrinsic(&self->builder, intrinsic, &input->deref, &place, shape->length, shape->bit_size)
                   ->value);
}

/* Those whose operands or results are not all scalars and vectors. */
static bool lower_irregular(struct translator *self, uint32_t instruction)
{
    switch (instruction) {
    case SPV_GLSL_DETERMINANT:
    case SPV_GLSL_MATRIX_INVERSE:
        sf_lower_determinant(self, FIRST, instruction == SPV_GLSL_MATRIX_INVERSE);
        return true;
    case SPV_GLSL_MODF:
    case SPV_GLSL_MODF_STRUCT:
        lower_split(self, true, instruction == SPV_GLSL_MODF_STRUCT);
        return true;
    case SPV_GLSL_FREXP:
    case SPV_GLSL_FREXP_STRUCT:
        lower_split(self, false, instruction == SPV_GLSL_FREXP_STRUCT);
        return true;
    case SPV_GLSL_INTERPOLATE_AT_CENTROID:
        lower_interpolation(self, SF_IR_INTERP_AT_CENTROID);
        return true;
    case SPV_GLSL_INTERPOLATE_AT_SAMPLE:
        lower_interpolation(self, SF_IR_INTERP_AT_SAMPLE);
        return true;
    case SPV_GLSL_INTERPOLATE_AT_OFFSET:
        lower_interpolation(self, SF_IR_INTERP_AT_OFFSET);
        return true;
    default:
        return false;
    }
}

bool sf_lower_glsl(struct translator *self, const struct sf_spv_inst *inst)
{
    uint32_t instruction = inst->operands[1];
    const struct sf_spv_entry *entry = sf_spv_by_value(&sf_spv_sets[SPV_SET_GLSL], instruction);
    struct sf_ir_value *sources[SF_IR_MAX_SOURCES] = {0}, *result;

    self->builder.alu_flags = sf_lower_formula_flags(self, inst->id);
    if (!entry || lower_irregular(self, instruction))
        return entry != NULL;
    for (unsigned i = 0; i < entry->operand_count && i < SF_IR_MAX_SOURCES; i++)
        sources[i] = sf_lower_source(self, FIRST + i);
    if (instruction < SF_COUNT(direct_rows) && direct_rows[instruction])
        result = sf_lower_alu(self, direct_rows[instruction], sources);
    else
        result = lower_expanded(self, instruction, sources[0], sources[1], sources[2]);
    if (result)
        sf_lower_define_ssa(self, result);
    return result != NULL;
}
