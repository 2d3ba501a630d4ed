#include <stdlib.h>
#include <string.h>

#include "capture/format.h"
#include "tools/fuzz/target.h"

// No mutation would get past the checksums.
static void mend_checksums(unsigned char *bytes, size_t size) {
    record_header header;
    for (size_t at = sizeof(file_header); at + sizeof header <= size; at += sizeof header + header.size) {
        memcpy(&header, bytes + at, sizeof header);
        if (header.size <= size - at - sizeof header)
            header.payload_hash = shipcap_hash(bytes + at + sizeof header, header.size);
        header.header_hash = format_header_hash(&header, at);
        memcpy(bytes + at, &header, sizeof header);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    unsigned char *bytes = size ? malloc(size) : NULL;
    if (!bytes)
        return 0;
    mend_checksums(memcpy(bytes, data, size), size);
    shipcap_capture_error error;
    shipcap_capture *capture = shipcap_capture_open(bytes, size, &error);
    if (capture) {
        shipcap_capture_write_log(capture, 0, fuzz_sink());
        fuzz_recording(bytes, size);
    }
    shipcap_capture_close(capture);
    free(bytes);
    return 0;
}
