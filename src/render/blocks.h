#pragma once

// What the shaders read, laid out as they declare it (std140), and where they look for it.

#include "asset/material.h"

namespace dh::render {

inline constexpr std::uint32_t frame_binding = 0;
inline constexpr std::uint32_t draw_binding = 1;
inline constexpr std::uint32_t material_binding = 2;

// A material's channels take the texture units below these.
inline constexpr std::uint32_t shadow_unit = asset::channels.size();
inline constexpr std::uint32_t matrices_unit = shadow_unit + 1;
inline constexpr std::uint32_t shape_weights_unit = shadow_unit + 2;
inline constexpr std::uint32_t shape_deltas_unit = shadow_unit + 3;

/// The most that OpenGL lets a driver demand of a block's offset in its buffer.
inline constexpr std::size_t block_alignment = 256;

struct FrameBlock {
    Mat4 view_projection;
    Mat4 sun_projection;
    Vec4 eye;
    Vec4 ray_center;
    Vec4 ray_right;
    Vec4 ray_up;
    Vec4 to_sun;
    Vec4 sun;
    Vec4 ambient;
    Vec4 zenith;
    Vec4 horizon;
    Vec4 fog_color;
    float fog_density;
    float shadow_texel;
    float floor_height;
    std::uint32_t has_floor;
};

struct alignas(block_alignment) DrawBlock {
    Vec4 position_min;
    Vec4 position_size;
    std::array<Vec4, 2> uv_ranges;
    Vec4 tint;
    std::int32_t first_matrix;
    std::int32_t first_weight;
    std::uint32_t skinned;
    std::uint32_t has_colors;
    std::uint32_t has_tangents;
    float scale;
};

struct alignas(block_alignment) MaterialBlock {
    Vec4 tint;
    Vec4 emissive;
    Vec4 shade_color;
    Vec4 matcap_color;
    Vec4 rim_color;
    Vec4 outline_color;
    std::array<Vec4, 2 * asset::channels.size()> uv_rows;
    std::uint32_t textured;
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
    std::uint32_t outline_on_screen;
};

}  // namespace dh::render
