// What every shader knows of the frame. Mirrors FrameBlock. Positions are in the world, and colors are linear.
layout(std140) uniform Frame {
    mat4 view_projection;
    mat4 sun_projection;
    vec4 eye;
    // The ray through a point of the screen, -1..1, is ray_center + x * ray_right + y * ray_up.
    vec4 ray_center;
    vec4 ray_right;
    vec4 ray_up;
    vec4 to_sun;
    vec4 sun;
    vec4 ambient;
    vec4 zenith;
    vec4 horizon;
    vec4 fog_color;
    float fog_density;
    // How wide a texel of the shadow map is, in meters.
    float shadow_texel;
    float floor_height;
    bool has_floor;
} frame;

float largest(vec3 value) {
    return max(value.x, max(value.y, value.z));
}

// Unlike normalize, this leaves a zero vector finite.
vec3 unit(vec3 value) {
    return value * inversesqrt(max(dot(value, value), 1e-36));
}
