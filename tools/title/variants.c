#include "tools/title/variants.h"

#include <string.h>

#define ROWS(position, x, y, z, w)        \
    "alloc position\n"                    \
    "dp4 oPos.x, " #position ", " #x "\n" \
    "dp4 oPos.y, " #position ", " #y "\n" \
    "dp4 oPos.z, " #position ", " #z "\n" \
    "dp4 oPos.w, " #position ", " #w "\n"

static Matrix shift(double x, double y, double z) {
    return matrix_from_channels((Channels){x, y, z, 0, 0, 0, 1, 1, 1});
}

static Matrix true_matrix(const Draw *draw) {
    return matrix_multiply(draw->view_projection, draw->world);
}

// Each mesh is moved by its own fixed amount, so the decoys make a rigid ship too, but a wrong one.
static Matrix decoy_matrix(const Draw *draw) {
    int mesh = draw->model / LEVEL_COUNT;
    return matrix_multiply(true_matrix(draw), shift(7 * mesh, 20 + 11 * mesh, -13 * mesh));
}

Matrix technique_first_matrix(const Technique *technique, const Draw *draw) {
    return technique->constants ? decoy_matrix(draw) : true_matrix(draw);
}

static Constants rows_of(Matrix matrix) {
    Constants constants = {0};
    constants_add_rows(&constants, matrix, 4);
    return constants;
}

static const Technique PLAIN = {.source = ROWS(r1, c0, c1, c2, c3)};

static Constants column_constants(const Draw *draw, Bounds bounds) {
    (void)bounds;
    Matrix clip = true_matrix(draw);
    Constants constants = {0};
    for (int i = 0; i < 4; i++)
        constants_add(&constants, (Vector){clip.m[0][i], clip.m[1][i], clip.m[2][i]}, clip.m[3][i]);
    return constants;
}

static const Technique COLUMNS = {.source = "mul r5, r1.w, c19.xwzy\n"
                                            "mad r5, r1.z, c18.xwzy, r5\n"
                                            "mad r5, r1.y, c17.xzyw, r5.xzwy\n"
                                            "alloc position\n"
                                            "mad oPos, r1.x, c16, r5.xzyw\n",
                                  .constants = column_constants,
                                  .first = 16};

static Constants swizzled_constants(const Draw *draw, Bounds bounds) {
    (void)bounds;
    enum { X, Y, Z, W };
    Matrix clip = true_matrix(draw);
    const double *x = clip.m[X], *y = clip.m[Y], *z = clip.m[Z], *w = clip.m[W];
    return (Constants){{{-y[W], -y[Z], -y[Y], -y[X]},
                        {w[Z], w[W], w[X], w[Y]},
                        {-z[Y], -z[X], -z[W], -z[Z]},
                        {x[Z], x[X], x[Y], x[W]}},
                       4};
}

static const Technique SWIZZLED = {.source = "alloc position\n"
                                             "dp4 oPos.w, -r1.wzyx, -c41.yxwz\n"
                                             "dp4 oPos.x, r1.zxyw, c43\n"
                                             "dp4 oPos.z, -c42, r1.yxwz\n"
                                             "dp4 oPos.y, -r1, c40.wzyx\n",
                                   .constants = swizzled_constants,
                                   .first = 40};

static Constants separate_constants(const Draw *draw, Bounds bounds) {
    (void)bounds;
    Constants constants = rows_of(draw->view_projection);
    constants_add_rows(&constants, draw->world, 3);
    return constants;
}

static const Technique SEPARATE = {.source = "dp4 r5.x, r1, c204\n"
                                             "dp4 r5.y, r1, c205\n"
                                             "dp4 r5.z, r1, c206\n"
                                             "max r5.w, r1.w, r1.w\n" ROWS(r5, c200, c201, c202, c203),
                                   .constants = separate_constants,
                                   .first = 200};

static Constants packed_constants(const Draw *draw, Bounds bounds) {
    Constants constants = rows_of(true_matrix(draw));
    constants_add(&constants, bounds.half_size, 0);
    constants_add(&constants, bounds.centre, 0);
    return constants;
}

static const Technique PACKED = {.encoding = ENCODING_SHORTS,
                                 .source = "mad r1.xyz, r1, c36, c37\n" ROWS(r1, c32, c33, c34, c35),
                                 .constants = packed_constants,
                                 .first = 32};

static Constants enlarged_constants(const Draw *draw, Bounds bounds) {
    (void)bounds;
    return rows_of(matrix_multiply(true_matrix(draw), matrix_scaling(4, 4, 4)));
}

// c255 holds the factor that undoes the matrix's enlargement, and the 1 for w.
static const Technique DEFINED = {.source =
                                      "mad r5, r1.xyzz, c255.xxxy, c255.yyyz\n" ROWS(r5, c24, c25, c26, c27),
                                  .constants = enlarged_constants,
                                  .first = 24,
                                  .defined = {{{0.25, 0, 1, 0}}, 1}};

// It differs between meshes, and between the two nacelles, which share a buffer.
static bool takes_first_branch(const Draw *draw) {
    return (draw->model / LEVEL_COUNT % 2 == 0) != (matrix_determinant(draw->world) < 0);
}

static Constants branch_constants(const Draw *draw, Bounds bounds) {
    (void)bounds;
    bool first = takes_first_branch(draw);
    Constants constants = rows_of(first ? true_matrix(draw) : decoy_matrix(draw));
    constants_add_rows(&constants, first ? decoy_matrix(draw) : true_matrix(draw), 4);
    return constants;
}

static const Technique BRANCH = {.source = "if b37\n"
                                           "dp4 r5.x, r1, c48\n"
                                           "dp4 r5.y, r1, c49\n"
                                           "dp4 r5.z, r1, c50\n"
                                           "dp4 r5.w, r1, c51\n"
                                           "else\n"
                                           "dp4 r5.x, r1, c52\n"
                                           "dp4 r5.y, r1, c53\n"
                                           "dp4 r5.z, r1, c54\n"
                                           "dp4 r5.w, r1, c55\n"
                                           "endif\n"
                                           "alloc position\n"
                                           "max oPos, r5, r5\n",
                                 .constants = branch_constants,
                                 .first = 48,
                                 .branch = takes_first_branch};

static Constants row_constants(const Draw *draw, Bounds bounds) {
    (void)bounds;
    return rows_of(true_matrix(draw));
}

static const Technique POSITION_LAST = {.encoding = ENCODING_POSITION_LAST,
                                        .source = ROWS(r1, c16, c17, c18, c19),
                                        .constants = row_constants,
                                        .first = 16};

// No bone is at rest, but a third of the first of a pair and two thirds of the second are.
static Constants bone_constants(const Draw *draw, Bounds bounds) {
    Constants constants = row_constants(draw, bounds);
    const Matrix bones[] = {shift(0, 60, 0), shift(0, -30, 0), shift(-40, 0, 20), shift(20, 0, -10)};
    for (size_t i = 0; i < COUNT_OF(bones); i++)
        constants_add_rows(&constants, bones[i], 3);
    return constants;
}

static const Technique SKINNED = {.encoding = ENCODING_SKINNED,
                                  .source = "mova r5.w, r7.x\n"
                                            "dp4 r5.x, r1, c68[a0]\n"
                                            "dp4 r5.y, r1, c69[a0]\n"
                                            "dp4 r5.z, r1, c70[a0]\n"
                                            "mul r6, r5, r8.x\n"
                                            "mova r5.w, r7.y\n"
                                            "dp4 r5.x, r1, c68[a0]\n"
                                            "dp4 r5.y, r1, c69[a0]\n"
                                            "dp4 r5.z, r1, c70[a0]\n"
                                            "mad r1.xyz, r5, r8.y, r6\n" ROWS(r1, c64, c65, c66, c67),
                                  .constants = bone_constants,
                                  .first = 64};

static Constants billboard_constants(const Draw *draw, Bounds bounds) {
    Constants constants = row_constants(draw, bounds);
    constants_add(&constants, (Vector){14.0 * SCREEN_HEIGHT / SCREEN_WIDTH, 14, 0}, 0);
    return constants;
}

// The texture coordinates, in r4, move each corner from the particle's centre across the screen.
static const Technique BILLBOARD = {.source = "dp4 r5.x, r1, c96\n"
                                              "dp4 r5.y, r1, c97\n"
                                              "dp4 r5.z, r1, c98\n"
                                              "dp4 r5.w, r1, c99\n"
                                              "alloc position\n"
                                              "mad oPos, r4, c100, r5\n",
                                    .constants = billboard_constants,
                                    .first = 96};

static const Variant VARIANTS[] = {
    {"rows", "WorldViewProjection by rows in c0..c3 (the default)", &PLAIN, NULL, NULL},
    {"columns", "by columns, with a compiler's swizzles", &COLUMNS, NULL, NULL},
    {"swizzled", "rows out of order, swizzled and negated", &SWIZZLED, NULL, NULL},
    {"separate", "World, then ViewProjection, in high registers", &SEPARATE, NULL, NULL},
    {"packed", "16-bit positions, with a scale and bias for each mesh", &PACKED, NULL, NULL},
    {"defined", "a factor and the 1 for w are defined with the shader", &DEFINED, NULL, NULL},
    {"branch", "a boolean constant picks one of two matrices", &BRANCH, NULL, NULL},
    {"position-last", "the position is the last attribute", &POSITION_LAST, NULL, NULL},
    {"skinned", "a skinned bridge, which cannot be placed, and billboards", &PLAIN, &SKINNED, &BILLBOARD},
};

const Variant *variant_default(void) {
    return &VARIANTS[0];
}

const Variant *variant_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(VARIANTS); i++)
        if (strcmp(VARIANTS[i].name, name) == 0)
            return &VARIANTS[i];
    return NULL;
}

void variants_print(FILE *stream) {
    for (size_t i = 0; i < COUNT_OF(VARIANTS); i++)
        fprintf(stream, "%-15s%s\n", VARIANTS[i].name, VARIANTS[i].summary);
}
