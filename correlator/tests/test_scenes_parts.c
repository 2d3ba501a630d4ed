// One ship: telling its parts from their meshes, with levels, twins, instances and mirrors.
#include "correlator/tests/scene_judge.h"

static struct scene_part *part_named(const struct scene *scene, const char *name) {
    return scene_instance_of(scene, name)->part;
}

static void add_impostor(struct scene *scene, uint32_t vertices) {
    struct scene_mesh *mesh =
        scene_tube(scene->pool, &scene->dice, vertices, (double[]){110, 200, 160}, false);
    LIST_ADD(scene->pool, scene->impostors, mesh); // NOLINT(bugprone-sizeof-expression)
}

static void change_part(struct scene *scene, const char *name, mat4 change) {
    struct scene_instance *instance = scene_instance_of(scene, name);
    instance->matrix = MAT4_MUL(instance->matrix, change);
}

SEEDED_TEST(plain) {
    scene_destroyer(scene, false);
    trial_run(trial);
    ck_assert_int_eq(json_count(trial->block, "ships_seen"), 1);
}

SEEDED_TEST(twin_mirrored_by_its_buffer) {
    scene_destroyer(scene, true);
    trial_run(trial);
    // The published place of e106's port hull, which also holds the generator to the table's conventions.
    mat4 port = {{{-1, 0, 0, -264}, {0, 1, 0, -150}, {0, 0, 1, 1165}}};
    mat4 placed = entry_pose(trial_entry(trial, "bdy_01"));
    ck_assert_double_lt(mat4_translation_gap(placed, port), 0.02);
    ck_assert_double_lt(mat4_basis_gap(placed, port), 2e-5);
}

SEEDED_TEST(twin_mirrored_by_its_matrix) {
    scene_destroyer(scene, true);
    scene_instance_of(scene, "bdy_01")->flipped_buffer = false;
    change_part(scene, "bdy_01", mat4_scale(-1, 1, 1));
    trial_run(trial);
}

SEEDED_TEST(one_twin_drawn) {
    scene_destroyer(scene, true);
    SCENE_RULE(scene, .part = "bdy_01");
    trial_run(trial);
    scene->rules.items[0].part = "bdy_02";
    trial_run(trial);
}

SEEDED_TEST(result_based_on_a_twin) {
    scene_destroyer(scene, true);
    trial->ref = "bdy_01";
    trial_run(trial);
    trial->ref = "bdy_02";
    trial_run(trial);
}

SEEDED_TEST(twin_as_the_ship_files_reference) {
    scene_destroyer(scene, true);
    scene->reference = "bdy_02";
    trial_run(trial);
    scene->reference = "bdy_01";
    trial_run(trial);
}

SEEDED_TEST(mirrored_reference) {
    scene_destroyer(scene, false);
    scene->reference = "eng_01";
    scene_instance_of(scene, "eng_01")->flipped_buffer = true;
    trial_run(trial);
    scene->reference = "brg_01";
    change_part(scene, "brg_01", mat4_scale(-1, 1, 1));
    trial_run(trial);
}

SEEDED_TEST(mixed_levels) {
    scene_destroyer(scene, true);
    part_named(scene, "bdy_04")->drawn_level = 1;
    part_named(scene, "eng_01")->drawn_level = part_named(scene, "brg_01")->drawn_level = 2;
    struct scene_part *miscounted = part_named(scene, "bdy_03");
    miscounted->drawn_vertices = miscounted->levels[1]->point_count;
    trial_run(trial);
}

SEEDED_TEST(impostors_with_a_parts_count) {
    scene_destroyer(scene, true);
    add_impostor(scene, 202);
    add_impostor(scene, 50);
    add_impostor(scene, 583);
    SCENE_RULE(scene, .part = "brg_01");
    trial_run(trial);
    ASSERT_CONTAINS(trial->run.err, "not drawn: brg_01");
    ASSERT_CONTAINS(trial->run.err, "capture again");
}

SEEDED_TEST(absent_ship) {
    scene_destroyer(scene, true);
    for (size_t i = 0; i < scene->ship->parts.count; i++)
        add_impostor(scene, scene->ship->parts.items[i]->levels[0]->point_count);
    SCENE_RULE(scene, .part = NULL);
    trial_run(trial);
    ck_assert_int_eq(trial->run.status, 1);
    ASSERT_CONTAINS(trial->run.err, "not found");
    ASSERT_CONTAINS(trial->run.err, "rejected");
}

SEEDED_TEST(instances) {
    scene_destroyer(scene, true);
    scene_add_guns(scene, 4, 0);
    struct scene_instance *nacelle = scene_instance_of(scene, "eng_01");
    scene_add_instance(scene, scene->ship, nacelle->part, MAT4_MUL(mat4_scale(-1, 1, 1), nacelle->matrix));
    trial_run(trial);
}

SEEDED_TEST(scaled_parts) {
    scene_destroyer(scene, true);
    change_part(scene, "wep_02_01", mat4_scale(1.5, 1.5, 1.5));
    change_part(scene, "eng_01", mat4_scale(1, 1, 1.3));
    trial_run(trial);
    scene->reference = "eng_01";
    trial_run(trial);
}

// The two parts differ only beyond the 64 positions that a log shows.
SEEDED_TEST(shared_geometry) {
    scene_destroyer(scene, true);
    struct scene_part *bridge = part_named(scene, "brg_01");
    struct scene_part *mast = scene_add_part(scene, scene->ship, "mast", 202, bridge->levels[0]->size, false);
    mast->levels[0] = scene_mesh_variant(scene, bridge->levels[0], 100);
    scene_add_instance(scene, scene->ship, mast, mat4_move(0, 200, -250));
    trial->worst_allowed = trial->form == SCENE_TEXT ? VERDICT_INCOMPLETE : VERDICT_RIGHT;
    trial_run(trial);
    if (trial->form == SCENE_TEXT) {
        ck_assert(!trial_entry(trial, "mast") && !trial_entry(trial, "brg_01"));
        ASSERT_CONTAINS(trial->run.err, "could be either");
    }
}

// The twins' mesh is symmetric as far as a log shows it.
SEEDED_TEST(undecidable_mirror) {
    scene_destroyer(scene, true);
    struct scene_mesh *even = scene_tube(scene->pool, &scene->dice, 1261, (double[]){340, 260, 1000}, true);
    part_named(scene, "bdy_01")->levels[0] = part_named(scene, "bdy_02")->levels[0] =
        scene_mesh_variant(scene, even, 200);
    trial->worst_allowed = trial->form == SCENE_TEXT ? VERDICT_INCOMPLETE : VERDICT_RIGHT;
    trial_run(trial);
    if (trial->form == SCENE_TEXT)
        ASSERT_CONTAINS(trial->run.err, "cannot decide the mirror");
}

static void expect_near_miss(struct trial *trial, mat4 change, const char *words) {
    scene_destroyer(trial->scene, true);
    trial->scene->export_change = change;
    trial_run_doubtful(trial, words);
    ck_assert_int_eq(trial->run.status, 1);
}

SEEDED_TEST(meshes_with_z_flipped) {
    (void)scene;
    expect_near_miss(trial, mat4_scale(1, 1, -1), "Z flipped");
}

SEEDED_TEST(meshes_with_y_and_z_swapped) {
    (void)scene;
    expect_near_miss(trial, (mat4){{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}}},
                     "Y and Z swapped");
}

SEEDED_TEST(folder_of_meshes) {
    scene_destroyer(scene, true);
    scene_add_guns(scene, 2, 0);
    part_named(scene, "eng_01")->drawn_level = 2;
    trial->by_meshes = true;
    trial->ref = "bdy_04";
    trial_run(trial);
}

int main(void) {
    const TTest *const tests[] = {plain,
                                  twin_mirrored_by_its_buffer,
                                  twin_mirrored_by_its_matrix,
                                  one_twin_drawn,
                                  result_based_on_a_twin,
                                  twin_as_the_ship_files_reference,
                                  mirrored_reference,
                                  mixed_levels,
                                  impostors_with_a_parts_count,
                                  absent_ship,
                                  instances,
                                  scaled_parts,
                                  shared_geometry,
                                  undecidable_mirror,
                                  meshes_with_z_flipped,
                                  meshes_with_y_and_z_swapped,
                                  folder_of_meshes};
    return seeded_tests_run("scenes: parts", tests, COUNT_OF(tests), 1);
}
