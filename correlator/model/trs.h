// Affine maps as glTF's nodes hold them: translation, rotation and scale.
#ifndef SHIPCAP_MODEL_TRS_H
#define SHIPCAP_MODEL_TRS_H

#include "correlator/base/affine.h"

struct trs {
    vec3 translation, scale; // a mirror has a negative scale in X
    double rotation[4];      // a unit quaternion: x, y, z, w
};

// For a regular map whose skew can be ignored.
struct trs trs_from_affine(const affine *map);
// Any regular map as `outer` · `inner`, neither of which has skew.
void affine_split_skew(const affine *map, affine *outer, affine *inner);

#endif
