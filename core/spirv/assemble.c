#include <ctype.h>
#include <stdlib.h>

#include "core/spirv/literals.h"
#include "core/spirv/text.h"

struct token {
    const char *text; /* a string's is unescaped */
    uint32_t line;
    bool is_string, starts_line;
};

struct assembler {
    struct sf_arena *arena; /* scratch */
    SF_VEC(struct token) tokens;
    uint32_t next;
    sf_u32_vec words;
    struct sf_spv_scan scan;
    struct sf_map ids_by_name, numbers_taken;
    uint32_t last_named_id, largest_id;
    const char *error;
    uint32_t error_line;
    bool is_newer;
};

SF_PRINTF(3, 4) static bool fail(struct assembler *state, uint32_t line, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    state->error = sf_vprintf(state->arena, format, arguments);
    va_end(arguments);
    state->error_line = line;
    return false;
}

/* Returns where the string ends, or NULL. */
static const uint8_t *read_string(struct assembler *state, const uint8_t *at, const uint8_t *end, struct token *token,
                                  uint32_t *line)
{
    struct sf_text string = {.arena = state->arena};

    for (at++; at < end && *at != '"'; at++) {
        at += *at == '\\' && at + 1 < end;
        *line += *at == '\n';
        sf_text_char(&string, (char)*at);
    }
    token->text = sf_text_string(&string);
    token->is_string = true;
    return at < end ? at + 1 : NULL;
}

static bool tokenise(struct assembler *state, struct sf_bytes text)
{
    const uint8_t *at = text.data, *end = text.size ? at + text.size : at;
    uint32_t line = 1, line_of_last_token = 0;

    while (at < end) {
        struct token token = {.line = line, .starts_line = line != line_of_last_token};
        const uint8_t *start = at;

        if (isspace(*at)) {
            line += *at++ == '\n';
            continue;
        }
        if (*at == ';') {
            while (at < end && *at != '\n')
                at++;
            continue;
        }
        if (*at == '"') {
            at = read_string(state, at, end, &token, &line);
            if (!at)
                return fail(state, token.line, "this string has no closing quote");
        } else {
            while (at < end && !isspace(*at) && *at != ';')
                at++;
            token.text = sf_copy(state->arena, start, (size_t)(at - start));
        }
        line_of_last_token = line;
        sf_vec_push(state->arena, &state->tokens, token);
    }
    return true;
}

static bool is_id(const struct token *token)
{
    return !token->is_string && token->text[0] == '%' && token->text[1];
}

static bool is_raw(const struct token *token)
{
    return !token->is_string && token->text[0] == '!';
}

static bool is_opcode(const struct token *token)
{
    /* The enumerants OpenCL, OpenCL_C and OpenCL_CPP have no capital after "Op". */
    return !token->is_string && sf_starts_with(token->text, "Op") && isupper((unsigned char)token->text[2]);
}

static bool at_result(const struct assembler *state)
{
    const struct token *token = &state->tokens.data[state->next];

    return state->next + 1 < state->tokens.count && is_id(token) && !token[1].is_string &&
           strcmp(token[1].text, "=") == 0;
}

static bool at_instruction_end(const struct assembler *state)
{
    if (state->next == state->tokens.count)
        return true;

    const struct token *token = &state->tokens.data[state->next];

    return is_opcode(token) || at_result(state) || (is_raw(token) && token->starts_line);
}

static bool numeric_id(const struct token *token, uint32_t *id)
{
    uint64_t value;

    if (!is_id(token) || !sf_parse_unsigned(token->text + 1, &value) || value > UINT32_MAX)
        return false;
    *id = (uint32_t)value;
    return true;
}

static void add_word(struct assembler *state, uint32_t word)
{
    sf_vec_push(state->arena, &state->words, word);
}

static bool add_id(struct assembler *state, const struct token *token)
{
    uint32_t id;

    if (!is_id(token))
        return fail(state, token->line, "found '%.60s' where an id, such as %%1, belongs", token->text);
    if (!numeric_id(token, &id)) {
        /* A colour code or a no-break space must not pass as part of a name. */
        for (const char *at = token->text; *at; at++)
            if (*at < '!' || *at > '~')
                return fail(state, token->line, "the id '%.60s' is not plain ASCII", token->text);

        uint64_t *named = sf_map_slot(state->arena, &state->ids_by_name, sf_hash(sf_bytes_of(token->text)));

        while (!*named)
            if (!sf_map_get(&state->numbers_taken, ++state->last_named_id))
                *named = state->last_named_id;
        id = (uint32_t)*named;
    }
    state->largest_id = SF_MAX(state->largest_id, id);
    add_word(state, id);
    return true;
}

static bool add_number(struct assembler *state, const struct token *token, struct sf_spv_number_type type)
{
    uint64_t bits;

    if (type.width == 0)
        return fail(state, token->line, "the number '%.60s' needs an integer or float type declared above",
                    token->text);
    if (token->is_string || !sf_spv_parse_number(token->text + is_raw(token), type, &bits))
        return fail(state, token->line, "'%.60s' is not a %u-bit %s", token->text, type.width,
                    type.mantissa_bits ? "float"
                    : type.is_signed   ? "signed integer"
                                       : "unsigned integer");
    add_word(state, (uint32_t)bits);
    if (type.width > 32)
        add_word(state, (uint32_t)(bits >> 32));
    return true;
}

static bool add_plain_number(struct assembler *state, const struct token *token)
{
    return add_number(state, token, (struct sf_spv_number_type){.width = 32, .is_signed = token->text[0] == '-'});
}

/* What an extension adds ends in capitals, as in "AbortKHR". */
static bool has_vendor_tag(const char *name)
{
    size_t length = strlen(name);

    return length > 2 && isupper((unsigned char)name[0]) && isupper((unsigned char)name[length - 1]) &&
           isupper((unsigned char)name[length - 2]) && strpbrk(name, "abcdefghijklmnopqrstuvwxyz");
}

static bool add_named(struct assembler *state, const struct token *token, const struct sf_spv_table *table,
                      const char *name)
{
    const struct sf_spv_entry *entry = token->is_string ? NULL : sf_spv_by_name(table, name);

    if (!entry) {
        state->is_newer = !token->is_string && has_vendor_tag(name);
        return fail(state, token->line, "'%.60s' is not a known %s", token->text,
                    table->count ? table->name : "instruction of its set");
    }
    add_word(state, entry->value);
    return true;
}

static bool add_mask(struct assembler *state, const struct token *token, const struct sf_spv_table *table)
{
    uint32_t mask = 0;

    for (const char *rest = token->text;; rest++) {
        size_t length = strcspn(rest, "|");
        const char *name = sf_copy(state->arena, rest, length);

        if (strcmp(name, "None") != 0) {
            if (!add_named(state, token, table, name))
                return false;
            mask |= sf_vec_pop(&state->words);
        }
        rest += length;
        if (!*rest)
            break;
    }
    add_word(state, mask);
    return true;
}

static bool add_operand(struct assembler *state, const struct token *token, enum spv_kind kind,
                        const struct sf_spv_words *so_far)
{
    const struct sf_spv_table *table = &sf_spv_kinds[kind].table;

    if (sf_spv_kind_is_id(kind))
        return add_id(state, token);
    if (sf_spv_kinds[kind].category == SF_SPV_ENUM)
        return add_named(state, token, table, token->text);
    if (sf_spv_kinds[kind].category == SF_SPV_MASK)
        return add_mask(state, token, table);
    switch (kind) {
    case SPV_KIND_LITERAL_STRING:
        if (!token->is_string)
            return fail(state, token->line, "found '%.60s' where a quoted string belongs", token->text);
        sf_spv_append_string(state->arena, &state->words, token->text);
        return true;
    case SPV_KIND_LITERAL_CONTEXT_DEPENDENT_NUMBER:
        return add_number(state, token, sf_spv_scan_number_type(&state->scan, so_far));
    case SPV_KIND_LITERAL_FLOAT:
        return add_number(state, token, (struct sf_spv_number_type){.width = 32, .mantissa_bits = 23});
    case SPV_KIND_LITERAL_SPEC_CONSTANT_OP_INTEGER:
        return add_named(state, token, &sf_spv_opcodes, sf_printf(state->arena, "Op%s", token->text));
    case SPV_KIND_LITERAL_EXT_INST_INTEGER:
        if (isdigit((unsigned char)token->text[0]))
            return add_plain_number(state, token);
        return add_named(state, token, &sf_spv_sets[sf_spv_scan_context(&state->scan, so_far).set], token->text);
    default:
        return add_plain_number(state, token);
    }
}

/* After a `!` word the grammar no longer applies, and each token says what it is. */
static bool add_raw_operands(struct assembler *state)
{
    do {
        const struct token *token = &state->tokens.data[state->next++];

        if (token->is_string)
            sf_spv_append_string(state->arena, &state->words, token->text);
        else if (!(is_id(token) ? add_id(state, token) : add_plain_number(state, token)))
            return false;
    } while (!at_instruction_end(state));
    return true;
}

static bool add_operands(struct assembler *state, struct sf_spv_words *so_far, uint32_t line)
{
    uint32_t first = state->words.count;
    struct sf_spv_expected expected;

    sf_spv_expect(&expected, so_far->entry);
    while (!at_instruction_end(state)) {
        const struct token *token = &state->tokens.data[state->next];
        enum spv_kind kind = sf_spv_expected_take(&expected);
        uint32_t start = state->words.count;

        if (is_raw(token))
            return add_raw_operands(state);
        if (kind == SPV_KIND_NONE)
            return fail(state, token->line, "found '%.60s' after the last operand of %s", token->text,
                        so_far->entry->name);
        state->next++;
        if (!add_operand(state, token, kind, so_far))
            return false;
        so_far->operands = state->words.data + first;
        so_far->count = state->words.count - first;
        sf_spv_expected_saw(&expected, kind, state->words.data[start], sf_spv_scan_context(&state->scan, so_far).set);
    }
    if (sf_spv_expected_missing(&expected))
        return fail(state, line, "%s lacks its %s operand", so_far->entry->name,
                    sf_spv_kinds[sf_spv_expected_missing(&expected)].table.name);
    return true;
}

static bool add_instruction(struct assembler *state)
{
    const struct token *first = &state->tokens.data[state->next];
    const struct token *result = at_result(state) ? first : NULL;
    uint32_t start = state->words.count;

    if (is_raw(first))
        return add_raw_operands(state);
    state->next += result ? 2 : 0;
    if (state->next == state->tokens.count)
        return fail(state, first->line, "an opcode must follow '='");

    const struct token *name = &state->tokens.data[state->next++];

    if (!add_named(state, name, &sf_spv_opcodes, name->text))
        return false;

    const struct sf_spv_entry *entry = sf_spv_opcode(sf_vec_last(&state->words));
    struct sf_spv_words so_far = {.opcode = entry->value, .entry = entry};

    if (entry->has_result != (result != NULL))
        return fail(state, name->line, result ? "%s has no result to name" : "%s needs '%%id =' in front", entry->name);
    if (entry->has_type) {
        if (at_instruction_end(state))
            return fail(state, name->line, "%s lacks its result type", entry->name);

        const struct token *type = &state->tokens.data[state->next++];

        if (!(is_raw(type) ? add_plain_number(state, type) : add_id(state, type)))
            return false;
        so_far.type = sf_vec_last(&state->words);
    }
    if ((result && !add_id(state, result)) || !add_operands(state, &so_far, name->line))
        return false;
    if (state->words.count - start > SF_SPV_MAX_INSTRUCTION_WORDS)
        return fail(state, name->line, "this %s is longer than 65535 words", entry->name);
    state->words.data[start] |= (state->words.count - start) << 16;
    return true;
}

/* Takes the header from the comments that a disassembler puts first. Returns whether the bound is exact. */
static bool read_header(struct sf_arena *arena, struct sf_bytes text, uint32_t *header)
{
    static const char *const labels[SF_SPV_HEADER_WORDS] = {[SF_SPV_HEADER_VERSION] = "; Version: ",
                                                            [SF_SPV_HEADER_GENERATOR] = "; Generator: ",
                                                            [SF_SPV_HEADER_BOUND] = "; Bound: ",
                                                            [SF_SPV_HEADER_SCHEMA] = "; Schema: "};
    bool exact = false;

    for (struct sf_bytes line; sf_next_line(&text, &line);) {
        const char *comment = sf_copy(arena, line.data, line.size);

        comment += strspn(comment, " \t\r");
        if (*comment && *comment != ';')
            break;
        for (size_t i = SF_SPV_HEADER_VERSION; i < SF_SPV_HEADER_WORDS; i++) {
            if (!sf_starts_with(comment, labels[i]) || !isdigit((unsigned char)comment[strlen(labels[i])]))
                continue;

            char *end;

            header[i] = (uint32_t)strtoul(comment + strlen(labels[i]), &end, 0);
            if (i == SF_SPV_HEADER_VERSION && *end == '.')
                header[i] = header[i] << 16 | (uint32_t)strtoul(end + 1, NULL, 10) << 8;
            exact |= i == SF_SPV_HEADER_BOUND && sf_starts_with(end, " (exact)");
        }
    }
    return exact;
}

static bool add_instructions(struct assembler *state, struct sf_arena *arena, sf_u32_vec *lines)
{
    uint32_t id;

    sf_vec_for (token, &state->tokens)
        if (numeric_id(token, &id))
            sf_map_add(state->arena, &state->numbers_taken, id);
    while (state->next < state->tokens.count) {
        uint32_t start = state->words.count;
        struct sf_spv_words inst;

        sf_vec_push(arena, lines, state->tokens.data[state->next].line);
        if (!add_instruction(state))
            return false;

        struct sf_spv_reader reader = {state->words.data + start, state->words.data + state->words.count};

        if (sf_spv_read(&reader, &inst))
            sf_spv_scan_note(&state->scan, &inst);
    }
    return true;
}

struct sf_spv_assembly sf_spv_assemble(struct sf_arena *arena, struct sf_bytes text, uint32_t version)
{
    struct sf_arena scratch = {.heap = arena->heap};
    struct assembler state = {.arena = &scratch, .scan = {.arena = &scratch}};
    struct sf_spv_assembly assembly = {0};
    uint32_t header[SF_SPV_HEADER_WORDS] = {SF_SPV_MAGIC, version};
    bool bound_is_exact = read_header(&scratch, text, header);

    sf_vec_append(&scratch, &state.words, header, SF_SPV_HEADER_WORDS);
    if (tokenise(&state, text) && add_instructions(&state, arena, &assembly.lines)) {
        if (!bound_is_exact)
            state.words.data[SF_SPV_HEADER_BOUND] = SF_MAX(header[SF_SPV_HEADER_BOUND], state.largest_id + 1);
        assembly.binary = sf_copy_bytes(arena, sf_spv_bytes_of(&state.words));
    } else {
        assembly.error = sf_copy_string(arena, state.error);
        assembly.error_line = state.error_line;
        assembly.is_newer = state.is_newer;
    }
    sf_arena_reset(&scratch);
    return assembly;
}

static struct sf_bytes skip_while(struct sf_bytes text, bool space)
{
    while (text.size && (isspace(text.data[0]) != 0) == space) {
        text.data++;
        text.size--;
    }
    return text;
}

bool sf_spv_recognise_text(struct sf_bytes text)
{
    for (struct sf_bytes line; sf_next_line(&text, &line);) {
        line = skip_while(line, true);
        if (line.size >= 8 && memcmp(line.data, "; SPIR-V", 8) == 0)
            return true;
        if (line.size == 0 || line.data[0] == ';')
            continue;
        /* Past "%id =", if it is there. */
        for (int word = line.data[0] == '%' ? 2 : 0; word > 0; word--)
            line = skip_while(skip_while(line, false), true);
        return line.size > 2 && line.data[0] == 'O' && line.data[1] == 'p' && isupper(line.data[2]);
    }
    return false;
}
