/* Numbers in SPIR-V assembly, whose form depends on a type declared earlier. */
#ifndef SF_SPIRV_LITERALS_H
#define SF_SPIRV_LITERALS_H

#include "core/base/map.h"
#include "core/base/text.h"
#include "core/spirv/decode.h"

struct sf_spv_number_type {
    uint16_t width;        /* 0 when the id is neither a scalar number nor the type of one */
    uint8_t mantissa_bits; /* 0 for integers */
    bool is_signed;
};

/* What the instructions so far say about later ones' literals. Start one with only `arena` set. */
struct sf_spv_scan {
    struct sf_arena *arena;
    struct sf_map numbers, sets;
};

void sf_spv_scan_note(struct sf_spv_scan *scan, const struct sf_spv_words *inst);

/* The type of the instruction's context-dependent numbers. Needs only its opcode, type and first operand. */
struct sf_spv_number_type sf_spv_scan_number_type(const struct sf_spv_scan *scan, const struct sf_spv_words *inst);
struct sf_spv_context sf_spv_scan_context(const struct sf_spv_scan *scan, const struct sf_spv_words *inst);

/* False, with nothing written, when no text gives these very words back. */
bool sf_spv_print_number(struct sf_text *text, struct sf_spv_number_type type, const uint32_t *words);

/* `bits` is extended as the binary form wants. False when the text is not a number that the type can hold. */
bool sf_spv_parse_number(const char *text, struct sf_spv_number_type type, uint64_t *bits);

#endif
