// Files that users have stored must keep their meaning. Never rewrite a fixture: add a folder for a new
// version. The scene is synthetic: a hull and two pods, in two frames.
#include "correlator/ship/ship.h"
#include "correlator/tests/truth.h"

#define V1 "correlator/tests/fixtures/v1/"

static const struct {
    const char *name;
    affine pose;
} poses[] = {
    {"hull", {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}},
    {"pod_port", {{{-1, 0, 0, -45}, {0, 1, 0, 5}, {0, 0, 1, -80}}}},
    {"pod_starboard", {{{1, 0, 0, 45}, {0, 1, 0, 5}, {0, 0, 1, -80}}}},
};

static void assert_hull_and_pods(const struct placement *placement) {
    ck_assert_str_eq(placement->ship, "v1");
    ck_assert_str_eq(placement->reference, "hull");
    ck_assert_uint_ge(placement->entries.count, COUNT_OF(poses));
    for (size_t i = 0; i < COUNT_OF(poses); i++) {
        const struct entry *entry = &placement->entries.items[i];
        ck_assert_str_eq(entry->name, poses[i].name);
        for (int k = 0; k < 12; k++)
            ck_assert_double_eq_tol(entry->pose.m[k / 4][k % 4], poses[i].pose.m[k / 4][k % 4], 1e-3);
    }
}

static struct placement printed_by(struct run run) {
    ck_assert_msg(run.status == 0, "%s", run.err);
    ASSERT_LACKS(run.err, "warning");
    struct placement placement = parse_placement(run.out);
    ck_assert_uint_eq(placement.entries.count, COUNT_OF(poses));
    assert_hull_and_pods(&placement);
    return placement;
}

static const char *const ship_file = V1 "ship.yaml";
static const char *const captures[] = {V1 "capture.shipcap", V1 "capture.log"};

START_TEST(a_capture_opens_whole) {
    struct placement found =
        printed_by(RUN("shipcap", "correlate", captures[_i], "--ship", ship_file, "--emit"));
    ck_assert_uint_eq(found.entries.items[1].evidence.observations, 2);
    const char *log = RUN("shipcap", "dump", captures[_i]).out;
    ASSERT_CONTAINS(log, "vcount=8 indices=12 prim=4");
    ASSERT_CONTAINS(log, "pos: (-40.0000,-10.0000,-200.0000) (55.0000,-12.0000,-190.0000)");
    ASSERT_CONTAINS(log, "c1=(0,2,0,10)");
}
END_TEST

START_TEST(the_ship_file_opens_whole) {
    printed_by(RUN("shipcap", "assemble", "--ship", ship_file, "--emit"));
    struct ship ship;
    struct error error;
    ck_assert_msg(ship_open(harness_pool(), ship_file, &ship, &error), "%s", error.text);
    ck_assert_str_eq(ship.title, "Synthetic tug");
    ck_assert_uint_eq(ship.parts.count, 4);
    const struct part *gun = &ship.parts.items[3];
    ck_assert(gun->articulated);
    ck_assert_uint_eq(gun->count, 2);
    ck_assert_uint_eq(gun->levels.count, 2);
    ck_assert_uint_eq(gun->levels.items[1].vertices, 33);
}
END_TEST

static bool is_at(vec3 got, double x, double y, double z) {
    return got.v[0] == x && got.v[1] == y && got.v[2] == z;
}

static const char *const tables[] = {V1 "table.yaml", V1 "table.json"};

START_TEST(a_table_opens_whole) {
    struct placement block = parse_placement(read_text(tables[_i]));
    assert_hull_and_pods(&block);
    ck_assert_str_eq(block.source, "synthetic");
    ck_assert_uint_eq(block.ships_seen, 2);
    ck_assert_uint_eq(block.entries.count, 5);
    const struct evidence *seen = &block.entries.items[1].evidence;
    ck_assert_str_eq(seen->validated, "vertices");
    ck_assert(seen->observations == 4 && seen->spread == 0.25 && seen->outliers == 1);
    const struct entry *gun = &block.entries.items[3], *door = &block.entries.items[4];
    ck_assert(gun->articulated && gun->pose.m[0][2] == 1 && gun->pose.m[2][0] == -1);
    ck_assert(is_at(gun->pivot, 0, 30, 95) && is_at(gun->axis, 0, 1, 0));
    ck_assert(!door->has_basis && is_at(affine_translation(&door->pose), 7, 8, 9) &&
              is_at(door->slide, 0, 0, 1));
    ck_assert(block.missing.count == 1 && block.undecided.count == 1);
    ck_assert_str_eq(block.missing.items[0], "mast");
    ck_assert_str_eq(block.undecided.items[0].reason, "two ships could own it");
}
END_TEST

int main(void) {
    const TTest *const tests[] = {the_ship_file_opens_whole};
    const struct loop_test loops[] = {{a_capture_opens_whole, COUNT_OF(captures)},
                                      {a_table_opens_whole, COUNT_OF(tables)}};
    return harness_run_loops("fixtures", tests, COUNT_OF(tests), loops, COUNT_OF(loops));
}
