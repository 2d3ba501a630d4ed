#include <stdlib.h>
#include <string.h>

#include "correlator/cli/cli.h"

bool request_ship(const struct request *request, struct ship *ship, struct error *error) {
    const char *name = request_text(request, OPTION_SHIP), *meshes = request_text(request, OPTION_MESHES);
    if (!name)
        return FAIL(error, "name the ship with --ship: a ship file, or an id such as e106");
    return meshes ? ship_from_meshes(request->pool, name, meshes, ship, error)
                  : ship_open(request->pool, name, ship, error);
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
    *options = (struct correlate_options){.reference = request_text(request, OPTION_REF)};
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
