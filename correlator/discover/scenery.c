// What is no ship: the sky, the HUD and the stage.
#include "correlator/base/grid.h"
#include "correlator/base/sets.h"
#include "correlator/discover/tableau.h"

// Figures that are tried as the stage's frame, and the lone figures that must hold still in it.
#define STAGE_TRIES 12
#define STAGE_BODIES 3

void scenery_mark_backdrop(struct tableau *tableau) {
    const struct census *census = tableau->census;
    struct map repeats = {0}; // of a mesh with a matrix
    size_t fixed = 0;
    for (size_t i = 0; i < tableau->figures.count; i++) {
        uint64_t key = key_join(tableau->figures.items[i].key, tableau->figures.items[i].mesh);
        fixed += map_count(tableau->pool, &repeats, key) == census->moments;
    }
    // With a camera that stands still, most of the scene keeps its matrix.
    bool camera_moves = census->moments > 1 && 4 * fixed * census->moments < tableau->figures.count;
    for (size_t i = 0; i < tableau->figures.count; i++) {
        const struct figure *figure = &tableau->figures.items[i];
        const struct found_mesh *mesh = &census->meshes.items[figure->mesh];
        if (vec3_length(affine_translation(&figure->inverse)) < 1e-3 * mesh->size) // the eye is at its origin
            tableau->roles[figure->mesh] = ROLE_SKY;
        else if (camera_moves && mesh->indices <= 96 &&
                 map_get(&repeats, key_join(figure->key, figure->mesh)) == census->moments)
            tableau->roles[figure->mesh] = ROLE_SCREEN;
    }
    for (size_t i = 0; i < tableau->figures.count; i++)
        if (tableau->roles[tableau->figures.items[i].mesh] != ROLE_LONE)
            tableau->boxes.items[i].radius = 0;
}

// Meshes that do not touch and yet share a matrix are in world space. Returns one of the first moment, or
// NONE.
static size_t mark_world_space(struct tableau *tableau) {
    struct map first_with = {0}, worlds = {0};
    size_t found = NONE;
    for (size_t i = 0; i < tableau->figures.count; i++) {
        uint64_t key = key_join(tableau->figures.items[i].key, tableau->figures.items[i].moment);
        size_t other =
            tableau->boxes.items[i].radius > 0 ? map_put(tableau->pool, &first_with, key, i) : NONE;
        if (other != NONE && sets_root(tableau->bodies, other) != sets_root(tableau->bodies, i))
            map_put(tableau->pool, &worlds, key, i);
    }
    for (size_t i = 0; i < tableau->figures.count && worlds.count; i++) {
        struct figure *figure = &tableau->figures.items[i];
        if (map_get(&worlds, key_join(figure->key, figure->moment)) != NONE) {
            figure->still = true;
            found = found == NONE && !figure->moment ? i : found;
        }
    }
    return found;
}

// The draw of the same mesh in a later moment that has moved least in the view, or NONE.
static size_t counterpart(const struct tableau *tableau, size_t figure, size_t moment) {
    const struct figure *own = &tableau->figures.items[figure];
    double least = INFINITY, distance = vec3_length(affine_translation(&own->inverse));
    size_t found = NONE;
    for (size_t i = tableau->starts.items[moment]; i < tableau->starts.items[moment + 1]; i++) {
        if (tableau->figures.items[i].mesh != own->mesh)
            continue;
        affine step = affine_multiply(&own->inverse, &tableau->figures.items[i].seen.map);
        double moved =
            affine_basis_gap(&step, &AFFINE_IDENTITY) * distance + vec3_length(affine_translation(&step));
        found = moved < least ? i : found;
        least = fmin(least, moved);
    }
    return found;
}

// Goes through the figures of two moments that hold still against a pair of counterparts, for every `step`th
// mesh. Returns how many stand alone: ships that hold station have many bodies too, but of several parts
// each.
static size_t hold_still(struct tableau *tableau, const size_t frames[2], size_t step, bool mark) {
    if (frames[1] == NONE)
        return 0;
    size_t moments[2] = {tableau->figures.items[frames[0]].moment, tableau->figures.items[frames[1]].moment},
           alone = 0;
    struct grid places = {.pool = pool_create(), .tolerance = tableau->tolerance};
    index_list firsts = {0};

    for (int side = 0; side < 2; side++)
        for (size_t i = tableau->starts.items[moments[side]]; i < tableau->starts.items[moments[side] + 1];
             i++) {
            const struct figure *frame = &tableau->figures.items[frames[side]];
            struct figure *figure = &tableau->figures.items[i];
            if (figure->mesh % step)
                continue;
            vec3 at = figure_sees(frame, figure);
            double error = figure_error(frame, figure, at);
            size_t place = side ? grid_find(&places, figure->mesh, at, error)
                                : grid_intern(&places, figure->mesh, at, error);
            if (!side && place == firsts.count)
                LIST_ADD(places.pool, firsts, i);
            if (!side || place >= firsts.count)
                continue;
            alone += !figure->joined;
            figure->still |= mark;
            tableau->figures.items[firsts.items[place]].still |= mark;
        }
    pool_destroy(places.pool);
    return alone;
}

// The stage is what most bodies hold still against.
void scenery_mark_stage(struct tableau *tableau) {
    size_t world = mark_world_space(tableau), moments = tableau->census->moments;
    if (moments < 2)
        return;
    size_t count = tableau->starts.items[1], step = 1 + count / 500, most = 0, stage = world;
    for (size_t k = 0; k < STAGE_TRIES && world == NONE; k++) {
        size_t figure = k * count / STAGE_TRIES,
               alone = hold_still(tableau, (size_t[]){figure, counterpart(tableau, figure, 1)}, step, false);
        if (alone >= STAGE_BODIES && alone > most) {
            most = alone;
            stage = figure;
        }
    }
    for (size_t moment = 1; moment < moments && stage != NONE; moment++) {
        size_t next = counterpart(tableau, stage, moment);
        hold_still(tableau, (size_t[]){stage, next}, 1, true);
        stage = next == NONE ? stage : next;
    }
}
