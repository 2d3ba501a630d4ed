// The text log as a source of draws. log.c finds the records, and log_values.c reads their numbers.
#ifndef SHIPCAP_DRAWS_LOG_H
#define SHIPCAP_DRAWS_LOG_H

#include "capture/text_log.h"
#include "correlator/draws/recording.h"

bool log_detect(const struct mapping *file);
bool log_read(struct recording *recording, size_t source, struct error *error);

// Prints the draws of a recording that is one log, as the hook would have written them.
void log_rewrite(struct recording *recording, FILE *out);
// A failure to write is left in `out`.
void log_print_capture(struct pool *pool, const shipcap_capture *capture, FILE *out);

enum log_key {
    KEY_VBASE,
    KEY_VS,
    KEY_VCOUNT,
    KEY_INDICES,
    KEY_STRIDE,
    KEY_PRIM,
    KEY_SIZE_WORDS,
    KEY_STRIDE_WORDS,
    KEY_FIRST,
    KEY_INCOMPLETE,
    KEY_BASE,
    KEY_COUNT
};
// Sets the values of the known `key=number` pairs in the text. Returns a key whose value is no number, or
// NULL.
const char *log_read_keys(const char *at, const char *end, uint64_t values[KEY_COUNT]);

// A malformed number goes to `fault`, unless that holds an error already, and reads as NaN.
void log_points(const struct source *source, struct excerpt line, struct pool *pool, struct points *points,
                struct error *fault);
bool log_first_point(const struct source *source, struct excerpt line, float point[3], struct error *fault);
// Returns one more than the last of these constants that the line has, less `first`.
size_t log_constants(const struct source *source, struct excerpt line, size_t first, size_t count,
                     float (*out)[4], struct error *fault);
// Half of the last decimal place if the line's numbers have a fixed count of decimals, and otherwise 0.
double log_quantum(const struct source *source, struct excerpt line);

// Sets `fault`, unless it holds an error already, naming the line in which the byte `at` lies.
void log_complain(const struct source *source, const char *at, const char *cause, struct error *fault);

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c) {
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_';
}

static inline const char *skip_blanks(const char *at, const char *end) {
    while (at < end && (*at == ' ' || *at == '\t' || *at == '\r'))
        at++;
    return at;
}

#endif
