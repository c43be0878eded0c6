/* SDWA, DPP, opsel, and the source and output modifiers of the vector ALU. ACO uses several of them on opcodes where
 * the hardware allows it and the assembler does not, so the table's word is final only for an explicit encoding. */
#include "core/gpu/rules/checker.h"

/* Opcodes that have room for an SDWA or DPP word: no 64-bit data, no literal of their own, no single lanes. */
static bool is_plain_32_bit(const struct sf_gpu_opcode *opcode)
{
    const struct sf_gpu_signature *signature = opcode->signature;

    if (opcode->flags & (SF_GPU_LANE_ACCESS | SF_GPU_PERMUTE) || opcode->format == SF_GPU_VINTERP ||
        !signature->operand_count || signature->definitions[0].dwords > 1 ||
        (signature->operands[0].flags & (SGPR | VGPR)) != (SGPR | VGPR))
        return false;
    for (unsigned i = 0; i < signature->operand_count; i++)
        if (signature->operands[i].dwords > 1 || signature->operands[i].role == SF_GPU_CONSTANT)
            return false;
    return true;
}

static bool has_sdwa(const struct sf_gpu_checker *checker)
{
    const struct sf_gpu_opcode *opcode = checker->instr->opcode;

    return opcode->flags & SF_GPU_HAS_SDWA ||
           (!checker->exact && is_plain_32_bit(opcode) && opcode->signature->operands[2].role != SF_GPU_TIED);
}

/* A printed offset counts from the start of the register, and so includes the value's own. */
static void check_selection(struct sf_gpu_checker *checker, enum sf_gpu_modifier_kind kind,
                            const struct sf_gpu_value *value)
{
    int32_t selection = sf_gpu_modifier_value(checker->instr, kind, 0);
    unsigned bytes = sf_gpu_selection_bytes(selection), offset = sf_gpu_selection_offset(selection);

    if (!selection || (!value && selection == SF_GPU_SELECT_DWORD && !checker->exact))
        return;
    if (!value) {
        sf_gpu_fail(checker, RULE(SDWA_SELECTION), "selects part of a value that %s does not have",
                    checker->instr->opcode->name);
        return;
    }
    if (!value->rc.subdword)
        return;

    unsigned start = value->reg.byte % 4;
    bool inside = offset >= start && offset + bytes <= start + value->rc.bytes;

    if (!inside || (kind == SF_GPU_MOD_DST_SEL && bytes != value->rc.bytes))
        sf_gpu_fail(checker, RULE(SDWA_SELECTION), "selects bytes %u to %u, but %s is in bytes %u to %u", offset,
                    offset + bytes - 1, sf_gpu_name_of(checker, value), start, start + value->rc.bytes - 1);
}

bool sf_gpu_check_sdwa(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;
    uint32_t before = checker->breaches;

    if (checker->gfx < SF_GFX8 || checker->gfx >= SF_GFX11)
        sf_gpu_fail(checker, RULE(SDWA_AVAILABLE), "GFX%s has no SDWA", sf_gfx_name(checker->gfx));
    else if (!has_sdwa(checker))
        sf_gpu_fail(checker, RULE(SDWA_AVAILABLE), "%s has no SDWA form", instr->opcode->name);
    else if (sf_gpu_has(instr, SF_GPU_DPP_MODIFIERS))
        sf_gpu_fail(checker, RULE(SDWA_AVAILABLE), "SDWA does not go with DPP");
    if (checker->breaches != before)
        return false;

    bool has_result = instr->definitions.count && instr->opcode->format != SF_GPU_VOPC;
    bool has_second = instr->operands.count > 1 && instr->opcode->signature->operands[1].role == SF_GPU_DATA;

    check_selection(checker, SF_GPU_MOD_DST_SEL, has_result ? instr->definitions.data : NULL);
    check_selection(checker, SF_GPU_MOD_SRC0_SEL, instr->operands.count ? instr->operands.data : NULL);
    check_selection(checker, SF_GPU_MOD_SRC1_SEL, has_second ? &instr->operands.data[1] : NULL);
    if (instr->opcode->signature->operands[2].role == SF_GPU_TIED &&
        sf_gpu_modifier_value(instr, SF_GPU_MOD_DST_SEL, SF_GPU_SELECT_DWORD) != SF_GPU_SELECT_DWORD)
        sf_gpu_fail(checker, RULE(SDWA_AVAILABLE), "%s accumulates into a whole register, so its dst_sel must be dword",
                    instr->opcode->name);
    if (sf_gpu_has(instr, SF_GPU_MOD(DST_PRESERVE)) && !has_result)
        sf_gpu_fail(checker, RULE(SDWA_SELECTION), "%s has no VGPR result to preserve", instr->opcode->name);
    return true;
}

bool sf_gpu_check_dpp(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;
    bool dpp16 = sf_gpu_has(instr, SF_GPU_MOD(DPP16)), dpp8 = sf_gpu_has(instr, SF_GPU_MOD(DPP8));
    uint32_t any_dpp = SF_GPU_HAS_DPP16 | SF_GPU_HAS_DPP8 | SF_GPU_HAS_E64_DPP, before = checker->breaches;

    if ((!dpp16 && sf_gpu_has(instr, SF_GPU_MOD(ROW_MASK) | SF_GPU_MOD(BANK_MASK))) ||
        (!dpp16 && !(instr->opcode->flags & SF_GPU_PERMUTE) &&
         sf_gpu_has(instr, SF_GPU_MOD(BOUND_CTRL) | (dpp8 ? 0 : SF_GPU_MOD(FETCH_INACTIVE)))))
        sf_gpu_fail(checker, RULE(DPP_AVAILABLE), "has a modifier of DPP16, but no lane pattern for it");
    else if (!dpp16 && !dpp8)
        return true;
    else if (dpp16 && dpp8)
        sf_gpu_fail(checker, RULE(DPP_AVAILABLE), "has both DPP16 and DPP8");
    else if (checker->gfx < (dpp8 ? SF_GFX10 : SF_GFX8))
        sf_gpu_fail(checker, RULE(DPP_AVAILABLE), "GFX%s has no %s", sf_gfx_name(checker->gfx), dpp8 ? "DPP8" : "DPP");
    else if (!(instr->opcode->flags & any_dpp) && !is_plain_32_bit(instr->opcode))
        sf_gpu_fail(checker, RULE(DPP_AVAILABLE), "%s has no DPP form", instr->opcode->name);
    return checker->breaches == before;
}

static bool has_opsel_on_each(const struct sf_gpu_instr *instr)
{
    const struct sf_gpu_signature *signature = instr->opcode->signature;

    for (uint32_t i = 0; i < instr->operands.count; i++)
        if (instr->operands.data[i].flags & SF_GPU_HI && !(signature->operands[i].flags & SF_GPU_TAKES_OPSEL))
            return false;
    return !sf_gpu_has(instr, SF_GPU_MOD(OPSEL_HI)) || signature->definitions[0].flags & SF_GPU_TAKES_OPSEL;
}

static bool has_opsel(const struct sf_gpu_checker *checker)
{
    const struct sf_gpu_opcode *opcode = checker->instr->opcode;
    bool by_generation = checker->gfx >= SF_GFX11 || (checker->gfx >= SF_GFX10 && opcode->format == SF_GPU_VOP3);

    if (checker->exact)
        return opcode->flags & SF_GPU_HAS_OPSEL && has_opsel_on_each(checker->instr);
    return opcode->flags & SF_GPU_HAS_OPSEL || (opcode->flags & SF_GPU_NARROW && by_generation);
}

static bool can_name_high_half(const struct sf_gpu_value *value)
{
    enum { VGPRS_WITH_HALVES = 128 };

    return sf_gpu_is_vgpr(value) && value->reg.byte < VGPRS_WITH_HALVES * 4;
}

/* From GFX11 on, the short encodings pick a half with the top bit of a VGPR's number. ACO prints that as opsel too, but
 * the assembler does not. */
static bool selects_by_register_number(const struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;
    bool fits = checker->gfx >= SF_GFX11 && !checker->exact && instr->opcode->flags & SF_GPU_NARROW;

    sf_vec_for (operand, &instr->operands)
        fits &= !(operand->flags & SF_GPU_HI) || can_name_high_half(operand);
    if (sf_gpu_has(instr, SF_GPU_MOD(OPSEL_HI)) && instr->definitions.count)
        fits &= can_name_high_half(&instr->definitions.data[0]);
    return fits;
}

/* The allocator sets opsel for a sub-dword value that it puts in a high half, so until then the bit must be clear. */
static void check_high_half(struct sf_gpu_checker *checker, const struct sf_gpu_value *value)
{
    if (value->rc.subdword && value->rc.bytes <= 2 && value->reg.byte % 4 < 2 &&
        checker->program->phase != SF_GPU_PHASE_LOWERED)
        sf_gpu_fail(checker, RULE(OPSEL_SUBDWORD), "selects the high half of %s, which has %u bits",
                    sf_gpu_name_of(checker, value), value->rc.bytes * 8u);
}

static void check_opsel(struct sf_gpu_checker *checker, bool vop3)
{
    const struct sf_gpu_instr *instr = checker->instr;
    const struct sf_gpu_opcode *opcode = instr->opcode;
    bool is_mix = opcode->flags & SF_GPU_MIX, packed = opcode->format == SF_GPU_VOP3P && !is_mix;
    bool on_result = sf_gpu_has(instr, SF_GPU_MOD(OPSEL_HI));
    uint32_t used = on_result ? SF_GPU_HI : 0;
    uint32_t allowed = packed   ? SF_GPU_LOW_FROM_HIGH | SF_GPU_HIGH_FROM_LOW
                       : is_mix ? SF_GPU_HI | SF_GPU_LO
                                : SF_GPU_HI;

    sf_vec_for (operand, &instr->operands) {
        used |= operand->flags & (SF_GPU_HI | SF_GPU_LO | SF_GPU_LOW_FROM_HIGH | SF_GPU_HIGH_FROM_LOW);
        if (operand->flags & (SF_GPU_HI | SF_GPU_LOW_FROM_HIGH) || (packed && !(operand->flags & SF_GPU_HIGH_FROM_LOW)))
            check_high_half(checker, operand);
    }
    if (on_result && instr->definitions.count)
        check_high_half(checker, &instr->definitions.data[0]);
    if (!used)
        return;
    if (checker->gfx < SF_GFX9)
        sf_gpu_fail(checker, RULE(OPSEL_AVAILABLE), "GFX%s has no opsel", sf_gfx_name(checker->gfx));
    else if (used & ~allowed || (on_result && opcode->format == SF_GPU_VOP3P) ||
             !(has_opsel(checker) || (packed && !checker->exact)))
        sf_gpu_fail(checker, RULE(OPSEL_AVAILABLE), "%s has no such opsel on GFX%s", opcode->name,
                    sf_gfx_name(checker->gfx));
    else if (!vop3 && !selects_by_register_number(checker))
        sf_gpu_fail(checker, RULE(OPSEL_AVAILABLE), "opsel needs VOP3, which this instruction cannot be");
}

static uint32_t allowed_source_modifiers(const struct sf_gpu_checker *checker, const struct sf_gpu_slot *slot,
                                         bool vop3)
{
    const struct sf_gpu_instr *instr = checker->instr;
    bool is_sdwa = sf_gpu_has(instr, SF_GPU_SDWA_MODIFIERS);
    bool packed = instr->opcode->format == SF_GPU_VOP3P && !(instr->opcode->flags & SF_GPU_MIX);
    uint32_t neg = packed ? SF_GPU_NEG_LOW | SF_GPU_NEG_HIGH : SF_GPU_NEG, both = packed ? neg : neg | SF_GPU_ABS;

    if (slot->role != SF_GPU_DATA && (slot->role != SF_GPU_TIED || checker->exact))
        return 0;
    if (!vop3 && !is_sdwa && !sf_gpu_has(instr, SF_GPU_MOD(DPP16)))
        return 0;
    if (!checker->exact && (packed || !(instr->opcode->flags & SF_GPU_INTEGER)))
        return packed ? neg | SF_GPU_NEG : both;
    if (!vop3)
        return slot->flags & (is_sdwa ? SF_GPU_TAKES_SDWA_NEG : SF_GPU_TAKES_DPP_NEG) ? both : 0;
    return both & ((slot->flags & SF_GPU_TAKES_NEG ? SF_GPU_NEG | SF_GPU_NEG_LOW : 0) |
                   (slot->flags & SF_GPU_TAKES_ABS ? SF_GPU_ABS | SF_GPU_NEG_HIGH : 0));
}

static void check_sdwa_output(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;
    bool compares = instr->opcode->format == SF_GPU_VOPC;

    if (sf_gpu_has(instr, SF_GPU_MOD(CLAMP)) && compares && checker->gfx != SF_GFX8)
        sf_gpu_fail(checker, RULE(SDWA_OUTPUT_MODIFIER), "an SDWA comparison has clamp only on GFX8");
    if (!sf_gpu_has(instr, SF_GPU_MOD(OMOD)))
        return;
    if (checker->gfx == SF_GFX8)
        sf_gpu_fail(checker, RULE(SDWA_OUTPUT_MODIFIER), "SDWA has no output modifier on GFX8");
    else if (!(instr->opcode->flags & SF_GPU_HAS_SDWA_OMOD) &&
             (checker->exact || compares || instr->opcode->flags & SF_GPU_INTEGER))
        sf_gpu_fail(checker, RULE(VALU_MODIFIER), "%s has no output modifier", instr->opcode->name);
}

static void check_output(struct sf_gpu_checker *checker, bool vop3)
{
    const struct sf_gpu_instr *instr = checker->instr;
    const struct sf_gpu_opcode *opcode = instr->opcode;
    bool may_scale = !checker->exact && !(opcode->flags & SF_GPU_INTEGER) &&
                     sf_gpu_opcode_in(opcode, SF_GPU_IN(VOP1) | SF_GPU_IN(VOP2) | SF_GPU_IN(VOP3));

    if (sf_gpu_has(instr, SF_GPU_MOD(CLAMP)) && !(vop3 && (opcode->flags & SF_GPU_HAS_CLAMP || !checker->exact)))
        sf_gpu_fail(checker, RULE(VALU_MODIFIER), "%s has no clamp%s", opcode->name, vop3 ? "" : " outside VOP3");
    if (sf_gpu_has(instr, SF_GPU_MOD(OMOD)) && !(vop3 && (opcode->flags & SF_GPU_HAS_OMOD || may_scale)))
        sf_gpu_fail(checker, RULE(VALU_MODIFIER), "%s has no output modifier%s", opcode->name,
                    vop3 ? "" : " outside VOP3");
}

void sf_gpu_check_valu_modifiers(struct sf_gpu_checker *checker, bool vop3)
{
    const struct sf_gpu_instr *instr = checker->instr;

    for (uint32_t i = 0; i < instr->operands.count; i++) {
        uint32_t used = instr->operands.data[i].flags & (SF_GPU_NEG | SF_GPU_ABS | SF_GPU_NEG_LOW | SF_GPU_NEG_HIGH);

        if (used && used & ~allowed_source_modifiers(checker, &instr->opcode->signature->operands[i], vop3))
            sf_gpu_fail(checker, RULE(VALU_MODIFIER), "operand %u of %s takes no such neg or abs%s", i,
                        instr->opcode->name, vop3 ? "" : " outside VOP3");
    }
    if (sf_gpu_has(instr, SF_GPU_SDWA_MODIFIERS))
        check_sdwa_output(checker);
    else
        check_output(checker, vop3);
    check_opsel(checker, vop3);
}
