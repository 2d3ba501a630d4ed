#include "correlator/ship/corners.h"

#include <string.h>

// Copies that are looked through for an equal one. A miss costs only another copy.
enum { SEARCH_DEPTH = 8 };

struct corner_slot {
    struct corner corner;
    uint32_t next; // the newest copy of a point, or the one before a copy; 0 for none
    bool taken;
};

struct corners corners_begin(struct pool *pool, const struct mesh *source) {
    struct corners corners = {.pool = pool, .source = source};
    LIST_RESERVE(pool, corners.slots, source->point_count);
    for (uint32_t i = 0; i < source->point_count; i++)
        corners.slots.items[corners.slots.count++] = (struct corner_slot){.corner.point = i};
    return corners;
}

static bool are_equal(const struct corner *a, const struct corner *b) {
    return a->normal[0] == b->normal[0] && a->normal[1] == b->normal[1] && a->normal[2] == b->normal[2] &&
           a->uv[0] == b->uv[0] && a->uv[1] == b->uv[1];
}

static uint32_t find_slot(struct corners *corners, const struct corner *corner) {
    struct corner_slot *first = &corners->slots.items[corner->point];
    if (!first->taken)
        *first = (struct corner_slot){*corner, 0, true};
    uint32_t at = corner->point;
    for (int depth = 0; depth < SEARCH_DEPTH && (at || !depth); depth++, at = corners->slots.items[at].next)
        if (are_equal(&corners->slots.items[at].corner, corner))
            return at;
    struct corner_slot copy = {*corner, first->next, true};
    at = first->next = (uint32_t)corners->slots.count;
    LIST_ADD(corners->pool, corners->slots, copy);
    return at;
}

void corners_add(struct corners *corners, const struct corner *corner) {
    LIST_ADD(corners->pool, corners->indices, find_slot(corners, corner));
}

struct mesh corners_finish(struct corners *corners, bool has_normals, bool has_uvs) {
    size_t count = corners->slots.count;
    LIST_RESERVE(corners->pool, corners->indices, 3);
    struct mesh mesh = {.points = pool_alloc(corners->pool, count, sizeof *mesh.points),
                        .point_count = count,
                        .triangles = (uint32_t(*)[3])corners->indices.items,
                        .triangle_count = corners->indices.count / 3,
                        .box = corners->source->box,
                        .normals =
                            has_normals ? pool_alloc(corners->pool, count, sizeof *mesh.normals) : NULL,
                        .uvs = has_uvs ? pool_alloc(corners->pool, count, sizeof *mesh.uvs) : NULL};
    for (size_t i = 0; i < count; i++) {
        const struct corner *corner = &corners->slots.items[i].corner;
        memcpy(mesh.points[i], corners->source->points[corner->point], sizeof *mesh.points);
        if (has_normals)
            memcpy(mesh.normals[i], corner->normal, sizeof corner->normal);
        if (has_uvs)
            memcpy(mesh.uvs[i], corner->uv, sizeof corner->uv);
    }
    pool_release(corners->slots.items);
    return mesh;
}
