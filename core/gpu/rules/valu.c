/* The vector ALU: what it writes, where scalar values may be read, and how many. A dump does not show whether an
 * instruction was promoted to VOP3, so it is valid when some encoding is. */
#include "core/gpu/rules/checker.h"

static enum sf_gpu_rule operand_rule(const struct sf_gpu_opcode *opcode, const struct sf_gpu_slot *slot, unsigned kind)
{
    if (opcode->flags & SF_GPU_PERMUTE)
        return RULE(VALU_PERMLANE);
    if (opcode->flags & SF_GPU_LANE_ACCESS)
        return opcode->signature->definitions[0].flags & VGPR ? RULE(VALU_WRITELANE) : RULE(VALU_READLANE);
    if (kind == VGPR || slot->role == SF_GPU_MASK || slot->role == SF_GPU_CONSTANT)
        return RULE(VALU_OPERAND_TYPE);
    return kind == SGPR ? RULE(VALU_SGPR_POSITION) : RULE(VALU_CONSTANT_POSITION);
}

/* Of the special registers, a lane mask may go to any but scc. The assembler reads no lane into m0, and the v_s_
 * opcodes cannot write exec. */
static bool may_write(const struct sf_gpu_checker *checker, const struct sf_gpu_value *value,
                      const struct sf_gpu_slot *slot)
{
    bool is_m0 = sf_gpu_is_at(value, SF_GPU_REG_M0);

    if (sf_gpu_is_at(value, SF_GPU_REG_SCC))
        return false;
    if (slot->role == SF_GPU_MASK)
        return true;
    return checker->instr->opcode->flags & SF_GPU_LANE_ACCESS ? !(is_m0 && checker->exact) : is_m0;
}

static void check_special(struct sf_gpu_checker *checker, enum sf_gpu_rule rule, const struct sf_gpu_value *value,
                          const struct sf_gpu_slot *slot, bool is_definition)
{
    if (slot->role > SF_GPU_MASK || !sf_gpu_is_special(value))
        return;
    if ((is_definition && !may_write(checker, value, slot)) ||
        (checker->exact && !(slot->flags & SF_GPU_TAKES_SPECIAL)))
        sf_gpu_fail(checker, rule, "%s is a special register that %s cannot name there", sf_gpu_name_of(checker, value),
                    checker->instr->opcode->name);
}

bool sf_gpu_check_valu_types(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;
    const struct sf_gpu_signature *signature = instr->opcode->signature;
    uint32_t before = checker->breaches;

    for (uint32_t i = 0; i < instr->definitions.count; i++) {
        const struct sf_gpu_slot *slot = &signature->definitions[i];

        if (slot->role != SF_GPU_EXEC &&
            sf_gpu_expect(checker, RULE(VALU_DEFINITION_TYPE), &instr->definitions.data[i], slot->flags))
            check_special(checker, RULE(VALU_DEFINITION_TYPE), &instr->definitions.data[i], slot, true);
    }
    for (uint32_t i = 0; i < instr->operands.count; i++) {
        const struct sf_gpu_value *operand = &instr->operands.data[i];
        const struct sf_gpu_slot *slot = &signature->operands[i];
        enum sf_gpu_rule rule = operand_rule(instr->opcode, slot, sf_gpu_kind_of(operand));

        /* Whether a constant may be a literal depends on the encoding. */
        if ((slot->role < SF_GPU_SCC || slot->role == SF_GPU_TIED) &&
            sf_gpu_expect(checker, rule, operand, slot->flags | (slot->flags & INLINE ? LITERAL : 0)))
            check_special(checker, rule, operand, slot, false);
    }
    return checker->breaches == before;
}

static bool same_scalar(const struct sf_gpu_value *a, const struct sf_gpu_value *b)
{
    if (a->temp && a->temp == b->temp)
        return true;
    return a->reg.bank && b->reg.bank && a->reg.byte == b->reg.byte &&
           (a->rc.bytes == b->rc.bytes || a->widths || b->widths);
}

/* The assembler counts one literal once for each width at which it is read. */
static unsigned count_literal_reads(const struct sf_gpu_checker *checker)
{
    unsigned widths = 0;

    for (uint32_t i = 0; i < checker->instr->operands.count; i++) {
        const struct sf_gpu_slot *slot = &checker->instr->opcode->signature->operands[i];

        if (sf_gpu_encodes_as_literal(checker, i))
            widths |= !checker->exact ? 1 : slot->flags & SF_GPU_HALF ? 2 : slot->dwords > 1 ? 4 : 1;
    }
    return (widths & 1) + (widths >> 1 & 1) + (widths >> 2);
}

unsigned sf_gpu_count_sgprs(const struct sf_gpu_instr *instr)
{
    unsigned count = 0;

    for (uint32_t i = 0; i < instr->operands.count; i++) {
        const struct sf_gpu_value *operand = &instr->operands.data[i];
        bool is_new = sf_gpu_is_sgpr(operand) && !sf_gpu_is_at(operand, SF_GPU_REG_NULL);

        for (uint32_t j = 0; is_new && j < i; j++)
            is_new = !sf_gpu_is_sgpr(&instr->operands.data[j]) || !same_scalar(operand, &instr->operands.data[j]);
        count += is_new;
    }
    return count;
}

static unsigned count_scalar_reads(const struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;
    const struct sf_gpu_signature *signature = instr->opcode->signature;

    /* m0 is read even when the program does not list it. */
    bool hides_m0 = instr->operands.count < signature->operand_count &&
                    signature->operands[instr->operands.count].role == SF_GPU_M0;

    return hides_m0 + sf_gpu_count_sgprs(instr) + count_literal_reads(checker);
}

/* Scalar registers and literals reach the vector unit over one narrow bus. */
static void check_constant_bus(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;
    unsigned limit = checker->gfx >= SF_GFX10 && !(instr->opcode->flags & SF_GPU_ONE_SCALAR) ? 2 : 1;

    /* A lane may come from m0 for free, and ACO's allocator puts it there when it must. */
    if (instr->opcode->flags & SF_GPU_LANE_ACCESS &&
        (!checker->exact || instr->operands.count < 2 || sf_gpu_is_at(&instr->operands.data[1], SF_GPU_REG_M0)))
        return;

    unsigned reads = count_scalar_reads(checker);

    if (reads > limit)
        sf_gpu_fail(checker, RULE(VALU_CONSTANT_BUS), "reads %u scalar values, but GFX%s allows %u%s", reads,
                    sf_gfx_name(checker->gfx), limit,
                    limit == 1 && checker->gfx >= SF_GFX10 ? " in a 64-bit shift" : "");
}

/* DPP takes the first source's field, and before GFX11.5 the second source must be a VGPR as well. */
static unsigned dpp_scalar_positions(const struct sf_gpu_checker *checker)
{
    unsigned positions = checker->gfx >= SF_GFX11_5 ? 6 : 4;

    for (unsigned i = 1; checker->exact && i < 3; i++)
        if (!(checker->instr->opcode->signature->operands[i].flags & SF_GPU_TAKES_DPP_SCALAR))
            positions &= ~(1u << i);
    return positions;
}

/* Which sources have a field wide enough for an SGPR or a constant, as a bit for each. */
static unsigned scalar_positions(const struct sf_gpu_checker *checker, bool vop3, const char **encoding)
{
    const struct sf_gpu_instr *instr = checker->instr;

    if (sf_gpu_has(instr, SF_GPU_SDWA_MODIFIERS)) {
        *encoding = checker->gfx == SF_GFX8 ? "SDWA on GFX8" : "SDWA";
        return checker->gfx == SF_GFX8 ? 0 : 3;
    }
    if (sf_gpu_has(instr, SF_GPU_DPP_MODIFIERS)) {
        *encoding = "DPP";
        return vop3 ? dpp_scalar_positions(checker) : 0;
    }
    *encoding = vop3 ? "VOP3" : sf_gpu_format_name(instr->opcode->format);
    return vop3 || instr->opcode->flags & SF_GPU_LANE_ACCESS ? 15 : 1;
}

static void check_literal_encoding(struct sf_gpu_checker *checker, uint32_t index, bool vop3, const char *encoding)
{
    const struct sf_gpu_instr *instr = checker->instr;

    if (sf_gpu_has(instr, SF_GPU_SDWA_MODIFIERS | SF_GPU_DPP_MODIFIERS))
        sf_gpu_fail(checker, RULE(LITERAL_ENCODING), "operand %u is a literal, which %s has no room for", index,
                    encoding);
    else if (vop3 && checker->gfx < SF_GFX10)
        sf_gpu_fail(checker, RULE(LITERAL_ENCODING),
                    "operand %u is a literal, but this instruction needs VOP3, which takes none before GFX10", index);
    else if ((!vop3 && index) || (checker->exact && !(instr->opcode->signature->operands[index].flags & LITERAL)))
        sf_gpu_fail(checker, RULE(LITERAL_ENCODING), "%s takes no literal as operand %u", instr->opcode->name, index);
    else if (checker->exact && instr->opcode->signature->operands[index].dwords > 1 &&
             instr->operands.data[index].flags & (SF_GPU_NEG | SF_GPU_ABS))
        sf_gpu_fail(checker, RULE(LITERAL_ENCODING),
                    "the assembler takes no neg or abs on a literal for a 64-bit operand");
}

/* Until registers are allocated, ACO can still promote an instruction to VOP3, unless it has SDWA. */
static void check_short_register(struct sf_gpu_checker *checker, const struct sf_gpu_value *value,
                                 const struct sf_gpu_slot *slot, const char *encoding)
{
    bool is_sdwa = sf_gpu_has(checker->instr, SF_GPU_SDWA_MODIFIERS);
    bool has_own_field = is_sdwa && checker->gfx >= SF_GFX9 && checker->instr->opcode->format == SF_GPU_VOPC;

    if (slot->role == SF_GPU_MASK && !has_own_field && (value->reg.bank || is_sdwa) &&
        !sf_gpu_is_at(value, SF_GPU_REG_VCC))
        sf_gpu_fail(checker, RULE(VALU_LANE_MASK), "%s must be fixed to vcc with %s", sf_gpu_name_of(checker, value),
                    encoding);
    if (slot->flags & SF_GPU_LOW_VGPRS && checker->exact && value->reg.bank == SF_GPU_VGPR &&
        value->reg.byte >= 128 * 4)
        sf_gpu_fail(checker, RULE(REGISTER_RANGE), "%s is past v127, the last that a 16-bit %s instruction reaches",
                    sf_gpu_name_of(checker, value), encoding);
}

static void check_encoding(struct sf_gpu_checker *checker, bool vop3)
{
    const struct sf_gpu_instr *instr = checker->instr;
    const struct sf_gpu_signature *signature = instr->opcode->signature;
    const char *encoding;
    unsigned positions = scalar_positions(checker, vop3, &encoding);

    for (uint32_t i = 0; !vop3 && i < instr->definitions.count; i++)
        check_short_register(checker, &instr->definitions.data[i], &signature->definitions[i], encoding);
    for (uint32_t i = 0; i < instr->operands.count; i++) {
        const struct sf_gpu_value *operand = &instr->operands.data[i];
        unsigned kind = sf_gpu_kind_of(operand);

        if (!vop3)
            check_short_register(checker, operand, &signature->operands[i], encoding);
        if (signature->operands[i].role != SF_GPU_DATA || kind & VGPR)
            continue;
        if (!(positions >> i & 1))
            sf_gpu_fail(checker, kind == SGPR ? RULE(VALU_SGPR_POSITION) : RULE(VALU_CONSTANT_POSITION),
                        "operand %u is %s, but %s takes only a VGPR there", i, kind == SGPR ? "an SGPR" : "a constant",
                        encoding);
        else if (kind == LITERAL && sf_gpu_encodes_as_literal(checker, i))
            check_literal_encoding(checker, i, vop3, encoding);
    }
    sf_gpu_check_valu_modifiers(checker, vop3);
}

static bool fits_short_encoding(struct sf_gpu_checker *checker)
{
    uint32_t before = checker->breaches;

    checker->trying = true;
    check_encoding(checker, false);
    checker->trying = false;

    bool fits = checker->breaches == before;

    checker->breaches = before;
    return fits;
}

static void check_some_encoding(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;
    uint32_t flags = instr->opcode->flags;
    int32_t asked = sf_gpu_modifier_value(instr, SF_GPU_MOD_ENCODING, SF_GPU_ENCODING_UNSAID);
    bool may_be_short = flags & SF_GPU_HAS_E32 && asked != SF_GPU_ENCODING_E64 && !instr->e64_name;
    bool may_be_long = flags & SF_GPU_HAS_E64 && asked != SF_GPU_ENCODING_E32;

    if (!may_be_short && !may_be_long) {
        sf_gpu_fail(checker, RULE(OPCODE_ENCODING), "%s has no %s encoding on GFX%s", instr->opcode->name,
                    asked == SF_GPU_ENCODING_E32 ? "32-bit" : "VOP3", sf_gfx_name(checker->gfx));
        return;
    }
    if (sf_gpu_has(instr, SF_GPU_SDWA_MODIFIERS)) {
        if (!may_be_short)
            sf_gpu_fail(checker, RULE(SDWA_AVAILABLE), "SDWA does not go with VOP3");
        if (!may_be_short || !sf_gpu_check_sdwa(checker))
            return;
        may_be_long = false;
    }
    if (!sf_gpu_check_dpp(checker))
        return;
    if (sf_gpu_has(instr, SF_GPU_DPP_MODIFIERS)) {
        may_be_long &= checker->gfx >= SF_GFX11 && (!checker->exact || flags & SF_GPU_HAS_E64_DPP);
        may_be_short &=
            !checker->exact || flags & (sf_gpu_has(instr, SF_GPU_MOD(DPP8)) ? SF_GPU_HAS_DPP8 : SF_GPU_HAS_DPP16);
        if (!may_be_short && !may_be_long) {
            sf_gpu_fail(checker, RULE(DPP_AVAILABLE), "%s has no such encoding with DPP on GFX%s", instr->opcode->name,
                        sf_gfx_name(checker->gfx));
            return;
        }
    }
    if (!may_be_short || !may_be_long || !fits_short_encoding(checker))
        check_encoding(checker, may_be_long);
}

/* The mixed-precision instructions write a whole register or exactly half of one. */
static void check_mix_definition(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_value *definition = &checker->instr->definitions.data[0];
    unsigned bytes = checker->instr->opcode->flags & SF_GPU_NARROW ? 2 : 4;

    if (definition->rc.bytes != bytes && definition->rc.bytes <= 4 && !checker->exact &&
        checker->program->phase != SF_GPU_PHASE_LOWERED)
        sf_gpu_fail(checker, RULE(DEFINITION_SIZE), "definition 0 has %u bits, but %s writes %u",
                    definition->rc.bytes * 8u, checker->instr->opcode->name, bytes * 8);
}

void sf_gpu_check_valu(struct sf_gpu_checker *checker)
{
    if (!sf_gpu_check_signature(checker) || !sf_gpu_check_valu_types(checker))
        return;

    uint32_t before = checker->breaches;

    if (checker->instr->opcode->flags & SF_GPU_MIX)
        check_mix_definition(checker);
    sf_gpu_check_literals(checker);
    check_some_encoding(checker);

    /* A scalar value in a place that cannot hold one does not also crowd the bus. */
    if (checker->breaches == before || !sf_gpu_has(checker->instr, SF_GPU_SDWA_MODIFIERS | SF_GPU_DPP_MODIFIERS))
        check_constant_bus(checker);
}
