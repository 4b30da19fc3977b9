#include <algorithm>
#include <map>

#include "base/jobs.h"
#include "cook/gltf/glb_builder.h"
#include "cook/gltf/materials.h"
#include "cook/image.h"

namespace dh::cook::gltf {
namespace {

using asset::Channel;

/// One of the scene's images, or one channel of it as gray.
struct ImageSource {
    std::uint32_t image = none;
    char channel = 0;

    auto operator<=>(const ImageSource&) const = default;
};

/// What one image of the GLB is made of: a texture, times separate metallic and roughness ones where there are any.
using Recipe = std::array<ImageSource, 3>;

Image white_image(std::uint32_t width, std::uint32_t height) {
    Image image(width, height);
    std::ranges::fill(image.pixels(), Pixel{255, 255, 255, 255});
    return image;
}

Result<Image> decode(const Scene& scene, ImageSource source) {
    if (source.image == none || scene.images[source.image].bytes.empty()) return white_image(1, 1);
    Result<Image> image = decode_image(scene.images[source.image].bytes);
    if (!image) {
        image.error().message =
            fmt::format("image {} (\"{}\"): {}", source.image, scene.images[source.image].name, image.error().message);
        return image;
    }
    return source.channel == 0 ? *std::move(image) : channel_as_gray(*std::move(image), source.channel);
}

Result<Bytes> make_png(const Scene& scene, const Recipe& recipe) {
    std::array<Image, 3> layers;
    std::uint32_t width = 1;
    std::uint32_t height = 1;
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
        layers[layer] = DH_TRY(decode(scene, recipe[layer]));
        width = std::max(width, layers[layer].width);
        height = std::max(height, layers[layer].height);
    }
    Image result = recipe[0].image == none ? white_image(width, height) : resize_image(layers[0], width, height, false);
    for (const auto& [layer, channel] : {std::pair(1, 2), std::pair(2, 1)}) {
        if (recipe[layer].image == none) continue;
        const Image factors = resize_image(layers[layer], width, height, false);
        for (std::size_t index = 0; index < result.pixels().size(); ++index) {
            std::uint8_t& value = result.pixels()[index][channel];
            value = (value * factors.pixels()[index][0] + 127) / 255;
        }
    }
    return encode_png(result);
}

Json unit_color(Vec3 color) {
    return to_json(glm::clamp(color, 0.0F, 1.0F));
}

class MaterialWriter {
public:
    MaterialWriter(const Scene& scene, GlbBuilder& glb) : scene_(scene), glb_(glb) {
        for (std::uint32_t image = 0; image < scene.images.size(); ++image) image_for({ImageSource{image}});
    }

    /// Gives how many UV sets the material needs.
    std::size_t add_material(const asset::Slot& slot) {
        uses_.clear();
        uv_sets_ = 0;
        material_ = asset::read_material(slot.material, {}, uses_);
        Json out = Json::object({{"name", slot.name}});
        Json pbr = Json::object({{"baseColorFactor", to_json(glm::clamp(material_.tint, 0.0F, 1.0F))},
                                 {"metallicFactor", std::clamp(material_.metallic, 0.0F, 1.0F)},
                                 {"roughnessFactor", std::clamp(material_.roughness, 0.0F, 1.0F)}});
        const bool is_toon = material_.shading == asset::Shading::toon;
        Json toon = toon_values(slot.material["properties"]);
        for (const TextureKey& key : texture_keys) {
            if (key.holder == Holder::mtoon && !is_toon) continue;
            Json info = texture_info(key.channel);
            if (info.is_null()) continue;
            if (const Json& strength = slot.material["properties"][key.strength];
                !key.strength.empty() && strength.is_number()) {
                info.set(key.gltf_strength, strength);
            }
            (key.holder == Holder::pbr ? pbr : key.holder == Holder::mtoon ? toon : out).set(key.gltf, std::move(info));
        }
        out.set("pbrMetallicRoughness", std::move(pbr));
        write_emission(out);
        write_coverage(out);
        // Unlit is also the nearest thing for a program that does not know MToon.
        if (material_.shading != asset::Shading::pbr) glb_.extend(out, "KHR_materials_unlit", Json::object());
        if (is_toon) glb_.extend(out, mtoon_extension, std::move(toon));
        glb_.add("materials", std::move(out));
        return uv_sets_;
    }

    Result<> add_images() {
        std::vector<Result<Bytes>> made(recipes_.size());
        parallel_for(recipes_.size(), [&](std::size_t index) {
            if (index >= scene_.images.size() || image_format(scene_.images[index].bytes) > ImageFormat::jpeg) {
                made[index] = make_png(scene_, recipes_[index]);
            }
        });
        for (std::size_t index = 0; index < recipes_.size(); ++index) {
            const Bytes png = DH_TRY(std::move(made[index]));
            const Bytes& bytes = png.empty() ? scene_.images[index].bytes : png;
            Json image =
                Json::object({{"bufferView", glb_.add_view(bytes)},
                              {"mimeType", image_format(bytes) == ImageFormat::png ? "image/png" : "image/jpeg"}});
            if (index < scene_.images.size() && !scene_.images[index].name.empty()) {
                image.set("name", scene_.images[index].name);
            }
            glb_.add("images", std::move(image));
        }
        return {};
    }

private:
    std::size_t image_for(const Recipe& recipe) {
        const auto [place, is_new] = image_of_recipe_.try_emplace(recipe, recipes_.size());
        if (is_new) recipes_.push_back(recipe);
        return place->second;
    }

    std::size_t add_once(std::string_view list, Json item) {
        const auto [place, is_new] = index_of_item_.try_emplace(item.compact());
        if (is_new) place->second = glb_.add(list, std::move(item));
        return place->second;
    }

    /// Only the scene's own images can be written; a texture from anywhere else is as none.
    [[nodiscard]] ImageSource source_of(Channel channel) const {
        if (material_.binding(channel).texture == none) return {};
        const asset::TextureUse& use = uses_[material_.binding(channel).texture];
        const auto image = static_cast<std::uint32_t>(use.embedded);
        if (image >= scene_.images.size() || scene_.images[image].bytes.empty()) return {};
        return {image, use.channel};
    }

    std::size_t sampler_for(const asset::TextureBinding& binding) {
        const asset::TextureFilter filter = binding.filter.value_or(asset::TextureFilter::trilinear);
        const auto wrap = binding.wrap.value_or(std::array<asset::TextureWrap, 2>{});
        return add_once(
            "samplers",
            Json::object({{"magFilter", filter == asset::TextureFilter::point ? sampling::nearest : sampling::linear},
                          {"minFilter", sampling::min_filters[std::size_t(filter)]},
                          {"wrapS", sampling::wraps[std::size_t(wrap[0])]},
                          {"wrapT", sampling::wraps[std::size_t(wrap[1])]}}));
    }

    /// Null where the material has no such texture.
    Json texture_info(Channel channel) {
        Recipe recipe{source_of(channel)};
        if (channel == Channel::metallic_roughness) {
            recipe[1] = source_of(Channel::metallic);
            recipe[2] = source_of(Channel::roughness);
            if (recipe[0].image == none) channel = recipe[1].image != none ? Channel::metallic : Channel::roughness;
        }
        if (recipe == Recipe()) return {};
        const asset::TextureBinding& binding = material_.binding(channel);
        const std::size_t texture =
            add_once("textures", Json::object({{"sampler", sampler_for(binding)}, {"source", image_for(recipe)}}));
        Json info = Json::object({{"index", texture}});
        if (binding.uv_set != 0) info.set("texCoord", binding.uv_set);
        if (channel != Channel::matcap) uv_sets_ = std::max<std::size_t>(uv_sets_, binding.uv_set + 1);
        if (binding.offset != Vec2(0) || binding.scale != Vec2(1) || binding.rotation != 0) {
            glb_.extend(info, "KHR_texture_transform",
                        Json::object({{"offset", to_json(binding.offset)},
                                      {"rotation", binding.rotation},
                                      {"scale", to_json(binding.scale)}}));
        }
        return info;
    }

    [[nodiscard]] Json toon_values(const Json& properties) const {
        Json toon = Json::object({{"specVersion", "1.0"},
                                  {"transparentWithZWrite", material_.depth_write},
                                  {"renderQueueOffsetNumber", std::clamp(material_.render_order, -9, 9)},
                                  {"outlineWidthMode", outline_modes[std::size_t(material_.toon.outline)]}});
        for (const ToonColorKey& key : toon_color_keys) toon.set(key.gltf, unit_color(material_.toon.*key.value));
        for (const ToonNumberKey& key : toon_number_keys) toon.set(key.gltf, properties[key.ours].real(key.fallback));
        return toon;
    }

    void write_emission(Json& out) {
        const Vec3 color = material_.emissive;
        if (color == Vec3(0)) return;
        const float strength = std::max({color.r, color.g, color.b, 1.0F});
        out.set("emissiveFactor", unit_color(color / strength));
        if (strength > 1) {
            glb_.extend(out, "KHR_materials_emissive_strength", Json::object({{"emissiveStrength", strength}}));
        }
    }

    void write_coverage(Json& out) const {
        if (material_.double_sided) out.set("doubleSided", true);
        if (material_.alpha_mode == asset::AlphaMode::blend) out.set("alphaMode", "BLEND");
        if (material_.alpha_mode != asset::AlphaMode::mask) return;
        out.set("alphaMode", "MASK");
        out.set("alphaCutoff", material_.alpha_cutoff);
    }

    const Scene& scene_;
    GlbBuilder& glb_;
    /// One for each image of the GLB; the scene's own come first.
    std::vector<Recipe> recipes_;
    std::map<Recipe, std::size_t> image_of_recipe_;
    std::map<std::string, std::size_t> index_of_item_;
    // Of the material being written.
    asset::Material material_;
    std::vector<asset::TextureUse> uses_;
    std::size_t uv_sets_ = 0;
};

}  // namespace

Result<std::vector<std::size_t>> write_materials(const Scene& scene, GlbBuilder& glb) {
    MaterialWriter writer(scene, glb);
    std::vector<std::size_t> uv_sets;
    uv_sets.reserve(scene.slots.size());
    for (const asset::Slot& slot : scene.slots) uv_sets.push_back(writer.add_material(slot));
    DH_TRY(writer.add_images());
    return uv_sets;
}

}  // namespace dh::cook::gltf
