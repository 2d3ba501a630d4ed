// The assembled ship as something to run into. Each placed part is a cell, and instances share a tree.
// Walls have two sides. Nothing here changes a cell.
#ifndef SHIPCAP_FLIGHT_CELLS_H
#define SHIPCAP_FLIGHT_CELLS_H

#include "tools/view/flight/tree.h"

struct cell {
    const struct tree *tree;
    affine pose, inverse;
    struct placed_box box;
};

// All zeros is an empty world.
struct cells {
    LIST(struct cell) list;
    struct box extent;
};

// Cells are numbered in the order in which they are added. The tree must outlive them.
void cells_add(struct pool *pool, struct cells *cells, const struct tree *tree, const affine *pose);

struct wall_hit {
    size_t cell;     // NONE if nothing is in the way
    double fraction; // of the step that is free
    vec3 normal;     // from the wall to the sphere's centre; not set for a ray
};

// The number of steps after which it does, or INFINITY.
double ray_crosses_triangle(vec3 start, vec3 step, const vec3 corners[3], bool *from_behind);

// A ray from `start` to `start + step`.
struct wall_hit cells_cast(const struct cells *cells, vec3 start, vec3 step);
// Tests the cell `own` (or NONE), then every other that the sphere may meet on what is left of its way. A
// sphere that touches a wall already may still move along it or away.
struct wall_hit cells_sweep(const struct cells *cells, size_t own, vec3 start, vec3 step, double radius);
// Whether the sphere cuts no wall.
bool cells_admit(const struct cells *cells, vec3 centre, double radius);
// Whether the point is inside a closed hull, whose faces look outward.
bool cells_enclose(const struct cells *cells, vec3 point);

#endif
