/* The Vulkan worker's parts. Functions that return a string return NULL on success, and otherwise why they refuse. */
#ifndef SF_HELPERS_VULKAN_WORKER_H
#define SF_HELPERS_VULKAN_WORKER_H

#include <vulkan/vulkan.h>

#include "core/spirv/reflect.h"
#include "fuzzers/execute/device.h"

/* The features of an extension that is newer than the oldest headers that we build with. */
struct sf_vk_new_features {
    VkBaseOutStructure header;
    VkBool32 first, second;
};

/* What a device offers. It points into itself, so it must not be copied. */
struct sf_vk_support {
    VkPhysicalDeviceProperties2 properties;
    VkPhysicalDeviceVulkan11Properties properties11;
    VkPhysicalDeviceVulkan12Properties properties12;
    VkPhysicalDeviceVulkan13Properties properties13;
    VkPhysicalDeviceMeshShaderPropertiesEXT mesh_limits;
    VkPhysicalDeviceDescriptorBufferPropertiesEXT descriptor_sizes;

    VkPhysicalDeviceFeatures2 features;
    VkPhysicalDeviceVulkan11Features features11;
    VkPhysicalDeviceVulkan12Features features12;
    VkPhysicalDeviceVulkan13Features features13;
    VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomic_float;
    VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT atomic_float2;
    VkPhysicalDeviceShaderImageAtomicInt64FeaturesEXT image_int64;
    VkPhysicalDeviceShaderClockFeaturesKHR clock;
    VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR shared_layout;
    VkPhysicalDeviceFragmentShadingRateFeaturesKHR shading_rate;
    VkPhysicalDeviceFragmentShaderBarycentricFeaturesKHR barycentric;
    VkPhysicalDeviceFragmentShaderInterlockFeaturesEXT interlock;
    VkPhysicalDeviceTransformFeedbackFeaturesEXT transform_feedback;
    VkPhysicalDeviceAccelerationStructureFeaturesKHR acceleration_structure;
    VkPhysicalDeviceRayQueryFeaturesKHR ray_query;
    VkPhysicalDeviceRayTracingPipelineFeaturesKHR ray_tracing;
    VkPhysicalDeviceRayTracingMaintenance1FeaturesKHR ray_maintenance;
    VkPhysicalDeviceMeshShaderFeaturesEXT mesh;
    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR executables;
    VkPhysicalDeviceDescriptorBufferFeaturesEXT descriptor_buffer;
    struct sf_vk_new_features position_fetch, reconvergence, uniform_flow, quad_control, rotate, float_controls2,
        expect, derivatives, replicated, relaxed_instructions;

    sf_string_vec extensions; /* those that shaders can need */
    sf_u32_vec capabilities;
};

struct sf_vk_device {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice handle;
    uint32_t queue_family;
    uint32_t forced_wave; /* 0 leaves it to the driver */
    struct sf_vk_support support;
};

struct sf_vk_shader {
    struct sf_bytes binary;
    const struct sf_spv_module *module;
    struct sf_spv_reflection reflection;
    const struct sf_spv_entry_point *entry_point;
};

/* One request. sf_vk_finish() destroys whatever was made for it. */
struct sf_vk_job {
    struct sf_arena *arena;
    const struct sf_vk_device *device;
    struct sf_vk_shader shader;
    struct sf_vk_shader partner;      /* the other of a vertex and a fragment shader, where `module` is set */
    const struct sf_launch *launch;   /* the first to be run, which the pipeline is built for; or NULL */
    const struct sf_launch *settings; /* its specializations hold for both shaders */
    VkPipelineCreateFlags flags;
    VkDescriptorSetLayoutCreateFlags set_flags;

    SF_VEC(struct sf_vk_set) sets;
    SF_VEC(VkShaderModule) modules;
    VkPushConstantRange push_constants;
    VkPipelineLayout layout;
    VkRenderPass render_pass;
    VkPipeline pipeline;
};

struct sf_vk_set {
    SF_VEC(VkDescriptorSetLayoutBinding) bindings;
    VkDescriptorSetLayout layout;
};

#define SF_VK_CALL_FAILED " failed with VkResult "

/* Returns from the caller with a refusal when a Vulkan call fails. */
#define SF_VK_TRY(arena, function, ...)                                               \
    do {                                                                              \
        VkResult result_ = function(__VA_ARGS__);                                     \
        if (result_ < VK_SUCCESS)                                                     \
            return sf_printf(arena, "%s" SF_VK_CALL_FAILED "%d", #function, result_); \
    } while (0)

/* A function of an extension, which the loader does not export. */
#define SF_VK_FUNCTION(device, name) PFN_##name name = (PFN_##name)vkGetDeviceProcAddr((device)->handle, #name)

/* device.c */
const char *sf_vk_open(struct sf_arena *arena, struct sf_vk_device *device, const char *name);
bool sf_vk_shows_nir(const struct sf_vk_device *device);
struct sf_device_info sf_vk_describe(struct sf_arena *arena, const struct sf_vk_device *device);

/* support.c */
void sf_vk_query_support(struct sf_arena *arena, VkPhysicalDevice physical, struct sf_vk_support *support);
const char *sf_vk_check_support(const struct sf_vk_job *job, const struct sf_vk_shader *shader);

/* pipeline.c */
VkShaderStageFlagBits sf_vk_stage_bit(enum spv_execution_model model); /* 0 for one that no pipeline is built for */
const char *sf_vk_create_layout(struct sf_vk_job *job);
const char *sf_vk_create_stage(struct sf_vk_job *job, const struct sf_vk_shader *shader,
                               VkPipelineShaderStageCreateInfo *stage);
const char *sf_vk_create_compute_pipeline(struct sf_vk_job *job);
void sf_vk_finish(struct sf_vk_job *job);

/* graphics.c */
const char *sf_vk_create_graphics_pipeline(struct sf_vk_job *job);

/* ray_tracing.c */
const char *sf_vk_create_ray_tracing_pipeline(struct sf_vk_job *job);

/* executables.c */
struct sf_pipeline_report sf_vk_report(const struct sf_vk_job *job);

/* capture.c: the first sets the job's flags, before its layout is made. */
const char *sf_vk_prepare_capture(struct sf_vk_job *job);
void sf_vk_capture(const struct sf_vk_job *job, struct sf_pipeline_report *report);

/* execute.c */
const char *sf_vk_begin_commands(const struct sf_vk_job *job, VkCommandPool *command_pool, VkCommandBuffer *commands);
const char *sf_vk_submit(const struct sf_vk_job *job, VkCommandBuffer commands); /* ends them, and waits */
const char *sf_vk_probe(const struct sf_vk_job *job); /* refuses when the device does not carry out a command */
const char *sf_vk_execute(const struct sf_vk_job *job, struct sf_launch *launch);

/* stand_in.c: a shader named "main" for a stage that the pipeline lacks. It feeds every input of `next` and uses every
 * output of `previous`, so that the driver cannot optimise their work away. Either may be NULL. */
struct sf_vk_shader sf_vk_stand_in(struct sf_arena *arena, enum spv_execution_model model,
                                   const struct sf_spv_entry_point *previous, const struct sf_spv_entry_point *next);

#endif
