// What the ship's readers share about mesh files.
#ifndef SHIPCAP_SHIP_MESH_H
#define SHIPCAP_SHIP_MESH_H

#include "correlator/ship/ship.h"

// The length of the extension, with its dot, if it is that of a mesh format; otherwise 0.
size_t mesh_extension(const char *path);
// Equal for meshes with the same set of positions, whatever their order and repeats.
uint64_t mesh_key(const struct mesh *mesh);

#endif
