// Several ships: each part is measured against its own.
#include "correlator/tests/scene_judge.h"

// Returns the gun.
static struct scene_part *three_frames_of_a_gunship(struct scene *scene, double spin) {
    scene->frames = 3;
    scene_destroyer(scene, true);
    return scene_add_guns(scene, 2, spin);
}

// In line, closer than their own length apart.
static void add_sisters(struct scene *scene) {
    for (int k = 1; k < 3; k++)
        scene_add_body(scene, scene->ship,
                       MAT4_MUL(mat4_move(60 * k, 720 * (k % 2), 1500 * k), mat4_turn(0.03 * k, 0, 0)));
}

static void expect_ships(struct trial *trial, int count) {
    trial_run(trial);
    ck_assert_int_eq(json_count(trial->block, "ships_seen"), count);
}

SEEDED_TEST(sisters_and_a_stranger) {
    struct scene_part *gun = three_frames_of_a_gunship(scene, 0);
    add_sisters(scene);
    scene_add_body(scene, scene_escort(scene, gun), mat4_move(2600, 300, 0));
    expect_ships(trial, 3);
    ck_assert_int_eq(trial_evidence(trial, "brg_01", "observations"), 9);
}

SEEDED_TEST(sisters_holding_station) {
    three_frames_of_a_gunship(scene, 0);
    add_sisters(scene);
    scene->holding_station = true;
    expect_ships(trial, 3);
    scene->frames = 1;
    expect_ships(trial, 3);
}

SEEDED_TEST(sisters_abreast_and_parallel) {
    three_frames_of_a_gunship(scene, 0);
    for (int k = 1; k < 4; k++)
        scene_add_body(scene, scene->ship, mat4_move(900 * k, 0, 0));
    scene->holding_station = true;
    expect_ships(trial, 4);
}

SEEDED_TEST(sisters_with_turning_guns) {
    three_frames_of_a_gunship(scene, 0.05);
    add_sisters(scene);
    expect_ships(trial, 3);
}

SEEDED_TEST(sisters_add_up) {
    three_frames_of_a_gunship(scene, 0);
    add_sisters(scene);
    SCENE_RULE(scene, .part = "brg_01", .bodies = 3);
    SCENE_RULE(scene, .part = "gun", .bodies = 5);
    SCENE_RULE(scene, .part = "eng_01", .bodies = 6);
    expect_ships(trial, 3);
}

static void try_wingman(struct trial *trial) {
    three_frames_of_a_gunship(trial->scene, 0);
    scene_add_body(trial->scene, trial->scene->ship, mat4_move(880, 60, -300));
    SCENE_RULE(trial->scene, .part = "bdy_04", .bodies = 2);
    expect_ships(trial, 2);
    SCENE_RULE(trial->scene, .part = "brg_01", .bodies = 1);
    expect_ships(trial, 2);
}

SEEDED_TEST(wingman_with_its_reference_culled) {
    (void)scene;
    try_wingman(trial);
}

SEEDED_TEST(wingman_holding_station_with_its_reference_culled) {
    scene->holding_station = true;
    try_wingman(trial);
}

// Its guns are level with the destroyer's side, and all but touch it.
static void add_escort_alongside(struct scene *scene) {
    struct scene_part *gun = three_frames_of_a_gunship(scene, 0);
    scene_add_body(scene, scene_escort(scene, gun), mat4_move(400, -230, -100));
}

SEEDED_TEST(escort_alongside) {
    add_escort_alongside(scene);
    expect_ships(trial, 1);
}

SEEDED_TEST(escort_holding_station) {
    add_escort_alongside(scene);
    scene->holding_station = true;
    trial_run_doubtful(trial, "gun is undecided");
    ck_assert_ptr_nonnull(trial_entry(trial, "brg_01"));
}

SEEDED_TEST(escort_in_a_single_frame) {
    add_escort_alongside(scene);
    scene->frames = 1;
    trial_run_doubtful(trial, "gun is undecided");
    ck_assert_ptr_nonnull(trial_entry(trial, "brg_01"));
}

static size_t occurrences(const char *text, const char *words) {
    size_t count = 0;
    for (; (text = strstr(text, words)); text++)
        count++;
    return count;
}

SEEDED_TEST(companions_are_listed) {
    struct scene_part *gun = three_frames_of_a_gunship(scene, 0);
    gun->unlisted = true;
    scene->stage = 10;
    scene_add_body(scene, scene_escort(scene, gun), mat4_move(900, 0, 0));
    trial_run(trial);
    ck_assert_uint_eq(occurrences(trial->run.err, "moves with the ship"), 2);
    ASSERT_CONTAINS(trial->run.err, "340 vertices, at (95.0, 110.0, ");
    ASSERT_CONTAINS(trial->run.err, "340 vertices, at (-95.0, 110.0, ");
}

int main(void) {
    const TTest *const tests[] = {sisters_and_a_stranger,
                                  sisters_holding_station,
                                  sisters_abreast_and_parallel,
                                  sisters_with_turning_guns,
                                  sisters_add_up,
                                  wingman_with_its_reference_culled,
                                  wingman_holding_station_with_its_reference_culled,
                                  escort_alongside,
                                  escort_holding_station,
                                  escort_in_a_single_frame,
                                  companions_are_listed};
    return seeded_tests_run("scenes: fleets", tests, COUNT_OF(tests), 1);
}
