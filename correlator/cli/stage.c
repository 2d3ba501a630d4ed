#include <jansson.h>
#include <string.h>

#include "correlator/base/columns.h"
#include "correlator/base/spelling.h"
#include "correlator/base/text_file.h"
#include "correlator/cli/cli.h"
#include "correlator/ship/ship_write.h"
#include "correlator/stage/catalogue.h"

static const char *const detail_names[DETAIL_COUNT] = {"full", "_m", "_l"};

static void print_json(json_t *value) {
    json_dumpf(pool_checked(value), stdout, JSON_INDENT(2));
    putchar('\n');
    json_decref(value);
}

static json_t *texts_json(const text_list *texts) {
    json_t *list = json_array();
    for (size_t i = 0; i < texts->count; i++)
        json_array_append_new(list, json_string(texts->items[i]));
    return list;
}

static json_t *part_json(const struct listed_part *part) {
    json_t *levels = json_array();
    for (size_t i = 0; i < DETAIL_COUNT; i++) {
        const struct resource *level = part->levels[i];
        if (level)
            json_array_append_new(levels, json_pack("{ss ss sI sI}", "level", detail_names[i], "resource",
                                                    level->name, "offset", (json_int_t)level->offset, "size",
                                                    (json_int_t)level->size));
    }
    return json_pack("{ss so}", "name", part->name, "levels", levels);
}

static json_t *catalogue_json(const struct stage *stage, const struct catalogue *catalogue) {
    json_t *ships = json_array();
    for (size_t i = 0; i < catalogue->ships.count; i++) {
        const struct listed_ship *ship = &catalogue->ships.items[i];
        json_t *parts = json_array();
        for (size_t p = 0; p < ship->parts.count; p++)
            json_array_append_new(parts, part_json(&ship->parts.items[p]));
        json_array_append_new(ships, json_pack("{ss sb so so}", "ship", ship->id, "shared_gun", ship->gun,
                                               "parts", parts, "scene_graphs", texts_json(&ship->graphs)));
    }
    return json_pack("{ss sI so sI}", "stage", stage->name, "resources", (json_int_t)stage->resources.count,
                     "ships", ships, "other_resources", (json_int_t)catalogue->others);
}

static void print_ship(struct pool *pool, const struct listed_ship *ship) {
    putchar('\n');
    say(stdout, "%s%s: %zu part%s", ship->id, ship->gun ? " (shared gun)" : "", ship->parts.count,
        plural(ship->parts.count));
    struct columns columns = {pool, "ll", {0}};
    for (size_t p = 0; p < ship->parts.count; p++) {
        const char *levels = "";
        for (size_t i = 0; i < DETAIL_COUNT; i++)
            if (ship->parts.items[p].levels[i])
                levels = pool_format(pool, "%s%s%s", levels, *levels ? " " : "", detail_names[i]);
        COLUMNS_ADD(columns, "  %s", ship->parts.items[p].name);
        COLUMNS_ADD(columns, "%s", levels);
    }
    columns_print(&columns, stdout);
    for (size_t i = 0; i < ship->graphs.count; i++)
        say(stdout, "  scene graph %s", ship->graphs.items[i]);
}

static void print_catalogue(struct pool *pool, const struct stage *stage, const struct catalogue *catalogue) {
    say(stdout, "%s: %zu resource%s", stage->name, stage->resources.count, plural(stage->resources.count));
    for (size_t i = 0; i < catalogue->ships.count; i++)
        print_ship(pool, &catalogue->ships.items[i]);
    putchar('\n');
    say(stdout, "%zu other resource%s.", catalogue->others, plural(catalogue->others));
}

// Names say nothing of counts, twins or the reference, so a bundled ship's parts come first, as they are.
static bool starting_ship(struct pool *pool, const struct stage *stage, const struct listed_ship *listed,
                          struct ship *ship, struct error *error) {
    const char *bundled = ship_bundled_path(pool, listed->id);
    struct ship named;
    *ship = (struct ship){.id = listed->id};
    if (!listed_ship_convert(pool, stage, listed, &named, error) ||
        (bundled && !ship_open(pool, bundled, ship, error)))
        return false;
    ship->stage = stage->name;
    for (size_t i = 0; i < named.parts.count; i++) {
        struct part part = {.name = named.parts.items[i].name, .geometry = ship->parts.count};
        if (map_get(&ship->part_numbers, name_key(ship->id, part.name)) == NONE)
            LIST_ADD(pool, ship->parts, part);
    }
    return true;
}

struct ship_file {
    const char *path;
    struct text_file text;
};

static bool write_ships(const struct request *request, const struct stage *stage,
                        const struct catalogue *catalogue, struct error *error) {
    struct pool *pool = request->pool;
    const char *folder = request_text(request, OPTION_WRITE);
    LIST(struct ship_file) files = {0};
    struct map stems = {0};
    for (size_t i = 0; i < catalogue->ships.count; i++) {
        const struct listed_ship *listed = &catalogue->ships.items[i];
        struct ship ship;
        if (!listed->parts.count || (listed->gun && !request_text(request, OPTION_SHIP)))
            continue;
        if (!starting_ship(pool, stage, listed, &ship, error))
            return false;
        struct ship_file file = {
            .path = pool_format(pool, "%s/%s.yaml", folder, file_stem(pool, ship.id, &stems))};
        ship_write_yaml(
            text_file_open(&file.text), &ship,
            "A start, from the resources' names. Check the reference, and add twins, levels and guns.");
        text_file_close(pool, &file.text);
        if (!text_file_may_write(&file.text, file.path, error))
            return false;
        LIST_ADD(pool, files, file);
    }
    if (!files.count)
        return REFUSE(error, "%s: no resource is named as a ship's part; nothing is written", stage->path);
    if (!folder_create(folder, error))
        return false;
    for (size_t i = 0; i < files.count; i++) {
        if (!text_file_write(&files.items[i].text, files.items[i].path, error))
            return false;
        NOTE("wrote %s", files.items[i].path);
    }
    return true;
}

static bool choose_ships(const struct request *request, const struct stage *stage,
                         struct catalogue *catalogue, struct error *error) {
    const char *id = request_text(request, OPTION_SHIP);
    struct ship ship;
    if (id && path_kind(id) == PATH_FILE) {
        if (!ship_open(request->pool, id, &ship, error))
            return false;
        id = ship.id;
    }
    *catalogue = stage_catalogue(request->pool, stage, id);
    // For its message, which lists the ships that there are.
    return !id || catalogue->ships.count || stage_ship(request->pool, stage, id, &ship, error);
}

static bool report(const struct request *request, const struct stage *stage, struct error *error) {
    struct catalogue catalogue;
    if (!choose_ships(request, stage, &catalogue, error))
        return false;
    if (request_text(request, OPTION_JSON))
        print_json(catalogue_json(stage, &catalogue));
    else
        print_catalogue(request->pool, stage, &catalogue);
    fflush(stdout);
    return !request_text(request, OPTION_WRITE) || write_ships(request, stage, &catalogue, error);
}

static bool print_stages(const struct request *request, struct error *error) {
    text_list names;
    if (request_text(request, OPTION_SHIP) || request_text(request, OPTION_WRITE))
        return FAIL(error, "--ship and --write need a stage; `shipcap stage` alone lists them");
    if (!stage_names(request->pool, request_text(request, OPTION_GAME), &names, error))
        return false;
    if (request_text(request, OPTION_JSON))
        print_json(texts_json(&names));
    else
        for (size_t i = 0; i < names.count; i++)
            say(stdout, "%s", names.items[i]);
    return true;
}

static bool run(const struct request *request, struct error *error) {
    if (!request->operands.count)
        return print_stages(request, error);
    if (request->operands.count > 1)
        return FAIL(error, "stage takes one stage; name a ship with --ship, and the disc with --game");
    struct stage stage;
    bool done = stage_open(request->pool, request->operands.items[0], request_text(request, OPTION_GAME),
                           &stage, error) &&
                report(request, &stage, error);
    stage_close(&stage);
    return done;
}

const struct command stage_command = {
    .name = "stage",
    .operands = "[STAGE] [--game PATH] [--ship ID] [--json] [--write DIR]",
    .summary = "Lists the ships, parts and levels in one of the game's containers.\nWith no STAGE, lists the "
               "containers. --write leaves a starting ship file for each ship; --ship picks one by its id.",
    .example = "shipcap stage Stage_S02 --game sylpheed.iso --ship e105 --write ships",
    .options = (const enum option_id[]){OPTION_GAME, OPTION_SHIP, OPTION_JSON, OPTION_WRITE, OPTION_HELP},
    .run = run,
};
