// All that the hook needs of the operating system. Paths are UTF-8.
#ifndef SHIPCAP_PLATFORM_H
#define SHIPCAP_PLATFORM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { SHIPCAP_PATH_MAX = 4096 }; // bytes, with the terminator

uint64_t shipcap_monotonic_us(void);
bool shipcap_cpu_has_avx2(void);

// Address space that gets its memory as it is needed, so that a growing capture is never copied.
typedef struct shipcap_region {
    unsigned char *bytes;
    size_t reserved;
    size_t committed;
    void *mapping;
} shipcap_region;

// Reserves less than `size` if address space is short.
bool shipcap_region_reserve(shipcap_region *region, uint64_t size);
// Makes the first `size` bytes usable.
bool shipcap_region_commit(shipcap_region *region, uint64_t size);
// Accepts a region that is zeroed, or could not be reserved.
void shipcap_region_release(shipcap_region *region);

// A lock, a condition and at most one thread.
typedef struct shipcap_monitor shipcap_monitor;

shipcap_monitor *shipcap_monitor_create(void);
bool shipcap_monitor_start(shipcap_monitor *monitor, void (*run)(void *), void *argument);
// Waits for the thread to end. Accepts NULL.
void shipcap_monitor_destroy(shipcap_monitor *monitor);
void shipcap_monitor_lock(shipcap_monitor *monitor);
void shipcap_monitor_unlock(shipcap_monitor *monitor);
void shipcap_monitor_wait(shipcap_monitor *monitor);
void shipcap_monitor_wake_all(shipcap_monitor *monitor);

// The rest return 0 or an errno value, which is EEXIST if a name is taken.

// Makes one folder, whose parent exists.
int shipcap_folder_make(const char *path);
typedef void shipcap_folder_visitor(void *user, const char *name, uint64_t size);
// Visits the entries whose names start with `prefix`.
int shipcap_folder_list(const char *path, const char *prefix, shipcap_folder_visitor *visit, void *user);

int shipcap_file_create(const char *path, FILE **file);
// Returns once the bytes are on the disk.
int shipcap_file_sync(FILE *file);
// Never replaces a file.
int shipcap_file_rename(const char *from, const char *to, const char *folder);
void shipcap_file_remove(const char *path);

#endif
