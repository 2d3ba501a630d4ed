// Damaged captures and interrupted bakes, as the command meets them.
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "correlator/base/platform.h"
#include "correlator/tests/truth.h"

static const char *const capture_path = "correlator/tests/fixtures/v1/capture.shipcap";
static const char *const ship_path = "correlator/tests/fixtures/v1/ship.yaml";

// The library's own tests try every length and every bit; a process for each would take minutes.
enum { SAMPLES = 40 };
enum { BAKERS = 8 };

static char *read_capture(size_t *size) {
    struct mapping file;
    struct error error;
    ck_assert_msg(file_map(capture_path, &file, &error), "%s", error.text);
    *size = file.size;
    char *bytes = memcpy(POOL_NEW(harness_pool(), char, file.size), file.bytes, file.size);
    file_unmap(&file);
    return bytes;
}

static struct run correlate_bytes(const char *bytes, size_t size) {
    return RUN("shipcap", "correlate", scratch_write_bytes("damaged.shipcap", bytes, size), "--ship",
               ship_path, "--emit");
}

static void assert_refused(struct run run) {
    ck_assert_int_eq(run.status, 2);
    ck_assert_str_eq(run.out, "");
    ASSERT_CONTAINS(run.err, "damaged.shipcap");
}

START_TEST(a_cut_capture_correlates_from_its_whole_frames) {
    size_t size, frames = 0, seen[3] = {0};
    const char *bytes = read_capture(&size);
    struct placement whole = parse_placement(correlate_bytes(bytes, size).out);
    for (size_t i = 0; i <= SAMPLES; i++) {
        struct run run = correlate_bytes(bytes, (size - 1) * i / SAMPLES);
        if (run.status != 0 && !frames) {
            assert_refused(run);
        } else {
            ASSERT_CONTAINS(run.err, "warning");
            struct placement found = parse_placement(run.out);
            assert_same_instances(&found, &whole);
            ck_assert_uint_ge(found.entries.items[1].evidence.observations, frames);
            frames = found.entries.items[1].evidence.observations;
        }
        ck_assert_uint_lt(frames, COUNT_OF(seen));
        seen[frames]++;
    }
    ck_assert(seen[0] && seen[1] && seen[2]);
}
END_TEST

START_TEST(a_flipped_bit_gives_no_placement) {
    size_t size;
    char *bytes = read_capture(&size);
    for (size_t i = 0; i <= SAMPLES; i++) {
        unsigned char *byte = (unsigned char *)bytes + (size - 1) * i / SAMPLES,
                      bit = (unsigned char)(1u << i % 8);
        *byte ^= bit;
        assert_refused(correlate_bytes(bytes, size));
        *byte ^= bit;
    }
}
END_TEST

static struct run bake(const char *table) {
    return RUN("shipcap", "correlate", capture_path, "--ship", ship_path, "--bake", table);
}

static size_t count_blocks(const char *path) {
    struct table table;
    struct error error;
    ck_assert_msg(table_read(harness_pool(), path, &table, &error), "%s", error.text);
    return table.placements.count;
}

// Past the limit on a file's size, a write fails if SIGXFSZ is ignored. Otherwise the process dies in
// mid-write.
START_TEST(a_full_disk_or_a_kill_leaves_the_table_whole) {
    enum { ROOM = 1 << 16 };
    bool killed = _i;
    const char *old = FORMAT("- ship: first\n# %0*d\n- ship: last\n", 2 * ROOM, 0);
    const char *table = scratch_write("tables/table.yaml", old);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, killed ? SIG_DFL : SIG_IGN);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){ROOM, usual.rlim_max});
    struct run run = bake(table);
    setrlimit(RLIMIT_FSIZE, &usual);
    ck_assert_int_eq(run.status, killed ? 128 + SIGXFSZ : 2);
    if (!killed)
        ASSERT_CONTAINS(run.err, "table.yaml: cannot write");
    ck_assert(!strcmp(read_text(table), old));

    ck_assert_int_eq(bake(table).status, 0);
    ck_assert_uint_eq(count_blocks(table), 3);
}
END_TEST

START_TEST(bakes_at_once_lose_no_block) {
    const char *table = scratch_write("table.yaml", "- ship: first\n");
    scratch_write("hull.obj", read_text("correlator/tests/fixtures/v1/hull.obj"));
    const char *script = "";
    for (int i = 0; i < BAKERS; i++) {
        const char *ship = scratch_write(
            FORMAT("%d.yaml", i), FORMAT("{ship: s%d, parts: [{name: hull, lods: [{mesh: hull.obj}]}]}", i));
        script = FORMAT(
            "%s\"${SHIPCAP_BUILD:-build}\"/shipcap correlate %s --ship %s --bake %s >/dev/null 2>&1 &\n",
            script, capture_path, ship, table);
    }
    ck_assert_int_eq(system(FORMAT("%swait", script)), 0);
    ck_assert_uint_eq(count_blocks(table), 1 + BAKERS);
}
END_TEST

int main(void) {
    const TTest *const tests[] = {a_cut_capture_correlates_from_its_whole_frames,
                                  a_flipped_bit_gives_no_placement, bakes_at_once_lose_no_block};
    const struct loop_test loops[] = {{a_full_disk_or_a_kill_leaves_the_table_whole, 2}};
    return harness_run_loops("faults", tests, COUNT_OF(tests), loops, COUNT_OF(loops));
}
