// Which way a mesh's triangles face.
#ifndef SHIPCAP_SHIP_MESH_SHAPE_H
#define SHIPCAP_SHIP_MESH_SHAPE_H

#include "correlator/ship/ship.h"

// Points to the triangle's front, and is twice as long as its area.
static inline vec3 triangle_normal(const struct mesh *mesh, const uint32_t corners[3]) {
    vec3 first = vec3_from_floats(mesh->points[corners[0]]);
    return vec3_cross(vec3_sub(vec3_from_floats(mesh->points[corners[1]]), first),
                      vec3_sub(vec3_from_floats(mesh->points[corners[2]]), first));
}

// The cosine between `normals` and the faces' own, averaged by area: near 1 if they fit, -1 if reversed.
double mesh_normal_agreement(const struct mesh *mesh, const float (*normals)[3]);

#endif
