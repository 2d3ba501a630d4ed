#include "tools/view/scene.h"

static const struct verdict **verdicts_of_entries(struct pool *pool, const struct scene *scene,
                                                  const struct side *side) {
    const struct comparison *comparison = &scene->outcome.comparison;
    const struct placement *placement = &side->model.placement;
    const struct verdict **verdicts = POOL_NEW(pool, const struct verdict *, placement->entries.count);
    for (size_t i = 0; i < comparison->verdicts.count; i++) {
        const struct verdict *verdict = &comparison->verdicts.items[i];
        const struct entry *entry = side == &scene->placed ? verdict->captured : verdict->assembled;
        if (entry)
            verdicts[entry - placement->entries.items] = verdict;
    }
    return verdicts;
}

static struct box extent_of(const struct mesh *mesh, const affine *pose) {
    struct box extent = BOX_EMPTY;
    for (size_t i = 0; i < mesh->point_count; i++)
        box_add_point(&extent, affine_apply(pose, vec3_from_floats(mesh->points[i])));
    return extent;
}

// `numbers` has the scene's mesh for each geometry.
static void add_pieces(struct pool *pool, struct scene *scene, struct side *side, struct map *numbers) {
    const struct model *model = &side->model;
    const struct verdict **verdicts = verdicts_of_entries(pool, scene, side);
    side->extent = BOX_EMPTY;
    for (size_t i = 0; i < model->instances.count; i++) {
        const struct model_instance *instance = &model->instances.items[i];
        size_t mesh = map_intern(pool, numbers, scene->ship.parts.items[instance->part].geometry);
        if (mesh == scene->meshes.count)
            LIST_ADD(pool, scene->meshes, model->meshes.items[instance->mesh].mesh);
        struct box extent = extent_of(&scene->meshes.items[mesh], &instance->entry->pose);
        LIST_ADD(pool, side->pieces,
                 (struct piece){instance->name, instance->part, mesh, instance->entry,
                                verdicts[instance->entry - model->placement.entries.items], extent});
        box_add_box(&side->extent, &extent);
        box_add_box(&scene->extent, &extent);
    }
}

void scene_finish(struct pool *pool, struct scene *scene) {
    struct map numbers = {0};
    scene->extent = BOX_EMPTY;
    enum origin origin = scene->placed.model.origin;
    scene->placed.name = origin == ORIGIN_RIGS ? "static" : origin == ORIGIN_TABLE ? "table" : "captured";
    scene->assembled.name = "static";
    add_pieces(pool, scene, &scene->placed, &numbers);
    add_pieces(pool, scene, &scene->assembled, &numbers);
}
