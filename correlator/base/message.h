// Errors, and lines for a terminal.
#ifndef SHIPCAP_BASE_MESSAGE_H
#define SHIPCAP_BASE_MESSAGE_H

#include <stdbool.h>
#include <stdio.h>

// The program's exit status.
enum status { STATUS_DONE = 0, STATUS_UNDECIDED = 1, STATUS_BAD_INPUT = 2 };

// Supplied by the caller, and filled in by the call that returns false or NULL.
struct error {
    enum status status;
    char text[2048]; // "FILE:LINE: cause"
};

void error_set(struct error *error, enum status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Both are false, for `return FAIL(error, ...)`.
#define FAIL(error, ...) (error_set(error, STATUS_BAD_INPUT, __VA_ARGS__), false)
#define REFUSE(error, ...) (error_set(error, STATUS_UNDECIDED, __VA_ARGS__), false)

// Prints one line, and its end. Control characters are spelt out, so users' text stays text.
void say(FILE *out, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define WARN(...) say(stderr, "warning: " __VA_ARGS__)
#define NOTE(...) say(stderr, "note: " __VA_ARGS__)

static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

#endif
