/* The OpenCL.std extended instructions. */
#include "core/spirv/rules/values.h"

static const struct family opencl = SIMPLE_FAMILY(OPENCL);

#define FLOATS (FLOAT | LANE_TERMS)
#define INTS (INT | LANE_TERMS)
#define VECTORS (INTS | FLOAT | VECTOR)
#define WIDE_FLOATS (FLOATS | BITS_32 | BITS_64)
#define HALF (FLOAT | SCALAR | BITS_16)
#define POINT (FLOAT | LANES_1 | LANES_2 | LANES_3 | LANES_4)
#define SHUFFLED (INT | FLOAT | LANES_2 | LANES_4 | LANES_8 | LANES_16)
#define EXPONENT (INT | BITS_32 | RESULT_LANES)
#define ALIKE_INT (INT | RESULT_LANES | RESULT_WIDTH)

/* The rest of the set is element-wise, with operands of the result type: floats below S_ABS, then integers. */
/* clang-format off */
static const struct row rows[] = {
    {SPV_OPENCL_FRACT,           FLOATS,          {RESULT_TYPE, IN(KERNEL_WRITABLE) | RESULT_TYPE}},
    {SPV_OPENCL_MODF,            FLOATS,          {RESULT_TYPE, IN(KERNEL_WRITABLE) | RESULT_TYPE}},
    {SPV_OPENCL_SINCOS,          FLOATS,          {RESULT_TYPE, IN(KERNEL_WRITABLE) | RESULT_TYPE}},
    {SPV_OPENCL_FREXP,           FLOATS,          {RESULT_TYPE, IN(KERNEL_WRITABLE) | EXPONENT}},
    {SPV_OPENCL_LGAMMA_R,        FLOATS,          {RESULT_TYPE, IN(KERNEL_WRITABLE) | EXPONENT}},
    {SPV_OPENCL_REMQUO,          FLOATS,          {RESULT_TYPE, RESULT_TYPE, IN(KERNEL_WRITABLE) | EXPONENT}},
    {SPV_OPENCL_LDEXP,           FLOATS,          {RESULT_TYPE, EXPONENT}},
    {SPV_OPENCL_POWN,            FLOATS,          {RESULT_TYPE, EXPONENT}},
    {SPV_OPENCL_ROOTN,           FLOATS,          {RESULT_TYPE, EXPONENT}},
    {SPV_OPENCL_ILOGB,           INTS | BITS_32,  {FLOAT | RESULT_LANES}},
    {SPV_OPENCL_NAN,             FLOATS,          {ALIKE_INT}},

    {SPV_OPENCL_CROSS,           FLOAT | LANES_3 | LANES_4, {RESULT_TYPE, RESULT_TYPE}},
    {SPV_OPENCL_DISTANCE,        FLOAT | SCALAR,  {POINT | RESULT_COMPONENT, FIRST_TYPE}},
    {SPV_OPENCL_FAST_DISTANCE,   FLOAT | SCALAR,  {POINT | RESULT_COMPONENT, FIRST_TYPE}},
    {SPV_OPENCL_LENGTH,          FLOAT | SCALAR,  {POINT | RESULT_COMPONENT}},
    {SPV_OPENCL_FAST_LENGTH,     FLOAT | SCALAR,  {POINT | RESULT_COMPONENT}},
    {SPV_OPENCL_NORMALIZE,       POINT,           {RESULT_TYPE}},
    {SPV_OPENCL_FAST_NORMALIZE,  POINT,           {RESULT_TYPE}},

    {SPV_OPENCL_U_UPSAMPLE,      INTS,            {INT | RESULT_LANES, FIRST_TYPE}},
    {SPV_OPENCL_S_UPSAMPLE,      INTS,            {INT | RESULT_LANES, FIRST_TYPE}},
    {SPV_OPENCL_S_MAD24,         INTS | BITS_32,  {RESULT_TYPE, RESULT_TYPE, RESULT_TYPE}},
    {SPV_OPENCL_U_MAD24,         INTS | BITS_32,  {RESULT_TYPE, RESULT_TYPE, RESULT_TYPE}},
    {SPV_OPENCL_S_MUL24,         INTS | BITS_32,  {RESULT_TYPE, RESULT_TYPE}},
    {SPV_OPENCL_U_MUL24,         INTS | BITS_32,  {RESULT_TYPE, RESULT_TYPE}},
    {SPV_OPENCL_BITSELECT,       INTS | FLOAT,    {RESULT_TYPE, RESULT_TYPE, RESULT_TYPE}},
    {SPV_OPENCL_SELECT,          INTS | FLOAT,    {RESULT_TYPE, RESULT_TYPE, ALIKE_INT}},

    {SPV_OPENCL_VLOADN,          VECTORS,         {SIZE_T, IN(KERNEL_READABLE) | SCALAR | RESULT_COMPONENT}},
    {SPV_OPENCL_VLOAD_HALF,      FLOAT | SCALAR,  {SIZE_T, IN(KERNEL_READABLE) | HALF}},
    {SPV_OPENCL_VLOAD_HALFN,     FLOATS | VECTOR, {SIZE_T, IN(KERNEL_READABLE) | HALF}},
    {SPV_OPENCL_VLOADA_HALFN,    FLOATS | VECTOR, {SIZE_T, IN(KERNEL_READABLE) | HALF}},
    {SPV_OPENCL_VSTOREN,         OPAQUE(VOID),    {VECTORS, SIZE_T, IN(KERNEL_WRITABLE) | INT | FLOAT | SCALAR}},
    {SPV_OPENCL_VSTORE_HALF,     OPAQUE(VOID),    {WIDE_FLOATS | SCALAR, SIZE_T, IN(KERNEL_WRITABLE) | HALF}},
    {SPV_OPENCL_VSTORE_HALF_R,   OPAQUE(VOID),    {WIDE_FLOATS | SCALAR, SIZE_T, IN(KERNEL_WRITABLE) | HALF}},
    {SPV_OPENCL_VSTORE_HALFN,    OPAQUE(VOID),    {WIDE_FLOATS | VECTOR, SIZE_T, IN(KERNEL_WRITABLE) | HALF}},
    {SPV_OPENCL_VSTORE_HALFN_R,  OPAQUE(VOID),    {WIDE_FLOATS | VECTOR, SIZE_T, IN(KERNEL_WRITABLE) | HALF}},
    {SPV_OPENCL_VSTOREA_HALFN,   OPAQUE(VOID),    {WIDE_FLOATS | VECTOR, SIZE_T, IN(KERNEL_WRITABLE) | HALF}},
    {SPV_OPENCL_VSTOREA_HALFN_R, OPAQUE(VOID),    {WIDE_FLOATS | VECTOR, SIZE_T, IN(KERNEL_WRITABLE) | HALF}},

    {SPV_OPENCL_SHUFFLE,         SHUFFLED,        {SHUFFLED | RESULT_COMPONENT, ALIKE_INT}},
    {SPV_OPENCL_SHUFFLE2,        SHUFFLED,        {SHUFFLED | RESULT_COMPONENT, FIRST_TYPE, ALIKE_INT}},
    {SPV_OPENCL_PRINTF,          INT32,           {IN(KERNEL_READABLE)}},
    {SPV_OPENCL_PREFETCH,        OPAQUE(VOID),    {IN(GLOBAL_STORAGE) | INTS | FLOAT, SIZE_T}},
};
/* clang-format on */

enum { FIRST_ARGUMENT = 2 };

static void check_format(struct checker *checker, const struct inst *inst, const struct inst *pointer)
{
    const struct inst *character = is_array(pointer->element) ? pointer->element->element : pointer->element;

    if (storage_class_of(pointer) != SPV_STORAGE_CLASS_UNIFORM_CONSTANT &&
        !sf_spv_declares_extension(checker, "SPV_EXT_relaxed_printf_string_address_space"))
        report(checker, RULE_OPENCL_OPERAND_TYPE, inst, "the format is %s, but must be in UniformConstant",
               sf_spv_describe(checker, pointer));
    if (exists(character) && !sf_spv_type_is(checker, character, INT | SCALAR | BITS_8))
        report(checker, RULE_OPENCL_OPERAND_TYPE, inst, "the format is %s, but must point to 8-bit integers",
               sf_spv_describe(checker, pointer));
}

static void check_beyond_row(struct checker *checker, const struct inst *inst)
{
    const struct inst *first = operand_type(checker, inst, FIRST_ARGUMENT);
    const struct inst *stored = operand_type(checker, inst, FIRST_ARGUMENT + 2)->element;

    switch (inst->operands[1]) {
    case SPV_OPENCL_U_UPSAMPLE:
    case SPV_OPENCL_S_UPSAMPLE:
        if (first->width * 2 != inst->type->width)
            report(checker, RULE_OPENCL_OPERAND_TYPE, inst, "joins two %u-bit halves into %u bits", first->width,
                   inst->type->width);
        break;
    case SPV_OPENCL_VLOADN:
    case SPV_OPENCL_VLOAD_HALFN:
    case SPV_OPENCL_VLOADA_HALFN:
        if (literal(inst, FIRST_ARGUMENT + 2) != inst->type->lanes)
            report(checker, RULE_OPENCL_RESULT_TYPE, inst, "loads %u components into %s",
                   literal(inst, FIRST_ARGUMENT + 2), sf_spv_describe(checker, inst->type));
        break;
    case SPV_OPENCL_VSTOREN:
        if (exists(stored) && stored != first->element)
            report(checker, RULE_OPENCL_OPERAND_TYPE, inst, "stores %s through a pointer to %s",
                   sf_spv_describe(checker, first), sf_spv_describe(checker, stored));
        break;
    case SPV_OPENCL_PRINTF:
        check_format(checker, inst, first);
        break;
    default:
        break;
    }
}

void sf_spv_check_opencl_std(struct checker *checker, const struct inst *inst)
{
    const struct row *row = find_row(rows, inst->operands[1]);
    struct row element_wise = {.result = inst->operands[1] < SPV_OPENCL_S_ABS ? FLOATS : INTS,
                               .operands = {RESULT_TYPE, RESULT_TYPE, RESULT_TYPE}};

    if (sf_spv_check_row(checker, inst, &opencl, row ? row : &element_wise))
        check_beyond_row(checker, inst);
}
