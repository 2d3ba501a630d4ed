#include "correlator/draws/binary.h"

#include "capture/hash.h"
#include "correlator/trace/trace.h"

// Xenos's formats of one to four 32-bit floats.
static bool is_float_format(uint32_t format) {
    return format == 36 || format == 37 || format == 57 || format == 38;
}

// A shader that cannot be used may still draw a part, which is then reported: take the likeliest attribute.
static void find_position(struct recording *recording, struct vertex_source *vertices) {
    shader_position(recording->microcode, &vertices->draw, &vertices->use);
    if (vertices->use.failure)
        vertices->use = (struct position_use){.failure = vertices->use.failure,
                                              .attribute = vertices->draw.shader->position,
                                              .components = {0, 1, 2},
                                              .scale = {1, 1, 1}};
}

bool vertex_position(const struct vertex_source *vertices, uint32_t vertex, float point[3]) {
    const struct position_use *use = &vertices->use;
    float stored[4];
    if (!shipcap_vertex_buffer_decode(&vertices->buffer, vertex, 1, 4, stored))
        return false;
    for (int i = 0; i < 3; i++) {
        float value = use->components[i] < 4 ? stored[use->components[i]] : 0;
        point[i] = use->packed ? (float)(use->scale[i] * value + use->bias[i]) : value;
    }
    return true;
}

static bool read_first_point(const struct vertex_source *vertices, float point[3]) {
    for (uint32_t i = 0; i < vertices->draw.index_count; i++)
        if (vertex_position(vertices, shipcap_capture_index(&vertices->draw, i), point) &&
            isfinite(point[0] + point[1] + point[2]))
            return true;
    return false;
}

static uint64_t geometry_key(const struct vertex_source *vertices) {
    const struct position_use *use = &vertices->use;
    uint64_t key = shipcap_capture_geometry_key(&vertices->draw);
    shipcap_vertex_buffer buffer;
    if (use->attribute != vertices->draw.shader->position &&
        shipcap_capture_vertex_buffer(&vertices->draw, use->attribute, &buffer))
        key = key_join(key, buffer.key);
    if (use->packed)
        key = key_join(key_join(key, shipcap_hash(use->scale, sizeof use->scale)),
                       shipcap_hash(use->bias, sizeof use->bias));
    return key_join(key, (uint64_t)use->components[0] << 16 | (uint64_t)use->components[1] << 8 |
                             use->components[2]);
}

static uint32_t add_geometry(struct recording *recording, size_t source, size_t number,
                             struct vertex_source *vertices) {
    uint64_t key = geometry_key(vertices);
    size_t known = map_get(&recording->geometry_numbers, key);
    size_t attributes = vertices->draw.shader->attribute_count;
    if (known != NONE) {
        // A shadow pass comes first, and fetches no normals or texture coordinates.
        struct geometry *same = &recording->geometries.items[known];
        if (same->source == source && attributes > same->attributes) {
            same->positions.start = number;
            same->attributes = attributes;
        }
        return (uint32_t)known;
    }
    struct geometry geometry = {.source = (uint32_t)source,
                                .indices = vertices->draw.index_count,
                                .positions = {number, 0},
                                .attributes = attributes};
    if (shipcap_capture_vertex_buffer(&vertices->draw, vertices->use.attribute, &vertices->buffer)) {
        geometry.buffer = vertices->buffer.key;
        geometry.address = vertices->buffer.address;
        geometry.vertices = vertices->buffer.vertex_count;
        geometry.coarse = !is_float_format(vertices->use.attribute->format);
        geometry.has_first = read_first_point(vertices, geometry.first);
    }
    return recording_add_geometry(recording, key, &geometry);
}

// What is known of one shader of a capture.
struct known_shader {
    bool seen, fixed; // fixed: every draw finds its position in the same way
    uint32_t number;
    struct position_use use;
};

static void add_draw(struct recording *recording, size_t source, size_t number,
                     struct known_shader *shaders) {
    struct vertex_source vertices;
    vertices.draw = shipcap_capture_get_draw(recording->sources.items[source].capture, number);
    const shipcap_capture_shader *stored = vertices.draw.shader;
    struct known_shader *shader = &shaders[stored->id];
    if (shader->fixed)
        vertices.use = shader->use;
    else
        find_position(recording, &vertices);
    if (!shader->seen) {
        size_t candidates = 0;
        for (size_t i = 0; i < stored->attribute_count; i++)
            candidates += stored->attributes[i].format == 57 || stored->attributes[i].format == 38;
        bool fixed =
            !vertices.use.failure && is_float_format(vertices.use.attribute->format) && candidates == 1;
        *shader = (struct known_shader){
            true, fixed, recording_add_shader(recording, (struct shader){.hash = stored->hash}),
            vertices.use};
    }
    LIST_ADD(recording->pool, recording->draws,
             (struct draw){.source = (uint32_t)source,
                           .geometry = add_geometry(recording, source, number, &vertices),
                           .shader = shader->number,
                           .resolves = vertices.draw.resolves_before,
                           .target = shipcap_capture_pass_key(&vertices.draw),
                           .constants = {number, 0}});
}

static bool open_capture(struct source *source, struct error *error) {
    const void *bytes = source->file.bytes;
    size_t size = source->file.size;
    if (trace_detect(&source->file)) {
        if (!(source->replay = trace_replay(source->path, &source->file, error)))
            return false;
        bytes = shipcap_recorder_finish(source->replay, &size);
    }
    shipcap_capture_error fault;
    source->capture = shipcap_capture_open_parallel(bytes, size, run_parallel, &fault);
    return source->capture || FAIL(error, "%s: %s", source->path, fault.message);
}

bool binary_read(struct recording *recording, size_t source, struct error *error) {
    struct source *from = &recording->sources.items[source];
    if (!open_capture(from, error))
        return false;
    const shipcap_capture_info *info = shipcap_capture_get_info(from->capture);
    if (!recording_has_room(recording, source, info->draw_count + info->frame_count, error))
        return false;
    if (info->cut_off)
        WARN("%s: the file is cut short; using its %zu whole frame%s", from->path, info->frame_count,
             plural(info->frame_count));
    else if (info->ending != SHIPCAP_ENDING_COMPLETE)
        WARN("%s: the recording ended early: %s", from->path, shipcap_capture_ending_text(info->ending));

    struct known_shader *shaders = POOL_NEW(recording->pool, struct known_shader, info->shader_count);
    LIST_RESERVE(recording->pool, recording->draws, recording->draws.count + info->draw_count);
    for (size_t f = 0; f < info->frame_count; f++) {
        const shipcap_capture_frame *frame = shipcap_capture_get_frame(from->capture, f);
        LIST_ADD(recording->pool, recording->frames,
                 (struct frame){source, recording->draws.count, frame->draw_count, true});
        for (size_t i = 0; i < frame->draw_count; i++)
            add_draw(recording, source, frame->first_draw + i, shaders);
        if (!recording_has_room(recording, source, 0, error))
            return false;
    }
    pool_release(shaders);
    return true;
}

bool binary_vertices(struct recording *recording, const struct geometry *geometry,
                     struct vertex_source *vertices) {
    vertices->draw = shipcap_capture_get_draw(recording->sources.items[geometry->source].capture,
                                              geometry->positions.start);
    find_position(recording, vertices);
    return shipcap_capture_vertex_buffer(&vertices->draw, vertices->use.attribute, &vertices->buffer) &&
           !(vertices->draw.flags & SHIPCAP_DRAW_NO_INDICES);
}

void binary_points(struct recording *recording, const struct geometry *geometry, struct pool *pool,
                   struct points *points) {
    struct vertex_source vertices;
    if (!binary_vertices(recording, geometry, &vertices))
        return;
    uint32_t *indices = POOL_NEW(pool, uint32_t, vertices.draw.index_count);
    bool *seen = POOL_NEW(pool, bool, vertices.buffer.stored_count);
    shipcap_capture_indices(&vertices.draw, indices);
    LIST_RESERVE(pool, *points, vertices.draw.index_count);
    for (uint32_t i = 0; i < vertices.draw.index_count; i++) {
        uint32_t slot = indices[i] - vertices.buffer.first_stored;
        if (slot < vertices.buffer.stored_count && !seen[slot]) {
            seen[slot] = true;
            points->count += vertex_position(&vertices, indices[i], points->items[points->count]);
        }
    }
    pool_release(seen);
    pool_release(indices);
}
