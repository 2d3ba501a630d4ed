// Shapes as tables: a shape is a list of closed solids, each a profile drawn through a row of sections.
#ifndef SHIPCAP_TITLE_LOFT_H
#define SHIPCAP_TITLE_LOFT_H

#include "tools/title/mesh.h"

typedef enum { LEVEL_FULL, LEVEL_MEDIUM, LEVEL_LOW, LEVEL_COUNT } Level;

// The lowest level of detail that still has a solid.
typedef enum { KEEP_ALWAYS, KEEP_TO_MEDIUM, KEEP_IN_FULL } Keep;

typedef enum { NO_SOLID, BOX, WEDGE, HEXAGON, BEVEL, OCTAGON, HULL, ROUND } Profile;

// A section's width and height lie along: X and Y for ALONG_Z, X and Z for ALONG_Y, Z and Y for ALONG_X.
typedef enum { ALONG_Z, ALONG_Y, ALONG_X } Axis;

typedef enum { NO_PAINT, ARMOUR, STEEL, DARK, RED, AMBER, ROCK, FLAME, EMBER, WINDOW, LAMP } Paint;

typedef struct {
    double at, half_width, half_height;
    double across, up; // the section's centre
    Paint paint;       // from here to the next section; the first and last sections also paint the caps
} Section;

enum { MAX_SECTIONS = 10 };

typedef struct {
    Profile profile;
    Axis axis;
    Keep keep;
    bool paired; // it also stands mirrored in X
    Paint belt;  // for the profile's upright sides
    int repeats; // further copies, each `step` from the last
    Vector origin;
    Vector step;
    double roughness; // how far corners stray, as a share of the section's size
    // The outer surface runs towards greater `at`; a hollow, such as a nozzle's, runs back.
    Section sections[MAX_SECTIONS];
} Solid;

// `shape` ends with a zeroed solid. Positions are multiples of 1/16, which floats and four decimals hold
// exactly.
Mesh loft_mesh(const Solid *shape, Level level);

#endif
