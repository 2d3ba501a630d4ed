#include <stdlib.h>

#include "correlator/ship/ship.h"
#include "correlator/tests/harness.h"

static struct ship open_ship(const char *name) {
    struct ship ship;
    struct error error;
    ck_assert_msg(ship_open(harness_pool(), name, &ship, &error), "%s", error.text);
    return ship;
}

START_TEST(reads_every_field) {
    struct ship ship = open_ship(scratch_write(
        "s/ship.yaml",
        "ship: e1\ntitle: \u99C6\u9010\u8266\nstage: S01\nreference: e1_hull\nx-tool: {a: 1}\nrigs: "
        "[]\nparts:\n"
        "  - {name: third, twin_of: second}\n"
        "  - {name: hull, note: big, lods: [{vertices: '1 633', mesh: 'm\\h.obj'}, {vertices: 7.0}]}\n"
        "  - {name: second, twin_of: e1_hull}\n"
        "  - {name: 007, count: 2, articulated: Yes}\n"));
    const struct part *parts = ship.parts.items;
    ck_assert_str_eq(FORMAT("%s %s %s %s", ship.id, ship.title, ship.stage, parts[3].name),
                     "e1 \u99C6\u9010\u8266 S01 007");
    ck_assert_uint_eq(ship.reference, 1);
    ck_assert(parts[0].geometry == 1 && parts[2].geometry == 1 && ship_twin_count(&ship, 1) == 3);
    ck_assert(parts[1].levels.items[0].vertices == 1633 && parts[1].levels.items[1].vertices == 7);
    ck_assert_str_eq(parts[1].levels.items[0].path, scratch_path("s/m/h.obj"));
    ck_assert(parts[3].count == 2 && parts[3].articulated && !parts[3].levels.count && parts[3].line == 11);
}
END_TEST

static const struct {
    const char *parts, *message;
} faults[] = {
    {"- {name: a, lod: []}", ":3: unknown key 'lod' in a part; did you mean 'lods'?"},
    {"- {name: a}\n- {name: e1_a}", ":4: part 'e1_a' is given twice (first on line 3)"},
    {"- {name: hull}\nreference: hlul", ":4: reference: no part is called 'hlul'; did you mean 'hull'?"},
    {"- {name: a, twin_of: b}\n- {name: b, twin_of: a}", ":4: 'b' is, in the end, a twin of itself"},
    {"- {name: a}\n- {name: b, twin_of: a, lods: [{vertices: 1}]}", ":4: 'b' has both"},
    {"- {name: a, lods: [{vertices: 1,633}]}", ":3: '1,633' is ambiguous"},
    {"- {name: a, lods: [{vertices: 1.000}]}", ":3: vertices: '1.000' is ambiguous"},
    {"- {name: a, lods: [{vertices: 2.5}]}", "is not a whole number"},
    {"- {name: a, lods: [{}]}", "a level needs"},
    {"- {name: a, count: 0}", "'count' must be from 1"},
    {"- {name: a, articulated: maybe}", "must be true or false"},
    {"- {name: \"a\\e[2J\"}", "control character"},
    {"- {count: 1}", ":3: a part needs 'name:'"},
};

START_TEST(refuses_faults_with_their_line) {
    const char *path = scratch_write("ship.yaml", FORMAT("ship: e1\nparts:\n%s\n", faults[_i].parts));
    struct ship ship;
    struct error error;
    ck_assert(!ship_open(harness_pool(), path, &ship, &error));
    ck_assert_int_eq(error.status, STATUS_BAD_INPUT);
    ASSERT_CONTAINS(error.text, faults[_i].message);
}
END_TEST

START_TEST(finds_bundled_ships_and_their_parts) {
    struct ship ship = open_ship("e106");
    struct error error;
    size_t part;
    ck_assert_uint_eq(ship.parts.count, 8);
    ck_assert_uint_eq(ship.parts.items[ship.reference].levels.items[0].vertices, 1633);
    ck_assert(ship_choose_part(&ship, "e106_wep", &part, &error));
    ck_assert_str_eq(ship.parts.items[part].name, "wep_02_01");
    ck_assert(!ship_choose_part(&ship, "eng", &part, &error));
    ASSERT_CONTAINS(error.text, "fits several parts: eng_01, eng_02");
    ck_assert(!ship_open(harness_pool(), "e160", &ship, &error));
    ASSERT_CONTAINS(error.text, "did you mean 'e106'?");
}
END_TEST

START_TEST(takes_a_folder_for_a_ship_file) {
    scratch_write("m/s_a_l.obj", "v 3 0 0\n");
    scratch_write("m/s_a.OBJ", "v 1 0 0\nv 0 1 0\n");
    scratch_write("m/s_a_m.obj", "v 2 0 0\n");
    scratch_write("m/s_b.obj", "v 0 1 0\nv 1 -0 0\nv 1 0 0\n");
    scratch_write("m/s_c.obj", "v -1 0 0\nv 0 1 0\n");
    scratch_write("m/s_c.mtl", "");
    scratch_write("m/e301_gun.obj", "v 9 9 9\n");
    struct ship ship;
    struct error error;
    ck_assert_msg(ship_from_meshes(harness_pool(), "s", scratch_path("m"), &ship, &error), "%s", error.text);
    const struct part *parts = ship.parts.items;
    ck_assert(ship.parts.count == 3 && ship.reference == 0 && parts[0].levels.count == 3);
    for (int i = 0; i < 3; i++)
        ck_assert_float_eq(parts[0].levels.items[i].mesh.points[0][0], (float)i + 1);
    ck_assert(parts[1].geometry == 0 && !parts[1].levels.count && parts[2].geometry == 2);
    ck_assert_str_eq(parts[1].name, "b");
    scratch_write("m/s_c.ply", "");
    ck_assert(!ship_from_meshes(harness_pool(), "s", scratch_path("m"), &ship, &error));
    ASSERT_CONTAINS(error.text, "s_c.ply are the same part and level");
    ck_assert(!ship_from_meshes(harness_pool(), "t", scratch_path("m"), &ship, &error));
    ASSERT_CONTAINS(error.text, "no mesh file is named t_PART.obj");
}
END_TEST

START_TEST(a_folder_gains_from_the_bundled_ship) {
    scratch_write("m/e106_bdy_01.obj", "v 1 0 0\n");
    scratch_write("m/e106_bdy_04.obj", "v 2 0 0\n");
    struct ship ship;
    struct error error;
    ck_assert_msg(ship_from_meshes(harness_pool(), "e106", scratch_path("m"), &ship, &error), "%s",
                  error.text);
    ck_assert_str_eq(ship.parts.items[ship.reference].name, "bdy_04");
    ck_assert_uint_eq(ship.parts.items[ship.reference].levels.items[0].vertices, 1633);
    ck_assert_uint_eq(ship.parts.items[ship_find_part(&ship, "bdy_02")].geometry,
                      ship_find_part(&ship, "bdy_01"));
}
END_TEST

int main(void) {
    setenv("SHIPCAP_DATA", "data", 1); // the build folder may lie outside the checkout
    const TTest *const tests[] = {reads_every_field, finds_bundled_ships_and_their_parts,
                                  takes_a_folder_for_a_ship_file, a_folder_gains_from_the_bundled_ship};
    const struct loop_test loops[] = {{refuses_faults_with_their_line, COUNT_OF(faults)}};
    return harness_run_loops("ship", tests, COUNT_OF(tests), loops, COUNT_OF(loops));
}
