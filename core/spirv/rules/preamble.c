/* What a module says of itself: capabilities, extensions and models that suit the target environment, and debug
 * instructions that name the right things. */
#include "core/spirv/rules/phases.h"

/* Of the capabilities in the core of SPIR-V. Those from extensions come with their own API extensions. */
static bool vulkan_allows(const struct checker *checker, uint32_t capability)
{
    uint32_t version = checker->options->env->api_version;

    switch (capability) {
    case SPV_CAPABILITY_ADDRESSES:
    case SPV_CAPABILITY_LINKAGE:
    case SPV_CAPABILITY_KERNEL:
    case SPV_CAPABILITY_VECTOR16:
    case SPV_CAPABILITY_FLOAT16_BUFFER:
    case SPV_CAPABILITY_IMAGE_BASIC:
    case SPV_CAPABILITY_IMAGE_READ_WRITE:
    case SPV_CAPABILITY_IMAGE_MIPMAP:
    case SPV_CAPABILITY_PIPES:
    case SPV_CAPABILITY_GROUPS:
    case SPV_CAPABILITY_DEVICE_ENQUEUE:
    case SPV_CAPABILITY_LITERAL_SAMPLER:
    case SPV_CAPABILITY_ATOMIC_STORAGE:
    case SPV_CAPABILITY_IMAGE_RECT:
    case SPV_CAPABILITY_SAMPLED_RECT:
    case SPV_CAPABILITY_GENERIC_POINTER:
    case SPV_CAPABILITY_SUBGROUP_DISPATCH:
    case SPV_CAPABILITY_NAMED_BARRIER:
    case SPV_CAPABILITY_PIPE_STORAGE:
    case SPV_CAPABILITY_UNIFORM_DECORATION:
        return false;
    default:
        return capability < SPV_CAPABILITY_GROUP_NON_UNIFORM || version >= SF_VERSION(1, 1);
    }
}

static bool opencl_allows(const struct checker *checker, uint32_t capability)
{
    const struct sf_target_env *env = checker->options->env;

    switch (capability) {
    case SPV_CAPABILITY_ADDRESSES:
    case SPV_CAPABILITY_FLOAT16_BUFFER:
    case SPV_CAPABILITY_INT16:
    case SPV_CAPABILITY_INT8:
    case SPV_CAPABILITY_KERNEL:
    case SPV_CAPABILITY_LINKAGE:
    case SPV_CAPABILITY_VECTOR16:
    case SPV_CAPABILITY_IMAGE_BASIC:
    case SPV_CAPABILITY_FLOAT16:
    case SPV_CAPABILITY_FLOAT64:
        return true;
    case SPV_CAPABILITY_INT64:
        return !env->embedded;
    case SPV_CAPABILITY_DEVICE_ENQUEUE:
    case SPV_CAPABILITY_GENERIC_POINTER:
    case SPV_CAPABILITY_GROUPS:
    case SPV_CAPABILITY_PIPES:
        return env->api_version >= SF_VERSION(2, 0);
    case SPV_CAPABILITY_SUBGROUP_DISPATCH:
    case SPV_CAPABILITY_PIPE_STORAGE:
        return env->api_version >= SF_VERSION(2, 2);
    case SPV_CAPABILITY_IMAGE_READ_WRITE:
        return env->api_version >= SF_VERSION(2, 0);
    case SPV_CAPABILITY_LITERAL_SAMPLER:
    case SPV_CAPABILITY_SAMPLED1D:
    case SPV_CAPABILITY_IMAGE1D:
    case SPV_CAPABILITY_SAMPLED_BUFFER:
    case SPV_CAPABILITY_IMAGE_BUFFER:
        return has_capability(checker, SPV_CAPABILITY_IMAGE_BASIC);
    default:
        return false;
    }
}

static bool check_capability(struct checker *checker, const struct inst *inst)
{
    const struct sf_spv_entry *entry = sf_spv_enumerant(SPV_KIND_CAPABILITY, inst->operands[0]);

    if (entry->value == SPV_CAPABILITY_COOPERATIVE_MATRIX_KHR && is_shader(checker) &&
        !has_capability(checker, SPV_CAPABILITY_VULKAN_MEMORY_MODEL))
        return report(checker, RULE_MODULE_MEMORY_MODEL, inst, "a shader with this needs VulkanMemoryModel too");
    for (uint32_t i = 0; i < entry->extension_count; i++)
        if (has_extension(checker, entry->extensions[i]))
            return true;
    if ((checker->vulkan && !vulkan_allows(checker, entry->value)) ||
        (checker->opencl && !opencl_allows(checker, entry->value)))
        return report(checker, RULE_MODULE_CAPABILITY, inst, "%s does not have the capability %s",
                      checker->options->env->name, entry->name);
    return true;
}

static void check_extension(struct checker *checker, const struct inst *inst)
{
    static const struct {
        uint16_t extension;
        uint8_t minor_version;
    } floors[] = {{SPV_EXTENSION_KHR_VULKAN_MEMORY_MODEL, 3},
                  {SPV_EXTENSION_KHR_WORKGROUP_MEMORY_EXPLICIT_LAYOUT, 4},
                  {SPV_EXTENSION_EXT_MESH_SHADER, 4},
                  {SPV_EXTENSION_NV_SHADER_INVOCATION_REORDER, 4},
                  {SPV_EXTENSION_EXT_SHADER_INVOCATION_REORDER, 4},
                  {SPV_EXTENSION_NV_CLUSTER_ACCELERATION_STRUCTURE, 4},
                  {SPV_EXTENSION_NV_LINEAR_SWEPT_SPHERES, 4},
                  {SPV_EXTENSION_QCOM_IMAGE_PROCESSING, 4},
                  {SPV_EXTENSION_QCOM_IMAGE_PROCESSING2, 4},
                  {SPV_EXTENSION_QCOM_COOPERATIVE_MATRIX_CONVERSION, 3}};

    for (size_t i = 0; i < SF_COUNT(floors); i++) {
        const char *name = sf_spv_extension_names[floors[i].extension];

        if (has_extension(checker, floors[i].extension) && !version_at_least(checker, 1, floors[i].minor_version) &&
            strcmp(operand_string(checker, inst, 0), name) == 0)
            report(checker, RULE_REQUIRE_VERSION, inst, "%s needs SPIR-V 1.%u", name, floors[i].minor_version);
    }
}

static bool check_import(struct checker *checker, const struct inst *inst)
{
    if (inst->set == SPV_SET_UNKNOWN)
        return report(checker, RULE_MODULE_IMPORT, inst, "there is no extended instruction set of this name");
    if (sf_spv_set_is_non_semantic(inst->set) && !version_at_least(checker, 1, 6) &&
        !has_extension(checker, EXTENSION_KHR_NON_SEMANTIC_INFO))
        return report(checker, RULE_REQUIRE_EXTENSION, inst,
                      "a non-semantic set needs SPIR-V 1.6 or SPV_KHR_non_semantic_info");
    return true;
}

static bool check_memory_model(struct checker *checker, const struct inst *inst)
{
    bool physical = checker->addressing_model == SPV_ADDRESSING_MODEL_PHYSICAL32 ||
                    checker->addressing_model == SPV_ADDRESSING_MODEL_PHYSICAL64;

    if (has_capability(checker, SPV_CAPABILITY_VULKAN_MEMORY_MODEL) && checker->memory_model != SPV_MEMORY_MODEL_VULKAN)
        return report(checker, RULE_MODULE_MEMORY_MODEL, inst,
                      "the capability VulkanMemoryModel is declared, but the model is not Vulkan");
    if (checker->opencl && (!physical || checker->memory_model != SPV_MEMORY_MODEL_OPENCL))
        return report(checker, RULE_MODULE_MEMORY_MODEL, inst, "OpenCL needs physical addressing and its own model");
    if (checker->vulkan && physical)
        return report_vuid(checker, RULE_MODULE_MEMORY_MODEL, inst, STANDALONE("None-04635"),
                           "Vulkan needs Logical or PhysicalStorageBuffer64 addressing");
    return true;
}

static void check_file(struct checker *checker, const struct inst *inst, uint32_t index)
{
    const struct inst *file = operand(checker, inst, index);

    if (exists(file) && file->opcode != SPV_OP_STRING)
        report(checker, RULE_MODULE_DEBUG_TARGET, inst, "the file %%%u is an %s, not an OpString", file->id,
               name_of(file));
}

static void check_member_name(struct checker *checker, const struct inst *inst)
{
    const struct inst *type = operand(checker, inst, 0);

    if (!is_struct(type) || inst->operands[1] >= type->count)
        report(checker, RULE_MODULE_DEBUG_TARGET, inst, "%%%u is not a struct with a member %u", type->id,
               inst->operands[1]);
}

static void check_entry_function(struct checker *checker, const struct inst *inst)
{
    const struct inst *function = operand(checker, inst, 1);

    if (function->opcode != SPV_OP_FUNCTION)
        report(checker, RULE_ENTRY_FUNCTION, inst, "%%%u is an %s, not a function", function->id, name_of(function));
    else if (!is_void(function->type))
        report(checker, RULE_ENTRY_FUNCTION, inst, "%%%u returns a value", function->id);
    else if (inst->operands[0] != SPV_EXECUTION_MODEL_KERNEL && operand(checker, function, 1)->count > 1)
        report(checker, RULE_ENTRY_FUNCTION, inst, "%%%u has parameters, which only a kernel may", function->id);
}

bool sf_spv_check_preamble(struct checker *checker, const struct inst *inst)
{
    switch (inst->opcode) {
    case SPV_OP_CAPABILITY:
        check_capability(checker, inst);
        return true;
    case SPV_OP_EXTENSION:
        check_extension(checker, inst);
        return true;
    case SPV_OP_EXT_INST_IMPORT:
        check_import(checker, inst);
        return true;
    case SPV_OP_MEMORY_MODEL:
        check_memory_model(checker, inst);
        return true;
    case SPV_OP_SAMPLER_IMAGE_ADDRESSING_MODE_NV:
        if (inst->operands[0] != 32 && inst->operands[0] != 64)
            report(checker, RULE_MODULE_MEMORY_MODEL, inst, "handles have 32 or 64 bits, not %u", inst->operands[0]);
        return true;
    case SPV_OP_ENTRY_POINT:
        check_entry_function(checker, inst);
        return true;
    case SPV_OP_EXECUTION_MODE:
    case SPV_OP_EXECUTION_MODE_ID:
        sf_spv_check_mode(checker, inst);
        return true;
    case SPV_OP_SOURCE:
    case SPV_OP_LINE:
        check_file(checker, inst, inst->opcode == SPV_OP_SOURCE ? 2 : 0);
        return true;
    case SPV_OP_EXT_INST:
    case SPV_OP_EXT_INST_WITH_FORWARD_REFS_KHR:
        if (operand(checker, inst, 0)->opcode == SPV_OP_EXT_INST_IMPORT)
            return false;
        report(checker, RULE_MODULE_IMPORT, inst, "%%%u is not an imported instruction set", inst->operands[0]);
        return true;
    case SPV_OP_MEMBER_NAME:
        check_member_name(checker, inst);
        return true;
    default:
        return inst->entry->instruction_class == SPV_CLASS_DEBUG;
    }
}
