/* Dual issue: two vector instructions share one encoding, its literal and the ports of the register file. Each half is
 * first held to its own signature, and then the two to what they share. */
#include "core/gpu/rules/checker.h"

enum { PORT_COUNT = 3, CONSTANT_BUS = 2 };

static bool check_pair(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_opcode *first = checker->instr->opcode, *second = checker->instr->second;
    uint32_t before = checker->breaches;

    if (!second)
        sf_gpu_fail(checker, RULE(VOPD_PAIR), "%s is half of a pair, but no :: and second half follow it", first->name);
    else if (first->format != SF_GPU_VOPD || second->format != SF_GPU_VOPD)
        sf_gpu_fail(checker, RULE(VOPD_PAIR), "%s cannot be half of a pair",
                    first->format != SF_GPU_VOPD ? first->name : second->name);
    else if (first->flags & SF_GPU_SECOND_ONLY)
        sf_gpu_fail(checker, RULE(VOPD_PAIR), "%s can only be the second half of a pair", first->name);
    else if (checker->program->wave != 32)
        sf_gpu_fail(checker, RULE(VOPD_PAIR), "dual issue needs wave32, but the program is wave64");
    else if (checker->instr->e64_name)
        sf_gpu_fail(checker, RULE(OPCODE_ENCODING), "a pair has no VOP3 encoding");
    return checker->breaches == before;
}

static bool check_half(struct sf_gpu_checker *checker, const struct sf_gpu_instr *half)
{
    const struct sf_gpu_instr *pair = checker->instr;
    uint32_t before = checker->breaches;

    checker->instr = half;
    if (sf_gpu_check_signature(checker) && sf_gpu_check_valu_types(checker))
        for (uint32_t i = 0; i < half->operands.count; i++)
            if (half->opcode->signature->operands[i].role == SF_GPU_MASK && half->operands.data[i].reg.bank)
                sf_gpu_expect_at(checker, RULE(VALU_LANE_MASK), &half->operands.data[i], SF_GPU_REG_VCC);
    checker->instr = pair;
    return checker->breaches == before;
}

static void check_scalars(struct sf_gpu_checker *checker, const struct sf_gpu_instr halves[2])
{
    const struct sf_gpu_instr *pair = checker->instr;
    const struct sf_gpu_value *literal = NULL;
    bool reads_vcc[2] = {false, false}; /* as data, and as a lane mask */

    for (const struct sf_gpu_instr *half = halves; half < halves + 2; half++) {
        for (uint32_t i = 0; i < half->operands.count; i++) {
            const struct sf_gpu_value *operand = &half->operands.data[i];

            if (sf_gpu_is_at(operand, SF_GPU_REG_VCC))
                reads_vcc[half->opcode->signature->operands[i].role == SF_GPU_MASK] = true;
            checker->instr = half;
            if (!sf_gpu_encodes_as_literal(checker, i))
                continue;
            checker->instr = pair;
            if (operand->constant > UINT32_MAX)
                sf_gpu_fail(checker, RULE(LITERAL_ENCODING), "%s does not fit the 32 bits of a literal",
                            sf_gpu_name_of(checker, operand));
            else if (literal && literal->constant != operand->constant)
                sf_gpu_fail(checker, RULE(LITERAL_COUNT), "has the literals 0x%x and 0x%x, but a pair shares one",
                            (uint32_t)literal->constant, (uint32_t)operand->constant);
            literal = operand;
        }
    }
    checker->instr = pair;

    /* The assembler counts vcc twice when it is both. */
    unsigned reads = sf_gpu_count_sgprs(pair) + (literal != NULL) + (checker->exact && reads_vcc[0] && reads_vcc[1]);

    if (reads > CONSTANT_BUS)
        sf_gpu_fail(checker, RULE(VALU_CONSTANT_BUS), "reads %u scalar values, but a pair may read %d", reads,
                    CONSTANT_BUS);
}

/* The VGPR that a half reads through a port; NULL if it reads none there, or none is assigned yet. */
static const struct sf_gpu_value *source_at(const struct sf_gpu_instr *half, unsigned port)
{
    /* The constant of fmamk is its second factor, so the VGPR after it is the addend. */
    unsigned index = port && strstr(half->opcode->name, "fmamk") ? 3 - port : port;

    return index < half->operands.count && half->operands.data[index].reg.bank == SF_GPU_VGPR
               ? &half->operands.data[index]
               : NULL;
}

static bool may_share_bank(const struct sf_gpu_checker *checker, const struct sf_gpu_instr halves[2], unsigned port)
{
    const char *first = halves[0].opcode->name, *second = halves[1].opcode->name;

    if (checker->gfx < SF_GFX12 || port == PORT_COUNT - 1)
        return false;

    /* The second of two moves reads through the third port. */
    if (strstr(first, "mov") && strstr(second, "mov"))
        return true;

    /* One read serves both halves if they take the same VGPR at the same width. The assembler does not know that. */
    return !checker->exact && source_at(&halves[0], port)->reg.byte == source_at(&halves[1], port)->reg.byte &&
           !strstr(first, "dot2") == !strstr(second, "dot2");
}

static void check_banks(struct sf_gpu_checker *checker, const struct sf_gpu_instr halves[2])
{
    static const uint8_t banks[PORT_COUNT] = {4, 4, 2};

    for (unsigned port = 0; port < PORT_COUNT; port++) {
        const struct sf_gpu_value *first = source_at(&halves[0], port), *second = source_at(&halves[1], port);

        if (first && second && first->reg.byte / 4 % banks[port] == second->reg.byte / 4 % banks[port] &&
            !may_share_bank(checker, halves, port))
            sf_gpu_fail(checker, RULE(VOPD_SOURCE_BANK),
                        "the halves read v%u and v%u as source %u, but their numbers must differ modulo %u",
                        first->reg.byte / 4, second->reg.byte / 4, port, banks[port]);
    }
}

static void check_destinations(struct sf_gpu_checker *checker, const struct sf_gpu_instr halves[2])
{
    const struct sf_gpu_register *first = &halves[0].definitions.data->reg, *second = &halves[1].definitions.data->reg;

    if (first->bank != SF_GPU_VGPR || second->bank != SF_GPU_VGPR)
        return;
    if (first->byte / 4 % 2 == second->byte / 4 % 2) {
        sf_gpu_fail(checker, RULE(VOPD_DESTINATION), "writes v%u and v%u, but one must be even and the other odd",
                    first->byte / 4, second->byte / 4);
        return;
    }
    sf_vec_for (operand, &halves[1].operands)
        if (checker->gfx >= SF_GFX12 && operand->reg.bank == SF_GPU_VGPR && operand->reg.byte / 4 == first->byte / 4)
            sf_gpu_fail(checker, RULE(VOPD_DEPENDENCY), "the first half overwrites v%u, which the second reads",
                        first->byte / 4);
}

void sf_gpu_check_vopd(struct sf_gpu_checker *checker)
{
    if (!check_pair(checker))
        return;

    struct sf_gpu_instr halves[] = {sf_gpu_half(checker->instr, 0), sf_gpu_half(checker->instr, 1)};
    bool first_is_sound = check_half(checker, &halves[0]);

    if (!check_half(checker, &halves[1]) || !first_is_sound)
        return;
    check_scalars(checker, halves);
    check_banks(checker, halves);
    check_destinations(checker, halves);
}
