// The interface between an emulator (the host) and the capture hook.
//
// Threads: shipcap_hook_is_recording, _draw and _swap belong to the thread that runs the command
// processor. The key functions, _trigger and _flush may be called from any thread.
#ifndef SHIPCAP_HOOK_H
#define SHIPCAP_HOOK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// The hook reads registers below this number only. Xenia's register file is larger.
#define SHIPCAP_REGISTER_COUNT 0x4928

typedef struct shipcap_hook shipcap_hook;

typedef enum shipcap_message_kind {
    SHIPCAP_MESSAGE_STARTED, // a press was taken
    SHIPCAP_MESSAGE_SAVED,   // the capture of a press is flushed to disk
    SHIPCAP_MESSAGE_WATCHED, // a capture of watch mode is flushed to disk; for the log, not the screen
    SHIPCAP_MESSAGE_WARNING, // a press was ignored, a capture ended early, or watch mode stopped
    SHIPCAP_MESSAGE_ERROR,   // a capture or its text log could not be made
} shipcap_message_kind;

// Called from any thread that calls the hook, and from the hook's own, possibly at the same time. It must
// not call the hook. `text` is one line of UTF-8 with no line end, valid until the call returns.
typedef void shipcap_message_fn(void *user, shipcap_message_kind kind, const char *text);

// A monotonic time in microseconds. Called from any thread that calls the hook.
typedef uint64_t shipcap_clock_fn(void *user);

// The host's address of `size` bytes of guest physical memory, or NULL unless every one can be read. The
// hook asks only for non-empty ranges within the 512 MiB, and is done with one before it asks for the next.
typedef const void *shipcap_memory_fn(void *user, uint32_t address, uint32_t size);

// Zero means the default, in every field.
typedef struct shipcap_hook_params {
    const char *folder;          // UTF-8, copied; created when first needed; default: the working directory
    uint32_t burst_frames;       // frames for one press; default 4, at most 256
    uint32_t burst_ms;           // from the first frame of a burst to the last; default 500
    uint32_t watch_seconds;      // watch mode takes a frame this often; default: off
    uint64_t watch_budget;       // bytes of captures in the folder at which watch mode stops; default 1 GiB
    uint32_t max_frame_draws;    // default 250,000
    uint64_t max_capture_bytes;  // default 1 GiB
    shipcap_message_fn *message; // default: standard error
    shipcap_clock_fn *clock;     // default: the system's monotonic clock
    void *user;                  // passed to `message` and `clock`
} shipcap_hook_params;

typedef enum shipcap_microcode_order {
    SHIPCAP_MICROCODE_HOST_ORDER,  // as Xenia's Shader::ucode_dwords() has it
    SHIPCAP_MICROCODE_GUEST_ORDER, // big-endian, as it lies in guest memory
} shipcap_microcode_order;

// What the host has at a draw. Nothing in it is kept after the call.
typedef struct shipcap_host_draw {
    // In host order, with this draw's VGT_DRAW_INITIATOR, VGT_DMA_BASE and VGT_DMA_SIZE already written.
    const uint32_t *registers;
    const void *microcode;  // of the vertex shader; NULL if none is bound
    size_t microcode_words; // of 32 bits
    shipcap_microcode_order microcode_order;
    shipcap_memory_fn *memory;
    void *memory_user;
} shipcap_host_draw;

// `params` may be NULL. Never returns NULL, so that a host needs no checks: if there is no memory or no
// thread to be had, it sends a message and returns a hook that does nothing.
shipcap_hook *shipcap_hook_create(const shipcap_hook_params *params);

// Saves the whole frames of a capture in progress, and waits for the files. No other call may be running
// or follow. Accepts NULL.
void shipcap_hook_destroy(shipcap_hook *hook);

// Pass on every key-down event, auto-repeat included: only the first after a key-up is a press. Call _key_up
// when the key is released, and when the window loses the focus, since the release then goes elsewhere.
void shipcap_hook_key_down(shipcap_hook *hook);
void shipcap_hook_key_up(shipcap_hook *hook);

// One press, from a source that does not repeat. Recording starts at the next swap.
void shipcap_hook_trigger(shipcap_hook *hook);

// All that a draw costs while idle: `if (shipcap_hook_is_recording(hook)) { ...; shipcap_hook_draw(...); }`
static inline bool shipcap_hook_is_recording(const shipcap_hook *hook) {
    return *(const bool *)(const void *)hook; // the hook's first member
}

// Call for every draw packet, resolves included. Does nothing unless the hook is recording.
void shipcap_hook_draw(shipcap_hook *hook, const shipcap_host_draw *draw);

// Call for every swap, recording or not: the hook counts them to number the frames.
void shipcap_hook_swap(shipcap_hook *hook);

// Waits until every finished capture is on disk and announced, and memory is ready for the next. A burst in
// progress goes on.
void shipcap_hook_flush(shipcap_hook *hook);

#ifdef __cplusplus
}
#endif

#endif
