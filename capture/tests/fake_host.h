// An emulator for tests of the hook: a fake GPU, a clock that the test moves, and a folder of its own.
#ifndef SHIPCAP_FAKE_HOST_H
#define SHIPCAP_FAKE_HOST_H

#include "support.h"

#include <stdatomic.h>

enum { FRAME_US = 20000, MESSAGE_KINDS = SHIPCAP_MESSAGE_ERROR + 1 };

typedef struct fake_host {
    char root[64];
    char folder[128]; // inside the root, and not made in advance
    shipcap_hook *hook;
    fake_gpu *gpu;
    fake_mesh triangle;
    _Atomic uint64_t now_us;
    atomic_int said[MESSAGE_KINDS];
    char last[MESSAGE_KINDS][512];
    atomic_int saved_too_early; // announcements that came before their files
    char *file;                 // the last that was read
    shipcap_capture *capture;
} fake_host;

extern fake_host host;

TCase *host_case(const char *name);
// Fills in the folder, if there is none, the clock and the messages. Any earlier hook is stopped.
void host_start(shipcap_hook_params params);
void host_stop(void);
// Each frame has `draws` draws, with the frame's number in c0.x and the draw's in c0.y, and ends in a swap.
void host_play(int frames, int draws);
// Presses the key, plays for longer than a burst, and waits for the files.
void host_capture(int draws);

int host_file_count(void);
// The results are valid until the next call of either.
const char *host_read(const char *name, size_t *size);
const shipcap_capture_info *host_open(int number);
void host_write(const char *name, const char *text);

#define assert_said(kind, count, part)                                                    \
    do {                                                                                  \
        ck_assert_int_eq(host.said[kind], count);                                         \
        ck_assert_msg(strstr(host.last[kind], part), "message was: %s", host.last[kind]); \
    } while (0)

#endif
