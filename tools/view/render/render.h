// Draws meshes, lines and an overlay with Vulkan. A frame is plain data, and is not kept.
// A renderer belongs to one thread.
//
// If the environment has SHIPCAP_VALIDATE=1, the Khronos validation layer runs, with its synchronization
// checks; its messages go to stderr and make renderer_destroy fail.
#ifndef SHIPCAP_VIEW_RENDER_H
#define SHIPCAP_VIEW_RENDER_H

#include "correlator/ship/ship.h"

struct renderer;
struct window;

// sRGB, from 0 to 1, not premultiplied.
struct render_colour {
    float r, g, b, a;
};

struct render_instance {
    size_t mesh; // from renderer_add_mesh
    affine pose; // may be a mirror
    struct render_colour colour;
    // Translucent by colour.a, and denser where seen edge-on. Hidden by a solid before it or in the same
    // place.
    bool ghost;
};

struct render_line {
    vec3 from, to;
    struct render_colour colour;
    float width; // in pixels; 0 means 1.5
    bool on_top; // not hidden by meshes
};

struct render_view {
    int x, y, width,
        height; // in pixels from the frame's top left; a later view covers an earlier one's meshes
    // Rows; clip = matrix · (x, y, z, 1). As in Direct3D, x/w runs right and y/w runs UP, from -1 to 1.
    // Depth is reversed: z/w is 1 at the near plane and 0 at the far one. The world is left-handed: with x to
    // the right and y up, z points away from the eye.
    double matrix[4][4];
    vec3 forward, up; // the camera's, in the world; the lights turn with them
    const struct render_instance *instances;
    size_t instance_count;
    const struct render_line *lines;
    size_t line_count;
};

struct render_frame {
    int width, height; // in pixels; for a window, what window_poll last gave
    struct render_colour background;
    const struct render_view *views;
    size_t view_count;
    const uint8_t *overlay; // width × height of premultiplied sRGB R, G, B, A, top row first; or NULL
    bool overlay_changed;   // since the last frame; the first overlay of each size is read regardless
};

// With a NULL window it draws offscreen, and needs no display. The window must outlive the renderer.
struct renderer *renderer_create(struct window *window, struct error *error);
// Always frees. False if the validation layer has said anything. Accepts NULL.
bool renderer_destroy(struct renderer *renderer, struct error *error);

// Copies the mesh; they are numbered from 0. Faces are shaded flat where it has no normals.
bool renderer_add_mesh(struct renderer *renderer, const struct mesh *mesh, size_t *number,
                       struct error *error);
// Draws, and shows the result if there is a window. Frames may differ in size; an empty one is skipped.
bool renderer_draw(struct renderer *renderer, const struct render_frame *frame, struct error *error);
// The last frame, as width × height of sRGB R, G, B, A, top row first.
bool renderer_read(struct renderer *renderer, uint8_t *pixels, struct error *error);

// In the last frame: one for each mesh that a view shows solid, and one for each that it shows as a ghost.
size_t renderer_mesh_draws(const struct renderer *renderer);
const char *renderer_device_name(const struct renderer *renderer);

#endif
