// Touching the ship does not make a part its own. These checks come last, when the whole ship is known.
#include "correlator/sight/neighbours.h"
#include "correlator/sight/steps.h"

// A mesh must be this many times the size of a part to carry it, or merely larger if the instance is one too
// many.
#define HOST_SIZE 2.5
#define SAMPLES 3

static struct placed_box track_box(const struct shape *shape, const struct track *track) {
    return box_place(&shape->box, &track->pose.map);
}

static bool has_surplus(const struct shape *shape) {
    return shape->tracks.count > (shape->declared ? shape->declared : 1);
}

// From the nearest steady part that is larger than `size`, other than `except`.
static double gap_to_hull(const struct survey *survey, const struct placed_box *box, double size,
                          const struct track *except) {
    double gap = INFINITY;
    for (size_t s = 0; s < survey->shape_count; s++) {
        const struct shape *shape = &survey->shapes[s];
        for (size_t t = 0; t < shape->tracks.count && shape->size > size; t++)
            if (&shape->tracks.items[t] != except && shape->tracks.items[t].motion == MOTION_STEADY) {
                struct placed_box other = track_box(shape, &shape->tracks.items[t]);
                gap = fmin(gap, box_gap(box, &other, gap));
            }
    }
    return gap;
}

// ---- Parts that stand on another ship

// Members from different frames, spread over the track.
static size_t sample_members(const struct survey *survey, const struct track *track,
                             const struct observation *samples[SAMPLES]) {
    size_t count = 0;
    for (size_t k = 0; k < SAMPLES; k++) {
        const struct observation *member =
            track_member(survey, track, k * (track->members.count - 1) / (SAMPLES - 1));
        if (!count || observation_frame(survey, member) != observation_frame(survey, samples[count - 1]))
            samples[count++] = member;
    }
    return count;
}

static struct pose seat_on(const struct neighbour *host, const struct observation *member, vec3 hinge) {
    struct pose seat = {affine_relative(&host->local.map, &member->local.map), 0,
                        host->local.shift_error + member->local.shift_error};
    vec3 point = affine_apply(&seat.map, hinge);
    for (int i = 0; i < 3; i++)
        seat.map.m[i][3] = point.v[i];
    seat.shift_error += host->local.angle_error * vec3_length(point);
    return seat;
}

// Whether the part keeps its seat on the host in every sample; `drifts` if the host moves against the ship.
static bool rides_on(struct survey *survey, const struct track *track, const struct neighbour *host,
                     const struct observation *const *samples, size_t count, bool *drifts) {
    struct pose seat = seat_on(host, samples[0], track->hinge);
    *drifts = false;
    for (size_t k = 1; k < count; k++) {
        const struct neighbour_list *later = neighbours_of(survey, samples[k]->sighting);
        const struct neighbour *again = NULL;
        for (size_t i = 0; i < later->count && !again; i++) {
            if (later->items[i].geometry != host->geometry)
                continue;
            struct pose now = seat_on(&later->items[i], samples[k], track->hinge);
            again = origins_agree(survey, &seat, &now) ? &later->items[i] : NULL;
        }
        if (!again)
            return false;
        *drifts |= !origins_agree(survey, &host->local, &again->local);
    }
    return true;
}

// A mounted part nearly always shares an axis with its hull, and a rock that drifts by does not.
static bool shares_axis(const affine *a, const affine *b) {
    for (int i = 0; i < 9; i++)
        if (vec3_length(vec3_cross(vec3_unit(affine_column(a, i / 3)), vec3_unit(affine_column(b, i % 3)))) <
            2e-3)
            return true;
    return false;
}

// The host holds station with the ship, so only the lie of the two can say whose the part is.
static bool could_be_hosts(const struct survey *survey, const struct shape *shape,
                           const struct observation *member, const struct neighbour *host, double host_gap,
                           double own_gap) {
    struct placed_box middle = box_of_point(host->box.centre);
    if (gap_to_hull(survey, &middle, shape->size, NULL) == 0)
        return false; // two ships cannot lie in one another: this is a part that the ship file lacks
    if (shares_axis(&member->local.map, &AFFINE_IDENTITY) &&
        !shares_axis(&member->local.map, &host->local.map))
        return false;
    return host_gap <= own_gap + (has_surplus(shape) ? survey->tight : -survey->tight);
}

static void check_hosts(struct survey *survey, const struct shape *shape, struct track *track) {
    const struct observation *samples[SAMPLES];
    size_t count = sample_members(survey, track, samples);
    struct placed_box box = box_place(&shape->box, &samples[0]->local.map);
    double own_gap = gap_to_hull(survey, &box, shape->size, track);
    if (track->motion == MOTION_STEADY && !has_surplus(shape) &&
        (shape->large || (shape->tracks.count == 1 && own_gap < survey->tight)))
        return;
    const struct neighbour_list *neighbours = neighbours_of(survey, samples[0]->sighting);
    for (size_t i = 0; i < neighbours->count && !track->foreign; i++) {
        const struct neighbour *host = &neighbours->items[i];
        double gap = host->box.radius > (has_surplus(shape) ? 1 : HOST_SIZE) * box.radius
                         ? box_gap(&box, &host->box, survey->reach)
                         : INFINITY;
        bool drifts;
        if (gap == INFINITY || !rides_on(survey, track, host, samples, count, &drifts))
            continue;
        const struct geometry *geometry = &survey->recording->geometries.items[host->geometry];
        track->foreign = drifts;
        if (!drifts && could_be_hosts(survey, shape, samples[0], host, gap, own_gap))
            track->doubt = pool_format(
                survey->pool,
                "one draw of it stands on a mesh that is not in the ship file (0x%08X, %u vertices), which "
                "may be "
                "another ship; capture while the two move apart, or add that mesh if it is this ship's",
                geometry->address, geometry->vertices);
    }
}

// ---- Parts that move

// A barrel elevates on a turret that turns.
static bool is_hinged_to(const struct survey *survey, const struct shape *shape, const struct track *track,
                         const struct track *parent) {
    struct pool *pool = pool_create();
    struct map in_sighting = {0};
    for (size_t i = 0; i < parent->members.count; i++)
        map_put(pool, &in_sighting, track_member(survey, parent, i)->sighting, i);
    LIST(struct pose) poses = {0};
    bool rigid = true;
    for (size_t i = 0; i < track->members.count; i++) {
        const struct pose *own = &track_member(survey, track, i)->local;
        size_t k = map_get(&in_sighting, track_member(survey, track, i)->sighting);
        if (k == NONE)
            continue;
        const struct pose *base = &track_member(survey, parent, k)->local;
        LIST_ADD(pool, poses,
                 (struct pose){affine_relative(&base->map, &own->map), base->angle_error + own->angle_error,
                               base->shift_error + own->shift_error});
        rigid &= poses_agree(survey, &poses.items[0], &poses.items[poses.count - 1]);
    }
    struct track scratch = {0};
    bool hinged =
        poses.count > 1 && (rigid || motion_fit_hinge(survey, shape, poses.items, poses.count, &scratch));
    pool_destroy(pool);
    return hinged;
}

static bool has_parent(const struct survey *survey, const struct shape *shape, const struct track *track) {
    struct placed_box box = track_box(shape, track);
    for (size_t s = 0; s < survey->shape_count; s++)
        for (size_t t = 0; t < survey->shapes[s].tracks.count; t++) {
            const struct track *parent = &survey->shapes[s].tracks.items[t];
            struct placed_box other = track_box(&survey->shapes[s], parent);
            if ((parent->motion == MOTION_TURNING || parent->motion == MOTION_SLIDING) &&
                track_is_placed(parent) && box_gap(&box, &other, survey->reach) != INFINITY &&
                is_hinged_to(survey, shape, track, parent))
                return true;
        }
    return false;
}

// On two hinges, as a gun that trains and elevates, no point holds still; but turning accounts for all the
// way that it moves, which it does not for a ship that drifts by.
static bool swivels(const struct survey *survey, const struct shape *shape, const struct track *track) {
    double turn = 0;
    for (size_t i = 0; i < track->members.count; i++)
        turn = fmax(turn, affine_basis_gap(&track_member(survey, track, i)->local.map, &track->pose.map));
    struct placed_box box = track_box(shape, track);
    return track->motion == MOTION_WANDERING && track->poses >= 3 && turn >= CLEAR_TURN &&
           track->spread <= 2 * turn * shape->size &&
           gap_to_hull(survey, &box, shape->size, track) <= survey->reach;
}

static void check_motion(const struct survey *survey, const struct shape *shape, struct track *track) {
    struct placed_box box = track_box(shape, track);
    bool promised = shape->articulated && !has_surplus(shape);
    if (track->motion != MOTION_STEADY && track->motion != MOTION_TURNING &&
        track->motion != MOTION_SLIDING &&
        (promised || swivels(survey, shape, track) || has_parent(survey, shape, track)))
        track->motion = MOTION_CARRIED;
    if (track->motion == MOTION_DISPUTED)
        track->doubt = pool_format(
            survey->pool,
            "its %zu observations disagree by up to %.4g units, and no pose has a majority; capture more "
            "frames, "
            "with every instance in view, or give the part `count` or `articulated` in the ship file",
            track->members.count, track->spread);
    else if (track->motion == MOTION_WANDERING ||
             (track->motion == MOTION_SLIDING && !promised &&
              gap_to_hull(survey, &box, 0, track) > (shape->large ? survey->tight : survey->reach)))
        track->doubt = pool_format(
            survey->pool,
            "one draw of it moves %.4g units against the ship, about no pivot, so it may be another ship's; "
            "capture the ship alone, or mark the part `articulated`",
            track->spread);
}

// ---- Instances of one part

static bool fill_one_space(const struct shape *shape, const struct track *a, const struct track *b) {
    affine apart = affine_relative(&a->pose.map, &b->pose.map);
    vec3 shift = vec3_sub(affine_apply(&apart, box_centre(&shape->box)), box_centre(&shape->box));
    for (int i = 0; i < 3; i++)
        if (fabs(shift.v[i]) > (shape->box.high.v[i] - shape->box.low.v[i]) / 2)
            return false;
    return affine_basis_gap(&apart, &AFFINE_IDENTITY) < 0.2;
}

// A pass with last frame's matrices, where nothing marks it off, draws a part again nearly in its place.
static void check_echo(const struct survey *survey, const struct shape *shape, struct track *a,
                       struct track *b) {
    bool one_hinge = a->motion == MOTION_TURNING && b->motion == MOTION_TURNING &&
                     vec3_distance(a->pivot, b->pivot) <= survey->tolerance;
    if (!track_is_placed(a) || !track_is_placed(b) || !fill_one_space(shape, a, b))
        return;
    size_t a_votes = a->motion == MOTION_STEADY ? a->members.count : 0,
           b_votes = b->motion == MOTION_STEADY ? b->members.count : 0;
    if (one_hinge || a_votes > 2 * b_votes)
        b->foreign = true;
    else if (b_votes > 2 * a_votes)
        a->foreign = true;
    else
        a->doubt = b->doubt =
            "it is drawn twice in nearly one place, as by two cameras, and nothing shows which is the "
            "ship's; a binary capture has the render state that does";
}

// A sister ship of which only a small part or two are drawn has no sighting of its own. Those parts then
// look like further instances that stand clear of the hull, and that the other sightings lack.
static void check_strays(const struct survey *survey, struct shape *shape) {
    size_t most = 0;
    for (size_t t = 0; t < shape->tracks.count; t++)
        most = shape->tracks.items[t].members.count > most ? shape->tracks.items[t].members.count : most;
    for (size_t t = 0; t < shape->tracks.count && shape->tracks.count > shape->declared; t++) {
        struct track *track = &shape->tracks.items[t];
        struct placed_box box = track_box(shape, track);
        if (track_is_placed(track) && 2 * track->members.count <= most &&
            gap_to_hull(survey, &box, shape->size, track) > survey->tight)
            track->doubt =
                "one instance stands clear of the hull and few sightings have it, so it may be a sister "
                "ship's; capture the ship alone, or give the part a `count`";
    }
}

static void check_count(const struct survey *survey, struct shape *shape) {
    size_t placed = 0;
    for (size_t t = 0; t < shape->tracks.count; t++)
        placed += track_is_placed(&shape->tracks.items[t]);
    for (size_t t = 0; t < shape->tracks.count && shape->capped && placed > shape->declared; t++) {
        struct track *track = &shape->tracks.items[t];
        size_t as_good = 0; // counting itself
        for (size_t k = 0; k < shape->tracks.count; k++)
            as_good += !shape->tracks.items[k].foreign &&
                       2 * shape->tracks.items[k].members.count >= track->members.count;
        if (as_good > shape->declared && track_is_placed(track))
            track->doubt = pool_format(survey->pool,
                                       "%zu instances touch the ship, but the ship file has %zu; capture the "
                                       "ship alone, or correct `count`",
                                       placed, shape->declared);
    }
}

void tracks_vet(struct survey *survey) {
    for (size_t s = 0; s < survey->shape_count; s++)
        for (size_t t = 0; t < survey->shapes[s].tracks.count; t++)
            check_hosts(survey, &survey->shapes[s], &survey->shapes[s].tracks.items[t]);
    for (size_t s = 0; s < survey->shape_count; s++) {
        struct shape *shape = &survey->shapes[s];
        struct track *tracks = shape->tracks.items;
        for (size_t t = 0; t < shape->tracks.count; t++)
            if (track_is_placed(&tracks[t]))
                check_motion(survey, shape, &tracks[t]);
        for (size_t t = 0; t < shape->tracks.count && shape->tracks.count > shape->declared; t++)
            for (size_t k = t + 1; k < shape->tracks.count; k++)
                check_echo(survey, shape, &tracks[t], &tracks[k]);
        if (survey_ship_count(survey) > 1)
            check_strays(survey, shape);
        check_count(survey, shape);
    }
}
