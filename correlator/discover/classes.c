// Bodies that are made of the same parts are one class.
#include "correlator/base/sets.h"
#include "correlator/discover/tableau.h"

// Figures with matrices of their own that make something that stands still more than a heap of scenery.
#define STILL_BODY 4

struct body {
    size_t root, figures, matrices, still, class;
    index_list parts;  // distinct; the largest first
    index_list firsts; // a figure of each
};
typedef LIST(struct body) body_list;

static body_list list_bodies(struct tableau *tableau, size_t *body_of) {
    const struct found_mesh *meshes = tableau->census->meshes.items;
    body_list bodies = {0};
    struct map seen = {0};

    LIST_RESERVE(tableau->pool, bodies, 1);
    for (size_t i = 0; i < tableau->figures.count; i++) {
        const struct figure *figure = &tableau->figures.items[i];
        size_t root = sets_root(tableau->bodies, i), part = meshes[figure->mesh].part;
        tableau->scattered[part] |= figure->still && !figure->joined;
        if (figure->still && tableau->roles[figure->mesh] == ROLE_LONE)
            tableau->roles[figure->mesh] = ROLE_STAGE;
        body_of[i] = !figure->joined ? NONE : root == i ? bodies.count : body_of[root];
        if (body_of[i] == NONE)
            continue;
        if (root == i)
            LIST_ADD(tableau->pool, bodies, (struct body){.root = root, .class = NONE});
        struct body *body = &bodies.items[body_of[i]];
        body->figures++;
        body->still += figure->still;
        body->matrices += map_put(tableau->pool, &seen, key_join(figure->key, root), i) == NONE;
        if (map_put(tableau->pool, &seen, key_join(key_join(1, root), part), i) != NONE)
            continue;
        LIST_ADD(tableau->pool, body->parts, part);
        LIST_ADD(tableau->pool, body->firsts, i);
        if (meshes[part].size > meshes[body->parts.items[0]].size) {
            body->parts.items[body->parts.count - 1] = body->parts.items[0];
            body->parts.items[0] = part;
            body->firsts.items[body->parts.count - 1] = body->firsts.items[0];
            body->firsts.items[0] = i;
        }
    }
    return bodies;
}

// Pairs of a class and a part.
struct roster {
    struct map members;
    index_list *classes;          // for each part
    const struct body **founders; // for each class: the body with the most parts
};

static uint64_t member_key(size_t class, size_t part) {
    return key_join(key_join(2, class), part);
}

static bool has_part(const struct body *body, size_t part) {
    for (size_t i = 0; i < body->parts.count; i++)
        if (body->parts.items[i] == part)
            return true;
    return false;
}

// In the frame of the body's largest part.
static vec3 middle_of(const struct tableau *tableau, const struct body *body, size_t i) {
    const struct figure *figure = &tableau->figures.items[body->firsts.items[i]];
    vec3 middle =
        affine_apply(&figure->seen.map, box_centre(&tableau->census->meshes.items[figure->mesh].box));
    return affine_apply(&tableau->figures.items[body->firsts.items[0]].inverse, middle);
}

// Each has a part of its own where the other has another: one hull, fitted out in two ways.
static bool is_refit(const struct tableau *tableau, const struct body *a, const struct body *b) {
    const struct found_mesh *meshes = tableau->census->meshes.items;
    for (size_t i = 1; i < a->parts.count && a->parts.items[0] == b->parts.items[0]; i++)
        for (size_t k = 1; k < b->parts.count && !has_part(b, a->parts.items[i]); k++)
            if (vec3_distance(middle_of(tableau, a, i), middle_of(tableau, b, k)) <
                    fmin(meshes[a->parts.items[i]].size, meshes[b->parts.items[k]].size) / 2 &&
                !has_part(a, b->parts.items[k]))
                return true;
    return false;
}

// The class that has the body's largest part and most of its others, as a ship does of which some is culled.
static size_t class_of(const struct tableau *tableau, const struct roster *roster, const struct body *body) {
    size_t best = NONE, most = 0;
    for (size_t p = 0; p < body->parts.count && p < 2; p++)
        for (size_t k = 0; k < roster->classes[body->parts.items[p]].count && k < 64; k++) {
            size_t class = roster->classes[body->parts.items[p]].items[k], shared = 0;
            for (size_t i = 0; i < body->parts.count; i++)
                shared += map_get(&roster->members, member_key(class, body->parts.items[i])) != NONE;
            bool enough =
                p ? shared >= 3 && 4 * shared >= 3 * body->parts.count : 2 * shared >= body->parts.count;
            if (enough && shared > most &&
                (shared == body->parts.count || !is_refit(tableau, body, roster->founders[class]))) {
                most = shared;
                best = class;
            }
        }
    return best;
}

static void enrol(struct tableau *tableau, struct roster *roster, struct body *body) {
    struct census *census = tableau->census;
    bool still = 2 * body->still > body->figures;
    if (still && (body->matrices < STILL_BODY || tableau->scattered[body->parts.items[0]]))
        return;
    if ((body->class = class_of(tableau, roster, body)) == NONE) {
        body->class = census->classes.count;
        roster->founders[body->class] = body;
        LIST_ADD(census->pool, census->classes,
                 (struct found_class){.proven = census->moments > 1, .still = true});
    }
    struct found_class *class = &census->classes.items[body->class];
    class->still &= still;
    uint64_t key = key_join(key_join(3, body->class), tableau->figures.items[body->root].moment);
    size_t count = map_count(tableau->pool, &roster->members, key);
    class->bodies = count > class->bodies ? count : class->bodies;
    for (size_t i = 0; i < body->parts.count; i++)
        if (map_put(tableau->pool, &roster->members, member_key(body->class, body->parts.items[i]), 0) ==
            NONE) {
            LIST_ADD(census->pool, class->parts, body->parts.items[i]);
            LIST_ADD(tableau->pool, roster->classes[body->parts.items[i]], body->class);
        }
}

// A part that turns about a hinge off its origin has no place that recurs. It is near in every frame, though.
static void offer_loose_parts(struct tableau *tableau, struct roster *roster, const body_list *bodies,
                              const size_t *body_of) {
    struct census *census = tableau->census;
    struct map first_moments = {0};
    for (size_t c = 0; c < tableau->contacts.count; c++) {
        const struct contact *contact = &tableau->contacts.items[c];
        const struct figure *figure = &tableau->figures.items[contact->small];
        size_t class = body_of[contact->large] == NONE ? NONE : bodies->items[body_of[contact->large]].class;
        size_t part = census->meshes.items[figure->mesh].part;
        uint64_t key = member_key(class, part);
        if (class == NONE || figure->still || map_get(&roster->members, key) != NONE)
            continue;
        // What belongs to another hull is no fitting of this one.
        size_t own =
            body_of[contact->small] == NONE ? part : bodies->items[body_of[contact->small]].parts.items[0];
        if (census->meshes.items[own].size >=
            FITTING * census->meshes.items[bodies->items[body_of[contact->large]].parts.items[0]].size)
            continue;
        size_t other = map_put(tableau->pool, &first_moments, key, figure->moment);
        if (other != NONE && other != figure->moment) {
            map_put(tableau->pool, &roster->members, key, 0);
            LIST_ADD(census->pool, census->classes.items[class].loose, part);
        }
    }
}

void classes_gather(struct tableau *tableau) {
    struct census *census = tableau->census;
    size_t *body_of = POOL_NEW(tableau->pool, size_t, tableau->figures.count);
    tableau->scattered = POOL_NEW(tableau->pool, bool, census->meshes.count);
    body_list bodies = list_bodies(tableau, body_of);
    size_t(*order)[2] = pool_alloc(tableau->pool, bodies.count, sizeof *order); // the most parts first
    for (size_t b = 0; b < bodies.count; b++) {
        order[b][0] = (census->meshes.count - bodies.items[b].parts.count) * bodies.count + b;
        order[b][1] = b;
    }
    sort_items(order, bodies.count, sizeof *order, compare_sizes);
    struct roster roster = {.classes = POOL_NEW(tableau->pool, index_list, census->meshes.count),
                            .founders = POOL_NEW(tableau->pool, const struct body *, bodies.count)};
    for (size_t b = 0; b < bodies.count; b++)
        enrol(tableau, &roster, &bodies.items[order[b][1]]);
    offer_loose_parts(tableau, &roster, &bodies, body_of);
    for (size_t c = 0; c < census->classes.count; c++)
        census->classes.items[c].shares_hull =
            roster.classes[census->classes.items[c].parts.items[0]].count > 1;
    for (size_t m = 0; m < census->meshes.count; m++)
        if (roster.classes[census->meshes.items[m].part].count)
            tableau->roles[m] = ROLE_PART;
}
