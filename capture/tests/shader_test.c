#include "support.h"

#include "capture/microcode.h"

#include <stdlib.h>
#include <string.h>

// A small assembler. Each program has six control flow instructions, so its others start at address 3.
#define EXEC(opcode, address, count, fetches) \
    ((uint64_t)(opcode) << 44 | (address) | (count) << 12 | (fetches) << 16)
#define BRANCH(opcode, target) ((uint64_t)(opcode) << 44 | (target))
enum {
    PLAIN = 1,
    END = 2,
    IF_BOOL = 3,
    LOOP = 7,
    END_LOOP = 8,
    CALL = 9,
    RETURN = 10,
    JUMP = 11,
    ALWAYS = 1 << 13
};

// Three floats, at an offset in vertices of 9 words, from fetch constant 95 by r0.x.
#define FETCH(to, offset) \
    { 0x05F80000 | (to) << 12, 0x00390A88, 9 | (offset) << 8 }
#define MINI_FETCH(to, offset) \
    { 0x00080000 | (to) << 12, 0x40390A88, (offset) << 8 }
#define MOVE(to, from) \
    { 0xC80F0000 | (to), 0, 0xC2000000 | (from) << 16 | (from) << 8 }
#define ADD(to, a, b) \
    { 0xC80F0000 | (to), 0, 0xC0000000 | (a) << 16 | (b) << 8 }
#define EXPORT(to, from) MOVE(0x8000 | (to), from)

static const struct {
    uint64_t flow[6];
    uint32_t instructions[6][3];
    int position_offset; // -1: none
    bool by_vertex_index;
} programs[] = {
    // The position is not the first attribute, and comes by a mini-fetch.
    {{EXEC(END, 3, 4, 0x5)}, {FETCH(1, 0), MINI_FETCH(2, 3), EXPORT(0, 1), EXPORT(62, 2)}, 3, true},
    // A register is reused before the export.
    {{EXEC(END, 3, 4, 0x11)}, {FETCH(1, 0), EXPORT(0, 1), FETCH(1, 6), EXPORT(62, 1)}, 6, true},
    // A normal, fetched first, pushes the position out.
    {{EXEC(END, 3, 4, 0x5)}, {FETCH(1, 6), FETCH(2, 3), ADD(3, 1, 2), EXPORT(62, 3)}, 3, true},
    // Through the scalar unit: maxs r4.x, r2.wx; then retain_prev into the position's x.
    {{EXEC(END, 3, 4, 0x5)},
     {FETCH(1, 0), FETCH(2, 3), {5 << 26 | 1 << 20 | 4 << 8, 0, 0x20000002}, {0xC810803E, 0, 0}},
     3,
     true},
    // Only the constant w of a fetch gets there.
    {{EXEC(END, 3, 2, 0x1)}, {FETCH(1, 0), {0xC808803E, 0, 0xC2010100}}, -1, false},
    // A write under a condition, or one that a jump skips, does not hide the value before it.
    {{EXEC(PLAIN, 3, 1, 1), EXEC(IF_BOOL, 4, 1, 0), EXEC(END, 5, 1, 0)},
     {FETCH(1, 3), MOVE(1, 9), EXPORT(62, 1)},
     3,
     true},
    {{EXEC(PLAIN, 3, 1, 1), BRANCH(JUMP, 3), EXEC(END, 4, 1, 0), EXEC(END, 5, 1, 0)},
     {FETCH(1, 3), MOVE(1, 9), EXPORT(62, 1)},
     3,
     true},
    // The fetch is in a subroutine.
    {{BRANCH(CALL, 2 | ALWAYS), EXEC(END, 4, 1, 0), EXEC(PLAIN, 3, 1, 1), BRANCH(RETURN, 0)},
     {FETCH(1, 6), EXPORT(62, 1)},
     6,
     true},
    // The index is moved away and back; is computed; may change in a loop.
    {{EXEC(END, 3, 4, 0x10)}, {MOVE(5, 0), MOVE(0, 5), FETCH(1, 0), EXPORT(62, 1)}, 0, true},
    {{EXEC(END, 3, 3, 0x4)}, {ADD(0, 0, 0), FETCH(1, 0), EXPORT(62, 1)}, 0, false},
    {{BRANCH(LOOP, 3), EXEC(PLAIN, 3, 2, 1), BRANCH(END_LOOP, 1), EXEC(END, 5, 1, 0)},
     {FETCH(1, 0), ADD(0, 0, 0), EXPORT(62, 1)},
     0,
     false},
};

static void load(const uint64_t flow[6], const void *instructions, size_t size) {
    for (size_t i = 0; i < 6; i++)
        memcpy((char *)scene.gpu->microcode + i * 6, &flow[i], 6);
    memcpy(scene.gpu->microcode + 9, instructions, size);
    scene.gpu->microcode_words = 9 + size / 4;
}

START_TEST(finds_the_fetch_that_flows_into_the_position) {
    load(programs[_i].flow, programs[_i].instructions, sizeof programs[_i].instructions);
    fake_gpu_submit(scene.gpu);
    scene_open();
    ck_assert_uint_eq(scene_draw(0).flags, 0);
    const shipcap_attribute *position = scene_draw(0).shader->position;
    ck_assert_int_eq(position ? position->offset_words : -1, programs[_i].position_offset);
    if (position) {
        ck_assert_uint_eq(position->fetch_constant, 95);
        ck_assert_uint_eq(position->stride_words, 9);
        ck_assert_int_eq(position->by_vertex_index, programs[_i].by_vertex_index);
    }
}
END_TEST

START_TEST(keeps_every_buffer_that_the_shader_fetches) {
    const uint32_t instructions[][3] = {{0x02182000, 0x00240A88, 1}, FETCH(1, 0), EXPORT(62, 1)};
    load((const uint64_t[6]){EXEC(END, 3, 3, 0x5)}, instructions, sizeof instructions);
    scene.gpu->registers[0x4800 + 2 * 4] = fake_gpu_upload(scene.gpu, (const float[]){7, 8}, 8) | 3;
    scene.gpu->registers[0x4801 + 2 * 4] = 8;
    fake_gpu_submit(scene.gpu);
    scene_open();
    shipcap_capture_draw draw = scene_draw(0);
    shipcap_vertex_buffer buffer;
    float value;
    ck_assert_uint_eq(draw.shader->attribute_count, 2);
    ck_assert(shipcap_capture_vertex_buffer(&draw, &draw.shader->attributes[0], &buffer));
    ck_assert(shipcap_vertex_buffer_decode(&buffer, 1, 1, 1, &value));
    ck_assert_float_eq(value, 8);
    assert_positions(&draw, 0, 1, triangle_positions);
}
END_TEST

static const uint64_t malformed[][6] = {
    {EXEC(END, 3, 2, 0)},                           // runs past the end
    {BRANCH(CALL, ALWAYS), EXEC(END, 3, 1, 0)},     // calls itself
    {BRANCH(CALL, 99 | ALWAYS), EXEC(END, 3, 1, 0)} // calls nowhere
};

START_TEST(malformed_microcode_is_kept_and_marked) {
    const uint32_t instruction[3] = EXPORT(62, 1);
    load(malformed[_i], instruction, sizeof instruction);
    fake_gpu_submit(scene.gpu);
    scene_open();
    ck_assert_uint_eq(scene_draw(0).flags, SHIPCAP_DRAW_NO_SHADER);
    ck_assert_uint_eq(scene_draw(0).shader->microcode_words, 12);
}
END_TEST

START_TEST(decodes_alu_operands) {
    // mad r2.xy, -|r5|.yzwx, c7[a0], c200, with mulsc_sat r3.w, c200.w, r1.x
    const uint32_t words[] = {43u << 26 | 1 << 25 | 8 << 20 | 3 << 16 | 3 << 8 | 2,
                              1u << 31 | 1 << 29 | 1 << 26 | 0x55 << 16,
                              1u << 31 | 11 << 24 | 0x85 << 16 | 7 << 8 | 200};
    shipcap_alu alu = shipcap_microcode_alu(words, 0);
    const shipcap_operand *sources = alu.vector.operands;
    ck_assert(alu.vector.operand_count == 3 && alu.vector.destination == 2 && alu.vector.write_mask == 3);
    ck_assert(!sources[0].is_constant && sources[0].index == 5 && sources[0].negate && sources[0].absolute);
    ck_assert_mem_eq(sources[0].swizzle, "\1\2\3\0", 4);
    ck_assert(sources[1].is_constant && sources[1].index == 7 &&
              sources[1].addressing == SHIPCAP_ADDRESS_PLUS_A0);
    ck_assert(sources[2].index == 200 && sources[2].addressing == SHIPCAP_ADDRESS_DIRECT);
    sources = alu.scalar.operands;
    ck_assert(alu.scalar.saturate && alu.scalar.destination == 3 && alu.scalar.write_mask == 8);
    ck_assert(sources[0].is_constant && sources[0].index == 200 && sources[0].swizzle[0] == 3);
    ck_assert(!sources[1].is_constant && sources[1].index == 1 && sources[1].swizzle[0] == 0);
}
END_TEST

static uint32_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(*state >> 32);
}

// Sanitizers watch this one too.
START_TEST(any_registers_and_microcode_give_a_readable_capture) {
    enum { DRAWS = 4000 };
    const uint32_t numbers[] = {REG_FETCH_95,  REG_FETCH_95 + 1, REG_DMA_BASE,     REG_DMA_SIZE,
                                REG_INITIATOR, REG_VS_CONST,     REG_INDEX_OFFSET, REG_MIN_INDEX};
    uint64_t state = 1;
    scene.gpu->memory_used = 1 << 20;
    for (int i = 0; i < DRAWS; i++) {
        fake_gpu_set_shader(scene.gpu, 6, 0);
        fake_gpu_bind(scene.gpu, &scene.triangle);
        for (int flip = 0; flip < 4; flip++) {
            uint32_t place = next_random(&state);
            scene.gpu->microcode[place % 24] ^= 1u << next_random(&state) % 32;
            scene.gpu->registers[numbers[place / 24 % COUNT_OF(numbers)]] ^= 1u << next_random(&state) % 32;
        }
        fake_gpu_submit(scene.gpu);
    }
    scene_open();
    ck_assert_uint_eq(shipcap_capture_get_info(scene.capture)->draw_count, DRAWS);
    size_t decoded = 0;
    for (size_t i = 0; i < DRAWS; i++) {
        shipcap_capture_draw draw = scene_draw(i);
        shipcap_vertex_buffer buffer;
        float last[4];
        if (shipcap_capture_position_buffer(&draw, &buffer) && buffer.stored_count)
            decoded += shipcap_vertex_buffer_decode(&buffer, buffer.first_stored + buffer.stored_count - 1, 1,
                                                    4, last);
    }
    ck_assert_uint_gt(decoded, DRAWS / 4);
    free(log_text(scene.capture, 0));
}
END_TEST

TCase *shader_tests(void) {
    TCase *tests = scene_case("shader");
    tcase_add_loop_test(tests, finds_the_fetch_that_flows_into_the_position, 0, COUNT_OF(programs));
    tcase_add_test(tests, keeps_every_buffer_that_the_shader_fetches);
    tcase_add_loop_test(tests, malformed_microcode_is_kept_and_marked, 0, COUNT_OF(malformed));
    tcase_add_test(tests, decodes_alu_operands);
    tcase_add_test(tests, any_registers_and_microcode_give_a_readable_capture);
    return tests;
}
