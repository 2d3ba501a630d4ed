#include "correlator/sight/steps.h"

// For the game's own single-precision products, which the capture's errors do not include.
#define BASIS_TOLERANCE 2e-4

bool bases_agree(const struct pose *a, const struct pose *b) {
    return affine_basis_gap(&a->map, &b->map) <= BASIS_TOLERANCE + a->angle_error + b->angle_error;
}

bool origins_agree(const struct survey *survey, const struct pose *a, const struct pose *b) {
    vec3 apart = vec3_sub(affine_translation(&a->map), affine_translation(&b->map));
    double limit = survey->tolerance + a->shift_error + b->shift_error;
    return vec3_dot(apart, apart) <= limit * limit;
}

bool poses_agree(const struct survey *survey, const struct pose *a, const struct pose *b) {
    return origins_agree(survey, a, b) && bases_agree(a, b);
}

struct pose pose_in_sighting(const struct sighting *sighting, const struct pose *seen) {
    struct pose local = {.map = affine_multiply(&sighting->inverse, &seen->map),
                         .angle_error = sighting->pose.angle_error + seen->angle_error};
    local.shift_error = sighting->pose.shift_error + seen->shift_error +
                        sighting->pose.angle_error * vec3_length(affine_translation(&local.map));
    return local;
}

bool fits_lens(const affine *lens, const affine *map, double angle_error) {
    affine relative = affine_relative(lens, map);
    return affine_skew(&relative) <= BASIS_TOLERANCE + 4 * angle_error;
}

double gap_to_solids(const struct survey *survey, const struct placed_box *box, size_t first, double limit) {
    double gap = INFINITY;
    for (size_t i = first; i < survey->solids.count && gap > 0; i++) {
        double next = box_gap(box, &survey->solids.items[i].box, gap < limit ? gap : limit);
        gap = next < gap ? next : gap;
    }
    return gap;
}
