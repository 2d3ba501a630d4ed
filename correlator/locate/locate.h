// Finds where a container stores a placement's numbers (docs/locate.md). Everything lives in the caller's
// pool.
#ifndef SHIPCAP_LOCATE_LOCATE_H
#define SHIPCAP_LOCATE_LOCATE_H

#include "correlator/stage/stage.h"
#include "correlator/table/table.h"

enum { LOCATE_MAX_ENTRIES = 2048, LOCATE_MAX_STRIDE = 0x100 };
#define LOCATE_CONFIDENT 0.001 // the largest chance of a pattern that is believed

// What follows a translation, from the least telling to the most.
enum angles { ANGLES_UNKNOWN, ANGLES_DIFFER, ANGLES_ZERO, ANGLES_DEGREES, ANGLES_RADIANS };

struct spot {
    size_t entry;
    const char *frame; // what the stored values are relative to
    size_t offset;     // of TX in the container: the first of the places whose angles fit best
    size_t places;
    vec3 stored;
    enum angles angles;
    double expected; // places that chance alone would give
};

// One way of storing translations, and the parts that are found stored so.
struct pattern {
    size_t width, stride; // bytes of a number, and from one channel to the next
    const char *frame;
    LIST(struct spot) hits;
    size_t telling; // hits that are independent evidence
    double chance;  // that any of the patterns tried does as well in a container without the placement
    bool confident;
};

struct location {
    LIST(struct pattern) patterns; // best first
    size_t tried;                  // patterns
    size_t crowded;                // translations not sought, because all their numbers are too common
    size_t frames_left_out;        // parts not tried as a parent
};

// A `tolerance` of 0 stands for each entry's own precision.
bool locate(struct pool *pool, const struct stage *stage, const struct placement *placement, double tolerance,
            struct location *location, struct error *error);

#endif
