/* Scalar, vector and interpolation instructions. Their implicit operands are left out. */
#include "core/gpu/amdgcn/writer.h"

/* Whether the instruction has each value that assembly spells, and none that its signature lacks. */
static bool fills_signature(const struct sf_amdgcn_writer *writer)
{
    const struct sf_gpu_signature *signature = writer->signature;

    for (unsigned i = writer->instr->definitions.count; i < signature->definition_count; i++)
        if (signature->definitions[i].role < SF_GPU_SCC && !(signature->definitions[i].flags & SF_GPU_OPTIONAL))
            return false;
    for (unsigned i = writer->instr->operands.count; i < signature->operand_count; i++)
        if (signature->operands[i].role < SF_GPU_SCC)
            return false;
    return writer->instr->operands.count <= signature->operand_count;
}

static int32_t message_number(struct sf_gpu_cursor message)
{
    static const struct sf_gpu_annotation messages[] = {
        {"gs_alloc_req", 9},       {"gs_done", 3},         {"gs", 2},
        {"hs_tessfactor", 2},      {"dealloc_vgprs", 3},   {"save_wave", 4},
        {"stall_wave_gen", 5},     {"halt_waves", 6},      {"ordered_ps_done", 7},
        {"early_prim_dealloc", 8}, {"get_doorbell", 10},   {"get_ddid", 11},
        {"rtn_get_doorbell", 128}, {"rtn_get_ddid", 129},  {"rtn_get_tma", 130},
        {"rtn_get_realtime", 131}, {"rtn_save_wave", 132}, {"rtn_get_tba", 133},
    };
    uint32_t number = 0;
    uint64_t stream = 0;

    for (size_t i = 0; !number && i < SF_COUNT(messages); i++)
        number = sf_gpu_take(&message, messages[i].name) ? messages[i].flag : 0;
    number |= sf_gpu_take(&message, ", cut") ? 0x10 : 0;
    number |= sf_gpu_take(&message, ", emit") ? 0x20 : 0;
    if (sf_gpu_take(&message, ", "))
        sf_gpu_take_decimal(&message, 3, &stream);
    return (int32_t)(number | stream << 8);
}

/* Of two counters, dscnt is in the low byte. One that is not named keeps its highest value, which never waits. */
static unsigned packed_counters(const struct sf_amdgcn_writer *writer)
{
    bool has_two = strstr(writer->instr->opcode->name, "cnt_dscnt");
    unsigned bits = has_two ? 0x3f3f : 0x3f;

    sf_vec_for (modifier, &writer->instr->modifiers) {
        unsigned shift = has_two && !sf_starts_with(modifier->spelling->prefix, "dscnt") ? 8 : 0;

        if (modifier->spelling->kind == SF_GPU_MOD_COUNTER)
            bits = (bits & ~(0x3fu << shift)) | (unsigned)modifier->value << shift;
    }
    return bits;
}

/* ACO lists the constant of madmk and fmamk last, and assembly where it is multiplied. */
static uint32_t spelled_at(const struct sf_amdgcn_writer *writer, uint32_t position)
{
    return position && strstr(writer->instr->opcode->name, "mk_f") ? 3 - position : position;
}

static void write_immediate(struct sf_amdgcn_writer *writer)
{
    struct sf_gpu_cursor message = sf_amdgcn_find_note(writer, "sendmsg(");

    /* GFX12's assembly has no names for the two counters that one instruction waits on. */
    if (has(writer, SF_GPU_MOD(COUNTER)) && sf_starts_with(writer->instr->opcode->name, "s_wait_")) {
        sf_text_printf(writer->text, " 0x%x", packed_counters(writer));
        return;
    }
    if (has(writer, SF_GPU_MOD(COUNTER))) {
        sf_amdgcn_verbatim(writer, SF_GPU_MOD_COUNTER);
        return;
    }
    sf_amdgcn_next_field(writer);
    if (has(writer, SF_GPU_MOD(TARGET_BLOCK)))
        sf_text_printf(writer->text, ".L%u_BB%d", writer->program->line, value_of(writer, SF_GPU_MOD_TARGET_BLOCK));
    else
        sf_text_unsigned(writer->text,
                         (message.at ? message_number(message) : value_of(writer, SF_GPU_MOD_IMMEDIATE)) & 0xffff);
}

bool sf_amdgcn_salu(struct sf_amdgcn_writer *writer)
{
    const struct sf_gpu_instr *instr = writer->instr;
    bool has_immediate = instr->opcode->flags & SF_GPU_HAS_IMMEDIATE;
    bool immediate_first = sf_starts_with(instr->opcode->name, "s_setreg");

    if (!fills_signature(writer) || (has(writer, SF_GPU_MOD(NOTE)) && !sf_amdgcn_find_note(writer, "sendmsg(").at))
        return false;
    if (has_immediate && immediate_first)
        write_immediate(writer);
    sf_amdgcn_definitions(writer);
    for (uint32_t i = 0; i < instr->operands.count; i++)
        if (writer->signature->operands[i].role < SF_GPU_SCC)
            sf_amdgcn_field(writer, &instr->operands.data[spelled_at(writer, i)],
                            &writer->signature->operands[spelled_at(writer, i)]);
    if (has_immediate && !immediate_first)
        write_immediate(writer);
    return true;
}

static void write_source(struct sf_amdgcn_writer *writer, uint32_t index)
{
    const struct sf_gpu_value *operand = &writer->instr->operands.data[index];
    const struct sf_gpu_slot *slot = &writer->signature->operands[index];
    bool extends = index < 2 && !(slot->flags & SF_GPU_TAKES_SDWA_NEG) &&
                   value_of(writer, SF_GPU_MOD_SRC0_SEL + index) & SF_GPU_SELECT_SIGNED;
    bool neg = operand->flags & SF_GPU_NEG, abs = operand->flags & SF_GPU_ABS;
    bool neg_call = neg && sf_gpu_is_constant(operand);

    sf_amdgcn_next_field(writer);
    sf_text_printf(writer->text, "%s%s%s", neg_call ? "neg(" : neg ? "-" : "", abs ? "|" : "", extends ? "sext(" : "");
    sf_amdgcn_value(writer, operand, slot);
    sf_text_printf(writer->text, "%s%s%s", extends ? ")" : "", abs ? "|" : "", neg_call ? ")" : "");
}

static unsigned count_sources(const struct sf_amdgcn_writer *writer)
{
    unsigned count = 0;

    while (count < writer->instr->operands.count && writer->signature->operands[count].role == SF_GPU_DATA)
        count++;
    return count;
}

/* A bit for each source that has one of the flags. */
static unsigned sources_with(const struct sf_amdgcn_writer *writer, uint32_t flags)
{
    unsigned bits = 0;

    for (uint32_t i = 0; i < writer->instr->operands.count; i++)
        bits |= (writer->instr->operands.data[i].flags & flags ? 1u : 0) << i;
    return bits;
}

static void write_bits(const struct sf_amdgcn_writer *writer, const char *key, unsigned bits, unsigned usual,
                       unsigned count)
{
    if (bits == usual)
        return;
    sf_text_printf(writer->text, " %s:", key);
    for (unsigned i = 0; i < SF_MAX(count, 1); i++)
        sf_text_printf(writer->text, "%c%u", i ? ',' : '[', bits >> i & 1);
    sf_text_char(writer->text, ']');
}

/* The op_sel bits: one for each source, and then one for the result. */
static unsigned high_halves(const struct sf_amdgcn_writer *writer)
{
    const struct sf_gpu_instr *instr = writer->instr;
    unsigned count = count_sources(writer), high = sources_with(writer, SF_GPU_HI | SF_GPU_LOW_FROM_HIGH);

    /* The selection of SDWA, and the name of some opcodes, already reach into the register. */
    bool by_register = !has(writer, SF_GPU_SDWA_MODIFIERS) && !(instr->opcode->flags & SF_GPU_HIGH_HALF);

    if (instr->opcode->format == SF_GPU_VOP3P)
        return high;
    for (unsigned i = 0; by_register && i < count; i++)
        high |= (instr->operands.data[i].reg.byte % 4 == 2 ? 1u : 0) << i;
    if (has(writer, SF_GPU_MOD(OPSEL_HI)) ||
        (by_register && instr->definitions.count && instr->definitions.data[0].reg.byte % 4 == 2))
        high |= 1u << count;
    if (instr->opcode->flags & SF_GPU_PERMUTE)
        high |= has(writer, SF_GPU_MOD(FETCH_INACTIVE)) | (value_of(writer, SF_GPU_MOD_BOUND_CTRL) ? 2 : 0);
    return high;
}

static void write_halves(const struct sf_amdgcn_writer *writer)
{
    const struct sf_gpu_instr *instr = writer->instr;
    unsigned count = count_sources(writer), all = (1u << count) - 1, high = high_halves(writer);

    if (instr->opcode->format != SF_GPU_VOP3P) {
        write_bits(writer, "op_sel", high, 0, count + 1);
    } else if (instr->opcode->flags & SF_GPU_MIX) {
        write_bits(writer, "op_sel", high, 0, count);
        write_bits(writer, "op_sel_hi", sources_with(writer, SF_GPU_HI | SF_GPU_LO), 0, count);
    } else {
        write_bits(writer, "op_sel", high, 0, count);
        write_bits(writer, "op_sel_hi", all & ~sources_with(writer, SF_GPU_HIGH_FROM_LOW), all, count);
    }
    write_bits(writer, "neg_lo", sources_with(writer, SF_GPU_NEG_LOW), 0, count);
    write_bits(writer, "neg_hi", sources_with(writer, SF_GPU_NEG_HIGH), 0, count);
}

static void write_selection(const struct sf_amdgcn_writer *writer, enum sf_gpu_modifier_kind kind, const char *key)
{
    int32_t selection = value_of(writer, kind);
    unsigned bytes = sf_gpu_selection_bytes(selection);

    if (bytes == 4)
        sf_text_printf(writer->text, " %s:DWORD", key);
    else if (bytes)
        sf_text_printf(writer->text, " %s:%s_%u", key, bytes == 2 ? "WORD" : "BYTE",
                       sf_gpu_selection_offset(selection) / bytes);
}

static void write_sdwa(const struct sf_amdgcn_writer *writer)
{
    write_selection(writer, SF_GPU_MOD_DST_SEL, "dst_sel");
    if (has(writer, SF_GPU_MOD(DST_PRESERVE)))
        sf_text_add(writer->text, " dst_unused:UNUSED_PRESERVE");
    else if (has(writer, SF_GPU_MOD(DST_SEL)))
        sf_text_printf(writer->text, " dst_unused:UNUSED_%s",
                       value_of(writer, SF_GPU_MOD_DST_SEL) & SF_GPU_SELECT_SIGNED ? "SEXT" : "PAD");
    write_selection(writer, SF_GPU_MOD_SRC0_SEL, "src0_sel");
    write_selection(writer, SF_GPU_MOD_SRC1_SEL, "src1_sel");
}

static void write_dpp(const struct sf_amdgcn_writer *writer)
{
    int32_t control = value_of(writer, SF_GPU_MOD_DPP16);

    if (sf_amdgcn_find_note(writer, "dpp_ctrl:").at)
        sf_text_printf(writer->text, " row_%s:%d", control < 0x160 ? "share" : "xmask", control & 15);
    else
        sf_amdgcn_verbatim(writer, SF_GPU_MOD_DPP16);
    sf_amdgcn_verbatim(writer, SF_GPU_MOD_DPP8);
    sf_amdgcn_number(writer, SF_GPU_MOD_ROW_MASK, "row_mask");
    sf_amdgcn_number(writer, SF_GPU_MOD_BANK_MASK, "bank_mask");
    if (writer->instr->opcode->flags & SF_GPU_PERMUTE)
        return;
    sf_amdgcn_number(writer, SF_GPU_MOD_BOUND_CTRL, "bound_ctrl");
    if (writer->program->gfx >= SF_GFX10 || !has(writer, SF_GPU_DPP_MODIFIERS))
        sf_amdgcn_flag(writer, SF_GPU_MOD_FETCH_INACTIVE, " fi:1");
}

static const char *valu_suffix(const struct sf_amdgcn_writer *writer)
{
    int32_t encoding = writer->instr->e64_name ? SF_GPU_ENCODING_E64 : value_of(writer, SF_GPU_MOD_ENCODING);
    bool sdwa = has(writer, SF_GPU_SDWA_MODIFIERS), dpp = has(writer, SF_GPU_DPP_MODIFIERS);
    bool modified =
        has(writer, SF_GPU_MOD(CLAMP) | SF_GPU_MOD(OMOD)) || (!dpp && sources_with(writer, SF_GPU_NEG | SF_GPU_ABS));
    bool halves = high_halves(writer) != 0;

    if (writer->instr->opcode->flags & SF_GPU_LANE_ACCESS && !sdwa && !dpp)
        return "";

    /* Left to itself, the assembler would reach for SDWA, or fold a modifier into a constant. */
    if (encoding == SF_GPU_ENCODING_E64 || (encoding != SF_GPU_ENCODING_E32 && !sdwa && (modified || halves)))
        return dpp ? "_e64_dpp" : "_e64";
    if (sdwa)
        return "_sdwa";
    return encoding != SF_GPU_ENCODING_E32 ? "" : dpp ? "_dpp" : "_e32";
}

bool sf_amdgcn_valu(struct sf_amdgcn_writer *writer)
{
    static const char *const output_modifiers[] = {"", " mul:2", " mul:4", " div:2"};
    const struct sf_gpu_instr *instr = writer->instr;
    bool selects_last = instr->opcode->format == SF_GPU_VINTERP;

    if (!fills_signature(writer))
        return false;
    sf_text_add(writer->text, valu_suffix(writer));
    sf_amdgcn_definitions(writer);
    for (uint32_t i = 0; i < instr->operands.count; i++)
        if (writer->signature->operands[i].role < SF_GPU_SCC)
            write_source(writer, spelled_at(writer, i));
    if (!selects_last)
        write_halves(writer);
    sf_amdgcn_flag(writer, SF_GPU_MOD_CLAMP, " clamp");
    if (selects_last)
        write_halves(writer);
    sf_text_add(writer->text, output_modifiers[value_of(writer, SF_GPU_MOD_OMOD)]);
    sf_amdgcn_number(writer, SF_GPU_MOD_WAIT_EXP, "wait_exp");
    write_sdwa(writer);
    write_dpp(writer);
    return true;
}

bool sf_amdgcn_vopd_half(struct sf_amdgcn_writer *writer)
{
    if (!fills_signature(writer))
        return false;
    sf_amdgcn_definitions(writer);
    for (uint32_t i = 0; i < writer->instr->operands.count; i++)
        if (writer->signature->operands[i].role == SF_GPU_DATA ||
            writer->signature->operands[i].role == SF_GPU_CONSTANT)
            write_source(writer, spelled_at(writer, i));
    return true;
}

bool sf_amdgcn_interpolation(struct sf_amdgcn_writer *writer)
{
    static const char *const vertices[] = {"p10", "p20", "p0"};
    const struct sf_gpu_instr *instr = writer->instr;
    const struct sf_gpu_slot *slots = writer->signature->operands;
    int32_t attribute = value_of(writer, SF_GPU_MOD_ATTRIBUTE);

    if (!fills_signature(writer))
        return false;
    /* VOP3 would take operands here that ACO's VINTRP format has no room for. */
    if (instr->opcode->format == SF_GPU_VINTRP && !(instr->opcode->flags & SF_GPU_NARROW))
        sf_text_add(writer->text, "_e32");
    sf_amdgcn_definitions(writer);
    if (slots[0].flags & SF_GPU_TAKES_INLINE && instr->operands.data[0].kind == SF_GPU_INLINE &&
        instr->operands.data[0].constant < SF_COUNT(vertices))
        sf_text_printf(writer->text, ", %s", vertices[instr->operands.data[0].constant]);
    else if (slots[0].role == SF_GPU_DATA)
        sf_amdgcn_operand(writer, 0, 1);
    if (strcmp(instr->opcode->name, "lds_direct_load") != 0)
        sf_text_printf(writer->text, ", attr%d.%c", attribute / 4, "xyzw"[attribute % 4]);
    if (instr->operands.count > 2 && slots[2].role == SF_GPU_DATA)
        sf_amdgcn_operand(writer, 2, 1);
    sf_amdgcn_flag(writer, SF_GPU_MOD_HIGH, " high");
    sf_amdgcn_number(writer, SF_GPU_MOD_WAIT_VDST, writer->program->gfx >= SF_GFX12 ? "wait_va_vdst" : "wait_vdst");
    sf_amdgcn_number(writer, SF_GPU_MOD_WAIT_VSRC, "wait_vm_vsrc");
    return true;
}
