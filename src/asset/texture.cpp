#include "asset/texture.h"

#include <algorithm>
#include <array>

namespace dh::asset {
namespace {

struct Header {
    std::array<char, 8> magic{'D', 'H', 'M', 'M', 'I', 'P', 'M', 'P'};
    std::uint32_t version = 1;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    TextureFormat format{};
    std::uint8_t srgb = 0;
    TextureFilter filter{};
    TextureWrap wrap{};
    /// Brings the levels to a 16-byte boundary.
    std::uint64_t reserved = 0;
};
static_assert(sizeof(Header) == 32);

Diagnostic damaged(std::string_view cause) {
    return error("damagedTexture", "the cooked texture is damaged: {}", cause).with_remedy("build the pallet again");
}

}  // namespace

std::uint64_t Texture::gpu_bytes() const {
    std::uint64_t size = 0;
    for (const TextureLevel& level : levels) size += level_size(format, level.width, level.height);
    return size;
}

std::uint64_t level_size(TextureFormat format, std::uint32_t width, std::uint32_t height) {
    if (format == TextureFormat::rgba8) return std::uint64_t{4} * width * height;
    const std::uint64_t block_size = format == TextureFormat::bc1 || format == TextureFormat::bc4 ? 8 : 16;
    return block_size * ((std::uint64_t{width} + 3) / 4) * ((std::uint64_t{height} + 3) / 4);
}

Result<Texture> read_texture(Bytes bytes) {
    const auto storage = std::make_shared<const Bytes>(std::move(bytes));
    ByteReader in(*storage);
    const auto header = in.get<Header>();
    if (!in.ok() || header.magic != Header().magic) return damaged("it does not start as one");
    if (header.version != Header().version) {
        return damaged(fmt::format("its format is version {}, not {}", header.version, Header().version));
    }
    if (std::min(header.width, header.height) == 0 || std::max(header.width, header.height) > max_texture_side) {
        return damaged(fmt::format("it is {} by {} pixels, and a side must be 1 to {}", header.width, header.height,
                                   max_texture_side));
    }
    const bool has_srgb_form = header.format != TextureFormat::bc4 && header.format != TextureFormat::bc5;
    if (header.format > TextureFormat::bc5 || header.srgb > (has_srgb_form ? 1 : 0) ||
        header.filter > TextureFilter::trilinear || header.wrap > TextureWrap::mirror) {
        return damaged("its format or sampling is unknown");
    }
    Texture texture{header.format, header.srgb != 0, header.filter, header.wrap, {}, storage};
    for (unsigned level = 0; (std::max(header.width, header.height) >> level) != 0; ++level) {
        const std::uint32_t width = std::max(header.width >> level, 1U);
        const std::uint32_t height = std::max(header.height >> level, 1U);
        texture.levels.push_back({width, height, in.get_bytes(level_size(header.format, width, height))});
    }
    if (!in.ok() || in.remaining() != 0) return damaged("its length does not match its size");
    return texture;
}

Bytes write_texture(const Texture& texture) {
    DH_ASSERT(!texture.levels.empty());
    const Header header{.width = texture.levels[0].width,
                        .height = texture.levels[0].height,
                        .format = texture.format,
                        .srgb = texture.srgb,
                        .filter = texture.filter,
                        .wrap = texture.wrap};
    Bytes bytes;
    bytes.reserve(sizeof(header) + texture.gpu_bytes());
    bytes.append(std::as_bytes(std::span(&header, 1)));
    for (const TextureLevel& level : texture.levels) bytes.append(level.data);
    return bytes;
}

}  // namespace dh::asset
