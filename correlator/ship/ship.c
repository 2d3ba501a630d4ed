#include "correlator/ship/ship.h"

#include <string.h>

#include "correlator/base/document.h"
#include "correlator/base/map.h"
#include "correlator/base/platform.h"
#include "correlator/base/spelling.h"
#include "correlator/ship/rig.h"

size_t ship_find_part(const struct ship *ship, const char *name) {
    name = name_without_prefix(ship->id, name);
    for (size_t i = 0; i < ship->parts.count; i++)
        if (strcmp(name_without_prefix(ship->id, ship->parts.items[i].name), name) == 0)
            return i;
    return NONE;
}

static text_list names_with(struct pool *pool, const struct ship *ship, const char *text) {
    text_list names = {0};
    for (size_t i = 0; i < ship->parts.count; i++)
        if (strstr(ship->parts.items[i].name, text))
            LIST_ADD(pool, names, ship->parts.items[i].name);
    return names;
}

static const char *part_hint(struct pool *pool, const struct ship *ship, const char *name) {
    text_list names = names_with(pool, ship, "");
    return spelling_hint(pool, name_without_prefix(ship->id, name), names.items, names.count);
}

bool ship_choose_part(const struct ship *ship, const char *text, size_t *part, struct error *error) {
    if ((*part = ship_find_part(ship, text)) != NONE)
        return true;
    struct pool *pool = pool_create();
    text_list names = names_with(pool, ship, name_without_prefix(ship->id, text));
    if (names.count == 1)
        *part = ship_find_part(ship, names.items[0]);
    else if (names.count)
        error_set(error, STATUS_BAD_INPUT, "%s: '%s' fits several parts: %s", ship->path, text,
                  spelling_list(pool, names.items, names.count));
    else
        error_set(error, STATUS_BAD_INPUT, "%s: no part is called '%s'%s", ship->path, text,
                  part_hint(pool, ship, text));
    pool_destroy(pool);
    return *part != NONE;
}

size_t ship_twin_count(const struct ship *ship, size_t geometry) {
    size_t count = 0;
    for (size_t i = 0; i < ship->parts.count; i++)
        count += ship->parts.items[i].geometry == geometry;
    return count;
}

// Ship files travel between systems, so a backslash parts folders here too.
static const char *mesh_path(const struct document *document, const char *written) {
    char *path = pool_format(document->pool, "%s", written);
    for (char *at = path; (at = strchr(at, '\\'));)
        *at = '/';
    return path[0] && path[1] == ':' ? path : path_beside(document->pool, document->path, path);
}

static bool read_level(const struct document *document, const struct node *node, struct part *part) {
    static const char *const keys[] = {"vertices", "mesh", "offset", "stride", NULL};
    struct level level = {.mesh.box = BOX_EMPTY, .line = node->line};
    const char *mesh = NULL;
    if (!expect_map(document, node, "a level", keys, 0) ||
        !get_count(document, node, "vertices", 1, &level.vertices) ||
        !get_text(document, node, "mesh", &mesh))
        return false;
    if (!get_count(document, node, "offset", 0, &level.offset) ||
        !get_count(document, node, "stride", 0, &level.stride))
        return false;
    if ((node_get(node, "offset") || node_get(node, "stride")) &&
        (!node_get(node, "offset") || level.stride < 12 || !level.vertices || mesh))
        return FAIL_AT(document, node->line,
                       "a range of the stage needs 'offset:', 'vertices:' and a 'stride:' of 12 bytes or "
                       "more, and no 'mesh:'");
    if (!level.vertices && !mesh)
        return FAIL_AT(document, node->line, "a level needs 'vertices:', 'mesh:' or both");
    level.path = mesh ? mesh_path(document, mesh) : NULL;
    LIST_ADD(document->pool, part->levels, level);
    return true;
}

static bool read_part(const struct document *document, const struct node *node, struct part *part) {
    static const char *const keys[] = {"name", "lods", "twin_of", "count", "articulated", NULL};
    const struct node *levels;
    if (!expect_map(document, node, "a part", keys, 1) || !get_name(document, node, "name", &part->name) ||
        !get_count(document, node, "count", 1, &part->count) ||
        !get_flag(document, node, "articulated", &part->articulated) ||
        !get_list(document, node, "lods", &levels))
        return false;
    if (levels->items.count && node_get(node, "twin_of"))
        return FAIL_AT(document, node->line,
                       "'%s' has both 'lods' and 'twin_of'; a twin uses the other part's levels", part->name);
    if (levels->items.count > MAX_LEVELS)
        return FAIL_AT(document, levels->line, "more than %d levels", MAX_LEVELS);
    for (size_t i = 0; i < levels->items.count; i++)
        if (!read_level(document, levels->items.items[i], part))
            return false;
    return true;
}

bool ship_get_part(const struct document *document, const struct node *map, const char *key,
                   const struct ship *ship, size_t *part) {
    const char *name = NULL;
    if (!get_name(document, map, key, &name))
        return false;
    return !name || (*part = map_get(&ship->part_numbers, name_key(ship->id, name))) != NONE ||
           FAIL_AT(document, node_get(map, key)->line, "%s: no part is called '%s'%s", key, name,
                   part_hint(document->pool, ship, name));
}

// A twin of a twin uses the first one's levels.
static bool link_twins(const struct document *document, const struct node *nodes, struct ship *ship) {
    struct part *parts = ship->parts.items;
    for (size_t i = 0; i < ship->parts.count; i++) {
        if (!node_get(nodes->items.items[i], "twin_of"))
            continue;
        size_t twin = i;
        if (!ship_get_part(document, nodes->items.items[i], "twin_of", ship, &twin))
            return false;
        while (parts[twin].geometry != twin)
            twin = parts[twin].geometry;
        if (twin == i)
            return FAIL_AT(document, parts[i].line, "'%s' is, in the end, a twin of itself", parts[i].name);
        parts[i].geometry = twin;
    }
    for (size_t i = 0; i < ship->parts.count; i++)
        while (parts[parts[i].geometry].geometry != parts[i].geometry)
            parts[i].geometry = parts[parts[i].geometry].geometry;
    return true;
}

static bool read_ship(const struct document *document, struct ship *ship) {
    static const char *const keys[] = {"ship", "parts", "title", "stage", "reference", "rigs", NULL};
    const struct node *root = document->root, *parts;
    if (!expect_map(document, root, "a ship file", keys, 2) || !get_name(document, root, "ship", &ship->id) ||
        !get_text(document, root, "title", &ship->title) ||
        !get_text(document, root, "stage", &ship->stage) || !get_list(document, root, "parts", &parts))
        return false;
    if (parts->items.count > MAX_PARTS)
        return FAIL_AT(document, parts->line, "more than %d parts", MAX_PARTS);

    for (size_t i = 0; i < parts->items.count; i++) {
        struct part part = {.geometry = i, .line = parts->items.items[i]->line};
        if (!read_part(document, parts->items.items[i], &part))
            return false;
        LIST_ADD(document->pool, ship->parts, part);
        size_t first = map_put(document->pool, &ship->part_numbers, name_key(ship->id, part.name), i);
        if (first != NONE)
            return FAIL_AT(document, part.line,
                           "part '%s' is given twice (first on line %zu); for instances, use 'count:'",
                           part.name, ship->parts.items[first].line);
    }
    return link_twins(document, parts, ship) &&
           ship_get_part(document, root, "reference", ship, &ship->reference) && rigs_read(document, ship);
}

const char *ship_bundled_path(struct pool *pool, const char *id) {
    const char *folder = data_folder(pool);
    if (!folder || !*id || strpbrk(id, "/\\.") || strcmp(id, "ship_placements") == 0)
        return NULL;
    const char *path = pool_format(pool, "%s/%s.yaml", folder, id);
    if (path_kind(path) != PATH_FILE)
        path = pool_format(pool, "%s/%s/ship.yaml", folder, id);
    return path_kind(path) == PATH_FILE ? path : NULL;
}

text_list ship_bundled_ids(struct pool *pool) {
    const char *folder = data_folder(pool);
    text_list files = {0}, ids = {0};
    struct error ignored; // a folder that cannot be listed has no ships
    if (folder)
        folder_list(pool, folder, &files, &ignored);
    for (size_t i = 0; i < files.count; i++) {
        const char *id = pool_format(pool, "%.*s", (int)strcspn(files.items[i], "."), files.items[i]);
        if (ship_bundled_path(pool, id))
            LIST_ADD(pool, ids, id);
    }
    return ids;
}

static bool fail_unknown(struct pool *pool, const char *name, struct error *error) {
    text_list ids = ship_bundled_ids(pool);
    return FAIL(error, "%s: no such ship file, and no ship of that id comes with the program%s", name,
                ids.count ? spelling_hint(pool, name, ids.items, ids.count)
                          : " (its data folder was not found; set SHIPCAP_DATA)");
}

bool ship_open(struct pool *pool, const char *name, struct ship *ship, struct error *error) {
    enum path_kind kind = strcmp(name, "-") == 0 ? PATH_FILE : path_kind(name);
    const char *path = kind == PATH_FILE ? name : ship_bundled_path(pool, name);
    if (!path && kind == PATH_FOLDER)
        return FAIL(error, "%s: is a folder; give a ship file, or --ship ID --meshes FOLDER", name);
    if (!path)
        return fail_unknown(pool, name, error);
    *ship = (struct ship){.path = path};
    struct document document;
    return document_read(pool, path, &document, error) && read_ship(&document, ship);
}
