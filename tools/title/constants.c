#include "tools/title/constants.h"

#include <string.h>

void constants_add(Constants *constants, Vector xyz, double w) {
    if (constants->count == MAX_CONSTANTS)
        title_fail("a run has more than %d constants", MAX_CONSTANTS);
    memcpy(constants->values[constants->count++], (double[]){xyz.x, xyz.y, xyz.z, w},
           sizeof constants->values[0]);
}

void constants_add_rows(Constants *constants, Matrix matrix, size_t rows) {
    for (size_t i = 0; i < rows; i++)
        constants_add(constants, (Vector){matrix.m[i][0], matrix.m[i][1], matrix.m[i][2]}, matrix.m[i][3]);
}

void constants_write(Blob *blob, const Constants *constants) {
    for (size_t i = 0; i < 4 * constants->count; i++)
        blob_word(blob, float_bits(constants->values[i / 4][i % 4]));
}
