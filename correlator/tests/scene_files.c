// Writes a scene's folder: the ship file, its meshes and the captures.
#include <stdlib.h>

#include "correlator/base/platform.h"
#include "correlator/tests/scene_capture.h"

static _Noreturn void give_up(const char *path) {
    perror(path);
    abort();
}

static FILE *begin_file(const char *path) {
    FILE *out = fopen(path, "wb");
    if (!out)
        give_up(path);
    return out;
}

static void end_file(FILE *out, const char *path) {
    if (ferror(out) || fclose(out))
        give_up(path);
}

static void write_mesh(const char *path, const struct scene_mesh *mesh, mat4 change) {
    FILE *out = begin_file(path);
    for (uint32_t i = 0; i < mesh->point_count; i++) {
        mat4 at = MAT4_MUL(change, mat4_move(mesh->points[i][0], mesh->points[i][1], mesh->points[i][2]));
        fprintf(out, "v %.6f %.6f %.6f\n", at.m[0][3], at.m[1][3], at.m[2][3]);
    }
    for (size_t i = 0; i < mesh->indices.count; i += 3) {
        const uint16_t *corners = mesh->indices.items + i;
        fprintf(out, "f %d %d %d\n", corners[0] + 1, corners[1] + 1, corners[2] + 1);
    }
    end_file(out, path);
}

static void state_count(FILE *out, const struct scene_ship *ship, const struct scene_part *part) {
    size_t count = 0;
    bool turns = false;
    for (size_t i = 0; i < ship->instances.count; i++)
        if (ship->instances.items[i]->part == part) {
            count++;
            turns |= ship->instances.items[i]->spin != 0;
        }
    fprintf(out, "    count: %zu\n%s", count, turns ? "    articulated: true\n" : "");
}

// A twin gets mesh files too, as in a folder that an extractor filled.
static void write_part(FILE *out, const struct scene *scene, const struct scene_part *part,
                       const char *meshes) {
    static const char *const suffixes[SCENE_LEVELS] = {"", "_m", "_l"};
    fprintf(out, "  - name: %s\n", part->name);
    if (scene->states_counts)
        state_count(out, scene->ship, part);
    if (part->twin_of)
        fprintf(out, "    twin_of: %s\n", part->twin_of);
    else
        fputs("    lods:\n", out);
    for (size_t level = 0; level < SCENE_LEVELS; level++) {
        const char *name = pool_format(scene->pool, "test_%s%s.obj", part->name, suffixes[level]);
        write_mesh(pool_format(scene->pool, "%s/%s", meshes, name), part->levels[level],
                   scene->export_change);
        if (!part->twin_of && scene->counts_only)
            fprintf(out, "      - {vertices: %u}\n", part->levels[level]->point_count);
        else if (!part->twin_of)
            fprintf(out, "      - {vertices: %u, mesh: meshes/%s}\n", part->levels[level]->point_count, name);
    }
}

static void write_ship(const struct scene *scene, const struct scene_files *files) {
    FILE *out = begin_file(files->ship);
    fprintf(out, "ship: test\nreference: %s\nparts:\n",
            scene->reference ? scene->reference : scene->ship->parts.items[0]->name);
    for (size_t i = 0; i < scene->ship->parts.count; i++)
        if (!scene->ship->parts.items[i]->unlisted)
            write_part(out, scene, scene->ship->parts.items[i], files->meshes);
    end_file(out, files->ship);
}

const char *scene_ship_path(struct pool *pool, const char *folder) {
    return pool_format(pool, "%s/ship.yaml", folder);
}

const char *scene_capture_path(struct pool *pool, const char *folder, size_t file, enum scene_form form) {
    return pool_format(pool, "%s/capture%zu.%s", folder, file, form == SCENE_BINARY ? "shipcap" : "log");
}

struct scene_files scene_write(const struct scene *scene, enum scene_form form, const char *folder) {
    struct scene_files files = {scene_ship_path(scene->pool, folder),
                                pool_format(scene->pool, "%s/meshes", folder), .film = scene_render(scene)};
    struct error error;
    if (!folder_create(files.meshes, &error))
        give_up(files.meshes);
    write_ship(scene, &files);
    for (size_t file = 0, end = 0; file < scene->files; file++) {
        size_t first = end;
        while (end < files.film.draws.count &&
               files.film.draws.items[end].frame * scene->files / scene->frames == file)
            end++;
        const char *path = scene_capture_path(scene->pool, folder, file, form);
        FILE *out = begin_file(path);
        if (form == SCENE_BINARY)
            scene_write_binary(out, scene, &files.film, first, end);
        else
            scene_write_text(out, scene, &files.film, first, end, form);
        end_file(out, path);
        LIST_ADD(scene->pool, files.captures, path);
    }
    return files;
}
