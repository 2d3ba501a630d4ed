// Straight-line code that works out uniform terms from a draw's float constants, in double precision.
#ifndef SHIPCAP_SHADER_PROGRAM_H
#define SHIPCAP_SHADER_PROGRAM_H

#include "capture/shipcap_capture.h"
#include "correlator/shader/graph.h"

// An operation on slots of the values. OP_CONSTANT loads `in[1]` registers from `in[0]` on.
struct step {
    enum op op;
    uint32_t in[3];
};

// Holds many programs, and the values of the one that ran last.
struct code {
    struct pool *pool;
    LIST(struct step) steps;
    LIST(double) values;
};

struct program {
    size_t first_step, step_count;
};

// `slots` gets the place of each root among the values that program_run returns.
struct program program_compile(struct code *code, const struct graph *graph, const term *roots, size_t count,
                               uint32_t *slots);
const double *program_run(struct code *code, struct program program, const shipcap_capture_draw *draw);

#endif
