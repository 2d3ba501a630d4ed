// A found class as a ship like any other: a ship file's worth of parts, and their placement.
#ifndef SHIPCAP_DISCOVER_BODY_H
#define SHIPCAP_DISCOVER_BODY_H

#include "correlator/discover/census.h"
#include "correlator/place/correlate.h"

// Classes that are measured; each takes a correlation of its own.
enum { MAX_BODIES = 256 };

struct body {
    struct ship ship;
    struct placement placement;
    const struct found_class *class;
    struct box extent;
    size_t triangles;
    const char *fits; // what it is named after, for people; or NULL
};
typedef LIST(struct body) body_list;

// The largest first. `options` has no reference. `assemblies` may be NULL.
body_list bodies_measure(const struct census *census, const struct correlate_options *options,
                         const struct table *assemblies);

// ---- names.c

// Both rename the ship and its parts, and may change its reference. False if nothing fits.
bool body_name_by_places(struct pool *pool, struct body *body, const struct table *assemblies);
typedef LIST(struct ship) ship_list;
bool body_name_by_counts(struct pool *pool, struct body *body, const ship_list *known);

// ---- write.c

// Writes FOLDER/ID/ for each body. Writes nothing if a file there differs from what it would write.
bool bodies_write(struct pool *pool, const body_list *bodies, const char *folder, struct error *error);

#endif
