// An assembled ship, ready to be drawn or exported, in the game's coordinates. It lives in the caller's pool.
#ifndef SHIPCAP_MODEL_MODEL_H
#define SHIPCAP_MODEL_MODEL_H

#include "correlator/model/source.h"

struct model_mesh {
    const char *name; // of the part that owns it
    struct mesh mesh; // faces outward, and has unit normals and at least one triangle
    size_t level;     // of detail, or NONE if the draws mix several
    bool captured;
    bool turned; // its source is inside out
};

struct model_instance {
    const char *name; // the part's, with .1, .2 and so on if it has several instances
    size_t part, mesh;
    const struct entry *entry; // in the placement. Where its pose is a mirror, reverse the winding.
};

struct model {
    enum origin origin;
    const char *path, *description; // as in struct sourced_placement
    struct placement placement;
    LIST(struct model_mesh) meshes;
    LIST(struct model_instance) instances; // at least one
};

// Takes the placement as placement_open does, and each part's most detailed geometry from the ship's meshes,
// else from the captures. Warns of the parts that are left out. Refuses a placement that lacks a basis.
bool model_load(struct pool *pool, struct ship *ship, const text_list *operands,
                const struct correlate_options *options, struct model *model, struct error *error);
// The same, for a placement that is open already or is the caller's own.
bool model_build(struct pool *pool, struct ship *ship, struct sourced_placement *source, struct model *model,
                 struct error *error);

#endif
