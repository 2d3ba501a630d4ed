// Assimp gives an OBJ file's vertices once for each corner of a face, and drops those that no face uses.
// Shown the `v` lines alone, it gives them as stored, and several times sooner.
#ifndef SHIPCAP_SHIP_OBJ_H
#define SHIPCAP_SHIP_OBJ_H

#include "correlator/base/message.h"
#include "correlator/base/pool.h"

struct vertex_lines {
    char *text;
    size_t size, capacity;
    size_t count;
};

// Appends the file's `v` lines, each cut down to three well-formed numbers, so Assimp cannot refuse them.
bool obj_take_vertices(struct pool *pool, const char *path, struct vertex_lines *lines, struct error *error);

#endif
