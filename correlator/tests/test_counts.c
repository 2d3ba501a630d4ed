// Ship files with counts only. A count is a hint: the draw must also move with the ship and touch it.
#include "correlator/tests/scene_judge.h"
#include "correlator/tests/truth.h"

enum { BRIDGE_VERTICES = 202 };

static void build_destroyer(struct scene *scene, size_t frames) {
    scene->counts_only = true;
    scene->frames = frames;
    scene->stage = 10;
    scene_destroyer(scene, true);
}

// Another shape, with the bridge's count.
static void add_lookalike(struct scene *scene, struct scene_ship *ship, mat4 place) {
    struct scene_part *part =
        scene_add_part(scene, ship, "lookalike", BRIDGE_VERTICES, (double[]){150, 120, 170}, false);
    part->unlisted = true;
    scene_add_instance(scene, ship, part, place);
}

static void add_stranger(struct scene *scene, mat4 place) {
    struct scene_ship *stranger = POOL_NEW(scene->pool, struct scene_ship, 1);
    add_lookalike(scene, stranger, mat4_identity());
    scene_add_body(scene, stranger, place);
}

static size_t count_entries(const struct placement *placement, const char *name) {
    size_t count = 0;
    for (size_t i = 0; i < placement->entries.count; i++)
        count += !strcmp(placement->entries.items[i].name, name);
    return count;
}

static const char *doubt_about(const struct placement *placement, const char *name) {
    for (size_t i = 0; i < placement->undecided.count; i++)
        if (!strcmp(placement->undecided.items[i].name, name))
            return placement->undecided.items[i].reason;
    return NULL;
}

// What --emit prints and --bake stores, which must agree. Empty after a refusal.
static struct placement emit_and_bake(const char *capture, const char *option) {
    const char *table = scratch_write("baked.yaml", "");
    struct run emitted = RUN("shipcap", "correlate", capture, "--ship=e106", "--emit", option);
    struct run baked = RUN("shipcap", "correlate", capture, "--ship=e106", "--bake", table, option);
    ck_assert_msg(emitted.status <= 1 && baked.status <= 1, "%s%s", emitted.err, baked.err);
    struct placement printed = {0}, stored = {0};
    if (*emitted.out)
        printed = parse_placement(emitted.out);
    if (*read_text(table))
        stored = parse_placement(read_text(table));
    // The reference alone says nothing.
    if (printed.entries.count > 1 || stored.entries.count > 1)
        assert_same_instances(&stored, &printed);
    return printed;
}

static void expect_no_bridge(struct trial *trial) {
    SCENE_RULE(trial->scene, .part = "brg_01");
    trial_run(trial);
    struct placement baked = emit_and_bake(trial_write(trial).captures.items[0], NULL);
    ck_assert_uint_eq(count_entries(&baked, "brg_01"), 0);
    ck_assert_uint_eq(baked.entries.count, 7);
}

SEEDED_TEST(counts_and_motion_place_the_ship) {
    build_destroyer(scene, 4);
    scene->sky_and_hud = true;
    trial_run(trial);
}

SEEDED_TEST(a_fleet_at_lower_levels) {
    build_destroyer(scene, 4);
    scene_instance_of(scene, "eng_02")->part->drawn_level = 1;
    scene_add_guns(scene, 2, 0);
    scene_add_body(scene, scene->ship, mat4_move(1300, 0, 200));
    trial_run(trial);
}

// The published translations, typed here again, with fractions that round to them.
SEEDED_TEST(the_published_e106_is_reproduced) {
    static const struct {
        const char *name;
        double at[3];
    } published[] = {{"bdy_01", {-264, -150, 1165}}, {"bdy_02", {264, -150, 1165}},
                     {"bdy_03", {0, -35, 1076}},     {"eng_01", {131, -133, -132}},
                     {"eng_02", {0, -49, -140}},     {"wep_02_01", {0, 49, 1009}}};
    build_destroyer(scene, 4);
    for (size_t i = 0; i < COUNT_OF(published); i++)
        for (int k = 0; k < 3; k++)
            scene_instance_of(scene, published[i].name)->matrix.m[k][3] =
                published[i].at[k] + dice_between(&scene->dice, -0.45, 0.45);
    SCENE_RULE(scene, .part = "brg_01");
    const char *capture = trial_write(trial).captures.items[0];
    struct run run = RUN("shipcap", "correlate", capture, "--ship=e106", "--emit");
    ck_assert_msg(run.status == 0, "%s", run.err);
    ck_assert_uint_eq(parse_placement(run.out).entries.count, 7);
    run = RUN("shipcap", "diff", "data/ship_placements.yaml", scratch_write("e106.yaml", run.out));
    ck_assert_msg(run.status == 0, "%s%s", run.out, run.err);
}

SEEDED_TEST(a_stranger_passing_through_the_bridges_place) {
    build_destroyer(scene, 4);
    add_stranger(scene, mat4_move(0, 200, 60));
    expect_no_bridge(trial);
}

SEEDED_TEST(a_stranger_holding_station_apart) {
    build_destroyer(scene, 4);
    add_stranger(scene, mat4_move(0, 900, 60));
    scene->holding_station = true;
    expect_no_bridge(trial);
}

SEEDED_TEST(a_stranger_does_not_displace_the_bridge) {
    build_destroyer(scene, 4);
    add_stranger(scene, mat4_move(0, 200, -200));
    trial_run(trial);
}

SEEDED_TEST(two_candidates_are_reported_as_two) {
    build_destroyer(scene, 4);
    add_lookalike(scene, scene->ship, mat4_move(0, 190, -250));
    trial->worst_allowed = VERDICT_INCOMPLETE;
    trial_run(trial);
    const char *messages = trial->run.err, *capture = trial_write(trial).captures.items[0];
    struct placement baked = emit_and_bake(capture, NULL);
    ck_assert_uint_eq(baked.entries.count, 7);
    ck_assert_ptr_nonnull(doubt_about(&baked, "brg_01"));

    // Each address that the report gives is a choice, and there are two.
    const char *doubt = strstr(messages, "brg_01 is undecided: 2 candidates");
    ck_assert_msg(doubt, "%s", messages);
    unsigned places = 0;
    for (const char *at = doubt; (at = strstr(at, "0x")) && at < strchr(doubt, '\n'); at++) {
        struct placement chosen = emit_and_bake(capture, FORMAT("--accept=brg_01=%.10s", at));
        ck_assert_uint_eq(count_entries(&chosen, "brg_01"), 1);
        for (size_t i = 0; i < chosen.entries.count; i++)
            if (!strcmp(chosen.entries.items[i].name, "brg_01"))
                places |= chosen.entries.items[i].pose.m[2][3] < 0 ? 1 : 2;
    }
    ck_assert_msg(places == 3, "%s", messages);
    baked = emit_and_bake(capture, "--accept=all");
    ck_assert_uint_eq(count_entries(&baked, "brg_01"), 0);
}

SEEDED_TEST(one_frame_is_unverified_until_named) {
    build_destroyer(scene, 1);
    scene->clutter = scene->stage = 0; // a prop may have a part's count, and `--accept all` cannot choose
    trial->form = trial->form == SCENE_TEXT ? SCENE_TEXT : SCENE_FIRST_HOOK;
    const char *capture = trial_write(trial).captures.items[0];
    struct run run = RUN("shipcap", "correlate", capture, "--ship=e106");
    const char *shown = FORMAT("%s%s", run.out, run.err);
    ASSERT_CONTAINS(shown, "unverified");
    for (size_t i = 0; i < scene->ship->parts.count; i++)
        ASSERT_CONTAINS(shown, scene->ship->parts.items[i]->name);
    struct placement baked = emit_and_bake(capture, NULL);
    ck_assert_uint_eq(baked.entries.count, count_entries(&baked, "bdy_04"));

    baked = parse_placement(
        RUN("shipcap", "correlate", capture, "--ship=e106", "--emit", "--accept=bdy_04", "--accept=eng_02")
            .out);
    ck_assert_uint_eq(count_entries(&baked, "eng_02"), 1);
    ck_assert_uint_eq(baked.entries.count, 2);
    ck_assert_ptr_nonnull(doubt_about(&baked, "brg_01"));
    trial->option = "--accept=all";
    trial_run(trial);
}

SEEDED_TEST(a_stranger_in_one_frame_is_not_baked) {
    build_destroyer(scene, 1);
    add_stranger(scene, mat4_move(0, 200, 60));
    SCENE_RULE(scene, .part = "brg_01");
    struct placement baked = emit_and_bake(trial_write(trial).captures.items[0], NULL);
    ck_assert_uint_eq(count_entries(&baked, "brg_01"), 0);
}

// The ship's own bridge is there, and a far prop has its count, as is likely among thousands of draws.
SEEDED_TEST(a_far_lookalike_in_one_frame_is_never_accepted) {
    build_destroyer(scene, 1);
    add_stranger(scene, mat4_move(0, 6000, 0));
    trial->option = "--accept=all";
    trial_run_doubtful(trial, "brg_01");
    SCENE_RULE(scene, .part = "brg_01");
    trial_run_doubtful(trial, "brg_01");
}

SEEDED_TEST(a_mistyped_accept_names_its_cause) {
    build_destroyer(scene, 1);
    const char *capture = trial_write(trial).captures.items[0];
    static const char *const mistakes[][2] = {{"funnel", "funnel"},
                                              {"brg_01=0x7ABC", "is not at the address that --accept names"},
                                              {"brg_01=left", "left"}};
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        struct run run =
            RUN("shipcap", "correlate", capture, "--ship=e106", "--emit", "--accept", mistakes[i][0]);
        ck_assert_msg(run.status != 0, "--accept %s was taken", mistakes[i][0]);
        ASSERT_CONTAINS(run.err, mistakes[i][1]);
    }
}

int main(void) {
    const TTest *const tests[] = {
        counts_and_motion_place_the_ship,     a_fleet_at_lower_levels,
        the_published_e106_is_reproduced,     a_stranger_passing_through_the_bridges_place,
        a_stranger_holding_station_apart,     a_stranger_does_not_displace_the_bridge,
        two_candidates_are_reported_as_two,   one_frame_is_unverified_until_named,
        a_stranger_in_one_frame_is_not_baked, a_far_lookalike_in_one_frame_is_never_accepted,
        a_mistyped_accept_names_its_cause};
    return seeded_tests_run("counts only", tests, COUNT_OF(tests), 1);
}
