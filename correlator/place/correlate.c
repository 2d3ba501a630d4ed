#include "correlator/place/correlate.h"

static struct shape *make_shapes(struct pool *pool, const struct ship *ship) {
    struct shape *shapes = POOL_NEW(pool, struct shape, ship->parts.count);
    for (size_t p = 0; p < ship->parts.count; p++)
        shapes[p] = (struct shape){.box = BOX_EMPTY, .capped = true};
    for (size_t p = 0; p < ship->parts.count; p++) {
        const struct part *part = &ship->parts.items[p];
        struct shape *shape = &shapes[part->geometry];
        shape->twins = ship_twin_count(ship, part->geometry) > 1;
        shape->declared += part->count ? part->count : shape->twins;
        shape->capped &= part->count > 0;
        shape->articulated |= part->articulated;
        for (size_t l = 0; l < part->levels.count; l++)
            if (part->levels.items[l].mesh.point_count)
                box_add_box(&shape->box, &part->levels.items[l].mesh.box);
    }
    return shapes;
}

static void run_survey(struct correlation *result, const struct correlate_options *options) {
    struct recording *recording = result->recording;
    const struct ship *ship = result->ship;
    struct label *labels = POOL_NEW(result->pool, struct label, recording->geometries.count);
    bool *wanted = POOL_NEW(result->pool, bool, recording->geometries.count);
    for (size_t g = 0; g < recording->geometries.count; g++) {
        wanted[g] = match_is_usable(&result->matches[g]);
        labels[g] = (struct label){wanted[g] ? result->matches[g].part : NONE,
                                   result->matches[g].mirror == MIRROR_YES};
    }
    matrices_create(result->pool, recording, &options->overrides, wanted, &result->matrices);
    result->survey = (struct survey){.pool = result->pool,
                                     .recording = recording,
                                     .matrices = &result->matrices,
                                     .labels = labels,
                                     .shapes = make_shapes(result->pool, ship),
                                     .shape_count = ship->parts.count,
                                     .reach = options->reach};
    survey_run(&result->survey, ship->parts.items[ship->reference].geometry,
               ship->parts.items[result->reference].geometry);
}

static const char *validation_of(const struct correlation *result, const struct track *track) {
    bool whole = false, mirror_seen = false, framed = track->members.count > 1;
    for (size_t i = 0; i < track->members.count; i++) {
        const struct match *match = match_of_draw(result, track_member(&result->survey, track, i)->draw);
        framed |= result->recording->frames
                      .items[observation_frame(&result->survey, track_member(&result->survey, track, i))]
                      .whole;
        whole |= match->proof == PROOF_VERTICES;
        mirror_seen |= match->mirror != MIRROR_ASSUMED;
    }
    return pool_format(result->pool, "%s%s%s", whole ? "vertices" : "positions",
                       mirror_seen ? "" : ", mirror assumed", framed ? "" : ", frame unproved");
}

static struct entry make_entry(const struct correlation *result, const struct instance *instance) {
    const struct track *track = instance->track;
    const struct part *part = &result->ship->parts.items[instance->part];
    return (struct entry){
        .name = part->name,
        .pose = track->pose.map,
        .has_basis = true,
        .instances = part->count ? part->count : result->survey.shapes[instance->shape].twins,
        .articulated = part->articulated || track->motion != MOTION_STEADY,
        .has_pivot = track->has_pivot,
        .has_axis = track->has_axis,
        .has_slide = track->has_slide,
        .pivot = track->pivot,
        .axis = track->axis,
        .slide = track->slide,
        .evidence = {validation_of(result, track), track_observation_count(&result->survey, track),
                     track->spread, track->outliers}};
}

// False if the reference has no instance. Of several, the first is meant.
static bool fill_placement(struct correlation *result) {
    struct placement *placement = &result->placement;
    size_t base = NONE;
    for (size_t i = 0; i < result->instances.count; i++) {
        LIST_ADD(result->pool, placement->entries, make_entry(result, &result->instances.items[i]));
        base = base == NONE && result->instances.items[i].part == result->reference ? i : base;
    }
    if (base == NONE)
        return false;
    result->to_reference = affine_inverse(&placement->entries.items[base].pose);
    placement_transform(placement, &result->to_reference);
    placement->entries.items[base].pose = AFFINE_IDENTITY;
    placement->ships_seen = survey_ship_count(&result->survey);
    return true;
}

// A reference that is placed against nothing else proves nothing, unless it is the whole ship.
static bool is_worth_having(const struct correlation *result) {
    return result->instances.count > 1 || result->ship->parts.count == 1;
}

bool correlate(struct pool *pool, struct recording *recording, struct ship *ship,
               const struct correlate_options *options, struct correlation *result, struct error *error) {
    *result = (struct correlation){
        .pool = pool, .recording = recording, .ship = ship, .reference = ship->reference};
    if ((options->reference && !ship_choose_part(ship, options->reference, &result->reference, error)) ||
        !ship_load_meshes(pool, ship, error))
        return false;
    vertex_set_build(pool, ship, &result->vertices);
    result->matches = match_geometries(pool, recording, ship, &result->vertices);
    run_survey(result, options);
    instances_name(result);
    result->placement =
        (struct placement){.ship = ship->id, .reference = ship->parts.items[result->reference].name};
    bool found = fill_placement(result) && is_worth_having(result);
    if (!recording_check(recording, error))
        return false;
    list_unplaced(result);
    if (!found)
        return explain_failure(result, error);
    advise(result);
    return recording_check(recording, error);
}
