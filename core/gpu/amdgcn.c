/* Assembly differs from ACO's form in its names, its operand order, and in leaving implicit operands out. */
#include "core/gpu/amdgcn.h"

#include "core/gpu/check.h"
#include "core/gpu/cursor.h"

struct writer {
    struct sf_text *text;
    const struct sf_gpu_program *program;
    const struct sf_gpu_instr *instr;
    const struct sf_gpu_signature *signature;
    unsigned fields; /* written so far */
};

static const struct sf_gpu_slot one_dword = {.dwords = 1};

const char *sf_gpu_llvm_chip(enum sf_gfx gfx)
{
    static const char *const chips[] = {"gfx600", "gfx700", "gfx803", "gfx900", "gfx1010", "gfx1030", "gfx1100"};

    for (size_t i = 0; i < SF_COUNT(chips); i++)
        if (sf_gpu_generation_bit(gfx) == 1u << i)
            return chips[i];
    return NULL;
}

const char *sf_gpu_llvm_features(unsigned wave)
{
    return wave == 32 ? "+wavefrontsize32,-wavefrontsize64" : "-wavefrontsize32,+wavefrontsize64";
}

static bool has(const struct writer *writer, uint64_t modifiers)
{
    return sf_gpu_has(writer->instr, modifiers);
}

static int32_t value_of(const struct writer *writer, enum sf_gpu_modifier_kind kind)
{
    return sf_gpu_modifier_value(writer->instr, kind, 0);
}

static void next_field(struct writer *writer)
{
    sf_text_add(writer->text, writer->fields++ ? ", " : " ");
}

static void write_register(struct sf_text *text, const struct sf_gpu_value *value, unsigned dwords)
{
    uint32_t first = value->reg.byte / 4;

    for (size_t i = 0; value->reg.bank == SF_GPU_SGPR && dwords <= 2 && i < SF_GPU_REGISTER_NAME_COUNT; i++) {
        const struct sf_gpu_register_name *name = &sf_gpu_register_names[i];
        bool any_width = first == SF_GPU_REG_SCC || first == SF_GPU_REG_NULL;

        if (name->number == first && (any_width || (name->bytes == 4) == (dwords == 1))) {
            sf_text_add(text, first == SF_GPU_REG_SCC ? "src_scc" : name->name);
            return;
        }
    }
    sf_text_char(text, value->reg.bank == SF_GPU_SGPR ? 's' : 'v');
    if (dwords == 1)
        sf_text_unsigned(text, first);
    else
        sf_text_printf(text, "[%u:%u]", first, first + dwords - 1);
}

static void write_constant(struct sf_text *text, const struct sf_gpu_value *value, const struct sf_gpu_slot *slot)
{
    uint64_t bits = slot->flags & SF_GPU_HALF ? value->constant & 0xffff : value->constant;

    if (value->kind == SF_GPU_LITERAL || slot->role == SF_GPU_CONSTANT)
        sf_text_printf(text, "0x%llx", (unsigned long long)bits);
    else if (!(value->flags & SF_GPU_FLOAT))
        sf_text_printf(text, "%d", (int)sf_sign_extend(value->constant, 32));
    else if (value->constant == SF_GPU_INVERSE_TWO_PI)
        sf_text_add(text, slot->dwords == 2 ? "0.15915494309189532" : "0.15915494");
    else
        sf_text_add(text, sf_gpu_inline_float_name(value->constant));
}

static void write_value(const struct writer *writer, const struct sf_gpu_value *value, const struct sf_gpu_slot *slot)
{
    unsigned wanted = sf_gpu_slot_dwords(slot, writer->program->wave);

    if (value->kind == SF_GPU_UNDEF)
        sf_text_add(writer->text, "off");
    else if (sf_gpu_is_constant(value))
        write_constant(writer->text, value, slot);
    else
        write_register(writer->text, value, value->widths ? SF_MIN(wanted, 2) : SF_MAX(sf_gpu_dwords(value), 1));
}

static void write_field(struct writer *writer, const struct sf_gpu_value *value, const struct sf_gpu_slot *slot)
{
    next_field(writer);
    write_value(writer, value, slot);
}

static void write_operand(struct writer *writer, uint32_t index, unsigned dwords)
{
    write_field(writer, &writer->instr->operands.data[index], &(struct sf_gpu_slot){.dwords = dwords});
}

static void write_flag(const struct writer *writer, enum sf_gpu_modifier_kind kind, const char *word)
{
    if (has(writer, (uint64_t)1 << kind))
        sf_text_add(writer->text, word);
}

static void write_number(const struct writer *writer, enum sf_gpu_modifier_kind kind, const char *key)
{
    if (has(writer, (uint64_t)1 << kind))
        sf_text_printf(writer->text, " %s:%d", key, value_of(writer, kind));
}

/* Copies the modifiers of a kind that assembly spells as ACO does. */
static void write_verbatim(const struct writer *writer, enum sf_gpu_modifier_kind kind)
{
    sf_vec_for (modifier, &writer->instr->modifiers)
        if (modifier->spelling->kind == kind)
            sf_text_printf(writer->text, " %.*s", (int)modifier->text.size, modifier->text.data);
}

/* What follows the prefix of a modifier that the rules have no use for; empty if there is none. */
static struct sf_gpu_cursor find_note(const struct writer *writer, const char *prefix)
{
    sf_vec_for (modifier, &writer->instr->modifiers) {
        struct sf_gpu_cursor cursor = sf_gpu_cursor_over(modifier->text);

        if (sf_gpu_take(&cursor, prefix))
            return cursor;
    }
    return (struct sf_gpu_cursor){0};
}

static void write_cache_flags(const struct writer *writer)
{
    write_flag(writer, SF_GPU_MOD_GLC, " glc");
    write_flag(writer, SF_GPU_MOD_SLC, " slc");
    write_flag(writer, SF_GPU_MOD_DLC, " dlc");
}

/* Whether the instruction has each value that assembly spells, and none that its signature lacks. */
static bool fills_signature(const struct writer *writer)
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

static void write_definitions(struct writer *writer)
{
    const struct sf_gpu_slot *slots = writer->signature->definitions;

    for (uint32_t i = 0; i < SF_MIN(writer->instr->definitions.count, writer->signature->definition_count); i++)
        if (slots[i].role < SF_GPU_SCC && (!i || !(slots[i].flags & SF_GPU_OPTIONAL)))
            write_field(writer, &writer->instr->definitions.data[i], &slots[i]);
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

static void write_immediate(struct writer *writer)
{
    struct sf_gpu_cursor message = find_note(writer, "sendmsg(");

    if (has(writer, SF_GPU_MOD(COUNTER))) {
        write_verbatim(writer, SF_GPU_MOD_COUNTER);
        return;
    }
    next_field(writer);
    if (has(writer, SF_GPU_MOD(TARGET_BLOCK)))
        sf_text_printf(writer->text, ".L%u_BB%d", writer->program->line, value_of(writer, SF_GPU_MOD_TARGET_BLOCK));
    else
        sf_text_unsigned(writer->text,
                         (message.at ? message_number(message) : value_of(writer, SF_GPU_MOD_IMMEDIATE)) & 0xffff);
}

static bool write_salu(struct writer *writer)
{
    const struct sf_gpu_instr *instr = writer->instr;
    bool has_immediate = instr->opcode->flags & SF_GPU_HAS_IMMEDIATE;
    bool immediate_first = sf_starts_with(instr->opcode->name, "s_setreg");

    if (!fills_signature(writer) || (has(writer, SF_GPU_MOD(NOTE)) && !find_note(writer, "sendmsg(").at))
        return false;
    if (has_immediate && immediate_first)
        write_immediate(writer);
    write_definitions(writer);
    for (uint32_t i = 0; i < instr->operands.count; i++)
        if (writer->signature->operands[i].role < SF_GPU_SCC)
            write_field(writer, &instr->operands.data[i], &writer->signature->operands[i]);
    if (has_immediate && !immediate_first)
        write_immediate(writer);
    return true;
}

static void write_source(struct writer *writer, uint32_t index)
{
    const struct sf_gpu_value *operand = &writer->instr->operands.data[index];
    const struct sf_gpu_slot *slot = &writer->signature->operands[index];
    bool extends = index < 2 && !(slot->flags & SF_GPU_TAKES_SDWA_NEG) &&
                   value_of(writer, SF_GPU_MOD_SRC0_SEL + index) & SF_GPU_SELECT_SIGNED;
    bool neg = operand->flags & SF_GPU_NEG, abs = operand->flags & SF_GPU_ABS;
    bool neg_call = neg && sf_gpu_is_constant(operand);

    next_field(writer);
    sf_text_printf(writer->text, "%s%s%s", neg_call ? "neg(" : neg ? "-" : "", abs ? "|" : "", extends ? "sext(" : "");
    write_value(writer, operand, slot);
    sf_text_printf(writer->text, "%s%s%s", extends ? ")" : "", abs ? "|" : "", neg_call ? ")" : "");
}

static unsigned count_sources(const struct writer *writer)
{
    unsigned count = 0;

    while (count < writer->instr->operands.count && writer->signature->operands[count].role == SF_GPU_DATA)
        count++;
    return count;
}

/* A bit for each source that has one of the flags. */
static unsigned sources_with(const struct writer *writer, uint32_t flags)
{
    unsigned bits = 0;

    for (uint32_t i = 0; i < writer->instr->operands.count; i++)
        bits |= (writer->instr->operands.data[i].flags & flags ? 1u : 0) << i;
    return bits;
}

static void write_bits(const struct writer *writer, const char *key, unsigned bits, unsigned usual, unsigned count)
{
    if (bits == usual)
        return;
    sf_text_printf(writer->text, " %s:", key);
    for (unsigned i = 0; i < SF_MAX(count, 1); i++)
        sf_text_printf(writer->text, "%c%u", i ? ',' : '[', bits >> i & 1);
    sf_text_char(writer->text, ']');
}

/* The op_sel bits: one for each source, and then one for the result. */
static unsigned high_halves(const struct writer *writer)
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

static void write_halves(const struct writer *writer)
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

static void write_selection(const struct writer *writer, enum sf_gpu_modifier_kind kind, const char *key)
{
    int32_t selection = value_of(writer, kind);
    unsigned bytes = sf_gpu_selection_bytes(selection);

    if (bytes == 4)
        sf_text_printf(writer->text, " %s:DWORD", key);
    else if (bytes)
        sf_text_printf(writer->text, " %s:%s_%u", key, bytes == 2 ? "WORD" : "BYTE",
                       sf_gpu_selection_offset(selection) / bytes);
}

static void write_sdwa(const struct writer *writer)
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

static void write_dpp(const struct writer *writer)
{
    int32_t control = value_of(writer, SF_GPU_MOD_DPP16);

    if (find_note(writer, "dpp_ctrl:").at)
        sf_text_printf(writer->text, " row_%s:%d", control < 0x160 ? "share" : "xmask", control & 15);
    else
        write_verbatim(writer, SF_GPU_MOD_DPP16);
    write_verbatim(writer, SF_GPU_MOD_DPP8);
    write_number(writer, SF_GPU_MOD_ROW_MASK, "row_mask");
    write_number(writer, SF_GPU_MOD_BANK_MASK, "bank_mask");
    if (writer->instr->opcode->flags & SF_GPU_PERMUTE)
        return;
    write_number(writer, SF_GPU_MOD_BOUND_CTRL, "bound_ctrl");
    if (writer->program->gfx >= SF_GFX10 || !has(writer, SF_GPU_DPP_MODIFIERS))
        write_flag(writer, SF_GPU_MOD_FETCH_INACTIVE, " fi:1");
}

static const char *valu_suffix(const struct writer *writer)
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

static bool write_valu(struct writer *writer)
{
    static const char *const output_modifiers[] = {"", " mul:2", " mul:4", " div:2"};
    const struct sf_gpu_instr *instr = writer->instr;
    bool multiplies_by_constant = strstr(instr->opcode->name, "mk_f"),
         selects_last = instr->opcode->format == SF_GPU_VINTERP;

    if (!fills_signature(writer))
        return false;
    sf_text_add(writer->text, valu_suffix(writer));
    write_definitions(writer);
    for (uint32_t i = 0; i < instr->operands.count; i++)
        if (writer->signature->operands[i].role < SF_GPU_SCC)
            write_source(writer, multiplies_by_constant && i ? 3 - i : i);
    if (!selects_last)
        write_halves(writer);
    write_flag(writer, SF_GPU_MOD_CLAMP, " clamp");
    if (selects_last)
        write_halves(writer);
    sf_text_add(writer->text, output_modifiers[value_of(writer, SF_GPU_MOD_OMOD)]);
    write_number(writer, SF_GPU_MOD_WAIT_EXP, "wait_exp");
    write_sdwa(writer);
    write_dpp(writer);
    return true;
}

static bool write_interpolation(struct writer *writer)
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
    write_definitions(writer);
    if (slots[0].flags & SF_GPU_TAKES_INLINE && instr->operands.data[0].kind == SF_GPU_INLINE &&
        instr->operands.data[0].constant < SF_COUNT(vertices))
        sf_text_printf(writer->text, ", %s", vertices[instr->operands.data[0].constant]);
    else if (slots[0].role == SF_GPU_DATA)
        write_operand(writer, 0, 1);
    if (strcmp(instr->opcode->name, "lds_direct_load") != 0)
        sf_text_printf(writer->text, ", attr%d.%c", attribute / 4, "xyzw"[attribute % 4]);
    if (instr->operands.count > 2 && slots[2].role == SF_GPU_DATA)
        write_operand(writer, 2, 1);
    write_flag(writer, SF_GPU_MOD_HIGH, " high");
    write_number(writer, SF_GPU_MOD_WAIT_VDST, "wait_vdst");
    return true;
}

/* Assembly names the registers of a load, a store or an atomic once, as the first field. */
static bool write_data(struct writer *writer, uint32_t operand_index)
{
    if (operand_index < writer->instr->operands.count)
        write_operand(writer, operand_index, 1);
    else if (writer->instr->definitions.count)
        write_field(writer, writer->instr->definitions.data, &one_dword);
    return writer->fields;
}

static bool write_smem(struct writer *writer)
{
    const struct sf_gpu_instr *instr = writer->instr;
    unsigned usual = writer->signature->operand_count + 1;

    if (!write_data(writer, usual > 2 ? 2 : UINT32_MAX) && writer->signature->definition_count)
        return false;
    if (usual > 1) {
        if (instr->operands.count < usual)
            return false;

        const struct sf_gpu_value *offset = &instr->operands.data[1];
        int64_t bytes =
            writer->program->gfx >= SF_GFX9 ? sf_sign_extend(offset->constant, 32) : (uint32_t)offset->constant;

        write_operand(writer, 0, 2);
        if (instr->operands.count > usual)
            write_operand(writer, usual, 1);
        sf_text_add(writer->text, instr->operands.count > usual ? " offset:" : ", ");
        if (sf_gpu_is_constant(offset))
            sf_text_printf(writer->text, "%lld", (long long)(writer->program->gfx <= SF_GFX7 ? bytes / 4 : bytes));
        else
            write_value(writer, offset, &one_dword);
    }
    write_cache_flags(writer);
    return true;
}

static bool write_ds(struct writer *writer)
{
    struct sf_gpu_span vgprs = sf_gpu_ds_operands(writer->instr);
    int64_t offset = value_of(writer, SF_GPU_MOD_OFFSET0) | (int64_t)value_of(writer, SF_GPU_MOD_OFFSET1) << 8;

    write_definitions(writer);
    for (uint32_t i = 0; i < vgprs.count; i++) {
        if (writer->instr->operands.data[vgprs.first + i].kind == SF_GPU_UNDEF)
            return false;
        write_operand(writer, vgprs.first + i, 1);
    }
    if (writer->instr->opcode->flags & SF_GPU_TWO_OFFSETS) {
        write_number(writer, SF_GPU_MOD_OFFSET0, "offset0");
        write_number(writer, SF_GPU_MOD_OFFSET1, "offset1");
    } else if (offset) {
        sf_text_printf(writer->text, " offset:%lld", (long long)offset);
    }
    write_flag(writer, SF_GPU_MOD_GDS, " gds");
    return true;
}

static void write_capitals(struct sf_text *text, const char *prefix, struct sf_gpu_cursor word)
{
    sf_text_add(text, prefix);
    for (; word.at < word.end; word.at++)
        sf_text_char(text, (char)(sf_gpu_is_letter(*word.at) ? *word.at & ~32 : *word.at));
}

static bool write_buffer(struct writer *writer)
{
    struct sf_gpu_cursor layout = find_note(writer, "dfmt:"), number = find_note(writer, "nfmt:");

    if (writer->instr->opcode->flags & SF_GPU_NO_ADDRESS)
        return true;
    if (writer->instr->operands.count < 3 || !write_data(writer, writer->signature->operand_count ? 3 : UINT32_MAX))
        return false;
    write_operand(writer, 1, 1);
    write_operand(writer, 0, 4);
    write_operand(writer, 2, 1);
    if (layout.at && number.at) {
        write_capitals(writer->text, " format:[BUF_DATA_FORMAT_", layout);
        write_capitals(writer->text, ",BUF_NUM_FORMAT_", number);
        sf_text_char(writer->text, ']');
    }
    write_flag(writer, SF_GPU_MOD_IDXEN, " idxen");
    write_flag(writer, SF_GPU_MOD_OFFEN, " offen");
    write_flag(writer, SF_GPU_MOD_ADDR64, " addr64");
    write_number(writer, SF_GPU_MOD_OFFSET, "offset");
    write_cache_flags(writer);
    write_flag(writer, SF_GPU_MOD_TFE, " tfe");
    return true;
}

static void write_image_modifiers(const struct writer *writer)
{
    static const char *const dimensions[] = {"1D",       "2D",       "3D",      "CUBE",
                                             "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"};
    enum sf_gfx gfx = writer->program->gfx;

    if (writer->instr->opcode->flags & SF_GPU_RAY) {
        write_flag(writer, SF_GPU_MOD_A16, " a16");
        write_flag(writer, SF_GPU_MOD_TFE, " tfe");
        write_flag(writer, SF_GPU_MOD_D16, " d16");
        return;
    }
    sf_text_printf(writer->text, " dmask:0x%x", sf_gpu_image_dmask(writer->instr, gfx));
    if (gfx >= SF_GFX10)
        sf_text_printf(writer->text, " dim:SQ_RSRC_IMG_%s", dimensions[value_of(writer, SF_GPU_MOD_DIM)]);
    write_flag(writer, SF_GPU_MOD_UNRM, " unorm");
    write_cache_flags(writer);
    write_flag(writer, SF_GPU_MOD_R128, " r128");
    write_flag(writer, SF_GPU_MOD_A16, " a16");
    write_flag(writer, SF_GPU_MOD_TFE, " tfe");
    write_flag(writer, SF_GPU_MOD_LWE, " lwe");
    write_flag(writer, SF_GPU_MOD_DA, gfx < SF_GFX10 ? " da" : "");
    write_flag(writer, SF_GPU_MOD_D16, " d16");
}

static bool write_image(struct writer *writer)
{
    const struct sf_gpu_instr *instr = writer->instr;
    bool separate = instr->operands.count > 4;

    if (instr->operands.count < 4 || (separate && sf_gpu_has_strict_wqm(instr)) ||
        !write_data(writer, writer->signature->operand_count ? 2 : UINT32_MAX))
        return false;
    for (uint32_t i = 3; i < instr->operands.count; i++) {
        sf_text_add(writer->text, separate && i == 3 ? ", [" : ", ");
        write_value(writer, &instr->operands.data[i], &one_dword);
    }
    sf_text_add(writer->text, separate ? "]" : "");
    write_operand(writer, 0, 8);
    if (instr->operands.data[1].kind != SF_GPU_UNDEF)
        write_operand(writer, 1, 4);
    write_image_modifiers(writer);
    return true;
}

static bool write_flat(struct writer *writer)
{
    const struct sf_gpu_instr *instr = writer->instr;

    if (instr->operands.count < 2)
        return false;
    write_definitions(writer);
    if (!(instr->opcode->flags & SF_GPU_NO_ADDRESS) || instr->operands.data[0].kind != SF_GPU_UNDEF)
        write_operand(writer, 0, 2);
    if (instr->operands.count > 2)
        write_operand(writer, 2, 1);
    if (instr->opcode->format != SF_GPU_FLAT || instr->operands.data[1].kind != SF_GPU_UNDEF)
        write_operand(writer, 1, instr->opcode->format == SF_GPU_SCRATCH ? 1 : 2);
    write_number(writer, SF_GPU_MOD_OFFSET, "offset");
    write_cache_flags(writer);
    return true;
}

static bool write_export(struct writer *writer)
{
    const struct sf_gpu_instr *instr = writer->instr;
    unsigned enabled = sf_gpu_modifier_value(instr, SF_GPU_MOD_ENABLE, 15);
    bool compressed = has(writer, SF_GPU_MOD(COMPR));

    if (instr->operands.count < 4)
        return false;
    /* Some releases print nothing for the targets that they have no name for. */
    if (!has(writer, SF_GPU_MOD(EXPORT_TARGET)))
        sf_text_add(writer->text, writer->program->gfx >= SF_GFX10 ? " prim" : " null");
    write_verbatim(writer, SF_GPU_MOD_EXPORT_TARGET);
    for (uint32_t i = 0; i < 4; i++) {
        const struct sf_gpu_value *channel = &instr->operands.data[compressed ? i / 2 : i];

        write_field(writer, enabled >> i & 1 ? channel : &(struct sf_gpu_value){SF_GPU_UNDEF}, &one_dword);
    }
    write_flag(writer, SF_GPU_MOD_DONE, " done");
    write_flag(writer, SF_GPU_MOD_COMPR, " compr");
    write_flag(writer, SF_GPU_MOD_VM, writer->program->gfx < SF_GFX11 ? " vm" : "");
    write_flag(writer, SF_GPU_MOD_ROW_EN, " row_en");
    return true;
}

static bool has_registers(const sf_gpu_value_vec *values)
{
    sf_vec_for (value, values)
        if (value->kind == SF_GPU_REGISTER && !value->reg.bank)
            return false;
    return true;
}

static bool write_operands(struct writer *writer)
{
    const struct sf_gpu_opcode *opcode = writer->instr->opcode;

    if (sf_gpu_opcode_in(opcode, SF_GPU_SALU))
        return write_salu(writer);
    if (sf_gpu_opcode_in(opcode, SF_GPU_VALU))
        return write_valu(writer);
    if (sf_gpu_opcode_in(opcode, SF_GPU_BUFFER))
        return write_buffer(writer);
    if (sf_gpu_opcode_in(opcode, SF_GPU_FLAT_LIKE))
        return write_flat(writer);
    switch (opcode->format) {
    case SF_GPU_SMEM:
        return write_smem(writer);
    case SF_GPU_DS:
        return write_ds(writer);
    case SF_GPU_MIMG:
        return write_image(writer);
    case SF_GPU_EXP:
        return write_export(writer);
    default:
        return write_interpolation(writer);
    }
}

bool sf_gpu_write_amdgcn_instr(struct sf_text *text, const struct sf_gpu_program *program,
                               const struct sf_gpu_instr *instr)
{
    const struct sf_gpu_opcode *opcode = instr->opcode;
    uint32_t start = text->count;

    if (!opcode || opcode->format == SF_GPU_PSEUDO || sf_gpu_has(instr, SF_GPU_MOD(UNKNOWN) | SF_GPU_MOD(LDS)) ||
        !has_registers(&instr->definitions) || !has_registers(&instr->operands))
        return false;

    const char *name = opcode->assembly ? opcode->assembly : opcode->name;

    sf_text_add(text, name);
    if (name[0] != 'p' && write_operands(&(struct writer){text, program, instr, opcode->signature}))
        return true;
    text->data[text->count = start] = '\0';
    return false;
}

static void write_program(struct sf_text *text, const struct sf_gpu_program *program)
{
    sf_text_printf(text, "; llvm-mc -triple=amdgcn -mcpu=%s -mattr=%s\n", sf_gpu_llvm_chip(program->gfx),
                   sf_gpu_llvm_features(program->wave));
    for (uint32_t b = 0; b < program->blocks.count; b++) {
        sf_text_printf(text, ".L%u_BB%u:\n", program->line, b);
        sf_vec_for (instr, &program->blocks.data[b].instrs) {
            sf_text_char(text, '\t');
            if (!sf_gpu_write_amdgcn_instr(text, program, instr)) {
                sf_text_add(text, "; ");
                sf_gpu_write_instr(text, instr);
            }
            sf_text_char(text, '\n');
        }
    }
}

const char *sf_gpu_write_amdgcn(struct sf_text *text, const struct sf_gpu_file *file)
{
    const char *problem = sf_gpu_file_problem(file);
    uint32_t start = text->count;

    if (problem)
        return problem;
    sf_vec_for (program, &file->programs) {
        if (!sf_gpu_llvm_chip(program->gfx))
            return "Assembly is written for GFX6 to GFX11 only.";
        if (program->allocated || !program->temps.count)
            write_program(text, program);
    }
    return text->count > start ? NULL
                               : "Assembly needs physical registers, but every program in the file is from before "
                                 "register allocation.";
}
