/* Memory instructions and exports, whose operands assembly lists in another order than ACO. */
#include "core/gpu/amdgcn/writer.h"

static const struct sf_gpu_slot one_dword = {.dwords = 1};

/* ACO's words for GFX12's hints stand for numbers, whose names in assembly depend on the kind of access. */
static void write_hint(const struct sf_amdgcn_writer *writer)
{
    enum { WHOLE_SYSTEM = 3, BYPASS = 3 };
    static const char *const loads[] = {"RT", "NT", "HT", "LU", "NT_RT", "RT_NT", "NT_HT", "RESERVED"};
    static const char *const stores[] = {"RT", "NT", "HT", "WB", "NT_RT", "RT_NT", "NT_HT", "NT_WB"};
    const struct sf_gpu_opcode *opcode = writer->instr->opcode;
    int32_t hint = value_of(writer, SF_GPU_MOD_TEMPORAL);
    bool returns = has(writer, SF_GPU_MOD(ATOMIC_RETURN)), cascades = has(writer, SF_GPU_MOD(CASCADE));
    bool is_store = writer->signature->operand_count && opcode->format != SF_GPU_SMEM;
    const char *name = (is_store ? stores : loads)[hint];

    if (hint == BYPASS && value_of(writer, SF_GPU_MOD_SCOPE) == WHOLE_SYSTEM)
        name = "BYPASS";
    if (returns || cascades || (hint && opcode->flags & SF_GPU_ATOMIC))
        sf_text_printf(writer->text, " th:TH_ATOMIC_%s%s%s", cascades ? "CASCADE_" : "", name,
                       returns ? "_RETURN" : "");
    else if (hint)
        sf_text_printf(writer->text, " th:TH_%s_%s", is_store ? "STORE" : "LOAD", name);
}

static void write_cache_flags(const struct sf_amdgcn_writer *writer)
{
    static const char *const scopes[] = {"", " scope:SCOPE_SE", " scope:SCOPE_DEV", " scope:SCOPE_SYS"};

    write_hint(writer);
    sf_text_add(writer->text, scopes[value_of(writer, SF_GPU_MOD_SCOPE)]);
    sf_amdgcn_flag(writer, SF_GPU_MOD_GLC, " glc");
    sf_amdgcn_flag(writer, SF_GPU_MOD_SLC, " slc");
    sf_amdgcn_flag(writer, SF_GPU_MOD_DLC, " dlc");
}

/* In a dump, a load of three SGPRs defines a spare fourth. */
static void write_result(struct sf_amdgcn_writer *writer, struct sf_gpu_value result)
{
    if (writer->instr->opcode->format == SF_GPU_SMEM && writer->signature->definitions[0].dwords == 3 &&
        result.rc.bytes == 16 && !has(writer, SF_GPU_MOD(ENCODING)))
        result.rc.bytes = 12;
    sf_amdgcn_field(writer, &result, &one_dword);
}

/* Assembly names the registers of a load, a store or an atomic once, as the first field. */
static bool write_data(struct sf_amdgcn_writer *writer, uint32_t operand_index)
{
    if (operand_index < writer->instr->operands.count)
        sf_amdgcn_operand(writer, operand_index, 1);
    else if (writer->instr->definitions.count)
        write_result(writer, sf_vec_last(&writer->instr->definitions));
    return writer->fields;
}

bool sf_amdgcn_smem(struct sf_amdgcn_writer *writer)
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

        sf_amdgcn_operand(writer, 0, 2);
        if (instr->operands.count > usual)
            sf_amdgcn_operand(writer, usual, 1);
        sf_text_add(writer->text, instr->operands.count > usual ? " offset:" : ", ");
        if (sf_gpu_is_constant(offset))
            sf_text_printf(writer->text, "%lld", (long long)(writer->program->gfx <= SF_GFX7 ? bytes / 4 : bytes));
        else
            sf_amdgcn_value(writer, offset, &one_dword);
    }
    write_cache_flags(writer);
    return true;
}

bool sf_amdgcn_ds(struct sf_amdgcn_writer *writer)
{
    struct sf_gpu_span vgprs = sf_gpu_ds_operands(writer->instr);
    int64_t offset = value_of(writer, SF_GPU_MOD_OFFSET0) | (int64_t)value_of(writer, SF_GPU_MOD_OFFSET1) << 8;

    sf_amdgcn_definitions(writer);
    for (uint32_t i = vgprs.first; i < vgprs.first + vgprs.count;) {
        struct sf_gpu_value joined = sf_gpu_take_joined(writer->instr, &i);

        if (joined.kind == SF_GPU_UNDEF)
            return false;
        sf_amdgcn_field(writer, &joined, &one_dword);
    }
    if (writer->instr->opcode->flags & SF_GPU_TWO_OFFSETS) {
        sf_amdgcn_number(writer, SF_GPU_MOD_OFFSET0, "offset0");
        sf_amdgcn_number(writer, SF_GPU_MOD_OFFSET1, "offset1");
    } else if (offset) {
        sf_text_printf(writer->text, " offset:%lld", (long long)offset);
    }
    sf_amdgcn_flag(writer, SF_GPU_MOD_GDS, " gds");
    return true;
}

static void write_capitals(struct sf_text *text, const char *prefix, struct sf_gpu_cursor word)
{
    sf_text_add(text, prefix);
    for (; word.at < word.end; word.at++)
        sf_text_char(text, (char)(sf_gpu_is_letter(*word.at) ? *word.at & ~32 : *word.at));
}

bool sf_amdgcn_buffer(struct sf_amdgcn_writer *writer)
{
    struct sf_gpu_cursor layout = sf_amdgcn_find_note(writer, "dfmt:"), number = sf_amdgcn_find_note(writer, "nfmt:");

    if (writer->instr->opcode->flags & SF_GPU_NO_ADDRESS)
        return true;
    if (writer->instr->operands.count < 3 || !write_data(writer, writer->signature->operand_count ? 3 : UINT32_MAX))
        return false;

    const struct sf_gpu_value *offset = &writer->instr->operands.data[2];

    sf_amdgcn_operand(writer, 1, 1);
    sf_amdgcn_operand(writer, 0, 4);
    if (writer->program->gfx >= SF_GFX12 && offset->kind == SF_GPU_INLINE && !offset->constant)
        sf_text_add(writer->text, ", null");
    else
        sf_amdgcn_operand(writer, 2, 1);
    if (layout.at && number.at) {
        write_capitals(writer->text, " format:[BUF_DATA_FORMAT_", layout);
        write_capitals(writer->text, ",BUF_NUM_FORMAT_", number);
        sf_text_char(writer->text, ']');
    }
    sf_amdgcn_flag(writer, SF_GPU_MOD_IDXEN, " idxen");
    sf_amdgcn_flag(writer, SF_GPU_MOD_OFFEN, " offen");
    sf_amdgcn_flag(writer, SF_GPU_MOD_ADDR64, " addr64");
    sf_amdgcn_number(writer, SF_GPU_MOD_OFFSET, "offset");
    write_cache_flags(writer);
    sf_amdgcn_flag(writer, SF_GPU_MOD_TFE, " tfe");
    return true;
}

static void write_image_modifiers(const struct sf_amdgcn_writer *writer)
{
    static const char *const dimensions[] = {"1D",       "2D",       "3D",      "CUBE",
                                             "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"};
    enum sf_gfx gfx = writer->program->gfx;

    if (writer->instr->opcode->flags & SF_GPU_RAY) {
        sf_amdgcn_flag(writer, SF_GPU_MOD_A16, " a16");
        sf_amdgcn_flag(writer, SF_GPU_MOD_TFE, " tfe");
        sf_amdgcn_flag(writer, SF_GPU_MOD_D16, " d16");
        return;
    }
    sf_text_printf(writer->text, " dmask:0x%x", sf_gpu_image_dmask(writer->instr, gfx));
    if (gfx >= SF_GFX10)
        sf_text_printf(writer->text, " dim:SQ_RSRC_IMG_%s", dimensions[value_of(writer, SF_GPU_MOD_DIM)]);
    if (gfx < SF_GFX12 || has(writer, SF_GPU_MOD(ENCODING)) || writer->instr->opcode->flags & SF_GPU_SAMPLER)
        sf_amdgcn_flag(writer, SF_GPU_MOD_UNRM, " unorm");
    write_cache_flags(writer);
    sf_amdgcn_flag(writer, SF_GPU_MOD_R128, " r128");
    sf_amdgcn_flag(writer, SF_GPU_MOD_A16, " a16");
    sf_amdgcn_flag(writer, SF_GPU_MOD_TFE, " tfe");
    sf_amdgcn_flag(writer, SF_GPU_MOD_LWE, " lwe");
    sf_amdgcn_flag(writer, SF_GPU_MOD_DA, gfx < SF_GFX10 ? " da" : "");
    sf_amdgcn_flag(writer, SF_GPU_MOD_D16, " d16");
}

/* GFX12 spells a register in each field, so the last part is spread over those that are left. */
static void write_last_part(const struct sf_amdgcn_writer *writer, struct sf_gpu_value part, unsigned fields_left)
{
    struct sf_gpu_value single = part;

    single.rc.bytes = 4;
    for (; fields_left > 1 && part.rc.bytes > 4 && sf_gpu_is_vgpr(&part); fields_left--, part.rc.bytes -= 4) {
        sf_amdgcn_value(writer, &single, &one_dword);
        sf_text_add(writer->text, ", ");
        single.reg.byte = part.reg.byte += 4;
    }
    sf_amdgcn_value(writer, &part, &one_dword);
}

static void write_image_address(const struct sf_amdgcn_writer *writer)
{
    const struct sf_gpu_instr *instr = writer->instr;
    bool spreads = writer->program->gfx >= SF_GFX12 && !(instr->opcode->flags & SF_GPU_RAY);
    unsigned fields_left = spreads ? sf_gpu_image_address_fields(instr->opcode, writer->program->gfx) : 0;
    uint32_t index = 3;
    struct sf_gpu_value part = sf_gpu_take_joined(instr, &index);
    bool is_list = spreads || index < instr->operands.count;

    sf_text_add(writer->text, is_list ? ", [" : ", ");
    for (; index < instr->operands.count; part = sf_gpu_take_joined(instr, &index)) {
        sf_amdgcn_value(writer, &part, &one_dword);
        sf_text_add(writer->text, ", ");
        fields_left -= fields_left > 0;
    }
    write_last_part(writer, part, fields_left);
    sf_text_add(writer->text, is_list ? "]" : "");
}

bool sf_amdgcn_image(struct sf_amdgcn_writer *writer)
{
    const struct sf_gpu_instr *instr = writer->instr;

    if (instr->operands.count < 4 || (instr->operands.count > 4 && sf_gpu_has_strict_wqm(instr)) ||
        !write_data(writer, writer->signature->operand_count ? 2 : UINT32_MAX))
        return false;
    write_image_address(writer);
    sf_amdgcn_operand(writer, 0, 8);
    if (instr->operands.data[1].kind != SF_GPU_UNDEF)
        sf_amdgcn_operand(writer, 1, 4);
    write_image_modifiers(writer);
    return true;
}

bool sf_amdgcn_flat(struct sf_amdgcn_writer *writer)
{
    const struct sf_gpu_instr *instr = writer->instr;

    if (!writer->signature->definition_count && !writer->signature->operand_count) {
        write_cache_flags(writer);
        return !instr->operands.count;
    }
    if (instr->operands.count < 2)
        return false;
    sf_amdgcn_definitions(writer);
    if (!(instr->opcode->flags & SF_GPU_NO_ADDRESS) || instr->operands.data[0].kind != SF_GPU_UNDEF)
        sf_amdgcn_operand(writer, 0, 2);
    if (instr->operands.count > 2)
        sf_amdgcn_operand(writer, 2, 1);
    if (instr->opcode->format != SF_GPU_FLAT || instr->operands.data[1].kind != SF_GPU_UNDEF)
        sf_amdgcn_operand(writer, 1, instr->opcode->format == SF_GPU_SCRATCH ? 1 : 2);
    sf_amdgcn_number(writer, SF_GPU_MOD_OFFSET, "offset");
    write_cache_flags(writer);
    return true;
}

bool sf_amdgcn_export(struct sf_amdgcn_writer *writer)
{
    const struct sf_gpu_instr *instr = writer->instr;
    unsigned enabled = sf_gpu_modifier_value(instr, SF_GPU_MOD_ENABLE, 15);
    bool compressed = has(writer, SF_GPU_MOD(COMPR));

    if (instr->operands.count < 4)
        return false;
    /* Some releases print nothing for the targets that they have no name for. */
    if (!has(writer, SF_GPU_MOD(EXPORT_TARGET)))
        sf_text_add(writer->text, writer->program->gfx >= SF_GFX10 ? " prim" : " null");
    sf_amdgcn_verbatim(writer, SF_GPU_MOD_EXPORT_TARGET);
    for (uint32_t i = 0; i < 4; i++) {
        const struct sf_gpu_value *channel = &instr->operands.data[compressed ? i / 2 : i];

        sf_amdgcn_field(writer, enabled >> i & 1 ? channel : &(struct sf_gpu_value){SF_GPU_UNDEF}, &one_dword);
    }
    sf_amdgcn_flag(writer, SF_GPU_MOD_DONE, " done");
    sf_amdgcn_flag(writer, SF_GPU_MOD_COMPR, " compr");
    sf_amdgcn_flag(writer, SF_GPU_MOD_VM, writer->program->gfx < SF_GFX11 ? " vm" : "");
    sf_amdgcn_flag(writer, SF_GPU_MOD_ROW_EN, " row_en");
    return true;
}
