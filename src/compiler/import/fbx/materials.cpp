#include "compiler/import/fbx/materials.h"

#include <assimp/scene.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.h"
#include "cook/image.h"
#include "pallet/barcode.h"

namespace dh::compiler::fbx {
namespace {

using cook::none;

struct ChannelSource {
    std::string_view key;
    std::array<aiTextureType, 2> types;
};

constexpr std::array<ChannelSource, 6> channel_sources{{
    {"baseColor", {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE}},
    {"normal", {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA}},
    {"metallic", {aiTextureType_METALNESS}},
    {"roughness", {aiTextureType_DIFFUSE_ROUGHNESS}},
    {"occlusion", {aiTextureType_AMBIENT_OCCLUSION}},
    {"emissive", {aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE}},
}};

/// Phong's exponent maps to far glossier surfaces than authors saw, and skin then looks wet.
constexpr float min_guessed_roughness = 0.5F;

std::string_view file_name(std::string_view path) {
    return path.substr(path.find_last_of("/\\") + 1);
}

float unit_range(float value) {
    return std::isfinite(value) ? std::clamp(value, 0.0F, 1.0F) : 0;
}

/// Cut-outs sort better as a mask, but a mask would erase glass.
std::string_view alpha_mode_for(const cook::Image& image) {
    std::size_t clear = 0;
    std::size_t partial = 0;
    for (const cook::Pixel& pixel : image.pixels()) {
        clear += pixel[3] < 16 ? 1 : 0;
        partial += pixel[3] >= 16 && pixel[3] < 240 ? 1 : 0;
    }
    if (clear + partial == 0) return "opaque";
    return 2 * partial > image.pixels().size() - clear ? "blend" : "mask";
}

class MaterialReader {
public:
    MaterialReader(const Document& document, const aiScene& source, const FileFinder& files, cook::Scene& scene,
                   Diagnostics& warnings)
        : source_(source),
          files_(files),
          scene_(scene),
          warnings_(warnings),
          from_blender_(document.root()["Creator"].text().starts_with("Blender")) {}

    void add_slot(const aiMaterial& source) {
        material_ = Json::object();
        name_ = source.GetName().C_Str();
        for (const ChannelSource& channel : channel_sources) {
            for (const aiTextureType type : channel.types) bind(source, channel.key, type);
        }
        // Blender keeps roughness under Phong's name, and 3ds Max puts normal maps in the bump channel.
        if (from_blender_) bind(source, "roughness", aiTextureType_SHININESS);
        const std::string bump = lower_ascii(file_name(path_of(source, aiTextureType_HEIGHT)));
        if (bump.contains("norm") || bump.contains("nrm")) bind(source, "normal", aiTextureType_HEIGHT);
        read_colors(source);
        read_numbers(source);
        read_opacity_texture(source);
        scene_.slots.push_back({name_, std::move(material_)});
    }

    void name_unused_textures(const Document& document) {
        std::set<std::string> unused;
        for (const Record& object : document.objects()) {
            if (object.name != "Texture") continue;
            const std::string_view relative = object["RelativeFilename"].text();
            const std::string name(file_name(relative.empty() ? object["FileName"].text() : relative));
            if (!name.empty() && !used_.contains(name)) unused.insert(name);
        }
        if (unused.empty()) return;
        warnings_.push_back(note("unusedTextures",
                                 "textures that fit no material channel, such as specular maps, are left out: {}",
                                 joined(std::vector(unused.begin(), unused.end()), ", ")));
    }

private:
    static std::string path_of(const aiMaterial& source, aiTextureType type) {
        aiString path;
        return type != aiTextureType_NONE && source.GetTexture(type, 0, &path) == aiReturn_SUCCESS ? path.C_Str() : "";
    }

    /// `none`, with a warning, if the file is not found.
    std::uint32_t image_at(const std::string& path, std::string_view channel) {
        const aiTexture* embedded = source_.GetEmbeddedTexture(path.c_str());
        const std::string name = embedded != nullptr ? embedded->mFilename.C_Str() : path;
        used_.emplace(file_name(name));
        if (const auto known = images_.find(path); known != images_.end()) return known->second;
        Result<Bytes> bytes =
            embedded != nullptr
                ? Bytes(ByteView(reinterpret_cast<const std::byte*>(embedded->pcData), embedded->mWidth))
                : files_.read(path);
        if (!bytes && file_name(path) == ".") {
            bytes = error("missingFile", "its exporter wrote no file name")
                        .with_remedy("name an image in the material's .dh-mat");
        }
        if (!bytes) {
            warnings_.push_back(warning("missingTexture", R"(material "{}" is without its {} texture: {})", name_,
                                        channel, bytes.error().message)
                                    .with_remedy(bytes.error().remedy));
            return none;
        }
        scene_.images.push_back({std::string(file_name(name)), *std::move(bytes)});
        return images_[path] = scene_.images.size() - 1;
    }

    void bind(const aiMaterial& source, std::string_view channel, aiTextureType type) {
        const std::string path = path_of(source, type);
        if (path.empty() || material_.find(channel) != nullptr) return;
        // Old Blender links the color texture to an emission that is switched off.
        float emission = 1;
        if (type == aiTextureType_EMISSIVE) source.Get("$raw.EmissiveFactor", 0, 0, emission);
        const std::uint32_t image = emission == 0 ? none : image_at(path, channel);
        if (image == none) return;
        material_.set(channel, fmt::format("#{}", image));
        if (channel == "baseColor") base_image_ = image;

        int uv_set = 0;
        source.Get(AI_MATKEY_UVWSRC(type, 0), uv_set);
        if (uv_set == 1) material_.edit("mapping").edit(channel).set("uvSet", 1);
        aiUVTransform transform;
        source.Get(AI_MATKEY_UVTRANSFORM(type, 0), transform);
        const Vec2 scale(transform.mScaling.x, transform.mScaling.y);
        const Vec2 offset(transform.mTranslation.x, 1 - transform.mTranslation.y - scale.y);
        if (!std::isfinite(glm::dot(scale, offset))) return;
        if (offset != Vec2(0)) material_.edit("mapping").edit(channel).set("offset", to_json(offset));
        if (scale != Vec2(1)) material_.edit("mapping").edit(channel).set("scale", to_json(scale));
    }

    /// In sRGB. Blender writes linear colors, and other programs the ones that they show.
    Vec3 color_of(const aiColor3D& color) const {
        const auto encoded = [&](float value) {
            return from_blender_ ? linear_to_srgb(unit_range(value)) : unit_range(value);
        };
        return {encoded(color.r), encoded(color.g), encoded(color.b)};
    }

    /// In an FBX a texture takes the place of its color.
    void read_colors(const aiMaterial& source) {
        aiColor3D diffuse(1, 1, 1);
        if (material_["baseColor"].is_null() && source.Get(AI_MATKEY_BASE_COLOR, diffuse) != aiReturn_SUCCESS) {
            source.Get(AI_MATKEY_COLOR_DIFFUSE, diffuse);
        }
        // With its texture missing, a black that was never meant to show would hide the model.
        if (diffuse.IsBlack() && !path_of(source, aiTextureType_DIFFUSE).empty()) diffuse = {1, 1, 1};
        float opacity = 1;
        source.Get(AI_MATKEY_OPACITY, opacity);
        // Programs disagree on which way transparency runs, and nobody means a mesh to be invisible.
        if (unit_range(opacity) == 0 || !path_of(source, aiTextureType_OPACITY).empty()) opacity = 1;
        const Vec4 tint(color_of(diffuse), unit_range(opacity));
        if (glm::distance(tint, Vec4(1)) > 1e-4F) material_.set("tint", to_json(tint));
        if (tint.a < 0.99F) material_.set("alphaMode", "blend");

        aiColor3D emissive(0, 0, 0);
        if (path_of(source, aiTextureType_EMISSIVE).empty()) source.Get(AI_MATKEY_COLOR_EMISSIVE, emissive);
        if (!material_["emissive"].is_null()) emissive = {1, 1, 1};
        if (!emissive.IsBlack()) material_.set("emissiveColor", to_json(color_of(emissive)));
    }

    void read_numbers(const aiMaterial& source) {
        float metallic = 0;
        source.Get(AI_MATKEY_METALLIC_FACTOR, metallic);
        if (unit_range(metallic) > 0 && material_["metallic"].is_null())
            material_.edit("properties").set("metallic", unit_range(metallic));
        float roughness = 1;
        source.Get(AI_MATKEY_ROUGHNESS_FACTOR, roughness);
        roughness = std::max(unit_range(roughness), from_blender_ || metallic > 0 ? 0 : min_guessed_roughness);
        if (roughness < 1 && material_["roughness"].is_null()) material_.edit("properties").set("roughness", roughness);
    }

    /// Opacity lives in the base color's alpha here, so a map of its own is merged into that.
    void read_opacity_texture(const aiMaterial& source) {
        const std::string path = path_of(source, aiTextureType_OPACITY);
        if (path.empty() || material_["baseColor"].is_null()) return;
        const std::uint32_t image = image_at(path, "opacity");
        if (image == none) return;
        Result<cook::Image> base = cook::decode_image(scene_.images[base_image_].bytes);
        if (base && scene_.images[image].bytes != scene_.images[base_image_].bytes) {
            Result<cook::Image> map = cook::decode_image(scene_.images[image].bytes);
            if (!map) {
                warnings_.push_back(warning("notImported", R"(the opacity map of material "{}" is left out: {})", name_,
                                            map.error().message));
                return;
            }
            const int channel = alpha_mode_for(*map) == "opaque" ? 0 : 3;
            const cook::Image alpha = cook::resize_image(*map, base->width, base->height, false);
            for (std::size_t pixel = 0; pixel < alpha.pixels().size(); ++pixel)
                base->pixels()[pixel][3] = alpha.pixels()[pixel][channel];
            material_.set("baseColor", fmt::format("#{}", scene_.images.size()));
            scene_.images.push_back(
                {fmt::format("{}-alpha", pallet::stem_of(scene_.images[base_image_].name)), cook::encode_png(*base)});
        }
        if (base && alpha_mode_for(*base) != "opaque") material_.set("alphaMode", alpha_mode_for(*base));
    }

    const aiScene& source_;
    const FileFinder& files_;
    cook::Scene& scene_;
    Diagnostics& warnings_;
    bool from_blender_;
    std::map<std::string, std::uint32_t> images_;
    std::set<std::string> used_;

    // Of the material in hand.
    std::string name_;
    Json material_;
    std::uint32_t base_image_ = none;
};

}  // namespace

void read_materials(const Document& document, const aiScene& source, const FileFinder& files, cook::Scene& scene,
                    Diagnostics& warnings) {
    MaterialReader reader(document, source, files, scene, warnings);
    for (const aiMaterial* material : std::span(source.mMaterials, source.mNumMaterials)) reader.add_slot(*material);
    reader.name_unused_textures(document);
}

}  // namespace dh::compiler::fbx
