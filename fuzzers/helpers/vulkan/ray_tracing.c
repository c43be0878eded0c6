/* A ray-tracing pipeline around one shader. A driver may skip shaders that nothing can reach, so any other stage gets a
 * stand-in that generates rays, and a shader that makes calls gets one to call. */
#include "fuzzers/helpers/vulkan/worker.h"

static VkRayTracingShaderGroupCreateInfoKHR group_for(VkShaderStageFlagBits stage, uint32_t index)
{
    VkRayTracingShaderGroupCreateInfoKHR group = {.sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
                                                  .type = VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR,
                                                  .generalShader = VK_SHADER_UNUSED_KHR,
                                                  .closestHitShader = VK_SHADER_UNUSED_KHR,
                                                  .anyHitShader = VK_SHADER_UNUSED_KHR,
                                                  .intersectionShader = VK_SHADER_UNUSED_KHR};

    if (stage == VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR) {
        group.closestHitShader = index;
    } else if (stage == VK_SHADER_STAGE_ANY_HIT_BIT_KHR) {
        group.anyHitShader = index;
    } else if (stage == VK_SHADER_STAGE_INTERSECTION_BIT_KHR) {
        group.type = VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR;
        group.intersectionShader = index;
    } else {
        group.type = VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR;
        group.generalShader = index;
    }
    return group;
}

static bool makes_calls(const struct sf_spv_module *module)
{
    sf_spv_for_insts (inst, module, SF_SPV_FUNCTIONS)
        if (inst->opcode == SPV_OP_EXECUTE_CALLABLE_KHR)
            return true;
    return false;
}

const char *sf_vk_create_ray_tracing_pipeline(struct sf_vk_job *job)
{
    enum { MOST_STAGES = 3 };
    SF_VK_FUNCTION(job->device, vkCreateRayTracingPipelinesKHR);
    const struct sf_spv_entry_point *given = job->shader.entry_point;
    struct sf_vk_shader shaders[MOST_STAGES] = {job->shader};
    VkPipelineShaderStageCreateInfo stages[MOST_STAGES];
    VkRayTracingShaderGroupCreateInfoKHR groups[MOST_STAGES];
    uint32_t count = 1;

    if (!vkCreateRayTracingPipelinesKHR)
        return "the device lacks ray-tracing pipelines";
    if (given->model != SPV_EXECUTION_MODEL_RAY_GENERATION_KHR)
        shaders[count++] =
            sf_vk_stand_in(job->arena, SPV_EXECUTION_MODEL_RAY_GENERATION_KHR, job->shader.module, NULL, given);
    if (makes_calls(job->shader.module))
        shaders[count++] =
            sf_vk_stand_in(job->arena, SPV_EXECUTION_MODEL_CALLABLE_KHR, job->shader.module, given, NULL);
    for (uint32_t i = 0; i < count; i++) {
        const char *refusal = sf_vk_create_stage(job, &shaders[i], &stages[i]);

        if (refusal)
            return refusal;
        groups[i] = group_for(stages[i].stage, i);
    }

    const VkRayTracingPipelineCreateInfoKHR info = {.sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
                                                    .flags = job->flags,
                                                    .stageCount = count,
                                                    .pStages = stages,
                                                    .groupCount = count,
                                                    .pGroups = groups,
                                                    .maxPipelineRayRecursionDepth = 1,
                                                    .layout = job->layout};

    SF_VK_TRY(job->arena, vkCreateRayTracingPipelinesKHR, job->device->handle, VK_NULL_HANDLE, VK_NULL_HANDLE, 1, &info,
              NULL, &job->pipeline);
    return NULL;
}
