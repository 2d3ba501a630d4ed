// The guest program: it copies the rendering to physical memory, and plays its frames by the clock for ever.
#ifndef SHIPCAP_TITLE_POWERPC_H
#define SHIPCAP_TITLE_POWERPC_H

#include "tools/title/render.h"

// Adds the program's own tables to the rendering's data. The caller frees the code.
Blob powerpc_program(Rendering *rendering);

#endif
