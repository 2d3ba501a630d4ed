#include "tools/title/mesh.h"

#include "tools/title/blob.h"

#include <math.h>
#include <stdlib.h>

// One repeat of the texture, in units. Every part lies within one of its origin, as packed coordinates need.
#define TEXTURE_SIZE 4096.0

static void reserve_vertices(Mesh *mesh, size_t count) {
    if (count > UINT16_MAX)
        title_fail("a mesh of %zu vertices is too large for 16-bit indices", count);
    mesh->vertices = title_resize(mesh->vertices, count * sizeof *mesh->vertices);
}

static Vector facet_normal(const Vector *corners, size_t count) {
    Vector area = {0};
    for (size_t i = 0; i < count; i++)
        area = vector_add(area, vector_cross(corners[i], corners[(i + 1) % count]));
    return vector_unit(area);
}

// The texture is projected along the axis that the facet most nearly faces.
static Vertex facet_vertex(Vector position, Vector normal, uint32_t colour) {
    bool faces_z = fabs(normal.z) > fmax(fabs(normal.x), fabs(normal.y));
    bool faces_y = !faces_z && fabs(normal.y) > fabs(normal.x);
    double u = faces_z ? position.x : position.z, v = faces_y ? position.x : position.y;
    return (Vertex){position, normal, u / TEXTURE_SIZE, v / TEXTURE_SIZE, colour};
}

void mesh_add_facet(Mesh *mesh, const Vector *corners, size_t count, uint32_t colour) {
    size_t first = mesh->vertex_count;
    reserve_vertices(mesh, first + count);
    mesh->indices = title_resize(mesh->indices, (mesh->index_count + 3 * count) * sizeof *mesh->indices);
    Vector normal = facet_normal(corners, count);
    for (size_t i = 0; i < count; i++)
        mesh->vertices[mesh->vertex_count++] = facet_vertex(corners[i], normal, colour);
    for (size_t i = 2; i < count; i++) {
        mesh->indices[mesh->index_count++] = (uint16_t)first;
        mesh->indices[mesh->index_count++] = (uint16_t)(first + i - 1);
        mesh->indices[mesh->index_count++] = (uint16_t)(first + i);
    }
}

void mesh_mirror(Mesh *mesh) {
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        mesh->vertices[i].position.x *= -1;
        mesh->vertices[i].normal.x *= -1;
    }
    for (size_t i = 0; i < mesh->index_count; i += 3) {
        uint16_t second = mesh->indices[i + 1];
        mesh->indices[i + 1] = mesh->indices[i + 2];
        mesh->indices[i + 2] = second;
    }
}

// A prime step above any vertex count visits every place once.
static uint16_t shuffled_place(size_t index, size_t count) {
    return (uint16_t)((index + 1) * UINT64_C(1000003) % count);
}

void mesh_shuffle(Mesh *mesh) {
    size_t count = mesh->vertex_count;
    if (count == 0)
        return;
    Vertex *shuffled = title_resize(NULL, count * sizeof *shuffled);
    for (size_t i = 0; i < count; i++)
        shuffled[shuffled_place(i, count)] = mesh->vertices[i];
    for (size_t i = 0; i < mesh->index_count; i++)
        mesh->indices[i] = shuffled_place(mesh->indices[i], count);
    free(mesh->vertices);
    mesh->vertices = shuffled;
}

static bool used_earlier(const Mesh *mesh, size_t corner) {
    for (size_t i = 0; i < corner; i++)
        if (mesh->indices[i] == mesh->indices[corner])
            return true;
    return false;
}

void mesh_unshare(Mesh *mesh, size_t vertex_count) {
    if (vertex_count < mesh->vertex_count || vertex_count > mesh->index_count)
        title_fail("a mesh of %zu vertices and %zu corners cannot be given %zu vertices", mesh->vertex_count,
                   mesh->index_count, vertex_count);
    reserve_vertices(mesh, vertex_count);
    for (size_t corner = 0; mesh->vertex_count < vertex_count; corner++) {
        if (!used_earlier(mesh, corner))
            continue;
        mesh->vertices[mesh->vertex_count] = mesh->vertices[mesh->indices[corner]];
        mesh->indices[corner] = (uint16_t)mesh->vertex_count++;
    }
}

double mesh_mean_x(const Mesh *mesh) {
    double sum = 0;
    for (size_t i = 0; i < mesh->vertex_count; i++)
        sum += mesh->vertices[i].position.x;
    return sum / (double)mesh->vertex_count;
}

void mesh_free(Mesh *mesh) {
    free(mesh->vertices);
    free(mesh->indices);
    *mesh = (Mesh){0};
}
