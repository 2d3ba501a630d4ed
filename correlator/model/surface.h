// A mesh made ready to be drawn.
#ifndef SHIPCAP_MODEL_SURFACE_H
#define SHIPCAP_MODEL_SURFACE_H

#include "correlator/ship/ship.h"

// A copy that faces outward, has a unit normal at every point, and has no triangle without an area.
// `turned` is set if the source was inside out.
struct mesh surface_from_mesh(struct pool *pool, const struct mesh *source, bool *turned);

#endif
