// What there is to show: a placed ship and, if it has one, its static assembly. Lives in the request's pool.
#ifndef SHIPCAP_VIEW_SCENE_H
#define SHIPCAP_VIEW_SCENE_H

#include "correlator/cli/diff_report.h"
#include "correlator/model/model.h"

// An instance of a part, on one side.
struct piece {
    const char *name;
    size_t part, mesh; // of the ship, and of the scene
    const struct entry *entry;
    const struct verdict *verdict; // NULL if there is no static side
    struct box extent;
};

struct side {
    const char *name; // "captured", "table" or "static"
    struct model model;
    LIST(struct piece) pieces;
    struct box extent;
};

// How a verdict is shown in a diff, whether or not its part has a mesh.
struct mark {
    const char *name; // of the instance, on both sides
    const struct verdict *verdict;
    vec3 from, to; // on the static side and on the placed one; the same if only one has it
};

static inline bool mark_is_drawn(const struct mark *mark) {
    return verdict_differs(mark->verdict) && (mark->verdict->captured || mark->verdict->assembled);
}

static inline bool mark_has_arrow(const struct mark *mark) {
    return verdict_differs(mark->verdict) && mark->verdict->captured && mark->verdict->assembled;
}

enum showing { SHOWING_PLACED, SHOWING_STATIC, SHOWING_DIFF };

// Must not be moved.
struct scene {
    struct ship ship;
    LIST(struct mesh) meshes; // shared by the sides
    struct side placed;       // as `export` would write it
    struct side assembled;    // in the same frame; it has no pieces if there is no static side
    struct outcome outcome;   // of comparing them
    LIST(struct mark) marks;  // one for each verdict
    struct box extent;        // of both sides, and of the marks that are drawn
};

// ---- load.c

bool scene_load(const struct request *request, struct scene *scene, struct error *error);

// ---- scene.c

// Works out the rest from the ship, the sides' models and the outcome.
void scene_finish(struct pool *pool, struct scene *scene);

// The side that is drawn solid.
static inline const struct side *scene_side(const struct scene *scene, enum showing showing) {
    return showing == SHOWING_STATIC ? &scene->assembled : &scene->placed;
}

static inline const struct box *scene_extent(const struct scene *scene, enum showing showing) {
    return showing == SHOWING_DIFF ? &scene->extent : &scene_side(scene, showing)->extent;
}

static inline bool piece_differs(const struct piece *piece) {
    return piece->verdict && verdict_differs(piece->verdict);
}

#endif
