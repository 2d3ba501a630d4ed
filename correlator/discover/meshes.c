// From geometries to meshes.
#include <string.h>

#include "correlator/base/sets.h"
#include "correlator/discover/census.h"

// Sums over the positions, so the order of a buffer does not matter.
struct print {
    uint64_t plain, flipped;
    struct box box;
};

static uint64_t point_key(float x, float y, float z) {
    float values[3] = {x + 0.0f, y + 0.0f, z + 0.0f}; // -0 becomes 0
    uint32_t bits[3];
    memcpy(bits, values, sizeof bits);
    return key_join(key_join(1, bits[0]), (uint64_t)bits[1] << 32 | bits[2]);
}

static struct print *take_prints(struct pool *pool, struct recording *recording) {
    struct print *prints = POOL_NEW(pool, struct print, recording->geometries.count);
    struct points points = {0};
    for (size_t g = 0; g < recording->geometries.count; g++) {
        geometry_points(recording, g, pool, &points);
        prints[g].box = BOX_EMPTY;
        box_add_points(&prints[g].box, (const float(*)[3])points.items, points.count);
        for (size_t i = 0; i < points.count; i++) {
            const float *point = points.items[i];
            prints[g].plain += point_key(point[0], point[1], point[2]);
            prints[g].flipped += point_key(-point[0], point[1], point[2]);
        }
        recording->geometries.items[g].box = prints[g].box;
        recording->geometries.items[g].has_box = true;
    }
    return prints;
}

// Calls from one buffer with one matrix draw one mesh. With other matrices they draw other parts.
static size_t *join_calls(struct pool *pool, struct recording *recording, struct matrices *matrices) {
    size_t count = recording->geometries.count, *sets = sets_create(pool, count);
    bool *shares = POOL_NEW(pool, bool, count);
    struct map buffers = {0}, drawn = {0};
    for (size_t g = 0; g < count; g++) {
        size_t other = recording->geometries.items[g].has_first
                           ? map_put(pool, &buffers, recording->geometries.items[g].buffer, g)
                           : NONE;
        if (other != NONE)
            shares[g] = shares[other] = true;
    }
    for (size_t i = 0; i < recording->draws.count; i++) {
        size_t geometry = recording->draws.items[i].geometry;
        struct measurement seen;
        if (!shares[geometry] || !matrices_measure(matrices, i, false, &seen))
            continue;
        size_t other =
            map_put(pool, &drawn,
                    key_join(affine_key(&seen.map), recording->geometries.items[geometry].buffer), geometry);
        if (other != NONE)
            sets_join(sets, geometry, other);
    }
    return sets;
}

static struct label add_copy(struct census *census, struct map *known, const struct print *print,
                             const index_list *calls) {
    size_t same = map_get(known, print->plain), mirror = map_get(known, print->flipped);
    if (same != NONE)
        return (struct label){same, false};
    if (mirror != NONE) {
        struct found_mesh *mesh = &census->meshes.items[mirror];
        mesh->opposite = mesh->opposite.count ? mesh->opposite : *calls;
        return (struct label){mirror, true};
    }
    struct found_mesh mesh = {*calls, .box = print->box, .size = box_diagonal(&print->box),
                              .part = census->meshes.count,
                              .vertices = census->recording->geometries.items[calls->items[0]].vertices};
    for (size_t i = 0; i < calls->count; i++)
        mesh.indices += census->recording->geometries.items[calls->items[i]].indices;
    map_put(census->pool, known, print->plain, mesh.part);
    LIST_ADD(census->pool, census->meshes, mesh);
    return (struct label){mesh.part, false};
}

void census_list_meshes(struct census *census, struct matrices *matrices) {
    struct pool *pool = pool_create();
    struct recording *recording = census->recording;
    size_t count = recording->geometries.count, *sets = join_calls(pool, recording, matrices);
    struct print *prints = take_prints(pool, recording);
    index_list *calls = POOL_NEW(pool, index_list, count);
    for (size_t g = 0; g < count; g++) {
        size_t root = sets_root(sets, g);
        LIST_ADD(census->pool, calls[root], g);
        if (root != g) {
            prints[root].plain += prints[g].plain;
            prints[root].flipped += prints[g].flipped;
            box_add_box(&prints[root].box, &prints[g].box);
        }
    }
    census->labels = POOL_NEW(census->pool, struct label, count);
    struct map known = {0};
    for (size_t g = 0; g < count; g++)
        census->labels[g] = sets_root(sets, g) != g ? census->labels[sets_root(sets, g)]
                            : box_diagonal(&prints[g].box) > 0
                                ? add_copy(census, &known, &prints[g], &calls[g])
                                : (struct label){NONE, false};
    pool_destroy(pool);
}
