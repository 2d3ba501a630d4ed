// Follows each instance from sighting to sighting. Two draws in one sighting are two instances; draws in
// different sightings are one instance if they stand in one place, or nearly.
#include "correlator/sight/steps.h"

// How far, in sizes of the part, its middle may move between sightings and be followed.
#define STEP 1.25

struct member {
    size_t observation, sighting;
    size_t company; // draws of this shape in the sighting
    vec3 centre;
};

// What the tracker keeps beside each track.
struct trail {
    size_t sighting; // the last to add to it
    vec3 centre;
};

struct tracker {
    struct pool *pool;
    struct survey *survey;
    struct shape *shape;
    LIST(struct trail) trails;
    bool in_company; // some sighting has the shape twice
};

static const struct observation *observation_of(const struct tracker *tracker, const struct member *member) {
    return &tracker->survey->observations.items[member->observation];
}

static bool are_alike(const struct observation *a, const struct observation *b) {
    return a->flipped == b->flipped && affine_is_mirror(&a->local.map) == affine_is_mirror(&b->local.map);
}

static void extend(struct tracker *tracker, size_t track, struct member *member) {
    LIST_ADD(tracker->survey->pool, tracker->shape->tracks.items[track].members, member->observation);
    tracker->trails.items[track] = (struct trail){member->sighting, member->centre};
    member->observation = NONE;
}

// The new instance takes over what others have of it: they followed it by mistake while their own was culled.
static void start_track(struct tracker *tracker, struct member *member) {
    struct survey *survey = tracker->survey;
    struct track fresh = {0};
    for (size_t t = 0; t < tracker->shape->tracks.count; t++) {
        struct track *track = &tracker->shape->tracks.items[t];
        if (vec3_distance(tracker->trails.items[t].centre, member->centre) > 2 * STEP * tracker->shape->size)
            continue;
        size_t kept = 0;
        for (size_t i = 0; i < track->members.count; i++)
            if ((kept || i + 1 < track->members.count) &&
                poses_agree(survey, &track_member(survey, track, i)->local,
                            &observation_of(tracker, member)->local))
                LIST_ADD(survey->pool, fresh.members, track->members.items[i]);
            else
                track->members.items[kept++] = track->members.items[i];
        track->members.count = kept;
    }
    LIST_ADD(survey->pool, tracker->shape->tracks, fresh);
    LIST_ADD(tracker->pool, tracker->trails, (struct trail){0});
    extend(tracker, tracker->trails.count - 1, member);
}

static size_t track_in_place(const struct tracker *tracker, const struct member *member, bool same_basis) {
    const struct survey *survey = tracker->survey;
    const struct observation *seen = observation_of(tracker, member);
    size_t best = NONE;
    double least = INFINITY, range = 2 * STEP * tracker->shape->size + survey->tolerance;
    for (size_t t = 0; t < tracker->trails.count; t++) {
        vec3 apart = vec3_sub(tracker->trails.items[t].centre, member->centre);
        if (vec3_dot(apart, apart) > range * range && same_basis)
            continue;
        const struct track *track = &tracker->shape->tracks.items[t];
        const struct observation *first = track_member(survey, track, 0);
        const struct observation *last = track_member(survey, track, track->members.count - 1);
        bool taken = tracker->trails.items[t].sighting == member->sighting;
        if (same_basis && (poses_agree(survey, &last->local, &seen->local) ||
                           (!taken && poses_agree(survey, &first->local, &seen->local))))
            return t;
        if (!same_basis && !taken && origins_agree(survey, &last->local, &seen->local) &&
            are_alike(last, seen) && affine_basis_gap(&last->local.map, &seen->local.map) < least) {
            least = affine_basis_gap(&last->local.map, &seen->local.map);
            best = t;
        }
    }
    return best;
}

struct step {
    double length;
    size_t member, track;
};

static int compare_steps(const void *first, const void *second) {
    const struct step *a = first, *b = second;
    return a->length != b->length   ? ORDER(a->length, b->length)
           : a->member != b->member ? ORDER(a->member, b->member)
                                    : ORDER(a->track, b->track);
}

static void follow_moves(struct tracker *tracker, struct member *members, size_t count) {
    LIST(struct step) steps = {0};
    for (size_t m = 0; m < count; m++)
        for (size_t t = 0; t < tracker->trails.count && members[m].observation != NONE; t++) {
            double length = vec3_distance(tracker->trails.items[t].centre, members[m].centre);
            if (length <= STEP * tracker->shape->size &&
                are_alike(track_member(tracker->survey, &tracker->shape->tracks.items[t], 0),
                          observation_of(tracker, &members[m])))
                LIST_ADD(tracker->pool, steps, (struct step){length, m, t});
        }
    LIST_SORT(steps, compare_steps);
    for (size_t i = 0; i < steps.count; i++) {
        struct member *member = &members[steps.items[i].member];
        if (member->observation != NONE &&
            tracker->trails.items[steps.items[i].track].sighting != member->sighting)
            extend(tracker, steps.items[i].track, member);
    }
    pool_release(steps.items);
}

static void extend_in_place(struct tracker *tracker, struct member *member, bool same_basis) {
    size_t track = member->observation != NONE ? track_in_place(tracker, member, same_basis) : NONE;
    if (track != NONE)
        extend(tracker, track, member);
}

static void follow_sighting(struct tracker *tracker, struct member *members, size_t count) {
    for (int same_basis = 1; same_basis >= 0; same_basis--)
        for (size_t m = 0; m < count; m++)
            extend_in_place(tracker, &members[m], same_basis);
    follow_moves(tracker, members, count);
    for (size_t m = 0; m < count; m++) {
        extend_in_place(tracker, &members[m], true);
        if (members[m].observation != NONE)
            start_track(tracker, &members[m]);
    }
}

// ---- Parts that move far between frames

// The frame of a track that was seen in only one, or NONE.
static size_t only_frame(const struct survey *survey, const struct track *track) {
    size_t frame = observation_frame(survey, track_member(survey, track, 0));
    for (size_t i = 1; i < track->members.count; i++)
        if (observation_frame(survey, track_member(survey, track, i)) != frame)
            return NONE;
    return frame;
}

// Such as two turrets, one on each side of the keel.
static bool are_a_pair(const struct tracker *tracker, size_t a, size_t b) {
    vec3 here = tracker->trails.items[a].centre, there = tracker->trails.items[b].centre;
    there.v[0] = -there.v[0];
    return here.v[0] * there.v[0] > 0 && vec3_distance(here, there) < tracker->shape->size / 2;
}

static bool could_stitch(const struct tracker *tracker, size_t kept, size_t next) {
    const struct survey *survey = tracker->survey;
    const struct track *track = &tracker->shape->tracks.items[kept],
                       *piece = &tracker->shape->tracks.items[next];
    if (!are_alike(track_member(survey, track, 0), track_member(survey, piece, 0)))
        return false;
    if (!tracker->in_company)
        return !are_a_pair(tracker, kept, next);
    // Of a part with several instances, only what each appears in one frame of one capture.
    const struct frame *frames = survey->recording->frames.items;
    size_t frame = only_frame(survey, piece);
    for (size_t i = 0; i < track->members.count && frame != NONE; i++) {
        size_t other = observation_frame(survey, track_member(survey, track, i));
        if (other == frame || frames[other].source != frames[frame].source)
            return false;
    }
    return frame != NONE && (track->stitched || only_frame(survey, track) != NONE);
}

// Places that never appear together are no proof of several instances.
static void stitch(struct tracker *tracker) {
    struct survey *survey = tracker->survey;
    struct track *tracks = tracker->shape->tracks.items;
    size_t kept = 0, count = tracker->shape->tracks.count;
    for (size_t t = 0; t < count; t++) {
        bool surplus = kept + count - t > tracker->shape->declared;
        size_t best = NONE;
        double least = INFINITY;
        for (size_t k = 0; k < kept && surplus; k++) {
            double length = vec3_distance(tracker->trails.items[k].centre, tracker->trails.items[t].centre);
            if (length < least && could_stitch(tracker, k, t)) {
                least = length;
                best = k;
            }
        }
        tracker->trails.items[best == NONE ? kept : best] = tracker->trails.items[t];
        if (best == NONE) {
            tracks[kept++] = tracks[t];
            continue;
        }
        tracks[best].stitched = true;
        for (size_t i = 0; i < tracks[t].members.count; i++)
            LIST_ADD(survey->pool, tracks[best].members, tracks[t].members.items[i]);
    }
    tracker->shape->tracks.count = kept;
}

// The fullest sightings go first: they show which instances are distinct.
static int compare_members(const void *first, const void *second) {
    const struct member *a = first, *b = second;
    return a->company != b->company     ? ORDER(b->company, a->company)
           : a->sighting != b->sighting ? ORDER(a->sighting, b->sighting)
                                        : ORDER(a->observation, b->observation);
}

static void track_shape(struct survey *survey, struct shape *shape) {
    struct tracker tracker = {.pool = pool_create(), .survey = survey, .shape = shape};
    size_t count = shape->owned.count, *company = POOL_NEW(tracker.pool, size_t, survey->sightings.count);
    struct member *members = POOL_NEW(tracker.pool, struct member, count);
    for (size_t i = 0; i < count; i++)
        company[survey->observations.items[shape->owned.items[i]].sighting]++;
    for (size_t i = 0; i < count; i++) {
        const struct observation *seen = &survey->observations.items[shape->owned.items[i]];
        members[i] = (struct member){shape->owned.items[i], seen->sighting, company[seen->sighting],
                                     affine_apply(&seen->local.map, box_centre(&shape->box))};
    }
    sort_items(members, count, sizeof *members, compare_members);
    for (size_t t = 0; t < shape->tracks.count; t++)
        pool_release(shape->tracks.items[t].members.items);
    shape->tracks.count = 0;
    tracker.in_company = count && members[0].company > 1;
    LIST_RESERVE(tracker.pool, tracker.trails, 1);
    for (size_t i = 0; i < count; i += members[i].company)
        follow_sighting(&tracker, &members[i], members[i].company);
    stitch(&tracker);
    for (size_t t = 0; t < shape->tracks.count; t++)
        motion_classify(survey, shape, &shape->tracks.items[t]);
    shape->tracked = count;
    pool_destroy(tracker.pool);
}

void tracks_update(struct survey *survey) {
    for (size_t s = 0; s < survey->shape_count; s++)
        if (survey->shapes[s].tracked != survey->shapes[s].owned.count)
            track_shape(survey, &survey->shapes[s]);
}
