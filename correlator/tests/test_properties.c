// Random ships, cameras and draw orders. Every answer is held to the one truth, so none can depend on them.
#include "correlator/tests/scene_judge.h"

static void choose_camera(struct scene *scene) {
    struct dice *dice = &scene->dice;
    scene->camera_seed = dice_next(dice);
    scene->distance = dice_between(dice, 1500, 6000);
    scene->passes.items[0].projection = (enum scene_projection)dice_below(dice, 3);
    scene->layout.first = dice_below(dice, 2) ? 0 : 4 + (uint32_t)dice_below(dice, 40);
    scene->layout.shape = dice_below(dice, 3) ? SCENE_ROWS : SCENE_COLUMNS;
}

static void add_random_passes(struct scene *scene) {
    struct dice *dice = &scene->dice;
    enum scene_projection projection = scene->passes.items[0].projection;
    scene->stage = 10;
    for (uint32_t target = 1 + (uint32_t)dice_below(dice, 3); target; target--) {
        size_t kind = dice_below(dice, 5); // 4 is a depth pass
        struct scene_pass *pass = scene_add_pass(scene, kind == 0 ? SCENE_SHADOW : projection, target);
        pass->reflected = kind == 1;
        pass->lagging = kind == 2;
        if (kind == 3)
            pass->view_change = dice_pose(dice, 400, 0.3);
    }
}

// Abreast, with room for the widest ship between them.
static void add_random_sisters(struct scene *scene) {
    for (size_t k = 1 + dice_below(&scene->dice, 3); k; k--)
        scene_add_body(scene, scene->ship,
                       MAT4_MUL(mat4_move(1200 * (double)k, 0, 0), dice_pose(&scene->dice, 100, 0.1)));
    scene->holding_station = dice_below(&scene->dice, 2);
}

SEEDED_TEST(any_camera) {
    scene_random_ship(scene, false);
    for (int i = 0; i < 2; i++) {
        choose_camera(scene);
        trial_run(trial);
    }
}

SEEDED_TEST(any_order) {
    scene_random_ship(scene, true);
    scene->frames = 3;
    add_random_passes(scene);
    for (scene->order = SCENE_SHUFFLED; scene->order <= SCENE_BY_BUFFER; scene->order++)
        trial_run(trial);
}

static const char *random_single_part(struct scene *scene) {
    for (;;) {
        const struct scene_part *part =
            scene->ship->parts.items[dice_below(&scene->dice, scene->ship->parts.count)];
        size_t instances = 0;
        for (size_t i = 0; i < scene->ship->instances.count; i++)
            instances += scene->ship->instances.items[i]->part == part;
        if (instances == 1)
            return part->name;
    }
}

SEEDED_TEST(any_reference) {
    scene_random_ship(scene, false);
    scene->frames = 2;
    trial->ref = random_single_part(scene);
    trial_run(trial);
    // Twins are named in the frame of the ship file's reference, and this one is nearly square to the hull.
    scene->reference = "part_01";
    trial_run(trial);
}

SEEDED_TEST(any_fleet) {
    scene_random_ship(scene, true);
    scene->frames = 3;
    choose_camera(scene);
    add_random_sisters(scene);
    trial_run(trial);
    ck_assert_int_eq(json_count(trial->block, "ships_seen"), (long long)scene->bodies.count);
}

static void try_culling(struct trial *trial) {
    trial->scene->frames = 1 + dice_below(&trial->scene->dice, 4);
    trial->scene->culling = dice_between(&trial->scene->dice, 0.1, 0.6);
    trial->worst_allowed = VERDICT_INCOMPLETE;
    trial_run(trial);
}

SEEDED_TEST(culling_one_ship_never_misleads) {
    scene_random_ship(scene, true);
    choose_camera(scene);
    try_culling(trial);
}

SEEDED_TEST(culling_in_passes_never_misleads) {
    scene_random_ship(scene, true);
    choose_camera(scene);
    add_random_passes(scene);
    try_culling(trial);
}

SEEDED_TEST(culling_a_fleet_never_misleads) {
    scene_random_ship(scene, true);
    choose_camera(scene);
    add_random_sisters(scene);
    try_culling(trial);
}

// No part can then pass for a fixed link between frames when it is one of several, or turns.
SEEDED_TEST(culling_with_stated_counts_never_misleads) {
    scene_random_ship(scene, true);
    scene->states_counts = true;
    choose_camera(scene);
    add_random_passes(scene);
    if (dice_below(&scene->dice, 2))
        add_random_sisters(scene);
    try_culling(trial);
}

int main(void) {
    const TTest *const tests[] = {any_camera,
                                  any_order,
                                  any_reference,
                                  any_fleet,
                                  culling_one_ship_never_misleads,
                                  culling_in_passes_never_misleads,
                                  culling_a_fleet_never_misleads,
                                  culling_with_stated_counts_never_misleads};
    return seeded_tests_run("properties", tests, COUNT_OF(tests), 8);
}
