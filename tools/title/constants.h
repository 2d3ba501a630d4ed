// A run of float constants.
#ifndef SHIPCAP_TITLE_CONSTANTS_H
#define SHIPCAP_TITLE_CONSTANTS_H

#include "tools/title/blob.h"
#include "tools/title/matrix.h"

enum { MAX_CONSTANTS = 16 };

// The registers after these keep what an earlier draw left in them.
typedef struct {
    double values[MAX_CONSTANTS][4];
    size_t count;
} Constants;

void constants_add(Constants *constants, Vector xyz, double w);
void constants_add_rows(Constants *constants, Matrix matrix, size_t rows);
// As big-endian floats.
void constants_write(Blob *blob, const Constants *constants);

#endif
