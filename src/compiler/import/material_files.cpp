#include <algorithm>
#include <charconv>

#include "asset/material.h"
#include "base/hash.h"
#include "base/jobs.h"
#include "base/text.h"
#include "compiler/import/definition_text.h"
#include "compiler/import/draft.h"
#include "compiler/import/file_finder.h"
#include "cook/image.h"

namespace dh::compiler {
namespace {

/// One of the model's images on its way to being a file.
struct TextureFile {
    /// The first material and channel that name it; empty if none does.
    std::string user;
    std::string_view channel;
    std::string_view extension;
    Result<Bytes> bytes;
    Hash hash;
    std::string path;
};

/// The N of "#N", or `none`.
std::uint32_t image_index(const Json& reference) {
    const std::string_view text = reference.text();
    std::uint32_t index = none;
    if (text.starts_with('#')) std::from_chars(text.data() + 1, text.data() + text.size(), index);
    return index;
}

std::vector<bool> drawn_slots(const cook::Scene& scene) {
    std::vector<bool> drawn(scene.slots.size());
    for (const asset::ModelNode& node : scene.nodes) {
        if (node.mesh == none) continue;
        for (const cook::Primitive& primitive : scene.meshes[node.mesh].primitives) drawn[primitive.slot] = true;
    }
    return drawn;
}

void make_portable(Bytes image, TextureFile& file) {
    // A build turns a JPEG file as its EXIF data says, but a model's UVs ignore that.
    const bool jpeg = cook::image_format(image) == cook::ImageFormat::jpeg && !cook::is_turned_by_exif(image) &&
                      cook::is_intact(image);
    file.extension = jpeg ? ".jpg" : ".png";
    file.hash = sha256(image);
    file.bytes = jpeg ? std::move(image) : as_png(std::move(image));
}

/// An image's name may be a whole path from its author's machine.
std::string file_stem(std::string_view image_name, const TextureFile& file) {
    image_name.remove_prefix(image_name.find_last_of("/\\") + 1);
    if (is_image_name(image_name)) image_name = pallet::stem_of(image_name);
    return safe_file_name(image_name, safe_file_name(fmt::format("{}-{}", file.user, file.channel), "texture"));
}

std::vector<TextureFile> extract_textures(Draft& draft, const std::vector<bool>& drawn, SourceFolder& folder) {
    cook::Scene& scene = draft.model.scene;
    std::vector<TextureFile> files(scene.images.size());
    for (std::size_t slot = 0; slot < scene.slots.size(); ++slot) {
        for (const asset::ChannelInfo& channel : asset::channels) {
            const std::uint32_t image = image_index(scene.slots[slot].material[channel.key]);
            // The reader has already named each image that it could not find.
            if (!drawn[slot] || image >= files.size() || scene.images[image].bytes.empty()) continue;
            if (files[image].user.empty()) files[image] = {.user = scene.slots[slot].name, .channel = channel.key};
        }
    }
    parallel_for(files.size(), [&](std::size_t image) {
        if (!files[image].user.empty()) make_portable(std::move(scene.images[image].bytes), files[image]);
    });

    std::map<Hash, std::string> written;
    for (std::size_t image = 0; image < files.size(); ++image) {
        TextureFile& file = files[image];
        const cook::SceneImage& source = scene.images[image];
        if (file.user.empty()) continue;
        if (!file.bytes) {
            draft.leave_out(fmt::format(R"(the texture "{}" of material "{}")", source.name, file.user),
                            file.bytes.error().message);
            continue;
        }
        std::string& path = written[file.hash];
        if (path.empty()) {
            path = folder.add("textures/", file_stem(source.name, file), file.extension, *std::move(file.bytes));
            // An export says so of a texture that was kept plain.
            if (!draft.model.json["images"][image]["extras"]["compress"].boolean(true))
                folder.add("", path, ".dh-tex-settings", definition_text(Json::object({{"compress", false}})));
        }
        file.path = path;
    }
    scene.images.clear();
    return files;
}

bool moves_its_textures(const Json& material) {
    return std::ranges::any_of(std::array{"uvScrollX", "uvScrollY", "uvRotation"},
                               [&](const char* key) { return material["properties"][key].number() != 0; });
}

void remove_channel(Json& material, std::string_view channel) {
    material.erase(channel);
    if (Json* mapping = material.find("mapping")) {
        mapping->erase(channel);
        if (mapping->members().empty()) material.erase("mapping");
    }
}

}  // namespace

Result<Bytes> as_png(Bytes image) {
    if (cook::image_format(image) == cook::ImageFormat::png && cook::is_intact(image)) return image;
    return cook::encode_png(DH_TRY(cook::decode_image(image)));
}

std::vector<std::string> extract_materials(Draft& draft, SourceFolder& folder) {
    std::vector<asset::Slot>& slots = draft.model.scene.slots;
    const std::vector<bool> drawn = drawn_slots(draft.model.scene);
    const std::vector<TextureFile> textures = extract_textures(draft, drawn, folder);

    std::vector<std::string> paths(slots.size());
    for (std::size_t slot = 0; slot < slots.size(); ++slot) {
        Json& in_model = slots[slot].material;
        Json in_file = in_model.is_object() ? in_model : Json::object();
        for (const asset::ChannelInfo& channel : asset::channels) {
            const std::uint32_t image = image_index(in_model[channel.key]);
            if (image < textures.size() && !textures[image].path.empty()) {
                // What follows the number picks one channel of the image.
                const std::string_view reference = in_model[channel.key].text();
                const std::string_view pick = reference.substr(std::min(reference.find('@'), reference.size()));
                in_file.set(channel.key, fmt::format("/{}{}", textures[image].path, pick));
            } else {
                remove_channel(in_file, channel.key);
            }
            remove_channel(in_model, channel.key);
        }
        if (!drawn[slot]) continue;
        if (moves_its_textures(in_file)) {
            draft.remarks.push_back(
                note("approximated",
                     R"(the textures of material "{}" scroll or spin, which is kept for export but not drawn)",
                     slots[slot].name));
        }
        paths[slot] = folder.add("materials/", safe_file_name(slots[slot].name, "material"), ".dh-mat",
                                 definition_text(std::move(in_file)));
    }
    return paths;
}

}  // namespace dh::compiler
