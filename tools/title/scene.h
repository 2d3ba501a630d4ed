// What each frame of the loop draws, and where. Nothing here knows the GPU.
#ifndef SHIPCAP_TITLE_SCENE_H
#define SHIPCAP_TITLE_SCENE_H

#include "tools/title/ship.h"

enum { SCREEN_WIDTH = 1280, SCREEN_HEIGHT = 720, FRAME_RATE = 30, FRAME_COUNT = 600, MAX_DRAWS = 32 };

// A model is a mesh as it is uploaded: each level of each of the ship's meshes, the negated twin's, and the
// props.
enum {
    MODEL_NEGATED_TWIN = SHIP_MESH_COUNT * LEVEL_COUNT,
    MODEL_TUG = MODEL_NEGATED_TWIN + LEVEL_COUNT,
    MODEL_STATION,
    MODEL_BEACONS,
    MODEL_ROCK,
    MODEL_SKY,
    MODEL_HUD,
    MODEL_COUNT
};

typedef enum { LOOK_SUNLIT, LOOK_PLANETLIT, LOOK_SKY, LOOK_HUD } Look;

typedef struct {
    int model;
    Look look;
    Matrix world, view_projection;
} Draw;

typedef struct {
    Vector eye;
    Draw draws[MAX_DRAWS]; // the ship's instances first, in their order
    size_t draw_count;
} Frame;

Mesh scene_model(int model);
// Particles behind the ship, in its space. A square's corners differ only in their texture coordinates.
Mesh scene_sparks(void);
// True for the hulls and the stage, whose texture coordinates need the range of floats.
bool scene_model_is_large(int model);
void scene_frame(const Ship *ship, int number, Frame *frame);

#endif
