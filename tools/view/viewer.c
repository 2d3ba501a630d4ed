#include "tools/view/control.h"
#include "tools/view/outputs.h"
#include "tools/view/pick.h"
#include "tools/view/picture.h"

enum {
    START_WIDTH = 1280,
    START_HEIGHT = 800,
    LEAST_WIDTH = 640,
    LEAST_HEIGHT = 480,
    HELP_HEIGHT = 32,
    LINE = 20
};

struct viewer {
    struct window *window;
    struct renderer *renderer;
    struct canvas *canvas;
    struct control *control; // one of the next two
    struct control *orbit, *fly;
    double scale;   // of the flight
    bool new_orbit; // the probe has yet to be seated at it
    struct control_context context;
    // What standard output has yet to be told.
    bool new_showing, new_pick, new_camera;
};

static struct area view_area(int width, int height) {
    return (struct area){0, HEADER_HEIGHT, fmax(width - LEGEND_WIDTH, 1),
                         fmax(height - HEADER_HEIGHT - HELP_HEIGHT, 1)};
}

// The same instance on the side that is shown now, or NULL.
static const struct piece *counterpart(const struct side *side, const struct piece *piece) {
    for (size_t i = 0; piece && i < side->pieces.count; i++)
        if (side->pieces.items[i].verdict == piece->verdict)
            return &side->pieces.items[i];
    return NULL;
}

static bool switch_sides(struct viewer *viewer) {
    struct control_context *context = &viewer->context;
    const bool *pressed = context->input->key_pressed;
    if (!context->scene->assembled.pieces.count || !(pressed[GLFW_KEY_TAB] || pressed[GLFW_KEY_G]))
        return false;
    enum showing wanted = pressed[GLFW_KEY_TAB] ? SHOWING_STATIC : SHOWING_DIFF;
    context->showing = context->showing == wanted ? SHOWING_PLACED : wanted;
    viewer->new_pick = context->picked != NULL;
    context->picked = counterpart(scene_side(context->scene, context->showing), context->picked);
    return viewer->new_showing = true;
}

// The probe takes over the orbit's view, or keeps its own place if the orbit has not moved since.
static bool switch_modes(struct pool *pool, struct viewer *viewer) {
    if (!viewer->context.input->key_pressed[GLFW_KEY_F])
        return false;
    if (!viewer->fly)
        viewer->fly = fly_create(pool, &viewer->context, viewer->scale);
    if (viewer->new_orbit) {
        struct camera camera = viewer->orbit->camera(viewer->orbit, &viewer->context);
        fly_seat(viewer->fly, &viewer->context, &camera);
    }
    viewer->new_orbit = false;
    viewer->control = viewer->control == viewer->fly ? viewer->orbit : viewer->fly;
    return viewer->new_camera = true;
}

static bool follow_click(struct viewer *viewer) {
    struct control_context *context = &viewer->context;
    const struct window_input *input = context->input;
    struct area area = context->area;
    if (!input->button_pressed[BUTTON_LEFT] || input->alt || input->x >= area.width || input->y < area.y ||
        input->y >= area.y + area.height)
        return false;
    struct camera camera = viewer->control->camera(viewer->control, context);
    context->picked =
        pick(context->scene, context->showing, camera_ray(&camera, area, input->x + 0.5, input->y + 0.5));
    return viewer->new_pick = true;
}

static void draw_card(struct canvas *canvas, double x, double y, const char *title, const text_list *lines) {
    struct text_style heading = {15, INK, .bold = true}, body = {13, .colour = INK};
    double width = canvas_measure(canvas, 0, 0, heading, title).width;
    for (size_t i = 0; i < lines->count; i++)
        width = fmax(width, canvas_measure(canvas, 0, 0, body, lines->items[i]).width);
    canvas_box(canvas, (struct area){x, y, width + 24, (double)lines->count * LINE + 42}, 6,
               RGBA(0x101114, 0.88f));
    canvas_text(canvas, x + 12, y + 10, heading, title);
    for (size_t i = 0; i < lines->count; i++)
        canvas_text(canvas, x + 12, y + 35 + (double)i * LINE, body, lines->items[i]);
}

static void draw_panels(const struct viewer *viewer, const struct picture *picture) {
    struct canvas *canvas = viewer->canvas;
    struct area area = viewer->context.area;
    double width = viewer->context.input->width, bottom = area.y + area.height;
    struct text_style faint = {13, .colour = FAINT_INK};
    if (viewer->control->decorate)
        viewer->control->decorate(viewer->control, &viewer->context, canvas);
    text_list readout = viewer->control->readout(viewer->control, picture->pool);
    for (size_t i = 0; i < readout.count; i++)
        canvas_text(canvas, 20, bottom - 6 - (double)(readout.count - i) * LINE, faint, readout.items[i]);
    if (picture->picked) {
        text_list lines = piece_describe(picture->pool, picture->picked);
        draw_card(canvas, 12, area.y + 12, picture->picked->name, &lines);
    }
    draw_header(picture, width);
    draw_legend(picture, (struct area){area.width, area.y, LEGEND_WIDTH, area.height});
    canvas_box(canvas, (struct area){0, bottom, width, HELP_HEIGHT}, 0, PANEL);
    canvas_text(
        canvas, 20, bottom + 8, faint,
        pool_format(picture->pool, "%s  ·  F: %s  ·  Click: pick%s  ·  Esc: quit", viewer->control->help,
                    viewer->control == viewer->fly ? "orbit" : "fly",
                    picture->scene->assembled.pieces.count ? "  ·  Tab: captured/static  ·  G: ghost" : ""));
}

static struct picture current_picture(const struct viewer *viewer) {
    const struct control_context *context = &viewer->context;
    return (struct picture){pool_create(), viewer->canvas, context->scene, context->showing, context->picked};
}

static bool draw(const struct viewer *viewer, const struct picture *picture, struct error *error) {
    const struct window_input *input = viewer->context.input;
    if (input->width <= 0 || input->height <= 0)
        return true;
    struct camera camera = viewer->control->camera(viewer->control, &viewer->context);
    canvas_begin(viewer->canvas, input->width, input->height);
    struct render_view view = picture_view(picture, &camera, viewer->context.area);
    draw_panels(viewer, picture);
    bool fits = input->width > LEGEND_WIDTH && input->height > HEADER_HEIGHT + HELP_HEIGHT;
    struct render_frame frame = {
        input->width, input->height, BACKGROUND, &view, fits, canvas_finish(viewer->canvas), true};
    return renderer_draw(viewer->renderer, &frame, error);
}

static void say_lines(const char *prefix, text_list lines) {
    for (size_t i = 0; i < lines.count; i++)
        say(stdout, "%s%s", prefix, lines.items[i]);
}

// The camera is told of once it has come to rest.
static void tell(struct viewer *viewer, const struct picture *picture, bool resting) {
    if (viewer->new_showing)
        say(stdout, "showing %s", picture_summary(picture));
    if (viewer->new_pick)
        say(stdout, "picked %s", picture->picked ? picture->picked->name : "nothing");
    if (viewer->new_pick && picture->picked)
        say_lines("  ", piece_describe(picture->pool, picture->picked));
    if (viewer->new_camera && resting)
        say_lines("camera: ", viewer->control->readout(viewer->control, picture->pool));
    viewer->new_showing = viewer->new_pick = false;
    viewer->new_camera &= !resting;
    fflush(stdout);
}

static bool run_frames(struct pool *pool, struct viewer *viewer, struct error *error) {
    bool done = true;
    for (enum activity activity = ACTIVITY_MOVING; done;) {
        const struct window_input *input = window_poll(viewer->window, activity != ACTIVITY_MOVING);
        if (input->closed || input->key_pressed[GLFW_KEY_ESCAPE])
            break;
        viewer->context.input = input;
        viewer->context.area = view_area(input->width, input->height);
        if (!viewer->control)
            viewer->control = viewer->orbit = orbit_create(pool, &viewer->context);
        bool switched = switch_sides(viewer), clicked = follow_click(viewer);
        switched |= switch_modes(pool, viewer);
        activity = viewer->control->update(viewer->control, &viewer->context);
        viewer->new_camera |= activity != ACTIVITY_NONE;
        viewer->new_orbit |= activity != ACTIVITY_NONE && viewer->control == viewer->orbit;
        struct picture picture = current_picture(viewer);
        if (switched || clicked || activity != ACTIVITY_NONE || input->damaged)
            done = draw(viewer, &picture, error);
        if (done)
            tell(viewer, &picture,
                 activity != ACTIVITY_MOVING && !input->button_down[BUTTON_MIDDLE] &&
                     !input->button_down[BUTTON_LEFT]);
        pool_destroy(picture.pool);
    }
    return done;
}

bool viewer_run(struct pool *pool, const struct scene *scene, enum showing showing, double scale,
                struct error *error) {
    struct viewer viewer = {.scale = scale,
                            .new_orbit = true,
                            .context = {.scene = scene, .showing = showing},
                            .new_showing = true,
                            .new_camera = true};
    viewer.window =
        window_open(pool_format(pool, "%s - shipcap-view", scene->ship.id), START_WIDTH, START_HEIGHT, error);
    if (!viewer.window)
        return false;
    glfwSetWindowSizeLimits(window_handle(viewer.window), LEAST_WIDTH, LEAST_HEIGHT, GLFW_DONT_CARE,
                            GLFW_DONT_CARE);
    viewer.canvas = canvas_create();
    viewer.renderer = renderer_create(viewer.window, error);
    bool done =
        viewer.renderer && scene_upload(scene, viewer.renderer, error) && run_frames(pool, &viewer, error);
    struct error later;
    done = renderer_destroy(viewer.renderer, done ? error : &later) && done;
    canvas_destroy(viewer.canvas);
    window_close(viewer.window);
    return done;
}
