#include <string.h>

#include "correlator/sight/steps.h"

// In sizes of the largest part, which for the game's destroyer is about 1,350 units.
#define LARGE 0.25     // a part of the hull
#define REACH 0.12     // how far a gun may stand clear
#define TIGHT 0.02     // in contact
#define TOLERANCE 1e-4 // the same place, allowing for the game's single precision far from its origin

static void size_shapes(struct survey *survey) {
    for (size_t s = 0; s < survey->shape_count; s++) {
        survey->shapes[s].size = box_diagonal(&survey->shapes[s].box);
        survey->scale = fmax(survey->scale, survey->shapes[s].size);
    }
    survey->scale = survey->scale > 0 ? survey->scale : 1;
    for (size_t s = 0; s < survey->shape_count; s++)
        survey->shapes[s].large = survey->shapes[s].size >= LARGE * survey->scale;
    survey->reach = survey->reach > 0 ? survey->reach : REACH * survey->scale;
    survey->tight = fmin(survey->reach, TIGHT * survey->scale);
    survey->tolerance = TOLERANCE * survey->scale;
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
        shape->places = shape->owned.count = shape->tracked = shape->tracks.count = shape->contested =
            shape->detached = 0;
    }
    sightings_seed(survey);
    while (grow(survey))
        ;
}

// Whether the shape was drawn only in views to which nothing links the rest of the ship.
static bool is_cut_off(const struct survey *survey, size_t s) {
    const struct shape *shape = &survey->shapes[s];
    return shape->drawn > shape->unmeasured + shape->unsorted && !shape->tracks.count && !shape->contested &&
           !shape->detached;
}

void survey_run(struct survey *survey, size_t favourite, size_t needed) {
    size_shapes(survey);
    views_build(survey);
    survey->anchor = anchor_choose(survey, favourite);
    if (survey->anchor == NONE)
        return;
    assemble_from(survey, survey->anchor);
    if (is_cut_off(survey, needed))
        assemble_from(survey, needed);
    tracks_vet(survey);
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
        // A frame counts for as many ships as its fullest view shows. NONE + 1 is 0.
        size_t ships = map_get(&in_view, member->view) + 1;
        map_put(pool, &in_view, member->view, ships);
        if (ships >= map_get(&in_frame, frame) + 1) {
            map_put(pool, &in_frame, frame, ships);
            total++;
        }
    }
    pool_destroy(pool);
    return total ? total : 1;
}
