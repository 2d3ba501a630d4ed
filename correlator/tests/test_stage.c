// Every container and image here is synthetic.
#include <stdlib.h>

#include "correlator/stage/disc.h"
#include "correlator/stage/xpr.h"
#include "correlator/tests/harness.h"
#include "correlator/tests/stage_writer.h"

#define INSIDE "hidden/resource3d/Stage_S01.xpr"

enum { ROOT = 33 * 2048 };

// Spelt out from the format's description, so that the writer cannot share a mistake with the reader.
static const unsigned char literal[] = "XPR2\0\0\0\x1C\0\0\0\2\0\0\0\1"
                                       "XBG7\0\0\0\x18\0\0\0\4\0\0\0\x14"
                                       "a\x83\x1B\0bodyDD";

static struct blob sample(void) {
    struct written_resource resources[] = {{.name = "e106_bdy_04", .bytes = "hull", .size = 4},
                                           {.name = "e106_bdy_04_l"},
                                           {.name = "e106_bdy_04_m"},
                                           {.name = "e106_fin_l"},
                                           {.name = "e106_skin", .tag = "TX2D"},
                                           {.name = "e_rou_e106"},
                                           {.name = "e_rou_e106_eng"},
                                           {.name = "e301_gun_m"},
                                           {.name = "f101_a: #b"},
                                           {.name = "e1060_x"},
                                           {.name = "sky"}};
    return xpr_write(harness_pool(), resources, COUNT_OF(resources), "data", 4);
}

static struct blob sample_disc(void) {
    struct written_file files[] = {{INSIDE, sample()},
                                   {"hidden/resource3d/Stage_S02.XPR", sample()},
                                   {.path = "empty/"},
                                   {.path = "default.xex"}};
    return disc_write(harness_pool(), files, COUNT_OF(files));
}

static const char *save(const char *name, struct blob blob) {
    return scratch_write_bytes(name, blob.bytes, blob.size);
}

// Exactly sized, for the sanitizers.
static unsigned char *copy_of(const unsigned char *bytes, size_t size) {
    return memcpy(pool_alloc(harness_pool(), size, 1), bytes, size);
}

static void assert_refused(struct run run, const char *message) {
    ck_assert_int_eq(run.status, 2);
    ASSERT_CONTAINS(run.err, message);
}

START_TEST(reads_a_literal_container) {
    struct stage stage = {.path = "x", .bytes = literal, .size = sizeof literal - 1};
    struct error error;
    ck_assert_msg(xpr_parse(harness_pool(), &stage, &error), "%s", error.text);
    ck_assert_uint_eq(stage.data_start, 40);
    ck_assert_uint_eq(stage.resources.count, 1);
    ck_assert_str_eq(stage.resources.items[0].name, "a\\x83\\x1B");
    ck_assert_str_eq(stage.resources.items[0].tag, "XBG7");
    for (size_t at = 0; at < stage.size; at++) {
        ck_assert_ptr_eq(stage_resource_at(&stage, at), at >= 36 && at < 40 ? stage.resources.items : NULL);
        struct stage cut = {.path = "x", .bytes = copy_of(literal, at), .size = at};
        ck_assert(!xpr_parse(harness_pool(), &cut, &error));
    }
}
END_TEST

struct damage {
    size_t at;
    unsigned char byte;
    const char *message;
};

static const struct damage container_faults[] = {
    {3, '0', "x: offset 0x0: not a container"},
    {8, 0xFF, "x: offset 0x4: cut short"},
    {12, 0xFF, "x: offset 0xC: a directory of 4278190081 resources"},
    {20, 0xFF, "ends at 0xFF000028"},
    {27, 7, "ends at 0x2B"},
    {28, 0xFF, "x: offset 0x1C: a resource's name lies at"},
    {31, 0x18, "x: offset 0x24: a resource's name does not end"},
};

START_TEST(refuses_damaged_containers) {
    unsigned char *bytes = copy_of(literal, sizeof literal - 1);
    bytes[container_faults[_i].at] = container_faults[_i].byte;
    struct stage stage = {.path = "x", .bytes = bytes, .size = sizeof literal - 1};
    struct error error;
    ck_assert(!xpr_parse(harness_pool(), &stage, &error));
    ASSERT_CONTAINS(error.text, container_faults[_i].message);
}
END_TEST

// The root's entries are default.xex, empty (at 28) and hidden (at 48).
static const struct damage disc_faults[] = {
    {0x10000, 'm', "not an Xbox disc image"},
    {0x10017, 0xFF, "offset 0x7F800010800: '/' has 2048 bytes, but the image ends"},
    {ROOT + 48, 7, "offset 0x1081C: the links of directory '/' lead to this entry twice"},
    {ROOT + 1, 0x80, "offset 0x30800: an entry runs past the end"},
    {ROOT + 48 + 11, 0xFF, "'hidden' has 4278192128 bytes"},
    {ROOT + 48 + 9, 0, "has no hidden/resource3d/*.xpr"},
};

START_TEST(refuses_damaged_images) {
    struct blob image = sample_disc();
    image.bytes[disc_faults[_i].at] = disc_faults[_i].byte;
    assert_refused(RUN("shipcap", "stage", "Stage_S01", "--game", save("a.iso", image)),
                   disc_faults[_i].message);
}
END_TEST

static void assert_opens(const char *name, const char *game) {
    struct stage stage;
    struct error error;
    struct blob expected = sample();
    ck_assert_msg(stage_open(harness_pool(), name, game, &stage, &error), "%s", error.text);
    ck_assert_str_eq(stage.name, "Stage_S01");
    ck_assert_uint_eq(stage.size, expected.size);
    ck_assert_mem_eq(stage.bytes, expected.bytes, expected.size);
    stage_close(&stage);
}

static const uint64_t partitions[] = {0, 0x0FD90000, 0x02080000, 0x18300000, 0xFB20, 0x20600};

START_TEST(finds_each_partition) {
    ck_assert(blob_save(sample_disc(), scratch_path("a.iso"), partitions[_i]));
    assert_opens("STAGE_s01", scratch_path("a.iso"));
}
END_TEST

START_TEST(reads_beyond_four_gigabytes) {
    struct written_file file = {"Stage_S01.xpr", sample()};
    struct blob image = disc_write(harness_pool(), &file, 1);
    image.bytes[ROOT + 4] = 0;
    image.bytes[ROOT + 6] = 0x30; // sector 0x300000
    const char *path = scratch_path("a.iso");
    ck_assert(blob_save(file.contents, path, 6ull << 30));
    FILE *out = fopen(path, "r+b");
    ck_assert(out && fwrite(image.bytes, image.size, 1, out) == 1 && fclose(out) == 0);
    assert_opens("Stage_S01", path);
}
END_TEST

START_TEST(lists_an_image_in_memory) {
    struct blob image = sample_disc();
    struct disc disc = {.path = "x", .bytes = image.bytes, .size = image.size};
    disc_listing root, empty;
    struct error error;
    ck_assert(disc_parse(harness_pool(), &disc, &error) &&
              disc_list(harness_pool(), &disc, &disc.root, &root, &error));
    ck_assert_uint_eq(root.count, 3);
    ck_assert_str_eq(root.items[1].name, "empty");
    ck_assert(disc_list(harness_pool(), &disc, &root.items[1], &empty, &error));
    ck_assert_uint_eq(empty.count, 0);
}
END_TEST

START_TEST(finds_stages_by_name) {
    assert_opens(save("game/HIDDEN/Resource3D/Stage_S01.XPR", sample()), NULL);
    assert_opens("stage_s01.xpr", scratch_path("game"));
    assert_opens("Stage_S01", scratch_path("game/HIDDEN/Resource3D"));
    unsetenv("SYLPHEED_ISO");
    assert_refused(RUN("shipcap", "stage", "Stage_S01"), "give --game or set SYLPHEED_ISO");
    setenv("SYLPHEED_ISO", save("a.iso", sample_disc()), 1);
    assert_opens(INSIDE, NULL);
    ck_assert_str_eq(RUN("shipcap", "stage").out, "Stage_S01\nStage_S02\n");
    assert_refused(RUN("shipcap", "stage", "Stage_S09"), "it has Stage_S01, Stage_S02");
    assert_refused(RUN("shipcap", "stage", "absent/Stage_S01.xpr"), "cannot open");
    assert_refused(RUN("shipcap", "stage", "Stage_S01", "--ship", "e107"), "its ships: e106, e301, f101");
    struct blob cut = sample_disc();
    cut.size -= 4000; // the empty folder, and most of Stage_S01
    assert_refused(RUN("shipcap", "stage", "Stage_S01", "--game", save("cut.iso", cut)), "cut short");
}
END_TEST

START_TEST(tells_a_resources_part) {
    static const struct {
        struct resource resource;
        size_t part;
    } cases[] = {{{"XBG7", .name = "e106_hull_m"}, 0},  {{"XBG7", .name = "e106_fin_l"}, 1},
                 {{"XBG7", .name = "e301_gun_l"}, 2},   {{"TX2D", .name = "e106_hull"}, NONE},
                 {{"XBG7", .name = "e105_hull"}, NONE}, {{"XBG7", .name = "hull"}, NONE}};
    struct ship ship;
    struct error error;
    const char *path =
        scratch_write("s.yaml", "{ship: e106, parts: [name: hull, name: fin_l, name: e301_gun]}");
    ck_assert(ship_open(harness_pool(), path, &ship, &error));
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ck_assert_uint_eq(resource_part(&cases[i].resource, &ship), cases[i].part);
}
END_TEST

START_TEST(lists_ships) {
    const char *path = save("Stage_S01.xpr", sample()), *out = RUN("shipcap", "stage", path).out;
    ASSERT_CONTAINS(
        out, "resources\n\ne106: 2 parts\n  bdy_04  full _m _l\n  fin     _l\n  scene graph e_rou_e106\n");
    ASSERT_CONTAINS(out, "e301 (shared gun): 1 part");
    ASSERT_CONTAINS(out, "\n\n3 other resources");
    out = RUN("shipcap", "stage", path, "--json", "--ship", "e106").out;
    ASSERT_CONTAINS(out, "\"resource\": \"e106_bdy_04_m\"");
    ASSERT_LACKS(out, "f101");
}
END_TEST

START_TEST(writes_starting_ships_and_overwrites_none) {
    const char *path = save("Stage_S01.xpr", sample()), *folder = scratch_path("ships");
    const char *edited = scratch_write("ships/f101.yaml", "mine");
    assert_refused(RUN("shipcap", "stage", path, "--write", folder), "exists with other contents");
    ck_assert_str_eq(read_text(edited), "mine");
    ck_assert_int_eq(path_kind(scratch_path("ships/e106.yaml")), PATH_ABSENT);
    remove(edited);
    ck_assert_int_eq(RUN("shipcap", "stage", path, "--write", folder).status, 0);
    struct ship ship;
    struct error error;
    ck_assert(ship_open(harness_pool(), edited, &ship, &error));
    ck_assert_str_eq(ship.parts.items[0].name, "a: #b");
    ck_assert_str_eq(ship.title, "ACROPOLIS");
    ck_assert(ship_open(harness_pool(), scratch_path("ships/e106.yaml"), &ship, &error));
    ck_assert_uint_eq(ship.parts.items[ship.reference].levels.items[0].vertices, 1633);
    ck_assert_uint_eq(ship_find_part(&ship, "fin"), 8);
}
END_TEST

static const char *const bare_ships[] = {"e105", "f101", "f105", "f106"};

START_TEST(a_ship_without_parts_is_explained) {
    unsetenv("SYLPHEED_ISO");
    const char *id = bare_ships[_i], *capture = "data/demo/capture.shipcap",
               *message = "is known yet; give --stage";
    assert_refused(RUN("shipcap", "correlate", capture, "--ship", id), message);
    assert_refused(RUN("shipcap", "assemble", "--ship", id), message);
    assert_refused(RUN("shipcap", "diff", capture, "--ship", id), message);
    assert_refused(RUN("shipcap", "export", capture, "--ship", id, "-o", scratch_path("a.glb")), message);
    const char *table =
        scratch_write("t.yaml", FORMAT("- {ship: %s, reference: a, parts: [{name: a, translation: [0, 0, "
                                       "0]}, {name: b, translation: [1, 2, 3]}]}",
                                       id));
    struct run run = RUN("shipcap", "diff", table, "--static", table, "--ship", id);
    ck_assert_msg(run.status == 0, "%s", run.err);
}
END_TEST

int main(void) {
    const TTest *const tests[] = {reads_a_literal_container,
                                  reads_beyond_four_gigabytes,
                                  lists_an_image_in_memory,
                                  finds_stages_by_name,
                                  tells_a_resources_part,
                                  lists_ships,
                                  writes_starting_ships_and_overwrites_none};
    const struct loop_test loops[] = {{refuses_damaged_containers, COUNT_OF(container_faults)},
                                      {refuses_damaged_images, COUNT_OF(disc_faults)},
                                      {finds_each_partition, COUNT_OF(partitions)},
                                      {a_ship_without_parts_is_explained, COUNT_OF(bare_ships)}};
    return harness_run_loops("stage", tests, COUNT_OF(tests), loops, COUNT_OF(loops));
}
