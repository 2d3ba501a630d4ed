#include "correlator/base/affine.h"

#include <string.h>

#include "correlator/base/map.h"

affine affine_multiply(const affine *a, const affine *b) {
    affine product;
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 4; j++)
            product.m[i][j] = a->m[i][0] * b->m[0][j] + a->m[i][1] * b->m[1][j] + a->m[i][2] * b->m[2][j];
        product.m[i][3] += a->m[i][3];
    }
    return product;
}

double affine_determinant(const affine *a) {
    return vec3_dot(affine_row(a, 0), vec3_cross(affine_row(a, 1), affine_row(a, 2)));
}

affine affine_inverse(const affine *a) {
    affine inverse;
    double determinant = affine_determinant(a), factor = determinant != 0 ? 1 / determinant : NAN;
    for (int i = 0; i < 3; i++) {
        vec3 row =
            vec3_scale(vec3_cross(affine_column(a, (i + 1) % 3), affine_column(a, (i + 2) % 3)), factor);
        for (int j = 0; j < 3; j++)
            inverse.m[i][j] = row.v[j];
        inverse.m[i][3] = -vec3_dot(row, affine_translation(a));
    }
    return inverse;
}

affine affine_relative(const affine *frame, const affine *a) {
    affine inverse = affine_inverse(frame);
    return affine_multiply(&inverse, a);
}

affine affine_flip_x(const affine *a) {
    affine flipped = *a;
    for (int i = 0; i < 3; i++)
        flipped.m[i][0] = -a->m[i][0];
    return flipped;
}

bool affine_is_finite(const affine *a) {
    double sum = 0;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 4; j++)
            sum += a->m[i][j];
    return isfinite(sum);
}

double affine_basis_gap(const affine *a, const affine *b) {
    double gap = 0;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            double difference = fabs(a->m[i][j] - b->m[i][j]);
            gap = difference > gap ? difference : gap;
        }
    return gap;
}

double affine_shift(const affine *a, const affine *b) {
    return vec3_distance(affine_translation(a), affine_translation(b));
}

double affine_skew(const affine *a) {
    vec3 x = vec3_unit(affine_column(a, 0)), y = vec3_unit(affine_column(a, 1)),
         z = vec3_unit(affine_column(a, 2));
    return fmax(fabs(vec3_dot(x, y)), fmax(fabs(vec3_dot(y, z)), fabs(vec3_dot(z, x))));
}

affine affine_from_channels(const double channels[9]) {
    const double *t = channels, *s = channels + 6;
    double cy = cos(channels[3]), sy = sin(channels[3]), cx = cos(channels[4]), sx = sin(channels[4]);
    double cz = cos(channels[5]), sz = sin(channels[5]);
    return (affine){
        {{(cy * cz + sy * sx * sz) * s[0], (sy * sx * cz - cy * sz) * s[1], sy * cx * s[2], t[0]},
         {cx * sz * s[0], cx * cz * s[1], -sx * s[2], t[1]},
         {(cy * sx * sz - sy * cz) * s[0], (sy * sz + cy * sx * cz) * s[1], cy * cx * s[2], t[2]}}};
}

void affine_to_channels(const affine *a, double channels[9]) {
    vec3 axes[3];
    for (int i = 0; i < 3; i++) {
        double sign = i == 0 && affine_is_mirror(a) ? -1 : 1;
        channels[i] = a->m[i][3];
        channels[6 + i] = sign * vec3_length(affine_column(a, i));
        axes[i] = vec3_scale(vec3_unit(affine_column(a, i)), sign);
    }
    double cx = hypot(axes[2].v[0], axes[2].v[2]);
    bool locked = cx < 1e-6; // pointing straight up or down: RY and RZ turn about one axis
    channels[3] = locked ? atan2(-axes[0].v[2], axes[0].v[0]) : atan2(axes[2].v[0], axes[2].v[2]);
    channels[4] = atan2(-axes[2].v[1], cx);
    channels[5] = locked ? 0 : atan2(axes[0].v[1], axes[1].v[1]);
}

uint64_t affine_key(const affine *map) {
    uint64_t key = 0;
    for (int i = 0; i < 12; i++) {
        double value = map->m[i / 4][i % 4] + 0.0; // -0 becomes 0
        uint64_t bits;
        memcpy(&bits, &value, sizeof bits);
        key = key_join(key, bits);
    }
    return key;
}
