#include <assimp/cexport.h>
#include <assimp/cimport.h>
#include <assimp/scene.h>

#include "correlator/ship/ship.h"
#include "correlator/tests/harness.h"

// A quad, and a vertex that no face uses.
static const float corners[5][3] = {{-20, 153.25f, 46}, {1, 0, 0.5f}, {1, 2, 3}, {-4, 5, 6}, {7, 8, -9}};
#define VERTICES(v) v "-20 153.25 46\n" v "1 0 0.5\n" v "1 2 3\n" v "-4 5 6\n" v "7 8 -9\n"
#define PLY_HEADER \
    "ply\nformat ascii 1.0\nelement vertex 5\nproperty float x\nproperty float y\nproperty float z\n"
#define PLY_FACE PLY_HEADER "element face 1\nproperty list uchar int vertex_indices\nend_header\n"

static bool load(const char *file, struct mesh *mesh, struct error *error) {
    const char *text = FORMAT("ship: s\nparts:\n- {name: a, lods: [{mesh: %s}]}\n", file);
    struct ship ship;
    ck_assert(ship_open(harness_pool(), scratch_write("ship.yaml", text), &ship, error));
    bool ok = ship_load_triangles(harness_pool(), &ship, error);
    *mesh = ship.parts.items[0].levels.items[0].mesh;
    return ok;
}

static const struct {
    const char *file, *text;
    size_t triangles;
} samples[] = {
    {"a.obj", "mtllib absent.mtl\no a\n" VERTICES("v ") "vn 0 0 1\nf 4//1 3//1 2//1 1//1\n", 2},
    {"cloud.obj", VERTICES("v "), 0},
    {"named_cloud.obj", "o a\n" VERTICES("v "), 0},
    {"typed.obj",
     "\xEF\xBB\xBFv -20. 153,25 4.6e+1\r\n v\t+1  0 .5 # note\r\nv 1 2 3 1 0 0\r\nv -4 5 6 1.0\r\nv 7 8 "
     "-9\r\nf 1 2 \\\r\n -3",
     1},
    {"cloud.ply", PLY_HEADER "end_header\n" VERTICES(""), 0},
    {"a.ply", PLY_FACE VERTICES("") "4 0 1 2 3\n", 2},
    {"a.gltf",
     "{\"asset\": {\"version\": \"2.0\"}, \"scene\": 0, \"scenes\": [{\"nodes\": [0]}],"
     "\"nodes\": [{\"mesh\": 0, \"translation\": [5, 5, 5], \"scale\": [2, 2, 2]}],"
     "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"mode\": 0}]}],"
     "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 5, \"type\": \"VEC3\"}],"
     "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 60}], \"buffers\": [{\"uri\": \"a.bin\", "
     "\"byteLength\": 60}]}",
     0},
};

START_TEST(gives_vertices_as_stored) {
    scratch_write_bytes("a.bin", corners, sizeof corners);
    scratch_write(samples[_i].file, samples[_i].text);
    struct mesh mesh;
    struct error error;
    ck_assert_msg(load(samples[_i].file, &mesh, &error), "%s", error.text);
    ck_assert_uint_eq(mesh.point_count, 5);
    for (size_t i = 0; i < 15; i++)
        ck_assert_float_eq_tol(mesh.points[i / 3][i % 3], corners[i / 3][i % 3], 1e-5f);
    ck_assert_uint_eq(mesh.triangle_count, samples[_i].triangles);
    for (size_t i = 0; i < 3 * mesh.triangle_count; i++)
        ck_assert_uint_lt(mesh.triangles[i / 3][i % 3], 4);
    ck_assert(mesh.box.low.v[2] == -9 && mesh.box.high.v[0] == 7);
}
END_TEST

// Assimp 5.2 cannot read the binary FBX that it writes, so FBX is tried as text.
static const char *const exports[][2] = {{"glb2", "a.glb"}, {"fbxa", "a.fbx"}, {"plyb", "a.ply"}};

START_TEST(reads_what_an_exporter_writes) {
    const struct aiScene *scene = aiImportFile(scratch_write("in.obj", VERTICES("v ") "f 1 2 3\n"), 0);
    ck_assert_ptr_nonnull(scene);
    if (strcmp(exports[_i][0], "plyb") != 0) // PLY has no nodes
        scene->mRootNode->mChildren[0]->mTransformation.a4 = 100;
    ck_assert_int_eq(aiExportScene(scene, exports[_i][0], scratch_path(exports[_i][1]), 0), aiReturn_SUCCESS);
    aiReleaseImport(scene);
    struct mesh mesh;
    struct error error;
    ck_assert_msg(load(exports[_i][1], &mesh, &error), "%s", error.text);
    ck_assert(mesh.point_count == 3 && mesh.triangle_count == 1);
    for (size_t i = 0; i < 9; i++)
        ck_assert_float_eq_tol(mesh.points[mesh.triangles[0][i / 3]][i % 3], corners[i / 3][i % 3], 1e-5f);
}
END_TEST

static const char *const faults[][3] = {
    {"a.obj", "v 1 2 3\nv 1 nan 3\n", "a.obj:2: a vertex needs three finite numbers"},
    {"a.obj", "v 1 2\n", "a.obj:1: a vertex needs three"},
    {"a.obj", "v 1 2 1e99\n", "a.obj: vertex 1 is not finite"},
    {"a.obj", "", "a.obj: has no vertices"},
    {"a.obj", "v 1 2 3\nf 1 2 3\n", "a.obj:2: a face names a vertex that the file does not have"},
    {"a.ply", PLY_FACE VERTICES("") "4 0 1 2 99\n", "a face names a vertex that the file does not have"},
    {"a.glb", "not a mesh", "a.glb: cannot read the mesh"},
    {"a.xpr", "XPR2", "must be .obj"},
    {"a.obj", NULL, "a.obj: cannot open"},
};

START_TEST(names_the_file_and_its_fault) {
    if (faults[_i][1])
        scratch_write(faults[_i][0], faults[_i][1]);
    struct mesh mesh;
    struct error error;
    ck_assert(!load(faults[_i][0], &mesh, &error));
    ASSERT_CONTAINS(error.text, "ship.yaml:3: ");
    ASSERT_CONTAINS(error.text, faults[_i][2]);
}
END_TEST

START_TEST(keeps_batched_files_apart_and_loads_each_once) {
    const char *text = "ship: s\nparts:\n", *vertices = "";
    for (int i = 0; i < 24; i++) {
        vertices = FORMAT("v %d 0 0\n%s", i, vertices);
        scratch_write(FORMAT("%d.obj", i), vertices);
        text = FORMAT("%s- {name: p%d, lods: [{mesh: %d.obj}, {mesh: 0.obj}]}\n", text, i, i);
    }
    struct ship ship;
    struct error error;
    ck_assert(ship_open(harness_pool(), scratch_write("ship.yaml", text), &ship, &error));
    ck_assert(ship_load_meshes(harness_pool(), &ship, &error));
    for (size_t i = 0; i < 24; i++) {
        const struct level *levels = ship.parts.items[i].levels.items;
        ck_assert(levels[0].mesh.point_count == i + 1 && levels[0].mesh.points[0][0] == (float)i);
        ck_assert_ptr_eq(levels[1].mesh.points, ship.parts.items[0].levels.items[0].mesh.points);
    }
}
END_TEST

int main(void) {
    const TTest *const tests[] = {keeps_batched_files_apart_and_loads_each_once};
    const struct loop_test loops[] = {{gives_vertices_as_stored, COUNT_OF(samples)},
                                      {reads_what_an_exporter_writes, COUNT_OF(exports)},
                                      {names_the_file_and_its_fault, COUNT_OF(faults)}};
    return harness_run_loops("mesh", tests, COUNT_OF(tests), loops, COUNT_OF(loops));
}
