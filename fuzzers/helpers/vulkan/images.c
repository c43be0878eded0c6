/* Makes a launch's images, texel buffers and samplers. The launch gives their sizes and contents, and the shader's
 * types what else Vulkan wants to know. Every image stays in the general layout. */
#include "core/base/floats.h"
#include "core/base/text.h"
#include "fuzzers/helpers/vulkan/worker.h"

/* The operands of OpTypeImage. */
enum { SAMPLED_TYPE, DIM, DEPTH, ARRAYED, MULTISAMPLED, SAMPLED, FORMAT };

/* By descriptor type. */
static const struct {
    VkImageUsageFlags usage;
    VkFormatFeatureFlags buffer_feature;
    bool is_written;
} roles[] = {
    [VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER] = {VK_IMAGE_USAGE_SAMPLED_BIT},
    [VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE] = {VK_IMAGE_USAGE_SAMPLED_BIT},
    [VK_DESCRIPTOR_TYPE_STORAGE_IMAGE] = {VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT, 0, true},
    [VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER] = {0, VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT},
    [VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER] = {0, VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT, true},
    [VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT] = {VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT},
};

/* By SPIR-V's Dim. The views are without and with layers. */
static const struct {
    VkImageType type;
    VkImageViewType views[2];
} dims[] = {
    [SPV_DIM_1D] = {VK_IMAGE_TYPE_1D, {VK_IMAGE_VIEW_TYPE_1D, VK_IMAGE_VIEW_TYPE_1D_ARRAY}},
    [SPV_DIM_2D] = {VK_IMAGE_TYPE_2D, {VK_IMAGE_VIEW_TYPE_2D, VK_IMAGE_VIEW_TYPE_2D_ARRAY}},
    [SPV_DIM_3D] = {VK_IMAGE_TYPE_3D, {VK_IMAGE_VIEW_TYPE_3D, VK_IMAGE_VIEW_TYPE_3D}},
    [SPV_DIM_CUBE] = {VK_IMAGE_TYPE_2D, {VK_IMAGE_VIEW_TYPE_CUBE, VK_IMAGE_VIEW_TYPE_CUBE_ARRAY}},
    [SPV_DIM_SUBPASS_DATA] = {VK_IMAGE_TYPE_2D, {VK_IMAGE_VIEW_TYPE_2D, VK_IMAGE_VIEW_TYPE_2D}},
};

static unsigned uses_of(const struct sf_vk_job *job, uint32_t set, uint32_t binding)
{
    return (unsigned)sf_map_get(&job->shader.image_uses, sf_pair(set, binding));
}

static const struct sf_spv_inst *image_type_at(const struct sf_vk_job *job, uint32_t set, uint32_t binding)
{
    sf_vec_for (descriptor, &job->shader.reflection.descriptors)
        if (descriptor->used && descriptor->set == set && descriptor->binding == binding &&
            descriptor->kind != SF_SPV_SAMPLER)
            return sf_vk_opaque_type(job->shader.module, descriptor->type);
    return NULL;
}

uint32_t sf_vk_widest_format(const struct sf_spv_module *module, uint32_t type)
{
    struct sf_spv_shape shape = sf_spv_shape_of(module, sf_spv_operand(sf_vk_opaque_type(module, type), SAMPLED_TYPE));

    if (shape.opcode == SPV_OP_TYPE_FLOAT)
        return SPV_IMAGE_FORMAT_RGBA32F;
    return shape.is_signed ? SPV_IMAGE_FORMAT_RGBA32I : SPV_IMAGE_FORMAT_RGBA32UI;
}

const char *sf_vk_check_image(const struct sf_vk_job *job, const struct sf_spv_descriptor *descriptor)
{
    const struct sf_spv_inst *type = sf_vk_opaque_type(job->shader.module, descriptor->type);
    const struct sf_spv_inst *first = image_type_at(job, descriptor->set, descriptor->binding);
    unsigned uses = uses_of(job, descriptor->set, descriptor->binding);

    if (uses & SF_VK_COMPARED && uses & SF_VK_READ)
        return "an image or a sampler is used both with a depth comparison and without";
    if (!type || type->opcode == SPV_OP_TYPE_SAMPLER)
        return NULL;
    for (uint32_t i = SAMPLED_TYPE; i <= FORMAT; i++)
        if (i != DEPTH && sf_spv_operand(type, i) != sf_spv_operand(first, i))
            return "a descriptor is used as two kinds of image";
    if (type->operands[MULTISAMPLED])
        return "no command fills a multisampled image";
    if (sf_spv_shape_of(job->shader.module, type->operands[SAMPLED_TYPE]).width != 32)
        return "only images of 32-bit components are supplied";
    if (descriptor->kind == SF_SPV_INPUT_ATTACHMENT && descriptor->count != 1)
        return "arrays of input attachments are not supplied";
    return NULL;
}

static bool fits_type(const struct sf_buffer *image, const struct sf_spv_inst *type)
{
    const struct sf_image_shape *shape = &image->shape;
    uint32_t faces = shape->dim == SPV_DIM_CUBE ? SF_CUBE_FACES : 1, longest = 0;

    for (unsigned axis = 0; axis < 3; axis++) {
        longest = SF_MAX(longest, shape->size[axis]);
        if (axis >= sf_image_axes(shape->dim) && shape->size[axis] != 1)
            return false;
    }
    if (shape->dim == SPV_DIM_SUBPASS_DATA &&
        (SF_MIN(shape->size[0], shape->size[1]) < SF_VK_DRAWN_SIDE || shape->levels > 1 || shape->format))
        return false;
    return sf_image_is_whole(image) && shape->dim == type->operands[DIM] && shape->samples == 1 &&
           longest >> (shape->levels - 1) && (faces == 1 || shape->size[0] == shape->size[1]) &&
           (type->operands[ARRAYED] ? shape->layers % faces == 0 : shape->layers == faces) &&
           (type->operands[SAMPLED] != 2 || shape->format == type->operands[FORMAT]);
}

static bool has_feature(const struct sf_vk_job *job, VkFormat format, VkFormatFeatureFlags feature, bool in_buffer)
{
    VkFormatProperties properties;

    vkGetPhysicalDeviceFormatProperties(job->device->physical, format, &properties);
    return (in_buffer ? properties.bufferFeatures : properties.optimalTilingFeatures) & feature;
}

static bool holds_only_depths(const struct sf_buffer *image)
{
    for (uint32_t word = 0; word < image->size / 4; word += 4)
        if (sf_buffer_word(image, word) > sf_float_bits(1, 32))
            return false;
    return true;
}

static VkImageSubresourceRange whole_of(const struct sf_vk_resource *image)
{
    return (VkImageSubresourceRange){image->aspect, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS};
}

static const char *create_image(const struct sf_vk_job *job, struct sf_vk_resource *image, VkFormat format,
                                VkImageUsageFlags usage, bool is_arrayed)
{
    const struct sf_image_shape *shape = &image->buffer->shape;
    const VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                    .flags = shape->dim == SPV_DIM_CUBE ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
                                    .imageType = dims[shape->dim].type,
                                    .format = format,
                                    .extent = {shape->size[0], shape->size[1], shape->size[2]},
                                    .mipLevels = shape->levels,
                                    .arrayLayers = shape->layers,
                                    .samples = VK_SAMPLE_COUNT_1_BIT,
                                    .usage = usage | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    VkDevice device = job->device->handle;
    VkImageFormatProperties most;
    VkMemoryRequirements needs;

    if (vkGetPhysicalDeviceImageFormatProperties(job->device->physical, format, info.imageType, info.tiling, info.usage,
                                                 info.flags, &most) != VK_SUCCESS ||
        info.mipLevels > most.maxMipLevels || info.arrayLayers > most.maxArrayLayers ||
        info.extent.width > most.maxExtent.width || info.extent.height > most.maxExtent.height ||
        info.extent.depth > most.maxExtent.depth)
        return "the device lacks an image of that format and shape";
    SF_VK_TRY(job->arena, vkCreateImage, device, &info, NULL, &image->image);
    vkGetImageMemoryRequirements(device, image->image, &needs);

    const VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size,
                                             (uint32_t)__builtin_ctz(needs.memoryTypeBits)};
    const VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .image = image->image,
                                        .viewType = dims[shape->dim].views[is_arrayed],
                                        .format = format,
                                        .subresourceRange = whole_of(image)};

    SF_VK_TRY(job->arena, vkAllocateMemory, device, &allocation, NULL, &image->memory);
    SF_VK_TRY(job->arena, vkBindImageMemory, device, image->image, image->memory, 0);
    SF_VK_TRY(job->arena, vkCreateImageView, device, &view, NULL, &image->view);
    return NULL;
}

const char *sf_vk_create_image(const struct sf_vk_job *job, struct sf_vk_resource *image, VkDescriptorType role)
{
    const struct sf_buffer *given = image->buffer;
    const struct sf_spv_inst *type = image_type_at(job, given->set, given->binding);
    bool is_depth = uses_of(job, given->set, given->binding) & SF_VK_COMPARED;
    uint32_t number = given->shape.format ? given->shape.format : sf_vk_widest_format(job->shader.module, type->id);
    VkFormat format = is_depth ? VK_FORMAT_D32_SFLOAT : sf_vk_format_of(number);

    if (!fits_type(given, type) || !format)
        return "an image of the inputs is not of the kind that the shader declares";
    if (is_depth && !sf_has_string(&job->device->support.extensions, "VK_EXT_depth_range_unrestricted") &&
        !holds_only_depths(given))
        return "the device takes only depths from 0 to 1";
    image->format = sf_texel_format_of(is_depth ? SPV_IMAGE_FORMAT_R32F : number);
    image->aspect = is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    image->is_written = roles[role].is_written;
    sf_vk_copy_texels(image, true);
    if (roles[role].usage)
        return create_image(job, image, format, roles[role].usage, type->operands[ARRAYED]);
    if (!has_feature(job, format, roles[role].buffer_feature, true))
        return "the device lacks a texel buffer of that format";

    const VkBufferViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                         .buffer = image->place.buffer,
                                         .format = format,
                                         .offset = image->place.offset,
                                         .range = (VkDeviceSize)given->shape.size[0] * sf_vk_texel_size(image->format)};

    SF_VK_TRY(job->arena, vkCreateBufferView, job->device->handle, &view, NULL, &image->texel_view);
    return NULL;
}

const char *sf_vk_create_sampler(const struct sf_vk_job *job, struct sf_vk_resource *sampler)
{
    const struct sf_sampler *given = &sampler->buffer->sampler;
    unsigned uses = uses_of(job, sampler->buffer->set, sampler->buffer->binding);
    const VkSamplerCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                      .magFilter = given->linear,
                                      .minFilter = given->linear,
                                      .addressModeU = given->address_mode,
                                      .addressModeV = given->address_mode,
                                      .addressModeW = given->address_mode,
                                      .compareEnable = uses & SF_VK_COMPARED ? VK_TRUE : VK_FALSE,
                                      .compareOp = given->compare,
                                      .maxLod = VK_LOD_CLAMP_NONE};

    if (job->device->support.properties.properties.limits.subTexelPrecisionBits < SF_SUBTEXEL_BITS)
        return "the device places a sample less precisely than the interpreter assumes";
    if (given->linear && (uses & SF_VK_NEAREST_ONLY ||
                          !has_feature(job, info.compareEnable ? VK_FORMAT_D32_SFLOAT : VK_FORMAT_R32G32B32A32_SFLOAT,
                                       VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT, false)))
        return "the device cannot filter an image that a linear sampler is used with";
    SF_VK_TRY(job->arena, vkCreateSampler, job->device->handle, &info, NULL, &sampler->sampler);
    return NULL;
}

void sf_vk_record_image_copy(VkCommandBuffer commands, const struct sf_vk_resource *image, bool to_device)
{
    const struct sf_image_shape *shape = &image->buffer->shape;
    const VkImageMemoryBarrier first_use = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                            .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                            .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                            .image = image->image,
                                            .subresourceRange = whole_of(image)};

    if (to_device)
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0,
                             NULL, 1, &first_use);
    for (uint32_t level = 0; level < shape->levels; level++) {
        const VkBufferImageCopy region = {
            .bufferOffset = image->place.offset + sf_image_level_start(shape, level) * sf_vk_texel_size(image->format),
            .imageSubresource = {image->aspect, level, 0, shape->layers},
            .imageExtent = {sf_image_extent(shape, level, 0), sf_image_extent(shape, level, 1),
                            sf_image_extent(shape, level, 2)}};

        if (to_device)
            vkCmdCopyBufferToImage(commands, image->place.buffer, image->image, VK_IMAGE_LAYOUT_GENERAL, 1, &region);
        else
            vkCmdCopyImageToBuffer(commands, image->image, VK_IMAGE_LAYOUT_GENERAL, image->place.buffer, 1, &region);
    }
}

void sf_vk_destroy_resource(VkDevice device, const struct sf_vk_resource *resource)
{
    vkDestroySampler(device, resource->sampler, NULL);
    vkDestroyBufferView(device, resource->texel_view, NULL);
    vkDestroyImageView(device, resource->view, NULL);
    vkDestroyImage(device, resource->image, NULL);
    vkFreeMemory(device, resource->memory, NULL);
}
