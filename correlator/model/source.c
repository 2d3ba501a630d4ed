#include "correlator/model/source.h"

#include "correlator/place/assemble.h"

#define BAKED_TABLE "ship_placements.yaml"

bool is_table(const char *path) {
    struct mapping file = {0};
    struct error ignored;
    bool table = path_is_regular(path) && file_map(path, &file, &ignored) && !recording_detect(&file);
    file_unmap(&file);
    return table;
}

static void set_origin(struct pool *pool, struct sourced_placement *result, enum origin origin,
                       const char *path) {
    static const char *const words[] = {"the capture", "the table", "the rigs of", "the baked table"};
    result->origin = origin;
    result->path = path;
    result->description = pool_format(pool, "%s %s", words[origin], path);
}

static bool open_baked(struct pool *pool, const struct ship *ship, struct sourced_placement *result,
                       struct error *error) {
    const char *bundled = data_folder(pool);
    const char *paths[] = {path_kind(ship->path) == PATH_FOLDER
                               ? pool_format(pool, "%s/" BAKED_TABLE, ship->path)
                               : path_beside(pool, ship->path, BAKED_TABLE),
                           bundled ? pool_format(pool, "%s/" BAKED_TABLE, bundled) : NULL};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        struct table table = {0};
        if (paths[i] && path_kind(paths[i]) == PATH_FILE && !table_read(pool, paths[i], &table, error))
            return false;
        const struct placement *found = table_find(&table, ship->id);
        if (found) {
            set_origin(pool, result, ORIGIN_BAKED, paths[i]);
            result->placement = *found;
            return true;
        }
    }
    return REFUSE(error,
                  "nothing places %s: it has no rigs, and is neither in %s nor in the bundled table; give a "
                  "capture or a table",
                  ship->id, paths[0]);
}

bool placement_open(struct pool *pool, struct ship *ship, const text_list *operands,
                    const struct correlate_options *options, struct sourced_placement *result,
                    struct error *error) {
    *result = (struct sourced_placement){0};
    if (!operands->count && !ship->rigs.count)
        return open_baked(pool, ship, result, error);
    if (!operands->count) {
        set_origin(pool, result, ORIGIN_RIGS, ship->path);
        return assemble(pool, ship, &result->placement, error);
    }
    if (operands->count == 1 && is_table(operands->items[0])) {
        set_origin(pool, result, ORIGIN_TABLE, operands->items[0]);
        return placement_from_table(pool, result->path, ship->id, &result->placement, error);
    }
    set_origin(pool, result, ORIGIN_CAPTURES, operands->items[0]);
    if (operands->count > 1)
        result->description = pool_format(pool, "%s and %zu more", result->description, operands->count - 1);
    if (!recording_open(&result->recording, operands->items, operands->count, error) ||
        !correlate(pool, &result->recording, ship, options, &result->correlation, error))
        return false;
    result->placement = result->correlation.placement;
    return true;
}

void placement_close(struct sourced_placement *result) {
    recording_close(&result->recording);
}
