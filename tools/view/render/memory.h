// Buffers and images. All zeros is an empty one, and a failed one must still be destroyed.
#ifndef SHIPCAP_VIEW_MEMORY_H
#define SHIPCAP_VIEW_MEMORY_H

#include "tools/view/render/gpu.h"

struct buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    size_t size;
    void *bytes; // for one that the host can reach
};

struct image {
    VkImage handle;
    VkDeviceMemory memory;
    VkImageView view;
};

// Makes a buffer that the host can reach hold at least `size` bytes. Growing loses its contents.
bool buffer_reserve(struct gpu *gpu, struct buffer *buffer, size_t size);
// Copies the first `size` bytes of `source` into a buffer in the device's own memory, which grows likewise.
bool buffer_upload(struct gpu *gpu, struct buffer *buffer, const struct buffer *source, size_t size);
void buffer_destroy(struct gpu *gpu, struct buffer *buffer);

bool image_create(struct gpu *gpu, struct image *image, VkExtent2D size, VkFormat format,
                  VkSampleCountFlagBits samples, VkImageUsageFlags usage);
void image_destroy(struct gpu *gpu, struct image *image);

#endif
