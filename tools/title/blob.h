// Growing byte strings in the guest's byte order.
#ifndef SHIPCAP_TITLE_BLOB_H
#define SHIPCAP_TITLE_BLOB_H

#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// A zeroed blob is empty. Release `bytes` with free().
typedef struct {
    uint8_t *bytes;
    size_t size, capacity;
} Blob;

// Prints the message and exits with status 2.
_Noreturn void title_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
// realloc, which fails the program when memory runs out.
void *title_resize(void *memory, size_t size);

void blob_append(Blob *blob, const void *bytes, size_t size);
void blob_append_blob(Blob *blob, const Blob *other);
// Appends zeros until the blob has `size` bytes.
void blob_pad(Blob *blob, size_t size);
void blob_align(Blob *blob, size_t alignment);

// Words are big-endian.
void blob_word(Blob *blob, uint32_t word);
void blob_words(Blob *blob, const uint32_t *words, size_t count);
uint32_t blob_word_at(const Blob *blob, size_t offset);
uint32_t float_bits(double value);

#define WORDS(...) (const uint32_t[]){__VA_ARGS__}, COUNT_OF(((const uint32_t[]){__VA_ARGS__}))

#endif
