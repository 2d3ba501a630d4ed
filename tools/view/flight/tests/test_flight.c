// Each rule of the flight is held against brute force over every placed triangle.
#include "correlator/model/model.h"
#include "correlator/tests/harness.h"
#include "correlator/tests/scene_random.h"
#include "tools/view/flight/probe.h"

struct face {
    vec3 corners[3], middle;
    double radius;
    size_t cell;
};

struct world {
    struct cells cells;
    LIST(struct face) faces;
};

static void add_cell(struct world *world, const struct tree *tree, const affine *pose) {
    for (size_t t = 0; t < tree->mesh->triangle_count; t++) {
        struct face face = {.cell = world->cells.list.count};
        for (int k = 0; k < 3; k++) {
            face.corners[affine_is_mirror(pose) ? 2 - k : k] =
                affine_apply(pose, vec3_from_floats(tree->mesh->points[tree->mesh->triangles[t][k]]));
        }
        face.middle = face.corners[0];
        face.radius =
            fmax(vec3_distance(face.middle, face.corners[1]), vec3_distance(face.middle, face.corners[2]));
        LIST_ADD(harness_pool(), world->faces, face);
    }
    cells_add(harness_pool(), &world->cells, tree, pose);
}

static struct world demo_world(double scale) {
    struct pool *pool = harness_pool();
    struct ship ship;
    struct model model;
    struct error error;
    ck_assert_msg(
        ship_open(pool, "data/demo/ship.yaml", &ship, &error) &&
            model_load(pool, &ship, &(text_list){0}, &(struct correlate_options){0}, &model, &error),
        "%s", error.text);
    struct tree *trees = POOL_NEW(pool, struct tree, model.meshes.count);
    for (size_t m = 0; m < model.meshes.count; m++)
        trees[m] = tree_build(pool, &model.meshes.items[m].mesh);
    struct world world = {0};
    affine units = affine_from_channels((double[]){0, 0, 0, 0, 0, 0, scale, scale, scale});
    for (size_t i = 0; i < model.instances.count; i++) {
        affine pose = affine_multiply(&units, &model.instances.items[i].entry->pose);
        add_cell(&world, &trees[model.instances.items[i].mesh], &pose);
    }
    return world;
}

// A unit cube, stretched between two corners.
static void add_block(struct world *world, vec3 low, vec3 high) {
    static float points[8][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0},
                                 {0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}};
    static uint32_t triangles[12][3] = {{0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}, {0, 1, 5}, {0, 5, 4},
                                        {2, 6, 7}, {2, 7, 3}, {0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}};
    static const struct mesh cube = {.points = points,
                                     .point_count = 8,
                                     .triangles = triangles,
                                     .triangle_count = 12,
                                     .box = {{{0, 0, 0}}, {{1, 1, 1}}}};
    struct tree *tree = POOL_NEW(harness_pool(), struct tree, 1);
    *tree = tree_build(harness_pool(), &cube);
    vec3 size = vec3_sub(high, low);
    affine pose = affine_from_channels(
        (double[]){low.v[0], low.v[1], low.v[2], 0, 0, 0, size.v[0], size.v[1], size.v[2]});
    add_cell(world, tree, &pose);
}

// ---- Brute force

// Coordinates along the face's two edges and its normal.
static affine face_frame(const struct face *face) {
    vec3 ab = vec3_sub(face->corners[1], face->corners[0]), ac = vec3_sub(face->corners[2], face->corners[0]),
         normal = vec3_unit(vec3_cross(ab, ac));
    affine frame;
    for (int i = 0; i < 3; i++)
        memcpy(frame.m[i], (double[]){ab.v[i], ac.v[i], normal.v[i], face->corners[0].v[i]},
               sizeof frame.m[i]);
    return affine_inverse(&frame);
}

static bool is_over(vec3 at) {
    return at.v[0] >= 0 && at.v[1] >= 0 && at.v[0] + at.v[1] <= 1;
}

static double clearance(const struct world *world, vec3 point) {
    double least = INFINITY;
    for (size_t f = 0; f < world->faces.count; f++) {
        const struct face *face = &world->faces.items[f];
        if (vec3_distance(point, face->middle) - face->radius > least)
            continue;
        affine frame = face_frame(face);
        vec3 at = affine_apply(&frame, point);
        least = is_over(at) ? fmin(least, fabs(at.v[2])) : least;
        for (int k = 0; k < 3; k++) {
            vec3 edge = vec3_sub(face->corners[(k + 1) % 3], face->corners[k]);
            double along =
                fmax(0, fmin(1, vec3_dot(vec3_sub(point, face->corners[k]), edge) / vec3_dot(edge, edge)));
            least = fmin(least, vec3_distance(point, vec3_add(face->corners[k], vec3_scale(edge, along))));
        }
    }
    return least;
}

struct crossing {
    double distance;
    size_t cell;
    bool from_behind;
};

static struct crossing first_crossing(const struct world *world, vec3 start, vec3 direction) {
    struct crossing first = {INFINITY, NONE, false};
    for (size_t f = 0; f < world->faces.count; f++) {
        affine frame = face_frame(&world->faces.items[f]);
        vec3 at = affine_apply(&frame, start), way = affine_turn(&frame, direction);
        double distance = -at.v[2] / way.v[2];
        if (distance >= 0 && distance < first.distance && is_over(vec3_add(at, vec3_scale(way, distance))))
            first = (struct crossing){distance, world->faces.items[f].cell, at.v[2] < 0};
    }
    return first;
}

// Creeps forward by the room that there is.
static double free_length(const struct world *world, vec3 start, vec3 way, double radius) {
    double length = 0, whole = vec3_length(way);
    for (int steps = 0; steps < 2000 && length < whole; steps++) {
        double room = clearance(world, vec3_add(start, vec3_scale(way, length / whole))) - radius;
        if (room < 1e-6 * radius)
            break;
        length += room;
    }
    return fmin(length, whole);
}

static vec3 random_vector(struct dice *dice, double span) {
    return (vec3){
        {dice_between(dice, -span, span), dice_between(dice, -span, span), dice_between(dice, -span, span)}};
}

// Flies in from outside, so that it is not in a hull.
static struct probe probe_near_hull(const struct world *world, struct dice *dice, double scale) {
    ck_assert_ptr_nonnull(world->faces.items);
    vec3 middle = box_centre(&world->cells.extent),
         start = vec3_add(middle, vec3_scale(vec3_unit(random_vector(dice, 1)), 1500 * scale));
    struct probe probe = probe_create(&world->cells, scale, start);
    probe_move(&probe, vec3_sub(world->faces.items[dice_below(dice, world->faces.count)].middle, start));
    probe_move(&probe, random_vector(dice, 60 * scale));
    return probe;
}

static void aim(struct probe *probe, double heading, double pitch) {
    probe_turn(probe, heading - probe->heading, pitch - probe->pitch);
    while (chase_follow(probe, 0.1))
        ;
}

// ---- The camera

static void check_view(const struct world *world, const struct probe *probe, double heading, double pitch) {
    double scale = probe->scale, rear = 256 * cos(pitch) * scale;
    vec3 boom = {{-rear * sin(heading), (64 - 256 * sin(pitch)) * scale, -rear * cos(heading)}};
    vec3 sight = {{cos(pitch) * sin(heading), sin(pitch), cos(pitch) * cos(heading)}};
    struct probe before = *probe;
    struct chase_view view = chase_prepare(probe);
    ck_assert(before.cell == probe->cell && vec3_distance(before.boom, probe->boom) == 0 &&
              vec3_distance(before.position, probe->position) == 0);
    ck_assert_double_lt(vec3_distance(probe->boom, boom), 1e-9 * scale);

    double left = free_length(world, probe->position, boom, 4 * scale);
    ck_assert_double_eq_tol(view.boom_left, left, 0.02 * scale);
    ck_assert(view.first_person == (left < 64 * scale) || fabs(left - 64 * scale) < 0.02 * scale);
    vec3 eye =
        view.first_person ? probe->position : vec3_add(probe->position, vec3_scale(vec3_unit(boom), left));
    ck_assert_double_lt(vec3_distance(view.eye, eye), 0.02 * scale);
    ck_assert_double_ge(clearance(world, view.eye), 4 * scale * (1 - 1e-6));
    ck_assert(!first_crossing(world, view.eye, view.forward).from_behind);

    struct crossing sighted = first_crossing(world, probe->position, sight);
    ck_assert_uint_eq(view.sighted, sighted.cell);
    double distance = sighted.cell == NONE ? vec3_distance(view.target, probe->position) : sighted.distance;
    ck_assert(sighted.cell != NONE || distance > 500 * scale);
    // 2,160 rows over a field of view of 30 degrees, which is narrower than the viewer's.
    vec3 point = vec3_sub(vec3_add(probe->position, vec3_scale(sight, distance)), view.eye);
    double pixels = 1080 / tan(15 / DEGREES) * hypot(vec3_dot(point, view.right), vec3_dot(point, view.up)) /
                    vec3_dot(point, view.forward);
    ck_assert(pixels >= 0 && pixels < 0.25);
}

START_TEST(views_around_the_demo_follow_every_rule) {
    double scale = _i % 3 == 2 ? 0.01 : 1;
    struct dice dice = {(uint64_t)_i};
    struct world world = demo_world(scale);
    struct probe probe = probe_near_hull(&world, &dice, scale);
    for (int turn = 0; turn < 6; turn++)
        for (int pitch = -80; pitch <= 80; pitch += 40) {
            double heading = (60 * turn + dice_between(&dice, 0, 60)) / DEGREES;
            aim(&probe, heading, pitch / DEGREES);
            check_view(&world, &probe, heading, pitch / DEGREES);
        }
}
END_TEST

START_TEST(the_eye_never_swings_in_front) {
    struct world world = demo_world(1);
    struct probe probe = probe_create(&world.cells, 1, (vec3){{0, 1500, 0}});
    struct dice dice = {1};
    for (int i = 0; i < 1000; i++) {
        probe_turn(&probe, dice_between(&dice, -3, 3), dice_between(&dice, -3, 3));
        chase_follow(&probe, 0.016);
        ck_assert_double_le(fabs(probe.pitch) * DEGREES, 80 + 1e-9);
        ck_assert_double_lt(probe.boom.v[0] * sin(probe.heading) + probe.boom.v[2] * cos(probe.heading), -44);
    }
}
END_TEST

// A wall whose face is at z = 0, and a probe in front of it that looks away, with this much boom left.
static struct probe probe_with_boom(const struct world *world, double left) {
    struct probe probe = probe_create(&world->cells, 1, (vec3){{0, 0, 4 + left * 256 / hypot(256, 64)}});
    aim(&probe, 0, 0);
    return probe;
}

static struct world wall_world(void) {
    struct world world = {0};
    add_block(&world, (vec3){{-900, -900, -600}}, (vec3){{900, 900, 0}});
    return world;
}

START_TEST(a_short_boom_falls_back_to_first_person_and_returns) {
    struct world world = wall_world();
    for (int left = 63; left <= 65; left++) {
        struct probe probe = probe_with_boom(&world, left);
        ck_assert_double_eq_tol(chase_prepare(&probe).boom_left, left, 1e-3);
        ck_assert(chase_prepare(&probe).first_person == (left == 63));
        probe_move(&probe, (vec3){{0, 0, 2}});
        ck_assert(!chase_prepare(&probe).first_person);
        probe.first_person = true;
        ck_assert_double_eq(vec3_distance(chase_prepare(&probe).eye, probe.position), 0);
    }
}
END_TEST

START_TEST(pressing_the_eye_against_a_wall_does_not_shake_it) {
    struct world world = wall_world();
    struct probe probe = probe_with_boom(&world, 100);
    vec3 eye = chase_prepare(&probe).eye;
    for (int i = 0; i < 100; i++) {
        chase_follow(&probe, 0.001 * i);
        ck_assert_double_eq(vec3_distance(chase_prepare(&probe).eye, eye), 0);
    }
}
END_TEST

START_TEST(a_sweep_that_cannot_start_seats_the_eye_or_snaps) {
    struct world world = wall_world();
    struct probe probe = probe_with_boom(&world, 100);
    probe.position.v[2] = 2;
    ck_assert_double_eq(vec3_distance(chase_prepare(&probe).eye, probe.position),
                        0); // the sought eye is in the block
    aim(&probe, 180 / DEGREES, 0);
    ck_assert_double_lt(vec3_distance(chase_prepare(&probe).eye, (vec3){{0, 64, 258}}), 1e-6);
}
END_TEST

// ---- The probe

START_TEST(a_probe_pressed_into_a_seam_stays_put) {
    struct world world = {0};
    // A right angle, a flat joint, and a crack that is narrower than the probe.
    add_block(&world, (vec3){{-500, -500, -500}}, (vec3){{_i == 2 ? -2 : 0, 0, 500}});
    add_block(&world, (vec3){{_i == 2 ? 2 : 0, -500, -500}}, (vec3){{500, _i ? 0 : 500, 500}});
    struct probe probe = probe_create(&world.cells, 1, (vec3){{_i ? 0 : -40, 40, 0}});
    vec3 push = {{_i ? 0 : 30, -30, 0}};
    for (int i = 0; i < 5; i++)
        probe_move(&probe, push);
    struct probe pressed = probe;
    ck_assert_uint_ne(pressed.cell, NONE);
    ck_assert_double_eq_tol(clearance(&world, probe.position), PROBE_RADIUS, 1e-3);
    for (int i = 0; i < 1000; i++) {
        probe_move(&probe, vec3_scale(push, 1 + i % 50));
        ck_assert_uint_eq(probe.cell, pressed.cell);
        ck_assert_double_lt(vec3_distance(probe.position, pressed.position), 1e-3);
    }
    probe_move(&probe, vec3_add(push, (vec3){{0, 0, 70}}));
    ck_assert_double_eq_tol(probe.position.v[2], 70, 1e-3);
}
END_TEST

START_TEST(the_cell_changes_only_when_it_is_left) {
    struct world world = {0};
    add_block(&world, (vec3){{-500, -50, -500}}, (vec3){{0, 0, 500}});
    add_block(&world, (vec3){{0, -50, -400}}, (vec3){{400, 0, 400}});
    struct probe probe = probe_create(&world.cells, 1, (vec3){{-100, 6, 0}});
    static const struct {
        double x, y;
        size_t cell;
    } steps[] = {{110, -9, 0}, {20, -9, 0}, {10, -9, 1},  {-60, -9, 1},
                 {-20, -9, 0}, {0, 20, 0},  {0, 20, NONE}};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        probe_move(&probe, (vec3){{steps[i].x, steps[i].y, 0}});
        ck_assert_uint_eq(probe.cell, steps[i].cell);
    }
}
END_TEST

START_TEST(no_flight_around_the_demo_enters_a_wall) {
    struct dice dice = {(uint64_t)_i};
    struct world world = demo_world(1);
    struct probe probe = probe_near_hull(&world, &dice, 1);
    size_t touches = 0;
    for (int i = 0; i < 200; i++) {
        vec3 towards =
            vec3_sub(world.faces.items[dice_below(&dice, world.faces.count)].middle, probe.position);
        probe_move(&probe, vec3_scale(towards, dice_between(&dice, 0, i % 5 ? 0.2 : 1.5)));
        double room = clearance(&world, probe.position);
        ck_assert_double_ge(room, PROBE_RADIUS * (1 - 1e-5));
        ck_assert(!first_crossing(&world, probe.position, vec3_unit(random_vector(&dice, 1))).from_behind);
        touches += room < PROBE_RADIUS * 1.001;
    }
    ck_assert_uint_ge(touches, 10);
}
END_TEST

int main(void) {
    const TTest *const tests[] = {
        the_eye_never_swings_in_front, a_short_boom_falls_back_to_first_person_and_returns,
        pressing_the_eye_against_a_wall_does_not_shake_it, a_sweep_that_cannot_start_seats_the_eye_or_snaps,
        the_cell_changes_only_when_it_is_left};
    const struct loop_test loops[] = {{views_around_the_demo_follow_every_rule, 24},
                                      {a_probe_pressed_into_a_seam_stays_put, 3},
                                      {no_flight_around_the_demo_enters_a_wall, 6}};
    return harness_run_loops("flight", tests, COUNT_OF(tests), loops, COUNT_OF(loops));
}
