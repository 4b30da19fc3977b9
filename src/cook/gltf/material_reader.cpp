#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/text.h"
#include "cook/gltf/materials.h"

namespace dh::cook::gltf {
namespace {

/// The most that a `.dh-mat` allows of any number.
constexpr float largest = 1e6F;

/// To five decimals, since people will read and edit it.
double rounded(double value) {
    return std::round(std::clamp<double>(value, -largest, largest) * 1e5) / 1e5 + 0.0;
}

Json srgb_color(Vec4 linear) {
    linear = glm::clamp(linear, 0.0F, 1.0F);
    Json color = Json::array();
    for (int channel = 0; channel < 3; ++channel) color.push(rounded(linear_to_srgb(linear[channel])));
    color.push(rounded(linear.a));
    return color;
}

float brightest(Vec3 color) {
    return std::max({color.r, color.g, color.b});
}

/// Takes it for a dielectric, unless it is plainly a metal: no diffuse color, and a strong specular one.
Json as_metallic_roughness(const Json& glossy) {
    const Vec4 diffuse = to_vec4(glossy["diffuseFactor"], Vec4(1));
    const Vec3 specular = to_vec3(glossy["specularFactor"], Vec3(1));
    const bool is_metal = brightest(diffuse) < 0.1F && brightest(specular) > 0.3F;
    const float typical_texel = glossy["specularGlossinessTexture"].is_object() ? 0.5F : 1;
    return Json::object({{"baseColorFactor", to_json(is_metal ? Vec4(specular, diffuse.a) : diffuse)},
                         {"baseColorTexture", glossy["diffuseTexture"]},
                         {"metallicFactor", is_metal ? 1 : 0},
                         {"roughnessFactor", 1 - glossy["glossinessFactor"].real(1) * typical_texel}});
}

void read_sampler(const Json& sampler, Json& mapping) {
    const std::int64_t min_filter = sampler["minFilter"].integer();
    if (sampler["magFilter"].integer() == sampling::nearest) {
        mapping.set("filter", "point");
    } else if (min_filter != 0 && min_filter <= sampling::min_filters[1]) {
        mapping.set("filter", "bilinear");
    }
    const auto wrap_name = [&](std::string_view axis) {
        const std::int64_t wrap = sampler[axis].integer();
        return std::string_view(wrap == sampling::wraps[1]   ? "clamp"
                                : wrap == sampling::wraps[2] ? "mirror"
                                                             : "repeat");
    };
    const std::string_view u = wrap_name("wrapS");
    const std::string_view v = wrap_name("wrapT");
    if (u != v) {
        mapping.set("wrap", Json::array({u, v}));
    } else if (u != "repeat") {
        mapping.set("wrap", u);
    }
}

void read_transform(const Json& transform, Json& mapping) {
    const Vec2 offset = glm::clamp(to_vec2(transform["offset"]), -largest, largest);
    const Vec2 scale = glm::clamp(to_vec2(transform["scale"], Vec2(1)), -largest, largest);
    const double degrees = rounded(std::fmod(transform["rotation"].real() * 180 / std::numbers::pi, 360));
    if (offset != Vec2(0)) mapping.set("offset", to_json(offset));
    if (scale != Vec2(1)) mapping.set("scale", to_json(scale));
    if (degrees != 0) mapping.set("rotation", degrees);
}

class MaterialReader {
public:
    MaterialReader(Document& document, const Json& source, std::string name, std::span<MissingImage> missing)
        : document_(document),
          source_(source),
          toon_(extension(mtoon_extension)),
          name_(std::move(name)),
          missing_(missing) {}

    Json read() {
        pbr_ = source_["pbrMetallicRoughness"];
        if (const Json& glossy = extension("KHR_materials_pbrSpecularGlossiness"); glossy.is_object()) {
            pbr_ = as_metallic_roughness(glossy);
            document_.tell(warning("materialApproximated",
                                   "material \"{}\" uses specular and glossiness, which are approximated", name_));
        }
        const bool is_toon = toon_.is_object();
        const bool is_unlit = !is_toon && extension("KHR_materials_unlit").is_object();
        out_.set("shading", is_toon ? "toon" : is_unlit ? "unlit" : "pbr");
        for (const TextureKey& key : texture_keys) {
            if (!is_unlit || key.channel == asset::Channel::base_color) read_texture(key);
        }
        if (const Vec4 tint = to_vec4(pbr_["baseColorFactor"], Vec4(1)); tint != Vec4(1)) {
            out_.set("tint", srgb_color(tint));
        }
        read_coverage();
        if (!is_unlit) read_emission();
        if (is_toon) read_toon();
        if (!is_toon && !is_unlit) {
            properties_.set("metallic", rounded(std::clamp(pbr_["metallicFactor"].number(1), 0.0, 1.0)));
            properties_.set("roughness", rounded(std::clamp(pbr_["roughnessFactor"].number(1), 0.0, 1.0)));
        }
        if (!properties_.is_null()) out_.set("properties", std::move(properties_));
        if (!mappings_.is_null()) out_.set("mapping", std::move(mappings_));
        return std::move(out_);
    }

private:
    [[nodiscard]] const Json& extension(std::string_view name) const { return source_["extensions"][name]; }

    void set_property(std::string_view key, float value, float fallback) {
        if (rounded(value) != rounded(fallback)) properties_.set(key, rounded(value));
    }

    void read_texture(const TextureKey& key) {
        const Json& root = document_.json();
        const Json& info = (key.holder == Holder::pbr ? pbr_ : key.holder == Holder::mtoon ? toon_ : source_)[key.gltf];
        if (info["index"].integer(-1) < 0) return;
        const Json& texture = root["textures"][index_in(info["index"], none)];
        const std::uint32_t image = image_of_texture(root, texture);
        if (image == none || missing_[image].cause) {
            Diagnostic cause{.message = "the model has no such image"};
            if (image != none) {
                cause = *missing_[image].cause;
                missing_[image].told = true;
            }
            document_.tell(warning("missingTexture", "material \"{}\" is without its {} texture: {}", name_, key.ours(),
                                   cause.message)
                               .with_remedy(cause.remedy));
            return;
        }
        out_.set(key.ours(), fmt::format("#{}", image));
        if (!key.strength.empty()) {
            const float strength = info[key.gltf_strength].real(1);
            set_property(key.strength,
                         key.channel == asset::Channel::occlusion ? std::clamp(strength, 0.0F, 1.0F) : strength, 1);
        }

        Json mapping;
        const Json& transform = info["extensions"]["KHR_texture_transform"];
        const std::int64_t uv_set = transform["texCoord"].integer(info["texCoord"].integer());
        if (uv_set == 1) mapping.set("uvSet", 1);
        if (uv_set > 1) {
            document_.tell(
                warning("uvSetLeftOut",
                        "material \"{}\" maps its {} texture by UV set {}; only sets 0 and 1 are kept, so it uses 0",
                        name_, key.ours(), uv_set));
        }
        read_transform(transform, mapping);
        read_sampler(root["samplers"][index_in(texture["sampler"], none)], mapping);
        if (!mapping.is_null()) mappings_.set(key.ours(), std::move(mapping));
    }

    void read_coverage() {
        if (source_["doubleSided"].boolean()) out_.set("doubleSided", true);
        const std::string mode = lower_ascii(source_["alphaMode"].text());
        if (mode != "mask" && mode != "blend") return;
        out_.set("alphaMode", mode);
        if (mode == "mask") {
            out_.set("alphaCutoff", rounded(std::clamp(source_["alphaCutoff"].number(0.5), 0.0, 1.0)));
            return;
        }
        // VRM 0.x's unlit shaders have an order too, which `upgraded_materials` leaves in the unlit extension.
        const Json& ordering = toon_.is_object() ? toon_ : extension("KHR_materials_unlit");
        const std::int64_t order = std::clamp<std::int64_t>(ordering["renderQueueOffsetNumber"].integer(), -9, 9);
        if (ordering["transparentWithZWrite"].boolean()) out_.set("depthWrite", true);
        if (order != 0) out_.set("renderOrder", order);
    }

    void read_emission() {
        const Vec3 color = to_vec3(source_["emissiveFactor"]);
        if (brightest(color) <= 0 && out_["emissive"].is_null()) return;
        const float excess = std::max(brightest(color), 1.0F);
        const float strength = extension("KHR_materials_emissive_strength")["emissiveStrength"].real(
            extension("VRMC_materials_hdr_emissiveMultiplier")["emissiveMultiplier"].real(1));
        out_.set("emissiveColor", srgb_color(Vec4(color / excess, 1)));
        set_property("emissiveStrength", std::max(strength * excess, 0.0F), 1);
    }

    void read_toon() {
        for (const ToonColorKey& key : toon_color_keys) {
            const Vec3 color = to_vec3(toon_[key.gltf], Vec3(key.fallback));
            out_.set(key.ours, srgb_color(Vec4(color, 1)));
        }
        for (const ToonNumberKey& key : toon_number_keys) {
            set_property(key.ours, std::clamp(toon_[key.gltf].real(key.fallback), key.lowest, key.highest),
                         key.fallback);
        }
        const std::string_view outline = toon_["outlineWidthMode"].text();
        if (outline == outline_modes[1]) out_.set("outline", "world");
        if (outline == outline_modes[2]) out_.set("outline", "screen");
        if (!toon_["uvAnimationMaskTexture"].is_null()) {
            document_.tell(
                warning("materialApproximated", "material \"{}\" has a UV animation mask, which is left out", name_));
        }
    }

    Document& document_;
    const Json& source_;
    const Json& toon_;
    std::string name_;
    std::span<MissingImage> missing_;
    Json pbr_;
    Json out_;
    Json properties_;
    Json mappings_;
};

}  // namespace

std::uint32_t image_of_texture(const Json& root, const Json& texture) {
    const std::size_t count = root["images"].items().size();
    const std::uint32_t plain = index_in(texture["source"], count);
    return plain != none ? plain : index_in(texture["extensions"]["EXT_texture_webp"]["source"], count);
}

std::vector<asset::Slot> read_slots(Document& document, std::span<MissingImage> missing) {
    std::vector<asset::Slot> slots;
    for (const Json& material : upgraded_materials(document.json())) {
        const std::string name(material["name"].text());
        const std::string label = name.empty() ? std::to_string(slots.size()) : name;
        slots.push_back({name, MaterialReader(document, material, label, missing).read()});
    }
    for (const MissingImage& image : missing) {
        if (!image.cause || image.told) continue;
        document.tell(warning("missingTexture", "an image is left out: {}", image.cause->message));
    }
    return slots;
}

}  // namespace dh::cook::gltf
