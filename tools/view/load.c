#include <string.h>

#include "correlator/base/spelling.h"
#include "correlator/discover/body.h"
#include "tools/view/scene.h"

// A ghost needs a basis. One that the table does not give is its captured partner's, or else the identity.
static void borrow_bases(struct pool *pool, const struct comparison *comparison,
                         struct sourced_placement *source) {
    size_t lacking = 0;
    for (size_t i = 0; i < comparison->verdicts.count; i++) {
        const struct verdict *verdict = &comparison->verdicts.items[i];
        if (!verdict->assembled || verdict->assembled->has_basis)
            continue;
        struct entry *entry =
            &source->placement.entries.items[verdict->assembled - comparison->assembled.entries.items];
        vec3 translation = affine_translation(&entry->pose);
        entry->pose = verdict->captured ? verdict->captured->pose : AFFINE_IDENTITY;
        for (int axis = 0; axis < 3; axis++)
            entry->pose.m[axis][3] = translation.v[axis];
        entry->has_basis = true;
        lacking++;
    }
    if (!lacking)
        return;
    NOTE("%s gives a translation only for %zu instance%s; each is drawn turned as its captured partner is, "
         "or unturned if it has none",
         source->description, lacking, plural(lacking));
    source->description = pool_format(pool, "%s (translation only%s)", source->description,
                                      lacking < source->placement.entries.count ? ", in part" : "");
}

// Makes the static side's model in the frame of the placed one. `source` lends it the captures' meshes.
static bool add_static(const struct request *request, struct sourced_placement *source,
                       const struct sourced_placement *assembled, struct scene *scene, struct error *error) {
    struct tolerance tolerance;
    if (!request_tolerance(request, &tolerance, error))
        return false;
    struct comparison *comparison = &scene->outcome.comparison;
    *comparison = compare(request->pool, &scene->placed.model.placement, &assembled->placement, tolerance);
    scene->outcome.passed = comparison->verified && !comparison->differences;
    source->origin = assembled->origin;
    source->path = assembled->path;
    source->description = assembled->description;
    source->placement = placement_copy(request->pool, &comparison->assembled);
    borrow_bases(request->pool, comparison, source);
    if (!model_build(request->pool, &scene->ship, source, &scene->assembled.model, error))
        return false;
    scene->outcome.diagnosis =
        diagnose(request->pool, comparison, &assembled->placement,
                 scene->ship.rigs.count ? &scene->ship : NULL, assembled->origin == ORIGIN_RIGS);
    return true;
}

// Leaves `assembled` with no path if there is no static side.
static bool open_static(const struct request *request, struct ship *ship, struct sourced_placement *assembled,
                        struct error *error) {
    const char *table = request_text(request, OPTION_STATIC);
    bool asked = table || request_text(request, OPTION_DIFF);
    if (!request->operands.count && ship->rigs.count)
        return !asked ||
               FAIL(error, "there is nothing to hold the static assembly against; give captures or a table");
    if (!table && !ship->rigs.count)
        return !asked || FAIL(error, "%s: the ship has no `rigs:`; give the static side with --static TABLE",
                              ship->path);
    if (!table)
        return placement_open(request->pool, ship, &(text_list){0}, NULL, assembled, error);
    *assembled = (struct sourced_placement){.origin = ORIGIN_TABLE,
                                            .path = table,
                                            .description = pool_format(request->pool, "the table %s", table)};
    return placement_from_table(request->pool, table, ship->id, &assembled->placement, error);
}

static bool build_sides(const struct request *request, struct sourced_placement *source,
                        const struct sourced_placement *assembled, struct scene *scene, struct error *error) {
    return model_build(request->pool, &scene->ship, source, &scene->placed.model, error) &&
           (!assembled->path || add_static(request, source, assembled, scene, error));
}

static bool load_ship(const struct request *request, struct scene *scene, struct error *error) {
    struct correlate_options options;
    struct sourced_placement source = {0}, assembled = {0};
    bool done = request_exclude(request, OPTION_SHIP, OPTION_BODY, error) &&
                request_ship(request, &scene->ship, error) &&
                request_correlate_options(request, &scene->ship, &options, error) &&
                open_static(request, &scene->ship, &assembled, error) &&
                placement_open(request->pool, &scene->ship, &request->operands, &options, &source, error) &&
                build_sides(request, &source, &assembled, scene, error);
    placement_close(&source);
    if (done && options.reference && scene->placed.model.origin != ORIGIN_CAPTURES)
        WARN("--ref applies to captures only, and was not used");
    return done;
}

static const struct body *choose_body(const struct request *request, const body_list *bodies,
                                      struct error *error) {
    const char *wanted = request_text(request, OPTION_BODY);
    const struct body *chosen = NULL;
    text_list names = {0};
    for (size_t i = 0; i < bodies->count; i++) {
        const char *number = pool_format(request->pool, "%zu", i + 1), *id = bodies->items[i].ship.id;
        LIST_ADD(request->pool, names, pool_format(request->pool, "%s (%s)", number, id));
        if (!chosen && (!wanted || !strcmp(wanted, number) || !strcmp(wanted, id)))
            chosen = &bodies->items[i];
    }
    const char *list = spelling_list(request->pool, names.items, names.count);
    if (!bodies->count)
        error_set(error, STATUS_UNDECIDED,
                  "no body found; name the ship with --ship, or see `shipcap discover`");
    else if (!chosen)
        error_set(error, STATUS_BAD_INPUT, "there is no body \"%s\"; the bodies are %s", wanted, list);
    else if (!wanted && bodies->count > 1)
        NOTE("showing the largest body; --body picks among %s", list);
    return chosen;
}

static bool show_body(const struct request *request, const struct body *body, struct scene *scene,
                      struct error *error) {
    if (!body)
        return false;
    const char *path = request->operands.items[0];
    bool sure = body->class->proven && !body->class->still;
    struct sourced_placement assembled = {0};
    struct sourced_placement source = {.origin = ORIGIN_CAPTURES,
                                       .path = path,
                                       .description =
                                           pool_format(request->pool, "discover, from %s%s", path,
                                                       sure ? "" : " (unsure that it is one ship)"),
                                       .placement = body->placement};
    scene->ship = body->ship;
    scene->ship.path = path;
    return open_static(request, &scene->ship, &assembled, error) &&
           build_sides(request, &source, &assembled, scene, error);
}

static bool load_body(const struct request *request, struct scene *scene, struct error *error) {
    const char *table = request_text(request, OPTION_STATIC);
    const enum option_id for_ships[] = {OPTION_MESHES, OPTION_REF, OPTION_ACCEPT, OPTION_STAGE, OPTION_GAME};
    for (size_t i = 0; i < sizeof for_ships / sizeof *for_ships; i++)
        if (request_text(request, for_ships[i]))
            return FAIL(error, "--meshes, --ref, --accept, --stage and --game need --ship");
    if (request_text(request, OPTION_DIFF) && !table)
        return FAIL(error, "--diff needs a static side: a --ship that has rigs, or --static TABLE");
    struct correlate_options options;
    struct table assemblies;
    struct recording recording = {0};
    bool done = request_correlate_options(request, NULL, &options, error) &&
                (!table || table_read(request->pool, table, &assemblies, error)) &&
                recording_open(&recording, request->operands.items, request->operands.count, error);
    if (done) {
        struct census census = {.pool = request->pool, .recording = &recording, .reach = options.reach};
        census_take(&census, &options.overrides);
        body_list bodies = bodies_measure(&census, &options, table ? &assemblies : NULL);
        done = recording_check(&recording, error) &&
               show_body(request, choose_body(request, &bodies, error), scene, error);
    }
    recording_close(&recording);
    return done;
}

static bool check_operands(const struct request *request, struct error *error) {
    const text_list *operands = &request->operands;
    for (size_t i = operands->count; operands->count > 1 && i--;) {
        struct table table;
        struct error ignored;
        if (is_table(operands->items[i]) && table_read(request->pool, operands->items[i], &table, &ignored))
            return FAIL(error,
                        "%s is a table, and cannot be joined to other inputs; give the %stable with --static",
                        operands->items[i], i && is_table(operands->items[0]) ? "second " : "");
    }
    return true;
}

bool scene_load(const struct request *request, struct scene *scene, struct error *error) {
    *scene = (struct scene){0};
    bool discovers = !request_text(request, OPTION_SHIP) && request->operands.count &&
                     !is_table(request->operands.items[0]);
    if (!check_operands(request, error) ||
        !(discovers ? load_body(request, scene, error) : load_ship(request, scene, error)))
        return false;
    scene_finish(request->pool, scene);
    return true;
}
