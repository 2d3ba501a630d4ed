#include "tools/title/blob.h"
#include "tools/title/tests/suites.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/wait.h>

static const struct {
    size_t index;
    const char *name;
    double translation[3], basis[3][3];
    bool mirrored;
} EXPECTED[] = {
    // From the closed form of Ry * Rx * Rz, and the nodes' channels.
    {1,
     "bdy_01",
     {-265, -150, 1165},
     {{-0.9950042, -0.0998334, 0}, {-0.0998334, 0.9950042, 0}, {0, 0, 1}},
     true},
    {2,
     "bdy_02",
     {265, -150, 1165},
     {{0.9950042, 0.0998334, 0}, {-0.0998334, 0.9950042, 0}, {0, 0, 1}},
     false},
    {4,
     "eng_01",
     {-200, -120, -130},
     {{-0.8937783, -0.4372854, 0.0997087},
      {-0.4344219, 0.8993218, 0.0499792},
      {0.1115253, -0.0013547, 0.9937607}},
     true},
    {10,
     "e301_gun",
     {120, 75, 520},
     {{0.6828190, 0.1986693, 0.7030567},
      {-0.1023884, 0.9788417, -0.1771594},
      {-0.7233774, 0.0489829, 0.6887131}},
     false},
};

// The commands run in a shell, where $OUT is an empty folder.
#define TITLE "\"${SHIPCAP_BUILD:-build}/shipcap-title\" "

static int run(const char *command) {
    int status = system(command);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static void make_folder(void) {
    char folder[] = "/tmp/shipcap-title-XXXXXX";
    ck_assert_ptr_nonnull(mkdtemp(folder));
    ck_assert_int_eq(setenv("OUT", folder, 1), 0);
}

static void remove_folder(void) {
    ck_assert_int_eq(run("rm -r \"$OUT\""), 0);
}

static FILE *open_output(const char *name) {
    char path[256];
    snprintf(path, sizeof path, "%s/%s", getenv("OUT"), name);
    FILE *stream = fopen(path, "rb");
    ck_assert_ptr_nonnull(stream);
    return stream;
}

START_TEST(the_stored_meshes_are_the_generated_ones) {
    ck_assert_int_eq(run(TITLE "--meshes $OUT/meshes && diff -rq $OUT/meshes data/demo/meshes"), 0);
}
END_TEST

START_TEST(the_ship_file_counts_each_meshs_vertices) {
    ck_assert_int_eq(
        run("cd data/demo && for mesh in meshes/*.obj; do "
            "grep -qF \"{vertices: $(grep -c '^v ' $mesh), mesh: $mesh}\" ship.yaml || exit 1; done"),
        0);
}
END_TEST

static void check_triple(const json_t *list, const double expected[3]) {
    ck_assert_uint_eq(json_array_size(list), 3);
    for (size_t i = 0; i < 3; i++)
        ck_assert_double_eq_tol(json_number_value(json_array_get(list, i)), expected[i], 1e-7);
}

START_TEST(the_truth_holds_twins_mirrors_and_mounted_parts) {
    ck_assert_int_eq(run(TITLE "--truth $OUT/truth.json"), 0);
    FILE *stream = open_output("truth.json");
    json_t *table = json_loadf(stream, 0, NULL), *parts;
    fclose(stream);
    const char *ship, *reference;
    ck_assert_int_eq(
        json_unpack(table, "[{ss ss so}!]", "ship", &ship, "reference", &reference, "parts", &parts), 0);
    ck_assert_str_eq(ship, "demo");
    ck_assert_str_eq(reference, "bdy_04");
    ck_assert_uint_eq(json_array_size(parts), 11);
    for (size_t i = 0; i < COUNT_OF(EXPECTED); i++) {
        json_t *part = json_array_get(parts, EXPECTED[i].index);
        ck_assert_str_eq(json_string_value(json_object_get(part, "name")), EXPECTED[i].name);
        ck_assert(json_is_true(json_object_get(part, "mirrored")) == EXPECTED[i].mirrored);
        check_triple(json_object_get(part, "translation"), EXPECTED[i].translation);
        for (size_t row = 0; row < 3; row++)
            check_triple(json_array_get(json_object_get(part, "basis"), row), EXPECTED[i].basis[row]);
    }
    json_decref(table);
}
END_TEST

// Offsets are those of Xenia's xex2_header and xex2_security_info.
START_TEST(the_xex_describes_its_own_image) {
    ck_assert_int_eq(run(TITLE "--xex $OUT/demo.xex"), 0);
    FILE *stream = open_output("demo.xex");
    Blob file = {0};
    char chunk[4096];
    for (size_t size; (size = fread(chunk, 1, sizeof chunk, stream)) > 0;)
        blob_append(&file, chunk, size);
    fclose(stream);
    ck_assert_uint_eq(blob_word_at(&file, 0), 0x58455832); // XEX2
    uint32_t image = blob_word_at(&file, 8), security = blob_word_at(&file, 16), pages = 0;
    ck_assert_uint_eq(blob_word_at(&file, security + 4), file.size - image);
    for (uint32_t run = 0; run < blob_word_at(&file, security + 0x180); run++)
        pages += blob_word_at(&file, security + 0x184 + 24 * run) >> 4;
    ck_assert_uint_eq(pages << 16, file.size - image);
    ck_assert_uint_eq(blob_word_at(&file, image), 0x4D5A9000);           // MZ
    ck_assert_uint_eq(blob_word_at(&file, image + 0x10000), 0x9421FF00); // stwu r1, -256(r1)
    free(file.bytes);
}
END_TEST

START_TEST(a_capture_is_small_and_has_its_text_log) {
    ck_assert_int_eq(run(TITLE "--capture $OUT 2>/dev/null"), 0);
    ck_assert_int_eq(run("test $(wc -c <$OUT/xenia_ship_capture_0001.shipcap) -lt 400000"), 0);
    // The bridge and the tug, each in two passes.
    ck_assert_int_eq(run("test $(grep -c \" vcount=$(grep -c '^v ' data/demo/meshes/brg_01.obj) \" "
                         "$OUT/xenia_ship_capture_0001.log) = 4"),
                     0);
}
END_TEST

static const char *const MISTAKES[][2] = {
    {"", "usage:"},
    {"--xex", "requires an argument"},
    {"--xex ''", "--xex needs a value"},
    {"demo.xex", "unexpected argument"},
    {"--xex $OUT/no/demo.xex", "no/demo.xex: No such file"},
    {"--truth $OUT", "not a regular file"},
    {"--truth $OUT/truth.json --frame 1", "--frame needs --capture"},
    {"--xex $OUT/demo.xex --shader colums", "see --list-shaders"},
    {"--capture $OUT --frame 600", "from 0 to 599"},
    {"--capture $OUT/errors/below", "did not save"},
};

START_TEST(a_mistake_is_named) {
    char command[256];
    snprintf(command, sizeof command, "LC_ALL=C " TITLE "%s 2>$OUT/errors", MISTAKES[_i][0]);
    ck_assert_int_eq(run(command), 2);
    snprintf(command, sizeof command, "grep -qF -e '%s' $OUT/errors && test \"$(ls $OUT)\" = errors",
             MISTAKES[_i][1]);
    ck_assert_int_eq(run(command), 0);
}
END_TEST

TCase *command_tests(void) {
    TCase *tests = tcase_create("command");
    tcase_add_checked_fixture(tests, make_folder, remove_folder);
    tcase_add_test(tests, the_stored_meshes_are_the_generated_ones);
    tcase_add_test(tests, the_ship_file_counts_each_meshs_vertices);
    tcase_add_test(tests, the_truth_holds_twins_mirrors_and_mounted_parts);
    tcase_add_test(tests, the_xex_describes_its_own_image);
    tcase_add_test(tests, a_capture_is_small_and_has_its_text_log);
    tcase_add_loop_test(tests, a_mistake_is_named, 0, COUNT_OF(MISTAKES));
    return tests;
}
