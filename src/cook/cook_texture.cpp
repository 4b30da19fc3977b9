#include <algorithm>

#include "cook/blocks.h"
#include "cook/cook.h"
#include "cook/mips.h"

namespace dh::cook {
namespace {

using asset::TextureFormat;
using asset::TextureRole;

bool has_few_colors(const Image& image) {
    constexpr std::size_t max_colors = 256;
    std::vector<std::uint32_t> colors;
    std::uint32_t previous = 0;
    for (const Pixel& pixel : image.pixels()) {
        const auto color = std::bit_cast<std::uint32_t>(pixel);
        if (std::exchange(previous, color) == color) continue;
        const auto place = std::ranges::lower_bound(colors, color);
        if (place != colors.end() && *place == color) continue;
        if (colors.size() == max_colors) return false;
        colors.insert(place, color);
    }
    return true;
}

/// Flat runs of color: a palette, pixel art or, with smoothed edges, a small logo or lettering.
bool is_flat_art(const Image& image) {
    constexpr std::size_t logo = 256 * 256;
    const std::span<const Pixel> pixels = image.pixels();
    std::size_t changes = 0;
    for (std::size_t index = 1; index < pixels.size(); ++index) {
        changes +=
            std::bit_cast<std::uint32_t>(pixels[index]) != std::bit_cast<std::uint32_t>(pixels[index - 1]) ? 1 : 0;
    }
    if (pixels.size() <= logo && changes <= pixels.size() / 4) return true;
    return changes <= pixels.size() / 2 && has_few_colors(image);
}

/// A block holds four shades of one line of color. That shows where single pixels are seen large, which is only ever
/// in a small image; a large one would cost too much to leave plain.
bool blocks_would_hurt(const Image& image, const TextureSettings& settings) {
    constexpr std::size_t tiny = 64 * 64;
    constexpr std::size_t small = 512 * 512;
    const std::size_t pixels = image.pixels().size();
    if (pixels > small) return false;
    return pixels <= tiny || settings.filter == asset::TextureFilter::point ||
           (settings.role == TextureRole::color && is_flat_art(image));
}

TextureFormat format_for(const Image& image, const TextureSettings& settings, bool srgb) {
    if (!settings.compress || blocks_would_hurt(image, settings)) return TextureFormat::rgba8;
    if (settings.role == TextureRole::normal) return TextureFormat::bc5;
    if (!image.is_opaque()) return TextureFormat::bc3;
    return !srgb && image.is_gray() ? TextureFormat::bc4 : TextureFormat::bc1;
}

MipFilter filter_for(TextureRole role, bool srgb) {
    if (srgb) return MipFilter::srgb_color;
    if (role == TextureRole::normal) return MipFilter::normal;
    return role == TextureRole::color ? MipFilter::linear_color : MipFilter::data;
}

}  // namespace

Bytes cook_texture(const Image& image, const TextureSettings& settings) {
    DH_ASSERT(image.width > 0 && image.height > 0);
    const bool srgb =
        settings.role != TextureRole::normal && settings.srgb.value_or(settings.role == TextureRole::color);
    asset::Texture texture{format_for(image, settings, srgb), srgb, settings.filter, settings.wrap};
    std::vector<Bytes> storage;
    Image smaller;
    for (const Image* level = &image;; level = &smaller) {
        storage.push_back(texture.format == TextureFormat::rgba8 ? level->bytes
                                                                 : compress_blocks(*level, texture.format));
        texture.levels.push_back({level->width, level->height, storage.back()});
        if (level->pixels().size() == 1) return asset::write_texture(texture);
        smaller = next_mip(*level, filter_for(settings.role, srgb));
    }
}

}  // namespace dh::cook
