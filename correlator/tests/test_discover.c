// `discover` on scenes with known answers. A body is judged by its placed vertices, not by its names.
#include "correlator/ship/ship.h"
#include "correlator/tests/scene_figure.h"
#include "correlator/tests/scene_judge.h"
#include "correlator/tests/truth.h"

struct discovery {
    const char *capture, *folder, *messages;
    struct table table;
};

static struct discovery discover_in(const char *capture, const char *folder, const char *option) {
    struct run run = RUN("shipcap", "discover", capture, "--json", "--write", folder, option);
    ck_assert_msg(run.status == 0, "%s: exit %d\n%.2500s", capture, run.status, run.err);
    struct discovery found = {capture, folder, .messages = run.err};
    struct error error;
    ck_assert_msg(table_read(harness_pool(), scratch_write("bodies.json", run.out), &found.table, &error),
                  "%s", error.text);
    return found;
}

static const char *written(const struct discovery *found, size_t body, const char *file) {
    ck_assert_uint_lt(body, found->table.placements.count);
    return FORMAT("%s/%s/%s", found->folder, found->table.placements.items[body].ship, file);
}

static struct ship written_ship(const struct discovery *found) {
    struct ship ship;
    struct error error;
    ck_assert_msg(ship_open(harness_pool(), written(found, 0, "ship.yaml"), &ship, &error), "%s", error.text);
    return ship;
}

static const char *body_fault(const struct discovery *found, size_t body, const struct placement *placement,
                              const struct figure *truth) {
    struct figure figure = figure_of_files(written(found, body, "ship.yaml"), placement);
    return figure_fault(&figure, truth, NULL);
}

// Both what was printed and what was written.
static void expect_body(const struct discovery *found, size_t body, struct figure truth, size_t ships) {
    struct placement stored = parse_placement(read_text(written(found, body, "ship_placements.yaml")));
    const char *fault = body_fault(found, body, &stored, &truth);
    ck_assert_msg(!fault, "%s, body %zu: %s\n%.2500s", found->capture, body + 1, fault, found->messages);
    assert_same_instances(&found->table.placements.items[body], &stored);
    ck_assert_uint_eq(found->table.placements.items[body].ships_seen, ships);
}

static void expect_classes(const struct discovery *found, size_t count) {
    ck_assert_msg(found->table.placements.count == count, "%s: %zu classes of body, not %zu", found->capture,
                  found->table.placements.count, count);
}

// The scene's ship is the largest body.
static struct discovery expect_ships(struct trial *trial, size_t ships, size_t classes) {
    struct discovery found =
        discover_in(trial_write(trial).captures.items[0], trial_path(trial, "found"), NULL);
    expect_body(&found, 0, figure_of_scene(trial->scene, trial->scene->ship), ships);
    expect_classes(&found, classes);
    return found;
}

static void expect_taken_by_other_commands(const struct discovery *found, struct figure truth) {
    const char *ship = written(found, 0, "ship.yaml"), *table = written(found, 0, "ship_placements.yaml");
    struct run run = RUN("shipcap", "correlate", found->capture, "--ship", ship, "--emit");
    ck_assert_msg(run.status == 0, "%s", run.err);
    struct placement again = parse_placement(run.out);
    const char *fault = body_fault(found, 0, &again, &truth);
    ck_assert_msg(!fault, "%s, correlated: %s\n%.2500s", found->capture, fault, run.err);
    run = RUN("shipcap", "diff", table, scratch_write("again.yaml", run.out));
    ck_assert_msg(run.status == 0, "%s%s", run.out, run.err);
    run = RUN("shipcap", "export", "--ship", ship, "-o", scratch_path("ship.glb"));
    ck_assert_msg(run.status == 0, "%s", run.err);
    ck_assert(!strncmp(read_text(scratch_path("ship.glb")), "glTF", 4));
}

// ---- The test title

static struct figure demo_figure(void) {
    struct placement truth = title_truth();
    return figure_of_files("data/demo/ship.yaml", &truth);
}

static struct discovery discover_demo(const char *option) {
    return discover_in(DEMO_CAPTURE, scratch_path("found"), option);
}

START_TEST(the_judge_sees_small_faults) {
    struct figure truth = demo_figure(), other = demo_figure();
    for (size_t i = 0; i < other.pieces.count; i++)
        other.pieces.items[i].pose =
            MAT4_MUL(mat4_move(5, 6, 7), mat4_turn(1, 2, 3), other.pieces.items[i].pose);
    ck_assert_ptr_null(figure_fault(&other, &truth, NULL));
    other.pieces.items[other.pieces.count - 1].pose.m[0][3] += 0.02;
    ASSERT_CONTAINS(figure_fault(&other, &truth, NULL), "misplaced");
    other.pieces.count -= SCENE_LEVELS;
    other.instances--;
    ASSERT_CONTAINS(figure_fault(&other, &truth, NULL), "cover");
}
END_TEST

START_TEST(the_demo_capture_gives_the_whole_destroyer) {
    struct discovery found = discover_demo(NULL);
    struct figure figure = figure_of_files(written(&found, 0, "ship.yaml"), found.table.placements.items),
                  truth = demo_figure();
    const char *fault = figure_fault(&figure, &truth, NULL);
    ck_assert_msg(!fault, "%s", fault);
    ck_assert_str_eq(found.table.placements.items[0].ship, "demo");
    expect_taken_by_other_commands(&found, truth);
}
END_TEST

START_TEST(the_list_for_people_has_every_column) {
    struct run run = RUN("shipcap", "discover", DEMO_CAPTURE);
    ck_assert_int_eq(run.status, 0);
    static const char *const wanted[] = {"parts", "triangles", "extent", "demo", "stage", "sky", "screen"};
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        ASSERT_CONTAINS(run.out, wanted[i]);
}
END_TEST

START_TEST(an_edited_file_is_never_overwritten) {
    struct discovery found = discover_demo(NULL);
    discover_demo(NULL);
    const char *ship = written(&found, 0, "ship.yaml"), *table = written(&found, 0, "ship_placements.yaml");
    const char *mesh = written_ship(&found).parts.items[0].levels.items[0].path;
    const char *const files[] = {ship, table, mesh}, *edited = files[_i], *removed = files[(_i + 1) % 3];
    const char *text = FORMAT("%s# mine\n", read_text(edited));
    ck_assert_int_eq(rename(scratch_write("edited", text), edited), 0);
    ck_assert_int_eq(remove(removed), 0);
    struct run run = RUN("shipcap", "discover", DEMO_CAPTURE, "--write", found.folder);
    ck_assert_int_eq(run.status, 2);
    ASSERT_CONTAINS(run.err, strrchr(edited, '/') + 1);
    ck_assert(!strcmp(read_text(edited), text));
    ck_assert_msg(remove(removed) != 0, "a refused run wrote %s", removed);
}
END_TEST

// The user's assembly has its own names, its own frame, and errors as large as the real one's.
START_TEST(a_static_table_names_the_parts) {
    struct placement mine = title_truth();
    mine.ship = "mine";
    mine.reference = NULL;
    for (size_t i = 0; i < mine.entries.count; i++) {
        mine.entries.items[i].name = FORMAT("my_%s", mine.entries.items[i].name);
        mine.entries.items[i].pose.m[i % 3][3] += i % 2 ? 0.3 : -0.3;
    }
    affine frame =
        affine_from_channels((double[]){_i * 400, _i * -30, _i * 90, _i * 0.7, _i * 0.2, 0, 1, 1, 1});
    placement_transform(&mine, &frame);
    FILE *out = fopen(scratch_path("mine.yaml"), "w");
    ck_assert_ptr_nonnull(out);
    placement_write_yaml(out, &mine);
    ck_assert_int_eq(fclose(out), 0);

    struct discovery found = discover_demo(FORMAT("--static=%s", scratch_path("mine.yaml")));
    const struct placement *body = found.table.placements.items;
    ck_assert_str_eq(body->ship, "mine");
    struct figure figure = figure_of_files(written(&found, 0, "ship.yaml"), body), truth = demo_figure();
    const char **names = POOL_NEW(harness_pool(), const char *, figure.instances);
    const char *fault = figure_fault(&figure, &truth, names);
    ck_assert_msg(!fault, "%s", fault);
    for (size_t i = 0; i < figure.instances; i++)
        ck_assert_str_eq(body->entries.items[i].name, FORMAT("my_%s", names[i]));
}
END_TEST

// ---- Generated scenes

// Returns the gun.
static struct scene_part *build_gunship(struct scene *scene, double spin) {
    scene->frames = 4;
    scene->stage = 20;
    scene->sky_and_hud = true;
    scene_destroyer(scene, true);
    return scene_add_guns(scene, 2, spin);
}

static void add_wingmen(struct scene *scene) {
    scene_add_body(scene, scene->ship, MAT4_MUL(mat4_move(1200, 100, -400), mat4_turn(0.03, 0, 0)));
    scene_add_body(scene, scene->ship, mat4_move(-1200, 0, 0));
}

static void one_ship_among_stage_sky_and_hud(struct trial *trial) {
    build_gunship(trial->scene, 0);
    struct discovery found = expect_ships(trial, 1, 1);
    ck_assert_str_eq(found.table.placements.items[0].ship, "e106");
    expect_taken_by_other_commands(&found, figure_of_scene(trial->scene, trial->scene->ship));
}

static void twins_and_instances_share_a_mesh(struct trial *trial) {
    build_gunship(trial->scene, 0);
    struct discovery found = expect_ships(trial, 1, 1);
    struct ship ship = written_ship(&found);
    size_t twins = 0;
    for (size_t i = 0; i < ship.parts.count; i++)
        twins += ship.parts.items[i].geometry != i;
    ck_assert_uint_eq(twins, 1);
    ck_assert_uint_eq(ship.parts.count, trial->scene->ship->parts.count);
}

static void a_moving_fleet_is_one_class(struct trial *trial) {
    build_gunship(trial->scene, 0);
    add_wingmen(trial->scene);
    expect_ships(trial, 3, 1);
}

static void a_fleet_holding_station(struct trial *trial) {
    trial->scene->holding_station = true;
    a_moving_fleet_is_one_class(trial);
}

static void culled_sisters_add_up(struct trial *trial) {
    SCENE_RULE(trial->scene, .part = "brg_01", .bodies = 3);
    SCENE_RULE(trial->scene, .part = "eng_01", .bodies = 6);
    a_moving_fleet_is_one_class(trial);
}

static void several_passes_are_one_ship(struct trial *trial) {
    build_gunship(trial->scene, 0);
    scene_add_pass(trial->scene, SCENE_PERSPECTIVE, 1);
    scene_add_pass(trial->scene, SCENE_SHADOW, 2);
    trial->scene->sky_and_hud = false;
    expect_ships(trial, 1, 1);
}

static void try_escort(struct trial *trial, mat4 station) {
    struct scene_ship *escort = scene_escort(trial->scene, build_gunship(trial->scene, 0));
    scene_add_body(trial->scene, escort, station);
    struct discovery found = expect_ships(trial, 1, 2);
    expect_body(&found, 1, figure_of_scene(trial->scene, escort), 1);
    ASSERT_CONTAINS(found.table.placements.items[1].ship, "body_0");
}

static void an_escort_whose_box_overlaps(struct trial *trial) {
    try_escort(trial, mat4_move(400, -230, -100));
}

static void an_escort_holding_station(struct trial *trial) {
    trial->scene->holding_station = true;
    try_escort(trial, mat4_move(1100, 0, 0));
}

static void build_turning_guns(struct scene *scene) {
    build_gunship(scene, 0.06);
    for (size_t i = 0; i < scene->ship->instances.count; i++)
        memcpy(scene->ship->instances.items[i]->pivot, (double[]){8, 0, -30}, sizeof(double[3]));
}

static void guns_that_turn_off_their_origin(struct trial *trial) {
    build_turning_guns(trial->scene);
    struct discovery found = expect_ships(trial, 1, 1);
    expect_taken_by_other_commands(&found, figure_of_scene(trial->scene, trial->scene->ship));
}

static void a_fleet_with_turning_guns(struct trial *trial) {
    build_turning_guns(trial->scene);
    add_wingmen(trial->scene);
    expect_ships(trial, 3, 1);
}

static void expect_levels(struct trial *trial, size_t ships) {
    struct discovery found = expect_ships(trial, ships, 1);
    struct figure figure = figure_of_files(written(&found, 0, "ship.yaml"), found.table.placements.items);
    struct figure truth = figure_of_scene(trial->scene, trial->scene->ship);
    ck_assert_uint_eq(figure.pieces.count, truth.pieces.count);
    for (size_t i = 1; i < figure.pieces.count; i++)
        if (figure.pieces.items[i].level)
            ck_assert_uint_lt(figure.pieces.items[i].point_count, figure.pieces.items[i - 1].point_count);
    expect_taken_by_other_commands(&found, truth);
}

static void levels_of_some_parts_are_joined(struct trial *trial) {
    build_gunship(trial->scene, 0);
    SCENE_RULE(trial->scene, .part = "eng_01", .frames = 0x3, .level = 1);
    SCENE_RULE(trial->scene, .part = "gun", .frames = 0xC, .level = 2);
    expect_levels(trial, 1);
}

static void the_hull_changes_level(struct trial *trial) {
    build_gunship(trial->scene, 0);
    SCENE_RULE(trial->scene, .part = "bdy_04", .frames = 0xC, .level = 1);
    expect_levels(trial, 1);
}

static void every_part_changes_level_at_once(struct trial *trial) {
    build_gunship(trial->scene, 0);
    SCENE_RULE(trial->scene, .frames = 0xC, .level = 1);
    expect_levels(trial, 1);
}

static void a_sister_at_another_level(struct trial *trial) {
    build_gunship(trial->scene, 0);
    add_wingmen(trial->scene);
    SCENE_RULE(trial->scene, .part = "brg_01", .bodies = 2, .level = 2);
    expect_levels(trial, 3);
}

static void parts_drawn_in_several_calls(struct trial *trial) {
    trial->scene->calls = 3;
    one_ship_among_stage_sky_and_hud(trial);
}

static void parts_in_one_buffer(struct trial *trial) {
    trial->scene->one_buffer = true;
    build_gunship(trial->scene, 0);
    struct discovery found = expect_ships(trial, 1, 1);
    expect_taken_by_other_commands(&found, figure_of_scene(trial->scene, trial->scene->ship));
}

static void a_fleet_of_random_ships(struct trial *trial) {
    trial->scene->frames = 4;
    scene_random_ship(trial->scene, true);
    add_wingmen(trial->scene);
    expect_ships(trial, 3, 1);
}

static void a_small_part_under_a_chase_camera(struct trial *trial) {
    struct scene *scene = trial->scene;
    build_gunship(scene, 0);
    struct scene_part *mast = scene_add_part(scene, scene->ship, "mast", 24, (double[]){20, 20, 120}, false);
    mast->levels[0] = scene_tube(scene->pool, &scene->dice, 12, mast->levels[0]->size, false);
    scene_add_instance(scene, scene->ship, mast, mat4_move(0, 165, -300));
    scene->holding_station = scene->chased = true;
    expect_ships(trial, 1, 1);
}

// Two classes on one hull: a tower stands where the other has its bridge. Neither has both.
static void a_refit_is_not_mixed_with_its_sister(struct trial *trial) {
    struct scene *scene = trial->scene;
    build_gunship(scene, 0);
    struct scene_ship *refit = POOL_NEW(scene->pool, struct scene_ship, 1);
    for (size_t i = 0; i < scene->ship->instances.count; i++) {
        const struct scene_instance *shared = scene->ship->instances.items[i];
        if (shared != scene_instance_of(scene, "brg_01"))
            *scene_add_instance(scene, refit, shared->part, shared->matrix) = *shared;
    }
    struct scene_part *tower = scene_add_part(scene, refit, "tower", 420, (double[]){200, 60, 300}, false);
    scene_add_instance(scene, refit, tower, scene_instance_of(scene, "brg_01")->matrix);
    scene_add_body(scene, refit, mat4_move(1500, 0, 0));
    struct discovery found =
        discover_in(trial_write(trial).captures.items[0], trial_path(trial, "found"), NULL);
    expect_classes(&found, 2);
    struct figure sister = figure_of_scene(scene, scene->ship);
    size_t first = body_fault(&found, 0, found.table.placements.items, &sister) != NULL;
    expect_body(&found, first, sister, 1);
    expect_body(&found, 1 - first, figure_of_scene(scene, refit), 1);
}

#define CASE(play) \
    { #play, play }
static const struct {
    const char *name;
    void (*play)(struct trial *trial);
} CASES[] = {CASE(one_ship_among_stage_sky_and_hud),
             CASE(twins_and_instances_share_a_mesh),
             CASE(a_moving_fleet_is_one_class),
             CASE(a_fleet_holding_station),
             CASE(culled_sisters_add_up),
             CASE(several_passes_are_one_ship),
             CASE(an_escort_whose_box_overlaps),
             CASE(an_escort_holding_station),
             CASE(guns_that_turn_off_their_origin),
             CASE(a_fleet_with_turning_guns),
             CASE(levels_of_some_parts_are_joined),
             CASE(the_hull_changes_level),
             CASE(every_part_changes_level_at_once),
             CASE(a_sister_at_another_level),
             CASE(parts_drawn_in_several_calls),
             CASE(parts_in_one_buffer),
             CASE(a_fleet_of_random_ships),
             CASE(a_small_part_under_a_chase_camera),
             CASE(a_refit_is_not_mixed_with_its_sister)};

// Only a binary capture holds whole meshes, and odd trials are binary.
START_TEST(scenes) {
    size_t number = (size_t)_i % COUNT_OF(CASES), round = (size_t)_i / COUNT_OF(CASES);
    struct trial trial = trial_begin(CASES[number].name, 2 * round + 1);
    CASES[number].play(&trial);
}
END_TEST

START_TEST(a_scene_with_no_ship_has_no_body) {
    struct trial trial = trial_begin("no_ship", 1);
    build_gunship(trial.scene, 0);
    SCENE_RULE(trial.scene, .change = NULL);
    struct run run = RUN("shipcap", "discover", trial_write(&trial).captures.items[0], "--json");
    ck_assert_msg(run.status == 1, "exit %d\n%.1500s", run.status, run.out);
    ASSERT_LACKS(run.out, "translation");
}
END_TEST

int main(void) {
    const TTest *const tests[] = {the_judge_sees_small_faults, the_demo_capture_gives_the_whole_destroyer,
                                  the_list_for_people_has_every_column, a_scene_with_no_ship_has_no_body};
    const struct loop_test loops[] = {{an_edited_file_is_never_overwritten, 3},
                                      {a_static_table_names_the_parts, 2},
                                      {scenes, COUNT_OF(CASES) * trial_seed_count(2)}};
    return harness_run_loops("discover", tests, COUNT_OF(tests), loops, COUNT_OF(loops));
}
