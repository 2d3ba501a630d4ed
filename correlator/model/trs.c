#include "correlator/model/trs.h"

enum { JACOBI_SWEEPS = 12 };

struct trs trs_from_affine(const affine *map) {
    struct trs trs = {.translation = affine_translation(map)};
    double r[3][3];
    for (int column = 0; column < 3; column++) {
        trs.scale.v[column] =
            vec3_length(affine_column(map, column)) * (column == 0 && affine_is_mirror(map) ? -1 : 1);
        for (int row = 0; row < 3; row++)
            r[row][column] = map->m[row][column] / trs.scale.v[column];
    }
    // Each row is the quaternion times one of its elements; the largest is the most exact (Shepperd, 1978).
    const double rows[4][4] = {
        {1 + r[0][0] - r[1][1] - r[2][2], r[0][1] + r[1][0], r[0][2] + r[2][0], r[2][1] - r[1][2]},
        {r[0][1] + r[1][0], 1 - r[0][0] + r[1][1] - r[2][2], r[1][2] + r[2][1], r[0][2] - r[2][0]},
        {r[0][2] + r[2][0], r[1][2] + r[2][1], 1 - r[0][0] - r[1][1] + r[2][2], r[1][0] - r[0][1]},
        {r[2][1] - r[1][2], r[0][2] - r[2][0], r[1][0] - r[0][1], 1 + r[0][0] + r[1][1] + r[2][2]}};
    int best = 0;
    for (int i = 1; i < 4; i++)
        best = rows[i][i] > rows[best][best] ? i : best;
    double length = hypot(hypot(rows[best][0], rows[best][1]), hypot(rows[best][2], rows[best][3]));
    for (int i = 0; i < 4; i++)
        trs.rotation[i] = rows[best][i] / length;
    return trs;
}

// One-sided Jacobi (Hestenes, 1958): turns pairs of columns until all are at right angles.
void affine_split_skew(const affine *map, affine *outer, affine *inner) {
    *outer = *map;
    for (int step = 0; step < 3 * JACOBI_SWEEPS; step++) {
        int i = step % 3, j = (step + 1) % 3;
        vec3 a = affine_column(outer, i), b = affine_column(outer, j);
        if (vec3_dot(a, b) == 0)
            continue;
        double angle = atan(2 * vec3_dot(a, b) / (vec3_dot(a, a) - vec3_dot(b, b))) / 2;
        affine turn = AFFINE_IDENTITY;
        turn.m[i][i] = turn.m[j][j] = cos(angle);
        turn.m[j][i] = sin(angle);
        turn.m[i][j] = -sin(angle);
        *outer = affine_multiply(outer, &turn);
    }
    *inner = affine_relative(outer, map);
}
