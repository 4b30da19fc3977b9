#pragma once

// Materials between glTF's form and a `.dh-mat`'s. One set of tables serves both directions.

#include "asset/material.h"
#include "cook/gltf/document.h"

namespace dh::cook::gltf {

inline constexpr std::string_view mtoon_extension = "VRMC_materials_mtoon";

/// Which object of a glTF material holds a key.
enum class Holder : std::uint8_t { material, pbr, mtoon };

struct TextureKey {
    asset::Channel channel;
    Holder holder;
    std::string_view gltf;
    /// Among VRM 0.x's texture properties.
    std::string_view vrm0;
    /// The property of ours that glTF keeps beside the texture, and its key there.
    std::string_view strength;
    std::string_view gltf_strength;

    [[nodiscard]] std::string_view ours() const { return asset::channels[std::size_t(channel)].key; }
};

inline constexpr std::array<TextureKey, 10> texture_keys{{
    {asset::Channel::base_color, Holder::pbr, "baseColorTexture", "_MainTex"},
    {asset::Channel::normal, Holder::material, "normalTexture", "_BumpMap", "normalScale", "scale"},
    {asset::Channel::metallic_roughness, Holder::pbr, "metallicRoughnessTexture"},
    {asset::Channel::occlusion, Holder::material, "occlusionTexture", "", "occlusionStrength", "strength"},
    {asset::Channel::emissive, Holder::material, "emissiveTexture", "_EmissionMap"},
    {asset::Channel::shade, Holder::mtoon, "shadeMultiplyTexture", "_ShadeTexture"},
    {asset::Channel::matcap, Holder::mtoon, "matcapTexture", "_SphereAdd"},
    {asset::Channel::rim, Holder::mtoon, "rimMultiplyTexture", "_RimTexture"},
    {asset::Channel::shading_shift, Holder::mtoon, "shadingShiftTexture", "", "shadingShiftScale", "scale"},
    {asset::Channel::outline_width, Holder::mtoon, "outlineWidthMultiplyTexture", "_OutlineWidthTexture"},
}};

struct ToonColorKey {
    std::string_view ours;
    std::string_view gltf;
    Vec3 asset::Toon::* value;
    /// The gray that MToon means by leaving it out.
    float fallback;
};

inline constexpr std::array<ToonColorKey, 4> toon_color_keys{{
    {"shadeColor", "shadeColorFactor", &asset::Toon::shade_color, 1},
    {"matcapColor", "matcapFactor", &asset::Toon::matcap_color, 1},
    {"rimColor", "parametricRimColorFactor", &asset::Toon::rim_color, 0},
    {"outlineColor", "outlineColorFactor", &asset::Toon::outline_color, 0},
}};

/// These have the same default on both sides.
struct ToonNumberKey {
    std::string_view ours;
    std::string_view gltf;
    float fallback;
    float lowest = -std::numeric_limits<float>::max();
    float highest = std::numeric_limits<float>::max();
};

inline constexpr std::array<ToonNumberKey, 11> toon_number_keys{{
    {"shadingShift", "shadingShiftFactor", 0},
    {"shadingToony", "shadingToonyFactor", 0.9F, 0, 1},
    {"giEqualization", "giEqualizationFactor", 0.9F, 0, 1},
    {"rimFresnelPower", "parametricRimFresnelPowerFactor", 5, 0},
    {"rimLift", "parametricRimLiftFactor", 0},
    {"rimLightingMix", "rimLightingMixFactor", 1, 0, 1},
    {"outlineWidth", "outlineWidthFactor", 0, 0},
    {"outlineLightingMix", "outlineLightingMixFactor", 1, 0, 1},
    {"uvScrollX", "uvAnimationScrollXSpeedFactor", 0},
    {"uvScrollY", "uvAnimationScrollYSpeedFactor", 0},
    {"uvRotation", "uvAnimationRotationSpeedFactor", 0},
}};

/// In the order of `asset::OutlineMode`.
inline constexpr std::array<std::string_view, 3> outline_modes{"none", "worldCoordinates", "screenCoordinates"};

/// A sampler's numbers.
namespace sampling {
inline constexpr int nearest = 9728;
inline constexpr int linear = 9729;
/// In the order of `asset::TextureFilter`.
inline constexpr std::array<int, 3> min_filters{9984, 9985, 9987};
/// In the order of `asset::TextureWrap`.
inline constexpr std::array<int, 3> wraps{10497, 33071, 33648};
}  // namespace sampling

/// The image that a texture shows, or `none`. A PNG or JPEG fallback is preferred to WebP.
[[nodiscard]] std::uint32_t image_of_texture(const Json& root, const Json& texture);

/// VRM 0.x keeps its materials in an extension of the file. This gives each material as VRM 1.0 would state it.
[[nodiscard]] std::vector<Json> upgraded_materials(const Json& root);

/// Why one of the file's images could not be had, if so.
struct MissingImage {
    std::optional<Diagnostic> cause;
    bool told = false;
};

/// The file's materials as slots. A texture whose image is missing is left out, with a warning that names its material.
[[nodiscard]] std::vector<asset::Slot> read_slots(Document& document, std::span<MissingImage> missing);

}  // namespace dh::cook::gltf
