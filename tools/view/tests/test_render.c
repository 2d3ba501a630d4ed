// Pixels of a cube from -1 to 1, seen along +z at 10 pixels to the unit. The validation layer is always on.
#include <stdlib.h>

#include "correlator/tests/harness.h"
#include "tools/view/render/render.h"
#include "tools/view/window.h"

enum { SIDE = 100, MIDDLE = SIDE / 2 };
enum { CUBE, INSIDE_OUT, ROUNDED, EMPTY, MESH_COUNT };
enum { R, G, B, A };

#define RED ((struct render_colour){1, 0, 0, 1})
#define GREEN ((struct render_colour){0, 1, 0, 1})

struct bench {
    struct renderer *renderer;
    struct render_view views[2];
    struct render_frame frame;
    uint8_t pixels[2 * SIDE * SIDE][4];
};

static void add_mesh(struct renderer *renderer, size_t kind) {
    float points[8][3];
    for (int i = 0; i < 8; i++)
        for (int axis = 0; axis < 3; axis++)
            points[i][axis] = i >> axis & 1 ? 1.0f : -1.0f;
    // (b - a) x (c - a) points outward: for the first, (0, 2, 0) x (2, 2, 0) = (0, 0, -4) at z = -1.
    uint32_t triangles[12][3] = {{0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}, {0, 1, 5}, {0, 5, 4},
                                 {2, 6, 7}, {2, 7, 3}, {0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}};
    for (int i = 0; kind == INSIDE_OUT && i < 12; i++) {
        uint32_t first = triangles[i][0];
        triangles[i][0] = triangles[i][1];
        triangles[i][1] = first;
    }
    struct mesh mesh = {.points = points,
                        .point_count = 8,
                        .triangles = triangles,
                        .triangle_count = kind == EMPTY ? 0 : 12,
                        .normals = kind == ROUNDED ? points : NULL};
    struct error error = {0};
    size_t number;
    ck_assert_msg(renderer_add_mesh(renderer, &mesh, &number, &error), "%s", error.text);
    ck_assert_uint_eq(number, kind);
}

static struct bench *open_bench(void) {
    struct bench *bench = POOL_NEW(harness_pool(), struct bench, 1);
    struct error error = {0};
    bench->renderer = renderer_create(NULL, &error);
    ck_assert_msg(bench->renderer, "%s", error.text);
    for (size_t kind = 0; kind < MESH_COUNT; kind++)
        add_mesh(bench->renderer, kind);
    bench->views[0] =
        (struct render_view){.width = SIDE,
                             .height = SIDE,
                             .matrix = {{0.2, 0, 0, 0}, {0, 0.2, 0, 0}, {0, 0, -0.05, 0.5}, {0, 0, 0, 1}},
                             .forward = {{0, 0, 1}},
                             .up = {{0, 1, 0}}};
    bench->frame =
        (struct render_frame){.width = SIDE, .height = SIDE, .views = bench->views, .view_count = 1};
    return bench;
}

static void close_bench(struct bench *bench) {
    struct error error = {0};
    ck_assert_msg(renderer_destroy(bench->renderer, &error), "%s", error.text);
}

static void draw(struct bench *bench, const struct render_instance *instances, size_t count) {
    struct error error = {0};
    bench->views[0].instances = instances;
    bench->views[0].instance_count = count;
    ck_assert_msg(renderer_draw(bench->renderer, &bench->frame, &error), "%s", error.text);
    ck_assert_msg(renderer_read(bench->renderer, (uint8_t *)bench->pixels, &error), "%s", error.text);
}

static struct render_instance cube_at(double x, double y, double z, double scale,
                                      struct render_colour colour) {
    return (struct render_instance){.pose = {{{scale, 0, 0, x}, {0, scale, 0, y}, {0, 0, scale, z}}},
                                    .colour = colour};
}

static const uint8_t *at(const struct bench *bench, int x, int y) {
    return bench->pixels[y * bench->frame.width + x];
}

// Pixels in which `channel` is far the strongest.
static int area(const struct bench *bench, int channel) {
    int count = 0;
    for (int i = 0; i < bench->frame.width * bench->frame.height; i++) {
        const uint8_t *pixel = bench->pixels[i];
        count += pixel[channel] > pixel[(channel + 1) % 3] + pixel[(channel + 2) % 3] + 30;
    }
    return count;
}

START_TEST(a_cube_has_its_area_place_and_smooth_edges) {
    struct bench *bench = open_bench();
    struct render_instance cube = cube_at(2, 3, 0, 1, RED);
    draw(bench, &cube, 1);
    ck_assert_int_eq(area(bench, R), 20 * 20);
    int full = at(bench, 60, 10)[R];
    ck_assert_int_gt(full, 150);
    ck_assert_int_eq(at(bench, 79, 29)[R], full);
    cube.pose.m[0][3] += 0.05;
    draw(bench, &cube, 1);
    ck_assert_double_eq_tol(at(bench, 60, 10)[R], full / 2.0, 2);
    close_bench(bench);
}
END_TEST

// A green cube inside a red one shows only if the red one has lost its outside.
START_TEST(a_mirror_keeps_its_outside_and_wrong_winding_does_not) {
    struct bench *bench = open_bench();
    for (int variant = 0; variant < 4; variant++) {
        bool mirrored = variant & 1, wrong = variant & 2;
        struct render_instance cubes[] = {cube_at(0, 0, 0, 2, RED), cube_at(0, 0, 0, 1, GREEN)};
        cubes[0].pose.m[0][0] = mirrored ? -2 : 2;
        cubes[0].mesh = wrong ? INSIDE_OUT : CUBE;
        draw(bench, cubes, 2);
        ck_assert_int_eq(area(bench, G), wrong ? 400 : 0);
        ck_assert_int_eq(area(bench, R), wrong ? 1200 : 1600);
    }
    close_bench(bench);
}
END_TEST

START_TEST(light_comes_from_the_upper_left_for_a_mirror_too) {
    struct bench *bench = open_bench();
    struct render_instance cube = cube_at(0, 0, 0, 2, RED);
    cube.mesh = ROUNDED;
    for (int sign = -1; sign <= 1; sign += 2) {
        cube.pose.m[0][0] = 2 * sign;
        draw(bench, &cube, 1);
        ck_assert_int_gt(at(bench, 35, 35)[R], at(bench, 65, 35)[R] + 15);
        ck_assert_int_gt(at(bench, 35, 35)[R], at(bench, 35, 65)[R] + 15);
    }
    close_bench(bench);
}
END_TEST

START_TEST(a_ghost_blends_unless_a_solid_hides_it) {
    struct bench *bench = open_bench();
    struct render_instance cubes[] = {cube_at(1, 0, -3, 1, (struct render_colour){0, 0, 1, 0.4f}),
                                      cube_at(0, 0, 0, 1, RED)};
    cubes[0].ghost = true;
    draw(bench, cubes, 2);
    int red = at(bench, 45, MIDDLE)[R];
    ck_assert_double_eq_tol(at(bench, 65, MIDDLE)[B], 0.4 * 255, 2);
    ck_assert_double_eq_tol(at(bench, 55, MIDDLE)[R], 0.6 * red, 2);
    cubes[0].pose = cubes[1].pose;
    draw(bench, cubes, 2);
    ck_assert_int_eq(at(bench, 55, MIDDLE)[R], red);
    close_bench(bench);
}
END_TEST

START_TEST(lines_have_their_width_and_may_be_on_top) {
    struct bench *bench = open_bench();
    struct render_instance cube = cube_at(0, 0, 0, 1, RED);
    struct render_line line = {{{-4, 0, 3}}, {{4, 0, 3}}, GREEN, .width = 4};
    bench->views[0].lines = &line;
    bench->views[0].line_count = 1;
    draw(bench, &cube, 1);
    ck_assert_int_eq(area(bench, G), 60 * 4);
    line.on_top = true;
    draw(bench, &cube, 1);
    ck_assert_int_eq(area(bench, G), 80 * 4);
    close_bench(bench);
}
END_TEST

// A right angle of view, near plane at 1: the line runs from 10 pixels below the middle off the bottom.
START_TEST(a_line_that_passes_the_eye_is_cut) {
    struct bench *bench = open_bench();
    const double perspective[4][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}, {0, 0, 1, 0}};
    memcpy(bench->views[0].matrix, perspective, sizeof perspective);
    struct render_line line = {{{0, -2, -5}}, {{0, -2, 10}}, GREEN, .width = 2};
    bench->views[0].lines = &line;
    bench->views[0].line_count = 1;
    draw(bench, NULL, 0);
    ck_assert_int_eq(area(bench, G), 40 * 2);
    ck_assert_int_eq(at(bench, MIDDLE, SIDE - 1)[G], 255);
    close_bench(bench);
}
END_TEST

START_TEST(the_overlay_is_read_when_changed_or_resized) {
    struct bench *bench = open_bench();
    uint8_t *overlay = POOL_NEW(harness_pool(), uint8_t, sizeof bench->pixels),
            *dot = overlay + 4 * (SIDE + 3);
    dot[R] = dot[A] = 51;
    bench->frame.background = GREEN;
    bench->frame.overlay = overlay;
    draw(bench, NULL, 0);
    ck_assert_mem_eq(at(bench, 3, 1), ((uint8_t[]){51, 204, 0, 255}), 4);
    ck_assert_mem_eq(at(bench, 4, 1), ((uint8_t[]){0, 255, 0, 255}), 4);
    dot[R] = 20;
    draw(bench, NULL, 0);
    ck_assert_int_eq(at(bench, 3, 1)[R], 51);
    bench->frame.overlay_changed = true;
    draw(bench, NULL, 0);
    ck_assert_int_eq(at(bench, 3, 1)[R], 20);
    dot[R] = 30;
    bench->frame.overlay_changed = false;
    bench->frame.width = 2 * SIDE;
    draw(bench, NULL, 0);
    ck_assert_int_eq(at(bench, SIDE + 3, 0)[R], 30);
    close_bench(bench);
}
END_TEST

START_TEST(each_mesh_is_one_draw_in_each_view) {
    struct bench *bench = open_bench();
    struct render_instance cubes[100];
    for (int i = 0; i < 100; i++) {
        int row = i / 10;
        cubes[i] = cube_at(i % 10 - 4.5, row - 4.5, 0, i % 3 ? 0.2 : -0.2, i % 2 ? RED : GREEN);
        cubes[i].mesh = i == 0 ? EMPTY : i % 2 ? CUBE : ROUNDED;
    }
    bench->views[1] = bench->views[0];
    bench->views[1].x = SIDE;
    bench->views[1].instances = cubes;
    bench->views[1].instance_count = 100;
    bench->frame.view_count = 2;
    bench->frame.width = 2 * SIDE;
    draw(bench, cubes, 100);
    ck_assert_uint_eq(renderer_mesh_draws(bench->renderer), 2 * 2);
    ck_assert_int_eq(area(bench, R), 2 * 50 * 16);
    close_bench(bench);
}
END_TEST

START_TEST(a_later_view_covers_an_earlier_one) {
    struct bench *bench = open_bench();
    struct render_instance near = cube_at(0, 0, -4, 2, RED), far = cube_at(0, 0, 4, 1, GREEN);
    bench->views[1] = bench->views[0];
    bench->views[1].x = -5;
    bench->views[1].instances = &far;
    bench->views[1].instance_count = 1;
    bench->frame.view_count = 2;
    draw(bench, &near, 1);
    ck_assert_int_eq(area(bench, G), 400);
    close_bench(bench);
}
END_TEST

START_TEST(impossible_frames_are_refused) {
    struct bench *bench = open_bench();
    struct error error = {0};
    ck_assert(!renderer_read(bench->renderer, (uint8_t *)bench->pixels, &error));
    bench->views[0].instances = &(struct render_instance){.mesh = MESH_COUNT};
    bench->views[0].instance_count = 1;
    ck_assert(!renderer_draw(bench->renderer, &bench->frame, &error));
    ASSERT_CONTAINS(error.text, "no mesh 4");
    bench->frame.width = 1000000;
    ck_assert(!renderer_draw(bench->renderer, &bench->frame, &error));
    ASSERT_CONTAINS(error.text, "1000000x100 is too large");
    close_bench(bench);
}
END_TEST

START_TEST(a_missing_driver_or_display_is_named) {
    struct error error = {0};
    setenv("VK_ICD_FILENAMES", scratch_path("none.json"), 1);
    setenv("VK_DRIVER_FILES", scratch_path("none.json"), 1);
    ck_assert_ptr_null(renderer_create(NULL, &error));
    ASSERT_CONTAINS(error.text, "no Vulkan driver");
    ck_assert_ptr_null(window_open("test", SIDE, SIDE, &error));
    ASSERT_CONTAINS(error.text, "cannot open a window");
}
END_TEST

int main(void) {
    setenv("SHIPCAP_VALIDATE", "1", 1);
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    const TTest *const tests[] = {a_cube_has_its_area_place_and_smooth_edges,
                                  a_mirror_keeps_its_outside_and_wrong_winding_does_not,
                                  light_comes_from_the_upper_left_for_a_mirror_too,
                                  a_ghost_blends_unless_a_solid_hides_it,
                                  lines_have_their_width_and_may_be_on_top,
                                  a_line_that_passes_the_eye_is_cut,
                                  the_overlay_is_read_when_changed_or_resized,
                                  each_mesh_is_one_draw_in_each_view,
                                  a_later_view_covers_an_earlier_one,
                                  impossible_frames_are_refused,
                                  a_missing_driver_or_display_is_named};
    return harness_run("render", tests, COUNT_OF(tests));
}
