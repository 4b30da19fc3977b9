#include <algorithm>
#include <numbers>

#include "cook/gltf/materials.h"

namespace dh::cook::gltf {
namespace {

/// One entry of `materialProperties`: a Unity material, with sRGB colors and V running upward.
struct UnityMaterial {
    const Json& json;

    [[nodiscard]] std::string_view shader() const { return json["shader"].text(); }
    [[nodiscard]] bool is_toon() const { return shader() == "VRM/MToon"; }
    [[nodiscard]] float number(std::string_view key, float fallback = 0) const {
        return json["floatProperties"][key].real(fallback);
    }
    [[nodiscard]] Vec4 color(std::string_view key, Vec4 fallback = {0, 0, 0, 1}) const {
        const Vec4 srgb = glm::clamp(to_vec4(json["vectorProperties"][key], fallback), 0.0F, 1000.0F);
        return {srgb_to_linear(srgb.r), srgb_to_linear(srgb.g), srgb_to_linear(srgb.b), srgb.a};
    }
    [[nodiscard]] bool blends() const {
        return is_toon() ? json["keywordMap"]["_ALPHABLEND_ON"].boolean(number("_BlendMode") >= 2)
                         : shader().contains("Transparent");
    }
    [[nodiscard]] bool masks() const {
        return is_toon() ? json["keywordMap"]["_ALPHATEST_ON"].boolean(number("_BlendMode") == 1)
                         : shader().contains("Cutout");
    }
    [[nodiscard]] bool writes_depth() const {
        return is_toon() ? number("_ZWrite") == 1 : shader().ends_with("ZWrite");
    }
    [[nodiscard]] std::int64_t queue() const { return json["renderQueue"].integer(); }
};

/// Unity's queues become offsets that keep their order: up to 0 for plain blending, from 0 for blending that writes
/// depth.
class QueueOffsets {
public:
    explicit QueueOffsets(std::span<const Json> materials) {
        for (const Json& json : materials) {
            const UnityMaterial material{json};
            if (material.blends()) queues_[material.writes_depth() ? 1 : 0].push_back(material.queue());
        }
        for (std::vector<std::int64_t>& queues : queues_) {
            std::sort(queues.begin(), queues.end());
            queues.erase(std::unique(queues.begin(), queues.end()), queues.end());
        }
    }

    [[nodiscard]] std::int64_t of(const UnityMaterial& material) const {
        if (!material.blends()) return 0;
        const std::vector<std::int64_t>& queues = queues_[material.writes_depth() ? 1 : 0];
        const std::int64_t rank = std::ranges::lower_bound(queues, material.queue()) - queues.begin();
        return material.writes_depth() ? rank : rank + 1 - std::ssize(queues);
    }

private:
    std::array<std::vector<std::int64_t>, 2> queues_;
};

Json texture_info(const UnityMaterial& unity, const TextureKey& key) {
    const Json& textures = unity.json["textureProperties"];
    // Many authors left the shade's texture out, since 0.x looked right without it. 1.0 would draw a flat color.
    const bool borrows = key.channel == asset::Channel::shade && !textures[key.vrm0].is_number();
    const Json& index = textures[borrows ? "_MainTex" : key.vrm0];
    if (key.vrm0.empty() || !index.is_number()) return {};
    Json info = Json::object({{"index", index}});
    if (key.channel == asset::Channel::normal) info.set("scale", unity.number("_BumpScale", 1));
    if (key.channel == asset::Channel::matcap) return info;
    // The main texture's offset and scale serve them all.
    const Vec4 tiling = to_vec4(unity.json["vectorProperties"]["_MainTex"], {0, 0, 1, 1});
    info.edit("extensions")
        .set("KHR_texture_transform", Json::object({{"offset", to_json(Vec2(tiling.x, 1 - tiling.w - tiling.y))},
                                                    {"scale", to_json(Vec2(tiling.z, tiling.w))}}));
    return info;
}

Json toon_values(const UnityMaterial& unity) {
    // 0.x ramps from the shift up to a toony share of the way to full light; 1.0 states that ramp's middle and width.
    const float ramp_start = unity.number("_ShadeShift");
    const float ramp_end = 1 + (ramp_start - 1) * unity.number("_ShadeToony", 0.9F);
    const auto outline = static_cast<std::size_t>(std::clamp(unity.number("_OutlineWidthMode"), 0.0F, 2.0F));
    const bool outline_is_lit = unity.number("_OutlineColorMode") == 1;
    Json toon = Json::object();
    toon.set("shadeColorFactor", to_json(unity.color("_ShadeColor", {0.97F, 0.81F, 0.86F, 1})));
    toon.set("shadingShiftFactor", -(ramp_start + ramp_end) / 2);
    toon.set("shadingToonyFactor", 1 - (ramp_end - ramp_start) / 2);
    toon.set("giEqualizationFactor", 1 - unity.number("_IndirectLightIntensity", 0.1F));
    toon.set("parametricRimColorFactor", to_json(unity.color("_RimColor")));
    toon.set("parametricRimFresnelPowerFactor", unity.number("_RimFresnelPower", 1));
    toon.set("parametricRimLiftFactor", unity.number("_RimLift"));
    toon.set("rimLightingMixFactor", unity.number("_RimLightingMix"));
    toon.set("outlineWidthMode", outline_modes[outline]);
    // Centimeters, or hundredths of half the screen's height.
    toon.set("outlineWidthFactor",
             unity.number("_OutlineWidth") / (outline == std::size_t(asset::OutlineMode::screen) ? 200.0F : 100.0F));
    toon.set("outlineColorFactor", to_json(unity.color("_OutlineColor")));
    toon.set("outlineLightingMixFactor", outline_is_lit ? unity.number("_OutlineLightingMix", 1) : 0.0F);
    toon.set("uvAnimationScrollXSpeedFactor", unity.number("_UvAnimScrollX"));
    toon.set("uvAnimationScrollYSpeedFactor", -unity.number("_UvAnimScrollY"));
    toon.set("uvAnimationRotationSpeedFactor", unity.number("_UvAnimRotation") * 2 * std::numbers::pi_v<float>);
    toon.set("uvAnimationMaskTexture", unity.json["textureProperties"]["_UvAnimMaskTexture"]);
    return toon;
}

Json upgraded(const UnityMaterial& unity, const Json& fallback, const QueueOffsets& queues) {
    Json material = Json::object({{"name", fallback["name"]}});
    Json pbr = Json::object({{"baseColorFactor", to_json(unity.color("_Color", Vec4(1)))}});
    Json toon = toon_values(unity);
    for (const TextureKey& key : texture_keys) {
        Json& holder = key.holder == Holder::pbr ? pbr : key.holder == Holder::mtoon ? toon : material;
        holder.set(key.gltf, texture_info(unity, key));
    }
    material.set("pbrMetallicRoughness", std::move(pbr));
    // Unity keeps an HDR color linear.
    material.set(
        "emissiveFactor",
        to_json(glm::clamp(to_vec4(unity.json["vectorProperties"]["_EmissionColor"], Vec4(0)), 0.0F, 1000.0F)));
    material.set("alphaMode", unity.blends() ? "BLEND" : unity.masks() ? "MASK" : "OPAQUE");
    material.set("alphaCutoff", unity.number("_Cutoff", 0.5F));
    material.set("doubleSided",
                 unity.is_toon() ? unity.number("_CullMode", 2) == 0 : fallback["doubleSided"].boolean());

    Json ordering = unity.is_toon() ? std::move(toon) : Json::object();
    ordering.set("transparentWithZWrite", unity.writes_depth());
    ordering.set("renderQueueOffsetNumber", queues.of(unity));
    material.edit("extensions").set(unity.is_toon() ? mtoon_extension : "KHR_materials_unlit", std::move(ordering));
    return material;
}

}  // namespace

std::vector<Json> upgraded_materials(const Json& root) {
    const std::span<const Json> properties = root["extensions"]["VRM"]["materialProperties"].items();
    const QueueOffsets queues(properties);
    std::vector<Json> materials(root["materials"].items().begin(), root["materials"].items().end());
    for (std::size_t index = 0; index < std::min(materials.size(), properties.size()); ++index) {
        const UnityMaterial unity{properties[index]};
        if (!unity.is_toon() && !unity.shader().starts_with("VRM/Unlit")) continue;
        materials[index] = upgraded(unity, materials[index], queues);
    }
    return materials;
}

}  // namespace dh::cook::gltf
