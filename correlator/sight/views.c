// A view is the draws of one frame that share a run, or runs with one camera, and a projection.
#include "correlator/sight/steps.h"

// Both bound the work on frames that no game would draw.
#define RUN_WINDOW 12
#define MOST_LENSES 64

struct sketch {
    size_t draw;
    struct label label;
    struct measurement seen;
    uint64_t key; // equal for repeats of one draw
    size_t run, lens;
};

struct run {
    index_list draws, sketches;
    size_t root;
};

struct lens {
    index_list sketches;
    size_t number, root;
};

struct sorter {
    struct pool *pool;
    struct survey *survey;
    const struct frame *frame;
    bool prefer_z;
    LIST(struct sketch) sketches;
    struct run_range *ranges;
    struct run *runs;
    size_t run_count;
    struct map drawn; // (run, sketch key)
    LIST(struct lens) lenses;
};

static struct label label_of(const struct survey *survey, size_t draw) {
    return survey->labels[survey->recording->draws.items[draw].geometry];
}

static void measure_sketches(struct sorter *sorter) {
    struct survey *survey = sorter->survey;
    size_t first = sorter->frame->first_draw, end = first + sorter->frame->draw_count;
    for (size_t draw = first; draw < end; draw++)
        if (label_of(survey, draw).shape != NONE)
            sorter->prefer_z |= matrices_lack_w(survey->matrices, draw);
    for (size_t draw = first; draw < end; draw++) {
        struct label label = label_of(survey, draw);
        if (label.shape == NONE)
            continue;
        struct sketch sketch = {.draw = draw, .label = label};
        survey->shapes[label.shape].drawn++;
        if (!matrices_measure(survey->matrices, draw, sorter->prefer_z, &sketch.seen)) {
            survey->shapes[label.shape].unmeasured++;
            continue;
        }
        if (label.flipped)
            sketch.seen.map = affine_flip_x(&sketch.seen.map);
        sketch.key = key_join(affine_key(&sketch.seen.map), label.shape);
        LIST_ADD(sorter->pool, sorter->sketches, sketch);
    }
}

// ---- Runs that share a camera

static void list_runs(struct sorter *sorter) {
    const struct frame *frame = sorter->frame;
    sorter->ranges = POOL_NEW(sorter->pool, struct run_range, frame->draw_count);
    sorter->run_count = runs_split(sorter->survey, frame, sorter->ranges);
    sorter->runs = POOL_NEW(sorter->pool, struct run, sorter->run_count);
    if (sorter->run_count == 1)
        return;
    for (size_t r = 0; r < sorter->run_count; r++)
        sorter->runs[r].root = r;
    for (size_t i = 0; i < frame->draw_count; i++)
        if (sorter->ranges[i].low == sorter->ranges[i].high)
            LIST_ADD(sorter->pool, sorter->runs[sorter->ranges[i].low].draws, frame->first_draw + i);
    for (size_t i = 0; i < sorter->sketches.count; i++) {
        struct run_range range = sorter->ranges[sorter->sketches.items[i].draw - frame->first_draw];
        if (range.low == range.high) {
            LIST_ADD(sorter->pool, sorter->runs[range.low].sketches, i);
            map_put(sorter->pool, &sorter->drawn, key_join(sorter->sketches.items[i].key, range.low), i);
        }
    }
}

static bool scenery_agrees(struct sorter *sorter, const struct run *a, const struct run *b) {
    const struct draw *draws = sorter->survey->recording->draws.items;
    struct map first_draws = {0};
    for (size_t i = a->draws.count; i--;)
        map_put(sorter->pool, &first_draws, draws[a->draws.items[i]].geometry, a->draws.items[i]);
    size_t same = 0, compared = 0;
    for (size_t i = 0; i < b->draws.count && compared < 32; i++) {
        size_t twin = map_get(&first_draws, draws[b->draws.items[i]].geometry);
        struct measurement here, there;
        if (twin != NONE && matrices_measure(sorter->survey->matrices, twin, false, &there) &&
            matrices_measure(sorter->survey->matrices, b->draws.items[i], false, &here)) {
            compared++;
            same += affine_key(&here.map) == affine_key(&there.map);
        }
    }
    pool_release(first_draws.slots);
    // A game that copies the scene out in mid-frame goes on drawing into the same target.
    return compared ? 2 * same > compared
                    : draws[a->draws.items[0]].target == draws[b->draws.items[0]].target;
}

static bool share_camera(struct sorter *sorter, size_t a, size_t b) {
    enum { IN_A = 1, IN_B = 2, ONLY_A = 4, ONLY_B = 8 };
    unsigned *marks = POOL_NEW(sorter->pool, unsigned, sorter->survey->shape_count);
    bool repeated = false, conflict = false, shared = false;
    for (unsigned side = 0; side < 2; side++) {
        const index_list *sketches = &sorter->runs[side ? b : a].sketches;
        for (size_t i = 0; i < sketches->count; i++) {
            const struct sketch *sketch = &sorter->sketches.items[sketches->items[i]];
            bool in_other = map_get(&sorter->drawn, key_join(sketch->key, side ? a : b)) != NONE;
            unsigned mark = marks[sketch->label.shape] |= (unsigned)(in_other ? IN_A : IN_A | ONLY_A) << side;
            repeated |= in_other;
            shared |= mark & IN_A && mark & IN_B;
            conflict |= mark & ONLY_A && mark & ONLY_B;
        }
    }
    pool_release(marks);
    return shared ? repeated && !conflict : scenery_agrees(sorter, &sorter->runs[a], &sorter->runs[b]);
}

static void join_runs(struct sorter *sorter) {
    struct run *runs = sorter->runs;
    for (size_t b = 1; b < sorter->run_count && sorter->frame->whole; b++)
        for (size_t a = b > RUN_WINDOW ? b - RUN_WINDOW : 0; a < b && runs[b].root == b; a++)
            if ((a + 1 == b || (runs[a].sketches.count && runs[b].sketches.count)) &&
                share_camera(sorter, a, b))
                runs[b].root = runs[a].root;
}

static bool could_share_lens(struct sorter *sorter, const struct sketch *sketch, size_t draw) {
    struct measurement other;
    if (!matrices_measure(sorter->survey->matrices, draw, sorter->prefer_z, &other))
        return true;
    double error = other.angle_error + sketch->seen.angle_error;
    return other.kind == sketch->seen.kind && (fits_lens(&other.map, &sketch->seen.map, error) ||
                                               fits_lens(&sketch->seen.map, &other.map, error));
}

// NONE for a draw between two runs that could belong to either.
static size_t run_of(struct sorter *sorter, const struct sketch *sketch) {
    struct run_range range = sorter->ranges[sketch->draw - sorter->frame->first_draw];
    const struct run *low = &sorter->runs[range.low], *high = &sorter->runs[range.high];
    if (low->root == high->root)
        return low->root;
    bool before = could_share_lens(sorter, sketch, low->draws.items[low->draws.count - 1]);
    bool after = could_share_lens(sorter, sketch, high->draws.items[0]);
    if (before != after)
        return before ? low->root : high->root;
    return low->sketches.count || high->sketches.count ? NONE : sorter->run_count + range.low;
}

// ---- Projections

static const struct measurement *lens_sample(const struct sorter *sorter, const struct lens *lens) {
    return &sorter->sketches.items[lens->sketches.items[0]].seen;
}

static bool is_same_lens(const struct measurement *a, const struct measurement *b) {
    double error = a->angle_error + b->angle_error;
    if (a->kind != b->kind || !fits_lens(&a->map, &b->map, error))
        return false;
    affine relative = affine_relative(&a->map, &b->map);
    double x = vec3_length(affine_column(&relative, 0)), slack = x * (1e-3 + 4 * error);
    return fabs(vec3_length(affine_column(&relative, 1)) - x) < slack &&
           fabs(vec3_length(affine_column(&relative, 2)) - x) < slack;
}

static bool lens_explains(const struct sorter *sorter, const struct lens *lens, const struct lens *other) {
    const struct measurement *sample = lens_sample(sorter, lens);
    for (size_t i = 0; i < other->sketches.count; i++) {
        const struct measurement *seen = &sorter->sketches.items[other->sketches.items[i]].seen;
        if (seen->kind != sample->kind ||
            !fits_lens(&sample->map, &seen->map, sample->angle_error + seen->angle_error))
            return false;
    }
    return true;
}

static int compare_lenses(const void *first, const void *second) {
    const struct lens *a = first, *b = second;
    return a->sketches.count != b->sketches.count ? ORDER(b->sketches.count, a->sketches.count)
                                                  : ORDER(a->number, b->number);
}

// A stretched part looks like a projection of its own, but it has square columns under the true one.
static void sort_into_lenses(struct sorter *sorter) {
    for (size_t i = 0; i < sorter->sketches.count; i++) {
        size_t count = sorter->lenses.count, l = 0;
        while (l < count &&
               !is_same_lens(lens_sample(sorter, &sorter->lenses.items[l]), &sorter->sketches.items[i].seen))
            l = l + 1 == MOST_LENSES && count > 2 * MOST_LENSES ? count - MOST_LENSES : l + 1;
        if (l == count)
            LIST_ADD(sorter->pool, sorter->lenses, (struct lens){.number = l});
        LIST_ADD(sorter->pool, sorter->lenses.items[l].sketches, i);
    }
    LIST_SORT(sorter->lenses, compare_lenses);
    struct lens *lenses = sorter->lenses.items;
    for (size_t b = 0; b < sorter->lenses.count; b++) {
        lenses[b].root = b;
        for (size_t a = 0; a < b && a < MOST_LENSES && lenses[b].root == b; a++)
            if (lens_explains(sorter, &lenses[a], &lenses[b]))
                lenses[b].root = a;
    }
    for (size_t a = 0; a < sorter->lenses.count && a < MOST_LENSES; a++)
        for (size_t b = a + 1; b < sorter->lenses.count && lenses[a].root == a; b++)
            if (lenses[b].root == b && lens_explains(sorter, &lenses[b], &lenses[a]))
                lenses[a].root = b;
    for (size_t l = 0; l < sorter->lenses.count; l++) {
        size_t root = l;
        while (lenses[root].root != root)
            root = lenses[root].root;
        for (size_t i = 0; i < lenses[l].sketches.count; i++)
            sorter->sketches.items[lenses[l].sketches.items[i]].lens = root;
    }
}

// ---- Views

static int compare_sketches(const void *first, const void *second) {
    const struct sketch *a = first, *b = second;
    return a->run != b->run     ? ORDER(a->run, b->run)
           : a->lens != b->lens ? ORDER(a->lens, b->lens)
                                : ORDER(a->draw, b->draw);
}

static void add_views(struct sorter *sorter, size_t frame) {
    struct survey *survey = sorter->survey;
    affine *lenses = POOL_NEW(sorter->pool, affine, sorter->lenses.count);
    for (size_t l = 0; l < sorter->lenses.count; l++)
        lenses[l] = lens_sample(sorter, &sorter->lenses.items[l])->map;
    LIST_SORT(sorter->sketches, compare_sketches);
    struct map seen = {0};
    for (size_t i = 0; i < sorter->sketches.count; i++) {
        const struct sketch *sketch = &sorter->sketches.items[i];
        if (sketch->run == NONE) {
            survey->shapes[sketch->label.shape].unsorted++;
            continue;
        }
        if (!i || sketch->run != sketch[-1].run || sketch->lens != sketch[-1].lens)
            LIST_ADD(survey->pool, survey->views,
                     (struct view){.frame = frame,
                                   .first = survey->observations.count,
                                   .prefer_z = sorter->prefer_z,
                                   .kind = sketch->seen.kind,
                                   .lens = lenses[sketch->lens]});
        size_t view = survey->views.count - 1;
        if (map_put(sorter->pool, &seen, key_join(sketch->key, view), i) != NONE)
            continue;
        LIST_ADD(survey->pool, survey->observations,
                 (struct observation){
                     .draw = sketch->draw,
                     .shape = sketch->label.shape,
                     .view = view,
                     .flipped = sketch->label.flipped,
                     .sighting = NONE,
                     .seen = {sketch->seen.map, sketch->seen.angle_error, sketch->seen.shift_error}});
        survey->views.items[view].count++;
    }
}

static bool check_crowd(struct survey *survey, const struct view *view) {
    if (view->count <= MAX_SHAPE_DRAWS)
        return true;
    struct recording *recording = survey->recording;
    const struct observation *members = &survey->observations.items[view->first];
    size_t *counts = POOL_NEW(survey->pool, size_t, survey->shape_count), i = 0;
    while (i < view->count && ++counts[members[i].shape] <= MAX_SHAPE_DRAWS)
        i++;
    pool_release(counts);
    if (i == view->count)
        return true;
    const struct draw *draw = &recording->draws.items[members[i].draw];
    return FAIL(
        &recording->fault,
        "%s: the mesh at 0x%08X stands in more than %d places in one frame; capture a less crowded view",
        recording->sources.items[draw->source].path, recording->geometries.items[draw->geometry].address,
        MAX_SHAPE_DRAWS);
}

void views_add_frame(struct survey *survey, size_t frame) {
    size_t views = survey->views.count, observations = survey->observations.count;
    struct sorter sorter = {
        .pool = pool_create(), .survey = survey, .frame = &survey->recording->frames.items[frame]};
    measure_sketches(&sorter);
    if (sorter.sketches.count) {
        list_runs(&sorter);
        join_runs(&sorter);
        for (size_t i = 0; i < sorter.sketches.count; i++)
            sorter.sketches.items[i].run = run_of(&sorter, &sorter.sketches.items[i]);
        sort_into_lenses(&sorter);
        add_views(&sorter, frame);
    }
    pool_destroy(sorter.pool);
    for (size_t v = views; v < survey->views.count; v++)
        if (!check_crowd(survey, &survey->views.items[v])) {
            survey->views.count = views;
            survey->observations.count = observations;
        }
}
