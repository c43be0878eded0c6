/* Extended instructions: GLSL.std.450, AMD's sets and DebugPrintf here; the larger sets in files of their own. */
#include "core/spirv/rules/values.h"

static const struct family glsl = {RULE_GLSL_RESULT_TYPE, RULE_GLSL_OPERAND_TYPE, RULE_GLSL_OPERAND_SIZE,
                                   RULE_GLSL_OPERAND_WIDTH, RULE_GLSL_STAGE};
static const struct family amd = ONE_RULE_FAMILY(RULE_EXTENDED_AMD);

enum { FIRST_ARGUMENT = 2 };

#define INTERPOLANT (IN(INPUT_STORAGE) | RESULT_TYPE)
#define ALL_THREE                             \
    {                                         \
        RESULT_TYPE, RESULT_TYPE, RESULT_TYPE \
    }

/* clang-format off */
static const struct row interpolations[] = {
    {SPV_GLSL_INTERPOLATE_AT_CENTROID, FLOAT | BITS_32, {INTERPOLANT},        MODEL_FRAGMENT},
    {SPV_GLSL_INTERPOLATE_AT_SAMPLE,   FLOAT | BITS_32, {INTERPOLANT, INT32}, MODEL_FRAGMENT},
    {SPV_GLSL_INTERPOLATE_AT_OFFSET,   FLOAT | BITS_32, {INTERPOLANT, VEC2},  MODEL_FRAGMENT},
};

static const struct row amd_gcn[] = {
    {SPV_AMD_GCN_CUBE_FACE_INDEX_AMD, FLOAT32,                {VEC3}},
    {SPV_AMD_GCN_CUBE_FACE_COORD_AMD, VEC2,                   {VEC3}},
    {SPV_AMD_GCN_TIME_AMD,            INT | SCALAR | BITS_64, {0}},
};

static const struct row amd_ballot[] = {
    {SPV_AMD_BALLOT_SWIZZLE_INVOCATIONS_AMD,        NUMBER | BOOL, {RESULT_TYPE, INT | BITS_32 | LANES_4 | CONSTANT}},
    {SPV_AMD_BALLOT_SWIZZLE_INVOCATIONS_MASKED_AMD, NUMBER | BOOL, {RESULT_TYPE, INT | BITS_32 | LANES_3 | CONSTANT}},
    {SPV_AMD_BALLOT_WRITE_INVOCATION_AMD,           NUMBER | BOOL, {RESULT_TYPE, RESULT_TYPE, INT32}},
    {SPV_AMD_BALLOT_MBCNT_AMD,                      INT32,         {INT | SCALAR}},
};

static const struct row amd_vertex[] = {
    {SPV_AMD_VERTEX_INTERPOLATE_AT_VERTEX_AMD, NUMBER, {INTERPOLANT, INT32 | CONSTANT}, MODEL_FRAGMENT},
};

static const struct row amd_minmax[] = {
    {SPV_AMD_MINMAX_F_MIN3_AMD, FLOAT, ALL_THREE},
    {SPV_AMD_MINMAX_U_MIN3_AMD, INT,   ALL_THREE},
    {SPV_AMD_MINMAX_S_MIN3_AMD, INT,   ALL_THREE},
    {SPV_AMD_MINMAX_F_MAX3_AMD, FLOAT, ALL_THREE},
    {SPV_AMD_MINMAX_U_MAX3_AMD, INT,   ALL_THREE},
    {SPV_AMD_MINMAX_S_MAX3_AMD, INT,   ALL_THREE},
    {SPV_AMD_MINMAX_F_MID3_AMD, FLOAT, ALL_THREE},
    {SPV_AMD_MINMAX_U_MID3_AMD, INT,   ALL_THREE},
    {SPV_AMD_MINMAX_S_MID3_AMD, INT,   ALL_THREE},
};
/* clang-format on */

bool sf_spv_declares_extension(struct checker *checker, const char *name)
{
    enum { UNKNOWN, NO, YES };
    uint64_t *answer = memo_slot(checker, RULE_EXTENDED_AMD, (uint32_t)sf_hash(sf_bytes_of(name)), 0);

    for (uint32_t i = 0; *answer == UNKNOWN && i < checker->inst_count; i++)
        if (checker->insts[i].opcode == SPV_OP_EXTENSION &&
            strcmp(operand_string(checker, &checker->insts[i], 0), name) == 0)
            *answer = YES;
    *answer = SF_MAX(*answer, NO);
    return *answer == YES;
}

static void check_interpolation(struct checker *checker, const struct inst *inst)
{
    struct row row = *find_row(interpolations, inst->operands[1]);
    const struct inst *interpolant = operand(checker, inst, FIRST_ARGUMENT);

    if (!has_capability(checker, SPV_CAPABILITY_INTERPOLATION_FUNCTION))
        report(checker, RULE_GLSL_INTERPOLATION, inst, "needs the InterpolationFunction capability");
    if (sf_spv_declares_extension(checker, "SPV_AMD_gpu_shader_half_float")) {
        row.result |= BITS_16;
        row.operands[1] |= row.operands[1] == VEC2 ? BITS_16 : 0;
    }
    /* HLSL front ends pass the loaded value, which legalization turns back into its pointer. */
    if (has_option(checker, SF_BEFORE_HLSL_LEGALIZATION) && interpolant->opcode == SPV_OP_LOAD) {
        row.operands[0] = RESULT_TYPE;
        sf_spv_expect_operand(checker, RULE_GLSL_OPERAND_TYPE, interpolant, 0, IN(INPUT_STORAGE));
    }
    sf_spv_check_row(checker, inst, &glsl, &row);
}

static uint64_t exponent_terms(struct checker *checker)
{
    return INT | BITS_32 | (sf_spv_declares_extension(checker, "SPV_AMD_gpu_shader_int16") ? BITS_16 : 0);
}

/* Modf and Frexp store the second part of their operand through a pointer. */
static void check_split(struct checker *checker, const struct inst *inst)
{
    uint64_t part = inst->operands[1] == SPV_GLSL_MODF ? RESULT_TYPE : exponent_terms(checker) | RESULT_LANES;

    sf_spv_check_row(checker, inst, &glsl, &(struct row){.result = FLOAT, .operands = {RESULT_TYPE, POINTER | part}});
}

/* ModfStruct and FrexpStruct give both parts of their operand in a struct. */
static void check_split_struct(struct checker *checker, const struct inst *inst)
{
    const struct inst *type = inst->type, *first = operand(checker, type, 0), *second = operand(checker, type, 1);
    bool whole_part = inst->operands[1] == SPV_GLSL_MODF_STRUCT;

    if (!is_struct(type) || type->count != 2 || !sf_spv_type_is(checker, first, FLOAT) ||
        (whole_part ? second != first
                    : !sf_spv_type_is(checker, second, exponent_terms(checker)) || second->lanes != first->lanes))
        report(checker, RULE_GLSL_RESULT_TYPE, inst, "the result type is %s, but must be a struct of floats and %s",
               sf_spv_describe(checker, type), whole_part ? "the same type again" : "as many 32-bit integers");
    else
        sf_spv_expect_type(checker, RULE_GLSL_OPERAND_TYPE, inst, FIRST_ARGUMENT, first, "the first member's type");
}

static void check_glsl(struct checker *checker, const struct inst *inst)
{
    uint32_t number = inst->operands[1];
    const struct sf_spv_signature *signature = sf_spv_glsl_signature(number);

    if (signature)
        sf_spv_check_signature(checker, inst, &glsl, signature);
    else if (number == SPV_GLSL_MODF || number == SPV_GLSL_FREXP)
        check_split(checker, inst);
    else if (number == SPV_GLSL_MODF_STRUCT || number == SPV_GLSL_FREXP_STRUCT)
        check_split_struct(checker, inst);
    else if (find_row(interpolations, number))
        check_interpolation(checker, inst);
    else
        report(checker, RULE_GLSL_RESERVED, inst, "GLSL.std.450 reserves instruction %u", number);
}

static void check_printf(struct checker *checker, const struct inst *inst)
{
    if (inst->operands[1] != SPV_PRINTF_DEBUG_PRINTF)
        return;
    if (sf_spv_expect_result(checker, RULE_EXTENDED_PRINTF, inst, OPAQUE(VOID)) &&
        operand(checker, inst, FIRST_ARGUMENT)->opcode != SPV_OP_STRING)
        report(checker, RULE_EXTENDED_PRINTF, inst, "the format must be an OpString");
}

uint32_t sf_spv_set_version(struct checker *checker, const struct inst *import)
{
    uint64_t *known = memo_slot(checker, RULE_EXTENDED_SET_VERSION, import->id, 0);

    if (!*known) {
        const char *digits = operand_string(checker, import, 0) + strlen(sf_spv_sets[import->set].name);
        uint64_t version;

        if (strspn(digits, "0123456789") != strlen(digits) || !sf_parse_unsigned(digits, &version))
            version = 0;
        *known = SF_MIN(version, UINT32_MAX) + 1;
    }
    return (uint32_t)(*known - 1);
}

void sf_spv_check_import(struct checker *checker, const struct inst *inst)
{
    enum { FIRST_DEBUG_VERSION = 100, LAST_REFLECTION_VERSION = 7 };

    if (inst->set != SPV_SET_SHADER_DEBUG && inst->set != SPV_SET_CLSPV)
        return;

    uint32_t version = sf_spv_set_version(checker, inst);

    if (inst->set == SPV_SET_CLSPV ? version == 0 || version > LAST_REFLECTION_VERSION : version < FIRST_DEBUG_VERSION)
        report(checker, RULE_EXTENDED_SET_VERSION, inst, "\"%s\" does not end in a version of that set",
               operand_string(checker, inst, 0));
}

static void check_amd(struct checker *checker, const struct inst *inst, const struct row *row)
{
    if (row)
        sf_spv_check_row(checker, inst, &amd, row);
}

void sf_spv_check_extended(struct checker *checker, const struct inst *inst)
{

    switch (inst->set) {
    case SPV_SET_GLSL:
        check_glsl(checker, inst);
        break;
    case SPV_SET_OPENCL:
        sf_spv_check_opencl_std(checker, inst);
        break;
    case SPV_SET_OPENCL_DEBUG:
    case SPV_SET_SHADER_DEBUG:
    case SPV_SET_DEBUG_INFO:
        sf_spv_check_debug_info(checker, inst);
        break;
    case SPV_SET_CLSPV:
        sf_spv_check_reflection(checker, inst);
        break;
    case SPV_SET_PRINTF:
        check_printf(checker, inst);
        break;
    case SPV_SET_AMD_GCN:
        check_amd(checker, inst, find_row(amd_gcn, inst->operands[1]));
        break;
    case SPV_SET_AMD_BALLOT:
        check_amd(checker, inst, find_row(amd_ballot, inst->operands[1]));
        break;
    case SPV_SET_AMD_VERTEX:
        check_amd(checker, inst, find_row(amd_vertex, inst->operands[1]));
        break;
    case SPV_SET_AMD_MINMAX:
        check_amd(checker, inst, find_row(amd_minmax, inst->operands[1]));
        break;
    default:
        /* A consumer may skip any non-semantic instruction, so there is nothing in one to get wrong. */
        if (inst->set != SPV_SET_UNKNOWN && !sf_spv_set_is_non_semantic(inst->set))
            sf_spv_unsupported(checker, inst, sf_spv_sets[inst->set].name);
    }
}
