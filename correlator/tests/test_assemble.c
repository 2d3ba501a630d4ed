#include "correlator/tests/truth.h"

#define PARTS                                                                                    \
    "ship: s\nparts:\n- {name: hull}\n- {name: gun}\n- {name: port, lods: [{mesh: wing.obj}]}\n" \
    "- {name: starboard, twin_of: port}\nrigs:\n"

// The rigs start on line 8. The twins' mesh leans to +X.
static struct run assemble_rigs(const char *rigs) {
    scratch_write("wing.obj", "v -1 0 0\nv 5 1 0\nv 2 0 1\n");
    return RUN("shipcap", "assemble", "--ship", scratch_write("ship.yaml", FORMAT(PARTS "%s", rigs)),
               "--emit");
}

START_TEST(the_demos_rigs_give_the_titles_truth) {
    assert_prints_truth(RUN("shipcap", "assemble", "--ship", "demo", "--json"));
}
END_TEST

// Worked by hand. With right angles, Ry · Rx · Rz takes +X to +X, +Y to +Z and +Z to -Y.
static const char *const ASSEMBLIES[][2] = {
    {"{name: g, part: gun, trs: [1, 2, 3, 1.5707963268, 0, 0, 1, 1, 1]}",
     "translation: [1, 2, 3], basis: [[0, 0, 1], [0, 1, 0], [-1, 0, 0]]"},
    {"{name: g, part: gun, trs: [0, 0, 0, 1.5707963268, 1.5707963268, 1.5707963268, 2, 3, 4]}",
     "basis: [[2, 0, 0], [0, 0, -4], [0, 3, 0]]"},
    {"{name: g, part: gun, parent: p, trs: [0, 0, 5, 0, 0, 0, 1, 1, 1]}, {name: p, trs: [1, 0, 0, "
     "1.5707963268, 0, 0, 2, 2, 2]}",
     "gun, translation: [11, 0, 0]"},
    {"{name: a, part: port, trs: [-9, 0, 0, 0, 0, 0, 1, 1, 1]}",
     "port, translation: [-9, 0, 0], basis: [[-1, 0, 0], [0, 1, 0], [0, 0, 1]], mirrored: true"},
    {"{name: a, part: port, trs: [-9, 0, 0, 0, 0, 0, 1, -1, 1]}",
     "basis: [[1, 0, 0], [0, -1, 0], [0, 0, 1]], mirrored: true"},
    {"{name: a, part: starboard, trs: [9, 0, 0, 0, 0, 0, 1, 1, 1]}",
     "starboard, translation: [9, 0, 0], basis: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}"},
    {"{name: a, part: gun, trs: [-9, 0, 0, 0, 0, 0, 1, 1, 1]}",
     "gun, translation: [-9, 0, 0], basis: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}"},
};

START_TEST(nodes_are_evaluated_as_defined) {
    struct run run =
        assemble_rigs(FORMAT("- {name: root, nodes: [{name: h, part: hull}, %s]}\n", ASSEMBLIES[_i][0]));
    ck_assert_msg(run.status == 0, "%s", run.err);
    ASSERT_CONTAINS(run.out, ASSEMBLIES[_i][1]);
}
END_TEST

START_TEST(sides_are_taken_in_ship_space) {
    struct run run =
        assemble_rigs("- {name: root, nodes: [{name: h, part: hull, trs: [50, 0, 0, 0, 0, 0, 1, 1, 1]},\n"
                      "   {name: a, part: port, trs: [41, 0, 0, 0, 0, 0, 1, 1, 1]}]}\n");
    ASSERT_CONTAINS(run.out, "port, translation: [-9, 0, 0], basis: [[-1, 0, 0]");
    ASSERT_CONTAINS(run.out, "missing: [gun, starboard]");
}
END_TEST

START_TEST(twins_with_no_mesh_get_no_basis) {
    const char *ship = "ship: s\nparts: [{name: h}, {name: a}, {name: b, twin_of: a}]\n"
                       "rigs: [{name: r, nodes: [{name: h, part: h}, {name: a, part: a, trs: [-9, 0, 0, 0, "
                       "0, 0, 1, 1, 1]}]}]\n";
    struct run run = RUN("shipcap", "assemble", "--ship", scratch_write("ship.yaml", ship), "--emit");
    ASSERT_CONTAINS(run.out, "{name: a, translation: [-9, 0, 0]}");
    ASSERT_CONTAINS(run.err, "twin rule needs its mesh");
}
END_TEST

static const char *const BAD_RIGS[][2] = {
    {"- name: r\n  nodes:\n  - {name: a, parent: b}\n  - {name: b, parent: a}\n",
     ":10: the parents form a cycle"},
    {"- name: r\n  nodes:\n  - {name: a, mount: q}\n- name: q\n  nodes:\n  - {name: b, mount: r}\n",
     ":13: the mounts form a cycle"},
    {"- name: r\n  nodes:\n  - {name: a, part: hul}\n",
     ":10: part: no part is called 'hul'; did you mean 'hull'"},
    {"- name: r\n  nodes:\n  - {name: a, parent: z}\n", ":10: parent: no node of this rig is called 'z'"},
    {"- name: r\n  nodes:\n  - {name: a, mount: z}\n", ":10: mount: no rig is called 'z'"},
    {"- name: r\n  nodes:\n  - {name: a}\n  - {name: a}\n  - {name: b, parent: a}\n",
     ":12: parent: more than one node"},
    {"- name: r\n- name: r\n", ":9: rig 'r' is given twice"},
    {"- name: r\n  nodes:\n  - {name: a, trs: [1, 2, 3]}\n", ":10: "},
    {"- name: r\n  nodes:\n  - {name: a, trs: [1, 2, 3, 0, 0, 0, 1, 1, 0]}\n", ":10: trs: a scale is 0"},
    {"- name: r\n  nodes: []\n", ":8: no node of the root rig 'r' has a part"},
};

START_TEST(a_bad_rig_is_refused_with_its_line) {
    struct run run = assemble_rigs(BAD_RIGS[_i][0]);
    ck_assert_int_eq(run.status, 2);
    ASSERT_CONTAINS(run.err, FORMAT("ship.yaml%s", BAD_RIGS[_i][1]));
}
END_TEST

START_TEST(runaway_mounting_is_refused) {
    const char *rigs = "";
    for (int i = 0; i < 50; i++)
        rigs = FORMAT("%s- {name: r%d, nodes: [{name: a, mount: r%d}, {name: b, mount: r%d}]}\n", rigs, i,
                      i + 1, i + 1);
    struct run run = assemble_rigs(FORMAT("%s- {name: r50, nodes: [{name: g, part: gun}]}\n", rigs));
    ck_assert_int_eq(run.status, 2);
    ASSERT_CONTAINS(run.err, "runaway mounting");
}
END_TEST

int main(void) {
    const TTest *const tests[] = {the_demos_rigs_give_the_titles_truth, sides_are_taken_in_ship_space,
                                  twins_with_no_mesh_get_no_basis, runaway_mounting_is_refused};
    const struct loop_test loops[] = {{nodes_are_evaluated_as_defined, COUNT_OF(ASSEMBLIES)},
                                      {a_bad_rig_is_refused_with_its_line, COUNT_OF(BAD_RIGS)}};
    return harness_run_loops("assemble", tests, COUNT_OF(tests), loops, COUNT_OF(loops));
}
