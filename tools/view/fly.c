// The fly mode: keys and pointer for the probe of flight/, and its marks on the screen.
#include "correlator/base/columns.h"
#include "tools/view/control.h"
#include "tools/view/flight/probe.h"

#define SLOPE 0.52      // a vertical field of view of 55 degrees
#define SPEED 200       // units a second, at scale 1
#define USUAL_SIZE 2000 // of the ships that scale 1 suits
#define FAST 5
#define TURN_PER_PIXEL (0.2 / DEGREES)
#define TURN_PER_SECOND (70 / DEGREES)
// A step after a pause, and the longest after a slow frame, in seconds.
#define FIRST_STEP (1.0 / 60)
#define LONGEST_STEP 0.25

struct fly {
    struct control control;
    struct pool *pool;
    struct tree *trees; // for each mesh of the scene
    const struct side *side;
    struct cells cells; // one for each piece of that side
    struct probe probe;
    struct chase_view view;
    double seconds;
    bool moving;
};

static void fill_cells(struct fly *fly, const struct side *side) {
    fly->side = side;
    fly->cells.list.count = 0;
    for (size_t i = 0; i < side->pieces.count; i++)
        cells_add(fly->pool, &fly->cells, &fly->trees[side->pieces.items[i].mesh],
                  &side->pieces.items[i].entry->pose);
}

// The probe stays where it is, unless that is now inside a hull.
static void enter_side(struct fly *fly, const struct side *side) {
    fill_cells(fly, side);
    struct probe placed = probe_create(&fly->cells, fly->probe.scale, fly->probe.position);
    fly->probe.position = placed.position;
    fly->probe.cell = placed.cell;
}

static int key_axis(const struct window_input *input, int more, int less) {
    return (input->key_down[more] || input->key_pressed[more]) -
           (input->key_down[less] || input->key_pressed[less]);
}

static bool steer(struct probe *probe, const struct window_input *input, double seconds) {
    int right = key_axis(input, GLFW_KEY_RIGHT, GLFW_KEY_LEFT),
        up = key_axis(input, GLFW_KEY_UP, GLFW_KEY_DOWN);
    probe_turn(probe, right * TURN_PER_SECOND * seconds, up * TURN_PER_SECOND * seconds);
    vec3 way = vec3_add(vec3_scale(probe_sight(probe), key_axis(input, GLFW_KEY_W, GLFW_KEY_S)),
                        vec3_scale(probe_right(probe), key_axis(input, GLFW_KEY_D, GLFW_KEY_A)));
    way.v[1] += key_axis(input, GLFW_KEY_E, GLFW_KEY_Q);
    probe_move(probe, vec3_scale(vec3_unit(way), SPEED * probe->scale * seconds *
                                                     (input->shift     ? FAST
                                                      : input->control ? 1.0 / FAST
                                                                       : 1)));
    return right || up || vec3_length(way) > 0;
}

static enum activity fly_update(struct control *control, const struct control_context *context) {
    struct fly *fly = (struct fly *)control;
    const struct window_input *input = context->input;
    double seconds = fly->moving ? fmin(input->seconds - fly->seconds, LONGEST_STEP) : FIRST_STEP;
    fly->seconds = input->seconds;
    bool switched = fly->side != scene_side(context->scene, context->showing);
    if (switched)
        enter_side(fly, scene_side(context->scene, context->showing));
    bool looks = (input->button_down[BUTTON_RIGHT] || input->button_released[BUTTON_RIGHT] ||
                  input->button_down[BUTTON_MIDDLE]) &&
                 (input->dx != 0 || input->dy != 0);
    if (looks)
        probe_turn(&fly->probe, input->dx * TURN_PER_PIXEL, -input->dy * TURN_PER_PIXEL);
    fly->probe.first_person ^= input->key_pressed[GLFW_KEY_H];
    bool was_moving = fly->moving, steered = steer(&fly->probe, input, seconds);
    fly->moving = chase_follow(&fly->probe, seconds) || steered;
    fly->view = chase_prepare(&fly->probe);
    return fly->moving                                                         ? ACTIVITY_MOVING
           : was_moving || switched || looks || input->key_pressed[GLFW_KEY_H] ? ACTIVITY_MOVED
                                                                               : ACTIVITY_NONE;
}

static struct camera fly_camera(const struct control *control, const struct control_context *context) {
    const struct fly *fly = (const struct fly *)control;
    struct box bounds = probe_bounds(&fly->probe);
    // The corners of the near plane stay inside the sphere that keeps the eye from the walls.
    double corner = hypot(1, SLOPE * hypot(1, context->area.width / context->area.height));
    return (struct camera){.eye = fly->view.eye,
                           .target = fly->view.target,
                           .up = fly->view.up,
                           .slope = SLOPE,
                           .near = 0.9 * CAMERA_RADIUS * fly->probe.scale / corner,
                           .far = 2 * box_diagonal(&bounds)};
}

static text_list fly_readout(const struct control *control, struct pool *pool) {
    const struct fly *fly = (const struct fly *)control;
    const struct piece *pieces = fly->side->pieces.items;
    const struct chase_view *view = &fly->view;
    text_list lines = {0};
    LIST_ADD(pool, lines,
             pool_format(pool, "probe at %s, cell %s, %s", format_vector(pool, fly->probe.position, 1),
                         fly->probe.cell == NONE ? "none" : pieces[fly->probe.cell].name,
                         fly->probe.first_person ? "first person"
                         : view->first_person    ? "first person, for want of room"
                                                 : "third person"));
    LIST_ADD(pool, lines,
             view->sighted == NONE
                 ? "sight on nothing"
                 : pool_format(pool, "sight on %s at %s, %.1f away", pieces[view->sighted].name,
                               format_vector(pool, view->target, 1),
                               vec3_distance(view->target, fly->probe.position)));
    return lines;
}

// No wall lies between the eye and the probe, so it can be drawn over everything.
static void draw_probe(const struct fly *fly, struct canvas *canvas, const struct camera *camera,
                       struct area area) {
    double radius = PROBE_RADIUS * fly->probe.scale, pixels[4][2];
    vec3 nose = vec3_scale(probe_sight(&fly->probe), radius),
         wing = vec3_scale(probe_right(&fly->probe), radius);
    vec3 corners[] = {nose, vec3_sub(wing, nose), vec3_scale(nose, -0.4),
                      vec3_sub(vec3_scale(wing, -1), nose)};
    for (int i = 0; i < 4; i++)
        if (!camera_project(camera, area, vec3_add(fly->probe.position, corners[i]), pixels[i]))
            return;
    for (int i = 0; i < 4; i++)
        canvas_line(canvas, pixels[i][0], pixels[i][1], pixels[(i + 1) % 4][0], pixels[(i + 1) % 4][1], 2,
                    RGB(0xFFE24A));
}

static void fly_decorate(const struct control *control, const struct control_context *context,
                         struct canvas *canvas) {
    const struct fly *fly = (const struct fly *)control;
    struct camera camera = fly_camera(control, context);
    if (!fly->view.first_person)
        draw_probe(fly, canvas, &camera, context->area);
    double x = context->area.x + context->area.width / 2, y = context->area.y + context->area.height / 2;
    static const double arms[][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    for (int i = 0; i < 8; i++) {
        const double *arm = arms[i % 4];
        canvas_line(canvas, x + 4 * arm[0], y + 4 * arm[1], x + 12 * arm[0], y + 12 * arm[1], i < 4 ? 4 : 2,
                    i < 4 ? RGB(0x000000) : RGB(0xFFFFFF));
    }
}

struct control *fly_create(struct pool *pool, const struct control_context *context, double scale) {
    const struct scene *scene = context->scene;
    struct fly *fly = POOL_NEW(pool, struct fly, 1);
    *fly = (struct fly){{"W A S D Q E: fly  ·  Right drag or arrows: look  ·  H: first/third person",
                         fly_update, fly_camera, fly_readout, fly_decorate},
                        pool,
                        POOL_NEW(pool, struct tree, scene->meshes.count),
                        .probe.scale = scale};
    for (size_t m = 0; m < scene->meshes.count; m++)
        fly->trees[m] = tree_build(pool, &scene->meshes.items[m]);
    double size = box_diagonal(&scene_side(scene, context->showing)->extent);
    if (size > 0 && size < BOOM_LENGTH * scale)
        NOTE("the ship is %.4g units across, less than the camera's boom of %g; try --scale %.1g", size,
             BOOM_LENGTH * scale, size / USUAL_SIZE);
    return &fly->control;
}

void fly_seat(struct control *control, const struct control_context *context, const struct camera *camera) {
    struct fly *fly = (struct fly *)control;
    fill_cells(fly, scene_side(context->scene, context->showing));
    // Unlike the line of sight, this still gives a heading when the camera looks straight down.
    vec3 right = camera_axes(camera).right;
    bool first_person = fly->probe.first_person;
    fly->probe = probe_facing(&fly->cells, fly->probe.scale, camera->eye, camera->target,
                              atan2(-right.v[2], right.v[0]));
    fly->probe.first_person = first_person;
    fly->moving = false;
    fly->view = chase_prepare(&fly->probe);
}
