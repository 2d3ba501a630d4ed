#include "tools/title/shapes.h"

const Solid SHAPE_TUG[] = {
    {.profile = HULL,
     .belt = DARK,
     .sections = {{-80, 14, 12, 0, 0, FLAME},
                  {-76, 20, 18, 0, 0, DARK},
                  {-60, 34, 26, 0, 0, AMBER},
                  {30, 36, 28, 0, 0, WINDOW},
                  {52, 28, 19, 0, -3, AMBER},
                  {84, 12, 8, 0, -8, AMBER}}},
    {.profile = BEVEL,
     .paired = true,
     .origin = {52, -6, 0},
     .sections = {{-70, 10, 10, 0, 0, DARK},
                  {-54, 16, 16, 0, 0, STEEL},
                  {30, 16, 16, 0, 0, STEEL},
                  {46, 8, 8, 0, 0, STEEL}}},
    {.profile = BOX, .axis = ALONG_X, .sections = {{-50, 18, 4, -14, -4, DARK}, {50, 18, 4, -14, -4, DARK}}},
    {0},
};

const Solid SHAPE_STATION[] = {
    {.profile = OCTAGON,
     .axis = ALONG_Y,
     .origin = {-5600, -2000, 11500},
     .sections = {{-1500, 20, 20, 0, 0, DARK},
                  {-500, 170, 170, 0, 0, STEEL},
                  {-160, 220, 220, 0, 0, STEEL},
                  {-60, 760, 760, 0, 0, LAMP},
                  {-30, 770, 770, 0, 0, ARMOUR},
                  {40, 740, 740, 0, 0, ARMOUR},
                  {150, 260, 260, 0, 0, STEEL},
                  {620, 150, 150, 0, 0, DARK},
                  {1200, 10, 10, 0, 0, DARK}}},
    {.profile = HEXAGON,
     .axis = ALONG_X,
     .origin = {-5600, -2000, 11500},
     .sections = {{-1500, 60, 20, 0, -40, RED},
                  {-1300, 110, 40, 0, -40, STEEL},
                  {1300, 110, 40, 0, -40, RED},
                  {1500, 60, 20, 0, -40, RED}}},
    {0},
};

const Solid SHAPE_BEACONS[] = {
    {.profile = BOX,
     .axis = ALONG_Y,
     .paired = true,
     .origin = {2900, -1100, 3500},
     .repeats = 1,
     .step = {500, 0, 2600},
     .sections = {{-170, 4, 4, 0, 0, STEEL},
                  {0, 30, 30, 0, 0, LAMP},
                  {22, 30, 30, 0, 0, STEEL},
                  {90, 6, 6, 0, 0, STEEL}}},
    {0},
};

const Solid SHAPE_ROCK[] = {
    {.profile = OCTAGON,
     .roughness = 0.28,
     .sections = {{-62, 16, 14, 6, 0, ROCK},
                  {-42, 40, 34, 0, 4, ROCK},
                  {-6, 54, 44, -4, 0, ROCK},
                  {34, 42, 38, 4, -4, ROCK},
                  {58, 16, 18, 0, 2, ROCK}}},
    {0},
};

const Solid SHAPE_SKY[] = {
    {.profile = BOX, .sections = {{-40000, 40000, 40000, 0, 0, DARK}, {40000, 40000, 40000, 0, 0, DARK}}},
    {0},
};

// "F10", over a line.
const Solid SHAPE_HUD[] = {
    {.profile = BOX,
     .origin = {42, 52, 0},
     .repeats = 1,
     .step = {22, 0, 0},
     .sections = {{0, 1.5, 12, 0, 0, WINDOW}, {1, 1.5, 12, 0, 0, WINDOW}}},
    {.profile = BOX,
     .origin = {73, 52, 0},
     .repeats = 1,
     .step = {12, 0, 0},
     .sections = {{0, 1.5, 12, 0, 0, WINDOW}, {1, 1.5, 12, 0, 0, WINDOW}}},
    {.profile = BOX,
     .origin = {48, 52.5, 0},
     .repeats = 1,
     .step = {0, 10, 0},
     .sections = {{0, 7, 1.5, 0, 0, WINDOW}, {1, 7, 1.5, 0, 0, WINDOW}}},
    {.profile = BOX,
     .origin = {79, 41.5, 0},
     .repeats = 1,
     .step = {0, 21, 0},
     .sections = {{0, 6, 1.5, 0, 0, WINDOW}, {1, 6, 1.5, 0, 0, WINDOW}}},
    {.profile = BOX, .origin = {100, 32, 0}, .sections = {{0, 60, 1, 0, 0, EMBER}, {1, 60, 1, 0, 0, EMBER}}},
    {0},
};
