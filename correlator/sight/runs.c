#include <string.h>

#include "correlator/sight/steps.h"

// Geometries that must repeat in step to show a pass. Twelve shuffled pairs do so once in 660 frames.
#define MARKERS 12
#define MOST_PASSES 16

// How far a camera turns (as a change of a basis element) and moves from one frame to the next.
#define CAMERA_TURN 0.35
#define CAMERA_STEP 0.25 // of the survey's scale

// The last draw that surely belongs to one run, and the first that surely belongs to the next.
struct cut {
    size_t before, after;
};
typedef LIST(struct cut) cut_list;

// The draws of one geometry, as positions in a segment.
struct repeat {
    size_t geometry, count, start;
};
typedef LIST(struct repeat) repeat_list;

// Between the draws number `pass` and `pass + 1` of nearly all of `markers`.
static bool find_cut(struct pool *pool, const repeat_list *markers, const size_t *positions, size_t length,
                     size_t pass, struct cut *cut) {
    ptrdiff_t *steps = POOL_NEW(pool, ptrdiff_t, length), open = 0, most = 0;
    for (size_t i = 0; i < markers->count; i++) {
        steps[positions[markers->items[i].start + pass]]++;
        steps[positions[markers->items[i].start + pass + 1]]--;
    }
    for (size_t at = 0; at < length; at++) {
        open += steps[at];
        if (open > most)
            *cut = (struct cut){at, NONE};
        else if (open < most && cut->after == NONE)
            cut->after = at;
        most = open > most ? open : most;
    }
    pool_release(steps);
    return (size_t)most + markers->count / MARKERS > markers->count;
}

static bool cut_passes(struct pool *pool, const struct survey *survey, const repeat_list *repeats,
                       const size_t *positions, size_t length, size_t passes, cut_list *cuts) {
    repeat_list markers = {0};
    size_t foreign = 0; // sister ships repeat the ship's own geometry within one pass
    for (size_t i = 0; i < repeats->count; i++)
        if (repeats->items[i].count == passes) {
            LIST_ADD(pool, markers, repeats->items[i]);
            foreign += survey->labels_scenery || survey->labels[repeats->items[i].geometry].shape == NONE;
        }
    if (markers.count < MARKERS || 2 * foreign < MARKERS)
        return false;
    for (size_t pass = 0; pass + 1 < passes; pass++) {
        struct cut cut = {0};
        if (!find_cut(pool, &markers, positions, length, pass, &cut) ||
            (pass && cut.before < cuts->items[pass - 1].after)) {
            cuts->count = 0;
            return false;
        }
        LIST_ADD(pool, *cuts, cut);
    }
    return true;
}

// A pass draws the scene again: each geometry's second draw comes after every geometry's first.
static cut_list cuts_by_repeats(struct pool *pool, const struct survey *survey, const index_list *draws) {
    struct map numbers = {0};
    repeat_list repeats = {0};
    size_t *repeat_of = POOL_NEW(pool, size_t, draws->count),
           *positions = POOL_NEW(pool, size_t, draws->count);
    for (size_t at = 0; at < draws->count; at++) {
        size_t geometry = survey->recording->draws.items[draws->items[at]].geometry;
        repeat_of[at] = map_intern(pool, &numbers, geometry);
        if (repeat_of[at] >= repeats.count)
            LIST_ADD(pool, repeats, (struct repeat){geometry, 0, 0});
        repeats.items[repeat_of[at]].count++;
    }
    cut_list cuts = {0};
    if (draws->count < repeats.count + MARKERS)
        return cuts;
    for (size_t i = 0, end = 0; i < repeats.count; i++)
        repeats.items[i].start = end += repeats.items[i].count;
    for (size_t at = draws->count; at--;)
        positions[--repeats.items[repeat_of[at]].start] = at;
    for (size_t passes = MOST_PASSES; passes > 1; passes--)
        if (cut_passes(pool, survey, &repeats, positions, draws->count, passes, &cuts))
            break;
    return cuts;
}

// Foreign geometries that share one matrix, as the stage does, which is in world space.
struct camera {
    affine map;
    size_t first, last, geometries, latest;
};
typedef LIST(struct camera) camera_list;

static camera_list list_cameras(struct pool *pool, struct survey *survey, const index_list *draws) {
    struct map numbers = {0};
    camera_list cameras = {0};
    for (size_t at = 0; at < draws->count; at++) {
        size_t geometry = survey->recording->draws.items[draws->items[at]].geometry;
        struct measurement seen;
        if ((survey->labels[geometry].shape != NONE && !survey->labels_scenery) ||
            !matrices_measure(survey->matrices, draws->items[at], false, &seen))
            continue;
        size_t number = map_intern(pool, &numbers, affine_key(&seen.map));
        if (number >= cameras.count)
            LIST_ADD(pool, cameras, (struct camera){seen.map, at, at, 0, NONE});
        struct camera *camera = &cameras.items[number];
        camera->geometries += camera->latest != geometry;
        camera->latest = geometry;
        camera->last = at;
    }
    return cameras;
}

static bool is_next_frame(const struct survey *survey, const struct camera *earlier,
                          const struct camera *later) {
    if (earlier->geometries < 2 || later->geometries < 2 || earlier->last >= later->first)
        return false;
    affine from = affine_inverse(&earlier->map), to = affine_inverse(&later->map);
    affine step = affine_multiply(&from, &later->map);
    return affine_basis_gap(&step, &AFFINE_IDENTITY) < CAMERA_TURN &&
           affine_shift(&from, &to) < CAMERA_STEP * survey->scale;
}

static int compare_cuts(const void *a, const void *b) {
    return ORDER(((const struct cut *)a)->before, ((const struct cut *)b)->before);
}

// The matrix that most geometries share is the camera's; a frame ends where that takes a small step.
static cut_list cuts_by_camera(struct pool *pool, struct survey *survey, const index_list *draws) {
    camera_list cameras = list_cameras(pool, survey, draws);
    cut_list cuts = {0};
    size_t main = 0;
    for (size_t i = 0; i < cameras.count; i++)
        main = cameras.items[i].geometries > cameras.items[main].geometries ? i : main;
    if (!cameras.count || cameras.items[main].geometries < 3)
        return cuts;
    for (size_t i = main + 1, at = main; i < cameras.count; i++)
        if (is_next_frame(survey, &cameras.items[at], &cameras.items[i])) {
            LIST_ADD(pool, cuts, (struct cut){cameras.items[at].last, cameras.items[i].first});
            at = i;
        }
    for (size_t i = main, at = main; i--;)
        if (is_next_frame(survey, &cameras.items[i], &cameras.items[at])) {
            LIST_ADD(pool, cuts, (struct cut){cameras.items[i].last, cameras.items[at].first});
            at = i;
        }
    LIST_SORT(cuts, compare_cuts);
    survey->camera_breaks += cuts.count;
    return cuts;
}

size_t runs_split(struct survey *survey, const struct frame *frame, struct run_range *ranges) {
    struct pool *pool = pool_create();
    struct map numbers = {0};
    LIST(index_list) segments = {0};
    for (size_t i = frame->first_draw; i < frame->first_draw + frame->draw_count; i++) {
        const struct draw *draw = &survey->recording->draws.items[i];
        size_t number = map_intern(pool, &numbers, key_join(draw->target, draw->resolves));
        if (number >= segments.count)
            LIST_ADD(pool, segments, (index_list){0});
        LIST_ADD(pool, segments.items[number], i);
    }
    uint32_t run = 0;
    for (size_t s = 0; s < segments.count; s++, run++) {
        const index_list *draws = &segments.items[s];
        cut_list cuts =
            frame->whole ? cuts_by_repeats(pool, survey, draws) : cuts_by_camera(pool, survey, draws);
        for (size_t at = 0, next = 0; at < draws->count; at++) {
            if (next < cuts.count && at == cuts.items[next].after) {
                next++;
                run++;
            }
            bool between = next < cuts.count && at > cuts.items[next].before;
            ranges[draws->items[at] - frame->first_draw] = (struct run_range){run, run + between};
        }
    }
    pool_destroy(pool);
    return run;
}
