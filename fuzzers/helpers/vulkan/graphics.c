/* A graphics pipeline around one shader: the other stages, vertex formats and attachments all follow from it. One
 * that is to be run has its harness instead of vertex buffers and attachments to write. */
#include "fuzzers/helpers/vulkan/worker.h"

enum { STAGE_COUNT = 4, MAX_ATTACHMENTS = 8, MAX_ATTRIBUTES = 32, PATCH_VERTICES = 3 };

struct graphics {
    VkPipelineShaderStageCreateInfo stages[STAGE_COUNT];
    uint32_t stage_count;
    struct sf_vk_shader shaders[STAGE_COUNT]; /* in the pipeline's order, so the fragment shader is last */
    VkVertexInputAttributeDescription attributes[MAX_ATTRIBUTES];
    uint32_t attribute_count;
    VkPipelineColorBlendAttachmentState blends[MAX_ATTACHMENTS];
    uint32_t color_count;
    VkSampleCountFlagBits samples;
};

/* Formats run by width, then by lanes, then unsigned, signed and float. */
static VkFormat format_of(struct sf_spv_shape shape, uint32_t lanes)
{
    uint32_t kind = shape.opcode == SPV_OP_TYPE_FLOAT ? 2 : shape.is_signed;
    uint32_t extra_lanes = SF_MIN(lanes, 4) - 1;

    if (shape.width == 64)
        return VK_FORMAT_R64_UINT + extra_lanes * 3 + kind;
    if (shape.width == 32)
        return VK_FORMAT_R32_UINT + extra_lanes * 3 + kind;
    return VK_FORMAT_R16_UINT + extra_lanes * (VK_FORMAT_R16G16_UINT - VK_FORMAT_R16_UINT) + kind;
}

static bool is_tessellation(enum spv_execution_model model)
{
    return model == SPV_EXECUTION_MODEL_TESSELLATION_CONTROL || model == SPV_EXECUTION_MODEL_TESSELLATION_EVALUATION;
}

static const char *check_locations(const struct sf_vk_job *job, const sf_spv_varying_vec *varyings, uint32_t limit)
{
    sf_vec_for (varying, varyings)
        if (varying->location + (varying->shape.width * varying->shape.lanes > 128) >= limit)
            return sf_printf(job->arena, "location %u is beyond the device's limit of %u", varying->location, limit);
    return NULL;
}

static const char *check_interface(const struct sf_vk_job *job, const struct sf_spv_entry_point *shader)
{
    const VkPhysicalDeviceLimits *limits = &job->device->support.properties.properties.limits;
    uint32_t between = SF_MIN(limits->maxVertexOutputComponents, limits->maxFragmentInputComponents) / 4;
    uint32_t attributes = SF_MIN(limits->maxVertexInputAttributes, MAX_ATTRIBUTES);
    uint32_t colors = SF_MIN(limits->maxColorAttachments, MAX_ATTACHMENTS);
    const char *refusal =
        check_locations(job, &shader->inputs, shader->model == SPV_EXECUTION_MODEL_VERTEX ? attributes : between);

    return refusal ? refusal
                   : check_locations(job, &shader->outputs,
                                     shader->model == SPV_EXECUTION_MODEL_FRAGMENT ? colors : between);
}

/* Vulkan asks that each input be written by the stage before, with the same type and no fewer lanes. */
static const char *check_pair(const struct sf_vk_job *job, const struct sf_spv_entry_point *vertex,
                              const struct sf_spv_entry_point *fragment)
{
    sf_vec_for (input, &fragment->inputs) {
        bool is_fed = false;

        sf_vec_for (output, &vertex->outputs)
            is_fed |= output->location == input->location && output->component == input->component &&
                      output->shape.opcode == input->shape.opcode && output->shape.width == input->shape.width &&
                      output->shape.lanes >= input->shape.lanes && !input->per_primitive;
        if (!is_fed)
            return sf_printf(job->arena, "the vertex shader has no output that fits the input at location %u",
                             input->location);
    }
    return NULL;
}

static bool has_payload(const struct sf_spv_module *module)
{
    sf_spv_for_module (inst, module)
        if (inst->opcode == SPV_OP_VARIABLE && sf_spv_operand(inst, 0) == SPV_STORAGE_CLASS_TASK_PAYLOAD_WORKGROUP_EXT)
            return true;
    return false;
}

static bool needs_stage(const struct sf_vk_shader *shader, enum spv_execution_model model)
{
    enum spv_execution_model given = shader->entry_point->model;
    bool has_mesh = given == SPV_EXECUTION_MODEL_TASK_EXT || given == SPV_EXECUTION_MODEL_MESH_EXT;

    sf_vec_for (input, &shader->entry_point->inputs)
        has_mesh |= given == SPV_EXECUTION_MODEL_FRAGMENT && input->per_primitive;
    if (model == given || model == SPV_EXECUTION_MODEL_FRAGMENT)
        return true;
    if (model == SPV_EXECUTION_MODEL_TASK_EXT)
        return given == SPV_EXECUTION_MODEL_MESH_EXT && has_payload(shader->module);
    return model == (has_mesh ? SPV_EXECUTION_MODEL_MESH_EXT : SPV_EXECUTION_MODEL_VERTEX) ||
           (is_tessellation(model) && is_tessellation(given));
}

static void add_stand_ins(const struct sf_vk_job *job, struct graphics *graphics)
{
    static const enum spv_execution_model order[] = {SPV_EXECUTION_MODEL_TASK_EXT,
                                                     SPV_EXECUTION_MODEL_MESH_EXT,
                                                     SPV_EXECUTION_MODEL_VERTEX,
                                                     SPV_EXECUTION_MODEL_TESSELLATION_CONTROL,
                                                     SPV_EXECUTION_MODEL_TESSELLATION_EVALUATION,
                                                     SPV_EXECUTION_MODEL_GEOMETRY,
                                                     SPV_EXECUTION_MODEL_FRAGMENT};
    const struct sf_spv_entry_point *given = job->shader.entry_point;
    enum spv_execution_model models[STAGE_COUNT];

    for (size_t i = 0; i < SF_COUNT(order); i++)
        if (needs_stage(&job->shader, order[i]))
            models[graphics->stage_count++] = order[i];
    for (uint32_t i = 0; i < graphics->stage_count; i++) {
        bool follows = i > 0 && models[i - 1] == given->model;
        bool precedes = i + 1 < graphics->stage_count && models[i + 1] == given->model;

        graphics->shaders[i] = job->shader;
        if (models[i] != given->model)
            graphics->shaders[i] = sf_vk_stand_in(job->arena, models[i], job->shader.module, follows ? given : NULL,
                                                  precedes ? given : NULL);
    }
}

static const char *create_stages(struct sf_vk_job *job, struct graphics *graphics)
{
    const char *refusal = check_interface(job, job->shader.entry_point);

    if (!refusal && job->partner.module)
        refusal = check_interface(job, job->partner.entry_point);
    if (refusal)
        return refusal;
    if (job->partner.module) {
        bool is_fragment = job->shader.entry_point->model == SPV_EXECUTION_MODEL_FRAGMENT;

        graphics->stage_count = 2;
        graphics->shaders[is_fragment] = job->shader;
        graphics->shaders[!is_fragment] = job->partner;
        refusal = check_pair(job, graphics->shaders[0].entry_point, graphics->shaders[1].entry_point);
    } else if (job->launch) {
        graphics->shaders[graphics->stage_count++] = job->shader;
    } else {
        add_stand_ins(job, graphics);
    }
    for (uint32_t i = 0; i < graphics->stage_count && !refusal; i++)
        refusal = sf_vk_create_stage(job, &graphics->shaders[i], &graphics->stages[i]);
    return refusal;
}

static const char *describe_attributes(const struct sf_vk_job *job, struct graphics *graphics)
{
    VkFormat formats[MAX_ATTRIBUTES] = {0};

    /* Inputs that share a location by components get one attribute, wide enough for all. */
    sf_vec_for (input, &graphics->shaders[0].entry_point->inputs) {
        uint32_t first_lane = input->shape.width == 64 ? input->component / 2 : input->component;
        VkFormat format = format_of(input->shape, SF_MIN(first_lane, 3) + input->shape.lanes);

        /* Some drivers fetch 32-bit data as plain memory, so every other float takes a format that needs converting. */
        if (input->shape.opcode == SPV_OP_TYPE_FLOAT && input->shape.width < 64 && input->location % 2)
            format = VK_FORMAT_R8G8B8A8_UNORM;
        formats[input->location] = SF_MAX(formats[input->location], format);
    }
    for (uint32_t location = 0; location < MAX_ATTRIBUTES; location++) {
        VkFormatProperties properties;

        if (!formats[location])
            continue;
        vkGetPhysicalDeviceFormatProperties(job->device->physical, formats[location], &properties);
        if (!(properties.bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT))
            return sf_printf(job->arena, "the device has no vertex format for the input at location %u", location);
        graphics->attributes[graphics->attribute_count++] =
            (VkVertexInputAttributeDescription){location, 0, formats[location], location * 16};
    }
    return NULL;
}

struct attachments {
    VkAttachmentDescription descriptions[2 * MAX_ATTACHMENTS + 1];
    uint32_t count;
    VkSampleCountFlagBits samples;
};

static VkAttachmentReference attach(struct attachments *attachments, VkFormat format)
{
    attachments->descriptions[attachments->count] = (VkAttachmentDescription){.format = format,
                                                                              .samples = attachments->samples,
                                                                              .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                                                              .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
    return (VkAttachmentReference){attachments->count++, VK_IMAGE_LAYOUT_GENERAL};
}

static const char *attach_input(struct sf_vk_job *job, const struct sf_vk_shader *fragment,
                                const struct sf_spv_descriptor *descriptor, struct attachments *attachments,
                                VkAttachmentReference *inputs)
{
    uint32_t index = descriptor->attachment_index;

    if (index >= MAX_ATTACHMENTS)
        return sf_printf(job->arena, "an input attachment has no index below %d", MAX_ATTACHMENTS);
    if (inputs[index].attachment != VK_ATTACHMENT_UNUSED)
        return job->launch ? "two descriptors stand for one input attachment" : NULL;
    inputs[index] = attach(attachments, sf_vk_format_of(sf_vk_widest_format(fragment->module, descriptor->type)));
    sf_vec_push(job->arena, &job->input_attachments,
                (struct sf_buffer){SF_BUFFER_IMAGE, descriptor->set, descriptor->binding});
    return NULL;
}

static const char *create_render_pass(struct sf_vk_job *job, struct graphics *graphics)
{
    const struct sf_vk_shader *fragment = &graphics->shaders[graphics->stage_count - 1];
    struct attachments attachments = {.samples = graphics->samples};
    VkAttachmentReference colors[MAX_ATTACHMENTS], inputs[MAX_ATTACHMENTS];
    const VkAttachmentReference none = {VK_ATTACHMENT_UNUSED, VK_IMAGE_LAYOUT_GENERAL};
    const VkAttachmentReference depth = job->launch ? none : attach(&attachments, VK_FORMAT_D32_SFLOAT_S8_UINT);
    VkSubpassDescription subpass = {
        .pInputAttachments = inputs, .pColorAttachments = colors, .pDepthStencilAttachment = &depth};

    for (uint32_t i = 0; i < MAX_ATTACHMENTS; i++)
        colors[i] = inputs[i] = none;
    sf_vec_for (output, &fragment->entry_point->outputs) {
        VkPipelineColorBlendAttachmentState *blend = &graphics->blends[output->location];

        if (colors[output->location].attachment == VK_ATTACHMENT_UNUSED)
            colors[output->location] = attach(&attachments, format_of(output->shape, 4));
        graphics->color_count = subpass.colorAttachmentCount = SF_MAX(graphics->color_count, output->location + 1);
        blend->colorWriteMask = 0xf;
        if (output->index && (!job->device->support.features.features.dualSrcBlend || output->location))
            return "the device lacks dual-source blending at that location";
        if (output->index) {
            blend->blendEnable = VK_TRUE;
            blend->srcColorBlendFactor = blend->srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE;
            blend->dstColorBlendFactor = VK_BLEND_FACTOR_SRC1_COLOR;
            blend->dstAlphaBlendFactor = VK_BLEND_FACTOR_SRC1_ALPHA;
        }
    }
    sf_vec_for (descriptor, &fragment->reflection.descriptors) {
        if (descriptor->kind != SF_SPV_INPUT_ATTACHMENT || !descriptor->used)
            continue;

        const char *refusal = attach_input(job, fragment, descriptor, &attachments, inputs);

        if (refusal)
            return refusal;
        subpass.inputAttachmentCount = SF_MAX(subpass.inputAttachmentCount, descriptor->attachment_index + 1);
    }

    const VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                         .attachmentCount = attachments.count,
                                         .pAttachments = attachments.descriptions,
                                         .subpassCount = 1,
                                         .pSubpasses = &subpass};

    SF_VK_TRY(job->arena, vkCreateRenderPass, job->device->handle, &info, NULL, &job->render_pass);
    return NULL;
}

static VkPrimitiveTopology topology_for(const struct sf_spv_entry_point *shader)
{
    if (is_tessellation(shader->model))
        return VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
    if (sf_spv_has_mode(shader, SPV_EXECUTION_MODE_INPUT_POINTS))
        return VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
    if (sf_spv_has_mode(shader, SPV_EXECUTION_MODE_INPUT_LINES))
        return VK_PRIMITIVE_TOPOLOGY_LINE_LIST;
    if (sf_spv_has_mode(shader, SPV_EXECUTION_MODE_INPUT_LINES_ADJACENCY))
        return VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY;
    if (sf_spv_has_mode(shader, SPV_EXECUTION_MODE_INPUT_TRIANGLES_ADJACENCY))
        return VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY;
    return VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
}

static const char *create_pipeline(struct sf_vk_job *job, const struct graphics *graphics)
{
    /* Its middle is the framebuffer's, and it is large enough that no triangle of the quads is clipped. */
    const VkViewport area = {-30, -30, 64, 64, 0, 1};
    bool stops_at_vertices = graphics->stage_count == 1;
    const VkPipelineVertexInputStateCreateInfo vertices = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = graphics->attribute_count != 0,
        .pVertexBindingDescriptions = &(VkVertexInputBindingDescription){.stride = MAX_ATTRIBUTES * 16},
        .vertexAttributeDescriptionCount = graphics->attribute_count,
        .pVertexAttributeDescriptions = graphics->attributes};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = stops_at_vertices ? VK_PRIMITIVE_TOPOLOGY_POINT_LIST : topology_for(job->shader.entry_point)};
    const VkPipelineTessellationStateCreateInfo tessellation = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO, .patchControlPoints = PATCH_VERTICES};
    const VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .pViewports = &area,
        .scissorCount = 1,
        .pScissors = &(VkRect2D){.extent = {SF_VK_DRAWN_SIDE, SF_VK_DRAWN_SIDE}}};
    const VkPipelineRasterizationStateCreateInfo rasterization = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .rasterizerDiscardEnable = stops_at_vertices,
        .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo multisample = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = graphics->samples};
    const VkPipelineDepthStencilStateCreateInfo depth = {.sType =
                                                             VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                                         .depthTestEnable = VK_TRUE,
                                                         .depthWriteEnable = VK_TRUE,
                                                         .depthCompareOp = VK_COMPARE_OP_LESS};
    const VkPipelineColorBlendStateCreateInfo blend = {.sType =
                                                           VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                       .attachmentCount = graphics->color_count,
                                                       .pAttachments = graphics->blends};
    const VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                               .flags = job->flags,
                                               .stageCount = graphics->stage_count,
                                               .pStages = graphics->stages,
                                               .pVertexInputState = &vertices,
                                               .pInputAssemblyState = &assembly,
                                               .pTessellationState = &tessellation,
                                               .pViewportState = &viewport,
                                               .pRasterizationState = &rasterization,
                                               .pMultisampleState = &multisample,
                                               .pDepthStencilState = &depth,
                                               .pColorBlendState = &blend,
                                               .layout = job->layout,
                                               .renderPass = job->render_pass};

    SF_VK_TRY(job->arena, vkCreateGraphicsPipelines, job->device->handle, VK_NULL_HANDLE, 1, &info, NULL,
              &job->pipeline);
    return NULL;
}

/* With one sample, a driver folds away whatever depends on the sample. */
static bool wants_samples(const struct sf_spv_module *module)
{
    return module && (sf_spv_declares_capability(module, SPV_CAPABILITY_SAMPLE_RATE_SHADING) ||
                      sf_spv_declares_capability(module, SPV_CAPABILITY_INTERPOLATION_FUNCTION));
}

const char *sf_vk_create_graphics_pipeline(struct sf_vk_job *job)
{
    bool multisampled = !job->launch && (wants_samples(job->shader.module) || wants_samples(job->partner.module));
    struct graphics graphics = {.samples = multisampled ? VK_SAMPLE_COUNT_4_BIT : VK_SAMPLE_COUNT_1_BIT};
    const char *refusal = create_stages(job, &graphics);

    if (!refusal && graphics.stages[0].stage == VK_SHADER_STAGE_VERTEX_BIT)
        refusal = describe_attributes(job, &graphics);
    if (!refusal)
        refusal = create_render_pass(job, &graphics);
    return refusal ? refusal : create_pipeline(job, &graphics);
}
