// Why parts did not match: what came nearest, and what change to the meshes would make it fit.
#ifndef SHIPCAP_MATCH_NEAR_MISS_H
#define SHIPCAP_MATCH_NEAR_MISS_H

#include "correlator/match/match.h"

// Prints notes on the parts that no geometry matched.
void explain_near_misses(struct recording *recording, const struct ship *ship, const struct vertex_set *set,
                         const struct match *matches);

#endif
