// The static assembly: a ship file's rigs, evaluated.
#ifndef SHIPCAP_PLACE_ASSEMBLE_H
#define SHIPCAP_PLACE_ASSEMBLE_H

#include "correlator/ship/ship.h"
#include "correlator/table/table.h"

// Loads the ship's meshes, which the twin rule needs, and warns of what it cannot tell.
bool assemble(struct pool *pool, struct ship *ship, struct placement *placement, struct error *error);

// Another way to turn a node's nine channels into its matrix.
typedef affine channel_reading(const double channels[9], const void *context);
channel_reading channels_as_defined;
// For a ship with rigs, whose meshes are loaded. Says nothing.
struct placement assemble_as(struct pool *pool, const struct ship *ship, channel_reading *read,
                             const void *context);

#endif
