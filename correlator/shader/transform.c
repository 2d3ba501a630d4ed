#include "correlator/shader/transform.h"

#include <string.h>

#include "capture/vertex_format.h"

struct row {
    term c[ROW_LENGTH];
};

// Checks that x, y and w are affine in one attribute, and keeps z if it is too.
static const char *choose_rows(struct transform *transform, struct trace *trace) {
    struct graph *graph = &trace->graph;
    const term *position = trace->position;
    // A sum has the worst fault of its terms, or their attribute.
    term sum =
        graph_binary(graph, OP_ADD, position[0], graph_binary(graph, OP_ADD, position[1], position[3]));
    if (term_is_fault(sum))
        return fault_text(sum);
    if (graph_is_uniform(graph, sum))
        return "it has no matrix: its position is the same for every vertex";
    transform->attribute = graph->nodes.items[sum].varies - 1;
    transform->has_depth = !term_is_fault(graph_binary(graph, OP_ADD, sum, position[DEPTH_ROW]));
    memcpy(transform->rows, position, sizeof transform->rows);
    if (!transform->has_depth)
        transform->rows[DEPTH_ROW] = TERM_ZERO;
    return NULL;
}

// A fetch's swizzle is no guide to the mesh's axes, since the compiler permutes it to suit its registers. But
// 16-bit components that are read as big-endian words arrive with each pair swapped, and the swizzle undoes
// that. Permuted or not, it then leaves out stored z, if anything, and not stored w.
static bool swaps_pairs(const shipcap_vertex_format *format, const uint8_t select[4]) {
    if (format->bits[0] != 16)
        return false;
    if (!memchr(select, 3, 4))
        return !memchr(select, 2, 4) && select[0] == 1;
    return !memchr(select, 2, 4) || select[0] != 0 || select[1] != 1;
}

// The one node that uses `value`, if it only scales, shifts or negates it; otherwise TERM_ZERO.
static term sole_adjustment(const struct graph *graph, const uint32_t *uses, size_t count, term value) {
    for (term n = value + 1; n < count && uses[value] == 1; n++) {
        const struct node *node = &graph->nodes.items[n];
        if (uses[n] && node->varies && node->in[0] == value && node->op != OP_INPUT)
            return graph_is_uniform(graph, node->in[1]) ? n : TERM_ZERO;
    }
    return TERM_ZERO;
}

// Follows one axis through at most one product and one sum, while nothing else uses it. If what is left goes
// straight to one row of the position, the step was the whole transform and not an unpacking.
static void find_unpacking(struct transform *transform, struct graph *graph, const uint32_t *uses,
                           size_t count, size_t axis) {
    term scale = TERM_ONE;
    term bias = TERM_ZERO;
    bool seen[OP_SELECT + 1] = {0};
    for (term at = transform->locals[axis]; (at = sole_adjustment(graph, uses, count, at));) {
        struct node node = graph->nodes.items[at];
        bool is_row = false;
        for (size_t row = 0; row < 4; row++)
            is_row = is_row || at == transform->rows[row];
        if (seen[node.op] || is_row)
            return;
        seen[node.op] = true;
        bias = graph_binary(graph, node.op, bias, node.in[1]);
        if (node.op != OP_ADD)
            scale = graph_binary(graph, node.op, scale, node.in[1]);
        if (node.op != OP_NEGATE) {
            transform->packed = true;
            transform->locals[axis] = at;
            transform->terms[FIRST_SCALE + axis] = scale;
            transform->terms[FIRST_BIAS + axis] = bias;
        }
    }
}

static struct row row_of(const struct graph *graph, const struct row *rows, term value) {
    return graph_is_uniform(graph, value) ? (struct row){.c[ROW_CONSTANT] = value} : rows[value];
}

// The row of a varying node, from those of its operands.
static struct row combine(struct graph *graph, const struct row *rows, struct node node) {
    struct row result;
    for (size_t c = 0; c < ROW_LENGTH; c++) {
        term in[3];
        for (size_t i = 0; i < 3; i++) {
            bool is_factor = (node.op == OP_MULTIPLY && i == 1) || (node.op == OP_SELECT && i == 0);
            in[i] = is_factor ? node.in[i] : row_of(graph, rows, node.in[i]).c[c];
        }
        result.c[c] = graph_apply(graph, node.op, in[0], in[1], in[2]);
    }
    return result;
}

static void expand(struct transform *transform, struct graph *graph, const uint32_t *uses, size_t count) {
    struct row *rows = POOL_NEW(graph->pool, struct row, count);
    for (term n = 0; n < count; n++) {
        struct node node = graph->nodes.items[n];
        if (!uses[n] || !node.varies)
            continue;
        size_t axis = 0;
        while (axis < 3 && transform->locals[axis] != n)
            axis++;
        if (axis < 3)
            rows[n].c[axis] = TERM_ONE;
        else if (node.op != OP_INPUT)
            rows[n] = combine(graph, rows, node);
        else if (node.in[0] % 4 == transform->components[3])
            rows[n].c[ROW_FOURTH] = TERM_ONE;
    }
    for (size_t r = 0; r < 4; r++) {
        struct row row = row_of(graph, rows, transform->rows[r]);
        memcpy(&transform->terms[r * ROW_LENGTH], row.c, sizeof row.c);
        transform->uses_fourth = transform->uses_fourth || row.c[ROW_FOURTH] != TERM_ZERO;
    }
}

static const char *check_terms(const struct transform *transform, const struct graph *graph) {
    for (size_t i = 0; i < TRANSFORM_TERMS; i++)
        if (term_is_fault(transform->terms[i]))
            return fault_text(transform->terms[i]);
    const term roots[] = {transform->rows[0], transform->rows[1], transform->rows[3]};
    const uint32_t *uses = graph_count_uses(graph, roots, 3);
    for (size_t n = 0; n < graph->nodes.count; n++)
        if (uses[n] && graph->nodes.items[n].op == OP_CONSTANT)
            return NULL;
    return "it has no matrix: no constant goes into its position";
}

struct transform transform_find(struct trace *trace, const shipcap_capture_shader *shader) {
    struct graph *graph = &trace->graph;
    struct transform transform = {0};
    transform.failure = choose_rows(&transform, trace);
    if (transform.failure)
        return transform;
    const shipcap_vertex_format *format =
        shipcap_vertex_format_find(shader->attributes[transform.attribute].format);
    bool is_plain = format->is_float && format->bits[0] == 32;
    uint8_t swap = swaps_pairs(format, trace->selects[transform.attribute]);
    for (uint8_t c = 0; c < 4; c++)
        transform.components[c] = c ^ swap;
    for (size_t axis = 0; axis < 3; axis++) {
        transform.locals[axis] =
            graph_leaf(graph, OP_INPUT, 4 * transform.attribute + transform.components[axis]);
        transform.terms[FIRST_SCALE + axis] = TERM_ONE;
        if (term_is_fault(transform.locals[axis]))
            return (struct transform){.failure = fault_text(transform.locals[axis])};
    }
    size_t count = graph->nodes.count;
    const uint32_t *uses = graph_count_uses(graph, transform.rows, 4);
    for (size_t axis = 0; axis < 3 && !is_plain; axis++)
        find_unpacking(&transform, graph, uses, count, axis);
    expand(&transform, graph, uses, count);
    transform.failure = check_terms(&transform, graph);
    return transform;
}
