// The four ways of drawing, and the data that their shaders read.
#ifndef SHIPCAP_VIEW_PIPELINES_H
#define SHIPCAP_VIEW_PIPELINES_H

#include "tools/view/render/gpu.h"

#define CONSTANT_STAGES (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT)

enum pipeline { PIPELINE_SOLID, PIPELINE_GHOST, PIPELINE_LINE, PIPELINE_OVERLAY, PIPELINE_COUNT };
enum binding { BINDING_RECORDS, BINDING_VERTICES };

// As view.glsl.
struct view_constants {
    float columns[4][4];
    float axes[3][4]; // right, up, forward
    float size[2];
};

struct vertex {
    float point[3], normal[3];
};

// One instance of a mesh: three rows of its pose, and its colour. Or one line: two ends, and its colour.
struct record {
    float rows[4][4];
};

struct pipelines {
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool set_pool;
    VkDescriptorSet overlay_set;
    VkPipelineLayout layout;
    VkPipeline handles[PIPELINE_COUNT];
};

bool pipelines_create(struct gpu *gpu, struct pipelines *pipelines, VkRenderPass pass);
void pipelines_destroy(struct gpu *gpu, struct pipelines *pipelines);
void pipelines_set_overlay(struct gpu *gpu, struct pipelines *pipelines, VkBuffer pixels);

#endif
