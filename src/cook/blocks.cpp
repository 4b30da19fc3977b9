// Block compression with an eye on the download: a block that is all but flat is written flat, since the selectors of
// faint noise are what zstd cannot shrink.

#include "cook/blocks.h"

#include <stb_dxt.h>

#include <algorithm>
#include <optional>

#include "base/jobs.h"

namespace dh::cook {
namespace {

using asset::TextureFormat;
using Block = std::array<Pixel, 16>;

// Squared errors over a block. A color this close to flat is about as near its mean as 5:6:5 endpoints would bring it;
// a single channel may be off by about one step in 255.
constexpr int color_tolerance = 144;
constexpr int channel_tolerance = 24;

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

/// Sums over some of a block's values in one channel.
struct Spread {
    int count = 0;
    int sum = 0;
    int squares = 0;

    void add(int value) {
        ++count;
        sum += value;
        squares += value * value;
    }
    [[nodiscard]] int mean() const { return (sum + count / 2) / count; }
    /// Of putting the mean in place of them all.
    [[nodiscard]] int squared_error() const { return squares - mean() * (2 * sum - count * mean()); }
};

Spread spread_of(const Block& block, std::size_t channel) {
    Spread spread;
    for (const Pixel& pixel : block) spread.add(pixel[channel]);
    return spread;
}

/// A BC4 block of one value or two, if that is close enough.
std::optional<std::uint64_t> plain_channel_block(const Block& block, std::size_t channel) {
    const Spread all = spread_of(block, channel);
    if (all.squared_error() <= channel_tolerance) return all.mean() | all.mean() << 8;
    std::uint64_t selectors = 0;
    Spread low;
    for (std::size_t index = 0; index < block.size(); ++index) {
        const int value = block[index][channel];
        const int is_low = value * all.count <= all.sum ? 1 : 0;
        low = {low.count + is_low, low.sum + is_low * value, low.squares + is_low * value * value};
        selectors |= static_cast<std::uint64_t>(is_low) << 3 * index;
    }
    const Spread high{all.count - low.count, all.sum - low.sum, all.squares - low.squares};
    if (low.squared_error() + high.squared_error() > channel_tolerance) return std::nullopt;
    return high.mean() | low.mean() << 8 | selectors << 16;
}

void compress_channel(const Block& block, std::size_t channel, std::uint8_t* out) {
    if (const std::optional<std::uint64_t> plain = plain_channel_block(block, channel)) {
        std::memcpy(out, &*plain, sizeof(*plain));
        return;
    }
    std::array<std::uint8_t, 16> values{};
    for (std::size_t index = 0; index < values.size(); ++index) values[index] = block[index][channel];
    stb_compress_bc4_block(out, values.data());
}

void compress_color(Block block, bool with_alpha, std::uint8_t* out) {
    const std::array spreads{spread_of(block, 0), spread_of(block, 1), spread_of(block, 2)};
    if (spreads[0].squared_error() + spreads[1].squared_error() + spreads[2].squared_error() <= color_tolerance) {
        for (Pixel& pixel : block) {
            for (std::size_t channel = 0; channel < 3; ++channel) pixel[channel] = spreads[channel].mean();
        }
    }
    stb_compress_dxt_block(out, block[0].data(), with_alpha ? 1 : 0, STB_DXT_NORMAL);
}

void compress_block(const Block& block, TextureFormat format, std::uint8_t* out) {
    if (format == TextureFormat::bc1 || format == TextureFormat::bc3) {
        compress_color(block, format == TextureFormat::bc3, out);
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
