/* Tells what each word of an instruction is. Operands never include the result type or the result. */
#ifndef SF_SPIRV_DECODE_H
#define SF_SPIRV_DECODE_H

#include "core/base/vec.h"
#include "core/spirv/grammar.h"

/* The operands that an instruction may still have. Enumerants and masks add to them as they are seen. */
struct sf_spv_expected {
    struct {
        uint8_t kind, quantifier;
    } stack[128];
    uint32_t depth;
};

void sf_spv_expect(struct sf_spv_expected *expected, const struct sf_spv_entry *entry);

/* The kind of the next operand, never a pair; SPV_KIND_NONE when there can be no more. */
enum spv_kind sf_spv_expected_take(struct sf_spv_expected *expected);

/* Accounts for the first word of the operand just taken. False when the grammar lacks that value. */
bool sf_spv_expected_saw(struct sf_spv_expected *expected, enum spv_kind kind, uint32_t word, enum spv_set set);

/* The kind of an operand that must still come, or SPV_KIND_NONE. */
enum spv_kind sf_spv_expected_missing(const struct sf_spv_expected *expected);

/* What a few instructions' layout takes from earlier ones. */
struct sf_spv_context {
    uint32_t number_words; /* of OpConstant's or OpSpecConstant's type, or of OpSwitch's selector; 0 if not a number */
    enum spv_set set;      /* of OpExtInst */
};

enum sf_spv_decode_status {
    SF_SPV_DECODED,
    SF_SPV_MISSING_OPERAND,
    SF_SPV_EXTRA_WORDS,
    SF_SPV_UNKNOWN_VALUE, /* an enumerant, mask bit, extended instruction or OpSpecConstantOp opcode */
    SF_SPV_UNTERMINATED_STRING,
    SF_SPV_NOT_A_NUMBER_TYPE
};

struct sf_spv_decoding {
    enum sf_spv_decode_status status;
    uint32_t index;     /* the operand word where it stopped */
    enum spv_kind kind; /* what was expected there */
    bool is_open;       /* more operands could follow */
};

/* Writes each word's kind to `kinds`; SPV_KIND_NONE from where decoding stopped. The case values of OpSwitch are
 * SPV_KIND_LITERAL_CONTEXT_DEPENDENT_NUMBER. */
struct sf_spv_decoding sf_spv_decode(const struct sf_spv_entry *opcode, const uint32_t *operands, uint32_t count,
                                     struct sf_spv_context context, uint8_t *kinds);

/* How many words the string at `words` takes; 0 when it does not end within `count`. */
uint32_t sf_spv_string_words(const uint32_t *words, uint32_t count);

/* A copy that is terminated even if the string is not. */
const char *sf_spv_read_string(struct sf_arena *arena, const uint32_t *words, uint32_t count);

void sf_spv_append_string(struct sf_arena *arena, sf_u32_vec *words, const char *string);

/* Walks the instructions of a binary:
 *
 *     struct sf_spv_reader reader = sf_spv_reader_start(binary);
 *     for (struct sf_spv_words inst; sf_spv_read(&reader, &inst);)
 *
 * It stops at a word count that is 0 or runs past the end, and leaves `next` there. */
struct sf_spv_reader {
    const uint32_t *next, *end;
};

struct sf_spv_words {
    const uint32_t *words; /* from the opcode on */
    uint32_t word_count, opcode;
    const struct sf_spv_entry *entry; /* NULL when the opcode is unknown, or its result is cut off */
    uint32_t type, id;                /* or 0 */
    const uint32_t *operands;
    uint32_t count;
};

struct sf_spv_reader sf_spv_reader_start(struct sf_bytes binary);
bool sf_spv_read(struct sf_spv_reader *reader, struct sf_spv_words *inst);

static inline const uint32_t *sf_spv_words_of(struct sf_bytes binary)
{
    return (const uint32_t *)(const void *)binary.data;
}

static inline struct sf_bytes sf_spv_bytes_of(const sf_u32_vec *words)
{
    return (struct sf_bytes){(const uint8_t *)words->data, (size_t)words->count * 4};
}

/* Whether the bytes start with the magic number, in either byte order. */
bool sf_spv_is_binary(struct sf_bytes bytes);

/* An aligned copy in host order. Bytes past the last whole word are kept. */
struct sf_bytes sf_spv_to_host_order(struct sf_arena *arena, struct sf_bytes bytes);

bool sf_spv_same_opcodes(struct sf_bytes first, struct sf_bytes second);
uint32_t sf_spv_count_instructions(struct sf_arena *arena, struct sf_bytes binary);

#endif
