#include "correlator/table/table.h"

#include <string.h>

#include "correlator/base/document.h"
#include "correlator/base/map.h"
#include "correlator/base/spelling.h"

// The volume of the basis' unit columns below which it counts as flat.
#define SINGULAR 1e-6

static bool get_vector(const struct document *document, const struct node *map, const char *key,
                       bool *present, vec3 *vector) {
    const struct node *node = node_get(map, key);
    *present = node;
    return !node || read_numbers(document, node, key, 3, vector->v);
}

static bool get_direction(const struct document *document, const struct node *map, const char *key,
                          bool *present, vec3 *direction) {
    if (!get_vector(document, map, key, present, direction))
        return false;
    if (*present && !isnormal(vec3_length(*direction)))
        return FAIL_AT(document, node_get(map, key)->line, "'%s' is not a direction", key);
    if (fabs(vec3_length(*direction) - 1) > 1e-5) // rounded ones stay as they were written
        *direction = vec3_unit(*direction);
    return true;
}

static bool read_basis(const struct document *document, const struct node *node, affine *pose) {
    if (node->kind != NODE_LIST || node->items.count != 3)
        return FAIL_AT(document, node->line,
                       "'basis' must be three rows, such as [[1, 0, 0], [0, 1, 0], [0, 0, 1]]");
    double volume = 1;
    for (int i = 0; i < 3; i++)
        if (!read_numbers(document, node->items.items[i], "basis", 3, pose->m[i]))
            return false;
    for (int i = 0; i < 3; i++)
        volume *= vec3_length(affine_column(pose, i));
    return (isnormal(volume) && fabs(affine_determinant(pose)) > SINGULAR * volume) ||
           FAIL_AT(document, node->line, "'basis' is singular or out of range, so it cannot place a part");
}

static bool read_pose(const struct document *document, const struct node *node, struct entry *entry) {
    const struct node *basis = node_get(node, "basis"), *mirror = node_get(node, "mirrored");
    vec3 translation;
    bool mirrored = false;
    if (!read_numbers(document, node_get(node, "translation"), "translation", 3, translation.v) ||
        (basis && !read_basis(document, basis, &entry->pose)) ||
        !get_flag(document, node, "mirrored", &mirrored))
        return false;
    for (int i = 0; i < 3; i++)
        entry->pose.m[i][3] = translation.v[i];
    entry->has_basis = basis;
    entry->stated_mirror = !mirror || basis ? 0 : mirrored ? 1 : -1;
    return !mirror || !basis || mirrored == affine_is_mirror(&entry->pose) ||
           FAIL_AT(document, mirror->line, "'%s' has 'mirrored: %s', but the determinant of its basis is %g",
                   entry->name, mirror->text, affine_determinant(&entry->pose));
}

static bool read_evidence(const struct document *document, const struct node *node,
                          struct evidence *evidence) {
    static const char *const keys[] = {"validated", "observations", "spread", "outliers", NULL};
    return !node || (expect_map(document, node, "the evidence", keys, 0) &&
                     get_text(document, node, "validated", &evidence->validated) &&
                     get_count(document, node, "observations", 0, &evidence->observations) &&
                     get_number(document, node, "spread", &evidence->spread) &&
                     get_count(document, node, "outliers", 0, &evidence->outliers));
}

static bool read_entry(const struct document *document, const struct node *node, struct entry *entry) {
    static const char *const keys[] = {"name",  "translation", "basis", "mirrored", "articulated",
                                       "pivot", "axis",        "slide", "evidence", NULL};
    *entry = (struct entry){.pose = AFFINE_IDENTITY, .line = node->line, .origin = node};
    return expect_map(document, node, "an entry", keys, 2) &&
           get_name(document, node, "name", &entry->name) && read_pose(document, node, entry) &&
           get_flag(document, node, "articulated", &entry->articulated) &&
           get_vector(document, node, "pivot", &entry->has_pivot, &entry->pivot) &&
           get_direction(document, node, "axis", &entry->has_axis, &entry->axis) &&
           get_direction(document, node, "slide", &entry->has_slide, &entry->slide) &&
           read_evidence(document, node_get(node, "evidence"), &entry->evidence);
}

static bool read_entries(const struct document *document, const struct node *list,
                         struct placement *placement) {
    struct map counts = {0};
    for (size_t i = 0; i < list->items.count; i++) {
        struct entry entry;
        if (!read_entry(document, list->items.items[i], &entry))
            return false;
        uint64_t key = name_key(placement->ship, entry.name);
        size_t before = map_get(&counts, key), count = before == NONE ? 1 : before + 1;
        if (count > MAX_INSTANCES)
            return FAIL_AT(document, entry.line, "more than %d instances of '%s'", MAX_INSTANCES, entry.name);
        map_put(document->pool, &counts, key, count);
        LIST_ADD(document->pool, placement->entries, entry);
    }
    return true;
}

static bool read_unplaced(const struct document *document, const struct node *node,
                          struct placement *placement) {
    static const char *const keys[] = {"name", "reason", NULL};
    const struct node *missing, *undecided;
    if (!get_list(document, node, "missing", &missing) || !get_list(document, node, "undecided", &undecided))
        return false;
    for (size_t i = 0; i < missing->items.count; i++) {
        const char *name;
        if (!read_name(document, missing->items.items[i], "missing", &name))
            return false;
        LIST_ADD(document->pool, placement->missing, name);
    }
    for (size_t i = 0; i < undecided->items.count; i++) {
        const struct node *item = undecided->items.items[i];
        struct doubt doubt = {.reason = "", .origin = item};
        if (!expect_map(document, item, "an undecided part", keys, 1) ||
            !get_name(document, item, "name", &doubt.name) ||
            !get_text(document, item, "reason", &doubt.reason))
            return false;
        LIST_ADD(document->pool, placement->undecided, doubt);
    }
    return true;
}

static bool read_placement(const struct document *document, const struct node *node,
                           struct placement *placement) {
    static const char *const keys[] = {"ship",  "reference", "source",    "ships_seen",
                                       "parts", "missing",   "undecided", NULL};
    const struct node *entries;
    *placement = (struct placement){.line = node->line, .origin = node};
    return expect_map(document, node, "a block", keys, 1) &&
           get_name(document, node, "ship", &placement->ship) &&
           get_name(document, node, "reference", &placement->reference) &&
           get_text(document, node, "source", &placement->source) &&
           get_count(document, node, "ships_seen", 0, &placement->ships_seen) &&
           get_list(document, node, "parts", &entries) && read_entries(document, entries, placement) &&
           read_unplaced(document, node, placement);
}

bool table_from_document(const struct document *document, struct table *table) {
    const struct node *root = document->root;
    *table = (struct table){.path = document->path};
    if (root->kind != NODE_LIST && root->kind != NODE_NULL)
        return FAIL_AT(document, root->line, "not a placement table, which is a list of '- ship:' blocks");
    struct map ships = {0};
    for (size_t i = 0; i < root->items.count; i++) {
        struct placement placement;
        if (!read_placement(document, root->items.items[i], &placement))
            return false;
        size_t first = map_put(document->pool, &ships, text_key(placement.ship), placement.line);
        if (first != NONE)
            return FAIL_AT(document, placement.line,
                           "ship '%s' is in the table twice (first on line %zu); keep one block, and use "
                           "--bake to merge",
                           placement.ship, first);
        LIST_ADD(document->pool, table->placements, placement);
    }
    return true;
}

bool table_read(struct pool *pool, const char *path, struct table *table, struct error *error) {
    struct document document;
    return document_read(pool, path, &document, error) && table_from_document(&document, table);
}

const struct placement *table_find(const struct table *table, const char *ship) {
    for (size_t i = 0; i < table->placements.count; i++)
        if (strcmp(table->placements.items[i].ship, ship) == 0)
            return &table->placements.items[i];
    return NULL;
}

void entry_transform(struct entry *entry, const affine *change) {
    entry->pose = affine_multiply(change, &entry->pose);
    for (int i = 0; i < 9 && !entry->has_basis; i++)
        entry->pose.m[i / 3][i % 3] = i / 3 == i % 3;
    entry->stated_mirror *= affine_is_mirror(change) ? -1 : 1;
    entry->pivot = affine_apply(change, entry->pivot);
    entry->axis = vec3_unit(affine_turn(change, entry->axis));
    entry->slide = vec3_unit(affine_turn(change, entry->slide));
    entry->evidence.spread *= cbrt(fabs(affine_determinant(change)));
}

void placement_transform(struct placement *placement, const affine *change) {
    for (size_t i = 0; i < placement->entries.count; i++)
        entry_transform(&placement->entries.items[i], change);
}

const struct placement *table_need(const struct table *table, const char *ship, struct error *error) {
    const struct placement *found = table_find(table, ship);
    if (!found)
        error_set(error, STATUS_UNDECIDED, "%s: the table has no ship %s", table->path, ship);
    return found;
}

bool placement_from_table(struct pool *pool, const char *path, const char *ship, struct placement *placement,
                          struct error *error) {
    struct table table;
    const struct placement *found =
        table_read(pool, path, &table, error) ? table_need(&table, ship, error) : NULL;
    if (found)
        *placement = *found;
    return found != NULL;
}

struct placement placement_copy(struct pool *pool, const struct placement *placement) {
    struct placement copy = *placement;
    copy.entries.items = NULL;
    copy.entries.count = copy.entries.capacity = 0;
    for (size_t i = 0; i < placement->entries.count; i++)
        LIST_ADD(pool, copy.entries, placement->entries.items[i]);
    return copy;
}

bool placement_is_reference(const struct placement *placement, const char *name) {
    return placement->reference &&
           name_key(placement->ship, placement->reference) == name_key(placement->ship, name);
}
