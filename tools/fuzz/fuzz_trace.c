#include "correlator/trace/trace.h"
#include "tools/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    // Straight from libFuzzer's buffer, past whose end ASan sees a read, as it does not in a mapped file.
    struct mapping file = {.bytes = (const char *)data, .size = size};
    struct error error;
    shipcap_recorder *recorder = trace_detect(&file) ? trace_replay("trace", &file, &error) : NULL;
    if (recorder) {
        const void *capture = shipcap_recorder_finish(recorder, &size);
        fuzz_recording(capture, size);
    }
    shipcap_recorder_destroy(recorder);
    return 0;
}
