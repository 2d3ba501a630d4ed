// Gives each point of a mesh one normal and one texture coordinate, copying the points on seams.
#ifndef SHIPCAP_SHIP_CORNERS_H
#define SHIPCAP_SHIP_CORNERS_H

#include "correlator/ship/ship.h"

struct corner {
    uint32_t point;
    float normal[3], uv[2]; // zero if the mesh has none
};

struct corners {
    struct pool *pool;
    const struct mesh *source;
    LIST(struct corner_slot) slots; // one for each point, then the copies
    LIST(uint32_t) indices;
};

struct corners corners_begin(struct pool *pool, const struct mesh *source);
// Each three make a triangle.
void corners_add(struct corners *corners, const struct corner *corner);
// The source's points keep their numbers.
struct mesh corners_finish(struct corners *corners, bool has_normals, bool has_uvs);

#endif
