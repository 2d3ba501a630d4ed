#include "tools/view/render/pipelines.h"

#include "tools/view/render/target.h"

#include <line.frag.h>
#include <line.vert.h>
#include <mesh.frag.h>
#include <mesh.vert.h>
#include <overlay.frag.h>
#include <overlay.vert.h>

struct code {
    const uint32_t *words;
    size_t size;
};

struct recipe {
    struct code shaders[2];
    uint32_t vertex_inputs, record_inputs;
};

#define SHADERS(name)                        \
    {                                        \
        {name##_vert, sizeof name##_vert}, { \
            name##_frag, sizeof name##_frag  \
        }                                    \
    }

static const struct recipe recipes[PIPELINE_COUNT] = {
    [PIPELINE_SOLID] = {SHADERS(mesh), 2, 4},
    [PIPELINE_GHOST] = {SHADERS(mesh), 2, 4},
    [PIPELINE_LINE] = {SHADERS(line), 0, 3},
    [PIPELINE_OVERLAY] = {SHADERS(overlay), 0, 0},
};

static VkPipelineVertexInputStateCreateInfo describe_inputs(const struct recipe *recipe,
                                                            VkVertexInputAttributeDescription *inputs) {
    static const VkVertexInputBindingDescription bindings[] = {
        {BINDING_RECORDS, sizeof(struct record), VK_VERTEX_INPUT_RATE_INSTANCE},
        {BINDING_VERTICES, sizeof(struct vertex), VK_VERTEX_INPUT_RATE_VERTEX}};
    uint32_t count = 0;
    for (uint32_t i = 0; i < recipe->vertex_inputs; i++, count++)
        inputs[count] = (VkVertexInputAttributeDescription){
            count, BINDING_VERTICES, VK_FORMAT_R32G32B32_SFLOAT, i * (uint32_t)sizeof(float[3])};
    for (uint32_t i = 0; i < recipe->record_inputs; i++, count++)
        inputs[count] = (VkVertexInputAttributeDescription){
            count, BINDING_RECORDS, VK_FORMAT_R32G32B32A32_SFLOAT, i * (uint32_t)sizeof(float[4])};
    return (VkPipelineVertexInputStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = recipe->vertex_inputs   ? 2
                                         : recipe->record_inputs ? 1
                                                                 : 0,
        .pVertexBindingDescriptions = bindings,
        .vertexAttributeDescriptionCount = count,
        .pVertexAttributeDescriptions = inputs};
}

static bool link_pipeline(struct gpu *gpu, struct pipelines *pipelines, VkRenderPass pass, enum pipeline kind,
                          const VkShaderModule modules[2]) {
    VkBool32 ghost = kind == PIPELINE_GHOST, overlay = kind == PIPELINE_OVERLAY;
    VkSpecializationInfo special = {1, &(VkSpecializationMapEntry){.size = sizeof ghost}, sizeof ghost,
                                    &ghost};
    VkPipelineShaderStageCreateInfo stages[2];
    for (int i = 0; i < 2; i++)
        stages[i] = (VkPipelineShaderStageCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = i ? VK_SHADER_STAGE_FRAGMENT_BIT : VK_SHADER_STAGE_VERTEX_BIT,
            .module = modules[i],
            .pName = "main",
            .pSpecializationInfo = ghost ? &special : NULL};
    VkVertexInputAttributeDescription attributes[6];
    VkPipelineVertexInputStateCreateInfo inputs = describe_inputs(&recipes[kind], attributes);
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = kind == PIPELINE_LINE ? VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP
                                          : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VkPipelineViewportStateCreateInfo viewport = {.sType =
                                                      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                                  .viewportCount = 1,
                                                  .scissorCount = 1};
    // The bias puts a ghost behind a solid whose place differs only by rounding, where the two would speckle.
    VkPipelineRasterizationStateCreateInfo raster = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .frontFace = VK_FRONT_FACE_CLOCKWISE,
        .depthBiasEnable = ghost,
        .depthBiasConstantFactor = -64,
        .depthBiasSlopeFactor = -0.5f,
        .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo samples = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = overlay ? VK_SAMPLE_COUNT_1_BIT : SCENE_SAMPLES};
    VkPipelineDepthStencilStateCreateInfo depth = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = !overlay,
        .depthWriteEnable = kind == PIPELINE_SOLID,
        .depthCompareOp = VK_COMPARE_OP_GREATER_OR_EQUAL};
    VkPipelineColorBlendAttachmentState over = {.blendEnable = kind != PIPELINE_SOLID,
                                                .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
                                                .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                                                .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
                                                .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                                                .colorWriteMask =
                                                    VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                                                    VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
    VkPipelineColorBlendStateCreateInfo blend = {.sType =
                                                     VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                 .attachmentCount = 1,
                                                 .pAttachments = &over};
    VkDynamicState states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    VkPipelineDynamicStateCreateInfo dynamic = {.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                .dynamicStateCount = 2,
                                                .pDynamicStates = states};
    VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .stageCount = 2,
                                         .pStages = stages,
                                         .pVertexInputState = &inputs,
                                         .pInputAssemblyState = &assembly,
                                         .pViewportState = &viewport,
                                         .pRasterizationState = &raster,
                                         .pMultisampleState = &samples,
                                         .pDepthStencilState = &depth,
                                         .pColorBlendState = &blend,
                                         .pDynamicState = &dynamic,
                                         .layout = pipelines->layout,
                                         .renderPass = pass,
                                         .subpass = overlay ? SUBPASS_OVERLAY : SUBPASS_SCENE};
    return GPU_CALL(gpu, CreateGraphicsPipelines, gpu->device, VK_NULL_HANDLE, 1, &info, NULL,
                    &pipelines->handles[kind]);
}

static bool create_pipeline(struct gpu *gpu, struct pipelines *pipelines, VkRenderPass pass,
                            enum pipeline kind) {
    VkShaderModule modules[2] = {0};
    bool ok = true;
    for (int i = 0; ok && i < 2; i++) {
        const struct code *code = &recipes[kind].shaders[i];
        VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                         .codeSize = code->size,
                                         .pCode = code->words};
        ok = GPU_CALL(gpu, CreateShaderModule, gpu->device, &info, NULL, &modules[i]);
    }
    ok = ok && link_pipeline(gpu, pipelines, pass, kind, modules);
    for (int i = 0; i < 2; i++)
        gpu->DestroyShaderModule(gpu->device, modules[i], NULL);
    return ok;
}

static bool create_overlay_set(struct gpu *gpu, struct pipelines *pipelines) {
    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                            VK_SHADER_STAGE_FRAGMENT_BIT, NULL};
    VkDescriptorSetLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                              .bindingCount = 1,
                                              .pBindings = &binding};
    VkDescriptorPoolSize size = {binding.descriptorType, 1};
    VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = 1,
                                       .poolSizeCount = 1,
                                       .pPoolSizes = &size};
    if (!GPU_CALL(gpu, CreateDescriptorSetLayout, gpu->device, &layout, NULL, &pipelines->set_layout) ||
        !GPU_CALL(gpu, CreateDescriptorPool, gpu->device, &pool, NULL, &pipelines->set_pool))
        return false;
    VkDescriptorSetAllocateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                       .descriptorPool = pipelines->set_pool,
                                       .descriptorSetCount = 1,
                                       .pSetLayouts = &pipelines->set_layout};
    return GPU_CALL(gpu, AllocateDescriptorSets, gpu->device, &set, &pipelines->overlay_set);
}

bool pipelines_create(struct gpu *gpu, struct pipelines *pipelines, VkRenderPass pass) {
    VkPushConstantRange constants = {CONSTANT_STAGES, 0, sizeof(struct view_constants)};
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1,
                                         .pSetLayouts = &pipelines->set_layout,
                                         .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &constants};
    bool ok = create_overlay_set(gpu, pipelines) &&
              GPU_CALL(gpu, CreatePipelineLayout, gpu->device, &layout, NULL, &pipelines->layout);
    for (enum pipeline kind = 0; ok && kind < PIPELINE_COUNT; kind++)
        ok = create_pipeline(gpu, pipelines, pass, kind);
    return ok;
}

void pipelines_destroy(struct gpu *gpu, struct pipelines *pipelines) {
    for (int i = 0; i < PIPELINE_COUNT; i++)
        gpu->DestroyPipeline(gpu->device, pipelines->handles[i], NULL);
    gpu->DestroyPipelineLayout(gpu->device, pipelines->layout, NULL);
    gpu->DestroyDescriptorPool(gpu->device, pipelines->set_pool, NULL);
    gpu->DestroyDescriptorSetLayout(gpu->device, pipelines->set_layout, NULL);
}

void pipelines_set_overlay(struct gpu *gpu, struct pipelines *pipelines, VkBuffer pixels) {
    VkDescriptorBufferInfo buffer = {pixels, 0, VK_WHOLE_SIZE};
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = pipelines->overlay_set,
                                  .descriptorCount = 1,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                  .pBufferInfo = &buffer};
    gpu->UpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
}
