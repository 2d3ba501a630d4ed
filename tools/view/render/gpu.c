#include "tools/view/render/gpu.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "tools/view/window.h"

enum { MAX_DEVICES = 32, MAX_FAMILIES = 32, MAX_EXTENSIONS = 16 };

#define NO_DRIVER                                                                            \
    "install your graphics card's Vulkan driver, or lavapipe, which needs no card (Debian: " \
    "mesa-vulkan-drivers)"

#ifdef __SANITIZE_ADDRESS__
// What drivers and layers keep in their globals looks leaked once they are unloaded. So they stay loaded.
int dlclose(void *handle) {
    (void)handle;
    return 0;
}

// The validation layer really leaks.
const char *__lsan_default_suppressions(void) {
    return "leak:libVkLayer_khronos_validation.so\n";
}

const char *__lsan_default_options(void) {
    return "print_suppressions=0";
}
#endif

bool gpu_check(struct gpu *gpu, VkResult result, const char *function) {
    switch (result) {
    case VK_SUCCESS:
    case VK_INCOMPLETE:
    case VK_SUBOPTIMAL_KHR:
        return true;
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return FAIL(&gpu->error, "the graphics device is out of memory (%s)", function);
    case VK_ERROR_INCOMPATIBLE_DRIVER:
        return FAIL(&gpu->error, "no Vulkan driver; " NO_DRIVER);
    case VK_ERROR_LAYER_NOT_PRESENT:
        return FAIL(&gpu->error,
                    "a Vulkan layer is missing; SHIPCAP_VALIDATE needs the Khronos validation layer "
                    "(Debian: vulkan-validationlayers)");
    default:
        return FAIL(&gpu->error, "%s failed with VkResult %d", function, result);
    }
}

static VKAPI_ATTR VkBool32 VKAPI_CALL complain(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                               VkDebugUtilsMessageTypeFlagsEXT type,
                                               const VkDebugUtilsMessengerCallbackDataEXT *data, void *user) {
    (void)severity, (void)type;
    struct gpu *gpu = user;
    gpu->complaints++;
    say(stderr, "validation: %s", data->pMessage);
    return VK_FALSE;
}

// The loader stays open to the end of the program: drivers leave threads and exit handlers behind.
static PFN_vkGetInstanceProcAddr open_loader(struct error *error) {
    void *loader = dlopen("libvulkan.so.1", RTLD_NOW);
    void *find = loader ? dlsym(loader, "vkGetInstanceProcAddr") : NULL;
    if (!find)
        error_set(error, STATUS_BAD_INPUT, "no Vulkan loader (%s); install it (Debian: libvulkan1)",
                  dlerror());
    return (PFN_vkGetInstanceProcAddr)find;
}

static bool add_window_extensions(struct gpu *gpu, const char **extensions, uint32_t *count) {
    uint32_t more = 0;
    const char **names = glfwGetRequiredInstanceExtensions(&more);
    if (!names || *count + more > MAX_EXTENSIONS)
        return FAIL(&gpu->error, "no Vulkan driver can draw in a window; " NO_DRIVER);
    memcpy(extensions + *count, names, more * sizeof *names);
    *count += more;
    return true;
}

static bool create_instance(struct gpu *gpu, bool windowed) {
    PFN_vkGetInstanceProcAddr find = open_loader(&gpu->error);
    if (!find)
        return false;
    const char *setting = getenv("SHIPCAP_VALIDATE");
    bool validate = setting && *setting && strcmp(setting, "0") != 0;
    VkDebugUtilsMessengerCreateInfoEXT messenger = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType =
            VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = complain,
        .pUserData = gpu};
    VkValidationFeatureEnableEXT synchronization =
        VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    VkValidationFeaturesEXT features = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                        .pNext = &messenger,
                                        .enabledValidationFeatureCount = 1,
                                        .pEnabledValidationFeatures = &synchronization};
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .pApplicationName = "shipcap-view",
                                     .apiVersion = VK_API_VERSION_1_1};
    const char *layer = "VK_LAYER_KHRONOS_validation";
    const char *extensions[MAX_EXTENSIONS] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                                              VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pNext = validate ? &features : NULL,
                                 .pApplicationInfo = &application,
                                 .enabledLayerCount = validate,
                                 .ppEnabledLayerNames = &layer,
                                 .enabledExtensionCount = validate ? 2 : 0,
                                 .ppEnabledExtensionNames = extensions};
    if (windowed && !add_window_extensions(gpu, extensions, &info.enabledExtensionCount))
        return false;
    PFN_vkCreateInstance create = (PFN_vkCreateInstance)find(NULL, "vkCreateInstance");
    if (!gpu_check(gpu, create(&info, NULL, &gpu->instance), "vkCreateInstance"))
        return false;
#define LOAD(name) gpu->name = (PFN_vk##name)find(gpu->instance, "vk" #name);
    VULKAN_FUNCTIONS(LOAD)
#undef LOAD
    return !validate ||
           GPU_CALL(gpu, CreateDebugUtilsMessengerEXT, gpu->instance, &messenger, NULL, &gpu->messenger);
}

static bool find_family(struct gpu *gpu, VkPhysicalDevice device, uint32_t *family) {
    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t count = MAX_FAMILIES;
    gpu->GetPhysicalDeviceQueueFamilyProperties(device, &count, families);
    for (*family = 0; *family < count; ++*family) {
        VkBool32 presents = !gpu->surface;
        if (gpu->surface)
            gpu->GetPhysicalDeviceSurfaceSupportKHR(device, *family, gpu->surface, &presents);
        if (presents && families[*family].queueFlags & VK_QUEUE_GRAPHICS_BIT)
            return true;
    }
    return false;
}

// The first in the loader's order, which follows the user's settings; a CPU only if there is nothing else.
static bool choose_device(struct gpu *gpu) {
    VkPhysicalDevice devices[MAX_DEVICES];
    uint32_t count = MAX_DEVICES;
    if (gpu->EnumeratePhysicalDevices(gpu->instance, &count, devices) < 0)
        count = 0;
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        uint32_t family;
        gpu->GetPhysicalDeviceProperties(devices[i], &properties);
        if (properties.apiVersion < VK_API_VERSION_1_1 || !find_family(gpu, devices[i], &family))
            continue;
        gpu->physical = devices[i];
        gpu->properties = properties;
        gpu->family = family;
        if (properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU)
            break;
    }
    return gpu->physical || FAIL(&gpu->error, "no Vulkan 1.1 device can draw%s; " NO_DRIVER,
                                 gpu->surface ? " in this window" : "");
}

static bool create_device(struct gpu *gpu) {
    float priority = 1;
    const char *swapchain = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = gpu->family,
                                     .queueCount = 1,
                                     .pQueuePriorities = &priority};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = gpu->surface ? 1 : 0,
                               .ppEnabledExtensionNames = &swapchain};
    if (!GPU_CALL(gpu, CreateDevice, gpu->physical, &info, NULL, &gpu->device))
        return false;
    gpu->GetDeviceQueue(gpu->device, gpu->family, 0, &gpu->queue);
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = gpu->family};
    if (!GPU_CALL(gpu, CreateCommandPool, gpu->device, &pool, NULL, &gpu->command_pool))
        return false;
    VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = gpu->command_pool,
                                            .commandBufferCount = 1};
    return GPU_CALL(gpu, AllocateCommandBuffers, gpu->device, &commands, &gpu->commands);
}

static bool create_surface(struct gpu *gpu, struct window *window) {
    return gpu_check(gpu, glfwCreateWindowSurface(gpu->instance, window_handle(window), NULL, &gpu->surface),
                     "glfwCreateWindowSurface");
}

bool gpu_open(struct gpu *gpu, struct window *window) {
    return create_instance(gpu, window != NULL) && (!window || create_surface(gpu, window)) &&
           choose_device(gpu) && create_device(gpu);
}

void gpu_close(struct gpu *gpu) {
    if (gpu->device) {
        gpu->DestroyCommandPool(gpu->device, gpu->command_pool, NULL);
        gpu->DestroyDevice(gpu->device, NULL);
    }
    if (gpu->surface)
        gpu->DestroySurfaceKHR(gpu->instance, gpu->surface, NULL);
    if (gpu->messenger)
        gpu->DestroyDebugUtilsMessengerEXT(gpu->instance, gpu->messenger, NULL);
    if (gpu->instance)
        gpu->DestroyInstance(gpu->instance, NULL);
}

// Later commands, and the host, see what earlier ones wrote.
static void add_barrier(struct gpu *gpu) {
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    gpu->CmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                            VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier,
                            0, NULL, 0, NULL);
}

bool gpu_begin(struct gpu *gpu) {
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    return GPU_CALL(gpu, BeginCommandBuffer, gpu->commands, &info);
}

bool gpu_run(struct gpu *gpu, VkSemaphore wait, VkSemaphore signal) {
    VkPipelineStageFlags stage = VK_PIPELINE_STAGE_TRANSFER_BIT;
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .waitSemaphoreCount = wait ? 1 : 0,
                         .pWaitSemaphores = &wait,
                         .pWaitDstStageMask = &stage,
                         .commandBufferCount = 1,
                         .pCommandBuffers = &gpu->commands,
                         .signalSemaphoreCount = signal ? 1 : 0,
                         .pSignalSemaphores = &signal};
    add_barrier(gpu);
    return GPU_CALL(gpu, EndCommandBuffer, gpu->commands) &&
           GPU_CALL(gpu, QueueSubmit, gpu->queue, 1, &info, VK_NULL_HANDLE) &&
           GPU_CALL(gpu, QueueWaitIdle, gpu->queue);
}
