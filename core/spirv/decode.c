#include "core/spirv/decode.h"

static void push(struct sf_spv_expected *expected, uint8_t kind, uint8_t quantifier)
{
    /* Only an OpSpecConstantOp that nests itself could get this deep, and that is refused. */
    if (expected->depth < SF_COUNT(expected->stack)) {
        expected->stack[expected->depth].kind = kind;
        expected->stack[expected->depth++].quantifier = quantifier;
    }
}

static void push_operands(struct sf_spv_expected *expected, const struct sf_spv_entry *entry)
{
    for (uint32_t i = entry->operand_count; i-- > 0;)
        push(expected, entry->operands[i].kind, entry->operands[i].quantifier);
}

void sf_spv_expect(struct sf_spv_expected *expected, const struct sf_spv_entry *entry)
{
    expected->depth = 0;
    push_operands(expected, entry);
}

enum spv_kind sf_spv_expected_take(struct sf_spv_expected *expected)
{
    if (expected->depth == 0)
        return SPV_KIND_NONE;

    enum spv_kind kind = expected->stack[expected->depth - 1].kind;

    if (expected->stack[expected->depth - 1].quantifier != SF_SPV_ANY)
        expected->depth--;
    if (sf_spv_kinds[kind].category != SF_SPV_PAIR)
        return kind;
    push(expected, sf_spv_kinds[kind].pair[1], SF_SPV_ONE);
    /* The grammar calls a switch's case value an integer, but it is as wide as the selector. */
    return kind == SPV_KIND_PAIR_LITERAL_INTEGER_ID_REF ? SPV_KIND_LITERAL_CONTEXT_DEPENDENT_NUMBER
                                                        : sf_spv_kinds[kind].pair[0];
}

static bool saw_mask(struct sf_spv_expected *expected, enum spv_kind kind, uint32_t mask)
{
    /* The lowest bit's operands come first, so they are pushed last. */
    while (mask) {
        uint32_t bit = 0x80000000u >> __builtin_clz(mask);
        const struct sf_spv_entry *entry = sf_spv_enumerant(kind, bit);

        if (!entry)
            return false;
        push_operands(expected, entry);
        mask &= ~bit;
    }
    return true;
}

bool sf_spv_expected_saw(struct sf_spv_expected *expected, enum spv_kind kind, uint32_t word, enum spv_set set)
{
    const struct sf_spv_entry *entry;

    if (sf_spv_kinds[kind].category == SF_SPV_MASK)
        return saw_mask(expected, kind, word);
    if (sf_spv_kinds[kind].category == SF_SPV_ENUM) {
        entry = sf_spv_enumerant(kind, word);
    } else if (kind == SPV_KIND_LITERAL_SPEC_CONSTANT_OP_INTEGER) {
        entry = word == SPV_OP_SPEC_CONSTANT_OP ? NULL : sf_spv_opcode(word);
    } else if (kind == SPV_KIND_LITERAL_EXT_INST_INTEGER) {
        entry = sf_spv_by_value(&sf_spv_sets[set], word);
        /* With no entry, the grammar's own "any number of ids" stands. */
        if (!entry)
            return set == SPV_SET_UNKNOWN || sf_spv_set_is_non_semantic(set);
        expected->depth = 0;
        /* A later version of a non-semantic set may add operands, which are all ids. */
        if (sf_spv_set_is_non_semantic(set))
            push(expected, SPV_KIND_ID_REF, SF_SPV_ANY);
    } else {
        return true;
    }
    if (entry)
        push_operands(expected, entry);
    return entry != NULL;
}

enum spv_kind sf_spv_expected_missing(const struct sf_spv_expected *expected)
{
    if (expected->depth && expected->stack[expected->depth - 1].quantifier == SF_SPV_ONE)
        return expected->stack[expected->depth - 1].kind;
    return SPV_KIND_NONE;
}

static struct sf_spv_decoding stop(enum sf_spv_decode_status status, uint32_t index, enum spv_kind kind, uint8_t *kinds,
                                   uint32_t count)
{
    for (uint32_t i = index; i < count; i++)
        kinds[i] = SPV_KIND_NONE;
    return (struct sf_spv_decoding){status, index, kind};
}

struct sf_spv_decoding sf_spv_decode(const struct sf_spv_entry *opcode, const uint32_t *operands, uint32_t count,
                                     struct sf_spv_context context, uint8_t *kinds)
{
    struct sf_spv_expected expected;

    if (opcode->only_ids && count == opcode->operand_count) {
        for (uint32_t i = 0; i < count; i++)
            kinds[i] = SPV_KIND_ID_REF;
        return (struct sf_spv_decoding){SF_SPV_DECODED, count, SPV_KIND_NONE};
    }
    sf_spv_expect(&expected, opcode);
    for (uint32_t index = 0; index < count;) {
        enum spv_kind kind = sf_spv_expected_take(&expected);
        uint32_t length = 1;

        if (kind == SPV_KIND_NONE)
            return stop(SF_SPV_EXTRA_WORDS, index, kind, kinds, count);
        if (kind == SPV_KIND_LITERAL_STRING) {
            length = sf_spv_string_words(operands + index, count - index);
            if (length == 0)
                return stop(SF_SPV_UNTERMINATED_STRING, index, kind, kinds, count);
        } else if (kind == SPV_KIND_LITERAL_CONTEXT_DEPENDENT_NUMBER) {
            length = context.number_words;
            if (length == 0 || length > count - index)
                return stop(length ? SF_SPV_MISSING_OPERAND : SF_SPV_NOT_A_NUMBER_TYPE, index, kind, kinds, count);
        } else if (!sf_spv_kind_is_id(kind) && !sf_spv_expected_saw(&expected, kind, operands[index], context.set)) {
            return stop(SF_SPV_UNKNOWN_VALUE, index, kind, kinds, count);
        }
        while (length--)
            kinds[index++] = (uint8_t)kind;
    }

    enum spv_kind missing = sf_spv_expected_missing(&expected);

    return (struct sf_spv_decoding){missing ? SF_SPV_MISSING_OPERAND : SF_SPV_DECODED, count, missing,
                                    expected.depth > 0};
}

uint32_t sf_spv_string_words(const uint32_t *words, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t low_bits_set = (words[i] & 0x7f7f7f7fu) + 0x7f7f7f7fu;

        if (~(low_bits_set | words[i]) & 0x80808080u)
            return i + 1;
    }
    return 0;
}

const char *sf_spv_read_string(struct sf_arena *arena, const uint32_t *words, uint32_t count)
{
    uint32_t length = sf_spv_string_words(words, count);
    size_t size = (size_t)(length ? length : count) * 4;
    char *string = sf_alloc(arena, size + 1, 1);

    for (size_t i = 0; i < size; i++)
        string[i] = (char)(words[i / 4] >> (i % 4 * 8));
    return string;
}

void sf_spv_append_string(struct sf_arena *arena, sf_u32_vec *words, const char *string)
{
    size_t size = strlen(string) + 1;

    for (size_t i = 0; i < size; i++) {
        if (i % 4 == 0)
            sf_vec_push(arena, words, 0);
        sf_vec_last(words) |= (uint32_t)(uint8_t)string[i] << (i % 4 * 8);
    }
}

struct sf_spv_reader sf_spv_reader_start(struct sf_bytes binary)
{
    const uint32_t *words = sf_spv_words_of(binary);

    if (binary.size / 4 < SF_SPV_HEADER_WORDS)
        return (struct sf_spv_reader){0};
    return (struct sf_spv_reader){words + SF_SPV_HEADER_WORDS, words + binary.size / 4};
}

bool sf_spv_read(struct sf_spv_reader *reader, struct sf_spv_words *inst)
{
    if (reader->next == reader->end)
        return false;

    const uint32_t *words = reader->next;
    uint32_t word_count = words[0] >> 16, first = 1;
    const struct sf_spv_entry *entry = sf_spv_opcode(words[0] & 0xffff);

    if (word_count == 0 || word_count > (size_t)(reader->end - words))
        return false;
    if (entry && word_count < 1u + entry->has_type + entry->has_result)
        entry = NULL;
    *inst =
        (struct sf_spv_words){.words = words, .word_count = word_count, .opcode = words[0] & 0xffff, .entry = entry};
    if (entry && entry->has_type)
        inst->type = words[first++];
    if (entry && entry->has_result)
        inst->id = words[first++];
    inst->operands = words + first;
    inst->count = word_count - first;
    reader->next += word_count;
    return true;
}

static uint32_t first_word(struct sf_bytes bytes)
{
    uint32_t word = 0;

    if (bytes.size >= sizeof word)
        memcpy(&word, bytes.data, sizeof word);
    return word;
}

bool sf_spv_is_binary(struct sf_bytes bytes)
{
    return first_word(bytes) == SF_SPV_MAGIC || __builtin_bswap32(first_word(bytes)) == SF_SPV_MAGIC;
}

struct sf_bytes sf_spv_to_host_order(struct sf_arena *arena, struct sf_bytes bytes)
{
    uint32_t *words = sf_copy(arena, bytes.data, bytes.size);

    if (__builtin_bswap32(first_word(bytes)) == SF_SPV_MAGIC)
        for (size_t i = 0; i < bytes.size / 4; i++)
            words[i] = __builtin_bswap32(words[i]);
    return (struct sf_bytes){(const uint8_t *)words, bytes.size};
}

bool sf_spv_same_opcodes(struct sf_bytes first, struct sf_bytes second)
{
    struct sf_spv_reader one = sf_spv_reader_start(first), other = sf_spv_reader_start(second);
    struct sf_spv_words inst, twin;

    while (sf_spv_read(&one, &inst))
        if (!sf_spv_read(&other, &twin) || inst.opcode != twin.opcode)
            return false;
    return !sf_spv_read(&other, &twin);
}

uint32_t sf_spv_count_instructions(struct sf_arena *arena, struct sf_bytes binary)
{
    struct sf_spv_reader reader = sf_spv_reader_start(binary);
    uint32_t count = 0;

    (void)arena;
    for (struct sf_spv_words inst; sf_spv_read(&reader, &inst);)
        count++;
    return count + (reader.next != reader.end);
}
