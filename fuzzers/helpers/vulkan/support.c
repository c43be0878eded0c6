/* What a device supports, and whether that is enough for a shader. A driver may crash on anything that it did not
 * offer, so what these tables do not name is refused. They follow the Vulkan specification's SPIR-V environment. */
#include "fuzzers/helpers/vulkan/worker.h"

#define AT(field) offsetof(struct sf_vk_support, field)
#define CORE(feature) AT(features.features.feature), VK_TRUE
#define FEATURE(field) AT(field), VK_TRUE
#define SUBGROUP(operation) AT(properties11.subgroupSupportedOperations), VK_SUBGROUP_FEATURE_##operation##_BIT
#define EXTENSION(name) 0, 0, name
#define FEATURES(type) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type

/* clang-format off */
static const struct {
    size_t offset;
    VkStructureType type;
    const char *extension;
} extension_features[] = {
    {AT(atomic_float),           FEATURES(SHADER_ATOMIC_FLOAT_FEATURES_EXT),              "VK_EXT_shader_atomic_float"},
    {AT(atomic_float2),          FEATURES(SHADER_ATOMIC_FLOAT_2_FEATURES_EXT),            "VK_EXT_shader_atomic_float2"},
    {AT(image_int64),            FEATURES(SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT),        "VK_EXT_shader_image_atomic_int64"},
    {AT(clock),                  FEATURES(SHADER_CLOCK_FEATURES_KHR),                     "VK_KHR_shader_clock"},
    {AT(shared_layout),          FEATURES(WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR), "VK_KHR_workgroup_memory_explicit_layout"},
    {AT(shading_rate),           FEATURES(FRAGMENT_SHADING_RATE_FEATURES_KHR),            "VK_KHR_fragment_shading_rate"},
    {AT(barycentric),            FEATURES(FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR),      "VK_KHR_fragment_shader_barycentric"},
    {AT(interlock),              FEATURES(FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT),        "VK_EXT_fragment_shader_interlock"},
    {AT(transform_feedback),     FEATURES(TRANSFORM_FEEDBACK_FEATURES_EXT),               "VK_EXT_transform_feedback"},
    {AT(acceleration_structure), FEATURES(ACCELERATION_STRUCTURE_FEATURES_KHR),           "VK_KHR_acceleration_structure"},
    {AT(ray_query),              FEATURES(RAY_QUERY_FEATURES_KHR),                        "VK_KHR_ray_query"},
    {AT(ray_tracing),            FEATURES(RAY_TRACING_PIPELINE_FEATURES_KHR),             "VK_KHR_ray_tracing_pipeline"},
    {AT(ray_maintenance),        FEATURES(RAY_TRACING_MAINTENANCE_1_FEATURES_KHR),        "VK_KHR_ray_tracing_maintenance1"},
    {AT(mesh),                   FEATURES(MESH_SHADER_FEATURES_EXT),                      "VK_EXT_mesh_shader"},
    {AT(executables),            FEATURES(PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR),   "VK_KHR_pipeline_executable_properties"},
    {AT(descriptor_buffer),      FEATURES(DESCRIPTOR_BUFFER_FEATURES_EXT),                "VK_EXT_descriptor_buffer"},
    {AT(position_fetch),          (VkStructureType)1000481000,                             "VK_KHR_ray_tracing_position_fetch"},
    {AT(reconvergence),           (VkStructureType)1000434000,                             "VK_KHR_shader_maximal_reconvergence"},
    {AT(uniform_flow),            (VkStructureType)1000323000,                             "VK_KHR_shader_subgroup_uniform_control_flow"},
    {AT(quad_control),            (VkStructureType)1000235000,                             "VK_KHR_shader_quad_control"},
    {AT(rotate),                  (VkStructureType)1000416000,                             "VK_KHR_shader_subgroup_rotate"},
    {AT(float_controls2),         (VkStructureType)1000528000,                             "VK_KHR_shader_float_controls2"},
    {AT(expect),                  (VkStructureType)1000544000,                             "VK_KHR_shader_expect_assume"},
    {AT(derivatives),             (VkStructureType)1000201000,                             "VK_KHR_compute_shader_derivatives"},
    {AT(replicated),              (VkStructureType)1000564000,                             "VK_EXT_shader_replicated_composites"},
    {AT(relaxed_instructions),    (VkStructureType)1000558000,                             "VK_KHR_shader_relaxed_extended_instruction"},
    /* With it, a stage that makes points need not write their size. */
    {AT(maintenance5),            (VkStructureType)1000470000,                             "VK_KHR_maintenance5"},
};

/* Device extensions that only those above need, and one for images of any depths. */
static const char *const dependencies[] = {"VK_KHR_deferred_host_operations", "VK_EXT_depth_range_unrestricted"};

/* A SPIR-V extension is usable from a core version, or with a device extension. */
static const struct {
    const char *name;
    uint32_t core_version;
    const char *extension;
} spirv_extensions[] = {
    {"SPV_KHR_16bit_storage",                    VK_API_VERSION_1_1},
    {"SPV_KHR_device_group",                     VK_API_VERSION_1_1},
    {"SPV_KHR_multiview",                        VK_API_VERSION_1_1},
    {"SPV_KHR_shader_draw_parameters",           VK_API_VERSION_1_1},
    {"SPV_KHR_storage_buffer_storage_class",     VK_API_VERSION_1_1},
    {"SPV_KHR_variable_pointers",                VK_API_VERSION_1_1},
    {"SPV_EXT_descriptor_indexing",              VK_API_VERSION_1_2},
    {"SPV_EXT_shader_viewport_index_layer",      VK_API_VERSION_1_2},
    {"SPV_KHR_8bit_storage",                     VK_API_VERSION_1_2},
    {"SPV_KHR_float_controls",                   VK_API_VERSION_1_2},
    {"SPV_KHR_physical_storage_buffer",          VK_API_VERSION_1_2},
    {"SPV_KHR_vulkan_memory_model",              VK_API_VERSION_1_2},
    {"SPV_EXT_demote_to_helper_invocation",      VK_API_VERSION_1_3},
    {"SPV_KHR_integer_dot_product",              VK_API_VERSION_1_3},
    {"SPV_KHR_terminate_invocation",             VK_API_VERSION_1_3},
    {"SPV_KHR_non_semantic_info",                VK_API_VERSION_1_3, "VK_KHR_shader_non_semantic_info"},
    {"SPV_AMD_gcn_shader",                       0, "VK_AMD_gcn_shader"},
    {"SPV_AMD_gpu_shader_half_float",            0, "VK_AMD_gpu_shader_half_float"},
    {"SPV_AMD_gpu_shader_int16",                 0, "VK_AMD_gpu_shader_int16"},
    {"SPV_AMD_shader_ballot",                    0, "VK_AMD_shader_ballot"},
    {"SPV_AMD_shader_explicit_vertex_parameter", 0, "VK_AMD_shader_explicit_vertex_parameter"},
    {"SPV_AMD_shader_fragment_mask",             0, "VK_AMD_shader_fragment_mask"},
    {"SPV_AMD_shader_image_load_store_lod",      0, "VK_AMD_shader_image_load_store_lod"},
    {"SPV_AMD_shader_trinary_minmax",            0, "VK_AMD_shader_trinary_minmax"},
    {"SPV_AMD_texture_gather_bias_lod",          0, "VK_AMD_texture_gather_bias_lod"},
    {"SPV_EXT_fragment_shader_interlock",        0, "VK_EXT_fragment_shader_interlock"},
    {"SPV_EXT_mesh_shader",                      0, "VK_EXT_mesh_shader"},
    {"SPV_EXT_shader_atomic_float_add",          0, "VK_EXT_shader_atomic_float"},
    {"SPV_EXT_shader_atomic_float_min_max",      0, "VK_EXT_shader_atomic_float2"},
    {"SPV_EXT_shader_image_int64",               0, "VK_EXT_shader_image_atomic_int64"},
    {"SPV_EXT_shader_stencil_export",            0, "VK_EXT_shader_stencil_export"},
    {"SPV_GOOGLE_decorate_string",               0, "VK_GOOGLE_decorate_string"},
    {"SPV_GOOGLE_hlsl_functionality1",           0, "VK_GOOGLE_hlsl_functionality1"},
    {"SPV_GOOGLE_user_type",                     0, "VK_GOOGLE_user_type"},
    {"SPV_KHR_fragment_shader_barycentric",      0, "VK_KHR_fragment_shader_barycentric"},
    {"SPV_KHR_fragment_shading_rate",            0, "VK_KHR_fragment_shading_rate"},
    {"SPV_KHR_post_depth_coverage",              0, "VK_EXT_post_depth_coverage"},
    {"SPV_KHR_ray_cull_mask",                    0, "VK_KHR_ray_tracing_maintenance1"},
    {"SPV_KHR_ray_query",                        0, "VK_KHR_ray_query"},
    {"SPV_KHR_ray_tracing",                      0, "VK_KHR_ray_tracing_pipeline"},
    {"SPV_KHR_shader_ballot",                    0, "VK_EXT_shader_subgroup_ballot"},
    {"SPV_KHR_shader_clock",                     0, "VK_KHR_shader_clock"},
    {"SPV_KHR_subgroup_vote",                    0, "VK_EXT_shader_subgroup_vote"},
    {"SPV_KHR_workgroup_memory_explicit_layout", 0, "VK_KHR_workgroup_memory_explicit_layout"},
    {"SPV_KHR_ray_tracing_position_fetch",       0, "VK_KHR_ray_tracing_position_fetch"},
    {"SPV_KHR_maximal_reconvergence",            0, "VK_KHR_shader_maximal_reconvergence"},
    {"SPV_KHR_subgroup_uniform_control_flow",    0, "VK_KHR_shader_subgroup_uniform_control_flow"},
    {"SPV_KHR_quad_control",                     0, "VK_KHR_shader_quad_control"},
    {"SPV_KHR_subgroup_rotate",                  0, "VK_KHR_shader_subgroup_rotate"},
    {"SPV_KHR_float_controls2",                  0, "VK_KHR_shader_float_controls2"},
    {"SPV_KHR_expect_assume",                    0, "VK_KHR_shader_expect_assume"},
    {"SPV_KHR_compute_shader_derivatives",       0, "VK_KHR_compute_shader_derivatives"},
    {"SPV_EXT_replicated_composites",            0, "VK_EXT_shader_replicated_composites"},
    {"SPV_KHR_relaxed_extended_instruction",     0, "VK_KHR_shader_relaxed_extended_instruction"},
};

/* A bit of the device's features or properties, or an extension. With neither, every device has it. */
struct requirement {
    uint32_t value;
    size_t offset;
    uint32_t mask;
    const char *extension;
};

#define CAPABILITY(name) SPV_CAPABILITY_##name

/* Any one of a capability's rows enables it. */
static const struct requirement capabilities[] = {
    {CAPABILITY(MATRIX)}, {CAPABILITY(SHADER)}, {CAPABILITY(INPUT_ATTACHMENT)}, {CAPABILITY(SAMPLED1D)},
    {CAPABILITY(IMAGE1D)}, {CAPABILITY(SAMPLED_BUFFER)}, {CAPABILITY(IMAGE_BUFFER)}, {CAPABILITY(IMAGE_QUERY)},
    {CAPABILITY(DERIVATIVE_CONTROL)}, {CAPABILITY(STORAGE_IMAGE_EXTENDED_FORMATS)}, {CAPABILITY(DEVICE_GROUP)},
    {CAPABILITY(SHADER_NON_UNIFORM)},
    {CAPABILITY(GEOMETRY),                                        CORE(geometryShader)},
    {CAPABILITY(TESSELLATION),                                    CORE(tessellationShader)},
    {CAPABILITY(FLOAT64),                                         CORE(shaderFloat64)},
    {CAPABILITY(INT64),                                           CORE(shaderInt64)},
    {CAPABILITY(INT16),                                           CORE(shaderInt16)},
    {CAPABILITY(TESSELLATION_POINT_SIZE),                         CORE(shaderTessellationAndGeometryPointSize)},
    {CAPABILITY(GEOMETRY_POINT_SIZE),                             CORE(shaderTessellationAndGeometryPointSize)},
    {CAPABILITY(IMAGE_GATHER_EXTENDED),                           CORE(shaderImageGatherExtended)},
    {CAPABILITY(STORAGE_IMAGE_MULTISAMPLE),                       CORE(shaderStorageImageMultisample)},
    {CAPABILITY(IMAGE_MS_ARRAY),                                  CORE(shaderStorageImageMultisample)},
    {CAPABILITY(UNIFORM_BUFFER_ARRAY_DYNAMIC_INDEXING),           CORE(shaderUniformBufferArrayDynamicIndexing)},
    {CAPABILITY(SAMPLED_IMAGE_ARRAY_DYNAMIC_INDEXING),            CORE(shaderSampledImageArrayDynamicIndexing)},
    {CAPABILITY(STORAGE_BUFFER_ARRAY_DYNAMIC_INDEXING),           CORE(shaderStorageBufferArrayDynamicIndexing)},
    {CAPABILITY(STORAGE_IMAGE_ARRAY_DYNAMIC_INDEXING),            CORE(shaderStorageImageArrayDynamicIndexing)},
    {CAPABILITY(CLIP_DISTANCE),                                   CORE(shaderClipDistance)},
    {CAPABILITY(CULL_DISTANCE),                                   CORE(shaderCullDistance)},
    {CAPABILITY(IMAGE_CUBE_ARRAY),                                CORE(imageCubeArray)},
    {CAPABILITY(SAMPLED_CUBE_ARRAY),                              CORE(imageCubeArray)},
    {CAPABILITY(SAMPLE_RATE_SHADING),                             CORE(sampleRateShading)},
    {CAPABILITY(INTERPOLATION_FUNCTION),                          CORE(sampleRateShading)},
    {CAPABILITY(SPARSE_RESIDENCY),                                CORE(shaderResourceResidency)},
    {CAPABILITY(MIN_LOD),                                         CORE(shaderResourceMinLod)},
    {CAPABILITY(STORAGE_IMAGE_READ_WITHOUT_FORMAT),               CORE(shaderStorageImageReadWithoutFormat)},
    {CAPABILITY(STORAGE_IMAGE_WRITE_WITHOUT_FORMAT),              CORE(shaderStorageImageWriteWithoutFormat)},
    {CAPABILITY(MULTI_VIEWPORT),                                  CORE(multiViewport)},
    {CAPABILITY(GROUP_NON_UNIFORM),                               SUBGROUP(BASIC)},
    {CAPABILITY(GROUP_NON_UNIFORM_VOTE),                          SUBGROUP(VOTE)},
    {CAPABILITY(GROUP_NON_UNIFORM_ARITHMETIC),                    SUBGROUP(ARITHMETIC)},
    {CAPABILITY(GROUP_NON_UNIFORM_BALLOT),                        SUBGROUP(BALLOT)},
    {CAPABILITY(GROUP_NON_UNIFORM_SHUFFLE),                       SUBGROUP(SHUFFLE)},
    {CAPABILITY(GROUP_NON_UNIFORM_SHUFFLE_RELATIVE),              SUBGROUP(SHUFFLE_RELATIVE)},
    {CAPABILITY(GROUP_NON_UNIFORM_CLUSTERED),                     SUBGROUP(CLUSTERED)},
    {CAPABILITY(GROUP_NON_UNIFORM_QUAD),                          SUBGROUP(QUAD)},
    {CAPABILITY(STORAGE_BUFFER16_BIT_ACCESS),                     FEATURE(features11.storageBuffer16BitAccess)},
    {CAPABILITY(UNIFORM_AND_STORAGE_BUFFER16_BIT_ACCESS),         FEATURE(features11.uniformAndStorageBuffer16BitAccess)},
    {CAPABILITY(STORAGE_PUSH_CONSTANT16),                         FEATURE(features11.storagePushConstant16)},
    {CAPABILITY(STORAGE_INPUT_OUTPUT16),                          FEATURE(features11.storageInputOutput16)},
    {CAPABILITY(MULTI_VIEW),                                      FEATURE(features11.multiview)},
    {CAPABILITY(VARIABLE_POINTERS_STORAGE_BUFFER),                FEATURE(features11.variablePointersStorageBuffer)},
    {CAPABILITY(VARIABLE_POINTERS),                               FEATURE(features11.variablePointers)},
    {CAPABILITY(DRAW_PARAMETERS),                                 FEATURE(features11.shaderDrawParameters)},
    {CAPABILITY(STORAGE_BUFFER8_BIT_ACCESS),                      FEATURE(features12.storageBuffer8BitAccess)},
    {CAPABILITY(UNIFORM_AND_STORAGE_BUFFER8_BIT_ACCESS),          FEATURE(features12.uniformAndStorageBuffer8BitAccess)},
    {CAPABILITY(STORAGE_PUSH_CONSTANT8),                          FEATURE(features12.storagePushConstant8)},
    {CAPABILITY(INT64_ATOMICS),                                   FEATURE(features12.shaderBufferInt64Atomics)},
    {CAPABILITY(INT64_ATOMICS),                                   FEATURE(features12.shaderSharedInt64Atomics)},
    {CAPABILITY(FLOAT16),                                         FEATURE(features12.shaderFloat16)},
    {CAPABILITY(INT8),                                            FEATURE(features12.shaderInt8)},
    {CAPABILITY(RUNTIME_DESCRIPTOR_ARRAY),                        FEATURE(features12.runtimeDescriptorArray)},
    {CAPABILITY(INPUT_ATTACHMENT_ARRAY_DYNAMIC_INDEXING),         FEATURE(features12.shaderInputAttachmentArrayDynamicIndexing)},
    {CAPABILITY(UNIFORM_TEXEL_BUFFER_ARRAY_DYNAMIC_INDEXING),     FEATURE(features12.shaderUniformTexelBufferArrayDynamicIndexing)},
    {CAPABILITY(STORAGE_TEXEL_BUFFER_ARRAY_DYNAMIC_INDEXING),     FEATURE(features12.shaderStorageTexelBufferArrayDynamicIndexing)},
    {CAPABILITY(UNIFORM_BUFFER_ARRAY_NON_UNIFORM_INDEXING),       FEATURE(features12.shaderUniformBufferArrayNonUniformIndexing)},
    {CAPABILITY(SAMPLED_IMAGE_ARRAY_NON_UNIFORM_INDEXING),        FEATURE(features12.shaderSampledImageArrayNonUniformIndexing)},
    {CAPABILITY(STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING),       FEATURE(features12.shaderStorageBufferArrayNonUniformIndexing)},
    {CAPABILITY(STORAGE_IMAGE_ARRAY_NON_UNIFORM_INDEXING),        FEATURE(features12.shaderStorageImageArrayNonUniformIndexing)},
    {CAPABILITY(INPUT_ATTACHMENT_ARRAY_NON_UNIFORM_INDEXING),     FEATURE(features12.shaderInputAttachmentArrayNonUniformIndexing)},
    {CAPABILITY(UNIFORM_TEXEL_BUFFER_ARRAY_NON_UNIFORM_INDEXING), FEATURE(features12.shaderUniformTexelBufferArrayNonUniformIndexing)},
    {CAPABILITY(STORAGE_TEXEL_BUFFER_ARRAY_NON_UNIFORM_INDEXING), FEATURE(features12.shaderStorageTexelBufferArrayNonUniformIndexing)},
    {CAPABILITY(PHYSICAL_STORAGE_BUFFER_ADDRESSES),               FEATURE(features12.bufferDeviceAddress)},
    {CAPABILITY(VULKAN_MEMORY_MODEL),                             FEATURE(features12.vulkanMemoryModel)},
    {CAPABILITY(VULKAN_MEMORY_MODEL_DEVICE_SCOPE),                FEATURE(features12.vulkanMemoryModelDeviceScope)},
    {CAPABILITY(SHADER_VIEWPORT_INDEX),                           FEATURE(features12.shaderOutputViewportIndex)},
    {CAPABILITY(SHADER_LAYER),                                    FEATURE(features12.shaderOutputLayer)},
    {CAPABILITY(SHADER_VIEWPORT_INDEX_LAYER_EXT),                 FEATURE(features12.shaderOutputLayer)},
    {CAPABILITY(DENORM_PRESERVE),                                 FEATURE(properties12.shaderDenormPreserveFloat16)},
    {CAPABILITY(DENORM_PRESERVE),                                 FEATURE(properties12.shaderDenormPreserveFloat32)},
    {CAPABILITY(DENORM_FLUSH_TO_ZERO),                            FEATURE(properties12.shaderDenormFlushToZeroFloat32)},
    {CAPABILITY(SIGNED_ZERO_INF_NAN_PRESERVE),                    FEATURE(properties12.shaderSignedZeroInfNanPreserveFloat32)},
    {CAPABILITY(ROUNDING_MODE_RTE),                               FEATURE(properties12.shaderRoundingModeRTEFloat32)},
    {CAPABILITY(ROUNDING_MODE_RTZ),                               FEATURE(properties12.shaderRoundingModeRTZFloat32)},
    {CAPABILITY(DEMOTE_TO_HELPER_INVOCATION),                     FEATURE(features13.shaderDemoteToHelperInvocation)},
    {CAPABILITY(DOT_PRODUCT),                                     FEATURE(features13.shaderIntegerDotProduct)},
    {CAPABILITY(DOT_PRODUCT_INPUT_ALL),                           FEATURE(features13.shaderIntegerDotProduct)},
    {CAPABILITY(DOT_PRODUCT_INPUT4X8_BIT),                        FEATURE(features13.shaderIntegerDotProduct)},
    {CAPABILITY(DOT_PRODUCT_INPUT4X8_BIT_PACKED),                 FEATURE(features13.shaderIntegerDotProduct)},
    {CAPABILITY(ATOMIC_FLOAT32_ADD_EXT),                          FEATURE(atomic_float.shaderBufferFloat32AtomicAdd)},
    {CAPABILITY(ATOMIC_FLOAT64_ADD_EXT),                          FEATURE(atomic_float.shaderBufferFloat64AtomicAdd)},
    {CAPABILITY(ATOMIC_FLOAT32_MIN_MAX_EXT),                      FEATURE(atomic_float2.shaderBufferFloat32AtomicMinMax)},
    {CAPABILITY(ATOMIC_FLOAT64_MIN_MAX_EXT),                      FEATURE(atomic_float2.shaderBufferFloat64AtomicMinMax)},
    {CAPABILITY(INT64_IMAGE_EXT),                                 FEATURE(image_int64.shaderImageInt64Atomics)},
    {CAPABILITY(SHADER_CLOCK_KHR),                                FEATURE(clock.shaderSubgroupClock)},
    {CAPABILITY(WORKGROUP_MEMORY_EXPLICIT_LAYOUT_KHR),            FEATURE(shared_layout.workgroupMemoryExplicitLayout)},
    {CAPABILITY(WORKGROUP_MEMORY_EXPLICIT_LAYOUT8_BIT_ACCESS_KHR),  FEATURE(shared_layout.workgroupMemoryExplicitLayout8BitAccess)},
    {CAPABILITY(WORKGROUP_MEMORY_EXPLICIT_LAYOUT16_BIT_ACCESS_KHR), FEATURE(shared_layout.workgroupMemoryExplicitLayout16BitAccess)},
    {CAPABILITY(FRAGMENT_SHADING_RATE_KHR),                       FEATURE(shading_rate.pipelineFragmentShadingRate)},
    {CAPABILITY(FRAGMENT_BARYCENTRIC_KHR),                        FEATURE(barycentric.fragmentShaderBarycentric)},
    {CAPABILITY(FRAGMENT_SHADER_SAMPLE_INTERLOCK_EXT),            FEATURE(interlock.fragmentShaderSampleInterlock)},
    {CAPABILITY(FRAGMENT_SHADER_PIXEL_INTERLOCK_EXT),             FEATURE(interlock.fragmentShaderPixelInterlock)},
    {CAPABILITY(TRANSFORM_FEEDBACK),                              FEATURE(transform_feedback.transformFeedback)},
    {CAPABILITY(GEOMETRY_STREAMS),                                FEATURE(transform_feedback.geometryStreams)},
    {CAPABILITY(RAY_QUERY_KHR),                                   FEATURE(ray_query.rayQuery)},
    {CAPABILITY(RAY_TRACING_KHR),                                 FEATURE(ray_tracing.rayTracingPipeline)},
    {CAPABILITY(RAY_TRAVERSAL_PRIMITIVE_CULLING_KHR),             FEATURE(ray_tracing.rayTraversalPrimitiveCulling)},
    {CAPABILITY(RAY_CULL_MASK_KHR),                               FEATURE(ray_maintenance.rayTracingMaintenance1)},
    {CAPABILITY(MESH_SHADING_EXT),                                FEATURE(mesh.meshShader)},
    {CAPABILITY(RAY_TRACING_POSITION_FETCH_KHR),                  FEATURE(position_fetch.first)},
    {CAPABILITY(RAY_QUERY_POSITION_FETCH_KHR),                    FEATURE(position_fetch.first)},
    {CAPABILITY(QUAD_CONTROL_KHR),                                FEATURE(quad_control.first)},
    {CAPABILITY(GROUP_NON_UNIFORM_ROTATE_KHR),                    FEATURE(rotate.first)},
    {CAPABILITY(FLOAT_CONTROLS2),                                 FEATURE(float_controls2.first)},
    {CAPABILITY(EXPECT_ASSUME_KHR),                               FEATURE(expect.first)},
    {CAPABILITY(COMPUTE_DERIVATIVE_GROUP_QUADS_KHR),              FEATURE(derivatives.first)},
    {CAPABILITY(COMPUTE_DERIVATIVE_GROUP_LINEAR_KHR),             FEATURE(derivatives.second)},
    {CAPABILITY(REPLICATED_COMPOSITES_EXT),                       FEATURE(replicated.first)},
    {CAPABILITY(GROUPS),                                          EXTENSION("VK_AMD_shader_ballot")},
    {CAPABILITY(FRAGMENT_MASK_AMD),                               EXTENSION("VK_AMD_shader_fragment_mask")},
    {CAPABILITY(IMAGE_READ_WRITE_LOD_AMD),                        EXTENSION("VK_AMD_shader_image_load_store_lod")},
    {CAPABILITY(IMAGE_GATHER_BIAS_LOD_AMD),                       EXTENSION("VK_AMD_texture_gather_bias_lod")},
    {CAPABILITY(STENCIL_EXPORT_EXT),                              EXTENSION("VK_EXT_shader_stencil_export")},
    {CAPABILITY(SAMPLE_MASK_POST_DEPTH_COVERAGE),                 EXTENSION("VK_EXT_post_depth_coverage")},
    {CAPABILITY(SUBGROUP_BALLOT_KHR),                             EXTENSION("VK_EXT_shader_subgroup_ballot")},
    {CAPABILITY(SUBGROUP_VOTE_KHR),                               EXTENSION("VK_EXT_shader_subgroup_vote")},
};

/* A float control is offered per width. These are the 16-bit flags, which those for 32 and 64 bits follow. */
static const struct requirement float_controls[] = {
    {SPV_EXECUTION_MODE_DENORM_PRESERVE,              FEATURE(properties12.shaderDenormPreserveFloat16)},
    {SPV_EXECUTION_MODE_DENORM_FLUSH_TO_ZERO,         FEATURE(properties12.shaderDenormFlushToZeroFloat16)},
    {SPV_EXECUTION_MODE_SIGNED_ZERO_INF_NAN_PRESERVE, FEATURE(properties12.shaderSignedZeroInfNanPreserveFloat16)},
    {SPV_EXECUTION_MODE_ROUNDING_MODE_RTE,            FEATURE(properties12.shaderRoundingModeRTEFloat16)},
    {SPV_EXECUTION_MODE_ROUNDING_MODE_RTZ,            FEATURE(properties12.shaderRoundingModeRTZFloat16)},
};
/* clang-format on */

static bool has_extension(const struct sf_vk_support *support, const char *name)
{
    sf_vec_for (extension, &support->extensions)
        if (name && strcmp(*extension, name) == 0)
            return true;
    return false;
}

static bool meets(const struct sf_vk_support *support, struct requirement requirement)
{
    uint32_t bits;

    if (requirement.extension)
        return has_extension(support, requirement.extension);
    memcpy(&bits, (const char *)support + requirement.offset, sizeof bits);
    return (bits & requirement.mask) == requirement.mask;
}

static bool is_useful_extension(const char *name)
{
    for (size_t i = 0; i < SF_COUNT(extension_features); i++)
        if (strcmp(name, extension_features[i].extension) == 0)
            return true;
    for (size_t i = 0; i < SF_COUNT(spirv_extensions); i++)
        if (spirv_extensions[i].extension && strcmp(name, spirv_extensions[i].extension) == 0)
            return true;
    for (size_t i = 0; i < SF_COUNT(dependencies); i++)
        if (strcmp(name, dependencies[i]) == 0)
            return true;
    return false;
}

static void query_extensions(struct sf_arena *arena, VkPhysicalDevice physical, struct sf_vk_support *support)
{
    uint32_t count = 0;

    vkEnumerateDeviceExtensionProperties(physical, NULL, &count, NULL);

    VkExtensionProperties *extensions = SF_NEW_ARRAY(arena, VkExtensionProperties, count);

    vkEnumerateDeviceExtensionProperties(physical, NULL, &count, extensions);
    for (uint32_t i = 0; i < count; i++)
        if (is_useful_extension(extensions[i].extensionName))
            sf_vec_push(arena, &support->extensions, extensions[i].extensionName);
}

static void chain(void **next, void *structure, VkStructureType type)
{
    const VkBaseOutStructure header = {type, *next};

    memcpy(structure, &header, sizeof header);
    *next = structure;
}

static bool has_capability(const struct sf_vk_support *support, uint32_t capability)
{
    sf_vec_for (offered, &support->capabilities)
        if (*offered == capability)
            return true;
    return false;
}

void sf_vk_query_support(struct sf_arena *arena, VkPhysicalDevice physical, struct sf_vk_support *support)
{
    void **properties = &support->properties.pNext, **features = &support->features.pNext;

    *support = (struct sf_vk_support){.properties.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                      .features.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    vkGetPhysicalDeviceProperties(physical, &support->properties.properties);
    if (support->properties.properties.apiVersion < VK_API_VERSION_1_2)
        return;
    query_extensions(arena, physical, support);
    chain(properties, &support->properties11, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES);
    chain(properties, &support->properties12, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES);
    chain(features, &support->features11, FEATURES(VULKAN_1_1_FEATURES));
    chain(features, &support->features12, FEATURES(VULKAN_1_2_FEATURES));
    if (support->properties.properties.apiVersion >= VK_API_VERSION_1_3) {
        chain(properties, &support->properties13, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES);
        chain(features, &support->features13, FEATURES(VULKAN_1_3_FEATURES));
    }
    for (size_t i = 0; i < SF_COUNT(extension_features); i++)
        if (has_extension(support, extension_features[i].extension))
            chain(features, (char *)support + extension_features[i].offset, extension_features[i].type);
    if (has_extension(support, "VK_EXT_mesh_shader"))
        chain(properties, &support->mesh_limits, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_PROPERTIES_EXT);
    if (has_extension(support, "VK_EXT_descriptor_buffer"))
        chain(properties, &support->descriptor_sizes,
              VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_BUFFER_PROPERTIES_EXT);
    vkGetPhysicalDeviceProperties2(physical, &support->properties);
    vkGetPhysicalDeviceFeatures2(physical, &support->features);
    for (size_t i = 0; i < SF_COUNT(capabilities); i++)
        if (meets(support, capabilities[i]) && !has_capability(support, capabilities[i].value))
            sf_vec_push(arena, &support->capabilities, capabilities[i].value);
}

static bool has_spirv_extension(const struct sf_vk_support *support, const char *name)
{
    for (size_t i = 0; i < SF_COUNT(spirv_extensions); i++) {
        uint32_t version = spirv_extensions[i].core_version;

        if (strcmp(name, spirv_extensions[i].name) == 0)
            return (version && support->properties.properties.apiVersion >= version) ||
                   has_extension(support, spirv_extensions[i].extension);
    }
    return false;
}

static const char *check_float_controls(const struct sf_vk_job *job, const struct sf_vk_shader *shader)
{
    sf_spv_for_insts (inst, shader->module, SF_SPV_MODES) {
        for (size_t i = 0; i < SF_COUNT(float_controls); i++) {
            struct requirement requirement = float_controls[i];
            uint32_t width = sf_spv_operand(inst, 2);

            requirement.offset += SF_MIN(width / 32, 2) * sizeof(VkBool32);
            if (sf_spv_operand(inst, 1) == requirement.value && !meets(&job->device->support, requirement))
                return sf_printf(job->arena, "the device lacks %s for %u-bit floats",
                                 sf_spv_enumerant_name(SPV_KIND_EXECUTION_MODE, requirement.value), width);
        }
    }
    return NULL;
}

static const char *check_mesh_outputs(const struct sf_vk_job *job, const struct sf_vk_shader *shader)
{
    const VkPhysicalDeviceMeshShaderPropertiesEXT *limits = &job->device->support.mesh_limits;

    sf_spv_for_insts (inst, shader->module, SF_SPV_MODES) {
        uint32_t mode = sf_spv_operand(inst, 1), count = sf_spv_operand(inst, 2);

        if ((mode == SPV_EXECUTION_MODE_OUTPUT_VERTICES && count > limits->maxMeshOutputVertices) ||
            (mode == SPV_EXECUTION_MODE_OUTPUT_PRIMITIVES_EXT && count > limits->maxMeshOutputPrimitives))
            return sf_printf(job->arena, "the device lacks room for %s %u",
                             sf_spv_enumerant_name(SPV_KIND_EXECUTION_MODE, mode), count);
    }
    return NULL;
}

struct workgroup_limits {
    const uint32_t *size;
    uint32_t invocations, shared_size;
};

static struct workgroup_limits workgroup_limits(const struct sf_vk_support *support, enum spv_execution_model model)
{
    const VkPhysicalDeviceLimits *core = &support->properties.properties.limits;
    const VkPhysicalDeviceMeshShaderPropertiesEXT *mesh = &support->mesh_limits;

    if (model == SPV_EXECUTION_MODEL_TASK_EXT)
        return (struct workgroup_limits){mesh->maxTaskWorkGroupSize, mesh->maxTaskWorkGroupInvocations,
                                         mesh->maxTaskSharedMemorySize};
    if (model == SPV_EXECUTION_MODEL_MESH_EXT)
        return (struct workgroup_limits){mesh->maxMeshWorkGroupSize, mesh->maxMeshWorkGroupInvocations,
                                         mesh->maxMeshSharedMemorySize};
    return (struct workgroup_limits){core->maxComputeWorkGroupSize, core->maxComputeWorkGroupInvocations,
                                     core->maxComputeSharedMemorySize};
}

static const char *check_workgroup(const struct sf_vk_job *job, const struct sf_vk_shader *shader)
{
    const struct sf_vk_support *support = &job->device->support;
    const struct workgroup_limits limits = workgroup_limits(support, shader->entry_point->model);
    const uint32_t *size = shader->entry_point->local_size;

    if (shader->entry_point->model == SPV_EXECUTION_MODEL_TASK_EXT && !support->mesh.taskShader)
        return "the device lacks task shaders";
    for (unsigned axis = 0; axis < 3; axis++) {
        if (size[axis] == 0 || size[axis] > limits.size[axis] ||
            (uint64_t)size[0] * size[1] * size[2] > limits.invocations)
            return sf_printf(job->arena, "the device cannot run workgroups of %u by %u by %u", size[0], size[1],
                             size[2]);
        if (job->launch &&
            job->launch->groups[axis] > support->properties.properties.limits.maxComputeWorkGroupCount[axis])
            return sf_printf(job->arena, "the device cannot run %u workgroups", job->launch->groups[axis]);
    }
    if (shader->reflection.shared_size > limits.shared_size)
        return sf_printf(job->arena, "the shader needs %u bytes of shared memory, but the device has %u",
                         shader->reflection.shared_size, limits.shared_size);
    return NULL;
}

const char *sf_vk_check_support(const struct sf_vk_job *job, const struct sf_vk_shader *shader)
{
    const struct sf_vk_support *support = &job->device->support;
    bool is_1_3 = support->properties.properties.apiVersion >= VK_API_VERSION_1_3;

    if (shader->module->version > SF_VERSION(1, is_1_3 ? 6 : 5))
        return sf_printf(job->arena, "the device lacks SPIR-V %u.%u", shader->module->version >> 16,
                         shader->module->version >> 8 & 0xff);
    sf_vec_for (capability, &shader->reflection.capabilities)
        if (!has_capability(support, *capability))
            return sf_printf(job->arena, "the device lacks capability %s",
                             sf_spv_enumerant_name(SPV_KIND_CAPABILITY, *capability));
    sf_vec_for (extension, &shader->reflection.extensions)
        if (!has_spirv_extension(support, *extension))
            return sf_printf(job->arena, "the device lacks extension %s", *extension);

    const char *refusal = check_float_controls(job, shader);

    if (!refusal)
        refusal = sf_vk_check_runtime_rules(job->arena, support, shader);
    if (!refusal && shader->entry_point->model == SPV_EXECUTION_MODEL_MESH_EXT)
        refusal = check_mesh_outputs(job, shader);
    return refusal ? refusal : check_workgroup(job, shader);
}
