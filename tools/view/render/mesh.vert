#version 450
#extension GL_GOOGLE_include_directive : require
#include "view.glsl"

layout(location = 0) in vec3 point;
layout(location = 1) in vec3 normal;
layout(location = 2) in mat3x4 pose; // its columns are the rows of the affine map
layout(location = 5) in vec4 colour;

layout(location = 0) out vec3 seen_point;
layout(location = 1) out vec3 seen_normal;
layout(location = 2) flat out vec4 paint;
layout(location = 3) flat out int mirrored;

void main() {
    mat3 basis = transpose(mat3(pose));
    mat3 camera = mat3(view.right.xyz, view.up.xyz, view.forward.xyz);
    vec3 world = vec4(point, 1) * pose;
    vec3 turned = normal * inverse(basis);
    seen_point = world * camera;
    seen_normal = dot(turned, turned) > 0 ? normalize(turned) * camera : vec3(0);
    paint = colour;
    mirrored = int(determinant(basis) < 0);
    gl_Position = view.matrix * vec4(world, 1);
}
