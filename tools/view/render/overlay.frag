#version 450
#extension GL_GOOGLE_include_directive : require
#include "view.glsl"

layout(binding = 0) readonly buffer Overlay {
    uint pixels[];
};

layout(location = 0) out vec4 result;

void main() {
    result = unpackUnorm4x8(pixels[uint(gl_FragCoord.y) * uint(view.size.x) + uint(gl_FragCoord.x)]);
}
