// Fails the hook's calls to the system, one at a time. The linker's --wrap routes them here.
#include "fake_host.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

// Calls until the one that fails; none does while it is 0 or less.
static atomic_int memory_countdown;
static atomic_int disk_countdown;
// Runs on the hook's thread, when it syncs a file.
static void (*_Atomic on_sync)(void);

static bool fails(atomic_int *countdown, int error) {
    if (*countdown <= 0 || --*countdown)
        return false;
    errno = error;
    return true;
}

static bool sync_fails(int descriptor) {
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    void (*action)(void) = atomic_exchange(&on_sync, NULL);
    if (action)
        action();
    return fails(&disk_countdown, ENOSPC);
}

// NOLINTBEGIN: the linker chooses these names
#define WRAP(type, name, parameters, arguments, condition, failure) \
    type __real_##name parameters;                                  \
    type __wrap_##name parameters {                                 \
        return (condition) ? (failure) : __real_##name arguments;   \
    }
#define NO_MEMORY fails(&memory_countdown, ENOMEM)
#define NO_SPACE fails(&disk_countdown, ENOSPC)

WRAP(void *, malloc, (size_t a), (a), NO_MEMORY, NULL)
WRAP(void *, calloc, (size_t a, size_t b), (a, b), NO_MEMORY, NULL)
WRAP(void *, realloc, (void *a, size_t b), (a, b), NO_MEMORY, NULL)
WRAP(void *, mmap, (void *a, size_t b, int c, int d, int e, off_t f), (a, b, c, d, e, f), NO_MEMORY,
     MAP_FAILED)
WRAP(int, mprotect, (void *a, size_t b, int c), (a, b, c), NO_MEMORY, -1)
WRAP(int, pthread_create, (pthread_t * a, const pthread_attr_t *b, void *(*c)(void *), void *d), (a, b, c, d),
     NO_MEMORY, EAGAIN)
WRAP(FILE *, fopen, (const char *a, const char *b), (a, b), NO_SPACE, NULL)
WRAP(size_t, fwrite, (const void *a, size_t b, size_t c, FILE *d), (a, b, c, d), NO_SPACE, 0)
WRAP(int, fsync, (int a), (a), sync_fails(a), -1)
WRAP(int, rename, (const char *a, const char *b), (a, b), NO_SPACE, -1)
// NOLINTEND

// Returns whether the fault came. Check's own calls are wrapped too, so nothing is asserted meanwhile.
static bool capture_with_fault(atomic_int *countdown, int call) {
    *countdown = call;
    host_start((shipcap_hook_params){.max_capture_bytes = 1 << 20}); // so that there is little to warm
    shipcap_hook_flush(host.hook);                                   // so that the calls come in one order
    shipcap_hook_key_down(host.hook);
    shipcap_hook_key_up(host.hook);
    host_play(30, 40);
    shipcap_hook_flush(host.hook);
    return atomic_exchange(countdown, 0) == 0;
}

START_TEST(any_allocation_may_fail) {
    int saved = 0;
    int call = 1;
    for (; capture_with_fault(&memory_countdown, call); call++) {
        bool complained = host.said[SHIPCAP_MESSAGE_ERROR] || host.said[SHIPCAP_MESSAGE_WARNING];
        if (host.said[SHIPCAP_MESSAGE_SAVED]) {
            const shipcap_capture_info *info = host_open(++saved);
            ck_assert_uint_eq(info->draw_count, info->frame_count * 40);
            ck_assert_uint_eq(info->incomplete_draw_count, 0);
            ck_assert_int_eq(complained, info->frame_count < 4);
        } else {
            ck_assert(complained);
        }
        ck_assert_int_eq(host_file_count(), 2 * saved);
        ck_assert(!shipcap_hook_is_recording(host.hook));
    }
    ck_assert_int_gt(call, 20);
    ck_assert_int_gt(saved, 1);
}
END_TEST

START_TEST(any_write_may_find_the_disk_full) {
    int saved = 0;
    int call = 1;
    for (; capture_with_fault(&disk_countdown, call); call++) {
        // The first four calls are the capture's, and the rest its log's.
        bool is_saved = call > 4;
        assert_said(SHIPCAP_MESSAGE_ERROR, 1, is_saved ? ".log: No space left" : ".shipcap: No space left");
        ck_assert_int_eq(host.said[SHIPCAP_MESSAGE_SAVED], is_saved);
        if (is_saved)
            ck_assert_uint_eq(host_open(++saved)->draw_count, 160);
        ck_assert_int_eq(host_file_count(), saved);
    }
    ck_assert_int_gt(call, 8);
}
END_TEST

START_TEST(a_full_disk_stops_watch_mode_but_not_the_key) {
    host_start((shipcap_hook_params){.watch_seconds = 1});
    disk_countdown = 2;
    for (int i = 0; i < 10; i++) {
        host_play(30, 1);
        shipcap_hook_flush(host.hook);
    }
    assert_said(SHIPCAP_MESSAGE_ERROR, 1, "No space left");
    assert_said(SHIPCAP_MESSAGE_WARNING, 1, "Watch mode stopped");
    ck_assert_int_eq(host_file_count(), 0);
    host_capture(1);
    ck_assert_uint_eq(host_open(1)->frame_count, 4);
}
END_TEST

static void take_the_first_name(void) {
    host_write("xenia_ship_capture_0001.shipcap", "another emulator's");
}

START_TEST(a_file_that_appears_meanwhile_is_not_overwritten) {
    on_sync = take_the_first_name;
    host_start((shipcap_hook_params){0});
    host_capture(1);
    ck_assert_str_eq(host_read("xenia_ship_capture_0001.shipcap", NULL), "another emulator's");
    ck_assert_uint_eq(host_open(2)->frame_count, 4);
    ck_assert_int_eq(host_file_count(), 3);
}
END_TEST

static pthread_mutex_t disk = PTHREAD_MUTEX_INITIALIZER;

static void wait_for_the_disk(void) {
    pthread_mutex_lock(&disk);
    pthread_mutex_unlock(&disk);
}

START_TEST(the_game_goes_on_while_the_disk_stalls) {
    pthread_mutex_lock(&disk);
    on_sync = wait_for_the_disk;
    host_start((shipcap_hook_params){0});
    for (int press = 0; press < 8; press++) {
        shipcap_hook_trigger(host.hook);
        host_play(30, 1);
    }
    ck_assert_int_eq(host.said[SHIPCAP_MESSAGE_SAVED], 0);
    pthread_mutex_unlock(&disk);
    shipcap_hook_flush(host.hook);
    ck_assert_int_eq(host.said[SHIPCAP_MESSAGE_SAVED], 4);
    host_play(30, 1); // the fifth press has waited for room
    host_stop();
    ck_assert_int_eq(host.said[SHIPCAP_MESSAGE_SAVED], 5);
    assert_said(SHIPCAP_MESSAGE_WARNING, 3, "already");
}
END_TEST

START_TEST(memory_that_runs_out_in_a_frame_keeps_the_frames_before) {
    host_start((shipcap_hook_params){0});
    shipcap_hook_flush(host.hook);
    shipcap_hook_trigger(host.hook);
    host_play(10, 1);
    // More than the memory that the hook holds ready.
    host.gpu->memory_used = 64 << 20;
    host.triangle.vertex_count = 2000000;
    host.gpu->microcode[9] |= 1u << 30; // fetch by r0.y, so that all of it is stored
    fake_gpu_bind(host.gpu, &host.triangle);
    memory_countdown = 2; // the new shader's scratch memory comes first
    fake_gpu_submit(host.gpu);
    shipcap_hook_flush(host.hook);
    assert_said(SHIPCAP_MESSAGE_WARNING, 1, "after 1 of 4 frames: memory ran out");
    ck_assert_int_eq(host_open(1)->ending, SHIPCAP_ENDING_NO_MEMORY);
}
END_TEST

TCase *fault_tests(void) {
    TCase *tests = host_case("faults");
    tcase_add_test(tests, any_allocation_may_fail);
    tcase_add_test(tests, memory_that_runs_out_in_a_frame_keeps_the_frames_before);
    tcase_add_test(tests, any_write_may_find_the_disk_full);
    tcase_add_test(tests, a_full_disk_stops_watch_mode_but_not_the_key);
    tcase_add_test(tests, a_file_that_appears_meanwhile_is_not_overwritten);
    tcase_add_test(tests, the_game_goes_on_while_the_disk_stalls);
    return tests;
}
