#pragma once

#include "base/bytes.h"
#include "base/result.h"

namespace dh::asset {

inline constexpr std::uint32_t max_texture_side = 16384;

/// What a texture's values mean, which decides how it is filtered and compressed.
enum class TextureRole : std::uint8_t { color, normal, data };
/// `bc4` is gray. `bc5` holds a normal's X and Y, and Z is derived.
enum class TextureFormat : std::uint8_t { rgba8, bc1, bc3, bc4, bc5 };
enum class TextureFilter : std::uint8_t { point, bilinear, trilinear };
enum class TextureWrap : std::uint8_t { repeat, clamp, mirror };

struct TextureLevel {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    /// Rows from the top, where V is 0.
    ByteView data;
};

/// A cooked texture: a mip chain that goes to the GPU as it lies.
struct Texture {
    TextureFormat format = TextureFormat::rgba8;
    /// Never set for `bc4` or `bc5`, which have no sRGB form.
    bool srgb = false;
    TextureFilter filter = TextureFilter::trilinear;
    TextureWrap wrap = TextureWrap::repeat;
    /// Largest first, each half the one before, down to 1 by 1.
    std::vector<TextureLevel> levels;
    /// What the levels point into.
    std::shared_ptr<const Bytes> storage;

    [[nodiscard]] std::uint64_t gpu_bytes() const;
};

[[nodiscard]] std::uint64_t level_size(TextureFormat format, std::uint32_t width, std::uint32_t height);

/// Reads a cooked texture from bytes that anyone may have written. On success each level has exactly its size.
[[nodiscard]] Result<Texture> read_texture(Bytes bytes);
[[nodiscard]] Bytes write_texture(const Texture& texture);

}  // namespace dh::asset
