// Each draw's matrix, as an affine map from local positions to a frame that all draws of its view share.
#ifndef SHIPCAP_MATRIX_MATRIX_H
#define SHIPCAP_MATRIX_MATRIX_H

#include "correlator/matrix/layout.h"

// The user's word on where a matrix is.
struct layout_override {
    bool for_all;
    uint64_t shader;
    struct layout layout;
};
typedef LIST(struct layout_override) override_list;

struct shader_matrix {
    index_list draws;        // those to judge it by
    bool given, known;       // by the user; searched or checked
    bool from_microcode;     // then each draw has its own answer, and these are of a few
    const char *description; // such as "c0..c3, rows"; NULL if no draw has a matrix
    struct layout layout;
    const char *failure; // why it has no usable matrix, or NULL
};

struct matrices {
    struct pool *pool;
    struct recording *recording;
    struct shader_matrix *shaders;
    const struct layout *usual; // the first that was found
};

// `wanted`, if not NULL, has a flag for each geometry: a shader is judged by those draws, if it has any.
void matrices_create(struct pool *pool, struct recording *recording, const override_list *overrides,
                     const bool *wanted, struct matrices *matrices);
// Searches when first asked.
const struct shader_matrix *matrices_of_shader(struct matrices *matrices, size_t shader);
// Whether the draw shows only the rows x, y and z.
bool matrices_lack_w(struct matrices *matrices, size_t draw);
bool matrices_clip(struct matrices *matrices, size_t draw, struct clip *clip);

// A = K · View · World, with bounds on what rounding has done to it.
struct measurement {
    affine map;
    double angle_error, shift_error; // in the part's own frame: radians and units
    unsigned kind;                   // only maps of one kind can share a view
};

// Takes the row w where there is one, unless `prefer_z`: draws that show only x, y and z can be related to
// others through z alone. False if the rows are not finite, cannot be inverted, or have too few digits.
bool measure_clip(const struct clip *clip, double quantum, bool prefer_z, struct measurement *measurement);
bool matrices_measure(struct matrices *matrices, size_t draw, bool prefer_z, struct measurement *measurement);

#endif
