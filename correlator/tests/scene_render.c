// Plays the engine: turns a scene into draws.
#include <string.h>

#include "correlator/tests/scene.h"

// Foreign meshes repeat beyond this many, each in a buffer of its own.
enum { PROP_SHAPES = 150 };

struct prop {
    size_t buffer;
    mat4 world;
};

struct engine {
    const struct scene *scene;
    struct scene_film film;
    struct dice dice, order;
    mat4 origin, eye, sun; // origin: the first body in frame 0
    LIST(struct prop) impostors, props, sky, hud;
    size_t frame, pass;
    mat4 view, view_projection;
};

static size_t upload(struct engine *engine, const struct scene_mesh *mesh, bool flipped, uint32_t count) {
    struct pool *pool = engine->scene->pool;
    uint16_t *slots = POOL_NEW(pool, uint16_t, mesh->point_count);
    for (uint32_t i = 0; i < mesh->point_count; i++)
        slots[i] = (uint16_t)i;
    if (!mesh->in_order)
        dice_shuffle(&engine->dice, slots, mesh->point_count, sizeof *slots);
    struct scene_buffer buffer = {mesh, flipped, pool_alloc(pool, mesh->point_count, sizeof *buffer.points),
                                  .point_count = count};
    for (uint32_t i = 0; i < mesh->point_count; i++)
        for (int k = 0; k < 3; k++)
            buffer.points[slots[i]][k] = flipped && !k ? -mesh->points[i][k] : mesh->points[i][k];
    for (size_t i = 0; i < mesh->indices.count; i += 3) {
        const uint16_t *corners = mesh->indices.items + i;
        bool kept = slots[corners[0]] < count && slots[corners[1]] < count && slots[corners[2]] < count;
        for (int k = 0; kept && k < 3; k++)
            LIST_ADD(pool, buffer.indices, slots[corners[k]]);
    }
    pool_release(slots);
    LIST_ADD(pool, engine->film.buffers, buffer);
    return engine->film.buffers.count - 1;
}

static size_t buffer_of(struct engine *engine, const struct scene_instance *instance, size_t level) {
    const struct scene_part *part = instance->part;
    const struct scene_mesh *mesh = part->levels[level];
    for (size_t i = engine->film.buffers.count; i--;)
        if (engine->film.buffers.items[i].mesh == mesh &&
            engine->film.buffers.items[i].flipped == instance->flipped_buffer)
            return i;
    return upload(engine, mesh, instance->flipped_buffer,
                  part->drawn_vertices ? part->drawn_vertices : mesh->point_count);
}

static struct prop make_prop(struct engine *engine, const struct scene_mesh *mesh, double span) {
    size_t buffer = upload(engine, mesh, false, mesh->point_count);
    return (struct prop){buffer, MAT4_MUL(engine->origin, dice_pose(&engine->dice, span, 3))};
}

static void scatter_props(struct engine *engine) {
    const struct scene *scene = engine->scene;
    const struct scene_mesh *shapes[PROP_SHAPES];
    for (size_t i = 0; i < scene->impostors.count; i++)
        LIST_ADD(scene->pool, engine->impostors, make_prop(engine, scene->impostors.items[i], 500));
    for (size_t i = 0; i < scene->clutter + scene->stage; i++) {
        double size[3];
        for (int k = 0; k < 3; k++)
            size[k] = dice_between(&engine->dice, 20, 300);
        uint32_t vertices = 30 + (uint32_t)dice_below(&engine->dice, 370);
        if (i < PROP_SHAPES)
            shapes[i] = scene_tube(scene->pool, &engine->dice, vertices, size, false);
        struct prop prop = make_prop(engine, shapes[i % PROP_SHAPES], 9000);
        if (i >= scene->clutter)
            prop.world = mat4_identity();
        LIST_ADD(scene->pool, engine->props, prop);
    }
}

static struct prop make_shell(struct engine *engine, uint32_t vertices, double size, mat4 place) {
    struct scene_mesh *mesh =
        scene_tube(engine->scene->pool, &engine->dice, vertices, (double[]){size, size, size}, false);
    return (struct prop){upload(engine, mesh, false, vertices), place};
}

// The sky's layers are placed about the eye, and the HUD's panels in pixels.
static void make_sky_and_hud(struct engine *engine) {
    for (uint32_t k = 0; k < 3; k++) {
        LIST_ADD(engine->scene->pool, engine->sky,
                 make_shell(engine, 700 + k, 90000 + 1000 * k, mat4_turn(k, 0, 0)));
        LIST_ADD(engine->scene->pool, engine->hud,
                 make_shell(engine, 40 + k, 100, mat4_move(60 * k, 200, 0)));
    }
}

static mat4 projection_matrix(enum scene_projection projection) {
    const double sy = 2.4142, sx = sy * 9 / 16, near = 5, far = 200000, q = far / (far - near);
    if (projection == SCENE_SHADOW)
        return mat4_scale(1 / 3000.0, 1 / 2200.0, 1 / 20000.0);
    if (projection == SCENE_REVERSED_INFINITE)
        return (mat4){{{sx, 0, 0, 0}, {0, sy, 0, 0}, {0, 0, 0, near}, {0, 0, 1, 0}}};
    double off = projection == SCENE_OFF_CENTRE;
    return (mat4){{{sx, 0, 0.31 * off, 0}, {0, sy, -0.12 * off, 0}, {0, 0, q, -q * near}, {0, 0, 1, 0}}};
}

static void aim_camera(struct engine *engine) {
    const struct scene_pass *pass = &engine->scene->passes.items[engine->pass];
    double time = (double)engine->frame - pass->lagging;
    mat4 aim = pass->projection == SCENE_SHADOW
                   ? engine->sun
                   : MAT4_MUL(engine->eye, mat4_turn(0.02 * time, 0.01 * time, 0));
    mat4 mirror = pass->reflected ? MAT4_MUL(mat4_move(0, -1400, 0), mat4_scale(1, -1, 1)) : mat4_identity();
    mat4 camera = MAT4_MUL(engine->origin, mirror, mat4_move(0, 0, 600), aim,
                           mat4_move(7 * time, 0, -engine->scene->distance));
    if (engine->scene->chased)
        camera = MAT4_MUL(engine->origin, mat4_move(0, 0, 600 + 3 * time), engine->eye,
                          mat4_move(0, 0, -engine->scene->distance));
    engine->view = MAT4_MUL(pass->view_change, mat4_inverse(camera));
    engine->view_projection =
        mat4_single(MAT4_MUL(pass->clip_change, projection_matrix(pass->projection), engine->view));
}

static struct scene_draw *add_draw(struct engine *engine, size_t buffer, mat4 world) {
    struct scene_draw draw = {engine->frame,
                              engine->pass,
                              buffer,
                              engine->scene->layout,
                              MAT4_MUL(engine->view_projection, mat4_single(world)),
                              MAT4_MUL(engine->view, world),
                              .normal_first = engine->scene->layout.first ? 0 : 4};
    LIST_ADD(engine->scene->pool, engine->film.draws, draw);
    return &engine->film.draws.items[engine->film.draws.count - 1];
}

static mat4 buffer_flip(const struct scene_instance *instance) {
    return mat4_scale(instance->flipped_buffer ? -1 : 1, 1, 1);
}

double scene_time(size_t frame, size_t body) {
    return (double)frame + 0.37 * (double)body;
}

mat4 scene_pose(const struct scene_instance *instance, double time) {
    const double *pivot = instance->pivot, *slide = instance->slide;
    mat4 to_pivot = mat4_move(pivot[0], pivot[1], pivot[2]);
    return MAT4_MUL(instance->matrix, mat4_move(slide[0] * time, slide[1] * time, slide[2] * time), to_pivot,
                    mat4_turn(instance->spin * time, 0, 0), mat4_inverse(to_pivot), buffer_flip(instance));
}

static bool picks(uint64_t mask, size_t number) {
    return !mask || (number < 64 && mask >> number & 1);
}

// Returns whether the instance is drawn.
static bool apply_rules(struct engine *engine, size_t body, const char *part, mat4 *pose, size_t *level) {
    for (size_t i = 0; i < engine->scene->rules.count; i++) {
        const struct scene_rule *rule = &engine->scene->rules.items[i];
        if ((rule->part && strcmp(rule->part, part) != 0) || !picks(rule->frames, engine->frame) ||
            !picks(rule->passes, engine->pass) || !picks(rule->bodies, body))
            continue;
        if (rule->level)
            *level = rule->level;
        else if (rule->change)
            *pose = MAT4_MUL(*pose, *rule->change);
        else
            return false;
    }
    return dice_between(&engine->dice, 0, 1) >= engine->scene->culling;
}

static void draw_body(struct engine *engine, size_t number) {
    const struct scene *scene = engine->scene;
    const struct scene_body *body = &scene->bodies.items[number];
    double time = (double)engine->frame, n = (double)number;
    mat4 hull = scene->holding_station
                    ? MAT4_MUL(engine->origin, mat4_move(0, 0, 3 * time), body->offset)
                    : MAT4_MUL(engine->origin, body->offset, mat4_move(0, 0, (3 + n) * time),
                               mat4_turn(0.002 * (n + 1) * time, 0, 0));
    for (size_t i = 0; i < body->ship->instances.count; i++) {
        const struct scene_instance *instance = body->ship->instances.items[i];
        mat4 pose = scene_pose(instance, scene_time(engine->frame, number));
        size_t level = instance->part->drawn_level;
        if (!apply_rules(engine, number, instance->part->name, &pose, &level))
            continue;
        struct scene_draw *draw =
            add_draw(engine, buffer_of(engine, instance, level), MAT4_MUL(hull, pose, buffer_flip(instance)));
        if (instance->part->layout.first || instance->part->layout.shape)
            draw->layout = instance->part->layout;
        draw->instance = body->ship == scene->ship && !instance->part->unlisted ? instance : NULL;
        draw->pose = pose;
    }
}

static int by_buffer(const void *a, const void *b) {
    const struct scene_draw *p = a, *q = b;
    return p->buffer != q->buffer ? ORDER(p->buffer, q->buffer)
                                  : ORDER(p->world_view.m[2][3], q->world_view.m[2][3]);
}

static void draw_sky_and_hud(struct engine *engine) {
    mat4 camera = mat4_inverse(engine->view), eye = mat4_move(camera.m[0][3], camera.m[1][3], camera.m[2][3]);
    for (size_t i = 0; i < engine->sky.count; i++)
        add_draw(engine, engine->sky.items[i].buffer, MAT4_MUL(eye, engine->sky.items[i].world));
    engine->view = mat4_move(0, 0, 500);
    engine->view_projection = MAT4_MUL(mat4_scale(1 / 640.0, -1 / 360.0, 1e-3), engine->view);
    for (size_t i = 0; i < engine->hud.count; i++)
        add_draw(engine, engine->hud.items[i].buffer, engine->hud.items[i].world);
}

static void draw_pass(struct engine *engine) {
    const struct scene *scene = engine->scene;
    aim_camera(engine);
    for (size_t i = 0; i < engine->impostors.count; i++)
        add_draw(engine, engine->impostors.items[i].buffer, engine->impostors.items[i].world);
    size_t first = engine->film.draws.count;
    for (size_t i = 0; i < engine->props.count; i++)
        add_draw(engine, engine->props.items[i].buffer, engine->props.items[i].world);
    for (size_t i = 0; i < scene->bodies.count; i++)
        draw_body(engine, i);
    size_t count = engine->film.draws.count - first;
    if (count && scene->order == SCENE_SHUFFLED)
        dice_shuffle(&engine->order, engine->film.draws.items + first, count, sizeof(struct scene_draw));
    if (count && scene->order == SCENE_BY_BUFFER)
        sort_items(engine->film.draws.items + first, count, sizeof(struct scene_draw), by_buffer);
    draw_sky_and_hud(engine);
}

struct scene_film scene_render(const struct scene *scene) {
    struct engine engine = {.scene = scene, .dice = scene->dice, .order = {scene->order_seed}};
    struct dice camera = {scene->camera_seed};
    engine.origin = dice_pose(&camera, scene->world_span, 3);
    engine.eye = dice_pose(&camera, 0, 3);
    engine.sun = dice_pose(&camera, 0, 3);
    scatter_props(&engine);
    if (scene->sky_and_hud)
        make_sky_and_hud(&engine);
    for (engine.frame = 0; engine.frame < scene->frames; engine.frame++)
        for (engine.pass = 0; engine.pass < scene->passes.count; engine.pass++)
            draw_pass(&engine);
    if (engine.film.draws.items && scene->skipped_draws) {
        engine.film.draws.count -= scene->skipped_draws;
        memmove(engine.film.draws.items, engine.film.draws.items + scene->skipped_draws,
                engine.film.draws.count * sizeof(struct scene_draw));
    }
    return engine.film;
}
