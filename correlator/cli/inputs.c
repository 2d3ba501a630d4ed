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

bool request_correlate_options(const struct request *request, struct correlate_options *options,
                               struct error *error) {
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
    return request_length(request, OPTION_REACH, &options->reach, error);
}

bool is_table(const char *path) {
    struct mapping file = {0};
    struct error ignored;
    bool table = path_is_regular(path) && file_map(path, &file, &ignored) && !recording_detect(&file);
    file_unmap(&file);
    return table;
}

bool request_placement(const struct request *request, struct ship *ship, struct placement *placement,
                       struct error *error) {
    const text_list *operands = &request->operands;
    if (operands->count == 1 && is_table(operands->items[0]))
        return placement_from_table(request->pool, operands->items[0], ship->id, placement, error);
    struct correlate_options options;
    struct recording recording = {0};
    struct correlation correlation;
    bool done = request_correlate_options(request, &options, error) &&
                recording_open(&recording, operands->items, operands->count, error) &&
                correlate(request->pool, &recording, ship, &options, &correlation, error);
    if (done)
        *placement = correlation.placement;
    recording_close(&recording);
    return done;
}
