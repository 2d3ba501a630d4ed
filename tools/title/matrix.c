#include "tools/title/matrix.h"

#include <math.h>

Vector vector_add(Vector a, Vector b) {
    return (Vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

Vector vector_subtract(Vector a, Vector b) {
    return vector_add(a, vector_scale(b, -1));
}

Vector vector_scale(Vector v, double factor) {
    return (Vector){v.x * factor, v.y * factor, v.z * factor};
}

Vector vector_cross(Vector a, Vector b) {
    return (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

Vector vector_unit(Vector v) {
    return vector_scale(v, 1 / vector_length(v));
}

double vector_dot(Vector a, Vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

double vector_length(Vector v) {
    return sqrt(vector_dot(v, v));
}

static Vector column(const Matrix *a, int index) {
    return (Vector){a->m[0][index], a->m[1][index], a->m[2][index]};
}

Matrix matrix_scaling(double x, double y, double z) {
    return (Matrix){{{x, 0, 0, 0}, {0, y, 0, 0}, {0, 0, z, 0}, {0, 0, 0, 1}}};
}

Matrix matrix_multiply(Matrix a, Matrix b) {
    Matrix product = {0};
    for (int row = 0; row < 4; row++)
        for (int col = 0; col < 4; col++)
            for (int k = 0; k < 4; k++)
                product.m[row][col] += a.m[row][k] * b.m[k][col];
    return product;
}

// Turns axis `from` towards axis `to`.
static Matrix rotation(int from, int to, double angle) {
    Matrix turn = matrix_scaling(1, 1, 1);
    turn.m[from][from] = turn.m[to][to] = cos(angle);
    turn.m[to][from] = sin(angle);
    turn.m[from][to] = -sin(angle);
    return turn;
}

Matrix matrix_from_channels(Channels channels) {
    enum { X, Y, Z };
    Matrix node = matrix_multiply(rotation(Z, X, channels.ry), rotation(Y, Z, channels.rx));
    node = matrix_multiply(node, rotation(X, Y, channels.rz));
    node = matrix_multiply(node, matrix_scaling(channels.sx, channels.sy, channels.sz));
    node.m[X][3] = channels.tx;
    node.m[Y][3] = channels.ty;
    node.m[Z][3] = channels.tz;
    return node;
}

double matrix_determinant(Matrix a) {
    return vector_dot(column(&a, 0), vector_cross(column(&a, 1), column(&a, 2)));
}

Vector matrix_origin(Matrix a) {
    return column(&a, 3);
}

Vector matrix_point(Matrix a, Vector point) {
    Vector across = vector_add(vector_scale(column(&a, 0), point.x), vector_scale(column(&a, 1), point.y));
    return vector_add(across, vector_add(vector_scale(column(&a, 2), point.z), column(&a, 3)));
}

Vector matrix_local_direction(Matrix a, Vector direction) {
    Vector x = column(&a, 0);
    Vector back = {vector_dot(x, direction), vector_dot(column(&a, 1), direction),
                   vector_dot(column(&a, 2), direction)};
    return vector_scale(back, 1 / vector_dot(x, x));
}
