// Faceted triangle meshes. Triangles are clockwise seen from outside in left-handed space, as in Direct3D.
#ifndef SHIPCAP_TITLE_MESH_H
#define SHIPCAP_TITLE_MESH_H

#include "tools/title/matrix.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    Vector position, normal;
    double u, v;
    uint32_t colour; // from the top byte down: glow, red, green, blue
} Vertex;

// A zeroed mesh is empty.
typedef struct {
    Vertex *vertices;
    uint16_t *indices;
    size_t vertex_count, index_count;
} Mesh;

// Adds a convex, nearly flat polygon with vertices of its own.
void mesh_add_facet(Mesh *mesh, const Vector *corners, size_t count, uint32_t colour);
// Negates X, and turns the triangles over so that they still face outward.
void mesh_mirror(Mesh *mesh);
// Puts the vertices in an order that is the same on every run and has nothing to do with the shape.
void mesh_shuffle(Mesh *mesh);
// Gives triangles their own copies of shared corners until the mesh has `vertex_count` vertices.
void mesh_unshare(Mesh *mesh, size_t vertex_count);
double mesh_mean_x(const Mesh *mesh);
void mesh_free(Mesh *mesh);

#endif
