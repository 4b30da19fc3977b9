// The sky, and a floor with no edge.
in vec3 ray;
out vec4 result;

// Meter squares, which fade out before they get too small for a pixel.
float tiles(vec2 place) {
    vec2 pixel = max(fwidth(place), 1e-6);
    vec2 to_line = abs(fract(place + 0.5) - 0.5);
    vec2 line = clamp((0.008 - to_line) / pixel + 0.5, 0.0, 1.0) * min(0.016 / pixel, 1.0);
    vec2 side = clamp((abs(fract(0.5 * place - 0.25) - 0.5) - 0.25) * 4.0 / pixel, -1.0, 1.0);
    float near = 1.0 - smoothstep(0.2, 0.7, max(pixel.x, pixel.y));
    return 1.0 + near * (0.045 * side.x * side.y - 0.22 * max(line.x, line.y));
}

void main() {
    vec3 direction = normalize(ray);
    float meters = max(frame.eye.y - frame.floor_height, 0.0) / max(-direction.y, 1e-5);
    vec3 hit = frame.eye.xyz + direction * meters;
    float pattern = tiles(hit.xz);

    vec3 color;
    if (frame.has_floor && direction.y < 0.0 && meters > 0.0) {
        const vec3 up = vec3(0.0, 1.0, 0.0);
        vec3 sun = frame.sun.rgb * max(frame.to_sun.y, 0.0) * sunlight(hit, up, 0.0);
        color = fogged(fit_to_screen(floor_color * pattern * (ambient_light(up) + sun)), meters);
        color = mix(frame.horizon.rgb, color, smoothstep(0.0, 0.05, -direction.y));
        vec4 clip = frame.view_projection * vec4(hit, 1.0);
        gl_FragDepth = clamp(0.5 + 0.5 * clip.z / clip.w, 0.0, 1.0);
    } else {
        float toward_sun = max(dot(direction, frame.to_sun.xyz), 0.0);
        float glow = 0.25 * pow(toward_sun, 48.0) + 4.0 * smoothstep(0.9994, 0.9997, toward_sun);
        color = sky(direction) + frame.sun.rgb * glow * smoothstep(0.0, 0.05, direction.y);
        gl_FragDepth = 1.0;
    }
    result = vec4(color, 1.0);
}
