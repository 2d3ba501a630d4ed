#include "fake_host.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

START_TEST(idle_records_and_writes_nothing) {
    host_start((shipcap_hook_params){0});
    host_play(100, 3);
    ck_assert(!shipcap_hook_is_recording(host.hook));
    host_stop();
    ck_assert_int_eq(host_file_count(), 0);
}
END_TEST

START_TEST(a_press_takes_four_whole_frames_over_half_a_second) {
    host_start((shipcap_hook_params){0});
    host_play(10, 3);
    fake_gpu_draw(host.gpu, &host.triangle);
    shipcap_hook_key_down(host.hook); // in the middle of frame 10
    host_play(40, 3);
    shipcap_hook_flush(host.hook);
    assert_said(SHIPCAP_MESSAGE_SAVED, 1, "/xenia_ship_capture_0001.shipcap (4 frames, 12 draws)");
    ck_assert_int_eq(host_file_count(), 2);

    ck_assert_int_eq(host_open(1)->ending, SHIPCAP_ENDING_COMPLETE);
    const uint64_t numbers[] = {11, 20, 28, 36}; // the first swaps 0, 167, 333 and 500 ms on, at 50 Hz
    for (size_t i = 0; i < 4; i++) {
        const shipcap_capture_frame *frame = shipcap_capture_get_frame(host.capture, i);
        ck_assert_uint_eq(frame->number, numbers[i]);
        ck_assert_uint_eq(frame->time_us, numbers[i] * FRAME_US);
        ck_assert_uint_eq(frame->draw_count, 3);
        shipcap_capture_draw draw = shipcap_capture_get_draw(host.capture, frame->first_draw);
        float c0[4];
        shipcap_capture_constants(&draw, 0, 1, c0);
        ck_assert(c0[0] == (float)numbers[i] && c0[1] == 0);
    }
    char *dump = log_text(host.capture, 0);
    ck_assert_int_eq(strcmp(host_read("xenia_ship_capture_0001.log", NULL), dump), 0);
    free(dump);
}
END_TEST

// The repeats come promptly, or five seconds apart from a stalled UI thread.
START_TEST(a_held_key_is_one_press) {
    host_start((shipcap_hook_params){.burst_frames = 1});
    for (int repeat = 0; repeat < 20; repeat++) {
        shipcap_hook_key_down(host.hook);
        host_play(_i ? 250 : 2, 1);
    }
    ck_assert_int_eq(host.said[SHIPCAP_MESSAGE_STARTED], 1);

    // After a stall, a real release and the next press arrive at the same time.
    shipcap_hook_key_up(host.hook);
    shipcap_hook_key_down(host.hook);
    host_play(2, 1);
    shipcap_hook_flush(host.hook);
    assert_said(SHIPCAP_MESSAGE_SAVED, 2, "0002.shipcap (1 frame, 1 draw)");
    ck_assert_int_eq(host.said[SHIPCAP_MESSAGE_WARNING], 0);
}
END_TEST

START_TEST(a_press_during_a_burst_is_answered_and_ignored) {
    host_start((shipcap_hook_params){0});
    shipcap_hook_trigger(host.hook);
    host_play(5, 1);
    host_capture(1);
    host_play(60, 1);
    host_stop();
    assert_said(SHIPCAP_MESSAGE_WARNING, 1, "already");
    ck_assert_int_eq(host_file_count(), 2);
}
END_TEST

static const char *const old_files[] = {"xenia_ship_capture_0041.shipcap", "xenia_ship_capture_0041.log",
                                        "xenia_ship_capture_0041.shipcap.part"};

START_TEST(numbers_go_on_from_the_highest_in_the_folder) {
    host_start((shipcap_hook_params){0});
    host_capture(1);
    host_write(old_files[_i], "kept");
    host_start((shipcap_hook_params){0});
    host_capture(2);
    ck_assert_uint_eq(host_open(1)->draw_count, 4);
    ck_assert_uint_eq(host_open(42)->draw_count, 8);
    ck_assert_str_eq(host_read(old_files[_i], NULL), "kept");
}
END_TEST

START_TEST(the_draw_limit_keeps_the_frames_before_it) {
    host_start((shipcap_hook_params){.max_frame_draws = 5});
    shipcap_hook_trigger(host.hook);
    host_play(2, 5);
    host_play(30, 6);
    shipcap_hook_flush(host.hook);
    assert_said(SHIPCAP_MESSAGE_WARNING, 1, "after 1 of 4 frames: a frame had too many draws");
    ck_assert_int_eq(host_open(1)->ending, SHIPCAP_ENDING_DRAW_LIMIT);
    ck_assert_uint_eq(host_open(1)->draw_count, 5);

    host_capture(6);
    assert_said(SHIPCAP_MESSAGE_ERROR, 1, "Capture lost: a frame had too many draws");
    host_capture(5);
    ck_assert_uint_eq(host_open(2)->frame_count, 4);
}
END_TEST

START_TEST(the_size_limit_is_exact) {
    host_start((shipcap_hook_params){0});
    host_capture(3);
    uint64_t size = host_open(1)->file_bytes;
    host_start((shipcap_hook_params){.max_capture_bytes = size});
    host_capture(3);
    ck_assert_uint_eq(host_open(2)->frame_count, 4);
    host_start((shipcap_hook_params){.max_capture_bytes = size - 1});
    host_capture(3);
    assert_said(SHIPCAP_MESSAGE_WARNING, 1, "after 3 of 4 frames: the capture reached its size limit");
    ck_assert_uint_eq(host_open(3)->frame_count, 3);
}
END_TEST

START_TEST(the_default_limits_allow_80000_draws_in_a_frame) {
    host_start((shipcap_hook_params){.burst_frames = 1});
    shipcap_hook_trigger(host.hook);
    host_play(2, 80000);
    shipcap_hook_flush(host.hook);
    ck_assert_uint_eq(host_open(1)->draw_count, 80000);
}
END_TEST

START_TEST(closing_during_a_burst_saves_its_whole_frames) {
    host_start((shipcap_hook_params){0});
    shipcap_hook_trigger(host.hook);
    host_play(10, 2);
    ck_assert(shipcap_hook_is_recording(host.hook));
    fake_gpu_draw(host.gpu, &host.triangle);
    host_stop();
    ck_assert_int_eq(host_open(1)->ending, SHIPCAP_ENDING_SHUTDOWN);
    ck_assert_uint_eq(host_open(1)->draw_count, 2);
}
END_TEST

static void watch_for(int frames, int draws) {
    for (int i = 0; i < frames; i++) {
        host_play(1, draws);
        shipcap_hook_flush(host.hook);
    }
}

START_TEST(watch_mode_takes_a_frame_every_so_often) {
    host_start((shipcap_hook_params){.watch_seconds = 2});
    watch_for(150, 0);
    ck_assert_int_eq(host_file_count(), 0);
    watch_for(200, 2);
    assert_said(SHIPCAP_MESSAGE_WATCHED, 2, "0002.shipcap (1 frame, 2 draws)");
    host_open(2);
    ck_assert_uint_eq(shipcap_capture_get_frame(host.capture, 0)->time_us, 6000000);
}
END_TEST

START_TEST(watch_mode_keeps_to_its_budget_across_runs) {
    host_start((shipcap_hook_params){.watch_seconds = 1});
    watch_for(60, 2);
    size_t log_size;
    host_read("xenia_ship_capture_0001.log", &log_size);
    uint64_t one = host_open(1)->file_bytes + log_size;

    host_start((shipcap_hook_params){.watch_seconds = 1, .watch_budget = 4 * one - 1});
    watch_for(500, 2);
    assert_said(SHIPCAP_MESSAGE_WARNING, 1, "Watch mode stopped");
    ck_assert_int_eq(host_file_count(), 6);
    host_capture(2); // the key still works
    ck_assert_uint_eq(host_open(4)->frame_count, 4);
}
END_TEST

START_TEST(an_unusable_folder_is_named) {
    host_start((shipcap_hook_params){0});
    host_capture(1);
    char folder[256];
    (void)snprintf(folder, sizeof folder, "%s/xenia_ship_capture_0001.log/a\nb", host.folder);
    host_start((shipcap_hook_params){.folder = folder});
    host_capture(1);
    assert_said(SHIPCAP_MESSAGE_ERROR, 1, ".log/a?b: Not a directory");
    ck_assert_int_eq(host.said[SHIPCAP_MESSAGE_SAVED], 0);
}
END_TEST

static void *press_often(void *done) {
    for (int i = 0; i < 20; i++) {
        shipcap_hook_key_down(host.hook);
        shipcap_hook_key_up(host.hook);
        shipcap_hook_trigger(host.hook);
        shipcap_hook_flush(host.hook);
    }
    *(atomic_bool *)done = true;
    return NULL;
}

START_TEST(every_press_from_another_thread_is_saved) {
    host_start((shipcap_hook_params){.burst_frames = 1});
    atomic_bool done = false;
    pthread_t keyboard;
    ck_assert_int_eq(pthread_create(&keyboard, NULL, press_often, &done), 0);
    while (!done)
        host_play(1, 2);
    pthread_join(keyboard, NULL);
    watch_for(4, 2);
    ck_assert_int_gt(host.said[SHIPCAP_MESSAGE_STARTED], 0);
    ck_assert_int_eq(host.said[SHIPCAP_MESSAGE_SAVED], host.said[SHIPCAP_MESSAGE_STARTED]);
}
END_TEST

TCase *hook_tests(void) {
    TCase *tests = host_case("hook");
    tcase_add_test(tests, idle_records_and_writes_nothing);
    tcase_add_test(tests, a_press_takes_four_whole_frames_over_half_a_second);
    tcase_add_loop_test(tests, a_held_key_is_one_press, 0, 2);
    tcase_add_test(tests, a_press_during_a_burst_is_answered_and_ignored);
    tcase_add_loop_test(tests, numbers_go_on_from_the_highest_in_the_folder, 0, COUNT_OF(old_files));
    tcase_add_test(tests, the_draw_limit_keeps_the_frames_before_it);
    tcase_add_test(tests, the_size_limit_is_exact);
    tcase_add_test(tests, the_default_limits_allow_80000_draws_in_a_frame);
    tcase_add_test(tests, closing_during_a_burst_saves_its_whole_frames);
    tcase_add_test(tests, watch_mode_takes_a_frame_every_so_often);
    tcase_add_test(tests, watch_mode_keeps_to_its_budget_across_runs);
    tcase_add_test(tests, an_unusable_folder_is_named);
    tcase_add_test(tests, every_press_from_another_thread_is_saved);
    return tests;
}
