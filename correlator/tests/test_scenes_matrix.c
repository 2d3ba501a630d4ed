// The matrix is found, not assumed.
#include "correlator/tests/scene_judge.h"

static void try_projection(struct trial *trial, enum scene_projection projection) {
    trial->scene->passes.items[0].projection = projection;
    trial_run(trial);
}

SEEDED_TEST(projections) {
    scene_destroyer(scene, true);
    try_projection(trial, SCENE_REVERSED_INFINITE);
    try_projection(trial, SCENE_OFF_CENTRE);
    try_projection(trial, SCENE_SHADOW);
}

SEEDED_TEST(far_from_camera_and_origin) {
    scene_destroyer(scene, true);
    scene->distance = 20000;
    scene->world_span = 50000;
    trial_run(trial);
}

SEEDED_TEST(rows_behind_a_normal_matrix) {
    scene_destroyer(scene, true);
    scene->layout.first = 12;
    trial_run(trial);
    ASSERT_CONTAINS(trial->run.err, "c12..c15, rows");
}

SEEDED_TEST(three_rows) {
    scene_destroyer(scene, true);
    scene->layout.shape = SCENE_THREE_ROWS;
    trial_run(trial);
    ASSERT_CONTAINS(trial->run.err, "c0..c2");
}

SEEDED_TEST(columns) {
    scene_destroyer(scene, true);
    scene->layout.shape = SCENE_COLUMNS;
    trial_run(trial);
    ASSERT_CONTAINS(trial->run.err, "c0..c3, columns");
    scene->layout.first = 21;
    trial_run(trial);
    ASSERT_CONTAINS(trial->run.err, "c21..c24, columns");
}

// While the bridge is drawn, c0..c3 still hold the matrix of the draw before.
static void give_bridge_a_shader(struct scene *scene, struct scene_layout layout) {
    scene_destroyer(scene, true);
    scene->frames = 2;
    scene->clutter = 4;
    scene_instance_of(scene, "brg_01")->part->layout = layout;
}

SEEDED_TEST(stale_block) {
    give_bridge_a_shader(scene, (struct scene_layout){12, SCENE_ROWS});
    trial_run(trial);
}

SEEDED_TEST(rows_and_columns_in_one_ship) {
    give_bridge_a_shader(scene, (struct scene_layout){16, SCENE_COLUMNS});
    trial_run(trial);
}

SEEDED_TEST(matrix_beyond_the_logged_constants) {
    give_bridge_a_shader(scene, (struct scene_layout){100, SCENE_ROWS});
    trial->worst_allowed = trial->form == SCENE_TEXT ? VERDICT_INCOMPLETE : VERDICT_RIGHT;
    trial_run(trial);
    if (trial->form == SCENE_TEXT)
        ASSERT_CONTAINS(trial->run.err, "no usable matrix");
}

SEEDED_TEST(part_scaled_to_nothing) {
    scene_destroyer(scene, true);
    const mat4 nothing = mat4_scale(0, 0, 0);
    SCENE_RULE(scene, .part = "brg_01", .change = &nothing);
    trial_run_doubtful(trial, "no usable matrix");
    ck_assert(!trial_entry(trial, "brg_01") && trial_entry(trial, "eng_01"));
}

SEEDED_TEST(flag_names_the_registers) {
    scene_destroyer(scene, true);
    scene->layout = (struct scene_layout){8, SCENE_COLUMNS};
    trial->option = "--matrix=c8..c11,columns";
    trial_run(trial);
    ASSERT_CONTAINS(trial->run.err, "c8..c11, columns");
}

SEEDED_TEST(flag_overrides_the_search) {
    scene_destroyer(scene, true);
    trial->option = "--matrix=c0..c2";
    trial_run(trial);
    ASSERT_CONTAINS(trial->run.err, "c0..c2");
    ASSERT_LACKS(trial->run.err, "c0..c3");
}

// c0..c2 hold the normal matrix, which would put every part at the origin; c20..c23 never change.
SEEDED_TEST(flag_names_the_wrong_registers) {
    scene_destroyer(scene, true);
    scene->layout.first = 12;
    trial->option = "--matrix=c0..c2";
    trial_run_doubtful(trial, "matrix");
    trial->option = "--matrix=c20..c23";
    trial_run_doubtful(trial, "matrix");
}

int main(void) {
    const TTest *const tests[] = {projections,
                                  far_from_camera_and_origin,
                                  rows_behind_a_normal_matrix,
                                  three_rows,
                                  columns,
                                  stale_block,
                                  rows_and_columns_in_one_ship,
                                  matrix_beyond_the_logged_constants,
                                  part_scaled_to_nothing,
                                  flag_names_the_registers,
                                  flag_overrides_the_search,
                                  flag_names_the_wrong_registers};
    return seeded_tests_run("scenes: the matrix", tests, COUNT_OF(tests), 1);
}
