// The limits of docs/limits.md on captures. Those on documents, rigs and meshes are tested with their
// readers.
#include <stdio.h>

#include "correlator/tests/harness.h"

static const char *const ship_path = "correlator/tests/fixtures/v1/ship.yaml";
static const char *const log_path = "correlator/tests/fixtures/v1/capture.log";

static void assert_refused(struct run run, const char *words) {
    ck_assert_int_eq(run.status, 2);
    ck_assert_str_eq(run.out, "");
    ASSERT_CONTAINS(run.err, words);
}

// The fixture's hull and a pod, as a fleet on a grid. Ships share a place once `places` are taken.
static const char *write_fleet(int ships, int places) {
    const char *hull = strstr(read_text(log_path), "DRAW"), *pod = strstr(hull + 1, "DRAW");
    const char *path = scratch_path("fleet.log");
    FILE *out = fopen(path, "w");
    ck_assert_ptr_nonnull(out);
    fputs("FRAME 0\n", out);
    for (int i = 0; i < 2 * ships; i++) {
        const char *mesh = i % 2 ? pod : hull;
        int place = i / 2 % places, x = place % 100 * 600 - i % 2 * 45, y = place / 100 * 600;
        fprintf(out, "%.*svsconst base=0: c0=(1,0,0,%d) c1=(0,2,0,%d) c2=(0,0,1.001,9008) c3=(0,0,1,9000)\n",
                (int)(strstr(mesh, "vsconst") - mesh), mesh, x, 2 * y);
    }
    ck_assert_int_eq(fclose(out), 0);
    return path;
}

START_TEST(refuses_a_mesh_in_too_many_places) {
    const char *fleet = write_fleet(10001, 10001), *words = "stands in more than 10000 places in one frame";
    struct run run = RUN("shipcap", "correlate", fleet, "--ship", ship_path);
    assert_refused(run, words);
    ASSERT_CONTAINS(run.err, "fleet.log: the mesh at 0x");
    assert_refused(RUN("shipcap", "diff", fleet, "--ship", ship_path), words);
    assert_refused(RUN("shipcap", "discover", fleet), words);
}
END_TEST

START_TEST(repeats_of_a_draw_are_one_place) {
    struct run run = RUN("shipcap", "correlate", write_fleet(10001, 50), "--ship", ship_path, "--emit");
    ck_assert_msg(run.status == 0, "%s", run.err);
    ASSERT_CONTAINS(run.out, "ships_seen: 50\n");
}
END_TEST

// The log is at the limit by itself, so the capture before it must count too.
START_TEST(refuses_too_many_draws) {
    const char *path = scratch_path("long.log");
    FILE *out = fopen(path, "w");
    ck_assert_ptr_nonnull(out);
    for (int i = 0; i < 5000000; i++)
        fputs("DRAW =\n", out);
    ck_assert_int_eq(fclose(out), 0);
    assert_refused(RUN("shipcap", "correlate", log_path, path, "--ship", ship_path),
                   "long.log: the captures come to more than 5000000 draws and frames");
}
END_TEST

START_TEST(refuses_too_many_meshes) {
    const char *path = scratch_path("varied.log");
    FILE *out = fopen(path, "w");
    ck_assert_ptr_nonnull(out);
    for (int i = 0; i < 1000000; i++)
        fprintf(out, "DRAW vcount=%d\n", i);
    ck_assert_int_eq(fclose(out), 0);
    assert_refused(RUN("shipcap", "discover", path),
                   "varied.log: the captures come to more than 1000000 distinct meshes and shaders");
}
END_TEST

int main(void) {
    const TTest *const tests[] = {refuses_a_mesh_in_too_many_places, repeats_of_a_draw_are_one_place,
                                  refuses_too_many_draws, refuses_too_many_meshes};
    return harness_run("limits", tests, COUNT_OF(tests));
}
