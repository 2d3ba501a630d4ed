#include "tools/view/render/memory.h"

static uint32_t find_type(struct gpu *gpu, uint32_t allowed, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties memory;
    gpu->GetPhysicalDeviceMemoryProperties(gpu->physical, &memory);
    for (uint32_t i = 0; i < memory.memoryTypeCount; i++)
        if (allowed >> i & 1 && (memory.memoryTypes[i].propertyFlags & flags) == flags)
            return i;
    return UINT32_MAX;
}

static bool allocate(struct gpu *gpu, const VkMemoryRequirements *needs, VkMemoryPropertyFlags flags,
                     VkDeviceMemory *memory) {
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = needs->size,
                                 .memoryTypeIndex = find_type(gpu, needs->memoryTypeBits, flags)};
    if (info.memoryTypeIndex == UINT32_MAX)
        return FAIL(&gpu->error, "%s has no memory of the kind needed", gpu->properties.deviceName);
    return GPU_CALL(gpu, AllocateMemory, gpu->device, &info, NULL, memory);
}

static bool grow(struct gpu *gpu, struct buffer *buffer, size_t size, bool host) {
    if (size <= buffer->size)
        return true;
    buffer_destroy(gpu, buffer);
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = size,
                               .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                        VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                                        VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    if (!GPU_CALL(gpu, CreateBuffer, gpu->device, &info, NULL, &buffer->handle))
        return false;
    VkMemoryRequirements needs;
    gpu->GetBufferMemoryRequirements(gpu->device, buffer->handle, &needs);
    VkMemoryPropertyFlags flags =
        host ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
             : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    if (!allocate(gpu, &needs, flags, &buffer->memory) ||
        !GPU_CALL(gpu, BindBufferMemory, gpu->device, buffer->handle, buffer->memory, 0))
        return false;
    if (host && !GPU_CALL(gpu, MapMemory, gpu->device, buffer->memory, 0, VK_WHOLE_SIZE, 0, &buffer->bytes))
        return false;
    buffer->size = size;
    return true;
}

bool buffer_reserve(struct gpu *gpu, struct buffer *buffer, size_t size) {
    return grow(gpu, buffer, size, true);
}

bool buffer_upload(struct gpu *gpu, struct buffer *buffer, const struct buffer *source, size_t size) {
    if (!grow(gpu, buffer, size, false) || !gpu_begin(gpu))
        return false;
    gpu->CmdCopyBuffer(gpu->commands, source->handle, buffer->handle, 1, &(VkBufferCopy){.size = size});
    return gpu_run(gpu, VK_NULL_HANDLE, VK_NULL_HANDLE);
}

void buffer_destroy(struct gpu *gpu, struct buffer *buffer) {
    gpu->DestroyBuffer(gpu->device, buffer->handle, NULL);
    gpu->FreeMemory(gpu->device, buffer->memory, NULL);
    *buffer = (struct buffer){0};
}

bool image_create(struct gpu *gpu, struct image *image, VkExtent2D size, VkFormat format,
                  VkSampleCountFlagBits samples, VkImageUsageFlags usage) {
    VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = format,
                              .extent = {size.width, size.height, 1},
                              .mipLevels = 1,
                              .arrayLayers = 1,
                              .samples = samples,
                              .usage = usage};
    if (!GPU_CALL(gpu, CreateImage, gpu->device, &info, NULL, &image->handle))
        return false;
    VkMemoryRequirements needs;
    gpu->GetImageMemoryRequirements(gpu->device, image->handle, &needs);
    bool depth = usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image->handle,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = format,
        .subresourceRange = {depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    return allocate(gpu, &needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, &image->memory) &&
           GPU_CALL(gpu, BindImageMemory, gpu->device, image->handle, image->memory, 0) &&
           GPU_CALL(gpu, CreateImageView, gpu->device, &view, NULL, &image->view);
}

void image_destroy(struct gpu *gpu, struct image *image) {
    gpu->DestroyImageView(gpu->device, image->view, NULL);
    gpu->DestroyImage(gpu->device, image->handle, NULL);
    gpu->FreeMemory(gpu->device, image->memory, NULL);
    *image = (struct image){0};
}
