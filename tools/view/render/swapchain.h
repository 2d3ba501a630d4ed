// Shows a finished frame in the window.
#ifndef SHIPCAP_VIEW_SWAPCHAIN_H
#define SHIPCAP_VIEW_SWAPCHAIN_H

#include "tools/view/render/target.h"

enum { MAX_SWAPCHAIN_IMAGES = 16 };

// All zeros to start with.
struct swapchain {
    VkSwapchainKHR handle;
    VkExtent2D size, frame_size; // the window may have changed since the frame's size was chosen
    bool stale;
    VkImage images[MAX_SWAPCHAIN_IMAGES];
    VkSemaphore acquired, copied;
};

// Follows the window's size by itself.
bool swapchain_show(struct gpu *gpu, struct swapchain *swapchain, const struct target *target);
void swapchain_destroy(struct gpu *gpu, struct swapchain *swapchain);

#endif
