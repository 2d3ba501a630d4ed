// A made-up ship, assembled rightly and with each mistake by the tests' own matrix code.
#include <jansson.h>

#include "correlator/tests/scene_random.h"
#include "correlator/tests/truth.h"

enum { HULL, PORT, STARBOARD, SPINE, NACELLE_L, NACELLE_R, ENGINE, GUN_L, GUN_R, INSTANCES };

static const struct {
    const char *name;
    double at[3], turn[3], scale_x; // RY RX RZ
} SHIP[INSTANCES] = {
    {"hull", {0, 0, 0}, {0, 0, 0}, 1},
    {"port", {-264, -150, 1165}, {0, 0, 0.1}, -1},
    {"starboard", {264, -150, 1165}, {0, 0, -0.1}, 1},
    {"spine", {3, -35, 1076}, {0.2, -0.3, 0.15}, 1},
    {"nacelle", {-131, -133, -132}, {0.3, 0.25, 0.5}, -1},
    {"nacelle", {131, -133, -132}, {-0.3, 0.25, -0.5}, 1},
    {"engine", {0, -49, -140}, {0, 0, 0}, 1},
    {"gun", {-95, 110, 250}, {0.9, 0.2, -0.4}, 1},
    {"gun", {90, 110, 280}, {-1.2, 0.35, 0.3}, 1},
};

struct side {
    mat4 poses[INSTANCES];
    unsigned absent; // a bit for each instance
    bool no_basis;
    const char *reference, *extra; // of the block, and of each gun
};

static mat4 pose_with(size_t i, mat4 rotation) {
    return MAT4_MUL(mat4_move(SHIP[i].at[0], SHIP[i].at[1], SHIP[i].at[2]), rotation,
                    mat4_scale(SHIP[i].scale_x, 1, 1));
}

static struct side right_side(void) {
    struct side side = {.reference = "hull", .extra = ""};
    for (size_t i = 0; i < INSTANCES; i++)
        side.poses[i] = pose_with(i, mat4_turn(SHIP[i].turn[0], SHIP[i].turn[1], SHIP[i].turn[2]));
    return side;
}

// Backwards, so that order pairs nothing.
static const char *write_side(const char *file, const struct side *side, bool backwards) {
    const char *text = FORMAT("- ship: s\n%s  parts:\n",
                              side->reference ? FORMAT("  reference: %s\n", side->reference) : "");
    for (size_t k = 0; k < INSTANCES; k++) {
        size_t i = backwards ? INSTANCES - 1 - k : k;
        const double(*m)[4] = side->poses[i].m;
        const char *basis = FORMAT(", basis: [[%f, %f, %f], [%f, %f, %f], [%f, %f, %f]]", m[0][0], m[0][1],
                                   m[0][2], m[1][0], m[1][1], m[1][2], m[2][0], m[2][1], m[2][2]);
        if (!(side->absent >> i & 1))
            text = FORMAT("%s  - {name: %s, translation: [%f, %f, %f]%s%s}\n", text, SHIP[i].name, m[0][3],
                          m[1][3], m[2][3], side->no_basis ? "" : basis, i >= GUN_L ? side->extra : "");
    }
    return scratch_write(file, text);
}

struct answer {
    int status, verified;
    const char *differences, *unverified, *mistake; // names, each after a space
    double remaining;
};

static const char *join_names(json_t *list) {
    const char *names = "";
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *item = json_array_get(list, i);
        names = FORMAT("%s %s", names,
                       json_string_value(json_is_object(item) ? json_object_get(item, "name") : item));
    }
    return names;
}

static struct answer answer_of(struct run run) {
    json_t *root = json_loads(run.out, 0, NULL), *ship = json_array_get(root, 0);
    ck_assert_msg(ship != NULL, "%s", run.err);
    const char *mistake = json_string_value(json_object_get(ship, "mistake"));
    ck_assert(json_is_string(json_object_get(ship, "diagnosis")) == (mistake != NULL));
    struct answer answer = {
        run.status,
        (int)json_integer_value(json_object_get(ship, "verified")),
        join_names(json_object_get(ship, "differences")),
        join_names(json_object_get(ship, "unverified")),
        FORMAT("%s", mistake ? mistake : ""),
        json_number_value(json_object_get(json_object_get(ship, "remaining"), "translation_error"))};
    json_decref(root);
    return answer;
}

static struct answer diff(const struct side *captured, const struct side *assembled, const char *option) {
    return answer_of(RUN("shipcap", "diff", write_side("captured.yaml", captured, false), "--static",
                         write_side("static.yaml", assembled, true), "--json", option));
}

static void move_all(struct side *side, mat4 change) {
    for (size_t i = 0; i < INSTANCES; i++)
        side->poses[i] = MAT4_MUL(change, side->poses[i]);
}

START_TEST(equal_sides_pass_in_any_frame) {
    struct side right = right_side(), other = right;
    other.reference = (const char *[]){"hull", "port", "gun", NULL}[_i];
    move_all(&other,
             (mat4[]){mat4_identity(), mat4_inverse(right.poses[PORT]), mat4_inverse(right.poses[GUN_R]),
                      MAT4_MUL(mat4_move(5, 60, 700), mat4_turn(1, 2, 3))}[_i]);
    struct answer answer = diff(&right, &other, NULL);
    ck_assert_int_eq(answer.status, 0);
    ck_assert_int_eq(answer.verified, INSTANCES - 1);
}
END_TEST

START_TEST(the_one_wrong_part_is_named_even_the_reference) {
    struct side right = right_side(), wrong = right;
    size_t i = (size_t)_i % INSTANCES;
    wrong.no_basis = _i >= INSTANCES;
    wrong.poses[i] = MAT4_MUL(mat4_move(3, 20, -7), wrong.poses[i]);
    move_all(&wrong, mat4_inverse(wrong.poses[HULL]));
    struct answer answer = diff(&right, &wrong, NULL);
    ck_assert_int_eq(answer.status, 1);
    ck_assert_str_eq(answer.differences, FORMAT(" %s", SHIP[i].name));
    ck_assert_int_eq(answer.verified, INSTANCES - 2);
    ck_assert_str_eq(answer.mistake, "");
}
END_TEST

START_TEST(tolerances_have_defaults_and_flags) {
    struct side right = right_side(), near = right;
    near.poses[SPINE].m[1][3] += 0.9;
    near.poses[ENGINE].m[0][1] += 0.019;
    ck_assert_int_eq(diff(&right, &near, NULL).status, 0);
    ck_assert_str_eq(diff(&right, &near, "--tolerance=0.5").differences, " spine");
    ck_assert_str_eq(diff(&right, &near, "--basis-tolerance=0.01").differences, " engine");
    near.poses[SPINE].m[1][3] += 0.2;
    near.poses[ENGINE].m[0][1] += 0.002;
    ck_assert_str_eq(diff(&right, &near, NULL).differences, " spine engine");
}
END_TEST

START_TEST(what_was_culled_is_unverified) {
    struct side right = right_side(), culled = right;
    culled.absent = 1 << GUN_L;
    struct answer answer = diff(&culled, &right, NULL);
    ck_assert_int_eq(answer.status, 0);
    ck_assert_str_eq(answer.unverified, " gun");
    ASSERT_CONTAINS(RUN("shipcap", "diff", scratch_path("captured.yaml"), scratch_path("static.yaml")).out,
                    "7 of 8 verified");
    ck_assert_int_eq(diff(&culled, &right, "--require-all").status, 1);
    struct side doubled = right;
    doubled.poses[GUN_L] = right.poses[GUN_R];
    ck_assert_str_eq(diff(&culled, &doubled, NULL).differences, " gun");
    culled.absent = ~1u;
    ck_assert_int_eq(diff(&culled, &right, NULL).status, 1);
}
END_TEST

START_TEST(a_turret_is_compared_by_its_pivot) {
    struct side assembled = right_side(), captured = assembled;
    captured.extra = ", articulated: true";
    captured.poses[GUN_L] = MAT4_MUL(captured.poses[GUN_L], mat4_turn(1, 0, 0));
    ck_assert_int_eq(diff(&captured, &assembled, NULL).status, 0);
    captured.poses[GUN_L].m[2][3] += 5;
    ck_assert_str_eq(diff(&captured, &assembled, NULL).differences, " gun");
}
END_TEST

START_TEST(an_undecided_part_that_the_static_side_lacks_differs) {
    const char *block = "- {ship: s, reference: a, parts: [{name: a, translation: [0, 0, 0]}, {name: b, "
                        "translation: [9, 0, 0]}]%s}\n";
    struct run run = RUN("shipcap", "diff",
                         scratch_write("a.yaml", FORMAT(block, ", undecided: [{name: gun, reason: far}]")),
                         scratch_write("b.yaml", FORMAT(block, "")), "--json");
    ck_assert_int_eq(run.status, 1);
    ck_assert_str_eq(answer_of(run).differences, " gun");
}
END_TEST

START_TEST(two_tables_are_compared_for_every_shared_ship) {
    const char *block = "- {ship: %s, reference: a, parts: [{name: a, translation: [0, 0, 0]}, {name: b, "
                        "translation: [%d, 0, 0]}]}\n";
    const char *first =
        scratch_write("a.yaml", FORMAT("%s%s", FORMAT(block, "x", 10), FORMAT(block, "y", 10)));
    const char *second = scratch_write(
        "b.yaml", FORMAT("%s%s%s", FORMAT(block, "y", 30), FORMAT(block, "z", 1), FORMAT(block, "x", 10)));
    struct run run = RUN("shipcap", "diff", first, "--static", second);
    ck_assert_int_eq(run.status, 1);
    ASSERT_CONTAINS(run.out, "PASS: 1 of 1");
    ASSERT_CONTAINS(run.out, "FAIL: 0 of 1");
    ASSERT_LACKS(run.out, "\x1B");
    ck_assert_int_eq(RUN("shipcap", "diff", first, "--static", second, "--ship", "x").status, 0);
    ck_assert_int_eq(RUN("shipcap", "diff", first, "data/ship_placements.yaml").status, 1);
}
END_TEST

// ---- Diagnoses

static const char *const PLANTED[] = {"axes",        "axes",
                                      "axes",        "shifted_channels",
                                      "euler_order", "euler_order",
                                      "degrees",     "degrees",
                                      "transposed",  "scale",
                                      "mirror",      "collapsed_twins",
                                      "offset",      "missing_instance"};

static mat4 planted_pose(size_t mistake, size_t i, mat4 pose) {
    static const mat4 swap = {{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}}};
    const double *a = SHIP[i].turn, *t = SHIP[i].at, d = 57.29577951308232;
    mat4 changed = pose;
    switch (mistake) {
    case 0:
        return MAT4_MUL(swap, pose, swap);
    case 1:
        return MAT4_MUL(mat4_scale(1, 1, -1), pose, mat4_scale(1, 1, -1));
    case 2:
        return MAT4_MUL(mat4_move(0, -2 * t[1], 0), pose);
    case 3:
        return MAT4_MUL(mat4_move(t[1], t[2], a[0]), mat4_turn(a[1], a[2], 1));
    case 4:
        return pose_with(i, MAT4_MUL(mat4_turn(0, 0, a[2]), mat4_turn(a[0], 0, 0), mat4_turn(0, a[1], 0)));
    case 5:
        return pose_with(i, mat4_turn(a[1], a[0], a[2]));
    case 6:
        return pose_with(i, mat4_turn(a[0] * d, a[1] * d, a[2] * d));
    case 7:
        return pose_with(i, mat4_turn(a[0] / d, a[1] / d, a[2] / d));
    case 8:
        for (int k = 0; k < 9; k++)
            changed.m[k / 3][k % 3] = pose.m[k % 3][k / 3];
        return changed;
    case 9:
        return MAT4_MUL(mat4_move(-0.99 * t[0], -0.99 * t[1], -0.99 * t[2]), pose);
    case 10:
        return i == PORT ? MAT4_MUL(pose, mat4_scale(-1, 1, 1)) : pose;
    case 11:
        return i == PORT || i == STARBOARD ? MAT4_MUL(mat4_move(-t[0], 0, 0), pose) : pose;
    case 12:
        return i >= NACELLE_L && i <= ENGINE ? MAT4_MUL(mat4_move(200, 49, 140), pose) : pose;
    default:
        return pose;
    }
}

START_TEST(each_planted_mistake_is_named) {
    struct side right = right_side(), wrong = right;
    size_t mistake = (size_t)_i / 2;
    for (size_t i = 0; i < INSTANCES; i++)
        wrong.poses[i] = planted_pose(mistake, i, right.poses[i]);
    wrong.absent = mistake == 13 ? 1 << GUN_R : 0;
    wrong.reference = _i % 2 ? NULL : "hull";
    struct answer answer = diff(&right, &wrong, NULL);
    ck_assert_int_eq(answer.status, 1);
    ck_assert_str_eq(answer.mistake, PLANTED[mistake]);
    ck_assert_double_lt(answer.remaining, 0.1);
}
END_TEST

START_TEST(random_damage_gets_no_diagnosis) {
    struct dice dice = {(uint64_t)_i};
    struct side right = right_side(), wrong = right;
    for (int hits = 0; hits <= _i % 6; hits++) {
        size_t i = dice_below(&dice, INSTANCES);
        wrong.poses[i] =
            MAT4_MUL(wrong.poses[i], mat4_move(4, 0, 0), dice_pose(&dice, _i % 2 ? 2 : 200, _i % 3 ? 1 : 0));
    }
    struct answer answer = diff(&right, &wrong, NULL);
    ck_assert_int_eq(answer.status, 1);
    ck_assert_str_eq(answer.mistake, "");
}
END_TEST

START_TEST(the_demos_rigs_equal_its_capture) {
    struct answer answer = answer_of(RUN("shipcap", "diff", DEMO_CAPTURE, "--ship", "demo", "--json",
                                         "--require-all", "--tolerance=0.01", "--basis-tolerance=1e-5"));
    ck_assert_int_eq(answer.status, 0);
    ck_assert_int_eq(answer.verified, 10);
}
END_TEST

// The guns hang from turned frames, so only node by node does the mistake account for them.
START_TEST(a_mistake_in_nested_rigs_is_named) {
    const char *ship =
        "ship: s\nparts: [{name: hull}, {name: gun}]\nrigs:\n- name: r\n  nodes:\n  - {name: h, part: hull}\n"
        "  - {name: m, trs: [0, 0, 100, 90, 0, 0, 1, 1, 1]}\n  - {name: g, parent: m, part: gun, trs: [0, 0, "
        "50, 0, 0, 0, 1, 1, 1]}\n";
    const char *table = "- {ship: s, reference: hull, parts: [{name: hull, translation: [0, 0, 0]}, {name: "
                        "gun, translation: [50, 0, 100]}]}\n";
    struct answer answer = answer_of(RUN("shipcap", "diff", scratch_write("table.yaml", table), "--ship",
                                         scratch_write("ship.yaml", ship), "--json"));
    ck_assert_str_eq(answer.mistake, "degrees");
}
END_TEST

START_TEST(a_ship_in_metres_is_told_that_the_tolerance_hides_a_gap) {
    const char *form =
        "- {ship: s, reference: hull, parts: [{name: hull, translation: [0, 0, 0]}, {name: gun, "
        "translation: [0, 0, %s]}]}\n";
    const char *cases[][2] = {{"10", "10.8"}, {"10", "10"}, {"1000", "1000.8"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct run run = RUN("shipcap", "diff", scratch_write("a.yaml", FORMAT(form, cases[i][0])),
                             scratch_write("b.yaml", FORMAT(form, cases[i][1])));
        ck_assert_msg((strstr(run.err, "try --tolerance 0.01") != NULL) == (i == 0), "%s", run.err);
    }
}
END_TEST

int main(void) {
    const TTest *const tests[] = {an_undecided_part_that_the_static_side_lacks_differs,
                                  tolerances_have_defaults_and_flags,
                                  what_was_culled_is_unverified,
                                  a_ship_in_metres_is_told_that_the_tolerance_hides_a_gap,
                                  a_turret_is_compared_by_its_pivot,
                                  two_tables_are_compared_for_every_shared_ship,
                                  the_demos_rigs_equal_its_capture,
                                  a_mistake_in_nested_rigs_is_named};
    const struct loop_test loops[] = {{equal_sides_pass_in_any_frame, 4},
                                      {the_one_wrong_part_is_named_even_the_reference, 2 * (size_t)INSTANCES},
                                      {each_planted_mistake_is_named, 2 * COUNT_OF(PLANTED)},
                                      {random_damage_gets_no_diagnosis, 90}};
    return harness_run_loops("diff", tests, COUNT_OF(tests), loops, COUNT_OF(loops));
}
