// One mesh of one instance. Mirrors DrawBlock.
layout(std140) uniform Draw {
    vec4 position_min;
    vec4 position_size;
    // For each UV set, its minimum and then its size.
    vec4 uv_ranges[2];
    vec4 tint;
    int first_matrix;
    // Negative when no shape is on.
    int first_weight;
    bool skinned;
    bool has_colors;
    bool has_tangents;
    float scale;
} draw;

// Mirrors MaterialBlock.
layout(std140) uniform Material {
    vec4 tint;
    vec4 emissive;
    vec4 shade_color;
    vec4 matcap_color;
    vec4 rim_color;
    vec4 outline_color;
    // Two rows a channel. The first row's fourth value is the UV set.
    vec4 uv_rows[2 * channel_count];
    // A bit for each channel that has a texture.
    int textured;
    float alpha_cutoff;
    float shadow_cutoff;
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    float shading_shift;
    float shading_shift_scale;
    float shading_toony;
    float gi_equalization;
    float rim_fresnel_power;
    float rim_lift;
    float rim_lighting_mix;
    float outline_width;
    float outline_lighting_mix;
    bool outline_on_screen;
} material;

// Each channel has a sampler, NAME_map, and an index, NAME_channel, which the program declares before this.
#define HAS(channel) ((material.textured & (1 << channel)) != 0)

vec2 channel_uv(int channel, vec4 uv_sets) {
    vec4 first_row = material.uv_rows[2 * channel];
    vec3 uv = vec3(mix(uv_sets.xy, uv_sets.zw, first_row.w), 1.0);
    return vec2(dot(first_row.xyz, uv), dot(material.uv_rows[2 * channel + 1].xyz, uv));
}
