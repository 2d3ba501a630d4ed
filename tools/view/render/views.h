// Turns a frame's views into draws.
#ifndef SHIPCAP_VIEW_VIEWS_H
#define SHIPCAP_VIEW_VIEWS_H

#include "tools/view/render/memory.h"
#include "tools/view/render/pipelines.h"
#include "tools/view/render/render.h"

struct stored_mesh {
    struct buffer buffer; // vertices, then indices
    size_t index_offset;
    uint32_t index_count;
    uint32_t instance_count, next_record; // of the view that is being recorded
};

typedef LIST(struct stored_mesh) mesh_store;

// Records the scene's subpass, and returns the number of mesh draws. `records` has room for every instance
// and line of the frame.
size_t views_record(struct gpu *gpu, const struct pipelines *pipelines, mesh_store *meshes,
                    const struct buffer *records, const struct render_frame *frame);
// Records the overlay's subpass.
void views_record_overlay(struct gpu *gpu, const struct pipelines *pipelines,
                          const struct render_frame *frame);

#endif
