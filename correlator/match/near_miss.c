#include "correlator/match/near_miss.h"

// When no count gives a lead, this many geometries are tried with every change.
#define BLIND_TRIES 4000

// What an exporter may have done to a mesh: its axis i is `sign[i] · scale` times the game's axis `from[i]`.
// X needs no sign, since a mesh with X negated matches as a mirror.
struct change {
    int from[3];
    float sign[3], scale;
};

struct miss {
    size_t geometry, found, total;
    struct change change;
};

struct search {
    struct pool *pool;
    struct recording *recording;
    const struct vertex_set *set;
    LIST(struct change) changes; // the first changes nothing
    struct miss *misses;         // the best for each part
    struct points points;
    hit_list candidates, hits;
};

static void list_changes(struct search *search) {
    static const int orders[][3] = {{0, 1, 2}, {0, 2, 1}, {2, 1, 0}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}};
    static const float scales[] = {1, 0.01f, 100, 0.1f, 10, 0.001f, 1000, 0.0254f, 1 / 0.0254f};
    for (size_t s = 0; s < sizeof scales / sizeof *scales; s++)
        for (size_t o = 0; o < (s ? 2 : 6); o++)
            for (int signs = 0; signs < 4; signs++)
                LIST_ADD(search->pool, search->changes,
                         (struct change){{orders[o][0], orders[o][1], orders[o][2]},
                                         {1, signs & 2 ? -1 : 1, signs & 1 ? -1 : 1},
                                         scales[s]});
}

static void find_changed(struct search *search, const struct change *change, const float point[3],
                         hit_list *hits) {
    float changed[3];
    for (int i = 0; i < 3; i++)
        changed[i] = change->sign[i] * change->scale * point[change->from[i]];
    vertex_set_find(search->set, changed, false, search->pool, hits);
}

static void weigh(struct search *search, size_t geometry, const struct change *change, size_t part) {
    size_t plain = 0, flipped = 0;
    for (size_t i = 0; i < search->points.count; i++) {
        find_changed(search, change, search->points.items[i], &search->hits);
        struct hit hit = hit_of_part(&search->hits, part);
        plain += hit.plain != 0;
        flipped += hit.flipped != 0;
    }
    struct miss miss = {geometry, plain > flipped ? plain : flipped, search->points.count, *change};
    struct miss *best = &search->misses[part];
    bool changed = change != search->changes.items;
    if (miss.total >= 8 && (!changed || miss.found == miss.total) &&
        (!best->total || miss.found * best->total > best->found * miss.total))
        *best = miss;
}

static void try_changes(struct search *search, size_t geometry) {
    const float *first = search->recording->geometries.items[geometry].first;
    bool loaded = false;
    for (size_t c = 0; c < search->changes.count; c++) {
        find_changed(search, &search->changes.items[c], first, &search->candidates);
        if (search->candidates.count && !loaded)
            geometry_points(search->recording, geometry, search->pool, &search->points);
        loaded |= search->candidates.count > 0;
        for (size_t i = 0; i < search->candidates.count; i++)
            weigh(search, geometry, &search->changes.items[c], search->candidates.items[i].part);
    }
}

static const char *describe_change(struct pool *pool, const struct change *change) {
    const char *text = "";
    for (int i = 0; i < 3; i++)
        if (change->from[i] > i && change->from[change->from[i]] == i)
            text = pool_format(pool, ", %c and %c swapped", "XYZ"[i], "XYZ"[change->from[i]]);
    if (!*text && change->from[0] != 0)
        text = pool_format(pool, ", the axes in the order %c%c%c", "XYZ"[change->from[0]],
                           "XYZ"[change->from[1]], "XYZ"[change->from[2]]);
    for (int i = 1; i < 3; i++)
        if (change->sign[i] < 0)
            text = pool_format(pool, "%s, %c flipped", text, "XYZ"[i]);
    if (change->scale != 1)
        text = pool_format(pool, "%s, a scale of %g", text, change->scale);
    return *text ? text + 2 : text;
}

static void report(struct search *search, const struct part *part, const struct miss *miss) {
    const struct geometry *geometry = &search->recording->geometries.items[miss->geometry];
    const char *change = describe_change(search->pool, &miss->change);
    if (*change)
        NOTE("%s: the draw at 0x%08X would fit, but the mesh was exported with %s; export it in the game's "
             "own "
             "coordinates",
             part->name, geometry->address, change);
    else if (miss->found < miss->total)
        NOTE("%s: the nearest draw, at 0x%08X with %u vertices%s, was rejected: %zu of its %zu positions are "
             "in the "
             "part's meshes",
             part->name, geometry->address, geometry->vertices,
             level_with_count(part, geometry->vertices) != NONE ? " like the part" : "", miss->found,
             miss->total);
}

void explain_near_misses(struct recording *recording, const struct ship *ship, const struct vertex_set *set,
                         const struct match *matches) {
    struct search search = {.pool = pool_create(), .recording = recording, .set = set};
    search.misses = POOL_NEW(search.pool, struct miss, ship->parts.count);
    bool *matched = POOL_NEW(search.pool, bool, ship->parts.count), any = false;
    for (size_t g = 0; g < recording->geometries.count; g++)
        if (matches[g].part != NONE)
            matched[matches[g].part] = any = true;
    index_list sought = {0};
    for (size_t p = 0; p < ship->parts.count; p++)
        if (!matched[p] && part_best_mesh(&ship->parts.items[p]))
            LIST_ADD(search.pool, sought, p);
    list_changes(&search);

    for (size_t g = 0, blind = 0; g < recording->geometries.count && sought.count; g++) {
        if (matches[g].part != NONE || !recording->geometries.items[g].has_first)
            continue;
        bool lead = false;
        for (size_t i = 0; i < sought.count; i++)
            if (level_with_count(&ship->parts.items[sought.items[i]],
                                 recording->geometries.items[g].vertices) != NONE) {
                geometry_points(recording, g, search.pool, &search.points);
                weigh(&search, g, search.changes.items, sought.items[i]);
                lead = true;
            }
        if (lead || (!any && blind++ < BLIND_TRIES))
            try_changes(&search, g);
    }
    for (size_t i = 0; i < sought.count; i++)
        if (search.misses[sought.items[i]].total)
            report(&search, &ship->parts.items[sought.items[i]], &search.misses[sought.items[i]]);
    pool_destroy(search.pool);
}
