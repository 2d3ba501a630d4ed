#include "tools/view/scene.h"

#include "correlator/base/spelling.h"

// Captured instances keep the numbers that `export` gives them, and the static side's others follow.
static void add_marks(struct pool *pool, struct scene *scene) {
    const struct comparison *comparison = &scene->outcome.comparison;
    const struct placement *placed = &scene->placed.model.placement;
    struct map parts = {0};
    size_t *counts = POOL_NEW(pool, size_t, placed->entries.count + comparison->verdicts.count),
           *ranks = POOL_NEW(pool, size_t, placed->entries.count),
           *numbers = POOL_NEW(pool, size_t, comparison->verdicts.count);
    for (size_t i = 0; i < placed->entries.count; i++)
        ranks[i] =
            ++counts[map_intern(pool, &parts, name_key(scene->ship.id, placed->entries.items[i].name))];
    for (size_t i = 0; i < comparison->verdicts.count; i++) {
        const struct verdict *verdict = &comparison->verdicts.items[i];
        numbers[i] = verdict->captured
                         ? ranks[verdict->captured - placed->entries.items]
                         : ++counts[map_intern(pool, &parts, name_key(scene->ship.id, verdict->name))];
    }
    for (size_t i = 0; i < comparison->verdicts.count; i++) {
        const struct verdict *verdict = &comparison->verdicts.items[i];
        bool several = counts[map_get(&parts, name_key(scene->ship.id, verdict->name))] > 1;
        LIST_ADD(
            pool, scene->marks,
            (struct mark){several ? pool_format(pool, "%s.%zu", verdict->name, numbers[i]) : verdict->name,
                          .verdict = verdict});
    }
}

// At the middle of the mesh, since the origin may lie outside it and does not move when the part is turned.
// A part with no mesh has only its origin.
static void pin_marks(struct pool *pool, struct scene *scene) {
    const struct comparison *comparison = &scene->outcome.comparison;
    vec3 *middles = POOL_NEW(pool, vec3, scene->marks.count);
    const struct side *sides[] = {&scene->placed, &scene->assembled};
    for (size_t s = 0; s < 2; s++)
        for (size_t i = 0; i < sides[s]->pieces.count; i++) {
            const struct piece *piece = &sides[s]->pieces.items[i];
            if (piece->verdict)
                middles[piece->verdict - comparison->verdicts.items] =
                    box_centre(&scene->meshes.items[piece->mesh].box);
        }
    for (size_t i = 0; i < scene->marks.count; i++) {
        struct mark *mark = &scene->marks.items[i];
        if (!mark_is_drawn(mark))
            continue;
        const struct entry *to = mark->verdict->captured, *from = mark->verdict->assembled;
        // The ghost's own entry, which may have borrowed its basis.
        from =
            from ? &scene->assembled.model.placement.entries.items[from - comparison->assembled.entries.items]
                 : to;
        mark->from = affine_apply(&from->pose, middles[i]);
        mark->to = to ? affine_apply(&to->pose, middles[i]) : mark->from;
        box_add_point(&scene->extent, mark->from);
        box_add_point(&scene->extent, mark->to);
    }
}

static const struct mark **marks_of_entries(struct pool *pool, const struct scene *scene,
                                            const struct side *side) {
    const struct placement *placement =
        side == &scene->placed ? &side->model.placement : &scene->outcome.comparison.assembled;
    const struct mark **marks = POOL_NEW(pool, const struct mark *, placement->entries.count);
    for (size_t i = 0; i < scene->marks.count; i++) {
        const struct mark *mark = &scene->marks.items[i];
        const struct entry *entry =
            side == &scene->placed ? mark->verdict->captured : mark->verdict->assembled;
        if (entry)
            marks[entry - placement->entries.items] = mark;
    }
    return marks;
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
    const struct mark **marks = marks_of_entries(pool, scene, side);
    side->extent = BOX_EMPTY;
    for (size_t i = 0; i < model->instances.count; i++) {
        const struct model_instance *instance = &model->instances.items[i];
        size_t mesh = map_intern(pool, numbers, scene->ship.parts.items[instance->part].geometry);
        if (mesh == scene->meshes.count)
            LIST_ADD(pool, scene->meshes, model->meshes.items[instance->mesh].mesh);
        struct box extent = extent_of(&scene->meshes.items[mesh], &instance->entry->pose);
        const struct mark *mark = marks[instance->entry - model->placement.entries.items];
        LIST_ADD(pool, side->pieces,
                 (struct piece){mark ? mark->name : instance->name, instance->part, mesh, instance->entry,
                                mark ? mark->verdict : NULL, extent});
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
    add_marks(pool, scene);
    add_pieces(pool, scene, &scene->placed, &numbers);
    add_pieces(pool, scene, &scene->assembled, &numbers);
    pin_marks(pool, scene);
}
