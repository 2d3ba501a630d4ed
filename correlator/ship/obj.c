#include "correlator/ship/obj.h"

#include <string.h>

// Assimp reads the digits before the point, and an exponent, into 64 bits.
enum { MAX_DIGITS = 18, MAX_LINE = 1000 };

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
    return at == end || obj_is_blank(*at) || *at == '#' ? at : NULL;
}

// What follows the position is a colour, or a weight that only curves use.
static bool take_vertex(struct pool *pool, struct obj_line line, struct obj_lines *lines) {
    if (line.end - line.at > MAX_LINE)
        return false;
    lines->text = pool_grow(pool, lines->text, &lines->capacity, lines->size + MAX_LINE + 16, 1);
    char *out = lines->text + lines->size;
    for (int i = 0; i < 3; i++)
        if (!obj_next_word(&line) || !(line.at = copy_number(line.at, line.end, &out)))
            return false;
    *out++ = '\n';
    lines->size = (size_t)(out - lines->text);
    lines->vertex_count++;
    return true;
}

bool obj_open(const char *path, struct obj_text *text, struct error *error) {
    *text = (struct obj_text){.path = path};
    if (!file_map(path, &text->file, error))
        return false;
    text->offset = text->file.size >= 3 && memcmp(text->file.bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    text->line_end = text->file.size && memchr(text->file.bytes, '\n', text->file.size) ? '\n' : '\r';
    return true;
}

bool obj_next_line(struct obj_text *text, struct obj_line *line) {
    if (text->offset >= text->file.size)
        return false;
    const char *at = text->file.bytes + text->offset;
    const char *stop = memchr(at, text->line_end, text->file.size - text->offset);
    *line = (struct obj_line){at, stop ? stop : text->file.bytes + text->file.size};
    text->offset += (size_t)(line->end - at) + 1;
    text->line++;
    while (line->end > at && line->end[-1] == '\r')
        line->end--;
    obj_next_word(line);
    return true;
}

bool obj_take_lines(struct pool *pool, const char *path, struct obj_lines *lines, struct error *error) {
    struct obj_text text;
    size_t before = lines->vertex_count;
    bool ok = obj_open(path, &text, error);
    for (struct obj_line line; ok && obj_next_line(&text, &line);) {
        const char *start = line.at;
        if (obj_take_keyword(&line, "v") && !take_vertex(pool, line, lines))
            ok = FAIL(error, "%s:%zu: a vertex needs three finite numbers, but the line is '%.*s'", path,
                      text.line, (int)(line.end - start < 80 ? line.end - start : 80), start);
    }
    file_unmap(&text.file);
    return ok && (lines->vertex_count > before ||
                  FAIL(error, "%s: has no vertices ('v' lines, in ASCII or UTF-8)", path));
}

// The format needs a face, which here is the first point.
const char *obj_as_off(struct pool *pool, const struct obj_lines *lines) {
    return pool_format(pool, "OFF\n%zu 1 0\n%.*s1 0\n", lines->vertex_count, (int)lines->size, lines->text);
}
