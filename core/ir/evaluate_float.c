/* Operations with a float source or result, to the precision that Vulkan requires of each. */
#include <math.h>

#include "core/base/floats.h"
#include "core/ir/evaluate_private.h"
#include "core/ir/real.h"

/* Vulkan allows a division 2.5 units in the last place, and a square root that of dividing by an inverse one. */
enum { DIVISION_ULPS = 6, ROOT_ULPS = 16 };

/* The operations that must honour the preservation of denormals, infinities, NaNs and signed zeros. */
static bool honours_controls(enum sf_ir_op op)
{
    return op == SF_IR_OP_FMOV || op == SF_IR_OP_FNEG || op == SF_IR_OP_FADD || op == SF_IR_OP_FSUB ||
           op == SF_IR_OP_FMUL || (op >= SF_IR_OP_FEQ && op <= SF_IR_OP_FISINF) ||
           (op >= SF_IR_OP_F2F16 && op <= SF_IR_OP_F2F16_RTZ);
}

static struct sf_real_rules rules_for(const struct sf_ir_operation *operation, unsigned size)
{
    const struct sf_ir_float_controls *controls = &operation->controls;
    struct sf_real_rules rules = {size, (int)sf_float_mantissa_bits(size) + 1,
                                  size == 16   ? 15
                                  : size == 32 ? 127
                                               : 1023};

    if (operation->flags & SF_IR_RELAXED && size == 32) {
        rules.precision = 10;
        rules.max_exponent = 13;
    } else if (honours_controls(operation->op) && !(operation->flags & SF_IR_FAST_MATH)) {
        rules.specials = controls->preserve_specials & size;
        rules.denormals = controls->preserve_denormals & size;
        rules.exact = operation->flags & SF_IR_EXACT;
        rules.round_to_even = controls->round_to_even & size;
        rules.round_to_zero = controls->round_to_zero & size;
    }
    /* Loads, stores and bitcasts must not flush denormals. */
    rules.denormals |= operation->op == SF_IR_OP_FMOV && rules.precision > 10;
    if (operation->op == SF_IR_OP_F2F16_RTE || operation->op == SF_IR_OP_F2F16_RTZ) {
        rules.round_to_even = operation->op == SF_IR_OP_F2F16_RTE;
        rules.round_to_zero = !rules.round_to_even;
    }
    return rules;
}

static struct sf_real subtract(const struct sf_real_rules *rules, struct sf_real left, struct sf_real right)
{
    right.value = -right.value;
    return sf_real_add(rules, left, right);
}

static struct sf_real choose(struct sf_real left, struct sf_real right, bool greater)
{
    struct sf_real chosen =
        isnan(left.value) || (greater ? right.value > left.value : right.value < left.value) ? right : left;

    chosen.known = left.known && right.known;
    /* Of two equal values either may be taken, and only one may have a history. */
    if (left.value == right.value && sf_real_is_computed(right))
        chosen.history = sf_real_is_computed(left) ? SF_IR_LOST_HISTORY : right.history;
    return chosen;
}

static struct sf_real clamp(struct sf_real real, struct sf_real low, struct sf_real high)
{
    real.known &= low.value <= high.value;
    return choose(choose(real, low, true), high, false);
}

static bool is_plain(struct sf_real real)
{
    return real.known && !sf_real_is_computed(real);
}

/* The high bits of a close approximation are promised. Doubles need be no more precise than singles. */
static struct sf_real approximate(const struct sf_real_rules *rules, double value, bool bounded, uint64_t ulps)
{
    struct sf_real real = sf_real_of(value, false);

    if (bounded && fabs(value) > 0x1p-120 && fabs(value) < 0x1p120)
        real.ulps = rules->size == 64 ? ulps << 29 : ulps;
    return real;
}

/* Far enough from the limits that a reciprocal is a normal number. */
static bool is_moderate(const struct sf_real_rules *rules, struct sf_real real)
{
    double limit = rules->size == 16 ? 0x1p13 : 0x1p120;

    return is_plain(real) && fabs(real.value) < limit && fabs(real.value) > 1 / limit;
}

static struct sf_real divide(const struct sf_real_rules *rules, struct sf_real left, struct sf_real right)
{
    double quotient = right.value != 0 ? left.value / right.value : left.value * copysign(INFINITY, right.value);

    return approximate(rules, quotient, is_moderate(rules, left) && is_moderate(rules, right), DIVISION_ULPS);
}

static double modulo(double left, double right)
{
    double rest = fmod(left, right);

    return rest != 0 && (rest < 0) != (right < 0) ? rest + right : rest;
}

/* No bit of these is promised, only an interval. */
static double transcendental(enum sf_ir_op op, double first, double second)
{
    /* clang-format off */
    switch (op) {
    case SF_IR_OP_FREM:   return fmod(first, second);
    case SF_IR_OP_FMOD:   return modulo(first, second);
    case SF_IR_OP_FPOW:   return pow(first, second);
    case SF_IR_OP_FATAN2: return atan2(first, second);
    case SF_IR_OP_FEXP:   return exp(first);
    case SF_IR_OP_FEXP2:  return exp2(first);
    case SF_IR_OP_FLOG:   return log(first);
    case SF_IR_OP_FLOG2:  return log2(first);
    case SF_IR_OP_FSIN:   return sin(first);
    case SF_IR_OP_FCOS:   return cos(first);
    case SF_IR_OP_FTAN:   return tan(first);
    case SF_IR_OP_FASIN:  return asin(first);
    case SF_IR_OP_FACOS:  return acos(first);
    case SF_IR_OP_FATAN:  return atan(first);
    case SF_IR_OP_FSINH:  return sinh(first);
    case SF_IR_OP_FCOSH:  return cosh(first);
    case SF_IR_OP_FTANH:  return tanh(first);
    case SF_IR_OP_FASINH: return asinh(first);
    case SF_IR_OP_FACOSH: return acosh(first);
    case SF_IR_OP_FATANH: return atanh(first);
    default:              return 0; /* derivatives, which need neighbours */
    }
    /* clang-format on */
}

static struct sf_real quantize(struct sf_real real)
{
    double half = sf_float_value(sf_float_bits(real.value, 16), 16);

    if (fabs(real.value) < 0x1p-14)
        return sf_real_of(copysign(0, real.value), real.known && fabs(real.value) < 0x1p-15);
    real.known &= half == real.value;
    real.value = half;
    return real;
}

static struct sf_real scale(const struct sf_real_rules *rules, struct sf_real real, const struct sf_ir_scalar *power)
{
    int64_t exponent = sf_sign_extend(power->bits, 32);

    if (exponent > rules->max_exponent || exponent < 1 - rules->max_exponent)
        return sf_real_of(ldexp(real.value, (int)SF_MIN(SF_MAX(exponent, -4096), 4096)), false);
    return sf_real_multiply(rules, real, sf_real_of(ldexp(1, (int)exponent), !power->open));
}

/* x * (1 - a) + y * a. Its history covers x + a * (y - x) too, which has the same terms. */
static struct sf_real mix(const struct sf_real_rules *rules, const struct sf_real *in)
{
    struct sf_real from = sf_real_multiply(rules, in[0], subtract(rules, sf_real_of(1, true), in[2]));

    return sf_real_add(rules, from, sf_real_multiply(rules, in[1], in[2]));
}

/* The product of two singles or halves is an exact double, so only the sum rounds. */
static struct sf_real fuse(const struct sf_real_rules *rules, const struct sf_real *in)
{
    struct sf_real unfused = sf_real_add(rules, sf_real_multiply(rules, in[0], in[1]), in[2]);
    double product = in[0].value * in[1].value, sum = product + in[2].value, from_addend = sum - product;

    if (rules->size == 64 || !is_plain(in[0]) || !is_plain(in[1]) || !is_plain(in[2]))
        return unfused;
    return sf_real_round(rules, (struct sf_real){sum, isfinite(sum), true, .history = unfused.history},
                         (product - (sum - from_addend)) + (in[2].value - from_addend));
}

static struct sf_real float_operation(enum sf_ir_op op, const struct sf_real_rules *rules, struct sf_real *in)
{
    double first = in[0].value;
    bool known = in[0].known;
    int exponent;

    /* clang-format off */
    switch (op) {
    case SF_IR_OP_FMOV:        return in[0];
    case SF_IR_OP_FNEG:        return sf_real_negate(in[0]);
    case SF_IR_OP_FABS:        return signbit(first) ? sf_real_negate(in[0]) : in[0];
    case SF_IR_OP_FSIGN:       return sf_real_of(first > 0 ? 1 : first < 0 ? -1 : 0, known);
    case SF_IR_OP_FFLOOR:      return sf_real_of(floor(first), known);
    case SF_IR_OP_FCEIL:       return sf_real_of(ceil(first), known);
    case SF_IR_OP_FTRUNC:      return sf_real_of(trunc(first), known);
    case SF_IR_OP_FROUND:      return sf_real_of(nearbyint(first), known && fabs(first - trunc(first)) != 0.5);
    case SF_IR_OP_FROUND_EVEN: return sf_real_of(nearbyint(first), known);
    case SF_IR_OP_FFRACT:      return subtract(rules, in[0], sf_real_of(floor(first), known));
    case SF_IR_OP_FQUANTIZE16: return quantize(in[0]);
    case SF_IR_OP_FADD:        return sf_real_add(rules, in[0], in[1]);
    case SF_IR_OP_FSUB:        return subtract(rules, in[0], in[1]);
    case SF_IR_OP_FMUL:        return sf_real_multiply(rules, in[0], in[1]);
    case SF_IR_OP_FMIN:
    case SF_IR_OP_FNMIN:       return choose(in[0], in[1], false);
    case SF_IR_OP_FMAX:
    case SF_IR_OP_FNMAX:       return choose(in[0], in[1], true);
    case SF_IR_OP_FFMA:        return sf_real_add(rules, sf_real_multiply(rules, in[0], in[1]), in[2]);
    case SF_IR_OP_FCLAMP:      return clamp(in[0], in[1], in[2]);
    case SF_IR_OP_FLRP:        return mix(rules, in);
    case SF_IR_OP_FREXP_SIG:   return sf_real_of(frexp(first, &exponent), known);
    case SF_IR_OP_FDIV:        return divide(rules, in[0], in[1]);
    case SF_IR_OP_FSQRT:       return approximate(rules, sqrt(first), is_moderate(rules, in[0]), ROOT_ULPS);
    case SF_IR_OP_FRSQ:        return approximate(rules, pow(first, -0.5), is_moderate(rules, in[0]), ROOT_ULPS);
    default:                   return sf_real_of(transcendental(op, first, in[1].value), false);
    }
    /* clang-format on */
}

static struct sf_ir_scalar integer(uint64_t bits, unsigned size, bool known)
{
    return (struct sf_ir_scalar){bits & sf_bit_mask(size), known ? 0 : sf_bit_mask(size)};
}

static struct sf_ir_scalar compare(enum sf_ir_op op, const struct sf_real_rules *rules, const struct sf_real *in)
{
    double left = in[0].value, right = in[1].value;

    if (op == SF_IR_OP_FISNAN || op == SF_IR_OP_FISINF)
        return integer((op == SF_IR_OP_FISNAN ? isnan(left) : isinf(left)) ? UINT32_MAX : 0, 32, in[0].known);

    bool holds = op == SF_IR_OP_FEQ   ? left == right
                 : op == SF_IR_OP_FLT ? left < right
                 : op == SF_IR_OP_FGE ? left >= right
                                      : left != right;

    return integer(holds ? UINT32_MAX : 0, 32, sf_real_comparable(rules, in[0], in[1]));
}

static struct sf_ir_scalar to_integer(const struct sf_ir_op_info *info, struct sf_real real)
{
    unsigned size = info->result_type & SF_IR_SIZE_MASK;
    bool is_signed = (info->result_type & SF_IR_BASE_MASK) == SF_IR_INT;
    double whole = trunc(real.value), limit = ldexp(1, (int)size - is_signed);

    if (!(whole < limit && whole >= (is_signed ? -limit : 0)))
        return (struct sf_ir_scalar){.open = sf_bit_mask(size), .undefined = true, .is_free = real.known};
    return integer(is_signed ? (uint64_t)(int64_t)whole : (uint64_t)whole, size, real.known);
}

static struct sf_real from_integer(const struct sf_real_rules *rules, const struct sf_ir_scalar *source, unsigned size,
                                   bool is_signed)
{
    bool negative = is_signed && sf_sign_extend(source->bits, size) < 0;
    uint64_t magnitude = negative ? 0 - (uint64_t)sf_sign_extend(source->bits, size) : source->bits;
    double high = (double)(magnitude >> 32) * 0x1p32, low = (double)(magnitude & UINT32_MAX), sum = high + low;
    double error = low - (sum - high);

    return sf_real_round(rules, sf_real_of(negative ? -sum : sum, !source->open), negative ? -error : error);
}

static struct sf_ir_scalar write_result(const struct sf_ir_operation *operation, const struct sf_real_rules *rules,
                                        struct sf_real real)
{
    if (operation->flags & SF_IR_SATURATE) {
        real.ulps = 0;
        real.known &= isfinite(real.value);
        real.sign_open = true;
        real = clamp(real, (struct sf_real){0, true, true}, sf_real_of(1, true));
    }
    return sf_real_write(rules, real);
}

static struct sf_ir_scalar evaluate_component(const struct sf_ir_operation *operation, const struct sf_real_rules *from,
                                              const struct sf_real_rules *to, const struct sf_ir_vector *sources,
                                              unsigned component)
{
    const struct sf_ir_op_info *info = &sf_ir_ops[operation->op];
    unsigned source_base = info->source_types[0] & SF_IR_BASE_MASK, result_base = info->result_type & SF_IR_BASE_MASK;
    struct sf_real in[3] = {0};
    int exponent = 0;

    if (source_base != SF_IR_FLOAT) {
        in[0] = from_integer(to, &sources[0].at[component], operation->bit_size, source_base == SF_IR_INT);
        return write_result(operation, to, in[0]);
    }
    for (unsigned i = 0; i < info->source_count && info->source_types[i] == SF_IR_FLOAT; i++)
        in[i] = sf_real_read(from, &sources[i].at[component]);

    if (result_base == SF_IR_BOOL)
        return compare(operation->op, from, in);
    if (operation->op == SF_IR_OP_FREXP_EXP) {
        if (isfinite(in[0].value))
            (void)frexp(in[0].value, &exponent);
        return integer((uint64_t)exponent, 32, in[0].known);
    }
    if (result_base != SF_IR_FLOAT)
        return to_integer(info, in[0]);
    if (operation->flags & SF_IR_FUSED && operation->op == SF_IR_OP_FFMA)
        return write_result(operation, to, fuse(to, in));
    if (operation->op == SF_IR_OP_LDEXP)
        return write_result(operation, to, scale(to, in[0], &sources[1].at[component]));
    if (info->result_type == SF_IR_FLOAT)
        return write_result(operation, to, float_operation(operation->op, to, in));
    in[0].sign_open |= !from->specials;
    return write_result(operation, to, sf_real_round(to, in[0], 0));
}

static struct sf_real dot(const struct sf_real_rules *rules, const struct sf_ir_vector *sources, unsigned count)
{
    struct sf_real sum = {0};

    for (unsigned i = 0; i < count; i++) {
        struct sf_real term =
            sf_real_multiply(rules, sf_real_read(rules, &sources[0].at[i]), sf_real_read(rules, &sources[1].at[i]));

        sum = i ? sf_real_add(rules, sum, term) : term;
    }
    return sum;
}

/* A field of a packed word: a half, or a fraction of `unit`. */
struct field {
    unsigned size;
    double unit; /* 0 for a half */
    bool is_signed;
};

static struct field field_of(enum sf_ir_op op)
{
    const struct sf_ir_op_info *info = &sf_ir_ops[op];
    struct field field = {32 / (info->source_components * info->result_components)};

    field.is_signed = op == SF_IR_OP_PACK_SNORM_2X16 || op == SF_IR_OP_UNPACK_SNORM_2X16 ||
                      op == SF_IR_OP_PACK_SNORM_4X8 || op == SF_IR_OP_UNPACK_SNORM_4X8;
    if (op != SF_IR_OP_PACK_HALF_2X16 && op != SF_IR_OP_UNPACK_HALF_2X16)
        field.unit = (double)sf_bit_mask(field.size - field.is_signed);
    return field;
}

static struct sf_ir_scalar pack_field(const struct sf_ir_operation *operation, struct field field, struct sf_real real)
{
    if (field.unit == 0) {
        struct sf_real_rules half = rules_for(operation, 16);

        return sf_real_write(&half, real);
    }

    double scaled = fmin(fmax(real.value, field.is_signed ? -1 : 0), 1) * field.unit, whole = nearbyint(scaled);

    /* Near a half, the product's own rounding decides. */
    return integer((uint64_t)(int64_t)whole, field.size, real.known && fabs(scaled - whole) < 0.48);
}

static struct sf_real unpack_field(const struct sf_ir_operation *operation, struct field field,
                                   struct sf_ir_scalar part)
{
    struct sf_real_rules rules = rules_for(operation, field.unit == 0 ? 16 : 32);

    if (field.unit == 0)
        return sf_real_read(&rules, &part);

    double whole = field.is_signed ? (double)sf_sign_extend(part.bits, field.size) : (double)part.bits;

    return whole == 0 ? sf_real_of(0, !part.open)
                      : approximate(&rules, fmax(whole / field.unit, -1), !part.open, DIVISION_ULPS);
}

static void evaluate_packing(const struct sf_ir_operation *operation, const struct sf_ir_vector *source,
                             struct sf_ir_vector *result)
{
    struct sf_real_rules single = rules_for(operation, 32);
    struct field field = field_of(operation->op);
    uint64_t mask = sf_bit_mask(field.size);

    result->at[0] = (struct sf_ir_scalar){0};
    for (unsigned i = 0, shift = 0; shift < 32; i++, shift += field.size) {
        if (sf_ir_ops[operation->op].result_components == 1) {
            struct sf_ir_scalar part = pack_field(operation, field, sf_real_read(&single, &source->at[i]));

            result->at[0].bits |= part.bits << shift;
            result->at[0].open |= part.open << shift;
        } else {
            struct sf_ir_scalar part = {source->at[0].bits >> shift & mask, source->at[0].open >> shift & mask};

            result->at[i] = write_result(operation, &single, unpack_field(operation, field, part));
        }
    }
}

void sf_ir_evaluate_float(const struct sf_ir_operation *operation, const struct sf_ir_vector *sources,
                          struct sf_ir_vector *result)
{
    const struct sf_ir_op_info *info = &sf_ir_ops[operation->op];
    struct sf_real_rules from = rules_for(operation, operation->bit_size);
    struct sf_real_rules to = rules_for(operation, sf_ir_operand_size(operation, info->result_type));

    if (!info->source_components) {
        for (unsigned i = 0; i < operation->components; i++)
            result->at[i] = evaluate_component(operation, &from, &to, sources, i);
    } else if (info->source_count == 2) {
        result->at[0] = write_result(operation, &to, dot(&to, sources, info->source_components));
    } else {
        evaluate_packing(operation, sources, result);
    }
}
