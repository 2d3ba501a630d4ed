#include "correlator/tests/scene_capture.h"

struct scene_constants scene_constants_create(void) {
    struct scene_constants constants;
    struct dice dice = {1};
    for (int i = 0; i < 4 * SCENE_CONSTANTS; i++)
        constants.c[i / 4][i % 4] = (float)dice_between(&dice, 0, 1);
    return constants;
}

void scene_constants_load(struct scene_constants *constants, const struct scene_draw *draw) {
    const struct scene_layout *layout = &draw->layout;
    for (uint32_t i = 0; i < 12; i++)
        constants->c[draw->normal_first + i / 4][i % 4] =
            i % 4 < 3 ? (float)draw->world_view.m[i / 4][i % 4] : 0;
    for (uint32_t row = 0; row < 4; row++) {
        uint32_t at = row == 3 && layout->shape == SCENE_THREE_ROWS ? SCENE_LONE_W_ROW : layout->first + row;
        for (uint32_t k = 0; k < 4; k++)
            constants->c[at][k] =
                (float)(layout->shape == SCENE_COLUMNS ? draw->clip.m[k][row] : draw->clip.m[row][k]);
    }
}
