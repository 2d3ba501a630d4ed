#include <stdlib.h>
#include <string.h>

#include "correlator/cli/cli.h"

static bool lacks_meshes(const struct ship *ship) {
    for (size_t p = 0; p < ship->parts.count; p++) {
        const struct part *part = &ship->parts.items[p];
        bool has_mesh = part->geometry != p;
        for (size_t l = 0; l < part->levels.count; l++)
            has_mesh |= part->levels.items[l].path != NULL;
        if (!has_mesh)
            return true;
    }
    return !ship->parts.count;
}

static bool fill_from_stage(const struct request *request, struct ship *ship, struct error *error) {
    struct ship stated = *ship;
    if (!request->stage->bytes)
        return FAIL(error,
                    "%s: no part of %s is known yet; give --stage, and --game or $SYLPHEED_ISO, to take them "
                    "from the game, "
                    "or use `shipcap discover`",
                    ship->path, ship->id);
    if (!stage_ship(request->pool, request->stage, stated.id, ship, error))
        return false;
    ship->title = stated.title;
    return true;
}

bool request_ship(const struct request *request, struct ship *ship, struct error *error) {
    const char *name = request_text(request, OPTION_SHIP), *meshes = request_text(request, OPTION_MESHES);
    const char *stage = request_text(request, OPTION_STAGE), *game = request_text(request, OPTION_GAME);
    if (!name)
        return FAIL(error, "name the ship with --ship: a ship file, or an id such as e106");
    *ship = (struct ship){.path = name, .id = name};
    bool only_in_stage = stage && !meshes && path_kind(name) == PATH_ABSENT && !strpbrk(name, "/.-") &&
                         !ship_bundled_path(request->pool, name);
    if (!only_in_stage && !(meshes ? ship_from_meshes(request->pool, name, meshes, ship, error)
                                   : ship_open(request->pool, name, ship, error)))
        return false;
    if (!stage && (game || ship_has_ranges(ship) || (stage_game(NULL) && lacks_meshes(ship))))
        stage = ship->stage;
    if (game && !stage)
        return FAIL(error, "%s: the ship file has no `stage:`; name one with --stage", ship->path);
    if (stage && !stage_open(request->pool, stage, game, request->stage, error))
        return false;
    return ship->parts.count ? stage_load_ranges(request->pool, stage ? request->stage : NULL, ship, error)
                             : fill_from_stage(request, ship, error);
}

static bool parse_override(const char *text, struct layout_override *given) {
    const char *equals = strchr(text, '=');
    char *end = NULL;
    *given = (struct layout_override){.for_all = !equals, .shader = equals ? strtoull(text, &end, 16) : 0};
    return end == equals && equals != text && layout_parse(equals ? equals + 1 : text, &given->layout);
}

static bool parse_acceptance(struct pool *pool, const struct ship *ship, const char *text,
                             struct acceptance *given, struct error *error) {
    const char *equals = strrchr(text, '=');
    char *end = NULL;
    unsigned long long address = equals ? strtoull(equals + 1, &end, 16) : 0;
    *given = (struct acceptance){NONE, (uint32_t)address};
    if (equals && (*end || !address || address > UINT32_MAX))
        return FAIL(
            error,
            "--accept takes a part, a part and an address such as brg_01=0x0A001000, or all; not \"%s\"",
            text);
    return !strcmp(text, "all") ||
           ship_choose_part(ship, equals ? pool_format(pool, "%.*s", (int)(equals - text), text) : text,
                            &given->part, error);
}

bool request_correlate_options(const struct request *request, const struct ship *ship,
                               struct correlate_options *options, struct error *error) {
    *options = (struct correlate_options){.reference = request_text(request, OPTION_REF),
                                          .stage = request->stage->bytes ? request->stage : NULL};
    for (size_t i = 0; i < request->values[OPTION_MATRIX].count; i++) {
        const char *text = request->values[OPTION_MATRIX].items[i];
        struct layout_override given;
        if (!parse_override(text, &given))
            return FAIL(error,
                        "--matrix takes three or four registers, such as c0..c3, c0..c2, c4..c7,columns or "
                        "0xC7F781F4C1D58054=c12..c15, not \"%s\"",
                        text);
        LIST_ADD(request->pool, options->overrides, given);
    }
    for (size_t i = 0; ship && i < request->values[OPTION_ACCEPT].count; i++) {
        struct acceptance given;
        if (!parse_acceptance(request->pool, ship, request->values[OPTION_ACCEPT].items[i], &given, error))
            return false;
        LIST_ADD(request->pool, options->accepted, given);
    }
    return request_length(request, OPTION_REACH, &options->reach, error);
}

bool request_placement(const struct request *request, struct ship *ship, struct placement *placement,
                       struct error *error) {
    struct correlate_options options;
    struct sourced_placement source = {0};
    bool done = request_correlate_options(request, ship, &options, error) &&
                placement_open(request->pool, ship, &request->operands, &options, &source, error);
    *placement = source.placement;
    placement_close(&source);
    return done;
}
