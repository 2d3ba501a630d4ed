// A ship as a ship file.
#ifndef SHIPCAP_SHIP_SHIP_WRITE_H
#define SHIPCAP_SHIP_SHIP_WRITE_H

#include "correlator/ship/ship.h"

// Levels' paths are written as they are. Rigs are left out. `comment` is one line of our own.
void ship_write_yaml(FILE *out, const struct ship *ship, const char *comment);

#endif
