#include <string.h>

#include "correlator/sight/steps.h"

// In sizes of the largest part.
#define LARGE 0.25        // a part of the hull
#define PARTIAL_REACH 4.0 // where a part's box may be a small piece of it
#define TOLERANCE 1e-4    // the same place, allowing for the game's single precision far from its origin

// Tried when the first anchor is in doubt.
#define OTHER_ANCHORS 3

// However large the ship, two parts a unit apart are not in one place.
double survey_tolerance(double scale) {
    return fmin(TOLERANCE * scale, fmin(0.5, fmax(0.2, TOLERANCE / 8 * scale)));
}

static void size_shapes(struct survey *survey) {
    for (size_t s = 0; s < survey->shape_count; s++) {
        survey->shapes[s].size = box_diagonal(&survey->shapes[s].box);
        survey->scale = fmax(survey->scale, survey->shapes[s].size);
    }
    survey->scale = survey->scale > 0 ? survey->scale : 1;
    for (size_t s = 0; s < survey->shape_count; s++)
        survey->shapes[s].large = survey->shapes[s].size >= LARGE * survey->scale;
    survey->reach = survey->reach > 0
                        ? survey->reach
                        : (survey->partial_boxes ? PARTIAL_REACH : SURVEY_REACH) * survey->scale;
    survey->tight = fmin(survey->reach, SURVEY_TIGHT * survey->scale);
    survey->tolerance = survey_tolerance(survey->scale);
}

// Always takes the surest step that is open. False once none is.
static bool grow(struct survey *survey) {
    struct pool *pool = pool_create();
    struct claims *claims = claims_gather(pool, survey);
    bool grown = false;
    for (;; grown = true) {
        tracks_update(survey);
        if (claims_settle(claims, CLAIM_TIGHT))
            continue;
        if (sightings_from_groups(survey)) {
            grown = true;
            break;
        }
        if (!claims_settle(claims, CLAIM_LOOSE) && !claims_settle(claims, CLAIM_EXTRA) &&
            !claims_settle(claims, CLAIM_TIED))
            break;
    }
    // A ship that has grown reaches further draws, which are to be its own before they stand in for another.
    grown = grown || sightings_from_stand_ins(survey);
    if (!grown)
        claims_count_rest(claims);
    pool_destroy(pool);
    return grown;
}

static void assemble_from(struct survey *survey, size_t anchor) {
    survey->anchor = anchor;
    survey->sightings.count = survey->solids.count = 0;
    for (size_t v = 0; v < survey->views.count; v++)
        survey->views.items[v].sightings.count = 0;
    for (size_t i = 0; i < survey->observations.count; i++)
        survey->observations.items[i].sighting = NONE;
    for (size_t s = 0; s < survey->shape_count; s++) {
        struct shape *shape = &survey->shapes[s];
        shape->places = shape->owned.count = shape->tracked = shape->tracks.count = 0;
        shape->contested = shape->detached = shape->unlinked = 0;
    }
    sightings_seed(survey);
    while (grow(survey))
        ;
}

static bool has_observations(const struct shape *shape) {
    return shape->drawn > shape->unmeasured + shape->unsorted;
}

// Whether the shape was drawn only in views to which nothing links the rest of the ship.
static bool is_cut_off(const struct survey *survey, size_t s) {
    const struct shape *shape = &survey->shapes[s];
    return shape->unlinked && !shape->tracks.count && !shape->contested && !shape->detached;
}

// How ill the ship fits its anchor: the ships that it takes to explain the draws, and the shapes that move or
// have no owner.
static size_t count_misfits(const struct survey *survey) {
    size_t misfits = survey->sightings.count;
    for (size_t v = 0; v < survey->views.count; v++)
        misfits += survey->views.items[v].sightings.count ? 0 : 1;
    for (size_t s = 0; s < survey->shape_count; s++) {
        const struct shape *shape = &survey->shapes[s];
        bool moves = false;
        for (size_t t = 0; t < shape->tracks.count; t++)
            moves |= shape->tracks.items[t].motion != MOTION_STEADY || shape->tracks.items[t].outliers;
        misfits += moves + 2 * (size_t)(shape->drawn && !shape->tracks.count);
    }
    return misfits;
}

static bool suspects_anchor(const struct survey *survey) {
    // The anchor's draws were the first sightings. A later one on top of them is the ship without its anchor.
    for (size_t i = survey->shapes[survey->anchor].owned.count; i < survey->sightings.count; i++)
        if (survey->sightings.items[i].echo)
            return true;
    for (size_t s = 0; s < survey->shape_count; s++) {
        const struct shape *shape = &survey->shapes[s];
        if (shape->large && !shape->articulated && shape->contested && !shape->tracks.count)
            return true;
        for (size_t t = 0; t < shape->tracks.count && shape->large && !shape->articulated; t++)
            if (shape->tracks.items[t].motion != MOTION_STEADY || shape->tracks.items[t].outliers)
                return true;
    }
    return false;
}

// The anchor may itself turn, or stand twice on one ship. Then another gives a simpler ship.
static void reconsider_anchor(struct survey *survey) {
    size_t best = survey->anchor, fewest = count_misfits(survey);
    bool *tried = POOL_NEW(survey->pool, bool, survey->shape_count);
    tried[best] = true;
    for (int round = 0; round < OTHER_ANCHORS; round++) {
        size_t next = NONE;
        for (size_t s = 0; s < survey->shape_count; s++)
            if (!tried[s] && has_observations(&survey->shapes[s]) && shape_could_anchor(&survey->shapes[s]) &&
                (next == NONE || survey->shapes[s].size > survey->shapes[next].size))
                next = s;
        if (next == NONE)
            break;
        tried[next] = true;
        assemble_from(survey, next);
        if (count_misfits(survey) < fewest) {
            fewest = count_misfits(survey);
            best = next;
        }
    }
    if (best != survey->anchor)
        assemble_from(survey, best);
}

void survey_run(struct survey *survey, size_t favourite, size_t needed) {
    size_shapes(survey);
    for (size_t frame = 0; frame < survey->recording->frames.count; frame++)
        views_add_frame(survey, frame);
    survey->anchor = survey->recording->fault.status == STATUS_DONE ? anchor_choose(survey, favourite) : NONE;
    if (survey->anchor == NONE)
        return;
    assemble_from(survey, survey->anchor);
    if (suspects_anchor(survey))
        reconsider_anchor(survey);
    if (is_cut_off(survey, needed))
        assemble_from(survey, needed);
    tracks_vet(survey);
    links_vet(survey);
}

size_t survey_ship_count(const struct survey *survey) {
    size_t most = 0;
    for (size_t v = 0; v < survey->views.count; v++) {
        size_t ships = 0;
        for (size_t i = 0; i < survey->views.items[v].sightings.count; i++)
            ships += !survey->sightings.items[survey->views.items[v].sightings.items[i]].echo;
        most = ships > most ? ships : most;
    }
    return most;
}

size_t track_observation_count(const struct survey *survey, const struct track *track) {
    struct pool *pool = pool_create();
    struct map in_view = {0}, in_frame = {0}, draws = {0};
    size_t total = 0;
    for (size_t i = 0; i < track->members.count; i++) {
        const struct observation *member = track_member(survey, track, i);
        size_t frame = observation_frame(survey, member);
        bool echo =
            survey->sightings.items[member->sighting].echo && survey->recording->frames.items[frame].whole;
        if (map_put(pool, &draws, affine_key(&member->seen.map), i) != NONE || echo ||
            (track->motion == MOTION_STEADY && !poses_agree(survey, &member->local, &track->pose)))
            continue;
        // A frame counts for as many ships as its fullest view shows.
        size_t ships = map_count(pool, &in_view, member->view), counted = map_get(&in_frame, frame);
        if (counted == NONE || ships > counted) {
            map_put(pool, &in_frame, frame, ships);
            total++;
        }
    }
    pool_destroy(pool);
    return total ? total : 1;
}
