// What a recording shows with no ship file: its meshes, and the classes of body that they form
// (docs/discover.md).
#ifndef SHIPCAP_DISCOVER_CENSUS_H
#define SHIPCAP_DISCOVER_CENSUS_H

#include "correlator/ship/ship.h"
#include "correlator/sight/survey.h"
#include "correlator/stage/buffers.h"

// The geometries that are one mesh: its calls, its copies, and its copies with X negated.
struct found_mesh {
    index_list calls;    // the geometries of one copy
    index_list opposite; // those of one copy with X negated, if there is any
    struct box box;
    double size;
    size_t vertices; // of the buffer
    size_t indices;
    size_t part; // the first mesh of those that are levels of one part
    size_t next; // the next of them, or 0
};

// Ships of one class. A part is named by its first mesh.
struct found_class {
    index_list parts;
    index_list loose; // parts that stay near it without holding still: they may turn on a hinge
    size_t bodies;    // the most in one frame; ships that touch in formation count as one
    bool shares_hull; // its largest part is another class's too
    bool proven;      // its parts kept their places between frames
    bool still;       // it does not move against the stage
};

struct census {
    struct pool *pool;
    struct recording *recording;
    double reach; // how far any part may stand clear of the others; 0 for the default

    const struct stage *container; // or NULL; with it, what it has of each geometry
    const struct buffer_find *finds;

    struct label *labels; // for each geometry: its mesh
    LIST(struct found_mesh) meshes;
    LIST(struct found_class) classes;
    size_t moments;                  // frames that differ
    size_t stage, sky, screen, lone; // meshes that are in no body
};

// Set the fields above `labels`, and zero the rest.
void census_take(struct census *census, const override_list *overrides);

// ---- meshes.c

void census_list_meshes(struct census *census, struct matrices *matrices);

// ---- parts.c

// Where the container has a found mesh, or NULL.
const struct buffer_find *census_find(const struct census *census, size_t mesh);
// Adds to a ship's part the levels of a found one, with their meshes, the most detailed first. Returns
// whether the capture has it both as stored and with X negated.
bool census_fill_part(const struct census *census, size_t found, struct part *part);
// Whether one of the found part's levels has a count that the ship file states for this part.
bool census_fits_count(const struct census *census, size_t found, const struct part *part);

#endif
