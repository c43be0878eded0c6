/* Optimizer hints, and the clock. */
#include "core/spirv/rules/values.h"

static const struct family hint = ONE_RULE_FAMILY(RULE_HINT_TYPE);

/* clang-format off */
static const struct row rows[] = {
    {SPV_OP_ASSUME_TRUE_KHR,      0,          {BOOLEAN}},
    {SPV_OP_EXPECT_KHR,           BOOL | INT, {RESULT_TYPE, RESULT_TYPE}},
    {SPV_OP_ARITHMETIC_FENCE_EXT, ANY_FLOAT,  {RESULT_TYPE}},
    {SPV_OP_FREEZE_KHR,           ANYTHING,   {RESULT_TYPE}},
};
/* clang-format on */

static void check_clock(struct checker *checker, const struct inst *inst)
{
    const struct inst *type = inst->type;
    uint64_t scope;

    if (!sf_spv_type_is(checker, type, is_vector(type) ? UINT | BITS_32 | LANES_2 : UINT | BITS_64))
        report(checker, RULE_CLOCK_RESULT_TYPE, inst,
               "the result type is %s, but must be a 64-bit unsigned integer or a pair of 32-bit ones",
               sf_spv_describe(checker, type));
    if (!sf_spv_check_scope(checker, inst, 0) || !int_operand(checker, inst, 0, &scope) ||
        scope == SPV_SCOPE_SUBGROUP || scope == SPV_SCOPE_DEVICE)
        return;
    if (checker->vulkan || (checker->opencl && scope != SPV_SCOPE_WORKGROUP))
        report(checker, RULE_CLOCK_SCOPE, inst, "this environment has no clock at %s scope",
               sf_spv_enumerant_name(SPV_KIND_SCOPE, (uint32_t)scope));
}

bool sf_spv_check_hint(struct checker *checker, const struct inst *inst)
{
    const struct row *row = find_row(rows, inst->opcode);

    if (row)
        sf_spv_check_row(checker, inst, &hint, row);
    else if (inst->opcode == SPV_OP_READ_CLOCK_KHR)
        check_clock(checker, inst);
    return row || inst->opcode == SPV_OP_READ_CLOCK_KHR;
}
