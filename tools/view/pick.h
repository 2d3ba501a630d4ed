// Which part is under the pointer, and what is known of it.
#ifndef SHIPCAP_VIEW_PICK_H
#define SHIPCAP_VIEW_PICK_H

#include "tools/view/camera.h"
#include "tools/view/scene.h"

// The first solid piece on the ray, else the first ghost that differs; or NULL.
const struct piece *pick(const struct scene *scene, enum showing showing, struct ray ray);
// Its transform and evidence, in lines for people.
text_list piece_describe(struct pool *pool, const struct piece *piece);
// In a few words.
const char *verdict_describe(struct pool *pool, const struct verdict *verdict);

#endif
