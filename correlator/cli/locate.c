#include <jansson.h>

#include "correlator/base/columns.h"
#include "correlator/cli/cli.h"
#include "correlator/locate/locate.h"

enum { MOST_SHOWN = 5 };

static const char *const angle_words[] = {[ANGLES_UNKNOWN] = "unknown",
                                          [ANGLES_DIFFER] = "differ",
                                          [ANGLES_ZERO] = "zero",
                                          [ANGLES_DEGREES] = "degrees",
                                          [ANGLES_RADIANS] = "radians"};

struct report {
    struct pool *pool;
    const struct stage *stage;
    struct placement placement;
    struct location location;
};

static const char *type_name(const struct pattern *pattern) {
    return pattern->width == sizeof(float) ? "float" : "double";
}

// The confident patterns, or else the best one.
static size_t count_shown(const struct location *location) {
    size_t count = 0;
    while (count < location->patterns.count && count < MOST_SHOWN &&
           (!count || location->patterns.items[count].confident))
        count++;
    return count;
}

static void print_pattern(const struct report *report, const struct pattern *pattern) {
    putchar('\n');
    say(stdout, "%s: %ss, stride 0x%zX, relative to %s: %zu of %zu parts, %zu of them telling; chance %.1g",
        pattern->confident ? "found" : "not convincing", type_name(pattern), pattern->stride, pattern->frame,
        pattern->hits.count, report->placement.entries.count, pattern->telling, pattern->chance);
    struct columns columns = {.pool = report->pool, .alignment = "llrrrlllr"};
    columns_add_row(&columns, "part|resource|offset|in file|stride|relative to|stored|angles|places");
    for (size_t i = 0; i < pattern->hits.count; i++) {
        const struct spot *hit = &pattern->hits.items[i];
        const struct resource *resource = stage_resource_at(report->stage, hit->offset);
        COLUMNS_ADD(columns, "%s", report->placement.entries.items[hit->entry].name);
        COLUMNS_ADD(columns, "%s", resource ? resource->name : "(none)");
        COLUMNS_ADD(columns, "0x%zX", hit->offset - (resource ? resource->offset : 0));
        COLUMNS_ADD(columns, "0x%zX", hit->offset);
        COLUMNS_ADD(columns, "0x%zX", pattern->stride);
        COLUMNS_ADD(columns, "%s", hit->frame);
        COLUMNS_ADD(columns, "%s", format_vector(report->pool, hit->stored, 3));
        COLUMNS_ADD(columns, "%s", angle_words[hit->angles]);
        COLUMNS_ADD(columns, "%zu", hit->places);
    }
    columns_print(&columns, stdout);
}

static json_t *hex_json(size_t value) {
    return json_sprintf("0x%zX", value);
}

static json_t *pattern_json(const struct report *report, const struct pattern *pattern) {
    json_t *parts = json_array();
    for (size_t i = 0; i < pattern->hits.count; i++) {
        const struct spot *hit = &pattern->hits.items[i];
        const struct resource *resource = stage_resource_at(report->stage, hit->offset);
        json_array_append_new(parts, json_pack("{ss ss? so so ss s[fff] ss sI sf}", "name",
                                               report->placement.entries.items[hit->entry].name, "resource",
                                               resource ? resource->name : NULL, "offset",
                                               hex_json(hit->offset - (resource ? resource->offset : 0)),
                                               "file_offset", hex_json(hit->offset), "frame", hit->frame,
                                               "stored", hit->stored.v[0], hit->stored.v[1], hit->stored.v[2],
                                               "angles", angle_words[hit->angles], "places",
                                               (json_int_t)hit->places, "expected", hit->expected));
    }
    return json_pack("{sb ss so ss sI sf so}", "confident", pattern->confident, "type", type_name(pattern),
                     "stride", hex_json(pattern->stride), "frame", pattern->frame, "telling",
                     (json_int_t)pattern->telling, "chance", pattern->chance, "parts", parts);
}

static void print_json(const struct report *report) {
    json_t *patterns = json_array();
    for (size_t i = 0; i < count_shown(&report->location); i++)
        json_array_append_new(patterns, pattern_json(report, &report->location.patterns.items[i]));
    json_t *root = json_pack("{ss sI so}", "ship", report->placement.ship, "tried",
                             (json_int_t)report->location.tried, "patterns", patterns);
    json_dumpf(root, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
    putchar('\n');
    json_decref(root);
}

static void print_text(const struct report *report) {
    say(stdout, "%s in %s: %zu patterns tried", report->placement.ship, report->stage->path,
        report->location.tried);
    for (size_t i = 0; i < count_shown(&report->location); i++)
        print_pattern(report, &report->location.patterns.items[i]);
}

static bool conclude(const struct report *report, struct error *error) {
    const struct location *location = &report->location;
    if (location->crowded)
        NOTE("%zu translations were not sought, since all their numbers are very common here; a smaller "
             "--tolerance helps",
             location->crowded);
    if (location->frames_left_out)
        NOTE("the last %zu instances were not tried as parents; a table with fewer parts helps",
             location->frames_left_out);
    return (location->patterns.count && location->patterns.items[0].confident) ||
           REFUSE(error,
                  "%s: no pattern stands out from chance; try a capture with more parts, another --ref, or "
                  "another --tolerance",
                  report->stage->path);
}

static bool run(const struct request *request, struct error *error) {
    struct report report = {.pool = request->pool, .stage = request->stage};
    struct ship ship;
    double tolerance = 0;
    if (!request->operands.count)
        return FAIL(error, "name the captures or the table whose placement is to be found");
    if (!request_length(request, OPTION_TOLERANCE, &tolerance, error) || !request_ship(request, &ship, error))
        return false;
    if (!report.stage->bytes && !ship.stage)
        return FAIL(error, "%s names no stage; give one with --stage", ship.path);
    if ((!report.stage->bytes && !stage_open(request->pool, ship.stage, NULL, request->stage, error)) ||
        !request_placement(request, &ship, &report.placement, error) ||
        !locate(request->pool, report.stage, &report.placement, tolerance, &report.location, error))
        return false;
    (request_text(request, OPTION_JSON) ? print_json : print_text)(&report);
    return conclude(&report, error);
}

const struct command locate_command = {
    .name = "locate",
    .operands = "CAPTURE...|TABLE --ship SHIP [--stage STAGE] [OPTION...]",
    .summary =
        "Finds where the game's container stores the placements.\nWithout --tolerance, each translation is "
        "sought to its own precision: 0.01 if captured, 0.5 if published.",
    .example = "shipcap locate capture.shipcap --ship e106 --stage Stage_S01 --game sylpheed.iso",
    .options = (const enum option_id[]){OPTION_SHIP, OPTION_STAGE, OPTION_GAME, OPTION_JSON, OPTION_TOLERANCE,
                                        OPTION_MESHES, OPTION_REF, OPTION_ACCEPT, OPTION_MATRIX, OPTION_REACH,
                                        OPTION_HELP},
    .run = run,
};
