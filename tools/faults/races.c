// For ThreadSanitizer: one thread presses F10 without a pause while another draws, and the hook is destroyed
// at each stage of a burst and of its saving.
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "capture/tests/fake_gpu.h"

enum { ROUNDS = 24, DRAWS = 50, FRAME_US = 200000 };

// Every access is relaxed, so that the host gives the hook's threads no order that would hide a race.
struct host {
    shipcap_hook *hook;
    atomic_uint frames, presses, said[SHIPCAP_MESSAGE_ERROR + 1];
    atomic_bool closing;
};

static unsigned peek(atomic_uint *counter) {
    return atomic_load_explicit(counter, memory_order_relaxed);
}

static void count(atomic_uint *counter) {
    atomic_fetch_add_explicit(counter, 1, memory_order_relaxed);
}

static void count_message(void *user, shipcap_message_kind kind, const char *text) {
    if (strstr(text,
               "the emulator was closed")) // before a burst's first whole frame, there is nothing to save
        return;
    count(&((struct host *)user)->said[kind]);
    if (kind == SHIPCAP_MESSAGE_ERROR)
        fprintf(stderr, "%s\n", text);
}

static uint64_t read_clock(void *user) {
    return (uint64_t)peek(&((struct host *)user)->frames) * FRAME_US;
}

static void *press_keys(void *user) {
    struct host *host = user;
    while (!atomic_load_explicit(&host->closing, memory_order_relaxed)) {
        shipcap_hook_key_down(host->hook);
        shipcap_hook_key_up(host->hook);
        count(&host->presses);
        sched_yield();
    }
    return NULL;
}

static void play_frame(struct host *host, fake_gpu *gpu, const fake_mesh *mesh) {
    unsigned presses = peek(&host->presses);
    for (int i = 0; i < DRAWS; i++)
        fake_gpu_draw(gpu, mesh);
    while (peek(&host->presses) - presses < 2)
        sched_yield();
    count(&host->frames);
    fake_gpu_swap(gpu);
}

static void play(struct host *host, const char *folder, unsigned frames) {
    static const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    host->hook = shipcap_hook_create(&(shipcap_hook_params){.folder = folder,
                                                            .watch_seconds = frames % 2,
                                                            .message = count_message,
                                                            .clock = read_clock,
                                                            .user = host});
    host->closing = false;
    fake_gpu *gpu = fake_gpu_create(host->hook);
    fake_mesh mesh = fake_gpu_upload_mesh(gpu, corners, 3, NULL, 0);
    pthread_t keyboard;
    if (pthread_create(&keyboard, NULL, press_keys, host) != 0)
        abort();
    for (unsigned i = 0; i < frames; i++)
        play_frame(host, gpu, &mesh);
    atomic_store_explicit(&host->closing, true, memory_order_relaxed);
    pthread_join(keyboard, NULL);
    shipcap_hook_destroy(host->hook);
    fake_gpu_destroy(gpu);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: races FOLDER\n", stderr);
        return 2;
    }
    struct host host = {0};
    for (unsigned frames = 0; frames < ROUNDS; frames++)
        play(&host, argv[1], frames);
    unsigned saved = host.said[SHIPCAP_MESSAGE_SAVED], errors = host.said[SHIPCAP_MESSAGE_ERROR];
    printf("%u presses, %u captures saved, %u errors\n", peek(&host.presses), saved, errors);
    return saved && !errors ? EXIT_SUCCESS : EXIT_FAILURE;
}
