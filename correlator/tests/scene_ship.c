#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "correlator/tests/scene.h"

struct scene_part *scene_add_part(struct scene *scene, struct scene_ship *ship, const char *name,
                                  uint32_t vertices, const double size[3], bool symmetric) {
    static const double shares[SCENE_LEVELS] = {1, 0.45, 0.25};
    struct scene_part *part = POOL_NEW(scene->pool, struct scene_part, 1);
    part->name = name;
    for (size_t level = 0; level < SCENE_LEVELS; level++)
        part->levels[level] = scene_tube(scene->pool, &scene->dice,
                                         (uint32_t)fmax(24, vertices * shares[level]), size, symmetric);
    LIST_ADD(scene->pool, ship->parts, part); // NOLINT(bugprone-sizeof-expression)
    return part;
}

struct scene_instance *scene_add_instance(struct scene *scene, struct scene_ship *ship,
                                          struct scene_part *part, mat4 matrix) {
    struct scene_instance *instance = POOL_NEW(scene->pool, struct scene_instance, 1);
    *instance = (struct scene_instance){.part = part, .matrix = matrix};
    LIST_ADD(scene->pool, ship->instances, instance); // NOLINT(bugprone-sizeof-expression)
    return instance;
}

struct scene_instance *scene_instance_of(const struct scene *scene, const char *name) {
    for (size_t i = 0; i < scene->ship->instances.count; i++)
        if (!strcmp(scene->ship->instances.items[i]->part->name, name))
            return scene->ship->instances.items[i];
    abort();
}

// The meshes lean to +X, so it is the port twin that is mirrored: by its buffer, or else by its matrix.
static void add_twin(struct scene *scene, struct scene_instance *port, const char *name, bool by_buffer) {
    const mat4 flip = mat4_scale(-1, 1, 1);
    struct scene_part *twin = POOL_NEW(scene->pool, struct scene_part, 1);
    *twin = *port->part;
    twin->name = name;
    twin->twin_of = port->part->name;
    LIST_ADD(scene->pool, scene->ship->parts, twin); // NOLINT(bugprone-sizeof-expression)
    scene_add_instance(scene, scene->ship, twin, MAT4_MUL(flip, port->matrix, flip));
    port->flipped_buffer = by_buffer;
    if (!by_buffer)
        port->matrix = MAT4_MUL(port->matrix, flip);
}

void scene_destroyer(struct scene *scene, bool with_twin) {
    static const struct {
        const char *name;
        double size[3], at[3];
        uint32_t vertices;
        bool symmetric, square;
    } rows[] = {
        {"bdy_04", {420, 330, 900}, {0, 0, 0}, 1633, .square = true},
        {"bdy_03", {260, 260, 1300}, {0, -35, 1076}, 815, .symmetric = true},
        {"eng_01", {160, 160, 500}, {131, -133, -132}, 583, .symmetric = false},
        {"eng_02", {180, 180, 520}, {0, -49, -140}, 491, .symmetric = true},
        {"wep_02_01", {120, 110, 380}, {0, 49, 1009}, 1002, .symmetric = false},
        {"brg_01", {110, 200, 160}, {0, 230, 60}, 202, .symmetric = false},
        {"bdy_01", {340, 260, 1000}, {-264, -150, 1165}, 1261, .square = true},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        struct scene_part *part = scene_add_part(scene, scene->ship, rows[i].name, rows[i].vertices,
                                                 rows[i].size, rows[i].symmetric);
        mat4 askew = rows[i].square ? mat4_identity() : dice_pose(&scene->dice, 9, 0.2);
        scene_add_instance(scene, scene->ship, part,
                           MAT4_MUL(mat4_move(rows[i].at[0], rows[i].at[1], rows[i].at[2]), askew));
    }
    if (with_twin)
        add_twin(scene, scene_instance_of(scene, "bdy_01"), "bdy_02", true);
}

struct scene_part *scene_add_guns(struct scene *scene, size_t count, double spin) {
    struct scene_part *gun = scene_add_part(scene, scene->ship, "gun", 340, (double[]){50, 40, 90}, false);
    double pitch = fmin(330, 3000.0 / (double)count);
    for (size_t k = 0; k < count; k++) {
        double z = 250 + pitch * (floor((double)k / 2) + dice_between(&scene->dice, -0.06, 0.06));
        mat4 aim = mat4_turn(dice_between(&scene->dice, -3, 3), 0, 0);
        scene_add_instance(scene, scene->ship, gun, MAT4_MUL(mat4_move(k % 2 ? -95 : 95, 110, z), aim))
            ->spin = spin * (double)(k + 1);
    }
    return gun;
}

struct scene_ship *scene_escort(struct scene *scene, struct scene_part *gun) {
    struct scene_ship *ship = POOL_NEW(scene->pool, struct scene_ship, 1);
    scene_add_instance(scene, ship,
                       scene_add_part(scene, ship, "escort", 900, (double[]){500, 400, 1500}, false),
                       mat4_identity());
    scene_add_instance(scene, ship, gun, mat4_move(0, 220, 100));
    scene_add_instance(scene, ship, gun, mat4_move(0, 220, -300));
    return ship;
}

// ---- Random ships

static struct scene_part *add_random_part(struct scene *scene, double least, double most) {
    double size[3];
    for (int i = 0; i < 3; i++)
        size[i] = dice_between(&scene->dice, least, most) * (i == 2 ? 2.5 : 1);
    const char *name = pool_format(scene->pool, "part_%02zu", scene->ship->parts.count);
    uint32_t vertices = 100 + (uint32_t)dice_below(&scene->dice, 300);
    struct scene_part *part = scene_add_part(scene, scene->ship, name, vertices, size, false);
    part->drawn_level = dice_below(&scene->dice, SCENE_LEVELS);
    return part;
}

// On the hull's skin, at `angle` from +X about its length, and `along` from -0.5 at the stern to 0.5.
static mat4 on_hull(struct scene *scene, double angle, double along, double tilt) {
    const double *size = scene->ship->parts.items[0]->levels[0]->size;
    double x = cos(angle) * size[0] * (cos(angle) < 0 ? 0.33 : 0.46);
    return MAT4_MUL(mat4_move(x, 0.46 * size[1] * sin(angle), along * size[2]),
                    dice_pose(&scene->dice, 5, tilt));
}

static void add_random_fittings(struct scene *scene, bool may_move) {
    struct dice *dice = &scene->dice;
    struct scene_part *part = add_random_part(scene, 30, 110);
    size_t count = dice_below(dice, 2) ? 1 : 2 + dice_below(dice, 3);
    bool turns = may_move && dice_below(dice, 4) == 0;
    for (size_t k = 0; k < count; k++) {
        double along = ((double)k + dice_between(dice, 0.25, 0.75)) / (double)count - 0.5;
        mat4 place = on_hull(scene, dice_between(dice, 0, 2 * M_PI), along, 3);
        double size = dice_between(dice, 0.7, 1.5);
        const mat4 habits[] = {mat4_scale(-1, 1, 1), mat4_scale(size, size, size), mat4_scale(1, 1, size)};
        size_t habit = dice_below(dice, 8);
        struct scene_instance *instance = scene_add_instance(
            scene, scene->ship, part, habit < 3 && !turns ? MAT4_MUL(place, habits[habit]) : place);
        instance->flipped_buffer = habit == 3;
        instance->spin = turns ? dice_between(dice, 0.02, 0.2) : 0;
    }
}

void scene_random_ship(struct scene *scene, bool with_moving_parts) {
    struct dice *dice = &scene->dice;
    scene_add_instance(scene, scene->ship, add_random_part(scene, 300, 600), mat4_identity());
    // So that every ship has a second part that occurs once and holds still.
    mat4 top = on_hull(scene, M_PI / 2, dice_between(dice, -0.4, 0.4), 0.3);
    scene_add_instance(scene, scene->ship, add_random_part(scene, 80, 200), top);
    for (size_t pairs = dice_below(dice, 3); pairs; pairs--) {
        mat4 place = on_hull(scene, M_PI, dice_between(dice, -0.4, 0.4), 0.3);
        struct scene_part *part = add_random_part(scene, 80, 200);
        add_twin(scene, scene_add_instance(scene, scene->ship, part, place),
                 pool_format(scene->pool, "%s_twin", part->name), dice_below(dice, 3));
    }
    for (size_t kinds = 2 + dice_below(dice, 5); kinds; kinds--)
        add_random_fittings(scene, with_moving_parts);
}
