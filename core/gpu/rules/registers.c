/* Each register that an instruction names exists, suits the value's class, and starts where the hardware can start. */
#include "core/gpu/rules/checker.h"

static unsigned sgpr_limit(const struct sf_gpu_checker *checker)
{
    /* From GFX10 on, vcc directly follows the SGPRs, and ACO lets a tuple run on into it. */
    if (checker->gfx >= SF_GFX10 && !checker->exact)
        return SF_GPU_REG_VCC + 2;

    /* Lowered code sets up flat_scratch, which lies between the last SGPR and vcc. */
    return checker->program->phase == SF_GPU_PHASE_LOWERED ? SF_GPU_REG_VCC : sf_gpu_sgpr_count(checker->gfx);
}

static bool is_in_range(const struct sf_gpu_checker *checker, const struct sf_gpu_value *value, bool is_definition)
{
    enum { FIRST_APERTURE = 235, LAST_APERTURE = 239, VCCZ = 251, EXECZ = 252 };
    uint32_t first = value->reg.byte / 4, end = (value->reg.byte + value->reg.bytes + 3) / 4;

    if (value->reg.bank == SF_GPU_VGPR)
        return end <= SF_GPU_VGPR_COUNT;
    if (!value->reg.bytes)
        return first != SF_GPU_REG_NULL || checker->gfx >= SF_GFX10;

    if (first < SF_GPU_REG_VCC)
        return end <= sgpr_limit(checker);
    if (end <= SF_GPU_REG_VCC + 2 || (first >= SF_GPU_REG_EXEC && end <= SF_GPU_REG_EXEC + 2))
        return true;
    if (first >= SF_GPU_REG_TTMP && end <= SF_GPU_REG_M0)
        return checker->gfx >= SF_GFX12;
    if (end - first > 1)
        return false;
    if (first == SF_GPU_REG_M0 || first == SF_GPU_REG_SCC || (first == SF_GPU_REG_NULL && checker->gfx >= SF_GFX10))
        return true;
    return !value->temp && !is_definition && !checker->exact &&
           ((first >= FIRST_APERTURE && first <= LAST_APERTURE) || first == VCCZ || first == EXECZ);
}

static bool suits_class(const struct sf_gpu_value *value)
{
    if (!value->rc.bank)
        return true;
    if (value->reg.bank != value->rc.bank || (value->reg.byte % 4 && !value->rc.subdword))
        return false;
    if (value->reg.bank == SF_GPU_SGPR && value->reg.bytes % 4)
        return false;
    return value->reg.bytes ? value->reg.bytes == value->rc.bytes : value->rc.bytes <= 8;
}

static bool has_explicit_opsel(const struct sf_gpu_instr *instr, const struct sf_gpu_value *value)
{
    const struct sf_gpu_signature *signature = instr->opcode->signature;

    for (uint32_t i = 0; i < SF_MIN(instr->operands.count, signature->operand_count); i++)
        if (value == &instr->operands.data[i])
            return signature->operands[i].flags & SF_GPU_TAKES_OPSEL;
    return signature->definitions[0].flags & SF_GPU_TAKES_OPSEL;
}

/* Whether the instruction can read or write a value that does not start at the first byte of its register. */
static bool reaches_offset(const struct sf_gpu_checker *checker, const struct sf_gpu_value *value)
{
    const struct sf_gpu_opcode *opcode = checker->instr->opcode;
    bool upper_half = value->reg.byte % 4 == 2;

    if (opcode->format == SF_GPU_PSEUDO)
        return checker->gfx >= SF_GFX8 && opcode->pseudo != SF_GPU_P_AS_UNIFORM;
    if (sf_gpu_has(checker->instr, SF_GPU_SDWA_MODIFIERS))
        return checker->gfx >= SF_GFX8;
    if (opcode->flags & SF_GPU_MIX && value->flags & SF_GPU_HI)
        return upper_half;
    if (opcode->flags & SF_GPU_HIGH_HALF)
        return checker->gfx >= SF_GFX8 &&
               (upper_half || (opcode->format == SF_GPU_VOP1 && value->reg.byte % 4 + value->rc.bytes <= 4));
    if (checker->exact && sf_gpu_opcode_in(opcode, SF_GPU_VALU) && !has_explicit_opsel(checker->instr, value))
        return false;
    return upper_half && checker->gfx >= SF_GFX9 && opcode->flags & SF_GPU_NARROW &&
           (opcode->format == SF_GPU_VINTRP ||
            (sf_gpu_opcode_in(opcode, SF_GPU_VALU) && (checker->gfx >= SF_GFX11 || !(opcode->flags & SF_GPU_HAS_E32))));
}

static void check_register(struct sf_gpu_checker *checker, const struct sf_gpu_value *value, bool is_definition)
{
    const struct sf_gpu_register *reg = &value->reg;

    /* ACO puts three SGPRs anywhere, and only a scalar load takes them at once. */
    bool is_free_triple = reg->bytes == 12 && checker->instr->opcode->format != SF_GPU_SMEM;
    unsigned alignment = is_free_triple ? 1 : sf_gpu_sgpr_alignment(reg->bytes / 4);

    if (!reg->bank) {
        if (checker->program->allocated || !value->temp)
            sf_gpu_fail(checker, RULE(REGISTER_ASSIGNED), "%s has no register", sf_gpu_name_of(checker, value));
    } else if (!suits_class(value)) {
        sf_gpu_fail(checker, RULE(REGISTER_CLASS), "%s is %u bytes of %s, which its register is not",
                    sf_gpu_name_of(checker, value), value->rc.bytes, sf_gpu_is_sgpr(value) ? "SGPRs" : "VGPRs");
    } else if (!is_in_range(checker, value, is_definition)) {
        sf_gpu_fail(checker, RULE(REGISTER_RANGE), "%s is in registers that GFX%s does not offer; it has %u %s",
                    sf_gpu_name_of(checker, value), sf_gfx_name(checker->gfx),
                    reg->bank == SF_GPU_SGPR ? sf_gpu_sgpr_count(checker->gfx) : SF_GPU_VGPR_COUNT,
                    reg->bank == SF_GPU_SGPR ? "SGPRs" : "VGPRs");
    } else if (reg->bank == SF_GPU_SGPR && reg->byte / 4 % alignment) {
        sf_gpu_fail(checker, RULE(REGISTER_ALIGNMENT), "%s starts at s%u, but must start at a multiple of %u",
                    sf_gpu_name_of(checker, value), reg->byte / 4, alignment);
    } else if (reg->byte % 4 && !reaches_offset(checker, value)) {
        sf_gpu_fail(checker, RULE(REGISTER_SUBDWORD), "%s starts at byte %u of its register, out of this %s's reach",
                    sf_gpu_name_of(checker, value), reg->byte % 4, checker->instr->opcode->name);
    }
}

static void check_vectors(struct sf_gpu_checker *checker)
{
    const sf_gpu_value_vec *operands = &checker->instr->operands;

    for (uint32_t i = 1; checker->program->allocated && i < operands->count; i++) {
        const struct sf_gpu_value *previous = &operands->data[i - 1], *operand = &operands->data[i];

        if (previous->flags & SF_GPU_JOINS_NEXT && previous->reg.bank && operand->reg.bank &&
            (operand->reg.bank != previous->reg.bank || operand->reg.byte != previous->reg.byte + previous->rc.bytes))
            sf_gpu_fail(checker, RULE(REGISTER_VECTOR), "operand %u is not in the register after operand %u", i, i - 1);
    }
}

void sf_gpu_check_registers(struct sf_gpu_checker *checker)
{
    sf_vec_for (definition, &checker->instr->definitions)
        check_register(checker, definition, true);
    sf_vec_for (operand, &checker->instr->operands)
        if (operand->kind == SF_GPU_REGISTER)
            check_register(checker, operand, false);
    check_vectors(checker);
}
