// The sheet's pixels, for a synthetic ship of three blocks whose outlines are worked out by hand.
#include <math.h>
#include <png.h>
#include <stdlib.h>

#include "correlator/tests/truth.h"

// The core lies inside the shell, which is mirrored: it shows only if the shell's outside is not drawn.
static const char SHIP[] = "ship: blocks\nparts:\n"
                           "- {name: hull, lods: [{mesh: cube.obj}]}\n- {name: shell, lods: [{mesh: "
                           "cube.obj}]}\n- {name: core, lods: [{mesh: cube.obj}]}\n"
                           "rigs:\n- name: root\n  nodes:\n  - {name: a, part: hull}\n"
                           "  - {name: b, part: shell, trs: [300, 0, 400, 0, 0, 0, -1, 2, 2]}\n"
                           "  - {name: c, part: core, trs: [225, 50, 450, 0, 0, 0, 0.5, 0.5, 0.5]}\n";
// From 0 to 100 on each axis.
static const char CUBE[] =
    "v 0 0 0\nv 100 0 0\nv 0 100 0\nv 100 100 0\nv 0 0 100\nv 100 0 100\nv 0 100 100\nv 100 100 100\n"
    "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n";

struct sheet {
    png_image image;
    unsigned char (*pixels)[3];
    const char *out;
};

static struct sheet read_sheet(struct run run) {
    ck_assert_msg(run.status == 0, "%s", run.err);
    struct sheet sheet = {.image.version = PNG_IMAGE_VERSION, .out = run.out};
    ck_assert(png_image_begin_read_from_file(&sheet.image, scratch_path("sheet.png")));
    sheet.image.format = PNG_FORMAT_RGB;
    sheet.pixels = pool_alloc(harness_pool(), PNG_IMAGE_SIZE(sheet.image), 1);
    ck_assert(png_image_finish_read(&sheet.image, NULL, sheet.pixels, 0, NULL));
    return sheet;
}

static struct sheet draw_blocks(const char *table) {
    scratch_write("cube.obj", CUBE);
    return read_sheet(RUN("shipcap-view", "--ship", scratch_write("ship.yaml", SHIP), "--png",
                          scratch_path("sheet.png"), table, "--diff"));
}

// A letter for the hue at a point of the ship, as the named view shows it; '.' for grey.
static char hue_at(const struct sheet *sheet, const char *view, double x, double y, double z) {
    double at[3], pixel[2], scale;
    const char *line = strstr(sheet->out, FORMAT("\n%s: ", view));
    ck_assert_ptr_nonnull(line);
    ck_assert_int_eq(sscanf(strchr(line, '('), "(%lf, %lf, %lf) is at pixel (%lf, %lf); %lf", at, at + 1,
                            at + 2, pixel, pixel + 1, &scale),
                     6);
    // The game is left-handed: with the bow (+Z) to the right, starboard (+X) is the near side, and below
    // from above. From ahead it is on the left.
    double right = *view == 'F' ? at[0] - x : z - at[2], down = *view == 'T' ? x - at[0] : at[1] - y;
    const unsigned char *p = sheet->pixels[lround(pixel[1] + scale * down) * (long)sheet->image.width +
                                           lround(pixel[0] + scale * right)];
    int r = p[0], g = p[1], b = p[2];
    if (abs(r - g) < 16 && abs(g - b) < 16)
        return '.';
    if (g > r && g > b)
        return 'g';
    return (char)(b > r ? 'b' : g > r * 0.8 ? 'y' : g > b + 16 ? 'o' : 'r');
}

// The hull is blue, the shell orange, and the core would be green.
START_TEST(outlines_are_where_the_blocks_are_and_the_mirror_shows_its_outside) {
    struct sheet sheet = draw_blocks(NULL);
    for (int across = 5; across < 300; across += 10)
        for (int z = 5; z < 600; z += 10) {
            bool bow = z > 400, stern = z < 100;
            ck_assert_int_eq(hue_at(&sheet, "Top", across, 0, z), stern && across < 100 ? 'b'
                                                                  : bow && across > 200 ? 'o'
                                                                                        : '.');
            if (across < 200)
                ck_assert_int_eq(hue_at(&sheet, "Side", 0, across, z), stern && across < 100 ? 'b'
                                                                       : bow                 ? 'o'
                                                                                             : '.');
            if (z < 200)
                ck_assert_int_eq(hue_at(&sheet, "Front", across, z, 0), across > 200            ? 'o'
                                                                        : across < 100 && stern ? 'b'
                                                                                                : '.');
        }
}
END_TEST

// The shell is 250 units further aft than the rigs have it.
static const char MOVED_SHELL[] =
    "- ship: blocks\n  reference: hull\n  parts:\n"
    "  - {name: hull, translation: [0, 0, 0], basis: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}\n"
    "  - {name: shell, translation: [300, 0, 150], basis: [[-1, 0, 0], [0, 2, 0], [0, 0, 2]]}\n"
    "  - {name: core, translation: [225, 50, 450], basis: [[0.5, 0, 0], [0, 0.5, 0], [0, 0, 0.5]]}\n";

START_TEST(a_diff_marks_the_part_its_ghost_and_the_way_between) {
    const char *table = scratch_write("table.yaml", MOVED_SHELL);
    struct sheet sheet = draw_blocks(table);
    ASSERT_CONTAINS(sheet.out, "FAIL: 1 of 2 verified");
    ck_assert_int_eq(hue_at(&sheet, "Top", 80, 0, 20), '.');
    ck_assert_int_eq(hue_at(&sheet, "Top", 285, 0, 170), 'g');
    ck_assert_int_eq(hue_at(&sheet, "Top", 285, 0, 580), 'r');
    ck_assert_int_eq(hue_at(&sheet, "Top", 250, 0, 375), 'y');
    ck_assert_int_eq(hue_at(&sheet, "Top", 285, 0, 375), '.');
}
END_TEST

// The mast has no mesh, and both of its places lie far ahead of the hull.
START_TEST(a_part_with_no_mesh_gets_an_arrow_inside_the_frame) {
    scratch_write("cube.obj", CUBE);
    const char *ship = scratch_write(
        "ship.yaml",
        "ship: blocks\nparts:\n- {name: hull, lods: [{mesh: cube.obj}]}\n"
        "- {name: mast, lods: [{vertices: 50}]}\nrigs:\n- name: root\n  nodes:\n"
        "  - {name: a, part: hull}\n  - {name: b, part: mast, trs: [50, 0, 900, 0, 0, 0, 1, 1, 1]}\n");
    const char *table = scratch_write(
        "table.yaml",
        "- ship: blocks\n  reference: hull\n  parts:\n"
        "  - {name: hull, translation: [0, 0, 0], basis: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}\n"
        "  - {name: mast, translation: [50, 0, 500], basis: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}\n");
    struct sheet sheet =
        read_sheet(RUN("shipcap-view", table, "--ship", ship, "--diff", "--png", scratch_path("sheet.png")));
    ck_assert_int_eq(hue_at(&sheet, "Top", 50, 0, 850), 'y');
    ck_assert_int_eq(hue_at(&sheet, "Top", 50, 0, 400), '.');
}
END_TEST

// Unturned, the shell's ghost would lie from x = 300 to 400, and be half as long.
START_TEST(a_ghost_with_no_basis_borrows_the_captured_one) {
    scratch_write("cube.obj", CUBE);
    const char *ship = scratch_write("ship.yaml", SHIP);
    const char *placed = scratch_write("placed.yaml", MOVED_SHELL);
    const char *bare = scratch_write(
        "bare.yaml",
        "- ship: blocks\n  reference: hull\n  parts:\n"
        "  - {name: hull, translation: [0, 0, 0]}\n  - {name: shell, translation: [300, 0, 400]}\n"
        "  - {name: core, translation: [225, 50, 450]}\n");
    const char *png = scratch_path("sheet.png");
    struct sheet sheet =
        read_sheet(RUN("shipcap-view", placed, "--ship", ship, "--static", bare, "--diff", "--png", png));
    ASSERT_CONTAINS(sheet.out, "(translation only)");
    ck_assert_int_eq(hue_at(&sheet, "Top", 285, 0, 580), 'r');
    struct run run = RUN("shipcap-view", placed, bare, "--ship", ship, "--diff", "--png", png);
    ck_assert_int_ne(run.status, 0);
    ASSERT_CONTAINS(run.err, "give the second table with --static");
}
END_TEST

// A column is 310 pixels wide, and the first holds some 28 rows and the others 34.
START_TEST(the_sheet_widens_to_list_every_part) {
    scratch_write("cube.obj", CUBE);
    const char *ship = "ship: many\nrigs: [{name: root, nodes: [{name: a, part: p0}]}]\nparts:\n";
    for (int i = 0; i < 50; i++)
        ship = FORMAT("%s- {name: p%d, lods: [{mesh: cube.obj}]}\n", ship, i);
    struct sheet sheet = read_sheet(
        RUN("shipcap-view", "--ship", scratch_write("ship.yaml", ship), "--png", scratch_path("sheet.png")));
    ck_assert_uint_eq(sheet.image.width, 1760 + 310);
}
END_TEST

START_TEST(a_discovered_body_is_shown_like_a_ship) {
    struct sheet sheet = read_sheet(RUN("shipcap-view", DEMO_CAPTURE, "--png", scratch_path("sheet.png")));
    ASSERT_CONTAINS(sheet.out, "11 instances, placed by discover");
    ck_assert_int_ne(hue_at(&sheet, "Top", -265, 0, 1165), '.');
    ck_assert_int_eq(hue_at(&sheet, "Top", -400, 0, 500), '.');
}
END_TEST

int main(void) {
    setenv("SHIPCAP_VALIDATE", "1", 1);
    setenv("LSAN_OPTIONS", "suppressions=tools/view/tests/leaks.txt", 1);
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    const TTest *const tests[] = {outlines_are_where_the_blocks_are_and_the_mirror_shows_its_outside,
                                  a_diff_marks_the_part_its_ghost_and_the_way_between,
                                  a_part_with_no_mesh_gets_an_arrow_inside_the_frame,
                                  a_ghost_with_no_basis_borrows_the_captured_one,
                                  the_sheet_widens_to_list_every_part,
                                  a_discovered_body_is_shown_like_a_ship};
    return harness_run("sheet", tests, COUNT_OF(tests));
}
