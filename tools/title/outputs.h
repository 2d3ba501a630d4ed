// The files that the program writes. Each is replaced whole, or the program fails and leaves it alone.
#ifndef SHIPCAP_TITLE_OUTPUTS_H
#define SHIPCAP_TITLE_OUTPUTS_H

void output_xex(const char *path);
// A JSON placement table.
void output_truth(const char *path);
// An OBJ file for each level of each of the ship's meshes. The folder is created if it is missing.
void output_meshes(const char *folder);

#endif
