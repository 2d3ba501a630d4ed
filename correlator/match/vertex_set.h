// Every vertex of a ship's meshes, in a grid that is folded over the plane X = 0, so that one look-up
// finds a position as it is and with X negated.
#ifndef SHIPCAP_MATCH_VERTEX_SET_H
#define SHIPCAP_MATCH_VERTEX_SET_H

#include "correlator/base/map.h"
#include "correlator/ship/ship.h"

struct set_vertex {
    float point[3];
    uint32_t part, levels; // a bit for each level that has it
    uint32_t next;         // in the same bucket, counted from 1
};

struct vertex_set {
    double tolerance; // on each axis
    LIST(struct set_vertex) vertices;
    uint32_t *buckets;
    size_t bucket_mask;
};

// The levels of one part that have a position, as it is and with X negated.
struct hit {
    size_t part;
    uint32_t plain, flipped;
};
typedef LIST(struct hit) hit_list;

void vertex_set_build(struct pool *pool, const struct ship *ship, struct vertex_set *set);
// Replaces the contents of `hits` with one hit for each part that has the position.
// A `coarse` one was packed, and may lie eight times as far from the vertex.
void vertex_set_find(const struct vertex_set *set, const float point[3], bool coarse, struct pool *pool,
                     hit_list *hits);
// Zeros if the part is not among the hits.
struct hit hit_of_part(const hit_list *hits, size_t part);

static inline uint32_t level_bit(size_t level) {
    return (uint32_t)1 << (level < 31 ? level : 31);
}

#endif
