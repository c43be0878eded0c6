/* Fills the pipeline's descriptor sets from a launch. */
#include "fuzzers/helpers/vulkan/worker.h"

struct sf_vk_resource *sf_vk_find_resource(const struct sf_vk_execution *execution, struct sf_buffer place)
{
    const struct sf_buffer *buffer = sf_launch_twin(execution->launch, &place);

    return buffer ? &execution->resources[buffer - execution->launch->buffers.data] : NULL;
}

/* A shader may name a sampler that it never samples with, and a launch then has none. */
void sf_vk_add_idle_samplers(const struct sf_vk_job *job, struct sf_launch *launch)
{
    sf_vec_for (descriptor, &job->shader.reflection.descriptors) {
        struct sf_buffer sampler = {SF_BUFFER_SAMPLER, descriptor->set, descriptor->binding};

        if (descriptor->kind == SF_SPV_SAMPLER && !sf_launch_twin(launch, &sampler))
            sf_vec_push(job->arena, &launch->buffers, sampler);
    }
}

/* A launch has only the first elements of a long array of images, and is not run if the shader uses another. Vulkan
 * still wants them all to be valid. */
static const char *make_resource(const struct sf_vk_job *job, const struct sf_vk_execution *execution,
                                 struct sf_buffer place, VkDescriptorType type, struct sf_vk_resource **resource)
{
    *resource = sf_vk_find_resource(execution, place);
    if (!*resource)
        *resource = sf_vk_find_resource(execution, (struct sf_buffer){place.kind, place.set, place.binding});
    if (!*resource)
        return sf_printf(job->arena, "the inputs have no %s", sf_buffer_name(job->arena, &place));
    if ((*resource)->sampler || (*resource)->aspect)
        return NULL;
    return place.kind == SF_BUFFER_SAMPLER ? sf_vk_create_sampler(job, *resource)
                                           : sf_vk_create_image(job, *resource, type);
}

static const char *describe_image(const struct sf_vk_job *job, const struct sf_vk_execution *execution,
                                  struct sf_buffer place, VkWriteDescriptorSet *write)
{
    VkDescriptorImageInfo *info = SF_NEW(job->arena, VkDescriptorImageInfo);
    struct sf_vk_resource *resource;
    const char *refusal = NULL;

    write->pImageInfo = info;
    if (write->descriptorType <= VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER) {
        place.kind = SF_BUFFER_SAMPLER;
        refusal = make_resource(job, execution, place, write->descriptorType, &resource);
        info->sampler = refusal ? VK_NULL_HANDLE : resource->sampler;
    }
    if (refusal || write->descriptorType == VK_DESCRIPTOR_TYPE_SAMPLER)
        return refusal;
    place.kind = SF_BUFFER_IMAGE;
    refusal = make_resource(job, execution, place, write->descriptorType, &resource);
    if (refusal)
        return refusal;
    info->imageView = resource->view;
    info->imageLayout = VK_IMAGE_LAYOUT_GENERAL;
    write->pTexelBufferView = &resource->texel_view;
    return NULL;
}

static const char *describe_buffer(const struct sf_vk_job *job, const struct sf_vk_execution *execution,
                                   struct sf_buffer place, VkWriteDescriptorSet *write)
{
    const VkPhysicalDeviceLimits *limits = &job->device->support.properties.properties.limits;
    bool is_storage = write->descriptorType == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;

    place.kind = is_storage ? SF_BUFFER_STORAGE : SF_BUFFER_UNIFORM;

    const struct sf_vk_resource *resource = sf_vk_find_resource(execution, place);

    if (!resource || !resource->place.range)
        return sf_printf(job->arena, "the inputs have no buffer for set %u, binding %u, element %u", place.set,
                         place.binding, place.element);
    if (resource->place.range > (is_storage ? limits->maxStorageBufferRange : limits->maxUniformBufferRange))
        return sf_printf(job->arena, "a buffer of %u bytes is too large for the device", resource->buffer->size);
    write->pBufferInfo = &resource->place;
    return NULL;
}

static const char *write_binding(const struct sf_vk_job *job, const struct sf_vk_execution *execution, uint32_t set,
                                 const VkDescriptorSetLayoutBinding *binding)
{
    bool is_buffer = binding->descriptorType == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER ||
                     binding->descriptorType == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;

    for (uint32_t element = 0; element < binding->descriptorCount; element++) {
        VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                      .dstSet = execution->sets[set],
                                      .dstBinding = binding->binding,
                                      .dstArrayElement = element,
                                      .descriptorCount = 1,
                                      .descriptorType = binding->descriptorType};
        const char *refusal = (is_buffer ? describe_buffer : describe_image)(
            job, execution, (struct sf_buffer){.set = set, binding->binding, element}, &write);

        if (refusal)
            return refusal;
        vkUpdateDescriptorSets(job->device->handle, 1, &write, 0, NULL);
    }
    return NULL;
}

const char *sf_vk_fill_sets(const struct sf_vk_job *job, struct sf_vk_execution *execution)
{
    SF_VEC(VkDescriptorPoolSize) sizes = {0};

    sf_vec_for (set, &job->sets)
        sf_vec_for (binding, &set->bindings)
            sf_vec_push(job->arena, &sizes, (VkDescriptorPoolSize){binding->descriptorType, binding->descriptorCount});
    if (!sizes.count)
        return NULL;

    const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = job->sets.count,
                                             .poolSizeCount = sizes.count,
                                             .pPoolSizes = sizes.data};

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
