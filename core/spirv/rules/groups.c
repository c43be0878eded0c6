/* Instructions that a subgroup or a workgroup executes together. */
#include "core/spirv/rules/values.h"

static const struct family group = SIMPLE_FAMILY(GROUP);

#define SCOPE EXECUTION_SCOPE
#define VALUE (BOOL | INT | FLOAT)
#define INDEX (UINT | SCALAR)
#define CLUSTER_SIZE (INDEX | CONSTANT)
#define REDUCTION                    \
    {                                \
        SCOPE, ANYTHING, RESULT_TYPE \
    }
#define NON_UNIFORM(name) SPV_OP_GROUP_NON_UNIFORM_##name

/* clang-format off */
static const struct row rows[] = {
    {NON_UNIFORM(ELECT),                   BOOLEAN,       {SCOPE}},
    {NON_UNIFORM(ALL),                     BOOLEAN,       {SCOPE, BOOLEAN}},
    {NON_UNIFORM(ANY),                     BOOLEAN,       {SCOPE, BOOLEAN}},
    {NON_UNIFORM(ALL_EQUAL),               BOOLEAN,       {SCOPE, VALUE}},
    {NON_UNIFORM(BROADCAST),               VALUE,         {SCOPE, RESULT_TYPE, INDEX}},
    {NON_UNIFORM(BROADCAST_FIRST),         VALUE,         {SCOPE, RESULT_TYPE}},
    {NON_UNIFORM(BALLOT),                  UVEC4,         {SCOPE, BOOLEAN}},
    {NON_UNIFORM(INVERSE_BALLOT),          BOOLEAN,       {SCOPE, UVEC4}},
    {NON_UNIFORM(BALLOT_BIT_EXTRACT),      BOOLEAN,       {SCOPE, UVEC4, INDEX}},
    {NON_UNIFORM(BALLOT_BIT_COUNT),        INDEX,         {SCOPE, ANYTHING, UVEC4}},
    {NON_UNIFORM(BALLOT_FIND_LSB),         INDEX,         {SCOPE, UVEC4}},
    {NON_UNIFORM(BALLOT_FIND_MSB),         INDEX,         {SCOPE, UVEC4}},
    {NON_UNIFORM(SHUFFLE),                 VALUE,         {SCOPE, RESULT_TYPE, INDEX}},
    {NON_UNIFORM(SHUFFLE_XOR),             VALUE,         {SCOPE, RESULT_TYPE, INDEX}},
    {NON_UNIFORM(SHUFFLE_UP),              VALUE,         {SCOPE, RESULT_TYPE, INDEX}},
    {NON_UNIFORM(SHUFFLE_DOWN),            VALUE,         {SCOPE, RESULT_TYPE, INDEX}},
    {NON_UNIFORM(I_ADD),                   INT,           REDUCTION},
    {NON_UNIFORM(F_ADD),                   FLOAT,         REDUCTION},
    {NON_UNIFORM(I_MUL),                   INT,           REDUCTION},
    {NON_UNIFORM(F_MUL),                   FLOAT,         REDUCTION},
    {NON_UNIFORM(S_MIN),                   INT,           REDUCTION},
    {NON_UNIFORM(U_MIN),                   UINT,          REDUCTION},
    {NON_UNIFORM(F_MIN),                   FLOAT,         REDUCTION},
    {NON_UNIFORM(S_MAX),                   INT,           REDUCTION},
    {NON_UNIFORM(U_MAX),                   UINT,          REDUCTION},
    {NON_UNIFORM(F_MAX),                   FLOAT,         REDUCTION},
    {NON_UNIFORM(BITWISE_AND),             INT,           REDUCTION},
    {NON_UNIFORM(BITWISE_OR),              INT,           REDUCTION},
    {NON_UNIFORM(BITWISE_XOR),             INT,           REDUCTION},
    {NON_UNIFORM(LOGICAL_AND),             BOOL,          REDUCTION},
    {NON_UNIFORM(LOGICAL_OR),              BOOL,          REDUCTION},
    {NON_UNIFORM(LOGICAL_XOR),             BOOL,          REDUCTION},
    {NON_UNIFORM(QUAD_BROADCAST),          VALUE,         {SCOPE, RESULT_TYPE, INDEX}},
    {NON_UNIFORM(QUAD_SWAP),               VALUE,         {SCOPE, RESULT_TYPE, INDEX | CONSTANT}},
    {NON_UNIFORM(QUAD_ALL_KHR),            BOOLEAN,       {BOOLEAN}},
    {NON_UNIFORM(QUAD_ANY_KHR),            BOOLEAN,       {BOOLEAN}},
    {NON_UNIFORM(ROTATE_KHR),              VALUE,         {SCOPE, RESULT_TYPE, INDEX, CLUSTER_SIZE}},
    {NON_UNIFORM(PARTITION_EXT),           UVEC4,         {VALUE}},

    {SPV_OP_GROUP_ALL,                     BOOLEAN,       {SCOPE, BOOLEAN}},
    {SPV_OP_GROUP_ANY,                     BOOLEAN,       {SCOPE, BOOLEAN}},
    {SPV_OP_GROUP_BROADCAST,               VALUE,         {SCOPE, RESULT_TYPE, INT | LANES_1 | LANES_2 | LANES_3}},
    {SPV_OP_GROUP_I_ADD,                   INT,           REDUCTION},
    {SPV_OP_GROUP_F_ADD,                   FLOAT,         REDUCTION},
    {SPV_OP_GROUP_F_MIN,                   FLOAT,         REDUCTION},
    {SPV_OP_GROUP_U_MIN,                   INT,           REDUCTION},
    {SPV_OP_GROUP_S_MIN,                   INT,           REDUCTION},
    {SPV_OP_GROUP_F_MAX,                   FLOAT,         REDUCTION},
    {SPV_OP_GROUP_U_MAX,                   INT,           REDUCTION},
    {SPV_OP_GROUP_S_MAX,                   INT,           REDUCTION},
    {SPV_OP_GROUP_I_MUL_KHR,               INT,           REDUCTION},
    {SPV_OP_GROUP_F_MUL_KHR,               FLOAT,         REDUCTION},
    {SPV_OP_GROUP_BITWISE_AND_KHR,         INT,           REDUCTION},
    {SPV_OP_GROUP_BITWISE_OR_KHR,          INT,           REDUCTION},
    {SPV_OP_GROUP_BITWISE_XOR_KHR,         INT,           REDUCTION},
    {SPV_OP_GROUP_LOGICAL_AND_KHR,         BOOL,          REDUCTION},
    {SPV_OP_GROUP_LOGICAL_OR_KHR,          BOOL,          REDUCTION},
    {SPV_OP_GROUP_LOGICAL_XOR_KHR,         BOOL,          REDUCTION},
    {SPV_OP_GROUP_I_ADD_NON_UNIFORM_AMD,   INT,           REDUCTION},
    {SPV_OP_GROUP_F_ADD_NON_UNIFORM_AMD,   FLOAT,         REDUCTION},
    {SPV_OP_GROUP_F_MIN_NON_UNIFORM_AMD,   FLOAT,         REDUCTION},
    {SPV_OP_GROUP_U_MIN_NON_UNIFORM_AMD,   INT,           REDUCTION},
    {SPV_OP_GROUP_S_MIN_NON_UNIFORM_AMD,   INT,           REDUCTION},
    {SPV_OP_GROUP_F_MAX_NON_UNIFORM_AMD,   FLOAT,         REDUCTION},
    {SPV_OP_GROUP_U_MAX_NON_UNIFORM_AMD,   INT,           REDUCTION},
    {SPV_OP_GROUP_S_MAX_NON_UNIFORM_AMD,   INT,           REDUCTION},

    {SPV_OP_SUBGROUP_BALLOT_KHR,           INT | BITS_32 | LANES_4, {BOOLEAN}},
    {SPV_OP_SUBGROUP_FIRST_INVOCATION_KHR, VALUE,         {RESULT_TYPE}},
    {SPV_OP_SUBGROUP_READ_INVOCATION_KHR,  VALUE,         {RESULT_TYPE, INT | SCALAR}},
    {SPV_OP_SUBGROUP_ALL_KHR,              BOOLEAN,       {BOOLEAN}},
    {SPV_OP_SUBGROUP_ANY_KHR,              BOOLEAN,       {BOOLEAN}},
    {SPV_OP_SUBGROUP_ALL_EQUAL_KHR,        BOOLEAN,       {VALUE}},
    {SPV_OP_SUBGROUP_SHUFFLE_INTEL,        VALUE,         {RESULT_TYPE, INT32}},
    {SPV_OP_SUBGROUP_SHUFFLE_XOR_INTEL,    VALUE,         {RESULT_TYPE, INT32}},
    {SPV_OP_SUBGROUP_SHUFFLE_UP_INTEL,     VALUE,         {RESULT_TYPE, RESULT_TYPE, INT32}},
    {SPV_OP_SUBGROUP_SHUFFLE_DOWN_INTEL,   VALUE,         {RESULT_TYPE, RESULT_TYPE, INT32}},
};
/* clang-format on */

enum { OPERATION_OPERAND = 1, INDEX_OPERAND, CLUSTER_OPERAND };

static void check_cluster_size(struct checker *checker, const struct inst *inst)
{
    uint64_t size;

    if (int_operand(checker, inst, CLUSTER_OPERAND, &size) && (size == 0 || (size & (size - 1))))
        report(checker, RULE_GROUP_CLUSTER_SIZE, inst, "the cluster size is %llu, but must be a power of two",
               (unsigned long long)size);
}

static void check_reduction(struct checker *checker, const struct inst *inst)
{
    uint32_t operation = inst->operands[OPERATION_OPERAND];
    bool partitioned = operation > SPV_GROUP_OPERATION_CLUSTERED_REDUCE;

    if (operation >= SPV_GROUP_OPERATION_CLUSTERED_REDUCE && inst->count <= CLUSTER_OPERAND)
        report(checker, RULE_GROUP_OPERATION, inst, "%s needs %s",
               sf_spv_enumerant_name(SPV_KIND_GROUP_OPERATION, operation), partitioned ? "a ballot" : "a cluster size");
    sf_spv_expect_operand(checker, RULE_GROUP_OPERAND_TYPE, inst, CLUSTER_OPERAND,
                          partitioned ? INT | BITS_32 | LANES_4 : CLUSTER_SIZE);
}

static void check_beyond_row(struct checker *checker, const struct inst *inst)
{
    switch (inst->opcode) {
    case NON_UNIFORM(BROADCAST):
    case NON_UNIFORM(QUAD_BROADCAST):
        if (!version_at_least(checker, 1, 5) && !is_constant(operand(checker, inst, INDEX_OPERAND)))
            report(checker, RULE_GROUP_CONSTANT_INDEX, inst, "before SPIR-V 1.5, the invocation must be a constant");
        break;
    case NON_UNIFORM(BALLOT_BIT_COUNT):
        if (checker->vulkan && inst->operands[OPERATION_OPERAND] >= SPV_GROUP_OPERATION_CLUSTERED_REDUCE)
            report_vuid(checker, RULE_GROUP_OPERATION, inst, STANDALONE("OpGroupNonUniformBallotBitCount-04685"),
                        "counts bits by a reduction or a scan of the whole group only");
        break;
    case NON_UNIFORM(ROTATE_KHR):
        check_cluster_size(checker, inst);
        break;
    default:
        if (inst->opcode >= NON_UNIFORM(I_ADD) && inst->opcode <= NON_UNIFORM(LOGICAL_XOR))
            check_reduction(checker, inst);
    }
}

bool sf_spv_check_group(struct checker *checker, const struct inst *inst)
{
    const struct row *row = find_row(rows, inst->opcode);

    if (row && sf_spv_check_row(checker, inst, &group, row))
        check_beyond_row(checker, inst);
    return row != NULL;
}
