#include "correlator/bench/rows.h"

enum { BUSY_DRAWS = 8000, FLEET_SHIPS = 50, FLEET_INSTANCES = 60 };

static void build_busy(struct scene *scene) {
    scene_destroyer(scene, true);
    scene->clutter = BUSY_DRAWS - scene->ship->instances.count;
}

static void build_busy10(struct scene *scene) {
    build_busy(scene);
    scene->frames = 10;
}

static void build_busy4(struct scene *scene) {
    build_busy(scene);
    scene->frames = 4;
}

// Ten times the draws. One frame of 80,000 meshes would not fit in the guest's memory.
static void build_crowded(struct scene *scene) {
    build_busy(scene);
    scene->clutter += (size_t)3 * BUSY_DRAWS;
    scene->frames = 10;
}

// Ten abreast, in five layers.
static void form_fleet(struct scene *scene, double spin) {
    scene_destroyer(scene, true);
    scene_add_guns(scene, FLEET_INSTANCES - scene->ship->instances.count, spin);
    for (int k = 1; k < FLEET_SHIPS; k++) {
        int layer = k / 10;
        mat4 station = mat4_move(1300 * (k % 10), 1100 * layer, 0);
        scene_add_body(scene, scene->ship, MAT4_MUL(station, dice_pose(&scene->dice, 100, 0.05)));
    }
    scene->frames = 10;
}

static void build_fleet(struct scene *scene) {
    form_fleet(scene, 0);
}

static void build_turning_fleet(struct scene *scene) {
    form_fleet(scene, 0.004);
}

// A million triangles, none shared: a draw holds at most 21,845.
static void build_million(struct scene *scene) {
    for (int k = 0; k < 50; k++) {
        struct scene_part *part = scene_add_part(scene, scene->ship, pool_format(scene->pool, "p%d", k),
                                                 10200, (const double[]){200, 150, 40}, false);
        scene_add_instance(scene, scene->ship, part, mat4_move(0, 0, 38 * k));
    }
}

static const struct input million = {"million", build_million};

static const struct input busy = {"busy", build_busy}, busy10 = {"busy10", build_busy10},
                          fleet = {"fleet", build_fleet},
                          turning_fleet = {"fleet-turning", build_turning_fleet};

static const struct input busy4 = {"busy4", build_busy4}, crowded = {"crowded", build_crowded};

const struct row rows[] = {
    {&busy, {"correlate", "CAPTURE", "--ship", "SHIP", "--json"}, true},
    {&busy10, {"correlate", "CAPTURE", "--ship", "SHIP", "--json"}, true},
    {&fleet, {"correlate", "CAPTURE", "--ship", "SHIP", "--json"}, true},
    {&turning_fleet, {"correlate", "CAPTURE", "--ship", "SHIP", "--json"}, true},
    {&busy4, {"discover", "CAPTURE", "--json"}, false},
    {&crowded, {"discover", "CAPTURE", "--json"}, false},
    {&million, {"export", "CAPTURE", "--ship", "SHIP", "-o", "FOLDER/ship.glb"}, false},
    {0},
};
