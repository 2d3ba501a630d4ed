#include "correlator/sight/neighbours.h"

#include "correlator/sight/steps.h"

// In scales of the survey: how far from the ship a neighbour's origin may lie, and how large it may be.
// What is larger is sky or stage.
#define NEIGHBOUR_RANGE 1.5
#define NEIGHBOUR_SIZE 4.0

struct foreign_draw {
    size_t geometry;
    struct pose seen;
};

struct foreign_draws {
    struct foreign_draw *items;
    size_t count, capacity;
};

static double neighbour_range(const struct survey *survey) {
    double radius = 0;
    for (size_t i = 0; i < survey->solids.count; i++)
        radius = fmax(radius,
                      vec3_length(survey->solids.items[i].box.centre) + survey->solids.items[i].box.radius);
    return radius + NEIGHBOUR_RANGE * survey->scale;
}

static bool is_near(const struct sighting *sighting, const affine *map, double range) {
    vec3 origin = affine_apply(&sighting->inverse, affine_translation(map));
    return vec3_dot(origin, origin) <= range * range;
}

static const struct foreign_draws *foreign_draws_of(struct survey *survey, struct view *view, double range) {
    if (view->foreign)
        return view->foreign;
    view->foreign = POOL_NEW(survey->pool, struct foreign_draws, 1);
    const struct frame *frame = &survey->recording->frames.items[view->frame];
    struct map known = {0};
    for (size_t draw = frame->first_draw; draw < frame->first_draw + frame->draw_count; draw++) {
        size_t geometry = survey->recording->draws.items[draw].geometry;
        struct measurement seen;
        if (survey->labels[geometry].shape != NONE ||
            !survey->recording->geometries.items[geometry].has_first ||
            !matrices_measure(survey->matrices, draw, view->prefer_z, &seen) || seen.kind != view->kind)
            continue;
        bool near = false;
        for (size_t i = 0; i < view->sightings.count && !near; i++)
            near = is_near(&survey->sightings.items[view->sightings.items[i]], &seen.map, range);
        if (near && fits_lens(&view->lens, &seen.map, 2 * seen.angle_error) &&
            map_put(survey->pool, &known, key_join(affine_key(&seen.map), geometry), draw) == NONE)
            LIST_ADD(survey->pool, *view->foreign,
                     (struct foreign_draw){geometry, {seen.map, seen.angle_error, seen.shift_error}});
    }
    pool_release(known.slots);
    return view->foreign;
}

const struct neighbour_list *neighbours_of(struct survey *survey, size_t sighting) {
    struct sighting *ship = &survey->sightings.items[sighting];
    if (ship->neighbours)
        return ship->neighbours;
    ship->neighbours = POOL_NEW(survey->pool, struct neighbour_list, 1);
    double range = neighbour_range(survey);
    const struct foreign_draws *draws = foreign_draws_of(survey, &survey->views.items[ship->view], range);
    for (size_t i = 0; i < draws->count; i++) {
        if (!is_near(ship, &draws->items[i].seen.map, range))
            continue;
        struct neighbour neighbour = {.geometry = draws->items[i].geometry,
                                      .local = pose_in_sighting(ship, &draws->items[i].seen)};
        neighbour.box = box_place(geometry_box(survey->recording, neighbour.geometry), &neighbour.local.map);
        if (2 * neighbour.box.radius <= NEIGHBOUR_SIZE * survey->scale)
            LIST_ADD(survey->pool, *ship->neighbours, neighbour);
    }
    return ship->neighbours;
}

// The fullest sighting; given another, the fullest of those that show the ship at another time.
static size_t fullest_sighting(const struct survey *survey, size_t other) {
    const struct sighting *sightings = survey->sightings.items;
    size_t best = NONE;
    for (size_t i = 0; i < survey->sightings.count; i++) {
        if (other != NONE && (survey->views.items[sightings[i].view].frame ==
                                  survey->views.items[sightings[other].view].frame ||
                              affine_key(&sightings[i].pose.map) == affine_key(&sightings[other].pose.map)))
            continue;
        // Of equals the last, which has had the longest to drift.
        if (best == NONE || sightings[i].members + (other != NONE) > sightings[best].members)
            best = i;
    }
    return best;
}

static bool recurs(const struct survey *survey, const struct neighbour *neighbour,
                   const struct neighbour_list *later) {
    for (size_t i = 0; i < later->count; i++)
        if (later->items[i].geometry == neighbour->geometry &&
            origins_agree(survey, &later->items[i].local, &neighbour->local))
            return true;
    return false;
}

companion_list companions_find(struct survey *survey) {
    companion_list companions = {0};
    size_t first = fullest_sighting(survey, NONE),
           second = first == NONE ? NONE : fullest_sighting(survey, first);
    const struct neighbour_list *neighbours = first == NONE ? NULL : neighbours_of(survey, first);
    for (size_t i = 0; neighbours && i < neighbours->count; i++) {
        const struct neighbour *neighbour = &neighbours->items[i];
        if (gap_to_solids(survey, &neighbour->box, 0, survey->reach) <= survey->reach &&
            (second == NONE || recurs(survey, neighbour, neighbours_of(survey, second))))
            LIST_ADD(survey->pool, companions,
                     (struct companion){neighbour->geometry, neighbour->local.map, second != NONE});
    }
    return companions;
}
