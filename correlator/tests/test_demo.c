// The main job on the test title: the capture that a real Xenia wrote, and a fresh one through the hook.
#include "correlator/tests/truth.h"

START_TEST(the_stored_capture_gives_the_truth) {
    assert_prints_truth(RUN("shipcap", "correlate", DEMO_CAPTURE, "--ship", "demo", "--emit"));
    assert_prints_truth(RUN("shipcap", "correlate", "--json", "--ship", "data/demo/ship.yaml", DEMO_CAPTURE));
}
END_TEST

START_TEST(a_fresh_capture_and_its_log_give_the_truth) {
    ck_assert_int_eq(RUN("shipcap-title", "--capture", scratch_path("")).status, 0);
    const char *capture = scratch_path("xenia_ship_capture_0001.shipcap"),
               *log = scratch_path("xenia_ship_capture_0001.log");
    assert_prints_truth(RUN("shipcap", "correlate", capture, "--ship", "demo", "--json"));
    assert_prints_truth(RUN("shipcap", "correlate", log, "--ship", "demo", "--json"));
    assert_prints_truth(RUN("shipcap", "correlate", log, capture, "--ship", "demo", "--json"));

    const char *first_frame = read_text(log), *all = RUN("shipcap", "dump", capture).out;
    ck_assert(!strncmp(all, first_frame, strlen(first_frame)));
    ck_assert(!strncmp(all + strlen(first_frame), "FRAME 1\n", 8));
    ck_assert(!strcmp(RUN("shipcap", "dump", scratch_write("all.log", all)).out, all));
}
END_TEST

START_TEST(the_table_for_people_has_every_column) {
    const char *out = RUN("shipcap", "correlate", DEMO_CAPTURE, "--ship", "demo").out;
    static const char *const wanted[] = {
        "instance", "mirror", "level", "evidence", "vertices, 4 observations", "Missing: none", "Extent: 87"};
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        ASSERT_CONTAINS(out, wanted[i]);
}
END_TEST

START_TEST(one_capture_twice_is_no_more_evidence) {
    const char *out = RUN("shipcap", "correlate", DEMO_CAPTURE, DEMO_CAPTURE, "--ship", "demo", "--emit").out;
    ck_assert_str_eq(out, RUN("shipcap", "correlate", DEMO_CAPTURE, "--ship", "demo", "--emit").out);
    ASSERT_CONTAINS(out, "observations: 4");
}
END_TEST

START_TEST(baking_leaves_the_other_ships_alone) {
    const char *table = scratch_write("table.yaml", "# mine\n- {ship: x, parts: []}\n");
    ck_assert_int_eq(RUN("shipcap", "correlate", DEMO_CAPTURE, "--ship", "demo", "--bake", table).status, 0);
    ASSERT_CONTAINS(read_text(table), "# mine\n- {ship: x, parts: []}\n");
    assert_prints_truth((struct run){0, strstr(read_text(table), "- ship: demo"), ""});
}
END_TEST

START_TEST(another_ship_is_not_found) {
    struct run run = RUN("shipcap", "correlate", DEMO_CAPTURE, "--ship", "e106", "--emit");
    ck_assert_int_eq(run.status, 1);
    ck_assert_str_eq(run.out, "");
    ASSERT_CONTAINS(run.err, "ship e106 not found");
}
END_TEST

static const char *const MISUSE[][4] = {
    {"--ship", NULL, NULL, "--ship needs a value"},
    {"--ship", "--emit", NULL, "--ship needs a value"},
    {"--emit", NULL, NULL, "name the ship"},
    {"--ship=demo", "--emit", "--json", "not both"},
    {"--ship=demo", "--ship=e106", NULL, "given twice"},
    {"--ship=demo", "--replace", NULL, "goes with --bake"},
    {"--ship=demo", "--summary", NULL, "no option --summary"},
    {"--ship=demo", "-x", NULL, "no option -x"},
    {"--ship=demo", "--ref=bdy", NULL, "bdy_03"},
    {"--ship=demo", "--matrix=c0..c7", NULL, "three or four registers"},
    {"--ship=demo", "--reach=1,5", NULL, "a number above 0"},
    {"--ship=demo", "no\x1B[2Jfile", NULL, "no\\x1B[2Jfile"},
};

START_TEST(bad_usage_names_its_cause) {
    struct run run = RUN("shipcap", "correlate", DEMO_CAPTURE, MISUSE[_i][0], MISUSE[_i][1], MISUSE[_i][2]);
    ck_assert_int_eq(run.status, 2);
    ck_assert_str_eq(run.out, "");
    ASSERT_CONTAINS(run.err, MISUSE[_i][3]);
}
END_TEST

int main(void) {
    const TTest *const tests[] = {
        the_stored_capture_gives_the_truth,    a_fresh_capture_and_its_log_give_the_truth,
        the_table_for_people_has_every_column, one_capture_twice_is_no_more_evidence,
        baking_leaves_the_other_ships_alone,   another_ship_is_not_found};
    const struct loop_test loops[] = {{bad_usage_names_its_cause, COUNT_OF(MISUSE)}};
    return harness_run_loops("demo", tests, COUNT_OF(tests), loops, COUNT_OF(loops));
}
