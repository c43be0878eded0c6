/* Moves, integers and Booleans. A result with any unpromised operand is wholly unpromised, even `x & 0`, because
 * compilers treat such operands as poison. Only moves carry single open bits along. */
#include "core/ir/evaluate_private.h"

enum promise { PROMISED, OPEN, UNDEFINED };

/* One component of each source. */
struct operands {
    unsigned size;
    bool defines_remainders;
    uint64_t bits[SF_IR_MAX_SOURCES];
    int64_t left, right; /* the first two, sign-extended */
};

static uint64_t boolean(bool value)
{
    return value ? UINT32_MAX : 0;
}

static uint64_t unsigned_high_product(uint64_t a, uint64_t b, unsigned size)
{
    if (size < 64)
        return a * b >> size;

    uint64_t cross = (a >> 32) * (b & UINT32_MAX) + ((a & UINT32_MAX) * (b & UINT32_MAX) >> 32);
    uint64_t other_cross = (a & UINT32_MAX) * (b >> 32) + (cross & UINT32_MAX);

    return (a >> 32) * (b >> 32) + (cross >> 32) + (other_cross >> 32);
}

static uint64_t signed_high_product(const struct operands *in)
{
    return unsigned_high_product(in->bits[0], in->bits[1], in->size) - (in->left < 0 ? in->bits[1] : 0) -
           (in->right < 0 ? in->bits[0] : 0);
}

static uint64_t highest_bit(uint64_t bits)
{
    return bits ? 63 - (uint64_t)__builtin_clzll(bits) : UINT64_MAX;
}

static uint64_t reversed(uint64_t bits, unsigned size)
{
    uint64_t result = 0;

    for (unsigned i = 0; i < size; i++)
        result |= (bits >> i & 1) << (size - 1 - i);
    return result;
}

static enum promise divide_signed(enum sf_ir_op op, const struct operands *in, uint64_t *result)
{
    if (in->right == 0 || (in->right == -1 && in->bits[0] == (uint64_t)1 << (in->size - 1)))
        return UNDEFINED;

    int64_t remainder = in->left % in->right;

    if (op == SF_IR_OP_IMOD && remainder != 0 && (remainder < 0) != (in->right < 0))
        remainder += in->right;
    *result = (uint64_t)(op == SF_IR_OP_IDIV ? in->left / in->right : remainder);
    /* Without maintenance8, Vulkan leaves a remainder with a negative operand open, though SPIR-V defines it. */
    return op != SF_IR_OP_IDIV && !in->defines_remainders && (in->left < 0 || in->right < 0) ? OPEN : PROMISED;
}

static enum promise shift(enum sf_ir_op op, const struct operands *in, uint64_t *result)
{
    unsigned count = in->bits[1] & (in->size - 1);

    if (op == SF_IR_OP_ISHL)
        *result = in->bits[0] << count;
    else if (op == SF_IR_OP_USHR)
        *result = in->bits[0] >> count;
    else
        *result = (uint64_t)sf_sign_extend(in->bits[0] >> count, in->size - count);
    return in->bits[1] < in->size ? PROMISED : OPEN;
}

static enum promise bitfield(enum sf_ir_op op, const struct operands *in, uint64_t *result)
{
    unsigned first = op == SF_IR_OP_BITFIELD_INSERT ? 2 : 1;
    uint64_t offset = in->bits[first], count = in->bits[first + 1];

    if (offset + count > in->size)
        return OPEN;
    if (count == 0)
        *result = op == SF_IR_OP_BITFIELD_INSERT ? in->bits[0] : 0;
    else if (op == SF_IR_OP_BITFIELD_INSERT)
        *result = (in->bits[0] & ~(sf_bit_mask(count) << offset)) | (in->bits[1] & sf_bit_mask(count)) << offset;
    else if (op == SF_IR_OP_IBITFIELD_EXTRACT)
        *result = (uint64_t)sf_sign_extend(in->bits[0] >> offset, count);
    else
        *result = in->bits[0] >> offset & sf_bit_mask(count);
    return PROMISED;
}

/* The operations that are defined for all operands. */
static uint64_t total_operation(enum sf_ir_op op, const struct operands *in)
{
    uint64_t a = in->bits[0], b = in->bits[1];

    /* clang-format off */
    switch (op) {
    case SF_IR_OP_INEG:             return 0 - a;
    case SF_IR_OP_IABS:             return in->left < 0 ? 0 - a : a;
    case SF_IR_OP_ISIGN:            return in->left < 0 ? UINT64_MAX : a != 0;
    case SF_IR_OP_INOT:             return ~a;
    case SF_IR_OP_IADD:             return a + b;
    case SF_IR_OP_ISUB:             return a - b;
    case SF_IR_OP_IMUL:             return a * b;
    case SF_IR_OP_IMUL_HIGH:        return signed_high_product(in);
    case SF_IR_OP_UMUL_HIGH:        return unsigned_high_product(a, b, in->size);
    case SF_IR_OP_IMIN:             return in->left < in->right ? a : b;
    case SF_IR_OP_IMAX:             return in->left > in->right ? a : b;
    case SF_IR_OP_UMIN:             return SF_MIN(a, b);
    case SF_IR_OP_UMAX:             return SF_MAX(a, b);
    case SF_IR_OP_UADD_CARRY:       return ((a + b) & sf_bit_mask(in->size)) < a;
    case SF_IR_OP_USUB_BORROW:      return a < b;
    case SF_IR_OP_IAND:             return a & b;
    case SF_IR_OP_IOR:              return a | b;
    case SF_IR_OP_IXOR:             return a ^ b;
    case SF_IR_OP_IEQ:              return boolean(a == b);
    case SF_IR_OP_INE:              return boolean(a != b);
    case SF_IR_OP_ILT:              return boolean(in->left < in->right);
    case SF_IR_OP_IGE:              return boolean(in->left >= in->right);
    case SF_IR_OP_ULT:              return boolean(a < b);
    case SF_IR_OP_UGE:              return boolean(a >= b);
    case SF_IR_OP_BITFIELD_REVERSE: return reversed(a, in->size);
    case SF_IR_OP_BIT_COUNT:        return (uint64_t)__builtin_popcountll(a);
    case SF_IR_OP_FIND_LSB:         return highest_bit(a & (0 - a));
    case SF_IR_OP_UFIND_MSB:        return highest_bit(a);
    case SF_IR_OP_IFIND_MSB:        return highest_bit((uint64_t)(in->left < 0 ? ~in->left : in->left));
    case SF_IR_OP_I2I8:
    case SF_IR_OP_I2I16:
    case SF_IR_OP_I2I32:
    case SF_IR_OP_I2I64:            return (uint64_t)in->left;
    default:                        return a; /* u2u */
    }
    /* clang-format on */
}

static enum promise integer_operation(enum sf_ir_op op, const struct operands *in, uint64_t *result)
{
    uint64_t a = in->bits[0], b = in->bits[1], c = in->bits[2];

    switch (op) {
    case SF_IR_OP_IDIV:
    case SF_IR_OP_IREM:
    case SF_IR_OP_IMOD:
        return divide_signed(op, in, result);
    case SF_IR_OP_UDIV:
    case SF_IR_OP_UMOD:
        if (b == 0)
            return UNDEFINED;
        *result = op == SF_IR_OP_UDIV ? a / b : a % b;
        return PROMISED;
    case SF_IR_OP_ISHL:
    case SF_IR_OP_ISHR:
    case SF_IR_OP_USHR:
        return shift(op, in, result);
    case SF_IR_OP_BITFIELD_INSERT:
    case SF_IR_OP_IBITFIELD_EXTRACT:
    case SF_IR_OP_UBITFIELD_EXTRACT:
        return bitfield(op, in, result);
    case SF_IR_OP_ICLAMP:
        *result = (uint64_t)SF_MIN(SF_MAX(in->left, in->right), sf_sign_extend(c, in->size));
        return in->right <= sf_sign_extend(c, in->size) ? PROMISED : OPEN;
    case SF_IR_OP_UCLAMP:
        *result = SF_MIN(SF_MAX(a, b), c);
        return b <= c ? PROMISED : OPEN;
    case SF_IR_OP_INDEX_BELOW:
        *result = a;
        return a < b ? PROMISED : UNDEFINED;
    default:
        *result = total_operation(op, in);
        return PROMISED;
    }
}

static bool wraps(const struct sf_ir_operation *operation, const struct operands *in, uint64_t result)
{
    int64_t signed_result = sf_sign_extend(result, in->size);
    uint64_t a = in->bits[0], b = in->bits[1], mask = sf_bit_mask(in->size);
    bool as_signed = false, as_unsigned = false;

    if (operation->op == SF_IR_OP_IADD) {
        as_signed = (signed_result < in->left) != (in->right < 0);
        as_unsigned = result < a;
    } else if (operation->op == SF_IR_OP_ISUB) {
        as_signed = (signed_result > in->left) != (in->right < 0);
        as_unsigned = a < b;
    } else if (operation->op == SF_IR_OP_IMUL) {
        as_signed = (signed_high_product(in) & mask) != (signed_result < 0 ? mask : 0);
        as_unsigned = unsigned_high_product(a, b, in->size) != 0;
    } else if (operation->op == SF_IR_OP_ISHL && b < in->size) {
        as_signed = sf_sign_extend(result >> b, in->size - b) != in->left;
        as_unsigned = result >> b != a;
    } else if (operation->op == SF_IR_OP_INEG || operation->op == SF_IR_OP_IABS) {
        as_signed = a != 0 && result == a && in->left < 0;
        as_unsigned = a != 0;
    }
    return (as_signed && operation->flags & SF_IR_NO_SIGNED_WRAP) ||
           (as_unsigned && operation->flags & SF_IR_NO_UNSIGNED_WRAP);
}

/* An unknown divisor may be 0, an unknown dividend may overflow, and so may anything that promises not to. */
static bool may_be_undefined(const struct sf_ir_operation *operation, const struct operands *in, bool right_open)
{
    switch (operation->op) {
    case SF_IR_OP_IDIV:
    case SF_IR_OP_IREM:
    case SF_IR_OP_IMOD:
        return right_open || in->right == -1;
    case SF_IR_OP_UDIV:
    case SF_IR_OP_UMOD:
        return right_open;
    case SF_IR_OP_INDEX_BELOW:
        return true;
    default:
        return operation->flags & (SF_IR_NO_SIGNED_WRAP | SF_IR_NO_UNSIGNED_WRAP);
    }
}

static bool may_be_poison(enum sf_ir_op op, const struct sf_ir_vector *sources, unsigned component)
{
    switch (op) {
    case SF_IR_OP_ISHL:
    case SF_IR_OP_ISHR:
    case SF_IR_OP_USHR:
        return sources[1].at[component].open;
    case SF_IR_OP_IBITFIELD_EXTRACT:
    case SF_IR_OP_UBITFIELD_EXTRACT:
    case SF_IR_OP_ICLAMP:
    case SF_IR_OP_UCLAMP:
        return sources[1].at[component].open || sources[2].at[component].open;
    case SF_IR_OP_BITFIELD_INSERT:
        return sources[2].at[component].open || sources[3].at[component].open;
    default:
        return false;
    }
}

static bool evaluate_integer(const struct sf_ir_operation *operation, const struct sf_ir_vector *sources,
                             unsigned component, struct sf_ir_scalar *result)
{
    const struct sf_ir_op_info *info = &sf_ir_ops[operation->op];
    struct operands in = {sf_ir_operand_size(operation, info->source_types[0]), operation->defines_remainders};
    uint64_t mask = sf_bit_mask(sf_ir_operand_size(operation, info->result_type)), open = 0, bits = 0;
    bool computed_float = false, is_wild = false;

    for (unsigned i = 0; i < info->source_count; i++) {
        in.bits[i] = sources[i].at[component].bits;
        open |= sources[i].at[component].open;
        computed_float |= sources[i].at[component].history.span != 0;
        is_wild |= sources[i].at[component].is_wild;
    }
    in.left = sf_sign_extend(in.bits[0], in.size);
    in.right = sf_sign_extend(in.bits[1], in.size);

    enum promise promise = integer_operation(operation->op, &in, &bits);

    if (open && may_be_undefined(operation, &in, info->source_count > 1 && sources[1].at[component].open))
        promise = UNDEFINED;
    if (operation->flags & (SF_IR_NO_SIGNED_WRAP | SF_IR_NO_UNSIGNED_WRAP) && wraps(operation, &in, bits & mask))
        promise = UNDEFINED;
    *result =
        (struct sf_ir_scalar){bits & mask, open || promise != PROMISED ? mask : 0, .undefined = promise != PROMISED};
    /* Other values of an open operand may not do as well as its likely one. */
    result->undefined |= open && may_be_poison(operation->op, sources, component);
    result->is_wild = is_wild || (operation->op == SF_IR_OP_INDEX_BELOW && promise != PROMISED && !open);
    result->is_free = promise != PROMISED && !open && !result->is_wild;
    if (computed_float)
        result->history = SF_IR_LOST_HISTORY;
    return promise != UNDEFINED;
}

static void repack(const struct sf_ir_op_info *info, const struct sf_ir_vector *source, struct sf_ir_vector *result)
{
    unsigned from_size = info->source_types[0] & SF_IR_SIZE_MASK, to_size = info->result_type & SF_IR_SIZE_MASK;
    struct sf_ir_scalar whole = {0};

    for (unsigned i = 0; i < info->source_components; i++) {
        whole.bits |= source->at[i].bits << (i * from_size);
        whole.open |= source->at[i].open << (i * from_size);
        if (source->at[i].history.span != 0)
            whole.history = SF_IR_LOST_HISTORY;
    }
    for (unsigned i = 0; i < info->result_components; i++) {
        result->at[i] = (struct sf_ir_scalar){whole.bits >> (i * to_size) & sf_bit_mask(to_size),
                                              whole.open >> (i * to_size) & sf_bit_mask(to_size), whole.history};
    }
}

static struct sf_ir_scalar reduce_booleans(enum sf_ir_op op, const struct sf_ir_vector *source)
{
    unsigned count = sf_ir_ops[op].source_components, set = 0;
    bool any = op == SF_IR_OP_BANY2 || op == SF_IR_OP_BANY3 || op == SF_IR_OP_BANY4, open = false;

    for (unsigned i = 0; i < count; i++) {
        set += source->at[i].bits != 0;
        open |= source->at[i].open != 0;
    }
    return (struct sf_ir_scalar){boolean(any ? set != 0 : set == count), boolean(open)};
}

static void spoil(struct sf_ir_scalar *scalar, unsigned bit_size, bool poisons)
{
    scalar->open = sf_bit_mask(bit_size);
    scalar->interval.size = 0;
    scalar->undefined |= poisons;
}

static bool evaluate_bits(const struct sf_ir_operation *operation, const struct sf_ir_vector *sources,
                          struct sf_ir_vector *result)
{
    const struct sf_ir_op_info *info = &sf_ir_ops[operation->op];
    bool defined = true;

    if (info->source_components) {
        if (info->source_count > 1) {
            for (unsigned i = 0; i < info->source_count; i++)
                result->at[i] = sources[i].at[0];
        } else if ((info->result_type & SF_IR_BASE_MASK) == SF_IR_BOOL) {
            result->at[0] = reduce_booleans(operation->op, sources);
        } else {
            repack(info, sources, result);
        }
        return true;
    }
    for (unsigned i = 0; i < operation->components; i++) {
        if (operation->op == SF_IR_OP_MOV) {
            result->at[i] = sources[0].at[i];
        } else if (operation->op == SF_IR_OP_BCSEL) {
            unsigned likely = sources[0].at[i].bits ? 1 : 2;

            result->at[i] = sources[likely].at[i];
            if (sources[0].at[i].open)
                result->at[i] = sf_ir_either(&sources[3 - likely].at[i], &result->at[i], operation->bit_size);
            /* A poisoned condition poisons the result, even between equal values. */
            if (sources[0].at[i].undefined)
                spoil(&result->at[i], operation->bit_size, true);
        } else if (operation->op == SF_IR_OP_OPEN_IF) {
            result->at[i] = sources[0].at[i];
            if (sources[1].at[i].bits || sources[1].at[i].open)
                spoil(&result->at[i], operation->bit_size, true);
        } else {
            defined &= evaluate_integer(operation, sources, i, &result->at[i]);
        }
    }
    return defined;
}

static bool is_float(uint8_t type)
{
    return (type & SF_IR_BASE_MASK) == SF_IR_FLOAT;
}

/* Values carry no sign, so only what both 16-bit readings agree on survives relaxed precision. */
static bool survives_16_bits(const struct sf_ir_operation *operation, uint8_t type, uint64_t bits)
{
    unsigned base = type & SF_IR_BASE_MASK;

    return base == SF_IR_FLOAT || base == SF_IR_BOOL || sf_ir_operand_size(operation, type) != 32 || bits <= INT16_MAX;
}

static bool depends_on_width(enum sf_ir_op op, const struct sf_ir_vector *sources, unsigned component)
{
    switch (op) {
    case SF_IR_OP_ISHL:
    case SF_IR_OP_ISHR:
    case SF_IR_OP_USHR:
        return sources[1].at[component].bits >= 16;
    case SF_IR_OP_IMUL_HIGH:
    case SF_IR_OP_UMUL_HIGH:
    case SF_IR_OP_BITFIELD_INSERT:
    case SF_IR_OP_IBITFIELD_EXTRACT:
    case SF_IR_OP_UBITFIELD_EXTRACT:
        return true;
    default:
        return false;
    }
}

static void relax_integers(const struct sf_ir_operation *operation, const struct sf_ir_vector *sources,
                           struct sf_ir_vector *result)
{
    const struct sf_ir_op_info *info = &sf_ir_ops[operation->op];

    for (unsigned i = 0; i < (info->result_components ? info->result_components : operation->components); i++) {
        bool survives = survives_16_bits(operation, info->result_type, result->at[i].bits) &&
                        !depends_on_width(operation->op, sources, i);

        for (unsigned source = 0; source < info->source_count; source++) {
            survives &= survives_16_bits(operation, info->source_types[source],
                                         sources[source].at[info->source_components ? 0 : i].bits);
        }
        if (!survives)
            spoil(&result->at[i], sf_ir_operand_size(operation, info->result_type), false);
    }
}

static void spread_undefined(const struct sf_ir_op_info *info, const struct sf_ir_vector *sources, unsigned component,
                             struct sf_ir_scalar *result)
{
    for (unsigned source = 0; source < info->source_count; source++) {
        for (unsigned i = 0; i < SF_MAX(info->source_components, 1); i++)
            result->undefined |= sources[source].at[info->source_components ? i : component].undefined;
    }
}

/* These carry each component's own poison along. */
static bool is_move(enum sf_ir_op op)
{
    return op <= SF_IR_OP_BCSEL;
}

bool sf_ir_evaluate(const struct sf_ir_operation *operation, const struct sf_ir_vector *sources,
                    struct sf_ir_vector *result)
{
    const struct sf_ir_op_info *info = &sf_ir_ops[operation->op];
    bool defined = true;

    if (is_float(info->result_type) || is_float(info->source_types[0])) {
        sf_ir_evaluate_float(operation, sources, result);
        sf_ir_bound_float(operation, sources, result);
    } else {
        defined = evaluate_bits(operation, sources, result);
    }
    if (operation->flags & SF_IR_RELAXED)
        relax_integers(operation, sources, result);
    for (unsigned i = 0; i < (info->result_components ? info->result_components : operation->components); i++) {
        if (result->at[i].open && !is_move(operation->op))
            spread_undefined(info, sources, i, &result->at[i]);
    }
    return defined;
}
