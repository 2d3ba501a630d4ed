#include "correlator/match/match.h"

#include <string.h>

// Fewer distinct positions than this prove nothing, unless the part has no more.
#define ENOUGH_POSITIONS 8

enum symmetry { SYMMETRY_UNKNOWN, SYMMETRIC, CHIRAL };

struct matcher {
    struct pool *pool;
    struct recording *recording;
    const struct ship *ship;
    const struct vertex_set *set;
    enum symmetry *symmetry; // for each part, when first needed
    struct points points;
    hit_list candidates, hits;
};

struct fit {
    size_t part;
    bool plain, flipped;
    uint32_t levels; // that have every position
};

static size_t count_distinct(const float (*points)[3], size_t count) {
    const float *distinct[ENOUGH_POSITIONS];
    size_t found = 0;
    for (size_t i = 0; i < count && found < ENOUGH_POSITIONS; i++) {
        size_t k = 0;
        while (k < found && (distinct[k][0] != points[i][0] || distinct[k][1] != points[i][1] ||
                             distinct[k][2] != points[i][2]))
            k++;
        if (k == found)
            distinct[found++] = points[i];
    }
    return found;
}

static bool has_enough_positions(const struct matcher *matcher, const struct part *part) {
    size_t distinct = count_distinct((const float(*)[3])matcher->points.items, matcher->points.count);
    for (size_t l = 0; l < part->levels.count; l++) {
        const struct mesh *mesh = &part->levels.items[l].mesh;
        if (mesh->point_count &&
            distinct >= count_distinct((const float(*)[3])mesh->points, mesh->point_count))
            return true;
    }
    return false;
}

static struct fit fit_points(struct matcher *matcher, size_t part, const float (*points)[3], size_t count,
                             bool coarse) {
    struct fit fit = {part, true, true, 0};
    uint32_t plain = UINT32_MAX, flipped = UINT32_MAX;
    for (size_t i = 0; i < count && (fit.plain || fit.flipped); i++) {
        vertex_set_find(matcher->set, points[i], coarse, matcher->pool, &matcher->hits);
        struct hit hit = hit_of_part(&matcher->hits, part);
        fit.plain &= hit.plain != 0;
        fit.flipped &= hit.flipped != 0;
        plain &= hit.plain;
        flipped &= hit.flipped;
    }
    fit.levels = fit.plain ? plain : flipped;
    return fit;
}

static bool is_symmetric(struct matcher *matcher, size_t part) {
    if (matcher->symmetry[part] == SYMMETRY_UNKNOWN) {
        matcher->symmetry[part] = SYMMETRIC;
        for (size_t l = 0; l < matcher->ship->parts.items[part].levels.count; l++) {
            const struct mesh *mesh = &matcher->ship->parts.items[part].levels.items[l].mesh;
            if (!fit_points(matcher, part, (const float(*)[3])mesh->points, mesh->point_count, false).flipped)
                matcher->symmetry[part] = CHIRAL;
        }
    }
    return matcher->symmetry[part] == SYMMETRIC;
}

// Among parts that all have the positions: one that has them as stored, then one that has the count too.
static int rank_fit(const struct matcher *matcher, const struct fit *fit, const struct geometry *geometry) {
    return 1 + 2 * fit->plain +
           (level_with_count(&matcher->ship->parts.items[fit->part], geometry->vertices) != NONE);
}

// A low level may be a subset of a higher one: then the count tells, or else the least detailed is meant.
static size_t choose_level(const struct part *part, uint32_t levels, size_t vertices) {
    size_t counted = level_with_count(part, vertices);
    if (counted != NONE && levels & level_bit(counted))
        return counted;
    for (size_t l = part->levels.count; l--;)
        if (levels & level_bit(l))
            return l;
    return NONE;
}

static struct match match_geometry(struct matcher *matcher, size_t number) {
    const struct geometry *geometry = &matcher->recording->geometries.items[number];
    struct match match = {.part = NONE, .rival = NONE};
    if (!geometry->has_first)
        return match;
    vertex_set_find(matcher->set, geometry->first, geometry->coarse, matcher->pool, &matcher->candidates);
    if (!matcher->candidates.count)
        return match;
    geometry_points(matcher->recording, number, matcher->pool, &matcher->points);

    struct fit best = {0};
    int best_rank = 0;
    for (size_t i = 0; i < matcher->candidates.count; i++) {
        size_t part = matcher->candidates.items[i].part;
        struct fit fit = fit_points(matcher, part, (const float(*)[3])matcher->points.items,
                                    matcher->points.count, geometry->coarse);
        if (!(fit.plain || fit.flipped) || !has_enough_positions(matcher, &matcher->ship->parts.items[part]))
            continue;
        int rank = rank_fit(matcher, &fit, geometry);
        if (rank >= best_rank) {
            match.rival = rank == best_rank ? best.part : NONE;
            best = fit;
            best_rank = rank;
        }
    }
    if (!best_rank)
        return match;
    match.part = best.part;
    match.level = choose_level(&matcher->ship->parts.items[best.part], best.levels, geometry->vertices);
    match.proof = matcher->points.whole ? PROOF_VERTICES : PROOF_POSITIONS;
    match.mirror = !best.plain ? MIRROR_YES : MIRROR_NO;
    if (best.plain && best.flipped && !is_symmetric(matcher, best.part))
        match.mirror = MIRROR_UNDECIDED;
    return match;
}

// The same for a buffer and for its copy with X negated, and whether this one leans to -X first.
static uint64_t unsigned_key(struct matcher *matcher, size_t geometry, bool *negative) {
    geometry_points(matcher->recording, geometry, matcher->pool, &matcher->points);
    uint64_t key = 0;
    float lean = 0;
    for (size_t i = 0; i < matcher->points.count; i++) {
        const float *point = matcher->points.items[i];
        float values[3] = {fabsf(point[0]), point[1], point[2]};
        uint32_t bits[3];
        memcpy(bits, values, sizeof bits);
        key = key_join(key_join(key, bits[0]), (uint64_t)bits[1] << 32 | bits[2]);
        lean = lean != 0 ? lean : point[0];
    }
    *negative = lean < 0;
    return key;
}

// Only a twin's buffer is ever flipped. A part counts as one if the ship file says so, or the capture does.
static void settle_mirrors(struct matcher *matcher, struct match *matches) {
    bool *flips = POOL_NEW(matcher->pool, bool, matcher->ship->parts.count);
    struct map leans = {0};
    size_t count = matcher->recording->geometries.count;
    for (size_t i = 0; i < count; i++) {
        if (matches[i].part == NONE || matches[i].mirror == MIRROR_NO)
            continue;
        bool *flipped = &flips[matches[i].part], negative;
        if (matches[i].mirror == MIRROR_UNDECIDED) {
            uint64_t key = unsigned_key(matcher, i, &negative);
            *flipped |= map_put(matcher->pool, &leans, key, negative) == (size_t)!negative;
        }
        *flipped |= matches[i].mirror == MIRROR_YES || ship_twin_count(matcher->ship, matches[i].part) > 1;
    }
    for (size_t i = 0; i < count; i++)
        if (matches[i].part != NONE && matches[i].mirror == MIRROR_UNDECIDED && !flips[matches[i].part])
            matches[i].mirror = MIRROR_ASSUMED;
}

struct match *match_geometries(struct pool *pool, struct recording *recording, const struct ship *ship,
                               const struct vertex_set *set) {
    struct matcher matcher = {.pool = pool_create(), .recording = recording, .ship = ship, .set = set};
    matcher.symmetry = POOL_NEW(matcher.pool, enum symmetry, ship->parts.count);
    struct match *matches = POOL_NEW(pool, struct match, recording->geometries.count);
    for (size_t i = 0; i < recording->geometries.count; i++)
        matches[i] = match_geometry(&matcher, i);
    settle_mirrors(&matcher, matches);
    pool_destroy(matcher.pool);
    return matches;
}
