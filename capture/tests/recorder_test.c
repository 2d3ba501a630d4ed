#include "support.h"

#include "capture/hash.h"

#include <string.h>

#define XXH_VECTOR 0 // the scalar path, which the library never takes on x86-64
#include "capture/hash_library.h"

START_TEST(keeps_every_instance_and_stores_contents_once) {
    fake_mesh copy = upload_triangle(scene.gpu);
    for (int i = 0; i < 6; i++) {
        fake_gpu_set_constants(scene.gpu, 0, 1, (const float[]){1, 0, 0, (float)i});
        fake_gpu_draw(scene.gpu, i % 2 ? &copy : &scene.triangle);
    }
    scene_open();
    const shipcap_capture_info *info = shipcap_capture_get_info(scene.capture);
    ck_assert_uint_eq(info->draw_count, 6);
    ck_assert_uint_eq(info->shader_count, 1);
    ck_assert_uint_eq(info->vertex_buffer_count, 1);
    ck_assert_uint_eq(info->vertex_bytes, 72);
    ck_assert_uint_eq(info->index_bytes, 6);
    shipcap_capture_draw first = scene_draw(0);
    for (size_t i = 0; i < 6; i++) {
        shipcap_capture_draw draw = scene_draw(i);
        float c0[4];
        shipcap_capture_constants(&draw, 0, 1, c0);
        ck_assert_float_eq(c0[3], (float)i);
        assert_positions(&draw, 0, 3, triangle_positions);
        ck_assert_uint_eq(shipcap_capture_geometry_key(&draw), shipcap_capture_geometry_key(&first));
    }
}
END_TEST

START_TEST(a_reused_address_gives_its_new_contents) {
    fake_gpu_submit(scene.gpu);
    scene.gpu->memory[scene.triangle.vertex_address] ^= 0x80; // the sign of the first X
    fake_gpu_submit(scene.gpu);
    scene.gpu->memory[scene.triangle.index_address + 1] = 1;
    fake_gpu_submit(scene.gpu);
    scene_open();
    shipcap_capture_draw draws[] = {scene_draw(0), scene_draw(1), scene_draw(2)};
    assert_positions(&draws[0], 0, 3, triangle_positions);
    assert_positions(&draws[1], 0, 1, (const float[]){20, 153.1539f, 45.9997f});
    ck_assert_uint_ne(shipcap_capture_geometry_key(&draws[0]), shipcap_capture_geometry_key(&draws[1]));
    ck_assert_uint_ne(shipcap_capture_geometry_key(&draws[1]), shipcap_capture_geometry_key(&draws[2]));
}
END_TEST

START_TEST(resolves_are_counted_and_are_not_draws) {
    fake_gpu_swap(scene.gpu);
    fake_gpu_submit(scene.gpu);
    fake_gpu_resolve(scene.gpu);
    fake_gpu_submit(scene.gpu);
    scene_open();
    ck_assert_uint_eq(shipcap_capture_get_frame(scene.capture, 0)->draw_count, 0);
    const shipcap_capture_frame *frame = shipcap_capture_get_frame(scene.capture, 1);
    ck_assert_uint_eq(frame->draw_count, 2);
    ck_assert_uint_eq(frame->resolve_count, 1);
    ck_assert_uint_eq(frame->number, 1);
    ck_assert_uint_eq(frame->time_us, 16666);
    ck_assert_uint_eq(scene_draw(0).resolves_before, 0);
    ck_assert_uint_eq(scene_draw(1).resolves_before, 1);
}
END_TEST

static const uint32_t constant_bases[] = {0, 7, 256, 500};

START_TEST(constants_are_exact_and_count_from_the_base) {
    uint32_t base = constant_bases[_i];
    for (uint32_t i = 0; i < 2048 + 192 + 64; i++)
        if (0x4000 + i < REG_FETCH_95 || 0x4000 + i >= 0x4900)
            scene.gpu->registers[0x4000 + i] =
                0x7F800001 + i; // signalling NaNs, which arithmetic would change
    scene.gpu->registers[0x4907] = 0xB001;
    scene.gpu->registers[0x4927] = 0x100F;
    scene.gpu->registers[REG_VS_CONST] |= base;
    fake_gpu_submit(scene.gpu);
    scene_open();
    shipcap_capture_draw draw = scene_draw(0);
    ck_assert_uint_eq(draw.constant_base, base);
    float constants[260 * 4];
    shipcap_capture_constants(&draw, 3, 260, constants);
    for (uint32_t i = 0; i < COUNT_OF(constants); i++) {
        uint32_t bits;
        memcpy(&bits, &constants[i], sizeof bits);
        uint32_t c = 3 + i / 4;
        ck_assert_uint_eq(bits, c < 256 && base + c < 512 ? 0x7F800001 + (base + 3) * 4 + i : 0);
    }
    ck_assert_uint_eq(shipcap_capture_flow_constants(&draw).bools[7], 0xB001);
    ck_assert_uint_eq(shipcap_capture_flow_constants(&draw).loops[31], 0x100F);
}
END_TEST

START_TEST(render_state_has_the_documented_registers) {
    const uint32_t numbers[] = {0x2000, 0x2001, 0x2003, 0x2004, 0x2005, 0x2002, 0x2208, 0x2104, 0x2200,
                                0x2202, 0x2201, 0x2209, 0x220A, 0x220B, 0x210D, 0x2205, 0x2204, 0x2206,
                                0x210F, 0x2110, 0x2111, 0x2112, 0x2113, 0x2114, 0x200E, 0x200F, 0x2080,
                                0x2081, 0x2082, 0x2302, 0x2180, 0x2307, 0x2284, 0x2285};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        scene.gpu->registers[numbers[i]] = numbers[i];
    fake_gpu_submit(scene.gpu);
    scene_open();
    shipcap_capture_draw draw = scene_draw(0);
    shipcap_render_state state = shipcap_capture_render_state(&draw);
    ck_assert_uint_eq(sizeof state, sizeof numbers);
    ck_assert_mem_eq(&state, numbers, sizeof numbers);
}
END_TEST

static const struct {
    uint32_t number;
    bool changes_pass;
} pass_registers[] = {
    {0x2000, true},  {0x2001, true},  {0x2002, true},  {REG_MODE_CONTROL, true},   {REG_VIEWPORT + 1, true},
    {0x2200, false}, {0x2201, false}, {0x2104, false}, {REG_WINDOW_OFFSET, false}, {REG_CULL_CONTROL, false},
    {0x2081, false}, {0x2180, false},
};

START_TEST(a_pass_is_targets_mode_and_viewport) {
    fake_gpu_submit(scene.gpu);
    scene.gpu->registers[pass_registers[_i].number] ^= 1;
    fake_gpu_submit(scene.gpu);
    scene_open();
    shipcap_capture_draw draws[] = {scene_draw(0), scene_draw(1)};
    ck_assert_int_eq(shipcap_capture_pass_key(&draws[0]) != shipcap_capture_pass_key(&draws[1]),
                     pass_registers[_i].changes_pass);
}
END_TEST

// The fake GPU aborts if it is asked for a range outside the 512 MiB.
static const struct {
    uint32_t number, value, flags;
} unreadable[] = {
    {REG_FETCH_95, 0x10000003, SHIPCAP_DRAW_NO_VERTICES},     // the host refuses
    {REG_FETCH_95, 0x1FFFFFF3, SHIPCAP_DRAW_NO_VERTICES},     // runs past the end
    {REG_FETCH_95, 0xFFFFFFFF, SHIPCAP_DRAW_NO_VERTICES},     // wraps in 32 bits
    {REG_FETCH_95, 0x00001002, SHIPCAP_DRAW_NO_VERTICES},     // a texture
    {REG_FETCH_95 + 1, 0x00000002, SHIPCAP_DRAW_NO_VERTICES}, // empty
    {REG_DMA_BASE, 0x10000000, SHIPCAP_DRAW_NO_INDICES},
    {REG_DMA_BASE, 0xFFFFFFFE, SHIPCAP_DRAW_NO_INDICES},
    {REG_INITIATOR, 0x00030044, SHIPCAP_DRAW_NO_INDICES}, // indices in the packet
};

START_TEST(an_unreadable_draw_is_kept_and_marked) {
    scene.gpu->registers[unreadable[_i].number] = unreadable[_i].value;
    fake_gpu_submit(scene.gpu);
    fake_gpu_draw(scene.gpu, &scene.triangle);
    scene_open();
    shipcap_capture_draw draw = scene_draw(0);
    shipcap_vertex_buffer buffer;
    uint32_t indices[3];
    ck_assert_uint_eq(draw.flags, unreadable[_i].flags);
    ck_assert_int_eq(shipcap_capture_position_buffer(&draw, &buffer), draw.flags != SHIPCAP_DRAW_NO_VERTICES);
    ck_assert_int_eq(shipcap_capture_indices(&draw, indices), draw.flags != SHIPCAP_DRAW_NO_INDICES);
    ck_assert_uint_eq(shipcap_capture_geometry_key(&draw), 0);
    ck_assert_uint_eq(scene_draw(1).flags, 0);
    ck_assert_uint_eq(shipcap_capture_get_info(scene.capture)->incomplete_draw_count, 1);
}
END_TEST

START_TEST(a_shader_has_xenias_hash_in_either_order) {
    unsigned char guest[FAKE_GPU_MAX_MICROCODE_WORDS * 4];
    size_t words = scene.gpu->microcode_words;
    for (size_t i = 0; i < words * 4; i++)
        guest[i] = (unsigned char)(scene.gpu->microcode[i / 4] >> (24 - i % 4 * 8));
    fake_gpu_submit(scene.gpu);
    shipcap_host_draw host = {.registers = scene.gpu->registers,
                              .microcode = guest,
                              .microcode_words = words,
                              .microcode_order = SHIPCAP_MICROCODE_GUEST_ORDER};
    ck_assert(shipcap_recorder_draw(scene.gpu->recorder, &host));
    host.microcode = NULL;
    ck_assert(shipcap_recorder_draw(scene.gpu->recorder, &host));
    scene_open();
    for (size_t i = 0; i < 2; i++) {
        ck_assert_uint_eq(scene_draw(i).shader->hash, XXH3_64bits(guest, words * 4));
        ck_assert_mem_eq(scene_draw(i).shader->microcode, scene.gpu->microcode, words * 4);
    }
    ck_assert(scene_draw(2).flags & SHIPCAP_DRAW_NO_SHADER);
    ck_assert_uint_eq(scene_draw(2).shader->hash, 0);
}
END_TEST

START_TEST(the_vector_hash_equals_the_scalar_one) {
    unsigned char bytes[5000];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (unsigned char)(i * i >> 3);
    for (size_t size = 0; size < sizeof bytes; size += 7)
        ck_assert_uint_eq(shipcap_hash(bytes + 1, size), XXH3_64bits(bytes + 1, size));
}
END_TEST

TCase *recorder_tests(void) {
    TCase *tests = scene_case("recorder");
    tcase_add_test(tests, keeps_every_instance_and_stores_contents_once);
    tcase_add_test(tests, a_reused_address_gives_its_new_contents);
    tcase_add_test(tests, resolves_are_counted_and_are_not_draws);
    tcase_add_loop_test(tests, constants_are_exact_and_count_from_the_base, 0, COUNT_OF(constant_bases));
    tcase_add_test(tests, render_state_has_the_documented_registers);
    tcase_add_loop_test(tests, a_pass_is_targets_mode_and_viewport, 0, COUNT_OF(pass_registers));
    tcase_add_loop_test(tests, an_unreadable_draw_is_kept_and_marked, 0, COUNT_OF(unreadable));
    tcase_add_test(tests, a_shader_has_xenias_hash_in_either_order);
    tcase_add_test(tests, the_vector_hash_equals_the_scalar_one);
    return tests;
}
