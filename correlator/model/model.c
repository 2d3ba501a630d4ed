#include "correlator/model/model.h"

#include <float.h>

#include "correlator/base/spelling.h"
#include "correlator/draws/triangles.h"
#include "correlator/model/surface.h"
#include "correlator/ship/mesh_shape.h"

// The matched draws of one vertex buffer.
struct drawn_buffer {
    const struct match *match;
    index_list geometries;
    size_t indices;
};

// What is worked out for one part of the ship.
struct job {
    struct pool *pool;
    const struct drawn_buffer *drawn; // its most detailed, or NULL
    bool wanted;
    struct model_mesh result;
    size_t mesh; // in the model, or NONE
    size_t instances, named;
};

static bool check_poses(const struct sourced_placement *source, struct error *error) {
    for (size_t i = 0; i < source->placement.entries.count; i++) {
        const struct entry *entry = &source->placement.entries.items[i];
        if (!entry->has_basis)
            return REFUSE(error,
                          "%s gives %s a translation only, which is not enough for a model: it does not say "
                          "how the part is turned. Give a binary capture of the ship",
                          source->description, entry->name);
        affine inverse = affine_inverse(&entry->pose);
        if (!affine_is_finite(&inverse) || !(affine_basis_gap(&entry->pose, &AFFINE_IDENTITY) < FLT_MAX) ||
            !(affine_shift(&entry->pose, &AFFINE_IDENTITY) < FLT_MAX))
            return FAIL(error, "%s gives %s a transform that is flat or too large", source->description,
                        entry->name);
    }
    return true;
}

static void find_drawn(struct pool *pool, const struct correlation *correlation, struct job *jobs) {
    const struct recording *recording = correlation->recording;
    struct drawn_buffer *buffers = POOL_NEW(pool, struct drawn_buffer, recording->geometries.count);
    struct map numbers = {0};
    for (size_t g = 0; g < recording->geometries.count; g++) {
        const struct geometry *geometry = &recording->geometries.items[g];
        const struct match *match = &correlation->matches[g];
        if (!match_is_usable(match) || !recording->sources.items[geometry->source].capture)
            continue;
        uint64_t key =
            key_join(key_join(0, match->part), (uint64_t)geometry->address << 32 | geometry->vertices);
        struct drawn_buffer *buffer = &buffers[map_intern(pool, &numbers, key_join(key, geometry->source))];
        // A call that draws only a symmetric piece of a flipped buffer does not show the flip.
        if (!buffer->match || (match->mirror == MIRROR_YES && buffer->match->mirror != MIRROR_YES))
            buffer->match = match;
        buffer->indices += geometry->indices;
        LIST_ADD(pool, buffer->geometries, g);
    }
    for (const struct drawn_buffer *buffer = buffers; buffer < buffers + numbers.count; buffer++) {
        const struct drawn_buffer **best = &jobs[buffer->match->part].drawn;
        if (!*best || buffer->match->level < (*best)->match->level ||
            (buffer->match->level == (*best)->match->level && buffer->indices > (*best)->indices))
            *best = buffer;
    }
}

static void choose_geometry(const struct part *part, struct recording *recording, struct job *job) {
    job->result = (struct model_mesh){.name = part->name, .level = NONE};
    for (size_t l = part->levels.count; l--;) {
        const struct level *level = &part->levels.items[l];
        if (level->mesh.triangle_count)
            job->result = (struct model_mesh){part->name, level->mesh, l, level->captured, false};
    }
    if (!job->drawn || (job->result.level != NONE && job->result.level <= job->drawn->match->level))
        return;
    struct mesh mesh = mesh_from_draws(job->pool, recording, &job->drawn->geometries);
    if (job->drawn->match->mirror == MIRROR_YES)
        mesh_mirror(&mesh, 0);
    if (mesh.triangle_count)
        job->result = (struct model_mesh){part->name, mesh, job->drawn->match->level, true, false};
}

static void finish_surface(void *context, size_t index) {
    struct job *job = (struct job *)context + index;
    if (job->result.mesh.triangle_count)
        job->result.mesh = surface_from_mesh(job->pool, &job->result.mesh, &job->result.turned);
}

static void add_meshes(struct pool *pool, const struct ship *ship, struct sourced_placement *source,
                       struct job *jobs, struct model *model) {
    if (source->correlation.matches)
        find_drawn(pool, &source->correlation, jobs);
    for (size_t p = 0; p < ship->parts.count; p++)
        if (jobs[p].wanted) {
            jobs[p].pool = pool_create_child(pool);
            choose_geometry(&ship->parts.items[p], &source->recording, &jobs[p]);
        }
    run_parallel(ship->parts.count, finish_surface, jobs);
    for (size_t p = 0; p < ship->parts.count; p++) {
        jobs[p].mesh = jobs[p].result.mesh.triangle_count ? model->meshes.count : NONE;
        if (jobs[p].mesh != NONE)
            LIST_ADD(pool, model->meshes, jobs[p].result);
    }
}

// Not ship_find_part, since a ship that was made in memory has no index of its names.
static size_t *parts_of_entries(struct pool *pool, const struct ship *ship,
                                const struct placement *placement) {
    struct map names = {0};
    for (size_t p = 0; p < ship->parts.count; p++)
        map_put(pool, &names, name_key(ship->id, ship->parts.items[p].name), p);
    size_t *parts = POOL_NEW(pool, size_t, placement->entries.count);
    for (size_t i = 0; i < placement->entries.count; i++)
        parts[i] = map_get(&names, name_key(ship->id, placement->entries.items[i].name));
    return parts;
}

static void warn_of(struct pool *pool, const text_list *names, const char *reason) {
    if (names->count)
        WARN("left out, %s: %s", reason, spelling_list(pool, names->items, names->count));
}

static void warn_of_gaps(struct pool *pool, const struct ship *ship, const struct job *jobs) {
    text_list bare = {0}, unplaced = {0}, short_of = {0};
    for (size_t p = 0; p < ship->parts.count; p++) {
        const struct part *part = &ship->parts.items[p];
        if (!jobs[p].instances)
            LIST_ADD(pool, unplaced, part->name);
        else if (!jobs[p].named)
            LIST_ADD(pool, bare, part->name);
        else if (jobs[p].instances < part->count)
            LIST_ADD(pool, short_of,
                     pool_format(pool, "%zu of the %zu %s", part->count - jobs[p].instances, part->count,
                                 part->name));
    }
    warn_of(pool, &unplaced, "not placed");
    warn_of(pool, &short_of, "instances not placed");
    warn_of(pool, &bare, "with no triangles in a mesh file or a binary capture");
}

static void add_instances(struct pool *pool, const struct ship *ship, const size_t *parts, struct job *jobs,
                          struct model *model) {
    text_list unknown = {0};
    for (size_t i = 0; i < model->placement.entries.count; i++) {
        const struct entry *entry = &model->placement.entries.items[i];
        if (parts[i] == NONE) {
            LIST_ADD(pool, unknown, entry->name);
            continue;
        }
        const struct part *part = &ship->parts.items[parts[i]];
        struct job *job = &jobs[parts[i]];
        if (jobs[part->geometry].mesh == NONE)
            continue;
        job->named++;
        const char *name =
            job->instances > 1 ? pool_format(pool, "%s.%zu", part->name, job->named) : part->name;
        LIST_ADD(pool, model->instances,
                 (struct model_instance){name, parts[i], jobs[part->geometry].mesh, entry});
    }
    warn_of(pool, &unknown, "not in the ship file");
}

bool model_build(struct pool *pool, struct ship *ship, struct sourced_placement *source, struct model *model,
                 struct error *error) {
    *model = (struct model){.origin = source->origin,
                            .path = source->path,
                            .description = source->description,
                            .placement = source->placement};
    if (!check_poses(source, error) || !ship_load_triangles(pool, ship, error))
        return false;
    struct job *jobs = POOL_NEW(pool, struct job, ship->parts.count);
    const size_t *parts = parts_of_entries(pool, ship, &model->placement);
    for (size_t i = 0; i < model->placement.entries.count; i++)
        if (parts[i] != NONE) {
            jobs[parts[i]].instances++;
            jobs[ship->parts.items[parts[i]].geometry].wanted = true;
        }
    add_meshes(pool, ship, source, jobs, model);
    add_instances(pool, ship, parts, jobs, model);
    warn_of_gaps(pool, ship, jobs);
    return model->instances.count ||
           REFUSE(error,
                  "no placed part of %s has geometry: give a binary capture, or name meshes with faces in %s",
                  ship->id, ship->path);
}

bool model_load(struct pool *pool, struct ship *ship, const text_list *operands,
                const struct correlate_options *options, struct model *model, struct error *error) {
    struct sourced_placement source;
    bool done = placement_open(pool, ship, operands, options, &source, error) &&
                model_build(pool, ship, &source, model, error);
    placement_close(&source);
    return done;
}
