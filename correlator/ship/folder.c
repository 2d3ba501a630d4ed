// A folder of meshes in place of a ship file.
#include <string.h>

#include "correlator/base/map.h"
#include "correlator/base/platform.h"
#include "correlator/base/spelling.h"
#include "correlator/ship/mesh.h"

enum { LEVELS = 3 }; // full detail, _m and _l

struct named_files {
    const char *name;
    const char *paths[LEVELS];
};

typedef LIST(struct named_files) file_list;

static int compare_names(const void *a, const void *b) {
    return strcmp(((const struct named_files *)a)->name, ((const struct named_files *)b)->name);
}

// Cuts the level's suffix off `name`.
static size_t take_level(char *name) {
    size_t level = strlen(name) <= 2             ? 0
                   : name_has_suffix(name, "_m") ? 1
                   : name_has_suffix(name, "_l") ? 2
                                                 : 0;
    if (level)
        name[strlen(name) - 2] = '\0';
    return level;
}

static bool find_files(struct pool *pool, const char *id, const char *folder, file_list *parts,
                       struct error *error) {
    text_list files;
    if (!folder_list(pool, folder, &files, error))
        return false;
    struct map names = {0};
    for (size_t i = 0; i < files.count; i++) {
        const char *file = name_without_prefix(id, files.items[i]);
        if (file == files.items[i] || !mesh_extension(file))
            continue;
        const char *path = pool_format(pool, "%s/%s", folder, files.items[i]);
        char *name = pool_format(pool, "%.*s", (int)(strlen(file) - mesh_extension(file)), file);
        size_t level = take_level(name), part = map_intern(pool, &names, text_key(name));
        if (name_fault(name))
            return FAIL(error, "%s: the part's name %s", path, name_fault(name));
        if (part >= parts->count)
            LIST_ADD(pool, *parts, (struct named_files){.name = name});
        if (parts->items[part].paths[level])
            return FAIL(error, "%s and %s are the same part and level; keep one of them in the folder",
                        parts->items[part].paths[level], path);
        parts->items[part].paths[level] = path;
    }
    LIST_SORT(*parts, compare_names);
    if (parts->count > MAX_PARTS)
        return FAIL(error, "%s: more than %d parts", folder, MAX_PARTS);
    return parts->count ||
           FAIL(error,
                "%s: no mesh file is named %s_PART.obj (or .gltf, .glb, .ply, .fbx); the folder holds %s",
                folder, id, files.count ? spelling_list(pool, files.items, files.count) : "nothing");
}

// What the bundled ship file says of a part of this name, with a twin's levels filled in.
static struct part known_part(const struct ship *known, const char *name) {
    size_t index = ship_find_part(known, name);
    if (index >= known->parts.count)
        return (struct part){0};
    struct part part = known->parts.items[index];
    part.levels = known->parts.items[part.geometry].levels;
    return part;
}

static void add_part(struct pool *pool, struct ship *ship, const struct named_files *files,
                     const struct ship *known) {
    struct part facts = known_part(known, files->name);
    struct part part = {.name = files->name,
                        .geometry = ship->parts.count,
                        .count = facts.count,
                        .articulated = facts.articulated};
    for (size_t i = 0; i < LEVELS; i++) {
        size_t vertices = i < facts.levels.count ? facts.levels.items[i].vertices : 0;
        if (files->paths[i])
            LIST_ADD(pool, part.levels, (struct level){.vertices = vertices, .path = files->paths[i]});
    }
    LIST_ADD(pool, ship->parts, part);
}

// An exporter may write one file for a pair of twins. Without the other's name, both would get this one's.
static void add_known_twins(struct pool *pool, const struct ship *known, file_list *parts) {
    if (!known->parts.count)
        return;
    struct map present = {0}, geometries = {0};
    for (size_t i = 0; i < parts->count; i++) {
        size_t index = ship_find_part(known, parts->items[i].name);
        if (index != NONE) {
            map_put(pool, &present, index, i);
            map_put(pool, &geometries, known->parts.items[index].geometry, i);
        }
    }
    for (size_t i = 0; i < known->parts.count; i++) {
        size_t source = map_get(&geometries, known->parts.items[i].geometry);
        if (source != NONE && map_get(&present, i) == NONE) {
            struct named_files twin = parts->items[source];
            twin.name = name_without_prefix(known->id, known->parts.items[i].name);
            LIST_ADD(pool, *parts, twin);
        }
    }
    LIST_SORT(*parts, compare_names);
}

static void find_twins(struct pool *pool, struct ship *ship) {
    struct map firsts = {0};
    for (size_t i = 0; i < ship->parts.count; i++) {
        struct part *part = &ship->parts.items[i];
        uint64_t key = mesh_key(&part->levels.items[0].mesh);
        size_t first = map_get(&firsts, key);
        if (first == NONE) {
            map_put(pool, &firsts, key, i);
            continue;
        }
        if (part->levels.count > ship->parts.items[first].levels.count)
            ship->parts.items[first].levels = part->levels;
        part->geometry = first;
        memset(&part->levels, 0, sizeof part->levels);
    }
}

bool ship_from_meshes(struct pool *pool, const char *id, const char *folder, struct ship *ship,
                      struct error *error) {
    if (name_fault(id))
        return FAIL(error, "the ship's id '%s' %s", id, name_fault(id));
    struct ship known = {.id = id};
    const char *bundled = ship_bundled_path(pool, id);
    file_list parts = {0};
    if (!find_files(pool, id, folder, &parts, error) || (bundled && !ship_open(pool, bundled, &known, error)))
        return false;
    add_known_twins(pool, &known, &parts);
    *ship = (struct ship){.path = folder, .id = id, .title = known.title, .stage = known.stage};
    for (size_t i = 0; i < parts.count; i++)
        add_part(pool, ship, &parts.items[i], &known);
    if (!ship_load_meshes(pool, ship, error))
        return false;
    find_twins(pool, ship);
    size_t reference =
        known.parts.count ? ship_find_part(ship, known.parts.items[known.reference].name) : NONE;
    ship->reference = reference == NONE ? 0 : reference;
    return true;
}
