// Captured vertex buffers, found again in the game's own container.
#ifndef SHIPCAP_STAGE_BUFFERS_H
#define SHIPCAP_STAGE_BUFFERS_H

#include "correlator/draws/recording.h"
#include "correlator/stage/stage.h"

struct buffer_find {
    bool found;
    bool flipped;          // the container has it only with X negated
    bool either;           // it has it both ways
    size_t offset, stride; // in bytes: of the first position, and between positions
    size_t vertices;
    const struct resource *resource; // or NULL
    size_t part, twin;               // of the ship, whose resources hold a copy; each may be NONE
};

// One for each geometry, in one pass over the container. Of several copies, one in a resource of `ship` is
// taken.
const struct buffer_find *buffers_find(struct pool *pool, struct recording *recording,
                                       const struct stage *stage, const struct ship *ship);

// Positions are three big-endian floats. The range must lie in the container.
struct mesh stage_mesh(struct pool *pool, const struct stage *stage, size_t offset, size_t stride,
                       size_t vertices);
// Loads the levels that name a range of the container. `stage` may be NULL if there are none.
bool stage_load_ranges(struct pool *pool, const struct stage *stage, struct ship *ship, struct error *error);
bool ship_has_ranges(const struct ship *ship);

#endif
