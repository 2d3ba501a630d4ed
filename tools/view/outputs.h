// The two ways to show a scene. Both say on standard output what they show.
#ifndef SHIPCAP_VIEW_OUTPUTS_H
#define SHIPCAP_VIEW_OUTPUTS_H

#include "tools/view/scene.h"

bool sheet_write(struct pool *pool, const struct scene *scene, enum showing showing, const char *path,
                 struct error *error);
// Returns when the user closes the window.
// `scale` is the flight's.
bool viewer_run(struct pool *pool, const struct scene *scene, enum showing showing, double scale,
                struct error *error);

#endif
