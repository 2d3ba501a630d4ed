#include "correlator/base/spelling.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { MAX_LISTED = 12, MAX_NUMBER = 400 };

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

// Insertions, deletions, changes and swaps of neighbours (optimal string alignment), whatever the case.
static size_t edit_distance(const char *a, const char *b) {
    size_t rows[3][MAX_NAME + 1], height = least(strlen(a), MAX_NAME), width = least(strlen(b), MAX_NAME);
    for (size_t i = 0; i <= height; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *before = rows[(i + 1) % 3];
        for (size_t j = 0; j <= width; j++) {
            row[j] = i + j;
            if (i && j)
                row[j] =
                    least(least(above[j], row[j - 1]) + 1, above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                row[j] = least(row[j], before[j - 2] + 1);
        }
    }
    return rows[height % 3][width];
}

const char *spelling_list(struct pool *pool, const char *const words[], size_t count) {
    const char *list = "";
    for (size_t i = 0; i < least(count, MAX_LISTED); i++)
        list = pool_format(pool, "%s%s%s", list, i ? ", " : "", words[i]);
    return count > MAX_LISTED ? pool_format(pool, "%s and %zu more", list, count - MAX_LISTED) : list;
}

const char *spelling_hint(struct pool *pool, const char *word, const char *const choices[], size_t count) {
    size_t best = NONE, bound = 2 + strlen(word) / 4;
    for (size_t i = 0; i < count; i++) {
        size_t distance = edit_distance(word, choices[i]);
        if (distance < bound) {
            bound = distance;
            best = i;
        }
    }
    if (best != NONE)
        return pool_format(pool, "; did you mean '%s'?", choices[best]);
    return count ? pool_format(pool, "; expected one of: %s", spelling_list(pool, choices, count)) : "";
}

const char *text_join(struct pool *pool, const text_list *pieces) {
    size_t size = 1;
    for (size_t i = 0; i < pieces->count; i++)
        size += strlen(pieces->items[i]);
    char *text = POOL_NEW(pool, char, size), *end = text;
    for (size_t i = 0; i < pieces->count; i++)
        for (const char *at = pieces->items[i]; *at; at++)
            *end++ = *at;
    return text;
}

static size_t digits_at(const char *text) {
    return strspn(text, "0123456789");
}

// The length of the thousands separator at `text` if three digits follow it, or 0.
static size_t separator_at(const char *text, char punctuation) {
    const char *after = text;
    uint32_t mark = *text ? utf8_next(&after) : 0;
    bool separates = mark == ' ' || mark == '_' || mark == '\'' || mark == 0xA0 || mark == 0x202F ||
                     mark == 0x2009 || mark == 0x2019 || mark == (uint32_t)punctuation;
    return separates && digits_at(after) == 3 ? (size_t)(after - text) : 0;
}

// Reads an unsigned number in the convention that has these two marks.
static bool read_digits(const char *text, char decimal, char thousands, double *number) {
    char clean[MAX_NUMBER + 1], *end = clean;
    size_t lead = digits_at(text);
    bool grouped = lead >= 1 && lead <= 3 && text[0] != '0';
    for (size_t skip; *text; text++) {
        if (grouped && (skip = separator_at(text, thousands)))
            text += skip;
        if (*text == thousands)
            return false;
        grouped = grouped && digits_at(text);
        *end++ = (char)(*text == decimal ? '.' : *text);
    }
    *end = '\0';
    *number = strtod(clean, &end);
    return (digits_at(clean) || clean[0] == '.') && end != clean && !*end && isfinite(*number);
}

const char *spelling_number(const char *text, bool whole, double *number) {
    const char *digits = text;
    uint32_t sign = *text ? utf8_next(&digits) : 0;
    bool negative = sign == '-' || sign == 0x2212 || sign == 0x2013;
    digits = negative || sign == '+' ? digits : text;
    if (strlen(digits) > MAX_NUMBER)
        return "is too long for a number";
    double with_point, with_comma;
    bool point = read_digits(digits, '.', ',', &with_point);
    bool comma = strpbrk(digits, ".,") && read_digits(digits, ',', '.', &with_comma);
    if (!point && !comma)
        return "is not a finite number";
    // 1.234 is YAML's own spelling, so it is in doubt only where a count is due.
    if (point && comma && (whole || strchr(digits, ',')))
        return "is ambiguous: the mark may part thousands or decimals; write 1234 or 1.234, as meant";
    *number = (point ? with_point : with_comma) * (negative ? -1 : 1);
    return whole && *number != floor(*number) ? "is not a whole number" : NULL;
}

uint32_t utf8_next(const char **text) {
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *at = (const unsigned char *)(*text)++;
    if (at[0] < 0x80)
        return at[0];
    if (at[0] < 0xC0 || at[0] > 0xF4)
        return NOT_UTF8;
    int more = 1 + (at[0] >= 0xE0) + (at[0] >= 0xF0);
    uint32_t character = at[0] & (0x3Fu >> more);
    for (int i = 1; i <= more; i++) {
        if ((at[i] & 0xC0) != 0x80)
            return NOT_UTF8;
        character = character << 6 | (at[i] & 0x3Fu);
    }
    if (character < smallest[more] || character > 0x10FFFF || character >> 11 == 0xD800 >> 11)
        return NOT_UTF8;
    *text += more;
    return character;
}

bool is_printable(uint32_t character) {
    return character >= 0x20 && (character < 0x7F || character > 0x9F) && character != 0x2028 &&
           character != 0x2029 && character != 0xFEFF && character != 0xFFFE && character != 0xFFFF &&
           character != NOT_UTF8;
}

const char *name_fault(const char *name) {
    if (!*name)
        return "is empty";
    if (strlen(name) > MAX_NAME)
        return "is longer than 255 bytes";
    while (*name)
        if (!is_printable(utf8_next(&name)))
            return "holds a control character, or is not UTF-8";
    return NULL;
}

const char *name_without_prefix(const char *ship, const char *name) {
    size_t length = strlen(ship);
    return strncmp(name, ship, length) == 0 && name[length] == '_' && name[length + 1] ? name + length + 1
                                                                                       : name;
}

uint64_t text_key(const char *text) {
    return XXH3_64bits(text, strlen(text));
}

uint64_t name_key(const char *ship, const char *name) {
    return text_key(name_without_prefix(ship, name));
}

bool name_has_suffix(const char *name, const char *suffix) {
    size_t length = strlen(name), wanted = strlen(suffix);
    for (size_t i = 1; i <= wanted; i++)
        if (i > length || !same_letter(name[length - i], suffix[wanted - i]))
            return false;
    return true;
}

const char *text_printable(struct pool *pool, const char *text) {
    char *spelt = pool_alloc(pool, strlen(text) + 1, 4), *end = spelt;
    for (const char *next = text; *text;) {
        bool plain = is_printable(utf8_next(&next));
        for (; text < next; text++)
            end += sprintf(end, plain ? "%c" : "\\x%02X", (unsigned char)*text);
    }
    return spelt;
}
