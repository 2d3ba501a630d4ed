// The census at work: the main view of each frame, and the bodies in it.
#ifndef SHIPCAP_DISCOVER_TABLEAU_H
#define SHIPCAP_DISCOVER_TABLEAU_H

#include "correlator/discover/census.h"
#include "correlator/discover/contacts.h"

// A body whose largest part is under this share of another's is a fitting of it.
#define FITTING 0.5

enum role { ROLE_UNSEEN, ROLE_LONE, ROLE_SCREEN, ROLE_SKY, ROLE_STAGE, ROLE_PART };

// One draw in a main view.
struct figure {
    size_t mesh, moment;
    struct pose seen;
    affine inverse;
    uint64_t key; // of its matrix
    bool joined;  // to another, in a body
    bool still;   // against the stage
};

struct tableau {
    struct pool *pool;
    struct census *census;
    LIST(struct figure) figures;
    LIST(struct placed_box)
    boxes;             // for each figure, in a frame without projection; radius 0 for sky and screen
    index_list starts; // of each moment's figures, and the end of the last
    enum role *roles;  // for each mesh
    bool *scattered;   // for each part: it also stands alone in the stage
    double tolerance;

    contact_list contacts;
    size_t *joints; // for each contact: the number of the smaller one's place on the larger
    bool *rigid;    // for each contact: that place recurs
    size_t joint_count;
    size_t *bodies; // sets of figures
};

static inline vec3 figure_sees(const struct figure *figure, const struct figure *other) {
    return affine_apply(&figure->inverse, affine_translation(&other->seen.map));
}

static inline double figure_error(const struct figure *figure, const struct figure *other, vec3 seen) {
    return figure->seen.shift_error + other->seen.shift_error + figure->seen.angle_error * vec3_length(seen);
}

// ---- scenery.c

// Takes the sky and what is fixed to the screen out of the boxes.
void scenery_mark_backdrop(struct tableau *tableau);
// Needs the bodies.
void scenery_mark_stage(struct tableau *tableau);

// ---- bodies.c

void bodies_join(struct tableau *tableau);
// Sets each mesh's `part`.
void bodies_join_levels(struct tableau *tableau);

// ---- classes.c

void classes_gather(struct tableau *tableau);

#endif
