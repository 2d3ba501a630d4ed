// Text and flat marks, to lay over a frame. Places are in pixels from the top left.
#ifndef SHIPCAP_VIEW_CANVAS_H
#define SHIPCAP_VIEW_CANVAS_H

#include "tools/view/camera.h"
#include "tools/view/render/render.h"

#define RGBA(hex, alpha)                                                                 \
    ((struct render_colour){(float)((hex) >> 16) / 255, (float)((hex) >> 8 & 255) / 255, \
                            (float)((hex)&255) / 255, alpha})
#define RGB(hex) RGBA(hex, 1)

#define BACKGROUND RGB(0x1B1D21)
#define PANEL RGB(0x141518)
#define RULE RGB(0x3A3D43)
#define INK RGB(0xE9EAEC)
#define FAINT_INK RGB(0xA0A3A9)

struct canvas;

struct text_style {
    double size; // in pixels
    struct render_colour colour;
    bool bold;
    double anchor; // the share of the text's width that lies left of x
    double width;  // if not 0, longer text is cut short
    int lines;     // that it may take before that; 0 means 1
};

struct canvas *canvas_create(void);
void canvas_destroy(struct canvas *canvas);
// Starts a transparent picture.
void canvas_begin(struct canvas *canvas, int width, int height);
// As struct render_frame takes it. Lasts until the next picture.
const uint8_t *canvas_finish(struct canvas *canvas);

// `y` is the text's top. Any bytes will do, and none is markup. Both return the area that it takes.
struct area canvas_text(struct canvas *canvas, double x, double y, struct text_style style, const char *text);
struct area canvas_measure(struct canvas *canvas, double x, double y, struct text_style style,
                           const char *text);

void canvas_box(struct canvas *canvas, struct area area, double radius, struct render_colour colour);
void canvas_disc(struct canvas *canvas, double x, double y, double radius, struct render_colour colour);
void canvas_line(struct canvas *canvas, double x, double y, double to_x, double to_y, double width,
                 struct render_colour colour);

#endif
