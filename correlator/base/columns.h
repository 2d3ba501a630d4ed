// Text in aligned columns, for people.
#ifndef SHIPCAP_BASE_COLUMNS_H
#define SHIPCAP_BASE_COLUMNS_H

#include <stdio.h>

#include "correlator/base/affine.h"
#include "correlator/base/pool.h"

struct columns {
    struct pool *pool;
    const char *alignment; // a letter for each column: l or r
    text_list cells;       // row by row
};

#define COLUMNS_ADD(columns, ...) \
    LIST_ADD((columns).pool, (columns).cells, pool_format((columns).pool, __VA_ARGS__))

// Adds cells that are separated by '|', as a heading is.
void columns_add_row(struct columns *columns, const char *cells);
// One text for each row, with no line end.
text_list columns_lay_out(const struct columns *columns);
void columns_print(const struct columns *columns, FILE *out);

// With this many decimals, and never as -0.
const char *format_fixed(struct pool *pool, double value, int decimals);

const char *format_vector(struct pool *pool, vec3 vector, int decimals);

#endif
