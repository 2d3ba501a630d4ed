#include "correlator/base/columns.h"

#include <string.h>

#include "correlator/base/message.h"

// In characters of UTF-8, which is the width on a terminal for all but the wide scripts.
static size_t width_of(const char *text) {
    size_t width = 0;
    for (; *text; text++)
        width += (*text & 0xC0) != 0x80;
    return width;
}

void columns_add_row(struct columns *columns, const char *cells) {
    for (size_t length;; cells += length + 1) {
        length = strcspn(cells, "|");
        COLUMNS_ADD(*columns, "%.*s", (int)length, cells);
        if (!cells[length])
            return;
    }
}

text_list columns_lay_out(const struct columns *columns) {
    size_t count = strlen(columns->alignment), *widths = POOL_NEW(columns->pool, size_t, count);
    for (size_t i = 0; i < columns->cells.count; i++)
        if (width_of(columns->cells.items[i]) > widths[i % count])
            widths[i % count] = width_of(columns->cells.items[i]);
    text_list rows = {0};
    for (size_t first = 0; first + count <= columns->cells.count; first += count) {
        char *row = pool_format(columns->pool, "%s", "");
        for (size_t c = 0; c < count; c++) {
            const char *cell = columns->cells.items[first + c];
            int room = (int)(widths[c] - width_of(cell)), before = columns->alignment[c] == 'r' ? room : 0;
            char *longer =
                pool_format(columns->pool, "%s%*s%s%*s", row, before, "", cell, room - before + 2, "");
            pool_release(row);
            row = longer;
        }
        for (size_t length = strlen(row); length && row[length - 1] == ' ';)
            row[--length] = '\0';
        LIST_ADD(columns->pool, rows, row);
    }
    return rows;
}

void columns_print(const struct columns *columns, FILE *out) {
    text_list rows = columns_lay_out(columns);
    for (size_t i = 0; i < rows.count; i++)
        say(out, "%s", rows.items[i]);
}

const char *format_fixed(struct pool *pool, double value, int decimals) {
    const char *text = pool_format(pool, "%.*f", decimals, value);
    return text + (*text == '-' && !text[strspn(text, "-0.")]);
}

const char *format_vector(struct pool *pool, vec3 vector, int decimals) {
    return pool_format(pool, "(%s, %s, %s)", format_fixed(pool, vector.v[0], decimals),
                       format_fixed(pool, vector.v[1], decimals), format_fixed(pool, vector.v[2], decimals));
}
