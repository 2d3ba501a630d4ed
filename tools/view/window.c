#include "tools/view/window.h"

#include <stdlib.h>

#include "correlator/base/pool.h"

struct window {
    GLFWwindow *handle;
    struct window_input input; // what the last poll gave
    struct window_input news;  // since then; GLFW may also call back outside a poll
    bool has_news;
    bool has_pointer; // so that its first place, and a jump when it is held or freed, are not motion
    int modifiers;    // of the presses in `news`
};

static struct window *note_news(GLFWwindow *handle) {
    struct window *window = glfwGetWindowUserPointer(handle);
    window->has_news = true;
    return window;
}

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers) {
    (void)scancode;
    if (key < 0 || key > GLFW_KEY_LAST || action == GLFW_REPEAT)
        return;
    struct window *window = note_news(handle);
    window->news.key_down[key] = action == GLFW_PRESS;
    if (action == GLFW_PRESS) {
        window->news.key_pressed[key] = true;
        window->modifiers |= modifiers;
    }
}

// GLFW numbers the buttons as enum window_button does.
static void on_button(GLFWwindow *handle, int button, int action, int modifiers) {
    if (button >= BUTTON_COUNT)
        return;
    struct window *window = note_news(handle);
    window->news.button_down[button] = action == GLFW_PRESS;
    if (action == GLFW_PRESS) {
        window->news.button_pressed[button] = true;
        window->modifiers |= modifiers;
    } else {
        window->news.button_released[button] = true;
    }
}

static void on_motion(GLFWwindow *handle, double x, double y) {
    struct window *window = note_news(handle);
    if (window->has_pointer) {
        window->news.dx += x - window->news.x;
        window->news.dy += y - window->news.y;
    }
    window->news.x = x;
    window->news.y = y;
    window->has_pointer = true;
}

static void on_wheel(GLFWwindow *handle, double across, double along) {
    (void)across;
    note_news(handle)->news.wheel += along;
}

static void on_damage(GLFWwindow *handle) {
    note_news(handle)->news.damaged = true;
}

static void on_resize(GLFWwindow *handle, int width, int height) {
    (void)width, (void)height;
    on_damage(handle);
}

static GLFWwindow *create_handle(const char *title, int width, int height) {
    if (!glfwInit())
        return NULL;
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    return glfwCreateWindow(width, height, title, NULL, NULL);
}

struct window *window_open(const char *title, int width, int height, struct error *error) {
    GLFWwindow *handle = create_handle(title, width, height);
    if (!handle) {
        const char *cause = NULL;
        glfwGetError(&cause);
        error_set(error, STATUS_BAD_INPUT, "cannot open a window (%s); --png FILE needs no display",
                  cause ? cause : "no cause given");
        glfwTerminate();
        return NULL;
    }
    struct window *window = pool_checked(calloc(1, sizeof *window));
    window->handle = handle;
    glfwGetCursorPos(handle, &window->news.x, &window->news.y);
    glfwSetWindowUserPointer(handle, window);
    glfwSetKeyCallback(handle, on_key);
    glfwSetMouseButtonCallback(handle, on_button);
    glfwSetCursorPosCallback(handle, on_motion);
    glfwSetScrollCallback(handle, on_wheel);
    glfwSetWindowRefreshCallback(handle, on_damage);
    glfwSetFramebufferSizeCallback(handle, on_resize);
    on_damage(handle);
    return window;
}

void window_close(struct window *window) {
    if (!window)
        return;
    glfwTerminate();
    free(window);
}

// GLFW gives the pointer in screen units, which are not pixels on a scaled display.
static void measure(GLFWwindow *handle, struct window_input *input) {
    int width, height;
    glfwGetWindowSize(handle, &width, &height);
    glfwGetFramebufferSize(handle, &input->width, &input->height);
    double scale = width > 0 ? (double)input->width / width : 1;
    input->x *= scale;
    input->y *= scale;
    input->dx *= scale;
    input->dy *= scale;
}

static void forget_news(struct window *window) {
    struct window_input *news = &window->news;
    for (int key = 0; key <= GLFW_KEY_LAST; key++)
        news->key_pressed[key] = false;
    for (int button = 0; button < BUTTON_COUNT; button++)
        news->button_pressed[button] = news->button_released[button] = false;
    news->dx = news->dy = news->wheel = 0;
    news->damaged = window->has_news = false;
    window->modifiers = 0;
}

static bool modifier_held(const struct window *window, int modifier, int left, int right) {
    return window->modifiers & modifier || window->news.key_down[left] || window->news.key_down[right];
}

const struct window_input *window_poll(struct window *window, bool wait) {
    if (wait && !window->has_news)
        glfwWaitEvents();
    else
        glfwPollEvents();
    struct window_input *input = &window->input;
    *input = window->news;
    measure(window->handle, input);
    input->closed = glfwWindowShouldClose(window->handle);
    input->seconds = glfwGetTime();
    input->shift = modifier_held(window, GLFW_MOD_SHIFT, GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT);
    input->control = modifier_held(window, GLFW_MOD_CONTROL, GLFW_KEY_LEFT_CONTROL, GLFW_KEY_RIGHT_CONTROL);
    input->alt = modifier_held(window, GLFW_MOD_ALT, GLFW_KEY_LEFT_ALT, GLFW_KEY_RIGHT_ALT);
    forget_news(window);
    return input;
}

void window_set_title(struct window *window, const char *title) {
    glfwSetWindowTitle(window->handle, title);
}

void window_hold_pointer(struct window *window, bool hold) {
    int mode = hold ? GLFW_CURSOR_DISABLED : GLFW_CURSOR_NORMAL;
    if (glfwGetInputMode(window->handle, GLFW_CURSOR) == mode)
        return;
    glfwSetInputMode(window->handle, GLFW_CURSOR, mode);
    window->has_pointer = false;
}

GLFWwindow *window_handle(const struct window *window) {
    return window->handle;
}
