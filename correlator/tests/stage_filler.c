#include "correlator/tests/stage_filler.h"

#include <math.h>
#include <string.h>

#include "correlator/tests/scene_random.h"

static void put_bits(unsigned char *at, size_t width, uint64_t bits) {
    for (size_t i = 0; i < width; i++)
        at[i] = (unsigned char)(bits >> 8 * (width - 1 - i));
}

void number_put(unsigned char *at, size_t width, double value) {
    float narrow = (float)value;
    uint32_t word;
    uint64_t bits;
    memcpy(&word, &narrow, sizeof word);
    memcpy(&bits, &value, sizeof bits);
    put_bits(at, width, width == sizeof narrow ? word : bits);
}

// Six floats a vertex, and every second vertex is the mirror image of the one before.
static double vertex_value(struct dice *dice, size_t index, double vertex[6]) {
    static const double spans[6] = {440, 335, 1200, 1, 1, 1};
    size_t field = index % 6;
    if (index / 6 % 2)
        return field ? vertex[field] : -vertex[field];
    return vertex[field] = dice_between(dice, -spans[field], spans[field]);
}

static double next_value(struct dice *dice, enum filler kind, size_t index, double state[6]) {
    switch (kind) {
    case FILLER_VERTICES:
        return vertex_value(dice, index, state);
    case FILLER_ROUND:
        return dice_below(dice, 2) ? 0 : round(1300 * pow(dice_between(dice, -1, 1), 3));
    case FILLER_CLUSTERED:
        for (size_t axis = 0; index % 3000 == 0 && axis < 3; axis++)
            state[axis] = dice_between(dice, -200, 200);
        return state[index % 3] + dice_between(dice, -30, 30);
    case FILLER_ONE_VALUE:
        return -49;
    default:
        return dice_between(dice, -1300, 1300);
    }
}

struct blob filler_make(struct pool *pool, enum filler kind, size_t size, uint64_t seed) {
    struct blob blob = {POOL_NEW(pool, unsigned char, size), size};
    struct dice dice = {seed};
    double state[6] = {0};
    for (size_t i = 0; kind != FILLER_ZEROS && i < size / 4; i++)
        if (kind == FILLER_BITS)
            put_bits(blob.bytes + 4 * i, 4, dice_next(&dice));
        else
            number_put(blob.bytes + 4 * i, 4, next_value(&dice, kind, i, state));
    return blob;
}
