/* What a driver tells of a pipeline through VK_KHR_pipeline_executable_properties. */
#include "fuzzers/helpers/vulkan/worker.h"

enum { MAX_EXECUTABLES = 16, MAX_REPRESENTATIONS = 16 };

static void add_nir(const struct sf_vk_job *job, uint32_t index, struct sf_pipeline_report *report)
{
    SF_VK_FUNCTION(job->device, vkGetPipelineExecutableInternalRepresentationsKHR);
    const VkPipelineExecutableInfoKHR executable = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, .pipeline = job->pipeline, .executableIndex = index};
    VkPipelineExecutableInternalRepresentationKHR texts[MAX_REPRESENTATIONS];
    uint32_t count = MAX_REPRESENTATIONS;

    for (uint32_t i = 0; i < count; i++)
        texts[i] = (VkPipelineExecutableInternalRepresentationKHR){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR};
    /* The first call gives the sizes, and the second fills in those that have been given room. */
    if (vkGetPipelineExecutableInternalRepresentationsKHR(job->device->handle, &executable, &count, texts) < VK_SUCCESS)
        return;
    for (uint32_t i = 0; i < count; i++)
        if (texts[i].isText && strstr(texts[i].name, "NIR"))
            texts[i].pData = sf_alloc(job->arena, texts[i].dataSize + 1, 1);
    if (vkGetPipelineExecutableInternalRepresentationsKHR(job->device->handle, &executable, &count, texts) < VK_SUCCESS)
        return;
    for (uint32_t i = 0; i < count; i++)
        if (texts[i].pData && *(const char *)texts[i].pData)
            sf_vec_push(job->arena, &report->nir, sf_bytes_of(texts[i].pData));
}

static uint32_t *wave_slot(struct sf_device_waves *waves, VkShaderStageFlags stages)
{
    if (stages & VK_SHADER_STAGE_FRAGMENT_BIT)
        return &waves->fragment;
    if (stages & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT)
        return &waves->tessellation_control;
    return stages & VK_SHADER_STAGE_TASK_BIT_EXT ? &waves->task : &waves->other;
}

struct sf_pipeline_report sf_vk_report(const struct sf_vk_job *job)
{
    SF_VK_FUNCTION(job->device, vkGetPipelineExecutablePropertiesKHR);
    const VkPipelineInfoKHR pipeline = {.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = job->pipeline};
    VkPipelineExecutablePropertiesKHR executables[MAX_EXECUTABLES];
    uint32_t count = MAX_EXECUTABLES;
    struct sf_pipeline_report report = {0};

    for (uint32_t i = 0; i < count; i++)
        executables[i] =
            (VkPipelineExecutablePropertiesKHR){.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR};
    if (!job->pipeline || !vkGetPipelineExecutablePropertiesKHR ||
        vkGetPipelineExecutablePropertiesKHR(job->device->handle, &pipeline, &count, executables) < VK_SUCCESS)
        return report;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *wave = wave_slot(&report.waves, executables[i].stages);

        *wave = SF_MAX(*wave, executables[i].subgroupSize);
        if (job->flags & VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR)
            add_nir(job, i, &report);
    }
    return report;
}
