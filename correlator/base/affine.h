// Points and affine maps in double precision. Vectors are columns.
#ifndef SHIPCAP_BASE_AFFINE_H
#define SHIPCAP_BASE_AFFINE_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#define DEGREES (180 / 3.14159265358979323846)

typedef struct {
    double v[3];
} vec3;

// Rows; columns 0..2 are the basis and column 3 is the translation.
typedef struct {
    double m[3][4];
} affine;

#define AFFINE_IDENTITY ((affine){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})

static inline vec3 vec3_add(vec3 a, vec3 b) {
    return (vec3){{a.v[0] + b.v[0], a.v[1] + b.v[1], a.v[2] + b.v[2]}};
}

static inline vec3 vec3_sub(vec3 a, vec3 b) {
    return (vec3){{a.v[0] - b.v[0], a.v[1] - b.v[1], a.v[2] - b.v[2]}};
}

static inline vec3 vec3_scale(vec3 a, double factor) {
    return (vec3){{a.v[0] * factor, a.v[1] * factor, a.v[2] * factor}};
}

static inline double vec3_dot(vec3 a, vec3 b) {
    return a.v[0] * b.v[0] + a.v[1] * b.v[1] + a.v[2] * b.v[2];
}

static inline vec3 vec3_cross(vec3 a, vec3 b) {
    return (vec3){{a.v[1] * b.v[2] - a.v[2] * b.v[1], a.v[2] * b.v[0] - a.v[0] * b.v[2],
                   a.v[0] * b.v[1] - a.v[1] * b.v[0]}};
}

static inline double vec3_length(vec3 a) {
    return sqrt(vec3_dot(a, a));
}

static inline double vec3_distance(vec3 a, vec3 b) {
    return vec3_length(vec3_sub(a, b));
}

// The zero vector stays zero.
static inline vec3 vec3_unit(vec3 a) {
    double length = vec3_length(a);
    return length > 0 ? vec3_scale(a, 1 / length) : a;
}

static inline vec3 vec3_from_floats(const float point[3]) {
    return (vec3){{point[0], point[1], point[2]}};
}

static inline vec3 affine_row(const affine *a, int row) {
    return (vec3){{a->m[row][0], a->m[row][1], a->m[row][2]}};
}

static inline vec3 affine_column(const affine *a, int column) {
    return (vec3){{a->m[0][column], a->m[1][column], a->m[2][column]}};
}

static inline vec3 affine_translation(const affine *a) {
    return affine_column(a, 3);
}

// The basis alone, for directions.
static inline vec3 affine_turn(const affine *a, vec3 direction) {
    return (vec3){{vec3_dot(affine_row(a, 0), direction), vec3_dot(affine_row(a, 1), direction),
                   vec3_dot(affine_row(a, 2), direction)}};
}

static inline vec3 affine_apply(const affine *a, vec3 point) {
    return vec3_add(affine_turn(a, point), affine_translation(a));
}

// a · b: b first.
affine affine_multiply(const affine *a, const affine *b);
double affine_determinant(const affine *a);
// Not finite if `a` is singular.
affine affine_inverse(const affine *a);
// frame⁻¹ · a: `a` as seen from `frame`.
affine affine_relative(const affine *frame, const affine *a);
// a · diag(-1, 1, 1).
affine affine_flip_x(const affine *a);
bool affine_is_finite(const affine *a);
// Equal for maps that are equal bit for bit.
uint64_t affine_key(const affine *map);

static inline bool affine_is_mirror(const affine *a) {
    return affine_determinant(a) < 0;
}

// The largest difference between corresponding elements of two bases.
double affine_basis_gap(const affine *a, const affine *b);
// The distance between two translations.
double affine_shift(const affine *a, const affine *b);
// The largest cosine between two columns of the basis: 0 for any rotation of a scaled part.
double affine_skew(const affine *a);

// T · Ry · Rx · Rz · S from [TX, TY, TZ, RY, RX, RZ, SX, SY, SZ], in radians.
affine affine_from_channels(const double channels[9]);
// The reverse, for a basis with no skew. A mirror comes out as a negative SX.
void affine_to_channels(const affine *a, double channels[9]);

#endif
