// Gathers findings into patterns, and weighs each against chance.
#include "correlator/locate/search.h"

enum {
    NEARBY = 2048,    // bytes on each side of a hit, in which like numbers may be denser than elsewhere
    MOST_PLACES = 16, // more than a model repeats one node
};

// The share of numbers that match a coordinate: in the container or near the hit, whichever is more.
static double density(const struct stage *stage, const struct target *target, int axis, size_t offset) {
    size_t matches = 0;
    for (size_t at = offset > NEARBY ? offset - NEARBY : 0; at < offset + NEARBY; at += WORD)
        matches += at != offset && target_matches(stage, target, axis, at);
    return fmax((double)target->counts[axis] * WORD / (double)stage->size,
                (double)matches * WORD / (2 * NEARBY));
}

static struct spot make_hit(const struct search *search, size_t t, size_t stride) {
    const struct target *target = &search->targets.items[t];
    const struct finding *finding = &search->findings[t * STRIDES + stride / WORD - 1];
    struct spot hit = {.entry = target->entry,
                       .frame = search->frames.items[target->frame].name,
                       .offset = finding->offset,
                       .places = finding->places,
                       .angles = finding->angles,
                       .expected = (double)target->counts[target->anchor]};
    for (int axis = 0; hit.places && axis < 3; axis++) {
        size_t at = hit.offset + (size_t)axis * stride;
        hit.stored.v[axis] = number_at(search->stage, at, target->width);
        if (axis != target->anchor && hit.places <= MOST_PLACES)
            hit.expected *= density(search->stage, target, axis, at);
    }
    if (hit.places > MOST_PLACES)
        hit.expected = (double)hit.places;
    return hit;
}

// Ships and their meshes are symmetric, so where chance gives one twin it gives the other. Two parts that
// have two numbers in common, zeros aside, or all three, count once.
static bool repeats(const struct spot *hits, size_t index, double tolerance) {
    for (size_t i = 0; i < index; i++) {
        int same = 0, zeros = 0;
        for (int axis = 0; axis < 3; axis++) {
            double size = fabs(hits[i].stored.v[axis]);
            bool equal = fabs(size - fabs(hits[index].stored.v[axis])) <= 2 * tolerance;
            same += equal;
            zeros += equal && size <= tolerance;
        }
        if (same == 3 || same - zeros == 2)
            return true;
    }
    return false;
}

// A union bound: over the patterns, over how many of the entries agree, and over which they are.
static void weigh(const struct search *search, size_t tried, size_t guesses, struct pattern *pattern) {
    double *odds = POOL_NEW(search->pool, double, pattern->hits.count), tolerance = 0;
    size_t count = 0, entries = search->placement->entries.count;
    for (size_t t = 0; t < search->targets.count; t++)
        tolerance = fmax(tolerance, search->targets.items[t].tolerance);
    for (size_t i = 0; i < pattern->hits.count; i++)
        if (pattern->hits.items[i].expected < 1 && !repeats(pattern->hits.items, i, tolerance))
            odds[count++] = pattern->hits.items[i].expected;
    sort_items(odds, count, sizeof *odds, compare_doubles);
    // An origin is fitted to one part, which then proves nothing.
    size_t fitted = guesses && count;
    double bound = log((double)tried * (double)entries * (double)(guesses + 1)), least = 0;
    pattern->telling = count - fitted;
    for (size_t k = 0; k < pattern->telling; k++) {
        bound += log(odds[k + fitted] * (double)(entries - k) / (double)(k + 1));
        least = fmin(least, bound);
    }
    pattern->chance = fmax(exp(least), 1e-99);
    pattern->confident = pattern->telling > 1 && pattern->chance <= LOCATE_CONFIDENT;
    pool_release(odds);
}

// In a tree of nodes each part has a parent of its own. `best` has each entry's least likely hit.
static void add_mixed(const struct search *search, const struct spot *best, struct pattern pattern,
                      double to_beat, struct location *location) {
    pattern.frame = "each part's own parent";
    for (size_t e = 0; e < search->placement->entries.count; e++) {
        struct spot hit = best[e];
        hit.expected *= (double)search->frames.count;
        if (hit.places && hit.expected < 1)
            LIST_ADD(search->pool, pattern.hits, hit);
    }
    if (pattern.hits.count < 2)
        return;
    weigh(search, location->tried, 0, &pattern);
    if (pattern.chance < to_beat)
        LIST_ADD(search->pool, location->patterns, pattern);
}

static void add_patterns(const struct search *search, size_t width, size_t stride,
                         struct location *location) {
    struct spot *best = POOL_NEW(search->pool, struct spot, search->placement->entries.count);
    const struct pattern empty = {.width = width, .stride = stride};
    double least = 1;
    for (size_t f = 0, t = 0; f < search->frames.count; f++) {
        const struct frame *frame = &search->frames.items[f];
        struct pattern pattern = empty;
        for (; t < search->targets.count && search->targets.items[t].frame == f; t++) {
            struct spot hit =
                search->targets.items[t].width == width ? make_hit(search, t, stride) : (struct spot){0};
            if (!hit.places)
                continue;
            LIST_ADD(search->pool, pattern.hits, hit);
            if (!frame->guesses && (!best[hit.entry].places || hit.expected < best[hit.entry].expected))
                best[hit.entry] = hit;
        }
        if (!pattern.hits.count)
            continue;
        pattern.frame = frame->name;
        weigh(search, location->tried, frame->guesses, &pattern);
        least = fmin(least, pattern.chance);
        LIST_ADD(search->pool, location->patterns, pattern);
    }
    add_mixed(search, best, empty, least, location);
    pool_release(best);
}

static size_t count_angles(const struct pattern *pattern) {
    size_t count = 0;
    for (size_t i = 0; i < pattern->hits.count; i++)
        count += pattern->hits.items[i].angles > ANGLES_ZERO;
    return count;
}

static int compare_patterns(const void *left, const void *right) {
    const struct pattern *a = left, *b = right;
    const int orders[] = {ORDER(b->confident, a->confident),
                          ORDER(b->telling, a->telling),
                          ORDER(count_angles(b), count_angles(a)),
                          ORDER(a->chance, b->chance),
                          ORDER(a->stride, b->stride),
                          ORDER(a->width, b->width)};
    for (size_t i = 0; i < sizeof orders / sizeof *orders; i++)
        if (orders[i])
            return orders[i];
    return strcmp(a->frame, b->frame);
}

bool locate(struct pool *pool, const struct stage *stage, const struct placement *placement, double tolerance,
            struct location *location, struct error *error) {
    *location = (struct location){0};
    if (placement->entries.count > LOCATE_MAX_ENTRIES)
        return FAIL(error, "%s has %zu instances, and locate takes at most %d", placement->ship,
                    placement->entries.count, LOCATE_MAX_ENTRIES);
    struct search search = {.pool = pool, .stage = stage, .placement = placement, .tolerance = tolerance};
    location->frames_left_out = search_list_targets(&search);
    if (!search.targets.count)
        return REFUSE(
            error,
            "no part of %s lies farther than the tolerance from the reference, so there is nothing to seek",
            placement->ship);
    location->crowded = search_scan(&search);
    for (size_t width = sizeof(float); width <= sizeof(double); width *= 2)
        location->tried += ((LOCATE_MAX_STRIDE - width) / WORD + 1) * (search.frames.count + 1);
    for (size_t width = sizeof(float); width <= sizeof(double); width *= 2)
        for (size_t stride = width; stride <= LOCATE_MAX_STRIDE; stride += WORD)
            add_patterns(&search, width, stride, location);
    LIST_SORT(location->patterns, compare_patterns);
    return true;
}
