// A Vulkan device, and its one command buffer. Every submission is waited for, so nothing is ever in use
// between calls. Whatever returns false has put the reason in gpu->error.
#ifndef SHIPCAP_VIEW_GPU_H
#define SHIPCAP_VIEW_GPU_H

#define VK_NO_PROTOTYPES
#include <stdatomic.h>
#include <vulkan/vulkan.h>

#include "correlator/base/message.h"
#include "tools/view/render/functions.h"

struct window;

struct gpu {
#define DECLARE(name) PFN_vk##name name;
    VULKAN_FUNCTIONS(DECLARE)
#undef DECLARE
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    VkSurfaceKHR surface; // only with a window
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    uint32_t family;
    VkDevice device;
    VkQueue queue;
    VkCommandPool command_pool;
    VkCommandBuffer commands;
    atomic_uint complaints; // of the validation layer
    struct error error;
};

// `gpu` starts zeroed, must not move, and is closed even if this fails. `window` may be NULL.
bool gpu_open(struct gpu *gpu, struct window *window);
void gpu_close(struct gpu *gpu);

bool gpu_check(struct gpu *gpu, VkResult result, const char *function);
#define GPU_CALL(gpu, name, ...) gpu_check(gpu, (gpu)->name(__VA_ARGS__), "vk" #name)

// Starts recording into gpu->commands, after everything that was submitted before.
bool gpu_begin(struct gpu *gpu);
// Submits the commands and waits. Either semaphore may be null; `wait` holds back transfers only.
bool gpu_run(struct gpu *gpu, VkSemaphore wait, VkSemaphore signal);

#endif
