/* Scope and memory semantics operands, and the barriers, which consist of little else. */
#include "core/spirv/rules/values.h"

enum {
    ACQUIRES = SPV_MEMORY_SEMANTICS_ACQUIRE | SPV_MEMORY_SEMANTICS_ACQUIRE_RELEASE,
    RELEASES = SPV_MEMORY_SEMANTICS_RELEASE | SPV_MEMORY_SEMANTICS_ACQUIRE_RELEASE,
    ORDERS = ACQUIRES | RELEASES | SPV_MEMORY_SEMANTICS_SEQUENTIALLY_CONSISTENT,
    VULKAN_STORAGE = SPV_MEMORY_SEMANTICS_UNIFORM_MEMORY | SPV_MEMORY_SEMANTICS_WORKGROUP_MEMORY |
                     SPV_MEMORY_SEMANTICS_IMAGE_MEMORY | SPV_MEMORY_SEMANTICS_OUTPUT_MEMORY,
    VULKAN_MODEL_ONLY = SPV_MEMORY_SEMANTICS_OUTPUT_MEMORY | SPV_MEMORY_SEMANTICS_MAKE_AVAILABLE |
                        SPV_MEMORY_SEMANTICS_MAKE_VISIBLE | SPV_MEMORY_SEMANTICS_VOLATILE,
    WORKGROUP_MODELS = MODEL_COMPUTE | MODEL_TESS_CONTROL | MODELS_TASK | MODELS_MESH,
    UNEQUAL_SEMANTICS = 3 /* the operand of a compare-exchange */
};

/* Shaders fix these operands when they are compiled; cooperative matrices let them be specialized. */
static bool check_fixed_int32(struct checker *checker, enum rule rule, const struct inst *inst, uint32_t index)
{
    const struct inst *value = operand(checker, inst, index);
    uint64_t known;

    if (!is_int32(value->type))
        return sf_spv_expect_operand(checker, rule, inst, index, INT32);
    if (int_value(value, &known) || !has_capability(checker, SPV_CAPABILITY_SHADER) ||
        (is_constant(value) && (has_capability(checker, SPV_CAPABILITY_COOPERATIVE_MATRIX_NV) ||
                                has_capability(checker, SPV_CAPABILITY_COOPERATIVE_MATRIX_KHR))))
        return true;
    return report(checker, rule, inst, "%s comes from %s, but a shader must give an OpConstant",
                  sf_spv_operand_name(inst, index), name_of(value));
}

static const char *scope_name(uint64_t scope)
{
    return sf_spv_enumerant_name(SPV_KIND_SCOPE, (uint32_t)scope);
}

bool sf_spv_check_scope(struct checker *checker, const struct inst *inst, uint32_t index)
{
    uint64_t scope;

    return check_fixed_int32(checker, RULE_SCOPE_OPERAND, inst, index) &&
           (!int_operand(checker, inst, index, &scope) || sf_spv_enumerant(SPV_KIND_SCOPE, (uint32_t)scope) ||
            report(checker, RULE_SCOPE_OPERAND, inst, "%u is not a scope", (uint32_t)scope));
}

static bool is_non_uniform(const struct inst *inst)
{
    return inst->entry->instruction_class == SPV_CLASS_NON_UNIFORM ||
           inst->opcode == SPV_OP_GROUP_NON_UNIFORM_ROTATE_KHR;
}

bool sf_spv_check_execution_scope(struct checker *checker, const struct inst *inst, uint32_t index)
{
    uint64_t scope;

    if (!sf_spv_check_scope(checker, inst, index))
        return false;
    if (!int_operand(checker, inst, index, &scope) || scope == SPV_SCOPE_SUBGROUP)
        return true;
    if (checker->vulkan && is_non_uniform(inst) && checker->options->env->api_version >= SF_VERSION(1, 1))
        return report_vuid(checker, RULE_SCOPE_EXECUTION, inst, STANDALONE("None-04642"),
                           "runs at %s scope, but Vulkan's group operations run at Subgroup", scope_name(scope));
    if (scope != SPV_SCOPE_WORKGROUP && (checker->vulkan || is_non_uniform(inst)))
        return report(checker, RULE_SCOPE_EXECUTION, inst, "runs at %s scope, but must run at Workgroup or Subgroup",
                      scope_name(scope));
    return !checker->vulkan ||
           sf_spv_require_models(checker, RULE_SCOPE_STAGE, inst, WORKGROUP_MODELS,
                                 inst->opcode == SPV_OP_CONTROL_BARRIER ? STANDALONE("OpControlBarrier-04682") : NULL,
                                 "Workgroup execution scope");
}

static bool check_vulkan_memory_scope(struct checker *checker, const struct inst *inst, uint64_t scope)
{
    uint32_t workgroup_models = WORKGROUP_MODELS;

    switch (scope) {
    case SPV_SCOPE_CROSS_DEVICE:
        return report(checker, RULE_SCOPE_VULKAN_MEMORY, inst, "Vulkan has no CrossDevice memory scope");
    case SPV_SCOPE_SUBGROUP:
        return checker->options->env->api_version >= SF_VERSION(1, 1) ||
               has_capability(checker, SPV_CAPABILITY_SUBGROUP_BALLOT_KHR) ||
               has_capability(checker, SPV_CAPABILITY_SUBGROUP_VOTE_KHR) ||
               has_capability(checker, SPV_CAPABILITY_GROUP_NON_UNIFORM_PARTITIONED_EXT) ||
               report_vuid(checker, RULE_SCOPE_VULKAN_MEMORY, inst, STANDALONE("SubgroupVoteKHR-07951"),
                           "Vulkan 1.0 has Subgroup memory scope only with a subgroup capability");
    case SPV_SCOPE_SHADER_CALL_KHR:
        return sf_spv_require_models(checker, RULE_SCOPE_STAGE, inst, MODELS_RAY_TRACING, STANDALONE("None-04640"),
                                     "ShaderCallKHR memory scope");
    case SPV_SCOPE_WORKGROUP:
        if (checker->memory_model == SPV_MEMORY_MODEL_GLSL450)
            workgroup_models &= ~MODEL_TESS_CONTROL;
        return sf_spv_require_models(checker, RULE_SCOPE_STAGE, inst, workgroup_models,
                                     models_of(inst) & ~WORKGROUP_MODELS ? STANDALONE("None-07321")
                                                                         : STANDALONE("ExecutionModel-07320"),
                                     "Workgroup memory scope");
    default:
        return true;
    }
}

bool sf_spv_check_memory_scope(struct checker *checker, const struct inst *inst, uint32_t index)
{
    bool vulkan_model = has_capability(checker, SPV_CAPABILITY_VULKAN_MEMORY_MODEL);
    uint64_t scope;

    if (!sf_spv_check_scope(checker, inst, index))
        return false;
    if (!int_operand(checker, inst, index, &scope))
        return true;
    if (scope == SPV_SCOPE_QUEUE_FAMILY && !vulkan_model)
        return report(checker, RULE_SCOPE_CAPABILITY, inst, "QueueFamily scope needs the VulkanMemoryModel capability");
    if (scope == SPV_SCOPE_DEVICE && vulkan_model &&
        !has_capability(checker, SPV_CAPABILITY_VULKAN_MEMORY_MODEL_DEVICE_SCOPE))
        return report(checker, RULE_SCOPE_CAPABILITY, inst,
                      "under the Vulkan memory model, Device scope needs the VulkanMemoryModelDeviceScope capability");
    return !checker->vulkan || check_vulkan_memory_scope(checker, inst, scope);
}

static bool is_compare_exchange(const struct inst *inst)
{
    return inst->opcode == SPV_OP_ATOMIC_COMPARE_EXCHANGE || inst->opcode == SPV_OP_ATOMIC_COMPARE_EXCHANGE_WEAK;
}

/* The Vulkan memory model brings Vulkan's rules on semantics to any environment. */
static bool follows_vulkan(const struct checker *checker)
{
    return checker->vulkan || checker->memory_model == SPV_MEMORY_MODEL_VULKAN;
}

static bool check_order(struct checker *checker, const struct inst *inst, uint32_t bits)
{
    uint32_t order = bits & ORDERS;

    if (order & (order - 1))
        return report(checker, RULE_SEMANTICS_ONE_ORDER, inst, "the semantics 0x%x hold several memory orders", bits);
    if (order == SPV_MEMORY_SEMANTICS_SEQUENTIALLY_CONSISTENT && follows_vulkan(checker))
        return report(checker, RULE_SEMANTICS_SEQUENTIAL, inst, "Vulkan has no SequentiallyConsistent order");
    if ((inst->opcode == SPV_OP_ATOMIC_STORE || inst->opcode == SPV_OP_ATOMIC_FLAG_CLEAR) && (order & ACQUIRES))
        return report(checker, RULE_SEMANTICS_DIRECTION, inst, "only writes, so it cannot acquire");
    if (inst->opcode == SPV_OP_ATOMIC_LOAD && (order & RELEASES))
        return report_vuid(checker, RULE_SEMANTICS_DIRECTION, inst, STANDALONE("MemorySemantics-10868"),
                           "only reads, so it cannot release");
    if ((bits & SPV_MEMORY_SEMANTICS_MAKE_AVAILABLE) && !(order & RELEASES))
        return report(checker, RULE_SEMANTICS_AVAILABILITY, inst, "has MakeAvailable, but does not release");
    if ((bits & SPV_MEMORY_SEMANTICS_MAKE_VISIBLE) && !(order & ACQUIRES))
        return report_vuid(checker, RULE_SEMANTICS_AVAILABILITY, inst, STANDALONE("MemorySemantics-10873"),
                           "has MakeVisible, but does not acquire");
    return true;
}

static bool check_vulkan_semantics(struct checker *checker, const struct inst *inst, uint32_t index, uint32_t bits)
{
    uint32_t scope_index = is_compare_exchange(inst) ? 1 : index - 1;
    bool ordered = bits & ORDERS;
    uint64_t scope;

    if (!ordered && inst->opcode == SPV_OP_MEMORY_BARRIER)
        return report_vuid(checker, RULE_SEMANTICS_VULKAN_ORDER, inst, STANDALONE("MemorySemantics-10869"),
                           "a memory barrier must acquire or release");
    if (ordered && !(bits & VULKAN_STORAGE))
        return report(checker, RULE_SEMANTICS_VULKAN_ORDER, inst,
                      "the semantics 0x%x order none of Vulkan's storage classes", bits);
    if (!ordered && (bits & VULKAN_STORAGE))
        return report_vuid(checker, RULE_SEMANTICS_VULKAN_ORDER, inst, STANDALONE("MemorySemantics-10871"),
                           "the semantics 0x%x name storage classes, but no order", bits);
    if (ordered && int_operand(checker, inst, scope_index, &scope) && scope == SPV_SCOPE_INVOCATION)
        return report_vuid(checker, RULE_SEMANTICS_VULKAN_ORDER, inst, STANDALONE("None-04641"),
                           "at Invocation scope the order must be relaxed");
    return true;
}

/* A failed comparison is a load, and promises no more than a successful one. */
static bool check_unequal(struct checker *checker, const struct inst *inst, uint32_t bits)
{
    uint64_t equal;

    if (bits & RELEASES)
        return report(checker, RULE_SEMANTICS_UNEQUAL, inst, "the Unequal semantics release, but nothing is written");
    if (!int_operand(checker, inst, UNEQUAL_SEMANTICS - 1, &equal))
        return true;
    if (!(equal & SPV_MEMORY_SEMANTICS_SEQUENTIALLY_CONSISTENT) && (bits & ORDERS) &&
        ((bits & SPV_MEMORY_SEMANTICS_SEQUENTIALLY_CONSISTENT) || !(equal & ORDERS)))
        return report_vuid(checker, RULE_SEMANTICS_UNEQUAL, inst, STANDALONE("UnequalMemorySemantics-10876"),
                           "the Unequal semantics have a stronger order than the Equal ones");
    if (follows_vulkan(checker) && (bits & VULKAN_STORAGE & ~equal))
        return report_vuid(checker, RULE_SEMANTICS_UNEQUAL, inst, STANDALONE("UnequalMemorySemantics-10877"),
                           "the Unequal semantics name storage that the Equal ones do not");
    if (bits & SPV_MEMORY_SEMANTICS_MAKE_VISIBLE & ~equal)
        return report_vuid(checker, RULE_SEMANTICS_UNEQUAL, inst, STANDALONE("UnequalMemorySemantics-10878"),
                           "only the Unequal semantics have MakeVisible");
    return !((bits ^ equal) & SPV_MEMORY_SEMANTICS_VOLATILE) ||
           report_vuid(checker, RULE_SEMANTICS_UNEQUAL, inst, STANDALONE("UnequalMemorySemantics-10879"),
                       "only one of the Equal and the Unequal semantics is Volatile");
}

bool sf_spv_check_semantics(struct checker *checker, const struct inst *inst, uint32_t index)
{
    uint64_t bits;

    if (!check_fixed_int32(checker, RULE_SEMANTICS_OPERAND, inst, index))
        return false;
    if (!int_operand(checker, inst, index, &bits))
        return true;
    if ((bits & SPV_MEMORY_SEMANTICS_UNIFORM_MEMORY) && !has_capability(checker, SPV_CAPABILITY_SHADER))
        return report(checker, RULE_SEMANTICS_CAPABILITY, inst, "UniformMemory needs the Shader capability");
    if ((bits & VULKAN_MODEL_ONLY) && !has_capability(checker, SPV_CAPABILITY_VULKAN_MEMORY_MODEL))
        return report(checker, RULE_SEMANTICS_CAPABILITY, inst,
                      "the semantics bits 0x%x need the VulkanMemoryModel capability",
                      (uint32_t)bits & VULKAN_MODEL_ONLY);
    if ((bits & SPV_MEMORY_SEMANTICS_VOLATILE) && inst->entry->instruction_class != SPV_CLASS_ATOMIC)
        return report(checker, RULE_SEMANTICS_VOLATILE, inst, "is not an atomic, so it cannot be Volatile");
    return check_order(checker, inst, (uint32_t)bits) &&
           (!follows_vulkan(checker) || check_vulkan_semantics(checker, inst, index, (uint32_t)bits)) &&
           (index != UNEQUAL_SEMANTICS || check_unequal(checker, inst, (uint32_t)bits));
}

bool sf_spv_check_barrier(struct checker *checker, const struct inst *inst)
{
    static const struct family barrier = ONE_RULE_FAMILY(RULE_BARRIER_TYPE);
    /* clang-format off */
    static const struct row barriers[] = {
        {SPV_OP_CONTROL_BARRIER,              0,                     {EXECUTION_SCOPE, MEMORY_SCOPE, SEMANTICS}},
        {SPV_OP_MEMORY_BARRIER,               0,                     {MEMORY_SCOPE, SEMANTICS}},
        {SPV_OP_NAMED_BARRIER_INITIALIZE,     OPAQUE(NAMED_BARRIER), {INT32}},
        {SPV_OP_MEMORY_NAMED_BARRIER,         0,                     {OPAQUE(NAMED_BARRIER), MEMORY_SCOPE, SEMANTICS}},
        {SPV_OP_CONTROL_BARRIER_ARRIVE_EXT,   0,                     {EXECUTION_SCOPE, MEMORY_SCOPE, SEMANTICS}},
        {SPV_OP_CONTROL_BARRIER_WAIT_EXT,     0,                     {EXECUTION_SCOPE, MEMORY_SCOPE, SEMANTICS}},
    };
    /* clang-format on */
    const struct row *row = find_row(barriers, inst->opcode);

    if (row && sf_spv_check_row(checker, inst, &barrier, row) && inst->opcode == SPV_OP_CONTROL_BARRIER &&
        !version_at_least(checker, 1, 3))
        sf_spv_require_models(checker, RULE_BARRIER_STAGE, inst, WORKGROUP_MODELS | MODEL_KERNEL, NULL,
                              "before SPIR-V 1.3, OpControlBarrier");
    return row != NULL;
}
