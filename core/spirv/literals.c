#include "core/spirv/literals.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/base/floats.h"

static uint8_t mantissa_bits_of(const struct sf_spv_words *declaration)
{
    uint32_t width = declaration->operands[0];
    uint32_t encoding = declaration->count > 1 ? declaration->operands[1] : UINT32_MAX;

    if (width == 16 && encoding == SPV_FP_ENCODING_B_FLOAT16_KHR)
        return 7;
    if (width == 8)
        return encoding == SPV_FP_ENCODING_FLOAT8E4M3_EXT ? 3 : 2;
    return width == 16 || width == 32 || width == 64 ? (uint8_t)sf_float_mantissa_bits(width) : 0;
}

void sf_spv_scan_note(struct sf_spv_scan *scan, const struct sf_spv_words *inst)
{
    uint64_t packed = 0;

    if (!inst->entry || !inst->entry->has_result)
        return;
    if (inst->opcode == SPV_OP_EXT_INST_IMPORT)
        sf_map_set(scan->arena, &scan->sets, inst->id,
                   sf_spv_set_named(sf_spv_read_string(scan->arena, inst->operands, inst->count)));
    else if (inst->opcode == SPV_OP_TYPE_INT && inst->count == 2)
        packed = SF_MIN(inst->operands[0], UINT16_MAX) | (uint64_t)(inst->operands[1] != 0) << 24;
    else if (inst->opcode == SPV_OP_TYPE_FLOAT && inst->count >= 1)
        packed = SF_MIN(inst->operands[0], UINT16_MAX) | (uint64_t)mantissa_bits_of(inst) << 16;
    else if (inst->type)
        packed = sf_map_get(&scan->numbers, inst->type);
    if (packed)
        sf_map_set(scan->arena, &scan->numbers, inst->id, packed);
}

struct sf_spv_number_type sf_spv_scan_number_type(const struct sf_spv_scan *scan, const struct sf_spv_words *inst)
{
    uint64_t packed =
        sf_map_get(&scan->numbers, inst->opcode == SPV_OP_SWITCH && inst->count ? inst->operands[0] : inst->type);

    return (struct sf_spv_number_type){(uint16_t)packed, (uint8_t)(packed >> 16), packed >> 24 & 1};
}

struct sf_spv_context sf_spv_scan_context(const struct sf_spv_scan *scan, const struct sf_spv_words *inst)
{
    struct sf_spv_context context = {0};

    if (inst->opcode == SPV_OP_CONSTANT || inst->opcode == SPV_OP_SPEC_CONSTANT || inst->opcode == SPV_OP_SWITCH)
        context.number_words = (sf_spv_scan_number_type(scan, inst).width + 31u) / 32;
    if ((inst->opcode == SPV_OP_EXT_INST || inst->opcode == SPV_OP_EXT_INST_WITH_FORWARD_REFS_KHR) && inst->count)
        context.set = (enum spv_set)sf_map_get(&scan->sets, inst->operands[0]);
    return context;
}

static int exponent_bias(struct sf_spv_number_type type)
{
    return (1 << (type.width - type.mantissa_bits - 2)) - 1;
}

/* Infinities and NaNs are written with the exponent just past the largest finite one, as SPIRV-Tools does. */
static void print_hex_float(struct sf_text *text, struct sf_spv_number_type type, uint64_t bits)
{
    uint64_t mantissa_mask = sf_bit_mask(type.mantissa_bits), mantissa = bits & mantissa_mask;
    int field = (int)((bits & sf_bit_mask(type.width - 1u)) >> type.mantissa_bits);
    int exponent = SF_MAX(field, 1) - exponent_bias(type);
    int digits = (type.mantissa_bits + 3) / 4;

    sf_text_add(text, bits >> (type.width - 1) ? "-" : "");
    if (field == 0 && mantissa == 0) {
        sf_text_add(text, "0x0p+0");
        return;
    }
    for (; field == 0 && mantissa <= mantissa_mask; exponent--)
        mantissa <<= 1;
    mantissa = (mantissa & mantissa_mask) << (digits * 4 - type.mantissa_bits);
    for (; digits && mantissa % 16 == 0; digits--)
        mantissa /= 16;
    sf_text_printf(text, "0x1%s%.*" PRIx64 "p%+d", digits ? "." : "", digits, mantissa, exponent);
}

static void print_float(struct sf_text *text, struct sf_spv_number_type type, uint64_t bits)
{
    uint64_t field = (bits & sf_bit_mask(type.width - 1u)) >> type.mantissa_bits;
    bool is_zero = (bits & sf_bit_mask(type.width - 1u)) == 0;

    if (type.width >= 32 && (is_zero || (field != 0 && field != 2 * (uint64_t)exponent_bias(type) + 1)))
        sf_text_printf(text, "%.*g", type.width == 32 ? 9 : 17, sf_float_value(bits, type.width));
    else
        print_hex_float(text, type, bits);
}

static uint64_t extended(struct sf_spv_number_type type, uint64_t bits)
{
    bits = type.is_signed ? (uint64_t)sf_sign_extend(bits, type.width) : bits & sf_bit_mask(type.width);
    return type.width > 32 ? bits : (uint32_t)bits;
}

bool sf_spv_print_number(struct sf_text *text, struct sf_spv_number_type type, const uint32_t *words)
{
    if (type.width == 0 || type.width > 64)
        return false;

    uint64_t bits = sf_pair(type.width > 32 ? words[1] : 0, words[0]);

    if (bits != extended(type, bits))
        return false;
    if (type.mantissa_bits)
        print_float(text, type, bits);
    else if (type.is_signed)
        sf_text_printf(text, "%" PRId64, sf_sign_extend(bits, type.width));
    else
        sf_text_unsigned(text, bits);
    return true;
}

/* The bits of significand * 2^exponent, rounded toward zero. Past the format's range they are infinity's. */
static uint64_t encode_float(struct sf_spv_number_type type, uint64_t significand, long exponent)
{
    long top_field = 2L * exponent_bias(type) + 1;

    if (significand == 0)
        return 0;

    int leading = __builtin_clzll(significand);
    long field = exponent + 63 - leading + exponent_bias(type);
    long shift = 63 - type.mantissa_bits + (field < 1 ? 1 - field : 0);

    if (field > top_field)
        return (uint64_t)top_field << type.mantissa_bits;
    significand = shift > 63 ? 0 : significand << leading >> shift;
    return (uint64_t)SF_MAX(field, 0) << type.mantissa_bits | (significand & sf_bit_mask(type.mantissa_bits));
}

static bool parse_hex_float(const char *digits, struct sf_spv_number_type type, uint64_t *bits)
{
    enum { FAR_OUT_OF_RANGE = 1 << 20 };
    uint64_t significand = 0;
    long exponent = 0;
    bool in_fraction = false;
    char *end;

    for (; isxdigit((unsigned char)*digits) || (*digits == '.' && !in_fraction); digits++) {
        if (*digits == '.') {
            in_fraction = true;
        } else if (significand >> 60) {
            exponent += in_fraction ? 0 : 4;
        } else {
            significand = significand * 16 + (uint64_t)(*digits <= '9' ? *digits - '0' : (*digits | 0x20) - 'a' + 10);
            exponent -= in_fraction ? 4 : 0;
        }
    }
    if (*digits != 'p' && *digits != 'P')
        return false;

    long written = strtol(digits + 1, &end, 10);

    *bits = encode_float(type, significand, exponent + SF_MAX(SF_MIN(written, FAR_OUT_OF_RANGE), -FAR_OUT_OF_RANGE));
    return end != digits + 1 && *end == '\0';
}

static bool parse_decimal_float(const char *digits, struct sf_spv_number_type type, uint64_t *bits)
{
    char *end;
    double value = type.width == 64 ? strtod(digits, &end) : strtof(digits, &end);
    int exponent;

    if (end == digits || *end || !isfinite(value))
        return false;

    uint64_t significand = (uint64_t)ldexp(frexp(value, &exponent), 53);
    bool has_infinity = type.mantissa_bits != 3;

    *bits = encode_float(type, significand, exponent - 53);
    return exponent - 1 <= exponent_bias(type) + !has_infinity;
}

bool sf_spv_parse_number(const char *text, struct sf_spv_number_type type, uint64_t *bits)
{
    bool negative = text[0] == '-';
    const char *digits = text + (negative || text[0] == '+');
    bool hex = digits[0] == '0' && (digits[1] == 'x' || digits[1] == 'X');

    if (type.width == 0 || type.width > 64 || !(isdigit((unsigned char)digits[0]) || digits[0] == '.'))
        return false;
    if (type.mantissa_bits) {
        if (!(hex ? parse_hex_float(digits + 2, type, bits) : parse_decimal_float(digits, type, bits)))
            return false;
        *bits |= (uint64_t)negative << (type.width - 1);
        return true;
    }

    /* Hexadecimal gives the bits themselves, so it may set a signed type's sign. */
    uint64_t largest =
        type.is_signed && (!hex || negative) ? sf_bit_mask(type.width - 1u) + negative : sf_bit_mask(type.width);
    char *end;

    errno = 0;
    /* As in C and spirv-as, a leading zero means octal. */
    *bits = strtoull(digits, &end, 0);
    if (errno || *end || end == digits || *bits > largest || (negative && !type.is_signed))
        return false;
    *bits = extended(type, negative ? 0 - *bits : *bits);
    return true;
}
