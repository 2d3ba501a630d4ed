#include "support.h"

#include <stdlib.h>

// Bits of a vertex fetch's second word, which is word 10 of the fake GPU's shader.
enum { FETCH_FORMAT_WORD = 10, SIGNED = 1 << 12, INTEGER = 1 << 13, NO_ZERO = 1 << 14 };
#define BIAS(exponent) (((uint32_t)(exponent)&63) << 24)

static const struct {
    uint32_t format, flags;
    uint32_t words[4];
    float expected[4];
} vertices[] = {
    {6, INTEGER, {0x04FF0201}, {1, 2, 255, 4}},
    {6, 0, {0x0033FF00}, {0, 1, 0.2f, 0}},
    {6, SIGNED, {0x0081807F}, {1, -1, -1, 0}},
    {6, SIGNED | NO_ZERO, {0xFF00807F}, {1, -1, 1 / 255.0f, -1 / 255.0f}},
    {7, INTEGER, {1 | 2 << 10 | 1023 << 20 | 3u << 30}, {1, 2, 1023, 3}},
    {7, SIGNED, {511 | 512 << 10 | 1023 << 20 | 2u << 30}, {1, -1, -1 / 511.0f, -1}},
    {16, INTEGER, {2047 | 1025 << 11 | 1023u << 22}, {2047, 1025, 1023, 0}},
    {17, SIGNED | INTEGER, {1023 | 1023 << 10 | 1024u << 21}, {-1, 1023, -1024, 0}},
    {25, SIGNED | INTEGER, {0x8000FFFE}, {-2, -32768, 0, 0}},
    {26, SIGNED | INTEGER | BIAS(-4), {0xFFF00018, 0x00107FFF}, {1.5f, -1, 2047.9375f, 1}},
    {26, BIAS(3), {0x0000FFFF, 0xFFFF0000}, {8, 0, 0, 8}},
    {31, 0, {0xC1003C00}, {1, -2.5f, 0, 0}},
    {32, 0, {0x7C007BFF, 0x00013800}, {65504, 65536, 0.5f, 0x1p-24f}},
    {33, INTEGER, {0xF0000000}, {4026531840.0f, 0, 0, 0}},
    {34, SIGNED, {0x7FFFFFFF, 0x80000000}, {1, -1, 0, 0}},
    {35, SIGNED | INTEGER, {1, 0xFFFFFFFE, 3, 4}, {1, -2, 3, 4}},
    {36, 0, {0x3FC00000, 0x3F800000}, {1.5f, 0, 0, 0}},
    {37, BIAS(1), {0x3FC00000, 0xC0000000}, {3, -4, 0, 0}},
    {57, 0, {0x3F800000, 0x40000000, 0x40490FDB, 0x40800000}, {1, 2, 3.14159274f, 0}},
    {38, 0, {0x3F800000, 0x40000000, 0x40400000, 0x40800000}, {1, 2, 3, 4}},
};

START_TEST(decodes_every_format_in_every_byte_order) {
    // Which byte of a word, counted from the lowest, lies at each address.
    const int byte_at[4][4] = {{0, 1, 2, 3}, {1, 0, 3, 2}, {3, 2, 1, 0}, {2, 3, 0, 1}};
    scene.gpu->microcode[FETCH_FORMAT_WORD] = 0x688 | vertices[_i].format << 16 | vertices[_i].flags;
    scene.gpu->microcode[FETCH_FORMAT_WORD + 1] = 5 | 1 << 8; // stride and offset
    for (uint32_t order = 0; order < 4; order++) {
        unsigned char bytes[40] = {0};
        for (size_t i = 0; i < 16; i++)
            bytes[24 + i] = (unsigned char)(vertices[_i].words[i / 4] >> 8 * byte_at[order][i % 4]);
        scene.gpu->registers[REG_FETCH_95] = fake_gpu_upload(scene.gpu, bytes, sizeof bytes) | 3;
        scene.gpu->registers[REG_FETCH_95 + 1] = sizeof bytes | order;
        fake_gpu_submit(scene.gpu);
    }
    scene_open();
    for (size_t order = 0; order < 4; order++) {
        shipcap_capture_draw draw = scene_draw(order);
        shipcap_vertex_buffer buffer;
        float values[8];
        ck_assert(shipcap_capture_position_buffer(&draw, &buffer));
        ck_assert_uint_eq(buffer.vertex_count, 2);
        ck_assert(!shipcap_vertex_buffer_decode(&buffer, 1, 2, 4, values));
        ck_assert(shipcap_vertex_buffer_decode(&buffer, 0, 2, 4, values));
        for (size_t c = 0; c < 4; c++)
            ck_assert_float_eq(values[4 + c], vertices[_i].expected[c]);
    }
}
END_TEST

START_TEST(a_negative_offset_leaves_out_the_first_vertex) {
    scene.gpu->microcode[FETCH_FORMAT_WORD + 1] = 6 | (0x800000 - 6) << 8;
    fake_gpu_submit(scene.gpu);
    scene_open();
    shipcap_capture_draw draw = scene_draw(0);
    shipcap_vertex_buffer buffer;
    float position[3];
    ck_assert(shipcap_capture_position_buffer(&draw, &buffer));
    ck_assert(!shipcap_vertex_buffer_decode(&buffer, 0, 1, 3, position));
    assert_positions(&draw, 1, 3, triangle_positions);
}
END_TEST

enum { LIST = 4, STRIP = 6, AUTO = 2 << 6, WIDE = 1 << 11, ANY = 0xFFFFFF };
#define RESTART SHIPCAP_INDEX_RESTART

static const struct {
    uint32_t initiator, order;
    const char *bytes;
    uint32_t offset, min, max, restart;
    uint32_t expected[3];
} index_cases[] = {
    {LIST, 0, "\1\0\2\0\0\1", 0, 0, ANY, 0, {1, 2, 256}},
    {LIST, 1, "\0\1\0\2\1\0", 0, 0, ANY, 0, {1, 2, 256}},
    {LIST, 2, "\0\1\0\2\1\0", 0, 0, ANY, 0, {1, 2, 256}},
    {LIST, 3, "\1\0\2\0\0\1", 0, 0, ANY, 0, {1, 2, 256}},
    {LIST | WIDE, 0, "\1\0\0\7\2\0\0\0\3\2\1\0", 0, 0, ANY, 0, {1, 2, 0x10203}},
    {LIST | WIDE, 1, "\0\1\7\0\0\2\0\0\2\3\0\1", 0, 0, ANY, 0, {1, 2, 0x10203}},
    {LIST | WIDE, 2, "\7\0\0\1\0\0\0\2\0\1\2\3", 0, 0, ANY, 0, {1, 2, 0x10203}},
    {LIST | WIDE, 3, "\0\7\1\0\0\0\2\0\1\0\3\2", 0, 0, ANY, 0, {1, 2, 0x10203}},
    {LIST, 1, "\0\1\0\5\0\11", 10, 12, 17, 0, {12, 15, 17}},
    {LIST, 1, "\0\2\0\3\0\4", (uint32_t)-2, 0, ANY, 0, {0, 1, 2}},
    {STRIP, 1, "\0\1\377\377\0\2", 7, 0, ANY, 0xFFFF, {8, RESTART, 9}},
    {STRIP, 1, "\0\1\377\377\0\2", 0, 0, ANY, 0, {1, 0xFFFF, 2}},
    {LIST, 1, "\0\1\377\377\0\2", 0, 0, ANY, 0xFFFF, {1, 0xFFFF, 2}},
    {STRIP | WIDE, 2, "\0\0\0\1\377\377\377\377\0\0\0\2", 0, 0, ANY, 0xFFFFFFFF, {1, RESTART, 2}},
    {STRIP | AUTO, 0, "unused", 5, 0, 6, 1, {5, 6, 6}},
};

START_TEST(decodes_indices) {
    uint32_t *registers = scene.gpu->registers;
    uint32_t initiator = index_cases[_i].initiator;
    registers[REG_INITIATOR] = initiator | 3 << 16;
    registers[REG_DMA_BASE] = fake_gpu_upload(scene.gpu, index_cases[_i].bytes, initiator & WIDE ? 12 : 6);
    registers[REG_DMA_SIZE] = 3 | index_cases[_i].order << 30;
    registers[REG_INDEX_OFFSET] = index_cases[_i].offset;
    registers[REG_MIN_INDEX] = index_cases[_i].min;
    registers[REG_MAX_INDEX] = index_cases[_i].max;
    registers[REG_RESTART_INDEX] = index_cases[_i].restart ? index_cases[_i].restart : 0xFFFF;
    registers[REG_CULL_CONTROL] = index_cases[_i].restart ? 1 << 21 : 0;
    fake_gpu_submit(scene.gpu);
    scene_open();
    shipcap_capture_draw draw = scene_draw(0);
    uint32_t indices[3];
    ck_assert_uint_eq(draw.primitive, initiator & 63);
    ck_assert_int_eq(draw.indexed, !(initiator & AUTO));
    ck_assert(shipcap_capture_indices(&draw, indices));
    ck_assert_mem_eq(indices, index_cases[_i].expected, sizeof indices);
}
END_TEST

START_TEST(a_draw_ends_with_its_index_buffer) {
    scene.gpu->registers[REG_INITIATOR] = LIST | 900 << 16;
    fake_gpu_submit(scene.gpu);
    scene_open();
    ck_assert_uint_eq(scene_draw(0).index_count, 3);
    ck_assert_uint_eq(scene_draw(0).flags, 0);
}
END_TEST

START_TEST(a_small_draw_from_a_pool_stores_its_span) {
    enum { POOL_VERTICES = 20000 };
    float *positions = calloc(POOL_VERTICES, 3 * sizeof *positions);
    for (size_t i = 0; i < POOL_VERTICES * (size_t)3; i++)
        positions[i] = (float)i;
    fake_mesh pool =
        fake_gpu_upload_mesh(scene.gpu, positions, POOL_VERTICES, (const uint16_t[]){9, 2, 5}, 3);
    free(positions);
    scene.gpu->registers[REG_INDEX_OFFSET] = 1000;
    fake_gpu_draw(scene.gpu, &pool);
    scene.gpu->microcode[FETCH_FORMAT_WORD - 1] |= 1u << 30; // by r0.y: any vertex may be fetched
    fake_gpu_submit(scene.gpu);
    fake_gpu_set_shader(scene.gpu, 6, 0);
    pool.index_count = 0;
    fake_gpu_draw(scene.gpu, &pool);
    scene_open();

    shipcap_capture_draw draw = scene_draw(0);
    shipcap_vertex_buffer buffer;
    ck_assert(shipcap_capture_position_buffer(&draw, &buffer));
    ck_assert_uint_eq(buffer.vertex_count, POOL_VERTICES);
    ck_assert_uint_eq(buffer.first_stored, 1002);
    ck_assert_uint_eq(buffer.stored_count, 8);
    assert_positions(&draw, 1009, 1, (const float[]){3027, 3028, 3029});
    for (size_t i = 1; i < 3; i++) {
        draw = scene_draw(i);
        ck_assert(shipcap_capture_position_buffer(&draw, &buffer));
        ck_assert_uint_eq(buffer.stored_count, POOL_VERTICES);
    }
}
END_TEST

TCase *geometry_tests(void) {
    TCase *tests = scene_case("geometry");
    tcase_add_loop_test(tests, decodes_every_format_in_every_byte_order, 0, COUNT_OF(vertices));
    tcase_add_test(tests, a_negative_offset_leaves_out_the_first_vertex);
    tcase_add_loop_test(tests, decodes_indices, 0, COUNT_OF(index_cases));
    tcase_add_test(tests, a_draw_ends_with_its_index_buffer);
    tcase_add_test(tests, a_small_draw_from_a_pool_stores_its_span);
    return tests;
}
