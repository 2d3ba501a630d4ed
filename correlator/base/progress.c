#include "correlator/base/progress.h"

#include "correlator/base/platform.h"

static bool is_due(const struct progress *progress) {
    return progress->wanted && clock_seconds() > progress->quiet_until;
}

struct progress progress_start(const char *task) {
    return (struct progress){task, clock_seconds() + 0.25, is_terminal(stderr)};
}

void progress_show(const struct progress *progress, size_t done, size_t total) {
    if (done && 100 * done / total != 100 * (done - 1) / total && is_due(progress))
        fprintf(stderr, "\r%s: %zu%%\x1B[K", progress->task, 100 * done / total);
}

void progress_finish(const struct progress *progress) {
    if (is_due(progress))
        fputs("\r\x1B[K", stderr);
}
