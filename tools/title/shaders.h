// The seam between the scene and the GPU: vertex layouts, shaders, and the constants that they read.
#ifndef SHIPCAP_TITLE_SHADERS_H
#define SHIPCAP_TITLE_SHADERS_H

#include "tools/title/blob.h"
#include "tools/title/scene.h"

// Position, packed normal, colour, then texture coordinates: packed (24 bytes in all) or floats (28).
typedef enum { LAYOUT_PACKED, LAYOUT_WIDE, LAYOUT_COUNT } Layout;

typedef enum { SHADING_DEPTH, SHADING_SUN, SHADING_SUN_AND_PLANET, SHADING_SKY, SHADING_COUNT } Shading;

enum { MAX_CONSTANTS = 16 };

// From c0 on. The registers after these keep what an earlier draw left in them.
typedef struct {
    double values[MAX_CONSTANTS][4];
    size_t count;
} Constants;

// These three return big-endian bytes, which the caller frees.
Blob shaders_vertex_buffer(const Mesh *mesh, Layout layout);
Blob shaders_vertex_microcode(Shading shading, Layout layout);
Blob shaders_pixel_microcode(Shading shading);

Constants shaders_vertex_constants(Shading shading, const Draw *draw, Vector eye);
Constants shaders_pixel_constants(Shading shading);

#endif
