/* The Vulkan worker's parts. Functions that return a string return NULL on success, and otherwise why they refuse. */
#ifndef SF_HELPERS_VULKAN_WORKER_H
#define SF_HELPERS_VULKAN_WORKER_H

#include <vulkan/vulkan.h>

#include "core/exec/image.h"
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
        expect, derivatives, replicated, relaxed_instructions, maintenance5;

    sf_string_vec extensions; /* those that shaders can need */
    sf_u32_vec capabilities;
};

struct sf_vk_memory {
    VkBuffer buffer;
    VkDeviceMemory memory;
    uint8_t *mapped;
    VkDeviceAddress address;
};

struct sf_vk_device {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice handle;
    uint32_t queue_family;
    uint32_t forced_wave; /* 0 leaves it to the driver */
    bool has_graphics;    /* in that queue family */
    struct sf_vk_support support;
    struct sf_vk_memory *addressed; /* zero until it is first needed */
};

struct sf_vk_shader {
    struct sf_bytes binary;
    const struct sf_spv_module *module;
    struct sf_spv_reflection reflection;
    const struct sf_spv_entry_point *entry_point;
    VkShaderStageFlagBits stage; /* not of a stand-in */

    /* From sf_vk_survey(). */
    struct sf_map reached;    /* the ids that the entry point's functions use */
    struct sf_map image_uses; /* sf_vk_image_use bits, by set and binding */
};

enum sf_vk_image_use { SF_VK_COMPARED = 1, SF_VK_READ = 2, SF_VK_NEAREST_ONLY = 4 };

/* The storage buffer through which a shader trades with the host; see harness.c. */
struct sf_vk_harness {
    enum spv_execution_model model;
    uint32_t binding, size; /* in set 0 */
    uint32_t rows;          /* vertices or fragments */
    struct sf_launch slots; /* the inputs and outputs, each with its offset for an address */
};

/* The side of the framebuffer, whose diagonal holds the two quads. */
enum { SF_VK_DRAWN_SIDE = 4 };

/* One request. sf_vk_finish() destroys whatever was made for it. */
struct sf_vk_job {
    struct sf_arena *arena;
    const struct sf_vk_device *device;
    struct sf_vk_shader shader;
    struct sf_vk_shader partner;      /* the other of a vertex and a fragment shader, where `module` is set */
    const struct sf_launch *launch;   /* the first to be run, which the pipeline is built for; or NULL */
    const struct sf_launch *settings; /* its specializations hold for both shaders */
    struct sf_vk_harness *harness;    /* or NULL */
    VkPipelineCreateFlags flags;
    VkDescriptorSetLayoutCreateFlags set_flags;

    SF_VEC(struct sf_vk_set) sets;
    SF_VEC(VkShaderModule) modules;
    VkPushConstantRange push_constants;
    VkPipelineLayout layout;
    VkRenderPass render_pass;
    SF_VEC(struct sf_buffer) input_attachments; /* where a launch has them, in the render pass's order */
    VkPipeline pipeline;
};

struct sf_vk_set {
    SF_VEC(VkDescriptorSetLayoutBinding) bindings;
    VkDescriptorSetLayout layout;
};

/* What stands for one of a launch's buffers. */
struct sf_vk_resource {
    struct sf_buffer *buffer;
    VkDescriptorBufferInfo place; /* of its bytes, or of an image's texels on their way */
    uint8_t *mapped;

    VkSampler sampler;
    VkImage image;
    VkDeviceMemory memory;
    VkImageView view;
    VkBufferView texel_view;
    VkImageAspectFlags aspect;
    struct sf_texel_format format;
    bool is_written;
};

/* One launch on the job's pipeline. */
struct sf_vk_execution {
    const struct sf_launch *launch;
    struct sf_vk_resource *resources; /* in the launch's order */
    struct sf_vk_memory memory;
    VkDescriptorPool descriptor_pool;
    VkDescriptorSet *sets;
    VkFramebuffer framebuffer;
    VkCommandPool command_pool;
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

/* runtime_rules.c */
const char *sf_vk_check_runtime_rules(struct sf_arena *arena, const struct sf_vk_support *support,
                                      const struct sf_vk_shader *shader);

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
uint64_t sf_vk_address(const struct sf_vk_job *job);  /* of the addressed memory; 0 when there can be none */
const char *sf_vk_execute(const struct sf_vk_job *job, struct sf_launch *launch);

/* descriptors.c */
void sf_vk_add_idle_samplers(const struct sf_vk_job *job, struct sf_launch *launch);
const char *sf_vk_fill_sets(const struct sf_vk_job *job, struct sf_vk_execution *execution);
struct sf_vk_resource *sf_vk_find_resource(const struct sf_vk_execution *execution, struct sf_buffer place);

/* images.c */
const char *sf_vk_check_image(const struct sf_vk_job *job, const struct sf_spv_descriptor *descriptor);
uint32_t sf_vk_widest_format(const struct sf_spv_module *module, uint32_t type); /* SPIR-V's, for an unknown one */
const char *sf_vk_create_image(const struct sf_vk_job *job, struct sf_vk_resource *image, VkDescriptorType role);
const char *sf_vk_create_sampler(const struct sf_vk_job *job, struct sf_vk_resource *sampler);
void sf_vk_record_image_copy(VkCommandBuffer commands, const struct sf_vk_resource *image, bool to_device);
void sf_vk_destroy_resource(VkDevice device, const struct sf_vk_resource *resource);

/* texels.c */
VkFormat sf_vk_format_of(uint32_t spirv_format);
uint32_t sf_vk_texel_size(struct sf_texel_format format);
void sf_vk_copy_texels(const struct sf_vk_resource *resource, bool to_device);

/* usage.c. The first also narrows the descriptors' `used` to the entry point. The second finds the image or sampler
 * type within pointers and arrays, or gives NULL. */
void sf_vk_survey(struct sf_arena *arena, struct sf_vk_shader *shader);
const struct sf_spv_inst *sf_vk_opaque_type(const struct sf_spv_module *module, uint32_t type);

/* harness.c: sets the job's harness, and gives the module to run in its shader's place. */
const char *sf_vk_fit_harness(struct sf_vk_job *job, struct sf_bytes *binary);

/* exchange.c */
const char *sf_vk_execute_in_harness(const struct sf_vk_job *job, struct sf_launch *launch);
struct sf_bytes sf_vk_quads_shader(struct sf_arena *arena); /* the vertex shader that a fragment shader is drawn with */

/* stand_in.c: a shader named "main" for a stage that the pipeline lacks. It feeds every input of `next` and uses every
 * output of `previous`, so that the driver cannot optimise their work away. Either may be NULL, and both are of
 * `given`. */
struct sf_vk_shader sf_vk_stand_in(struct sf_arena *arena, enum spv_execution_model model,
                                   const struct sf_spv_module *given, const struct sf_spv_entry_point *previous,
                                   const struct sf_spv_entry_point *next);

#endif
