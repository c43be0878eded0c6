/* Dispatches a compute pipeline on RADV under its shim, with a marker for everything that could reach a user register.
 * Nothing runs, but the driver prints the packets, and fuzzers/execute/capture.c finds the markers in them.
 *
 * A descriptor buffer stands in for descriptor sets, since its addresses, offsets and descriptors can be asked for. */
#include "fuzzers/execute/capture.h"
#include "core/base/text.h"
#include "fuzzers/helpers/vulkan/worker.h"

enum { LARGEST_SET = 1 << 21, MAX_STATISTICS = 64, MARKER_RANGE = 0x140 };

struct capture {
    VkBuffer buffer;
    VkDeviceMemory memory;
    VkDeviceAddress address;
    VkCommandPool command_pool;
};

const char *sf_vk_prepare_capture(struct sf_vk_job *job)
{
    const struct sf_vk_support *support = &job->device->support;

    if (!job->device->forced_wave || !support->descriptor_buffer.descriptorBuffer || !sf_vk_shows_nir(job->device))
        return "this RADV is too old to hand over a kernel";
    if (job->shader.entry_point->model != SPV_EXECUTION_MODEL_GL_COMPUTE)
        return "only a compute shader has a kernel";
    sf_vec_for (descriptor, &job->shader.reflection.descriptors)
        if (descriptor->used && descriptor->kind != SF_SPV_STORAGE_BUFFER && descriptor->kind != SF_SPV_UNIFORM_BUFFER)
            return "the emulator has no descriptors but buffers";
    job->flags |= VK_PIPELINE_CREATE_DESCRIPTOR_BUFFER_BIT_EXT | VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
    job->set_flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT;
    return NULL;
}

static const char *make_buffer(const struct sf_vk_job *job, struct capture *capture)
{
    VkDevice device = job->device->handle;
    const VkBufferCreateInfo buffer = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = LARGEST_SET,
        .usage = VK_BUFFER_USAGE_RESOURCE_DESCRIPTOR_BUFFER_BIT_EXT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                 VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT};
    const VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                             .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryRequirements needs;

    SF_VK_TRY(job->arena, vkCreateBuffer, device, &buffer, NULL, &capture->buffer);
    vkGetBufferMemoryRequirements(device, capture->buffer, &needs);

    const VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size,
                                             (uint32_t)__builtin_ctz(needs.memoryTypeBits)};

    SF_VK_TRY(job->arena, vkAllocateMemory, device, &allocation, NULL, &capture->memory);
    SF_VK_TRY(job->arena, vkBindBufferMemory, device, capture->buffer, capture->memory, 0);
    capture->address = vkGetBufferDeviceAddress(
        device, &(VkBufferDeviceAddressInfo){VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = capture->buffer});
    return NULL;
}

static const char *describe_binding(const struct sf_vk_job *job, const struct capture *capture, uint32_t set,
                                    const VkDescriptorSetLayoutBinding *binding, struct sf_text *text)
{
    SF_VK_FUNCTION(job->device, vkGetDescriptorEXT);
    SF_VK_FUNCTION(job->device, vkGetDescriptorSetLayoutBindingOffsetEXT);
    const VkPhysicalDeviceDescriptorBufferPropertiesEXT *sizes = &job->device->support.descriptor_sizes;
    bool is_storage = binding->descriptorType == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    size_t size = is_storage ? sizes->storageBufferDescriptorSize : sizes->uniformBufferDescriptorSize;
    const VkDescriptorAddressInfoEXT range = {VK_STRUCTURE_TYPE_DESCRIPTOR_ADDRESS_INFO_EXT,
                                              .address = capture->address, .range = MARKER_RANGE};
    const VkDescriptorGetInfoEXT info = {VK_STRUCTURE_TYPE_DESCRIPTOR_GET_INFO_EXT, .type = binding->descriptorType,
                                         .data.pStorageBuffer = &range};
    uint32_t words[4] = {0};
    VkDeviceSize offset;

    if (size == sizeof words)
        vkGetDescriptorEXT(job->device->handle, &info, size, words);
    if (words[0] != (uint32_t)range.address || (uint16_t)words[1] != (uint16_t)(range.address >> 32) ||
        words[2] != MARKER_RANGE)
        return "this RADV's buffer descriptors have an unknown form";
    vkGetDescriptorSetLayoutBindingOffsetEXT(job->device->handle, job->sets.data[set].layout, binding->binding,
                                             &offset);
    sf_text_printf(text, ".%s set %u binding %u count %u offset %ju stride %zu word1 0x%08x word3 0x%08x\n",
                   is_storage ? "storage" : "uniform", set, binding->binding, binding->descriptorCount,
                   (uintmax_t)offset, size, words[1] & ~0xffffu, words[3]);
    return NULL;
}

static const char *read_sizes(const struct sf_vk_job *job, struct sf_dispatch_facts *facts)
{
    SF_VK_FUNCTION(job->device, vkGetPipelineExecutableStatisticsKHR);
    const VkPipelineExecutableInfoKHR executable = {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                                    .pipeline = job->pipeline};
    VkPipelineExecutableStatisticKHR *statistics =
        SF_NEW_ARRAY(job->arena, VkPipelineExecutableStatisticKHR, MAX_STATISTICS);
    uint32_t count = MAX_STATISTICS, found = 0;

    for (uint32_t i = 0; i < count; i++)
        statistics[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR;
    SF_VK_TRY(job->arena, vkGetPipelineExecutableStatisticsKHR, job->device->handle, &executable, &count, statistics);
    for (uint32_t i = 0; i < count; i++) {
        bool is_lds = strcmp(statistics[i].name, "LDS size") == 0;

        if (is_lds || strcmp(statistics[i].name, "Scratch size") == 0) {
            *(is_lds ? &facts->lds : &facts->wave_scratch) = (uint32_t)statistics[i].value.u64;
            found++;
        }
    }
    return found == 2 ? NULL : "this RADV does not give the sizes of LDS and scratch memory";
}

static void record(const struct sf_vk_job *job, const struct capture *capture, VkCommandBuffer commands)
{
    SF_VK_FUNCTION(job->device, vkCmdBindDescriptorBuffersEXT);
    SF_VK_FUNCTION(job->device, vkCmdSetDescriptorBufferOffsetsEXT);
    const VkDescriptorBufferBindingInfoEXT buffer = {VK_STRUCTURE_TYPE_DESCRIPTOR_BUFFER_BINDING_INFO_EXT,
                                                     .address = capture->address,
                                                     .usage = VK_BUFFER_USAGE_RESOURCE_DESCRIPTOR_BUFFER_BIT_EXT};
    uint32_t push_size = job->push_constants.size, *markers = sf_alloc(job->arena, push_size, 1);

    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, job->pipeline);
    vkCmdBindDescriptorBuffersEXT(commands, 1, &buffer);
    for (uint32_t set = 0; set < job->sets.count; set++)
        vkCmdSetDescriptorBufferOffsetsEXT(commands, VK_PIPELINE_BIND_POINT_COMPUTE, job->layout, set, 1,
                                           &(uint32_t){0}, &(VkDeviceSize){(VkDeviceSize)set * SF_MARKER_SET_SPACING});
    for (uint32_t i = 0; i < push_size / 4; i++)
        markers[i] = SF_MARKER_PUSH_WORD + i;
    if (push_size)
        vkCmdPushConstants(commands, job->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, push_size, markers);
    vkCmdDispatch(commands, SF_MARKER_GROUP_COUNT, SF_MARKER_GROUP_COUNT + 1, SF_MARKER_GROUP_COUNT + 2);
}

static const char *dispatch(const struct sf_vk_job *job, struct capture *capture, struct sf_dispatch_facts *facts,
                            struct sf_text *descriptors)
{
    const char *refusal = make_buffer(job, capture);
    VkCommandBuffer commands;

    for (uint32_t set = 0; set < job->sets.count; set++)
        sf_vec_for (binding, &job->sets.data[set].bindings)
            refusal = refusal ? refusal : describe_binding(job, capture, set, binding, descriptors);
    refusal = refusal ? refusal : read_sizes(job, facts);
    refusal = refusal ? refusal : sf_vk_begin_commands(job, &capture->command_pool, &commands);
    if (refusal)
        return refusal;
    record(job, capture, commands);
    return sf_vk_submit(job, commands);
}

void sf_vk_capture(const struct sf_vk_job *job, struct sf_pipeline_report *report)
{
    VkDevice device = job->device->handle;
    struct sf_text descriptors = {.arena = job->arena};
    struct capture capture = {0};

    report->no_kernel = dispatch(job, &capture, &report->dispatch, &descriptors);
    report->descriptors = sf_text_string(&descriptors);
    report->dispatch.sets_address = capture.address;
    report->dispatch.set_count = job->sets.count;
    report->dispatch.push_size = job->push_constants.size;
    vkDestroyCommandPool(device, capture.command_pool, NULL);
    vkDestroyBuffer(device, capture.buffer, NULL);
    vkFreeMemory(device, capture.memory, NULL);
}
