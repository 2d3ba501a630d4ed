#include "correlator/base/box.h"

void box_add_point(struct box *box, vec3 point) {
    if (!isfinite(point.v[0] + point.v[1] + point.v[2]))
        return;
    for (int i = 0; i < 3; i++) {
        box->low.v[i] = point.v[i] < box->low.v[i] ? point.v[i] : box->low.v[i];
        box->high.v[i] = point.v[i] > box->high.v[i] ? point.v[i] : box->high.v[i];
    }
}

void box_add_points(struct box *box, const float (*points)[3], size_t count) {
    for (size_t i = 0; i < count; i++)
        box_add_point(box, vec3_from_floats(points[i]));
}

void box_add_box(struct box *box, const struct box *more) {
    box_add_point(box, more->low);
    box_add_point(box, more->high);
}

struct placed_box box_place(const struct box *box, const affine *pose) {
    if (box_is_empty(box))
        return box_of_point(affine_translation(pose));
    struct placed_box placed = {.centre = affine_apply(pose, box_centre(box))};
    for (int i = 0; i < 3; i++) {
        placed.half[i] = vec3_scale(affine_column(pose, i), (box->high.v[i] - box->low.v[i]) / 2);
        placed.radius += vec3_dot(placed.half[i], placed.half[i]);
    }
    placed.radius = sqrt(placed.radius);
    return placed;
}

static double wider(double gap, const struct placed_box *a, const struct placed_box *b, vec3 axis) {
    double apart = fabs(vec3_dot(vec3_sub(a->centre, b->centre), axis));
    for (int i = 0; i < 3; i++)
        apart -= fabs(vec3_dot(a->half[i], axis)) + fabs(vec3_dot(b->half[i], axis));
    return apart > 0 ? fmax(gap, apart / vec3_length(axis)) : gap;
}

double box_gap(const struct placed_box *a, const struct placed_box *b, double limit) {
    vec3 between = vec3_sub(a->centre, b->centre);
    double reach = a->radius + b->radius + limit;
    if (vec3_dot(between, between) > reach * reach)
        return INFINITY;
    double gap = wider(0, a, b, between); // also parts flat boxes and points, which lack some axes
    for (int i = 0; i < 3 && gap <= limit; i++) {
        gap = wider(gap, a, b, vec3_cross(a->half[i], a->half[(i + 1) % 3]));
        gap = wider(gap, a, b, vec3_cross(b->half[i], b->half[(i + 1) % 3]));
    }
    for (int i = 0; i < 9 && gap <= limit; i++)
        gap = wider(gap, a, b, vec3_cross(a->half[i / 3], b->half[i % 3]));
    return gap <= limit ? gap : INFINITY;
}
