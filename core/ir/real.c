#include "core/ir/real.h"

#include <math.h>

#include "core/base/floats.h"

/* The span of a polynomial whose terms are all 0. Any other is at least 1. */
#define NO_TERMS 0.5f

/* The exponents of the highest and the lowest set bit of a finite value that is not 0. */
struct extent {
    int top, bottom;
};

static struct extent extent_of(double value)
{
    uint64_t bits;

    memcpy(&bits, &value, sizeof bits);

    int top = (int)(bits >> 52 & 0x7ff) - 1023;

    return (struct extent){top, top - 52 + __builtin_ctzll(bits | (uint64_t)1 << 52)};
}

static bool is_normal(const struct sf_real_rules *rules, double value)
{
    int top = extent_of(value).top;

    return top >= 1 - rules->max_exponent && top <= rules->max_exponent;
}

/* Whether a value is sure to be held as it is, but for the sign of 0. */
static bool is_held(const struct sf_real_rules *rules, double value)
{
    if (value == 0)
        return true;
    if (!isfinite(value))
        return rules->specials;
    if (is_normal(rules, value))
        return extent_of(value).top - extent_of(value).bottom < rules->precision;
    return rules->denormals && sf_float_value(sf_float_bits(value, rules->size), rules->size) == value;
}

struct sf_real sf_real_read(const struct sf_real_rules *rules, const struct sf_ir_scalar *scalar)
{
    struct sf_real real = {sf_float_value(scalar->bits, rules->size), .history = scalar->history};

    real.sign_open = real.value == 0 && scalar->open == (uint64_t)1 << (rules->size - 1);
    real.known = (!scalar->open || real.sign_open) && is_held(rules, real.value);
    return real;
}

/* The bits that are not the same in all values within the error bound. */
static uint64_t uncertain_bits(const struct sf_real_rules *rules, struct sf_real real, uint64_t bits)
{
    unsigned mantissa = sf_float_mantissa_bits(rules->size);
    uint64_t magnitude = bits & sf_bit_mask(rules->size - 1), smallest = (uint64_t)1 << mantissa;
    uint64_t largest = sf_bit_mask(rules->size - 1) - smallest;

    if (!real.ulps || rules->precision <= (int)mantissa || magnitude < smallest + real.ulps ||
        magnitude + real.ulps > largest)
        return sf_bit_mask(rules->size);
    return UINT64_MAX >> __builtin_clzll((magnitude - real.ulps) ^ (magnitude + real.ulps));
}

struct sf_ir_scalar sf_real_write(const struct sf_real_rules *rules, struct sf_real real)
{
    /* Hosts differ in the NaNs that they make. */
    struct sf_ir_scalar scalar = {sf_float_bits(isnan(real.value) ? NAN : real.value, rules->size), 0, real.history};

    if (!real.known)
        scalar.open = uncertain_bits(rules, real, scalar.bits);
    else if (isnan(real.value) || !is_held(rules, real.value))
        scalar.open = sf_bit_mask(rules->size);
    else if (real.value == 0 && (real.sign_open || !rules->specials))
        scalar.open = (uint64_t)1 << (rules->size - 1);
    return scalar;
}

static uint8_t saturated(int exponent)
{
    return (uint8_t)SF_MIN(SF_MAX(exponent, 0), UINT8_MAX);
}

static bool is_lost(struct sf_ir_history history)
{
    return history.above == UINT8_MAX || history.below == UINT8_MAX;
}

static struct sf_ir_history make_history(double span, int quantum, int above, int below)
{
    if (span > 0x1p60 || above >= UINT8_MAX || below >= UINT8_MAX)
        return SF_IR_LOST_HISTORY;
    if (span < 1)
        return (struct sf_ir_history){NO_TERMS, 0, saturated(above), saturated(below)};
    /* The margin makes up for rounding the bound itself. */
    return (struct sf_ir_history){(float)(span > 0x1p24 ? span * (1 + 0x1p-22) : span), (int16_t)quantum,
                                  saturated(SF_MAX(above, extent_of(span).top + 1 + quantum)), saturated(below)};
}

static struct sf_ir_history history_of(struct sf_real real)
{
    if (sf_real_is_computed(real))
        return real.history;
    if (real.value == 0)
        return make_history(0, 0, 0, 0);

    struct extent extent = extent_of(real.value);

    if (extent.top > UINT8_MAX || extent.bottom < -UINT8_MAX)
        return SF_IR_LOST_HISTORY;
    return make_history(ldexp(fabs(real.value), -extent.bottom), extent.bottom, 0, -extent.bottom);
}

static struct sf_ir_history sum_history(struct sf_ir_history left, struct sf_ir_history right)
{
    int above = SF_MAX(left.above, right.above), below = SF_MAX(left.below, right.below);

    if (left.span < 1 || right.span < 1) {
        struct sf_ir_history other = left.span < 1 ? right : left;

        return make_history(other.span, other.quantum, above, below);
    }

    int quantum = SF_MIN(left.quantum, right.quantum);

    return make_history(ldexp(left.span, left.quantum - quantum) + ldexp(right.span, right.quantum - quantum), quantum,
                        above, below);
}

static struct sf_ir_history product_history(struct sf_ir_history left, struct sf_ir_history right)
{
    return make_history(left.span < 1 || right.span < 1 ? 0 : (double)left.span * right.span,
                        left.quantum + right.quantum, left.above + right.above, left.below + right.below);
}

static bool stays_in_range(const struct sf_real_rules *rules, struct sf_ir_history history)
{
    return !is_lost(history) && history.above <= rules->max_exponent && history.below < rules->max_exponent;
}

static bool never_rounds(const struct sf_real_rules *rules, struct sf_ir_history history)
{
    return stays_in_range(rules, history) && history.span <= (double)((uint64_t)1 << rules->precision);
}

struct sf_real sf_real_round(const struct sf_real_rules *rules, struct sf_real real, double error)
{
    if (error == 0 && is_held(rules, real.value))
        return real;

    uint64_t bits = sf_float_bits(real.value, rules->size);
    double nearest = sf_float_value(bits, rules->size);
    bool in_range = is_normal(rules, real.value) && is_normal(rules, nearest);
    bool rounded_outward =
        nearest == real.value ? error != 0 && (error < 0) != (nearest < 0) : fabs(nearest) > fabs(real.value);

    real.value = rules->round_to_zero && rounded_outward ? sf_float_value(bits - 1, rules->size) : nearest;
    /* With no rounding mode declared, either neighbour is correct. */
    real.ulps = real.known && in_range;
    real.known &= in_range && (rules->round_to_even || rules->round_to_zero) && is_normal(rules, real.value);
    return real;
}

struct sf_real sf_real_negate(struct sf_real real)
{
    real.value = -real.value;
    /* -(a - b) may become b - a. */
    real.sign_open |= sf_real_is_computed(real);
    return real;
}

static struct sf_real finish_step(const struct sf_real_rules *rules, struct sf_real left, struct sf_real right,
                                  struct sf_real result, double error)
{
    bool stands_alone = rules->exact || (!sf_real_is_computed(left) && !sf_real_is_computed(right));
    bool special_operand = !isfinite(left.value) || !isfinite(right.value);
    struct sf_real_rules rounding = *rules;

    result.known = left.known && right.known && (stands_alone || never_rounds(rules, result.history)) &&
                   (special_operand || isfinite(result.value));
    result.sign_open = left.sign_open || right.sign_open || !stands_alone;
    /* Even a declared rounding mode does not say how many times a rearranged operation rounds. */
    rounding.round_to_even &= rules->exact;
    rounding.round_to_zero &= rules->exact;
    result = sf_real_round(&rounding, result, special_operand ? 0 : error);
    if (rules->exact)
        result.history = (struct sf_ir_history){0};
    return result;
}

struct sf_real sf_real_add(const struct sf_real_rules *rules, struct sf_real left, struct sf_real right)
{
    struct sf_real sum = {left.value + right.value, .history = sum_history(history_of(left), history_of(right))};
    double from_right = sum.value - left.value;

    return finish_step(rules, left, right, sum, (left.value - (sum.value - from_right)) + (right.value - from_right));
}

struct sf_real sf_real_multiply(const struct sf_real_rules *rules, struct sf_real left, struct sf_real right)
{
    struct sf_real product = {left.value * right.value,
                              .history = product_history(history_of(left), history_of(right))};

    if (rules->size < 64)
        return finish_step(rules, left, right, product, 0);
    /* This close to underflow, the host cannot hold the rounding error. */
    if (fabs(product.value) < 0x1p-960 && left.value != 0 && right.value != 0)
        left.known = false;
    return finish_step(rules, left, right, product, fma(left.value, right.value, -product.value));
}

bool sf_real_comparable(const struct sf_real_rules *rules, struct sf_real left, struct sf_real right)
{
    if (!left.known || !right.known)
        return false;
    if (rules->exact || (!sf_real_is_computed(left) && !sf_real_is_computed(right)))
        return true;

    struct sf_ir_history both = sum_history(history_of(left), history_of(right));

    if (never_rounds(rules, both))
        return true;
    /* Moving terms may round, but by far less than this. */
    return stays_in_range(rules, both) &&
           fabs(left.value - right.value) > ldexp(both.span, both.quantum - rules->precision + 6);
}
