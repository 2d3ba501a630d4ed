// A camera mode: what the window needs of whatever moves the camera.
#ifndef SHIPCAP_VIEW_CONTROL_H
#define SHIPCAP_VIEW_CONTROL_H

#include "tools/view/camera.h"
#include "tools/view/canvas.h"

#include "tools/view/scene.h"
#include "tools/view/window.h"

struct control_context {
    const struct window_input *input;
    struct area area; // of the view
    const struct scene *scene;
    enum showing showing;
    const struct piece *picked; // or NULL
};

enum activity {
    ACTIVITY_NONE,
    ACTIVITY_MOVED,
    ACTIVITY_MOVING, // and goes on with no further input
};

// A mode's own struct starts with this.
struct control {
    const char *help; // its keys, in one line
    enum activity (*update)(struct control *control, const struct control_context *context);
    struct camera (*camera)(const struct control *control, const struct control_context *context);
    text_list (*readout)(const struct control *control, struct pool *pool);
    // Its own marks on the view; may be NULL.
    void (*decorate)(const struct control *control, const struct control_context *context,
                     struct canvas *canvas);
};

// Orbit, pan and zoom as in Blender. It starts with the whole scene in view.
struct control *orbit_create(struct pool *pool, const struct control_context *context);

// A probe that flies between the hulls; seat it before use. `scale` multiplies its lengths.
struct control *fly_create(struct pool *pool, const struct control_context *context, double scale);
// Puts the probe near the camera's eye, with its sight on the camera's target.
void fly_seat(struct control *control, const struct control_context *context, const struct camera *camera);

#endif
