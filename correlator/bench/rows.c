#include "correlator/bench/rows.h"

#include <stdio.h>

#include "correlator/tests/stage_filler.h"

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
static void build_heavy(struct scene *scene, int parts) {
    for (int k = 0; k < parts; k++) {
        struct scene_part *part = scene_add_part(scene, scene->ship, pool_format(scene->pool, "p%d", k),
                                                 10200, (const double[]){200, 150, 40}, false);
        scene_add_instance(scene, scene->ship, part, mat4_move(0, 0, 38 * k));
    }
}

static void build_tenth(struct scene *scene) {
    build_heavy(scene, 5);
}

static void build_million(struct scene *scene) {
    build_heavy(scene, 50);
}

// A container of vertices, and a ship file with a rig of as many nodes as that has resources.
static bool furnish_game(struct pool *pool, const char *folder, size_t megabytes, size_t count) {
    struct blob data = filler_make(pool, FILLER_VERTICES, megabytes * 1000000, 1);
    struct written_resource *resources = POOL_NEW(pool, struct written_resource, count);
    FILE *rigs = fopen(pool_format(pool, "%s/rigs.yaml", folder), "w");
    if (!rigs)
        return false;
    fputs("ship: s\nparts: [{name: hull}, {name: gun}]\nrigs:\n- name: root\n  nodes:\n  - {name: hull, "
          "part: hull}\n",
          rigs);
    for (size_t i = 0; i < count; i++) {
        resources[i] = (struct written_resource){
            .name = pool_format(pool, "e%zu_bdy_%02zu", 100 + i / 20, i % 20), .size = 64};
        fprintf(rigs, "  - {name: n%zu, parent: hull, part: gun, trs: [%zu, 5, 9, 0.1, 0.2, 0.3, 1, 1, 1]}\n",
                i, i);
    }
    return fclose(rigs) == 0 && blob_save(xpr_write(pool, resources, count, data.bytes, data.size),
                                          pool_format(pool, "%s/stage.xpr", folder), 0);
}

static bool furnish_usual(struct pool *pool, const char *folder) {
    return furnish_game(pool, folder, 10, 100);
}

static bool furnish_tenfold(struct pool *pool, const char *folder) {
    return furnish_game(pool, folder, 100, 1000);
}

static const struct input busy = {"busy", build_busy, furnish_usual},
                          busy10 = {"busy10", build_busy10, furnish_tenfold},
                          fleet = {"fleet", build_fleet, NULL},
                          turning_fleet = {"fleet-turning", build_turning_fleet, NULL},
                          busy4 = {"busy4", build_busy4, NULL}, crowded = {"crowded", build_crowded, NULL},
                          tenth = {"100k", build_tenth, NULL}, million = {"million", build_million, NULL};

#define CORRELATE(input) \
    { input, {"correlate", "CAPTURE", "--ship", "SHIP", "--json"}, true, NULL }
#define EXPORT(input) \
    { input, {"export", "CAPTURE", "--ship", "SHIP", "-o", "FOLDER/ship.glb"}, false, NULL }

// clang-format off
#define EVERY_COMMAND(input) \
    CORRELATE(input), \
    {input, {"correlate", "CAPTURE", "--ship", "SHIP", "--bake", "FOLDER/table.yaml"}, false, "--bake"}, \
    {input, {"correlate", "CAPTURE", "--ship", "SHIP", "--stage", "FOLDER/stage.xpr"}, false, "--stage"}, \
    {input, {"diff", "CAPTURE", "--ship", "SHIP", "--static", "FOLDER/table.yaml"}, false, NULL}, \
    {input, {"dump", "CAPTURE"}, false, NULL}, \
    {input, {"dump", "CAPTURE", "--summary"}, false, "--summary"}, \
    {input, {"assemble", "--ship", "FOLDER/rigs.yaml", "--emit"}, false, NULL}, \
    {input, {"stage", "FOLDER/stage.xpr"}, false, NULL}
// clang-format on

const struct row rows[] = {
    EVERY_COMMAND(&busy),
    EVERY_COMMAND(&busy10),
    CORRELATE(&fleet),
    CORRELATE(&turning_fleet),
    {&busy4, {"discover", "CAPTURE", "--json"}, false, NULL},
    {&crowded, {"discover", "CAPTURE", "--json"}, false, NULL},
    EXPORT(&tenth),
    EXPORT(&million),
    {0},
};
