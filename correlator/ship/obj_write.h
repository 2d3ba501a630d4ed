// A mesh as Wavefront OBJ, in the game's own coordinates.
#ifndef SHIPCAP_SHIP_OBJ_WRITE_H
#define SHIPCAP_SHIP_OBJ_WRITE_H

#include "correlator/ship/ship.h"

// Positions have the digits to read back as the same floats. False, with errno set, if a write fails.
bool mesh_write_obj(FILE *out, const struct mesh *mesh);

#endif
