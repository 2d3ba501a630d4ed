#include "tools/view/render/views.h"

struct recorder {
    struct gpu *gpu;
    const struct pipelines *pipelines;
    mesh_store *meshes;
    struct record *records;
    uint32_t record_count;
    size_t draws;
};

static void set_row(float row[4], vec3 start, double last) {
    for (int i = 0; i < 3; i++)
        row[i] = (float)start.v[i];
    row[3] = (float)last;
}

static double to_linear(double srgb) {
    return srgb <= 0.04045 ? srgb / 12.92 : pow((srgb + 0.055) / 1.055, 2.4);
}

static void set_colour(float row[4], struct render_colour colour, bool linear) {
    vec3 rgb = {{colour.r, colour.g, colour.b}};
    for (int i = 0; linear && i < 3; i++)
        rgb.v[i] = to_linear(rgb.v[i]);
    set_row(row, rgb, colour.a);
}

static void bind_pipeline(struct gpu *gpu, const struct pipelines *pipelines, enum pipeline kind) {
    gpu->CmdBindPipeline(gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines->handles[kind]);
}

// A counting sort, which brings each mesh's instances together.
static void write_instances(struct recorder *recorder, const struct render_view *view, bool ghosts) {
    struct stored_mesh *meshes = recorder->meshes->items;
    for (size_t i = 0; i < recorder->meshes->count; i++)
        meshes[i].instance_count = 0;
    for (size_t i = 0; i < view->instance_count; i++)
        meshes[view->instances[i].mesh].instance_count += view->instances[i].ghost == ghosts;
    for (size_t i = 0; i < recorder->meshes->count; i++) {
        meshes[i].next_record = recorder->record_count;
        recorder->record_count += meshes[i].instance_count;
    }
    for (size_t i = 0; i < view->instance_count; i++) {
        const struct render_instance *instance = &view->instances[i];
        if (instance->ghost != ghosts)
            continue;
        struct record *record = &recorder->records[meshes[instance->mesh].next_record++];
        for (int row = 0; row < 3; row++)
            set_row(record->rows[row], affine_row(&instance->pose, row), instance->pose.m[row][3]);
        set_colour(record->rows[3], instance->colour, !ghosts);
    }
}

static void draw_meshes(struct recorder *recorder, const struct render_view *view, enum pipeline kind) {
    struct gpu *gpu = recorder->gpu;
    write_instances(recorder, view, kind == PIPELINE_GHOST);
    bind_pipeline(gpu, recorder->pipelines, kind);
    for (size_t i = 0; i < recorder->meshes->count; i++) {
        const struct stored_mesh *mesh = &recorder->meshes->items[i];
        if (!mesh->instance_count || !mesh->index_count)
            continue;
        gpu->CmdBindVertexBuffers(gpu->commands, BINDING_VERTICES, 1, &mesh->buffer.handle,
                                  &(VkDeviceSize){0});
        gpu->CmdBindIndexBuffer(gpu->commands, mesh->buffer.handle, mesh->index_offset, VK_INDEX_TYPE_UINT32);
        gpu->CmdDrawIndexed(gpu->commands, mesh->index_count, mesh->instance_count, 0, 0,
                            mesh->next_record - mesh->instance_count);
        recorder->draws++;
    }
}

static void draw_lines(struct recorder *recorder, const struct render_view *view, bool on_top) {
    uint32_t first = recorder->record_count;
    for (size_t i = 0; i < view->line_count; i++) {
        const struct render_line *line = &view->lines[i];
        if (line->on_top != on_top)
            continue;
        struct record *record = &recorder->records[recorder->record_count++];
        set_row(record->rows[0], line->from, line->width > 0 ? line->width : 1.5);
        set_row(record->rows[1], line->to, on_top);
        set_colour(record->rows[2], line->colour, false);
    }
    if (recorder->record_count == first)
        return;
    bind_pipeline(recorder->gpu, recorder->pipelines, PIPELINE_LINE);
    recorder->gpu->CmdDraw(recorder->gpu->commands, 4, recorder->record_count - first, 0, first);
}

static void enter_view(struct gpu *gpu, const struct pipelines *pipelines, const struct render_view *view,
                       VkRect2D area) {
    struct view_constants constants = {.size = {(float)view->width, (float)view->height}};
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++)
            constants.columns[column][row] = (float)view->matrix[row][column] * (row == 1 ? -1.0f : 1.0f);
    vec3 forward = vec3_unit(view->forward), right = vec3_unit(vec3_cross(view->up, forward));
    set_row(constants.axes[0], right, 0);
    set_row(constants.axes[1], vec3_cross(forward, right), 0);
    set_row(constants.axes[2], forward, 0);
    VkViewport viewport = {(float)view->x, (float)view->y, constants.size[0], constants.size[1], 0, 1};
    gpu->CmdSetViewport(gpu->commands, 0, 1, &viewport);
    gpu->CmdSetScissor(gpu->commands, 0, 1, &area);
    gpu->CmdPushConstants(gpu->commands, pipelines->layout, CONSTANT_STAGES, 0, sizeof constants, &constants);
}

static int clamp(int value, int high) {
    return value < 0 ? 0 : value > high ? high : value;
}

// False if none of the view is in the frame.
static bool visible_area(const struct render_frame *frame, const struct render_view *view, VkRect2D *area) {
    int left = clamp(view->x, frame->width), right = clamp(view->x + view->width, frame->width);
    int top = clamp(view->y, frame->height), bottom = clamp(view->y + view->height, frame->height);
    *area = (VkRect2D){{left, top}, {(uint32_t)(right - left), (uint32_t)(bottom - top)}};
    return right > left && bottom > top;
}

static bool covers_earlier(const struct render_view *first, const struct render_view *view) {
    for (const struct render_view *other = first; other < view; other++)
        if (view->x < other->x + other->width && other->x < view->x + view->width &&
            view->y < other->y + other->height && other->y < view->y + view->height)
            return true;
    return false;
}

size_t views_record(struct gpu *gpu, const struct pipelines *pipelines, mesh_store *meshes,
                    const struct buffer *records, const struct render_frame *frame) {
    struct recorder recorder = {
        .gpu = gpu, .pipelines = pipelines, .meshes = meshes, .records = records->bytes};
    gpu->CmdBindVertexBuffers(gpu->commands, BINDING_RECORDS, 1, &records->handle, &(VkDeviceSize){0});
    for (size_t i = 0; i < frame->view_count; i++) {
        const struct render_view *view = &frame->views[i];
        VkRect2D area;
        if (!visible_area(frame, view, &area))
            continue;
        if (covers_earlier(frame->views, view))
            gpu->CmdClearAttachments(gpu->commands, 1,
                                     &(VkClearAttachment){.aspectMask = VK_IMAGE_ASPECT_DEPTH_BIT}, 1,
                                     &(VkClearRect){area, 0, 1});
        enter_view(gpu, pipelines, view, area);
        draw_meshes(&recorder, view, PIPELINE_SOLID);
        draw_lines(&recorder, view, false);
        draw_meshes(&recorder, view, PIPELINE_GHOST);
        draw_lines(&recorder, view, true);
    }
    return recorder.draws;
}

void views_record_overlay(struct gpu *gpu, const struct pipelines *pipelines,
                          const struct render_frame *frame) {
    struct render_view whole = {.width = frame->width, .height = frame->height};
    enter_view(gpu, pipelines, &whole, (VkRect2D){.extent = {(uint32_t)whole.width, (uint32_t)whole.height}});
    bind_pipeline(gpu, pipelines, PIPELINE_OVERLAY);
    gpu->CmdBindDescriptorSets(gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines->layout, 0, 1,
                               &pipelines->overlay_set, 0, NULL);
    gpu->CmdDraw(gpu->commands, 3, 1, 0, 0);
}
