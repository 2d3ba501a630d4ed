// The values that a shader computes, as shared expressions over its constants and its fetched attributes.
// Every node is uniform (the same for all vertices), affine in one attribute, or a fault: an operation that
// would make anything else gives the fault that says why.
#ifndef SHIPCAP_SHADER_GRAPH_H
#define SHIPCAP_SHADER_GRAPH_H

#include <stdbool.h>

#include "correlator/base/map.h"

// A node's number. Operands come before their users.
typedef uint32_t term;

// The terms that every graph starts with. Where two faults meet, the earlier one here is kept.
enum {
    TERM_ZERO,
    TERM_ONE,
    FAULT_TOO_LONG,
    FAULT_BAD_FLOW,
    FAULT_INDEXED,
    FAULT_TEXTURE,
    FAULT_OTHER_INDEX,
    FAULT_SECOND_ATTRIBUTE,
    FAULT_BRANCH,
    FAULT_FROM_INDEX,
    FAULT_VERTEX_INDEX, // the index itself, unchanged
    FAULT_NOT_STORED,
    FAULT_CURVED,
    FAULT_UNSUPPORTED,
    FAULT_UNSET,
    FIXED_TERM_COUNT,
};

enum op {
    OP_FAULT,
    OP_NUMBER,   // `in[0]` is a float's bits
    OP_CONSTANT, // 4 * register + component
    OP_INPUT,    // 4 * attribute + stored component
    OP_NEGATE,
    OP_ABSOLUTE,
    OP_FLOOR,
    OP_TRUNCATE,
    OP_EXP2,
    OP_LOG2,
    OP_RECIPROCAL,
    OP_ROOT,
    OP_SINE,
    OP_COSINE,
    OP_ADD,
    OP_MULTIPLY, // a varying operand comes first, here and in a sum
    OP_MAX,
    OP_MIN,
    OP_EQUAL,
    OP_GREATER,
    OP_AT_LEAST,
    OP_SELECT, // in[0] ? in[1] : in[2]
};

struct node {
    enum op op;
    uint32_t in[3];
    uint32_t varies; // 1 + the attribute's number, or 0
};

struct graph {
    struct pool *pool;
    LIST(struct node) nodes;
    struct map known;
};

struct graph graph_create(struct pool *pool);
term graph_leaf(struct graph *graph, enum op op, uint32_t payload);
term graph_number(struct graph *graph, float number);
// Operands that `op` does not take are TERM_ZERO.
term graph_apply(struct graph *graph, enum op op, term a, term b, term c);

// For each node, how often the roots and the nodes under them use it. Give it back with pool_release.
uint32_t *graph_count_uses(const struct graph *graph, const term *roots, size_t count);

const char *fault_text(term fault);

static inline bool term_is_fault(term value) {
    return value > TERM_ONE && value < FIXED_TERM_COUNT;
}

static inline bool graph_is_uniform(const struct graph *graph, term value) {
    return !term_is_fault(value) && !graph->nodes.items[value].varies;
}

static inline uint32_t op_operand_count(enum op op) {
    return op < OP_NEGATE ? 0 : op < OP_ADD ? 1 : op < OP_SELECT ? 2 : 3;
}

static inline term graph_unary(struct graph *graph, enum op op, term a) {
    return graph_apply(graph, op, a, TERM_ZERO, TERM_ZERO);
}

static inline term graph_binary(struct graph *graph, enum op op, term a, term b) {
    return graph_apply(graph, op, a, b, TERM_ZERO);
}

#endif
