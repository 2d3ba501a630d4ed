// Synthetic bytes among which `locate` must find its numbers, or find nothing.
#ifndef SHIPCAP_TESTS_STAGE_FILLER_H
#define SHIPCAP_TESTS_STAGE_FILLER_H

#include "correlator/tests/stage_writer.h"

enum filler {
    FILLER_UNIFORM,   // floats in the range of e106
    FILLER_VERTICES,  // symmetric meshes of that size, with normals
    FILLER_ROUND,     // whole numbers, mostly small, and zeros
    FILLER_CLUSTERED, // runs of floats, each in a narrow range of its own
    FILLER_BITS,
    FILLER_ZEROS,
    FILLER_ONE_VALUE, // one of e106's coordinates
    FILLER_COUNT,
};

struct blob filler_make(struct pool *pool, enum filler kind, size_t size, uint64_t seed);
// Big-endian, as a float or a double.
void number_put(unsigned char *at, size_t width, double value);

#endif
