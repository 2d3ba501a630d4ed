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
// 1 if the triangles face outward, -1 if inward, and 0 if the mesh is too open to tell.
int mesh_facing(const struct mesh *mesh);

// Turns every triangle over.
void mesh_reverse(struct mesh *mesh);
// Negates one axis. What faced outward still does.
void mesh_mirror(struct mesh *mesh, int axis);

#endif
