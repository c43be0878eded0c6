/* Registers, constants and modifiers, as assembly spells them. */
#include "core/gpu/amdgcn/writer.h"

void sf_amdgcn_next_field(struct sf_amdgcn_writer *writer)
{
    sf_text_add(writer->text, writer->fields++ ? ", " : " ");
}

static void write_register(struct sf_text *text, enum sf_gfx gfx, const struct sf_gpu_value *value, unsigned dwords)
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
    if (value->reg.bank == SF_GPU_SGPR && first >= SF_GPU_REG_TTMP && first + dwords <= SF_GPU_REG_M0 &&
        gfx >= SF_GFX12) {
        sf_text_add(text, "ttmp");
        first -= SF_GPU_REG_TTMP;
    } else {
        sf_text_char(text, value->reg.bank == SF_GPU_SGPR ? 's' : 'v');
    }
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

void sf_amdgcn_value(const struct sf_amdgcn_writer *writer, const struct sf_gpu_value *value,
                     const struct sf_gpu_slot *slot)
{
    unsigned wanted = sf_gpu_slot_dwords(slot, writer->program->wave);

    /* A lane mask in a dump may have a spare upper half. */
    bool narrows = slot->role == SF_GPU_MASK && value->rc.bytes == 8 && !has(writer, SF_GPU_MOD(ENCODING));

    if (value->kind == SF_GPU_UNDEF)
        sf_text_add(writer->text, "off");
    else if (sf_gpu_is_constant(value))
        write_constant(writer->text, value, slot);
    else
        write_register(writer->text, writer->program->gfx, value,
                       value->widths || narrows ? SF_MIN(wanted, 2) : SF_MAX(sf_gpu_dwords(value), 1));
}

void sf_amdgcn_field(struct sf_amdgcn_writer *writer, const struct sf_gpu_value *value, const struct sf_gpu_slot *slot)
{
    sf_amdgcn_next_field(writer);
    sf_amdgcn_value(writer, value, slot);
}

void sf_amdgcn_operand(struct sf_amdgcn_writer *writer, uint32_t index, unsigned dwords)
{
    sf_amdgcn_field(writer, &writer->instr->operands.data[index], &(struct sf_gpu_slot){.dwords = dwords});
}

void sf_amdgcn_flag(const struct sf_amdgcn_writer *writer, enum sf_gpu_modifier_kind kind, const char *word)
{
    if (has(writer, (uint64_t)1 << kind))
        sf_text_add(writer->text, word);
}

void sf_amdgcn_number(const struct sf_amdgcn_writer *writer, enum sf_gpu_modifier_kind kind, const char *key)
{
    if (has(writer, (uint64_t)1 << kind))
        sf_text_printf(writer->text, " %s:%d", key, value_of(writer, kind));
}

void sf_amdgcn_verbatim(const struct sf_amdgcn_writer *writer, enum sf_gpu_modifier_kind kind)
{
    sf_vec_for (modifier, &writer->instr->modifiers)
        if (modifier->spelling->kind == kind)
            sf_text_printf(writer->text, " %.*s", (int)modifier->text.size, modifier->text.data);
}

struct sf_gpu_cursor sf_amdgcn_find_note(const struct sf_amdgcn_writer *writer, const char *prefix)
{
    sf_vec_for (modifier, &writer->instr->modifiers) {
        struct sf_gpu_cursor cursor = sf_gpu_cursor_over(modifier->text);

        if (sf_gpu_take(&cursor, prefix))
            return cursor;
    }
    return (struct sf_gpu_cursor){0};
}

void sf_amdgcn_definitions(struct sf_amdgcn_writer *writer)
{
    const struct sf_gpu_slot *slots = writer->signature->definitions;

    for (uint32_t i = 0; i < SF_MIN(writer->instr->definitions.count, writer->signature->definition_count); i++)
        if (slots[i].role < SF_GPU_SCC && (!i || !(slots[i].flags & SF_GPU_OPTIONAL)))
            sf_amdgcn_field(writer, &writer->instr->definitions.data[i], &slots[i]);
}
