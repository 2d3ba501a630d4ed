#include "correlator/ship/obj.h"

#include <string.h>

#include "correlator/base/platform.h"

// Assimp reads the digits before the point, and an exponent, into 64 bits.
enum { MAX_DIGITS = 18, MAX_LINE = 1000 };

static bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

static const char *skip_blanks(const char *at, const char *end) {
    while (at < end && is_blank(*at))
        at++;
    return at;
}

static const char *skip_digits(const char *at, const char *end) {
    while (at < end && *at >= '0' && *at <= '9')
        at++;
    return at;
}

static const char *skip_sign(const char *at, const char *end) {
    return at + (at < end && (*at == '-' || *at == '+'));
}

// Copies one number and returns its end, or NULL. A decimal comma, as some locales print, is Assimp's too.
static const char *copy_number(const char *start, const char *end, char **out) {
    const char *whole = skip_sign(start, end), *point = skip_digits(whole, end), *at = point;
    if (at < end && (*at == '.' || *at == ','))
        at = skip_digits(at + 1, end);
    const char *stop = at == point + 1 ? point : at;
    if (stop == whole || point - whole > MAX_DIGITS)
        return NULL;
    *(*out)++ = ' ';
    *(*out)++ = *start == '-' ? '-' : '+'; // Assimp does not count a number that starts with its point
    *out = (char *)memcpy(*out, whole, (size_t)(stop - whole)) + (stop - whole);
    if (at < end && (*at == 'e' || *at == 'E')) {
        const char *mark = at, *power = skip_sign(at + 1, end);
        at = skip_digits(power, end);
        if (at == power || at - power > MAX_DIGITS)
            return NULL;
        *out = (char *)memcpy(*out, mark, (size_t)(at - mark)) + (at - mark);
    }
    return at == end || is_blank(*at) || *at == '#' ? at : NULL;
}

// What follows the position is a colour, or a weight that only curves use.
static bool take_vertex(struct pool *pool, const char *at, const char *end, struct obj_lines *lines) {
    end = end - at > MAX_LINE ? at : end;
    lines->text = pool_grow(pool, lines->text, &lines->capacity, lines->size + MAX_LINE + 16, 1);
    char *out = lines->text + lines->size;
    if (lines->faces)
        *out++ = 'v';
    for (int i = 0; i < 3; i++)
        if ((at = skip_blanks(at, end)) == end || !(at = copy_number(at, end, &out)))
            return false;
    *out++ = '\n';
    lines->size = (size_t)(out - lines->text);
    lines->vertex_count++;
    return true;
}

// Keeps each corner's position index. Returns whether the face goes on in the next line.
static bool take_face(struct pool *pool, const char *at, const char *end, struct obj_lines *lines) {
    lines->text = pool_grow(pool, lines->text, &lines->capacity, lines->size + (size_t)(end - at) + 1, 1);
    bool continued = at < end && end[-1] == '\\', skipping = false;
    for (; at < end - continued && *at != '#'; at++) {
        skipping = *at == '/' || (skipping && !is_blank(*at));
        if (!skipping)
            lines->text[lines->size++] = *at;
    }
    lines->text[lines->size++] = continued ? ' ' : '\n';
    return continued;
}

static bool starts_with(const char *at, const char *end, char letter) {
    return end - at >= 2 && at[0] == letter && is_blank(at[1]);
}

static bool take_lines(struct pool *pool, const char *path, const struct mapping *file,
                       struct obj_lines *lines, struct error *error) {
    const char *at = file->bytes, *end = at + file->size;
    if (file->size >= 3 && memcmp(at, "\xEF\xBB\xBF", 3) == 0)
        at += 3;
    int line_end = memchr(at, '\n', (size_t)(end - at)) ? '\n' : '\r';
    size_t before = lines->vertex_count;
    bool continued = false;
    for (size_t line = 1; at < end; line++) {
        const char *stop = memchr(at, line_end, (size_t)(end - at)), *next = stop ? stop + 1 : end;
        stop = stop ? stop : end;
        while (stop > at && stop[-1] == '\r')
            stop--;
        at = skip_blanks(at, stop);
        if (lines->faces && (continued || starts_with(at, stop, 'f')))
            continued = take_face(pool, at, stop, lines);
        else if (starts_with(at, stop, 'v') && !take_vertex(pool, at + 1, stop, lines))
            return FAIL(error, "%s:%zu: a vertex needs three finite numbers, but the line is '%.*s'", path,
                        line, (int)(stop - at < 80 ? stop - at : 80), at);
        at = next;
    }
    return lines->vertex_count > before ||
           FAIL(error, "%s: has no vertices ('v' lines, in ASCII or UTF-8)", path);
}

bool obj_take_lines(struct pool *pool, const char *path, struct obj_lines *lines, struct error *error) {
    struct mapping file;
    bool ok = file_map(path, &file, error) && take_lines(pool, path, &file, lines, error);
    file_unmap(&file);
    return ok;
}

// The format needs a face, which here is the first point.
const char *obj_as_off(struct pool *pool, const struct obj_lines *lines) {
    return pool_format(pool, "OFF\n%zu 1 0\n%.*s1 0\n", lines->vertex_count, (int)lines->size, lines->text);
}
