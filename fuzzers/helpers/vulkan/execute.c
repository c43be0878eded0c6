/* Dispatches or draws on a launch. Its buffers and texels share one host-visible allocation, but for the addressed
 * memory, which outlasts it. */
#include <stdio.h>
#include <stdlib.h>

#include "fuzzers/execute/device_protocol.h"
#include "fuzzers/helpers/vulkan/worker.h"

enum { BUFFER_ALIGNMENT = 256 }; /* the most that a device may ask of a descriptor's offset */

typedef void recorder(const struct sf_vk_job *job, const struct sf_vk_execution *execution, VkCommandBuffer commands);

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

static const char *allocate(const struct sf_vk_job *job, VkDeviceSize size, VkBufferUsageFlags usage,
                            struct sf_vk_memory *memory)
{
    const VkBufferCreateInfo buffer = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    const VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                             .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkDevice device = job->device->handle;
    VkMemoryRequirements needs;
    void *mapped;

    SF_VK_TRY(job->arena, vkCreateBuffer, device, &buffer, NULL, &memory->buffer);
    vkGetBufferMemoryRequirements(device, memory->buffer, &needs);

    const VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                             usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT ? &flags : NULL,
                                             needs.size, find_host_memory(job->device->physical, needs.memoryTypeBits)};

    SF_VK_TRY(job->arena, vkAllocateMemory, device, &allocation, NULL, &memory->memory);
    SF_VK_TRY(job->arena, vkBindBufferMemory, device, memory->buffer, memory->memory, 0);
    SF_VK_TRY(job->arena, vkMapMemory, device, memory->memory, 0, VK_WHOLE_SIZE, 0, &mapped);
    memory->mapped = mapped;
    return NULL;
}

uint64_t sf_vk_address(const struct sf_vk_job *job)
{
    struct sf_vk_memory *memory = job->device->addressed;

    if (!memory->buffer && job->device->support.features12.bufferDeviceAddress &&
        !allocate(job, SF_ADDRESSED_MEMORY,
                  VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT, memory))
        memory->address = vkGetBufferDeviceAddress(
            job->device->handle,
            &(VkBufferDeviceAddressInfo){VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = memory->buffer});
    return memory->address;
}

static const char *upload(const struct sf_vk_job *job, struct sf_vk_execution *execution)
{
    const VkBufferUsageFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                     VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
                                     VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                     VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    const struct sf_vk_memory *addressed = job->device->addressed;
    const struct sf_launch *launch = execution->launch;
    VkDeviceSize size = BUFFER_ALIGNMENT;

    for (uint32_t i = 0; i < launch->buffers.count; i++) {
        struct sf_buffer *buffer = &launch->buffers.data[i];

        execution->resources[i] = (struct sf_vk_resource){buffer, {.offset = size, .range = buffer->size}};
        size += ((VkDeviceSize)buffer->size / BUFFER_ALIGNMENT + 1) * BUFFER_ALIGNMENT;
        if (buffer->kind == SF_BUFFER_ADDRESSED &&
            (!addressed->address || buffer->size > SF_ADDRESSED_MEMORY ||
             buffer->address - addressed->address > SF_ADDRESSED_MEMORY - buffer->size))
            return "the device has no room for the memory that the inputs address";
    }

    const char *refusal = allocate(job, size, usage, &execution->memory);

    if (refusal)
        return refusal;
    memset(execution->memory.mapped, 0, size);
    for (struct sf_vk_resource *each = execution->resources; each < execution->resources + launch->buffers.count;
         each++) {
        each->place.buffer = execution->memory.buffer;
        each->mapped = each->buffer->kind == SF_BUFFER_ADDRESSED
                           ? addressed->mapped + (each->buffer->address - addressed->address)
                           : execution->memory.mapped + each->place.offset;
        memcpy(each->mapped, each->buffer->data, each->buffer->size);
    }
    return NULL;
}

static void download(const struct sf_vk_resource *resource)
{
    if (resource->buffer->kind != SF_BUFFER_IMAGE)
        memcpy(resource->buffer->data, resource->mapped, resource->buffer->size);
    else if (resource->is_written)
        sf_vk_copy_texels(resource, false);
}

static const char *create_framebuffer(const struct sf_vk_job *job, struct sf_vk_execution *execution)
{
    VkImageView *views = SF_NEW_ARRAY(job->arena, VkImageView, job->input_attachments.count);
    VkFramebufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                    .renderPass = job->render_pass,
                                    .pAttachments = views,
                                    .width = SF_VK_DRAWN_SIDE,
                                    .height = SF_VK_DRAWN_SIDE,
                                    .layers = 1};

    sf_vec_for (place, &job->input_attachments)
        views[info.attachmentCount++] = sf_vk_find_resource(execution, *place)->view;
    SF_VK_TRY(job->arena, vkCreateFramebuffer, job->device->handle, &info, NULL, &execution->framebuffer);
    return NULL;
}

static void record_binding(const struct sf_vk_job *job, const struct sf_vk_execution *execution,
                           VkCommandBuffer commands, VkPipelineBindPoint point)
{
    const struct sf_buffer *given = sf_launch_find(execution->launch, SF_BUFFER_PUSH_CONSTANT, 0, 0, 0);
    uint32_t push_size = job->push_constants.size;
    uint8_t *constants = sf_alloc(job->arena, push_size, 1);

    vkCmdBindPipeline(commands, point, job->pipeline);
    if (job->sets.count)
        vkCmdBindDescriptorSets(commands, point, job->layout, 0, job->sets.count, execution->sets, 0, NULL);
    if (given)
        memcpy(constants, given->data, SF_MIN(given->size, push_size));
    if (push_size)
        vkCmdPushConstants(commands, job->layout, job->push_constants.stageFlags, 0, push_size, constants);
}

static void record_dispatch(const struct sf_vk_job *job, const struct sf_vk_execution *execution,
                            VkCommandBuffer commands)
{
    const uint32_t *groups = execution->launch->groups;

    record_binding(job, execution, commands, VK_PIPELINE_BIND_POINT_COMPUTE);
    vkCmdDispatch(commands, groups[0], groups[1], groups[2]);
}

static void record_draw(const struct sf_vk_job *job, const struct sf_vk_execution *execution, VkCommandBuffer commands)
{
    enum { TWO_TRIANGLES = 6 };
    const VkRenderPassBeginInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                        .renderPass = job->render_pass,
                                        .framebuffer = execution->framebuffer,
                                        .renderArea.extent = {SF_VK_DRAWN_SIDE, SF_VK_DRAWN_SIDE}};

    vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
    record_binding(job, execution, commands, VK_PIPELINE_BIND_POINT_GRAPHICS);
    vkCmdDraw(commands, job->partner.module ? TWO_TRIANGLES : SF_VERTICES, 1, 0, 0);
    vkCmdEndRenderPass(commands);
}

static void record_fill(const struct sf_vk_job *job, const struct sf_vk_execution *execution, VkCommandBuffer commands)
{
    (void)job;
    vkCmdFillBuffer(commands, execution->memory.buffer, 0, VK_WHOLE_SIZE, UINT32_MAX);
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

static void record_barrier(VkCommandBuffer commands)
{
    const VkMemoryBarrier all = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                 .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                 .dstAccessMask =
                                     VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};

    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &all, 0, NULL, 0, NULL);
}

static void record_image_copies(const struct sf_vk_execution *execution, VkCommandBuffer commands, bool to_device)
{
    for (uint32_t i = 0; i < execution->launch->buffers.count; i++)
        if (execution->resources[i].image && (to_device || execution->resources[i].is_written))
            sf_vk_record_image_copy(commands, &execution->resources[i], to_device);
    record_barrier(commands);
}

static const char *submit(const struct sf_vk_job *job, struct sf_vk_execution *execution, recorder *record)
{
    VkCommandBuffer commands;
    const char *refusal = sf_vk_begin_commands(job, &execution->command_pool, &commands);

    if (refusal)
        return refusal;
    record_image_copies(execution, commands, true);
    record(job, execution, commands);
    record_barrier(commands);
    record_image_copies(execution, commands, false);
    return sf_vk_submit(job, commands);
}

static const char *carry_out(const struct sf_vk_job *job, const struct sf_launch *launch, recorder *record)
{
    VkDevice device = job->device->handle;
    struct sf_vk_execution execution = {launch, SF_NEW_ARRAY(job->arena, struct sf_vk_resource, launch->buffers.count)};
    const char *refusal = upload(job, &execution);

    if (!refusal)
        refusal = sf_vk_fill_sets(job, &execution);
    if (!refusal && job->render_pass)
        refusal = create_framebuffer(job, &execution);
    if (!refusal)
        refusal = submit(job, &execution, record);
    vkDestroyCommandPool(device, execution.command_pool, NULL);
    vkDestroyFramebuffer(device, execution.framebuffer, NULL);
    vkDestroyDescriptorPool(device, execution.descriptor_pool, NULL);
    for (uint32_t i = 0; i < launch->buffers.count; i++) {
        if (!refusal)
            download(&execution.resources[i]);
        sf_vk_destroy_resource(device, &execution.resources[i]);
    }
    vkDestroyBuffer(device, execution.memory.buffer, NULL);
    vkFreeMemory(device, execution.memory.memory, NULL);
    return refusal;
}

const char *sf_vk_execute(const struct sf_vk_job *job, struct sf_launch *launch)
{
    return carry_out(job, launch, job->render_pass ? record_draw : record_dispatch);
}

/* With no shader, so that a broken compiler is not taken for an idle device. */
const char *sf_vk_probe(const struct sf_vk_job *job)
{
    uint8_t word[4] = {0};
    struct sf_launch launch = {0};

    sf_vec_push(job->arena, &launch.buffers, (struct sf_buffer){.size = sizeof word, .data = word});

    const char *refusal = carry_out(job, &launch, record_fill);

    return refusal || word[0] ? refusal : SF_EXECUTES_NOTHING;
}
