#include "tools/view/render/swapchain.h"

#include <string.h>

enum { MAX_FORMATS = 256, ATTEMPTS = 3 };

void swapchain_destroy(struct gpu *gpu, struct swapchain *swapchain) {
    if (swapchain->handle)
        gpu->DestroySwapchainKHR(gpu->device, swapchain->handle, NULL);
    gpu->DestroySemaphore(gpu->device, swapchain->acquired, NULL);
    gpu->DestroySemaphore(gpu->device, swapchain->copied, NULL);
    *swapchain = (struct swapchain){0};
}

// The frame is sRGB already, and a blit to an _SRGB format would encode it again.
static bool choose_format(struct gpu *gpu, VkFormat *format) {
    VkSurfaceFormatKHR formats[MAX_FORMATS];
    uint32_t count = MAX_FORMATS;
    if (!GPU_CALL(gpu, GetPhysicalDeviceSurfaceFormatsKHR, gpu->physical, gpu->surface, &count, formats))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        *format = formats[i].format;
        if (formats[i].colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR &&
            (*format == VK_FORMAT_B8G8R8A8_UNORM || *format == VK_FORMAT_R8G8B8A8_UNORM))
            return true;
    }
    return FAIL(&gpu->error, "the display does not offer 24-bit colour");
}

// Leaves no handle while the window has no area.
static bool recreate(struct gpu *gpu, struct swapchain *swapchain, VkExtent2D frame_size) {
    swapchain_destroy(gpu, swapchain);
    VkFormat format;
    VkSurfaceCapabilitiesKHR surface;
    if (!choose_format(gpu, &format) ||
        !GPU_CALL(gpu, GetPhysicalDeviceSurfaceCapabilitiesKHR, gpu->physical, gpu->surface, &surface))
        return false;
    swapchain->frame_size = frame_size;
    // Wayland leaves the size to the program.
    swapchain->size = surface.currentExtent.width == UINT32_MAX ? frame_size : surface.currentExtent;
    if (!swapchain->size.width || !swapchain->size.height)
        return true;
    VkSwapchainCreateInfoKHR info = {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                     .surface = gpu->surface,
                                     .minImageCount = surface.minImageCount,
                                     .imageFormat = format,
                                     .imageColorSpace = VK_COLOR_SPACE_SRGB_NONLINEAR_KHR,
                                     .imageExtent = swapchain->size,
                                     .imageArrayLayers = 1,
                                     .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                     .preTransform = surface.currentTransform,
                                     .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                     .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                                     .clipped = VK_TRUE};
    VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    uint32_t count = 0;
    return GPU_CALL(gpu, CreateSwapchainKHR, gpu->device, &info, NULL, &swapchain->handle) &&
           GPU_CALL(gpu, GetSwapchainImagesKHR, gpu->device, swapchain->handle, &count, NULL) &&
           (count <= MAX_SWAPCHAIN_IMAGES ||
            FAIL(&gpu->error, "the window has too many images (%u)", count)) &&
           GPU_CALL(gpu, GetSwapchainImagesKHR, gpu->device, swapchain->handle, &count, swapchain->images) &&
           GPU_CALL(gpu, CreateSemaphore, gpu->device, &semaphore, NULL, &swapchain->acquired) &&
           GPU_CALL(gpu, CreateSemaphore, gpu->device, &semaphore, NULL, &swapchain->copied);
}

static void change_layout(struct gpu *gpu, VkImage image, VkImageLayout from, VkImageLayout to) {
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                    .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                    .oldLayout = from,
                                    .newLayout = to,
                                    .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .image = image,
                                    .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    gpu->CmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0,
                            0, NULL, 0, NULL, 1, &barrier);
}

static VkOffset3D far_corner(VkExtent2D size) {
    return (VkOffset3D){(int32_t)size.width, (int32_t)size.height, 1};
}

static bool copy_frame(struct gpu *gpu, const struct swapchain *swapchain, const struct target *target,
                       VkImage image) {
    if (!gpu_begin(gpu))
        return false;
    VkImageBlit blit = {
        COLOUR_LAYER, {{0}, far_corner(target->size)}, COLOUR_LAYER, {{0}, far_corner(swapchain->size)}};
    change_layout(gpu, image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    gpu->CmdBlitImage(gpu->commands, target->picture.handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, image,
                      VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &blit, VK_FILTER_NEAREST);
    change_layout(gpu, image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    return gpu_run(gpu, swapchain->acquired, swapchain->copied);
}

static bool present(struct gpu *gpu, struct swapchain *swapchain, const struct target *target, bool *shown) {
    uint32_t index;
    VkResult result = gpu->AcquireNextImageKHR(gpu->device, swapchain->handle, UINT64_MAX,
                                               swapchain->acquired, VK_NULL_HANDLE, &index);
    if (result >= 0) {
        if (!copy_frame(gpu, swapchain, target, swapchain->images[index]))
            return false;
        VkPresentInfoKHR info = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                 .waitSemaphoreCount = 1,
                                 .pWaitSemaphores = &swapchain->copied,
                                 .swapchainCount = 1,
                                 .pSwapchains = &swapchain->handle,
                                 .pImageIndices = &index};
        result = gpu->QueuePresentKHR(gpu->queue, &info);
    }
    swapchain->stale = result != VK_SUCCESS;
    *shown = result != VK_ERROR_OUT_OF_DATE_KHR;
    return GPU_CALL(gpu, QueueWaitIdle, gpu->queue) && (!*shown || gpu_check(gpu, result, "showing a frame"));
}

// A window that is still changing size after the last attempt will ask for another frame anyway.
bool swapchain_show(struct gpu *gpu, struct swapchain *swapchain, const struct target *target) {
    bool shown = false;
    for (int i = 0; i < ATTEMPTS && !shown; i++) {
        bool fits = swapchain->handle && !swapchain->stale &&
                    memcmp(&swapchain->frame_size, &target->size, sizeof target->size) == 0;
        if (!fits && !recreate(gpu, swapchain, target->size))
            return false;
        if (swapchain->handle && !present(gpu, swapchain, target, &shown))
            return false;
    }
    return true;
}
