// Sorts the constants of a transform into stages, by how many products a vertex has been through when it
// meets them. The text is for people only: the matrix does not depend on it.
#include <string.h>

#include "correlator/shader/transform.h"

enum { MAX_STAGE = 4, SCALE_GROUP, BIAS_GROUP, GROUP_COUNT };

struct group {
    bool registers[SHIPCAP_CONSTANT_COUNT];
    term multiplies[SHIPCAP_CONSTANT_COUNT];
    bool has_products, is_rows; // a row multiplies several coordinates, a column only one
};

static term without_sign(const struct graph *graph, term value) {
    return graph->nodes.items[value].op == OP_NEGATE ? graph->nodes.items[value].in[0] : value;
}

static void note_product(struct group *group, const struct graph *graph, const struct node *product) {
    const struct node *factor = &graph->nodes.items[without_sign(graph, product->in[1])];
    term coordinate = without_sign(graph, product->in[0]);
    if (factor->op != OP_CONSTANT)
        return;
    term *first = &group->multiplies[factor->in[0] / 4];
    group->has_products = true;
    group->is_rows = group->is_rows || (*first && *first != coordinate);
    *first = coordinate;
}

// Gives each uniform operand of a varying node the bit of its stage.
static void find_stages(const struct transform *transform, const struct graph *graph, struct group *groups,
                        uint8_t *memberships) {
    const uint32_t *uses = graph_count_uses(graph, transform->rows, 4);
    uint8_t *stages = POOL_NEW(graph->pool, uint8_t, graph->nodes.count);
    bool *unpacks = POOL_NEW(graph->pool, bool, graph->nodes.count);
    for (size_t axis = 0; axis < 3; axis++)
        for (term n = transform->locals[axis]; graph->nodes.items[n].op != OP_INPUT;
             n = graph->nodes.items[n].in[0])
            unpacks[n] = true;
    uint8_t last = 0;
    for (size_t n = 0; n < graph->nodes.count; n++) {
        const struct node *node = &graph->nodes.items[n];
        if (!uses[n] || !node->varies || unpacks[n])
            continue;
        for (uint32_t i = 0; i < op_operand_count(node->op); i++)
            if (stages[node->in[i]] > stages[n])
                stages[n] = stages[node->in[i]];
        if (node->op == OP_MULTIPLY) {
            stages[n] = stages[n] < MAX_STAGE ? (uint8_t)(stages[n] + 1) : MAX_STAGE;
            note_product(&groups[stages[n]], graph, node);
        }
        for (uint32_t i = 0; i < op_operand_count(node->op); i++)
            memberships[node->in[i]] |= (uint8_t)(1u << stages[n]);
        last = stages[n] > last ? stages[n] : last;
    }
    for (size_t row = 0; row < 4; row++)
        memberships[transform->rows[row]] |= (uint8_t)(1u << last);
}

static void find_groups(const struct transform *transform, const struct graph *graph, struct group *groups) {
    uint8_t *memberships = POOL_NEW(graph->pool, uint8_t, graph->nodes.count);
    find_stages(transform, graph, groups, memberships);
    for (size_t axis = 0; axis < 3; axis++) {
        memberships[transform->terms[FIRST_SCALE + axis]] |= 1u << SCALE_GROUP;
        memberships[transform->terms[FIRST_BIAS + axis]] |= 1u << BIAS_GROUP;
    }
    for (size_t n = graph->nodes.count; n--;) {
        const struct node *node = &graph->nodes.items[n];
        for (uint32_t i = 0; !node->varies && i < op_operand_count(node->op); i++)
            memberships[node->in[i]] |= memberships[n];
        for (size_t g = 0; node->op == OP_CONSTANT && g < GROUP_COUNT; g++)
            if (memberships[n] >> g & 1)
                groups[g].registers[node->in[0] / 4] = true;
    }
}

static const char *list_registers(struct pool *pool, const struct group *group) {
    const char *text = "";
    for (unsigned first = 0; first < SHIPCAP_CONSTANT_COUNT; first++) {
        if (!group->registers[first] || (first && group->registers[first - 1]))
            continue;
        unsigned last = first;
        while (last + 1 < SHIPCAP_CONSTANT_COUNT && group->registers[last + 1])
            last++;
        text = pool_format(pool, "%s%sc%u%s", text, *text ? " and " : "", first,
                           last > first ? pool_format(pool, "..c%u", last) : "");
    }
    return text;
}

static const char *shape_of(const struct group *group) {
    return !group->has_products ? "" : group->is_rows ? ", rows" : ", columns";
}

const char *transform_describe(const struct transform *transform, const struct graph *graph) {
    struct pool *pool = graph->pool;
    struct group *groups = POOL_NEW(pool, struct group, GROUP_COUNT);
    find_groups(transform, graph, groups);
    const char *text = "";
    const char *shape = ""; // written once for stages in a row that share it
    for (size_t g = 0; g < GROUP_COUNT; g++) {
        const char *registers = list_registers(pool, &groups[g]);
        if (!*registers)
            continue;
        const char *next_shape = shape_of(&groups[g]);
        const char *link = g == SCALE_GROUP                                           ? "; scale "
                           : g == BIAS_GROUP && *list_registers(pool, &groups[g - 1]) ? ", bias "
                           : g == BIAS_GROUP                                          ? "; bias "
                                                                                      : " then ";
        text = pool_format(pool, "%s%s%s%s", text, strcmp(shape, next_shape) != 0 ? shape : "",
                           *text           ? link
                           : g > MAX_STAGE ? link + 2
                                           : "",
                           registers);
        shape = next_shape;
    }
    return pool_format(pool, "%s%s%s", text, shape, transform->has_depth ? "" : "; depth not affine");
}
