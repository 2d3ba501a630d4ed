// The foreign meshes that are drawn near a sighting.
#ifndef SHIPCAP_SIGHT_NEIGHBOURS_H
#define SHIPCAP_SIGHT_NEIGHBOURS_H

#include "correlator/sight/survey.h"

struct neighbour {
    size_t geometry;
    struct pose local;
    struct placed_box box;
};

struct neighbour_list {
    struct neighbour *items;
    size_t count, capacity;
};

// Worked out when first asked for, once the survey's solids are complete.
const struct neighbour_list *neighbours_of(struct survey *survey, size_t sighting);

// A foreign mesh that touches the ship, and moves with it as far as the capture shows.
struct companion {
    size_t geometry;
    affine pose;
    bool proven; // by a second frame
};
typedef LIST(struct companion) companion_list;

companion_list companions_find(struct survey *survey);

#endif
