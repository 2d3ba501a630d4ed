// The title's own geometry. It shares nothing with the correlator, whose results it is there to judge.
#ifndef SHIPCAP_TITLE_MATRIX_H
#define SHIPCAP_TITLE_MATRIX_H

typedef struct {
    double x, y, z;
} Vector;

// By rows; vectors are columns.
typedef struct {
    double m[4][4];
} Matrix;

// A node's channels: TX TY TZ RY RX RZ SX SY SZ, angles in radians.
typedef struct {
    double tx, ty, tz, ry, rx, rz, sx, sy, sz;
} Channels;

Vector vector_add(Vector a, Vector b);
Vector vector_subtract(Vector a, Vector b);
Vector vector_scale(Vector v, double factor);
Vector vector_cross(Vector a, Vector b);
Vector vector_unit(Vector v);
double vector_dot(Vector a, Vector b);
double vector_length(Vector v);

Matrix matrix_scaling(double x, double y, double z);
Matrix matrix_multiply(Matrix a, Matrix b);
// T * Ry * Rx * Rz * S.
Matrix matrix_from_channels(Channels channels);
// Of the upper left 3 x 3.
double matrix_determinant(Matrix a);
Vector matrix_origin(Matrix a);
Vector matrix_point(Matrix a, Vector point);
// Takes a direction back into the frame of `a`, whose scale must be the same along each axis.
Vector matrix_local_direction(Matrix a, Vector direction);

#endif
