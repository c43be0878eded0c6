/* The parts of a pipeline that every stage shares, built from what the shader declares. */
#include "fuzzers/helpers/vulkan/worker.h"

/* Drivers size tables by the highest binding and by the number of descriptors. */
enum { MAX_BINDING = 4095, MAX_DESCRIPTORS = 1 << 16, RUNTIME_ARRAY_LENGTH = 16 };

static const struct {
    enum spv_execution_model model;
    VkShaderStageFlagBits bit;
} stages[] = {
    {SPV_EXECUTION_MODEL_VERTEX, VK_SHADER_STAGE_VERTEX_BIT},
    {SPV_EXECUTION_MODEL_TESSELLATION_CONTROL, VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT},
    {SPV_EXECUTION_MODEL_TESSELLATION_EVALUATION, VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT},
    {SPV_EXECUTION_MODEL_GEOMETRY, VK_SHADER_STAGE_GEOMETRY_BIT},
    {SPV_EXECUTION_MODEL_FRAGMENT, VK_SHADER_STAGE_FRAGMENT_BIT},
    {SPV_EXECUTION_MODEL_GL_COMPUTE, VK_SHADER_STAGE_COMPUTE_BIT},
    {SPV_EXECUTION_MODEL_TASK_EXT, VK_SHADER_STAGE_TASK_BIT_EXT},
    {SPV_EXECUTION_MODEL_MESH_EXT, VK_SHADER_STAGE_MESH_BIT_EXT},
    {SPV_EXECUTION_MODEL_RAY_GENERATION_KHR, VK_SHADER_STAGE_RAYGEN_BIT_KHR},
    {SPV_EXECUTION_MODEL_INTERSECTION_KHR, VK_SHADER_STAGE_INTERSECTION_BIT_KHR},
    {SPV_EXECUTION_MODEL_ANY_HIT_KHR, VK_SHADER_STAGE_ANY_HIT_BIT_KHR},
    {SPV_EXECUTION_MODEL_CLOSEST_HIT_KHR, VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR},
    {SPV_EXECUTION_MODEL_MISS_KHR, VK_SHADER_STAGE_MISS_BIT_KHR},
    {SPV_EXECUTION_MODEL_CALLABLE_KHR, VK_SHADER_STAGE_CALLABLE_BIT_KHR},
};

VkShaderStageFlagBits sf_vk_stage_bit(enum spv_execution_model model)
{
    for (size_t i = 0; i < SF_COUNT(stages); i++)
        if (stages[i].model == model)
            return stages[i].bit;
    return 0;
}

static uint32_t descriptor_count(const struct sf_vk_job *job, const struct sf_spv_descriptor *descriptor)
{
    uint32_t count = 1;

    if (descriptor->count || !job->launch)
        return descriptor->count ? descriptor->count : RUNTIME_ARRAY_LENGTH;
    sf_vec_for (buffer, &job->launch->buffers)
        if (buffer->set == descriptor->set && buffer->binding == descriptor->binding)
            count = SF_MAX(count, buffer->element + 1);
    return count;
}

static bool is_sampling(VkDescriptorType type)
{
    return type <= VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
}

static const char *add_binding(struct sf_vk_job *job, const struct sf_spv_descriptor *descriptor,
                               VkShaderStageFlagBits stage)
{
    const VkPhysicalDeviceLimits *limits = &job->device->support.properties.properties.limits;
    VkDescriptorSetLayoutBinding wanted = {.binding = descriptor->binding,
                                           .descriptorType = descriptor->kind == SF_SPV_ACCELERATION_STRUCTURE
                                                                 ? VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR
                                                                 : (VkDescriptorType)descriptor->kind,
                                           .descriptorCount = descriptor_count(job, descriptor),
                                           .stageFlags = stage};

    if (descriptor->kind == SF_SPV_OTHER_DESCRIPTOR)
        return sf_printf(job->arena, "variable %%%u is no known kind of descriptor", descriptor->variable);
    if (job->launch && descriptor->kind == SF_SPV_ACCELERATION_STRUCTURE)
        return "acceleration structures are not supplied";
    if (descriptor->set >= limits->maxBoundDescriptorSets || descriptor->binding > MAX_BINDING)
        return sf_printf(job->arena, "set %u, binding %u is beyond the device's limits", descriptor->set,
                         descriptor->binding);
    while (job->sets.count <= descriptor->set)
        sf_vec_push(job->arena, &job->sets, (struct sf_vk_set){0});
    sf_vec_for (alias, &job->sets.data[descriptor->set].bindings) {
        if (alias->binding != wanted.binding)
            continue;
        alias->stageFlags |= stage;
        alias->descriptorCount = SF_MAX(alias->descriptorCount, wanted.descriptorCount);
        if (alias->descriptorType == wanted.descriptorType)
            return NULL;
        if (!is_sampling(alias->descriptorType) || !is_sampling(wanted.descriptorType))
            return sf_printf(job->arena, "set %u, binding %u is used as two kinds of descriptor", descriptor->set,
                             descriptor->binding);
        alias->descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
        return NULL;
    }
    sf_vec_push(job->arena, &job->sets.data[descriptor->set].bindings, wanted);
    return NULL;
}

static bool descriptors_fit(const struct sf_vk_job *job)
{
#define TYPE(name) (1u << VK_DESCRIPTOR_TYPE_##name)
    const VkPhysicalDeviceLimits *limits = &job->device->support.properties.properties.limits;
    const struct {
        uint32_t types, most;
    } budgets[] = {
        {UINT32_MAX, SF_MIN(MAX_DESCRIPTORS, limits->maxPerStageResources)},
        {TYPE(STORAGE_BUFFER), limits->maxPerStageDescriptorStorageBuffers},
        {TYPE(UNIFORM_BUFFER), limits->maxPerStageDescriptorUniformBuffers},
        {TYPE(SAMPLER) | TYPE(COMBINED_IMAGE_SAMPLER), limits->maxPerStageDescriptorSamplers},
        {TYPE(SAMPLED_IMAGE) | TYPE(COMBINED_IMAGE_SAMPLER) | TYPE(UNIFORM_TEXEL_BUFFER),
         limits->maxPerStageDescriptorSampledImages},
        {TYPE(STORAGE_IMAGE) | TYPE(STORAGE_TEXEL_BUFFER), limits->maxPerStageDescriptorStorageImages},
        {TYPE(INPUT_ATTACHMENT), limits->maxPerStageDescriptorInputAttachments},
    };
#undef TYPE

    for (size_t i = 0; i < SF_COUNT(budgets); i++) {
        uint64_t total = 0;

        sf_vec_for (set, &job->sets)
            sf_vec_for (binding, &set->bindings)
                if (budgets[i].types >> SF_MIN(binding->descriptorType, 31) & 1)
                    total += binding->descriptorCount;
        if (total > budgets[i].most)
            return false;
    }
    return true;
}

static const char *add_resources(struct sf_vk_job *job, const struct sf_vk_shader *shader)
{
    uint32_t push_limit = job->device->support.properties.properties.limits.maxPushConstantsSize;
    uint32_t push_size = shader->reflection.push_constant_size;
    VkShaderStageFlagBits stage = sf_vk_stage_bit(shader->entry_point->model);

    sf_vec_for (descriptor, &shader->reflection.descriptors) {
        const char *refusal = descriptor->used ? add_binding(job, descriptor, stage) : NULL;

        if (!refusal && descriptor->used && job->launch)
            refusal = sf_vk_check_image(job, descriptor);
        if (refusal)
            return refusal;
    }
    if (push_size > push_limit)
        return sf_printf(job->arena, "the shader has %u bytes of push constants, but the device takes %u", push_size,
                         push_limit);
    job->push_constants.stageFlags |= stage;
    job->push_constants.size = SF_MAX(job->push_constants.size, (push_size + 3) & ~3u);
    return descriptors_fit(job) ? NULL : "the shader uses more descriptors than the device has";
}

const char *sf_vk_create_layout(struct sf_vk_job *job)
{
    const char *refusal = add_resources(job, &job->shader);
    SF_VEC(VkDescriptorSetLayout) layouts = {0};

    if (!refusal && job->partner.module)
        refusal = add_resources(job, &job->partner);
    if (refusal)
        return refusal;
    sf_vec_for (set, &job->sets) {
        const VkDescriptorSetLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                      .flags = job->set_flags,
                                                      .bindingCount = set->bindings.count,
                                                      .pBindings = set->bindings.data};

        SF_VK_TRY(job->arena, vkCreateDescriptorSetLayout, job->device->handle, &info, NULL, &set->layout);
        sf_vec_push(job->arena, &layouts, set->layout);
    }

    const VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             .setLayoutCount = layouts.count,
                                             .pSetLayouts = layouts.data,
                                             .pushConstantRangeCount = job->push_constants.size != 0,
                                             .pPushConstantRanges = &job->push_constants};

    SF_VK_TRY(job->arena, vkCreatePipelineLayout, job->device->handle, &info, NULL, &job->layout);
    return NULL;
}

/* Booleans are passed as VkBool32; every value sits at the start of 8 little-endian bytes. */
static VkSpecializationInfo specialize(const struct sf_vk_job *job, const struct sf_vk_shader *shader)
{
    SF_VEC(VkSpecializationMapEntry) entries = {0};
    SF_VEC(uint64_t) values = {0};

    sf_vec_for (given, &job->settings->specializations) {
        size_t size = sf_map_get(&shader->reflection.constant_sizes, given->id);

        if (!size)
            continue;
        sf_vec_push(job->arena, &entries, (VkSpecializationMapEntry){given->id, values.count * 8, size});
        sf_vec_push(job->arena, &values, given->bits);
    }
    return (VkSpecializationInfo){entries.count, entries.data, (size_t)values.count * 8, values.data};
}

const char *sf_vk_create_stage(struct sf_vk_job *job, const struct sf_vk_shader *shader,
                               VkPipelineShaderStageCreateInfo *stage)
{
    const VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = shader->binary.size & ~(size_t)3,
                                           .pCode = sf_spv_words_of(shader->binary)};
    const VkSpecializationInfo specialization = specialize(job, shader);

    *stage = (VkPipelineShaderStageCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                               .stage = sf_vk_stage_bit(shader->entry_point->model),
                                               .pName = shader->entry_point->name,
                                               .pSpecializationInfo =
                                                   sf_copy(job->arena, &specialization, sizeof specialization)};
    SF_VK_TRY(job->arena, vkCreateShaderModule, job->device->handle, &info, NULL, &stage->module);
    sf_vec_push(job->arena, &job->modules, stage->module);
    return NULL;
}

const char *sf_vk_create_compute_pipeline(struct sf_vk_job *job)
{
    const struct sf_vk_device *device = job->device;
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo wave = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
        .requiredSubgroupSize = device->forced_wave};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .flags = job->flags, .layout = job->layout};
    const char *refusal = sf_vk_create_stage(job, &job->shader, &info.stage);

    if (refusal)
        return refusal;
    if (device->forced_wave && device->support.properties13.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT)
        info.stage.pNext = &wave;
    SF_VK_TRY(job->arena, vkCreateComputePipelines, device->handle, VK_NULL_HANDLE, 1, &info, NULL, &job->pipeline);
    return NULL;
}

void sf_vk_finish(struct sf_vk_job *job)
{
    VkDevice device = job->device->handle;

    vkDestroyPipeline(device, job->pipeline, NULL);
    vkDestroyRenderPass(device, job->render_pass, NULL);
    vkDestroyPipelineLayout(device, job->layout, NULL);
    sf_vec_for (module, &job->modules)
        vkDestroyShaderModule(device, *module, NULL);
    sf_vec_for (set, &job->sets)
        vkDestroyDescriptorSetLayout(device, set->layout, NULL);
}
