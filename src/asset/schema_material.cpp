#include <algorithm>
#include <cmath>

#include "asset/material.h"
#include "asset/schema_parts.h"

namespace dh::asset::schema {
namespace {

using namespace pallet::types;

/// In the order of `channels`.
constexpr std::array<std::string_view, channels.size()> channel_help{
    "Color and alpha; multiplies `tint`.",
    "A tangent-space normal map, green up.",
    "Roughness in green and metalness in blue.",
    "Metalness, from red.",
    "Roughness, from red.",
    "Ambient occlusion, from red.",
    "Glow; multiplies `emissiveColor`.",
    "Toon: the color in shade; multiplies `shadeColor`.",
    "Toon: a sphere map that is added.",
    "Toon: multiplies the rim light.",
    "Toon: adds to `shadingShift`, from red.",
    "Toon: multiplies `outlineWidth`, from green.",
};

std::vector<Field> channel_fields(const TypePtr& type) {
    std::vector<Field> fields;
    for (std::size_t i = 0; i < channels.size(); ++i) {
        fields.push_back({channels[i].key, type, channel_help[i], i == 0 ? "texture" : ""});
    }
    return fields;
}

void report_twice(const Json& value, std::string_view key, Diagnostics& problems) {
    problems.push_back(
        error("duplicateKey", "\"{}\" is given twice", key).with_remedy("keep one of them").at(value.origin));
}

void raise_textures(Json& material, Diagnostics& problems) {
    const Json textures = material["textures"];
    if (const Json* given = material.find("textures"); given != nullptr && given->is_null()) {
        for (const ChannelInfo& channel : channels) material.edit(channel.key);
    }
    material.erase("textures");
    for (const JsonMember& member : textures.members()) {
        const bool is_channel = std::ranges::find(channels, member.key, &ChannelInfo::key) != channels.end();
        if (!is_channel) {
            material.edit("textures").edit_members().push_back(member);
        } else if (material.find(member.key) != nullptr) {
            report_twice(member.value, member.key, problems);
        } else {
            material.set(member.key, member.value);
        }
    }
}

void smoothness_to_roughness(Json& properties, Diagnostics& problems) {
    const Json* smoothness = properties.find("smoothness");
    if (smoothness == nullptr) return;
    if (properties.find("roughness") != nullptr) report_twice(*smoothness, "roughness (as smoothness)", problems);
    Json roughness = smoothness->is_null() ? Json() : Json(std::round((1 - smoothness->number()) * 1e9) / 1e9);
    properties.set("roughness", std::move(roughness));
    properties.erase("smoothness");
}

TypePtr properties() {
    const TypePtr any = number(-1e6, 1e6);
    const TypePtr positive = number(0, 1e6);
    return record("material properties", "A material's numbers. The toon ones mean what they do in MToon.",
                  {
                      {"metallic", unit(), "Default 0, or 1 with a texture for it."},
                      {"roughness", unit(), "Default 1."},
                      {"smoothness", unit(), "One minus `roughness`; give either."},
                      {"emissiveStrength", positive, "Multiplies the glow."},
                      {"normalScale", any, "Multiplies the normal map's tilt."},
                      {"occlusionStrength", unit(), "How much the occlusion texture counts."},
                      {"shadingShift", any, "Toon: moves the edge of the shade."},
                      {"shadingShiftScale", any, "Toon: multiplies the `shadingShift` texture."},
                      {"shadingToony", unit(), "Toon: how hard that edge is."},
                      {"giEqualization", unit(), "Toon: how evenly ambient light falls."},
                      {"rimFresnelPower", positive, "Toon: how thin the rim light is."},
                      {"rimLift", any, "Toon: widens the rim light."},
                      {"rimLightingMix", unit(), "Toon: how much the rim follows the lighting."},
                      {"outlineWidth", positive, "Toon: in meters, or as a share of the screen's height."},
                      {"outlineLightingMix", unit(), "Toon: how much the outline follows the lighting."},
                      {"uvScrollX", any, "Toon: a second's scroll. Kept for export; not drawn."},
                      {"uvScrollY", any, "Toon: a second's scroll. Kept for export; not drawn."},
                      {"uvRotation", any, "Toon: a second's turn. Kept for export; not drawn."},
                  },
                  smoothness_to_roughness);
}

TypePtr mapping() {
    return record("mapping", "How one channel's texture lies on the mesh.",
                  {
                      {"uvSet", integer(0, 1), "Which texture coordinates."},
                      {"offset", vector(2), "Added last."},
                      {"scale", vector(2), "Applied first."},
                      {"rotation", number(-1e6, 1e6), "Degrees."},
                      {"filter", texture_filter(), "Replaces the texture's own."},
                      {"wrap", either(texture_wrap(), list(texture_wrap(), 2, 2)),
                       "Replaces the texture's own; a list is U and V."},
                  });
}

std::vector<Field> with_sampling(std::vector<Field> fields) {
    const TypePtr side = integer(1, max_texture_side);
    fields.insert(
        fields.end(),
        {
            {"size", list(side, 2, 2), "Resizes to this width and height."},
            {"maxSize", side, "Shrinks it, keeping its shape, until no side is longer."},
            {"filter", texture_filter(), "Default `trilinear`."},
            {"wrap", texture_wrap(), "Default `repeat`."},
            {"colorSpace", choice({"srgb", "linear"}), "Default: `srgb` where it is used as a color, else `linear`."},
            {"compress", boolean(), "Off keeps exact pixels on the GPU, at four to eight times the memory."},
        });
    return fields;
}

}  // namespace

TypePtr texture_filter() {
    return choice({"point", "bilinear", "trilinear"});
}

TypePtr texture_wrap() {
    return choice({"repeat", "clamp", "mirror"});
}

const Type& material() {
    static const TypePtr type = [] {
        const std::vector<Field> textures = channel_fields(reference(Target::texture));
        std::vector<Field> mappings = channel_fields(mapping());
        for (Field& field : mappings) field.help = {};
        std::vector<Field> fields = textures;
        fields.insert(fields.end(),
                      {
                          {"textures", record("textures", "Another place for the channels.", textures),
                           "The channels may stand here instead."},
                          {"mapping", record("mappings", "A mapping for each channel.", mappings), "By channel."},
                          {"properties", properties(), "The numbers."},
                          {"shading", choice({"pbr", "toon", "unlit"}), "Default `pbr`."},
                          {"tint", color(), "Default white."},
                          {"emissiveColor", color(), "Default black, or white with an `emissive` texture."},
                          {"shadeColor", color(), "Toon: the color in shade."},
                          {"matcapColor", color(), "Toon: multiplies `matcap`."},
                          {"rimColor", color(), "Toon: the rim light."},
                          {"outline", choice({"off", "world", "screen"}),
                           "Toon: whether there is one, and what its width is measured in."},
                          {"outlineColor", color(), "Toon: default black."},
                          {"alphaMode", choice({"opaque", "mask", "blend"}), "Default `opaque`."},
                          {"alphaCutoff", unit(), "For `mask`. Default 0.5."},
                          {"doubleSided", boolean(), "Whether back faces are drawn."},
                          {"depthWrite", boolean(), "Whether a blended material hides what is behind it."},
                          {"renderOrder", integer(-10000, 10000), "Blended materials draw from low to high."},
                      });
        return definition("dh.material",
                          "How a surface looks. `@r`, `@g`, `@b` or `@a` after a texture takes that channel as gray.",
                          Target::material, std::move(fields), raise_textures);
    }();
    return *type;
}

const Type& texture() {
    static const TypePtr type = [] {
        const TypePtr input = either(reference(Target::texture), unit());
        const TypePtr pack =
            record("pack", "A source for each channel. A texture with no `@` gives its channel of the same name.",
                   {{"r", input, "Default 0."},
                    {"g", input, "Default 0."},
                    {"b", input, "Default 0."},
                    {"a", input, "Default 1."}});
        return definition("dh.texture", "Makes a `.png` of the same stem from other textures.", Target::texture_recipe,
                          with_sampling({{"source", reference(Target::texture), "One texture."},
                                         {"pack", pack, "Or four channels, at the size of the largest."}}));
    }();
    return *type;
}

const Type& texture_settings() {
    static const TypePtr type =
        record("dh.textureSettings", "Settings for the image that it is named after: `sprite.png.dh-tex-settings`.",
               with_sampling({{"$schema", text(), "For editors."}, {"$type", text(), "Ignored."}}));
    return *type;
}

}  // namespace dh::asset::schema
