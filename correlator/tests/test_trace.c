// Synthetic traces, and one that a real Xenia wrote of the test title.
#include <stdlib.h>
#include <unistd.h>

#include "correlator/tests/trace_writer.h"
#include "correlator/tests/truth.h"
#include "correlator/trace/trace.h"

#define DEMO_TRACE "data/demo/frame.xtr"
#define COMMAND(stage, opcode, ...) \
    writer_packet(                  \
        &(stage)->writer,           \
        TRACE_WORDS(writer_header(opcode, sizeof((const uint32_t[]){__VA_ARGS__}) / 4), __VA_ARGS__))

enum { PAGE = 4096, ONE = 0x3F800000, TWO = 0x40000000, THREE = 0x40400000 }; // the last three as floats

// A triangle whose first x is 7, with its indices, in the guest's second page.
struct stage {
    fake_gpu *gpu;
    fake_mesh mesh;
    struct trace_writer writer;
    shipcap_recorder *recorder;
    shipcap_capture *capture;
    const char *warnings;
};

static struct stage stage_start(void) {
    struct stage stage = {.gpu = fake_gpu_create(NULL)};
    stage.mesh = fake_gpu_upload_mesh(stage.gpu, (const float[]){7, 0, 0, 0, 8, 0, 0, 0, 9}, 3,
                                      (const uint16_t[]){2, 0, 1}, 3);
    ck_assert_uint_eq(stage.mesh.vertex_address, PAGE);
    stage.writer = writer_start(harness_pool(), stage.gpu);
    return stage;
}

static void stage_end(struct stage *stage) {
    shipcap_capture_close(stage->capture);
    shipcap_recorder_destroy(stage->recorder);
    fake_gpu_destroy(stage->gpu);
}

// Xenia uploads the `size` bytes at `address` for this draw.
static void draw_reading(struct stage *stage, uint32_t address, size_t size) {
    writer_draw_start(&stage->writer, stage->gpu, &stage->mesh, true);
    if (size)
        writer_memory(&stage->writer, address, stage->gpu->memory + address, size);
    writer_packet_end(&stage->writer);
}

static void draw(struct stage *stage) {
    draw_reading(stage, PAGE, PAGE);
}

// From a copy of exactly that size, for the sanitizers. Warnings go to a scratch file.
static shipcap_recorder *replay(struct mapping file, struct error *error) {
    char *copy = malloc(file.size);
    memcpy(copy, file.bytes, file.size);
    FILE *warnings = fopen(scratch_path("warnings"), "w");
    int saved = dup(STDERR_FILENO);
    dup2(fileno(warnings), STDERR_FILENO);
    shipcap_recorder *recorder = trace_replay("a.xtr", &(struct mapping){copy, file.size}, error);
    dup2(saved, STDERR_FILENO);
    close(saved);
    ck_assert_int_eq(fclose(warnings), 0);
    free(copy);
    return recorder;
}

static shipcap_capture *open_capture(shipcap_recorder *recorder) {
    size_t size;
    const void *bytes = shipcap_recorder_finish(recorder, &size);
    shipcap_capture_error error;
    shipcap_capture *capture = shipcap_capture_open(bytes, size, &error);
    ck_assert_msg(capture, "%s", error.message);
    return capture;
}

static const shipcap_capture_info *play(struct stage *stage) {
    struct error error;
    stage->recorder = replay(writer_file(&stage->writer), &error);
    ck_assert_msg(stage->recorder, "%s", error.text);
    stage->warnings = read_text(scratch_path("warnings"));
    stage->capture = open_capture(stage->recorder);
    return shipcap_capture_get_info(stage->capture);
}

static const shipcap_capture_info *swap_and_play(struct stage *stage) {
    writer_swap(&stage->writer);
    return play(stage);
}

static void assert_refused(struct stage *stage, const char *cause) {
    struct error error;
    writer_swap(&stage->writer);
    ck_assert_ptr_null(replay(writer_file(&stage->writer), &error));
    ck_assert_int_eq(error.status, STATUS_BAD_INPUT);
    ASSERT_CONTAINS(error.text, "a.xtr: byte ");
    ASSERT_CONTAINS(error.text, cause);
    stage_end(stage);
}

static float first_x(const struct stage *stage, size_t number) {
    shipcap_capture_draw drawn = shipcap_capture_get_draw(stage->capture, number);
    shipcap_vertex_buffer buffer;
    float x;
    ck_assert(shipcap_capture_position_buffer(&drawn, &buffer));
    ck_assert(shipcap_vertex_buffer_decode(&buffer, 0, 1, 1, &x));
    return x;
}

START_TEST(the_real_trace_gives_the_truth) {
    struct run run = RUN("shipcap", "correlate", DEMO_TRACE, "--ship", "demo", "--json");
    assert_prints_truth(run);
    ASSERT_LACKS(run.err, "cut off");
    struct placement traced = parse_placement(run.out);
    struct placement captured =
        parse_placement(RUN("shipcap", "correlate", DEMO_CAPTURE, "--ship", "demo", "--json").out);
    assert_same_instances(&traced, &captured);
}
END_TEST

START_TEST(only_traces_are_detected) {
    static const char others[][13] = {"DRAW 1 vb=0x", "D\0R\0A\0W\0 \0001\0", "D\0\0\0R\0\0\0A\0\0\0",
                                      "\xFF\xFE\0\0D\0\0\0R\0\0\0", "\0\0\0\0\0\0\0\0\0\0\0\0"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        ck_assert(!trace_detect(&(struct mapping){others[i], 12}));
    ck_assert(!trace_detect(&(struct mapping){NULL, 0}));
    struct stage stage = stage_start();
    stage.writer.bytes.items[0] = 2;
    ck_assert(trace_detect(&(struct mapping){stage.writer.bytes.items, 48}));
    assert_refused(&stage, "version 2");
}
END_TEST

START_TEST(each_draw_sees_the_memory_of_its_time) {
    struct stage stage = stage_start();
    draw(&stage);
    writer_swap(&stage.writer);
    draw_reading(&stage, 0, 0); // an unchanged page is written once
    writer_memory(&stage.writer, PAGE, "\x40\x00\x00\x00", 4);
    draw_reading(&stage, 0, 0);
    draw(&stage);
    // Nothing reads this page before a part of it changes.
    writer_memory(&stage.writer, PAGE, stage.gpu->memory + PAGE, PAGE);
    writer_memory(&stage.writer, PAGE, "\x40\x40\x00\x00", 4);
    draw_reading(&stage, 0, 0);
    // An older, larger record is decompressed for its other page, and must not undo a newer one.
    writer_memory(&stage.writer, 0, stage.gpu->memory, (size_t)2 * PAGE);
    stage.gpu->memory[PAGE + 1] = 0x80;
    draw(&stage);
    writer_memory(&stage.writer, 16, "abcd", 4);
    draw_reading(&stage, 0, 0);

    const shipcap_capture_info *info = swap_and_play(&stage);
    const float wanted[] = {7, 7, 2, 7, 3, 4, 4};
    ck_assert_uint_eq(info->frame_count, 2);
    ck_assert_uint_eq(info->draw_count, COUNT_OF(wanted));
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        ck_assert_float_eq(first_x(&stage, i), wanted[i]);
    ck_assert_str_eq(stage.warnings, "");
    stage_end(&stage);
}
END_TEST

START_TEST(every_way_to_set_a_constant_arrives) {
    struct stage stage = stage_start();
    writer_packet(&stage.writer, TRACE_WORDS(1 << 16 | 0x4000, ONE, TWO));
    writer_packet(&stage.writer, TRACE_WORDS(1 << 16 | 0x8000 | 0x4002, ONE, THREE));
    COMMAND(&stage, 0x2D, 4, TWO);
    COMMAND(&stage, 0x55, 0x4005, THREE);
    COMMAND(&stage, 0x56, 0x4006, ONE);
    writer_packet_start(&stage.writer, TRACE_WORDS(writer_header(0x2F, 3), 0x20009004, 7, 1));
    writer_memory(&stage.writer, 0x9004, "\x40\x00\x00\x00", 4);
    writer_packet_end(&stage.writer);
    writer_packet(&stage.writer, TRACE_WORDS(1u << 30 | 0x11 << 11 | 0x10, 0xFF, 0x100));
    COMMAND(&stage, 0x21, 1u << 30 | 0x10, 0x0F, 0x11);      // makes register 0x10 0x10F
    COMMAND(&stage, 0x45, 3, 0x10, 0x10F, ~0u, 0x4008, ONE); // if equal
    COMMAND(&stage, 0x45, 4, 0x10, 0x10F, ~0u, 0x4009, ONE); // if not
    COMMAND(&stage, 0x55, 0xFFFF, ONE, ONE);                 // no such registers
    draw(&stage);
    swap_and_play(&stage);
    shipcap_capture_draw drawn = shipcap_capture_get_draw(stage.capture, 0);
    const float wanted[12] = {1, 2, 3, 0, 2, 3, 1, 2, 1};
    float got[12];
    shipcap_capture_constants(&drawn, 0, 3, got);
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        ck_assert_float_eq(got[i], wanted[i]);
    stage_end(&stage);
}
END_TEST

START_TEST(predication_skips_what_the_gpu_skipped) {
    struct stage stage = stage_start();
    COMMAND(&stage, 0x60, 1);
    COMMAND(&stage, 0x62, 2);
    draw_reading(&stage, 0, 0);
    COMMAND(&stage, 0x50, 1, 0);
    COMMAND(&stage, 0x63, 1);
    draw(&stage);
    COMMAND(&stage, 0x51, 0, 1);
    draw(&stage);
    ck_assert_uint_eq(swap_and_play(&stage)->draw_count, 1);
    stage_end(&stage);
}
END_TEST

// A register and its value: no mode, no surface, both faces culled, a multipass export, a visibility query.
static const uint32_t UNSEEN[][2] = {
    {0x2208, 0}, {0x2000, 0}, {0x2205, 3}, {0x2180, 7 << 24}, {0x2293, 0x81}};

START_TEST(a_draw_that_xenia_drops_needs_no_memory) {
    struct stage stage = stage_start();
    writer_packet(&stage.writer, UNSEEN[_i], 2);
    draw_reading(&stage, 0, 0);
    ck_assert_uint_eq(swap_and_play(&stage)->draw_count, 0);
    stage_end(&stage);
}
END_TEST

START_TEST(a_shader_from_before_the_trace_is_reported) {
    struct stage stage = stage_start();
    stage.gpu->microcode_words = 0;
    stage.writer = writer_start(harness_pool(), stage.gpu);
    draw(&stage);
    ck_assert_uint_eq(swap_and_play(&stage)->incomplete_draw_count, 1);
    ASSERT_CONTAINS(stage.warnings, "1 draw cannot be used");
    stage_end(&stage);
}
END_TEST

START_TEST(a_torn_packet_in_the_ring_is_reported) {
    struct stage stage = stage_start();
    writer_packet(&stage.writer, TRACE_WORDS(0, 1, 2));
    draw(&stage);
    ck_assert_uint_eq(swap_and_play(&stage)->draw_count, 1);
    ASSERT_CONTAINS(stage.warnings, "skipped 1 packet");
    writer_packet_start(&stage.writer, TRACE_WORDS(writer_header(0x3F, 2), 0x8000));
    writer_packet(&stage.writer, TRACE_WORDS(0, 1, 2));
    assert_refused(&stage, "not as long as its header says");
}
END_TEST

// The 72 bytes of vertices are at 0x1000, and the 6 of indices at 0x1060.
static const struct {
    uint32_t address, size;
    const char *cause;
} LACKING[] = {{0x1000, 0x65, "6 bytes at 0x00001060"},
               {0x1001, 0x65, "72 bytes at 0x00001000"},
               {0x2000, PAGE, "a draw needs vertex or index data"}};

START_TEST(one_lacking_byte_is_an_error) {
    struct stage stage = stage_start();
    draw_reading(&stage, LACKING[_i].address, LACKING[_i].size);
    assert_refused(&stage, LACKING[_i].cause);
}
END_TEST

// Words as they lie in the file, where those of a packet are big-endian.
static const struct {
    uint32_t words[8];
    size_t count;
    const char *cause;
} DAMAGED[] = {
    {{12}, 1, "no known type"},
    {{9, 1}, 2, "no known kind"},
    {{4, 0, 0}, 3, "impossible length"},
    {{4, 0, ~0u}, 3, "impossible length"},
    {{6, 0x1FFFFFFE, 0, 4, 4, 0}, 6, "past the guest's 512 MiB"},
    {{6, 0, 2, 4, 4, 0}, 6, "no known encoding"},
    {{6, 0, 0, 4, 8, 0}, 6, "sizes disagree"},
    {{6, 0, 1, 4, 0xFFFFFFF, 0x7FFFFFFF}, 6, "not of the size"},
    {{6, 0, 1, 4, 100, 0xFFFFFF64}, 6, "not of the size"},
    {{6, 0, 1, 4, 50, 0xFFFFFF32}, 6, "does not decompress"},
    {{10, 0, ~0u, 0, 0, 0}, 6, "no such registers"},
    {{4, 0, 2, 0x002200C0, 0, 5}, 6, "too short"},
    {{4, 0, 3, 0x002701C0, 0, 0x03000000, 5}, 7, "a shader that is not there"},
    {{4, 0, 3, 0x002B01C0, 0, 0x03000000, 5}, 7, "a shader that is not there"},
    {{4, 0, 4, 0x002F02C0, 0, 0, 0x04000000, 5}, 8, "constants that are not there"},
};

START_TEST(damage_is_named_with_its_place) {
    struct stage stage = stage_start();
    size_t offset = stage.writer.bytes.count;
    writer_fields(&stage.writer, DAMAGED[_i].words, DAMAGED[_i].count);
    struct error error;
    ck_assert_ptr_null(replay(writer_file(&stage.writer), &error));
    ASSERT_CONTAINS(error.text, FORMAT("byte %zu: ", offset));
    assert_refused(&stage, DAMAGED[_i].cause);
}
END_TEST

START_TEST(a_page_is_decompressed_only_for_a_draw) {
    struct stage stage = stage_start();
    writer_memory(&stage.writer, PAGE, stage.gpu->memory + PAGE, PAGE);
    memset(stage.writer.bytes.items + stage.writer.bytes.count - 20, 0xFF, 20);
    ck_assert_uint_eq(swap_and_play(&stage)->frame_count, 1);
    draw_reading(&stage, 0, 0);
    assert_refused(&stage, "does not decompress");
}
END_TEST

START_TEST(a_killed_emulator_leaves_its_whole_frames) {
    struct stage stage = stage_start();
    draw(&stage);
    writer_swap(&stage.writer);
    // The stored size is still the decoded one, and data that does not compress is longer than that.
    writer_fields(&stage.writer, TRACE_WORDS(6, 0, 1, 8, 8, 0x02011C08, 0x06050403, 0x0807));
    ck_assert_uint_eq(play(&stage)->frame_count, 1);
    ASSERT_CONTAINS(stage.warnings, "cut off; using its 1 whole frame");
    stage_end(&stage);
}
END_TEST

START_TEST(every_cut_keeps_whole_frames_and_no_flip_crashes) {
    struct stage stage = stage_start();
    size_t start = stage.writer.bytes.count;
    draw_reading(&stage, PAGE, 0x66);
    writer_swap(&stage.writer);
    size_t first_end = stage.writer.bytes.count;
    draw(&stage);
    writer_swap(&stage.writer);
    // Each replay costs a sanitizer a tenth of a second, and an odd step meets every byte of a word.
    for (size_t at = start + (size_t)_i * 15; at < stage.writer.bytes.count; at += 15 * (size_t)16) {
        struct error error;
        shipcap_recorder *recorder = replay((struct mapping){stage.writer.bytes.items, at}, &error);
        ck_assert_uint_eq(recorder ? shipcap_recorder_frame_count(recorder) : 0, at >= first_end);
        if (!recorder)
            ASSERT_CONTAINS(error.text, "cut off before the end of its first frame");
        shipcap_recorder_destroy(recorder);

        stage.writer.bytes.items[at] = (char)~stage.writer.bytes.items[at];
        recorder = replay(writer_file(&stage.writer), &error);
        if (recorder)
            shipcap_capture_close(open_capture(recorder));
        else
            ASSERT_CONTAINS(error.text, "a.xtr: byte ");
        shipcap_recorder_destroy(recorder);
        stage.writer.bytes.items[at] = (char)~stage.writer.bytes.items[at];
    }
    stage_end(&stage);
}
END_TEST

int main(void) {
    const TTest *const tests[] = {
        the_real_trace_gives_the_truth,           only_traces_are_detected,
        each_draw_sees_the_memory_of_its_time,    every_way_to_set_a_constant_arrives,
        predication_skips_what_the_gpu_skipped,   a_shader_from_before_the_trace_is_reported,
        a_torn_packet_in_the_ring_is_reported,    a_page_is_decompressed_only_for_a_draw,
        a_killed_emulator_leaves_its_whole_frames};
    const struct loop_test loops[] = {{a_draw_that_xenia_drops_needs_no_memory, COUNT_OF(UNSEEN)},
                                      {one_lacking_byte_is_an_error, COUNT_OF(LACKING)},
                                      {damage_is_named_with_its_place, COUNT_OF(DAMAGED)},
                                      {every_cut_keeps_whole_frames_and_no_flip_crashes, 16}};
    return harness_run_loops("trace", tests, COUNT_OF(tests), loops, COUNT_OF(loops));
}
