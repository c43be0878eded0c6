/* What ALU operations compute, and which bits of it are promised. */
#include "tests/support/test.h"

#include <math.h>

#include "core/base/choices.h"
#include "core/base/floats.h"
#include "core/ir/evaluate.h"

#define ALL UINT32_MAX
#define SIGN 0x80000000u
#define OP(name) SF_IR_OP_##name

static const struct sf_ir_float_controls strict = {
    .preserve_denormals = 32, .preserve_specials = 32, .round_to_even = 32};

static struct sf_ir_scalar apply(struct sf_ir_operation operation, struct sf_ir_scalar first,
                                 struct sf_ir_scalar second)
{
    struct sf_ir_vector sources[] = {{{first}}, {{second}}}, result;

    operation.components = 1;
    sf_ir_evaluate(&operation, sources, &result);
    return result.at[0];
}

enum verdict { PROMISED, OPEN, UNDEFINED };

static const struct {
    uint16_t op;
    uint8_t size;
    uint64_t sources[SF_IR_MAX_SOURCES], result;
    enum verdict verdict;
    uint8_t flags;
} integer_cases[] = {
    /* clang-format off */
    {OP(IADD),              8,  {0xff, 2},                 1},
    {OP(IABS),              16, {0x8000},                  0x8000},
    {OP(ISIGN),             8,  {0x90},                    0xff},
    {OP(IMUL_HIGH),         8,  {0x80, 0x7f},              0xc0},
    {OP(IMUL_HIGH),         64, {UINT64_MAX, 5},           UINT64_MAX},
    {OP(UMUL_HIGH),         64, {UINT64_MAX, UINT64_MAX},  UINT64_MAX - 1},
    {OP(UADD_CARRY),        16, {0xffff, 1},               1},
    {OP(IDIV),              8,  {0xf9, 2},                 0xfd},
    {OP(IDIV),              8,  {0x80, 0xff},              0, UNDEFINED},
    {OP(UMOD),              32, {1, 0},                    0, UNDEFINED},
    {OP(IREM),              8,  {7, 3},                    1},
    {OP(IREM),              8,  {0xf9, 3},                 0xff, OPEN},
    {OP(IMOD),              8,  {0xf9, 3},                 2, OPEN},
    {OP(ISHR),              16, {0x8000, 15},              0xffff},
    {OP(ISHL),              16, {1, 16},                   1, OPEN},
    {OP(ICLAMP),            8,  {0xf0, 0xfe, 3},           0xfe},
    {OP(UCLAMP),            8,  {5, 4, 3},                 3, OPEN},
    {OP(ILT),               64, {UINT64_MAX, 0},           ALL},
    {OP(BITFIELD_INSERT),   32, {ALL, 0, 4, 8},            0xfffff00f},
    {OP(BITFIELD_INSERT),   64, {7, 0, 64, 0},             7},
    {OP(IBITFIELD_EXTRACT), 32, {0x80, 4, 4},              0xfffffff8},
    {OP(UBITFIELD_EXTRACT), 32, {0, 30, 3},                0, OPEN},
    {OP(BITFIELD_REVERSE),  8,  {3},                       0xc0},
    {OP(FIND_LSB),          64, {0},                       ALL},
    {OP(IFIND_MSB),         16, {0xfff0},                  3},
    {OP(I2I64),             8,  {0x80},                    UINT64_MAX - 127},
    {OP(INDEX_BELOW),       32, {4, 4},                    4, UNDEFINED},
    {OP(IADD),              8,  {0x7f, 1},                 0x80, UNDEFINED, SF_IR_NO_SIGNED_WRAP},
    {OP(IADD),              8,  {0x7f, 1},                 0x80, PROMISED,  SF_IR_NO_UNSIGNED_WRAP},
    {OP(ISUB),              8,  {0, 0x80},                 0x80, UNDEFINED, SF_IR_NO_SIGNED_WRAP},
    {OP(IMUL),              8,  {0xf0, 8},                 0x80, PROMISED,  SF_IR_NO_SIGNED_WRAP},
    {OP(ISHL),              8,  {0x40, 1},                 0x80, UNDEFINED, SF_IR_NO_SIGNED_WRAP},
    {OP(IADD),              32, {30000, 2767},             32767, PROMISED, SF_IR_RELAXED},
    {OP(IADD),              32, {30000, 2768},             32768, OPEN,     SF_IR_RELAXED},
    /* clang-format on */
};

TEST(integers)
{
    for (size_t i = 0; i < SF_COUNT(integer_cases); i++) {
        struct sf_ir_operation operation = {integer_cases[i].op, integer_cases[i].size, 1, integer_cases[i].flags};
        struct sf_ir_vector sources[SF_IR_MAX_SOURCES], result;

        for (unsigned source = 0; source < SF_IR_MAX_SOURCES; source++)
            sources[source].at[0] = (struct sf_ir_scalar){integer_cases[i].sources[source]};

        enum verdict verdict = !sf_ir_evaluate(&operation, sources, &result) ? UNDEFINED : result.at[0].open != 0;

        if (result.at[0].bits != integer_cases[i].result || verdict != integer_cases[i].verdict)
            fail_msg("case %zu, %s, gives 0x%jx with verdict %d", i, sf_ir_ops[operation.op].name,
                     (uintmax_t)result.at[0].bits, verdict);
    }
}

static struct sf_ir_scalar single(double value)
{
    return (struct sf_ir_scalar){sf_float_bits(value, 32)};
}

static const struct {
    uint16_t op;
    double left, right;
    uint32_t result, open;
    bool strict; /* exact, and under the float controls above */
} float_cases[] = {
    /* clang-format off */
    {OP(FADD),        1.5,      2.25,    0x40700000, 0},
    {OP(FADD),        1,        0x1p-30, 0x3f800000, 0x00ffffff},
    {OP(FADD),        1,        0x1p-30, 0x3f800000, 0,    true},
    {OP(FSUB),        1,        1,       0,          SIGN},
    {OP(FSUB),        1,        1,       0,          0,    true},
    {OP(FMUL),        0x1p-100, 0x1p-30, 0x00080000, ALL},
    {OP(FMUL),        0x1p-100, 0x1p-30, 0x00080000, 0,    true},
    {OP(FMUL),        0x1p100,  0x1p100, 0x7f800000, ALL,  true},
    {OP(FADD),        INFINITY, 1,       0x7f800000, ALL},
    {OP(FADD),        INFINITY, 1,       0x7f800000, 0,    true},
    {OP(FMOV),        NAN,      0,       0x7fc00000, ALL,  true},
    {OP(FMOV),        0.1,      0,       0x3dcccccd, 0},
    {OP(FNEU),        NAN,      1,       ALL,        ALL},
    {OP(FNEU),        NAN,      1,       ALL,        0,    true},
    {OP(FMIN),        NAN,      1,       0x3f800000, ALL,  true},
    {OP(FLT),         0x1p-140, 1,       ALL,        0},
    {OP(FLT),         0,        0x1p-140, ALL,       ALL},
    {OP(FDIV),        1,        3,       0x3eaaaaab, 0x1f},
    {OP(FDIV),        1,        0,       0x7f800000, ALL},
    {OP(FSIN),        0,        0,       0,          ALL},
    {OP(FROUND),      2.5,      0,       0x40000000, ALL},
    {OP(FROUND_EVEN), 2.5,      0,       0x40000000, 0},
    {OP(FFRACT),      -0.25,    0,       0x3f400000, 0},
    {OP(FREXP_EXP),   8,        0,       4,          0},
    {OP(F2I32),       -0x1p31,  0,       SIGN,       0},
    {OP(F2I32),       0x1p31,   0,       0,          ALL},
    {OP(F2U32),       -1,       0,       0,          ALL},
    {OP(F2F16),       2051,     0,       0x6802,     3},
    {OP(F2F16_RTE),   2051,     0,       0x6802,     0},
    {OP(F2F16_RTZ),   2051,     0,       0x6801,     0},
    {OP(F2F16),       1e6,      0,       0x7c00,     0xffff},
    {OP(FQUANTIZE16), 0x1p-20,  0,       0,          SIGN},
    /* clang-format on */
};

TEST(floats)
{
    for (size_t i = 0; i < SF_COUNT(float_cases); i++) {
        struct sf_ir_operation operation = {float_cases[i].op, 32};

        if (float_cases[i].strict) {
            operation.flags = SF_IR_EXACT;
            operation.controls = strict;
        }

        struct sf_ir_scalar result = apply(operation, single(float_cases[i].left), single(float_cases[i].right));

        if (result.bits != float_cases[i].result || result.open != float_cases[i].open)
            fail_msg("case %zu, %s, gives 0x%jx with 0x%jx open", i, sf_ir_ops[operation.op].name,
                     (uintmax_t)result.bits, (uintmax_t)result.open);
    }
}

static struct sf_ir_scalar loosely(enum sf_ir_op op, struct sf_ir_scalar left, struct sf_ir_scalar right)
{
    return apply((struct sf_ir_operation){op, 32}, left, right);
}

TEST(exact_steps_are_open_when_another_order_would_round)
{
    struct sf_ir_scalar cancelled = loosely(OP(FSUB), single(0x1p30), single(0x1p30));
    struct sf_ir_scalar small_sum = loosely(OP(FADD), single(100), single(0.25));
    struct sf_ir_scalar balanced = loosely(OP(FMUL), single(0x1p100), single(0x1p-100));

    assert_int_equal(loosely(OP(FADD), cancelled, single(1)).open, ALL);
    assert_int_equal(loosely(OP(FLT), cancelled, single(1)).open, ALL);
    assert_int_equal(loosely(OP(FMUL), balanced, single(0x1p100)).open, ALL);
    assert_int_equal(loosely(OP(FADD), loosely(OP(IOR), small_sum, single(0)), single(0x1p-10)).open, ALL);
    assert_int_equal(apply((struct sf_ir_operation){OP(FADD), 32, 1, SF_IR_EXACT}, cancelled, single(1)).open, 0);
    assert_int_equal(loosely(OP(FMUL), small_sum, small_sum).open, 0);
    assert_int_equal(loosely(OP(FLT), small_sum, single(0.1)).open, 0);
}

/* Whatever (a + b) * c + d promises, the host must get from every other arrangement of it. */
TEST(promises_hold_under_rearrangement)
{
    struct sf_choices choices = sf_choices_from_seed(1, 0);
    unsigned promised = 0;

    for (unsigned round = 0; round < 50000; round++) {
        float in[4];

        for (unsigned i = 0; i < SF_COUNT(in); i++) {
            int mantissa = (int)sf_choose(&choices, 64) - 32;

            in[i] = ldexpf((float)mantissa, (int)sf_choose(&choices, 25) - 12);
        }

        float a = in[0], b = in[1], c = in[2], d = in[3];
        float others[] = {(a * c + d) + b * c, a * c + (b * c + d), fmaf(a + b, c, d), fmaf(a, c, fmaf(b, c, d))};
        struct sf_ir_scalar result =
            loosely(OP(FADD), loosely(OP(FMUL), loosely(OP(FADD), single(a), single(b)), single(c)), single(d));

        promised += result.open == 0;
        for (size_t i = 0; i < SF_COUNT(others); i++)
            assert_int_equal((single(others[i]).bits ^ result.bits) & ~result.open, 0);
    }
    assert_in_range(promised, 15000, 45000);
}

TEST(packing_keeps_open_bits_apart)
{
    struct sf_ir_vector source = {{single(1), single(0.5), single(-1), single(0.25)}}, packed, unpacked;

    sf_ir_evaluate(&(struct sf_ir_operation){OP(PACK_UNORM_4X8), 32}, &source, &packed);
    assert_int_equal(packed.at[0].bits, 0x400080ff);
    assert_int_equal(packed.at[0].open, 0x0000ff00);
    sf_ir_evaluate(&(struct sf_ir_operation){OP(UNPACK_32_2X16), 32}, &packed, &unpacked);
    assert_int_equal(unpacked.at[0].open, 0xff00);
    assert_int_equal(unpacked.at[1].open, 0);
    assert_int_equal(unpacked.at[1].bits, 0x4000);
}

/* Under the sanitizers, this also shows that no operand makes the host misbehave. */
TEST(an_open_operand_opens_every_computed_result)
{
    struct sf_choices choices = sf_choices_from_seed(2, 0);

    for (unsigned round = 0; round < 200 * SF_IR_OP_COUNT; round++) {
        const struct sf_ir_op_info *info = &sf_ir_ops[round % SF_IR_OP_COUNT];
        bool floats = (info->source_types[0] & SF_IR_BASE_MASK) == SF_IR_FLOAT;
        struct sf_ir_operation operation = {round % SF_IR_OP_COUNT, 8u << sf_choose_between(&choices, floats, 3), 1};
        struct sf_ir_vector sources[SF_IR_MAX_SOURCES], result;

        for (unsigned i = 0; i < info->source_count * SF_IR_MAX_COMPONENTS; i++) {
            unsigned size = info->source_types[i / 4] & SF_IR_SIZE_MASK ? info->source_types[i / 4] & SF_IR_SIZE_MASK
                                                                        : operation.bit_size;

            sources[i / 4].at[i % 4] = (struct sf_ir_scalar){floats ? sf_choose_boundary_float(&choices, size, true)
                                                                    : sf_choose_boundary_int(&choices, size)};
        }
        sf_ir_evaluate(&operation, sources, &result);
        assert_int_equal(result.at[0].bits &
                             ~sf_bit_mask(info->result_type & SF_IR_SIZE_MASK ? info->result_type & SF_IR_SIZE_MASK
                                                                              : operation.bit_size),
                         0);
        sources[0].at[0].open = UINT64_MAX;
        /* A select keeps what its arms share, unless its condition is poison. */
        sources[0].at[0].undefined = operation.op == SF_IR_OP_BCSEL;
        sf_ir_evaluate(&operation, sources, &result);
        if ((result.at[0].open & 0xff) != 0xff)
            fail_msg("%s promises a result from an open operand", info->name);
    }
}

TEST(a_denormal_product_may_round_up)
{
    const struct sf_ir_scalar least = {1}, three_eighths = {0x3600};

    for (unsigned flags = 0; flags <= SF_IR_EXACT; flags += SF_IR_EXACT) {
        struct sf_ir_scalar product = apply(
            (struct sf_ir_operation){.op = OP(FMUL), .bit_size = 16, .flags = (uint8_t)flags}, least, three_eighths);

        assert_true(product.interval.size == 16 && product.interval.low <= 0 && product.interval.high >= 0x1p-24);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers),
        cmocka_unit_test(floats),
        cmocka_unit_test(exact_steps_are_open_when_another_order_would_round),
        cmocka_unit_test(promises_hold_under_rearrangement),
        cmocka_unit_test(a_denormal_product_may_round_up),
        cmocka_unit_test(packing_keeps_open_bits_apart),
        cmocka_unit_test(an_open_operand_opens_every_computed_result),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
