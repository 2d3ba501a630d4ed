#include "correlator/base/columns.h"
#include "tools/view/control.h"

#define TURN_PER_PIXEL (0.4 / DEGREES) // these three are Blender's
#define TURN_PER_KEY (15 / DEGREES)
#define ZOOM_PER_NOTCH 1.2
#define HALF_TURN (180 / DEGREES)
#define MARGIN 40

struct orbit {
    struct control control;
    vec3 target;
    struct bearing bearing;
    double distance;
    bool orthographic;
    bool snapped; // orthographic only until it is turned
};

static struct camera orbit_camera(const struct control *control, const struct control_context *context) {
    const struct orbit *orbit = (const struct orbit *)control;
    return camera_around(orbit->target, orbit->bearing, orbit->distance,
                         orbit->orthographic || orbit->snapped, &context->scene->extent);
}

static void frame(struct orbit *orbit, const struct box *box, struct area area) {
    orbit->target = box_centre(box);
    orbit->distance = camera_fit(box, orbit->bearing, orbit->orthographic || orbit->snapped, area, MARGIN);
}

static void turn(struct orbit *orbit, double heading, double pitch) {
    orbit->bearing.heading = remainder(orbit->bearing.heading + heading, 2 * HALF_TURN);
    orbit->bearing.pitch = fmax(-HALF_TURN / 2, fmin(HALF_TURN / 2, orbit->bearing.pitch + pitch));
    orbit->snapped = false;
}

static void zoom(struct orbit *orbit, const struct scene *scene, double notches) {
    double size = fmax(box_diagonal(&scene->extent), 1e-3);
    orbit->distance = fmax(size * 1e-5, fmin(size * 100, orbit->distance * pow(ZOOM_PER_NOTCH, -notches)));
}

static void pan(struct orbit *orbit, const struct control_context *context) {
    struct camera camera = orbit_camera(&orbit->control, context);
    struct camera_axes axes = bearing_axes(orbit->bearing);
    vec3 pixels =
        vec3_sub(vec3_scale(axes.up, context->input->dy), vec3_scale(axes.right, context->input->dx));
    orbit->target =
        vec3_add(orbit->target, vec3_scale(pixels, 1 / camera_pixels_per_unit(&camera, context->area)));
}

static bool is_held(const struct window_input *input, enum window_button button) {
    return input->button_down[button] || input->button_released[button];
}

static bool follow_pointer(struct orbit *orbit, const struct control_context *context) {
    const struct window_input *input = context->input;
    bool drags = (is_held(input, BUTTON_MIDDLE) || (input->alt && is_held(input, BUTTON_LEFT))) &&
                 (input->dx != 0 || input->dy != 0);
    if (drags && input->shift)
        pan(orbit, context);
    else if (drags && input->control)
        zoom(orbit, context->scene, -input->dy / 40);
    else if (drags)
        turn(orbit, input->dx * TURN_PER_PIXEL, -input->dy * TURN_PER_PIXEL);
    if (input->wheel != 0)
        zoom(orbit, context->scene, input->wheel);
    return drags || input->wheel != 0;
}

static void reverse(struct bearing *bearing) {
    if (fabs(bearing->pitch) < HALF_TURN / 2)
        bearing->heading = remainder(bearing->heading + HALF_TURN, 2 * HALF_TURN);
    bearing->pitch = -bearing->pitch;
}

static void press_digit(struct orbit *orbit, int digit, bool opposite) {
    if (digit == 1 || digit == 3 || digit == 7) {
        orbit->bearing = digit == 1 ? BEARING_FRONT : digit == 3 ? BEARING_SIDE : BEARING_TOP;
        orbit->snapped = true;
        if (opposite)
            reverse(&orbit->bearing);
    } else if (digit == 9) {
        reverse(&orbit->bearing);
    } else if (digit == 5) {
        orbit->orthographic = !(orbit->orthographic || orbit->snapped);
        orbit->snapped = false;
    } else {
        turn(orbit, ((digit == 4) - (digit == 6)) * TURN_PER_KEY,
             ((digit == 2) - (digit == 8)) * TURN_PER_KEY);
    }
}

static bool follow_keys(struct orbit *orbit, const struct control_context *context) {
    const bool *pressed = context->input->key_pressed;
    bool moved = false;
    for (int digit = 1; digit <= 9; digit++)
        if (pressed[GLFW_KEY_KP_0 + digit] || pressed[GLFW_KEY_0 + digit]) {
            press_digit(orbit, digit, context->input->control);
            moved = true;
        }
    int notches = pressed[GLFW_KEY_KP_ADD] - pressed[GLFW_KEY_KP_SUBTRACT];
    if (notches)
        zoom(orbit, context->scene, notches);
    bool closes_in = context->picked && (pressed[GLFW_KEY_KP_DECIMAL] || pressed[GLFW_KEY_PERIOD]);
    if (closes_in || pressed[GLFW_KEY_HOME])
        frame(orbit, closes_in ? &context->picked->extent : scene_extent(context->scene, context->showing),
              context->area);
    return moved || notches || closes_in || pressed[GLFW_KEY_HOME];
}

static enum activity orbit_update(struct control *control, const struct control_context *context) {
    bool dragged = follow_pointer((struct orbit *)control, context);
    return follow_keys((struct orbit *)control, context) || dragged ? ACTIVITY_MOVED : ACTIVITY_NONE;
}

static text_list orbit_readout(const struct control *control, struct pool *pool) {
    const struct orbit *orbit = (const struct orbit *)control;
    text_list lines = {0};
    LIST_ADD(pool, lines,
             pool_format(pool, "heading %s, pitch %s, %.1f from %s, %s",
                         format_fixed(pool, orbit->bearing.heading * DEGREES, 0),
                         format_fixed(pool, orbit->bearing.pitch * DEGREES, 0), orbit->distance,
                         format_vector(pool, orbit->target, 1),
                         orbit->orthographic || orbit->snapped ? "orthographic" : "perspective"));
    return lines;
}

struct control *orbit_create(struct pool *pool, const struct control_context *context) {
    struct orbit *orbit = POOL_NEW(pool, struct orbit, 1);
    orbit->control = (struct control){
        "Middle or Alt+left: orbit  ·  with Shift: pan  ·  Wheel: zoom  ·  1 3 7: views  ·  Home: all",
        orbit_update, orbit_camera, orbit_readout, NULL};
    orbit->bearing = BEARING_QUARTER;
    frame(orbit, scene_extent(context->scene, context->showing), context->area);
    return &orbit->control;
}
