// Where the picture is taken from. The world is the game's: left-handed, with Y up.
#ifndef SHIPCAP_VIEW_CAMERA_H
#define SHIPCAP_VIEW_CAMERA_H

#include "correlator/base/box.h"

// Pixels, from the picture's top left.
struct area {
    double x, y, width, height;
};

struct camera {
    vec3 eye, target;
    vec3 up;           // any direction above the line of sight
    double slope;      // the tangent of half the vertical field of view
    bool orthographic; // then it shows what the perspective would at the target's distance
    double near, far;  // from the eye; `near` may be negative if it is orthographic
};

struct camera_axes {
    vec3 right, up, forward;
};

struct ray {
    vec3 from, direction;
};

// In radians. A heading of 0 looks along +Z and one of 90 degrees along +X; a positive pitch looks up.
struct bearing {
    double heading, pitch;
};

// The bow is at +Z, and starboard at +X.
#define BEARING_SIDE ((struct bearing){-90 / DEGREES, 0})
#define BEARING_TOP ((struct bearing){-90 / DEGREES, -90 / DEGREES})
#define BEARING_FRONT ((struct bearing){180 / DEGREES, 0})
#define BEARING_QUARTER ((struct bearing){-132 / DEGREES, -26 / DEGREES})

struct camera_axes bearing_axes(struct bearing bearing);
struct camera_axes camera_axes(const struct camera *camera);

// Looks at `target` from `distance`, with all of `extent` between its planes.
struct camera camera_around(vec3 target, struct bearing bearing, double distance, bool orthographic,
                            const struct box *extent);
// The distance from the box's centre at which such a camera shows the whole box, with `margin` pixels to
// spare.
double camera_fit(const struct box *box, struct bearing bearing, bool orthographic, struct area area,
                  double margin);
// At the target's distance.
double camera_pixels_per_unit(const struct camera *camera, struct area area);

// As struct render_view takes it.
void camera_matrix(const struct camera *camera, struct area area, double matrix[4][4]);
// False for a point before the near plane.
bool camera_project(const struct camera *camera, struct area area, vec3 point, double pixel[2]);
// Starts on the near plane.
struct ray camera_ray(const struct camera *camera, struct area area, double x, double y);

// Bit N of `index` picks the high side on axis N.
static inline vec3 box_corner(const struct box *box, int index) {
    vec3 corner;
    for (int axis = 0; axis < 3; axis++)
        corner.v[axis] = index >> axis & 1 ? box->high.v[axis] : box->low.v[axis];
    return corner;
}

#endif
