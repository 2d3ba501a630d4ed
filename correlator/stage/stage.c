// Finds a container: a file, or a name in a disc image or an extracted folder.
#include "correlator/stage/stage.h"

#include <stdlib.h>
#include <string.h>

#include "correlator/base/spelling.h"
#include "correlator/stage/catalogue.h"
#include "correlator/stage/disc.h"
#include "correlator/stage/xpr.h"

#define SUFFIX ".xpr"

// One directory of the game.
struct place {
    struct disc disc; // its path is NULL for an extracted folder
    const char *path;
    disc_listing entries; // of an extracted folder, only names and kinds
};

static bool same_name(const char *a, const char *b) {
    return strlen(a) == strlen(b) && name_has_suffix(a, b);
}

static bool list_folder(struct pool *pool, struct place *place, struct error *error) {
    text_list names;
    place->entries = (disc_listing){0};
    if (!folder_list(pool, place->path, &names, error))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        bool folder = path_kind(pool_format(pool, "%s/%s", place->path, names.items[i])) == PATH_FOLDER;
        LIST_ADD(pool, place->entries, (struct disc_entry){.name = names.items[i], .folder = folder});
    }
    return true;
}

// Where two names differ only in case, the exact one wins.
static const struct disc_entry *find_entry(const struct place *place, const char *name, bool folder) {
    const struct disc_entry *found = NULL;
    for (size_t i = 0; i < place->entries.count; i++) {
        const struct disc_entry *entry = &place->entries.items[i];
        if (entry->folder == folder && (found ? !strcmp(entry->name, name) : same_name(entry->name, name)))
            found = entry;
    }
    return found;
}

// Stays where it is if there is no such folder, so `game` may also be hidden/ or hidden/resource3d/ itself.
static bool enter(struct pool *pool, struct place *place, const char *name, struct error *error) {
    const struct disc_entry *entry = find_entry(place, name, true);
    if (!entry)
        return true;
    place->path = pool_format(pool, "%s/%s", place->path, entry->name);
    return place->disc.path ? disc_list(pool, &place->disc, entry, &place->entries, error)
                            : list_folder(pool, place, error);
}

static bool open_root(struct pool *pool, const char *game, struct place *place, struct error *error) {
    *place = (struct place){.path = game};
    if (path_kind(game) == PATH_FOLDER)
        return list_folder(pool, place, error);
    *place = (struct place){.disc.path = game, .path = pool_format(pool, "%s:", game)};
    return file_size(game, &place->disc.size, error) && disc_parse(pool, &place->disc, error) &&
           disc_list(pool, &place->disc, &place->disc.root, &place->entries, error);
}

static const char *stem_of(struct pool *pool, const char *path) {
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    return pool_format(pool, "%.*s",
                       (int)(strlen(name) - (name_has_suffix(name, SUFFIX) ? strlen(SUFFIX) : 0)), name);
}

static bool open_containers(struct pool *pool, const char *game, struct place *place, text_list *names,
                            struct error *error) {
    *names = (text_list){0};
    if (!open_root(pool, game, place, error) || !enter(pool, place, "hidden", error) ||
        !enter(pool, place, "resource3d", error))
        return false;
    for (size_t i = 0; i < place->entries.count; i++) {
        const struct disc_entry *entry = &place->entries.items[i];
        if (!entry->folder && name_has_suffix(entry->name, SUFFIX))
            LIST_ADD(pool, *names, stem_of(pool, text_printable(pool, entry->name)));
    }
    LIST_SORT(*names, compare_texts);
    return names->count ||
           FAIL(error, "%s: has no hidden/resource3d/*" SUFFIX "; is it Project Sylpheed?", game);
}

const char *stage_game(const char *game) {
    game = game ? game : getenv("SYLPHEED_ISO");
    return game && *game ? game : NULL;
}

bool stage_names(struct pool *pool, const char *game, text_list *names, struct error *error) {
    struct place place;
    if (!(game = stage_game(game)))
        return FAIL(error, "name the disc image or the extracted folder with --game, or set SYLPHEED_ISO");
    return open_containers(pool, game, &place, names, error);
}

// The game has other containers beside its stages, which would crowd them out of a short list.
static const char *list_stages(struct pool *pool, const text_list *names) {
    text_list stages = {0};
    for (size_t i = 0; i < names->count; i++)
        if (same_name(pool_format(pool, "%.6s", names->items[i]), "Stage_"))
            LIST_ADD(pool, stages, names->items[i]);
    names = stages.count ? &stages : names;
    return spelling_list(pool, names->items, names->count);
}

static bool map_from_game(struct pool *pool, const char *game, struct stage *stage, struct error *error) {
    struct place place;
    text_list names;
    if (!open_containers(pool, game, &place, &names, error))
        return false;
    const struct disc_entry *entry = find_entry(&place, pool_format(pool, "%s" SUFFIX, stage->name), false);
    if (!entry)
        return FAIL(error, "%s: has no stage '%s'; it has %s (`shipcap stage` lists all)", place.path,
                    stage->name, list_stages(pool, &names));
    stage->name = stem_of(pool, text_printable(pool, entry->name));
    stage->path = pool_format(pool, "%s/%s", place.path, entry->name);
    if (!place.disc.path)
        return file_map(stage->path, &stage->file, error);
    return disc_holds(&place.disc, entry, error) &&
           file_map_range(game, entry->offset, (size_t)entry->size, &stage->file, error);
}

static bool map_stage(struct pool *pool, const char *name, const char *game, struct stage *stage,
                      struct error *error) {
    // A path of the user's own that is missing must not quietly become the disc's file of that name.
    bool inside_game = same_name(path_beside(pool, name, ""), "hidden/resource3d/");
    if (path_kind(name) == PATH_FILE || !strcmp(name, "-") || (strchr(name, '/') && !inside_game))
        return file_map(name, &stage->file, error);
    if (!game)
        return FAIL(error, "%s: no such file; to find a stage by its name, give --game or set SYLPHEED_ISO",
                    name);
    return map_from_game(pool, game, stage, error);
}

bool stage_open(struct pool *pool, const char *name, const char *game, struct stage *stage,
                struct error *error) {
    *stage = (struct stage){.name = stem_of(pool, text_printable(pool, name)), .path = name};
    if (!map_stage(pool, name, stage_game(game), stage, error))
        return false;
    stage->bytes = (const unsigned char *)stage->file.bytes;
    stage->size = stage->file.size;
    return xpr_parse(pool, stage, error);
}

void stage_close(struct stage *stage) {
    file_unmap(&stage->file);
    stage->bytes = NULL;
    stage->size = 0;
}
