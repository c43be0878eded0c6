/* Arithmetic, dot products and bit instructions: what their rows in the signature table cannot say. */
#include "core/spirv/rules/values.h"

static const struct family arithmetic = NUMERIC_FAMILY(ARITHMETIC);
static const struct family bitwise = NUMERIC_FAMILY(BITWISE);
static const struct family dot_product = SIMPLE_FAMILY(DOT_PRODUCT);

#define HALF_PAIR (ANY_FLOAT | VECTOR | BITS_16 | LANES_2)
#define BYTE_QUAD (ENCODED_FLOAT | VECTOR | BITS_8 | LANES_4)
#define SECOND_FACTOR (INT | FIRST_LANES | FIRST_WIDTH)

/* clang-format off */
static const struct row dot_products[] = {
    {SPV_OP_S_DOT,                  INT | SCALAR,                 {INT,       SECOND_FACTOR}},
    {SPV_OP_U_DOT,                  UINT | SCALAR,                {INT,       SECOND_FACTOR}},
    {SPV_OP_SU_DOT,                 INT | SCALAR,                 {INT,       SECOND_FACTOR}},
    {SPV_OP_S_DOT_ACC_SAT,          INT | SCALAR,                 {INT,       SECOND_FACTOR, RESULT_TYPE}},
    {SPV_OP_U_DOT_ACC_SAT,          UINT | SCALAR,                {INT,       SECOND_FACTOR, RESULT_TYPE}},
    {SPV_OP_SU_DOT_ACC_SAT,         INT | SCALAR,                 {INT,       SECOND_FACTOR, RESULT_TYPE}},
    {SPV_OP_F_DOT2_MIX_ACC32_VALVE, FLOAT32,                      {HALF_PAIR, FIRST_TYPE,    RESULT_TYPE}},
    {SPV_OP_F_DOT2_MIX_ACC16_VALVE, ANY_FLOAT | SCALAR | BITS_16, {HALF_PAIR | RESULT_COMPONENT, FIRST_TYPE,
                                                                   RESULT_TYPE}},
    {SPV_OP_F_DOT4_MIX_ACC32_VALVE, FLOAT32,                      {BYTE_QUAD, BYTE_QUAD,     RESULT_TYPE}},
};
/* clang-format on */

static bool require_for_input(struct checker *checker, const struct inst *inst, enum spv_capability capability)
{
    return has_capability(checker, capability) ||
           report(checker, RULE_DOT_PRODUCT_INPUT_CAPABILITY, inst, "multiplies %s, which needs the %s capability",
                  sf_spv_describe(checker, operand_type(checker, inst, 0)),
                  sf_spv_enumerant_name(SPV_KIND_CAPABILITY, capability));
}

/* The specification gives the factors of OpSDot one type, but the opcode decides how they are read, and Khronos' own
 * tests mix signedness, so that is let through. */
static bool check_integer_dot_product(struct checker *checker, const struct inst *inst)
{
    const struct inst *first = operand_type(checker, inst, 0), *second = operand_type(checker, inst, 1);
    bool mixed = inst->opcode == SPV_OP_SU_DOT || inst->opcode == SPV_OP_SU_DOT_ACC_SAT;
    bool is_unsigned = inst->opcode == SPV_OP_U_DOT || inst->opcode == SPV_OP_U_DOT_ACC_SAT;
    bool packed = operand_kind(checker, inst, inst->count - 1) == SPV_KIND_PACKED_VECTOR_FORMAT;

    if (!is_vector(first)) {
        if (!packed || first->width != 32)
            return report(checker, RULE_DOT_PRODUCT_PACKING, inst,
                          "the factors are scalars, so they must have 32 bits and a packed vector format");
        return require_for_input(checker, inst, SPV_CAPABILITY_DOT_PRODUCT_INPUT4X8_BIT_PACKED);
    }

    if (is_unsigned && first->is_signed)
        return sf_spv_expect_operand(checker, RULE_DOT_PRODUCT_OPERAND_TYPE, inst, 0, UINT);
    if ((mixed || is_unsigned) && second->is_signed)
        return sf_spv_expect_operand(checker, RULE_DOT_PRODUCT_OPERAND_TYPE, inst, 1, UINT);
    if (inst->type->width < first->width)
        return report(checker, RULE_DOT_PRODUCT_RESULT_TYPE, inst,
                      "the result has %u bits, but must be as wide as the %u-bit components", inst->type->width,
                      first->width);
    if (has_capability(checker, SPV_CAPABILITY_DOT_PRODUCT_INPUT_ALL))
        return true;
    return require_for_input(checker, inst,
                             first->width == 8 && first->lanes == 4 ? SPV_CAPABILITY_DOT_PRODUCT_INPUT4X8_BIT
                                                                    : SPV_CAPABILITY_DOT_PRODUCT_INPUT_ALL);
}

static bool check_dot_product(struct checker *checker, const struct inst *inst)
{
    const struct row *row = find_row(dot_products, inst->opcode);

    if (!row || !sf_spv_check_row(checker, inst, &dot_product, row))
        return row != NULL;
    if (is_int(inst->type))
        check_integer_dot_product(checker, inst);
    else if (operand_type(checker, inst, 0)->contents & HOLDS_BFLOAT16)
        require_for_input(checker, inst, SPV_CAPABILITY_DOT_PRODUCT_B_FLOAT16_ACC_VALVE);
    else if (inst->opcode == SPV_OP_F_DOT2_MIX_ACC32_VALVE)
        require_for_input(checker, inst, SPV_CAPABILITY_DOT_PRODUCT_FLOAT16_ACC_FLOAT32_VALVE);
    else if (inst->opcode == SPV_OP_F_DOT2_MIX_ACC16_VALVE)
        require_for_input(checker, inst, SPV_CAPABILITY_DOT_PRODUCT_FLOAT16_ACC_FLOAT16_VALVE);
    return true;
}

/* Carries, borrows and extended products come as a struct of the low and the high part. */
static void check_two_part_result(struct checker *checker, const struct inst *inst, uint64_t part_terms)
{
    const struct inst *type = inst->type, *part = operand(checker, type, 0);

    if (!is_struct(type) || type->count != 2 || type->operands[0] != type->operands[1] ||
        !sf_spv_type_is(checker, part, part_terms)) {
        report(checker, RULE_ARITHMETIC_TWO_PART_RESULT, inst,
               "the result type is %s, but must be a struct of two members of one type, %s",
               sf_spv_describe(checker, type), sf_spv_expected(checker, part_terms));
        return;
    }
    for (uint32_t i = 0; i < 2; i++)
        sf_spv_expect_type(checker, RULE_ARITHMETIC_OPERAND_TYPE, inst, i, part, "the type of the result's members");
}

static void check_beyond_signature(struct checker *checker, const struct inst *inst)
{
    const struct inst *type = inst->type;

    if (inst->opcode == SPV_OP_DOT && (type->contents & HOLDS_BFLOAT16))
        require_for_input(checker, inst, SPV_CAPABILITY_B_FLOAT16_DOT_PRODUCT_KHR);
    else if (type->opcode == SPV_OP_TYPE_COOPERATIVE_MATRIX_NV &&
             (inst->opcode == SPV_OP_F_MUL || inst->opcode == SPV_OP_I_MUL))
        report(checker, RULE_ARITHMETIC_RESULT_TYPE, inst, "NV cooperative matrices have no element-wise product");
}

/* Those that the generator does not write, and so are not in the signature table. */
static const struct sf_spv_signature *extension_signature(uint32_t opcode)
{
    static const struct sf_spv_signature fma = {FLOAT, {RESULT_TYPE, RESULT_TYPE, RESULT_TYPE}};
    static const struct sf_spv_signature count = {INT, {INT | RESULT_LANES | RESULT_WIDTH}};
    static const struct sf_spv_signature pair = {INT, {INT | RESULT_LANES | RESULT_WIDTH, FIRST_TYPE}};

    if (opcode == SPV_OP_FMA_KHR)
        return &fma;
    if (opcode == SPV_OP_U_COUNT_LEADING_ZEROS_INTEL || opcode == SPV_OP_U_COUNT_TRAILING_ZEROS_INTEL)
        return &count;
    return opcode >= SPV_OP_ABS_I_SUB_INTEL && opcode <= SPV_OP_U_MUL32X16_INTEL ? &pair : NULL;
}

bool sf_spv_check_arithmetic(struct checker *checker, const struct inst *inst)
{
    const struct sf_spv_signature *signature = sf_spv_signature(inst->opcode);

    if (!signature)
        signature = extension_signature(inst->opcode);
    if (signature) {
        if (sf_spv_check_signature(checker, inst, &arithmetic, signature))
            check_beyond_signature(checker, inst);
        return true;
    }
    if (inst->opcode < SPV_OP_I_ADD_CARRY || inst->opcode > SPV_OP_S_MUL_EXTENDED)
        return check_dot_product(checker, inst);
    check_two_part_result(checker, inst, inst->opcode == SPV_OP_S_MUL_EXTENDED ? INT : UINT);
    return true;
}

bool sf_spv_check_bitwise(struct checker *checker, const struct inst *inst)
{
    const struct sf_spv_signature *signature = sf_spv_signature(inst->opcode);

    if (signature && sf_spv_check_signature(checker, inst, &bitwise, signature) && checker->vulkan &&
        inst->opcode >= SPV_OP_BIT_FIELD_INSERT && !has_option(checker, SF_ALLOW_VULKAN_32_BIT_BITWISE))
        sf_spv_expect_operand(checker, RULE_BITWISE_VULKAN_BASE_WIDTH, inst, 0, INT | BITS_32);
    return signature != NULL;
}
