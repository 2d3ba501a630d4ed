// Synthetic XPR2 containers and disc images, which share no code with their readers.
#ifndef SHIPCAP_TESTS_STAGE_WRITER_H
#define SHIPCAP_TESTS_STAGE_WRITER_H

#include <stdbool.h>
#include <stdint.h>

#include "correlator/base/pool.h"

struct blob {
    unsigned char *bytes;
    size_t size;
};

struct written_resource {
    const char *name;
    const void *bytes; // NULL for zeros
    size_t size;
    const char *tag; // NULL for XBG7
    size_t offset;   // set by xpr_write: from the container's first byte
};

// Resources start at multiples of 16. The data section, which may be empty, is the last `data_size` bytes.
struct blob xpr_write(struct pool *pool, struct written_resource resources[], size_t count, const void *data,
                      size_t data_size);

struct written_file {
    const char *path; // such as hidden/resource3d/Stage_S01.xpr; an empty folder if it ends in a slash
    struct blob contents;
};

// The partition, from its first byte. Its root directory is sector 33.
struct blob disc_write(struct pool *pool, const struct written_file files[], size_t count);
// Makes a file in which `blob` follows a hole of `offset` bytes.
bool blob_save(struct blob blob, const char *path, uint64_t offset);

#endif
