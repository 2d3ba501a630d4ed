// The geometry that a capture holds, as a mesh.
#ifndef SHIPCAP_DRAWS_TRIANGLES_H
#define SHIPCAP_DRAWS_TRIANGLES_H

#include "correlator/draws/recording.h"
#include "correlator/ship/ship.h"

// `geometries` are the calls of one part, from one vertex buffer. The mesh has the finite vertices that they
// use, in the buffer's order, and each triangle that has an area, once. A text log gives no triangles.
struct mesh mesh_from_draws(struct pool *pool, struct recording *recording, const index_list *geometries);

#endif
