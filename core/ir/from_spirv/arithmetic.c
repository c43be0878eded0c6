/* Arithmetic, bit, relational, conversion and derivative instructions on scalars and vectors. */
#include "core/ir/from_spirv/translator.h"

enum shape {
    NOT_LISTED,
    PLAIN,
    SWAPPED = 1 << 1,    /* the two operands change places */
    EITHER_WAY = 1 << 2, /* true if it holds as given or swapped */
    INVERTED = 1 << 3,
    RESIZED = 1 << 4 /* the IR's result has 32 bits, and SPIR-V's any width */
};

struct direct {
    uint16_t op;
    uint8_t shape;
};

#define ROW(opcode, ir_op, shape) [SPV_OP_##opcode] = {SF_IR_OP_##ir_op, shape}

/* clang-format off */
static const struct direct direct_rows[] = {
    ROW(QUANTIZE_TO_F16,            FQUANTIZE16,       PLAIN),
    ROW(S_NEGATE,                   INEG,              PLAIN),
    ROW(F_NEGATE,                   FNEG,              PLAIN),
    ROW(I_ADD,                      IADD,              PLAIN),
    ROW(F_ADD,                      FADD,              PLAIN),
    ROW(I_SUB,                      ISUB,              PLAIN),
    ROW(F_SUB,                      FSUB,              PLAIN),
    ROW(I_MUL,                      IMUL,              PLAIN),
    ROW(F_MUL,                      FMUL,              PLAIN),
    ROW(U_DIV,                      UDIV,              PLAIN),
    ROW(S_DIV,                      IDIV,              PLAIN),
    ROW(F_DIV,                      FDIV,              PLAIN),
    ROW(U_MOD,                      UMOD,              PLAIN),
    ROW(S_REM,                      IREM,              PLAIN),
    ROW(S_MOD,                      IMOD,              PLAIN),
    ROW(F_REM,                      FREM,              PLAIN),
    ROW(F_MOD,                      FMOD,              PLAIN),
    ROW(VECTOR_TIMES_SCALAR,        FMUL,              PLAIN),
    ROW(IS_NAN,                     FISNAN,            PLAIN),
    ROW(IS_INF,                     FISINF,            PLAIN),
    ROW(LOGICAL_EQUAL,              IEQ,               PLAIN),
    ROW(LOGICAL_NOT_EQUAL,          INE,               PLAIN),
    ROW(LOGICAL_OR,                 IOR,               PLAIN),
    ROW(LOGICAL_AND,                IAND,              PLAIN),
    ROW(LOGICAL_NOT,                INOT,              PLAIN),
    ROW(I_EQUAL,                    IEQ,               PLAIN),
    ROW(I_NOT_EQUAL,                INE,               PLAIN),
    ROW(U_GREATER_THAN,             ULT,               SWAPPED),
    ROW(S_GREATER_THAN,             ILT,               SWAPPED),
    ROW(U_GREATER_THAN_EQUAL,       UGE,               PLAIN),
    ROW(S_GREATER_THAN_EQUAL,       IGE,               PLAIN),
    ROW(U_LESS_THAN,                ULT,               PLAIN),
    ROW(S_LESS_THAN,                ILT,               PLAIN),
    ROW(U_LESS_THAN_EQUAL,          UGE,               SWAPPED),
    ROW(S_LESS_THAN_EQUAL,          IGE,               SWAPPED),
    ROW(F_ORD_EQUAL,                FEQ,               PLAIN),
    ROW(F_UNORD_EQUAL,              FLT,               EITHER_WAY | INVERTED),
    ROW(F_ORD_NOT_EQUAL,            FLT,               EITHER_WAY),
    ROW(F_UNORD_NOT_EQUAL,          FNEU,              PLAIN),
    ROW(F_ORD_LESS_THAN,            FLT,               PLAIN),
    ROW(F_UNORD_LESS_THAN,          FGE,               INVERTED),
    ROW(F_ORD_GREATER_THAN,         FLT,               SWAPPED),
    ROW(F_UNORD_GREATER_THAN,       FGE,               SWAPPED | INVERTED),
    ROW(F_ORD_LESS_THAN_EQUAL,      FGE,               SWAPPED),
    ROW(F_UNORD_LESS_THAN_EQUAL,    FLT,               SWAPPED | INVERTED),
    ROW(F_ORD_GREATER_THAN_EQUAL,   FGE,               PLAIN),
    ROW(F_UNORD_GREATER_THAN_EQUAL, FLT,               INVERTED),
    ROW(SHIFT_RIGHT_LOGICAL,        USHR,              PLAIN),
    ROW(SHIFT_RIGHT_ARITHMETIC,     ISHR,              PLAIN),
    ROW(SHIFT_LEFT_LOGICAL,         ISHL,              PLAIN),
    ROW(BITWISE_OR,                 IOR,               PLAIN),
    ROW(BITWISE_XOR,                IXOR,              PLAIN),
    ROW(BITWISE_AND,                IAND,              PLAIN),
    ROW(NOT,                        INOT,              PLAIN),
    ROW(BIT_FIELD_INSERT,           BITFIELD_INSERT,   PLAIN),
    ROW(BIT_FIELD_S_EXTRACT,        IBITFIELD_EXTRACT, PLAIN),
    ROW(BIT_FIELD_U_EXTRACT,        UBITFIELD_EXTRACT, PLAIN),
    ROW(BIT_REVERSE,                BITFIELD_REVERSE,  PLAIN),
    ROW(BIT_COUNT,                  BIT_COUNT,         RESIZED),
    ROW(D_PDX,                      FDDX,              PLAIN),
    ROW(D_PDY,                      FDDY,              PLAIN),
    ROW(D_PDX_FINE,                 FDDX_FINE,         PLAIN),
    ROW(D_PDY_FINE,                 FDDY_FINE,         PLAIN),
    ROW(D_PDX_COARSE,               FDDX_COARSE,       PLAIN),
    ROW(D_PDY_COARSE,               FDDY_COARSE,       PLAIN),
};

static const struct {
    uint8_t wide, narrow;
    uint16_t pack, unpack;
} packings[] = {
    {16, 8,  SF_IR_OP_PACK_16_2X8,  SF_IR_OP_UNPACK_16_2X8},
    {32, 8,  SF_IR_OP_PACK_32_4X8,  SF_IR_OP_UNPACK_32_4X8},
    {32, 16, SF_IR_OP_PACK_32_2X16, SF_IR_OP_UNPACK_32_2X16},
    {64, 16, SF_IR_OP_PACK_64_4X16, SF_IR_OP_UNPACK_64_4X16},
    {64, 32, SF_IR_OP_PACK_64_2X32, SF_IR_OP_UNPACK_64_2X32},
};
/* clang-format on */

bool sf_ir_op_of_spirv(uint32_t opcode, enum sf_ir_op *op)
{
    if (opcode >= SF_COUNT(direct_rows) || direct_rows[opcode].shape != PLAIN)
        return false;
    *op = direct_rows[opcode].op;
    return true;
}

static struct sf_ir_value *unary(struct translator *self, enum sf_ir_op op, struct sf_ir_value *source)
{
    return sf_lower_alu(self, op, (struct sf_ir_value *[SF_IR_MAX_SOURCES]){source});
}

static struct sf_ir_value *lower_direct(struct translator *self, struct direct row)
{
    const struct sf_ir_op_info *info = &sf_ir_ops[row.op];
    struct sf_ir_value *sources[SF_IR_MAX_SOURCES] = {0};

    for (unsigned i = 0; i < info->source_count; i++) {
        sources[i] = sf_lower_source(self, row.shape & SWAPPED ? 1 - i : i);
        if (info->source_types[i] == (SF_IR_UINT | 32))
            sources[i] = sf_lower_to_word(self, sources[i], SF_IR_UINT);
    }

    struct sf_ir_value *result = sf_lower_alu(self, row.op, sources);
    struct sf_ir_value *reversed[SF_IR_MAX_SOURCES] = {sources[1], sources[0]};
    struct sf_ir_value *other_way = row.shape & EITHER_WAY ? sf_lower_alu(self, row.op, reversed) : NULL;

    /* What follows works on Booleans or counts, which the instruction's decorations do not concern. */
    if (row.shape != PLAIN)
        self->builder.alu_flags = 0;
    if (other_way)
        result = ALU(IOR, result, other_way);
    if (row.shape & INVERTED)
        result = ALU(INOT, result);
    return row.shape & RESIZED ? sf_lower_resize(self, result, SF_IR_UINT, sf_lower_result_shape(self)->bit_size)
                               : result;
}

static struct sf_ir_value *convert(struct translator *self, enum sf_ir_base from, enum sf_ir_base to)
{
    const struct decoration *rounding = sf_lower_decoration(self, self->inst->id, SPV_DECORATION_FP_ROUNDING_MODE);
    unsigned bit_size = sf_lower_result_shape(self)->bit_size;
    struct sf_ir_value *source = sf_lower_source(self, 0);

    if (to == SF_IR_FLOAT && bit_size == 8)
        sf_lower_malformed(self, "its result type is not a float");
    if (!rounding)
        return unary(self, sf_ir_conversion(from, to, bit_size), source);
    if (from != SF_IR_FLOAT || to != SF_IR_FLOAT || bit_size != 16 || rounding->value > SPV_FP_ROUNDING_MODE_RTZ)
        sf_lower_unsupported(self, "this use of FPRoundingMode");
    return rounding->value == SPV_FP_ROUNDING_MODE_RTE ? ALU(F2F16_RTE, source) : ALU(F2F16_RTZ, source);
}

static struct sf_ir_value *bitcast(struct translator *self)
{
    const struct sf_ir_type *to = sf_lower_result_shape(self);
    struct value *operand = sf_lower_operand(self, 0);
    struct sf_ir_value *source = sf_lower_ssa(self, operand), *parts[SF_IR_MAX_COMPONENTS];
    uint8_t channels[SF_IR_MAX_COMPONENTS] = {0};
    unsigned wide = SF_MAX(source->bit_size, to->bit_size), narrow = SF_MIN(source->bit_size, to->bit_size);
    unsigned ratio = wide / narrow, row = 0;

    if (source->components * source->bit_size != to->length * to->bit_size)
        sf_lower_malformed(self, "its operand and its result differ in size");
    /* Relaxed precision applies to the whole operand and the whole result, not to the pieces between. */
    if (self->builder.alu_flags & SF_IR_RELAXED)
        source = sf_lower_ssa(self, sf_lower_relax(self, operand));
    if (is_float(operand->type))
        source = ALU(FMOV, source);
    self->builder.alu_flags = 0;
    if (ratio == 1)
        return sf_ir_build_swizzle(&self->builder, source, (const uint8_t[]){0, 1, 2, 3}, source->components);
    while (packings[row].wide != wide || packings[row].narrow != narrow)
        row++;
    for (unsigned i = 0; i < to->length; i++) {
        if (to->bit_size == wide) {
            uint8_t swizzle[SF_IR_MAX_COMPONENTS] = {i * ratio, i * ratio + 1, i * ratio + 2, i * ratio + 3};

            parts[i] = unary(self, packings[row].pack, sf_ir_build_swizzle(&self->builder, source, swizzle, ratio));
        } else {
            channels[i] = i % ratio;
            parts[i] =
                i % ratio ? parts[i - 1] : unary(self, packings[row].unpack, sf_lower_channel(self, source, i / ratio));
        }
    }
    return sf_ir_build_vector(&self->builder, parts, channels, to->length);
}

static struct sf_ir_value *any_or_all(struct translator *self, bool all)
{
    static const uint16_t ops[SF_IR_MAX_COMPONENTS][2] = {{SF_IR_OP_MOV, SF_IR_OP_MOV},
                                                          {SF_IR_OP_BANY2, SF_IR_OP_BALL2},
                                                          {SF_IR_OP_BANY3, SF_IR_OP_BALL3},
                                                          {SF_IR_OP_BANY4, SF_IR_OP_BALL4}};
    struct sf_ir_value *source = sf_lower_source(self, 0);

    return unary(self, ops[source->components - 1][all], source);
}

static struct sf_ir_value *fwidth(struct translator *self, enum sf_ir_op along_x, enum sf_ir_op along_y)
{
    struct sf_ir_value *source = sf_lower_source(self, 0), *width = ALU(FABS, unary(self, along_x, source));

    return ALU(FADD, width, ALU(FABS, unary(self, along_y, source)));
}

static struct sf_ir_value *widened_factor(struct translator *self, uint32_t operand, enum sf_ir_base base,
                                          unsigned bit_size)
{
    struct sf_ir_value *factor = sf_lower_source(self, operand);

    return sf_lower_resize(self, factor->components == 1 ? ALU(UNPACK_32_4X8, factor) : factor, base, bit_size);
}

static struct sf_ir_value *integer_dot(struct translator *self, enum sf_ir_base first, enum sf_ir_base second)
{
    unsigned bit_size = sf_lower_result_shape(self)->bit_size;
    struct sf_ir_value *left = widened_factor(self, 0, first, bit_size);
    struct sf_ir_value *products = ALU(IMUL, left, widened_factor(self, 1, second, bit_size));
    struct sf_ir_value *sum = sf_lower_channel(self, products, 0);

    for (unsigned i = 1; i < products->components; i++)
        sum = ALU(IADD, sum, sf_lower_channel(self, products, i));
    return sum;
}

/* Only the last addition saturates; an overflow before it is undefined. */
static struct sf_ir_value *saturating_dot(struct translator *self, enum sf_ir_base first, enum sf_ir_base second)
{
    struct sf_ir_value *accumulator = sf_lower_source(self, 2);
    unsigned bit_size = accumulator->bit_size;

    self->builder.alu_flags |= first == SF_IR_UINT ? SF_IR_NO_UNSIGNED_WRAP : SF_IR_NO_SIGNED_WRAP;

    struct sf_ir_value *sum = integer_dot(self, first, second);

    self->builder.alu_flags = 0;
    if (first == SF_IR_UINT)
        return ALU(IADD, sum, ALU(UMIN, accumulator, ALU(INOT, sum)));

    struct sf_ir_value *zero = sf_lower_int(self, bit_size, 0);
    struct sf_ir_value *most = sf_lower_int(self, bit_size, sf_bit_mask(bit_size - 1));
    struct sf_ir_value *least = ALU(INOT, most);
    struct sf_ir_value *lowest = ALU(ISUB, least, ALU(IMIN, sum, zero));
    struct sf_ir_value *highest = ALU(ISUB, most, ALU(IMAX, sum, zero));

    return ALU(IADD, sum, ALU(ICLAMP, accumulator, lowest, highest));
}

/* Inputs should then hold addresses as plain integers. */
static void note_address(struct translator *self)
{
    const struct type *to = sf_lower_result_type(self), *from = sf_lower_operand(self, 0)->type;

    if ((to->opcode == SPV_OP_TYPE_POINTER && !is_address(to)) ||
        (from->opcode == SPV_OP_TYPE_POINTER && !is_address(from)))
        sf_lower_unsupported(self, "conversions of logical pointers");
    if (is_address(to) && !is_address(from))
        sf_vec_push(self->scratch, &self->addressed, to->element);
}

/* NULL for an instruction that is not one of these. */
static struct sf_ir_value *lower_expanded(struct translator *self, uint32_t opcode)
{
    struct sf_ir_value *first;

    switch (opcode) {
    case SPV_OP_CONVERT_F_TO_U:
        return convert(self, SF_IR_FLOAT, SF_IR_UINT);
    case SPV_OP_CONVERT_F_TO_S:
        return convert(self, SF_IR_FLOAT, SF_IR_INT);
    case SPV_OP_CONVERT_S_TO_F:
        return convert(self, SF_IR_INT, SF_IR_FLOAT);
    case SPV_OP_CONVERT_U_TO_F:
        return convert(self, SF_IR_UINT, SF_IR_FLOAT);
    case SPV_OP_U_CONVERT:
        return convert(self, SF_IR_UINT, SF_IR_UINT);
    case SPV_OP_S_CONVERT:
        return convert(self, SF_IR_INT, SF_IR_INT);
    case SPV_OP_F_CONVERT:
        return convert(self, SF_IR_FLOAT, SF_IR_FLOAT);
    case SPV_OP_BITCAST:
        note_address(self);
        return bitcast(self);
    case SPV_OP_DOT:
        first = sf_lower_source(self, 0);
        return sf_lower_dot(self, first, sf_lower_source(self, 1));
    case SPV_OP_CONVERT_U_TO_PTR:
    case SPV_OP_CONVERT_PTR_TO_U:
        note_address(self);
        return sf_lower_resize(self, sf_lower_source(self, 0), SF_IR_UINT, sf_lower_result_shape(self)->bit_size);
    case SPV_OP_FMA_KHR:
        self->builder.alu_flags |= SF_IR_FUSED;
        return lower_direct(self, (struct direct){SF_IR_OP_FFMA, PLAIN});
    case SPV_OP_ANY:
    case SPV_OP_ALL:
        return any_or_all(self, opcode == SPV_OP_ALL);
    case SPV_OP_FWIDTH:
        return fwidth(self, SF_IR_OP_FDDX, SF_IR_OP_FDDY);
    case SPV_OP_FWIDTH_FINE:
        return fwidth(self, SF_IR_OP_FDDX_FINE, SF_IR_OP_FDDY_FINE);
    case SPV_OP_FWIDTH_COARSE:
        return fwidth(self, SF_IR_OP_FDDX_COARSE, SF_IR_OP_FDDY_COARSE);
    case SPV_OP_S_DOT:
        return integer_dot(self, SF_IR_INT, SF_IR_INT);
    case SPV_OP_U_DOT:
        return integer_dot(self, SF_IR_UINT, SF_IR_UINT);
    case SPV_OP_SU_DOT:
        return integer_dot(self, SF_IR_INT, SF_IR_UINT);
    case SPV_OP_S_DOT_ACC_SAT:
        return saturating_dot(self, SF_IR_INT, SF_IR_INT);
    case SPV_OP_U_DOT_ACC_SAT:
        return saturating_dot(self, SF_IR_UINT, SF_IR_UINT);
    case SPV_OP_SU_DOT_ACC_SAT:
        return saturating_dot(self, SF_IR_INT, SF_IR_UINT);
    default:
        return NULL;
    }
}

static bool lower_two_results(struct translator *self, uint32_t opcode)
{
    static const struct {
        uint16_t opcode, low, high;
    } rows[] = {
        {SPV_OP_I_ADD_CARRY, SF_IR_OP_IADD, SF_IR_OP_UADD_CARRY},
        {SPV_OP_I_SUB_BORROW, SF_IR_OP_ISUB, SF_IR_OP_USUB_BORROW},
        {SPV_OP_U_MUL_EXTENDED, SF_IR_OP_IMUL, SF_IR_OP_UMUL_HIGH},
        {SPV_OP_S_MUL_EXTENDED, SF_IR_OP_IMUL, SF_IR_OP_IMUL_HIGH},
    };

    for (size_t i = 0; i < SF_COUNT(rows); i++) {
        if (rows[i].opcode == opcode) {
            struct sf_ir_value *low = lower_direct(self, (struct direct){rows[i].low, PLAIN});

            sf_lower_define_pair(self, low, lower_direct(self, (struct direct){rows[i].high, PLAIN}));
            return true;
        }
    }
    return false;
}

bool sf_lower_arithmetic(struct translator *self, const struct sf_spv_inst *inst)
{
    if (!inst->type)
        return false;
    self->builder.alu_flags = sf_lower_alu_flags(self, inst->id);
    if (inst->opcode == SPV_OP_VECTOR_TIMES_SCALAR)
        self->builder.alu_flags = sf_lower_formula_flags(self, inst->id);
    if (inst->opcode >= SPV_OP_LOGICAL_EQUAL && inst->opcode <= SPV_OP_LOGICAL_NOT)
        self->builder.alu_flags = 0;

    bool is_direct = inst->opcode < SF_COUNT(direct_rows) && direct_rows[inst->opcode].shape != NOT_LISTED;
    struct sf_ir_value *result =
        is_direct ? lower_direct(self, direct_rows[inst->opcode]) : lower_expanded(self, inst->opcode);

    if (result)
        sf_lower_define_ssa(self, result);

    bool handled = result || lower_two_results(self, inst->opcode);

    self->builder.alu_flags = 0;
    return handled;
}
