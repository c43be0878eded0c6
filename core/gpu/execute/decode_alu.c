/* Fits the operands and modifiers of an ALU instruction to its row. */
#include "core/base/floats.h"
#include "core/base/text.h"
#include "core/gpu/execute/reader.h"

static const struct {
    const char *name;
    uint8_t shift, width;
} selections[] = {{"BYTE_0", 0, 8},  {"BYTE_1", 8, 8},   {"BYTE_2", 16, 8}, {"BYTE_3", 24, 8},
                  {"WORD_0", 0, 16}, {"WORD_1", 16, 16}, {"DWORD", 0, 32}};

/* The modifiers that have a bit for each source. */
struct source_bits {
    uint32_t op_sel, op_sel_hi, neg_lo, neg_hi;
};

static unsigned registers_for(enum sf_value_type type)
{
    return sf_value_bits(type) == 64 ? 2 : 1;
}

/* An inline float takes the source's width, except that integers of 16 bits get a single. A literal has 32 bits: a
 * double takes them as its high half, and other wide types extend them. */
static uint64_t constant_bits(const struct sf_operand *operand, enum sf_value_type type)
{
    uint64_t bits = operand->place.constant;
    bool is_inline = (int64_t)bits >= -16 && (int64_t)bits <= 64;

    if (operand->is_real)
        return sf_float_bits(operand->real, type == F16 ? 16 : 32 * registers_for(type));
    if (registers_for(type) == 1)
        return (uint32_t)bits;
    if (is_inline || bits > UINT32_MAX)
        return bits;
    if (type == F64)
        return bits << 32;
    return type == I64 ? (uint64_t)sf_sign_extend(bits, 32) : bits;
}

struct sf_place sf_operand_as(const struct sf_operand *operand, enum sf_value_type type, bool is_high)
{
    struct sf_place place = operand->place;

    place.type = (uint8_t)type;
    place.width = (uint8_t)sf_value_bits(type);
    place.shift = place.width == 16 && (is_high || operand->is_high) ? 16 : 0;
    place.constant = constant_bits(operand, type);
    return place;
}

static void select_part(struct sf_kernel_reader *reader, const char *name, struct sf_place *place)
{
    const struct sf_modifier *modifier = sf_reader_modifier(reader, name);

    for (size_t i = 0; modifier && place->width <= 32 && i < SF_COUNT(selections); i++) {
        if (sf_is_text(modifier->value, selections[i].name)) {
            place->shift = selections[i].shift;
            place->width = selections[i].width;
            return;
        }
    }
    if (modifier)
        sf_reader_fail(reader, "%s takes BYTE_0 to BYTE_3, WORD_0, WORD_1 or DWORD, of 32 bits at most", name);
}

static void apply_sdwa(struct sf_kernel_reader *reader, struct sf_alu *alu)
{
    const struct sf_modifier *unused = sf_reader_modifier(reader, "dst_unused");

    select_part(reader, "src0_sel", &alu->sources[0]);
    select_part(reader, "src1_sel", &alu->sources[1]);
    select_part(reader, "dst_sel", &alu->result);
    if (unused && sf_is_text(unused->value, "UNUSED_PAD"))
        alu->result.unused = SF_UNUSED_PAD;
    else if (unused && sf_is_text(unused->value, "UNUSED_SEXT"))
        alu->result.unused = SF_UNUSED_SEXT;
    else if (unused && !sf_is_text(unused->value, "UNUSED_PRESERVE"))
        sf_reader_fail(reader, "dst_unused takes UNUSED_PAD, UNUSED_SEXT or UNUSED_PRESERVE");
    /* The guide does not say what fills the upper half then. */
    if (alu->result.width > sf_value_bits(alu->result.type))
        sf_reader_lack(reader, "dst_sel:DWORD");
}

static void read_output_modifiers(struct sf_kernel_reader *reader, struct sf_alu *alu)
{
    bool is_float = sf_value_is_float(alu->result.type);

    alu->clamps = (is_float || alu->flags & SATURATES) && sf_reader_modifier(reader, "clamp");
    if (is_float)
        alu->factor =
            (double)sf_reader_number(reader, "mul", 1, 1, 4) / (double)sf_reader_number(reader, "div", 1, 1, 2);
    if (alu->factor == 1)
        alu->factor = 0;
}

static struct source_bits read_source_bits(struct sf_kernel_reader *reader, const struct sf_semantics *row)
{
    struct source_bits bits = {sf_reader_list(reader, "op_sel", 1, 0)};

    if (row->flags & (PACKED | MIXED))
        bits.op_sel_hi = sf_reader_list(reader, "op_sel_hi", 1, row->flags & PACKED ? 7 : 0);
    if (row->flags & SIGNS_IN_NEG || (row->flags & PACKED && row->result == F16))
        bits.neg_lo = sf_reader_list(reader, "neg_lo", 1, 0);
    if (row->flags & PACKED && row->result == F16)
        bits.neg_hi = sf_reader_list(reader, "neg_hi", 1, 0);
    return bits;
}

static struct sf_place fit_source(struct sf_kernel_reader *reader, const struct sf_semantics *row,
                                  const struct sf_operand *operand, enum sf_value_type type, bool is_high)
{
    if (is_high && sf_value_bits(type) != 16 && !(row->flags & MIXED))
        sf_reader_lack(reader, "op_sel");
    if ((operand->place.is_negated || operand->place.is_absolute) && !sf_value_is_float(type) &&
        !(row->flags & TAKES_SIGNS))
        sf_reader_lack(reader, "the sign of an integer changed");
    /* Generations differ in which bits such a source gets. */
    if (operand->is_real && (type == U16 || type == I16) && !(row->flags & PACKED))
        sf_reader_lack(reader, "an inline float");
    return sf_operand_as(operand, type, is_high);
}

static void read_sources(struct sf_kernel_reader *reader, const struct sf_semantics *row, unsigned kinds,
                         struct source_bits bits, struct sf_alu *alu)
{
    while (alu->source_count < 3 && row->sources[alu->source_count])
        alu->source_count++;
    for (unsigned i = 0; i < alu->source_count; i++) {
        enum sf_value_type type = row->flags & MIXED && bits.op_sel_hi >> i & 1 ? F16 : row->sources[i];

        if ((row->flags & UPDATES && i == 0) || (row->flags & ACCUMULATES && i + 1 == alu->source_count)) {
            alu->sources[i] = alu->result;
        } else if (row->flags & (SAVES_EXEC | WRITES_EXEC) && i == 1) {
            alu->sources[i] = alu->result;
            alu->sources[i].kind = SF_PLACE_SGPR;
            alu->sources[i].count = (uint8_t)registers_for(type);
            alu->sources[i].index = SF_EXEC;
        } else {
            struct sf_operand operand = sf_reader_operand(reader, kinds, registers_for(type));

            alu->sources[i] = fit_source(reader, row, &operand, type, bits.op_sel >> i & 1);
            /* From GFX11 on, v_pk_fmac_f16 alone has an inline float in both halves. The guide is silent; this was
             * measured on hardware (llvm-project issue 94116). */
            if (operand.is_real && row->flags & PACKED && row->flags & ACCUMULATES && reader->kernel->gfx >= SF_GFX11)
                alu->sources[i].constant *= 0x10001;
        }
    }
}

/* Makes the part for the high halves, and gives each part its own signs. */
static void unpack(struct source_bits bits, struct sf_alu *low, struct sf_alu *high)
{
    *high = *low;
    high->result.shift = 16;
    for (unsigned i = 0; i < low->source_count; i++) {
        high->sources[i].shift = bits.op_sel_hi >> i & 1 ? 16 : 0;
        high->sources[i].is_negated ^= bits.neg_hi >> i & 1;
        low->sources[i].is_negated ^= bits.neg_lo >> i & 1;
    }
}

static void read_part(struct sf_kernel_reader *reader, const struct sf_semantics *row, bool is_dual,
                      struct sf_step *step)
{
    struct sf_alu *alu = &step->parts[step->part_count++];
    bool is_vector = step->kind == SF_STEP_VECTOR;
    unsigned mask_size = reader->kernel->wave / 32;
    struct source_bits bits = read_source_bits(reader, row);
    struct sf_operand result = {0};

    alu->operation = row->operation;
    alu->flags = row->flags;
    if (row->result)
        result =
            sf_reader_operand(reader, is_vector ? SF_IN_VGPR : SF_IN_SGPR | SF_IN_NOTHING, registers_for(row->result));
    /* The destination's bit of `op_sel` follows those of the sources. */
    alu->result =
        sf_operand_as(&result, row->result,
                      row->flags & HIGH_RESULT || bits.op_sel >> ((row->sources[1] != 0) + (row->sources[2] != 0) + 1));
    alu->result.unused = is_vector ? SF_UNUSED_PRESERVE : SF_UNUSED_PAD;
    if (row->flags & FLAG_TO_EXEC)
        alu->flag_out = sf_mask_place(reader->kernel, SF_EXEC);
    else if (is_vector && row->flags & FLAG_OUT)
        alu->flag_out = sf_reader_operand(reader, SF_IN_SGPR | SF_IN_NOTHING, mask_size).place;
    read_sources(reader, row, is_vector ? SF_IN_SCALAR | SF_IN_VGPR : SF_IN_SCALAR, bits, alu);
    if (row->flags & FLAG_IN)
        alu->flag_in =
            is_dual ? sf_mask_place(reader->kernel, SF_VCC) : sf_reader_operand(reader, SF_IN_SCALAR, mask_size).place;
    if (row->flags & SIGNS_IN_NEG)
        alu->detail = bits.neg_lo;
    read_output_modifiers(reader, alu);
    if (is_vector && !is_dual) {
        apply_sdwa(reader, alu);
        step->routing = sf_decode_dpp(reader);
    }
    if (row->flags & PACKED)
        unpack(bits, alu, &step->parts[step->part_count++]);
    sf_reader_finish(reader);
}

/* One half of `v_dual_a ... :: v_dual_b ...`, from its name on. */
static void read_dual_half(struct sf_kernel_reader *reader, struct sf_gpu_cursor text, struct sf_step *step)
{
    struct sf_semantics row;
    unsigned detail;

    sf_gpu_skip_spaces(&text);
    if (!sf_gpu_take(&text, "v_dual_")) {
        sf_reader_fail(reader, "two v_dual_ instructions must stand around ::");
        return;
    }

    struct sf_bytes word = sf_gpu_take_word(&text);
    const char *name = sf_printf(reader->arena, "v_%.*s", (int)word.size, word.data);

    if (!sf_semantics_find(&reader->semantics, name, &row, &detail) || row.flags & (PACKED | FLAG_OUT)) {
        sf_reader_lack(reader, name);
        return;
    }
    sf_reader_split(reader, text);
    read_part(reader, &row, true, step);
}

static void read_dual(struct sf_kernel_reader *reader, struct sf_step *step)
{
    struct sf_gpu_cursor whole = sf_gpu_cursor_over(step->text);
    const uint8_t *joint = sf_bytes_find(step->text, "::");

    step->kind = SF_STEP_VECTOR;
    step->parts = SF_NEW_ARRAY(reader->arena, struct sf_alu, 2);
    if (reader->kernel->wave != 32)
        sf_reader_fail(reader, "dual issue needs wave32");
    read_dual_half(reader, (struct sf_gpu_cursor){whole.at, joint ? joint : whole.end}, step);
    read_dual_half(reader, (struct sf_gpu_cursor){joint ? joint + 2 : whole.end, whole.end}, step);
}

/* A swap is two moves that both read first. */
static void read_swap(struct sf_kernel_reader *reader, const char *move, struct sf_gpu_cursor rest,
                      struct sf_step *step)
{
    struct sf_semantics row;
    unsigned detail;

    step->kind = SF_STEP_VECTOR;
    step->parts = SF_NEW_ARRAY(reader->arena, struct sf_alu, 2);
    sf_semantics_find(&reader->semantics, move, &row, &detail);
    sf_reader_split(reader, rest);
    read_part(reader, &row, true, step);
    step->parts[step->part_count++] = step->parts[0];
    step->parts[1].result = step->parts[0].sources[0];
    step->parts[1].sources[0] = step->parts[0].result;
    if (step->parts[1].result.kind != SF_PLACE_VGPR)
        sf_reader_fail(reader, "%s takes two VGPRs", reader->name);
}

bool sf_decode_alu(struct sf_kernel_reader *reader, struct sf_gpu_cursor rest, struct sf_step *step)
{
    const char *name = reader->name;
    struct sf_semantics row;
    unsigned detail = 0;

    if (sf_starts_with(name, "v_dual_")) {
        read_dual(reader, step);
    } else if (strcmp(name, "v_swap_b32") == 0 || strcmp(name, "v_swap_b16") == 0) {
        read_swap(reader, strcmp(name, "v_swap_b32") == 0 ? "v_mov_b32" : "v_mov_b16", rest, step);
    } else if (sf_semantics_find(&reader->semantics, name, &row, &detail)) {
        step->kind = sf_starts_with(name, "s_") || sf_starts_with(name, "v_s_") ? SF_STEP_SCALAR : SF_STEP_VECTOR;
        step->parts = SF_NEW_ARRAY(reader->arena, struct sf_alu, row.flags & PACKED ? 2 : 1);
        step->parts->detail = detail;
        sf_reader_split(reader, rest);
        read_part(reader, &row, false, step);
    } else {
        return false;
    }
    return true;
}
