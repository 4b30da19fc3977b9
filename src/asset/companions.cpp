#include "asset/companions.h"

namespace dh::asset {

std::pair<std::string_view, char> split_channel(std::string_view reference) {
    const std::size_t size = reference.size();
    if (size < 2 || reference[size - 2] != '@') return {reference, 0};
    const char channel = static_cast<char>(reference.back() | ('a' - 'A'));
    if (!std::string_view("rgba").contains(channel)) return {reference, 0};
    return {reference.substr(0, size - 2), channel};
}

pallet::Barcode cooked_model_of(const pallet::Barcode& model) {
    return {model.pallet, model.path + ".dh-mesh"};
}

pallet::Barcode cooked_texture_of(const TextureUse& use) {
    constexpr std::array roles{".color", ".normal", ".data"};
    std::string path = use.file.path;
    if (use.embedded >= 0) path += fmt::format(".{}", use.embedded);
    path += roles[static_cast<std::size_t>(use.role)];
    if (use.channel != 0) path += {'-', use.channel};
    return {use.file.pallet, path + ".dh-mips"};
}

pallet::Barcode stand_in_of(const pallet::Barcode& model) {
    return {model.pallet, model.path + ".dh-proxy"};
}

pallet::Barcode thumbnail_of(const pallet::Barcode& definition) {
    return {definition.pallet, definition.path + ".dh-mapthumb"};
}

std::string borrowed_path(const pallet::Barcode& companion) {
    return fmt::format(".for/{}/{}", companion.pallet, companion.path);
}

}  // namespace dh::asset
