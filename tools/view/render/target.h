// The images that a frame is drawn into, and the render pass that leaves it ready to be copied.
#ifndef SHIPCAP_VIEW_TARGET_H
#define SHIPCAP_VIEW_TARGET_H

#include "tools/view/render/memory.h"

// Every device has 4 samples.
#define SCENE_SAMPLES VK_SAMPLE_COUNT_4_BIT
#define COLOUR_LAYER ((VkImageSubresourceLayers){VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1})

enum subpass { SUBPASS_SCENE, SUBPASS_OVERLAY, SUBPASS_COUNT };

struct target {
    VkRenderPass pass;
    VkExtent2D size; // 0 until it has images
    struct image samples, depth, picture;
    VkFramebuffer framebuffer;
};

bool target_create(struct gpu *gpu, struct target *target);
void target_destroy(struct gpu *gpu, struct target *target);
bool target_resize(struct gpu *gpu, struct target *target, VkExtent2D size);
// Records the start of the first subpass.
void target_begin(struct gpu *gpu, const struct target *target, VkClearColorValue background);

#endif
