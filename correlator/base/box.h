// Bounding boxes, and how far apart two placed ones are.
#ifndef SHIPCAP_BASE_BOX_H
#define SHIPCAP_BASE_BOX_H

#include <stddef.h>

#include "correlator/base/affine.h"

struct box {
    vec3 low, high;
};

#define BOX_EMPTY ((struct box){{{INFINITY, INFINITY, INFINITY}}, {{-INFINITY, -INFINITY, -INFINITY}}})

static inline bool box_is_empty(const struct box *box) {
    return box->low.v[0] > box->high.v[0];
}

static inline vec3 box_centre(const struct box *box) {
    return vec3_scale(vec3_add(box->low, box->high), 0.5);
}

static inline double box_diagonal(const struct box *box) {
    return box_is_empty(box) ? 0 : vec3_distance(box->low, box->high);
}

// Points that are not finite are left out.
void box_add_point(struct box *box, vec3 point);
void box_add_points(struct box *box, const float (*points)[3], size_t count);
void box_add_box(struct box *box, const struct box *more);

// A box after an affine map.
struct placed_box {
    vec3 centre, half[3];
    double radius;
};

struct placed_box box_place(const struct box *box, const affine *pose);
// The widest gap along the 15 separating axes (Gottschalk, Lin and Manocha, "OBBTree", 1996): 0 if the
// boxes meet, and otherwise at most their distance. Any gap beyond `limit` may come out as INFINITY.
double box_gap(const struct placed_box *a, const struct placed_box *b, double limit);

static inline struct placed_box box_of_point(vec3 point) {
    return (struct placed_box){.centre = point};
}

#endif
