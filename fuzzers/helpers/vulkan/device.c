/* Picks a physical device by name and opens it with every feature that a shader could use. */
#include <stdio.h>

#include "core/base/text.h"
#include "fuzzers/helpers/vulkan/worker.h"

enum { MAX_DEVICES = 32, MAX_QUEUE_FAMILIES = 32, LAVAPIPE_LOOP_LIMIT = 65535 };

/* Names that people use but that drivers do not report. */
static const struct {
    const char *name;
    VkDriverId driver;
} nicknames[] = {
    {"lavapipe", VK_DRIVER_ID_MESA_LLVMPIPE},
    {"lvp", VK_DRIVER_ID_MESA_LLVMPIPE},
    {"anv", VK_DRIVER_ID_INTEL_OPEN_SOURCE_MESA},
};

static bool is_wanted(const struct sf_vk_support *support, uint32_t index, const char *name)
{
    uint64_t number;

    if (sf_parse_unsigned(name, &number) && number < MAX_DEVICES)
        return number == index;
    for (size_t i = 0; i < SF_COUNT(nicknames); i++)
        if (strcasecmp(name, nicknames[i].name) == 0)
            return support->properties12.driverID == nicknames[i].driver;
    return strcasestr(support->properties.properties.deviceName, name) ||
           strcasestr(support->properties12.driverName, name);
}

static const char *pick_device(struct sf_arena *arena, struct sf_vk_device *device, const char *name)
{
    const VkPhysicalDeviceProperties *properties = &device->support.properties.properties;
    VkPhysicalDevice physicals[MAX_DEVICES];
    uint32_t count = MAX_DEVICES;
    sf_string_vec names = {0};

    if (vkEnumeratePhysicalDevices(device->instance, &count, physicals) < VK_SUCCESS || count == 0)
        return "there is no Vulkan device; Mesa's lavapipe needs no GPU (Debian: mesa-vulkan-drivers)";
    for (uint32_t i = 0; i < count; i++) {
        device->physical = physicals[i];
        sf_vk_query_support(arena, device->physical, &device->support);

        bool usable = properties->apiVersion >= VK_API_VERSION_1_2;

        if (usable && is_wanted(&device->support, i, name))
            return NULL;
        sf_vec_push(arena, &names,
                    sf_printf(arena, "%u: %s%s", i, properties->deviceName, usable ? "" : ", which lacks Vulkan 1.2"));
    }
    return sf_printf(arena, "no Vulkan device matches '%s'; the devices are %s", name, sf_join(arena, &names, "; "));
}

static void pick_queue(struct sf_vk_device *device)
{
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;

    vkGetPhysicalDeviceQueueFamilyProperties(device->physical, &count, families);
    for (uint32_t i = 0; i < count && !device->has_graphics; i++) {
        if (families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) {
            device->queue_family = i;
            device->has_graphics = families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT;
        }
    }
}

static VkBool32 print_error(VkDebugReportFlagsEXT flags, VkDebugReportObjectTypeEXT type, uint64_t object,
                            size_t location, int32_t code, const char *layer, const char *message, void *context)
{
    (void)flags, (void)type, (void)object, (void)location, (void)code, (void)layer, (void)context;
    fprintf(stderr, "%s\n", message);
    return VK_FALSE;
}

/* A release build of Mesa tells only a callback why it cannot read a module. The loader itself offers the extension,
 * and older RADV knows no other. */
static bool create_instance(VkInstance *instance)
{
    const VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "shadefray", .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .pApplicationInfo = &application,
                                       .enabledExtensionCount = 1,
                                       .ppEnabledExtensionNames = &(const char *){VK_EXT_DEBUG_REPORT_EXTENSION_NAME}};
    const VkDebugReportCallbackCreateInfoEXT errors = {.sType = VK_STRUCTURE_TYPE_DEBUG_REPORT_CALLBACK_CREATE_INFO_EXT,
                                                       .flags = VK_DEBUG_REPORT_ERROR_BIT_EXT,
                                                       .pfnCallback = print_error};
    VkDebugReportCallbackEXT callback;

    if (vkCreateInstance(&info, NULL, instance) != VK_SUCCESS)
        return false;

    PFN_vkCreateDebugReportCallbackEXT listen =
        (PFN_vkCreateDebugReportCallbackEXT)vkGetInstanceProcAddr(*instance, "vkCreateDebugReportCallbackEXT");

    return listen(*instance, &errors, NULL, &callback) == VK_SUCCESS;
}

const char *sf_vk_open(struct sf_arena *arena, struct sf_vk_device *device, const char *name)
{
    if (!create_instance(&device->instance))
        return "there is no Vulkan driver; Mesa's lavapipe needs no GPU (Debian: mesa-vulkan-drivers)";

    const char *refusal = pick_device(arena, device, name);
    struct sf_vk_support *support = &device->support;

    if (refusal)
        return refusal;
    pick_queue(device);
    device->addressed = SF_NEW(arena, struct sf_vk_memory);
    /* A device that runs shaders keeps robust access, since a stray write could take a real GPU down. */
    if (device->forced_wave)
        support->features.features.robustBufferAccess = support->features13.robustImageAccess = VK_FALSE;
    /* These may rule robust access out. */
    if (!support->properties12.robustBufferAccessUpdateAfterBind) {
        support->features12.descriptorBindingUniformBufferUpdateAfterBind = VK_FALSE;
        support->features12.descriptorBindingStorageBufferUpdateAfterBind = VK_FALSE;
        support->features12.descriptorBindingUniformTexelBufferUpdateAfterBind = VK_FALSE;
        support->features12.descriptorBindingStorageTexelBufferUpdateAfterBind = VK_FALSE;
    }
    /* Only a capture needs it, and other drivers may compile differently once it is on. */
    if (!device->forced_wave)
        support->descriptor_buffer = (VkPhysicalDeviceDescriptorBufferFeaturesEXT){support->descriptor_buffer.sType,
                                                                                   support->descriptor_buffer.pNext};

    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = device->queue_family,
                                           .queueCount = 1,
                                           .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     .pNext = &support->features,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue,
                                     .enabledExtensionCount = support->extensions.count,
                                     .ppEnabledExtensionNames = support->extensions.data};

    SF_VK_TRY(arena, vkCreateDevice, device->physical, &info, NULL, &device->handle);
    return NULL;
}

bool sf_vk_shows_nir(const struct sf_vk_device *device)
{
    enum { OLDEST_READ = 25 };
    const struct sf_vk_support *support = &device->support;

    return support->executables.pipelineExecutableInfo && strstr(support->properties12.driverInfo, "Mesa") &&
           VK_API_VERSION_MAJOR(support->properties.properties.driverVersion) >= OLDEST_READ;
}

struct sf_device_info sf_vk_describe(struct sf_arena *arena, const struct sf_vk_device *device)
{
    const VkPhysicalDeviceProperties *properties = &device->support.properties.properties;
    const VkPhysicalDeviceVulkan12Properties *driver = &device->support.properties12;

    return (struct sf_device_info){
        .name = properties->deviceName,
        .driver = sf_printf(arena, "%s %s", driver->driverName, driver->driverInfo),
        .api_version =
            SF_VERSION(VK_API_VERSION_MAJOR(properties->apiVersion), VK_API_VERSION_MINOR(properties->apiVersion)),
        /* Newer versions have lifted the limit, but assuming it only leaves out long-running programs. */
        .loop_limit = driver->driverID == VK_DRIVER_ID_MESA_LLVMPIPE ? LAVAPIPE_LOOP_LIMIT : 0,
        .subgroup_size = device->support.properties11.subgroupSize,
        .shows_nir = sf_vk_shows_nir(device),
        .capabilities = device->support.capabilities};
}
