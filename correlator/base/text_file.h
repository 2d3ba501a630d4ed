// Files that are made for the user to edit, and so are never overwritten.
#ifndef SHIPCAP_BASE_TEXT_FILE_H
#define SHIPCAP_BASE_TEXT_FILE_H

#include "correlator/base/map.h"
#include "correlator/base/platform.h"

// A file's contents, in memory.
struct text_file {
    FILE *stream;
    char *bytes;
    size_t size;
};

// The struct must stay where it is until it is closed. Then its bytes are the pool's.
FILE *text_file_open(struct text_file *file);
void text_file_close(struct pool *pool, struct text_file *file);

// Fails if `path` exists with other contents.
bool text_file_may_write(const struct text_file *file, const char *path, struct error *error);
// Does nothing if `path` exists.
bool text_file_write(const struct text_file *file, const char *path, struct error *error);

// Users' text as a file name that is safe on any system, and that differs, whatever the case, from those in
// `taken`.
const char *file_stem(struct pool *pool, const char *text, struct map *taken);

#endif
