#include "tools/view/canvas.h"

#include <pango/pangocairo.h>
#include <stdlib.h>

#include "correlator/base/spelling.h"

struct canvas {
    PangoFontMap *fonts;
    PangoLayout *layout;
    cairo_t *cairo;
    uint32_t *pixels;
    size_t count;
};

struct canvas *canvas_create(void) {
    struct canvas *canvas = pool_checked(calloc(1, sizeof *canvas));
    canvas->fonts = pango_cairo_font_map_new();
    PangoContext *context = pango_font_map_create_context(canvas->fonts);
    // Subpixel smoothing would leave coloured fringes in a file.
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);
    canvas->layout = pango_layout_new(context);
    g_object_unref(context);
    pango_layout_set_wrap(canvas->layout, PANGO_WRAP_WORD_CHAR);
    pango_layout_set_auto_dir(canvas->layout, false);
    return canvas;
}

static void drop_picture(struct canvas *canvas) {
    if (canvas->cairo)
        cairo_destroy(canvas->cairo);
    free(canvas->pixels);
}

void canvas_destroy(struct canvas *canvas) {
    drop_picture(canvas);
    g_object_unref(canvas->layout);
    g_object_unref(canvas->fonts);
    free(canvas);
}

void canvas_begin(struct canvas *canvas, int width, int height) {
    drop_picture(canvas);
    canvas->count = (size_t)width * (size_t)height;
    canvas->pixels = pool_checked(calloc(canvas->count, sizeof *canvas->pixels));
    cairo_surface_t *surface = cairo_image_surface_create_for_data(
        (unsigned char *)canvas->pixels, CAIRO_FORMAT_ARGB32, width, height, width * 4);
    canvas->cairo = cairo_create(surface);
    cairo_surface_destroy(surface);
}

const uint8_t *canvas_finish(struct canvas *canvas) {
    cairo_surface_flush(cairo_get_target(canvas->cairo));
    uint32_t *pixels = canvas->pixels;
    for (size_t i = 0, count = canvas->count; i < count; i++)
        pixels[i] = GUINT32_TO_BE(pixels[i] << 8 | pixels[i] >> 24);
    return (const uint8_t *)pixels;
}

static void set_colour(struct canvas *canvas, struct render_colour colour) {
    cairo_set_source_rgba(canvas->cairo, colour.r, colour.g, colour.b, colour.a);
}

struct area canvas_measure(struct canvas *canvas, double x, double y, struct text_style style,
                           const char *text) {
    PangoFontDescription *font = pango_font_description_new();
    pango_font_description_set_family_static(font, "DejaVu Sans");
    pango_font_description_set_weight(font, style.bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
    pango_font_description_set_absolute_size(font, style.size * PANGO_SCALE);
    pango_layout_set_font_description(canvas->layout, font);
    pango_font_description_free(font);
    pango_layout_set_width(canvas->layout, style.width > 0 ? pango_units_from_double(style.width) : -1);
    // Names and paths tend to differ at their ends.
    pango_layout_set_ellipsize(canvas->layout,
                               style.lines > 1 ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_MIDDLE);
    pango_layout_set_height(canvas->layout, style.lines ? -style.lines : -1);
    struct pool *pool = pool_create();
    pango_layout_set_text(canvas->layout, text_printable(pool, text), -1);
    pool_destroy(pool);
    int width, height;
    pango_layout_get_pixel_size(canvas->layout, &width, &height);
    return (struct area){round(x - style.anchor * width), round(y), width, height};
}

struct area canvas_text(struct canvas *canvas, double x, double y, struct text_style style,
                        const char *text) {
    struct area area = canvas_measure(canvas, x, y, style, text);
    set_colour(canvas, style.colour);
    cairo_move_to(canvas->cairo, area.x, area.y);
    pango_cairo_show_layout(canvas->cairo, canvas->layout);
    cairo_new_path(canvas->cairo);
    return area;
}

void canvas_box(struct canvas *canvas, struct area area, double radius, struct render_colour colour) {
    for (int corner = 0; corner < 4; corner++)
        cairo_arc(canvas->cairo, corner % 3 ? area.x + radius : area.x + area.width - radius,
                  corner < 2 ? area.y + area.height - radius : area.y + radius, radius, corner * G_PI_2,
                  (corner + 1) * G_PI_2);
    set_colour(canvas, colour);
    cairo_fill(canvas->cairo);
}

void canvas_disc(struct canvas *canvas, double x, double y, double radius, struct render_colour colour) {
    canvas_box(canvas, (struct area){x - radius, y - radius, 2 * radius, 2 * radius}, radius, colour);
}

void canvas_line(struct canvas *canvas, double x, double y, double to_x, double to_y, double width,
                 struct render_colour colour) {
    cairo_move_to(canvas->cairo, x, y);
    cairo_line_to(canvas->cairo, to_x, to_y);
    cairo_set_line_width(canvas->cairo, width);
    cairo_set_line_cap(canvas->cairo, CAIRO_LINE_CAP_ROUND);
    set_colour(canvas, colour);
    cairo_stroke(canvas->cairo);
}
