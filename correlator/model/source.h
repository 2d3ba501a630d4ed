// Where a ship's placement comes from.
#ifndef SHIPCAP_MODEL_SOURCE_H
#define SHIPCAP_MODEL_SOURCE_H

#include "correlator/place/correlate.h"

enum origin { ORIGIN_CAPTURES, ORIGIN_TABLE, ORIGIN_RIGS, ORIGIN_BAKED };

// Must not be moved while it is open.
struct sourced_placement {
    enum origin origin;
    const char *path;        // of the table, the ship file with the rigs, or the first capture
    const char *description; // to follow "placed by", such as "the rigs of demo/ship.yaml"
    struct placement placement;
    struct recording recording; // these two only for captures
    struct correlation correlation;
};

// False for what is a capture, or cannot be looked at twice.
bool is_table(const char *path);

// From the operands, which are captures or one table. With none: from the ship's rigs, else from the
// ship_placements.yaml beside the ship file, else from the bundled one. Close it even if this fails.
bool placement_open(struct pool *pool, struct ship *ship, const text_list *operands,
                    const struct correlate_options *options, struct sourced_placement *result,
                    struct error *error);
// The placement stays, in the pool.
void placement_close(struct sourced_placement *result);

#endif
