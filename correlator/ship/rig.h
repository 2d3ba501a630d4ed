// The `rigs:` of a ship file.
#ifndef SHIPCAP_SHIP_RIG_H
#define SHIPCAP_SHIP_RIG_H

#include "correlator/base/document.h"
#include "correlator/ship/ship.h"

// Nodes once every mount is expanded.
enum { MAX_RIG_NODES = 200000 };

// After the parts. Refuses cycles, unknown names and runaway mounting.
bool rigs_read(const struct document *document, struct ship *ship);

#endif
