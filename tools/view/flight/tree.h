// A bounding-volume tree over one mesh's triangles, in the mesh's own frame.
#ifndef SHIPCAP_FLIGHT_TREE_H
#define SHIPCAP_FLIGHT_TREE_H

#include "correlator/ship/ship.h"

struct tree_node {
    float low[3], high[3];
    uint32_t first,
        count; // of `order`; with a count of 0, its children are the nodes `first` and `first + 1`
};

struct tree {
    const struct mesh *mesh;
    uint32_t *order; // triangles
    LIST(struct tree_node) nodes;
};

// The mesh must outlive the tree.
struct tree tree_build(struct pool *pool, const struct mesh *mesh);

// From `start` to `start + limit · step`, thickened by `margin` along each axis.
struct segment {
    vec3 start, step, margin;
    double limit;
};

// Where the segment enters the box, or INFINITY.
double segment_enters(const struct segment *segment, vec3 low, vec3 high);

// Visits the triangles that may come within the segment, the nearer boxes first. `visit` may shorten it.
typedef void triangle_visitor(void *context, const vec3 corners[3], double *limit);
void tree_walk(const struct tree *tree, struct segment *segment, triangle_visitor *visit, void *context);

#endif
