/* The RuntimeSpirv rules of the Vulkan specification that no capability covers: a valid module may still use what a
 * device does not offer. */
#include "fuzzers/helpers/vulkan/worker.h"

enum { WIDTHS = 3 }; /* of floats: 16, 32 and 64 bits */

/* `modes` are the two that a width may choose between. A width that declares neither asks for nothing. */
static bool is_independent_enough(const struct sf_vk_shader *shader, VkShaderFloatControlsIndependence independence,
                                  const uint32_t modes[2])
{
    uint32_t chosen[WIDTHS] = {0};

    sf_spv_for_insts (inst, shader->module, SF_SPV_MODES) {
        uint32_t mode = sf_spv_operand(inst, 1);

        if (sf_spv_operand(inst, 0) == shader->entry_point->function && (mode == modes[0] || mode == modes[1]))
            chosen[SF_MIN(sf_spv_operand(inst, 2) / 32, WIDTHS - 1)] = mode == modes[0] ? 1 : 2;
    }
    if (independence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY)
        chosen[1] = 0;
    return independence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL || (chosen[0] | chosen[1] | chosen[2]) != 3;
}

#define AT(field) offsetof(struct sf_vk_support, field)

/* Atomics other than those on 32-bit integers. An opcode of 0 stands for any, and the first row that fits decides. */
static const struct {
    uint32_t type, width, opcodes[2];
    size_t in_buffers, in_shared_memory;
} atomics[] = {
    /* clang-format off */
    {SPV_OP_TYPE_INT,   64, {0}, AT(features12.shaderBufferInt64Atomics), AT(features12.shaderSharedInt64Atomics)},
    {SPV_OP_TYPE_FLOAT, 32, {SPV_OP_ATOMIC_F_ADD_EXT},
     AT(atomic_float.shaderBufferFloat32AtomicAdd), AT(atomic_float.shaderSharedFloat32AtomicAdd)},
    {SPV_OP_TYPE_FLOAT, 64, {SPV_OP_ATOMIC_F_ADD_EXT},
     AT(atomic_float.shaderBufferFloat64AtomicAdd), AT(atomic_float.shaderSharedFloat64AtomicAdd)},
    {SPV_OP_TYPE_FLOAT, 32, {SPV_OP_ATOMIC_F_MIN_EXT, SPV_OP_ATOMIC_F_MAX_EXT},
     AT(atomic_float2.shaderBufferFloat32AtomicMinMax), AT(atomic_float2.shaderSharedFloat32AtomicMinMax)},
    {SPV_OP_TYPE_FLOAT, 64, {SPV_OP_ATOMIC_F_MIN_EXT, SPV_OP_ATOMIC_F_MAX_EXT},
     AT(atomic_float2.shaderBufferFloat64AtomicMinMax), AT(atomic_float2.shaderSharedFloat64AtomicMinMax)},
    {SPV_OP_TYPE_FLOAT, 16, {0}, AT(atomic_float2.shaderBufferFloat16Atomics), AT(atomic_float2.shaderSharedFloat16Atomics)},
    {SPV_OP_TYPE_FLOAT, 32, {0}, AT(atomic_float.shaderBufferFloat32Atomics), AT(atomic_float.shaderSharedFloat32Atomics)},
    {SPV_OP_TYPE_FLOAT, 64, {0}, AT(atomic_float.shaderBufferFloat64Atomics), AT(atomic_float.shaderSharedFloat64Atomics)},
    /* clang-format on */
};

static const char *check_atomic(struct sf_arena *arena, const struct sf_vk_support *support,
                                const struct sf_spv_module *module, const struct sf_spv_inst *inst)
{
    uint32_t pointer = sf_spv_type_of(module, sf_spv_operand(inst, 0));
    uint32_t storage = sf_spv_operand(sf_spv_def(module, pointer), 0);
    struct sf_spv_shape shape = sf_spv_shape_of(module, sf_spv_pointee(module, pointer));
    bool is_shared = storage == SPV_STORAGE_CLASS_WORKGROUP || storage == SPV_STORAGE_CLASS_TASK_PAYLOAD_WORKGROUP_EXT;
    VkBool32 offered;

    for (size_t i = 0; i < SF_COUNT(atomics) && storage != SPV_STORAGE_CLASS_IMAGE; i++) {
        const uint32_t *opcodes = atomics[i].opcodes;

        if (atomics[i].type != shape.opcode || atomics[i].width != shape.width ||
            (opcodes[0] && opcodes[0] != inst->opcode && opcodes[1] != inst->opcode))
            continue;
        memcpy(&offered, (const char *)support + (is_shared ? atomics[i].in_shared_memory : atomics[i].in_buffers),
               sizeof offered);
        return offered ? NULL
                       : sf_printf(arena, "the device lacks %s on %u bits in %s", sf_spv_opcode_name(inst->opcode),
                                   shape.width, is_shared ? "shared memory" : "buffers");
    }
    return NULL;
}

static bool has_device_scope(const struct sf_spv_module *module, const struct sf_spv_inst *inst)
{
    uint64_t scope;

    sf_spv_for_ids (i, inst)
        if (inst->kinds[i] == SPV_KIND_ID_SCOPE && sf_spv_constant_bits(module, inst->operands[i], &scope) &&
            scope == SPV_SCOPE_DEVICE)
            return true;
    return false;
}

static const char *check_subgroup_operation(const struct sf_vk_support *support, const struct sf_vk_shader *shader,
                                            const struct sf_spv_inst *inst)
{
    enum spv_execution_model model = shader->entry_point->model;
    struct sf_spv_shape shape = sf_spv_shape_of(shader->module, inst->type);
    bool is_of_quads =
        inst->opcode == SPV_OP_GROUP_NON_UNIFORM_QUAD_BROADCAST || inst->opcode == SPV_OP_GROUP_NON_UNIFORM_QUAD_SWAP;

    if (!(support->properties11.subgroupSupportedStages & shader->stage))
        return "the device lacks subgroup operations in this stage";
    if (is_of_quads && !support->properties11.subgroupQuadOperationsInAllStages &&
        model != SPV_EXECUTION_MODEL_FRAGMENT && model != SPV_EXECUTION_MODEL_GL_COMPUTE)
        return "the device lacks quad operations in this stage";
    if (!support->features12.shaderSubgroupExtendedTypes && shape.opcode != SPV_OP_TYPE_BOOL && shape.width != 32 &&
        !(shape.opcode == SPV_OP_TYPE_FLOAT && shape.width == 64))
        return "the device lacks subgroup operations on types of this width";
    return NULL;
}

static const char *check_instruction(struct sf_arena *arena, const struct sf_vk_support *support,
                                     const struct sf_vk_shader *shader, const struct sf_spv_inst *inst)
{
    const VkPhysicalDeviceVulkan12Features *features = &support->features12;

    if (inst->opcode == SPV_OP_READ_CLOCK_KHR)
        return has_device_scope(shader->module, inst) && !support->clock.shaderDeviceClock
                   ? "the device lacks a clock of Device scope"
                   : NULL;
    /* The worker turns the memory model on wherever it is offered, and the rule then holds for every module. */
    if (features->vulkanMemoryModel && !features->vulkanMemoryModelDeviceScope &&
        has_device_scope(shader->module, inst))
        return "the device lacks Device scope under the Vulkan memory model";
    if (inst->opcode >= SPV_OP_GROUP_NON_UNIFORM_ELECT && inst->opcode <= SPV_OP_GROUP_NON_UNIFORM_QUAD_SWAP)
        return check_subgroup_operation(support, shader, inst);
    if (inst->entry && strstr(sf_spv_opcode_name(inst->opcode), "Atomic"))
        return check_atomic(arena, support, shader->module, inst);
    return NULL;
}

const char *sf_vk_check_runtime_rules(struct sf_arena *arena, const struct sf_vk_support *support,
                                      const struct sf_vk_shader *shader)
{
    static const uint32_t denormals[] = {SPV_EXECUTION_MODE_DENORM_PRESERVE, SPV_EXECUTION_MODE_DENORM_FLUSH_TO_ZERO};
    static const uint32_t roundings[] = {SPV_EXECUTION_MODE_ROUNDING_MODE_RTE, SPV_EXECUTION_MODE_ROUNDING_MODE_RTZ};

    if (!is_independent_enough(shader, support->properties12.denormBehaviorIndependence, denormals))
        return "the device lacks a denormal mode of its own for each width";
    if (!is_independent_enough(shader, support->properties12.roundingModeIndependence, roundings))
        return "the device lacks a rounding mode of its own for each width";
    sf_spv_for_insts (inst, shader->module, SF_SPV_FUNCTIONS) {
        const char *refusal = check_instruction(arena, support, shader, inst);

        if (refusal)
            return refusal;
    }
    return NULL;
}
