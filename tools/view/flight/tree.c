#include "tools/view/flight/tree.h"

#define LEAF_TRIANGLES 4
// Below this depth a node is halved by count, which bounds the depth for any mesh.
#define SPATIAL_DEPTH 40

struct builder {
    struct pool *pool;
    struct tree tree;
    float (*middles)[3];
};

// At the middle of the longest side of the box around the triangles' middles.
static uint32_t partition(struct builder *builder, uint32_t first, uint32_t count) {
    uint32_t *order = builder->tree.order + first, left = 0;
    struct box box = BOX_EMPTY;
    for (uint32_t i = 0; i < count; i++)
        box_add_point(&box, vec3_from_floats(builder->middles[order[i]]));
    vec3 size = vec3_sub(box.high, box.low);
    int axis = size.v[0] > size.v[1] ? 0 : 1;
    axis = size.v[2] > size.v[axis] ? 2 : axis;
    double middle = box_centre(&box).v[axis];
    for (uint32_t i = 0; i < count; i++)
        if (builder->middles[order[i]][axis] < middle) {
            uint32_t moved = order[i];
            order[i] = order[left];
            order[left++] = moved;
        }
    return left && left < count ? left : count / 2;
}

static struct box build_node(struct builder *builder, size_t number, uint32_t first, uint32_t count,
                             int depth) {
    struct tree *tree = &builder->tree;
    struct box box = BOX_EMPTY;
    struct tree_node node = {.first = first, .count = count};
    if (count <= LEAF_TRIANGLES) {
        for (uint32_t i = 0; i < 3 * count; i++)
            box_add_point(&box,
                          vec3_from_floats(
                              tree->mesh->points[tree->mesh->triangles[tree->order[first + i / 3]][i % 3]]));
    } else {
        uint32_t left = depth < SPATIAL_DEPTH ? partition(builder, first, count) : count / 2;
        node = (struct tree_node){.first = (uint32_t)tree->nodes.count};
        LIST_RESERVE(builder->pool, tree->nodes, tree->nodes.count + 2);
        tree->nodes.count += 2;
        box = build_node(builder, node.first, first, left, depth + 1);
        struct box right = build_node(builder, node.first + 1, first + left, count - left, depth + 1);
        box_add_box(&box, &right);
    }
    for (int i = 0; i < 3; i++) {
        node.low[i] = (float)box.low.v[i];
        node.high[i] = (float)box.high.v[i];
    }
    tree->nodes.items[number] = node;
    return box;
}

struct tree tree_build(struct pool *pool, const struct mesh *mesh) {
    struct builder builder = {pool,
                              {mesh, POOL_NEW(pool, uint32_t, mesh->triangle_count), {0}},
                              pool_alloc(pool, mesh->triangle_count, sizeof *builder.middles)};
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        builder.tree.order[t] = (uint32_t)t;
        for (int i = 0; i < 9; i++)
            builder.middles[t][i % 3] += mesh->points[mesh->triangles[t][i / 3]][i % 3] / 3;
    }
    if (mesh->triangle_count) {
        LIST_ADD(pool, builder.tree.nodes, (struct tree_node){.count = 0});
        build_node(&builder, 0, 0, (uint32_t)mesh->triangle_count, 0);
    }
    pool_release(builder.middles);
    return builder.tree;
}

double segment_enters(const struct segment *segment, vec3 low, vec3 high) {
    double enter = 0, leave = segment->limit;
    for (int i = 0; i < 3; i++) {
        double near = low.v[i] - segment->margin.v[i] - segment->start.v[i],
               far = high.v[i] + segment->margin.v[i] - segment->start.v[i];
        double step = segment->step.v[i];
        if (step == 0) {
            leave = near > 0 || far < 0 ? -1 : leave;
            continue;
        }
        double first = (step > 0 ? near : far) / step, last = (step > 0 ? far : near) / step;
        enter = first > enter ? first : enter;
        leave = last < leave ? last : leave;
    }
    return enter <= leave ? enter : INFINITY;
}

static double enters_node(const struct segment *segment, const struct tree_node *node) {
    return segment_enters(segment, vec3_from_floats(node->low), vec3_from_floats(node->high));
}

static void walk_node(const struct tree *tree, const struct tree_node *node, struct segment *segment,
                      triangle_visitor *visit, void *context) {
    for (uint32_t i = 0; i < node->count; i++) {
        const uint32_t *triangle = tree->mesh->triangles[tree->order[node->first + i]];
        vec3 corners[3];
        for (int k = 0; k < 3; k++)
            corners[k] = vec3_from_floats(tree->mesh->points[triangle[k]]);
        visit(context, corners, &segment->limit);
    }
    if (node->count)
        return;
    const struct tree_node *children = &tree->nodes.items[node->first];
    double enters[] = {enters_node(segment, &children[0]), enters_node(segment, &children[1])};
    for (int k = 0, child = enters[1] < enters[0]; k < 2; k++, child = !child)
        if (enters[child] != INFINITY && enters[child] <= segment->limit)
            walk_node(tree, &children[child], segment, visit, context);
}

void tree_walk(const struct tree *tree, struct segment *segment, triangle_visitor *visit, void *context) {
    if (tree->nodes.count && enters_node(segment, tree->nodes.items) != INFINITY)
        walk_node(tree, tree->nodes.items, segment, visit, context);
}
