// A window, and its input as plain data. One at a time, on the main thread. The renderer draws into it.
#ifndef SHIPCAP_VIEW_WINDOW_H
#define SHIPCAP_VIEW_WINDOW_H

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h> // for GLFW_KEY_*, which name a key by its place on a US keyboard

#include "correlator/base/message.h"

struct window;

enum window_button { BUTTON_LEFT, BUTTON_RIGHT, BUTTON_MIDDLE, BUTTON_COUNT };

// "Pressed", "released", motion and wheel cover the time since the last poll, so a quick tap is not lost.
struct window_input {
    int width, height; // in pixels; may be 0 while minimized
    bool closed;       // the user has asked to close it
    bool damaged;      // new, resized or uncovered: it must be drawn again
    double seconds;    // since the window opened
    bool key_down[GLFW_KEY_LAST + 1], key_pressed[GLFW_KEY_LAST + 1];
    bool button_down[BUTTON_COUNT], button_pressed[BUTTON_COUNT], button_released[BUTTON_COUNT];
    bool shift, control, alt; // held, or held during a press
    double x, y;              // the pointer, in pixels from the top left
    double dx, dy;
    double wheel; // in notches, positive away from the user
};

struct window *window_open(const char *title, int width, int height, struct error *error);
// Accepts NULL.
void window_close(struct window *window);
// With `wait`, sleeps until something happens. The result lasts until the next poll.
const struct window_input *window_poll(struct window *window, bool wait);
void window_set_title(struct window *window, const char *title);
// Hides the pointer and lets it move without end, for looking around.
void window_hold_pointer(struct window *window, bool hold);

// For the renderer.
GLFWwindow *window_handle(const struct window *window);

#endif
