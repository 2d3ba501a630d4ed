#include "tools/view/flight/probe.h"

// Walls along which one step may slide; a corner of three stops it.
#define MOST_SLIDES 4

struct box probe_bounds(const struct probe *probe) {
    const struct box *extent = &probe->cells->extent;
    vec3 room = vec3_scale((vec3){{1, 1, 1}}, box_diagonal(extent) + BOOM_LENGTH * probe->scale);
    return (struct box){vec3_sub(extent->low, room), vec3_add(extent->high, room)};
}

double probe_room(const struct probe *probe, vec3 way) {
    struct box bounds = probe_bounds(probe);
    double distance = INFINITY;
    for (int i = 0; i < 3; i++)
        if (way.v[i] != 0)
            distance = fmin(
                distance, ((way.v[i] > 0 ? bounds.high : bounds.low).v[i] - probe->position.v[i]) / way.v[i]);
    return fmax(distance, PROBE_RADIUS * probe->scale);
}

vec3 probe_sight(const struct probe *probe) {
    return (vec3){{sin(probe->heading) * cos(probe->pitch), sin(probe->pitch),
                   cos(probe->heading) * cos(probe->pitch)}};
}

vec3 probe_right(const struct probe *probe) {
    return (vec3){{cos(probe->heading), 0, -sin(probe->heading)}};
}

void probe_turn(struct probe *probe, double heading, double pitch) {
    probe->heading = remainder(probe->heading + heading, 360 / DEGREES);
    probe->pitch = fmax(-STEEPEST_PITCH, fmin(STEEPEST_PITCH, probe->pitch + pitch));
}

static double gap_to_cell(const struct probe *probe, size_t cell, double limit) {
    struct placed_box point = box_of_point(probe->position);
    return box_gap(&point, &probe->cells->list.items[cell].box, limit);
}

// Only leaving the current cell changes it. Of those that the probe is then in, the smallest says most.
static void update_cell(struct probe *probe) {
    double margin = CELL_MARGIN * probe->scale;
    if (probe->cell != NONE && gap_to_cell(probe, probe->cell, 2 * margin) != INFINITY)
        return;
    const struct cell *cells = probe->cells->list.items;
    probe->cell = NONE;
    for (size_t i = 0; i < probe->cells->list.count; i++)
        if (gap_to_cell(probe, i, margin) != INFINITY &&
            (probe->cell == NONE || cells[i].box.radius < cells[probe->cell].box.radius))
            probe->cell = i;
}

static vec3 clamp_to(const struct box *box, vec3 point) {
    for (int i = 0; i < 3; i++)
        point.v[i] = fmax(box->low.v[i], fmin(box->high.v[i], point.v[i]));
    return point;
}

static double pitch_of(vec3 way) {
    return atan2(way.v[1], hypot(way.v[0], way.v[2]));
}

static struct probe seat(const struct cells *cells, double scale, vec3 position, vec3 target) {
    struct probe probe = {cells, scale, .cell = NONE};
    struct box bounds = probe_bounds(&probe);
    probe.position = clamp_to(&bounds, position);
    if (!cells_admit(cells, probe.position, PROBE_RADIUS * scale) || cells_enclose(cells, probe.position))
        probe.position.v[1] = cells->extent.high.v[1] + BOOM_LIFT * scale;
    vec3 towards = vec3_sub(target, probe.position);
    probe_turn(&probe, atan2(towards.v[0], towards.v[2]), pitch_of(towards));
    probe.boom = chase_boom(&probe);
    update_cell(&probe);
    return probe;
}

struct probe probe_create(const struct cells *cells, double scale, vec3 position) {
    return seat(cells, scale, position, box_centre(&cells->extent));
}

struct probe probe_facing(const struct cells *cells, double scale, vec3 eye, vec3 target, double heading) {
    struct probe probe = {cells, scale, .cell = NONE};
    struct box bounds = probe_bounds(&probe);
    probe_turn(&probe, heading, pitch_of(vec3_sub(target, eye)));
    double distance = vec3_distance(eye, target);
    probe.position = clamp_to(&bounds, target);
    vec3 back = vec3_scale(probe_sight(&probe), -1);
    distance = fmin(distance, probe_room(&probe, back));
    return seat(cells, scale, vec3_add(probe.position, vec3_scale(back, distance)), target);
}

// What is left of a step along the last wall, or along its seam with an earlier one that it would run into.
static vec3 slide(vec3 step, const vec3 *walls, size_t count) {
    vec3 last = walls[count - 1], along = vec3_sub(step, vec3_scale(last, vec3_dot(step, last)));
    for (size_t i = 0; i + 1 < count; i++) {
        vec3 seam = vec3_unit(vec3_cross(walls[i], last));
        if (vec3_dot(along, walls[i]) < -1e-9 * vec3_length(step))
            return vec3_scale(seam, vec3_dot(step, seam));
    }
    return along;
}

void probe_move(struct probe *probe, vec3 step) {
    struct box bounds = probe_bounds(probe);
    vec3 walls[MOST_SLIDES];
    for (size_t count = 0; count < MOST_SLIDES && vec3_length(step) > 1e-9 * probe->scale;) {
        step = vec3_sub(clamp_to(&bounds, vec3_add(probe->position, step)), probe->position);
        struct wall_hit hit =
            cells_sweep(probe->cells, probe->cell, probe->position, step, PROBE_RADIUS * probe->scale);
        probe->position = vec3_add(probe->position, vec3_scale(step, hit.fraction));
        if (hit.cell == NONE)
            break;
        walls[count++] = hit.normal;
        step = slide(vec3_scale(step, 1 - hit.fraction), walls, count);
    }
    update_cell(probe);
}
