// Built once for each of PBR, TOON, UNLIT, OUTLINE (with TOON) and SHADOW, with and without MASKED.
in vec3 world_position;
centroid in vec3 world_normal;
in vec4 world_tangent;
centroid in vec4 vertex_color;
in vec4 uv_sets;

// White where the channel has no texture.
#define SAMPLE(name) (HAS(name##_channel) ? texture(name##_map, channel_uv(name##_channel, uv_sets)) : vec4(1.0))

vec4 base_color() {
    vec4 color = material.tint * draw.tint * SAMPLE(baseColor);
#ifndef TOON  // MToon ignores vertex colors.
    color *= vertex_color;
#endif
    return color;
}

// The way U grows, and the handedness, for a mesh with no tangents. V grows down a normal map, and its green up.
vec4 derived_tangent(vec3 normal, vec2 uv) {
    mat2x3 steps = mat2x3(dFdx(world_position), dFdy(world_position));
    vec2 right = dFdx(uv);
    vec2 up = dFdy(uv);
    float winding = right.x * up.y < up.x * right.y ? -1.0 : 1.0;
    vec3 along_u = unit(steps * vec2(up.y, -right.y)) * winding;
    vec3 along_v = unit(steps * vec2(-up.x, right.x)) * winding;
    return vec4(along_u, -dot(cross(normal, along_u), along_v));
}

vec3 mapped_normal(vec3 normal) {
    if (!HAS(normal_channel)) return normal;
    vec2 uv = channel_uv(normal_channel, uv_sets);
    vec4 tangent = draw.has_tangents ? world_tangent : derived_tangent(normal, uv);
    vec3 x = unit(tangent.xyz - normal * dot(normal, tangent.xyz));
    vec3 y = cross(normal, x) * (tangent.w < 0.0 ? -1.0 : 1.0);
    vec2 tilt = 2.0 * texture(normal_map, uv).xy - 1.0;
    float height = sqrt(max(1.0 - dot(tilt, tilt), 1e-4));
    return unit(mat3(x, y, normal) * vec3(tilt * material.normal_scale, height));
}

vec3 emission() {
    return material.emissive.rgb * SAMPLE(emissive).rgb;
}

// What a mirror of this roughness shows along a direction.
vec3 surroundings(vec3 direction, float roughness) {
    float blur = 0.08 + roughness * roughness;
    // A sky as blue as it looks would turn gold green.
    vec3 above = sky(direction);
    above = mix(above, vec3(largest(above)), 0.55);
    vec3 sharp = mix(0.6 * floor_light(), above, smoothstep(-blur, blur, direction.y));
    return mix(sharp, ambient_light(direction), roughness * roughness);
}

// glTF's metal and roughness: a GGX highlight over a matte base.
vec3 shade_pbr(vec3 base, vec3 normal, vec3 to_eye, float sunlit) {
    vec4 both = SAMPLE(metallicRoughness);
    float metallic = clamp(material.metallic * both.b * SAMPLE(metallic).r, 0.0, 1.0);
    float roughness = clamp(material.roughness * both.g * SAMPLE(roughness).r, 0.06, 1.0);
    float occlusion = mix(1.0, SAMPLE(occlusion).r, material.occlusion_strength);
    vec3 matte = base * (1.0 - metallic);
    vec3 head_on = mix(vec3(0.04), base, metallic);

    vec3 halfway = unit(to_eye + frame.to_sun.xyz);
    float n_l = max(dot(normal, frame.to_sun.xyz), 0.0);
    float n_v = clamp(abs(dot(normal, to_eye)), 1e-3, 1.0);
    float n_h = clamp(dot(normal, halfway), 0.0, 1.0);
    float alpha = roughness * roughness;
    float lobe = alpha / (n_h * n_h * (alpha * alpha - 1.0) + 1.0);
    float visibility = 0.5 / mix(2.0 * n_l * n_v, n_l + n_v, alpha);
    vec3 fresnel = mix(head_on, vec3(1.0), pow(clamp(1.0 - dot(to_eye, halfway), 0.0, 1.0), 5.0));
    vec3 direct = (matte * (1.0 - fresnel) + fresnel * lobe * lobe * visibility) * frame.sun.rgb * n_l * sunlit;

    vec3 mirrored = mix(head_on, max(head_on, 1.0 - roughness), pow(1.0 - n_v, 5.0) * (1.0 - roughness));
    vec3 indirect = matte * (1.0 - mirrored) * ambient_light(normal) +
                    mirrored * surroundings(reflect(-to_eye, normal), roughness);
    return fit_to_screen(direct + indirect * occlusion + emission());
}

// VRMC_materials_mtoon. Bright light is scaled down until the lit side shows the very color that was painted.
vec3 shade_toon(vec3 base, vec3 normal, vec3 to_eye, float sunlit) {
    float shading = dot(normal, frame.to_sun.xyz) + material.shading_shift;
    if (HAS(shadingShift_channel)) shading += SAMPLE(shadingShift).r * material.shading_shift_scale;
    float feather = max(1.0 - material.shading_toony, 1e-3);
    shading = clamp(0.5 + 0.5 * shading / feather, 0.0, 1.0) * sunlit;

    vec3 even = ambient_light(vec3(0.0));
    float limit = 1.0 / max(largest(frame.sun.rgb + even), 1.0);
    vec3 sun = frame.sun.rgb * limit;
    vec3 ambient = mix(ambient_light(normal), even, material.gi_equalization) * limit;
    vec3 color = mix(material.shade_color.rgb * SAMPLE(shade).rgb, base, shading) * sun + base * ambient;

    float edge = clamp(1.0 - dot(normal, to_eye) + material.rim_lift, 1e-6, 1.0);
    vec3 rim = material.rim_color.rgb * pow(edge, max(material.rim_fresnel_power, 1e-5));
    if (HAS(matcap_channel)) {
        vec3 right = unit(vec3(to_eye.z, 0.0, -to_eye.x));
        vec2 facing = vec2(dot(right, normal), -dot(cross(to_eye, right), normal));
        rim += material.matcap_color.rgb * texture(matcap_map, 0.5 + 0.495 * facing).rgb;
    }
    return color + rim * SAMPLE(rim).rgb * mix(vec3(1.0), sun + ambient, material.rim_lighting_mix) + emission();
}

#ifdef SHADOW

void main() {
#ifdef MASKED
    if (base_color().a < material.shadow_cutoff) discard;
#endif
}

#else

out vec4 result;

void main() {
    vec4 base = base_color();
    vec3 to_eye = frame.eye.xyz - world_position;
    vec3 normal = unit(world_normal);
    float side = gl_FrontFacing ? 1.0 : -1.0;

#if defined(OUTLINE)
    vec3 surface = shade_toon(base.rgb, normal, unit(to_eye), 1.0);
    vec3 color = material.outline_color.rgb * mix(vec3(1.0), surface, material.outline_lighting_mix);
#elif defined(TOON)
    // A painted face is spoiled by the shadows of its own nose and fringe.
    float sunlit = sunlight(world_position, normal * side, 0.2 * draw.scale);
    vec3 color = shade_toon(base.rgb, mapped_normal(normal) * side, unit(to_eye), sunlit);
#elif defined(PBR)
    float sunlit = sunlight(world_position, normal * side, 0.0);
    vec3 color = shade_pbr(base.rgb, mapped_normal(normal) * side, unit(to_eye), sunlit);
#else
    vec3 color = base.rgb;
#endif

#ifdef MASKED
    // Alpha becomes coverage, over an edge one pixel wide.
    base.a = clamp(0.5 + (base.a - material.alpha_cutoff + 1e-5) / max(fwidth(base.a), 2e-5), 0.0, 1.0);
    if (base.a <= 0.0) discard;
#endif
    result = vec4(fogged(color, length(to_eye)), base.a);
}

#endif
