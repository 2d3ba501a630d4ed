#include "tools/fuzz/target.h"

#include <stdlib.h>
#include <unistd.h>

#include "correlator/discover/body.h"
#include "correlator/draws/log.h"

const char *fuzz_file(const void *data, size_t size) {
    static FILE *file;
    static char path[32];
    if (!file && !(file = tmpfile()))
        abort();
    snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(file));
    if (ftruncate(fileno(file), (off_t)size) != 0 || pwrite(fileno(file), data, size, 0) != (ssize_t)size)
        abort();
    return path;
}

FILE *fuzz_sink(void) {
    static FILE *sink;
    if (!sink && !(sink = fopen("/dev/null", "w")))
        abort();
    return sink;
}

void fuzz_recording(const void *data, size_t size) {
    struct recording recording;
    struct error error;
    const char *path = fuzz_file(data, size);
    if (recording_open(&recording, &path, 1, &error)) {
        if (recording.sources.items[0].capture)
            shipcap_capture_write_log(recording.sources.items[0].capture, 0, fuzz_sink());
        else
            log_rewrite(&recording, fuzz_sink());
        struct census census = {.pool = recording.pool, .recording = &recording};
        census_take(&census, NULL);
        body_list bodies = bodies_measure(&census, &(struct correlate_options){0}, NULL);
        for (size_t i = 0; i < bodies.count; i++)
            placement_write_yaml(fuzz_sink(), &bodies.items[i].placement);
    }
    recording_close(&recording);
}
