// Turns a traced position into the terms of its matrix.
#ifndef SHIPCAP_SHADER_TRANSFORM_H
#define SHIPCAP_SHADER_TRANSFORM_H

#include "correlator/shader/trace.h"

// A row holds the factors of local x, y and z, a constant, and the factor of the fourth stored component.
enum { ROW_CONSTANT = 3, ROW_FOURTH = 4, ROW_LENGTH = 5, DEPTH_ROW = 2 };
enum { FIRST_SCALE = 4 * ROW_LENGTH, FIRST_BIAS = FIRST_SCALE + 3, TRANSFORM_TERMS = FIRST_BIAS + 3 };

struct transform {
    const char *failure;
    uint32_t attribute;
    uint8_t components[4]; // local x, y, z, and the fourth
    bool packed, has_depth, uses_fourth;
    term rows[4];   // of the position; the depth is zero unless `has_depth`
    term locals[3]; // the nodes that are local x, y and z
    term terms[TRANSFORM_TERMS];
};

struct transform transform_find(struct trace *trace, const shipcap_capture_shader *shader);

// Names the constants, as in "c0..c3, rows". The text lives in the graph's pool.
const char *transform_describe(const struct transform *transform, const struct graph *graph);

#endif
