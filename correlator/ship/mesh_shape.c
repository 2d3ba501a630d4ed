#include "correlator/ship/mesh_shape.h"

#define ROUNDING 1e-7 // of a float

double mesh_normal_agreement(const struct mesh *mesh, const float (*normals)[3]) {
    double sum = 0, area = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        vec3 face = triangle_normal(mesh, mesh->triangles[i]), mean = {{0}};
        for (int corner = 0; corner < 3; corner++)
            mean = vec3_add(mean, vec3_from_floats(normals[mesh->triangles[i][corner]]));
        sum += vec3_dot(face, vec3_unit(mean));
        area += vec3_length(face);
    }
    return area > 0 ? sum / area : 0;
}

int mesh_facing(const struct mesh *mesh) {
    vec3 centre = box_centre(&mesh->box), opening = {{0}};
    double volume = 0, area = 0; // six times, and twice
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        vec3 face = triangle_normal(mesh, mesh->triangles[i]);
        volume += vec3_dot(face, vec3_sub(vec3_from_floats(mesh->points[mesh->triangles[i][0]]), centre));
        opening = vec3_add(opening, face);
        area += vec3_length(face);
    }
    // An open surface's volume depends on the point that it is measured from: allow for any in the box.
    double doubt = (vec3_length(opening) / 2 + ROUNDING * area) * box_diagonal(&mesh->box);
    return (volume > doubt) - (volume < -doubt);
}

void mesh_reverse(struct mesh *mesh) {
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        uint32_t second = mesh->triangles[i][1];
        mesh->triangles[i][1] = mesh->triangles[i][2];
        mesh->triangles[i][2] = second;
    }
}

void mesh_mirror(struct mesh *mesh, int axis) {
    for (size_t i = 0; i < mesh->point_count; i++) {
        mesh->points[i][axis] *= -1;
        if (mesh->normals)
            mesh->normals[i][axis] *= -1;
    }
    double low = mesh->box.low.v[axis];
    mesh->box.low.v[axis] = -mesh->box.high.v[axis];
    mesh->box.high.v[axis] = -low;
    mesh_reverse(mesh);
}
