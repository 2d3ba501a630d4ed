#include "correlator/match/vertex_set.h"

#include "correlator/base/grid.h"

// In tolerances. Most look-ups then stay within one cell.
#define CELL 37.0
// Earlier vertices of a cell that a new one is compared with. A repeat that is missed only takes room.
#define REPEAT_WINDOW 32

static int64_t cell_of(const struct vertex_set *set, double coordinate) {
    return grid_cell(coordinate / (CELL * set->tolerance));
}

static uint32_t *bucket_of(const struct vertex_set *set, int64_t x, int64_t y, int64_t z) {
    uint64_t key = key_join((uint64_t)x * 0x9E3779B1u + (uint64_t)y, (uint64_t)z << 21);
    return &set->buckets[key >> 24 & set->bucket_mask];
}

static void add_vertex(struct vertex_set *set, const float point[3], size_t part, size_t level) {
    uint32_t *bucket =
        bucket_of(set, cell_of(set, fabsf(point[0])), cell_of(set, point[1]), cell_of(set, point[2]));
    for (uint32_t at = *bucket, n = 0; at && n < REPEAT_WINDOW; at = set->vertices.items[at - 1].next, n++) {
        struct set_vertex *known = &set->vertices.items[at - 1];
        if (known->part == part && known->point[0] == point[0] && known->point[1] == point[1] &&
            known->point[2] == point[2]) {
            known->levels |= level_bit(level);
            return;
        }
    }
    set->vertices.items[set->vertices.count++] =
        (struct set_vertex){{point[0], point[1], point[2]}, (uint32_t)part, level_bit(level), *bucket};
    *bucket = (uint32_t)set->vertices.count;
}

void vertex_set_build(struct pool *pool, const struct ship *ship, struct vertex_set *set) {
    size_t total = 0, buckets = 1024;
    double size = 0;
    for (size_t p = 0; p < ship->parts.count; p++)
        for (size_t l = 0; l < ship->parts.items[p].levels.count; l++) {
            const struct mesh *mesh = &ship->parts.items[p].levels.items[l].mesh;
            total += mesh->point_count;
            size = mesh->point_count ? fmax(size, box_diagonal(&mesh->box)) : size;
        }
    while (buckets < 2 * total)
        buckets *= 2;
    // A log has four decimals, and an exporter may keep two of a ship that is a thousand units long.
    *set = (struct vertex_set){.tolerance = fmax(2e-4, fmax(fmin(0.01, 5e-5 * size), 2e-6 * size)),
                               .vertices = {POOL_NEW(pool, struct set_vertex, total), 0, total},
                               .buckets = POOL_NEW(pool, uint32_t, buckets),
                               .bucket_mask = buckets - 1};
    for (size_t p = 0; p < ship->parts.count; p++)
        for (size_t l = 0; l < ship->parts.items[p].levels.count; l++) {
            const struct mesh *mesh = &ship->parts.items[p].levels.items[l].mesh;
            for (size_t i = 0; i < mesh->point_count; i++)
                add_vertex(set, mesh->points[i], p, l);
        }
}

static void add_hit(struct pool *pool, hit_list *hits, struct hit hit) {
    for (size_t i = 0; i < hits->count; i++)
        if (hits->items[i].part == hit.part) {
            hits->items[i].plain |= hit.plain;
            hits->items[i].flipped |= hit.flipped;
            return;
        }
    LIST_ADD(pool, *hits, hit);
}

static void search_bucket(const struct vertex_set *set, uint32_t at, const float point[3], double tolerance,
                          struct pool *pool, hit_list *hits) {
    for (; at; at = set->vertices.items[at - 1].next) {
        const struct set_vertex *vertex = &set->vertices.items[at - 1];
        if (fabsf(vertex->point[1] - point[1]) > tolerance || fabsf(vertex->point[2] - point[2]) > tolerance)
            continue;
        struct hit hit = {vertex->part, fabsf(vertex->point[0] - point[0]) <= tolerance ? vertex->levels : 0,
                          fabsf(vertex->point[0] + point[0]) <= tolerance ? vertex->levels : 0};
        if (hit.plain || hit.flipped)
            add_hit(pool, hits, hit);
    }
}

void vertex_set_find(const struct vertex_set *set, const float point[3], bool coarse, struct pool *pool,
                     hit_list *hits) {
    double tolerance = coarse ? 8 * set->tolerance : set->tolerance;
    struct cell_range range =
        grid_cells((vec3){{fabsf(point[0]), point[1], point[2]}}, tolerance, CELL * set->tolerance);
    int64_t cell[3] = {range.low[0], range.low[1], range.low[2]};
    hits->count = 0;
    do
        search_bucket(set, *bucket_of(set, cell[0], cell[1], cell[2]), point, tolerance, pool, hits);
    while (grid_next_cell(&range, cell));
}

struct hit hit_of_part(const hit_list *hits, size_t part) {
    for (size_t i = 0; i < hits->count; i++)
        if (hits->items[i].part == part)
            return hits->items[i];
    return (struct hit){part, 0, 0};
}
