// Assembled ships as placed vertices, so that two can be compared whatever their names and reference.
#ifndef SHIPCAP_TESTS_SCENE_FIGURE_H
#define SHIPCAP_TESTS_SCENE_FIGURE_H

#include "correlator/table/table.h"
#include "correlator/tests/scene.h"

// One instance, at one level and in one of its poses.
struct figure_piece {
    size_t instance, level;
    const char *name;
    float (*points)[3];
    size_t point_count;
    mat4 pose;
    bool turns;
};

struct figure {
    LIST(struct figure_piece) pieces;
    size_t instances;
};

// At the levels that the scene draws, and in every pose that a turning part takes.
struct figure figure_of_scene(const struct scene *scene, const struct scene_ship *ship);
// At every level of the ship file.
struct figure figure_of_files(const char *ship_path, const struct placement *placement);

// NULL if one rigid transform, with no mirror, lays each piece of `found` on a piece of `truth` to 0.01
// units, and instances correspond one to one. Otherwise the fault. `names`, if not NULL, gets the true name
// of each instance that was found.
const char *figure_fault(const struct figure *found, const struct figure *truth, const char **names);

#endif
