#pragma once

#include <optional>

#include "asset/companions.h"
#include "asset/model.h"

namespace dh::asset {

enum class Shading : std::uint8_t { pbr, toon, unlit };
enum class AlphaMode : std::uint8_t { opaque, mask, blend };
enum class OutlineMode : std::uint8_t { off, world, screen };

/// As in glTF and MToon: `metallic_roughness` is read from blue and green, `outline_width` from green, and the other
/// data channels from red. Each multiplies its number or color, except `shading_shift`, which adds.
enum class Channel : std::uint8_t {
    base_color,
    normal,
    metallic_roughness,
    metallic,
    roughness,
    occlusion,
    emissive,
    shade,
    matcap,
    rim,
    shading_shift,
    outline_width,
};

struct ChannelInfo {
    std::string_view key;
    TextureRole role;
};

/// In the order of `Channel`.
inline constexpr std::array<ChannelInfo, 12> channels{{
    {"baseColor", TextureRole::color},
    {"normal", TextureRole::normal},
    {"metallicRoughness", TextureRole::data},
    {"metallic", TextureRole::data},
    {"roughness", TextureRole::data},
    {"occlusion", TextureRole::data},
    {"emissive", TextureRole::color},
    {"shade", TextureRole::color},
    {"matcap", TextureRole::color},
    {"rim", TextureRole::color},
    {"shadingShift", TextureRole::data},
    {"outlineWidth", TextureRole::data},
}};

struct TextureBinding {
    /// Indexes the object's textures, or `none`.
    std::uint32_t texture = none;
    std::uint8_t uv_set = 0;
    /// As KHR_texture_transform; the rotation is in radians.
    Vec2 offset{0};
    Vec2 scale{1};
    float rotation = 0;
    /// Where set, these replace the texture's own.
    std::optional<TextureFilter> filter;
    std::optional<std::array<TextureWrap, 2>> wrap;
};

/// MToon's values, with the meanings of VRMC_materials_mtoon.
struct Toon {
    Vec3 shade_color{0.6F};
    float shading_shift = 0;
    float shading_shift_scale = 1;
    float shading_toony = 0.9F;
    float gi_equalization = 0.9F;
    Vec3 matcap_color{1};
    Vec3 rim_color{0};
    float rim_fresnel_power = 5;
    float rim_lift = 0;
    float rim_lighting_mix = 1;
    OutlineMode outline = OutlineMode::off;
    float outline_width = 0;
    Vec3 outline_color{0};
    float outline_lighting_mix = 1;
};

/// A folded material. Colors are linear.
struct Material {
    std::string name;
    Shading shading = Shading::pbr;
    AlphaMode alpha_mode = AlphaMode::opaque;
    float alpha_cutoff = 0.5F;
    bool double_sided = false;
    /// Whether a blended material writes depth.
    bool depth_write = false;
    /// Blended materials draw in rising order, then far to near.
    int render_order = 0;
    Vec4 tint{1};
    /// With its strength applied.
    Vec3 emissive{0};
    float metallic = 0;
    float roughness = 1;
    float normal_scale = 1;
    float occlusion_strength = 1;
    Toon toon;
    std::array<TextureBinding, channels.size()> bindings;

    [[nodiscard]] const TextureBinding& binding(Channel channel) const { return bindings[std::size_t(channel)]; }
};

/// The texture that a checked material names for a channel. "#N" names an image of `model`.
[[nodiscard]] std::optional<TextureUse> texture_use(const Json& material, const ChannelInfo& channel,
                                                    const pallet::Barcode& model = {});

/// Reads a checked, folded material. Its textures are added to `textures` unless there already, and bindings index
/// that.
[[nodiscard]] Material read_material(const Json& definition, const pallet::Barcode& model,
                                     std::vector<TextureUse>& textures);

/// A checked `filter` or `wrap` value; nothing where it is absent.
[[nodiscard]] std::optional<TextureFilter> read_filter(const Json& name);
[[nodiscard]] std::optional<TextureWrap> read_wrap(const Json& name);

/// A checked color (sRGB) as linear values.
[[nodiscard]] Vec4 read_color(const Json& color, Vec4 fallback);

}  // namespace dh::asset
