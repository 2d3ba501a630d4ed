// The hook's binary capture, or a trace that is played into one, as a source of draws.
#ifndef SHIPCAP_DRAWS_BINARY_H
#define SHIPCAP_DRAWS_BINARY_H

#include "correlator/draws/recording.h"

bool binary_read(struct recording *recording, size_t source, struct error *error);

// A draw's vertices, with their positions in the mesh's own coordinates.
struct vertex_source {
    shipcap_capture_draw draw;
    struct position_use use;
    shipcap_vertex_buffer buffer;
};

// False if the capture lacks them.
bool binary_vertices(struct recording *recording, const struct geometry *geometry,
                     struct vertex_source *vertices);
// False if the vertex is not in the buffer.
bool vertex_position(const struct vertex_source *vertices, uint32_t vertex, float point[3]);
// The vertices that the draw's indices use, each once.
void binary_points(struct recording *recording, const struct geometry *geometry, struct pool *pool,
                   struct points *points);

#endif
