// Every shape of vertex shader in the test title gives the same ship.
#include "correlator/tests/truth.h"

static const char *const AFFINE[] = {"rows",   "columns", "swizzled", "separate",
                                     "packed", "defined", "branch",   "position-last"};

static struct run correlate(const char *shader, const char *frame) {
    struct run title =
        RUN("shipcap-title", "--shader", shader, "--capture", scratch_path(frame), "--frame", frame);
    ck_assert_msg(title.status == 0, "%s", title.err);
    const char *capture = scratch_path(FORMAT("%s/xenia_ship_capture_0001.shipcap", frame));
    return RUN("shipcap", "correlate", capture, "--ship", "demo", "--json");
}

START_TEST(a_near_ship_gives_the_truth) {
    assert_prints_truth(correlate(AFFINE[_i], "0"));
}
END_TEST

START_TEST(a_far_ship_gives_the_truth) {
    assert_prints_truth(correlate(AFFINE[_i], "380"));
}
END_TEST

START_TEST(a_skinned_bridge_is_reported_and_not_placed) {
    struct placement wanted = title_truth();
    size_t kept = 0;
    for (size_t i = 0; i < wanted.entries.count; i++)
        if (strcmp(wanted.entries.items[i].name, "brg_01") != 0)
            wanted.entries.items[kept++] = wanted.entries.items[i];
    wanted.entries.count = kept;

    struct run run = correlate("skinned", "0");
    struct placement got = parse_placement(run.out);
    assert_same_instances(&got, &wanted);
    ck_assert_uint_eq(got.undecided.count, 1);
    ck_assert_str_eq(got.undecided.items[0].name, "brg_01");
    ASSERT_CONTAINS(got.undecided.items[0].reason, "shader");

    ck_assert_int_eq(RUN("shipcap-title", "--shader", "skinned", "--truth", scratch_path("less.json")).status,
                     0);
    struct placement stated = parse_placement(read_text(scratch_path("less.json")));
    assert_same_instances(&stated, &wanted);
}
END_TEST

START_TEST(no_variant_is_left_out) {
    const char *list = RUN("shipcap-title", "--list-shaders").out;
    size_t lines = 0;
    for (const char *c = list; *c; c++)
        lines += *c == '\n';
    ck_assert_uint_eq(lines, COUNT_OF(AFFINE) + 1);
}
END_TEST

int main(void) {
    const TTest *const tests[] = {a_skinned_bridge_is_reported_and_not_placed, no_variant_is_left_out};
    const struct loop_test loops[] = {{a_near_ship_gives_the_truth, COUNT_OF(AFFINE)},
                                      {a_far_ship_gives_the_truth, COUNT_OF(AFFINE)}};
    return harness_run_loops("variants", tests, COUNT_OF(tests), loops, COUNT_OF(loops));
}
