// The command's models, read back by Assimp.
#include <assimp/cimport.h>
#include <assimp/scene.h>

#include "correlator/base/platform.h"
#include "correlator/tests/truth.h"

// One node, in the scene's coordinates.
struct solid {
    double volume; // positive if the faces that glTF calls front look outward
    double moment; // the same sum, with each face's direction taken from its normals
    vec3 centre;   // of the volume
    unsigned mesh;
    bool has_uvs;
};

static vec3 vector_of(struct aiVector3D vector) {
    return (vec3){{vector.x, vector.y, vector.z}};
}

static void add_face(struct solid *solid, const struct aiMesh *mesh, const unsigned *corners,
                     const affine *pose) {
    vec3 p[3];
    for (int k = 0; k < 3; k++)
        p[k] = vector_of(mesh->mVertices[corners[k]]);
    double volume = vec3_dot(p[0], vec3_cross(p[1], p[2])) / 6 * fabs(affine_determinant(pose));
    vec3 face = vec3_cross(vec3_sub(p[1], p[0]), vec3_sub(p[2], p[0]));
    solid->volume += volume;
    solid->moment += vec3_dot(face, vector_of(mesh->mNormals[corners[0]])) > 0 ? volume : -volume;
    vec3 middle = affine_apply(pose, vec3_scale(vec3_add(p[0], vec3_add(p[1], p[2])), 0.25));
    solid->centre = vec3_add(solid->centre, vec3_scale(middle, volume));
}

static const struct aiNode *find_node(const struct aiNode *node, const char *name) {
    const struct aiNode *found = strcmp(node->mName.data, name) == 0 && node->mNumMeshes ? node : NULL;
    for (unsigned i = 0; !found && i < node->mNumChildren; i++)
        found = find_node(node->mChildren[i], name);
    return found;
}

static struct solid solid_of(const char *file, const char *name) {
    const struct aiScene *scene = aiImportFile(scratch_path(file), 0);
    ck_assert_msg(scene, "%s", aiGetErrorString());
    const struct aiNode *node = find_node(scene->mRootNode, name);
    ck_assert_msg(node, "no node %s", name);
    const struct aiMesh *mesh = scene->mMeshes[node->mMeshes[0]];
    struct solid solid = {.mesh = node->mMeshes[0], .has_uvs = mesh->mTextureCoords[0]};
    affine pose = AFFINE_IDENTITY;
    for (; node; node = node->mParent) {
        const struct aiMatrix4x4 *t = &node->mTransformation;
        affine step = {
            {{t->a1, t->a2, t->a3, t->a4}, {t->b1, t->b2, t->b3, t->b4}, {t->c1, t->c2, t->c3, t->c4}}};
        pose = affine_multiply(&step, &pose);
    }
    for (unsigned i = 0; i < mesh->mNumFaces; i++)
        add_face(&solid, mesh, mesh->mFaces[i].mIndices, &pose);
    solid.centre = vec3_scale(solid.centre, 1 / solid.volume);
    aiReleaseImport(scene);
    return solid;
}

static void assert_solid(struct solid solid, double volume, vec3 centre) {
    ck_assert_double_eq_tol(solid.volume, volume, 1e-4 * fabs(volume));
    ck_assert_double_eq_tol(solid.moment, volume, 1e-4 * fabs(volume));
    ck_assert_double_lt(vec3_distance(solid.centre, centre), 0.01);
}

static struct run export_to(const char *file, const char *ship, const char *operand) {
    return RUN("shipcap", "export", "--ship", ship, "-o", scratch_path(file), operand);
}

// A chiral tetrahedron of volume 64, with its centre at (1, 2, 3), facing outward and then inward.
#define WEDGE "v 0 0 0\nv 4 0 0\nv 0 8 0\nv 0 0 12\n"
static const char *const wedges[] = {WEDGE "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n",
                                     WEDGE "f 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3\n"};

static const char *write_ship(const char *mesh) {
    scratch_write("wedge.obj", mesh);
    scratch_write("ship_placements.yaml",
                  "- ship: s\n  parts:\n"
                  "  - {name: a, translation: [10, 20, 30], basis: [[0, 0, 1], [0, 1, 0], [-1, 0, 0]]}\n"
                  "  - {name: a, translation: [0, 0, 5], basis: [[-2, 0, 0], [0, 1, 0], [0, 0, 1]]}\n"
                  "  - {name: 'b\"\\é', translation: [0, 0, 0], basis: [[1, 2, 0], [0, -1, 1], [0, 0, 3]]}\n"
                  "  - {name: bare, translation: [0, 0, 0], basis: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}\n");
    return scratch_write("s.yaml", "ship: s\nparts:\n- {name: a, lods: [{mesh: wedge.obj}]}\n"
                                   "- {name: 'b\"\\é', twin_of: a}\n- {name: bare}\n- {name: lost}\n");
}

START_TEST(negates_z_once_and_faces_outward) {
    struct run run = export_to("s.glb", write_ship(wedges[_i]), NULL);
    ck_assert_msg(run.status == 0, "%s", run.err);
    ASSERT_CONTAINS(run.out, FORMAT("the baked table %s", scratch_path("ship_placements.yaml")));
    ASSERT_CONTAINS(run.err, "not placed: lost");
    ASSERT_CONTAINS(run.err, "binary capture: bare");
    ck_assert_int_eq(strstr(run.err, "inside out") != NULL, _i);
    assert_solid(solid_of("s.glb", "a.1"), 64, (vec3){{13, 22, -29}});
    assert_solid(solid_of("s.glb", "a.2"), 128, (vec3){{-2, 2, -8}});
    assert_solid(solid_of("s.glb", "b\"\\é"), 192, (vec3){{5, 1, -9}});
    ck_assert_uint_eq(solid_of("s.glb", "a.1").mesh, solid_of("s.glb", "b\"\\é").mesh);
}
END_TEST

START_TEST(refuses_what_makes_no_model) {
    struct run run = export_to("s.glb", "e106", NULL);
    ck_assert_int_eq(run.status, 1);
    ASSERT_CONTAINS(run.err, "translation only");
    run = export_to("s.glb", write_ship(WEDGE), NULL);
    ck_assert_int_eq(run.status, 1);
    ASSERT_CONTAINS(run.err, "no placed part of s has geometry");
    ck_assert(path_kind(scratch_path("s.glb")) == PATH_ABSENT);
}
END_TEST

START_TEST(overwrites_no_input) {
    const char *ship = scratch_write("t.yaml", "ship: t\nparts:\n- {name: a, lods: [{mesh: a.glb}]}\n");
    scratch_write("a.glb", "mine");
    struct run run = export_to("./a.glb", ship, NULL);
    ck_assert_int_eq(run.status, 2);
    ASSERT_CONTAINS(run.err, "one of the inputs");
    ck_assert_str_eq(read_text(scratch_path("a.glb")), "mine");
}
END_TEST

// The demo's ship, with meshes that have lost their faces.
static const char *write_faceless_demo(void) {
    text_list names = {0};
    struct error error;
    ck_assert(folder_list(harness_pool(), "data/demo/meshes", &names, &error));
    for (size_t i = 0; i < names.count; i++) {
        const char *text = read_text(FORMAT("data/demo/meshes/%s", names.items[i]));
        scratch_write_bytes(FORMAT("meshes/%s", names.items[i]), text, (size_t)(strstr(text, "\nf ") - text));
    }
    return scratch_write("ship.yaml", read_text("data/demo/ship.yaml"));
}

START_TEST(takes_from_a_capture_what_the_files_hold) {
    struct run files = export_to("files.glb", "demo", DEMO_CAPTURE);
    ASSERT_CONTAINS(files.out, "8 from files, 0 from captures");
    ASSERT_LACKS(files.err, "inside out");
    ASSERT_CONTAINS(export_to("drawn.glb", write_faceless_demo(), DEMO_CAPTURE).out,
                    "0 from files, 8 from captures");
    ASSERT_CONTAINS(export_to("rigs.glb", "demo", NULL).out, "placed by the rigs");
    static const char *const names[] = {"bdy_04", "bdy_01", "bdy_02", "bdy_03"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct solid wanted = solid_of("files.glb", names[i]);
        ck_assert_double_gt(wanted.volume, 0);
        assert_solid(solid_of("drawn.glb", names[i]), wanted.volume, wanted.centre);
    }
    ck_assert(solid_of("drawn.glb", "bdy_04").has_uvs);
}
END_TEST

int main(void) {
    const TTest *const tests[] = {refuses_what_makes_no_model, overwrites_no_input,
                                  takes_from_a_capture_what_the_files_hold};
    const struct loop_test loops[] = {{negates_z_once_and_faces_outward, COUNT_OF(wedges)}};
    return harness_run_loops("export", tests, COUNT_OF(tests), loops, COUNT_OF(loops));
}
