#include "correlator/shader/program.h"

#include <math.h>
#include <string.h>

// The values start with the float constants; each step's result follows.
enum { FIRST_RESULT = 4 * SHIPCAP_CONSTANT_COUNT };

static void add_loads(struct code *code, const struct graph *graph, const uint32_t *uses) {
    bool needed[SHIPCAP_CONSTANT_COUNT] = {0};
    for (size_t n = 0; n < graph->nodes.count; n++)
        if (uses[n] && graph->nodes.items[n].op == OP_CONSTANT)
            needed[graph->nodes.items[n].in[0] / 4] = true;
    for (uint32_t i = 0; i < SHIPCAP_CONSTANT_COUNT; i++) {
        if (needed[i] && i && needed[i - 1])
            code->steps.items[code->steps.count - 1].in[1]++;
        else if (needed[i])
            LIST_ADD(code->pool, code->steps, (struct step){OP_CONSTANT, {i, 1}});
    }
}

struct program program_compile(struct code *code, const struct graph *graph, const term *roots, size_t count,
                               uint32_t *slots) {
    size_t first = code->steps.count;
    uint32_t *uses = graph_count_uses(graph, roots, count);
    uint32_t *slot_of = POOL_NEW(graph->pool, uint32_t, graph->nodes.count);
    add_loads(code, graph, uses);
    for (size_t n = 0; n < graph->nodes.count; n++) {
        const struct node *node = &graph->nodes.items[n];
        slot_of[n] = node->in[0];
        if (!uses[n] || node->op == OP_CONSTANT)
            continue;
        struct step step = {node->op, {node->in[0]}};
        for (uint32_t i = 0; i < op_operand_count(node->op); i++)
            step.in[i] = slot_of[node->in[i]];
        slot_of[n] = (uint32_t)(FIRST_RESULT + code->steps.count - first);
        LIST_ADD(code->pool, code->steps, step);
    }
    for (size_t i = 0; i < count; i++)
        slots[i] = slot_of[roots[i]];
    pool_release(uses);
    pool_release(slot_of);
    LIST_RESERVE(code->pool, code->values, FIRST_RESULT + code->steps.count - first);
    return (struct program){first, code->steps.count - first};
}

static void load(const shipcap_capture_draw *draw, uint32_t first, uint32_t count, double *values) {
    float constants[FIRST_RESULT];
    shipcap_capture_constants(draw, first, count, constants);
    for (size_t i = 0; i < (size_t)4 * count; i++)
        values[(size_t)4 * first + i] = constants[i];
}

// Rounding and comparisons see single precision, so that they decide as the GPU does.
static double compute(const struct step *step, const double *values) {
    double a = values[step->in[0]];
    double b = values[step->in[1]];
    switch (step->op) {
    case OP_NEGATE:
        return -a;
    case OP_ABSOLUTE:
        return fabs(a);
    case OP_FLOOR:
        return floorf((float)a);
    case OP_TRUNCATE:
        return truncf((float)a);
    case OP_EXP2:
        return exp2(a);
    case OP_LOG2:
        return log2(a);
    case OP_RECIPROCAL:
        return 1 / a;
    case OP_ROOT:
        return sqrt(a);
    case OP_SINE:
        return sin(a);
    case OP_COSINE:
        return cos(a);
    case OP_MAX:
        return a >= b ? a : b;
    case OP_MIN:
        return a < b ? a : b;
    case OP_EQUAL:
        return (float)a == (float)b;
    case OP_GREATER:
        return (float)a > (float)b;
    case OP_AT_LEAST:
        return (float)a >= (float)b;
    default:
        return a != 0 ? b : values[step->in[2]];
    }
}

// On Xenos, zero times infinity or NaN is zero.
static double multiply(double a, double b) {
    double product = a * b;
    return isnan(product) && (a == 0 || b == 0) ? 0 : product;
}

const double *program_run(struct code *code, struct program program, const shipcap_capture_draw *draw) {
    double *values = code->values.items;
    for (size_t i = 0; i < program.step_count; i++) {
        const struct step *step = &code->steps.items[program.first_step + i];
        double *result = &values[FIRST_RESULT + i];
        if (step->op == OP_MULTIPLY) {
            *result = multiply(values[step->in[0]], values[step->in[1]]);
        } else if (step->op == OP_ADD) {
            *result = values[step->in[0]] + values[step->in[1]];
        } else if (step->op == OP_CONSTANT) {
            load(draw, step->in[0], step->in[1], values);
        } else if (step->op == OP_NUMBER) {
            float number;
            memcpy(&number, step->in, sizeof number);
            *result = number;
        } else {
            *result = compute(step, values);
        }
    }
    return values;
}
