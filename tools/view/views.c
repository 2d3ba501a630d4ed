#include "tools/view/picture.h"

struct drawing {
    struct pool *pool;
    LIST(struct render_instance) instances;
    LIST(struct render_line) lines;
};

bool scene_upload(const struct scene *scene, struct renderer *renderer, struct error *error) {
    for (size_t i = 0, number; i < scene->meshes.count; i++)
        if (!renderer_add_mesh(renderer, &scene->meshes.items[i], &number, error))
            return false;
    return true;
}

struct render_colour part_colour(size_t part) {
    static const int first[] = {0x5B9BE6, 0xF2994A, 0x5FC77A, 0xB388EB, 0xEB6565, 0xF2D355,
                                0x45CFD1, 0xF28FC5, 0xB5D94C, 0xB98559, 0x6F6FE8, 0x2F9C86};
    if (part < sizeof first / sizeof *first)
        return RGB(first[part]);
    // Steps of the golden angle keep any run of hues apart.
    double hue = (double)part * 137.508 / DEGREES, light = part % 2 ? 0.68 : 0.52, third = 120 / DEGREES;
    return (struct render_colour){(float)(light + 0.3 * cos(hue)), (float)(light + 0.3 * cos(hue - third)),
                                  (float)(light + 0.3 * cos(hue + third)), 1};
}

static void add_line(struct drawing *drawing, struct render_line line) {
    LIST_ADD(drawing->pool, drawing->lines, line);
}

static void add_box(struct drawing *drawing, const struct box *box, struct render_colour colour) {
    for (int corner = 0; corner < 8; corner++)
        for (int bit = 1; bit < 8; bit *= 2)
            if (!(corner & bit))
                add_line(drawing, (struct render_line){box_corner(box, corner), box_corner(box, corner | bit),
                                                       colour, 1, false});
}

// Under the ship, with a power of ten between its lines.
static void add_floor(struct drawing *drawing, const struct box *box) {
    double step = pow(10, floor(log10(fmax(box_diagonal(box), 1e-3) / 4)));
    for (int axis = 0; axis < 3; axis += 2) {
        double first = ceil(box->low.v[axis] / step);
        for (int i = 0; i <= 40 && (first + i) * step < box->high.v[axis]; i++) {
            vec3 from = box->low, to = box_corner(box, 5);
            from.v[axis] = to.v[axis] = (first + i) * step;
            add_line(drawing, (struct render_line){from, to, RGB(0x2E3136), 1, false});
        }
    }
}

static void add_solids(struct drawing *drawing, const struct picture *picture) {
    const struct side *side = scene_side(picture->scene, picture->showing);
    for (size_t i = 0; i < side->pieces.count; i++) {
        const struct piece *piece = &side->pieces.items[i];
        struct render_colour colour = picture->showing != SHOWING_DIFF ? part_colour(piece->part)
                                      : piece_differs(piece)           ? DIFFERING
                                                                       : AGREEING;
        if (piece == picture->picked)
            colour = (struct render_colour){(colour.r + 1) / 2, (colour.g + 1) / 2, (colour.b + 1) / 2, 1};
        LIST_ADD(drawing->pool, drawing->instances,
                 (struct render_instance){piece->mesh, piece->entry->pose, colour, false});
    }
}

static void add_ghosts(struct drawing *drawing, const struct scene *scene) {
    for (size_t i = 0; i < scene->assembled.pieces.count; i++) {
        const struct piece *piece = &scene->assembled.pieces.items[i];
        LIST_ADD(drawing->pool, drawing->instances,
                 (struct render_instance){piece->mesh, piece->entry->pose,
                                          piece_differs(piece) ? DIFFERING_GHOST : GHOST, true});
    }
    for (size_t i = 0; i < scene->marks.count; i++) {
        const struct mark *mark = &scene->marks.items[i];
        if (mark_has_arrow(mark))
            add_line(drawing, (struct render_line){mark->from, mark->to, ARROW, 2.5f, true});
    }
}

struct render_view picture_view(const struct picture *picture, const struct camera *camera,
                                struct area area) {
    struct drawing drawing = {.pool = picture->pool};
    const struct box *extent = scene_extent(picture->scene, picture->showing);
    add_solids(&drawing, picture);
    add_floor(&drawing, extent);
    add_box(&drawing, extent, RULE);
    if (picture->picked)
        add_box(&drawing, &picture->picked->extent, INK);
    if (picture->showing == SHOWING_DIFF) {
        add_ghosts(&drawing, picture->scene);
        draw_differences(picture, camera, area);
    }
    draw_axes(picture->canvas, camera, area);
    struct camera_axes axes = camera_axes(camera);
    struct render_view view = {(int)area.x,
                               (int)area.y,
                               (int)area.width,
                               (int)area.height,
                               .forward = axes.forward,
                               .up = axes.up,
                               .instances = drawing.instances.items,
                               .instance_count = drawing.instances.count,
                               .lines = drawing.lines.items,
                               .line_count = drawing.lines.count};
    camera_matrix(camera, area, view.matrix);
    return view;
}
