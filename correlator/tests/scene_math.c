#include "correlator/tests/scene_math.h"

#include <math.h>

mat4 mat4_identity(void) {
    return mat4_scale(1, 1, 1);
}

mat4 mat4_scale(double x, double y, double z) {
    return (mat4){{{x, 0, 0, 0}, {0, y, 0, 0}, {0, 0, z, 0}, {0, 0, 0, 1}}};
}

mat4 mat4_move(double x, double y, double z) {
    return (mat4){{{1, 0, 0, x}, {0, 1, 0, y}, {0, 0, 1, z}, {0, 0, 0, 1}}};
}

// Takes the axis `from` towards the axis `to`.
static mat4 rotation(int from, int to, double angle) {
    mat4 out = mat4_identity();
    out.m[from][from] = out.m[to][to] = cos(angle);
    out.m[to][from] = sin(angle);
    out.m[from][to] = -sin(angle);
    return out;
}

mat4 mat4_turn(double ry, double rx, double rz) {
    return MAT4_MUL(rotation(2, 0, ry), rotation(1, 2, rx), rotation(0, 1, rz));
}

mat4 mat4_product(const mat4 *factors, size_t count) {
    mat4 out = factors[0];
    for (size_t f = 1; f < count; f++) {
        mat4 left = out;
        out = (mat4){0};
        for (int i = 0; i < 16; i++)
            for (int k = 0; k < 4; k++)
                out.m[i / 4][i % 4] += left.m[i / 4][k] * factors[f].m[k][i % 4];
    }
    return out;
}

static double cofactor(const mat4 *a, int row, int column) {
    const double *p = a->m[(row + 1) % 3], *q = a->m[(row + 2) % 3];
    return p[(column + 1) % 3] * q[(column + 2) % 3] - p[(column + 2) % 3] * q[(column + 1) % 3];
}

double mat4_determinant(mat4 a) {
    return a.m[0][0] * cofactor(&a, 0, 0) + a.m[0][1] * cofactor(&a, 0, 1) + a.m[0][2] * cofactor(&a, 0, 2);
}

mat4 mat4_inverse(mat4 a) {
    mat4 basis = mat4_identity();
    for (int i = 0; i < 9; i++)
        basis.m[i / 3][i % 3] = cofactor(&a, i % 3, i / 3) / mat4_determinant(a);
    return MAT4_MUL(basis, mat4_move(-a.m[0][3], -a.m[1][3], -a.m[2][3]));
}

mat4 mat4_single(mat4 a) {
    for (int i = 0; i < 16; i++)
        a.m[i / 4][i % 4] = (float)a.m[i / 4][i % 4];
    return a;
}

static double gap(const mat4 *a, const mat4 *b, int first_column, int last_column) {
    double most = 0;
    for (int row = 0; row < 3; row++)
        for (int column = first_column; column <= last_column; column++)
            most = fmax(most, fabs(a->m[row][column] - b->m[row][column]));
    return most;
}

double mat4_translation_gap(mat4 a, mat4 b) {
    return gap(&a, &b, 3, 3);
}

double mat4_basis_gap(mat4 a, mat4 b) {
    return gap(&a, &b, 0, 2);
}
