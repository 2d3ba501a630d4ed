// The directory of an XPR2 container (docs/game-files.md).
#ifndef SHIPCAP_STAGE_XPR_H
#define SHIPCAP_STAGE_XPR_H

#include "correlator/stage/stage.h"

enum { MAX_RESOURCES = 200000 };

// Fills in a stage of which `path`, `bytes` and `size` are set. Touches no file.
bool xpr_parse(struct pool *pool, struct stage *stage, struct error *error);

#endif
