#include "correlator/tests/scene.h"

struct scene *scene_create(struct pool *pool, uint64_t seed) {
    struct scene *scene = POOL_NEW(pool, struct scene, 1);
    *scene = (struct scene){.pool = pool,
                            .dice = {seed},
                            .ship = POOL_NEW(pool, struct scene_ship, 1),
                            .export_change = mat4_identity(),
                            .clutter = 40,
                            .distance = 4000,
                            .world_span = 3000,
                            .frames = 1,
                            .files = 1};
    scene->camera_seed = dice_next(&scene->dice);
    scene->order_seed = dice_next(&scene->dice);
    scene_add_body(scene, scene->ship, mat4_identity());
    scene_add_pass(scene, SCENE_PERSPECTIVE, 0);
    return scene;
}

struct scene_pass *scene_add_pass(struct scene *scene, enum scene_projection projection, uint32_t target) {
    LIST_ADD(scene->pool, scene->passes,
             (struct scene_pass){projection, target, mat4_identity(), mat4_identity(), false, false});
    return &scene->passes.items[scene->passes.count - 1];
}

void scene_add_body(struct scene *scene, const struct scene_ship *ship, mat4 offset) {
    LIST_ADD(scene->pool, scene->bodies, (struct scene_body){ship, offset});
}
