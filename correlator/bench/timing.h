// Times are wall-clock seconds, the best of several runs.
#ifndef SHIPCAP_BENCH_TIMING_H
#define SHIPCAP_BENCH_TIMING_H

#include <stddef.h>

struct timing {
    double seconds;
    size_t
        bytes;  // of a process: its peak resident memory, with the pages of mapped files; of a file: its size
    int status; // 0, or how the first run that failed ended: 128 + N after signal N
};

// `arguments` starts with the program's path, and ends in NULL. Both output streams go to the file `output`.
struct timing time_process(const char *const arguments[], const char *output);
struct timing time_reading(const char *path);

// Waits for a child process, and measures it from `start`.
struct timing timing_wait(int child, double start);

#endif
