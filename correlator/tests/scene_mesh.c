#include <math.h>
#include <string.h>

#include "correlator/tests/scene.h"

static void add_triangle(struct pool *pool, struct scene_mesh *mesh, uint32_t a, uint32_t b, uint32_t c) {
    const uint32_t corners[] = {a, b, c};
    for (int i = 0; i < 3; i++)
        LIST_ADD(pool, mesh->indices, (uint16_t)corners[i]);
}

static void add_ring(struct dice *dice, struct scene_mesh *mesh, uint32_t around, double z, bool symmetric) {
    float(*ring)[3] = mesh->points + mesh->point_count;
    for (uint32_t k = 0; k < around / 2; k++) {
        double angle = M_PI * ((2.0 * k + 1) / around - 0.5), radius = dice_between(dice, 0.42, 0.5);
        float *right = ring[k], *left = ring[around - 1 - k];
        right[0] = (float)(radius * mesh->size[0] * cos(angle));
        left[0] = -right[0] * (float)(symmetric ? 1 : dice_between(dice, 0.55, 0.8));
        left[1] = right[1] = (float)(radius * mesh->size[1] * sin(angle));
        left[2] = right[2] = (float)(z * mesh->size[2]);
    }
    mesh->point_count += around;
}

struct scene_mesh *scene_tube(struct pool *pool, struct dice *dice, uint32_t vertices, const double size[3],
                              bool symmetric) {
    struct scene_mesh *mesh = POOL_NEW(pool, struct scene_mesh, 1);
    mesh->points = pool_alloc(pool, vertices, sizeof *mesh->points);
    memcpy(mesh->size, size, sizeof mesh->size);
    uint32_t around = 2 * (uint32_t)fmax(3, sqrt(vertices) / 2), rings = vertices / around;
    for (uint32_t ring = 0; ring < rings; ring++)
        add_ring(dice, mesh, around, ring / (rings - 1.0) - 0.5, symmetric);
    for (uint32_t a = 0; a + around < mesh->point_count; a++) {
        uint32_t b = a - a % around + (a + 1) % around;
        add_triangle(pool, mesh, a, b, b + around);
        add_triangle(pool, mesh, a, b + around, a + around);
    }
    // The vertices that fill no ring make fins at the stern, in the plane of symmetry.
    for (uint32_t k = 0; mesh->point_count < vertices; k++) {
        add_triangle(pool, mesh, mesh->point_count, k, k + 1);
        float *fin = mesh->points[mesh->point_count++];
        fin[1] = (float)(dice_between(dice, -0.3, 0.3) * size[1]);
        fin[2] = (float)(dice_between(dice, -0.52, -0.5) * size[2]);
    }
    return mesh;
}

struct scene_mesh *scene_mesh_variant(struct scene *scene, struct scene_mesh *mesh, uint32_t kept) {
    struct scene_mesh *variant = POOL_NEW(scene->pool, struct scene_mesh, 1);
    mesh->in_order = true;
    *variant = *mesh;
    variant->points = pool_alloc(scene->pool, mesh->point_count, sizeof *mesh->points);
    memcpy(variant->points, mesh->points, mesh->point_count * sizeof *mesh->points);
    for (uint32_t i = kept; i < mesh->point_count; i++)
        variant->points[i][0] += (float)(dice_between(&scene->dice, 0.03, 0.1) * mesh->size[0]);
    return variant;
}
