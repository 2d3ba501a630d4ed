#include "tools/view/render/target.h"

// The shaders encode sRGB themselves, so that the overlay's text blends as it would on the CPU.
#define COLOUR_FORMAT VK_FORMAT_R8G8B8A8_UNORM
#define DEPTH_FORMAT VK_FORMAT_D32_SFLOAT

enum { SAMPLES, DEPTH, PICTURE, ATTACHMENT_COUNT };

static VkAttachmentDescription scene_attachment(VkFormat format, VkImageLayout layout) {
    return (VkAttachmentDescription){.format = format,
                                     .samples = SCENE_SAMPLES,
                                     .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                     .storeOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                     .finalLayout = layout};
}

bool target_create(struct gpu *gpu, struct target *target) {
    VkAttachmentReference samples = {SAMPLES, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    VkAttachmentReference depth = {DEPTH, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    VkAttachmentReference picture = {PICTURE, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    VkAttachmentDescription attachments[ATTACHMENT_COUNT] = {
        [SAMPLES] = scene_attachment(COLOUR_FORMAT, samples.layout),
        [DEPTH] = scene_attachment(DEPTH_FORMAT, depth.layout),
        [PICTURE] = {.format = COLOUR_FORMAT,
                     .samples = VK_SAMPLE_COUNT_1_BIT,
                     .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                     .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                     .finalLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL}};
    VkSubpassDescription subpasses[SUBPASS_COUNT] = {
        [SUBPASS_SCENE] = {.colorAttachmentCount = 1,
                           .pColorAttachments = &samples,
                           .pResolveAttachments = &picture,
                           .pDepthStencilAttachment = &depth},
        [SUBPASS_OVERLAY] = {.colorAttachmentCount = 1, .pColorAttachments = &picture}};
    VkPipelineStageFlags output = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    VkAccessFlags write = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT;
    VkSubpassDependency dependencies[] = {
        {SUBPASS_SCENE, SUBPASS_OVERLAY, output, output, write, write | VK_ACCESS_COLOR_ATTACHMENT_READ_BIT,
         VK_DEPENDENCY_BY_REGION_BIT},
        {SUBPASS_OVERLAY, VK_SUBPASS_EXTERNAL, output, VK_PIPELINE_STAGE_TRANSFER_BIT, write,
         VK_ACCESS_TRANSFER_READ_BIT, 0}};
    VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   .attachmentCount = ATTACHMENT_COUNT,
                                   .pAttachments = attachments,
                                   .subpassCount = SUBPASS_COUNT,
                                   .pSubpasses = subpasses,
                                   .dependencyCount = 2,
                                   .pDependencies = dependencies};
    return GPU_CALL(gpu, CreateRenderPass, gpu->device, &info, NULL, &target->pass);
}

static void drop_images(struct gpu *gpu, struct target *target) {
    gpu->DestroyFramebuffer(gpu->device, target->framebuffer, NULL);
    image_destroy(gpu, &target->samples);
    image_destroy(gpu, &target->depth);
    image_destroy(gpu, &target->picture);
    *target = (struct target){.pass = target->pass};
}

void target_destroy(struct gpu *gpu, struct target *target) {
    drop_images(gpu, target);
    gpu->DestroyRenderPass(gpu->device, target->pass, NULL);
}

bool target_resize(struct gpu *gpu, struct target *target, VkExtent2D size) {
    const VkPhysicalDeviceLimits *limits = &gpu->properties.limits;
    if (size.width > limits->maxFramebufferWidth || size.height > limits->maxFramebufferHeight)
        return FAIL(&gpu->error, "a picture of %ux%u is too large: %s draws at most %ux%u", size.width,
                    size.height, gpu->properties.deviceName, limits->maxFramebufferWidth,
                    limits->maxFramebufferHeight);
    drop_images(gpu, target);
    VkImageUsageFlags colour = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    if (!image_create(gpu, &target->samples, size, COLOUR_FORMAT, SCENE_SAMPLES, colour) ||
        !image_create(gpu, &target->depth, size, DEPTH_FORMAT, SCENE_SAMPLES,
                      VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT) ||
        !image_create(gpu, &target->picture, size, COLOUR_FORMAT, VK_SAMPLE_COUNT_1_BIT,
                      colour | VK_IMAGE_USAGE_TRANSFER_SRC_BIT))
        return false;
    VkImageView views[] = {
        [SAMPLES] = target->samples.view, [DEPTH] = target->depth.view, [PICTURE] = target->picture.view};
    VkFramebufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                    .renderPass = target->pass,
                                    .attachmentCount = ATTACHMENT_COUNT,
                                    .pAttachments = views,
                                    .width = size.width,
                                    .height = size.height,
                                    .layers = 1};
    if (!GPU_CALL(gpu, CreateFramebuffer, gpu->device, &info, NULL, &target->framebuffer))
        return false;
    target->size = size;
    return true;
}

void target_begin(struct gpu *gpu, const struct target *target, VkClearColorValue background) {
    VkClearValue clears[] = {[SAMPLES] = {.color = background}, [DEPTH] = {.depthStencil = {0, 0}}};
    VkRenderPassBeginInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                  .renderPass = target->pass,
                                  .framebuffer = target->framebuffer,
                                  .renderArea = {.extent = target->size},
                                  .clearValueCount = 2,
                                  .pClearValues = clears};
    gpu->CmdBeginRenderPass(gpu->commands, &info, VK_SUBPASS_CONTENTS_INLINE);
}
