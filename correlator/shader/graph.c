#include "correlator/shader/graph.h"

#include <string.h>

// Three terms and an operation fit a key of 64 bits.
enum { TERM_BITS = 18, MAX_NODES = 1 << TERM_BITS };

static term intern(struct graph *graph, struct node node) {
    uint64_t key = (uint64_t)node.op << 3 * TERM_BITS | (uint64_t)node.in[2] << 2 * TERM_BITS |
                   (uint64_t)node.in[1] << TERM_BITS | node.in[0];
    if (graph->nodes.count == MAX_NODES)
        return FAULT_TOO_LONG;
    size_t number = map_intern(graph->pool, &graph->known, key);
    if (number == graph->nodes.count)
        LIST_ADD(graph->pool, graph->nodes, node);
    return (term)number;
}

term graph_leaf(struct graph *graph, enum op op, uint32_t payload) {
    return intern(graph, (struct node){op, {payload}, op == OP_INPUT ? 1 + payload / 4 : 0});
}

term graph_number(struct graph *graph, float number) {
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return graph_leaf(graph, OP_NUMBER, bits);
}

struct graph graph_create(struct pool *pool) {
    struct graph graph = {.pool = pool};
    graph_number(&graph, 0);
    graph_number(&graph, 1);
    for (term fault = TERM_ONE + 1; fault < FIXED_TERM_COUNT; fault++)
        graph_leaf(&graph, OP_FAULT, fault);
    return graph;
}

// Xenos has no move, and takes the maximum of a value and itself. Zero times anything is zero there.
static bool simplify(enum op op, term a, term b, term c, term *result) {
    bool is_product = op == OP_MULTIPLY;
    term neutral = is_product ? TERM_ONE : TERM_ZERO;
    if ((is_product && (a == TERM_ZERO || b == TERM_ZERO)) || (op == OP_NEGATE && a == TERM_ZERO))
        *result = TERM_ZERO;
    else if ((is_product || op == OP_ADD) && (a == neutral || b == neutral))
        *result = a == neutral ? b : a;
    else if (((op == OP_MAX || op == OP_MIN) && a == b) || (op == OP_SELECT && b == c))
        *result = b;
    else
        return false;
    return true;
}

static bool stays_affine(const struct graph *graph, const struct node *node) {
    return node->op == OP_ADD || node->op == OP_NEGATE ||
           (node->op == OP_MULTIPLY && graph_is_uniform(graph, node->in[1])) ||
           (node->op == OP_SELECT && graph_is_uniform(graph, node->in[0]));
}

term graph_apply(struct graph *graph, enum op op, term a, term b, term c) {
    term simple;
    if (simplify(op, a, b, c, &simple))
        return simple;
    if (op == OP_NEGATE && graph->nodes.items[a].op == OP_NEGATE)
        return graph->nodes.items[a].in[0];
    bool swap = (op == OP_ADD || op == OP_MULTIPLY) && graph_is_uniform(graph, a);
    struct node node = {op, {swap ? b : a, swap ? a : b, c}, 0};
    term fault = FIXED_TERM_COUNT;
    for (size_t i = 0; i < 3; i++) {
        term operand = node.in[i];
        uint32_t varies = graph->nodes.items[operand].varies;
        if (varies && node.varies && varies != node.varies)
            operand = FAULT_SECOND_ATTRIBUTE;
        if (term_is_fault(operand) && operand < fault)
            fault = operand;
        if (varies)
            node.varies = varies;
    }
    if (term_is_fault(fault))
        return fault == FAULT_VERTEX_INDEX ? FAULT_FROM_INDEX : fault;
    return !node.varies || stays_affine(graph, &node) ? intern(graph, node) : FAULT_CURVED;
}

uint32_t *graph_count_uses(const struct graph *graph, const term *roots, size_t count) {
    uint32_t *uses = POOL_NEW(graph->pool, uint32_t, graph->nodes.count);
    for (size_t i = 0; i < count; i++)
        uses[roots[i]]++;
    for (size_t n = graph->nodes.count; n--;) {
        const struct node *node = &graph->nodes.items[n];
        for (uint32_t i = 0; uses[n] && i < op_operand_count(node->op); i++)
            uses[node->in[i]]++;
    }
    return uses;
}

#define NOT_AFFINE "its position is not an affine function of one attribute: "

const char *fault_text(term fault) {
    switch (fault) {
    case FAULT_TOO_LONG:
        return "it runs too long to be analysed";
    case FAULT_BAD_FLOW:
        return "its control flow cannot be followed";
    case FAULT_INDEXED:
        return NOT_AFFINE "it indexes its constants by a vertex attribute, as skinning does";
    case FAULT_TEXTURE:
        return NOT_AFFINE "it reads a texture";
    case FAULT_OTHER_INDEX:
        return NOT_AFFINE "it fetches by something other than the vertex index, as instancing does";
    case FAULT_SECOND_ATTRIBUTE:
        return NOT_AFFINE "it mixes in a second attribute, as billboards and morphs do";
    case FAULT_BRANCH:
        return NOT_AFFINE "it branches on vertex data";
    case FAULT_FROM_INDEX:
    case FAULT_VERTEX_INDEX:
        return NOT_AFFINE "it depends on the vertex index";
    case FAULT_NOT_STORED:
        return "its position uses a component that the vertex format lacks";
    case FAULT_CURVED:
        return NOT_AFFINE "it applies a non-linear operation to the attribute";
    case FAULT_UNSUPPORTED:
        return "its position comes from an instruction that is not analysed";
    default:
        return "it leaves its position unset, or takes it from a register that is unset";
    }
}
