// The mistakes that an assembler can make in every node alike.
#ifndef SHIPCAP_DIFF_MISTAKES_H
#define SHIPCAP_DIFF_MISTAKES_H

#include "correlator/table/table.h"

enum mistake_kind {
    MISTAKE_TRANSPOSED,
    MISTAKE_DEGREES,
    MISTAKE_EULER,
    MISTAKE_AXES,
    MISTAKE_SCALE,
    MISTAKE_SHIFT
};

struct mistake {
    enum mistake_kind kind;
    int order[3];  // Euler: the axes from left to right. Axes: the true axis that each axis holds
    int angles[3]; // Euler: the true channel (RX, RY, RZ) that turns about X, Y and Z
    int signs[3];
    bool moves, turns; // axes: it is made in translations, in bases
    bool one_sided;    // axes: the basis is multiplied on the left alone
    int shifted;       // how many of the translation's channels; 0: TX is lost, and no more
    double factor;
};

typedef LIST(struct mistake) mistake_list;

// From the simplest. `scale` is the ratio of the two sides' sizes, static over captured.
mistake_list mistakes_list(struct pool *pool, double scale);
const char *mistake_word(const struct mistake *mistake);
const char *mistake_describe(struct pool *pool, const struct mistake *mistake);

// What the mistake makes of a true pose. It loses information, so it is made again, not undone.
affine mistake_make(const struct mistake *mistake, const affine *pose);
// What the mistake (`context`) makes of a node: a channel_reading.
affine mistake_make_in_node(const double channels[9], const void *context);
// A node's matrix if its channels were written with the mistake (`context`): a channel_reading.
affine mistake_undo_in_node(const double channels[9], const void *context);

#endif
