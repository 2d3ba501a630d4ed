// What the fuzz targets share. Each takes its input as far through the product as it will go.
#ifndef SHIPCAP_FUZZ_TARGET_H
#define SHIPCAP_FUZZ_TARGET_H

#include <stdint.h>
#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// A path at which the bytes can be read, until the next call.
const char *fuzz_file(const void *data, size_t size);
// Discards what is written.
FILE *fuzz_sink(void);
// Opens the bytes as a capture of any form, dumps it, and discovers and places its bodies.
void fuzz_recording(const void *data, size_t size);

#endif
