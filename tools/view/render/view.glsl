// As struct view_constants.
layout(push_constant) uniform View {
    mat4 matrix; // to Vulkan's clip space, where y runs down
    vec4 right, up, forward;
    vec2 size; // in pixels
} view;
