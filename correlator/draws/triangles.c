#include "correlator/draws/triangles.h"

#include <string.h>

#include "capture/vertex_format.h"
#include "correlator/draws/binary.h"
#include "correlator/ship/mesh_shape.h"

#define NO_POINT UINT32_MAX
#define UNIT_TOLERANCE 0.05 // for the length of a normal, which may have only 8 bits an axis
#define MIN_AGREEMENT 0.7   // a tangent or a colour is near 0

struct call {
    struct vertex_source vertices;
    uint32_t *indices;
};

// A vertex of the buffer.
struct slot {
    const struct call *call; // of those that use it, one with the most attributes; or NULL
    uint32_t point;          // in the mesh, or NO_POINT
};

struct builder {
    struct pool *pool; // lasts as long as the building
    LIST(struct call) calls;
    struct slot *slots;
    uint32_t first, slot_count;
    struct map seen; // triangles, where calls may overlap
    struct mesh mesh;
};

static size_t attribute_count(const struct call *call) {
    return call->vertices.draw.shader->attribute_count;
}

static bool is_stored(const struct call *call, uint32_t vertex) {
    return vertex - call->vertices.buffer.first_stored < call->vertices.buffer.stored_count;
}

static void add_call(struct builder *builder, struct recording *recording, const struct geometry *geometry) {
    struct call call;
    if (!binary_vertices(recording, geometry, &call.vertices))
        return;
    call.indices = POOL_NEW(builder->pool, uint32_t, call.vertices.draw.index_count);
    shipcap_capture_indices(&call.vertices.draw, call.indices);
    LIST_ADD(builder->pool, builder->calls, call);
}

// Returns how many vertices are used.
static size_t mark_slots(struct builder *builder) {
    uint32_t first = UINT32_MAX, last = 0;
    for (const struct call *call = builder->calls.items; call < builder->calls.items + builder->calls.count;
         call++)
        for (uint32_t i = 0; i < call->vertices.draw.index_count; i++)
            if (is_stored(call, call->indices[i])) {
                first = call->indices[i] < first ? call->indices[i] : first;
                last = call->indices[i] > last ? call->indices[i] : last;
            }
    builder->first = first;
    builder->slot_count = first <= last ? last - first + 1 : 0;
    builder->slots = POOL_NEW(builder->pool, struct slot, builder->slot_count);
    size_t used = 0;
    for (const struct call *call = builder->calls.items; call < builder->calls.items + builder->calls.count;
         call++)
        for (uint32_t i = 0; i < call->vertices.draw.index_count; i++)
            if (is_stored(call, call->indices[i])) {
                struct slot *slot = &builder->slots[call->indices[i] - first];
                used += !slot->call;
                if (!slot->call || attribute_count(call) > attribute_count(slot->call))
                    slot->call = call;
            }
    return used;
}

static bool is_finite(const float values[3]) {
    return isfinite(values[0]) && isfinite(values[1]) && isfinite(values[2]);
}

static void add_points(struct builder *builder, struct pool *pool) {
    struct mesh *mesh = &builder->mesh;
    mesh->points = pool_alloc(pool, mark_slots(builder), sizeof *mesh->points);
    for (uint32_t i = 0; i < builder->slot_count; i++) {
        struct slot *slot = &builder->slots[i];
        bool kept =
            slot->call &&
            vertex_position(&slot->call->vertices, builder->first + i, mesh->points[mesh->point_count]) &&
            is_finite(mesh->points[mesh->point_count]);
        slot->point = kept ? (uint32_t)mesh->point_count++ : NO_POINT;
    }
}

static uint64_t triangle_key(const uint32_t corners[3]) {
    int low = corners[1] < corners[0];
    low = corners[2] < corners[low] ? 2 : low;
    return key_join(key_join(0, (uint64_t)corners[low] << 32 | corners[(low + 1) % 3]),
                    corners[(low + 2) % 3]);
}

static void add_triangle(struct builder *builder, uint32_t a, uint32_t b, uint32_t c) {
    struct mesh *mesh = &builder->mesh;
    uint32_t corners[3] = {a - builder->first, b - builder->first, c - builder->first};
    for (int i = 0; i < 3; i++) {
        corners[i] = corners[i] < builder->slot_count ? builder->slots[corners[i]].point : NO_POINT;
        if (corners[i] == NO_POINT)
            return;
    }
    vec3 normal = triangle_normal(mesh, corners);
    if (vec3_dot(normal, normal) > 0 &&
        (builder->calls.count == 1 ||
         map_put(builder->pool, &builder->seen, triangle_key(corners), 0) == NONE))
        memcpy(mesh->triangles[mesh->triangle_count++], corners, sizeof corners);
}

// Indices with no restart among them. Points, lines and rectangles, which are for the screen, give nothing.
static void add_run(struct builder *builder, uint32_t primitive, const uint32_t *run, uint32_t count) {
    switch (primitive) {
    case SHIPCAP_PRIMITIVE_TRIANGLES:
        for (uint32_t i = 0; i + 2 < count; i += 3)
            add_triangle(builder, run[i], run[i + 1], run[i + 2]);
        break;
    case SHIPCAP_PRIMITIVE_TRIANGLE_STRIP:
        for (uint32_t i = 0; i + 2 < count; i++)
            add_triangle(builder, run[i], run[i + 1 + i % 2], run[i + 2 - i % 2]);
        break;
    case SHIPCAP_PRIMITIVE_TRIANGLE_FAN:
    case SHIPCAP_PRIMITIVE_POLYGON:
        for (uint32_t i = 1; i + 1 < count; i++)
            add_triangle(builder, run[0], run[i], run[i + 1]);
        break;
    case SHIPCAP_PRIMITIVE_QUADS:
        for (uint32_t i = 0; i + 3 < count; i += 4) {
            add_triangle(builder, run[i], run[i + 1], run[i + 2]);
            add_triangle(builder, run[i], run[i + 2], run[i + 3]);
        }
        break;
    case SHIPCAP_PRIMITIVE_QUAD_STRIP:
        add_run(builder, SHIPCAP_PRIMITIVE_TRIANGLE_STRIP, run, count - count % 2);
        break;
    default:
        break;
    }
}

static void add_triangles(struct builder *builder, struct pool *pool) {
    size_t room = 0;
    for (size_t i = 0; i < builder->calls.count; i++) {
        const shipcap_capture_draw *draw = &builder->calls.items[i].vertices.draw;
        room += draw->index_count / (draw->primitive == SHIPCAP_PRIMITIVE_TRIANGLES ? 3 : 1);
    }
    builder->mesh.triangles = pool_alloc(pool, room, sizeof *builder->mesh.triangles);
    for (size_t c = 0; c < builder->calls.count; c++) {
        const struct call *call = &builder->calls.items[c];
        const shipcap_capture_draw *draw = &call->vertices.draw;
        for (uint32_t start = 0, i = 0; i <= draw->index_count; i++)
            if (i == draw->index_count || call->indices[i] == SHIPCAP_INDEX_RESTART) {
                add_run(builder, draw->primitive, call->indices + start, i - start);
                start = i + 1;
            }
    }
}

// Leaves `buffer` empty if the call does not fetch the attribute.
static void find_buffer(const struct call *call, const shipcap_attribute *like,
                        shipcap_vertex_buffer *buffer) {
    *buffer = (shipcap_vertex_buffer){0};
    for (size_t i = 0; i < attribute_count(call); i++) {
        const shipcap_attribute *own = &call->vertices.draw.shader->attributes[i];
        if (own->by_vertex_index && own->format == like->format && own->offset_words == like->offset_words &&
            own->fetch_constant == like->fetch_constant)
            shipcap_capture_vertex_buffer(&call->vertices.draw, own, buffer);
    }
}

// The GPU swaps whole words, which leaves a pair of big-endian 16-bit numbers the wrong way round. A fetch
// that undoes this has a swizzle, three bits for each component of its second word, that starts with yx.
static bool swaps_pairs(const struct call *call, const shipcap_attribute *attribute) {
    return shipcap_vertex_format_find(attribute->format)->bits[0] == 16 &&
           (call->vertices.draw.shader->microcode[3 * attribute->instruction + 1] & 077) == 001;
}

// NULL unless every point has finite values.
static void *read_attribute(const struct builder *builder, struct pool *pool,
                            const shipcap_attribute *attribute, size_t components) {
    shipcap_vertex_buffer *buffers = POOL_NEW(builder->pool, shipcap_vertex_buffer, builder->calls.count);
    for (size_t i = 0; i < builder->calls.count; i++)
        find_buffer(&builder->calls.items[i], attribute, &buffers[i]);
    float *values = POOL_NEW(pool, float, builder->mesh.point_count *components);
    for (uint32_t i = 0; i < builder->slot_count; i++) {
        const struct slot *slot = &builder->slots[i];
        float value[4];
        if (slot->point == NO_POINT)
            continue;
        const shipcap_vertex_buffer *buffer = &buffers[slot->call - builder->calls.items];
        if (!shipcap_vertex_buffer_decode(buffer, builder->first + i, 1, 4, value) || !is_finite(value)) {
            pool_release(values);
            return NULL;
        }
        size_t swap = swaps_pairs(slot->call, buffer->attribute);
        for (size_t k = 0; k < components; k++)
            values[slot->point * components + k] = value[k ^ swap];
    }
    return values;
}

// Nothing in a capture names an attribute, so normals must prove themselves against the faces.
static void try_normals(struct builder *builder, struct pool *pool, const shipcap_attribute *attribute,
                        bool biased) {
    float(*normals)[3] = read_attribute(builder, pool, attribute, 3);
    bool unit = normals;
    for (size_t i = 0; unit && i < builder->mesh.point_count; i++) {
        for (int axis = 0; biased && axis < 3; axis++)
            normals[i][axis] = 2 * normals[i][axis] - 1;
        unit = fabs(vec3_length(vec3_from_floats(normals[i])) - 1) < UNIT_TOLERANCE;
    }
    if (unit && fabs(mesh_normal_agreement(&builder->mesh, (const float(*)[3])normals)) > MIN_AGREEMENT)
        builder->mesh.normals = normals;
    else
        pool_release(normals);
}

static void add_attributes(struct builder *builder, struct pool *pool) {
    const struct call *richest = builder->calls.items;
    for (size_t i = 1; i < builder->calls.count; i++)
        if (attribute_count(&builder->calls.items[i]) > attribute_count(richest))
            richest = &builder->calls.items[i];
    for (size_t i = 0; i < attribute_count(richest); i++) {
        const shipcap_attribute *attribute = &richest->vertices.draw.shader->attributes[i];
        const shipcap_vertex_format *format = shipcap_vertex_format_find(attribute->format);
        // Plain integers get their scale from the shader, or are bone numbers.
        if (attribute == richest->vertices.use.attribute || !format ||
            !(format->is_float || attribute->is_normalized || attribute->exponent_bias < 0))
            continue;
        if (format->bits[2] && !builder->mesh.normals)
            try_normals(builder, pool, attribute, !format->is_float && !attribute->is_signed);
        else if (format->bits[1] && !format->bits[2] && !builder->mesh.uvs)
            builder->mesh.uvs = read_attribute(builder, pool, attribute, 2);
    }
}

struct mesh mesh_from_draws(struct pool *pool, struct recording *recording, const index_list *geometries) {
    struct builder builder = {.pool = pool_create(), .mesh = {.box = BOX_EMPTY}};
    size_t logged = NONE; // each call in a log shows the same start of the buffer
    for (size_t i = 0; i < geometries->count; i++) {
        const struct geometry *geometry = &recording->geometries.items[geometries->items[i]];
        if (recording->sources.items[geometry->source].capture)
            add_call(&builder, recording, geometry);
        else
            logged = geometries->items[i];
    }
    if (builder.calls.count) {
        add_points(&builder, pool);
        add_triangles(&builder, pool);
        add_attributes(&builder, pool);
    } else if (logged != NONE) {
        struct points points = {0};
        geometry_points(recording, logged, pool, &points);
        builder.mesh.points = points.items;
        builder.mesh.point_count = points.count;
    }
    box_add_points(&builder.mesh.box, (const float(*)[3])builder.mesh.points, builder.mesh.point_count);
    pool_destroy(builder.pool);
    return builder.mesh;
}
