#include "correlator/shader/alu.h"

#include <float.h>
#include <math.h>

// The hardware's opcodes.
enum {
    V_ADD,
    V_MUL,
    V_MAX,
    V_MIN,
    V_SEQ,
    V_SGT,
    V_SGE,
    V_SNE,
    V_FRC,
    V_TRUNC,
    V_FLOOR,
    V_MAD,
    V_CNDEQ,
    V_CNDGE,
    V_CNDGT,
    V_DP4,
    V_DP3,
    V_DP2ADD,
    V_CUBE,
    V_MAX4,
    V_PUSH_EQ,
    V_PUSH_NE,
    V_PUSH_GT,
    V_PUSH_GE,
    V_DST = 28,
    V_MAXA,
};

enum {
    S_ADD,
    S_ADD_PREV,
    S_MUL,
    S_MUL_PREV,
    S_MUL_PREV2,
    S_MAX,
    S_MIN,
    S_SEQ,
    S_SGT,
    S_SGE,
    S_SNE,
    S_FRC,
    S_TRUNC,
    S_FLOOR,
    S_EXP,
    S_LOGC,
    S_LOG,
    S_RCPC,
    S_RCPF,
    S_RCP,
    S_RSQC,
    S_RSQF,
    S_RSQ,
    S_MAXA,
    S_MAXA_FLOOR,
    S_SUB,
    S_SUB_PREV,
    S_SETP_EQ,
    S_SETP_NE,
    S_SETP_GT,
    S_SETP_GE,
    S_SETP_INV,
    S_SETP_POP,
    S_SETP_CLEAR,
    S_SETP_RESTORE,
    S_SQRT = 40,
    S_MULC0 = 42,
    S_MULC1,
    S_ADDC0,
    S_ADDC1,
    S_SUBC0,
    S_SUBC1,
    S_SIN,
    S_COS,
    S_RETAIN_PREV,
};

static term add(struct graph *graph, term a, term b) {
    return graph_binary(graph, OP_ADD, a, b);
}

static term subtract(struct graph *graph, term a, term b) {
    return add(graph, a, graph_unary(graph, OP_NEGATE, b));
}

static term multiply(struct graph *graph, term a, term b) {
    return graph_binary(graph, OP_MULTIPLY, a, b);
}

static term is_zero(struct graph *graph, term a) {
    return graph_binary(graph, OP_EQUAL, a, TERM_ZERO);
}

static term zero_if(struct graph *graph, term condition, term otherwise) {
    return graph_apply(graph, OP_SELECT, condition, TERM_ZERO, otherwise);
}

static term clamp(struct graph *graph, term value, float low, float high) {
    term raised = graph_binary(graph, OP_MAX, value, graph_number(graph, low));
    return graph_binary(graph, OP_MIN, raised, graph_number(graph, high));
}

// Unlike clamp, this keeps NaN.
static term limit(struct graph *graph, term value, float high) {
    term raised = graph_binary(graph, OP_MAX, graph_number(graph, -FLT_MAX), value);
    return graph_binary(graph, OP_MIN, graph_number(graph, high), raised);
}

term alu_saturate(struct graph *graph, term value) {
    return clamp(graph, value, 0, 1);
}

static term address_from(struct graph *graph, term value, float rounding) {
    return graph_unary(graph, OP_FLOOR,
                       add(graph, clamp(graph, value, -256, 255), graph_number(graph, rounding)));
}

// The predicate operations test =, !=, > and >=, in this order.
static term test_sign(struct graph *graph, uint32_t test, term a) {
    if (test < 2)
        return test ? is_zero(graph, is_zero(graph, a)) : is_zero(graph, a);
    return graph_binary(graph, test == 2 ? OP_GREATER : OP_AT_LEAST, a, TERM_ZERO);
}

static term componentwise(struct graph *graph, uint32_t opcode, term a, term b, term c) {
    switch (opcode) {
    case V_ADD:
        return add(graph, a, b);
    case V_MUL:
        return multiply(graph, a, b);
    case V_MAX:
    case V_MAXA:
        return graph_binary(graph, OP_MAX, a, b);
    case V_MIN:
        return graph_binary(graph, OP_MIN, a, b);
    case V_SEQ:
        return graph_binary(graph, OP_EQUAL, a, b);
    case V_SGT:
        return graph_binary(graph, OP_GREATER, a, b);
    case V_SGE:
        return graph_binary(graph, OP_AT_LEAST, a, b);
    case V_SNE:
        return is_zero(graph, graph_binary(graph, OP_EQUAL, a, b));
    case V_FRC:
        return subtract(graph, a, graph_unary(graph, OP_FLOOR, a));
    case V_TRUNC:
        return graph_unary(graph, OP_TRUNCATE, a);
    case V_FLOOR:
        return graph_unary(graph, OP_FLOOR, a);
    case V_MAD:
        return add(graph, multiply(graph, a, b), c);
    case V_CNDEQ:
        return graph_apply(graph, OP_SELECT, is_zero(graph, a), b, c);
    case V_CNDGE:
    case V_CNDGT:
        return graph_apply(graph, OP_SELECT, test_sign(graph, opcode == V_CNDGT ? 2 : 3, a), b, c);
    default:
        return FAULT_UNSUPPORTED;
    }
}

static term dot(struct graph *graph, const struct vector in[3], size_t count, term sum) {
    for (size_t i = 0; i < count; i++)
        sum = add(graph, sum, multiply(graph, in[0].c[i], in[1].c[i]));
    return sum;
}

static term push_predicate(struct graph *graph, uint32_t test, const struct vector in[3],
                           struct alu_state *state) {
    state->predicate = multiply(graph, is_zero(graph, in[0].c[3]), test_sign(graph, test, in[1].c[3]));
    term holds = multiply(graph, is_zero(graph, in[0].c[0]), test_sign(graph, test, in[1].c[0]));
    return zero_if(graph, holds, add(graph, in[0].c[0], TERM_ONE));
}

static struct vector spread(term value) {
    return (struct vector){{value, value, value, value}};
}

struct vector alu_vector(struct graph *graph, uint32_t opcode, const struct vector in[3],
                         struct alu_state *state) {
    const term *a = in[0].c;
    if (opcode == V_DP4 || opcode == V_DP3)
        return spread(dot(graph, in, opcode == V_DP4 ? 4 : 3, TERM_ZERO));
    if (opcode == V_DP2ADD)
        return spread(dot(graph, in, 2, in[2].c[0]));
    if (opcode == V_MAX4)
        return spread(graph_binary(graph, OP_MAX, graph_binary(graph, OP_MAX, a[0], a[1]),
                                   graph_binary(graph, OP_MAX, a[2], a[3])));
    if (opcode >= V_PUSH_EQ && opcode <= V_PUSH_GE)
        return spread(push_predicate(graph, opcode - V_PUSH_EQ, in, state));
    if (opcode == V_DST)
        return (struct vector){{TERM_ONE, multiply(graph, a[1], in[1].c[1]), a[2], in[1].c[3]}};
    if (opcode == V_MAXA)
        state->a0 = address_from(graph, a[3], 0.5f);
    struct vector result;
    for (size_t i = 0; i < 4; i++)
        result.c[i] = componentwise(graph, opcode, a[i], in[1].c[i], in[2].c[i]);
    return result;
}

static term set_predicate(struct graph *graph, uint32_t opcode, term a, term *predicate) {
    switch (opcode) {
    case S_SETP_INV:
        *predicate = graph_binary(graph, OP_EQUAL, a, TERM_ONE);
        return zero_if(graph, *predicate, graph_apply(graph, OP_SELECT, a, a, TERM_ONE));
    case S_SETP_POP:
        *predicate = graph_binary(graph, OP_AT_LEAST, TERM_ONE, a);
        return zero_if(graph, *predicate, subtract(graph, a, TERM_ONE));
    case S_SETP_CLEAR:
        *predicate = TERM_ZERO;
        return graph_number(graph, FLT_MAX);
    case S_SETP_RESTORE:
        *predicate = is_zero(graph, a);
        return a;
    default:
        *predicate = test_sign(graph, opcode - S_SETP_EQ, a);
        return is_zero(graph, *predicate);
    }
}

// The variants differ in what becomes of infinity: the largest float, zero, or itself.
static term reciprocal(struct graph *graph, uint32_t variant, term a) {
    term result = graph_unary(graph, OP_RECIPROCAL, a);
    if (variant == S_RCPC)
        return limit(graph, result, FLT_MAX);
    return variant == S_RCPF ? zero_if(graph, is_zero(graph, a), result) : result;
}

static term scalar_result(struct graph *graph, uint32_t opcode, term a, term b, term previous) {
    switch (opcode) {
    case S_ADD:
    case S_ADDC0:
    case S_ADDC1:
        return add(graph, a, b);
    case S_MUL:
    case S_MULC0:
    case S_MULC1:
        return multiply(graph, a, b);
    case S_SUB:
    case S_SUBC0:
    case S_SUBC1:
        return subtract(graph, a, b);
    case S_ADD_PREV:
        return add(graph, a, previous);
    case S_MUL_PREV:
        return multiply(graph, a, previous);
    case S_SUB_PREV:
        return subtract(graph, a, previous);
    case S_RETAIN_PREV:
        return previous;
    case S_MAX:
    case S_MAXA:
    case S_MAXA_FLOOR:
        return graph_binary(graph, OP_MAX, a, b);
    case S_MIN:
        return graph_binary(graph, OP_MIN, a, b);
    case S_SEQ:
    case S_SGT:
    case S_SGE:
    case S_SNE:
    case S_FRC:
    case S_TRUNC:
    case S_FLOOR:
        return componentwise(graph, opcode - S_SEQ + V_SEQ, a, TERM_ZERO, TERM_ZERO);
    case S_EXP:
        return graph_unary(graph, OP_EXP2, a);
    case S_LOGC:
        return limit(graph, graph_unary(graph, OP_LOG2, a), INFINITY);
    case S_LOG:
        return graph_unary(graph, OP_LOG2, a);
    case S_RCPC:
    case S_RCPF:
    case S_RCP:
        return reciprocal(graph, opcode, a);
    case S_RSQC:
    case S_RSQF:
    case S_RSQ:
        return reciprocal(graph, opcode - S_RSQC + S_RCPC, graph_unary(graph, OP_ROOT, a));
    case S_SQRT:
        return graph_unary(graph, OP_ROOT, a);
    case S_SIN:
        return graph_unary(graph, OP_SINE, a);
    case S_COS:
        return graph_unary(graph, OP_COSINE, a);
    default:
        return FAULT_UNSUPPORTED;
    }
}

void alu_scalar(struct graph *graph, uint32_t opcode, term a, term b, struct alu_state *state) {
    if (opcode == S_MAXA || opcode == S_MAXA_FLOOR)
        state->a0 = address_from(graph, a, opcode == S_MAXA ? 0.5f : 0);
    if (opcode >= S_SETP_EQ && opcode <= S_SETP_RESTORE)
        state->previous_scalar = set_predicate(graph, opcode, a, &state->predicate);
    else
        state->previous_scalar = scalar_result(graph, opcode, a, b, state->previous_scalar);
}
