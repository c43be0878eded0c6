/* Writes programs as ACO prints them. */
#include "core/gpu/text.h"

void sf_gpu_write_header(struct sf_text *text, enum sf_gfx gfx, unsigned wave)
{
    sf_text_printf(text, ".aco version=%d gfx=%s wave=%u\n", SF_GPU_TEXT_VERSION, sf_gfx_name(gfx), wave);
}

void sf_gpu_write_class(struct sf_text *text, struct sf_gpu_class rc)
{
    sf_text_add(text, rc.bank == SF_GPU_SGPR ? "s" : rc.linear ? "lv" : "v");
    sf_text_unsigned(text, rc.subdword ? rc.bytes : rc.bytes / 4u);
    if (rc.subdword)
        sf_text_char(text, 'b');
}

static void write_register(struct sf_text *text, struct sf_gpu_register reg)
{
    uint32_t first = reg.byte / 4, last = (reg.byte + reg.bytes - 1) / 4;

    for (size_t i = 0; reg.bank == SF_GPU_SGPR && first >= SF_GPU_REG_VCC && i < SF_GPU_REGISTER_NAME_COUNT; i++) {
        if (reg.byte == sf_gpu_register_names[i].number * 4u && reg.bytes == sf_gpu_register_names[i].bytes) {
            sf_text_add(text, sf_gpu_register_names[i].name);
            return;
        }
    }
    sf_text_add(text, reg.bank == SF_GPU_SGPR ? "s[" : "v[");
    sf_text_unsigned(text, first);
    if (reg.bytes && last > first) {
        sf_text_char(text, '-');
        sf_text_unsigned(text, last);
    }
    sf_text_char(text, ']');
    if (reg.byte % 4 || reg.bytes % 4)
        sf_text_printf(text, "[%u:%u]", reg.byte % 4 * 8, (reg.byte % 4 + reg.bytes) * 8);
}

static void write_name(struct sf_text *text, const struct sf_gpu_value *value, bool with_class)
{
    uint32_t flags = value->flags;

    if (with_class) {
        sf_gpu_write_class(text, value->rc);
        sf_text_add(text, ": ");
    }
    if (value->kind == SF_GPU_UNDEF) {
        sf_text_add(text, "undef");
        return;
    }
    for (size_t i = 0; flags && i < SF_GPU_ANNOTATION_COUNT; i++) {
        if (flags & sf_gpu_annotations[i].flag)
            sf_text_printf(text, "(%s)", sf_gpu_annotations[i].name);
        flags &= ~sf_gpu_annotations[i].flag;
    }
    sf_text_char(text, '%');
    sf_text_unsigned(text, value->temp);
    if (value->reg.bank) {
        sf_text_char(text, ':');
        write_register(text, value->reg);
    }
}

static void write_constant(struct sf_text *text, const struct sf_gpu_value *value)
{
    if (value->flags & SF_GPU_FLOAT) {
        sf_text_add(text, sf_gpu_inline_float_name(value->constant));
    } else if (value->kind == SF_GPU_INLINE && value->widths != 1) {
        sf_text_printf(text, "%d", (int)sf_sign_extend(value->constant, 32));
    } else {
        /* A wide literal with a small value needs a third digit to differ from an 8-bit constant. */
        int digits = value->widths == 1 ? 2 : value->widths == 2 ? 4 : value->constant <= 64 ? 3 : 1;

        sf_text_printf(text, "0x%.*llx", digits, (unsigned long long)value->constant);
    }
}

static void write_operand(struct sf_text *text, const struct sf_gpu_value *operand)
{
    uint32_t flags = operand->flags;
    bool neg_call = flags & SF_GPU_NEG && sf_gpu_is_constant(operand);

    if (flags & SF_GPU_NEG)
        sf_text_add(text, neg_call ? "neg(" : "-");
    if (flags & SF_GPU_ABS)
        sf_text_char(text, '|');
    if (flags & (SF_GPU_HI | SF_GPU_LO))
        sf_text_add(text, flags & SF_GPU_HI ? "hi(" : "lo(");
    if (sf_gpu_is_constant(operand))
        write_constant(text, operand);
    else
        write_name(text, operand, operand->kind == SF_GPU_UNDEF || flags & SF_GPU_CLASS_GIVEN);
    if (flags & (SF_GPU_HI | SF_GPU_LO))
        sf_text_char(text, ')');
    if (flags & SF_GPU_ABS)
        sf_text_char(text, '|');
    if (flags & (SF_GPU_LOW_FROM_HIGH | SF_GPU_HIGH_FROM_LOW))
        sf_text_printf(text, ".%c%c", flags & SF_GPU_LOW_FROM_HIGH ? 'y' : 'x',
                       flags & SF_GPU_HIGH_FROM_LOW ? 'x' : 'y');
    if (neg_call)
        sf_text_char(text, ')');
    if (flags & (SF_GPU_NEG_LOW | SF_GPU_NEG_HIGH))
        sf_text_printf(text, "*[%d,%d]", flags & SF_GPU_NEG_LOW ? -1 : 1, flags & SF_GPU_NEG_HIGH ? -1 : 1);
}

static void write_modifiers(struct sf_text *text, const struct sf_gpu_instr *instr)
{
    bool after_target = false;

    sf_vec_for (modifier, &instr->modifiers) {
        bool is_target = modifier->spelling->kind == SF_GPU_MOD_TARGET_BLOCK && !modifier->malformed;

        sf_text_add(text, is_target && after_target ? ", " : " ");
        after_target = is_target;
        if (is_target) {
            sf_text_add(text, modifier->spelling->prefix);
            sf_text_unsigned(text, (uint32_t)modifier->value);
        } else {
            sf_text_append(text, modifier->text.data, modifier->text.size);
        }
    }
}

static void write_operation(struct sf_text *text, const struct sf_gpu_instr *instr)
{
    bool in_vector = false;

    for (uint32_t i = 0; i < instr->definitions.count; i++) {
        write_name(text, &instr->definitions.data[i], true);
        sf_text_add(text, i + 1 < instr->definitions.count ? ",  " : " = ");
    }
    sf_text_add(text, instr->opcode->name);
    if (instr->e64_name)
        sf_text_add(text, "_e64");
    for (uint32_t i = 0; i < instr->operands.count; i++) {
        bool joins_next = instr->operands.data[i].flags & SF_GPU_JOINS_NEXT && i + 1 < instr->operands.count;

        sf_text_add(text, i ? ", " : " ");
        if (joins_next && !in_vector)
            sf_text_char(text, '(');
        write_operand(text, &instr->operands.data[i]);
        if (in_vector && !joins_next)
            sf_text_char(text, ')');
        in_vector = joins_next;
    }
}

void sf_gpu_write_instr(struct sf_text *text, const struct sf_gpu_instr *instr)
{
    if (!instr->opcode) {
        size_t indent = 0;

        while (indent < instr->source.size && (instr->source.data[indent] == ' ' || instr->source.data[indent] == '\t'))
            indent++;
        sf_text_append(text, instr->source.data + indent, instr->source.size - indent);
        return;
    }
    if (instr->second) {
        struct sf_gpu_instr first = sf_gpu_half(instr, 0), second = sf_gpu_half(instr, 1);

        write_operation(text, &first);
        sf_text_add(text, " :: ");
        write_operation(text, &second);
    } else {
        write_operation(text, instr);
    }
    write_modifiers(text, instr);
}

static void write_predecessors(struct sf_text *text, const char *title, const sf_u32_vec *predecessors)
{
    sf_text_add(text, title);
    sf_vec_for (predecessor, predecessors) {
        sf_text_add(text, "BB");
        sf_text_unsigned(text, *predecessor);
        sf_text_add(text, ", ");
    }
}

static void write_block(struct sf_text *text, const struct sf_gpu_block *block)
{
    sf_text_add(text, "BB");
    sf_text_unsigned(text, block->label);
    sf_text_char(text, '\n');
    if (block->logical_predecessors.count || block->linear_predecessors.count || block->kind.size) {
        write_predecessors(text, "/* logical preds: ", &block->logical_predecessors);
        write_predecessors(text, "/ linear preds: ", &block->linear_predecessors);
        sf_text_add(text, "/ kind: ");
        sf_text_append(text, block->kind.data, block->kind.size);
        sf_text_add(text, "*/\n");
    }
    sf_vec_for (instr, &block->instrs) {
        sf_text_add(text, instr->opcode && instr->definitions.count ? "\t " : "\t");
        sf_gpu_write_instr(text, instr);
        sf_text_char(text, '\n');
    }
}

struct sf_bytes sf_gpu_write(struct sf_arena *arena, const struct sf_gpu_program *programs, size_t count)
{
    struct sf_text text = {.arena = arena};

    for (size_t i = 0; i < count; i++) {
        const struct sf_gpu_program *program = &programs[i];

        if (i)
            sf_text_char(&text, '\n');
        if (program->gfx && (!i || program->gfx != program[-1].gfx || program->wave != program[-1].wave))
            sf_gpu_write_header(&text, program->gfx, program->wave);
        if (program->phase)
            sf_text_printf(&text, "%s\n", sf_gpu_phase_lines[program->phase]);
        if (program->stage.size) {
            sf_text_add(&text, "ACO shader stage: ");
            sf_text_append(&text, program->stage.data, program->stage.size);
            sf_text_char(&text, '\n');
        }
        sf_vec_for (block, &program->blocks)
            write_block(&text, block);
    }
    return sf_text_bytes(&text);
}
