#include "tools/title/blob.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void title_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("shipcap-title: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(2);
}

void *title_resize(void *memory, size_t size) {
    void *resized = realloc(memory, size);
    if (!resized)
        title_fail("out of memory");
    return resized;
}

static uint8_t *extend(Blob *blob, size_t size) {
    if (!blob->bytes || blob->size + size > blob->capacity) {
        blob->capacity = 2 * (blob->size + size) + 64;
        blob->bytes = title_resize(blob->bytes, blob->capacity);
    }
    blob->size += size;
    return blob->bytes + blob->size - size;
}

void blob_append(Blob *blob, const void *bytes, size_t size) {
    memcpy(extend(blob, size), bytes, size);
}

void blob_append_blob(Blob *blob, const Blob *other) {
    if (other->bytes)
        blob_append(blob, other->bytes, other->size);
}

void blob_pad(Blob *blob, size_t size) {
    if (size < blob->size)
        title_fail("%zu bytes do not fit in a space of %zu", blob->size, size);
    size_t gap = size - blob->size;
    memset(extend(blob, gap), 0, gap);
}

void blob_align(Blob *blob, size_t alignment) {
    blob_pad(blob, (blob->size + alignment - 1) / alignment * alignment);
}

void blob_word(Blob *blob, uint32_t word) {
    uint8_t big[] = {(uint8_t)(word >> 24), (uint8_t)(word >> 16), (uint8_t)(word >> 8), (uint8_t)word};
    blob_append(blob, big, sizeof big);
}

void blob_words(Blob *blob, const uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        blob_word(blob, words[i]);
}

uint32_t blob_word_at(const Blob *blob, size_t offset) {
    const uint8_t *big = blob->bytes + offset;
    return (uint32_t)big[0] << 24 | (uint32_t)big[1] << 16 | (uint32_t)big[2] << 8 | big[3];
}

uint32_t float_bits(double value) {
    float single = (float)value;
    uint32_t bits;
    memcpy(&bits, &single, sizeof bits);
    return bits;
}
