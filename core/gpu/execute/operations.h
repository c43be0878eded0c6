/* The operations that the rows of semantics.c name, which alone includes this file.
 *
 * Integers are computed in 64 bits from extended sources, so that the caller can saturate or cut them. Floats are
 * computed as doubles, so that one more rounding gives the right half or single. */
#ifndef SF_GPU_EXECUTE_OPERATIONS_H
#define SF_GPU_EXECUTE_OPERATIONS_H

#include <math.h>

#include "core/base/floats.h"
#include "core/gpu/execute/semantics.h"

#define A (lane->bits[0])
#define B (lane->bits[1])
#define C (lane->bits[2])
#define X (lane->reals[0])
#define Y (lane->reals[1])
#define Z (lane->reals[2])
#define WIDTH sf_value_bits(lane->type)

#define INTEGER(name, ...)                     \
    static uint64_t name(struct sf_lane *lane) \
    {                                          \
        return (uint64_t)(__VA_ARGS__);        \
    }

/* Also sets the flag, which may depend on `result`. */
#define FLAGGED(name, value, flag_value)       \
    static uint64_t name(struct sf_lane *lane) \
    {                                          \
        uint64_t result = (value);             \
                                               \
        lane->flag = (flag_value);             \
        return result;                         \
    }

#define REAL(name, ...)                        \
    static uint64_t name(struct sf_lane *lane) \
    {                                          \
        lane->real = (__VA_ARGS__);            \
        return 0;                              \
    }

/* Whether to take the less likely of two readings of the guide. */
static bool other_reading(struct sf_lane *lane)
{
    lane->has_leeway = true;
    return lane->leaning == SF_LEANS_HIGH;
}

static bool is_less(const struct sf_lane *lane, uint64_t left, uint64_t right)
{
    return sf_value_is_signed(lane->type) ? (int64_t)left < (int64_t)right : left < right;
}

static uint64_t least(const struct sf_lane *lane, uint64_t left, uint64_t right)
{
    return is_less(lane, left, right) ? left : right;
}

static uint64_t most(const struct sf_lane *lane, uint64_t left, uint64_t right)
{
    return is_less(lane, left, right) ? right : left;
}

static uint64_t shifted_right(const struct sf_lane *lane, uint64_t value, uint64_t count)
{
    count &= WIDTH - 1;
    return is_less(lane, value, 0) ? ~(~value >> count) : value >> count;
}

static uint64_t field(const struct sf_lane *lane, uint64_t offset, unsigned width)
{
    uint64_t bits = shifted_right(lane, A, offset) & sf_bit_mask(width);

    return width && sf_value_is_signed(lane->type) ? (uint64_t)sf_sign_extend(bits, SF_MIN(width, 64)) : bits;
}

static uint64_t leading_zeros(uint64_t value, unsigned width)
{
    return value ? (uint64_t)__builtin_clzll(value) - (64 - width) : UINT64_MAX;
}

static uint64_t magnitude(uint64_t value)
{
    return (int64_t)value < 0 ? 0 - value : value;
}

static uint64_t halves(uint64_t low, uint64_t high)
{
    return (low & 0xffff) | (high & 0xffff) << 16;
}

static uint64_t held_between(uint64_t value, int64_t low, int64_t high)
{
    return (uint64_t)SF_MIN(SF_MAX((int64_t)value, low), high);
}

static uint64_t reverse(struct sf_lane *lane)
{
    uint64_t result = 0;

    for (unsigned i = 0; i < WIDTH; i++)
        result = result << 1 | (A >> i & 1);
    return result;
}

static uint64_t whole_quads(struct sf_lane *lane)
{
    return ((A | A >> 1 | A >> 2 | A >> 3) & 0x1111111111111111u) * 15;
}

static uint64_t replicate_bits(struct sf_lane *lane)
{
    uint64_t result = 0;

    for (unsigned i = 0; i < 32; i++)
        result |= (A >> i & 1) * 3 << 2 * i;
    return result;
}

static uint64_t permute_bytes(struct sf_lane *lane)
{
    uint64_t bytes = A << 32 | B, result = 0;

    for (unsigned shift = 0; shift < 32; shift += 8) {
        unsigned selector = C >> shift & 0xff;
        uint64_t byte = selector == 12 ? 0 : 0xff;

        if (selector < 8)
            byte = bytes >> selector * 8 & 0xff;
        else if (selector < 12) /* the sign of a half */
            byte *= bytes >> ((selector - 8) * 16 + 15) & 1;
        result |= byte << shift;
    }
    return result;
}

static uint64_t dot(const struct sf_lane *lane, unsigned width)
{
    unsigned signs = sf_value_is_signed(lane->type) ? 3 : lane->detail;
    uint64_t total = C;

    for (unsigned shift = 0; shift < 32; shift += width) {
        uint64_t product = 1;

        for (unsigned i = 0; i < 2; i++) {
            uint64_t factor = lane->bits[i] >> shift & sf_bit_mask(width);

            product *= signs >> i & 1 ? (uint64_t)sf_sign_extend(factor, width) : factor;
        }
        total += product;
    }
    return total;
}

static uint64_t byte_distances(const struct sf_lane *lane, bool skips_zeros)
{
    uint64_t total = C;

    for (unsigned shift = 0; shift < 32; shift += 8)
        if (!skips_zeros || B >> shift & 0xff)
            total += magnitude((A >> shift & 0xff) - (B >> shift & 0xff));
    return total;
}

/* The flag is bit 64 of the sum, taken with the sources' signs. */
static uint64_t wide_multiply_add(struct sf_lane *lane)
{
    uint64_t product = A * B, result = product + C;

    lane->flag = (result < C) ^ is_less(lane, product, 0) ^ is_less(lane, C, 0);
    return result;
}

INTEGER(move, A)
INTEGER(invert, ~A)
INTEGER(both, (A & B))
INTEGER(either, A | B)
INTEGER(differ, A ^ B)
INTEGER(not_both, ~(A &B))
INTEGER(neither, ~(A | B))
INTEGER(agree, ~(A ^ B))
INTEGER(and_not, A & ~B)
INTEGER(or_not, A | ~B)
INTEGER(and_or, (A & B) | C)
INTEGER(or3, A | B | C)
INTEGER(xor3, A ^ B ^ C)
INTEGER(xor_add, (A ^ B) + C)
INTEGER(insert_bits, (A & B) | (~A & C))
INTEGER(choose, lane->flag ? A : B)
INTEGER(add, A + B)
INTEGER(add3, A + B + C)
INTEGER(subtract, A - B)
INTEGER(multiply, (A * B))
INTEGER(multiply_high, (A * B) >> 32)
INTEGER(multiply_add, (A * B) + C)
INTEGER(absolute, magnitude(A))
INTEGER(wrapped_distance, magnitude((uint64_t)sf_sign_extend(A - B, 32)))
INTEGER(distance_add, magnitude(A - B) + C)
INTEGER(sum_distances, byte_distances(lane, false))
INTEGER(sum_masked_distances, byte_distances(lane, true))
INTEGER(shift_left, A << (B & (WIDTH - 1)))
INTEGER(shift_right, shifted_right(lane, A, B))
INTEGER(shift_add, (A << (B & 31)) + C)
INTEGER(shift_or, A << (B & 31) | C)
INTEGER(add_shift, (A + B) << (C & 31))
INTEGER(align_bits, (A << 32 | B) >> (C & 31))
INTEGER(align_bytes, (A << 32 | B) >> (C & 3) * 8)
INTEGER(scalar_field, field(lane, B, B >> 16 & 127))
INTEGER(vector_field, field(lane, B, C & 31))
INTEGER(field_mask32, sf_bit_mask(A & 31) << (B & 31))
INTEGER(field_mask64, sf_bit_mask(A & 63) << (B & 63))
INTEGER(clear_bit, A & ~((uint64_t)1 << (B & (WIDTH - 1))))
INTEGER(set_bit, A | (uint64_t)1 << (B & (WIDTH - 1)))
INTEGER(count_ones, (uint64_t)__builtin_popcountll(A) + B)
INTEGER(count_zeros, WIDTH - (unsigned)__builtin_popcountll(A))
INTEGER(count_low_lanes, (uint64_t)__builtin_popcountll(A &sf_bit_mask(lane->index)) + B)
INTEGER(count_high_lanes, (uint64_t)__builtin_popcountll(A &sf_bit_mask(lane->index) >> 32) + B)
INTEGER(first_zero, A == sf_bit_mask(WIDTH) ? -1 : __builtin_ctzll(~A))
INTEGER(first_one, A ? __builtin_ctzll(A) : -1)
INTEGER(leading_signs, leading_zeros(is_less(lane, A, 0) ? ~A : A, WIDTH))
INTEGER(extend_byte, sf_sign_extend(A, 8))
INTEGER(pack_low_low, halves(A, B))
INTEGER(pack_low_high, halves(A, B >> 16))
INTEGER(pack_high_low, halves(A >> 16, B))
INTEGER(pack_high_high, halves(A >> 16, B >> 16))
INTEGER(pack_unsigned, halves(SF_MIN(A, 0xffff), SF_MIN(B, 0xffff)))
INTEGER(pack_signed, halves(held_between(A, INT16_MIN, INT16_MAX), held_between(B, INT16_MIN, INT16_MAX)))
INTEGER(maximum, most(lane, A, B))
INTEGER(minimum3, least(lane, least(lane, A, B), C))
INTEGER(maximum3, most(lane, most(lane, A, B), C))
INTEGER(min_then_max, most(lane, least(lane, A, B), C))
INTEGER(max_then_min, least(lane, most(lane, A, B), C))
INTEGER(median, most(lane, least(lane, A, B), least(lane, most(lane, A, B), C)))
INTEGER(dot_nibbles, dot(lane, 4))
INTEGER(dot_bytes, dot(lane, 8))
INTEGER(dot_halves, dot(lane, 16))
INTEGER(exchange, B)
INTEGER(compare_exchange, A == C ? B : A)
INTEGER(increment, A >= B ? 0 : A + 1)
INTEGER(decrement, A == 0 || A > B ? B : A - 1)

FLAGGED(add_carry_out, A + B, result >> 32)
FLAGGED(add_carry, A + B + lane->flag, result >> 32)
FLAGGED(subtract_borrow_out, A - B, result >> 32)
FLAGGED(subtract_borrow, A - B - lane->flag, result >> 32)
FLAGGED(add_overflow, A + B, (int64_t)result != sf_sign_extend(result, 32))
FLAGGED(subtract_overflow, A - B, (int64_t)result != sf_sign_extend(result, 32))
FLAGGED(shift1_add, (A << 1) + B, result >> 32)
FLAGGED(shift2_add, (A << 2) + B, result >> 32)
FLAGGED(shift3_add, (A << 3) + B, result >> 32)
FLAGGED(shift4_add, (A << 4) + B, result >> 32)
FLAGGED(minimum, least(lane, A, B), is_less(lane, A, B))
/* The guides disagree on the flag for equal sources. */
FLAGGED(scalar_maximum, most(lane, A, B), A == B ? !other_reading(lane) : is_less(lane, B, A))
FLAGGED(is_bit_set, A >> (B & (WIDTH - 1)) & 1, result)
FLAGGED(is_bit_clear, ~A >> (B & (WIDTH - 1)) & 1, result)

enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

static uint64_t compare(struct sf_lane *lane)
{
    bool is_float = sf_value_is_float(lane->type);
    unsigned relation = GREATER;

    if (is_float && isunordered(X, Y))
        relation = UNORDERED;
    else if (is_float ? X == Y : A == B)
        relation = EQUAL;
    else if (is_float ? X < Y : is_less(lane, A, B))
        relation = LESS;
    return lane->flag = lane->detail & relation;
}

/* The bits stand for a signalling and a quiet NaN, then for the classes from minus to plus infinity. */
static uint64_t has_class(struct sf_lane *lane)
{
    unsigned mantissa = sf_float_mantissa_bits(WIDTH);
    bool has_exponent = (A & sf_bit_mask(WIDTH - 1)) >> mantissa;
    unsigned rank = (unsigned)(X != 0) + has_exponent + (isinf(X) != 0), bit = signbit(X) ? 5 - rank : 6 + rank;

    return lane->flag = B >> (isnan(X) ? A >> (mantissa - 1) & 1 : bit) & 1;
}

/* An inexact sum of narrow floats is made odd, so that rounding it again cannot go wrong. */
static double sum(const struct sf_lane *lane, double left, double right)
{
    double total = left + right, part = total - left, error = (left - (total - part)) + (right - part);

    if (WIDTH == 64 || !isfinite(total) || error == 0 || sf_float_bits(total, 64) & 1)
        return total;
    return nextafter(total, error > 0 ? INFINITY : -INFINITY);
}

static double fused(const struct sf_lane *lane)
{
    return WIDTH == 64 ? fma(X, Y, Z) : sum(lane, X * Y, Z);
}

/* A NaN loses, and -0 is less than +0. */
static double lower(double left, double right)
{
    return isnan(right) || left < right || (left == right && signbit(left)) ? left : right;
}

static double higher(double left, double right)
{
    return -lower(-left, -right);
}

static uint64_t real_median(struct sf_lane *lane)
{
    double top = higher(higher(X, Y), Z);

    if (isnan(X) || isnan(Y) || isnan(Z))
        lane->real = lower(lower(X, Y), Z);
    else if (top == X)
        lane->real = higher(Y, Z);
    else
        lane->real = higher(X, top == Y ? Z : Y);
    return 0;
}

/* Saturates, and takes a NaN to 0. */
static uint64_t whole(double value, double low, double high)
{
    return isnan(value) ? 0 : (uint64_t)(int64_t)fmin(fmax(value, low), high);
}

/* The guide does not say how a value near the middle between two steps is rounded. */
static uint64_t normalized(struct sf_lane *lane, double value, double low, double scale)
{
    double scaled = value * scale, rounded = nearbyint(scaled);

    if (fabs(scaled - rounded) > 0.49 && other_reading(lane))
        rounded += copysign(1, scaled - rounded);
    return whole(rounded, low * scale, scale);
}

static uint64_t pack_byte(struct sf_lane *lane)
{
    unsigned shift = (B & 3) * 8;
    double rounded = X != trunc(X) && other_reading(lane) ? trunc(X) : nearbyint(X);

    return (C & ~((uint64_t)0xff << shift)) | whole(rounded, 0, 255) << shift;
}

static uint64_t truncated_half(double value)
{
    uint64_t bits = sf_float_bits(value, 16);

    return bits - (fabs(sf_float_value(bits, 16)) > fabs(value));
}

static uint64_t exponent(struct sf_lane *lane)
{
    int power = 0;

    if (isfinite(X))
        frexp(X, &power);
    return (uint64_t)power;
}

/* Past these, every float has overflowed or vanished. Narrow ones must stay finite as doubles, to be rounded right. */
static int scale_limit(const struct sf_lane *lane)
{
    return WIDTH == 64 ? 2200 : 400;
}

/* The guide gives no bound, so the one that Vulkan asks of the device stands in. */
static double wave_of(struct sf_lane *lane, double (*function)(double))
{
    static const double errors[] = {[SF_LEANS_LOW] = -0x1p-11, [SF_LEANS_HIGH] = 0x1p-11};

    lane->has_leeway = true;
    return function(fmod(X, 1) * 6.283185307179586) + errors[lane->leaning];
}

static double fraction_of(const struct sf_lane *lane)
{
    double fraction = sum(lane, X, -floor(X)), below_one = 1 - ldexp(1, -1 - (int)sf_float_mantissa_bits(WIDTH));

    return fraction > below_one ? below_one : fraction;
}

/* The guide leaves the addend as it is, where a sum with the zero product would lose the sign of -0. */
static double legacy_fused(struct sf_lane *lane)
{
    if (X != 0 && Y != 0)
        return fused(lane);
    return Z == 0 && other_reading(lane) ? 0 : Z;
}

/* The guide rounds to a single first, which a fused unit need not do. */
static double fused_to_half(struct sf_lane *lane)
{
    double once = fused(lane), twice = sf_float_value(sf_float_bits(once, 32), 32);

    return once != twice && other_reading(lane) ? once : twice;
}

/* Rounds and flushes the product too. */
static double unfused(const struct sf_lane *lane)
{
    double product = sf_float_value(sf_float_bits(X * Y, 32), 32);

    return sum(lane, fabs(product) < 0x1p-126 ? copysign(0, product) : product, Z);
}

REAL(real_move, X)
REAL(real_add, sum(lane, X, Y))
REAL(real_subtract, sum(lane, X, -Y))
REAL(real_multiply, (X * Y))
REAL(real_fma, fused(lane))
REAL(real_mad, unfused(lane))
REAL(mixed_fma_to_half, fused_to_half(lane))
REAL(legacy_multiply, X == 0 || Y == 0 ? 0 : X * Y)
REAL(legacy_fma, legacy_fused(lane))
REAL(real_minimum, lower(X, Y))
REAL(real_maximum, higher(X, Y))
REAL(real_minimum3, lower(lower(X, Y), Z))
REAL(real_maximum3, higher(higher(X, Y), Z))
REAL(real_min_then_max, higher(lower(X, Y), Z))
REAL(real_max_then_min, lower(higher(X, Y), Z))
REAL(strict_minimum, isunordered(X, Y) ? NAN : lower(X, Y))
REAL(strict_maximum, isunordered(X, Y) ? NAN : higher(X, Y))
REAL(round_down, floor(X))
REAL(round_up, ceil(X))
REAL(round_inward, trunc(X))
REAL(round_even, nearbyint(X))
REAL(fraction, fraction_of(lane))
REAL(scale, ldexp(X, (int)held_between(B, -scale_limit(lane), scale_limit(lane))))
REAL(mantissa, frexp(X, &(int){0}))
REAL(reciprocal, 1 / X)
REAL(root, sqrt(X))
REAL(reciprocal_root, 1 / sqrt(X))
REAL(power_of_two, exp2(X))
REAL(logarithm, log2(X))
REAL(sine, wave_of(lane, sin))
REAL(cosine, wave_of(lane, cos))
REAL(from_integer, (double)(int64_t)A)
REAL(from_byte0, (double)(A & 0xff))
REAL(from_byte1, (double)(A >> 8 & 0xff))
REAL(from_byte2, (double)(A >> 16 & 0xff))
REAL(from_byte3, (double)(A >> 24))
REAL(from_high_half, sf_float_value(A >> 16, 16))

INTEGER(to_i16, whole(X, INT16_MIN, INT16_MAX))
INTEGER(to_u16, whole(X, 0, UINT16_MAX))
INTEGER(to_i32, whole(X, INT32_MIN, INT32_MAX))
INTEGER(to_u32, whole(X, 0, UINT32_MAX))
INTEGER(floor_to_i32, whole(floor(X), INT32_MIN, INT32_MAX))
INTEGER(pack_truncated, halves(truncated_half(X), truncated_half(Y)))
INTEGER(pack_snorm, halves(normalized(lane, X, -1, INT16_MAX), normalized(lane, Y, -1, INT16_MAX)))
INTEGER(pack_unorm, halves(normalized(lane, X, 0, UINT16_MAX), normalized(lane, Y, 0, UINT16_MAX)))

#endif
