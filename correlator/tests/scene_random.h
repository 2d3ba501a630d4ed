// Seeded random numbers that are the same on every machine.
#ifndef SHIPCAP_TESTS_SCENE_RANDOM_H
#define SHIPCAP_TESTS_SCENE_RANDOM_H

#include <stdint.h>

#include "correlator/tests/scene_math.h"

// Any state is a good seed.
struct dice {
    uint64_t state;
};

uint64_t dice_next(struct dice *dice);
size_t dice_below(struct dice *dice, size_t limit);
double dice_between(struct dice *dice, double low, double high);
// Up to `span` along each axis, and up to `angle` about each.
mat4 dice_pose(struct dice *dice, double span, double angle);
void dice_shuffle(struct dice *dice, void *items, size_t count, size_t size);

#endif
