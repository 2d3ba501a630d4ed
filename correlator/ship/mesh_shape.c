#include "correlator/ship/mesh_shape.h"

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
