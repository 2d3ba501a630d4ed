#include "correlator/base/spelling.h"
#include "correlator/cli/cli.h"

static const char *levels_of(const struct correlation *correlation, const struct track *track) {
    uint32_t levels = 0;
    for (size_t i = 0; i < track->members.count; i++) {
        size_t level = match_of_draw(correlation, track_member(&correlation->survey, track, i)->draw)->level;
        levels |= level == NONE ? 0 : level_bit(level);
    }
    const char *text = "";
    for (size_t level = 0; level < 32; level++)
        if (levels & level_bit(level))
            text = pool_format(correlation->pool, "%s,%zu", text, level);
    return *text ? text + 1 : "mixed";
}

static bool print_result(const struct request *request, const struct correlation *correlation,
                         struct error *error) {
    const char *table = request_text(request, OPTION_BAKE);
    if (!print_for_programs(request, &correlation->placement)) {
        const char **levels = POOL_NEW(request->pool, const char *, correlation->instances.count);
        for (size_t i = 0; i < correlation->instances.count; i++)
            levels[i] = levels_of(correlation, correlation->instances.items[i].track);
        print_placement(request->pool, correlation->ship, &correlation->placement, levels);
    }
    fflush(stdout);
    return !table || table_bake(table, &correlation->placement, request_text(request, OPTION_REPLACE), error);
}

// The first tool's command line: CAPTURE STAGE SHIP [PART].
static void take_positional(struct request *request) {
    static const enum option_id positions[] = {OPTION_STAGE, OPTION_SHIP, OPTION_REF};
    text_list *operands = &request->operands;
    if (request_text(request, OPTION_SHIP) || request_text(request, OPTION_STAGE) || operands->count < 3 ||
        operands->count > 4 ||
        (path_kind(operands->items[1]) == PATH_FILE && !name_has_suffix(operands->items[1], ".xpr")))
        return;
    for (size_t i = 0; i < 3 && i + 1 < operands->count; i++)
        LIST_ADD(request->pool, request->values[positions[i]], operands->items[i + 1]);
    operands->count = 1;
}

static bool run(const struct request *given, struct error *error) {
    struct request copy = *given, *request = &copy;
    take_positional(request);
    struct correlate_options options;
    struct ship ship;
    if (!request->operands.count)
        return FAIL(error, "correlate needs a capture; see shipcap correlate --help");
    if (request_text(request, OPTION_REPLACE) && !request_text(request, OPTION_BAKE))
        return FAIL(error, "--replace goes with --bake");
    if (!request_exclude(request, OPTION_EMIT, OPTION_JSON, error) || !request_ship(request, &ship, error) ||
        !request_correlate_options(request, &ship, &options, error))
        return false;
    struct recording recording;
    struct correlation correlation;
    bool done = recording_open(&recording, request->operands.items, request->operands.count, error) &&
                correlate(request->pool, &recording, &ship, &options, &correlation, error) &&
                print_result(request, &correlation, error);
    recording_close(&recording);
    return done;
}

const struct command correlate_command = {
    .name = "correlate",
    .operands = "CAPTURE... --ship SHIP [OPTION...]",
    .summary = "Places a ship's parts from captures.\nA CAPTURE is a binary capture, a text log or a Xenia "
               "trace; - is standard input.\n"
               "`correlate CAPTURE STAGE SHIP [PART]` is short for --stage, --ship and --ref.",
    .example = "shipcap correlate data/demo/capture.shipcap --ship demo --emit",
    .options = (const enum option_id[]){OPTION_SHIP, OPTION_MESHES, OPTION_REF, OPTION_EMIT, OPTION_JSON,
                                        OPTION_BAKE, OPTION_REPLACE, OPTION_ACCEPT, OPTION_MATRIX,
                                        OPTION_REACH, OPTION_STAGE, OPTION_GAME, OPTION_HELP},
    .run = run,
};
