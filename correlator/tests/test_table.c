#include <stdlib.h>

#include "correlator/table/assign.h"
#include "correlator/table/table.h"
#include "correlator/tests/harness.h"

static struct placement read_block(const char *path) {
    struct table table;
    struct error error;
    ck_assert_msg(table_read(harness_pool(), path, &table, &error), "%s", error.text);
    return table.placements.items[0];
}

static const char *write_block(const struct placement *placement, bool json) {
    const char *path = scratch_path(json ? "out.json" : "out.yaml");
    FILE *out = fopen(path, "w");
    ck_assert_ptr_nonnull(out);
    if (json)
        placements_write_json(out, placement, 1);
    else
        placement_write_yaml(out, placement);
    fclose(out);
    return path;
}

START_TEST(every_field_survives_yaml_and_json) {
    const char *text =
        "- ship: e106\n  reference: bdy_04\n  source: \"a: \\\"b\\\" # c\\n\"\n  ships_seen: 2\n"
        "  x-tool: {runs: [1, true, null, \"2\"]}\n  parts:\n"
        "    - {name: bdy_01, translation: [-264, -150.0625, 1165], basis: [[-1, 0, 0], [0, 1, 0.000002], "
        "[0, 0, 1]], "
        "mirrored: true, evidence: {validated: vertices, observations: 4, spread: 0.0003, outliers: 1}}\n"
        "    - {name: \"no\", translation: [1, 2, 3], mirrored: false, articulated: true, pivot: [1, 2, 4], "
        "axis: [0, 1, 0], slide: [0.6, 0, 0.8], note: mine}\n"
        "  missing: [\"1e3\", \"~\", \"a, b\", \"\u8266\", \"Null\", \"2024-01-02\", \"-\", \"<<\"]\n"
        "  undecided:\n    - {name: gun, reason: \"two ships\"}\n";
    struct placement placement = read_block(scratch_write("in.yaml", text));
    ck_assert(placement.entries.items[0].pose.m[1][2] == 2e-6 &&
              placement.entries.items[0].pose.m[1][3] == -150.0625);
    ck_assert_str_eq(read_text(write_block(&placement, false)), text);
    placement = read_block(write_block(&placement, true));
    ck_assert_str_eq(read_text(write_block(&placement, false)), text);
}
END_TEST

START_TEST(digits_follow_the_size_of_the_model) {
    struct entry entry = {.name = "a",
                          .pose = {{{1, -1e-9, 0, 1234.567891}, {0, 1, 0, -1e-7}, {0, 0, 0.99999999, -0.0}}},
                          .has_basis = true};
    struct placement placement = {.ship = "s", .source = "caf\xE9", .entries = {&entry, 1, 1}};
    const char *text = read_text(write_block(&placement, false));
    ASSERT_CONTAINS(text, "translation: [1234.5679, 0, 0], basis: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}");
    ASSERT_CONTAINS(text, "caf\uFFFD");
    entry.pose.m[0][3] = 0.01234567891;
    ASSERT_CONTAINS(read_text(write_block(&placement, false)), "[0.0123457, -0.0000001, 0]");
}
END_TEST

#define ENTRY(fields) "- ship: s\n  parts:\n  - {name: a, " fields "}\n"

static const char *const faults[][2] = {
    {"- ship: s\n- ship: s\n", ":2: ship 's' is in the table twice (first on line 1)"},
    {"ship: s\n", ":1: not a placement table"},
    {ENTRY("translaton: [0, 0, 0]"), ":3: unknown key 'translaton' in an entry; did you mean 'translation'?"},
    {ENTRY("translation: [1,234, 0, 0]"), "needs 3 numbers here, but has 4; a comma"},
    {ENTRY("translation: [.nan, 0, 0]"), "is not a finite number"},
    {ENTRY("translation: [0, 0, 0], axis: [0, 0, 0]"), "'axis' is not a direction"},
    {ENTRY("translation: [0, 0, 0], basis: [[1, 2, 3], [2, 4, 6], [0, 0, 1]]"), ":3: 'basis' is singular"},
    {ENTRY("translation: [0, 0, 0], basis: [[1, 0, 0], [0, 1, 0], [0, 0, 1]], mirrored: true"),
     "determinant of its basis is 1"},
};

START_TEST(refuses_faults_with_their_line) {
    struct table table;
    struct error error;
    ck_assert(!table_read(harness_pool(), scratch_write("t.yaml", faults[_i][0]), &table, &error));
    ASSERT_CONTAINS(error.text, faults[_i][1]);
}
END_TEST

START_TEST(the_bundled_table_is_marked_as_published) {
    struct placement placement = read_block("data/ship_placements.yaml");
    ck_assert_uint_eq(placement.entries.count, 7);
    for (size_t i = 0; i < placement.entries.count; i++)
        ck_assert(!placement.entries.items[i].has_basis &&
                  !strcmp(placement.entries.items[i].evidence.validated, "published"));
}
END_TEST

// By trying everything; `spare` rows may go without a column.
static double least_cost(const double *costs, size_t rows, size_t columns, unsigned taken, size_t spare) {
    if (!rows)
        return 0;
    double best = spare ? least_cost(costs + columns, rows - 1, columns, taken, spare - 1) : INFINITY;
    for (size_t j = 0; j < columns; j++)
        if (!(taken >> j & 1))
            best =
                fmin(best, costs[j] + least_cost(costs + columns, rows - 1, columns, taken | 1u << j, spare));
    return best;
}

START_TEST(assignment_equals_exhaustive_search) {
    unsigned seed = 1;
    for (size_t round = 0; round < 980; round++) {
        size_t rows = round % 7, columns = round / 7 % 7;
        double costs[36], total = 0;
        for (size_t i = 0; i < COUNT_OF(costs); i++)
            costs[i] = rand_r(&seed) % (round % 2 ? 4 : 1000);
        const size_t *chosen = assign(harness_pool(), costs, rows, columns);
        unsigned taken = 0;
        for (size_t i = 0; i < rows; i++) {
            total += chosen[i] == NONE ? 0 : costs[i * columns + chosen[i]];
            taken |= chosen[i] == NONE ? 0 : 1u << chosen[i];
        }
        ck_assert_int_eq(__builtin_popcount(taken), (int)(rows < columns ? rows : columns));
        ck_assert_double_eq(total, least_cost(costs, rows, columns, 0, rows > columns ? rows - columns : 0));
    }
}
END_TEST

int main(void) {
    const TTest *const tests[] = {every_field_survives_yaml_and_json, digits_follow_the_size_of_the_model,
                                  the_bundled_table_is_marked_as_published,
                                  assignment_equals_exhaustive_search};
    const struct loop_test loops[] = {{refuses_faults_with_their_line, COUNT_OF(faults)}};
    return harness_run_loops("table", tests, COUNT_OF(tests), loops, COUNT_OF(loops));
}
