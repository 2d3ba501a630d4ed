#include "correlator/tests/truth.h"

struct placement parse_placement(const char *text) {
    struct table table;
    struct error error;
    ck_assert_msg(table_read(harness_pool(), scratch_write("parsed.yaml", text), &table, &error), "%s",
                  error.text);
    ck_assert_uint_ge(table.placements.count, 1);
    return table.placements.items[0];
}

struct placement title_truth(void) {
    ck_assert_int_eq(RUN("shipcap-title", "--truth", scratch_path("truth.json")).status, 0);
    struct placement truth = parse_placement(read_text(scratch_path("truth.json")));
    ck_assert_uint_ge(truth.entries.count, 11);
    return truth;
}

static bool is_same_instance(const struct entry *a, const struct entry *b) {
    for (int i = 0; i < 12; i++)
        if (!(fabs(a->pose.m[i / 4][i % 4] - b->pose.m[i / 4][i % 4]) <= (i % 4 == 3 ? 0.01 : 1e-5)))
            return false;
    return !strcmp(a->name, b->name) && a->articulated == b->articulated;
}

void assert_same_instances(const struct placement *got, const struct placement *wanted) {
    ck_assert_uint_eq(got->entries.count, wanted->entries.count);
    for (size_t w = 0; w < wanted->entries.count; w++) {
        size_t found = 0;
        for (size_t g = 0; g < got->entries.count; g++)
            found += is_same_instance(&got->entries.items[g], &wanted->entries.items[w]);
        ck_assert_msg(found == 1, "%s is in its place %zu times", wanted->entries.items[w].name, found);
    }
}

void assert_prints_truth(struct run run) {
    ck_assert_msg(run.status == 0, "%s", run.err);
    struct placement got = parse_placement(run.out), truth = title_truth();
    assert_same_instances(&got, &truth);
}
