#include "correlator/tests/scene_random.h"

// SplitMix64, by Steele, Lea and Flood.
uint64_t dice_next(struct dice *dice) {
    uint64_t z = dice->state += 0x9E3779B97F4A7C15u;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9u;
    z = (z ^ z >> 27) * 0x94D049BB133111EBu;
    return z ^ z >> 31;
}

size_t dice_below(struct dice *dice, size_t limit) {
    return (size_t)dice_between(dice, 0, (double)limit);
}

double dice_between(struct dice *dice, double low, double high) {
    return low + (high - low) * (double)(dice_next(dice) >> 32) * 0x1p-32;
}

mat4 dice_pose(struct dice *dice, double span, double angle) {
    double v[6];
    for (int i = 0; i < 6; i++)
        v[i] = dice_between(dice, -1, 1) * (i < 3 ? span : angle);
    return MAT4_MUL(mat4_move(v[0], v[1], v[2]), mat4_turn(v[3], v[4], v[5]));
}

void dice_shuffle(struct dice *dice, void *items, size_t count, size_t size) {
    unsigned char *bytes = items;
    for (; count > 1; count--) {
        unsigned char *last = bytes + (count - 1) * size, *other = bytes + dice_below(dice, count) * size;
        for (size_t i = 0; i < size; i++) {
            unsigned char byte = last[i];
            last[i] = other[i];
            other[i] = byte;
        }
    }
}
