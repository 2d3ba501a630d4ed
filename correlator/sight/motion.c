// What the observations of one instance say together: one pose, a hinge, a slide, or nothing.
#include "correlator/sight/steps.h"

// In sizes of the part: how far from its box a hinge may lie; the second needs three poses and a clear turn.
#define NEAR_HINGE 0.25
#define FAR_HINGE 3.0

static size_t count_distinct(const struct survey *survey, const struct pose *poses, size_t count,
                             size_t enough) {
    struct pool *pool = pool_create();
    index_list distinct = {0};
    for (size_t i = 0; i < count && distinct.count < enough; i++) {
        size_t k = 0;
        while (k < distinct.count && !poses_agree(survey, &poses[distinct.items[k]], &poses[i]))
            k++;
        if (k == distinct.count)
            LIST_ADD(pool, distinct, i);
    }
    pool_destroy(pool);
    return distinct.count;
}

// The direction has no sign of its own, so its largest component is made positive.
static vec3 canonical_direction(vec3 direction) {
    int largest = 0;
    for (int i = 1; i < 3; i++)
        largest = fabs(direction.v[i]) > fabs(direction.v[largest]) ? i : largest;
    return vec3_scale(vec3_unit(direction), direction.v[largest] < 0 ? -1 : 1);
}

// Least squares for (B_i - B_0) p + (t_i - t_0) = 0, as the map p -> N p + r.
static affine normal_equations(const struct pose *poses, size_t count) {
    affine normal = {0};
    for (size_t i = 1; i < count; i++)
        for (int k = 0; k < 3; k++)
            for (int a = 0; a < 3; a++)
                for (int b = 0; b < 4; b++)
                    normal.m[a][b] += (poses[i].map.m[k][a] - poses[0].map.m[k][a]) *
                                      (poses[i].map.m[k][b] - poses[0].map.m[k][b]);
    return normal;
}

// The direction of the mesh that no pose changes, if there is just one.
static bool find_axis(const affine *normal, double noise, vec3 *axis) {
    double trace = normal->m[0][0] + normal->m[1][1] + normal->m[2][2];
    *axis = (vec3){{0}};
    for (int i = 0; i < 3; i++) {
        vec3 candidate = vec3_cross(affine_row(normal, i), affine_row(normal, (i + 1) % 3));
        *axis = vec3_length(candidate) > vec3_length(*axis) ? candidate : *axis;
    }
    if (!(vec3_length(*axis) > 0.01 * trace * trace))
        return false;
    *axis = vec3_unit(*axis);
    return vec3_dot(*axis, affine_turn(normal, *axis)) <= 1e-6 * trace + noise;
}

bool motion_fit_hinge(const struct survey *survey, const struct shape *shape, const struct pose *poses,
                      size_t count, struct track *track) {
    double turn = 0, angle_error = 0, shift_error = 0;
    bool turns = false, origin_holds = true;
    for (size_t i = 0; i < count; i++) {
        turns |= !bases_agree(&poses[0], &poses[i]);
        origin_holds &= origins_agree(survey, &poses[0], &poses[i]);
        turn = fmax(turn, affine_basis_gap(&poses[0].map, &poses[i].map));
        angle_error = fmax(angle_error, poses[i].angle_error);
        shift_error = fmax(shift_error, poses[i].shift_error);
    }
    if (!turns)
        return false;
    affine normal = normal_equations(poses, count);
    double trace = normal.m[0][0] + normal.m[1][1] + normal.m[2][2];
    vec3 axis, hinge = {{0}};
    bool has_axis = find_axis(&normal, 4 * (double)count * angle_error * angle_error, &axis);
    if (!origin_holds) {
        // Every point of an axis holds still: take the one nearest the mesh's origin.
        for (int i = 0; i < 9 && has_axis; i++)
            normal.m[i / 3][i % 3] += trace * axis.v[i / 3] * axis.v[i % 3];
        affine solution = affine_inverse(&normal);
        hinge = affine_translation(&solution);
    }
    vec3 pivot = affine_apply(&poses[0].map, hinge);
    double slack = survey->tolerance + 2 * (shift_error + angle_error * vec3_length(hinge));
    for (size_t i = 0; i < count; i++)
        if (!(vec3_distance(affine_apply(&poses[i].map, hinge), pivot) <= slack))
            return false;

    vec3 centre = box_centre(&shape->box);
    vec3 nearest =
        has_axis ? vec3_add(hinge, vec3_scale(axis, vec3_dot(axis, vec3_sub(centre, hinge)))) : hinge;
    struct placed_box point = box_of_point(nearest), box = box_place(&shape->box, &AFFINE_IDENTITY);
    bool proven = turn >= CLEAR_TURN && count_distinct(survey, poses, count, 3) == 3;
    if (!origin_holds && box_gap(&point, &box, (proven ? FAR_HINGE : NEAR_HINGE) * shape->size) == INFINITY)
        return false;

    track->hinge = hinge;
    track->turn = turn;
    track->pivot = pivot;
    track->axis = canonical_direction(affine_turn(&poses[0].map, axis));
    // A slight turn magnifies the errors. The origin itself is known to hold only within the tolerance.
    track->has_pivot = (shift_error + survey->tolerance / 50) / turn <= 4 * survey->tolerance ||
                       (origin_holds && turn >= CLEAR_TURN / 2);
    track->has_axis = has_axis && angle_error / turn <= 0.01;
    return true;
}

// The median of each element, over the poses that agree with `model` and are not much coarser than the best.
static struct pose fuse(struct pool *pool, const struct survey *survey, const struct pose *poses,
                        size_t count, const struct pose *model) {
    struct pose fused = *model;
    for (size_t i = 0; i < count; i++)
        if (poses[i].shift_error < fused.shift_error && poses_agree(survey, &poses[i], model))
            fused = poses[i];
    index_list chosen = {0};
    for (size_t i = 0; i < count; i++)
        if (poses[i].shift_error <= 4 * fused.shift_error && poses_agree(survey, &poses[i], model))
            LIST_ADD(pool, chosen, i);
    double *values = POOL_NEW(pool, double, chosen.count);
    for (int e = 0; e < 12; e++) {
        for (size_t i = 0; i < chosen.count; i++)
            values[i] = poses[chosen.items[i]].map.m[e / 4][e % 4];
        sort_items(values, chosen.count, sizeof *values, compare_doubles);
        fused.map.m[e / 4][e % 4] = (values[(chosen.count - 1) / 2] + values[chosen.count / 2]) / 2;
    }
    return fused;
}

// Boyer and Moore's vote: the pose that has a majority, if any has.
static const struct pose *likeliest(const struct survey *survey, const struct pose *poses, size_t count) {
    const struct pose *leader = poses;
    for (size_t i = 0, lead = 0; i < count; i++) {
        leader = lead ? leader : &poses[i];
        lead = poses_agree(survey, leader, &poses[i]) ? lead + 1 : lead - 1;
    }
    return leader;
}

static void settle(struct pool *pool, const struct survey *survey, const struct pose *poses, size_t count,
                   const struct pose *model, struct track *track) {
    track->pose = fuse(pool, survey, poses, count, model);
    for (size_t i = 0; i < count; i++) {
        double distance = affine_shift(&poses[i].map, &track->pose.map);
        bool agrees = poses_agree(survey, &poses[i], model);
        double *largest = agrees ? &track->spread : &track->outlier_distance;
        *largest = fmax(*largest, distance);
        track->outliers += !agrees;
    }
}

// Ships of a class may differ, and captures may; a part slides only if one ship shows it in two places.
static bool changes_within_capture(struct pool *pool, const struct survey *survey,
                                   const struct track *track) {
    struct pose *poses = POOL_NEW(pool, struct pose, track->members.count);
    size_t ships = survey_ship_count(survey), at_once = 1;
    for (size_t v = 0; v < survey->views.count && at_once < ships; v++) {
        size_t count = 0;
        for (size_t i = 0; i < track->members.count; i++)
            if (track_member(survey, track, i)->view == v)
                poses[count++] = track_member(survey, track, i)->local;
        count = count_distinct(survey, poses, count, ships);
        at_once = count > at_once ? count : at_once;
    }
    for (size_t source = 0; source < survey->recording->sources.count; source++) {
        size_t count = 0;
        for (size_t i = 0; i < track->members.count; i++)
            if (survey->recording->draws.items[track_member(survey, track, i)->draw].source == source)
                poses[count++] = track_member(survey, track, i)->local;
        if (count_distinct(survey, poses, count, at_once + 1) > at_once)
            return true;
    }
    return false;
}

static enum motion classify_mover(struct pool *pool, const struct survey *survey, const struct pose *poses,
                                  size_t count, struct track *track) {
    vec3 start = affine_translation(&poses[0].map), travel = {{0}};
    bool turns = false, straight = true;
    for (size_t i = 0; i < count; i++) {
        vec3 move = vec3_sub(affine_translation(&poses[i].map), start);
        travel = vec3_length(move) > vec3_length(travel) ? move : travel;
        turns |= !bases_agree(&poses[0], &poses[i]);
    }
    track->spread = vec3_length(travel);
    track->poses = count_distinct(survey, poses, count, 3);
    track->slide = canonical_direction(travel);
    for (size_t i = 0; i < count; i++)
        straight &=
            vec3_length(vec3_cross(vec3_sub(affine_translation(&poses[i].map), start), track->slide)) <=
            survey->tolerance + poses[0].shift_error + poses[i].shift_error;
    if ((track->stitched && (!straight || track->poses < 3)) || !changes_within_capture(pool, survey, track))
        return MOTION_DISPUTED;
    track->has_slide = straight && !turns;
    return turns ? MOTION_WANDERING : MOTION_SLIDING;
}

// Moving parts are all reported from the fullest sighting that has them, so that they fit one another.
static size_t fullest_member(const struct survey *survey, const struct track *track) {
    size_t best = 0;
    for (size_t i = 1; i < track->members.count; i++) {
        size_t here = track_member(survey, track, i)->sighting,
               there = track_member(survey, track, best)->sighting;
        int order = ORDER(survey->sightings.items[here].members, survey->sightings.items[there].members);
        best = order > 0 || (!order && here < there) ? i : best;
    }
    return best;
}

void motion_classify(const struct survey *survey, const struct shape *shape, struct track *track) {
    struct pool *pool = pool_create();
    size_t count = track->members.count, first = fullest_member(survey, track), agreeing = 0;
    struct pose *poses = POOL_NEW(pool, struct pose, count);
    for (size_t i = 0; i < count; i++)
        poses[i] = track_member(survey, track, (first + i) % count)->local;
    const struct pose *model = likeliest(survey, poses, count);
    for (size_t i = 0; i < count; i++)
        agreeing += poses_agree(survey, model, &poses[i]);

    track->pose = poses[0];
    if (agreeing < count && motion_fit_hinge(survey, shape, poses, count, track)) {
        track->motion = MOTION_TURNING;
        for (size_t i = 0; i < count; i++)
            track->spread =
                fmax(track->spread, vec3_distance(affine_apply(&poses[i].map, track->hinge), track->pivot));
    } else if (2 * agreeing > count) {
        track->motion = MOTION_STEADY;
        settle(pool, survey, poses, count, model, track);
    } else {
        track->motion = classify_mover(pool, survey, poses, count, track);
    }
    pool_destroy(pool);
}
