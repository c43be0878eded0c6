#include "core/spirv/literals.h"
#include "core/spirv/text.h"

enum { OPCODE_COLUMN = 15 };

struct disassembler {
    struct sf_text text;
    struct sf_spv_scan scan;
    SF_VEC(uint8_t) kinds;
    uint32_t largest_id;
    enum ending { CLOSED, OPEN, RAW } ending; /* of the last line: whether it could take more operands */
};

static void print_id(struct disassembler *state, uint32_t id)
{
    sf_text_char(&state->text, '%');
    sf_text_unsigned(&state->text, id);
    state->largest_id = SF_MAX(state->largest_id, id);
}

/* False when the padding is not zero, which a quoted string cannot say. */
static bool print_string(struct sf_text *text, const uint32_t *words, uint32_t length)
{
    uint32_t index = 0;

    sf_text_char(text, '"');
    for (char byte; (byte = (char)(words[index / 4] >> (index % 4 * 8))); index++) {
        if (byte == '"' || byte == '\\')
            sf_text_char(text, '\\');
        sf_text_char(text, byte);
    }
    sf_text_char(text, '"');
    return words[length - 1] >> (index % 4 * 8) == 0;
}

static void print_mask(struct sf_text *text, enum spv_kind kind, uint32_t mask)
{
    if (mask == 0)
        sf_text_add(text, sf_spv_enumerant(kind, 0) ? sf_spv_enumerant_name(kind, 0) : "None");
    for (; mask; mask &= mask - 1) {
        sf_text_add(text, sf_spv_enumerant_name(kind, mask & (0 - mask)));
        sf_text_add(text, mask & (mask - 1) ? "|" : "");
    }
}

static void print_word(struct sf_text *text, enum spv_kind kind, uint32_t word, enum spv_set set)
{
    /* spirv-as takes these sets' instructions by number only. */
    bool is_named = kind == SPV_KIND_LITERAL_EXT_INST_INTEGER && set != SPV_SET_PRINTF && set != SPV_SET_BREAK;
    const struct sf_spv_entry *extended = is_named ? sf_spv_by_value(&sf_spv_sets[set], word) : NULL;

    if (sf_spv_kinds[kind].category == SF_SPV_ENUM)
        sf_text_add(text, sf_spv_enumerant_name(kind, word));
    else if (sf_spv_kinds[kind].category == SF_SPV_MASK)
        print_mask(text, kind, word);
    else if (kind == SPV_KIND_LITERAL_FLOAT)
        sf_spv_print_number(text, (struct sf_spv_number_type){.width = 32, .mantissa_bits = 23}, &word);
    else if (kind == SPV_KIND_LITERAL_SPEC_CONSTANT_OP_INTEGER)
        sf_text_add(text, sf_spv_opcode_name(word) + strlen("Op"));
    else if (extended)
        sf_text_add(text, extended->name);
    else
        sf_text_unsigned(text, word);
}

static const char *explain(struct sf_arena *arena, const struct sf_spv_words *inst, struct sf_spv_decoding decoding)
{
    const char *kind = sf_spv_kinds[decoding.kind].table.name;

    switch (decoding.status) {
    case SF_SPV_MISSING_OPERAND:
        return sf_printf(arena, "its %s is missing", kind);
    case SF_SPV_EXTRA_WORDS:
        return "it has too many words";
    case SF_SPV_UNKNOWN_VALUE:
        return sf_printf(arena, "%u is not a known %s", inst->operands[decoding.index], kind);
    case SF_SPV_UNTERMINATED_STRING:
        return "its string does not end";
    default:
        return "its number has no numeric type";
    }
}

static void print_opcode(struct disassembler *state, const struct sf_spv_words *inst)
{
    if (inst->entry->has_result) {
        print_id(state, inst->id);
        sf_text_add(&state->text, " = ");
    }
    sf_text_add(&state->text, inst->entry->name);
    if (inst->entry->has_type) {
        sf_text_char(&state->text, ' ');
        print_id(state, inst->type);
    }
}

/* Returns why the instruction has no ordinary text, or NULL. */
static const char *print_decoded(struct disassembler *state, const struct sf_spv_words *inst)
{
    struct sf_text *text = &state->text;

    if (!inst->entry)
        return sf_spv_opcode(inst->opcode) ? "its result is missing" : "the opcode is not known";
    sf_vec_reserve(state->scan.arena, &state->kinds, inst->count);

    struct sf_spv_context context = sf_spv_scan_context(&state->scan, inst);
    struct sf_spv_decoding decoding =
        sf_spv_decode(inst->entry, inst->operands, inst->count, context, state->kinds.data);

    if (decoding.status != SF_SPV_DECODED)
        return explain(state->scan.arena, inst, decoding);
    state->ending = decoding.is_open ? OPEN : CLOSED;
    print_opcode(state, inst);
    for (uint32_t i = 0, length; i < inst->count; i += length) {
        enum spv_kind kind = state->kinds.data[i];

        sf_text_char(text, ' ');
        length = 1;
        if (sf_spv_kind_is_id(kind)) {
            print_id(state, inst->operands[i]);
        } else if (kind == SPV_KIND_LITERAL_STRING) {
            length = sf_spv_string_words(inst->operands + i, inst->count - i);
            if (!print_string(text, inst->operands + i, length))
                return "its string is not padded with zeros";
        } else if (kind == SPV_KIND_LITERAL_CONTEXT_DEPENDENT_NUMBER) {
            length = context.number_words;
            if (!sf_spv_print_number(text, sf_spv_scan_number_type(&state->scan, inst), inst->operands + i))
                return "its number does not fit its type, or is wider than 64 bits";
        } else {
            print_word(text, kind, inst->operands[i], context.set);
        }
    }
    return NULL;
}

static void print_raw(struct sf_text *text, const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        sf_text_printf(text, i ? " !%u" : "!0x%08x", words[i]);
}

static void print_instruction(struct disassembler *state, const struct sf_spv_words *inst)
{
    uint32_t start = state->text.count;
    const char *problem = print_decoded(state, inst);

    if (!problem)
        return;
    state->text.count = start;
    /* spirv-as takes a raw word as an operand only where the grammar has one. */
    state->ending = inst->entry && inst->entry->operand_count && inst->count ? OPEN : RAW;
    if (state->ending == RAW) {
        print_raw(&state->text, inst->words, inst->word_count);
    } else {
        print_opcode(state, inst);
        for (uint32_t i = 0; i < inst->count; i++)
            sf_text_printf(&state->text, " !%u", inst->operands[i]);
    }
    sf_text_printf(&state->text, " ; cannot decode %s: %s",
                   sf_spv_opcode(inst->opcode) ? sf_spv_opcode_name(inst->opcode) : "this", problem);
}

/* The lines that could still take operands, up to the last one printed. */
struct open_lines {
    const uint32_t *words;
    uint32_t text_offset;
};

/* spirv-as does not see line ends, so it would take a raw line as more operands of an open one. After another raw line
 * that does no harm, since that one states its own word count. */
static void reprint_as_raw(struct disassembler *state, struct open_lines lines, const uint32_t *end)
{
    state->text.count = lines.text_offset;
    for (const uint32_t *words = lines.words; words < end; words += words[0] >> 16) {
        sf_text_printf(&state->text, "%*s", OPCODE_COLUMN, "");
        print_raw(&state->text, words, words[0] >> 16);
        sf_text_printf(&state->text, " ; %s, raw to keep it apart from the next\n",
                       sf_spv_opcode_name(words[0] & 0xffff));
    }
}

static void indent(struct sf_text *text, const struct sf_spv_words *inst)
{
    int width = OPCODE_COLUMN;

    if (inst->entry && inst->entry->has_result) {
        width -= (int)strlen("%0 = ");
        for (uint32_t id = inst->id; id >= 10; id /= 10)
            width--;
    }
    sf_text_append(text, "               ", (size_t)width);
}

static void print_header(struct sf_text *text, const uint32_t *header, uint32_t largest_id)
{
    uint32_t version = header[SF_SPV_HEADER_VERSION], bound = header[SF_SPV_HEADER_BOUND];

    sf_text_add(text, "; SPIR-V\n");
    if (version & 0xff0000ffu)
        sf_text_printf(text, "; Version: 0x%08x\n", version);
    else
        sf_text_printf(text, "; Version: %u.%u\n", version >> 16, version >> 8 & 0xff);
    /* The assembler raises a bound that an edit has outgrown, unless it is marked as exact. */
    sf_text_printf(text, "; Generator: 0x%08x\n; Bound: %u%s\n; Schema: %u\n", header[SF_SPV_HEADER_GENERATOR], bound,
                   largest_id >= bound ? " (exact)" : "", header[SF_SPV_HEADER_SCHEMA]);
}

struct sf_bytes sf_spv_disassemble(struct sf_arena *arena, struct sf_bytes binary)
{
    struct sf_arena scratch = {.heap = arena->heap};
    struct disassembler state = {.text = {.arena = &scratch}, .scan = {.arena = &scratch}};
    struct sf_text whole = {.arena = arena};
    struct sf_spv_reader reader = sf_spv_reader_start(binary);
    struct open_lines open = {reader.next};

    if (!reader.next || sf_spv_words_of(binary)[0] != SF_SPV_MAGIC)
        return sf_bytes_of("; SPIR-V\n; cannot decode: there is no whole header\n");
    for (struct sf_spv_words inst; sf_spv_read(&reader, &inst);) {
        indent(&state.text, &inst);
        print_instruction(&state, &inst);
        if (state.ending == RAW) {
            reprint_as_raw(&state, open, inst.words);
            indent(&state.text, &inst);
            print_instruction(&state, &inst);
        }
        sf_text_char(&state.text, '\n');
        if (state.ending != OPEN)
            open = (struct open_lines){reader.next, state.text.count};
        sf_spv_scan_note(&state.scan, &inst);
    }
    if (reader.next != reader.end) {
        reprint_as_raw(&state, open, reader.next);
        print_raw(&state.text, reader.next, (size_t)(reader.end - reader.next));
        sf_text_add(&state.text, " ; cannot decode the rest: the word count is 0 or runs past the end\n");
    }
    if (binary.size % 4)
        sf_text_printf(&state.text, "; cannot decode: %zu more bytes, which are not a whole word\n", binary.size % 4);
    print_header(&whole, sf_spv_words_of(binary), state.largest_id);
    sf_text_append(&whole, state.text.data, state.text.count);
    sf_arena_reset(&scratch);
    return sf_text_bytes(&whole);
}

void sf_spv_disassemble_at(struct sf_arena *arena, struct sf_bytes binary, const uint32_t *offsets, uint32_t count,
                           const char **texts)
{
    struct sf_arena scratch = {.heap = arena->heap};
    struct disassembler state = {.text = {.arena = &scratch}, .scan = {.arena = &scratch}};
    struct sf_spv_reader reader = sf_spv_reader_start(binary);
    uint32_t done = 0;

    for (struct sf_spv_words inst; done < count && sf_spv_read(&reader, &inst);) {
        uint32_t offset = (uint32_t)(inst.words - sf_spv_words_of(binary));
        const char *text = NULL;

        for (; done < count && offsets[done] <= offset; done++) {
            if (!text && offsets[done] == offset) {
                state.text.count = 0;
                print_instruction(&state, &inst);
                text = sf_copy(arena, state.text.data, state.text.count);
            }
            texts[done] = text;
        }
        sf_spv_scan_note(&state.scan, &inst);
    }
    while (done < count)
        texts[done++] = NULL;
    sf_arena_reset(&scratch);
}
