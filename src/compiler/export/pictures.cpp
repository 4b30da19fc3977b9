// Materials, their images, and the thumbnail.

#include <algorithm>
#include <map>

#include "asset/thumbnail.h"
#include "compiler/export/exported.h"
#include "cook/image.h"

namespace dh::compiler::exporting {
namespace {

/// glTF ignores the turn that a photo's EXIF asks for, so such a one is turned here. Others are kept byte for byte.
Result<Bytes> upright(Bytes bytes) {
    if (!cook::is_turned_by_exif(bytes)) return bytes;
    return cook::encode_png(DH_TRY(cook::decode_upright_image(bytes)));
}

/// Sidecars' sampling is in the cooked texture, and glTF has it in the material.
void set_sampling(Json& mapping, const asset::Texture& texture) {
    constexpr std::array filters{"point", "bilinear", "trilinear"};
    constexpr std::array wraps{"repeat", "clamp", "mirror"};
    if (mapping["filter"].is_null()) mapping.set("filter", filters[std::size_t(texture.filter)]);
    if (mapping["wrap"].is_null()) mapping.set("wrap", wraps[std::size_t(texture.wrap)]);
}

class MaterialCopier {
public:
    MaterialCopier(Exported& exported, std::span<const cook::Scene> sources)
        : exported_(exported), object_(exported.object), sources_(sources) {}

    Result<> add(std::uint32_t index) {
        if (exported_.slot_of[index] != none) return {};
        Json material = asset::without_nulls(*object_.material_sources[index].definition);
        for (std::size_t channel = 0; channel < asset::channels.size(); ++channel) {
            const std::string_view key = asset::channels[channel].key;
            const std::uint32_t texture = object_.materials[index].bindings[channel].texture;
            material.erase(key);
            // The load has already named each texture that is missing.
            if (texture == none || !object_.textures[texture]) continue;
            const asset::TextureUse& use = object_.texture_uses[texture];
            const std::uint32_t image = DH_TRY(image_of(use));
            if (object_.textures[texture]->format == asset::TextureFormat::rgba8)
                exported_.plain_images.push_back(image);
            material.set(key, use.channel == 0 ? fmt::format("#{}", image) : fmt::format("#{}@{}", image, use.channel));
            set_sampling(material.edit("mapping").edit(key), *object_.textures[texture]);
        }
        exported_.slot_of[index] = exported_.scene.slots.size();
        exported_.scene.slots.push_back({object_.material_sources[index].slot, std::move(material)});
        return {};
    }

private:
    Result<std::uint32_t> image_of(const asset::TextureUse& use) {
        const auto [found, fresh] = images_.emplace(std::pair(use.file, use.embedded), exported_.scene.images.size());
        if (fresh) exported_.scene.images.push_back(DH_TRY(read_image(use)));
        return found->second;
    }

    [[nodiscard]] Result<cook::SceneImage> read_image(const asset::TextureUse& use) const {
        if (use.embedded < 0) {
            Bytes bytes = DH_TRY(exported_.content.read(use.file));
            return cook::SceneImage{std::string(pallet::stem_of(use.file.path)), DH_TRY(upright(std::move(bytes)))};
        }
        const std::size_t model = std::ranges::find(object_.model_files, use.file) - object_.model_files.begin();
        if (model == sources_.size() || std::size_t(use.embedded) >= sources_[model].images.size()) {
            return error("damagedPallet", "{} has no image {}", use.file.text(), use.embedded);
        }
        return sources_[model].images[use.embedded];
    }

    Exported& exported_;
    const asset::Object& object_;
    std::span<const cook::Scene> sources_;
    std::map<std::pair<pallet::Barcode, std::int32_t>, std::uint32_t> images_;
};

/// Centered on a clear ground.
cook::Image squared(const cook::Image& image) {
    const std::uint32_t side = std::max(image.width, image.height);
    cook::Image square(side, side);
    std::ranges::fill(square.pixels(), cook::Pixel{});
    for (std::size_t row = 0; row < image.height; ++row) {
        const std::size_t start = (row + (side - image.height) / 2) * side + (side - image.width) / 2;
        std::ranges::copy(image.pixels().subspan(row * image.width, image.width),
                          square.pixels().subspan(start).begin());
    }
    return square;
}

}  // namespace

Result<> add_materials(Exported& exported, std::span<const cook::Scene> sources) {
    exported.slot_of.assign(exported.object.materials.size(), none);
    MaterialCopier copier(exported, sources);
    for (const asset::Drawable& drawable : exported.object.drawables) {
        if (!drawable.visible) continue;
        for (const std::uint32_t material : drawable.materials) DH_TRY(copier.add(material));
    }
    return {};
}

void mark_plain_images(const Exported& exported, Json& gltf) {
    for (const std::uint32_t image : exported.plain_images) {
        gltf.edit("images").edit_items()[image].edit("extras").set("compress", false);
    }
}

Result<> add_thumbnail(Exported& exported) {
    const pallet::Barcode entry = asset::thumbnail_of(exported.object.barcode);
    if (!exported.content.size_of(entry)) return {};
    const Bytes bytes = DH_TRY(exported.content.read(entry));
    asset::Thumbnail thumbnail = DH_TRY(asset::read_thumbnail(bytes));
    // VRM wants it square.
    if (thumbnail.width != thumbnail.height)
        thumbnail.png = cook::encode_png(squared(DH_TRY(cook::decode_image(thumbnail.png))));
    exported.thumbnail = exported.scene.images.size();
    exported.scene.images.push_back({"thumbnail", std::move(thumbnail.png)});
    return {};
}

}  // namespace dh::compiler::exporting
