#include "correlator/base/columns.h"
#include "correlator/cli/cli.h"
#include "correlator/discover/body.h"

static const char *describe_certainty(struct pool *pool, const struct census *census,
                                      const struct body *body) {
    if (!body->class->proven)
        return "unsure: one frame shows only that the parts touch";
    if (body->class->still)
        return "unsure: it holds still with the stage, and may be scenery";
    size_t fewest = NONE;
    for (size_t i = 0; i < body->placement.entries.count; i++)
        if (body->placement.entries.items[i].evidence.observations < fewest)
            fewest = body->placement.entries.items[i].evidence.observations;
    return pool_format(pool, "sure: it moves as one over %zu frames; each part seen at least %zu time%s",
                       census->moments, fewest, plural(fewest));
}

static void print_bodies(struct pool *pool, const struct census *census, const body_list *bodies) {
    struct columns columns = {pool, "lrrrrrl", {0}};
    columns_add_row(&columns, "body|ships|parts|instances|triangles|extent|certainty");
    for (size_t i = 0; i < bodies->count; i++) {
        const struct body *body = &bodies->items[i];
        vec3 size = vec3_sub(body->extent.high, body->extent.low);
        COLUMNS_ADD(columns, "%s", body->ship.id);
        COLUMNS_ADD(columns, "%zu", body->placement.ships_seen);
        COLUMNS_ADD(columns, "%zu", body->ship.parts.count);
        COLUMNS_ADD(columns, "%zu", body->placement.entries.count);
        COLUMNS_ADD(columns, "%zu", body->triangles);
        COLUMNS_ADD(columns, "%.4g x %.4g x %.4g", size.v[0], size.v[1], size.v[2]);
        COLUMNS_ADD(columns, "%s", describe_certainty(pool, census, body));
    }
    if (bodies->count)
        columns_print(&columns, stdout);
    for (size_t i = 0; i < bodies->count; i++)
        if (bodies->items[i].fits)
            say(stdout, "%s is so named because it %s.", bodies->items[i].ship.id, bodies->items[i].fits);
    say(stdout,
        "Meshes in no body: %zu of the stage, %zu of the sky, %zu on the screen or with no matrix, %zu that "
        "move alone.",
        census->stage, census->sky, census->screen, census->lone);
}

static bool report(const struct request *request, const struct census *census, const body_list *bodies,
                   struct error *error) {
    struct placement *placements = POOL_NEW(request->pool, struct placement, bodies->count);
    for (size_t i = 0; i < bodies->count; i++)
        placements[i] = bodies->items[i].placement;
    if (request_text(request, OPTION_JSON))
        placements_write_json(stdout, placements, bodies->count);
    else
        print_bodies(request->pool, census, bodies);
    fflush(stdout);
    if (!bodies->count)
        return REFUSE(
            error,
            "no body found: no two meshes touch and move together; raise --reach if the parts stand apart");
    for (size_t i = 0; i < bodies->count; i++)
        for (size_t k = 0; k < placements[i].undecided.count; k++)
            WARN("%s: %s is undecided: %s", placements[i].ship, placements[i].undecided.items[k].name,
                 placements[i].undecided.items[k].reason);
    if (census->moments < 2)
        WARN("one frame cannot show what moves together, so whatever touches a ship is taken for its part; "
             "capture a burst");
    const char *folder = request_text(request, OPTION_WRITE);
    return !folder || bodies_write(request->pool, bodies, folder, error);
}

static bool check_writable(const struct request *request, const struct recording *recording,
                           struct error *error) {
    for (size_t i = 0; i < recording->sources.count && request_text(request, OPTION_WRITE); i++)
        if (!recording->sources.items[i].capture)
            return FAIL(error, "%s: a text log has no whole meshes to write; give the binary capture",
                        recording->sources.items[i].path);
    return true;
}

static bool run(const struct request *request, struct error *error) {
    struct correlate_options options;
    struct table assemblies;
    const char *table = request_text(request, OPTION_STATIC);
    if (!request->operands.count)
        return FAIL(error, "discover needs a capture; see shipcap discover --help");
    if (!request_correlate_options(request, NULL, &options, error) ||
        (table && !table_read(request->pool, table, &assemblies, error)))
        return false;
    struct recording recording;
    bool done = recording_open(&recording, request->operands.items, request->operands.count, error) &&
                check_writable(request, &recording, error);
    if (done) {
        struct census census = {.pool = request->pool, .recording = &recording, .reach = options.reach};
        census_take(&census, &options.overrides);
        body_list bodies = bodies_measure(&census, &options, table ? &assemblies : NULL);
        done = recording_check(&recording, error) && report(request, &census, &bodies, error);
    }
    recording_close(&recording);
    return done;
}

const struct command discover_command = {
    .name = "discover",
    .operands = "CAPTURE... [--json] [--write DIR] [OPTION...]",
    .summary = "Finds the ships in captures, with no ship file.\nWith --static, parts are named after those "
               "of your assembly that stand in the same places.",
    .example = "shipcap discover data/demo/capture.shipcap --write found",
    .options = (const enum option_id[]){OPTION_JSON, OPTION_WRITE, OPTION_STATIC, OPTION_MATRIX, OPTION_REACH,
                                        OPTION_HELP},
    .run = run,
};
