// Each shader has a tree of the questions that its traces asked, with a compiled transform at each leaf. A
// draw is traced only if its answers lead off the tree.
#include "correlator/shader/shader.h"

#include <math.h>
#include <string.h>

#include "capture/hash.h"
#include "correlator/shader/transform.h"

// Past either, the cache starts afresh.
enum { MAX_BRANCHES = 1 << 16, MAX_STEPS = 1 << 20 };

struct branch {
    bool is_leaf;
    struct question question;
    struct transform transform; // its terms are slots of `program`
    struct program program;
    const char *description;
};

struct shader_cache {
    struct pool *pool;
    struct code code;
    LIST(struct branch) branches;
    struct map roots; // by the shader's hash
    struct map links; // by a branch and its answer
    struct map text_numbers;
    text_list texts;
    struct map scanned;
    LIST(double) common_values;
};

struct shader_cache *shader_cache_create(struct pool *pool) {
    struct shader_cache *cache = POOL_NEW(pool, struct shader_cache, 1);
    cache->pool = cache->code.pool = pool;
    return cache;
}

static void forget(struct shader_cache *cache) {
    pool_release(cache->roots.slots);
    pool_release(cache->links.slots);
    cache->roots = cache->links = (struct map){0};
    cache->branches.count = cache->code.steps.count = 0;
}

static const char *keep_text(struct shader_cache *cache, const char *text) {
    size_t number = map_intern(cache->pool, &cache->text_numbers, shipcap_hash(text, strlen(text)));
    if (number == cache->texts.count)
        LIST_ADD(cache->pool, cache->texts, pool_format(cache->pool, "%s", text));
    return cache->texts.items[number];
}

static uint64_t link_key(size_t branch, uint32_t answer) {
    return (uint64_t)branch << 32 | answer;
}

static const struct branch *find_leaf(struct shader_cache *cache, const shipcap_capture_draw *draw) {
    size_t at = map_get(&cache->roots, draw->shader->hash);
    while (at != NONE && !cache->branches.items[at].is_leaf) {
        uint32_t answer = question_answer(&cache->branches.items[at].question, &cache->code, draw);
        at = map_get(&cache->links, link_key(at, answer));
    }
    return at == NONE ? NULL : &cache->branches.items[at];
}

static struct branch compile_leaf(struct shader_cache *cache, struct trace *trace,
                                  const shipcap_capture_shader *shader) {
    struct transform transform = transform_find(trace, shader);
    struct branch leaf = {.is_leaf = true, .transform = transform};
    if (!transform.failure) {
        leaf.program = program_compile(&cache->code, &trace->graph, transform.terms, TRANSFORM_TERMS,
                                       leaf.transform.terms);
        leaf.description = keep_text(cache, transform_describe(&transform, &trace->graph));
    }
    return leaf;
}

static const struct branch *add_leaf(struct shader_cache *cache, const shipcap_capture_draw *draw) {
    if (cache->branches.count > MAX_BRANCHES || cache->code.steps.count > MAX_STEPS)
        forget(cache);
    struct pool *scratch = pool_create();
    struct trace *trace = trace_shader(scratch, &cache->code, draw);
    struct map *map = &cache->roots;
    uint64_t key = draw->shader->hash;
    for (size_t i = 0; i < trace->path.count; i++) {
        size_t at = map_get(map, key);
        if (at == NONE) {
            at = cache->branches.count;
            map_put(cache->pool, map, key, at);
            LIST_ADD(cache->pool, cache->branches,
                     (struct branch){.question = trace->path.items[i].question});
        }
        map = &cache->links;
        key = link_key(at, trace->path.items[i].answer);
    }
    map_put(cache->pool, map, key, cache->branches.count);
    LIST_ADD(cache->pool, cache->branches, compile_leaf(cache, trace, draw->shader));
    pool_destroy(scratch);
    return &cache->branches.items[cache->branches.count - 1];
}

// The value of a stored component, or NaN unless all of the draw's vertices agree on it.
static double scan_component(const shipcap_capture_draw *draw, const shipcap_vertex_buffer *buffer,
                             uint8_t component) {
    double common = NAN;
    for (uint32_t i = 0; i < draw->index_count; i++) {
        float vertex[4];
        if (!shipcap_vertex_buffer_decode(buffer, shipcap_capture_index(draw, i), 1, 4, vertex))
            continue;
        if (isnan(vertex[component]) || (!isnan(common) && vertex[component] != common))
            return NAN;
        common = vertex[component];
    }
    return common;
}

// The same, scanning each geometry once.
static double common_value(struct shader_cache *cache, const shipcap_capture_draw *draw,
                           const shipcap_attribute *attribute, uint8_t component) {
    shipcap_vertex_buffer buffer;
    uint64_t geometry = shipcap_capture_geometry_key(draw);
    if (!geometry || !shipcap_capture_vertex_buffer(draw, attribute, &buffer))
        return NAN;
    size_t number =
        map_intern(cache->pool, &cache->scanned, key_join(key_join(geometry, component), buffer.key));
    if (number == cache->common_values.count)
        LIST_ADD(cache->pool, cache->common_values, scan_component(draw, &buffer, component));
    return cache->common_values.items[number];
}

static const char *add_fourth(struct shader_cache *cache, const struct transform *transform,
                              const double *values, const shipcap_capture_draw *draw,
                              struct position_use *use) {
    double fourth = common_value(cache, draw, use->attribute, transform->components[3]);
    for (size_t r = 0; r < 4; r++) {
        double factor = values[transform->terms[r * ROW_LENGTH + ROW_FOURTH]];
        if (factor != 0 && isnan(fourth) && r != DEPTH_ROW)
            return "its position depends on a stored w that is not known to be the same for all vertices";
        if (factor != 0)
            use->clip[r][3] += factor * fourth;
    }
    return NULL;
}

static bool is_finite(const struct position_use *use) {
    double sum = 0;
    for (size_t c = 0; c < 4; c++)
        sum += use->clip[0][c] + use->clip[1][c] + use->clip[3][c];
    for (size_t axis = 0; axis < 3; axis++)
        sum += use->scale[axis] + use->bias[axis];
    return isfinite(sum);
}

static const char *evaluate(struct shader_cache *cache, const struct branch *leaf,
                            const shipcap_capture_draw *draw, struct position_use *use) {
    const struct transform *transform = &leaf->transform;
    const double *values = program_run(&cache->code, leaf->program, draw);
    use->attribute = &draw->shader->attributes[transform->attribute];
    use->packed = transform->packed;
    use->description = leaf->description;
    for (size_t axis = 0; axis < 3; axis++) {
        use->components[axis] = transform->components[axis];
        use->scale[axis] = values[transform->terms[FIRST_SCALE + axis]];
        use->bias[axis] = values[transform->terms[FIRST_BIAS + axis]];
    }
    for (size_t r = 0; r < 4; r++)
        for (size_t c = 0; c < 4; c++)
            use->clip[r][c] = values[transform->terms[r * ROW_LENGTH + c]];
    const char *failure = transform->uses_fourth ? add_fourth(cache, transform, values, draw, use) : NULL;
    if (!transform->has_depth || isnan(use->clip[DEPTH_ROW][3]))
        for (size_t c = 0; c < 4; c++)
            use->clip[DEPTH_ROW][c] = NAN;
    return failure || is_finite(use) ? failure : "its constants make its matrix infinite or not a number";
}

void shader_position(struct shader_cache *cache, const shipcap_capture_draw *draw, struct position_use *use) {
    use->failure = "no vertex shader was bound, or its microcode does not decode";
    if (!(draw->flags & SHIPCAP_DRAW_NO_SHADER)) {
        const struct branch *leaf = find_leaf(cache, draw);
        if (!leaf)
            leaf = add_leaf(cache, draw);
        use->failure = leaf->transform.failure ? leaf->transform.failure : evaluate(cache, leaf, draw, use);
    }
    if (use->failure)
        *use = (struct position_use){.failure = use->failure};
}
