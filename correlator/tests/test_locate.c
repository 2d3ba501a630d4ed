// `shipcap locate` on synthetic containers.
#include <jansson.h>
#include <math.h>

#include "correlator/tests/harness.h"
#include "correlator/tests/stage_filler.h"

#define PUBLISHED "data/ship_placements.yaml"
#define PI 3.14159265358979323846

enum { PARTS = 7, FIRST_NODE = 0x104, NODE_SIZE = 0x400, SMALL = 2000000 };

// Each rounds to the published table's entry.
static const struct {
    const char *name;
    double at[3], yaw;
} parts[PARTS] = {{"bdy_04", {0, 0, 0}, 0},
                  {"bdy_01", {-264.21, -150.37, 1164.82}, 0},
                  {"bdy_02", {264.21, -150.37, 1164.82}, 0},
                  {"bdy_03", {0, -35.12, 1075.66}, 0},
                  {"eng_01", {131.4, -132.73, -131.9}, 0.3},
                  {"eng_02", {0, -49.31, -140.25}, 0},
                  {"wep_02_01", {0, 48.8, 1009.13}, 0}};

static const char *captured_table(void) {
    const char *text = "- ship: e106\n  reference: bdy_04\n  parts:\n";
    for (size_t p = 0; p < PARTS; p++) {
        double c = cos(parts[p].yaw), s = sin(parts[p].yaw), mirror = p == 2 ? -1 : 1;
        text = FORMAT(
            "%s    - {name: %s, translation: [%f, %f, %f], basis: [[%f, 0, %f], [0, 1, 0], [%f, 0, %f]]}\n",
            text, parts[p].name, parts[p].at[0] + 0.001, parts[p].at[1], parts[p].at[2] - 0.001, mirror * c,
            s, -s, c);
    }
    return scratch_write("table.yaml", text);
}

static const struct plan {
    size_t width, stride, filler_size;
    const char *frame, *angles; // as expected; the angles are eng_01's
    double origin[3], origin_yaw, wrong_yaw;
    bool published, other_solution, chain;
} plans[] = {
    {4, 0x48, 100000000, "bdy_04", .angles = "radians"},
    {4, 0x48, 100000000, "bdy_04", "unknown", .published = true},
    {8, 0x48, SMALL, "bdy_04", "radians", .other_solution = true},
    {4, 4, SMALL, "bdy_04", .angles = "degrees"},
    {8, 8, SMALL, "bdy_04", .angles = "radians"},
    {4, 0x48, SMALL, "bdy_03", "radians", .origin = {0, -35.12, 1075.66}},
    {4, 0x48, SMALL, "eng_01", "zero", .origin = {131.4, -132.73, -131.9}, .origin_yaw = 0.3},
    {4, 0x48, SMALL, "an origin at (0, 77.700, 512.29", "radians", .origin = {0, 77.7, 512.3}},
    {4, 0x48, SMALL, "each part's own parent", "radians", .chain = true},
};

static void plant(const struct plan *plan, size_t p, unsigned char *node) {
    static const size_t chain_parents[PARTS] = {0, 3, 3, 0, 5, 0, 1};
    const double *from = plan->chain ? parts[chain_parents[p]].at : plan->origin, *at = parts[p].at;
    double c = cos(plan->origin_yaw), s = sin(plan->origin_yaw), x = at[0] - from[0], z = at[2] - from[2];
    double yaw = (parts[p].yaw + plan->wrong_yaw - plan->origin_yaw) *
                 (strcmp(plan->angles, "degrees") ? 1 : 180 / PI);
    double half = plan->other_solution ? PI : 0;
    const double channels[9] = {
        c * x - s * z, at[1] - from[1], s * x + c * z, yaw + 3 * half, half, -half, 1, 1, 1};
    for (size_t i = 0; i < 9; i++)
        number_put(node + i * plan->stride, plan->width, channels[i]);
}

static const char *write_stage(const struct plan *plan, enum filler kind, size_t size, uint64_t seed) {
    struct pool *pool = pool_create();
    struct blob filler = filler_make(pool, kind, size, seed), graph = filler_make(pool, kind, 0x4000, ~seed);
    for (size_t p = 0; plan && p < PARTS; p++)
        plant(plan, p, graph.bytes + FIRST_NODE + p * NODE_SIZE);
    struct written_resource resources[] = {{"other", filler.bytes, .size = size / 2},
                                           {"e_rou_e106", graph.bytes, .size = graph.size}};
    const char *path = scratch_path("stage.xpr");
    ck_assert(blob_save(xpr_write(pool, resources, 2, filler.bytes + size / 2, size / 2), path, 0));
    pool_destroy(pool);
    return path;
}

static const char *text_of(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

START_TEST(finds_what_is_planted) {
    const struct plan *plan = &plans[_i];
    struct run run =
        RUN("shipcap", "locate", plan->published ? PUBLISHED : captured_table(), "--ship", "e106", "--json",
            "--stage", write_stage(plan, FILLER_UNIFORM, plan->filler_size, 1));
    ck_assert_msg(run.status == 0, "%s", run.err);
    json_t *root = json_loads(run.out, 0, NULL), *best = json_array_get(json_object_get(root, "patterns"), 0);
    ck_assert_str_eq(text_of(best, "type"), plan->width == 4 ? "float" : "double");
    ck_assert_str_eq(text_of(best, "stride"), FORMAT("0x%zX", plan->stride));
    ASSERT_CONTAINS(text_of(best, "frame"), plan->frame);
    const json_t *hits = json_object_get(best, "parts");
    ck_assert_uint_ge(json_array_size(hits), PARTS - 1);
    for (size_t i = 0, p = 0; i < json_array_size(hits); i++) {
        const json_t *hit = json_array_get(hits, i);
        while (p < PARTS - 1 && strcmp(parts[p].name, text_of(hit, "name")) != 0)
            p++;
        ck_assert_str_eq(text_of(hit, "resource"), "e_rou_e106");
        ck_assert_str_eq(text_of(hit, "offset"), FORMAT("0x%zX", FIRST_NODE + p * NODE_SIZE));
        if (p == 4)
            ck_assert_str_eq(text_of(hit, "angles"), plan->angles);
        ck_assert_str_ne(text_of(hit, "angles"), "differ");
    }
    json_decref(root);
}
END_TEST

// Wide tolerances make chance hits plentiful.
START_TEST(believes_nothing_where_nothing_is_planted) {
    const char *stage = write_stage(NULL, (enum filler)_i, SMALL, 2);
    static const char *const tolerances[] = {"0.5", "3", "10"};
    for (size_t i = 0; i < COUNT_OF(tolerances); i++) {
        struct run run = RUN("shipcap", "locate", PUBLISHED, "--ship", "e106", "--stage", stage,
                             "--tolerance", tolerances[i]);
        ck_assert_int_eq(run.status, 1);
        ASSERT_LACKS(run.out, "found:");
        ASSERT_CONTAINS(run.err, "no pattern stands out from chance");
    }
}
END_TEST

START_TEST(prints_a_table_for_people) {
    struct run run = RUN("shipcap", "locate", captured_table(), "--ship", "e106", "--stage",
                         write_stage(plans, FILLER_ZEROS, 64, 1));
    ck_assert_int_eq(run.status, 0);
    ASSERT_CONTAINS(run.out,
                    "found: floats, stride 0x48, relative to bdy_04: 6 of 7 parts, 5 of them telling");
    ASSERT_CONTAINS(run.out, "0x1104");
}
END_TEST

START_TEST(finds_tracks_among_any_filler) {
    struct run run = RUN("shipcap", "locate", PUBLISHED, "--ship", "e106", "--stage",
                         write_stage(plans, (enum filler)_i, SMALL, 3));
    ck_assert_int_eq(run.status, 0);
    ASSERT_CONTAINS(run.out, "tried\n\nfound: floats, stride 0x48, relative to bdy_04: 6 of 7 parts");
}
END_TEST

START_TEST(says_when_the_angles_do_not_follow) {
    const struct plan tilted = {4, 0x48, .angles = "differ", .wrong_yaw = 0.01};
    struct run run = RUN("shipcap", "locate", captured_table(), "--ship", "e106", "--stage",
                         write_stage(&tilted, FILLER_ZEROS, 64, 1));
    ASSERT_CONTAINS(run.out, "differ");
    ASSERT_LACKS(run.out, "radians");
}
END_TEST

int main(void) {
    const TTest *const tests[] = {prints_a_table_for_people, says_when_the_angles_do_not_follow};
    const struct loop_test loops[] = {{finds_what_is_planted, COUNT_OF(plans)},
                                      {finds_tracks_among_any_filler, FILLER_COUNT},
                                      {believes_nothing_where_nothing_is_planted, FILLER_COUNT}};
    return harness_run_loops("locate", tests, COUNT_OF(tests), loops, COUNT_OF(loops));
}
