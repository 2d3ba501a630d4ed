#include "correlator/ship/rig.h"

#include <string.h>

#include "correlator/base/map.h"
#include "correlator/base/spelling.h"

// Rigs within rigs. The game has two levels.
#define MAX_MOUNT_DEPTH 64
#define AMBIGUOUS (NONE - 1)

// The names in one list of maps.
struct names {
    text_list texts;
    struct map numbers;
};

static bool list_names(const struct document *document, const struct node *list, const char *what,
                       const char *const keys[], struct names *names) {
    for (size_t i = 0; i < list->items.count; i++) {
        const char *name = NULL;
        if (!expect_map(document, list->items.items[i], what, keys, 1) ||
            !get_name(document, list->items.items[i], "name", &name))
            return false;
        LIST_ADD(document->pool, names->texts, name);
        if (map_put(document->pool, &names->numbers, text_key(name), i) != NONE)
            map_put(document->pool, &names->numbers, text_key(name), AMBIGUOUS);
    }
    return true;
}

static bool get_named(const struct document *document, const struct node *map, const char *key,
                      const char *what, const struct names *names, size_t *number) {
    const char *name = NULL;
    *number = NONE;
    if (!get_name(document, map, key, &name))
        return false;
    if (name && (*number = map_get(&names->numbers, text_key(name))) == NONE)
        return FAIL_AT(document, node_get(map, key)->line, "%s: no %s is called '%s'%s", key, what, name,
                       spelling_hint(document->pool, name, names->texts.items, names->texts.count));
    return *number != AMBIGUOUS || FAIL_AT(document, node_get(map, key)->line,
                                           "%s: more than one %s is called '%s'", key, what, name);
}

static bool read_node(const struct document *document, const struct node *map, const struct ship *ship,
                      const struct names *nodes, const struct names *rigs, struct rig_node *node) {
    const struct node *trs = node_get(map, "trs");
    if (!get_named(document, map, "parent", "node of this rig", nodes, &node->parent) ||
        !get_named(document, map, "mount", "rig", rigs, &node->mount) ||
        !ship_get_part(document, map, "part", ship, &node->part) ||
        (trs && !read_numbers(document, trs, "trs", 9, node->channels)))
        return false;
    return (node->channels[6] != 0 && node->channels[7] != 0 && node->channels[8] != 0) ||
           FAIL_AT(document, node->line, "trs: a scale is 0; the order is TX TY TZ RY RX RZ SX SY SZ");
}

// Lists the nodes so that each comes after its parent.
static bool order_nodes(const struct document *document, struct rig *rig) {
    enum { FRESH, OPEN, DONE };
    unsigned char *states = pool_alloc(document->pool, rig->nodes.count, 1);
    index_list chain = {0};
    for (size_t i = 0; i < rig->nodes.count; i++) {
        for (size_t at = i; at != NONE && states[at] != DONE; at = rig->nodes.items[at].parent) {
            if (states[at] == OPEN)
                return FAIL_AT(document, rig->nodes.items[at].line,
                               "the parents form a cycle: '%s' is its own ancestor",
                               rig->nodes.items[at].name);
            states[at] = OPEN;
            LIST_ADD(document->pool, chain, at);
        }
        while (chain.count) {
            states[chain.items[--chain.count]] = DONE;
            LIST_ADD(document->pool, rig->order, chain.items[chain.count]);
        }
    }
    return true;
}

static bool read_rig(const struct document *document, const struct node *map, const struct ship *ship,
                     const struct names *rigs, struct rig *rig) {
    static const char *const keys[] = {"name", "parent", "part", "mount", "trs", NULL};
    const struct node *list;
    struct names nodes = {0};
    if (!get_list(document, map, "nodes", &list) || !list_names(document, list, "a node", keys, &nodes))
        return false;
    for (size_t i = 0; i < nodes.texts.count; i++) {
        struct rig_node node = {.name = nodes.texts.items[i],
                                .part = NONE,
                                .channels = {0, 0, 0, 0, 0, 0, 1, 1, 1},
                                .line = list->items.items[i]->line};
        if (!read_node(document, list->items.items[i], ship, &nodes, rigs, &node))
            return false;
        LIST_ADD(document->pool, rig->nodes, node);
    }
    return order_nodes(document, rig);
}

struct expansion {
    size_t nodes, depth;
    bool open;
};

static bool expand(const struct document *document, const struct ship *ship, size_t number, size_t depth,
                   struct expansion *sizes) {
    const struct rig *rig = &ship->rigs.items[number];
    struct expansion *own = &sizes[number];
    *own = (struct expansion){rig->nodes.count, 1, true};
    for (size_t i = 0; i < rig->nodes.count; i++) {
        const struct rig_node *node = &rig->nodes.items[i];
        if (node->mount == NONE)
            continue;
        const struct expansion *inner = &sizes[node->mount];
        if (inner->open)
            return FAIL_AT(document, node->line, "the mounts form a cycle: '%s' is mounted inside itself",
                           ship->rigs.items[node->mount].name);
        if (depth + inner->depth >= MAX_MOUNT_DEPTH)
            return FAIL_AT(document, node->line, "runaway mounting: rigs are nested more than %d deep",
                           MAX_MOUNT_DEPTH);
        if (!inner->depth && !expand(document, ship, node->mount, depth + 1, sizes))
            return false;
        own->depth = inner->depth >= own->depth ? inner->depth + 1 : own->depth;
        if ((own->nodes += inner->nodes) > MAX_RIG_NODES)
            return FAIL_AT(document, node->line, "runaway mounting: '%s' comes to more than %d nodes",
                           rig->name, MAX_RIG_NODES);
    }
    own->open = false;
    return true;
}

bool rigs_read(const struct document *document, struct ship *ship) {
    static const char *const keys[] = {"name", "nodes", NULL};
    const struct node *list;
    struct names rigs = {0};
    if (!get_list(document, document->root, "rigs", &list) ||
        !list_names(document, list, "a rig", keys, &rigs))
        return false;
    for (size_t i = 0; i < rigs.texts.count; i++) {
        struct rig rig = {.name = rigs.texts.items[i], .line = list->items.items[i]->line};
        for (size_t k = 0; k < i && map_get(&rigs.numbers, text_key(rig.name)) == AMBIGUOUS; k++)
            if (!strcmp(rigs.texts.items[k], rig.name))
                return FAIL_AT(document, rig.line, "rig '%s' is given twice", rig.name);
        if (!read_rig(document, list->items.items[i], ship, &rigs, &rig))
            return false;
        LIST_ADD(document->pool, ship->rigs, rig);
    }
    struct expansion *sizes = POOL_NEW(document->pool, struct expansion, ship->rigs.count);
    for (size_t i = 0; i < ship->rigs.count; i++)
        if (!sizes[i].depth && !expand(document, ship, i, 0, sizes))
            return false;
    return true;
}
