// Mesh files, through Assimp. Node transforms are not applied: the game's buffers hold the vertices as
// stored, and an exporter's node transform only converts axes and units for its own viewer.
#include "correlator/ship/mesh.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <limits.h>
#include <string.h>

#include "correlator/base/map.h"
#include "correlator/base/platform.h"
#include "correlator/base/spelling.h"
#include "correlator/ship/corners.h"
#include "correlator/ship/obj.h"

enum { MAX_MESH_BYTES = 256 << 20, BATCH_BYTES = 256 << 10 };

struct mesh_file {
    const struct level *level; // the first that names it
    struct mesh mesh;
    size_t size;
};

// Files that one thread reads.
struct batch {
    struct pool *pool;
    LIST(struct mesh_file *) files;
    size_t size;
    const struct mesh_file *failed;
    struct error error;
};

size_t mesh_extension(const char *path) {
    static const char *const extensions[] = {".obj", ".gltf", ".glb", ".ply", ".fbx"};
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++)
        if (name_has_suffix(path, extensions[i]))
            return strlen(extensions[i]);
    return 0;
}

static uint64_t point_key(const float point[3]) {
    float plain[3] = {point[0] + 0.0f, point[1] + 0.0f, point[2] + 0.0f}; // -0 becomes 0
    uint32_t bits[3];
    memcpy(bits, plain, sizeof bits);
    return key_join(key_join(0, (uint64_t)bits[0] << 32 | bits[1]), bits[2]);
}

uint64_t mesh_key(const struct mesh *mesh) {
    struct pool *pool = pool_create();
    struct map seen = {0};
    uint64_t sum = 0;
    for (size_t i = 0; i < mesh->point_count; i++) {
        uint64_t key = point_key(mesh->points[i]);
        sum += map_put(pool, &seen, key, i) == NONE ? key : 0;
    }
    pool_destroy(pool);
    return sum;
}

static void copy_point(float point[3], const struct aiVector3D *vertex) {
    point[0] = vertex->x;
    point[1] = vertex->y;
    point[2] = vertex->z;
}

static bool add_points(struct mesh *mesh, const struct aiVector3D *vertices, size_t count, const char *path,
                       struct error *error) {
    for (size_t i = 0; i < count; i++) {
        float *point = mesh->points[mesh->point_count++];
        copy_point(point, &vertices[i]);
        if (!isfinite(point[0]) || !isfinite(point[1]) || !isfinite(point[2]))
            return FAIL(error, "%s: vertex %zu is not finite", path, mesh->point_count);
        box_add_point(&mesh->box, vec3_from_floats(point));
    }
    return true;
}

static struct mesh mesh_with_room(struct pool *pool, size_t count) {
    return (struct mesh){.points = pool_alloc(pool, count, sizeof(float[3])), .box = BOX_EMPTY};
}

// Setting up an import costs as much as reading a small mesh, so a batch of OBJ files shares one.
static void load_obj_batch(struct batch *batch) {
    struct obj_lines lines = {0};
    size_t *starts = POOL_NEW(batch->pool, size_t, batch->files.count + 1);
    for (size_t i = 0; i < batch->files.count; i++) {
        batch->failed = batch->files.items[i];
        if (!obj_take_lines(batch->pool, batch->failed->level->path, &lines, &batch->error))
            return;
        starts[i + 1] = lines.vertex_count;
    }
    const char *off = obj_as_off(batch->pool, &lines);
    pool_release(lines.text);
    const struct aiScene *scene = aiImportFileFromMemory(off, (unsigned)strlen(off), 0, "off");
    bool ok = (scene && scene->mNumMeshes == 1 && scene->mMeshes[0]->mNumVertices == lines.vertex_count) ||
              FAIL(&batch->error, "%s: Assimp could not read the vertices", batch->failed->level->path);
    for (size_t i = 0; ok && i < batch->files.count; i++) {
        struct mesh_file *file = batch->files.items[i];
        batch->failed = file;
        file->mesh = mesh_with_room(batch->pool, starts[i + 1] - starts[i]);
        ok = add_points(&file->mesh, scene->mMeshes[0]->mVertices + starts[i], starts[i + 1] - starts[i],
                        file->level->path, &batch->error);
    }
    batch->failed = ok ? NULL : batch->failed;
    aiReleaseImport(scene);
    pool_release((void *)off);
}

// Only one thread at a time may call this: a failed import writes to an unguarded global in Assimp.
static const struct aiScene *import(const char *path, struct error *error) {
    const struct aiScene *scene = aiImportFile(path, 0);
    if (!scene)
        error_set(error, STATUS_BAD_INPUT, "%s: cannot read the mesh: %s", path, aiGetErrorString());
    return scene;
}

static bool load_points(struct pool *pool, const char *path, struct mesh *mesh, struct error *error) {
    const struct aiScene *scene = import(path, error);
    if (!scene)
        return false;
    size_t count = 0;
    for (unsigned i = 0; i < scene->mNumMeshes; i++)
        count += scene->mMeshes[i]->mVertices ? scene->mMeshes[i]->mNumVertices : 0;
    *mesh = mesh_with_room(pool, count);
    bool ok = count || FAIL(error, "%s: has no vertices", path);
    for (unsigned i = 0; ok && i < scene->mNumMeshes; i++)
        if (scene->mMeshes[i]->mVertices)
            ok = add_points(mesh, scene->mMeshes[i]->mVertices, scene->mMeshes[i]->mNumVertices, path, error);
    aiReleaseImport(scene);
    return ok;
}

// The first batch holds the files that are not OBJ.
static void load_batch(void *context, size_t index) {
    struct batch *batch = (struct batch *)context + index;
    if (index) {
        load_obj_batch(batch);
        return;
    }
    for (size_t i = 0; i < batch->files.count && !batch->failed; i++) {
        struct mesh_file *file = batch->files.items[i];
        if (!load_points(batch->pool, file->level->path, &file->mesh, &batch->error))
            batch->failed = file;
    }
}

// Adds the line of the ship file that names the mesh.
static bool blame(const struct ship *ship, const struct level *level, struct error cause,
                  struct error *error) {
    if (!level->line)
        return FAIL(error, "%s", cause.text);
    return FAIL(error, "%s:%zu: %s", ship->path, level->line, cause.text);
}

static bool measure_file(struct mesh_file *file, struct error *error) {
    const char *path = file->level->path;
    struct mapping mapping;
    if (!file_map(path, &mapping, error))
        return false;
    file->size = mapping.size;
    file_unmap(&mapping);
    if (!mesh_extension(path))
        return FAIL(error, "%s: a mesh file must be .obj, .gltf, .glb, .ply or .fbx", path);
    return file->size <= MAX_MESH_BYTES ||
           FAIL(error, "%s: larger than the limit of %d MiB", path, MAX_MESH_BYTES >> 20);
}

static bool load_files(struct pool *pool, const struct ship *ship, struct mesh_file *files, size_t count,
                       struct error *error) {
    size_t total = 0, used = 1;
    for (size_t i = 0; i < count; i++) {
        if (!measure_file(&files[i], error))
            return blame(ship, files[i].level, *error, error);
        total += files[i].size;
    }
    size_t share = total / core_count() < BATCH_BYTES ? total / core_count() : BATCH_BYTES;
    struct batch *batches = POOL_NEW(pool, struct batch, count + 1);
    for (size_t i = 0; i < count; i++) {
        bool obj = name_has_suffix(files[i].level->path, ".obj");
        used += obj && (used == 1 || batches[used - 1].size > share);
        struct batch *batch = &batches[obj ? used - 1 : 0];
        batch->pool = batch->pool ? batch->pool : pool_create_child(pool);
        batch->size += files[i].size;
        // NOLINTNEXTLINE(bugprone-sizeof-expression)
        LIST_ADD(pool, batch->files, &files[i]);
    }
    run_parallel(used, load_batch, batches);
    for (size_t i = 0; i < used; i++)
        if (batches[i].failed)
            return blame(ship, batches[i].failed->level, batches[i].error, error);
    pool_release(batches);
    return true;
}

typedef LIST(struct level *) level_list;

static level_list levels_with_files(struct pool *pool, const struct ship *ship) {
    level_list levels = {0};
    for (size_t i = 0; i < ship->parts.count; i++)
        for (size_t j = 0; j < ship->parts.items[i].levels.count; j++)
            if (ship->parts.items[i].levels.items[j].path)
                // NOLINTNEXTLINE(bugprone-sizeof-expression)
                LIST_ADD(pool, levels, &ship->parts.items[i].levels.items[j]);
    return levels;
}

bool ship_load_meshes(struct pool *pool, struct ship *ship, struct error *error) {
    level_list levels = levels_with_files(pool, ship);
    struct mesh_file *files = POOL_NEW(pool, struct mesh_file, levels.count);
    struct map paths = {0};
    for (size_t i = 0; i < levels.count; i++) {
        if (!levels.items[i]->mesh.points) {
            struct mesh_file *file = &files[map_intern(pool, &paths, text_key(levels.items[i]->path))];
            file->level = file->level ? file->level : levels.items[i];
        }
    }
    if (!load_files(pool, ship, files, paths.count, error))
        return false;
    for (size_t i = 0; i < levels.count; i++)
        if (!levels.items[i]->mesh.points)
            levels.items[i]->mesh = files[map_get(&paths, text_key(levels.items[i]->path))].mesh;
    return true;
}

static bool is_finite(const struct aiVector3D *vector) {
    return isfinite(vector->x) && isfinite(vector->y) && isfinite(vector->z);
}

// Corners are found among the points by position, so that a file that is split at its seams gives the same
// mesh as one that is not. Clears `normals` and `uvs` if a corner lacks them.
static bool add_triangles(struct corners *corners, const struct aiMesh *source, const struct map *points,
                          bool *normals, bool *uvs) {
    for (unsigned i = 0; i < source->mNumFaces; i++) {
        const struct aiFace *face = &source->mFaces[i];
        for (int k = 0; face->mNumIndices == 3 && k < 3; k++) {
            unsigned vertex = face->mIndices[k];
            float point[3];
            copy_point(point, &source->mVertices[vertex]);
            size_t index = map_get(points, point_key(point));
            if (index == NONE)
                return false;
            struct corner corner = {.point = (uint32_t)index};
            *normals = *normals && source->mNormals && is_finite(&source->mNormals[vertex]);
            *uvs = *uvs && source->mTextureCoords[0] && is_finite(&source->mTextureCoords[0][vertex]);
            if (*normals)
                copy_point(corner.normal, &source->mNormals[vertex]);
            if (*uvs) { // Assimp's v runs up the image
                corner.uv[0] = source->mTextureCoords[0][vertex].x;
                corner.uv[1] = 1 - source->mTextureCoords[0][vertex].y;
            }
            corners_add(corners, &corner);
        }
    }
    return true;
}

// Assimp's own validation would refuse point clouds.
static bool has_stray_index(const struct aiScene *scene) {
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        const struct aiMesh *mesh = scene->mMeshes[i];
        for (unsigned j = 0; j < mesh->mNumFaces; j++)
            for (unsigned k = 0; k < mesh->mFaces[j].mNumIndices; k++)
                if (!mesh->mVertices || mesh->mFaces[j].mIndices[k] >= mesh->mNumVertices)
                    return true;
    }
    return false;
}

static bool load_triangles(struct pool *pool, const char *path, struct mesh *mesh, struct error *error) {
    const struct aiScene *scene = import(path, error);
    if (!scene)
        return false;
    if (has_stray_index(scene)) {
        aiReleaseImport(scene);
        return FAIL(error, "%s: a face names a vertex that the file does not have", path);
    }
    if (!(scene = aiApplyPostProcessing(scene, aiProcess_Triangulate))) // which frees it on failure
        return FAIL(error, "%s: cannot cut the faces into triangles", path);
    struct corners corners = corners_begin(pool, mesh);
    struct map points = {0};
    for (size_t i = mesh->point_count; i--;)
        map_put(pool, &points, point_key(mesh->points[i]), i);
    bool ok = true, normals = true, uvs = true;
    for (unsigned i = 0; ok && i < scene->mNumMeshes; i++)
        ok = add_triangles(&corners, scene->mMeshes[i], &points, &normals, &uvs);
    *mesh = corners_finish(&corners, normals && corners.indices.count, uvs && corners.indices.count);
    pool_release(points.slots);
    aiReleaseImport(scene);
    return ok || FAIL(error, "%s: a face has a corner that is not among the vertices", path);
}

// The faces of one file.
struct face_job {
    struct pool *pool;
    struct level *level; // the first that names it
    bool failed;
    struct error error;
};

static void load_obj_faces(void *context, size_t index) {
    struct face_job *job = (struct face_job *)context + index;
    if (!job->level->mesh.triangles)
        job->failed = name_has_suffix(job->level->path, ".obj") &&
                      !obj_read_faces(job->pool, job->level->path, &job->level->mesh, &job->error);
}

bool ship_load_triangles(struct pool *pool, struct ship *ship, struct error *error) {
    if (!ship_load_meshes(pool, ship, error))
        return false;
    level_list levels = levels_with_files(pool, ship);
    struct face_job *jobs = POOL_NEW(pool, struct face_job, levels.count);
    struct map paths = {0};
    for (size_t i = 0; i < levels.count; i++) {
        struct face_job *job = &jobs[map_intern(pool, &paths, text_key(levels.items[i]->path))];
        if (!job->level)
            *job = (struct face_job){.pool = pool_create_child(pool), .level = levels.items[i]};
    }
    run_parallel(paths.count, load_obj_faces, jobs);
    for (struct face_job *job = jobs; job < jobs + paths.count; job++)
        if (job->failed || (!job->level->mesh.triangles &&
                            !load_triangles(pool, job->level->path, &job->level->mesh, &job->error)))
            return blame(ship, job->level, job->error, error);
    for (size_t i = 0; i < levels.count; i++)
        levels.items[i]->mesh = jobs[map_get(&paths, text_key(levels.items[i]->path))].level->mesh;
    pool_release(jobs);
    return true;
}
