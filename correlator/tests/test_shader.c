// Synthetic microcode; the expected matrices are worked by hand, or by plain matrix products.
#include <math.h>

#include "capture/tests/fake_gpu.h"
#include "capture/xenos.h"
#include "correlator/shader/shader.h"
#include "correlator/tests/harness.h"

enum { ADD, MUL, MAX, FRC = 8, MAD = 11, CNDGE = 13, DP4 = 15, DP3, DP2ADD };
enum {
    ADDS_PREV = 1,
    MULS_PREV = 3,
    LOG_CLAMPED = 15,
    LOG,
    RCP = 19,
    MAXAS = 23,
    SETP_GT = 29,
    MULSC = 42,
    NO_SCALAR = 50
};
enum { EXEC = 1, END, LOOP = 7, END_LOOP, CALL, RETURN, JUMP };
enum { ALWAYS = 1 << 13, ON_PREDICATE = 1 << 14, WHEN_TRUE = 1 << 10 };
enum { SHORT4 = 26, FLOAT4 = 38, FLOAT3 = 57 };
enum { X = 1, Y = 2, Z = 4, W = 8, XYZ = 7, XYZW = 15, POSITION = 0x8000 | 62, FLOW_SLOTS = 12 };

struct source {
    uint32_t index;
    const char *swizzle;
    bool constant, negate;
};

#define R(index, swizzle) \
    { index, #swizzle, false, false }
#define C(index, swizzle) \
    { index, #swizzle, true, false }
#define MINUS_C(index, swizzle) \
    { index, #swizzle, true, true }

struct alu {
    uint32_t opcode, to, mask;
    struct source in[3];
    uint32_t flags; // of the second word
};

#define IF_PREDICATE (3u << 27)
#define PLUS_LOOP (1u << 31) // for the first constant among the operands
#define PLUS_A0 (5u << 29)

// Control flow fills the first FLOW_SLOTS places, and instructions follow.
struct bench {
    fake_gpu *gpu;
    uint32_t flows, pending, sequence;
    shipcap_capture *capture;
    struct shader_cache *cache;
};

static double constant(uint32_t index, uint32_t component) {
    return (index * 37 + component * 11 + index * component * 5) % 23 + index + 1;
}

static void set_constant(struct bench *b, uint32_t index, float x, float y, float z, float w) {
    fake_gpu_set_constants(b->gpu, index, 1, (const float[]){x, y, z, w});
}

// Three vertices of six words.
static void set_vertices(struct bench *b, const uint32_t words[18]) {
    uint32_t guest[18];
    memcpy(guest, words, sizeof guest);
    xenos_swap_words(guest, 18);
    fake_gpu_bind(b->gpu, &(fake_mesh){.vertex_address = fake_gpu_upload(b->gpu, guest, sizeof guest),
                                       .vertex_count = 3,
                                       .stride_words = 6,
                                       .primitive = 4});
}

static struct bench start(void) {
    struct bench b = {.gpu = fake_gpu_create(NULL), .cache = shader_cache_create(harness_pool())};
    memset(b.gpu->microcode, 0, sizeof b.gpu->microcode);
    b.gpu->microcode_words = FLOW_SLOTS / 2 * 3;
    for (uint32_t i = 0; i < 256; i++)
        set_constant(&b, i, (float)constant(i, 0), (float)constant(i, 1), (float)constant(i, 2),
                     (float)constant(i, 3));
    set_vertices(&b, (const uint32_t[18]){0});
    return b;
}

static void finish(struct bench *b) {
    shipcap_capture_close(b->capture);
    fake_gpu_destroy(b->gpu);
}

static void flow(struct bench *b, uint32_t opcode, uint32_t low, uint32_t high) {
    uint32_t *pair = b->gpu->microcode + (size_t)(b->flows / 2) * 3;
    high |= opcode << 12;
    if (b->flows++ % 2) {
        pair[1] |= low << 16;
        pair[2] = low >> 16 | high << 16;
    } else {
        pair[0] = low;
        pair[1] = high;
    }
}

// Runs the instructions that were added since the last.
static void exec(struct bench *b, uint32_t opcode, uint32_t high) {
    ck_assert_uint_le(b->pending, 6);
    flow(b, opcode,
         ((uint32_t)b->gpu->microcode_words / 3 - b->pending) | b->pending << 12 | b->sequence << 16, high);
    b->pending = b->sequence = 0;
}

static void emit(struct bench *b, const uint32_t words[3]) {
    memcpy(b->gpu->microcode + b->gpu->microcode_words, words, 12);
    b->gpu->microcode_words += 3;
    b->pending++;
}

static uint32_t letter(char name) {
    static const char names[] = "xyzw01?_";
    return (uint32_t)(strchr(names, name) - names);
}

static void fetch(struct bench *b, uint32_t to, const char *swizzle, uint32_t format, uint32_t offset) {
    uint32_t words[3] = {0x05F80000 | to << 12, format << 16 | 0x3000, 6 | offset << 8};
    for (uint32_t c = 0; c < 4; c++)
        words[1] |= letter(swizzle[c]) << 3 * c;
    b->sequence |= 1u << 2 * b->pending;
    emit(b, words);
}

static void encode(struct bench *b, uint32_t first, uint32_t vector_opcode, const struct alu *alu) {
    uint32_t words[3] = {first, alu->flags, vector_opcode << 24};
    for (uint32_t i = 0; i < 3; i++) {
        const struct source *in = &alu->in[i];
        for (uint32_t c = 0; in->swizzle && c < 4; c++)
            words[1] |= ((letter(in->swizzle[c]) - c) & 3) << (16 - 8 * i + 2 * c);
        words[1] |= (uint32_t)in->negate << (26 - i);
        words[2] |= in->index << (16 - 8 * i) | (uint32_t)!in->constant << (31 - i);
    }
    emit(b, words);
}

static void vector(struct bench *b, struct alu alu) {
    encode(b, (uint32_t)NO_SCALAR << 26 | alu.mask << 16 | alu.to, alu.opcode, &alu);
}

static void scalar(struct bench *b, uint32_t opcode, uint32_t to, uint32_t mask, struct source in) {
    encode(b, opcode << 26 | mask << 20 | (to == POSITION ? to : to << 8), MAX, &(struct alu){.in[2] = in});
}

#define VECTOR(b, op, target, write_mask, ...) \
    vector(b, (struct alu){op, target, write_mask, .in = __VA_ARGS__})
#define SCALAR(b, op, target, write_mask, ...) scalar(b, op, target, write_mask, (struct source)__VA_ARGS__)

static void rows(struct bench *b, uint32_t to, uint32_t from, uint32_t first, uint32_t flags) {
    for (uint32_t r = 0; r < 4; r++)
        VECTOR(b, DP4, to, 1u << r, {R(from, xyzw), C(first + r, xyzw)}, flags);
}

static struct bench start_with_position(const char *swizzle, uint32_t format) {
    struct bench b = start();
    fetch(&b, 1, swizzle, format, 0);
    exec(&b, EXEC, 0);
    return b;
}

static void end_with_rows(struct bench *b, uint32_t first, uint32_t flags) {
    exec(b, EXEC, 0);
    rows(b, POSITION, 1, first, flags);
    exec(b, END, 0);
    fake_gpu_submit(b->gpu);
}

static struct position_use use_of(struct bench *b, size_t number) {
    if (!b->capture) {
        size_t size;
        fake_gpu_swap(b->gpu);
        const void *bytes = fake_gpu_finish(b->gpu, &size);
        b->capture = shipcap_capture_open(bytes, size, &(shipcap_capture_error){0});
        ck_assert_ptr_nonnull(b->capture);
    }
    shipcap_capture_draw draw = shipcap_capture_get_draw(b->capture, number);
    struct position_use use;
    shader_position(b->cache, &draw, &use);
    return use;
}

static struct position_use understood(struct bench *b, size_t number, const char *description) {
    struct position_use use = use_of(b, number);
    ck_assert_pstr_eq(use.failure, NULL);
    ck_assert_str_eq(use.description, description);
    return use;
}

static void assert_row(const double *row, double x, double y, double z, double w) {
    const double wanted[] = {x, y, z, w};
    for (size_t c = 0; c < 4; c++)
        ck_assert_double_eq(row[c], wanted[c]);
}

static void assert_constant(const double *row, uint32_t index) {
    assert_row(row, constant(index, 0), constant(index, 1), constant(index, 2), constant(index, 3));
}

static struct position_use assert_rows(struct bench *b, size_t number, uint32_t first, const char *suffix) {
    struct position_use use = understood(b, number, FORMAT("c%u..c%u, rows%s", first, first + 3, suffix));
    for (uint32_t r = 0; r < 4; r++)
        assert_constant(use.clip[r], first + r);
    return use;
}

static void assert_components(const struct position_use *use, const char *names) {
    for (size_t c = 0; c < 3; c++)
        ck_assert_uint_eq(use->components[c], letter(names[c]));
}

START_TEST(finds_a_position_that_is_not_the_first_attribute) {
    struct bench b = start();
    fetch(&b, 2, "xyz1", FLOAT3, 0);
    fetch(&b, 1, "xyz1", FLOAT3, 3);
    end_with_rows(&b, 252, 0);
    struct position_use use = assert_rows(&b, 0, 252, "");
    ck_assert_int_eq(use.attribute->offset_words, 3);
    ck_assert(!use.packed && use.scale[1] == 1 && use.bias[1] == 0);
    finish(&b);
}
END_TEST

START_TEST(reads_columns_through_permuted_registers) {
    struct bench b = start_with_position("z1xy", FLOAT3);
    VECTOR(&b, MUL, 2, XYZW, {R(1, xxxx), C(6, wzyx)});
    VECTOR(&b, MAD, 2, XYZW, {R(1, wwww), MINUS_C(5, wzyx), R(2, xyzw)});
    VECTOR(&b, MAD, 2, XYZW, {R(1, zzzz), C(4, wzyx), R(2, xyzw)});
    VECTOR(&b, MAD, POSITION, XYZW, {R(1, yyyy), C(7, xyzw), R(2, wzyx)});
    exec(&b, END, 0);
    fake_gpu_submit(b.gpu);
    struct position_use use = understood(&b, 0, "c4..c7, columns");
    assert_components(&use, "xyz");
    for (uint32_t r = 0; r < 4; r++)
        assert_row(use.clip[r], constant(4, r), -constant(5, r), constant(6, r), constant(7, r));
    finish(&b);
}
END_TEST

START_TEST(multiplies_two_matrices_after_unpacking) {
    struct bench b = start_with_position("yxw1", SHORT4);
    VECTOR(&b, MAD, 2, XYZ, {R(1, xyzw), C(12, xyzw), C(13, xyzw)});
    VECTOR(&b, MAX, 2, W, {R(1, wwww), R(1, wwww)});
    for (uint32_t r = 0; r < 3; r++)
        VECTOR(&b, DP4, 1, 1u << r, {R(2, xyzw), C(8 + r, xyzw)});
    end_with_rows(&b, 0, 0);
    struct position_use use = understood(&b, 0, "c8..c10 then c0..c3, rows; scale c12, bias c13");
    assert_components(&use, "yxw");
    ck_assert(use.packed);
    for (uint32_t i = 0; i < 16; i++) {
        double product = i % 4 == 3 ? constant(i / 4, 3) : 0;
        for (uint32_t k = 0; k < 3; k++)
            product += constant(i / 4, k) * constant(8 + k, i % 4);
        ck_assert_double_eq(use.clip[i / 4][i % 4], product);
    }
    for (uint32_t c = 0; c < 3; c++)
        ck_assert(use.scale[c] == constant(12, c) && use.bias[c] == constant(13, c));
    finish(&b);
}
END_TEST

START_TEST(only_packed_formats_are_unpacked) {
    struct bench b = start_with_position("xyz1", _i ? SHORT4 : FLOAT3);
    set_constant(&b, 12, 2, 3, 0, 0);
    set_constant(&b, 0, 1, 10, 100, 1000);
    VECTOR(&b, ADD, 1, XYZ, {R(1, xyzw), MINUS_C(12, xxxx)});
    VECTOR(&b, MUL, 1, XYZ, {C(12, yyyy), R(1, xyzw)});
    end_with_rows(&b, 0, 0);
    struct position_use use = use_of(&b, 0);
    assert_components(&use, "xyz");
    ck_assert_int_eq(use.packed, _i);
    assert_row((const double[]){use.scale[2], use.bias[2], use.clip[0][1], use.clip[0][3]}, _i ? 3 : 1,
               _i ? -6 : 0, _i ? 10 : 30, _i ? 1000 : 334);
    finish(&b);
}
END_TEST

START_TEST(a_stored_w_must_be_the_same_everywhere) {
    enum { TWO = 0x40000000 };
    struct bench b = start_with_position("xyzw", FLOAT4);
    set_constant(&b, 0, 1, 2, 3, 4);
    set_vertices(&b, (const uint32_t[18]){[3] = TWO, [9] = TWO, [15] = TWO});
    end_with_rows(&b, 0, 0);
    set_vertices(&b, (const uint32_t[18]){[3] = TWO, [15] = TWO});
    fake_gpu_submit(b.gpu);
    struct position_use use = understood(&b, 0, "c0..c3, rows");
    assert_row(use.clip[0], 1, 2, 3, 8);
    ASSERT_CONTAINS(use_of(&b, 1).failure, "stored w");
    finish(&b);
}
END_TEST

START_TEST(follows_scalar_operations_and_short_products) {
    struct bench b = start_with_position("xyz1", FLOAT3);
    set_constant(&b, 0, 4, 6, 8, -10);
    SCALAR(&b, RCP, 0, 0, C(0, xxxx));
    SCALAR(&b, MULS_PREV, 0, 0, R(1, yyyy));
    SCALAR(&b, ADDS_PREV, POSITION, X, C(0, yyyy));
    SCALAR(&b, MULSC + 1, POSITION, Y, C(0, zyzw)); // c0.w * r1.z
    VECTOR(&b, DP2ADD, POSITION, Z, {R(1, zxxx), C(0, xyzw), C(0, wwww)});
    VECTOR(&b, DP3, 2, X, {R(1, xyzw), C(0, xyzw)});
    exec(&b, EXEC, 0);
    VECTOR(&b, CNDGE, POSITION, W, {C(0, wwww), R(1, xxxx), R(2, xxxx)});
    exec(&b, END, 0);
    fake_gpu_submit(b.gpu);
    struct position_use use = understood(&b, 0, "c0, rows");
    assert_row(use.clip[0], 0, 0.25, 0, 6);
    assert_row(use.clip[1], 0, 0, -10, 0);
    assert_row(use.clip[2], 6, 0, 4, -10);
    assert_row(use.clip[3], 4, 6, 8, 0);
    finish(&b);
}
END_TEST

START_TEST(each_draw_takes_its_own_branch) {
    struct bench b = start_with_position("xyz1", FLOAT3);
    SCALAR(&b, SETP_GT, 0, 0, C(30, xxxx));
    SCALAR(&b, MAXAS, 0, 0, C(30, yyyy));
    rows(&b, POSITION, 1, 0, PLUS_A0);
    exec(&b, EXEC, 0);
    rows(&b, POSITION, 1, 20, IF_PREDICATE);
    exec(&b, EXEC, 0);
    flow(&b, CALL, 5, 37 << 2 | WHEN_TRUE);
    exec(&b, END, 0);
    rows(&b, POSITION, 1, 40, 0);
    exec(&b, EXEC, 0);
    flow(&b, RETURN, 0, 0);
    for (uint32_t i = 0; i < 16; i++) {
        set_constant(&b, 30, i & 1 ? 1 : -1, i & 2 ? 7.6f : 4, 0, 0);
        b.gpu->registers[XENOS_BOOL_CONSTANTS + 1] = i & 4 ? 1 << 5 : 0;
        fake_gpu_submit(b.gpu);
    }
    for (uint32_t i = 0; i < 16; i++)
        assert_rows(&b, i, i & 4 ? 40 : i & 1 ? 20 : i & 2 ? 8 : 4, "");
    finish(&b);
}
END_TEST

START_TEST(loops_count_as_their_constant_says) {
    struct bench b = start_with_position("xyz1", FLOAT3);
    flow(&b, LOOP, 4 | 3 << 16, 0);
    rows(&b, POSITION, 1, 10, PLUS_LOOP);
    exec(&b, EXEC, 0);
    flow(&b, END_LOOP, 2 | 3 << 16, 0);
    exec(&b, END, 0);
    const uint32_t loops[] = {0x040203, 0xFE0905, 0x040200}; // step, start, count
    for (size_t i = 0; i < COUNT_OF(loops); i++) {
        b.gpu->registers[XENOS_BOOL_CONSTANTS + 8 + 3] = loops[i];
        fake_gpu_submit(b.gpu);
    }
    assert_rows(&b, 0, 20, "");
    assert_rows(&b, 1, 11, "");
    ASSERT_CONTAINS(use_of(&b, 2).failure, "unset");
    finish(&b);
}
END_TEST

START_TEST(a_branch_on_the_vertex_spoils_only_what_it_writes) {
    struct bench b = start_with_position("xyz1", FLOAT3);
    SCALAR(&b, SETP_GT, 0, 0, R(1, xxxx));
    exec(&b, EXEC, 0);
    flow(&b, JUMP, 4 | ON_PREDICATE, WHEN_TRUE);
    flow(&b, JUMP, 5 | ALWAYS, 0);
    VECTOR(&b, ADD, _i ? 1 : 2, X, {R(1, xyzw), C(9, xyzw)});
    end_with_rows(&b, 0, 0);
    if (_i)
        ASSERT_CONTAINS(use_of(&b, 0).failure, "branches on vertex data");
    else
        assert_rows(&b, 0, 0, "");
    finish(&b);
}
END_TEST

START_TEST(a_curved_depth_spoils_only_its_row) {
    struct bench b = start_with_position("xyz1", FLOAT3);
    rows(&b, POSITION, 1, 0, 0);
    SCALAR(&b, LOG, POSITION, Z, R(1, zzzz));
    exec(&b, END, 0);
    fake_gpu_submit(b.gpu);
    struct position_use use = understood(&b, 0, "c0..c1 and c3, rows; depth not affine");
    ck_assert(isnan(use.clip[2][0]));
    assert_constant(use.clip[3], 3);
    finish(&b);
}
END_TEST

static const struct {
    struct alu alu;
    const char *reason;
} spoilers[] = {
    {{ADD, 1, X, {R(1, xyzw), R(2, xyzw)}, 0}, "second attribute"},
    {{MUL, 1, X, {R(1, xyzw), R(1, yyyy)}, 0}, "non-linear"},
    {{FRC, 1, Y, {R(1, xyzw)}, 0}, "non-linear"},
    {{MAX, 1, Z, {R(1, xyzw), C(9, xyzw)}, 0}, "non-linear"},
    {{ADD, 1, X, {R(1, xyzw), R(0, xxxx)}, 0}, "vertex index"},
    {{ADD, 1, X, {R(1, xyzw), R(3, xxxx)}, 0}, "texture"},
    {{ADD, 1, X, {R(1, xyzw), R(9, xxxx)}, 0}, "unset"},
    {{ADD, 1, X, {R(1, xyzw), C(9, xxxx)}, PLUS_A0}, "as skinning does"},
    {{MAX, 1, XYZW, {R(2, xyzw), R(2, xyzw)}, 0}, "format lacks"},
    {{MAX, 1, XYZW, {C(9, xyzw), C(9, xyzw)}, 0}, "it has no matrix"},
};

START_TEST(says_why_a_position_is_refused) {
    struct bench b = start_with_position("xyz1", FLOAT3);
    fetch(&b, 2, "xyzw", FLOAT3, 3);
    fetch(&b, 3, "xyzw", 0, 0);
    b.gpu->microcode[b.gpu->microcode_words - 3] |= 1; // of a texture
    SCALAR(&b, MAXAS, 0, 0, R(2, xxxx));
    vector(&b, spoilers[_i].alu);
    end_with_rows(&b, 0, 0);
    ASSERT_CONTAINS(use_of(&b, 0).failure, spoilers[_i].reason);
    finish(&b);
}
END_TEST

START_TEST(a_position_that_is_passed_on_has_no_matrix) {
    struct bench b = start_with_position("xyz1", FLOAT3);
    VECTOR(&b, MAX, POSITION, XYZW, {R(1, xyzw), R(1, xyzw)});
    exec(&b, END, 0);
    fake_gpu_submit(b.gpu);
    ASSERT_CONTAINS(use_of(&b, 0).failure, "it has no matrix");
    finish(&b);
}
END_TEST

START_TEST(the_logarithm_of_a_negative_constant_is_no_number) {
    struct bench b = start_with_position("xyz1", FLOAT3);
    SCALAR(&b, LOG_CLAMPED, 1, W, MINUS_C(9, xxxx));
    end_with_rows(&b, 0, 0);
    ASSERT_CONTAINS(use_of(&b, 0).failure, "not a number");
    finish(&b);
}
END_TEST

START_TEST(an_endless_shader_is_given_up) {
    struct bench b = start_with_position("xyz1", FLOAT3);
    VECTOR(&b, ADD, 1, XYZ, {R(1, xyzw), C(9, xyzw)});
    exec(&b, EXEC, 0);
    flow(&b, JUMP, 1, 0); // while b0 is false
    end_with_rows(&b, 0, 0);
    ASSERT_CONTAINS(use_of(&b, 0).failure, "too long");
    finish(&b);
}
END_TEST

int main(void) {
    const TTest *const tests[] = {finds_a_position_that_is_not_the_first_attribute,
                                  reads_columns_through_permuted_registers,
                                  multiplies_two_matrices_after_unpacking,
                                  a_stored_w_must_be_the_same_everywhere,
                                  follows_scalar_operations_and_short_products,
                                  each_draw_takes_its_own_branch,
                                  loops_count_as_their_constant_says,
                                  a_curved_depth_spoils_only_its_row,
                                  a_position_that_is_passed_on_has_no_matrix,
                                  the_logarithm_of_a_negative_constant_is_no_number,
                                  an_endless_shader_is_given_up};
    const struct loop_test loops[] = {{only_packed_formats_are_unpacked, 2},
                                      {a_branch_on_the_vertex_spoils_only_what_it_writes, 2},
                                      {says_why_a_position_is_refused, COUNT_OF(spoilers)}};
    return harness_run_loops("shader", tests, COUNT_OF(tests), loops, COUNT_OF(loops));
}
