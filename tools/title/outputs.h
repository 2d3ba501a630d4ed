// The files that the program writes. Each is replaced whole, or the program fails and leaves it alone.
#ifndef SHIPCAP_TITLE_OUTPUTS_H
#define SHIPCAP_TITLE_OUTPUTS_H

#include "tools/title/variants.h"

void output_xex(const char *path, const Variant *variant);
// A JSON placement table. A skinned part has no one placement, and is listed as missing.
void output_truth(const char *path, const Variant *variant);
// An OBJ file for each level of each of the ship's meshes. The folder is created if it is missing.
void output_meshes(const char *folder);

#endif
