// Reads from a vertex shader's microcode how it turns a mesh's position into a clip position
// (docs/shaders.md).
#ifndef SHIPCAP_SHADER_SHADER_H
#define SHIPCAP_SHADER_SHADER_H

#include "capture/shipcap_capture.h"
#include "correlator/base/pool.h"

// Belongs to one thread. It may serve several captures.
struct shader_cache;

struct shader_cache *shader_cache_create(struct pool *pool);

// "Local" is the mesh's own coordinates, as a decoder of the game's files would export them:
// local[i] = scale[i] * stored[components[i]] + bias[i]. Texts live as long as the cache's pool.
struct position_use {
    const char *failure;                // NULL, or a clause for users; then nothing else is set
    const shipcap_attribute *attribute; // the fetched position, one of the draw's shader
    uint8_t components[3];              // of the stored vertex, as shipcap_vertex_buffer_decode gives it
    // Rows x, y, z, w of the exported position as a function of (local x, y, z, 1). Row z is NaN where the
    // depth alone is not affine.
    double clip[4][4];
    double scale[3], bias[3]; // 1 and 0 unless `packed`
    bool packed;
    const char *description; // such as "c0..c3, rows"
};

void shader_position(struct shader_cache *cache, const shipcap_capture_draw *draw, struct position_use *use);

#endif
