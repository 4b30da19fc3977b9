#include "asset/material.h"

#include <algorithm>
#include <charconv>
#include <numbers>

namespace dh::asset {
namespace {

/// `names` are in the order of the enum.
template <class Enum>
std::optional<Enum> read_choice(const Json& name, std::initializer_list<std::string_view> names) {
    const auto found = std::ranges::find(names, name.text());
    return found != names.end() ? std::optional(static_cast<Enum>(found - names.begin())) : std::nullopt;
}

Vec3 read_rgb(const Json& color, Vec3 fallback) {
    return read_color(color, Vec4(fallback, 1));
}

TextureBinding read_mapping(const Json& mapping) {
    TextureBinding binding{.uv_set = static_cast<std::uint8_t>(mapping["uvSet"].integer()),
                           .offset = to_vec2(mapping["offset"]),
                           .scale = to_vec2(mapping["scale"], Vec2(1)),
                           .rotation = mapping["rotation"].real() * std::numbers::pi_v<float> / 180,
                           .filter = read_filter(mapping["filter"])};
    const Json& wrap = mapping["wrap"];
    if (const auto across = read_wrap(wrap.is_array() ? wrap.items().front() : wrap)) {
        binding.wrap = {*across, read_wrap(wrap[1]).value_or(*across)};
    }
    return binding;
}

Toon read_toon(const Json& definition) {
    Toon toon;
    const auto read = [&](std::string_view key, float& value) { value = definition["properties"][key].real(value); };
    read("shadingShift", toon.shading_shift);
    read("shadingShiftScale", toon.shading_shift_scale);
    read("shadingToony", toon.shading_toony);
    read("giEqualization", toon.gi_equalization);
    read("rimFresnelPower", toon.rim_fresnel_power);
    read("rimLift", toon.rim_lift);
    read("rimLightingMix", toon.rim_lighting_mix);
    read("outlineWidth", toon.outline_width);
    read("outlineLightingMix", toon.outline_lighting_mix);
    toon.shade_color = read_rgb(definition["shadeColor"], toon.shade_color);
    toon.matcap_color = read_rgb(definition["matcapColor"], toon.matcap_color);
    toon.rim_color = read_rgb(definition["rimColor"], toon.rim_color);
    toon.outline_color = read_rgb(definition["outlineColor"], toon.outline_color);
    toon.outline = read_choice<OutlineMode>(definition["outline"], {"off", "world", "screen"}).value_or(toon.outline);
    return toon;
}

}  // namespace

std::optional<TextureFilter> read_filter(const Json& name) {
    return read_choice<TextureFilter>(name, {"point", "bilinear", "trilinear"});
}

std::optional<TextureWrap> read_wrap(const Json& name) {
    return read_choice<TextureWrap>(name, {"repeat", "clamp", "mirror"});
}

Vec4 read_color(const Json& color, Vec4 fallback) {
    if (color.is_null()) return fallback;
    Vec4 value = to_vec4(color, Vec4(0, 0, 0, 1));
    const std::string_view text = color.text();
    for (std::size_t i = 0; i < 4 && 2 * i + 3 <= text.size(); ++i) {
        int part = 0;
        std::from_chars(text.data() + 2 * i + 1, text.data() + 2 * i + 3, part, 16);
        value[static_cast<int>(i)] = static_cast<float>(part) / 255;
    }
    return {srgb_to_linear(value.r), srgb_to_linear(value.g), srgb_to_linear(value.b), value.a};
}

std::optional<TextureUse> texture_use(const Json& material, const ChannelInfo& channel, const pallet::Barcode& model) {
    const auto [name, gray] = split_channel(material[channel.key].text());
    if (name.empty()) return std::nullopt;
    TextureUse use{.file = model, .channel = gray, .role = channel.role};
    if (name.starts_with('#')) {
        std::from_chars(name.begin() + 1, name.end(), use.embedded);
        return use;
    }
    Result<pallet::Barcode> file = pallet::Barcode::parse(name);
    if (!file) return std::nullopt;
    use.file = *std::move(file);
    return use;
}

Material read_material(const Json& definition, const pallet::Barcode& model, std::vector<TextureUse>& textures) {
    Material material{.name = std::string(definition["name"].text())};
    for (std::size_t i = 0; i < channels.size(); ++i) {
        TextureBinding& binding = material.bindings[i] = read_mapping(definition["mapping"][channels[i].key]);
        if (std::optional<TextureUse> use = texture_use(definition, channels[i], model)) {
            binding.texture = static_cast<std::uint32_t>(std::ranges::find(textures, *use) - textures.begin());
            if (binding.texture == textures.size()) textures.push_back(*std::move(use));
        }
    }
    const auto has = [&](Channel channel) { return material.binding(channel).texture != none; };
    const Json& numbers = definition["properties"];
    material.shading = read_choice<Shading>(definition["shading"], {"pbr", "toon", "unlit"}).value_or(Shading::pbr);
    material.alpha_mode =
        read_choice<AlphaMode>(definition["alphaMode"], {"opaque", "mask", "blend"}).value_or(AlphaMode::opaque);
    material.alpha_cutoff = definition["alphaCutoff"].real(material.alpha_cutoff);
    material.double_sided = definition["doubleSided"].boolean();
    material.depth_write = definition["depthWrite"].boolean();
    material.render_order = static_cast<int>(definition["renderOrder"].integer());
    material.tint = read_color(definition["tint"], Vec4(1));
    material.emissive = read_rgb(definition["emissiveColor"], Vec3(has(Channel::emissive) ? 1 : 0)) *
                        numbers["emissiveStrength"].real(1);
    material.metallic = numbers["metallic"].real(has(Channel::metallic) || has(Channel::metallic_roughness) ? 1 : 0);
    material.roughness = numbers["roughness"].real(1);
    material.normal_scale = numbers["normalScale"].real(1);
    material.occlusion_strength = numbers["occlusionStrength"].real(1);
    material.toon = read_toon(definition);

    // A toon material that says nothing of its shade gets a darker copy of its lit side, not flat gray.
    if (material.shading == Shading::toon && definition["shadeColor"].is_null() && !has(Channel::shade)) {
        material.toon.shade_color *= Vec3(material.tint);
        material.bindings[static_cast<std::size_t>(Channel::shade)] = material.binding(Channel::base_color);
    }
    return material;
}

}  // namespace dh::asset
