// Frames that draw a ship more than once.
#include "correlator/tests/scene_judge.h"

static void armed_destroyer(struct scene *scene) {
    scene_destroyer(scene, true);
    scene_add_guns(scene, 2, 0);
}

// The scene has two passes. It is tried whole, and then with a part that only one of them draws, for each.
static void try_two_passes(struct trial *trial) {
    armed_destroyer(trial->scene);
    trial_run(trial);
    ck_assert_int_eq(json_count(trial->block, "ships_seen"), 1);
    SCENE_RULE(trial->scene, .part = "brg_01", .passes = 1);
    SCENE_RULE(trial->scene, .part = "wep_02_01", .passes = 2);
    // A log does not show to which pass a draw belongs when chance puts it right between the two.
    if (trial->form == SCENE_TEXT)
        trial_run_doubtful(trial, "where one pass or frame ends and the next begins");
    else
        trial_run(trial);
}

SEEDED_TEST(shadow_then_two_tiles) {
    scene_destroyer(scene, true);
    scene->passes.items[0].projection = SCENE_SHADOW;
    scene_add_pass(scene, SCENE_PERSPECTIVE, 1);
    scene_add_pass(scene, SCENE_PERSPECTIVE, 1);
    SCENE_RULE(scene, .part = "wep_02_01", .passes = 1);
    SCENE_RULE(scene, .part = "brg_01", .passes = 6);
    trial_run(trial);
}

SEEDED_TEST(depth_pass) {
    scene_add_pass(scene, SCENE_PERSPECTIVE, 1);
    try_two_passes(trial);
    // The same matrix twice is no second observation.
    ck_assert_int_eq(trial_evidence(trial, "eng_01", "observations"), 1);
}

SEEDED_TEST(velocity_pass) {
    scene->frames = 2;
    scene->stage = 10;
    scene_add_pass(scene, SCENE_PERSPECTIVE, 1)->lagging = true;
    try_two_passes(trial);
}

SEEDED_TEST(reflection) {
    scene->stage = 10;
    scene_add_pass(scene, SCENE_PERSPECTIVE, 1)->reflected = true;
    try_two_passes(trial);
}

SEEDED_TEST(second_camera) {
    scene->stage = 10;
    scene_add_pass(scene, SCENE_PERSPECTIVE, 1)->view_change = dice_pose(&scene->dice, 300, 0.1);
    try_two_passes(trial);
}

SEEDED_TEST(tiles_with_their_own_projections) {
    scene->passes.items[0].clip_change = MAT4_MUL(mat4_move(0, -1, 0), mat4_scale(1, 2, 1));
    scene_add_pass(scene, SCENE_PERSPECTIVE, 0)->clip_change =
        MAT4_MUL(mat4_move(0, 1, 0), mat4_scale(1, 2, 1));
    try_two_passes(trial);
}

// Neither render state nor the stage's matrix marks where the second camera begins.
SEEDED_TEST(second_camera_with_no_mark) {
    armed_destroyer(scene);
    scene_add_pass(scene, SCENE_PERSPECTIVE, 0)->view_change = dice_pose(&scene->dice, 100, 0.03);
    trial_run(trial);
    SCENE_RULE(scene, .part = "brg_01", .passes = 1);
    SCENE_RULE(scene, .part = "bdy_04", .passes = 2);
    trial_run_doubtful(trial, "undecided");
}

SEEDED_TEST(every_pass_at_once) {
    armed_destroyer(scene);
    scene->frames = 3;
    scene->stage = 10;
    scene->passes.items[0].projection = SCENE_SHADOW;
    scene_add_pass(scene, SCENE_PERSPECTIVE, 1)->reflected = true;
    scene_add_pass(scene, SCENE_PERSPECTIVE, 2);
    scene_add_pass(scene, SCENE_PERSPECTIVE, 3);
    scene_add_pass(scene, SCENE_PERSPECTIVE, 4)->lagging = true;
    scene_add_pass(scene, SCENE_PERSPECTIVE, 5)->view_change = dice_pose(&scene->dice, 300, 0.5);
    trial_run(trial);
    ck_assert_int_eq(json_count(trial->block, "ships_seen"), 1);
}

int main(void) {
    const TTest *const tests[] = {shadow_then_two_tiles,
                                  depth_pass,
                                  velocity_pass,
                                  reflection,
                                  second_camera,
                                  tiles_with_their_own_projections,
                                  second_camera_with_no_mark,
                                  every_pass_at_once};
    return seeded_tests_run("scenes: passes", tests, COUNT_OF(tests), 1);
}
