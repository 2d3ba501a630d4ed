// What Xenos's ALU operations compute, on terms.
#ifndef SHIPCAP_SHADER_ALU_H
#define SHIPCAP_SHADER_ALU_H

#include "correlator/shader/graph.h"

// The registers that operations change besides their destination.
struct alu_state {
    term previous_scalar, predicate, a0;
};

struct vector {
    term c[4];
};

struct vector alu_vector(struct graph *graph, uint32_t opcode, const struct vector in[3],
                         struct alu_state *state);
// The result is the new `previous_scalar`.
void alu_scalar(struct graph *graph, uint32_t opcode, term a, term b, struct alu_state *state);
term alu_saturate(struct graph *graph, term value);

#endif
