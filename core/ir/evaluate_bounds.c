/* The second opinion on a float operation. evaluate_float.c knows when a result is exact; where it is not, this gives
 * it an interval, and decides the comparisons and conversions that an interval can. An exact result keeps one too, for
 * the magnitude of the terms that made it. */
#include <math.h>

#include "core/base/floats.h"
#include "core/ir/evaluate_private.h"
#include "core/ir/interval.h"

static bool is_exact(const struct sf_ir_scalar *scalar, unsigned bit_size)
{
    uint64_t sign = (uint64_t)1 << (bit_size - 1), open = scalar->open & sf_bit_mask(bit_size);

    return !open || (open == sign && !(scalar->bits & ~sign));
}

bool sf_ir_interval_of(const struct sf_ir_scalar *scalar, unsigned bit_size, struct sf_ir_interval *interval)
{
    bool has_interval = scalar->interval.size == bit_size;

    *interval = has_interval ? scalar->interval : (struct sf_ir_interval){0};
    if (is_exact(scalar, bit_size)) {
        double value = sf_float_value(scalar->bits, bit_size);

        if (!has_interval)
            *interval = sf_interval(&(struct sf_precision){bit_size}, value, value);
        interval->low = interval->high = value;
    }
    return interval->size;
}

/* An operand that is a denormal may be flushed, and a relaxed one may be cut first. */
static struct sf_ir_interval read_operand(struct sf_precision *precision, const struct sf_ir_scalar *scalar)
{
    struct sf_ir_interval x;

    if (!sf_ir_interval_of(scalar, precision->size, &x))
        return x;
    if (precision->is_half && precision->size == 32 &&
        (x.low != x.high || sf_float_value(sf_float_bits(x.low, 16), 16) != x.low))
        x = sf_interval_round(precision, x);
    x.low = x.low > 0 && x.low < precision->smallest ? 0 : x.low;
    x.high = x.high < 0 && x.high > -precision->smallest ? 0 : x.high;
    return x;
}

static void attach(struct sf_ir_scalar *result, struct sf_ir_interval x, unsigned bit_size)
{
    uint64_t bits = sf_float_bits(x.low, bit_size);

    x.size = x.size ? (uint8_t)bit_size : 0;
    result->interval = x;
    if (!x.size || is_exact(result, bit_size))
        return;
    if (x.low == x.high && sf_float_value(bits, bit_size) == x.low) {
        result->bits = bits;
        result->open = x.low == 0 ? (uint64_t)1 << (bit_size - 1) : 0;
        /* The exact analysis has lost track of how it was made. */
        result->history = x.magnitude > fabs(x.low) * (1 + 0x1p-20) ? SF_IR_LOST_HISTORY : (struct sf_ir_history){0};
    }
}

struct sf_ir_scalar sf_ir_between(double low, double high, unsigned bit_size)
{
    struct sf_ir_scalar scalar = {sf_float_bits(low / 2 + high / 2, bit_size), sf_bit_mask(bit_size)};

    attach(&scalar, sf_interval(&(struct sf_precision){bit_size}, low, high), bit_size);
    return scalar;
}

struct sf_ir_scalar sf_ir_either(const struct sf_ir_scalar *first, const struct sf_ir_scalar *second, unsigned bit_size)
{
    struct sf_ir_scalar both = {second->bits, first->open | second->open, second->history,
                                first->undefined || second->undefined, first->is_free && second->is_free};
    unsigned size = bit_size ? bit_size : SF_MAX(first->interval.size, second->interval.size);
    struct sf_ir_interval intervals[2];

    if (first->bits != second->bits)
        both.open = bit_size ? sf_bit_mask(bit_size) : UINT64_MAX;
    if (first->history.span != second->history.span || first->history.quantum != second->history.quantum ||
        first->history.above != second->history.above || first->history.below != second->history.below)
        both.history = SF_IR_LOST_HISTORY;
    /* Bits have no type, so this says only where the value lies if it is read as a float of that size. */
    size = size ? size : 32;
    if (size >= 16 && !both.undefined && (both.open || first->interval.size || second->interval.size) &&
        !((first->bits | second->bits) & ~sf_bit_mask(size)) && sf_ir_interval_of(first, size, &intervals[0]) &&
        sf_ir_interval_of(second, size, &intervals[1]))
        both.interval = sf_interval_hull(intervals[0], intervals[1]);
    return both;
}

static void decide(struct sf_ir_scalar *result, uint64_t bits)
{
    *result = (struct sf_ir_scalar){bits};
}

/* Terms may move from one side to the other, so it goes by their difference. */
static void bound_comparison(struct sf_precision *precision, enum sf_ir_op op, const struct sf_ir_interval in[3],
                             struct sf_ir_scalar *result)
{
    if (op == SF_IR_OP_FISNAN || op == SF_IR_OP_FISINF) {
        if (in[0].size)
            decide(result, 0);
        return;
    }

    struct sf_ir_interval difference = sf_interval_subtract(precision, in[0], in[1]);
    bool is_less = difference.high < 0;

    if (difference.size && (is_less || difference.low > 0))
        decide(result, op == SF_IR_OP_FNEU || (op != SF_IR_OP_FEQ && is_less == (op == SF_IR_OP_FLT)) ? UINT32_MAX : 0);
}

static void bound_integer(const struct sf_ir_op_info *info, struct sf_ir_interval x, struct sf_ir_scalar *result)
{
    unsigned size = info->result_type & SF_IR_SIZE_MASK;
    bool is_signed = (info->result_type & SF_IR_BASE_MASK) == SF_IR_INT;
    double low = trunc(x.low), high = trunc(x.high), limit = ldexp(1, (int)size - is_signed);

    if (!x.size || high >= limit || low < (is_signed ? -limit : 0))
        result->undefined = true;
    else if (low == high)
        decide(result, (is_signed ? (uint64_t)(int64_t)low : (uint64_t)low) & sf_bit_mask(size));
}

static struct sf_ir_interval of_integer(const struct sf_ir_operation *operation, const struct sf_ir_scalar *source,
                                        struct sf_precision *to)
{
    bool is_signed = (sf_ir_ops[operation->op].source_types[0] & SF_IR_BASE_MASK) == SF_IR_INT;
    double value = is_signed ? (double)sf_sign_extend(source->bits, operation->bit_size) : (double)source->bits;

    return source->open ? (struct sf_ir_interval){0} : sf_interval_round(to, sf_interval(to, value, value));
}

static struct sf_ir_interval bound_value(const struct sf_ir_operation *operation, struct sf_precision *from,
                                         struct sf_precision *to, const struct sf_ir_interval in[3],
                                         const struct sf_ir_scalar *second)
{
    struct sf_precision half = sf_precision_of(16, 0);
    struct sf_ir_interval x = in[0];

    if (operation->op == SF_IR_OP_LDEXP) {
        double factor = ldexp(1, (int)SF_MAX(SF_MIN(sf_sign_extend(second->bits, 32), 1024), -1024));
        bool is_normal = !second->open && factor >= to->smallest && factor < to->largest;

        to->may_be_poison |= !is_normal;
        return is_normal ? sf_interval_multiply(to, x, sf_interval(to, factor, factor)) : (struct sf_ir_interval){0};
    }
    if (operation->op == SF_IR_OP_FQUANTIZE16)
        return sf_interval_round(&half, x);
    /* A widening may take in the arithmetic before it, which then is only more precise. */
    if (to->size != from->size)
        return to->size < from->size || to->is_half ? sf_interval_round(to, x) : x;
    return sf_interval_apply(to, operation->op, in);
}

/* An operand that is surely outside a function's domain leaves the result to the implementation. */
static bool leaves_domain(enum sf_ir_op op, const struct sf_ir_interval in[3])
{
    bool needs_positive = op == SF_IR_OP_FSQRT || op == SF_IR_OP_FRSQ || op == SF_IR_OP_FLOG || op == SF_IR_OP_FLOG2 ||
                          op == SF_IR_OP_FPOW;

    return in[0].size && needs_positive && in[0].high < 0;
}

static void bound_component(const struct sf_ir_operation *operation, const struct sf_ir_vector *sources,
                            unsigned component, struct sf_ir_scalar *result)
{
    const struct sf_ir_op_info *info = &sf_ir_ops[operation->op];
    unsigned result_base = info->result_type & SF_IR_BASE_MASK, size = sf_ir_operand_size(operation, info->result_type);
    struct sf_precision from = sf_precision_of(operation->bit_size, operation->flags);
    struct sf_precision to = sf_precision_of(size, operation->flags);
    struct sf_ir_interval in[3] = {0};
    bool is_special = false;

    for (unsigned i = 0; i < info->source_count && info->source_types[i] == SF_IR_FLOAT; i++) {
        in[i] = read_operand(&from, &sources[i].at[component]);
        is_special |= !in[i].size && !isfinite(sf_float_value(sources[i].at[component].bits, from.size));
    }
    if (result_base == SF_IR_FLOAT) {
        struct sf_ir_interval x = info->source_types[0] == SF_IR_FLOAT
                                      ? bound_value(operation, &from, &to, in, &sources[1].at[component])
                                      : of_integer(operation, &sources[0].at[component], &to);

        attach(result, operation->flags & SF_IR_SATURATE ? (struct sf_ir_interval){0} : x, size);
        result->is_free = leaves_domain(operation->op, in);
    } else if (result->open && result_base == SF_IR_BOOL) {
        bound_comparison(&from, operation->op, in, result);
    } else if (result->open && operation->op != SF_IR_OP_FREXP_EXP) {
        bound_integer(info, in[0], result);
    }
    /* A compiler may take it that there are no infinities and NaNs, unless the shader asks for them. */
    if (!is_exact(result, size) && (to.may_be_poison || is_special))
        result->undefined = true;
}

static void bound_dot(const struct sf_ir_operation *operation, const struct sf_ir_vector *sources,
                      struct sf_ir_scalar *result)
{
    struct sf_precision precision = sf_precision_of(operation->bit_size, operation->flags & ~SF_IR_EXACT);
    struct sf_ir_interval sum = {0};

    for (unsigned i = 0; i < sf_ir_ops[operation->op].source_components; i++) {
        struct sf_ir_interval x = read_operand(&precision, &sources[0].at[i]),
                              y = read_operand(&precision, &sources[1].at[i]);
        struct sf_ir_interval term = sf_interval_multiply(&precision, x, y);

        sum = i ? sf_interval_add(&precision, sum, term) : term;
    }
    attach(result, sum, operation->bit_size);
    result->undefined |= precision.may_be_poison && !is_exact(result, operation->bit_size);
}

void sf_ir_bound_float(const struct sf_ir_operation *operation, const struct sf_ir_vector *sources,
                       struct sf_ir_vector *result)
{
    const struct sf_ir_op_info *info = &sf_ir_ops[operation->op];

    if (!info->source_components) {
        for (unsigned i = 0; i < operation->components; i++)
            bound_component(operation, sources, i, &result->at[i]);
    } else if (info->source_count == 2) {
        bound_dot(operation, sources, result->at);
    } else if (info->result_components > 1 && !sources[0].at[0].open && operation->op != SF_IR_OP_UNPACK_HALF_2X16) {
        /* A normalized field is unpacked by a division. */
        struct sf_precision precision = sf_precision_of(32, operation->flags);

        for (unsigned i = 0; i < info->result_components; i++) {
            double value = sf_float_value(result->at[i].bits, 32), error = 3 * precision.ulp * fabs(value);

            attach(&result->at[i], sf_interval(&precision, value - error, value + error), 32);
        }
    }
}
