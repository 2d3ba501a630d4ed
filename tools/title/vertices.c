#include "tools/title/vertices.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef enum {
    END,
    POSITION,
    SHORT_POSITION,
    BONES,
    WEIGHTS,
    NORMAL, // from here on, only lighting needs them
    FLOAT_NORMAL,
    COLOUR,
    TEXTURE,
    FLOAT_TEXTURE
} Attribute;

static const struct {
    const char *fetch;
    int words;
} ATTRIBUTES[] = {
    [POSITION] = {"r1.xyz1, float3", 3},
    // The GPU swaps whole words, which leaves each pair of big-endian shorts the wrong way round.
    [SHORT_POSITION] = {"r1.yxwz, short4n", 2},
    [BONES] = {"r7, ubyte4", 1},
    [WEIGHTS] = {"r8, ubyte4n", 1},
    [NORMAL] = {"r2.xyz0, dec3n", 1},
    [FLOAT_NORMAL] = {"r2.xyz0, float3", 3},
    // A packed attribute has X in its lowest bits, so a colour comes out as blue, green, red, glow.
    [COLOUR] = {"r3.zyxw, ubyte4n", 1},
    [TEXTURE] = {"r4.xy00, short2n", 1},
    [FLOAT_TEXTURE] = {"r4.xy00, float2", 2},
};

static Attribute attribute_at(Encoding encoding, Layout layout, size_t index) {
    static const Attribute ORDERS[][7] = {
        [ENCODING_FLOATS] = {POSITION, NORMAL, COLOUR, TEXTURE},
        [ENCODING_SHORTS] = {SHORT_POSITION, NORMAL, COLOUR, TEXTURE},
        [ENCODING_POSITION_LAST] = {FLOAT_NORMAL, COLOUR, TEXTURE, POSITION},
        [ENCODING_SKINNED] = {POSITION, NORMAL, COLOUR, TEXTURE, BONES, WEIGHTS},
    };
    Attribute attribute = ORDERS[encoding][index];
    return attribute == TEXTURE && layout == LAYOUT_WIDE ? FLOAT_TEXTURE : attribute;
}

Bounds vertices_bounds(const Mesh *mesh) {
    Vector low = mesh->vertices[0].position, high = low;
    for (size_t i = 1; i < mesh->vertex_count; i++) {
        Vector p = mesh->vertices[i].position;
        low = (Vector){fmin(low.x, p.x), fmin(low.y, p.y), fmin(low.z, p.z)};
        high = (Vector){fmax(high.x, p.x), fmax(high.y, p.y), fmax(high.z, p.z)};
    }
    return (Bounds){vector_scale(vector_add(low, high), 0.5), vector_scale(vector_subtract(high, low), 0.5)};
}

static uint32_t signed_fraction(double value, int bits) {
    return (uint32_t)lround(value * ((1 << (bits - 1)) - 1)) & ((1U << bits) - 1);
}

static uint32_t two_shorts(double high, double low) {
    return signed_fraction(high, 16) << 16 | signed_fraction(low, 16);
}

static void write_floats(Blob *buffer, Vector v) {
    blob_words(buffer, WORDS(float_bits(v.x), float_bits(v.y), float_bits(v.z)));
}

static void write_attribute(Blob *buffer, Attribute attribute, const Vertex *vertex, Bounds bounds) {
    Vector n = vertex->normal, p = vector_subtract(vertex->position, bounds.centre), size = bounds.half_size;
    switch (attribute) {
    case POSITION:
        write_floats(buffer, vertex->position);
        break;
    case SHORT_POSITION:
        blob_words(buffer, WORDS(two_shorts(p.x / size.x, p.y / size.y), two_shorts(p.z / size.z, 1)));
        break;
    case BONES: // three registers each; the upper half of the mesh has the second pair
        blob_word(buffer, p.y < 0 ? 0 | 3 << 8 : 6 | 9 << 8);
        break;
    case WEIGHTS: // a third, and two thirds
        blob_word(buffer, 85 | 170 << 8);
        break;
    case NORMAL:
        blob_word(buffer,
                  signed_fraction(n.x, 10) | signed_fraction(n.y, 10) << 10 | signed_fraction(n.z, 10) << 20);
        break;
    case FLOAT_NORMAL:
        write_floats(buffer, n);
        break;
    case COLOUR:
        blob_word(buffer, vertex->colour);
        break;
    case TEXTURE:
        blob_word(buffer, two_shorts(vertex->v, vertex->u));
        break;
    case FLOAT_TEXTURE:
        blob_words(buffer, WORDS(float_bits(vertex->u), float_bits(vertex->v)));
        break;
    case END:
        break;
    }
}

Blob vertices_buffer(const Mesh *mesh, Encoding encoding, Layout layout) {
    Blob buffer = {0};
    Bounds bounds = vertices_bounds(mesh);
    for (const Vertex *vertex = mesh->vertices; vertex < mesh->vertices + mesh->vertex_count; vertex++)
        for (size_t i = 0; attribute_at(encoding, layout, i); i++)
            write_attribute(&buffer, attribute_at(encoding, layout, i), vertex, bounds);
    return buffer;
}

static int words_before(Encoding encoding, Layout layout, size_t index) {
    int words = 0;
    for (size_t i = 0; i < index && attribute_at(encoding, layout, i); i++)
        words += ATTRIBUTES[attribute_at(encoding, layout, i)].words;
    return words;
}

Fetches vertices_fetches(Encoding encoding, Layout layout, bool surface) {
    Fetches fetches = {0};
    for (size_t i = 0; attribute_at(encoding, layout, i); i++) {
        Attribute attribute = attribute_at(encoding, layout, i);
        if (attribute >= NORMAL && !surface)
            continue;
        const char *fetch = ATTRIBUTES[attribute].fetch;
        size_t used = strlen(fetches.text), room = sizeof fetches.text - used;
        int offset = words_before(encoding, layout, i), stride = words_before(encoding, layout, SIZE_MAX);
        if (used)
            snprintf(fetches.text + used, room, "vfetch_mini %s, %d\n", fetch, offset);
        else
            snprintf(fetches.text, room, "vfetch %s, %d, %d\n", fetch, offset, stride);
    }
    return fetches;
}
