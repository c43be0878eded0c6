/* The translator and the interpreter against lavapipe: every operation at every width, and the corpus.
 * Every promised word must be the driver's. */
#include "tests/support/test.h"

#include <math.h>

#include "core/base/floats.h"
#include "core/base/text.h"
#include "fuzzers/execute/device.h"
#include "fuzzers/execute/reference.h"
#include "fuzzers/judge/checks.h"
#include "fuzzers/system/files.h"
#include "tests/support/spirv.h"

enum { U8, U16, U32, U64, F16, F32, F64, TYPE_COUNT, SAME = TYPE_COUNT, BOOLEAN };

enum {
    I8 = 1 << U8,
    I16 = 1 << U16,
    I32 = 1 << U32,
    I64 = 1 << U64,
    HALF = 1 << F16,
    SINGLE = 1 << F32,
    DOUBLE = 1 << F64,
    INTS = I8 | I16 | I32 | I64,
    SHORT_FLOATS = HALF | SINGLE,
    FLOATS = SHORT_FLOATS | DOUBLE
};

static const struct {
    const char *name;
    unsigned width;
} types[TYPE_COUNT] = {{"u8", 8}, {"u16", 16}, {"u32", 32}, {"u64", 64}, {"f16", 16}, {"f32", 32}, {"f64", 64}};

/* In `code`, $ is the operands' type and # the result's; %a to %d are operands, %v2 to %v4 and %w2 to %w4 vectors of
 * them, %m and %n square matrices, and %i and %j small 32-bit counts. Steps end in ";", and @1 is the first's result.
 */
struct row {
    unsigned operand_types, result;
    const char *code;
    bool approximate;     /* little or nothing is promised, so the interpreter's likely value must be close instead */
    const char *rounding; /* an FPRoundingMode for the first step, or NULL */
};

#define UNARY(types, opcode)        \
    {                               \
        types, SAME, opcode " # %a" \
    }
#define BINARY(types, opcode)          \
    {                                  \
        types, SAME, opcode " # %a %b" \
    }
#define COMPARE(types, opcode)            \
    {                                     \
        types, BOOLEAN, opcode " # %a %b" \
    }
#define CONVERT(types, result, opcode) \
    {                                  \
        types, result, opcode " # %a"  \
    }
#define GLSL(types, text)                      \
    {                                          \
        types, SAME, "OpExtInst # %glsl " text \
    }
#define ROUGH(types, text)                           \
    {                                                \
        types, SAME, "OpExtInst # %glsl " text, true \
    }
#define PART(types, result, text, indices)                       \
    {                                                            \
        types, result, text "; OpCompositeExtract # @1 " indices \
    }
#define ROUGH_PART(types, result, text, indices)                       \
    {                                                                  \
        types, result, text "; OpCompositeExtract # @1 " indices, true \
    }

/* clang-format off */
static const struct row rows[] = {
    UNARY(INTS, "OpSNegate"), UNARY(INTS, "OpNot"), BINARY(INTS, "OpIAdd"), BINARY(INTS, "OpISub"),
    BINARY(INTS, "OpIMul"), BINARY(INTS, "OpUDiv"), BINARY(INTS, "OpSDiv"), BINARY(INTS, "OpUMod"),
    BINARY(INTS, "OpSRem"), BINARY(INTS, "OpSMod"), BINARY(INTS, "OpBitwiseOr"), BINARY(INTS, "OpBitwiseXor"),
    BINARY(INTS, "OpBitwiseAnd"), BINARY(INTS, "OpShiftLeftLogical"), BINARY(INTS, "OpShiftRightLogical"),
    BINARY(INTS, "OpShiftRightArithmetic"),
    {INTS, SAME, "OpShiftLeftLogical # %a %i"}, {INTS, SAME, "OpShiftRightLogical # %a %i"},
    {INTS, SAME, "OpShiftRightArithmetic # %a %i"},
    COMPARE(INTS, "OpIEqual"), COMPARE(INTS, "OpINotEqual"), COMPARE(INTS, "OpUGreaterThan"),
    COMPARE(INTS, "OpSGreaterThan"), COMPARE(INTS, "OpUGreaterThanEqual"), COMPARE(INTS, "OpSGreaterThanEqual"),
    COMPARE(INTS, "OpULessThan"), COMPARE(INTS, "OpSLessThan"), COMPARE(INTS, "OpULessThanEqual"),
    COMPARE(INTS, "OpSLessThanEqual"),
    PART(INTS, SAME, "OpIAddCarry $pair %a %b", "0"), PART(INTS, SAME, "OpIAddCarry $pair %a %b", "1"),
    PART(INTS, SAME, "OpISubBorrow $pair %a %b", "0"), PART(INTS, SAME, "OpISubBorrow $pair %a %b", "1"),
    PART(INTS, SAME, "OpUMulExtended $pair %a %b", "0"), PART(INTS, SAME, "OpUMulExtended $pair %a %b", "1"),
    PART(INTS, SAME, "OpSMulExtended $pair %a %b", "0"), PART(INTS, SAME, "OpSMulExtended $pair %a %b", "1"),
    GLSL(INTS, "SAbs %a"), GLSL(INTS, "SSign %a"), GLSL(INTS, "UMin %a %b"), GLSL(INTS, "SMin %a %b"),
    GLSL(INTS, "UMax %a %b"), GLSL(INTS, "SMax %a %b"), GLSL(INTS, "UClamp %a %b %c"), GLSL(INTS, "SClamp %a %b %c"),

    /* Vulkan has these at 32 bits only. */
    {I32, SAME, "OpBitFieldInsert # %a %b %i %j"}, {I32, SAME, "OpBitFieldSExtract # %a %i %j"},
    {I32, SAME, "OpBitFieldUExtract # %a %i %j"}, UNARY(I32, "OpBitReverse"), UNARY(I32, "OpBitCount"),
    GLSL(I32, "FindILsb %a"), GLSL(I32, "FindSMsb %a"), GLSL(I32, "FindUMsb %a"),

    {I32, BOOLEAN, "OpULessThan # %a %b; OpSLessThan # %a %c; OpLogicalAnd # @1 @2"},
    {I32, BOOLEAN, "OpULessThan # %a %b; OpSLessThan # %a %c; OpLogicalOr # @1 @2"},
    {I32, BOOLEAN, "OpULessThan # %a %b; OpSLessThan # %a %c; OpLogicalEqual # @1 @2"},
    {I32, BOOLEAN, "OpULessThan # %a %b; OpSLessThan # %a %c; OpLogicalNotEqual # @1 @2"},
    {I32, BOOLEAN, "OpULessThan # %a %b; OpLogicalNot # @1"},
    {I32, BOOLEAN, "OpULessThan #2 %v2 %w2; OpAny # @1"}, {I32, BOOLEAN, "OpULessThanEqual #2 %v2 %w2; OpAll # @1"},
    {I32, BOOLEAN, "OpULessThan #3 %v3 %w3; OpAny # @1"}, {I32, BOOLEAN, "OpULessThanEqual #3 %v3 %w3; OpAll # @1"},
    {I32, BOOLEAN, "OpULessThan #4 %v4 %w4; OpAny # @1"}, {I32, BOOLEAN, "OpULessThanEqual #4 %v4 %w4; OpAll # @1"},
    {INTS | FLOATS, SAME, "OpULessThan %bool %i %j; OpSelect # @1 %a %b"},

    CONVERT(INTS & ~I8, U8, "OpUConvert"), CONVERT(INTS & ~I16, U16, "OpUConvert"),
    CONVERT(INTS & ~I32, U32, "OpUConvert"), CONVERT(INTS & ~I64, U64, "OpUConvert"),
    CONVERT(INTS & ~I8, U8, "OpSConvert"), CONVERT(INTS & ~I16, U16, "OpSConvert"),
    CONVERT(INTS & ~I32, U32, "OpSConvert"), CONVERT(INTS & ~I64, U64, "OpSConvert"),
    CONVERT(INTS, F16, "OpConvertUToF"), CONVERT(INTS, F32, "OpConvertUToF"), CONVERT(INTS, F64, "OpConvertUToF"),
    CONVERT(INTS, F16, "OpConvertSToF"), CONVERT(INTS, F32, "OpConvertSToF"), CONVERT(INTS, F64, "OpConvertSToF"),
    CONVERT(FLOATS, U8, "OpConvertFToU"), CONVERT(FLOATS, U16, "OpConvertFToU"), CONVERT(FLOATS, U32, "OpConvertFToU"),
    CONVERT(FLOATS, U64, "OpConvertFToU"), CONVERT(FLOATS, U8, "OpConvertFToS"), CONVERT(FLOATS, U16, "OpConvertFToS"),
    CONVERT(FLOATS, U32, "OpConvertFToS"), CONVERT(FLOATS, U64, "OpConvertFToS"),
    CONVERT(FLOATS & ~HALF, F16, "OpFConvert"), CONVERT(FLOATS & ~SINGLE, F32, "OpFConvert"),
    CONVERT(FLOATS & ~DOUBLE, F64, "OpFConvert"), UNARY(SINGLE, "OpQuantizeToF16"),
    {SINGLE, F16, "OpFConvert # %a", .rounding = "RTE"}, {SINGLE, F16, "OpFConvert # %a", .rounding = "RTZ"},

    CONVERT(I16, F16, "OpBitcast"), CONVERT(I32, F32, "OpBitcast"), CONVERT(I64, F64, "OpBitcast"),
    CONVERT(HALF, U16, "OpBitcast"), CONVERT(SINGLE, U32, "OpBitcast"), CONVERT(DOUBLE, U64, "OpBitcast"),
    {I8, U16, "OpBitcast # %v2"}, {I8, U32, "OpBitcast # %v4"}, {I16 | HALF, U32, "OpBitcast # %v2"},
    {I16 | HALF, U64, "OpBitcast # %v4"}, {I32 | SINGLE, U64, "OpBitcast # %v2"},
    PART(I8, U16, "OpBitcast #2 %v4", "1"), PART(I32, U64, "OpBitcast #2 %v4", "1"),
    PART(I16, U8, "OpBitcast #2 %a", "1"), PART(I32, U8, "OpBitcast #4 %a", "2"), PART(I32, U16, "OpBitcast #2 %a", "1"),
    PART(I64, U16, "OpBitcast #4 %a", "3"), PART(I64, U32, "OpBitcast #2 %a", "1"),
    PART(I64, U32, "OpBitcast #4 %v2", "2"),

    UNARY(FLOATS, "OpFNegate"), BINARY(FLOATS, "OpFAdd"), BINARY(FLOATS, "OpFSub"), BINARY(FLOATS, "OpFMul"),
    {FLOATS, SAME, "OpFDiv # %a %b", true}, {FLOATS, SAME, "OpFRem # %a %b", true},
    {FLOATS, SAME, "OpFMod # %a %b", true},
    {FLOATS, BOOLEAN, "OpIsNan # %a"}, {FLOATS, BOOLEAN, "OpIsInf # %a"},
    COMPARE(FLOATS, "OpFOrdEqual"), COMPARE(FLOATS, "OpFUnordEqual"), COMPARE(FLOATS, "OpFOrdNotEqual"),
    COMPARE(FLOATS, "OpFUnordNotEqual"), COMPARE(FLOATS, "OpFOrdLessThan"), COMPARE(FLOATS, "OpFUnordLessThan"),
    COMPARE(FLOATS, "OpFOrdGreaterThan"), COMPARE(FLOATS, "OpFUnordGreaterThan"),
    COMPARE(FLOATS, "OpFOrdLessThanEqual"), COMPARE(FLOATS, "OpFUnordLessThanEqual"),
    COMPARE(FLOATS, "OpFOrdGreaterThanEqual"), COMPARE(FLOATS, "OpFUnordGreaterThanEqual"),
    {FLOATS, SAME, "OpDot # %v2 %w2"}, {FLOATS, SAME, "OpDot # %v3 %w3"}, {FLOATS, SAME, "OpDot # %v4 %w4"},
    PART(FLOATS, SAME, "OpVectorTimesScalar #3 %v3 %d", "2"), PART(FLOATS, SAME, "OpMatrixTimesScalar #m %m %d", "1 0"),
    PART(FLOATS, SAME, "OpMatrixTimesVector #3 %m %w3", "1"), PART(FLOATS, SAME, "OpVectorTimesMatrix #3 %w3 %m", "1"),
    PART(FLOATS, SAME, "OpMatrixTimesMatrix #m %m %n", "2 1"), PART(FLOATS, SAME, "OpOuterProduct #m %v3 %w3", "2 0"),
    PART(FLOATS, SAME, "OpTranspose #m %m", "0 1"),

    GLSL(FLOATS, "Round %a"), GLSL(FLOATS, "RoundEven %a"), GLSL(FLOATS, "Trunc %a"), GLSL(FLOATS, "FAbs %a"),
    GLSL(FLOATS, "FSign %a"), GLSL(FLOATS, "Floor %a"), GLSL(FLOATS, "Ceil %a"), GLSL(FLOATS, "Fract %a"),
    GLSL(FLOATS, "FMin %a %b"), GLSL(FLOATS, "FMax %a %b"), GLSL(FLOATS, "NMin %a %b"), GLSL(FLOATS, "NMax %a %b"),
    GLSL(FLOATS, "FClamp %a %b %c"), GLSL(FLOATS, "NClamp %a %b %c"), GLSL(FLOATS, "FMix %a %b %c"),
    GLSL(FLOATS, "Step %a %b"), GLSL(FLOATS, "Fma %a %b %c"), GLSL(FLOATS, "Ldexp %a %i"),
    PART(FLOATS, SAME, "OpExtInst $pair %glsl ModfStruct %a", "0"),
    PART(FLOATS, SAME, "OpExtInst $pair %glsl ModfStruct %a", "1"),
    PART(FLOATS, SAME, "OpExtInst $split %glsl FrexpStruct %a", "0"),
    PART(FLOATS, U32, "OpExtInst $split %glsl FrexpStruct %a", "1"),
    PART(FLOATS, SAME, "OpExtInst #3 %glsl Cross %v3 %w3", "0"),
    PART(FLOATS, SAME, "OpExtInst #2 %glsl FaceForward %v2 %v2 %w2", "1"),
    PART(FLOATS, SAME, "OpExtInst #2 %glsl Reflect %v2 %w2", "1"),
    ROUGH_PART(FLOATS, SAME, "OpExtInst #2 %glsl Refract %v2 %w2 %d", "1"),
    ROUGH_PART(FLOATS, SAME, "OpExtInst #3 %glsl Normalize %v3", "1"),
    ROUGH_PART(FLOATS, SAME, "OpExtInst #m %glsl MatrixInverse %m", "0 1"),
    ROUGH(FLOATS, "Determinant %m"), ROUGH(FLOATS, "Length %v3"), ROUGH(FLOATS, "Distance %v3 %w3"),
    ROUGH(FLOATS, "SmoothStep %a %b %c"), ROUGH(FLOATS, "Sqrt %a"), ROUGH(FLOATS, "InverseSqrt %a"),
    ROUGH(SHORT_FLOATS, "Radians %a"), ROUGH(SHORT_FLOATS, "Degrees %a"), ROUGH(SHORT_FLOATS, "Sin %a"),
    ROUGH(SHORT_FLOATS, "Cos %a"), ROUGH(SHORT_FLOATS, "Tan %a"), ROUGH(SHORT_FLOATS, "Asin %a"),
    ROUGH(SHORT_FLOATS, "Acos %a"), ROUGH(SHORT_FLOATS, "Atan %a"), ROUGH(SHORT_FLOATS, "Atan2 %a %b"),
    ROUGH(SHORT_FLOATS, "Sinh %a"), ROUGH(SHORT_FLOATS, "Cosh %a"), ROUGH(SHORT_FLOATS, "Tanh %a"),
    ROUGH(SHORT_FLOATS, "Asinh %a"), ROUGH(SHORT_FLOATS, "Acosh %a"), ROUGH(SHORT_FLOATS, "Atanh %a"),
    ROUGH(SHORT_FLOATS, "Pow %a %b"), ROUGH(SHORT_FLOATS, "Exp %a"), ROUGH(SHORT_FLOATS, "Exp2 %a"),
    ROUGH(SHORT_FLOATS, "Log %a"), ROUGH(SHORT_FLOATS, "Log2 %a"),

    {SINGLE, U32, "OpExtInst # %glsl PackSnorm4x8 %v4"}, {SINGLE, U32, "OpExtInst # %glsl PackUnorm4x8 %v4"},
    {SINGLE, U32, "OpExtInst # %glsl PackSnorm2x16 %v2"}, {SINGLE, U32, "OpExtInst # %glsl PackUnorm2x16 %v2"},
    {SINGLE, U32, "OpExtInst # %glsl PackHalf2x16 %v2"}, {I32, F64, "OpExtInst # %glsl PackDouble2x32 %v2"},
    PART(I32, F32, "OpExtInst #2 %glsl UnpackHalf2x16 %a", "1"),
    PART(DOUBLE, U32, "OpExtInst #2 %glsl UnpackDouble2x32 %a", "1"),
    ROUGH_PART(I32, F32, "OpExtInst #4 %glsl UnpackSnorm4x8 %a", "2"),
    ROUGH_PART(I32, F32, "OpExtInst #4 %glsl UnpackUnorm4x8 %a", "1"),
    ROUGH_PART(I32, F32, "OpExtInst #2 %glsl UnpackSnorm2x16 %a", "1"),
    ROUGH_PART(I32, F32, "OpExtInst #2 %glsl UnpackUnorm2x16 %a", "0"),

    {I8 | I16, U32, "OpSDot # %v4 %w4"}, {I8 | I16, U32, "OpUDot # %v4 %w4"}, {I8 | I16, U32, "OpSUDot # %v4 %w4"},
    {I32, SAME, "OpSDot # %a %b PackedVectorFormat4x8Bit"},
    {I32, SAME, "OpSDotAccSat # %a %b %c PackedVectorFormat4x8Bit"},
    {I32, SAME, "OpUDotAccSat # %a %b %c PackedVectorFormat4x8Bit"},
    {I32, SAME, "OpSUDotAccSat # %a %b %c PackedVectorFormat4x8Bit"},
};
/* clang-format on */

/* The first two operands take every pair of values. Binding 0 holds them; binding 1 + t holds results of type t. */
enum { VALUES = 24, CASES = VALUES * VALUES, GROUP_SIZE = 64, OPERANDS = 4, TAME_VALUES = 10 };

static struct sf_device lavapipe = {.name = "llvmpipe", .timeout = 120};

static uint64_t operand_value(unsigned type, unsigned index)
{
    unsigned width = types[type].width, mantissa = sf_float_mantissa_bits(width);
    uint64_t sign = (uint64_t)1 << (width - 1), half = (uint64_t)1 << width / 2;
    uint64_t infinity = sf_bit_mask(width - 1) & ~sf_bit_mask(mantissa), one = sf_float_bits(1, SF_MAX(width, 16));

    if (type <= U64)
        return (const uint64_t[VALUES]){0,
                                        1,
                                        2,
                                        3,
                                        7,
                                        width - 1,
                                        width,
                                        half - 1,
                                        half,
                                        half + 1,
                                        sign / 2,
                                        sign - 2,
                                        sign - 1,
                                        sign,
                                        sign + 1,
                                        sign / 2 * 3,
                                        -half,
                                        -(uint64_t)7,
                                        -(uint64_t)2,
                                        UINT64_MAX,
                                        0x5555555555555555,
                                        0xaaaaaaaaaaaaaaaa,
                                        0x0123456789abcdef,
                                        0x3c003f8040003c00}[index] &
               sf_bit_mask(width);
    if (index < TAME_VALUES + 4)
        return sf_float_bits(
            (const double[]){1, -1, 2, 0.5, -0.75, 1.5, -2.5, 3, 0.25, -4, 127, 255.5, -128, 32768}[index], width);
    return (const uint64_t[]){0,
                              sign,
                              1,
                              sf_bit_mask(mantissa),
                              sf_bit_mask(mantissa) + 1,
                              one + 1,
                              infinity - 1,
                              infinity,
                              sign | infinity,
                              infinity | (uint64_t)1 << (mantissa - 1)}[index - TAME_VALUES - 4];
}

static unsigned operand_index(unsigned each, unsigned operand)
{
    unsigned first = each / VALUES, second = each % VALUES;
    bool is_tame = first < TAME_VALUES && second < TAME_VALUES;

    return operand == 0   ? first
           : operand == 1 ? second
                          : sf_mix(each * OPERANDS + operand) % (is_tame ? TAME_VALUES : VALUES);
}

static unsigned stored_type(const struct row *row, unsigned type)
{
    return row->result == SAME ? type : row->result == BOOLEAN ? U32 : row->result;
}

static void add_declarations(struct sf_text *text, unsigned type, bool preserves_specials)
{
    static const char *const capabilities[] = {"Shader",
                                               "Int8",
                                               "Int16",
                                               "Int64",
                                               "Float16",
                                               "Float64",
                                               "StorageBuffer8BitAccess",
                                               "StorageBuffer16BitAccess",
                                               "SignedZeroInfNanPreserve",
                                               "DotProduct",
                                               "DotProductInputAll",
                                               "DotProductInput4x8BitPacked"};

    for (size_t i = 0; i < SF_COUNT(capabilities); i++)
        sf_text_printf(text, "OpCapability %s\n", capabilities[i]);
    sf_text_add(text, "%glsl = OpExtInstImport \"GLSL.std.450\"\nOpMemoryModel Logical GLSL450\n"
                      "OpEntryPoint GLCompute %main \"main\" %id %in %u8out %u16out %u32out %u64out %f16out %f32out "
                      "%f64out\n");
    sf_text_printf(text, "OpExecutionMode %%main LocalSize %d 1 1\n", GROUP_SIZE);
    for (unsigned width = 16; width <= 64 && preserves_specials; width *= 2)
        sf_text_printf(text, "OpExecutionMode %%main SignedZeroInfNanPreserve %u\n", width);
    sf_text_add(text, "OpDecorate %id BuiltIn GlobalInvocationId\nOpDecorate %in DescriptorSet 0\n"
                      "OpDecorate %in Binding 0\n");
    for (unsigned i = 0; i < TYPE_COUNT; i++)
        sf_text_printf(text,
                       "OpDecorate %%%1$sarray ArrayStride %2$u\nOpDecorate %%%1$sblock Block\n"
                       "OpMemberDecorate %%%1$sblock 0 Offset 0\nOpDecorate %%%1$sout DescriptorSet 0\n"
                       "OpDecorate %%%1$sout Binding %3$u\n",
                       types[i].name, types[i].width / 8, i + 1);
    for (unsigned i = 0; i < SF_COUNT(rows); i++) {
        if (rows[i].rounding && rows[i].operand_types & 1 << type)
            sf_text_printf(text, "OpDecorate %%r%u_1 FPRoundingMode %s\n", i, rows[i].rounding);
    }
    sf_text_add(text, "%void = OpTypeVoid\n%signature = OpTypeFunction %void\n%bool = OpTypeBool\n"
                      "%bool2 = OpTypeVector %bool 2\n%bool3 = OpTypeVector %bool 3\n%bool4 = OpTypeVector %bool 4\n");
    for (unsigned i = 0; i < TYPE_COUNT; i++) {
        sf_text_printf(text, i <= U64 ? "%%%s = OpTypeInt %u 0\n" : "%%%s = OpTypeFloat %u\n", types[i].name,
                       types[i].width);
        sf_text_printf(text,
                       "%%%1$s2 = OpTypeVector %%%1$s 2\n%%%1$s3 = OpTypeVector %%%1$s 3\n"
                       "%%%1$s4 = OpTypeVector %%%1$s 4\n%%%1$spair = OpTypeStruct %%%1$s %%%1$s\n"
                       "%%%1$sarray = OpTypeRuntimeArray %%%1$s\n%%%1$sblock = OpTypeStruct %%%1$sarray\n"
                       "%%%1$sbuffer = OpTypePointer StorageBuffer %%%1$sblock\n"
                       "%%%1$spointer = OpTypePointer StorageBuffer %%%1$s\n"
                       "%%%1$sout = OpVariable %%%1$sbuffer StorageBuffer\n",
                       types[i].name);
        if (i > U64)
            sf_text_printf(text, "%%%1$sm = OpTypeMatrix %%%1$s3 3\n%%%1$ssplit = OpTypeStruct %%%1$s %%u32\n",
                           types[i].name);
    }
    sf_text_printf(text,
                   "%%in = OpVariable %%%sbuffer StorageBuffer\n%%input = OpTypePointer Input %%u323\n"
                   "%%id = OpVariable %%input Input\n%%zero = OpConstant %%u32 0\n%%one = OpConstant %%u32 1\n"
                   "%%cases = OpConstant %%u32 %d\n%%shifts = OpConstant %%u32 %u\n%%counts = OpConstant %%u32 17\n",
                   types[type].name, CASES, types[type].width + 1);
}

static void add_operands(struct sf_text *text, unsigned type)
{
    sf_text_add(text, "%main = OpFunction %void None %signature\n%entry = OpLabel\n%ids = OpLoad %u323 %id\n"
                      "%at0 = OpCompositeExtract %u32 %ids 0\n%i = OpUMod %u32 %at0 %shifts\n"
                      "%j = OpUMod %u32 %at0 %counts\n");
    for (unsigned i = 1; i <= SF_COUNT(rows); i++)
        sf_text_printf(text, "%%at%u = OpIAdd %%u32 %%at%u %%cases\n", i, i - 1);
    for (unsigned i = 0; i < OPERANDS; i++)
        sf_text_printf(
            text, "%%from%2$c = OpAccessChain %%%1$spointer %%in %%zero %%at%3$u\n%%%2$c = OpLoad %%%1$s %%from%2$c\n",
            types[type].name, 'a' + i, i);
    sf_text_printf(text,
                   "%%v2 = OpCompositeConstruct %%%1$s2 %%a %%b\n%%w2 = OpCompositeConstruct %%%1$s2 %%c %%d\n"
                   "%%v3 = OpCompositeConstruct %%%1$s3 %%v2 %%c\n%%w3 = OpCompositeConstruct %%%1$s3 %%w2 %%b\n"
                   "%%v4 = OpCompositeConstruct %%%1$s4 %%v2 %%w2\n%%w4 = OpVectorShuffle %%%1$s4 %%v2 %%w2 1 2 3 1\n"
                   "%%x3 = OpVectorShuffle %%%1$s3 %%v2 %%w2 3 0 0\n",
                   types[type].name);
    if (type > U64)
        sf_text_printf(
            text,
            "%%m = OpCompositeConstruct %%%1$sm %%v3 %%w3 %%x3\n%%n = OpCompositeConstruct %%%1$sm %%x3 %%v3 %%w3\n",
            types[type].name);
}

static void add_row(struct sf_text *text, unsigned type, unsigned number)
{
    const struct row *row = &rows[number];
    const char *stored = types[stored_type(row, type)].name;
    unsigned step = 1;

    sf_text_printf(text, "%%r%u_1 = ", number);
    for (const char *next = row->code; *next; next++) {
        if (*next == '$' || *next == '#')
            sf_text_printf(text, "%%%s", *next == '$' ? types[type].name : row->result == BOOLEAN ? "bool" : stored);
        else if (*next == '@')
            sf_text_printf(text, "%%r%u_", number);
        else if (*next == ';')
            sf_text_printf(text, "\n%%r%u_%u =", number, ++step);
        else
            sf_text_char(text, *next);
    }
    if (row->result == BOOLEAN) {
        sf_text_printf(text, "\n%%r%1$u_%2$u = OpSelect %%u32 %%r%1$u_%3$u %%one %%zero", number, step + 1, step);
        step++;
    }
    sf_text_printf(
        text, "\n%%to%1$u = OpAccessChain %%%2$spointer %%%2$sout %%zero %%at%1$u\nOpStore %%to%1$u %%r%1$u_%3$u\n",
        number, stored, step);
}

static struct sf_launch operands_for(struct sf_arena *arena, unsigned type)
{
    struct sf_launch launch = {.groups = {CASES / GROUP_SIZE, 1, 1}};
    unsigned size = types[type].width / 8;

    for (unsigned binding = 0; binding <= TYPE_COUNT; binding++) {
        uint32_t bytes = binding ? SF_COUNT(rows) * CASES * types[binding - 1].width / 8 : OPERANDS * CASES * size;

        sf_vec_push(arena, &launch.buffers,
                    (struct sf_buffer){SF_BUFFER_STORAGE, 0, binding, 0, bytes, sf_alloc(arena, bytes, 1)});
    }
    for (unsigned i = 0; i < OPERANDS * CASES * size; i++)
        launch.buffers.data[0].data[i] =
            operand_value(type, operand_index(i / size % CASES, i / size / CASES)) >> 8 * (i % size);
    return launch;
}

static uint64_t element_at(const uint8_t *bytes, unsigned index, unsigned width)
{
    uint64_t bits = 0;

    for (unsigned i = 0; bytes && i < width / 8; i++)
        bits |= (uint64_t)bytes[index * width / 8 + i] << 8 * i;
    return bits;
}

/* lavapipe 22.3 and 26.2 take a double that is halfway towards zero, so that RoundEven(1.5) is 1. */
static bool meets_driver_fault(const struct row *row, unsigned type, unsigned each)
{
    double operand = sf_float_value(operand_value(type, operand_index(each, 0)), 64);

    return type == F64 && strstr(row->code, "RoundEven") && fmod(fabs(operand), 2) == 1.5;
}

/* The counts leave out approximate rows. */
struct tally {
    unsigned results, promised, failed_rows;
};

static void judge_row(struct tally *tally, unsigned type, unsigned number, const struct sf_launch *expected,
                      const struct sf_launch *actual)
{
    const struct row *row = &rows[number];
    unsigned stored = stored_type(row, type), width = types[stored].width, promised = 0, tame = 0, close = 0;
    const struct sf_buffer *ours = &expected->buffers.data[1 + stored], *theirs = &actual->buffers.data[1 + stored];

    for (unsigned each = 0; each < CASES; each++) {
        unsigned at = number * CASES + each;
        uint64_t wanted = element_at(ours->data, at, width), got = element_at(theirs->data, at, width);
        uint64_t open = element_at(ours->unpromised, at, width);

        if (meets_driver_fault(row, type, each))
            continue;
        if ((wanted ^ got) & ~open) {
            print_error("%s at %s of %#jx, %#jx, %#jx, %#jx (case %u): promised %#jx, but lavapipe gives %#jx\n",
                        row->code, types[type].name, operand_value(type, operand_index(each, 0)),
                        operand_value(type, operand_index(each, 1)), operand_value(type, operand_index(each, 2)),
                        operand_value(type, operand_index(each, 3)), each, wanted, got);
            tally->failed_rows++;
            return;
        }
        promised += !open;
        if (row->approximate && each / VALUES < TAME_VALUES && each % VALUES < TAME_VALUES &&
            isfinite(sf_float_value(wanted, width))) {
            double likely = sf_float_value(wanted, width);

            tame++;
            close += fabs(likely - sf_float_value(got, width)) <= 0.02 * fabs(likely) + 0.002;
        }
    }
    /* Some tame operands still lie outside an operation's domain. */
    if (row->approximate ? tame == 0 || close < tame * 3 / 4 : promised == 0) {
        print_error("%s at %s: %u results promised, %u of %u close\n", row->code, types[type].name, promised, close,
                    tame);
        tally->failed_rows++;
    }
    tally->results += row->approximate ? 0 : CASES;
    tally->promised += row->approximate ? 0 : promised;
}

static void compare_operations(struct tally *tally, unsigned type, bool preserves_specials)
{
    struct sf_arena arena = {.heap = test_arena()->heap};
    struct sf_text text = {.arena = &arena};

    add_declarations(&text, type, preserves_specials);
    add_operands(&text, type);
    for (unsigned i = 0; i < SF_COUNT(rows); i++) {
        if (rows[i].operand_types & 1 << type)
            add_row(&text, type, i);
    }
    sf_text_add(&text, "OpReturn\nOpFunctionEnd\n");

    struct sf_bytes module = test_assemble(sf_text_string(&text), "--target-env vulkan1.3");
    struct sf_launch expected = operands_for(&arena, type), actual = sf_launch_copy(&arena, &expected);
    struct sf_exec_options options = {.fuel = 1 << 24, .contain_undefined_arithmetic = true};
    struct sf_execution run = sf_reference_run(&arena, sf_reference_prepare(&arena, module, NULL), &expected, &options);

    test_expect((struct sf_program){&sf_spirv_format, module}, "--target-env vulkan1.3", NULL);
    if (run.outcome != SF_EXEC_FINISHED)
        fail_msg("the interpreter stopped at %s: %s", types[type].name, run.reason);

    struct sf_attempt result = sf_device_run(&arena, &lavapipe, module, &actual);

    if (result.status != SF_ATTEMPT_DONE)
        fail_msg("lavapipe failed at %s: %s", types[type].name, result.message);
    for (unsigned i = 0; i < SF_COUNT(rows); i++) {
        if (rows[i].operand_types & 1 << type)
            judge_row(tally, type, i, &expected, &actual);
    }
    sf_arena_reset(&arena);
}

static void compare_types(const char *label, unsigned first, unsigned last, bool preserves_specials)
{
    struct tally tally = {0};

    for (unsigned type = first; type <= last; type++)
        compare_operations(&tally, type, preserves_specials);
    print_message("%s: %u of %u results of exact operations compared\n", label, tally.promised, tally.results);
    assert_int_equal(tally.failed_rows, 0);
}

TEST(integer_operations_agree)
{
    compare_types("integers", U8, U64, false);
}

TEST(float_operations_agree)
{
    compare_types("floats", F16, F64, false);
}

TEST(float_operations_agree_when_specials_are_preserved)
{
    compare_types("floats with SignedZeroInfNanPreserve", F16, F64, true);
}

/* False when no input set could be compared. */
static bool compare_module(const char *name, struct sf_bytes module)
{
    struct sf_arena *arena = test_arena();
    struct sf_compilation compilation = {.tool = "lavapipe", .executor = sf_device_executor(arena, &lavapipe, module)};
    struct sf_trial trial = {{&sf_spirv_format, module}, sf_options_default()};
    struct sf_outcome outcome = SF_NO_OUTCOME;

    sf_check_executor_refines(&(struct sf_hearing){arena, NULL, &trial, &compilation, &outcome});
    if (outcome.failure || outcome.refused || outcome.error)
        fail_msg("%s: %s", name, outcome.error ? outcome.error : outcome.summary);
    return outcome.compared;
}

TEST(corpus_shaders_agree)
{
    sf_string_vec paths = {0};
    unsigned compared = 0;

    assert_null(sf_list_folder(test_arena(), "corpus/spirv", &paths));
    sf_vec_for (path, &paths) {
        struct sf_bytes file;

        assert_null(sf_read_file(test_arena(), *path, &file));
        if (strstr(*path, ".comp.spv"))
            compared += compare_module(*path, file);
    }
    assert_true(compared >= 10);
}

static int close_device(void **state)
{
    (void)state;
    sf_device_close(&lavapipe);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integer_operations_agree),
        cmocka_unit_test(float_operations_agree),
        cmocka_unit_test(float_operations_agree_when_specials_are_preserved),
        cmocka_unit_test(corpus_shaders_agree),
    };

    return cmocka_run_group_tests(tests, NULL, close_device);
}
