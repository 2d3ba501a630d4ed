// What a part's meshes say about it, once they are loaded.
#ifndef SHIPCAP_SHIP_PART_H
#define SHIPCAP_SHIP_PART_H

#include "correlator/ship/ship.h"

// The most detailed, or NULL if the part has none.
const struct mesh *part_best_mesh(const struct part *part);
// The mean X of that mesh's vertices: the side to which the part leans. 0 if it has no mesh.
double part_mean_x(const struct part *part);
// Its winding stays, so it is turned inside out.
void mesh_negate_x(struct mesh *mesh);
// The level whose count, as stated or else as its mesh has it, is `vertices`; or NONE.
size_t level_with_count(const struct part *part, size_t vertices);

#endif
