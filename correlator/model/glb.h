// A model as binary glTF 2.0. This is the one place that converts handedness, which it does by negating Z.
#ifndef SHIPCAP_MODEL_GLB_H
#define SHIPCAP_MODEL_GLB_H

#include "correlator/model/model.h"

// `path` is whole or untouched.
bool model_write_glb(const struct model *model, const char *path, struct error *error);

#endif
