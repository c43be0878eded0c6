/* Runs a compute pipeline on a launch's buffers, which share one host-visible allocation. */
#include <stdio.h>
#include <stdlib.h>

#include "fuzzers/helpers/vulkan/worker.h"

enum { BUFFER_ALIGNMENT = 256 }; /* the most that a device may ask of a descriptor's offset */

struct execution {
    const struct sf_launch *launch;
    void (*record)(const struct sf_vk_job *job, const struct execution *execution, VkCommandBuffer commands);
    VkBuffer buffer;
    VkDeviceMemory memory;
    VkDescriptorPool descriptor_pool;
    VkCommandPool command_pool;
    VkDeviceSize *offsets; /* per buffer of the launch */
    uint8_t *mapped;
    VkDescriptorSet *sets;
};

static uint32_t find_host_memory(VkPhysicalDevice physical, uint32_t allowed_types)
{
    const VkMemoryPropertyFlags wanted = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkPhysicalDeviceMemoryProperties memory;
    uint32_t type = 0;

    /* Vulkan promises such a type for every ordinary buffer. */
    vkGetPhysicalDeviceMemoryProperties(physical, &memory);
    while (type + 1 < memory.memoryTypeCount &&
           !(allowed_types >> type & 1 && (memory.memoryTypes[type].propertyFlags & wanted) == wanted))
        type++;
    return type;
}

static const char *upload(const struct sf_vk_job *job, struct execution *execution)
{
    const struct sf_launch *launch = execution->launch;
    VkDevice device = job->device->handle;
    VkBufferCreateInfo buffer = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                 .size = BUFFER_ALIGNMENT,
                                 .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                          VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkMemoryRequirements needs;
    void *mapped;

    execution->offsets = SF_NEW_ARRAY(job->arena, VkDeviceSize, launch->buffers.count);
    for (uint32_t i = 0; i < launch->buffers.count; i++) {
        execution->offsets[i] = buffer.size;
        buffer.size += ((VkDeviceSize)launch->buffers.data[i].size / BUFFER_ALIGNMENT + 1) * BUFFER_ALIGNMENT;
    }
    SF_VK_TRY(job->arena, vkCreateBuffer, device, &buffer, NULL, &execution->buffer);
    vkGetBufferMemoryRequirements(device, execution->buffer, &needs);

    const VkMemoryAllocateInfo allocation = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                             .allocationSize = needs.size,
                                             .memoryTypeIndex =
                                                 find_host_memory(job->device->physical, needs.memoryTypeBits)};

    SF_VK_TRY(job->arena, vkAllocateMemory, device, &allocation, NULL, &execution->memory);
    SF_VK_TRY(job->arena, vkBindBufferMemory, device, execution->buffer, execution->memory, 0);
    SF_VK_TRY(job->arena, vkMapMemory, device, execution->memory, 0, VK_WHOLE_SIZE, 0, &mapped);
    execution->mapped = memset(mapped, 0, buffer.size);
    for (uint32_t i = 0; i < launch->buffers.count; i++)
        memcpy(execution->mapped + execution->offsets[i], launch->buffers.data[i].data, launch->buffers.data[i].size);
    return NULL;
}

static const char *write_binding(const struct sf_vk_job *job, const struct execution *execution, uint32_t set,
                                 const VkDescriptorSetLayoutBinding *binding)
{
    const VkPhysicalDeviceLimits *limits = &job->device->support.properties.properties.limits;
    bool is_storage = binding->descriptorType == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    VkDescriptorBufferInfo *ranges = SF_NEW_ARRAY(job->arena, VkDescriptorBufferInfo, binding->descriptorCount);

    for (uint32_t element = 0; element < binding->descriptorCount; element++) {
        const struct sf_buffer *buffer = sf_launch_find(
            execution->launch, is_storage ? SF_BUFFER_STORAGE : SF_BUFFER_UNIFORM, set, binding->binding, element);

        if (!buffer || !buffer->size)
            return sf_printf(job->arena, "the inputs have no buffer for set %u, binding %u, element %u", set,
                             binding->binding, element);
        if (buffer->size > (is_storage ? limits->maxStorageBufferRange : limits->maxUniformBufferRange))
            return sf_printf(job->arena, "a buffer of %u bytes is too large for the device", buffer->size);
        ranges[element] = (VkDescriptorBufferInfo){
            execution->buffer, execution->offsets[buffer - execution->launch->buffers.data], buffer->size};
    }

    const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .dstSet = execution->sets[set],
                                        .dstBinding = binding->binding,
                                        .descriptorCount = binding->descriptorCount,
                                        .descriptorType = binding->descriptorType,
                                        .pBufferInfo = ranges};

    vkUpdateDescriptorSets(job->device->handle, 1, &write, 0, NULL);
    return NULL;
}

static const char *bind_buffers(const struct sf_vk_job *job, struct execution *execution)
{
    VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1}, {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1}};
    const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = job->sets.count + 1,
                                             .poolSizeCount = SF_COUNT(sizes),
                                             .pPoolSizes = sizes};

    sf_vec_for (set, &job->sets)
        sf_vec_for (binding, &set->bindings)
            sizes[binding->descriptorType == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER].descriptorCount +=
                binding->descriptorCount;
    SF_VK_TRY(job->arena, vkCreateDescriptorPool, job->device->handle, &pool, NULL, &execution->descriptor_pool);
    execution->sets = SF_NEW_ARRAY(job->arena, VkDescriptorSet, job->sets.count);
    for (uint32_t set = 0; set < job->sets.count; set++) {
        const VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                                  .descriptorPool = execution->descriptor_pool,
                                                  .descriptorSetCount = 1,
                                                  .pSetLayouts = &job->sets.data[set].layout};

        SF_VK_TRY(job->arena, vkAllocateDescriptorSets, job->device->handle, &info, &execution->sets[set]);
        sf_vec_for (binding, &job->sets.data[set].bindings) {
            const char *refusal = write_binding(job, execution, set, binding);

            if (refusal)
                return refusal;
        }
    }
    return NULL;
}

static void record_dispatch(const struct sf_vk_job *job, const struct execution *execution, VkCommandBuffer commands)
{
    const struct sf_buffer *given = sf_launch_find(execution->launch, SF_BUFFER_PUSH_CONSTANT, 0, 0, 0);
    uint32_t push_size = job->push_constants.size;
    uint8_t *constants = sf_alloc(job->arena, push_size, 1);
    const uint32_t *groups = execution->launch->groups;

    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, job->pipeline);
    if (job->sets.count)
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, job->layout, 0, job->sets.count,
                                execution->sets, 0, NULL);
    if (given)
        memcpy(constants, given->data, SF_MIN(given->size, push_size));
    if (push_size)
        vkCmdPushConstants(commands, job->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, push_size, constants);
    vkCmdDispatch(commands, groups[0], groups[1], groups[2]);
}

static void record_fill(const struct sf_vk_job *job, const struct execution *execution, VkCommandBuffer commands)
{
    (void)job;
    vkCmdFillBuffer(commands, execution->buffer, 0, VK_WHOLE_SIZE, UINT32_MAX);
}

const char *sf_vk_begin_commands(const struct sf_vk_job *job, VkCommandPool *command_pool, VkCommandBuffer *commands)
{
    VkDevice device = job->device->handle;
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = job->device->queue_family};
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};

    SF_VK_TRY(job->arena, vkCreateCommandPool, device, &pool, NULL, command_pool);

    const VkCommandBufferAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = *command_pool, .commandBufferCount = 1};

    SF_VK_TRY(job->arena, vkAllocateCommandBuffers, device, &allocation, commands);
    SF_VK_TRY(job->arena, vkBeginCommandBuffer, *commands, &begin);
    return NULL;
}

const char *sf_vk_submit(const struct sf_vk_job *job, VkCommandBuffer commands)
{
    const VkSubmitInfo work = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    VkQueue queue;

    SF_VK_TRY(job->arena, vkEndCommandBuffer, commands);
    vkGetDeviceQueue(job->device->handle, job->device->queue_family, 0, &queue);
    /* A lost device stays lost, so it ends the worker as a crash would. */
    if (vkQueueSubmit(queue, 1, &work, VK_NULL_HANDLE) != VK_SUCCESS || vkQueueWaitIdle(queue) != VK_SUCCESS) {
        fputs("the device was lost\n", stderr);
        abort();
    }
    return NULL;
}

static const char *submit(const struct sf_vk_job *job, struct execution *execution)
{
    const VkMemoryBarrier to_host = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    VkCommandBuffer commands;
    const char *refusal = sf_vk_begin_commands(job, &execution->command_pool, &commands);

    if (refusal)
        return refusal;
    execution->record(job, execution, commands);
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0,
                         NULL, 0, NULL);
    return sf_vk_submit(job, commands);
}

static const char *carry_out(const struct sf_vk_job *job, struct execution execution)
{
    VkDevice device = job->device->handle;
    const struct sf_launch *launch = execution.launch;
    const char *refusal = upload(job, &execution);

    if (!refusal)
        refusal = bind_buffers(job, &execution);
    if (!refusal)
        refusal = submit(job, &execution);
    for (uint32_t i = 0; !refusal && i < launch->buffers.count; i++)
        memcpy(launch->buffers.data[i].data, execution.mapped + execution.offsets[i], launch->buffers.data[i].size);
    vkDestroyCommandPool(device, execution.command_pool, NULL);
    vkDestroyDescriptorPool(device, execution.descriptor_pool, NULL);
    vkDestroyBuffer(device, execution.buffer, NULL);
    vkFreeMemory(device, execution.memory, NULL);
    return refusal;
}

const char *sf_vk_execute(const struct sf_vk_job *job, struct sf_launch *launch)
{
    return carry_out(job, (struct execution){launch, record_dispatch});
}

/* With no shader, so that a broken compiler is not taken for an idle device. */
const char *sf_vk_probe(const struct sf_vk_job *job)
{
    uint8_t word[4] = {0};
    struct sf_launch launch = {0};

    sf_vec_push(job->arena, &launch.buffers, (struct sf_buffer){.size = sizeof word, .data = word});

    const char *refusal = carry_out(job, (struct execution){&launch, record_fill});

    return refusal || word[0] ? refusal : SF_EXECUTES_NOTHING;
}
