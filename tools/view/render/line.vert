#version 450
#extension GL_GOOGLE_include_directive : require
#include "view.glsl"

// Each line is a strip of four vertices, because wide lines are an optional feature of Vulkan.
layout(location = 0) in vec4 from; // w is the width in pixels
layout(location = 1) in vec4 to;   // w is 1 for a line on top
layout(location = 2) in vec4 colour;

layout(location = 0) flat out vec4 paint;

void main() {
    vec4 a = view.matrix * vec4(from.xyz, 1), b = view.matrix * vec4(to.xyz, 1);
    paint = vec4(colour.rgb * colour.a, colour.a);
    // An end behind the eye has no place on the screen, so the line is first cut at the near plane.
    float a_inside = a.w - a.z, b_inside = b.w - b.z;
    if (a_inside < 0 && b_inside < 0) {
        gl_Position = vec4(0, 0, -1, 1);
        return;
    }
    if (a_inside < 0)
        a = mix(a, b, a_inside / (a_inside - b_inside));
    else if (b_inside < 0)
        b = mix(b, a, b_inside / (b_inside - a_inside));
    vec2 along = (b.xy / b.w - a.xy / a.w) * view.size;
    vec2 across = dot(along, along) > 0 ? normalize(vec2(-along.y, along.x)) : vec2(0);
    vec4 end = gl_VertexIndex < 2 ? a : b;
    end.xy += across * ((gl_VertexIndex & 1) == 0 ? from.w : -from.w) / view.size * end.w;
    if (to.w != 0)
        end.z = end.w;
    gl_Position = end;
}
