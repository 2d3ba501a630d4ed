// From draws that the hook recorded to a mesh, and on through an OBJ file.
#include "capture/tests/fake_gpu.h"
#include "correlator/draws/triangles.h"
#include "correlator/ship/mesh_shape.h"
#include "correlator/ship/obj_write.h"
#include "correlator/tests/truth.h"

enum {
    INDEX_OFFSET = 0x2102,
    RESTART_INDEX = 0x2103,
    DMA_BASE = 0x21FA,
    DMA_SIZE = 0x21FB,
    INITIATOR = 0x21FC
};
enum { CULL_CONTROL = 0x2205, FETCH_SIZE = 0x4801 + 2 * 95, FETCH_WORD = 10, RESTART = 0xFFFF };

// All the draws of the capture, as one part. Destroys the GPU.
static struct mesh mesh_of(fake_gpu *gpu) {
    fake_gpu_swap(gpu);
    size_t size;
    const void *bytes = fake_gpu_finish(gpu, &size);
    const char *path = scratch_write_bytes("a.shipcap", bytes, size);
    fake_gpu_destroy(gpu);
    struct recording recording;
    struct error error;
    ck_assert_msg(recording_open(&recording, &path, 1, &error), "%s", error.text);
    index_list all = {0};
    for (size_t i = 0; i < recording.geometries.count; i++)
        LIST_ADD(harness_pool(), all, i);
    struct mesh mesh = mesh_from_draws(harness_pool(), &recording, &all);
    recording_close(&recording);
    return mesh;
}

// Vertex n lies at (n, n², 0), so that no three are in line, but for the last, which is not finite.
static fake_mesh upload_parabola(fake_gpu *gpu, const uint16_t *indices, uint32_t count) {
    float points[10][3] = {[9] = {9, NAN, 0}};
    for (int i = 0; i < 9; i++)
        memcpy(points[i], (const float[]){(float)i, (float)(i * i), 0}, sizeof *points);
    return fake_gpu_upload_mesh(gpu, points[0], 10, indices, count);
}

// The corners by their X, such as "012 132 ".
static const char *spell(const struct mesh *mesh) {
    const char *text = "";
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++)
        text = FORMAT("%s%g%s", text, mesh->points[mesh->triangles[i / 3][i % 3]][0], i % 3 == 2 ? " " : "");
    return text;
}

static const struct {
    uint32_t primitive, count;
    uint16_t indices[12];
    const char *triangles;
    size_t points;
} primitives[] = {
    {4, 8, {5, 1, 2, 2, 3, 7, 0, 1}, "512 237 ", 6},
    {4, 12, {1, 1, 2, 1, 2, 9, 1, 2, 77, 3, 2, 1}, "321 ", 3},
    {6, 5, {0, 1, 2, 3, 4}, "012 132 234 ", 5},
    {6, 8, {0, 1, 2, RESTART, 4, 5, 6, 7}, "012 456 576 ", 7},
    {6, 8, {0, 1, 2, 2, 4, 4, 5, 6}, "012 465 ", 6},
    {5, 8, {0, 1, 2, 3, RESTART, 6, 7, 8}, "012 023 678 ", 7},
    {13, 10, {0, 1, 2, 3, 4, 5, 6, 7, 0, 1}, "012 023 456 467 ", 8},
    {14, 7, {0, 1, 2, 3, 4, 5, 0}, "012 132 234 354 ", 6},
    {15, 5, {4, 3, 2, 1, 0}, "432 421 410 ", 5},
    {1, 3, {0, 1, 2}, "", 3},
    {3, 3, {0, 1, 2}, "", 3},
};

START_TEST(cuts_each_primitive_into_triangles) {
    fake_gpu *gpu = fake_gpu_create(NULL);
    fake_mesh drawn = upload_parabola(gpu, primitives[_i].indices, primitives[_i].count);
    drawn.primitive = primitives[_i].primitive;
    gpu->registers[CULL_CONTROL] = 1u << 21;
    gpu->registers[RESTART_INDEX] = RESTART;
    fake_gpu_draw(gpu, &drawn);
    struct mesh mesh = mesh_of(gpu);
    ck_assert_str_eq(spell(&mesh), primitives[_i].triangles);
    ck_assert_uint_eq(mesh.point_count, primitives[_i].points);
    for (size_t i = 1; i < mesh.point_count; i++)
        ck_assert(mesh.points[i - 1][0] < mesh.points[i][0]);
}
END_TEST

// Where each byte of a little-endian word lies in memory: as it is, 8 in 16, 8 in 32, 16 in 32.
static uint32_t upload_words(fake_gpu *gpu, const void *words, size_t size, int order) {
    static const size_t places[4][4] = {{0, 1, 2, 3}, {1, 0, 3, 2}, {3, 2, 1, 0}, {2, 3, 0, 1}};
    unsigned char *bytes = POOL_NEW(harness_pool(), unsigned char, size);
    unsigned char *plain = memcpy(POOL_NEW(harness_pool(), unsigned char, size), words, size);
    for (size_t i = 0; i < size; i++)
        bytes[i / 4 * 4 + places[order][i % 4]] = plain[i];
    return fake_gpu_upload(gpu, bytes, size);
}

START_TEST(reads_wide_indices_with_an_offset) {
    fake_gpu *gpu = fake_gpu_create(NULL);
    fake_mesh drawn = upload_parabola(gpu, (const uint16_t[]){0, 0, 0}, 3);
    fake_gpu_bind(gpu, &drawn);
    gpu->registers[DMA_BASE] = upload_words(gpu, (const uint32_t[]){4, 0, 2}, 12, _i);
    gpu->registers[DMA_SIZE] = 3 | (uint32_t)_i << 30;
    gpu->registers[INITIATOR] |= 1u << 11;
    gpu->registers[INDEX_OFFSET] = 3;
    fake_gpu_submit(gpu);
    struct mesh mesh = mesh_of(gpu);
    ck_assert_str_eq(spell(&mesh), "735 ");
}
END_TEST

START_TEST(joins_calls_and_takes_a_triangle_once) {
    fake_gpu *gpu = fake_gpu_create(NULL);
    fake_mesh drawn = upload_parabola(gpu, (const uint16_t[]){1, 2, 3, 2, 3, 1, 5, 6, 7}, 9);
    drawn.index_count = 3;
    fake_gpu_draw(gpu, &drawn);
    drawn.index_address += 6;
    drawn.index_count = 6;
    fake_gpu_draw(gpu, &drawn);
    struct mesh mesh = mesh_of(gpu);
    ck_assert_str_eq(spell(&mesh), "123 567 ");
}
END_TEST

// Each holds (3, 2, 1), as far as it has components. Integers are unsigned, and not normalized.
static const struct {
    uint32_t number, components, words[4];
} formats[] = {
    {57, 3, {0x40400000, 0x40000000, 0x3F800000}},
    {38, 3, {0x40400000, 0x40000000, 0x3F800000}},
    {37, 2, {0x40400000, 0x40000000}},
    {36, 1, {0x40400000}},
    {32, 3, {0x40004200, 0x3C00}},
    {31, 2, {0x40004200}},
    {35, 3, {3, 2, 1}},
    {34, 2, {3, 2}},
    {33, 1, {3}},
    {26, 3, {0x20003, 1}},
    {25, 2, {0x20003}},
    {17, 3, {3 | 2 << 10 | 1 << 21}},
    {16, 3, {3 | 2 << 11 | 1 << 22}},
    {7, 3, {3 | 2 << 10 | 1 << 20}},
    {6, 3, {0x010203}},
};

START_TEST(reads_each_format_in_each_byte_order) {
    uint32_t words[3][6] = {{0}};
    memcpy(words[1], formats[_i / 4].words, sizeof formats->words);
    fake_gpu *gpu = fake_gpu_create(NULL);
    fake_gpu_bind(gpu, &(fake_mesh){upload_words(gpu, words, sizeof words, _i % 4), 3, 6, .primitive = 4});
    gpu->registers[FETCH_SIZE] = (gpu->registers[FETCH_SIZE] & ~3u) | (uint32_t)_i % 4;
    gpu->microcode[FETCH_WORD] = 0xA88 | 1u << 13 | formats[_i / 4].number << 16;
    fake_gpu_submit(gpu);
    struct mesh mesh = mesh_of(gpu);
    ck_assert_uint_eq(mesh.point_count, 3);
    for (uint32_t axis = 0; axis < 3; axis++)
        ck_assert_float_eq(mesh.points[1][axis], axis < formats[_i / 4].components ? (float)(3 - axis) : 0);
}
END_TEST

// The stock shader, with two more fetches: three floats at word 3, and a pair at word 6.
static struct mesh mesh_with_fetches(float x, float y, float z, uint32_t uv_fetch) {
    const float vertices[3][8] = {
        {0, 0, 0, x, y, z, 0, 0.25f}, {1.1f, 0, 0, x, y, z, 1, 0}, {0, 1, 0, x, y, z, 0.5f, 1}};
    const uint32_t fetches[] = {0x05F82000, 0x00393A88, 8 | 3 << 8, 0x05F83000, uv_fetch, 8 | 6 << 8};
    fake_gpu *gpu = fake_gpu_create(NULL);
    fake_gpu_set_shader(gpu, 8, 0);
    memmove(gpu->microcode + 18, gpu->microcode + 12, 12 * sizeof(uint32_t));
    memcpy(gpu->microcode + 12, fetches, sizeof fetches);
    gpu->microcode_words += 6;
    gpu->microcode[0] = 0x00153003;
    gpu->microcode[3] += 2;
    gpu->microcode[6] += 2;
    fake_gpu_draw(gpu, &(fake_mesh){upload_words(gpu, vertices, sizeof vertices, 2), 3, 8, .primitive = 4});
    return mesh_of(gpu);
}

static struct mesh mesh_with_direction(float x, float y, float z) {
    return mesh_with_fetches(x, y, z, 0x00253A88);
}

// The word 0x3F800000, as two halves, is 0 and 1.875.
START_TEST(follows_a_fetch_that_swaps_halves) {
    ck_assert_float_eq(mesh_with_fetches(0, 0, 1, 0x001F3A88).uvs[1][1], 1.875f);
    ck_assert_float_eq(mesh_with_fetches(0, 0, 1, 0x001F3A81).uvs[1][0], 1.875f);
}
END_TEST

START_TEST(takes_no_tangent_or_colour_for_a_normal) {
    ck_assert_ptr_null(mesh_with_direction(1, 0, 0).normals);
    ck_assert_ptr_null(mesh_with_direction(0.1f, 0.1f, 0.5f).normals);
}
END_TEST

static struct mesh load(const char *file) {
    struct ship ship;
    struct error error;
    const char *path =
        scratch_write("ship.yaml", FORMAT("ship: s\nparts:\n- {name: a, lods: [{mesh: %s}]}\n", file));
    ck_assert_msg(ship_open(harness_pool(), path, &ship, &error) &&
                      ship_load_triangles(harness_pool(), &ship, &error),
                  "%s", error.text);
    return ship.parts.items[0].levels.items[0].mesh;
}

START_TEST(keeps_normals_and_uvs_through_a_file) {
    struct mesh drawn = mesh_with_direction(0, 0.6f, 0.8f);
    FILE *out = fopen(scratch_path("a.obj"), "w");
    ck_assert(out && mesh_write_obj(out, &drawn) && fclose(out) == 0);
    ASSERT_CONTAINS(read_text(scratch_path("a.obj")), "vt 0 0.75\n");
    struct mesh mesh = load("a.obj");
    ck_assert_str_eq(spell(&mesh), "01.10 ");
    ck_assert(mesh.uvs && mesh.uvs[0][1] == 0.25f && mesh.uvs[2][0] == 0.5f);
    ck_assert(mesh.normals && mesh.normals[1][1] == 0.6f && mesh.normals[1][2] == 0.8f);
}
END_TEST

START_TEST(copies_a_point_on_a_seam) {
    scratch_write("a.obj",
                  "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nvt 0 0\nvt 1 1\nf 1/1 2/1 3/1\nf 2/2 4/1 3/1\n");
    struct mesh mesh = load("a.obj");
    ck_assert(mesh.point_count == 5 && !mesh.normals);
    ck_assert(mesh.uvs[mesh.triangles[0][1]][0] == 0 && mesh.uvs[mesh.triangles[1][0]][0] == 1);
}
END_TEST

START_TEST(cuts_a_concave_face_inside_its_outline) {
    const char *text = "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nf";
    for (int i = 0; i < 6; i++)
        text = FORMAT("%s %d", text, (i + _i) % 6 + 1);
    scratch_write("a.obj", text);
    struct mesh mesh = load("a.obj");
    double area = 0;
    for (size_t i = 0; i < mesh.triangle_count; i++)
        area += fabs(triangle_normal(&mesh, mesh.triangles[i]).v[2]) / 2;
    ck_assert_double_eq(area, 3);
}
END_TEST

int main(void) {
    const TTest *const tests[] = {follows_a_fetch_that_swaps_halves, joins_calls_and_takes_a_triangle_once,
                                  takes_no_tangent_or_colour_for_a_normal,
                                  keeps_normals_and_uvs_through_a_file, copies_a_point_on_a_seam};
    const struct loop_test loops[] = {{cuts_each_primitive_into_triangles, COUNT_OF(primitives)},
                                      {reads_wide_indices_with_an_offset, 4},
                                      {reads_each_format_in_each_byte_order, 4 * COUNT_OF(formats)},
                                      {cuts_a_concave_face_inside_its_outline, 6}};
    return harness_run_loops("triangles", tests, COUNT_OF(tests), loops, COUNT_OF(loops));
}
