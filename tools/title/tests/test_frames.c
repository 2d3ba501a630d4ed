#include "tools/title/player.h"
#include "tools/title/pm4.h"
#include "tools/title/tests/suites.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Rows x, y and w of each draw of the depth pass, as the GPU gets them.
typedef struct {
    Matrix clip[MAX_DRAWS];
    size_t count, colour_draws, resolves;
} Seen;

static void see_draw(void *user, const shipcap_host_draw *draw) {
    Seen *seen = user;
    uint32_t mode = draw->registers[RB_MODECONTROL];
    seen->colour_draws += mode == 4;
    seen->resolves += mode == 6;
    if (mode != 5)
        return;
    float rows[4][4];
    memcpy(rows, &draw->registers[FLOAT_CONSTANTS], sizeof rows);
    for (int i = 0; i < 12; i++)
        seen->clip[seen->count].m[i / 4][i % 4] = rows[i < 8 ? i / 4 : 3][i % 4];
    seen->count++;
}

// An element of the inverse of `a` times `b`, by Cramer's rule.
static double relative(const Matrix *a, const Matrix *b, int row, int column) {
    Matrix replaced = *a;
    for (int i = 0; i < 3; i++)
        replaced.m[i][row] = b->m[i][column] - (column == 3 ? a->m[i][3] : 0);
    return matrix_determinant(replaced) / matrix_determinant(*a);
}

static void check_placement(const Seen *seen, size_t index, const Instance *instance) {
    double worst[2] = {0};
    for (int i = 0; i < 12; i++) {
        double error =
            relative(&seen->clip[0], &seen->clip[index], i / 4, i % 4) - instance->node.m[i / 4][i % 4];
        worst[i % 4 == 3] = fmax(worst[i % 4 == 3], fabs(error));
    }
    ck_assert_double_lt(worst[0], 1e-6);
    ck_assert_double_lt(worst[1], 0.001);
    Vector origin = matrix_origin(seen->clip[index]);
    ck_assert_msg(fmax(fabs(origin.x), fabs(origin.y)) < origin.z, "%s is off the screen", instance->name);
}

START_TEST(every_frames_constants_give_the_truth) {
    Rendering rendering;
    render_loop(&rendering, variant_default());
    Ship ship = ship_assemble();
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        Seen seen = {0};
        player_play(&(Player){.rendering = &rendering, .on_draw = see_draw, .user = &seen}, frame);
        ck_assert_uint_eq(seen.colour_draws, seen.count + 2); // the sky and the HUD
        ck_assert_uint_eq(seen.resolves, 1);
        for (size_t i = 0; i < SHIP_INSTANCE_COUNT; i++)
            check_placement(&seen, i, &ship.instances[i]);
    }
    free(rendering.data.bytes);
}
END_TEST

static Vector in_ship_space(const Frame *frame, Vector point) {
    Matrix ship = frame->draws[0].world;
    return matrix_local_direction(ship, vector_subtract(point, matrix_origin(ship)));
}

static double travel(const Frame frames[2], Vector before, Vector after) {
    return vector_length(
        vector_subtract(in_ship_space(&frames[0], before), in_ship_space(&frames[1], after)));
}

START_TEST(nothing_else_moves_with_the_ship) {
    Ship ship = ship_assemble();
    for (int number = 0; number < FRAME_COUNT; number++) {
        Frame frames[2];
        scene_frame(&ship, number, &frames[0]);
        scene_frame(&ship, (number + FRAME_RATE / 2) % FRAME_COUNT, &frames[1]);
        double least = travel(frames, frames[0].eye, frames[1].eye);
        for (size_t i = SHIP_INSTANCE_COUNT; i < frames[0].draw_count; i++)
            least = fmin(least, travel(frames, matrix_origin(frames[0].draws[i].world),
                                       matrix_origin(frames[1].draws[i].world)));
        ck_assert_double_gt(least, 50);
    }
}
END_TEST

START_TEST(every_instance_is_drawn_at_every_level) {
    Ship ship = ship_assemble();
    unsigned levels[SHIP_INSTANCE_COUNT] = {0};
    for (int number = 0; number < FRAME_COUNT; number++) {
        Frame frame;
        scene_frame(&ship, number, &frame);
        for (size_t i = 0; i < SHIP_INSTANCE_COUNT; i++)
            levels[i] |= 1U << frame.draws[i].model % LEVEL_COUNT;
    }
    for (size_t i = 0; i < SHIP_INSTANCE_COUNT; i++)
        ck_assert_msg(levels[i] == 7, "%s has the levels %u", ship.instances[i].name, levels[i]);
}
END_TEST

TCase *frame_tests(void) {
    TCase *tests = tcase_create("frames");
    tcase_add_test(tests, every_frames_constants_give_the_truth);
    tcase_add_test(tests, nothing_else_moves_with_the_ship);
    tcase_add_test(tests, every_instance_is_drawn_at_every_level);
    return tests;
}
