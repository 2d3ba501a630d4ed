// The main job: from a recording and a ship file to a placement.
#ifndef SHIPCAP_PLACE_CORRELATE_H
#define SHIPCAP_PLACE_CORRELATE_H

#include "correlator/match/match.h"
#include "correlator/sight/survey.h"
#include "correlator/stage/buffers.h"

#include "correlator/table/table.h"

// The user's word that a draw with a part's count is that part.
struct acceptance {
    size_t part;      // NONE for all
    uint32_t address; // of its buffer, or 0
};

// Zeroed options are the defaults.
struct correlate_options {
    const char *reference; // a name or a substring; NULL for the ship file's
    double reach;
    override_list overrides;
    const struct stage *stage; // or NULL
    LIST(struct acceptance) accepted;
};

// How a part that has only counts came by its mesh.
enum adoption_kind {
    ADOPTED_NOT,
    ADOPTED_BY_MOTION,
    ADOPTED_IF_HINGED, // it stays near the ship without holding still
    ADOPTED_BY_NAME,
    ADOPTED_BY_CONTAINER, // it has the count, and the game's container has it
    ADOPTED_BY_RESOURCE,  // it lies in a resource with the part's name
    ADOPTED_UNVERIFIED,
    ADOPTED_AMBIGUOUS, // and so it has none
};

struct adoption {
    enum adoption_kind kind;
    const char *reason; // why it has none, or NULL
    uint32_t address;
    size_t offset; // in the container
};

// A track with a name.
struct instance {
    size_t part; // NONE until it is named
    size_t shape;
    struct track *track;
};

struct correlation {
    struct pool *pool;
    struct recording *recording;
    struct ship *ship;
    size_t reference;
    struct vertex_set vertices;
    struct match *matches;     // for each geometry
    const struct stage *stage; // or NULL; with it, a find for each geometry
    const struct buffer_find *finds;
    struct adoption *adoptions; // for each part
    struct matrices matrices;
    struct survey survey;            // its shapes are numbered as the parts are
    LIST(struct instance) instances; // in the order of the placement's entries
    affine to_reference;             // from the anchor's frame
    struct placement placement;
};

// Loads the ship's meshes. Prints notes and advice on standard error. Fails with STATUS_UNDECIDED when the
// ship is not found. The result points into `recording` and `ship`, and must not be moved.
bool correlate(struct pool *pool, struct recording *recording, struct ship *ship,
               const struct correlate_options *options, struct correlation *result, struct error *error);

// For a ship whose meshes are all in memory. Says nothing, and returns whether the reference is placed.
bool correlate_quietly(struct pool *pool, struct recording *recording, struct ship *ship, size_t reference,
                       const struct correlate_options *options, struct correlation *result);

// Of the placed meshes; empty if one is lacking.
struct box placement_extent(const struct placement *placement, const struct ship *ship);

static inline const struct match *match_of_draw(const struct correlation *correlation, size_t draw) {
    return &correlation->matches[correlation->recording->draws.items[draw].geometry];
}

// ---- adopt.c

bool part_has_only_counts(const struct part *part);
// Needs the matches of the ship's own meshes. False if no part has only counts.
bool adopt_by_counts(struct correlation *correlation, const struct correlate_options *options);

// ---- naming.c

// Lists the placed tracks as instances, in the order of the ship file, and names twins by their side.
void instances_name(struct correlation *correlation);

// ---- links.c

// For each instance, the one part that links it to the reference; NONE if it needs none, or has several.
const size_t *sole_links(const struct correlation *correlation);

// ---- advice.c

// Fills in the placement's `missing` and `undecided`.
void list_unplaced(struct correlation *correlation);
// Which matrices were used, what the evidence cannot prove, and what to capture next.
void advise(struct correlation *correlation);
// Always false.
bool explain_failure(struct correlation *correlation, struct error *error);

#endif
