// A line on the terminal for work that turns out to be long. Nothing is shown in a pipe or a file.
#ifndef SHIPCAP_BASE_PROGRESS_H
#define SHIPCAP_BASE_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>

struct progress {
    const char *task;
    double quiet_until;
    bool wanted;
};

struct progress progress_start(const char *task);
// From any thread.
void progress_show(const struct progress *progress, size_t done, size_t total);
void progress_finish(const struct progress *progress);

#endif
