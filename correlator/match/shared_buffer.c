// A log shows the start of a buffer, whichever piece of it a call draws. If several parts lie in one buffer,
// every call from it looks like the first part.
#include "correlator/match/match.h"

static bool outgrows(const struct part *part, size_t vertices) {
    for (size_t l = 0; l < part->levels.count; l++)
        if (vertices <= part->levels.items[l].vertices || vertices <= part->levels.items[l].mesh.point_count)
            return false;
    return true;
}

void match_doubt_shared_buffers(struct matrices *matrices, const struct ship *ship, struct match *matches) {
    const struct recording *recording = matrices->recording;
    struct pool *pool = pool_create();
    // For each buffer, its calls; and for each buffer and matrix, the calls that are drawn with it.
    struct map calls = {0}, together = {0}, seen = {0}, whole = {0};
    bool *suspect = POOL_NEW(pool, bool, recording->geometries.count), any = false;
    for (size_t g = 0; g < recording->geometries.count; g++) {
        const struct geometry *geometry = &recording->geometries.items[g];
        suspect[g] = matches[g].part != NONE && matches[g].proof == PROOF_POSITIONS &&
                     outgrows(&ship->parts.items[matches[g].part], geometry->vertices);
        any |= suspect[g] && map_count(pool, &calls, geometry->buffer) > 1;
    }
    for (size_t i = 0; any && i < recording->draws.count; i++) {
        size_t g = recording->draws.items[i].geometry;
        uint64_t buffer = recording->geometries.items[g].buffer;
        struct measurement drawn;
        if (!suspect[g] || !matrices_measure(matrices, i, false, &drawn))
            continue;
        uint64_t key = key_join(affine_key(&drawn.map), buffer);
        if (map_put(pool, &seen, key_join(key, g), i) == NONE &&
            map_count(pool, &together, key) == map_get(&calls, buffer))
            map_put(pool, &whole, buffer, i);
    }
    // The calls of one part all share a matrix.
    for (size_t g = 0; any && g < recording->geometries.count; g++)
        matches[g].shared_buffer = suspect[g] &&
                                   map_get(&whole, recording->geometries.items[g].buffer) == NONE &&
                                   map_get(&calls, recording->geometries.items[g].buffer) > 1;
    pool_destroy(pool);
}
