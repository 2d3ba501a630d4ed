#include <png.h>

#include "correlator/base/columns.h"
#include "correlator/base/platform.h"
#include "tools/view/outputs.h"
#include "tools/view/picture.h"

enum { PANES_WIDTH = 1450, HEIGHT = 960, LEFT_WIDTH = 800, UPPER_HEIGHT = 370, MARGIN = 72, PANE_COUNT = 4 };
// Keeps the sheet within the 4,096 pixels that every Vulkan device can draw.
enum { MOST_LEGEND_COLUMNS = 8 };

struct pane {
    const char *name, *remark;
    struct area area;
    struct bearing bearing;
    bool orthographic;
    struct camera camera;
};

static void lay_out(const struct box *extent, struct pane panes[PANE_COUNT]) {
    double right = PANES_WIDTH - LEFT_WIDTH, middle = HEADER_HEIGHT + UPPER_HEIGHT, lower = HEIGHT - middle;
    panes[0] = (struct pane){"Side",
                             "from starboard (+X)",
                             {0, HEADER_HEIGHT, LEFT_WIDTH, UPPER_HEIGHT},
                             BEARING_SIDE,
                             .orthographic = true};
    panes[1] = (struct pane){
        "Top", "from above (+Y)", {0, middle, LEFT_WIDTH, lower}, BEARING_TOP, .orthographic = true};
    panes[2] = (struct pane){"Front",
                             "from ahead (+Z)",
                             {LEFT_WIDTH, HEADER_HEIGHT, right, UPPER_HEIGHT},
                             BEARING_FRONT,
                             .orthographic = true};
    panes[3] = (struct pane){"Three-quarter",
                             "from the starboard bow",
                             {LEFT_WIDTH, middle, right, lower},
                             BEARING_QUARTER,
                             .orthographic = false};
    // The flat views share one scale, so that they line up as on a drawing.
    double per_height = 0;
    for (const struct pane *pane = panes; pane->orthographic; pane++)
        per_height =
            fmax(per_height, camera_fit(extent, pane->bearing, true, pane->area, MARGIN) / pane->area.height);
    for (struct pane *pane = panes; pane < panes + PANE_COUNT; pane++) {
        double distance = pane->orthographic ? per_height * pane->area.height
                                             : camera_fit(extent, pane->bearing, false, pane->area, 10);
        pane->camera = camera_around(box_centre(extent), pane->bearing, distance, pane->orthographic, extent);
    }
}

static struct render_view draw_pane(const struct picture *picture, const struct pane *pane) {
    struct canvas *canvas = picture->canvas;
    struct area area = pane->area;
    struct render_view view = picture_view(picture, &pane->camera, area);
    if (pane->orthographic)
        draw_dimensions(picture, &pane->camera, area);
    canvas_box(canvas, (struct area){area.x + area.width - 2, area.y, 2, area.height}, 0, PANEL);
    canvas_box(canvas, (struct area){area.x, area.y + area.height - 2, area.width, 2}, 0, PANEL);
    struct area name =
        canvas_text(canvas, area.x + 20, area.y + 16, (struct text_style){15, INK, .bold = true}, pane->name);
    canvas_text(canvas, name.x + name.width + 10, area.y + 17, (struct text_style){13, .colour = FAINT_INK},
                pane->remark);
    return view;
}

static struct area legend_area(int width) {
    return (struct area){PANES_WIDTH, HEADER_HEIGHT, width, HEIGHT - HEADER_HEIGHT};
}

// The legend is measured by drawing it off the canvas.
static int sheet_width(const struct picture *picture) {
    canvas_begin(picture->canvas, 1, 1);
    return PANES_WIDTH + LEGEND_WIDTH * draw_legend(picture, legend_area(MOST_LEGEND_COLUMNS * LEGEND_WIDTH));
}

static bool render(const struct picture *picture, const struct pane panes[PANE_COUNT], int width,
                   uint8_t *pixels, struct error *error) {
    struct render_view views[PANE_COUNT];
    canvas_begin(picture->canvas, width, HEIGHT);
    for (size_t i = 0; i < PANE_COUNT; i++)
        views[i] = draw_pane(picture, &panes[i]);
    draw_header(picture, width);
    draw_legend(picture, legend_area(width - PANES_WIDTH));
    struct render_frame frame = {width, HEIGHT, BACKGROUND, views, PANE_COUNT, canvas_finish(picture->canvas),
                                 true};
    struct renderer *renderer = renderer_create(NULL, error);
    bool done = renderer && scene_upload(picture->scene, renderer, error) &&
                renderer_draw(renderer, &frame, error) && renderer_read(renderer, pixels, error);
    struct error later;
    return renderer_destroy(renderer, done ? error : &later) && done;
}

struct sheet_file {
    const char *path;
    const uint8_t *pixels;
    int width;
};

static bool write_png(FILE *out, void *context, struct error *error) {
    const struct sheet_file *file = context;
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)file->width,
                       .height = HEIGHT,
                       .format = PNG_FORMAT_RGBA,
                       .flags = PNG_IMAGE_FLAG_FAST};
    return png_image_write_to_stdio(&image, out, false, file->pixels, 0, NULL) ||
           FAIL(error, "%s: %s", file->path, image.message);
}

bool sheet_write(struct pool *pool, const struct scene *scene, enum showing showing, const char *path,
                 struct error *error) {
    struct picture picture = {pool, canvas_create(), scene, showing, NULL};
    struct pane panes[PANE_COUNT];
    lay_out(scene_extent(scene, showing), panes);
    int width = sheet_width(&picture);
    uint8_t *pixels = pool_alloc(pool, (size_t)width * HEIGHT, 4);
    bool done = render(&picture, panes, width, pixels, error) &&
                file_replace(path, write_png, &(struct sheet_file){path, pixels, width}, error);
    canvas_destroy(picture.canvas);
    if (!done)
        return false;
    say(stdout, "%s: %s", path, picture_summary(&picture));
    for (const struct pane *pane = panes; pane->orthographic; pane++)
        say(stdout, "%s: %s is at pixel (%g, %g); %.6g pixels a unit", pane->name,
            format_vector(pool, pane->camera.target, 2), pane->area.x + pane->area.width / 2,
            pane->area.y + pane->area.height / 2, camera_pixels_per_unit(&pane->camera, pane->area));
    return true;
}
