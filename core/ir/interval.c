#include "core/ir/interval.h"

#include <float.h>
#include <math.h>

#define PI 3.14159265358979323846
#define NOTHING ((struct sf_ir_interval){0})

typedef struct sf_ir_interval interval;

struct sf_precision sf_precision_of(unsigned size, unsigned alu_flags)
{
    bool is_exact = alu_flags & SF_IR_EXACT;

    if (size == 16)
        return (struct sf_precision){size, 0x1p-10, 0x1p-14, 65504, true, is_exact};
    if (size == 32 && alu_flags & SF_IR_RELAXED)
        return (struct sf_precision){size, 0x1p-10, 0x1p-14, 0x1p14, true};
    /* Vulkan asks of doubles only the precision of singles. */
    return (struct sf_precision){size, 0x1p-23, 0x1p-126, 0x1p126, false, is_exact};
}

static double farthest(interval x)
{
    return fmax(fabs(x.low), fabs(x.high));
}

static double nearest(interval x)
{
    return x.low <= 0 && x.high >= 0 ? 0 : fmin(fabs(x.low), fabs(x.high));
}

/* A tiny double must not count as zero, or its roundings would be free. */
static float as_magnitude(double value)
{
    return value == 0 ? 0 : (float)fmax(value, FLT_MIN);
}

interval sf_interval(const struct sf_precision *precision, double low, double high)
{
    interval x = {low, high, .terms = 1, .size = (uint8_t)precision->size};

    if (!(farthest(x) < 0x1p127) || isnan(low) || isnan(high))
        return NOTHING;
    x.magnitude = as_magnitude(farthest(x));
    x.ceiling = fmaxf(x.magnitude, 1);
    return x;
}

interval sf_interval_hull(interval first, interval second)
{
    if (!first.size || first.size != second.size)
        return NOTHING;
    return (interval){fmin(first.low, second.low),
                      fmax(first.high, second.high),
                      fmaxf(first.magnitude, second.magnitude),
                      fmaxf(first.ceiling, second.ceiling),
                      SF_MAX(first.terms, second.terms),
                      first.size};
}

static interval poison(struct sf_precision *precision)
{
    precision->may_be_poison = true;
    return NOTHING;
}

/* Widens a step's result by its error. A denormal may be flushed. */
static interval finish(struct sf_precision *precision, interval x, double error, double magnitude, double ceiling)
{
    x.low -= error;
    x.high += error;
    if (!(farthest(x) < precision->largest))
        return poison(precision);
    if (precision->is_exact)
        magnitude = ceiling = farthest(x);
    if (!(magnitude < precision->largest && ceiling < precision->largest))
        return NOTHING;
    x.low = x.low > 0 && x.low < precision->smallest ? 0 : x.low;
    x.high = x.high < 0 && x.high > -precision->smallest ? 0 : x.high;
    x.magnitude = as_magnitude(fmax(magnitude, farthest(x)));
    x.ceiling = (float)fmax(fmax(ceiling, x.magnitude), 1);
    x.terms = precision->is_exact ? 1 : SF_MAX(x.terms, 1);
    x.size = (uint8_t)precision->size;
    return x;
}

/* The last place of a denormal does not shrink with it. */
static double denormal_error(const struct sf_precision *precision, interval x, double ulps)
{
    return farthest(x) != 0 && nearest(x) < precision->smallest ? ulps * precision->ulp * precision->smallest : 0;
}

/* The result of a function that no rearrangement reaches into. */
static interval approximation(struct sf_precision *precision, double first, double second, double ulps, double absolute)
{
    interval x = {fmin(first, second), fmax(first, second)};

    if (isnan(first) || isnan(second))
        return poison(precision);
    x.low -= ulps * precision->ulp * fabs(x.low);
    x.high += ulps * precision->ulp * fabs(x.high);
    return finish(precision, x, absolute + denormal_error(precision, x, ulps), 0, 1);
}

interval sf_interval_round(struct sf_precision *precision, interval x)
{
    if (!x.size)
        return NOTHING;

    /* The arithmetic before a conversion may move past it. */
    double error =
        precision->ulp * farthest(x) + (nearest(x) < precision->smallest ? precision->smallest * precision->ulp : 0);

    return finish(precision, x, error, x.magnitude, x.ceiling);
}

/* Where no terms cancel, no arrangement changes the sign. */
static interval keep_sign(interval x, interval y, interval unrounded, interval rounded)
{
    const double slack = 1 + 0x1p-20;

    if (x.magnitude <= farthest(x) * slack && y.magnitude <= farthest(y) * slack &&
        rounded.magnitude <= farthest(rounded) * slack) {
        rounded.low = unrounded.low >= 0 ? fmax(rounded.low, 0) : rounded.low;
        rounded.high = unrounded.high <= 0 ? fmin(rounded.high, 0) : rounded.high;
    }
    return rounded;
}

static interval negate(interval x)
{
    return (interval){-x.high, -x.low, x.magnitude, x.ceiling, x.terms, x.size};
}

interval sf_interval_add(struct sf_precision *precision, interval x, interval y)
{
    if (!x.size || !y.size)
        return NOTHING;

    interval sum = {x.low + y.low, x.high + y.high, .terms = (uint8_t)SF_MIN(x.terms + y.terms, UINT8_MAX)};
    /* A sum of n terms in any order is off by n - 1 roundings of their magnitude. Each side has paid for its own. */
    double weight = precision->is_exact ? farthest(sum) : (double)y.terms * x.magnitude + (double)x.terms * y.magnitude;

    return keep_sign(x, y, sum,
                     finish(precision, sum, precision->ulp * weight, (double)x.magnitude + y.magnitude,
                            fmaxf(x.ceiling, y.ceiling)));
}

interval sf_interval_subtract(struct sf_precision *precision, interval x, interval y)
{
    return sf_interval_add(precision, x, negate(y));
}

static interval scale(struct sf_precision *precision, interval x, interval y, double ulps)
{
    const double corners[] = {x.low * y.low, x.low * y.high, x.high * y.low, x.high * y.high};
    interval product = {fmin(fmin(corners[0], corners[1]), fmin(corners[2], corners[3])),
                        fmax(fmax(corners[0], corners[1]), fmax(corners[2], corners[3]))};
    double magnitude = (double)x.magnitude * y.magnitude, ceiling = (double)x.ceiling * y.ceiling;
    double error = ulps * precision->ulp * (precision->is_exact ? farthest(product) : magnitude);

    if (!x.size || !y.size)
        return NOTHING;
    error += denormal_error(precision, product, ulps);
    /* Some partial product may be flushed, which loses at most this. */
    if (!precision->is_exact && magnitude != 0 && nearest(product) < precision->smallest * ceiling)
        error += fmin(precision->smallest * ceiling, magnitude);
    return keep_sign(x, y, product, finish(precision, product, error, magnitude, ceiling));
}

interval sf_interval_multiply(struct sf_precision *precision, interval x, interval y)
{
    return scale(precision, x, y, 1);
}

static interval divide(struct sf_precision *precision, interval x, interval y)
{
    if (!y.size || nearest(y) < precision->smallest)
        return poison(precision);
    return scale(precision, x, sf_interval(precision, 1 / y.high, 1 / y.low), 2.5);
}

static interval point(const struct sf_precision *precision, double value)
{
    return sf_interval(precision, value, value);
}

/* For a function that never falls, and has no error of its own. */
static interval stepwise(struct sf_precision *precision, interval x, double (*function)(double))
{
    return x.size ? sf_interval(precision, function(x.low), function(x.high)) : NOTHING;
}

static interval choose(interval x, interval y, bool greater)
{
    if (x.size && y.size && (x.high < y.low || y.high < x.low))
        return (x.low > y.low) == greater ? x : y;

    interval both = sf_interval_hull(x, y);

    both.low = greater ? fmax(x.low, y.low) : both.low;
    both.high = greater ? both.high : fmin(x.high, y.high);
    return both;
}

static interval clamp(struct sf_precision *precision, const interval in[3])
{
    if (!in[1].size || !in[2].size || in[1].high > in[2].low)
        return poison(precision);
    /* An unknown value may be a NaN, which clamps to anything. */
    return choose(choose(in[0], in[1], true), in[2], false);
}

static interval exponential(struct sf_precision *precision, interval x, double (*function)(double))
{
    double ulps = (precision->is_half ? 1 : 3) + 2 * farthest(x);

    if (!x.size)
        return poison(precision);

    interval result = approximation(precision, function(x.low), function(x.high), ulps, 0);

    result.low = fmax(result.low, 0);
    return result;
}

static interval logarithm(struct sf_precision *precision, interval x, double (*function)(double))
{
    double absolute = precision->is_half ? 0x1p-7 : 0x1p-21;

    if (!x.size || x.low < precision->smallest)
        return poison(precision);
    return approximation(precision, function(x.low), function(x.high), x.low < 0.5 || x.high > 2 ? 3 : 0,
                         x.high >= 0.5 && x.low <= 2 ? absolute : 0);
}

static interval power(struct sf_precision *precision, interval x, interval y)
{
    /* The logarithm of 0 is infinite, but the power is defined. */
    bool may_be_zero = x.size && x.low >= 0 && x.low < precision->smallest && y.size && y.low > 0;

    if (may_be_zero && x.high == 0)
        return x;
    if (may_be_zero)
        x = sf_interval(precision, fmax(x.high, precision->smallest), fmax(x.high, precision->smallest));

    interval result = exponential(precision, sf_interval_multiply(precision, y, logarithm(precision, x, log2)), exp2);

    result.low = may_be_zero ? 0 : result.low;
    return result;
}

static interval inverse_root(struct sf_precision *precision, interval x)
{
    if (!x.size || x.low < precision->smallest)
        return poison(precision);
    return approximation(precision, 1 / sqrt(x.low), 1 / sqrt(x.high), 2, 0);
}

/* As precise as 1 / inversesqrt(x). */
static interval root(struct sf_precision *precision, interval x)
{
    if (!x.size || x.low < 0)
        return poison(precision);
    return approximation(precision, x.low < precision->smallest ? 0 : sqrt(x.low), sqrt(x.high), 2 + 2.5, 0);
}

/* Vulkan bounds these only within one turn. */
static interval wave(struct sf_precision *precision, interval x, double phase)
{
    double first = sin(x.low + phase), second = sin(x.high + phase);
    double low = fmin(first, second), high = fmax(first, second);

    if (!x.size || farthest(x) > PI)
        return NOTHING;
    for (int quarter = -1; quarter <= 3; quarter += 2) {
        if (x.low + phase <= quarter * PI / 2 && x.high + phase >= quarter * PI / 2) {
            low = quarter == 1 ? low : -1;
            high = quarter == 1 ? 1 : high;
        }
    }
    return approximation(precision, low, high, 0, precision->is_half ? 0x1p-7 : 0x1p-11);
}

static interval angle(struct sf_precision *precision, interval y, interval x)
{
    if (!x.size || !y.size || (nearest(x) < precision->smallest && nearest(y) < precision->smallest))
        return poison(precision);
    /* The angle jumps across the negative x axis. */
    if (nearest(y) < precision->smallest && x.low < 0)
        return approximation(precision, -PI, PI, precision->is_half ? 5 : 4096, 0);

    const double corners[] = {atan2(y.low, x.low), atan2(y.low, x.high), atan2(y.high, x.low), atan2(y.high, x.high)};

    return approximation(precision, fmin(fmin(corners[0], corners[1]), fmin(corners[2], corners[3])),
                         fmax(fmax(corners[0], corners[1]), fmax(corners[2], corners[3])),
                         precision->is_half ? 5 : 4096, 0);
}

/* The square root of x * x + `offset`, with the square negated if `sign` is. */
static interval root_of_square(struct sf_precision *precision, interval x, double sign, double offset)
{
    interval square = sf_interval_multiply(precision, x, x);

    return root(precision, sf_interval_add(precision, sign < 0 ? negate(square) : square, point(precision, offset)));
}

static interval hyperbolic(struct sf_precision *precision, interval x, double sign)
{
    interval rising = exponential(precision, x, exp), falling = exponential(precision, negate(x), exp);

    return sf_interval_multiply(precision, sf_interval_add(precision, rising, sign < 0 ? negate(falling) : falling),
                                point(precision, 0.5));
}

static interval remainder_by(struct sf_precision *precision, interval x, interval y, double (*to_whole)(double))
{
    return sf_interval_subtract(
        precision, x, sf_interval_multiply(precision, y, stepwise(precision, divide(precision, x, y), to_whole)));
}

static interval fraction(struct sf_precision *precision, interval x)
{
    if (x.size && floor(x.low) != floor(x.high))
        return sf_interval(precision, 0, 1);
    return sf_interval_subtract(precision, x, stepwise(precision, x, floor));
}

static interval absolute(interval x)
{
    return (interval){nearest(x), farthest(x), x.magnitude, x.ceiling, x.terms, x.size};
}

static double sign_of(double value)
{
    return (value > 0) - (value < 0);
}

/* The formulas are those that Vulkan says each function inherits its precision from. */
static interval apply_formula(struct sf_precision *p, enum sf_ir_op op, interval x)
{
    interval one = point(p, 1);

    /* clang-format off */
    switch (op) {
    case SF_IR_OP_FTAN:   return divide(p, wave(p, x, 0), wave(p, x, PI / 2));
    case SF_IR_OP_FASIN:  return angle(p, x, root_of_square(p, x, -1, 1));
    case SF_IR_OP_FACOS:  return angle(p, root_of_square(p, x, -1, 1), x);
    case SF_IR_OP_FSINH:  return hyperbolic(p, x, -1);
    case SF_IR_OP_FCOSH:  return hyperbolic(p, x, 1);
    case SF_IR_OP_FTANH:  return divide(p, hyperbolic(p, x, -1), hyperbolic(p, x, 1));
    case SF_IR_OP_FASINH: return logarithm(p, sf_interval_add(p, x, root_of_square(p, x, 1, 1)), log);
    case SF_IR_OP_FACOSH: return logarithm(p, sf_interval_add(p, x, root_of_square(p, x, 1, -1)), log);
    case SF_IR_OP_FATANH:
        x = divide(p, sf_interval_add(p, one, x), sf_interval_subtract(p, one, x));
        return sf_interval_multiply(p, logarithm(p, x, log), point(p, 0.5));
    default:              return NOTHING;
    }
    /* clang-format on */
}

interval sf_interval_apply(struct sf_precision *precision, enum sf_ir_op op, const interval operands[3])
{
    struct sf_precision *p = precision;
    interval x = operands[0], y = operands[1], z = operands[2];

    /* NoContraction binds only the basic operations. */
    p->is_exact &= op == SF_IR_OP_FADD || op == SF_IR_OP_FSUB || op == SF_IR_OP_FMUL;
    /* clang-format off */
    switch (op) {
    case SF_IR_OP_FMOV:        return x;
    case SF_IR_OP_FNEG:        return negate(x);
    case SF_IR_OP_FABS:        return absolute(x);
    case SF_IR_OP_FSIGN:       return stepwise(p, x, sign_of);
    case SF_IR_OP_FFLOOR:      return stepwise(p, x, floor);
    case SF_IR_OP_FCEIL:       return stepwise(p, x, ceil);
    case SF_IR_OP_FTRUNC:      return stepwise(p, x, trunc);
    case SF_IR_OP_FROUND_EVEN: return stepwise(p, x, nearbyint);
    case SF_IR_OP_FROUND:      return x.size ? sf_interval(p, ceil(x.low - 0.5), floor(x.high + 0.5)) : NOTHING;
    case SF_IR_OP_FFRACT:      return fraction(p, x);
    case SF_IR_OP_FADD:        return sf_interval_add(p, x, y);
    case SF_IR_OP_FSUB:        return sf_interval_subtract(p, x, y);
    case SF_IR_OP_FMUL:        return sf_interval_multiply(p, x, y);
    case SF_IR_OP_FMIN:
    case SF_IR_OP_FNMIN:       return choose(x, y, false);
    case SF_IR_OP_FMAX:
    case SF_IR_OP_FNMAX:       return choose(x, y, true);
    case SF_IR_OP_FFMA:        return sf_interval_add(p, sf_interval_multiply(p, x, y), z);
    case SF_IR_OP_FCLAMP:      return clamp(p, operands);
    case SF_IR_OP_FLRP:
        x = sf_interval_multiply(p, x, sf_interval_subtract(p, point(p, 1), z));
        return sf_interval_add(p, x, sf_interval_multiply(p, y, z));
    case SF_IR_OP_FDIV:        return divide(p, x, y);
    case SF_IR_OP_FREM:        return remainder_by(p, x, y, trunc);
    case SF_IR_OP_FMOD:        return remainder_by(p, x, y, floor);
    case SF_IR_OP_FPOW:        return power(p, x, y);
    case SF_IR_OP_FSQRT:       return root(p, x);
    case SF_IR_OP_FRSQ:        return inverse_root(p, x);
    case SF_IR_OP_FEXP:        return exponential(p, x, exp);
    case SF_IR_OP_FEXP2:       return exponential(p, x, exp2);
    case SF_IR_OP_FLOG:        return logarithm(p, x, log);
    case SF_IR_OP_FLOG2:       return logarithm(p, x, log2);
    case SF_IR_OP_FSIN:        return wave(p, x, 0);
    case SF_IR_OP_FCOS:        return wave(p, x, PI / 2);
    case SF_IR_OP_FATAN:       return angle(p, x, point(p, 1));
    case SF_IR_OP_FATAN2:      return angle(p, x, y);
    default:                   return apply_formula(p, op, x);
    }
    /* clang-format on */
}
