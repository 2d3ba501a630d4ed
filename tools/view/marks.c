#include "tools/view/picture.h"

enum { MAX_LABELS = 24, AXIS_LENGTH = 26 };

void draw_axes(struct canvas *canvas, const struct camera *camera, struct area area) {
    const struct render_colour colours[] = {RGB(0xF2606B), RGB(0x8BD450), RGB(0x58A0FF)};
    const char *const names[] = {"X", "Y", "Z"};
    struct camera_axes axes = camera_axes(camera);
    double x = area.x + area.width - 48, y = area.y + 48;
    for (int axis = 0; axis < 3; axis++) {
        if (fabs(axes.forward.v[axis]) > 0.98)
            continue;
        double to_x = x + AXIS_LENGTH * axes.right.v[axis], to_y = y - AXIS_LENGTH * axes.up.v[axis];
        canvas_line(canvas, x, y, to_x, to_y, 2, colours[axis]);
        canvas_disc(canvas, to_x, to_y, 8.5, colours[axis]);
        canvas_text(canvas, to_x, to_y - 7, (struct text_style){11, PANEL, true, .anchor = 0.5}, names[axis]);
    }
}

static bool overlaps(struct area a, struct area b) {
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

static bool project_inside(const struct camera *camera, struct area area, vec3 point, double pixel[2]) {
    return camera_project(camera, area, point, pixel) &&
           overlaps(area, (struct area){pixel[0], pixel[1], 0, 0});
}

static void draw_arrow_ends(struct canvas *canvas, const struct camera *camera, struct area area,
                            const struct mark *mark) {
    double from[2], to[2];
    if (!project_inside(camera, area, mark->to, to) || !camera_project(camera, area, mark->from, from))
        return;
    canvas_disc(canvas, from[0], from[1], 3.5, ARROW);
    double back = atan2(from[1] - to[1], from[0] - to[0]);
    double length = fmin(10, hypot(from[0] - to[0], from[1] - to[1]) / 2);
    for (int side = -1; side <= 1; side += 2)
        canvas_line(canvas, to[0], to[1], to[0] + length * cos(back + side * 0.5),
                    to[1] + length * sin(back + side * 0.5), 2.5, ARROW);
}

struct labels {
    struct area taken[MAX_LABELS];
    size_t count;
};

// Under the arrow's head, unless another label is there.
static void draw_label(struct canvas *canvas, const struct camera *camera, struct area area,
                       const struct mark *mark, struct labels *labels) {
    struct text_style style = {13, INK, .anchor = 0.5, .width = 200};
    double at[2];
    if (labels->count == MAX_LABELS || !project_inside(camera, area, mark->to, at))
        return;
    struct area text = canvas_measure(canvas, at[0], at[1] + 12, style, mark->name);
    struct area plate = {text.x - 5, text.y - 1, text.width + 10, text.height + 2};
    for (size_t i = 0; i < labels->count; i++)
        if (overlaps(plate, labels->taken[i]))
            return;
    labels->taken[labels->count++] = plate;
    canvas_box(canvas, plate, 4, RGBA(0x141518, 0.8f));
    canvas_text(canvas, at[0], at[1] + 12, style, mark->name);
}

void draw_differences(const struct picture *picture, const struct camera *camera, struct area area) {
    const struct scene *scene = picture->scene;
    struct labels labels = {0};
    for (size_t i = 0; i < scene->marks.count; i++)
        if (mark_is_drawn(&scene->marks.items[i]))
            draw_label(picture->canvas, camera, area, &scene->marks.items[i], &labels);
    for (size_t i = 0; i < scene->marks.count; i++)
        if (mark_has_arrow(&scene->marks.items[i]))
            draw_arrow_ends(picture->canvas, camera, area, &scene->marks.items[i]);
}

void draw_dimensions(const struct picture *picture, const struct camera *camera, struct area area) {
    struct canvas *canvas = picture->canvas;
    const struct box *extent = scene_extent(picture->scene, picture->showing);
    double a[2], b[2], scale = camera_pixels_per_unit(camera, area);
    camera_project(camera, area, extent->low, a);
    camera_project(camera, area, extent->high, b);
    double x = floor(fmin(a[0], b[0]) - 14) + 0.5, y = floor(fmax(a[1], b[1]) + 14) + 0.5;
    canvas_line(canvas, a[0], y, b[0], y, 1, FAINT_INK);
    canvas_line(canvas, x, a[1], x, b[1], 1, FAINT_INK);
    for (const double *end = a; end; end = end == a ? b : NULL) {
        canvas_line(canvas, floor(end[0]) + 0.5, y - 4, floor(end[0]) + 0.5, y + 4, 1, FAINT_INK);
        canvas_line(canvas, x - 4, floor(end[1]) + 0.5, x + 4, floor(end[1]) + 0.5, 1, FAINT_INK);
    }
    canvas_text(canvas, (a[0] + b[0]) / 2, y + 5, (struct text_style){13, FAINT_INK, .anchor = 0.5},
                pool_format(picture->pool, "%.5g", round(10 * fabs(a[0] - b[0]) / scale) / 10));
    canvas_text(canvas, x - 6, (a[1] + b[1]) / 2 - 8, (struct text_style){13, FAINT_INK, .anchor = 1},
                pool_format(picture->pool, "%.5g", round(10 * fabs(a[1] - b[1]) / scale) / 10));
}
