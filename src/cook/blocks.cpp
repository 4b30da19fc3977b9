#include "cook/blocks.h"

#include <stb_dxt.h>

#include <algorithm>

#include "base/jobs.h"

namespace dh::cook {
namespace {

using asset::TextureFormat;
using Block = std::array<Pixel, 16>;

/// Past an edge, the last pixel repeats.
Block block_at(const Image& image, std::size_t left, std::size_t top) {
    Block block;
    for (std::size_t y = 0; y < 4; ++y) {
        const Pixel* row = &image.pixels()[std::min<std::size_t>(top + y, image.height - 1) * image.width];
        if (left + 4 <= image.width) {
            std::memcpy(&block[4 * y], row + left, 4 * sizeof(Pixel));
            continue;
        }
        for (std::size_t x = 0; x < 4; ++x) block[4 * y + x] = row[std::min<std::size_t>(left + x, image.width - 1)];
    }
    return block;
}

void compress_channel(const Block& block, std::size_t channel, std::uint8_t* out) {
    std::array<std::uint8_t, 16> values{};
    for (std::size_t index = 0; index < values.size(); ++index) values[index] = block[index][channel];
    stb_compress_bc4_block(out, values.data());
}

void compress_block(const Block& block, TextureFormat format, std::uint8_t* out) {
    if (format == TextureFormat::bc1 || format == TextureFormat::bc3) {
        stb_compress_dxt_block(out, block[0].data(), format == TextureFormat::bc3 ? 1 : 0, STB_DXT_NORMAL);
        return;
    }
    compress_channel(block, 0, out);
    if (format == TextureFormat::bc5) compress_channel(block, 1, out + 8);
}

}  // namespace

Bytes compress_blocks(const Image& image, TextureFormat format) {
    const std::size_t block_size = asset::level_size(format, 4, 4);
    const std::size_t row_size = asset::level_size(format, image.width, 4);
    Bytes blocks(asset::level_size(format, image.width, image.height));
    parallel_for(blocks.size() / row_size, [&](std::size_t row) {
        auto* out = reinterpret_cast<std::uint8_t*>(blocks.data()) + row * row_size;
        Block previous{};
        for (std::size_t left = 0; left < image.width; left += 4, out += block_size) {
            const Block block = block_at(image, left, 4 * row);
            if (left > 0 && std::memcmp(&block, &previous, sizeof(Block)) == 0) {
                std::memcpy(out, out - block_size, block_size);
                continue;
            }
            compress_block(block, format, out);
            previous = block;
        }
    });
    return blocks;
}

}  // namespace dh::cook
