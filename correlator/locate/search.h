// What the steps of `locate` share.
#ifndef SHIPCAP_LOCATE_SEARCH_H
#define SHIPCAP_LOCATE_SEARCH_H

#include <string.h>

#include "correlator/locate/locate.h"

// The Xbox 360's processor wants floats and doubles on multiples of WORD. Stride number s is (s + 1) words.
enum { WORD = 4, STRIDES = LOCATE_MAX_STRIDE / WORD };

struct frame {
    const char *name;
    affine pose;
    double error;   // of its position, in units
    size_t guesses; // for an origin that was read from the container, the candidates; else 0
};

// An entry as seen from a frame, in numbers of one width.
struct target {
    size_t entry, frame, width;
    affine pose;
    bool has_basis;
    double tolerance;
    size_t counts[3]; // of numbers in the container that match each coordinate
    int anchor;       // the coordinate with the lowest count
};

struct finding {
    size_t offset;
    uint32_t places;
    enum angles angles;
};

struct search {
    struct pool *pool;
    const struct stage *stage;
    const struct placement *placement;
    double tolerance;
    LIST(struct frame) frames;
    LIST(struct target) targets; // by frame
    struct finding *findings;    // STRIDES for each target
};

static inline uint32_t word_at(const unsigned char *at) {
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

// NaN outside the container, so that it matches nothing.
static inline double number_at(const struct stage *stage, size_t offset, size_t width) {
    if (offset > stage->size || stage->size - offset < width)
        return NAN;
    union {
        uint32_t bits;
        float value;
    } narrow = {word_at(stage->bytes + offset)};
    if (width == sizeof(float))
        return narrow.value;
    union {
        uint64_t bits;
        double value;
    } wide = {(uint64_t)narrow.bits << 32 | word_at(stage->bytes + offset + WORD)};
    return wide.value;
}

static inline bool target_matches(const struct stage *stage, const struct target *target, int axis,
                                  size_t offset) {
    return fabs(number_at(stage, offset, target->width) - target->pose.m[axis][3]) <= target->tolerance;
}

// Fills in the frames and the targets. Returns how many parts were not tried as a frame.
size_t search_list_targets(struct search *search);
// Fills in the targets' counts and the findings. Returns how many targets were too common to seek.
size_t search_scan(struct search *search);

#endif
