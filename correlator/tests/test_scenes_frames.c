// What several frames and files add up to: links, evidence, disagreement and moving parts.
#include <math.h>

#include "correlator/tests/scene_judge.h"

static void film_destroyer(struct scene *scene, size_t frames) {
    scene_destroyer(scene, true);
    scene->frames = frames;
}

SEEDED_TEST(linked_across_frames) {
    film_destroyer(scene, 4);
    SCENE_RULE(scene, .part = "brg_01", .frames = 7);
    SCENE_RULE(scene, .part = "bdy_04", .frames = 8);
    trial_run(trial);
}

SEEDED_TEST(linked_across_files) {
    film_destroyer(scene, 2);
    scene->files = 2;
    SCENE_RULE(scene, .part = "brg_01", .frames = 1);
    SCENE_RULE(scene, .part = "eng_02", .frames = 1);
    SCENE_RULE(scene, .part = "bdy_04", .frames = 2);
    SCENE_RULE(scene, .part = "wep_02_01", .frames = 2);
    trial_run(trial);
}

SEEDED_TEST(reference_never_drawn) {
    film_destroyer(scene, 2);
    SCENE_RULE(scene, .part = "bdy_04");
    trial_run_doubtful(trial, "--ref");
    ck_assert_int_eq(trial->run.status, 1);
    trial->ref = "bdy_03";
    trial->worst_allowed = VERDICT_RIGHT;
    trial_run(trial);
}

SEEDED_TEST(observations_are_counted) {
    film_destroyer(scene, 5);
    SCENE_RULE(scene, .part = "brg_01", .frames = 5);
    trial_run(trial);
    ck_assert_int_eq(trial_evidence(trial, "eng_01", "observations"), 5);
    ck_assert_int_eq(trial_evidence(trial, "brg_01", "observations"), 3);
    const char *validated = "";
    double spread = -1;
    json_unpack(trial_entry(trial, "eng_01"), "{s{ss sF}}", "evidence", "validated", &validated, "spread",
                &spread);
    ck_assert_str_ne(validated, "");
    ck_assert(spread >= 0 && spread < 0.02);
}

static void displace_bridge(struct scene *scene, uint64_t frames) {
    mat4 *change = POOL_NEW(scene->pool, mat4, 1);
    *change = mat4_move(6, 0, 8);
    SCENE_RULE(scene, .part = "brg_01", .frames = frames, .change = change);
}

SEEDED_TEST(one_observation_disagrees) {
    film_destroyer(scene, 5);
    displace_bridge(scene, 1u << dice_below(&scene->dice, 5));
    trial_run(trial);
    mat4 usual = scene_instance_of(scene, "brg_01")->matrix;
    ck_assert_double_lt(mat4_translation_gap(entry_pose(trial_entry(trial, "brg_01")), usual), 0.02);
    ck_assert_int_eq(trial_evidence(trial, "brg_01", "outliers"), 1);
    ASSERT_CONTAINS(trial->run.err, "disagree");
}

// The judge accepts either pose, and nothing between them.
SEEDED_TEST(two_files_disagree) {
    film_destroyer(scene, 4);
    scene->files = 2;
    displace_bridge(scene, 12);
    trial_run_doubtful(trial, "brg_01");
    const json_t *entry = trial_entry(trial, "brg_01");
    if (!json_is_true(json_object_get(entry, "articulated")))
        ASSERT_CONTAINS(trial->run.err, "brg_01");
}

SEEDED_TEST(turning_guns) {
    film_destroyer(scene, 4);
    scene_add_guns(scene, 2, 0.05);
    trial_run(trial);
}

// The entry's vector `key`, in the frame of the instance's mesh. `w` is 1 for a point, 0 for a direction.
static mat4 local_vector(const json_t *entry, const char *key, double w,
                         const struct scene_instance *instance) {
    mat4 v = {.m[3][3] = w};
    ck_assert_msg(!json_unpack((json_t *)entry, "{s[FFF!]}", key, &v.m[0][3], &v.m[1][3], &v.m[2][3]),
                  "no %s", key);
    return MAT4_MUL(mat4_inverse(instance->matrix), v);
}

SEEDED_TEST(pivot_off_the_meshs_origin) {
    film_destroyer(scene, 4);
    scene_add_guns(scene, 1, 0.2);
    struct scene_instance *gun = scene_instance_of(scene, "gun");
    gun->matrix = MAT4_MUL(gun->matrix, dice_pose(&scene->dice, 0, 0.6));
    gun->pivot[0] = 18;
    gun->pivot[2] = -35;
    trial_run(trial);
    mat4 axis = local_vector(trial_entry(trial, "gun"), "axis", 0, gun);
    mat4 pivot = local_vector(trial_entry(trial, "gun"), "pivot", 1, gun);
    ck_assert_double_eq_tol(fabs(axis.m[1][3]), 1, 1e-4);
    ck_assert_double_lt(hypot(axis.m[0][3], axis.m[2][3]), 1e-4);
    ck_assert_double_lt(hypot(pivot.m[0][3] - 18, pivot.m[2][3] + 35), 0.1);
    ck_assert_double_lt(fabs(pivot.m[1][3]), 40); // any point of the axis will do, within the gun's height
}

SEEDED_TEST(several_guns_with_pivots_off_their_origins) {
    film_destroyer(scene, 4);
    scene_add_guns(scene, 4, 0.1);
    for (size_t i = 1; i <= 4; i++)
        scene->ship->instances.items[scene->ship->instances.count - i]->pivot[2] = -35;
    trial_run(trial);
}

SEEDED_TEST(sliding_part) {
    film_destroyer(scene, 4);
    scene_instance_of(scene, "wep_02_01")->slide[2] = 12;
    trial_run(trial);
    ck_assert_ptr_null(json_object_get(trial_entry(trial, "wep_02_01"), "pivot"));
}

SEEDED_TEST(one_of_several_guns_slides) {
    film_destroyer(scene, 4);
    scene_add_guns(scene, 4, 0);
    scene_instance_of(scene, "gun")->slide[1] = -8;
    trial_run(trial);
}

// It is drawn more often than the hull, so it is the first to be tried as the anchor.
SEEDED_TEST(a_large_part_turns) {
    film_destroyer(scene, 4);
    scene_instance_of(scene, "wep_02_01")->spin = 0.1;
    static const char *const others[] = {"bdy_04", "bdy_03", "eng_01", "eng_02"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        SCENE_RULE(scene, .part = others[i], .frames = 1u << i);
    trial_run(trial);
}

SEEDED_TEST(a_part_far_off_in_one_frame_is_no_second_instance) {
    film_destroyer(scene, 6);
    mat4 *change = POOL_NEW(scene->pool, mat4, 1);
    *change = mat4_move(0, 0, -370);
    SCENE_RULE(scene, .part = "brg_01", .frames = 4, .change = change);
    trial_run(trial);
    ck_assert_int_eq(trial_evidence(trial, "brg_01", "outliers"), 1);
}

SEEDED_TEST(a_turning_part_links_nothing) {
    film_destroyer(scene, 4);
    scene_instance_of(scene, "wep_02_01")->spin = 0.1;
    static const char *const parts[] = {"bdy_04", "eng_01", "eng_02", "brg_01", "bdy_03", "bdy_01", "bdy_02"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        SCENE_RULE(scene, .part = parts[i], .frames = i < 4 ? 12 : 3);
    trial_run_doubtful(trial, "undecided");
}

SEEDED_TEST(a_rig_on_each_side_is_one_ship) {
    struct scene_ship *ship = scene->ship;
    scene_add_instance(scene, ship,
                       scene_add_part(scene, ship, "hull", 300, (double[]){400, 300, 1500}, false),
                       mat4_identity());
    struct scene_part *nacelle =
        scene_add_part(scene, ship, "nacelle", 340, (double[]){200, 200, 600}, false);
    struct scene_part *nozzle = scene_add_part(scene, ship, "nozzle", 380, (double[]){180, 180, 400}, false);
    for (int x = -300; x <= 300; x += 600) {
        scene_add_instance(scene, ship, nacelle, mat4_move(x, 0, -300));
        scene_add_instance(scene, ship, nozzle, mat4_move(x, 0, -800));
    }
    trial_run(trial);
}

SEEDED_TEST(an_escort_on_station_keeps_its_large_part) {
    film_destroyer(scene, 3);
    struct scene_ship *escort = POOL_NEW(scene->pool, struct scene_ship, 1);
    scene_add_instance(scene, escort,
                       scene_add_part(scene, escort, "other", 900, (double[]){500, 400, 1500}, false),
                       mat4_identity());
    scene_add_instance(scene, escort, scene_instance_of(scene, "wep_02_01")->part, mat4_move(0, 230, 0));
    scene_add_body(scene, escort, mat4_move(0, -560, 0));
    scene->holding_station = true;
    trial_run(trial);
}

int main(void) {
    const TTest *const tests[] = {a_large_part_turns,
                                  a_part_far_off_in_one_frame_is_no_second_instance,
                                  a_turning_part_links_nothing,
                                  a_rig_on_each_side_is_one_ship,
                                  an_escort_on_station_keeps_its_large_part,
                                  linked_across_frames,
                                  linked_across_files,
                                  reference_never_drawn,
                                  observations_are_counted,
                                  one_observation_disagrees,
                                  two_files_disagree,
                                  turning_guns,
                                  pivot_off_the_meshs_origin,
                                  several_guns_with_pivots_off_their_origins,
                                  sliding_part,
                                  one_of_several_guns_slides};
    return seeded_tests_run("scenes: frames", tests, COUNT_OF(tests), 1);
}
