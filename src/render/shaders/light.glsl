uniform sampler2DShadow shadow_map;

const vec3 floor_color = vec3(0.50, 0.45, 0.38);

// What the floor sends back up.
vec3 floor_light() {
    return floor_color * (frame.ambient.rgb + frame.sun.rgb * max(frame.to_sun.y, 0.0));
}

// The light that a matte surface gathers from everything but the sun.
vec3 ambient_light(vec3 normal) {
    return mix(0.65 * floor_light(), 1.25 * frame.ambient.rgb, 0.5 + 0.5 * normal.y);
}

vec3 sky(vec3 direction) {
    float low = 1.0 - max(direction.y, 0.0);
    return mix(frame.zenith.rgb, frame.horizon.rgb, low * low * low * low);
}

// How much of the sun reaches a point, 0..1. What is within `slack` meters toward the sun casts no shadow on it.
float sunlight(vec3 position, vec3 normal, float slack) {
    vec3 lifted = position + normal * (2.5 * frame.shadow_texel) + frame.to_sun.xyz * (frame.shadow_texel + slack);
    vec3 projected = (frame.sun_projection * vec4(lifted, 1.0)).xyz;
    float inside = 1.0 - smoothstep(0.9, 1.0, max(abs(projected.x), abs(projected.y)));
    if (inside <= 0.0) return 1.0;

    vec3 place = vec3(0.5 + 0.5 * projected.xy, min(0.5 + 0.5 * projected.z, 1.0));
    vec3 tap = vec3(1.0, 0.45, 0.0) / float(textureSize(shadow_map, 0).x);
    vec3 across = vec3(-tap.y, tap.x, 0.0);
    float lit = textureLod(shadow_map, place + tap, 0.0) + textureLod(shadow_map, place - tap, 0.0) +
                textureLod(shadow_map, place + across, 0.0) + textureLod(shadow_map, place - across, 0.0);
    return mix(1.0, 0.25 * lit, inside);
}

// Eases what is brighter than the screen toward white, and leaves the rest as it is.
vec3 fit_to_screen(vec3 color) {
    const float knee = 0.8;
    float peak = max(largest(color), knee);
    float eased = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    float lost = peak - eased;
    return mix(color * (eased / peak), vec3(eased), lost / (lost + 8.0));
}

// Squaring keeps what is near clear, where even a little fog would turn black to gray.
vec3 fogged(vec3 color, float meters) {
    float thickness = frame.fog_density * meters;
    return mix(frame.fog_color.rgb, color, exp(-thickness * thickness));
}
