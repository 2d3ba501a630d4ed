#include "correlator/draws/recording.h"

#include "correlator/draws/binary.h"
#include "correlator/draws/log.h"
#include "correlator/trace/trace.h"

bool recording_detect(const struct mapping *file) {
    return shipcap_capture_detect(file->bytes, file->size) || trace_detect(file) || log_detect(file);
}

bool recording_open(struct recording *recording, const char *const *paths, size_t count,
                    struct error *error) {
    *recording = (struct recording){.pool = pool_create()};
    recording->microcode = shader_cache_create(recording->pool);
    for (size_t i = 0; i < count; i++) {
        struct source source = {.path = paths[i]};
        if (!file_map(paths[i], &source.file, error))
            return false;
        LIST_ADD(recording->pool, recording->sources, source);
        bool binary =
            shipcap_capture_detect(source.file.bytes, source.file.size) || trace_detect(&source.file);
        if (!(binary ? binary_read(recording, i, error) : log_read(recording, i, error)))
            return false;
    }
    return recording_check(recording, error);
}

void recording_close(struct recording *recording) {
    for (size_t i = 0; i < recording->sources.count; i++) {
        shipcap_capture_close(recording->sources.items[i].capture);
        shipcap_recorder_destroy(recording->sources.items[i].replay);
        file_unmap(&recording->sources.items[i].file);
    }
    pool_destroy(recording->pool);
    *recording = (struct recording){0};
}

bool recording_check(const struct recording *recording, struct error *error) {
    if (recording->fault.status != STATUS_DONE)
        *error = recording->fault;
    return recording->fault.status == STATUS_DONE;
}

size_t recording_find_shader(const struct recording *recording, struct shader shader) {
    return map_get(&recording->shader_numbers, key_join(shader.hash, shader.from_log));
}

bool recording_has_room(const struct recording *recording, size_t source, size_t records,
                        struct error *error) {
    bool varied = recording->geometries.count + recording->shaders.count > MAX_DISTINCT;
    if (!varied && recording->draws.count + recording->frames.count + records <= MAX_RECORDS)
        return true;
    return FAIL(error,
                "%s: the captures come to more than %d %s; give fewer or shorter ones at a time, and bake "
                "each result",
                recording->sources.items[source].path, varied ? MAX_DISTINCT : MAX_RECORDS,
                varied ? "distinct meshes and shaders" : "draws and frames");
}

uint32_t recording_add_shader(struct recording *recording, struct shader shader) {
    size_t number =
        map_intern(recording->pool, &recording->shader_numbers, key_join(shader.hash, shader.from_log));
    if (number == recording->shaders.count)
        LIST_ADD(recording->pool, recording->shaders, shader);
    return (uint32_t)number;
}

uint32_t recording_add_geometry(struct recording *recording, uint64_t key, const struct geometry *geometry) {
    size_t number = map_intern(recording->pool, &recording->geometry_numbers, key);
    if (number == recording->geometries.count)
        LIST_ADD(recording->pool, recording->geometries, *geometry);
    return (uint32_t)number;
}

size_t frame_of_draw(const struct recording *recording, size_t draw) {
    size_t low = 0;
    for (size_t high = recording->frames.count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(recording->frames.items[middle].first_draw <= draw ? &low : &high) = middle;
    }
    return low;
}

void draw_constants(struct recording *recording, size_t draw, size_t first, size_t count, float (*out)[4]) {
    const struct draw *record = &recording->draws.items[draw];
    const struct source *source = &recording->sources.items[record->source];
    if (source->capture) {
        shipcap_capture_draw stored = shipcap_capture_get_draw(source->capture, record->constants.start);
        shipcap_capture_constants(&stored, (uint32_t)first, (uint32_t)count, out[0]);
    } else {
        log_constants(source, record->constants, first, count, out, &recording->fault);
    }
}

void draw_position_use(struct recording *recording, size_t draw, struct position_use *use) {
    const struct draw *record = &recording->draws.items[draw];
    shipcap_capture_draw stored =
        shipcap_capture_get_draw(recording->sources.items[record->source].capture, record->constants.start);
    shader_position(recording->microcode, &stored, use);
}

size_t draw_constant_count(const struct recording *recording, size_t draw) {
    bool binary = recording->sources.items[recording->draws.items[draw].source].capture;
    return binary ? SHIPCAP_CONSTANT_COUNT : SHIPCAP_LOG_CONSTANTS;
}

void geometry_points(struct recording *recording, size_t geometry, struct pool *pool, struct points *points) {
    const struct geometry *record = &recording->geometries.items[geometry];
    const struct source *source = &recording->sources.items[record->source];
    points->count = 0;
    if (source->capture)
        binary_points(recording, record, pool, points);
    else
        log_points(source, record->positions, pool, points, &recording->fault);
    points->whole = source->capture || points->count == record->vertices;

    size_t kept = 0;
    for (size_t i = 0; i < points->count; i++) {
        const float *point = points->items[i];
        for (int axis = 0; axis < 3; axis++)
            points->items[kept][axis] = point[axis];
        kept += isfinite(point[0]) && isfinite(point[1]) && isfinite(point[2]);
    }
    points->count = kept;
}

const struct box *geometry_box(struct recording *recording, size_t geometry) {
    struct geometry *record = &recording->geometries.items[geometry];
    if (!record->has_box) {
        struct points points = {0};
        geometry_points(recording, geometry, recording->pool, &points);
        record->box = BOX_EMPTY;
        box_add_points(&record->box, (const float(*)[3])points.items, points.count);
        record->has_box = true;
        pool_release(points.items);
    }
    return &record->box;
}
