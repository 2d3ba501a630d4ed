#include "tools/view/camera.h"

#define SLOPE 0.27 // a field of 30 degrees

struct camera_axes bearing_axes(struct bearing bearing) {
    double level = cos(bearing.pitch);
    vec3 forward = {{sin(bearing.heading) * level, sin(bearing.pitch), cos(bearing.heading) * level}};
    vec3 right = {{cos(bearing.heading), 0, -sin(bearing.heading)}};
    return (struct camera_axes){right, vec3_cross(forward, right), forward};
}

struct camera_axes camera_axes(const struct camera *camera) {
    vec3 forward = vec3_unit(vec3_sub(camera->target, camera->eye));
    vec3 right = vec3_unit(vec3_cross(camera->up, forward));
    return (struct camera_axes){right, vec3_cross(forward, right), forward};
}

static vec3 along_axes(const struct camera_axes *axes, vec3 offset) {
    return (vec3){
        {vec3_dot(axes->right, offset), vec3_dot(axes->up, offset), vec3_dot(axes->forward, offset)}};
}

struct camera camera_around(vec3 target, struct bearing bearing, double distance, bool orthographic,
                            const struct box *extent) {
    struct camera_axes axes = bearing_axes(bearing);
    vec3 eye = vec3_sub(target, vec3_scale(axes.forward, distance));
    double far = distance + vec3_distance(target, box_centre(extent)) + 2 * box_diagonal(extent);
    return (struct camera){
        eye, target, axes.up, SLOPE, orthographic, orthographic ? 2 * distance - far : distance / 1000, far};
}

double camera_fit(const struct box *box, struct bearing bearing, bool orthographic, struct area area,
                  double margin) {
    struct camera_axes axes = bearing_axes(bearing);
    double across = SLOPE * fmax(area.width - 2 * margin, 1) / fmax(area.height, 1);
    double upward = SLOPE * fmax(area.height - 2 * margin, 1) / fmax(area.height, 1);
    double distance = 1e-3;
    for (int i = 0; i < 8; i++) {
        vec3 at = along_axes(&axes, vec3_sub(box_corner(box, i), box_centre(box)));
        distance = fmax(distance,
                        fmax(fabs(at.v[0]) / across, fabs(at.v[1]) / upward) - (orthographic ? 0 : at.v[2]));
    }
    return distance;
}

static double pixels_per_unit_at(const struct camera *camera, struct area area, double depth) {
    return area.height / 2 /
           (camera->slope * (camera->orthographic ? vec3_distance(camera->eye, camera->target) : depth));
}

double camera_pixels_per_unit(const struct camera *camera, struct area area) {
    return pixels_per_unit_at(camera, area, vec3_distance(camera->eye, camera->target));
}

// factor · (the point's distance from the eye along `axis`) + constant
static void set_row(double row[4], const struct camera *camera, vec3 axis, double factor, double constant) {
    for (int k = 0; k < 3; k++)
        row[k] = axis.v[k] * factor;
    row[3] = constant - factor * vec3_dot(axis, camera->eye);
}

void camera_matrix(const struct camera *camera, struct area area, double matrix[4][4]) {
    struct camera_axes axes = camera_axes(camera);
    double zoom = 2 * pixels_per_unit_at(camera, area, 1);
    double depth = (camera->orthographic ? 1 : camera->near) / (camera->far - camera->near);
    set_row(matrix[0], camera, axes.right, zoom / area.width, 0);
    set_row(matrix[1], camera, axes.up, zoom / area.height, 0);
    set_row(matrix[2], camera, axes.forward, -depth, depth * camera->far);
    set_row(matrix[3], camera, axes.forward, !camera->orthographic, camera->orthographic);
}

bool camera_project(const struct camera *camera, struct area area, vec3 point, double pixel[2]) {
    struct camera_axes axes = camera_axes(camera);
    vec3 at = along_axes(&axes, vec3_sub(point, camera->eye));
    double scale = pixels_per_unit_at(camera, area, at.v[2]);
    pixel[0] = area.x + area.width / 2 + at.v[0] * scale;
    pixel[1] = area.y + area.height / 2 - at.v[1] * scale;
    return at.v[2] >= camera->near;
}

struct ray camera_ray(const struct camera *camera, struct area area, double x, double y) {
    struct camera_axes axes = camera_axes(camera);
    double scale = pixels_per_unit_at(camera, area, camera->near);
    vec3 aside = vec3_add(vec3_scale(axes.right, (x - area.x - area.width / 2) / scale),
                          vec3_scale(axes.up, (area.y + area.height / 2 - y) / scale));
    vec3 offset = vec3_add(aside, vec3_scale(axes.forward, camera->near));
    return (struct ray){vec3_add(camera->eye, offset),
                        camera->orthographic ? axes.forward : vec3_unit(offset)};
}
