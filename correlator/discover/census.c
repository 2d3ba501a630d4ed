#include "correlator/base/progress.h"
#include "correlator/discover/tableau.h"
#include "correlator/sight/steps.h"

// The one with the most draws; a perspective one unless it has very few.
static const struct view *main_view(const struct survey *survey) {
    const struct view *best = NULL;
    for (size_t v = 0; v < survey->views.count; v++) {
        const struct view *view = &survey->views.items[v];
        if (!best || view->count * (view->kind & 1 ? 16 : 1) > best->count * (best->kind & 1 ? 16 : 1))
            best = view;
    }
    return best;
}

// A frame that repeats an earlier one, as in a paused game, adds nothing.
static void add_moment(struct tableau *tableau, const struct survey *survey, const struct view *view,
                       struct map *moments) {
    uint64_t key = 0;
    for (size_t i = view->first; i < view->first + view->count; i++)
        key += affine_key(&survey->observations.items[i].seen.map);
    if (map_put(tableau->pool, moments, key, 0) != NONE)
        return;
    affine unproject = affine_inverse(&view->lens);
    for (size_t i = view->first; i < view->first + view->count; i++) {
        const struct observation *seen = &survey->observations.items[i];
        affine placed = affine_multiply(&unproject, &seen->seen.map),
               drawn = seen->flipped ? affine_flip_x(&seen->seen.map) : seen->seen.map;
        LIST_ADD(tableau->pool, tableau->figures,
                 (struct figure){seen->shape, tableau->starts.count - 1, seen->seen,
                                 affine_inverse(&seen->seen.map), affine_key(&drawn), false, false});
        LIST_ADD(tableau->pool, tableau->boxes,
                 box_place(&tableau->census->meshes.items[seen->shape].box, &placed));
        tableau->roles[seen->shape] = ROLE_LONE;
    }
    LIST_ADD(tableau->pool, tableau->starts, tableau->figures.count);
}

static void set_figures(struct tableau *tableau, struct matrices *matrices) {
    struct census *census = tableau->census;
    struct survey survey = {.pool = tableau->pool,
                            .recording = census->recording,
                            .matrices = matrices,
                            .labels = census->labels,
                            .shapes = POOL_NEW(tableau->pool, struct shape, census->meshes.count),
                            .shape_count = census->meshes.count,
                            .labels_scenery = true};
    struct progress progress = progress_start("looking for bodies");
    struct map moments = {0};
    LIST_ADD(tableau->pool, tableau->starts, 0);
    for (size_t frame = 0; frame < census->recording->frames.count; frame++) {
        survey.views.count = survey.observations.count = 0;
        views_add_frame(&survey, frame);
        if (survey.views.count)
            add_moment(tableau, &survey, main_view(&survey), &moments);
        progress_show(&progress, frame, census->recording->frames.count);
    }
    progress_finish(&progress);
    census->moments = tableau->starts.count - 1;
}

// As a survey's, for a ship of the size of most of the larger meshes.
static double choose_tolerance(const struct tableau *tableau) {
    const struct census *census = tableau->census;
    LIST(double) sizes = {0};
    for (size_t m = 0; m < census->meshes.count; m++)
        if (tableau->roles[m] == ROLE_LONE)
            LIST_ADD(tableau->pool, sizes, census->meshes.items[m].size);
    LIST_SORT(sizes, compare_doubles);
    return sizes.count ? survey_tolerance(2 * sizes.items[sizes.count * 3 / 4]) : 1;
}

void census_take(struct census *census, const override_list *overrides) {
    struct tableau tableau = {.pool = pool_create(), .census = census};
    struct matrices matrices;
    matrices_create(tableau.pool, census->recording, overrides, NULL, &matrices);
    census_list_meshes(census, &matrices);
    tableau.roles = POOL_NEW(tableau.pool, enum role, census->meshes.count);
    set_figures(&tableau, &matrices);
    scenery_mark_backdrop(&tableau);
    tableau.tolerance = choose_tolerance(&tableau);
    bodies_join(&tableau);
    scenery_mark_stage(&tableau);
    bodies_join_levels(&tableau);
    classes_gather(&tableau);
    for (size_t m = 0; m < census->meshes.count; m++) {
        census->lone += tableau.roles[m] == ROLE_LONE;
        census->screen += tableau.roles[m] == ROLE_SCREEN || tableau.roles[m] == ROLE_UNSEEN;
        census->sky += tableau.roles[m] == ROLE_SKY;
        census->stage += tableau.roles[m] == ROLE_STAGE;
    }
    pool_destroy(tableau.pool);
}
