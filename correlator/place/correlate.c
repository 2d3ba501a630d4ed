#include "correlator/place/correlate.h"

#include "correlator/base/columns.h"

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
    for (size_t g = 0; g < recording->geometries.count; g++)
        wanted[g] = match_is_usable(&result->matches[g]);
    matrices_create(result->pool, recording, &options->overrides, wanted, &result->matrices);
    match_doubt_shared_buffers(&result->matrices, ship, result->matches);
    for (size_t g = 0; g < recording->geometries.count; g++) {
        const struct match *match = &result->matches[g];
        labels[g] = (struct label){match_is_usable(match) ? match->part : NONE, match->mirror == MIRROR_YES};
    }
    result->survey = (struct survey){.pool = result->pool,
                                     .recording = recording,
                                     .matrices = &result->matrices,
                                     .labels = labels,
                                     .shapes = make_shapes(result->pool, ship),
                                     .shape_count = ship->parts.count,
                                     .reach = options->reach};
    for (size_t p = 0; p < ship->parts.count; p++) {
        const struct part *part = &ship->parts.items[p];
        bool unproven =
            result->adoptions[p].kind == ADOPTED_BY_NAME || result->adoptions[p].kind == ADOPTED_UNVERIFIED;
        result->survey.partial_boxes |= unproven && !part->levels.items[0].mesh.triangle_count;
    }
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
    static const char *const adopted[] = {[ADOPTED_BY_MOTION] = "count, motion and contact",
                                          [ADOPTED_IF_HINGED] = "count, motion and contact",
                                          [ADOPTED_BY_NAME] = "count, accepted by the user",
                                          [ADOPTED_BY_CONTAINER] = "count, stage and contact",
                                          [ADOPTED_BY_RESOURCE] = "stage resource",
                                          [ADOPTED_AMBIGUOUS] = NULL};
    const char *adoption = adopted[result->adoptions[track_member(&result->survey, track, 0)->shape].kind];
    return pool_format(result->pool, "%s%s%s",
                       adoption ? adoption
                       : whole  ? "vertices"
                                : "positions",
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
    placement->entries.count = result->instances.count = 0;
    instances_name(result);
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

// What has only its count to speak for it is shown, and kept out of the placement.
static bool withhold_unverified(struct correlation *result) {
    bool any = false;
    for (size_t i = 0; i < result->instances.count; i++) {
        const struct instance *instance = &result->instances.items[i];
        const struct adoption *adoption = &result->adoptions[instance->shape];
        const struct entry *entry = &result->placement.entries.items[i];
        if (adoption->kind != ADOPTED_UNVERIFIED &&
            (adoption->kind != ADOPTED_IF_HINGED || instance->track->motion == MOTION_TURNING))
            continue;
        instance->track->withheld = any = true;
        const char *reason = pool_format(
            result->pool,
            "unverified: the draw at 0x%08X has its count and would stand at %s, but nothing shows that it "
            "moves with the ship; "
            "capture a burst while the ship moves, or name it with --accept %s",
            adoption->address, format_vector(result->pool, affine_translation(&entry->pose), 1), entry->name);
        LIST_ADD(result->pool, result->placement.undecided,
                 (struct doubt){.name = entry->name, .reason = reason});
    }
    return any;
}

static void match_parts(struct correlation *result) {
    vertex_set_build(result->pool, result->ship, &result->vertices);
    result->matches = match_geometries(result->pool, result->recording, result->ship, &result->vertices);
    // Where the set of positions cannot tell a mirror, their order in the container does.
    for (size_t g = 0; result->finds && g < result->recording->geometries.count; g++) {
        struct match *match = &result->matches[g];
        if ((match->mirror == MIRROR_UNDECIDED || match->mirror == MIRROR_ASSUMED) &&
            result->finds[g].found && !result->finds[g].either)
            match->mirror = result->finds[g].flipped ? MIRROR_YES : MIRROR_NO;
    }
}

bool correlate_quietly(struct pool *pool, struct recording *recording, struct ship *ship, size_t reference,
                       const struct correlate_options *options, struct correlation *result) {
    *result =
        (struct correlation){.pool = pool,
                             .recording = recording,
                             .ship = ship,
                             .reference = reference,
                             .adoptions = POOL_NEW(pool, struct adoption, ship->parts.count),
                             .placement = {.ship = ship->id, .reference = ship->parts.items[reference].name}};
    result->stage = options->stage;
    result->finds = options->stage ? buffers_find(pool, recording, options->stage, ship) : NULL;
    match_parts(result);
    if (adopt_by_counts(result, options))
        match_parts(result);
    run_survey(result, options);
    bool placed = fill_placement(result);
    return withhold_unverified(result) ? fill_placement(result) : placed;
}

bool correlate(struct pool *pool, struct recording *recording, struct ship *ship,
               const struct correlate_options *options, struct correlation *result, struct error *error) {
    size_t reference = ship->reference;
    if ((options->reference && !ship_choose_part(ship, options->reference, &reference, error)) ||
        !ship_load_meshes(pool, ship, error))
        return false;
    bool found =
        correlate_quietly(pool, recording, ship, reference, options, result) && is_worth_having(result);
    if (!recording_check(recording, error))
        return false;
    list_unplaced(result);
    if (!found)
        return explain_failure(result, error);
    advise(result);
    return recording_check(recording, error);
}

struct box placement_extent(const struct placement *placement, const struct ship *ship) {
    struct box extent = BOX_EMPTY;
    for (size_t i = 0; i < placement->entries.count; i++) {
        const struct entry *entry = &placement->entries.items[i];
        size_t part = ship_find_part(ship, entry->name);
        const struct mesh *mesh =
            part == NONE ? NULL : part_best_mesh(&ship->parts.items[ship->parts.items[part].geometry]);
        if (!mesh)
            return BOX_EMPTY;
        for (size_t k = 0; k < mesh->point_count; k++)
            box_add_point(&extent, affine_apply(&entry->pose, vec3_from_floats(mesh->points[k])));
    }
    return extent;
}
