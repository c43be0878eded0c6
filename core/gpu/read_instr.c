/* Reads one instruction: `class: %id:register, ... = opcode operand, ... modifier ...`, or two of them that
 * `::` joins into a dual-issue pair. */
#include "core/gpu/cursor.h"
#include "core/gpu/text.h"

enum { MOST_DWORDS = 1024, LAST_REGISTER = 0xffff };

const struct sf_gpu_annotation sf_gpu_annotations[SF_GPU_ANNOTATION_COUNT] = {
    {"precise", SF_GPU_PRECISE},   {"nuw", SF_GPU_NUW},
    {"noCSE", SF_GPU_NO_CSE},      {"latekill", SF_GPU_LATE_KILL},
    {"is16bit", SF_GPU_IS_16_BIT}, {"is24bit", SF_GPU_IS_24_BIT},
    {"kill", SF_GPU_KILL},         {"lateKill", SF_GPU_LATE_KILL},
};

const struct sf_gpu_register_name sf_gpu_register_names[SF_GPU_REGISTER_NAME_COUNT] = {
    {"scc", SF_GPU_REG_SCC, 0},        {"vcc", SF_GPU_REG_VCC, 0},          {"exec", SF_GPU_REG_EXEC, 0},
    {"m0", SF_GPU_REG_M0, 4},          {"vcc_lo", SF_GPU_REG_VCC, 4},       {"exec_lo", SF_GPU_REG_EXEC, 4},
    {"vcc_hi", SF_GPU_REG_VCC + 1, 4}, {"exec_hi", SF_GPU_REG_EXEC + 1, 4}, {"null", SF_GPU_REG_NULL, 0},
};

static bool word_is(struct sf_bytes word, const char *name)
{
    struct sf_gpu_cursor cursor = sf_gpu_cursor_over(word);

    return sf_gpu_take(&cursor, name) && cursor.at == cursor.end;
}

static enum sf_gpu_bank take_bank(struct sf_gpu_cursor *cursor)
{
    return sf_gpu_take_char(cursor, 'v') ? SF_GPU_VGPR : sf_gpu_take_char(cursor, 's') ? SF_GPU_SGPR : SF_GPU_NO_BANK;
}

/* s2: v1: lv4: v2b: */
static bool take_class(struct sf_gpu_cursor *cursor, struct sf_gpu_class *rc)
{
    struct sf_gpu_cursor ahead = *cursor;
    bool linear = sf_gpu_take_char(&ahead, 'l');
    enum sf_gpu_bank bank = take_bank(&ahead);
    uint64_t size;

    if (!bank || !sf_gpu_take_decimal(&ahead, MOST_DWORDS, &size) || !size)
        return false;

    bool subdword = sf_gpu_take_char(&ahead, 'b');

    if (!sf_gpu_take_char(&ahead, ':') || (bank == SF_GPU_SGPR && (linear || subdword)))
        return false;
    *rc = (struct sf_gpu_class){bank, linear, subdword, (uint16_t)(subdword ? size : size * 4)};
    sf_gpu_skip_spaces(&ahead);
    *cursor = ahead;
    return true;
}

/* The [8:16] of v[3][8:16] */
static bool take_bit_range(struct sf_gpu_cursor *cursor, struct sf_gpu_register *reg)
{
    uint64_t low, high;

    if (!sf_gpu_take_char(cursor, '['))
        return true;
    if (!sf_gpu_take_decimal(cursor, 24, &low) || !sf_gpu_take_char(cursor, ':') ||
        !sf_gpu_take_decimal(cursor, reg->bytes * 8 + 24, &high) || low % 8 || high % 8 || high <= low)
        return false;
    reg->byte += (uint32_t)low / 8;
    reg->bytes = (uint16_t)((high - low) / 8);
    return sf_gpu_take_char(cursor, ']');
}

/* v[3] s[4-7] s[4:7] v3 vcc. May take part of something else. */
static bool take_register(struct sf_gpu_cursor *cursor, struct sf_gpu_register *reg)
{
    struct sf_gpu_cursor start = *cursor;
    enum sf_gpu_bank bank = take_bank(cursor);
    bool bracket = bank && sf_gpu_take_char(cursor, '[');
    uint64_t first, last;

    if (bank && sf_gpu_take_decimal(cursor, LAST_REGISTER, &first)) {
        last = first;
        if (bracket && (sf_gpu_take_char(cursor, '-') || sf_gpu_take_char(cursor, ':')) &&
            !sf_gpu_take_decimal(cursor, first + MOST_DWORDS - 1, &last))
            return false;
        *reg = (struct sf_gpu_register){bank, (uint16_t)((last - first + 1) * 4), (uint32_t)first * 4};
        return last >= first && (!bracket || sf_gpu_take_char(cursor, ']')) && take_bit_range(cursor, reg);
    }
    *cursor = start;

    struct sf_bytes word = sf_gpu_take_word(cursor);

    for (size_t i = 0; i < SF_GPU_REGISTER_NAME_COUNT; i++) {
        if (word_is(word, sf_gpu_register_names[i].name)) {
            *reg = (struct sf_gpu_register){SF_GPU_SGPR, sf_gpu_register_names[i].bytes,
                                            sf_gpu_register_names[i].number * 4u};
            return true;
        }
    }
    return false;
}

/* (kill) (no-contract) */
static bool take_annotation(struct sf_gpu_cursor *cursor, struct sf_bytes *word)
{
    struct sf_gpu_cursor ahead = *cursor;

    if (!sf_gpu_take_char(&ahead, '('))
        return false;
    *word = sf_gpu_take_word(&ahead);
    while (word->size && sf_gpu_take_char(&ahead, '-'))
        word->size += 1 + sf_gpu_take_word(&ahead).size;
    if (!word->size || !sf_gpu_take_char(&ahead, ')'))
        return false;
    *cursor = ahead;
    return true;
}

/* Those that no rule depends on change from release to release, so any word in brackets will do. */
static void take_annotations(struct sf_gpu_cursor *cursor, struct sf_gpu_value *value)
{
    for (struct sf_bytes word; take_annotation(cursor, &word);)
        for (size_t i = 0; i < SF_GPU_ANNOTATION_COUNT; i++)
            value->flags |= word_is(word, sf_gpu_annotations[i].name) ? sf_gpu_annotations[i].flag : 0;
}

/* %7  %7:v[0]  %0:exec  v0 */
static bool take_name(struct sf_gpu_cursor *cursor, struct sf_gpu_value *value)
{
    uint64_t temp;

    take_annotations(cursor, value);
    if (!sf_gpu_take_char(cursor, '%'))
        return take_register(cursor, &value->reg);
    if (!sf_gpu_take_decimal(cursor, INT32_MAX, &temp))
        return false;
    value->temp = (uint32_t)temp;
    return sf_gpu_take_char(cursor, ':') ? take_register(cursor, &value->reg) : true;
}

static bool take_definition(struct sf_gpu_cursor *cursor, struct sf_gpu_value *definition)
{
    *definition = (struct sf_gpu_value){0};

    bool has_class = take_class(cursor, &definition->rc);

    if (!take_name(cursor, definition))
        return false;
    if (!has_class)
        definition->rc = sf_gpu_class_of(definition->reg.bank, definition->reg.bytes);
    if (!has_class && sf_gpu_is_at(definition, SF_GPU_REG_SCC))
        definition->rc.bytes = 4;
    return definition->rc.bytes != 0;
}

static bool take_inline_float(struct sf_gpu_cursor *cursor, struct sf_gpu_value *value)
{
    for (size_t i = 0; i < SF_GPU_INLINE_FLOAT_COUNT; i++) {
        if (sf_gpu_take(cursor, sf_gpu_inline_floats[i].name)) {
            *value = sf_gpu_constant(sf_gpu_inline_floats[i].single);
            return true;
        }
    }
    return false;
}

/* ACO pads 8-bit constants to two digits and 16-bit literals to four, and prints wider literals unpadded. */
static struct sf_gpu_value hexadecimal_constant(uint64_t number, unsigned digits)
{
    bool padded = digits > 1 && number >> (4 * (digits - 1)) == 0;
    unsigned narrow = digits == 2 ? 1 : digits == 4 ? 2 : 0;
    struct sf_gpu_value value = {SF_GPU_LITERAL, narrow && padded ? narrow : narrow | 4 | 8, .constant = number};

    if (digits == 2 && number <= 64)
        value = (struct sf_gpu_value){SF_GPU_INLINE, 1, .constant = number};
    return value;
}

static bool take_constant(struct sf_gpu_cursor *cursor, struct sf_gpu_value *value)
{
    struct sf_gpu_cursor ahead = *cursor;
    uint64_t number;
    unsigned digits = sf_gpu_take_hexadecimal(cursor, &number);

    if (digits) {
        *value = hexadecimal_constant(number, digits);
        return true;
    }

    bool negative = sf_gpu_take_char(&ahead, '-');

    if (!sf_gpu_take_decimal(&ahead, negative ? 0x80000000u : UINT32_MAX, &number))
        return false;

    uint8_t next = sf_gpu_peek(&ahead);

    if ((next == '.' || next == '/') && take_inline_float(cursor, value))
        return true;
    if (next == 'x' || next == '/' || (negative && !number))
        return false;
    *value = sf_gpu_constant((uint32_t)(negative ? 0 - number : number));
    *cursor = ahead;
    return true;
}

static bool take_plain_operand(struct sf_gpu_cursor *cursor, struct sf_gpu_value *operand)
{
    uint8_t first = sf_gpu_peek(cursor);

    if (sf_gpu_is_digit(first) || first == '-')
        return take_constant(cursor, operand);
    if (first != '%' && take_class(cursor, &operand->rc)) {
        if (sf_gpu_take(cursor, "undef")) {
            operand->kind = SF_GPU_UNDEF;
            return true;
        }
        operand->flags |= SF_GPU_CLASS_GIVEN;
    }
    return take_name(cursor, operand) && (operand->temp || operand->reg.bank);
}

/* .yx*[-1,1] */
static uint32_t take_packed_modifiers(struct sf_gpu_cursor *cursor)
{
    static const struct sf_gpu_annotation suffixes[] = {
        {".xx", SF_GPU_HIGH_FROM_LOW},
        {".xy", 0},
        {".yx", SF_GPU_LOW_FROM_HIGH | SF_GPU_HIGH_FROM_LOW},
        {".yy", SF_GPU_LOW_FROM_HIGH},
        {"*[-1,-1]", SF_GPU_NEG_LOW | SF_GPU_NEG_HIGH},
        {"*[-1,1]", SF_GPU_NEG_LOW},
        {"*[1,-1]", SF_GPU_NEG_HIGH},
    };
    uint32_t flags = 0;

    if (sf_gpu_peek(cursor) == '.' || sf_gpu_peek(cursor) == '*')
        for (size_t i = 0; i < SF_COUNT(suffixes); i++)
            flags |= sf_gpu_take(cursor, suffixes[i].name) ? suffixes[i].flag : 0;
    return flags;
}

/* neg(|hi(operand)|) and its parts. */
static bool take_operand(struct sf_gpu_cursor *cursor, struct sf_gpu_value *operand)
{
    struct sf_gpu_cursor ahead = *cursor;
    bool neg_call = sf_gpu_take(cursor, "neg(");
    bool minus = !neg_call && sf_gpu_peek(cursor) == '-' && !take_constant(&ahead, operand);

    cursor->at += minus;

    uint32_t flags = (neg_call || minus ? SF_GPU_NEG : 0) | (sf_gpu_take_char(cursor, '|') ? SF_GPU_ABS : 0);

    flags |= sf_gpu_take(cursor, "hi(") ? SF_GPU_HI : sf_gpu_take(cursor, "lo(") ? SF_GPU_LO : 0;
    *operand = (struct sf_gpu_value){0};
    if (flags)
        sf_gpu_skip_spaces(cursor);
    if (!take_plain_operand(cursor, operand))
        return false;
    if (flags & (SF_GPU_HI | SF_GPU_LO) && !sf_gpu_take_char(cursor, ')'))
        return false;
    if (flags & SF_GPU_ABS && !sf_gpu_take_char(cursor, '|'))
        return false;
    flags |= take_packed_modifiers(cursor);
    if (neg_call && !sf_gpu_take_char(cursor, ')'))
        return false;
    operand->flags |= flags | take_packed_modifiers(cursor);
    return true;
}

static bool starts_operand(struct sf_gpu_cursor cursor)
{
    struct sf_gpu_value value;
    uint8_t first = sf_gpu_peek(&cursor);

    /* Dimensions such as 2d start like a number. */
    if (first >= '0' && first <= '9')
        return sf_gpu_modifier_parse(sf_gpu_take_word(&cursor)).spelling->kind == SF_GPU_MOD_UNKNOWN;
    if (!sf_gpu_is_letter(first))
        return first && first != '*' && first != '/' && first != ';' && first != ':';
    return take_operand(&cursor, &value) && !sf_gpu_is_word(sf_gpu_peek(&cursor));
}

/* Newer releases put brackets around operands that must sit in adjacent registers. */
static bool opens_group(struct sf_gpu_cursor cursor)
{
    struct sf_bytes word;

    return sf_gpu_peek(&cursor) == '(' && !take_annotation(&cursor, &word);
}

static bool take_comma(struct sf_gpu_cursor *cursor)
{
    sf_gpu_skip_spaces(cursor);

    bool found = sf_gpu_take_char(cursor, ',');

    sf_gpu_skip_spaces(cursor);
    return found;
}

static const char *take_operands(struct sf_arena *arena, struct sf_gpu_cursor *cursor, struct sf_gpu_instr *instr)
{
    bool grouped = false;

    sf_gpu_skip_spaces(cursor);
    if (!starts_operand(*cursor))
        return NULL;
    do {
        struct sf_gpu_value operand;

        if (!grouped && opens_group(*cursor))
            grouped = sf_gpu_take_char(cursor, '(');
        sf_gpu_skip_spaces(cursor);
        if (!take_operand(cursor, &operand))
            return "an operand";
        grouped = grouped && !sf_gpu_take_char(cursor, ')');
        operand.flags |= grouped ? SF_GPU_JOINS_NEXT : 0;
        if (cursor->at < cursor->end && !sf_gpu_is_space(*cursor->at) && *cursor->at != ',')
            return "a comma or a space after an operand";
        sf_vec_push(arena, &instr->operands, operand);
    } while (take_comma(cursor));
    return grouped ? "a closing bracket" : NULL;
}

static bool at_comment(struct sf_gpu_cursor cursor)
{
    return sf_gpu_peek(&cursor) == ';' || sf_gpu_take(&cursor, "//");
}

static bool at_second_half(struct sf_gpu_cursor cursor)
{
    return sf_gpu_take(&cursor, "::");
}

static const char *take_modifiers(struct sf_arena *arena, struct sf_gpu_cursor *cursor, struct sf_gpu_instr *instr)
{
    for (; cursor->at < cursor->end && !at_comment(*cursor) && !at_second_half(*cursor); take_comma(cursor)) {
        const uint8_t *start = cursor->at;
        bool bracketed = false;

        if (!sf_gpu_is_word(*start) && *start != '*')
            return "a comma before an operand, or a modifier";
        for (; cursor->at < cursor->end; cursor->at++) {
            uint8_t character = *cursor->at;

            if (!bracketed && sf_gpu_is_space(character))
                break;
            bracketed = character == '(' || (bracketed && character != ')');
        }

        size_t size = (size_t)(cursor->at - start);

        while (start[size - 1] == ',' || sf_gpu_is_space(start[size - 1]))
            size--;

        struct sf_gpu_modifier modifier = sf_gpu_modifier_parse((struct sf_bytes){start, size});

        if (modifier.spelling->kind == SF_GPU_MOD_UNKNOWN && starts_operand(sf_gpu_cursor_over(modifier.text)))
            return "a comma before an operand";
        sf_vec_push(arena, &instr->modifiers, modifier);
        instr->present |= (uint64_t)1 << modifier.spelling->kind;
    }
    return NULL;
}

static bool starts_definition(struct sf_gpu_cursor cursor)
{
    struct sf_gpu_value value;

    if (cursor.end - cursor.at > 1 && cursor.at[1] == '_')
        return false;
    return take_class(&cursor, &value.rc) || !sf_gpu_is_letter(sf_gpu_peek(&cursor)) ||
           take_register(&cursor, &value.reg);
}

static const char *take_definitions(struct sf_arena *arena, struct sf_gpu_cursor *cursor, struct sf_gpu_instr *instr)
{
    if (!starts_definition(*cursor))
        return NULL;
    do {
        struct sf_gpu_value definition;

        if (!take_definition(cursor, &definition))
            return "a definition, such as v1: %5";
        sf_vec_push(arena, &instr->definitions, definition);
    } while (take_comma(cursor));
    if (!sf_gpu_take_char(cursor, '='))
        return "= after the definitions";
    sf_gpu_skip_spaces(cursor);
    return NULL;
}

static const struct sf_gpu_opcode *find_opcode(struct sf_bytes name, enum sf_gfx gfx, bool *e64_name)
{
    *e64_name = name.size > 4 && memcmp(name.data + name.size - 4, "_e64", 4) == 0 && name.data[0] == 'v';
    name.size -= *e64_name ? 4 : 0;
    return sf_gpu_opcode_find(name, gfx);
}

/* Skips the register demand and the cycle counts that ACO_DEBUG can add: "( 12 vgpr,  20 sgpr)". */
static struct sf_gpu_cursor start_of_instr(struct sf_bytes line)
{
    struct sf_gpu_cursor cursor = sf_gpu_cursor_over(line);

    for (;;) {
        sf_gpu_skip_spaces(&cursor);

        const uint8_t *close = sf_gpu_peek(&cursor) == '(' ? memchr(cursor.at, ')', cursor.end - cursor.at) : NULL;

        if (!close || close - cursor.at < 5 || (memcmp(close - 4, "sgpr", 4) != 0 && memcmp(close - 4, " clk", 4) != 0))
            return cursor;
        cursor.at = close + 1;
    }
}

/* Adds to the instruction's lists. NULL, with its problem or its unknown name set, when the text is not understood. */
static const struct sf_gpu_opcode *take_half(struct sf_arena *arena, struct sf_gpu_cursor *cursor, enum sf_gfx gfx,
                                             struct sf_gpu_instr *instr)
{
    instr->problem = take_definitions(arena, cursor, instr);
    if (instr->problem)
        return NULL;

    struct sf_bytes name = sf_gpu_take_word(cursor);
    bool e64_name;
    const struct sf_gpu_opcode *opcode = find_opcode(name, gfx, &e64_name);

    instr->e64_name |= e64_name;
    if (opcode && opcode->pseudo == SF_GPU_P_PARALLELCOPY)
        sf_gpu_take_char(cursor, ':');
    if (!name.size || (cursor->at < cursor->end && !sf_gpu_is_space(*cursor->at))) {
        instr->problem = "an opcode";
        return NULL;
    }
    instr->problem = take_operands(arena, cursor, instr);
    if (!opcode) {
        instr->unknown_name = name;
        instr->problem = NULL;
        return NULL;
    }
    if (!instr->problem)
        instr->problem = take_modifiers(arena, cursor, instr);
    return instr->problem ? NULL : opcode;
}

static void take_instr(struct sf_arena *arena, struct sf_gpu_cursor cursor, enum sf_gfx gfx, struct sf_gpu_instr *instr)
{
    instr->opcode = take_half(arena, &cursor, gfx, instr);
    if (!instr->opcode || !sf_gpu_take(&cursor, "::"))
        return;
    instr->first_definitions = (uint16_t)SF_MIN(instr->definitions.count, UINT16_MAX);
    instr->first_operands = (uint16_t)SF_MIN(instr->operands.count, UINT16_MAX);
    sf_gpu_skip_spaces(&cursor);
    instr->second = take_half(arena, &cursor, gfx, instr);
    if (instr->second && at_second_half(cursor))
        instr->problem = "the end of the line after a pair";
    if (!instr->second || instr->problem)
        instr->opcode = instr->second = NULL;
}

struct sf_gpu_instr sf_gpu_read_instr(struct sf_arena *arena, struct sf_bytes line, enum sf_gfx gfx)
{
    /* The lists grow here and are copied out at their final size, which keeps a large dump compact. */
    enum { USUAL = 16 };
    struct sf_gpu_value definitions[USUAL], operands[USUAL];
    struct sf_gpu_modifier modifiers[USUAL];
    struct sf_gpu_instr instr = {.definitions = {definitions, 0, USUAL},
                                 .operands = {operands, 0, USUAL},
                                 .modifiers = {modifiers, 0, USUAL},
                                 .source = line};

    take_instr(arena, start_of_instr(line), gfx, &instr);
    return sf_gpu_instr_copy(arena, &instr);
}

bool sf_gpu_read_copy_line(struct sf_arena *arena, struct sf_bytes line, struct sf_gpu_instr *copy)
{
    struct sf_gpu_cursor cursor = start_of_instr(line);
    struct sf_gpu_value definition, operand;

    if (!take_definition(&cursor, &definition))
        return false;
    sf_gpu_skip_spaces(&cursor);
    if (!sf_gpu_take_char(&cursor, '='))
        return false;
    sf_gpu_skip_spaces(&cursor);
    if (!take_operand(&cursor, &operand))
        return false;
    take_comma(&cursor);
    if (cursor.at < cursor.end && !at_comment(cursor))
        return false;
    sf_vec_push(arena, &copy->definitions, definition);
    sf_vec_push(arena, &copy->operands, operand);
    return true;
}

bool sf_gpu_looks_like_instr(struct sf_bytes line)
{
    struct sf_gpu_cursor cursor = start_of_instr(line);
    struct sf_gpu_class rc;
    bool e64_name;

    if (take_class(&cursor, &rc))
        return true;
    if (starts_definition(cursor)) {
        struct sf_gpu_value definition;

        while (take_definition(&cursor, &definition) && take_comma(&cursor))
            continue;
        if (!sf_gpu_take_char(&cursor, '='))
            return false;
        sf_gpu_skip_spaces(&cursor);
    }

    struct sf_bytes name = sf_gpu_take_word(&cursor);

    /* An opcode that is newer than the table still shows by its prefix, or by a temporary after it. */
    if (name.size > 2 &&
        (memcmp(name.data, "p_", 2) == 0 || (memchr(name.data, '_', name.size) && sf_gpu_take(&cursor, " %"))))
        return true;
    return find_opcode(name, SF_GFX11, &e64_name) != NULL;
}

bool sf_gpu_mentions_opcode(struct sf_bytes line)
{
    bool e64_name;

    for (struct sf_gpu_cursor cursor = sf_gpu_cursor_over(line); cursor.at < cursor.end;) {
        struct sf_bytes word = sf_gpu_take_word(&cursor);

        if (!word.size)
            cursor.at++;
        else if (find_opcode(word, SF_GFX11, &e64_name))
            return true;
    }
    return false;
}
