// What the sheet and the window draw alike.
#ifndef SHIPCAP_VIEW_PICTURE_H
#define SHIPCAP_VIEW_PICTURE_H

#include "tools/view/canvas.h"
#include "tools/view/scene.h"

#define AGREEING RGB(0x9A9DA3)
#define DIFFERING RGB(0x35C9A5)
#define GHOST RGBA(0x6FA8FF, 0.18f)
#define DIFFERING_GHOST RGBA(0xFF4A4A, 0.42f)
#define ARROW RGB(0xFFE24A)

enum { HEADER_HEIGHT = 72, LEGEND_WIDTH = 310 };

struct picture {
    struct pool *pool; // for one frame
    struct canvas *canvas;
    const struct scene *scene;
    enum showing showing;
    const struct piece *picked; // or NULL
};

// ---- views.c

bool scene_upload(const struct scene *scene, struct renderer *renderer, struct error *error);
struct render_colour part_colour(size_t part);
// The meshes and lines, for the renderer. Draws the view's axes and marks on the canvas.
struct render_view picture_view(const struct picture *picture, const struct camera *camera, struct area area);

// ---- marks.c

void draw_axes(struct canvas *canvas, const struct camera *camera, struct area area);
// The arrows' ends, and the names of the parts that differ.
void draw_differences(const struct picture *picture, const struct camera *camera, struct area area);
// The width and height of what an orthographic view shows.
void draw_dimensions(const struct picture *picture, const struct camera *camera, struct area area);

// ---- legend.c

// Such as "captured: 11 instances, placed by the capture x.shipcap".
const char *picture_summary(const struct picture *picture);
void draw_header(const struct picture *picture, double width);
// Returns how many columns of LEGEND_WIDTH it took.
int draw_legend(const struct picture *picture, struct area area);

#endif
