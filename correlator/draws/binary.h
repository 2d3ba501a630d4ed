// The hook's binary capture as a source of draws.
#ifndef SHIPCAP_DRAWS_BINARY_H
#define SHIPCAP_DRAWS_BINARY_H

#include "correlator/draws/recording.h"

bool binary_read(struct recording *recording, size_t source, struct error *error);
// The vertices that the draw's indices use, each once.
void binary_points(const struct source *source, size_t draw, struct pool *pool, struct points *points);

#endif
