// Walks and forges records by docs/capture-format.md alone, so that the page is tested too.
#include "support.h"

#include "capture/hash.h"

#include <stdlib.h>
#include <string.h>

enum { FILE_HEADER = 16, RECORD_HEADER = 24, DRAW = 6, FRAME = 7 };

static void record_two_frames(void) {
    fake_gpu_submit(scene.gpu);
    fake_gpu_swap(scene.gpu);
    fake_gpu_set_shader(scene.gpu, 6, 4);
    fake_gpu_submit(scene.gpu);
    fake_gpu_submit(scene.gpu);
    scene_open();
}

static uint32_t word_at(const unsigned char *bytes, size_t offset) {
    uint32_t word;
    memcpy(&word, bytes + offset, sizeof word);
    return word;
}

static size_t record_end(const unsigned char *bytes, size_t record) {
    return record + RECORD_HEADER + word_at(bytes, record + 4);
}

static size_t find_record(uint32_t type, size_t from) {
    while (word_at(scene.bytes, from) != type)
        from = record_end(scene.bytes, from);
    return from;
}

// Exactly sized, so that sanitizers see any read past the end.
static unsigned char *copy_of(size_t size) {
    return memcpy(malloc(size ? size : 1), scene.bytes, size);
}

static void reseal(unsigned char *bytes, size_t size) {
    for (uint64_t at = FILE_HEADER; at < size; at = record_end(bytes, at)) {
        uint64_t words[3] = {0, shipcap_hash(bytes + at + RECORD_HEADER, word_at(bytes, at + 4)), at};
        memcpy(words, bytes + at, 8);
        words[2] = shipcap_hash(words, sizeof words);
        memcpy(bytes + at, words, sizeof words);
    }
}

START_TEST(a_file_cut_at_any_length_yields_its_whole_frames) {
    record_two_frames();
    size_t first_end = record_end(scene.bytes, find_record(FRAME, FILE_HEADER));
    size_t second_end = record_end(scene.bytes, find_record(FRAME, first_end));
    ck_assert(!shipcap_capture_get_info(scene.capture)->cut_off);
    for (size_t size = 0; size < scene.size; size++) {
        unsigned char *bytes = copy_of(size);
        shipcap_capture_error error;
        shipcap_capture *capture = shipcap_capture_open(bytes, size, &error);
        if (size < first_end) {
            ck_assert_int_eq(error.fault,
                             size < 8 ? SHIPCAP_CAPTURE_NOT_A_CAPTURE : SHIPCAP_CAPTURE_NO_WHOLE_FRAME);
        } else {
            ck_assert_ptr_nonnull(capture);
            const shipcap_capture_info *info = shipcap_capture_get_info(capture);
            ck_assert(info->cut_off);
            ck_assert_uint_eq(info->frame_count, size < second_end ? 1 : 2);
            ck_assert_uint_eq(info->shader_count, size < second_end ? 1 : 2);
            ck_assert_uint_eq(info->draw_count, size < second_end ? 1 : 3);
        }
        shipcap_capture_close(capture);
        free(bytes);
    }
}
END_TEST

START_TEST(any_flipped_bit_is_found_at_its_record) {
    record_two_frames();
    unsigned char *bytes = copy_of(scene.size);
    size_t record = FILE_HEADER;
    for (size_t bit = 0; bit < scene.size * 8; bit++) {
        size_t at = bit / 8;
        if (at == record_end(scene.bytes, record))
            record = at;
        shipcap_capture_error error;
        bytes[at] ^= (unsigned char)(1 << bit % 8);
        ck_assert_ptr_null(shipcap_capture_open(bytes, scene.size, &error));
        bytes[at] = scene.bytes[at];
        ck_assert_int_eq(error.fault, at < 8 ? SHIPCAP_CAPTURE_NOT_A_CAPTURE : SHIPCAP_CAPTURE_DAMAGED);
        ck_assert_uint_eq(error.offset, at < FILE_HEADER ? at / 8 * 8 : record);
    }
    free(bytes);
}
END_TEST

START_TEST(errors_name_the_place_and_the_cause) {
    record_two_frames();
    unsigned char *bytes = realloc(copy_of(scene.size), scene.size + 1);
    shipcap_capture_error error;
    bytes[scene.size] = 0;
    ck_assert_ptr_null(shipcap_capture_open(bytes, scene.size + 1, &error));
    ck_assert_uint_eq(error.offset, scene.size);
    bytes[FILE_HEADER + RECORD_HEADER] ^= 1;
    ck_assert_ptr_null(shipcap_capture_open(bytes, scene.size, &error));
    ck_assert_str_eq(error.message, "byte 16: damaged: a record's contents fail their checksum");
    memcpy(bytes + 8, (const uint32_t[]){2, ~2u}, 8);
    ck_assert_ptr_null(shipcap_capture_open(bytes, scene.size, &error));
    ck_assert_int_eq(error.fault, SHIPCAP_CAPTURE_UNKNOWN_VERSION);
    ck_assert_str_eq(error.message, "byte 8: format version 2; this shipcap reads version 1");
    free(bytes);
}
END_TEST

START_TEST(an_unknown_record_is_skipped) {
    record_two_frames();
    enum { EXTRA = RECORD_HEADER + 3 }; // which also misaligns all that follows
    size_t at = find_record(DRAW, FILE_HEADER);
    unsigned char *bytes = calloc(1, scene.size + EXTRA);
    memcpy(bytes, scene.bytes, at);
    memcpy(bytes + at, (const uint32_t[]){77, 3}, 8);
    memcpy(bytes + at + EXTRA, scene.bytes + at, scene.size - at);
    reseal(bytes, scene.size + EXTRA);
    shipcap_capture_error error;
    shipcap_capture *capture = shipcap_capture_open(bytes, scene.size + EXTRA, &error);
    ck_assert_msg(capture, "%s", error.message);
    ck_assert_uint_eq(shipcap_capture_get_info(capture)->unknown_record_count, 1);
    char *texts[] = {log_text(capture, SHIPCAP_ALL_FRAMES), log_text(scene.capture, SHIPCAP_ALL_FRAMES)};
    ck_assert_int_eq(strcmp(texts[0], texts[1]), 0);
    free(texts[0]);
    free(texts[1]);
    shipcap_capture_close(capture);
    free(bytes);
}
END_TEST

static const struct {
    uint32_t type, offset, value;
} forgeries[] = {
    {DRAW, 0, 1},     // the shader, which comes later
    {DRAW, 12, 4},    // no indices, yet a buffer of them
    {DRAW, 20, 2},    // fewer indices than are stored
    {DRAW, 40, ~0u},  // the indices
    {DRAW, 44, 9},    // the state
    {DRAW, 48, 9},    // the flow constants
    {DRAW, 112, 9},   // the last block of constants
    {DRAW, 116, 2},   // more buffers than the record has
    {DRAW, 132, 4},   // the vertices run past their buffer
    {DRAW, 136, ~0u}, // no vertices, yet no flag
    {FRAME, 16, 2},   // the count of draws
};

START_TEST(a_wrong_record_with_right_checksums_is_refused) {
    record_two_frames();
    size_t at = find_record(forgeries[_i].type, FILE_HEADER);
    unsigned char *bytes = copy_of(scene.size);
    memcpy(bytes + at + RECORD_HEADER + forgeries[_i].offset, &forgeries[_i].value, 4);
    reseal(bytes, scene.size);
    shipcap_capture_error error;
    ck_assert_ptr_null(shipcap_capture_open(bytes, scene.size, &error));
    ck_assert_int_eq(error.fault, SHIPCAP_CAPTURE_DAMAGED);
    ck_assert_uint_eq(error.offset, at);
    ck_assert_ptr_null(strstr(error.message, "checksum"));
    free(bytes);
}
END_TEST

TCase *damage_tests(void) {
    TCase *tests = scene_case("damage");
    tcase_add_test(tests, a_file_cut_at_any_length_yields_its_whole_frames);
    tcase_add_test(tests, any_flipped_bit_is_found_at_its_record);
    tcase_add_test(tests, errors_name_the_place_and_the_cause);
    tcase_add_test(tests, an_unknown_record_is_skipped);
    tcase_add_loop_test(tests, a_wrong_record_with_right_checksums_is_refused, 0, COUNT_OF(forgeries));
    return tests;
}
