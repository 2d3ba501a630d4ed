// How vertices lie in a buffer, and the fetches that read them.
#ifndef SHIPCAP_TITLE_VERTICES_H
#define SHIPCAP_TITLE_VERTICES_H

#include "tools/title/blob.h"
#include "tools/title/mesh.h"

// Texture coordinates are packed in one word, or are two floats.
typedef enum { LAYOUT_PACKED, LAYOUT_WIDE, LAYOUT_COUNT } Layout;

typedef enum {
    ENCODING_FLOATS,        // position, packed normal, colour, texture coordinates
    ENCODING_SHORTS,        // the position is four 16-bit fractions of the mesh's bounds
    ENCODING_POSITION_LAST, // the normal comes first, in floats like the position
    ENCODING_SKINNED,       // two bones' register offsets, and their weights, follow
} Encoding;

typedef struct {
    Vector centre, half_size;
} Bounds;

typedef struct {
    char text[256];
} Fetches;

Bounds vertices_bounds(const Mesh *mesh);
// Big-endian bytes, which the caller frees.
Blob vertices_buffer(const Mesh *mesh, Encoding encoding, Layout layout);
// Assembler lines that put the position in r1, and bones and weights in r7 and r8. With `surface`, the
// normal, the colour and the texture coordinates go in r2, r3 and r4.
Fetches vertices_fetches(Encoding encoding, Layout layout, bool surface);

#endif
