// The Vulkan functions in use, without their `vk`.
#ifndef SHIPCAP_VIEW_FUNCTIONS_H
#define SHIPCAP_VIEW_FUNCTIONS_H

// clang-format off
#define VULKAN_FUNCTIONS(X) \
    X(AcquireNextImageKHR) X(AllocateCommandBuffers) X(AllocateDescriptorSets) X(AllocateMemory) \
    X(BeginCommandBuffer) X(BindBufferMemory) X(BindImageMemory) X(CmdBeginRenderPass) \
    X(CmdBindDescriptorSets) X(CmdBindIndexBuffer) X(CmdBindPipeline) X(CmdBindVertexBuffers) \
    X(CmdBlitImage) X(CmdClearAttachments) X(CmdCopyBuffer) X(CmdCopyImageToBuffer) X(CmdDraw) \
    X(CmdDrawIndexed) X(CmdEndRenderPass) X(CmdNextSubpass) X(CmdPipelineBarrier) X(CmdPushConstants) \
    X(CmdSetScissor) X(CmdSetViewport) X(CreateBuffer) X(CreateCommandPool) \
    X(CreateDebugUtilsMessengerEXT) X(CreateDescriptorPool) X(CreateDescriptorSetLayout) X(CreateDevice) \
    X(CreateFramebuffer) X(CreateGraphicsPipelines) X(CreateImage) X(CreateImageView) \
    X(CreatePipelineLayout) X(CreateRenderPass) X(CreateSemaphore) X(CreateShaderModule) \
    X(CreateSwapchainKHR) X(DestroyBuffer) X(DestroyCommandPool) X(DestroyDebugUtilsMessengerEXT) \
    X(DestroyDescriptorPool) X(DestroyDescriptorSetLayout) X(DestroyDevice) X(DestroyFramebuffer) \
    X(DestroyImage) X(DestroyImageView) X(DestroyInstance) X(DestroyPipeline) X(DestroyPipelineLayout) \
    X(DestroyRenderPass) X(DestroySemaphore) X(DestroyShaderModule) X(DestroySurfaceKHR) \
    X(DestroySwapchainKHR) X(EndCommandBuffer) X(EnumeratePhysicalDevices) X(FreeMemory) \
    X(GetBufferMemoryRequirements) X(GetDeviceQueue) X(GetImageMemoryRequirements) \
    X(GetPhysicalDeviceMemoryProperties) X(GetPhysicalDeviceProperties) \
    X(GetPhysicalDeviceQueueFamilyProperties) X(GetPhysicalDeviceSurfaceCapabilitiesKHR) \
    X(GetPhysicalDeviceSurfaceFormatsKHR) X(GetPhysicalDeviceSurfaceSupportKHR) X(GetSwapchainImagesKHR) \
    X(MapMemory) X(QueuePresentKHR) X(QueueSubmit) X(QueueWaitIdle) X(UpdateDescriptorSets)
// clang-format on

#endif
