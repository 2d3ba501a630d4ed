#include "tools/view/render/render.h"

#include <string.h>

#include "tools/view/render/swapchain.h"
#include "tools/view/render/views.h"

struct renderer {
    struct pool *pool;
    struct gpu gpu;
    struct target target;
    struct pipelines pipelines;
    struct swapchain swapchain;
    mesh_store meshes;
    struct buffer staging, records, overlay;
    bool has_overlay, has_frame; // of the target's size
    size_t draws;
};

static bool report(const struct renderer *renderer, bool ok, struct error *error) {
    if (!ok)
        *error = renderer->gpu.error;
    return ok;
}

struct renderer *renderer_create(struct window *window, struct error *error) {
    struct pool *pool = pool_create();
    struct renderer *renderer = POOL_NEW(pool, struct renderer, 1);
    renderer->pool = pool;
    struct gpu *gpu = &renderer->gpu;
    bool ok = gpu_open(gpu, window) && target_create(gpu, &renderer->target) &&
              pipelines_create(gpu, &renderer->pipelines, renderer->target.pass);
    if (report(renderer, ok, error))
        return renderer;
    renderer_destroy(renderer, &(struct error){0});
    return NULL;
}

bool renderer_destroy(struct renderer *renderer, struct error *error) {
    if (!renderer)
        return true;
    struct gpu *gpu = &renderer->gpu;
    if (gpu->device) {
        for (size_t i = 0; i < renderer->meshes.count; i++)
            buffer_destroy(gpu, &renderer->meshes.items[i].buffer);
        buffer_destroy(gpu, &renderer->staging);
        buffer_destroy(gpu, &renderer->records);
        buffer_destroy(gpu, &renderer->overlay);
        swapchain_destroy(gpu, &renderer->swapchain);
        pipelines_destroy(gpu, &renderer->pipelines);
        target_destroy(gpu, &renderer->target);
    }
    gpu_close(gpu);
    size_t complaints = gpu->complaints;
    pool_destroy(renderer->pool);
    return !complaints ||
           FAIL(error, "the Vulkan validation layer gave %zu message%s", complaints, plural(complaints));
}

static bool store_mesh(struct renderer *renderer, const struct mesh *mesh, struct stored_mesh *stored) {
    stored->index_offset = mesh->point_count * sizeof(struct vertex);
    size_t index_size = mesh->triangle_count * sizeof *mesh->triangles,
           size = stored->index_offset + index_size;
    if (!buffer_reserve(&renderer->gpu, &renderer->staging, size))
        return false;
    struct vertex *vertices = renderer->staging.bytes;
    for (size_t i = 0; i < mesh->point_count; i++) {
        vec3 normal = mesh->normals ? vec3_unit(vec3_from_floats(mesh->normals[i])) : (vec3){0};
        for (int axis = 0; axis < 3; axis++) {
            vertices[i].point[axis] = mesh->points[i][axis];
            vertices[i].normal[axis] = (float)normal.v[axis];
        }
    }
    memcpy(vertices + mesh->point_count, mesh->triangles, index_size);
    if (!buffer_upload(&renderer->gpu, &stored->buffer, &renderer->staging, size))
        return false;
    stored->index_count = (uint32_t)(3 * mesh->triangle_count);
    return true;
}

bool renderer_add_mesh(struct renderer *renderer, const struct mesh *mesh, size_t *number,
                       struct error *error) {
    *number = renderer->meshes.count;
    LIST_ADD(renderer->pool, renderer->meshes, (struct stored_mesh){0});
    return !mesh->triangle_count ||
           report(renderer, store_mesh(renderer, mesh, &renderer->meshes.items[*number]), error);
}

static size_t picture_bytes(const struct renderer *renderer) {
    return (size_t)renderer->target.size.width * renderer->target.size.height * 4;
}

static bool fit_target(struct renderer *renderer, const struct render_frame *frame) {
    VkExtent2D size = {(uint32_t)frame->width, (uint32_t)frame->height};
    if (size.width == renderer->target.size.width && size.height == renderer->target.size.height)
        return true;
    renderer->has_overlay = renderer->has_frame = false;
    return target_resize(&renderer->gpu, &renderer->target, size);
}

static bool update_overlay(struct renderer *renderer, const struct render_frame *frame) {
    struct gpu *gpu = &renderer->gpu;
    renderer->has_overlay = renderer->has_overlay && !frame->overlay_changed;
    if (!frame->overlay || renderer->has_overlay)
        return true;
    size_t size = picture_bytes(renderer), limit = gpu->properties.limits.maxStorageBufferRange;
    if (size > limit)
        return FAIL(&gpu->error, "a picture of %dx%d is too large: %s can label at most %zu pixels",
                    frame->width, frame->height, gpu->properties.deviceName, limit / 4);
    if (!buffer_reserve(gpu, &renderer->staging, size))
        return false;
    memcpy(renderer->staging.bytes, frame->overlay, size);
    if (!buffer_upload(gpu, &renderer->overlay, &renderer->staging, size))
        return false;
    pipelines_set_overlay(gpu, &renderer->pipelines, renderer->overlay.handle);
    renderer->has_overlay = true;
    return true;
}

static bool reserve_records(struct renderer *renderer, const struct render_frame *frame) {
    size_t count = 1; // a buffer cannot be empty
    for (size_t i = 0; i < frame->view_count; i++) {
        const struct render_view *view = &frame->views[i];
        for (size_t j = 0; j < view->instance_count; j++)
            if (view->instances[j].mesh >= renderer->meshes.count)
                return FAIL(&renderer->gpu.error, "the renderer has no mesh %zu", view->instances[j].mesh);
        count += view->instance_count + view->line_count;
    }
    return buffer_reserve(&renderer->gpu, &renderer->records, count * sizeof(struct record));
}

static bool draw_frame(struct renderer *renderer, const struct render_frame *frame) {
    struct gpu *gpu = &renderer->gpu;
    if (!fit_target(renderer, frame) || !update_overlay(renderer, frame) ||
        !reserve_records(renderer, frame) || !gpu_begin(gpu))
        return false;
    struct render_colour back = frame->background;
    target_begin(gpu, &renderer->target, (VkClearColorValue){{back.r, back.g, back.b, 1}});
    renderer->draws = views_record(gpu, &renderer->pipelines, &renderer->meshes, &renderer->records, frame);
    gpu->CmdNextSubpass(gpu->commands, VK_SUBPASS_CONTENTS_INLINE);
    if (frame->overlay)
        views_record_overlay(gpu, &renderer->pipelines, frame);
    gpu->CmdEndRenderPass(gpu->commands);
    renderer->has_frame = gpu_run(gpu, VK_NULL_HANDLE, VK_NULL_HANDLE);
    return renderer->has_frame &&
           (!gpu->surface || swapchain_show(gpu, &renderer->swapchain, &renderer->target));
}

bool renderer_draw(struct renderer *renderer, const struct render_frame *frame, struct error *error) {
    return frame->width <= 0 || frame->height <= 0 || report(renderer, draw_frame(renderer, frame), error);
}

static bool read_frame(struct renderer *renderer, uint8_t *pixels) {
    struct gpu *gpu = &renderer->gpu;
    const struct target *target = &renderer->target;
    if (!renderer->has_frame)
        return FAIL(&gpu->error, "no frame has been drawn");
    if (!buffer_reserve(gpu, &renderer->staging, picture_bytes(renderer)) || !gpu_begin(gpu))
        return false;
    VkBufferImageCopy copy = {.imageSubresource = COLOUR_LAYER,
                              .imageExtent = {target->size.width, target->size.height, 1}};
    gpu->CmdCopyImageToBuffer(gpu->commands, target->picture.handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                              renderer->staging.handle, 1, &copy);
    if (!gpu_run(gpu, VK_NULL_HANDLE, VK_NULL_HANDLE))
        return false;
    memcpy(pixels, renderer->staging.bytes, picture_bytes(renderer));
    return true;
}

bool renderer_read(struct renderer *renderer, uint8_t *pixels, struct error *error) {
    return report(renderer, read_frame(renderer, pixels), error);
}

size_t renderer_mesh_draws(const struct renderer *renderer) {
    return renderer->draws;
}

const char *renderer_device_name(const struct renderer *renderer) {
    return renderer->gpu.properties.deviceName;
}
