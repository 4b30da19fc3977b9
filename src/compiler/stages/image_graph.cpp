#include "compiler/stages/image_graph.h"

#include <algorithm>

#include "base/text.h"

namespace dh::compiler {
namespace {

constexpr std::size_t max_recipe_depth = 8;
constexpr std::string_view channel_names = "rgba";

using Size = std::array<std::uint32_t, 2>;

Size final_size(Size size, const Json& settings) {
    for (std::size_t axis = 0; axis < 2; ++axis)
        size[axis] = static_cast<std::uint32_t>(settings["size"][axis].integer(size[axis]));
    return cook::fit_within(size, static_cast<std::uint32_t>(settings["maxSize"].integer(asset::max_texture_side)));
}

cook::Image resized(cook::Image image, Size size, bool srgb, const Json& settings) {
    if (size == Size{image.width, image.height}) return image;
    if (settings["filter"].text() != "point") return resize_image(image, size[0], size[1], srgb);
    // Pixel art keeps its hard edges.
    cook::Image result(size[0], size[1]);
    for (std::size_t y = 0; y < size[1]; ++y) {
        const std::size_t row = (2 * y + 1) * image.height / (2 * size[1]) * image.width;
        for (std::size_t x = 0; x < size[0]; ++x)
            result.pixels()[y * size[0] + x] = image.pixels()[row + (2 * x + 1) * image.width / (2 * size[0])];
    }
    return result;
}

std::vector<const Json*> inputs_of(const Json& recipe) {
    std::vector<const Json*> inputs{&recipe["source"]};
    for (const char channel : channel_names) inputs.push_back(&recipe["pack"][std::string_view(&channel, 1)]);
    std::erase_if(inputs, [](const Json* input) { return !input->is_string(); });
    return inputs;
}

}  // namespace

ImageGraph::ImageGraph(Job& job) : job_(job) {
    for (const bool colors : {false, true}) {
        for (const auto& [use, origin] : job.texture_uses) {
            if (use.file.pallet != job.manifest.id || (use.role == asset::TextureRole::color) != colors) continue;
            if (colors) data_images_.erase(use.file.path);
            if (!colors) data_images_.insert(use.file.path);
        }
    }
}

const SourceFile* ImageGraph::file_of(std::string_view name) const {
    return name.starts_with('/') ? job_.tree.find(name.substr(1)) : nullptr;
}

bool ImageGraph::needs_converting(const SourceFile& file) const {
    const Json& settings = job_.settings_of(file);
    return file.packed != file.path || !settings["size"].is_null() || !settings["maxSize"].is_null();
}

bool ImageGraph::is_srgb(const SourceFile& file) const {
    const Json& settings = job_.settings_of(file);
    const bool data = data_images_.contains(file.packed) || asset::split_channel(settings["source"].text()).second != 0;
    return settings["colorSpace"].text(data ? "linear" : "srgb") == "srgb";
}

Result<Hash> ImageGraph::key_of(std::string_view name) {
    std::vector<std::string> chain;
    return key_of(name, chain);
}

Result<Hash> ImageGraph::key_of(std::string_view name, std::vector<std::string>& chain) {
    const SourceFile* file = file_of(name);
    if (file == nullptr) return job_.draft.closure().find_entry(DH_TRY(pallet::Barcode::parse(name)))->hash;
    const Json& settings = job_.settings_of(*file);
    Hasher key = start_key("image")
                     .add_field(settings.compact())
                     .add_field(needs_converting(*file) && is_srgb(*file) ? "srgb" : "");
    if (file->kind != FileKind::recipe) return key.add(DH_TRY(job_.hash_of(file->disk)).bytes).finish();
    if (settings.is_null()) return error("alreadyReported", "\"{}\" has errors", file->path);

    const bool repeats = std::ranges::count(chain, file->path) > 0;
    chain.push_back(file->path);
    if (repeats) return error("textureCycle", "these textures are made from each other: {}", joined(chain, " -> "));
    if (chain.size() > max_recipe_depth)
        return error("tooDeep", "a texture is made through more than {} recipes", max_recipe_depth);
    for (const Json* input : inputs_of(settings)) {
        Result<Hash> part = key_of(asset::split_channel(input->text()).first, chain);
        if (!part) return std::move(part.error()).at(input->origin);
        key.add(part->bytes);
    }
    chain.pop_back();
    return key.finish();
}

Result<cook::Image> ImageGraph::input(const Json& reference) const {
    const std::string_view name = asset::split_channel(reference.text()).first;
    Result<cook::Image> image = pixels_of(name);
    if (image) return image;
    image.error().message = fmt::format("\"{}\": {}", name, image.error().message);
    return std::move(image.error()).at(reference.origin);
}

Result<cook::Image> ImageGraph::pack(const Json& recipe) const {
    std::map<std::string_view, cook::Image> sources;
    Size size{1, 1};
    for (const Json* reference : inputs_of(recipe)) {
        cook::Image& image = sources[asset::split_channel(reference->text()).first];
        if (image.bytes.empty()) image = DH_TRY(input(*reference));
        size = {std::max(size[0], image.width), std::max(size[1], image.height)};
    }
    size = final_size(size, recipe);

    cook::Image result(size[0], size[1]);
    for (std::size_t channel = 0; channel < channel_names.size(); ++channel) {
        const Json& value = recipe["pack"][channel_names.substr(channel, 1)];
        if (!value.is_string()) {
            const auto level = static_cast<std::uint8_t>(std::lround(value.number(channel == 3 ? 1 : 0) * 255));
            for (cook::Pixel& pixel : result.pixels()) pixel[channel] = level;
            continue;
        }
        const auto [name, named_channel] = asset::split_channel(value.text());
        const cook::Image& source = sources[name];
        // A gray mask has no alpha of its own, and its gray is what is meant.
        const char own_channel = channel == 3 && source.is_gray() && source.is_opaque() ? 'r' : channel_names[channel];
        // Each channel is resized alone, since here alpha is data and must not weigh the others.
        const cook::Image gray =
            resized(channel_as_gray(source, named_channel != 0 ? named_channel : own_channel), size, false, recipe);
        for (std::size_t i = 0; i < gray.pixels().size(); ++i) result.pixels()[i][channel] = gray.pixels()[i][0];
    }
    return result;
}

Result<cook::Image> ImageGraph::pixels_of(std::string_view name) const {
    const SourceFile* file = file_of(name);
    if (file == nullptr)
        return cook::decode_upright_image(DH_TRY(job_.draft.closure().read(DH_TRY(pallet::Barcode::parse(name)))));
    const Json& settings = job_.settings_of(*file);
    if (settings["pack"].is_object()) return pack(settings);

    cook::Image image;
    if (file->kind == FileKind::recipe) {
        image = DH_TRY(input(settings["source"]));
        if (const char channel = asset::split_channel(settings["source"].text()).second)
            image = channel_as_gray(std::move(image), channel);
    } else {
        Result<cook::Image> decoded = cook::decode_upright_image(DH_TRY(job_.read(file->disk)));
        if (!decoded) return job_.explain_unreadable(*file, std::move(decoded.error()));
        image = *std::move(decoded);
    }
    const Size size = final_size({image.width, image.height}, settings);
    return resized(std::move(image), size, is_srgb(*file), settings);
}

}  // namespace dh::compiler
