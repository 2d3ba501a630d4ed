#include "correlator/model/surface.h"

#include <string.h>

#include "correlator/ship/corners.h"
#include "correlator/ship/mesh_shape.h"

#define CREASE_COSINE 0.94 // a face more than 20 degrees off a point's mean normal keeps its own

static void store(float out[3], vec3 value) {
    for (int axis = 0; axis < 3; axis++)
        out[axis] = (float)value.v[axis];
}

static vec3 *mean_normals(struct pool *pool, const struct mesh *mesh) {
    vec3 *normals = POOL_NEW(pool, vec3, mesh->point_count);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        vec3 face = triangle_normal(mesh, mesh->triangles[i]);
        for (int k = 0; k < 3; k++)
            normals[mesh->triangles[i][k]] = vec3_add(normals[mesh->triangles[i][k]], face);
    }
    for (size_t i = 0; i < mesh->point_count; i++)
        normals[i] = vec3_unit(normals[i]);
    return normals;
}

static vec3 *own_normals(struct pool *pool, const struct mesh *mesh, double sign) {
    vec3 *normals = POOL_NEW(pool, vec3, mesh->point_count);
    for (size_t i = 0; i < mesh->point_count; i++)
        normals[i] = vec3_scale(vec3_unit(vec3_from_floats(mesh->normals[i])), sign);
    return normals;
}

static struct mesh shade(struct pool *pool, const struct mesh *mesh, const vec3 *normals) {
    struct corners corners = corners_begin(pool, mesh);
    double least = mesh->normals ? 0 : CREASE_COSINE;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        vec3 face = vec3_unit(triangle_normal(mesh, mesh->triangles[i]));
        for (int k = 0; k < 3 && vec3_dot(face, face) > 0; k++) {
            struct corner corner = {.point = mesh->triangles[i][k]};
            store(corner.normal,
                  vec3_dot(normals[corner.point], face) > least ? normals[corner.point] : face);
            if (mesh->uvs)
                memcpy(corner.uv, mesh->uvs[corner.point], sizeof corner.uv);
            corners_add(&corners, &corner);
        }
    }
    struct mesh shaded = corners_finish(&corners, true, mesh->uvs);
    for (size_t i = 0; i < shaded.point_count; i++) // for points that no face uses
        if (vec3_length(vec3_from_floats(shaded.normals[i])) == 0)
            shaded.normals[i][1] = 1;
    return shaded;
}

struct mesh surface_from_mesh(struct pool *pool, const struct mesh *source, bool *turned) {
    double agreement =
        source->normals ? mesh_normal_agreement(source, (const float(*)[3])source->normals) : 0;
    int facing = mesh_facing(source);
    *turned = facing ? facing < 0 : agreement < 0;
    vec3 *normals =
        source->normals ? own_normals(pool, source, agreement < 0 ? -1 : 1) : mean_normals(pool, source);
    struct mesh surface = shade(pool, source, normals);
    pool_release(normals);
    if (*turned) {
        mesh_reverse(&surface);
        for (size_t i = 0; i < surface.point_count; i++)
            store(surface.normals[i], vec3_scale(vec3_from_floats(surface.normals[i]), -1));
    }
    return surface;
}
