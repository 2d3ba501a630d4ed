#include "tools/view/flight/probe.h"

// The damped eye closes all but 1/e of its lag in this many seconds.
#define DAMPING 0.1

static vec3 heading_of(const struct probe *probe) {
    return (vec3){{sin(probe->heading), 0, cos(probe->heading)}};
}

vec3 chase_boom(const struct probe *probe) {
    vec3 boom = vec3_scale(heading_of(probe), -BOOM_LENGTH * cos(probe->pitch));
    boom.v[1] = BOOM_LIFT - BOOM_LENGTH * sin(probe->pitch);
    return vec3_scale(boom, probe->scale);
}

bool chase_follow(struct probe *probe, double seconds) {
    vec3 sought = chase_boom(probe), lag = vec3_scale(vec3_sub(probe->boom, sought), exp(-seconds / DAMPING));
    bool moving = vec3_length(lag) > 0.01 * probe->scale;
    probe->boom = moving ? vec3_add(sought, lag) : sought;
    // After a quick turn the lagging eye would be in front.
    double ahead =
        vec3_dot(probe->boom, heading_of(probe)) + BOOM_LENGTH * cos(STEEPEST_PITCH) * probe->scale;
    if (moving && ahead > 0)
        probe->boom = vec3_sub(probe->boom, vec3_scale(heading_of(probe), ahead));
    return moving;
}

static vec3 collide_eye(const struct probe *probe) {
    const struct cells *cells = probe->cells;
    double radius = CAMERA_RADIUS * probe->scale;
    if (cells_admit(cells, probe->position, radius))
        return vec3_add(
            probe->position,
            vec3_scale(probe->boom,
                       cells_sweep(cells, probe->cell, probe->position, probe->boom, radius).fraction));
    vec3 sought = vec3_add(probe->position, probe->boom);
    return cells_admit(cells, sought, radius) && !cells_enclose(cells, sought) ? sought : probe->position;
}

struct chase_view chase_prepare(const struct probe *probe) {
    vec3 sight = probe_sight(probe), ray = vec3_scale(sight, probe_room(probe, sight));
    struct wall_hit hit = cells_cast(probe->cells, probe->position, ray);
    struct chase_view view = {.eye = collide_eye(probe),
                              .target = vec3_add(probe->position, vec3_scale(ray, hit.fraction)),
                              .sighted = hit.cell};
    view.boom_left = vec3_distance(view.eye, probe->position);
    // The sweep stops a hair short of a wall, which must not count against the boom.
    view.first_person = probe->first_person || view.boom_left < (SHORTEST_BOOM - 1e-3) * probe->scale;
    view.eye = view.first_person ? probe->position : view.eye;
    view.forward = view.first_person ? sight : vec3_unit(vec3_sub(view.target, view.eye));
    view.right = vec3_unit(vec3_cross((vec3){{0, 1, 0}}, view.forward));
    view.right = vec3_length(view.right) > 0 ? view.right : probe_right(probe);
    view.up = vec3_cross(view.forward, view.right);
    return view;
}
