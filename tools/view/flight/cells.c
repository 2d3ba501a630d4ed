#include "tools/view/flight/cells.h"

// In radii: how near a wall a sphere counts as touching it.
#define TOUCH 1e-6
#define MOST_STEPS 40

void cells_add(struct pool *pool, struct cells *cells, const struct tree *tree, const affine *pose) {
    struct cell cell = {tree, *pose, affine_inverse(pose), box_place(&tree->mesh->box, pose)};
    vec3 reach = {{0}};
    for (int i = 0; i < 9; i++)
        reach.v[i % 3] += fabs(cell.box.half[i / 3].v[i % 3]);
    cells->extent = cells->list.count ? cells->extent : BOX_EMPTY;
    box_add_box(&cells->extent,
                &(struct box){vec3_sub(cell.box.centre, reach), vec3_add(cell.box.centre, reach)});
    LIST_ADD(pool, cells->list, cell);
}

struct query {
    const struct cells *cells;
    size_t cell;
    vec3 start, step;
    double radius;
    struct wall_hit hit;
    int exits; // walls met from behind, less those met from the front
};

// The tree is searched in the mesh's frame, where the sphere may be stretched.
static void walk_cell(struct query *query, size_t number, triangle_visitor *visit) {
    const struct cell *cell = &query->cells->list.items[number];
    struct segment segment = {affine_apply(&cell->inverse, query->start),
                              affine_turn(&cell->inverse, query->step),
                              {{0}},
                              query->hit.fraction};
    for (int i = 0; i < 3; i++)
        segment.margin.v[i] = (query->radius * (1 + 2 * TOUCH) + 1e-9 * cell->box.radius) *
                              vec3_length(affine_row(&cell->inverse, i));
    query->cell = number;
    tree_walk(cell->tree, &segment, visit, query);
}

static void walk_cells(struct query *query, size_t own, triangle_visitor *visit) {
    if (own != NONE)
        walk_cell(query, own, visit);
    for (size_t i = 0; i < query->cells->list.count; i++)
        if (i != own)
            walk_cell(query, i, visit);
}

static void place_corners(const struct query *query, const vec3 local[3], vec3 corners[3]) {
    for (int k = 0; k < 3; k++)
        corners[k] = affine_apply(&query->cells->list.items[query->cell].pose, local[k]);
}

// ---- Rays (Möller and Trumbore, 1997)

double ray_crosses_triangle(vec3 start, vec3 step, const vec3 corners[3], bool *from_behind) {
    vec3 ab = vec3_sub(corners[1], corners[0]), ac = vec3_sub(corners[2], corners[0]),
         from = vec3_sub(start, corners[0]);
    vec3 across = vec3_cross(step, ac), along = vec3_cross(from, ab);
    double determinant = vec3_dot(ab, across);
    *from_behind = determinant < 0;
    if (determinant == 0)
        return INFINITY;
    double u = vec3_dot(from, across) / determinant, v = vec3_dot(step, along) / determinant,
           fraction = vec3_dot(ac, along) / determinant;
    return u >= -1e-12 && v >= -1e-12 && u + v <= 1 + 1e-12 && fraction >= 0 ? fraction : INFINITY;
}

static double cross_triangle(const struct query *query, const vec3 local[3], bool *from_behind) {
    vec3 corners[3];
    place_corners(query, local, corners);
    double fraction = ray_crosses_triangle(query->start, query->step, corners, from_behind);
    *from_behind ^= affine_is_mirror(&query->cells->list.items[query->cell].pose);
    return fraction;
}

static void visit_ray(void *context, const vec3 corners[3], double *limit) {
    struct query *query = context;
    bool from_behind;
    double fraction = cross_triangle(query, corners, &from_behind);
    if (fraction < query->hit.fraction)
        query->hit = (struct wall_hit){.cell = query->cell, .fraction = *limit = fraction};
}

struct wall_hit cells_cast(const struct cells *cells, vec3 start, vec3 step) {
    struct query query = {cells, .start = start, .step = step, .hit = {.cell = NONE, .fraction = 1}};
    walk_cells(&query, NONE, visit_ray);
    return query.hit;
}

static void visit_crossing(void *context, const vec3 corners[3], double *limit) {
    struct query *query = context;
    bool from_behind;
    if (cross_triangle(query, corners, &from_behind) <= *limit)
        query->exits += from_behind ? 1 : -1;
}

bool cells_enclose(const struct cells *cells, vec3 point) {
    // Askew, so that it runs along no edge of a hull that is built on the axes.
    vec3 way = vec3_scale((vec3){{0.3117, 0.8923, 0.4471}}, box_diagonal(&cells->extent));
    struct query query = {cells, .start = point, .step = way, .hit = {.cell = NONE, .fraction = 1}};
    for (size_t i = 0; i < cells->list.count && query.exits <= 0; i++) {
        struct placed_box place = box_of_point(point);
        query.exits = 0;
        if (box_gap(&place, &cells->list.items[i].box, 0) == 0)
            walk_cell(&query, i, visit_crossing);
    }
    return query.exits > 0;
}

// ---- Spheres

static vec3 from_edge(vec3 point, vec3 a, vec3 b) {
    vec3 edge = vec3_sub(b, a), from = vec3_sub(point, a);
    double along = vec3_dot(from, edge), length = vec3_dot(edge, edge);
    return along <= 0 ? from : vec3_sub(from, along >= length ? edge : vec3_scale(edge, along / length));
}

// From the nearest point of the triangle to `point`.
static vec3 from_triangle(vec3 point, const vec3 corners[3]) {
    vec3 normal = vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0])),
         nearest = normal;
    double area = vec3_dot(normal, normal), least = INFINITY;
    for (int k = 0; k < 3; k++) {
        vec3 a = corners[k], b = corners[(k + 1) % 3];
        if (vec3_dot(vec3_cross(vec3_sub(b, a), vec3_sub(point, a)), normal) > 0)
            continue;
        vec3 away = from_edge(point, a, b);
        if (vec3_dot(away, away) < least) {
            least = vec3_dot(away, away);
            nearest = away;
        }
    }
    return least != INFINITY ? nearest
                             : vec3_scale(normal, vec3_dot(vec3_sub(point, corners[0]), normal) / area);
}

// The distance from a triangle is convex along a line, so Newton's steps never pass the first contact, and
// a sphere that is not closing in never will.
static void visit_sweep(void *context, const vec3 local[3], double *limit) {
    struct query *query = context;
    vec3 corners[3];
    place_corners(query, local, corners);
    double fraction = 0;
    for (int steps = 0; fraction < query->hit.fraction; steps++) {
        vec3 away = from_triangle(vec3_add(query->start, vec3_scale(query->step, fraction)), corners),
             normal = vec3_unit(away);
        double gap = vec3_length(away) - query->radius, closing = -vec3_dot(query->step, normal);
        if (closing <= 1e-3 * TOUCH * query->radius)
            return;
        if (gap <= TOUCH * query->radius || steps == MOST_STEPS) {
            query->hit = (struct wall_hit){query->cell, *limit = fraction, normal};
            return;
        }
        fraction += (gap - TOUCH / 2 * query->radius) / closing;
    }
}

struct wall_hit cells_sweep(const struct cells *cells, size_t own, vec3 start, vec3 step, double radius) {
    struct query query = {cells, .start = start, .step = step, .radius = radius,
                          .hit = {.cell = NONE, .fraction = 1}};
    walk_cells(&query, own, visit_sweep);
    return query.hit;
}

static void visit_overlap(void *context, const vec3 local[3], double *limit) {
    struct query *query = context;
    vec3 corners[3];
    place_corners(query, local, corners);
    if (vec3_length(from_triangle(query->start, corners)) < query->radius)
        query->hit = (struct wall_hit){.cell = query->cell, .fraction = *limit = -1};
}

bool cells_admit(const struct cells *cells, vec3 centre, double radius) {
    struct query query = {cells, .start = centre, .radius = radius, .hit = {.cell = NONE, .fraction = 1}};
    walk_cells(&query, NONE, visit_overlap);
    return query.hit.cell == NONE;
}
