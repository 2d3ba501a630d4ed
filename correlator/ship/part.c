#include "correlator/ship/part.h"

const struct mesh *part_best_mesh(const struct part *part) {
    for (size_t l = 0; l < part->levels.count; l++)
        if (part->levels.items[l].mesh.point_count)
            return &part->levels.items[l].mesh;
    return NULL;
}

double part_mean_x(const struct part *part) {
    const struct mesh *mesh = part_best_mesh(part);
    double sum = 0;
    for (size_t i = 0; mesh && i < mesh->point_count; i++)
        sum += mesh->points[i][0];
    return mesh ? sum / (double)mesh->point_count : 0;
}

size_t level_with_count(const struct part *part, size_t vertices) {
    for (size_t l = 0; l < part->levels.count; l++) {
        const struct level *level = &part->levels.items[l];
        if (vertices && vertices == (level->vertices ? level->vertices : level->mesh.point_count))
            return l;
    }
    return NONE;
}

void mesh_negate_x(struct mesh *mesh) {
    for (size_t i = 0; i < mesh->point_count; i++) {
        mesh->points[i][0] = -mesh->points[i][0];
        if (mesh->normals)
            mesh->normals[i][0] = -mesh->normals[i][0];
    }
    double low = mesh->box.low.v[0];
    mesh->box.low.v[0] = -mesh->box.high.v[0];
    mesh->box.high.v[0] = -low;
}
