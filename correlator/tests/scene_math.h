// Matrices for the truth of synthetic scenes. They share no code with the correlator's, so that a fault
// there cannot cancel itself. Vectors are columns, and angles are in radians.
#ifndef SHIPCAP_TESTS_SCENE_MATH_H
#define SHIPCAP_TESTS_SCENE_MATH_H

#include <stddef.h>

typedef struct mat4 {
    double m[4][4];
} mat4;

mat4 mat4_identity(void);
mat4 mat4_scale(double x, double y, double z);
mat4 mat4_move(double x, double y, double z);
mat4 mat4_turn(double ry, double rx, double rz); // Ry · Rx · Rz

mat4 mat4_product(const mat4 *factors, size_t count);
#define MAT4_MUL(...) mat4_product((const mat4[]){__VA_ARGS__}, sizeof((mat4[]){__VA_ARGS__}) / sizeof(mat4))

// Both are for matrices whose last row is 0 0 0 1.
double mat4_determinant(mat4 a);
mat4 mat4_inverse(mat4 a);

// Rounded to floats, as an engine holds it.
mat4 mat4_single(mat4 a);

// The largest difference of one element.
double mat4_translation_gap(mat4 a, mat4 b);
double mat4_basis_gap(mat4 a, mat4 b);

#endif
