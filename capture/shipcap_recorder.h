// Turns draws into the bytes of a capture, in memory, with no thread and no file. One thread at a time.
#ifndef SHIPCAP_RECORDER_H
#define SHIPCAP_RECORDER_H

#include "shipcap_capture.h"
#include "shipcap_hook.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct shipcap_recorder shipcap_recorder;

// Zero means the default, as in shipcap_hook_params.
typedef struct shipcap_recorder_params {
    uint32_t max_frame_draws;
    uint64_t max_capture_bytes;
} shipcap_recorder_params;

// `params` may be NULL. Returns NULL if there is no memory.
shipcap_recorder *shipcap_recorder_create(const shipcap_recorder_params *params);

// Accepts NULL.
void shipcap_recorder_destroy(shipcap_recorder *recorder);

// Has the system supply the first `size` bytes of the capture's memory now, so that recording need not wait
// for page faults. It does what it can, and is only ever a matter of speed.
void shipcap_recorder_warm(shipcap_recorder *recorder, size_t size);

// These two return false once a limit is reached or memory runs out. The frame in progress is then lost,
// the earlier ones are kept, and shipcap_recorder_ending says why.
bool shipcap_recorder_draw(shipcap_recorder *recorder, const shipcap_host_draw *draw);
// Makes a frame of the draws since the last one. See shipcap_capture_frame for the arguments.
bool shipcap_recorder_end_frame(shipcap_recorder *recorder, uint64_t number, uint64_t time_us);

// Ends the recording early for the caller's own reason, unless it has ended already.
void shipcap_recorder_stop(shipcap_recorder *recorder, shipcap_capture_ending ending);

shipcap_capture_ending shipcap_recorder_ending(const shipcap_recorder *recorder);
size_t shipcap_recorder_frame_count(const shipcap_recorder *recorder);

// The capture of the whole frames, which the recorder owns. It cannot fail. Record nothing after it.
const void *shipcap_recorder_finish(shipcap_recorder *recorder, size_t *size);

#ifdef __cplusplus
}
#endif

#endif
