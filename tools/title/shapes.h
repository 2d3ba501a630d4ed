// Everything that the title draws, as tables for loft_mesh.
#ifndef SHIPCAP_TITLE_SHAPES_H
#define SHIPCAP_TITLE_SHAPES_H

#include "tools/title/loft.h"

// The destroyer: +Z is forward, +Y up and +X starboard.
extern const Solid SHAPE_AFT_HULL[], SHAPE_OUTRIGGER[], SHAPE_FORE_HULL[], SHAPE_NACELLE[],
    SHAPE_MAIN_ENGINE[], SHAPE_RAIL_CANNON[], SHAPE_BRIDGE[], SHAPE_TURRET[];

// Its surroundings. The station and the beacons are in world space, and the HUD in pixels from the bottom
// left.
extern const Solid SHAPE_TUG[], SHAPE_STATION[], SHAPE_BEACONS[], SHAPE_ROCK[], SHAPE_SKY[], SHAPE_HUD[];

#endif
