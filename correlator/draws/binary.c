#include "correlator/draws/binary.h"

static bool read_first_point(const shipcap_capture_draw *draw, const shipcap_vertex_buffer *buffer,
                             float point[3]) {
    for (uint32_t i = 0; i < draw->index_count; i++)
        if (shipcap_vertex_buffer_decode(buffer, shipcap_capture_index(draw, i), 1, 3, point) &&
            isfinite(point[0] + point[1] + point[2]))
            return true;
    return false;
}

static uint32_t add_geometry(struct recording *recording, size_t source, size_t number,
                             const shipcap_capture_draw *draw) {
    uint64_t key = shipcap_capture_geometry_key(draw);
    size_t known = map_get(&recording->geometry_numbers, key);
    if (known != NONE)
        return (uint32_t)known;
    struct geometry geometry = {
        .source = (uint32_t)source, .indices = draw->index_count, .positions = {number, 0}};
    shipcap_vertex_buffer buffer;
    if (key && shipcap_capture_position_buffer(draw, &buffer)) {
        geometry.address = buffer.address;
        geometry.vertices = buffer.vertex_count;
        geometry.has_first = read_first_point(draw, &buffer, geometry.first);
    }
    return recording_add_geometry(recording, key, &geometry);
}

static void add_frame(struct recording *recording, size_t source, size_t number) {
    const shipcap_capture *capture = recording->sources.items[source].capture;
    const shipcap_capture_frame *stored = shipcap_capture_get_frame(capture, number);
    LIST_ADD(recording->pool, recording->frames,
             (struct frame){source, recording->draws.count, stored->draw_count, true});
    for (size_t i = stored->first_draw; i < stored->first_draw + stored->draw_count; i++) {
        shipcap_capture_draw draw = shipcap_capture_get_draw(capture, i);
        struct draw record = {.source = (uint32_t)source,
                              .geometry = add_geometry(recording, source, i, &draw),
                              .shader =
                                  recording_add_shader(recording, (struct shader){.hash = draw.shader->hash}),
                              .resolves = draw.resolves_before,
                              .target = shipcap_capture_pass_key(&draw),
                              .constants = {i, 0}};
        LIST_ADD(recording->pool, recording->draws, record);
    }
}

bool binary_read(struct recording *recording, size_t source, struct error *error) {
    struct source *from = &recording->sources.items[source];
    shipcap_capture_error fault;
    from->capture = shipcap_capture_open_parallel(from->file.bytes, from->file.size, run_parallel, &fault);
    if (!from->capture)
        return FAIL(error, "%s: %s", from->path, fault.message);

    const shipcap_capture_info *info = shipcap_capture_get_info(from->capture);
    if (info->cut_off)
        WARN("%s: the file is cut short; using its %zu whole frame%s", from->path, info->frame_count,
             plural(info->frame_count));
    else if (info->ending != SHIPCAP_ENDING_COMPLETE)
        WARN("%s: the recording ended early: %s", from->path, shipcap_capture_ending_text(info->ending));

    LIST_RESERVE(recording->pool, recording->draws, recording->draws.count + info->draw_count);
    for (size_t i = 0; i < info->frame_count; i++)
        add_frame(recording, source, i);
    return true;
}

void binary_points(const struct source *source, size_t draw, struct pool *pool, struct points *points) {
    shipcap_capture_draw stored = shipcap_capture_get_draw(source->capture, draw);
    shipcap_vertex_buffer buffer;
    uint32_t *indices = POOL_NEW(pool, uint32_t, stored.index_count);
    if (shipcap_capture_position_buffer(&stored, &buffer) && shipcap_capture_indices(&stored, indices)) {
        bool *seen = POOL_NEW(pool, bool, buffer.stored_count);
        LIST_RESERVE(pool, *points, stored.index_count);
        for (uint32_t i = 0; i < stored.index_count; i++) {
            uint32_t slot = indices[i] - buffer.first_stored;
            if (slot < buffer.stored_count && !seen[slot]) {
                seen[slot] = true;
                shipcap_vertex_buffer_decode(&buffer, indices[i], 1, 3, points->items[points->count++]);
            }
        }
        pool_release(seen);
    }
    pool_release(indices);
}
