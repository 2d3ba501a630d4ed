#include "support.h"

#include "capture/number_text.h"
#include "capture/text_log.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// The build makes this locale, so that the system need not have it.
static void use_decimal_comma(void) {
    const char *build = getenv("SHIPCAP_BUILD");
    char text[4096];
    (void)snprintf(text, sizeof text, "%s/capture/locale", build ? build : "build");
    setenv("LOCPATH", text, 1);
    ck_assert_ptr_nonnull(setlocale(LC_NUMERIC, "de_DE"));
    (void)snprintf(text, sizeof text, "%.1f", 1.5);
    ck_assert_str_eq(text, "1,5");
}

START_TEST(the_log_has_the_documented_form_in_any_locale) {
    fake_gpu_set_constants(scene.gpu, 0, 2,
                           (const float[]){1.5f, -0.1f, 1e-7f, 1234567, NAN, -INFINITY, 3e20f, 100});
    fake_gpu_submit(scene.gpu);
    scene_open();
    char expected[2048];
    int length =
        snprintf(expected, sizeof expected,
                 "FRAME 0\n"
                 "DRAW vbase=0x00001000 stride=6 vcount=3 indices=3 prim=4 vs=0x%016llX\n"
                 "  pos: (-20.0000,153.1539,45.9997) (1.0000,2.0000,3.0000) (-0.5000,0.0000,1000.0000)\n"
                 "  vsconst base=0: c0=(1.5,-0.1,1e-07,1234567) c1=(nan,-inf,3e+20,100)",
                 (unsigned long long)scene_draw(0).shader->hash);
    for (int i = 2; i < 48; i++)
        length += sprintf(expected + length, " c%d=(0,0,0,0)%s", i, i == 47 ? "\n" : "");
    if (_i)
        use_decimal_comma();
    char *text = log_text(scene.capture, 0);
    ck_assert_ptr_nonnull(setlocale(LC_NUMERIC, "C"));
    ck_assert_str_eq(text, expected);
    ck_assert_uint_eq(shipcap_log_size(scene.capture, 0), strlen(expected));
    free(text);
}
END_TEST

START_TEST(the_log_has_64_positions_and_marks_what_is_missing) {
    float positions[100 * 3] = {[63 * 3] = 63, [64 * 3] = 64};
    fake_mesh mesh = fake_gpu_upload_mesh(scene.gpu, positions, 100, NULL, 0);
    fake_gpu_draw(scene.gpu, &mesh);
    fake_gpu_swap(scene.gpu);
    scene.gpu->registers[REG_FETCH_95] = 0;
    fake_gpu_submit(scene.gpu);
    scene_open();
    char *text = log_text(scene.capture, SHIPCAP_ALL_FRAMES);
    ck_assert_ptr_nonnull(strstr(text, " (63.0000,0.0000,0.0000)\n"));
    ck_assert_ptr_nonnull(strstr(text, "\nFRAME 1\nDRAW vbase=0x00000000 stride=0 vcount=0 indices=100 "));
    ck_assert_ptr_nonnull(strstr(text, " incomplete=4\n  vsconst "));
    free(text);
}
END_TEST

START_TEST(a_failed_write_is_reported) {
    fake_gpu_submit(scene.gpu);
    scene_open();
    char room[100];
    FILE *file = fmemopen(room, sizeof room, "w");
    ck_assert_int_eq(setvbuf(file, NULL, _IONBF, 0), 0);
    ck_assert(!shipcap_capture_write_log(scene.capture, SHIPCAP_ALL_FRAMES, file));
    (void)fclose(file);
}
END_TEST

// ck_assert is too slow for a million values.
static bool agrees_with_libc(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    char text[SHIPCAP_NUMBER_TEXT_MAX + 1];
    char expected[64];
    *shipcap_put_float(text, value) = '\0';
    float back = strtof(text, NULL);
    if (isnan(value) ? !isnan(back) : back != value || !signbit(back) != !signbit(value))
        return false;
    if (!(fabsf(value) < 1e14f))
        return true;
    *shipcap_put_fixed(text, value) = '\0';
    (void)snprintf(expected, sizeof expected, "%.4f", value);
    return strcmp(text, expected) == 0;
}

START_TEST(floats_read_back_and_positions_match_printf) {
    for (uint64_t bits = 0; bits <= UINT32_MAX; bits += 9973)
        if (!agrees_with_libc((uint32_t)bits))
            ck_abort_msg("%08X", (unsigned)bits);
    // Powers of two and their neighbours, the ends of the range among them, and ties at the fourth decimal.
    for (uint32_t i = 0; i < 512; i++)
        ck_assert(agrees_with_libc(i << 23) && agrees_with_libc((i << 23) - 1) &&
                  agrees_with_libc((i << 23) + 1) && agrees_with_libc(i << 23 | 1 << 22));
}
END_TEST

TCase *text_tests(void) {
    TCase *tests = scene_case("text");
    tcase_add_loop_test(tests, the_log_has_the_documented_form_in_any_locale, 0, 2);
    tcase_add_test(tests, the_log_has_64_positions_and_marks_what_is_missing);
    tcase_add_test(tests, a_failed_write_is_reported);
    tcase_add_test(tests, floats_read_back_and_positions_match_printf);
    return tests;
}
