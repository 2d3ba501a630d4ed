// OBJ text, made fit for Assimp. Its OBJ importer (5.2) gives a vertex once for each corner of a face, drops
// those that no face uses, skips `v` lines that are indented or follow a byte-order mark, and first fills
// a 16 MiB buffer, which takes longer than all the rest of a correlation. So the positions go to its OFF
// importer, which gives them as stored, and its OBJ importer is kept for the faces.
#ifndef SHIPCAP_SHIP_OBJ_H
#define SHIPCAP_SHIP_OBJ_H

#include "correlator/base/message.h"
#include "correlator/base/pool.h"

struct obj_lines {
    bool faces; // set: OBJ's `v` and `f` lines; clear: the positions alone
    char *text;
    size_t size, capacity;
    size_t vertex_count;
};

// Appends the file's lines. Each position is three well-formed numbers, so Assimp cannot refuse it.
bool obj_take_lines(struct pool *pool, const char *path, struct obj_lines *lines, struct error *error);
// The positions as an OFF file.
const char *obj_as_off(struct pool *pool, const struct obj_lines *lines);

#endif
