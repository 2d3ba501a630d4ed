// The title's shaders, and the constants that their lighting reads.
#ifndef SHIPCAP_TITLE_SHADERS_H
#define SHIPCAP_TITLE_SHADERS_H

#include "tools/title/variants.h"

typedef enum { SHADING_DEPTH, SHADING_SUN, SHADING_SUN_AND_PLANET, SHADING_SKY, SHADING_COUNT } Shading;

// These two return big-endian bytes, which the caller frees.
Blob shaders_vertex_microcode(const Technique *technique, Shading shading, Layout layout);
Blob shaders_pixel_microcode(Shading shading);

// From c0 on.
Constants shaders_vertex_constants(const Technique *technique, Shading shading, const Draw *draw, Vector eye);
Constants shaders_pixel_constants(Shading shading);

#endif
