/* Builds a compute pipeline, and runs it where there are inputs. It exits with 1 if a result is wrong, and with 2 if it
 * cannot run.
 *
 *     cc reproducer.c -lvulkan -o reproducer && ./reproducer [PART OF THE DEVICE'S NAME]
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define COUNT(array) ((uint32_t)(sizeof(array) / sizeof *(array)))
#define MUST(call) must(call, #call)

enum { MOST_SETS = 32, MOST_EXTENSIONS = 1024 };

/* Each of these lists ends with a row of zeros. */
struct binding {
    uint32_t set, binding, count;
    VkDescriptorType type;
};

struct buffer {
    uint32_t set, binding, element, size;
    VkDescriptorType type;
    const uint32_t *words;
};

struct expectation {
    uint32_t buffer, word, value, mask; /* other bits are left open */
};

/* The case. */
static const char device_name[] = "", entry_point[] = "main";
static const uint32_t code[] = {0x07230203};
static const VkBool32 is_robust = VK_TRUE, needs_extensions = VK_FALSE;
static const uint32_t subgroup_size = 0;
static const struct binding bindings[] = {{0}};
static const uint32_t set_count = 0, push_size = 0, push_words[] = {0};
static const VkSpecializationMapEntry constants[] = {{0}};
static const uint64_t constant_values[] = {0};
static const uint32_t groups[3] = {0, 0, 0}; /* zeros: only build the pipeline */
static const struct buffer buffers[] = {{0}};
static const struct expectation expectations[] = {{0}};
/* End of the case. */

static VkPhysicalDevice physical;
static VkDevice device;
static uint32_t family;

static void must(VkResult result, const char *call)
{
    if (result < 0) {
        fprintf(stderr, "%s gives %d\n", call, result);
        exit(2);
    }
}

static uint32_t list_shader_extensions(const char **names)
{
    static VkExtensionProperties offered[MOST_EXTENSIONS];
    uint32_t count = MOST_EXTENSIONS, taken = 0;

    MUST(vkEnumerateDeviceExtensionProperties(physical, NULL, &count, offered));
    for (uint32_t i = 0; i < count; i++)
        if (strstr(offered[i].extensionName, "_shader") || strstr(offered[i].extensionName, "_workgroup_"))
            names[taken++] = offered[i].extensionName;
    return taken;
}

/* With every core feature that the device has. */
static void open_device(const char *name)
{
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo instance_info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    VkInstance instance;
    VkPhysicalDevice all[16];
    VkPhysicalDeviceProperties properties = {0};
    VkQueueFamilyProperties families[16];
    const char *extensions[MOST_EXTENSIONS];
    uint32_t count = COUNT(all);

    MUST(vkCreateInstance(&instance_info, NULL, &instance));
    MUST(vkEnumeratePhysicalDevices(instance, &count, all));
    for (uint32_t i = 0; i < count && !physical; i++) {
        vkGetPhysicalDeviceProperties(all[i], &properties);
        physical = strstr(properties.deviceName, name) ? all[i] : NULL;
    }
    must(physical ? VK_SUCCESS : VK_ERROR_INCOMPATIBLE_DRIVER, "Looking for the device by its name");
    fprintf(stderr, "On %s\n", properties.deviceName);
    count = COUNT(families);
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    while (family + 1 < count && !(families[family].queueFlags & VK_QUEUE_COMPUTE_BIT))
        family++;

    VkPhysicalDeviceVulkan13Features features13 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    VkPhysicalDeviceVulkan12Features features12 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                                   properties.apiVersion >= VK_API_VERSION_1_3 ? &features13 : NULL};
    VkPhysicalDeviceVulkan11Features features11 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &features12};
    VkPhysicalDeviceFeatures2 features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                          properties.apiVersion >= VK_API_VERSION_1_2 ? &features11 : NULL};
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueFamilyIndex = family,
                                     .queueCount = 1, .pQueuePriorities = (float[]){1}};
    VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features, .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue, .ppEnabledExtensionNames = extensions};

    vkGetPhysicalDeviceFeatures2(physical, &features);
    features.features.robustBufferAccess &= is_robust;
    features13.robustImageAccess &= is_robust;
    info.enabledExtensionCount = needs_extensions ? list_shader_extensions(extensions) : 0;
    MUST(vkCreateDevice(physical, &info, NULL, &device));
}

static VkPipelineLayout make_layout(VkDescriptorSetLayout *sets)
{
    VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, push_size};
    VkPipelineLayoutCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = set_count,
                                       .pSetLayouts = sets, .pushConstantRangeCount = push_size > 0,
                                       .pPushConstantRanges = &range};
    VkPipelineLayout layout;

    for (uint32_t set = 0; set < set_count; set++) {
        VkDescriptorSetLayoutBinding list[COUNT(bindings)];
        VkDescriptorSetLayoutCreateInfo set_info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                    .pBindings = list};

        for (const struct binding *at = bindings; at->count; at++)
            if (at->set == set)
                list[set_info.bindingCount++] =
                    (VkDescriptorSetLayoutBinding){at->binding, at->type, at->count, VK_SHADER_STAGE_COMPUTE_BIT};
        MUST(vkCreateDescriptorSetLayout(device, &set_info, NULL, &sets[set]));
    }
    MUST(vkCreatePipelineLayout(device, &info, NULL, &layout));
    return layout;
}

static VkPipeline make_pipeline(VkPipelineLayout layout)
{
    VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = sizeof code,
                                       .pCode = code};
    VkSpecializationInfo specialization = {COUNT(constants) - 1, constants, sizeof constant_values, constant_values};
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo size = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, NULL, subgroup_size};
    VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .layout = layout,
                                        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                  subgroup_size ? &size : NULL, .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                  .pName = entry_point, .pSpecializationInfo = &specialization}};
    VkPipeline pipeline;

    MUST(vkCreateShaderModule(device, &module, NULL, &info.stage.module));
    MUST(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

/* Returns its words, mapped. */
static const uint32_t *bind_buffer(const struct buffer *buffer, VkDescriptorSet set)
{
    const VkMemoryPropertyFlags wanted = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = buffer->size,
                               .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT};
    VkDescriptorBufferInfo range = {.range = VK_WHOLE_SIZE};
    VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  NULL,
                                  set,
                                  buffer->binding,
                                  buffer->element,
                                  1,
                                  buffer->type,
                                  .pBufferInfo = &range};
    VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO};
    VkPhysicalDeviceMemoryProperties kinds;
    VkMemoryRequirements needs;
    VkDeviceMemory memory;
    void *mapped;

    MUST(vkCreateBuffer(device, &info, NULL, &range.buffer));
    vkGetBufferMemoryRequirements(device, range.buffer, &needs);
    vkGetPhysicalDeviceMemoryProperties(physical, &kinds);
    allocation.allocationSize = needs.size;
    for (uint32_t i = kinds.memoryTypeCount; i-- > 0;)
        if (needs.memoryTypeBits >> i & 1 && (kinds.memoryTypes[i].propertyFlags & wanted) == wanted)
            allocation.memoryTypeIndex = i;
    MUST(vkAllocateMemory(device, &allocation, NULL, &memory));
    MUST(vkBindBufferMemory(device, range.buffer, memory, 0));
    MUST(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
    return memcpy(mapped, buffer->words, buffer->size);
}

static void dispatch(VkPipeline pipeline, VkPipelineLayout layout, const VkDescriptorSet *sets)
{
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = family};
    VkCommandBufferAllocateInfo allocation = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandBufferCount = 1};
    VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT,
                               VK_ACCESS_HOST_READ_BIT};
    VkCommandBuffer commands;
    VkSubmitInfo submission = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    VkQueue queue;

    MUST(vkCreateCommandPool(device, &pool, NULL, &allocation.commandPool));
    MUST(vkAllocateCommandBuffers(device, &allocation, &commands));
    MUST(vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    if (set_count)
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, set_count, sets, 0, NULL);
    if (push_size)
        vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, push_size, push_words);
    vkCmdDispatch(commands, groups[0], groups[1], groups[2]);
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0,
                         NULL, 0, NULL);
    MUST(vkEndCommandBuffer(commands));
    vkGetDeviceQueue(device, family, 0, &queue);
    MUST(vkQueueSubmit(queue, 1, &submission, VK_NULL_HANDLE));
    MUST(vkQueueWaitIdle(queue));
}

static int run(VkPipeline pipeline, VkPipelineLayout layout, const VkDescriptorSetLayout *set_layouts)
{
    VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1}, {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1}};
    VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = set_count + 1,
                                       .poolSizeCount = COUNT(sizes), .pPoolSizes = sizes};
    VkDescriptorSetAllocateInfo allocation = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                              .descriptorSetCount = set_count, .pSetLayouts = set_layouts};
    VkDescriptorSet sets[MOST_SETS];
    const uint32_t *results[COUNT(buffers)];
    int status = 0;

    for (const struct binding *at = bindings; at->count; at++)
        sizes[at->type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER].descriptorCount += at->count;
    MUST(vkCreateDescriptorPool(device, &pool, NULL, &allocation.descriptorPool));
    if (set_count)
        MUST(vkAllocateDescriptorSets(device, &allocation, sets));
    for (const struct buffer *at = buffers; at->words; at++)
        results[at - buffers] = bind_buffer(at, sets[at->set]);
    dispatch(pipeline, layout, sets);
    for (const struct expectation *at = expectations; at->mask; at++) {
        if ((results[at->buffer][at->word] ^ at->value) & at->mask) {
            printf("Wrong: word %u of set %u binding %u is 0x%08x, not 0x%08x\n", at->word, buffers[at->buffer].set,
                   buffers[at->buffer].binding, results[at->buffer][at->word], at->value);
            status = 1;
        }
    }
    return status;
}

int main(int argc, char **argv)
{
    VkDescriptorSetLayout set_layouts[MOST_SETS];

    open_device(argc > 1 ? argv[1] : device_name);

    VkPipelineLayout layout = make_layout(set_layouts);
    VkPipeline pipeline = make_pipeline(layout);

    if (groups[0] && run(pipeline, layout, set_layouts))
        return 1;
    puts("No failure");
    return 0;
}
