#include <stdlib.h>
#include <string.h>

#include "correlator/draws/log.h"

void log_complain(const struct source *source, const char *at, const char *cause, struct error *fault) {
    if (fault->status != STATUS_DONE)
        return;
    size_t line = 1;
    for (const char *p = source->file.bytes; (p = memchr(p, '\n', (size_t)(at - p))); p++)
        line++;
    const char *end = source->file.bytes + source->file.size;
    int shown = 0;
    while (shown < 48 && at + shown < end && at[shown] != '\n' && at[shown] != '\r')
        shown++;
    error_set(fault, STATUS_BAD_INPUT, "%s:%zu: %s: \"%.*s\"", source->path, line, cause, shown, at);
}

static const char *read_integer(const char *at, const char *end, bool hexadecimal, uint64_t *value) {
    if (end - at > 2 && at[0] == '0' && (at[1] | 0x20) == 'x') {
        hexadecimal = true;
        at += 2;
    }
    const char *start = at;
    uint64_t number = 0;
    for (; at < end; at++) {
        char lower = (char)(*at | 0x20);
        if (!is_digit(*at) && !(hexadecimal && lower >= 'a' && lower <= 'f'))
            break;
        number = number * (hexadecimal ? 16 : 10) + (uint64_t)(is_digit(*at) ? *at - '0' : lower - 'a' + 10);
    }
    *value = number;
    return at > start && (at == end || !is_letter(*at)) ? at : NULL;
}

static enum log_key key_named(const char *name, size_t length) {
    static const char names[KEY_COUNT][13] = {"vbase",  "vs",         "vcount",     "indices",
                                              "stride", "prim",       "size_words", "stride_words",
                                              "first",  "incomplete", "base"};
    for (enum log_key key = 0; key < KEY_COUNT && length < sizeof names[0]; key++)
        if (names[key][0] == *name && !names[key][length] && !memcmp(name, names[key], length))
            return key;
    return KEY_COUNT;
}

const char *log_read_keys(const char *at, const char *end, uint64_t values[KEY_COUNT]) {
    while (at < end) {
        const char *name = at;
        while (at < end && (is_letter(*at) || is_digit(*at)))
            at++;
        if (at == name) {
            at++;
            continue;
        }
        enum log_key key = key_named(name, (size_t)(at - name));
        at = skip_blanks(at, end);
        if (key == KEY_COUNT || at == end || *at != '=')
            continue;
        const char *after = read_integer(skip_blanks(at + 1, end), end, key <= KEY_VS, &values[key]);
        if (!after && key <= KEY_INDICES) // nothing depends on the others
            return name;
        at = after ? after : at;
    }
    if (!values[KEY_VCOUNT] && values[KEY_STRIDE_WORDS])
        values[KEY_VCOUNT] = values[KEY_SIZE_WORDS] / values[KEY_STRIDE_WORDS];
    return NULL;
}

// Whatever is not a plain decimal: exponents, nan and inf, MSVC's -nan(ind), and its older 1.#INF
// and 1.#QNAN.
static const char *read_rare_number(const char *at, const char *end, float *value) {
    char text[96], *stop;
    size_t length = (size_t)(end - at) < sizeof text - 1 ? (size_t)(end - at) : sizeof text - 1;
    memcpy(text, at, length);
    text[length] = '\0';
    *value = strtof(text, &stop);
    if (stop > text && *stop == '#') {
        *value = stop[1] == 'I' && stop[2] == 'N' && stop[3] == 'F' ? *value * INFINITY : NAN;
        stop += strcspn(stop, ",) \t");
    }
    return stop > text ? at + (stop - text) : NULL;
}

// strtof would take most of a run's time. Up to 15 digits over a power of ten are exact in a double.
static const char *read_number(const char *at, const char *end, float *value) {
    static const double powers[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    bool negative = at < end && *at == '-';
    const char *p = at + negative, *point = NULL;
    uint64_t digits = 0;
    for (; p < end; p++) {
        if (is_digit(*p))
            digits = digits * 10 + (uint64_t)(*p - '0');
        else if (*p == '.' && !point)
            point = p;
        else
            break;
    }
    ptrdiff_t count = p - at - negative - (point != NULL);
    if (count < 1 || count > 15 || p == end || (*p != ',' && *p != ')'))
        return read_rare_number(at, end, value);
    double magnitude = (double)(int64_t)digits / powers[point ? p - point - 1 : 0];
    *value = (float)(negative ? -magnitude : magnitude);
    return p;
}

// `at` is the opening bracket. Returns what follows the closing one, or NULL.
static const char *read_tuple(const struct source *source, const char *at, const char *end, int count,
                              float *values, struct error *fault) {
    const char *p = at + 1;
    for (int i = 0; p && i < count; i++) {
        p = read_number(skip_blanks(p, end), end, &values[i]);
        p = p ? skip_blanks(p, end) : NULL;
        p = p && p < end && *p == (i + 1 < count ? ',' : ')') ? p + 1 : NULL;
    }
    if (!p) {
        for (int i = 0; i < count; i++)
            values[i] = NAN;
        log_complain(source, at,
                     count == 3 ? "a position is three numbers with decimal points, as (x,y,z)"
                                : "a constant is four numbers with decimal points, as c0=(x,y,z,w)",
                     fault);
    }
    return p;
}

static const char *next_tuple(const char *at, const char *end) {
    return at ? memchr(at, '(', (size_t)(end - at)) : NULL;
}

void log_points(const struct source *source, struct excerpt line, struct pool *pool, struct points *points,
                struct error *fault) {
    const char *at = source->file.bytes + line.start, *end = at + line.length;
    while ((at = next_tuple(at, end))) {
        LIST_RESERVE(pool, *points, points->count + 1);
        at = read_tuple(source, at, end, 3, points->items[points->count++], fault);
    }
}

bool log_first_point(const struct source *source, struct excerpt line, float point[3], struct error *fault) {
    const char *at = source->file.bytes + line.start, *end = at + line.length;
    while ((at = next_tuple(at, end))) {
        at = read_tuple(source, at, end, 3, point, fault);
        if (isfinite(point[0] + point[1] + point[2]))
            return true;
    }
    return false;
}

// The N of "cN=" before a bracket, or NONE.
static size_t register_before(const char *start, const char *bracket) {
    const char *at = bracket;
    while (at > start && (at[-1] == '=' || at[-1] == ' ' || at[-1] == '\t'))
        at--;
    size_t number = 0, place = 1;
    for (; at > start && is_digit(at[-1]) && place <= 1000; at--, place *= 10)
        number += place * (size_t)(at[-1] - '0');
    return place > 1 && at > start && at[-1] == 'c' ? number : NONE;
}

size_t log_constants(const struct source *source, struct excerpt line, size_t first, size_t count,
                     float (*out)[4], struct error *fault) {
    for (size_t i = 0; i < count; i++)
        out[i][0] = out[i][1] = out[i][2] = out[i][3] = NAN;
    const char *start = source->file.bytes + line.start, *end = start + line.length, *at = start;
    size_t extent = 0;
    for (size_t left = count; left && (at = next_tuple(at, end));) {
        size_t number = register_before(start, at);
        if (number >= first && number < first + count) {
            at = read_tuple(source, at, end, 4, out[number - first], fault);
            extent = number - first >= extent ? number - first + 1 : extent;
            left--;
        } else {
            at++;
        }
    }
    return extent;
}

double log_quantum(const struct source *source, struct excerpt line) {
    const char *at = source->file.bytes + line.start, *end = at + line.length;
    ptrdiff_t decimals = 0;
    bool padded = false; // %g never ends in a zero
    while ((at = memchr(at, '.', (size_t)(end - at)))) {
        const char *digits = ++at;
        while (at < end && is_digit(*at))
            at++;
        if (at < end && *at == '#')
            continue;
        if ((decimals && at - digits != decimals) || (at < end && (*at == 'e' || *at == 'E')))
            return 0;
        decimals = at - digits;
        padded |= at[-1] == '0';
    }
    return padded ? 0.5 * pow(10, (double)-decimals) : 0;
}
