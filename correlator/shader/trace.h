// Runs a vertex shader on terms, along the path that one draw's constants choose.
#ifndef SHIPCAP_SHADER_TRACE_H
#define SHIPCAP_SHADER_TRACE_H

#include "capture/shader_inputs.h"
#include "correlator/shader/program.h"

// Something that a trace had to know about its draw. It holds for all draws that give the same answers.
struct question {
    enum { ASK_BOOL, ASK_LOOP, ASK_TERM } kind;
    uint32_t index;         // of the constant, or the term's slot
    struct program program; // of a term: a predicate, or a0
};

uint32_t question_answer(const struct question *question, struct code *code,
                         const shipcap_capture_draw *draw);

struct answered {
    struct question question;
    uint32_t answer;
};

struct trace {
    struct graph graph;
    term position[4];
    LIST(struct answered) path;
    uint8_t selects[SHIPCAP_MAX_ATTRIBUTES][4]; // the destination swizzle of each attribute's fetch
};

// The trace lives in `pool`, and the programs of its questions in `code`.
struct trace *trace_shader(struct pool *pool, struct code *code, const shipcap_capture_draw *draw);

#endif
