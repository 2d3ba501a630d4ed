#version 450

layout(constant_id = 0) const bool ghost = false;

// Along the camera's axes: x right, y up, z away.
layout(location = 0) in vec3 seen_point;
layout(location = 1) in vec3 seen_normal;
layout(location = 2) flat in vec4 paint; // linear for a solid, sRGB for a ghost
layout(location = 3) flat in int mirrored;

layout(location = 0) out vec4 result;

const vec3 key = normalize(vec3(-0.45, 0.7, -0.55));
const vec3 fill = normalize(vec3(0.8, -0.1, -0.45));
const vec3 rim = normalize(vec3(0.6, 0.6, 0.5));
const vec3 halfway = normalize(key + vec3(0, 0, -1));

float facing(vec3 normal, vec3 light) {
    return max(dot(normal, light), 0);
}

vec3 shade(vec3 normal, float edge) {
    float ambient = 0.15 + 0.07 * normal.y;
    vec3 light = ambient + 0.8 * facing(normal, key) * vec3(1, 0.97, 0.92) +
                 0.2 * facing(normal, fill) * vec3(0.85, 0.92, 1);
    float gloss = 0.06 * pow(facing(normal, halfway), 32);
    return paint.rgb * light + gloss + 0.3 * edge * facing(normal, rim) * (0.5 * paint.rgb + 0.3);
}

vec3 to_srgb(vec3 linear) {
    return mix(12.92 * linear, 1.055 * pow(linear, vec3(1 / 2.4)) - 0.055, greaterThan(linear, vec3(0.0031308)));
}

void main() {
    vec3 face = cross(dFdx(seen_point), dFdy(seen_point));
    // Culling is done here so that mirrored and plain instances can share a draw.
    if (gl_FrontFacing == (mirrored != 0))
        discard;
    vec3 normal = normalize(dot(seen_normal, seen_normal) > 1e-6 ? seen_normal : face);
    float edge = 1 - abs(normal.z);
    edge *= edge;
    if (ghost) {
        float alpha = mix(paint.a, min(2 * paint.a, 1), edge);
        result = vec4(paint.rgb * alpha, alpha);
    } else {
        result = vec4(to_srgb(shade(normal, edge)), 1);
    }
}
