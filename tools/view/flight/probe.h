// The probe that the user flies, and the camera that chases it (docs/flight.md). +Y is up.
#ifndef SHIPCAP_FLIGHT_PROBE_H
#define SHIPCAP_FLIGHT_PROBE_H

#include "tools/view/flight/cells.h"

// At scale 1, in units.
#define PROBE_RADIUS 5.0
#define CELL_MARGIN 16.0 // a cell is entered this near its box, and left at twice that
#define BOOM_LENGTH 256.0
#define BOOM_LIFT 64.0
#define SHORTEST_BOOM 64.0
#define CAMERA_RADIUS 4.0

#define STEEPEST_PITCH (80 / DEGREES)

struct probe {
    const struct cells *cells;
    double scale;
    vec3 position;
    double heading, pitch; // radians; heading 0 looks along +Z, and grows towards +X
    size_t cell;           // the current one, or NONE in open space
    vec3 boom;             // from the probe to the damped eye, whatever walls there are
    bool first_person;     // by choice
};

// At `position` if there is room there, and else outside the ship. It looks at the ship's middle.
struct probe probe_create(const struct cells *cells, double scale, vec3 position);
// Looks at `target` along `heading`, from as near to `eye` as its steepest pitch, its bounds and the hulls
// allow.
struct probe probe_facing(const struct cells *cells, double scale, vec3 eye, vec3 target, double heading);
// The probe cannot leave them, and its sight ends on them.
struct box probe_bounds(const struct probe *probe);
// From the probe to its bounds along a unit direction, and at least its radius.
double probe_room(const struct probe *probe, vec3 way);
vec3 probe_sight(const struct probe *probe);
vec3 probe_right(const struct probe *probe);

void probe_turn(struct probe *probe, double heading, double pitch);
// Slides along walls, however long the step.
void probe_move(struct probe *probe, vec3 step);

// ---- chase.c

// From the probe to the eye that the camera seeks.
vec3 chase_boom(const struct probe *probe);
// Lets the damped eye follow. True while it has further to go.
bool chase_follow(struct probe *probe, double seconds);

struct chase_view {
    vec3 eye, target;
    vec3 right, up, forward; // `forward` runs from the eye through the target
    size_t sighted;          // the cell on which the target lies, or NONE
    bool first_person;
    double boom_left;
};

struct chase_view chase_prepare(const struct probe *probe);

#endif
