// One vertex of each buffer is the probe. Every byte of the container is tried as a probe's Y, to four
// decimals as a log has it; where the other two coordinates follow, the whole buffer is compared.
#include "correlator/stage/buffers.h"

#include <string.h>

#include "correlator/draws/binary.h"
#include "correlator/draws/log.h"

#define HEAD 64         // positions of a buffer that are looked at first, and all that a log has
#define MOST_STRIDE 256 // bytes
#define PROPORTION 200
#define FILTER_BITS 20
#define SLICE_BYTES ((size_t)4 << 20)
// Comparisons in one slice for each byte of it, beyond which the container is taken to be repeating itself.
#define EFFORT 8

struct needle {
    size_t geometry, next; // with the same key
    size_t probe, count;
    float head[HEAD][3];
    size_t vertices;
    struct vertex_source *binary; // NULL for a log
};

struct lead {
    size_t needle;
    struct buffer_find find;
};

struct slice {
    struct pool *pool;
    LIST(struct lead) leads;
};

struct search {
    const struct stage *stage;
    LIST(struct needle) needles;
    struct map keys;
    unsigned char *filter;
    struct slice *slices;
};

static float float_at(const unsigned char *bytes) {
    uint32_t bits = (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// Adding 1.5 · 2^52 leaves the nearest whole number in a double's low bits.
static uint64_t decimal_key(float value) {
    double shifted = (double)value * 1e4 + 0x1.8p52;
    uint64_t bits;
    memcpy(&bits, &shifted, sizeof bits);
    return bits;
}

static size_t filter_slot(uint64_t key) {
    return (size_t)(key * 0x9E3779B97F4A7C15u >> (64 - FILTER_BITS));
}

static bool is_at(const unsigned char *bytes, const float point[3], bool flipped, bool exact) {
    for (int i = 2; i >= 0; i--) {
        double stored = float_at(bytes + 4 * i), wanted = flipped && !i ? -point[i] : point[i];
        if (isfinite(wanted) && !(fabs(stored - wanted) <= (exact ? 0 : 5.1e-5 + 1.2e-7 * fabs(wanted))))
            return false;
    }
    return true;
}

// As it is, a buffer must be there byte for byte. With X negated, its normals may have changed too.
static bool rest_fits(const struct stage *stage, const struct needle *needle,
                      const struct buffer_find *find) {
    const shipcap_vertex_buffer *buffer = &needle->binary->buffer;
    if (!find->flipped) {
        size_t size;
        const unsigned char *bytes = shipcap_vertex_buffer_bytes(buffer, &size);
        return size <= stage->size - find->offset && !memcmp(stage->bytes + find->offset, bytes, size);
    }
    for (uint32_t i = HEAD; i < needle->vertices; i++) {
        float point[3];
        if (vertex_position(needle->binary, buffer->first_stored + i, point) &&
            !is_at(stage->bytes + find->offset + i * find->stride, point, true, true))
            return false;
    }
    return true;
}

static bool fits(const struct stage *stage, const struct needle *needle, size_t probe_at,
                 struct buffer_find *find) {
    if (probe_at < needle->probe * find->stride)
        return false;
    find->offset = probe_at - needle->probe * find->stride;
    if (((needle->binary ? needle->vertices : needle->count) - 1) * find->stride + 12 >
        stage->size - find->offset)
        return false;
    for (size_t i = 0; i < needle->count; i++)
        if (!is_at(stage->bytes + find->offset + i * find->stride, needle->head[i], find->flipped,
                   needle->binary))
            return false;
    return !needle->binary || rest_fits(stage, needle, find);
}

// A log's stride is not relied on.
static size_t try_needle(const struct search *search, struct slice *slice, size_t number, size_t at) {
    const struct needle *needle = &search->needles.items[number];
    size_t known = needle->binary ? 4 * (size_t)needle->binary->use.attribute->stride_words : 0, effort = 1;
    for (int flipped = 0; flipped < 2; flipped++) {
        if (!is_at(search->stage->bytes + at, needle->head[needle->probe], flipped, false))
            continue;
        for (size_t stride = known ? known : 12; stride <= (known ? known : MOST_STRIDE);
             stride += 4, effort++) {
            struct buffer_find find = {true, flipped, .stride = stride, .vertices = needle->vertices};
            if (fits(search->stage, needle, at, &find)) {
                LIST_ADD(slice->pool, slice->leads, (struct lead){number, find});
                return effort + needle->vertices;
            }
        }
    }
    return effort;
}

static void search_slice(void *context, size_t index) {
    const struct search *search = context;
    size_t start = index * SLICE_BYTES, last = search->stage->size - 12, effort = 0;
    for (size_t at = start; at < start + SLICE_BYTES && at <= last; at++) {
        uint64_t key = decimal_key(float_at(search->stage->bytes + at + 4));
        if (!(search->filter[filter_slot(key) / 8] >> filter_slot(key) % 8 & 1))
            continue;
        size_t needle =
            map_get(&search->keys, key_join(key, decimal_key(float_at(search->stage->bytes + at + 8))));
        for (; needle != NONE && effort < EFFORT * SLICE_BYTES; needle = search->needles.items[needle].next)
            effort += try_needle(search, &search->slices[index], needle, at);
    }
}

static bool read_head(struct pool *pool, struct recording *recording, struct points *points,
                      struct needle *needle) {
    const struct geometry *geometry = &recording->geometries.items[needle->geometry];
    const struct source *source = &recording->sources.items[geometry->source];
    if (!source->capture) {
        points->count = 0;
        log_points(source, geometry->positions, pool, points, &recording->fault);
        needle->count = points->count < HEAD ? points->count : HEAD;
        needle->vertices = geometry->vertices > needle->count ? geometry->vertices : needle->count;
        for (size_t i = 0; i < needle->count; i++)
            memcpy(needle->head[i], points->items[i], sizeof needle->head[i]);
        return true;
    }
    needle->binary = POOL_NEW(pool, struct vertex_source, 1);
    if (geometry->coarse || !binary_vertices(recording, geometry, needle->binary))
        return false;
    const shipcap_vertex_buffer *buffer = &needle->binary->buffer;
    needle->vertices = buffer->stored_count;
    while (needle->count < HEAD &&
           vertex_position(needle->binary, buffer->first_stored + (uint32_t)needle->count,
                           needle->head[needle->count]))
        needle->count++;
    return needle->binary->use.attribute->stride_words >= 3;
}

// Round numbers are everywhere in a container, so the probe is the first vertex that has none, if one has.
static bool choose_probe(struct needle *needle) {
    int best = 0;
    for (size_t i = 0; i < needle->count && best < 4; i++) {
        const float *point = needle->head[i];
        int rarity =
            (point[1] != 0) + (point[2] != 0) + (point[1] != rintf(point[1])) + (point[2] != rintf(point[2]));
        if (rarity > best && isfinite(point[0] + point[1] + point[2])) {
            best = rarity;
            needle->probe = i;
        }
    }
    return best && needle->count >= 3;
}

static void list_needles(struct pool *pool, struct recording *recording, struct search *search,
                         size_t *needle_of) {
    struct points points = {0};
    struct map buffers = {0};
    for (size_t g = 0; g < recording->geometries.count; g++) {
        const struct geometry *geometry = &recording->geometries.items[g];
        uint64_t buffer = key_join(geometry->buffer, geometry->vertices);
        struct needle needle = {.geometry = g};
        needle_of[g] = map_get(&buffers, buffer);
        if (needle_of[g] != NONE || !geometry->has_first || !read_head(pool, recording, &points, &needle) ||
            !choose_probe(&needle))
            continue;
        uint64_t key = decimal_key(needle.head[needle.probe][1]);
        search->filter[filter_slot(key) / 8] |= (unsigned char)(1 << filter_slot(key) % 8);
        needle_of[g] = search->needles.count;
        needle.next = map_put(pool, &search->keys, key_join(key, decimal_key(needle.head[needle.probe][2])),
                              needle_of[g]);
        map_put(pool, &buffers, buffer, needle_of[g]);
        LIST_ADD(pool, search->needles, needle);
    }
}

// A log's count may be another level's, and then runs past the buffer: stop at the end of the resource, and
// at the first numbers that are out of all proportion to the logged ones.
static size_t plausible_vertices(const struct stage *stage, const struct needle *needle,
                                 const struct buffer_find *find) {
    size_t end = find->resource ? find->resource->offset + find->resource->size : stage->size,
           count = needle->count;
    struct box head = BOX_EMPTY;
    box_add_points(&head, needle->head, needle->count);
    double limit = PROPORTION * (box_diagonal(&head) + vec3_length(box_centre(&head)));
    for (; count < needle->vertices && find->offset + count * find->stride + 12 <= end; count++)
        for (size_t k = 0; k < 3; k++)
            if (!(fabsf(float_at(stage->bytes + find->offset + count * find->stride + 4 * k)) <= limit))
                return count;
    return count;
}

static int rank_find(const struct buffer_find *find) {
    return !find->found ? 0 : 1 + !find->flipped + 2 * (find->part != NONE);
}

const struct buffer_find *buffers_find(struct pool *pool, struct recording *recording,
                                       const struct stage *stage, const struct ship *ship) {
    struct pool *scratch = pool_create();
    size_t slices = stage->size < 12 ? 0 : stage->size / SLICE_BYTES + 1,
           *needle_of = POOL_NEW(scratch, size_t, recording->geometries.count);
    struct search search = {stage, .filter = pool_alloc(scratch, 1 << FILTER_BITS >> 3, 1),
                            .slices = POOL_NEW(scratch, struct slice, slices)};
    list_needles(scratch, recording, &search, needle_of);
    for (size_t i = 0; i < slices; i++)
        search.slices[i].pool = pool_create_child(scratch);
    run_parallel(slices, search_slice, &search);

    struct buffer_find *best = POOL_NEW(scratch, struct buffer_find, search.needles.count);
    for (size_t i = 0; i < slices; i++)
        for (size_t k = 0; k < search.slices[i].leads.count; k++) {
            struct buffer_find find = search.slices[i].leads.items[k].find,
                               *kept = &best[search.slices[i].leads.items[k].needle];
            find.resource = stage_resource_at(stage, find.offset);
            find.part = find.resource ? resource_part(find.resource, ship) : NONE;
            const struct needle *needle = &search.needles.items[search.slices[i].leads.items[k].needle];
            find.vertices = needle->binary ? find.vertices : plausible_vertices(stage, needle, &find);
            find.twin = kept->found ? kept->twin : NONE;
            bool alike = kept->found && kept->flipped == find.flipped && kept->part != NONE &&
                         find.part != NONE && kept->part != find.part;
            kept->twin = find.twin = alike ? find.part : find.twin;
            find.either = kept->either |= kept->found && kept->flipped != find.flipped;
            *kept = rank_find(&find) > rank_find(kept) ? find : *kept;
        }
    struct buffer_find *finds = POOL_NEW(pool, struct buffer_find, recording->geometries.count);
    for (size_t g = 0; g < recording->geometries.count; g++)
        if (needle_of[g] != NONE)
            finds[g] = best[needle_of[g]];
    pool_destroy(scratch);
    return finds;
}

struct mesh stage_mesh(struct pool *pool, const struct stage *stage, size_t offset, size_t stride,
                       size_t vertices) {
    struct mesh mesh = {.points = pool_alloc(pool, vertices, sizeof *mesh.points), .box = BOX_EMPTY};
    for (size_t i = 0; i < vertices; i++) {
        float *point = mesh.points[mesh.point_count];
        for (size_t k = 0; k < 3; k++)
            point[k] = float_at(stage->bytes + offset + i * stride + 4 * k);
        mesh.point_count += isfinite(point[0] + point[1] + point[2]) != 0;
    }
    box_add_points(&mesh.box, (const float(*)[3])mesh.points, mesh.point_count);
    return mesh;
}

bool ship_has_ranges(const struct ship *ship) {
    for (size_t p = 0; p < ship->parts.count; p++)
        for (size_t l = 0; l < ship->parts.items[p].levels.count; l++)
            if (ship->parts.items[p].levels.items[l].stride)
                return true;
    return false;
}

bool stage_load_ranges(struct pool *pool, const struct stage *stage, struct ship *ship, struct error *error) {
    for (size_t p = 0; p < ship->parts.count; p++)
        for (size_t l = 0; l < ship->parts.items[p].levels.count; l++) {
            struct level *level = &ship->parts.items[p].levels.items[l];
            if (!level->stride || level->mesh.point_count)
                continue;
            if (!stage)
                return FAIL(
                    error,
                    "%s:%zu: this level is a range of the stage; give --stage, or `stage:` in the ship file",
                    ship->path, level->line);
            if (stage->size < 12 || level->offset > stage->size - 12 ||
                level->vertices - 1 > (stage->size - 12 - level->offset) / level->stride)
                return FAIL(error, "%s:%zu: the range ends beyond the 0x%zX bytes of %s", ship->path,
                            level->line, stage->size, stage->path);
            level->mesh = stage_mesh(pool, stage, level->offset, level->stride, level->vertices);
            if (level->mesh.point_count < level->vertices)
                return FAIL(error,
                            "%s:%zu: the range holds no vertices in %s: some of its numbers are not finite",
                            ship->path, level->line, stage->path);
        }
    return true;
}
