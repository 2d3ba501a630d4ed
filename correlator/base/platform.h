// Every call of the correlator that is not standard C. platform.c is the one file to port.
#ifndef SHIPCAP_BASE_PLATFORM_H
#define SHIPCAP_BASE_PLATFORM_H

#include <stdint.h>

#include "correlator/base/message.h"
#include "correlator/base/pool.h"

// A whole file, read-only and paged in on demand. The bytes do not end in NUL.
struct mapping {
    const char *bytes;
    size_t size;
};

// "-" is standard input. That and other pipes are first copied to a temporary file.
bool file_map(const char *path, struct mapping *mapping, struct error *error);
// Part of an ordinary file, which takes address space for that part alone. Fails if the file ends sooner.
bool file_map_range(const char *path, uint64_t offset, size_t size, struct mapping *mapping,
                    struct error *error);
// Of an ordinary file.
bool file_size(const char *path, uint64_t *size, struct error *error);
// Accepts a zeroed mapping.
void file_unmap(struct mapping *mapping);

enum path_kind { PATH_ABSENT, PATH_FILE, PATH_FOLDER };
enum path_kind path_kind(const char *path);
// A file that can be read twice, as a pipe cannot.
bool path_is_regular(const char *path);
// Whether both exist and are one file, by whatever links.
bool path_is_same(const char *a, const char *b);
// `name` as seen from the folder that holds `path`; an absolute name stays as it is.
const char *path_beside(struct pool *pool, const char *path, const char *name);

// Calls `write` on a temporary file beside `path`, flushes it to the disk and renames it, so `path` is
// whole or untouched. An existing file keeps its permissions, and a symbolic link keeps pointing at it.
typedef bool file_writer(FILE *out, void *context, struct error *error);
bool file_replace(const char *path, file_writer *write, void *context, struct error *error);

// Waits until no other shipcap holds the lock for `path`, which need not exist. Leaves no file behind.
struct file_lock {
    int descriptor;
};
bool file_lock(const char *path, struct file_lock *lock, struct error *error);
void file_unlock(struct file_lock *lock);

// The names in a folder, sorted, without those that start with a dot.
bool folder_list(struct pool *pool, const char *path, text_list *names, struct error *error);
// Makes the folder and its parents, if need be.
bool folder_create(const char *path, struct error *error);

// The folder with the ships that come with the program, or NULL. $SHIPCAP_DATA overrides it.
const char *data_folder(struct pool *pool);

// A stream whose bytes, once it is closed, the caller frees. NULL without memory.
FILE *memory_stream(char **bytes, size_t *size);

bool is_terminal(FILE *stream);
// Monotonic.
double clock_seconds(void);

// Zeroed address space, of which the system supplies only the pages that are written.
void *pages_reserve(size_t size);
void pages_release(void *pages, size_t size);

// How many jobs run_parallel runs at once.
size_t core_count(void);
// Calls `job` for each index below `count`, on every core, in rising order of start, and waits for all.
void run_parallel(size_t count, void (*job)(void *context, size_t index), void *context);

#endif
