/* Splits an instruction in llvm-mc's syntax into operands and modifiers, and hands them to the decoders. */
#include "core/gpu/execute/reader.h"

static const struct {
    const char *name;
    struct sf_place place;
} named_places[] = {
    {"off", {SF_PLACE_NONE}},
    {"null", {SF_PLACE_NONE}},
    {"vcc", {SF_PLACE_SGPR, 2, SF_VCC}},
    {"vcc_lo", {SF_PLACE_SGPR, 1, SF_VCC}},
    {"vcc_hi", {SF_PLACE_SGPR, 1, SF_VCC + 1}},
    {"exec", {SF_PLACE_SGPR, 2, SF_EXEC}},
    {"exec_lo", {SF_PLACE_SGPR, 1, SF_EXEC}},
    {"exec_hi", {SF_PLACE_SGPR, 1, SF_EXEC + 1}},
    {"m0", {SF_PLACE_SGPR, 1, SF_M0}},
    {"scc", {SF_PLACE_SCC}},
    {"src_scc", {SF_PLACE_SCC}},
};

static const struct register_file {
    const char *prefix;
    enum sf_place_kind kind;
    unsigned first, size;
} files[] = {
    {"v", SF_PLACE_VGPR, 0, SF_VGPR_FILE},
    {"s", SF_PLACE_SGPR, 0, SF_GENERAL_SGPRS},
    {"ttmp", SF_PLACE_SGPR, SF_TTMP0, SF_M0 - SF_TTMP0},
};

void sf_reader_fail(struct sf_kernel_reader *reader, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (!reader->error && !reader->lacking)
        reader->error = sf_vprintf(reader->arena, format, arguments);
    va_end(arguments);
}

void sf_reader_lack(struct sf_kernel_reader *reader, const char *what)
{
    if (!reader->lacking)
        reader->lacking = sf_printf(reader->arena, "%s with %s", reader->name, what);
}

static bool take_integer(struct sf_gpu_cursor *cursor, int64_t *value)
{
    bool is_negative = sf_gpu_take_char(cursor, '-');
    uint64_t magnitude;

    if (!sf_gpu_take_hexadecimal(cursor, &magnitude) && !sf_gpu_take_decimal(cursor, UINT32_MAX, &magnitude))
        return false;
    *value = (int64_t)(is_negative ? 0 - magnitude : magnitude);
    return true;
}

static bool take_constant(struct sf_gpu_cursor *cursor, struct sf_operand *operand)
{
    bool is_negative = sf_gpu_peek(cursor) == '-';
    int64_t whole;
    double digits = 0, scale = 1;

    if (!take_integer(cursor, &whole))
        return false;
    operand->place.kind = SF_PLACE_CONSTANT;
    operand->place.constant = (uint64_t)whole;
    operand->is_real = sf_gpu_take_char(cursor, '.');
    for (; operand->is_real && sf_gpu_is_digit(sf_gpu_peek(cursor)) && scale < 1e20; cursor->at++) {
        digits = digits * 10 + (*cursor->at - '0');
        scale *= 10;
    }
    operand->real = (double)whole + (is_negative ? -digits : digits) / scale;
    return true;
}

static bool take_registers(struct sf_kernel_reader *reader, struct sf_gpu_cursor *cursor,
                           const struct register_file *file, struct sf_operand *operand)
{
    struct sf_gpu_cursor ahead = *cursor;
    uint64_t first, last;

    if (!sf_gpu_take(&ahead, file->prefix))
        return false;

    bool is_range = sf_gpu_take_char(&ahead, '[');

    if (!sf_gpu_take_decimal(&ahead, UINT32_MAX, &first))
        return false;
    last = first;
    if (is_range && sf_gpu_take_char(&ahead, ':') && !sf_gpu_take_decimal(&ahead, UINT32_MAX, &last))
        return false;
    if (is_range && !sf_gpu_take_char(&ahead, ']'))
        return false;
    *cursor = ahead;
    if (last < first || last >= file->size || last - first >= 16) {
        sf_reader_fail(reader, "operand %u is not within %s0 to %s%u, or spans more than 16", reader->operand_count + 1,
                       file->prefix, file->prefix, file->size - 1);
        return true;
    }
    operand->place.kind = (uint8_t)file->kind;
    operand->place.index = (uint16_t)(file->first + first);
    operand->place.count = (uint8_t)(last - first + 1);
    operand->is_high = !sf_gpu_take(cursor, ".l") && sf_gpu_take(cursor, ".h");
    if (file->kind == SF_PLACE_VGPR)
        reader->kernel->vgprs = SF_MAX(reader->kernel->vgprs, (uint32_t)last + 1);
    return true;
}

static bool take_value(struct sf_kernel_reader *reader, struct sf_gpu_cursor *cursor, struct sf_operand *operand)
{
    for (size_t i = 0; i < SF_COUNT(files); i++)
        if (take_registers(reader, cursor, &files[i], operand))
            return true;
    if (!sf_gpu_is_letter(sf_gpu_peek(cursor)))
        return take_constant(cursor, operand);

    struct sf_bytes word = sf_gpu_take_word(cursor);

    for (size_t i = 0; i < SF_COUNT(named_places); i++) {
        if (sf_is_text(word, named_places[i].name)) {
            operand->place = named_places[i].place;
            return true;
        }
    }
    if (word.size < 4 || memcmp(word.data, "src_", 4) != 0)
        return false;
    sf_reader_lack(reader, sf_copy(reader->arena, word.data, word.size));
    return true;
}

static bool take_operand(struct sf_kernel_reader *reader, struct sf_gpu_cursor *cursor, struct sf_operand *operand)
{
    bool has_minus = cursor->end - cursor->at > 1 && !sf_gpu_is_digit(cursor->at[1]) && sf_gpu_take_char(cursor, '-');
    bool has_neg = sf_gpu_take(cursor, "neg("), has_sext = sf_gpu_take(cursor, "sext(");
    bool has_abs = sf_gpu_take(cursor, "abs("), has_bars = !has_abs && sf_gpu_take_char(cursor, '|');
    bool has_lit = sf_gpu_take(cursor, "lit(");

    if (!take_value(reader, cursor, operand) || (has_lit && !sf_gpu_take_char(cursor, ')')) ||
        (has_bars && !sf_gpu_take_char(cursor, '|')))
        return false;
    for (int open = has_neg + has_sext + has_abs; open > 0; open--)
        if (!sf_gpu_take_char(cursor, ')'))
            return false;
    operand->place.is_negated = has_minus != has_neg;
    operand->place.is_absolute = has_abs || has_bars;
    operand->place.extends_sign = has_sext;
    return sf_gpu_peek(cursor) == ',' || cursor->at == cursor->end || sf_gpu_is_space(*cursor->at);
}

static bool take_modifier(struct sf_gpu_cursor *cursor, struct sf_modifier *modifier)
{
    if (!sf_gpu_is_letter(sf_gpu_peek(cursor)))
        return false;
    *modifier = (struct sf_modifier){sf_gpu_take_word(cursor)};

    bool has_value = sf_gpu_take_char(cursor, ':');

    modifier->value.data = cursor->at;
    for (; cursor->at < cursor->end && !sf_gpu_is_space(*cursor->at); cursor->at++)
        modifier->value.size++;
    return has_value == (modifier->value.size != 0);
}

void sf_reader_split(struct sf_kernel_reader *reader, struct sf_gpu_cursor rest)
{
    reader->operand_count = reader->operands_taken = reader->modifier_count = 0;
    sf_gpu_skip_spaces(&rest);
    for (bool has_more = rest.at < rest.end; has_more; sf_gpu_skip_spaces(&rest)) {
        struct sf_operand operand = {0};

        if (reader->operand_count == SF_MOST_OPERANDS || !take_operand(reader, &rest, &operand)) {
            sf_reader_fail(reader, "operand %u of %s is no register or constant", reader->operand_count + 1,
                           reader->name);
            return;
        }
        reader->operands[reader->operand_count++] = operand;
        sf_gpu_skip_spaces(&rest);
        has_more = sf_gpu_take_char(&rest, ',');
    }
    for (; rest.at < rest.end; sf_gpu_skip_spaces(&rest)) {
        if (reader->modifier_count == SF_MOST_MODIFIERS ||
            !take_modifier(&rest, &reader->modifiers[reader->modifier_count])) {
            sf_reader_fail(reader, "what follows the operands of %s is no list of modifiers", reader->name);
            return;
        }
        reader->modifier_count++;
    }
}

struct sf_operand sf_reader_operand(struct sf_kernel_reader *reader, unsigned kinds, unsigned count)
{
    if (reader->operands_taken == reader->operand_count) {
        sf_reader_fail(reader, "%s needs more than %u operands", reader->name, reader->operand_count);
        return (struct sf_operand){0};
    }

    struct sf_operand operand = reader->operands[reader->operands_taken++];

    if (!(kinds >> operand.place.kind & 1))
        sf_reader_fail(reader, "operand %u of %s is of the wrong kind", reader->operands_taken, reader->name);
    else if (operand.place.count && operand.place.count != count)
        sf_reader_fail(reader, "operand %u of %s spans %u registers, not %u", reader->operands_taken, reader->name,
                       operand.place.count, count);
    return operand;
}

const struct sf_modifier *sf_reader_modifier(struct sf_kernel_reader *reader, const char *name)
{
    for (unsigned i = 0; i < reader->modifier_count; i++) {
        if (sf_is_text(reader->modifiers[i].name, name)) {
            reader->modifiers[i].is_taken = true;
            return &reader->modifiers[i];
        }
    }
    return NULL;
}

int64_t sf_reader_number(struct sf_kernel_reader *reader, const char *name, int64_t absent, int64_t least, int64_t most)
{
    const struct sf_modifier *modifier = sf_reader_modifier(reader, name);
    int64_t value;

    if (!modifier)
        return absent;

    struct sf_gpu_cursor cursor = sf_gpu_cursor_over(modifier->value);

    if (take_integer(&cursor, &value) && cursor.at == cursor.end && value >= least && value <= most)
        return value;
    sf_reader_fail(reader, "%s takes a number from %lld to %lld", name, (long long)least, (long long)most);
    return absent;
}

uint32_t sf_reader_list(struct sf_kernel_reader *reader, const char *name, unsigned width, uint32_t absent)
{
    const struct sf_modifier *modifier = sf_reader_modifier(reader, name);
    uint64_t item, list = 0;

    if (!modifier)
        return absent;

    struct sf_gpu_cursor cursor = sf_gpu_cursor_over(modifier->value);

    for (unsigned i = 0;
         i < 8 && sf_gpu_take_char(&cursor, i ? ',' : '[') && sf_gpu_take_decimal(&cursor, sf_bit_mask(width), &item);
         i++) {
        list |= item << i * width;
        if (sf_gpu_take_char(&cursor, ']') && cursor.at == cursor.end)
            return (uint32_t)list;
    }
    sf_reader_fail(reader, "%s takes a list in brackets, of numbers below %u", name, 1u << width);
    return absent;
}

void sf_reader_finish(struct sf_kernel_reader *reader)
{
    for (unsigned i = 0; i < reader->modifier_count; i++) {
        struct sf_bytes name = reader->modifiers[i].name;

        if (!reader->modifiers[i].is_taken)
            sf_reader_lack(reader, sf_copy(reader->arena, name.data, name.size));
    }
    if (reader->operands_taken < reader->operand_count)
        sf_reader_fail(reader, "%s takes %u operands, not %u", reader->name, reader->operands_taken,
                       reader->operand_count);
}
