// What scene_write is made of: the two forms of capture, and the constants that both record.
#ifndef SHIPCAP_TESTS_SCENE_CAPTURE_H
#define SHIPCAP_TESTS_SCENE_CAPTURE_H

#include <stdio.h>

#include "correlator/tests/scene.h"

// SCENE_THREE_ROWS keeps its w row apart, beyond what a text log shows.
enum { SCENE_CONSTANTS = 128, SCENE_LONE_W_ROW = 127 };

// They keep their values from draw to draw.
struct scene_constants {
    float c[SCENE_CONSTANTS][4];
};

struct scene_constants scene_constants_create(void);
void scene_constants_load(struct scene_constants *constants, const struct scene_draw *draw);

// Both write the draws from `first` up to `end`.
void scene_write_text(FILE *out, const struct scene *scene, const struct scene_film *film, size_t first,
                      size_t end, enum scene_form form);
void scene_write_binary(FILE *out, const struct scene *scene, const struct scene_film *film, size_t first,
                        size_t end);

#endif
