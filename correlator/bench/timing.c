#include "correlator/bench/timing.h"

#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

enum { RUNS = 5, CANNOT_RUN = 127 };

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

struct timing timing_wait(int child, double start) {
    int status;
    struct rusage usage;
    if (wait4(child, &status, 0, &usage) != child)
        return (struct timing){.status = CANNOT_RUN};
    return (struct timing){now() - start, (size_t)usage.ru_maxrss * 1024,
                           WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status)};
}

static struct timing run_once(const char *const arguments[], const char *output) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, output, O_WRONLY | O_CREAT | O_TRUNC, 0644);
    posix_spawn_file_actions_adddup2(&actions, 1, 2);
    pid_t child;
    double start = now();
    int failure = posix_spawnp(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure ? (struct timing){.status = CANNOT_RUN} : timing_wait(child, start);
}

struct timing time_process(const char *const arguments[], const char *output) {
    struct timing best = {.seconds = INFINITY};
    for (int run = 0; run < RUNS && !best.status; run++) {
        struct timing next = run_once(arguments, output);
        best = (struct timing){fmin(best.seconds, next.seconds),
                               next.bytes > best.bytes ? next.bytes : best.bytes, next.status};
    }
    return best;
}

struct timing time_reading(const char *path) {
    struct timing best = {.seconds = INFINITY};
    char block[128 * 1024];
    for (int run = 0; run < RUNS; run++) {
        double start = now();
        int file = open(path, O_RDONLY);
        if (file < 0)
            return (struct timing){.status = 1};
        best.bytes = 0;
        for (ssize_t got; (got = read(file, block, sizeof block)) > 0;)
            best.bytes += (size_t)got;
        close(file);
        best.seconds = fmin(best.seconds, now() - start);
    }
    return best;
}
