// What the resources' names say: `ID_PART`, `ID_PART_m`, `ID_PART_l` and `e_rou_ID`.
#include <ctype.h>
#include <string.h>

#include "correlator/base/spelling.h"
#include "correlator/stage/catalogue.h"

#define GRAPH_PREFIX "e_rou_"

enum { ID_LENGTH = 4 };

// A texture may bear a part's name.
static bool is_model(const struct resource *resource) {
    return !strcmp(resource->tag, "XBG7");
}

// The length of the id with which `name` starts, or 0. With no `id`, a letter and three digits are one.
static size_t id_length(const char *name, const char *id) {
    size_t length = id ? strlen(id) : ID_LENGTH;
    bool fits = id ? !strncmp(name, id, length)
                   : isalpha((unsigned char)*name) && strspn(name + 1, "0123456789") == ID_LENGTH - 1;
    return fits && (!name[length] || name[length] == '_') ? length : 0;
}

static enum detail split_level(struct pool *pool, const char *name, const char **stem) {
    enum detail detail = name_has_suffix(name, "_m")   ? DETAIL_MEDIUM
                         : name_has_suffix(name, "_l") ? DETAIL_LOW
                                                       : DETAIL_FULL;
    *stem = pool_format(pool, "%.*s", (int)strlen(name) - (detail == DETAIL_FULL ? 0 : 2), name);
    return detail;
}

// A shared gun keeps its own id in the ship's file, as `e301_gun`.
size_t resource_part(const struct resource *resource, const struct ship *ship) {
    if (!is_model(resource) || !(id_length(resource->name, ship->id) || id_length(resource->name, NULL)))
        return NONE;
    size_t part = ship_find_part(ship, resource->name);
    if (part == NONE) {
        struct pool *pool = pool_create();
        const char *stem;
        split_level(pool, resource->name, &stem);
        part = ship_find_part(ship, stem);
        pool_destroy(pool);
    }
    return part;
}

struct member {
    const char *id, *name;
    bool graph;
    enum detail detail;
    const struct resource *resource;
};

static bool read_member(struct pool *pool, const struct resource *resource, const char *id,
                        struct member *member) {
    *member = (struct member){.name = resource->name, .resource = resource};
    member->graph = !strncmp(resource->name, GRAPH_PREFIX, strlen(GRAPH_PREFIX));
    const char *name = resource->name + (member->graph ? strlen(GRAPH_PREFIX) : 0);
    size_t length = id_length(name, id);
    if (!length || !(member->graph || is_model(resource)))
        return false;
    member->id = pool_format(pool, "%.*s", (int)length, name);
    if (!member->graph) {
        member->detail = split_level(pool, name, &name);
        member->name = name_without_prefix(member->id, name);
    }
    return !name_fault(member->name);
}

static int compare_members(const void *first, const void *second) {
    const struct member *a = first, *b = second;
    int order = strcmp(a->id, b->id);
    order = order ? order : strcmp(a->name, b->name);
    return order ? order : ORDER(a->resource, b->resource);
}

// False for a second resource of the same name.
static bool add_member(struct pool *pool, struct listed_ship *ship, const struct member *member) {
    if (member->graph) {
        LIST_ADD(pool, ship->graphs, member->name);
        return true;
    }
    if (!ship->parts.count || strcmp(ship->parts.items[ship->parts.count - 1].name, member->name) != 0)
        LIST_ADD(pool, ship->parts, (struct listed_part){.name = member->name});
    const struct resource **level = &ship->parts.items[ship->parts.count - 1].levels[member->detail];
    if (*level)
        return false;
    *level = member->resource;
    return true;
}

struct catalogue stage_catalogue(struct pool *pool, const struct stage *stage, const char *id) {
    LIST(struct member) members = {0};
    for (size_t i = 0; i < stage->resources.count; i++) {
        struct member member;
        if (read_member(pool, &stage->resources.items[i], id, &member))
            LIST_ADD(pool, members, member);
    }
    LIST_SORT(members, compare_members);
    struct catalogue catalogue = {.others = stage->resources.count};
    for (size_t i = 0; i < members.count; i++) {
        const char *own = members.items[i].id;
        if (!i || strcmp(members.items[i - 1].id, own) != 0) {
            bool gun = id_length(own, NULL) && own[0] == 'e' && (own[1] == '3' || own[1] == '4');
            LIST_ADD(pool, catalogue.ships, (struct listed_ship){.id = own, .gun = gun});
        }
        catalogue.others -=
            add_member(pool, &catalogue.ships.items[catalogue.ships.count - 1], &members.items[i]);
    }
    return catalogue;
}

bool listed_ship_convert(struct pool *pool, const struct stage *stage, const struct listed_ship *listed,
                         struct ship *ship, struct error *error) {
    if (!listed->parts.count || listed->parts.count > MAX_PARTS)
        return FAIL(error, "%s: has %zu parts of %s, and a ship needs from 1 to %d", stage->path,
                    listed->parts.count, listed->id, MAX_PARTS);
    *ship = (struct ship){.path = stage->path, .id = listed->id, .stage = stage->name};
    for (size_t i = 0; i < listed->parts.count; i++)
        LIST_ADD(pool, ship->parts, (struct part){.name = listed->parts.items[i].name, .geometry = i});
    return true;
}

bool stage_ship(struct pool *pool, const struct stage *stage, const char *id, struct ship *ship,
                struct error *error) {
    struct catalogue catalogue = stage_catalogue(pool, stage, id);
    if (catalogue.ships.count)
        return listed_ship_convert(pool, stage, catalogue.ships.items, ship, error);
    text_list ids = {0};
    catalogue = stage_catalogue(pool, stage, NULL);
    for (size_t i = 0; i < catalogue.ships.count; i++)
        LIST_ADD(pool, ids, catalogue.ships.items[i].id);
    return FAIL(error, "%s: has no XBG7 resource %s_*; its ships: %s", stage->path, id,
                ids.count ? spelling_list(pool, ids.items, ids.count) : "none");
}
