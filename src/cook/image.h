#pragma once

#include <array>

#include "base/bytes.h"
#include "base/result.h"

namespace dh::cook {

using Pixel = std::array<std::uint8_t, 4>;

/// RGBA with straight alpha, rows from the top.
struct Image {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    Bytes bytes;

    Image() = default;
    /// The pixels hold anything.
    Image(std::uint32_t columns, std::uint32_t rows)
        : width(columns), height(rows), bytes(std::size_t{4} * columns * rows) {}

    [[nodiscard]] std::span<Pixel> pixels() { return {reinterpret_cast<Pixel*>(bytes.data()), bytes.size() / 4}; }
    [[nodiscard]] std::span<const Pixel> pixels() const {
        return {reinterpret_cast<const Pixel*>(bytes.data()), bytes.size() / 4};
    }
    [[nodiscard]] bool is_opaque() const;
    [[nodiscard]] bool is_gray() const;
};

/// `other` may still decode: TGA has no signature, and BMP and PSD are read too.
enum class ImageFormat : std::uint8_t { png, jpeg, webp, other };
[[nodiscard]] ImageFormat image_format(ByteView bytes);

/// Refuses a side over `asset::max_texture_side` before it allocates.
[[nodiscard]] Result<Image> decode_image(ByteView bytes);
/// The same, but turned as a JPEG's EXIF orientation says. Not for a model's own images, whose UVs ignore that.
[[nodiscard]] Result<Image> decode_upright_image(ByteView bytes);
/// Whether the bytes are a JPEG whose EXIF orientation turns or mirrors it.
[[nodiscard]] bool is_turned_by_exif(ByteView bytes);
/// Whether the bytes are a PNG or JPEG that is undamaged and not too large. A PNG is judged by its checksums, which is
/// far quicker than decoding it.
[[nodiscard]] bool is_intact(ByteView bytes);
/// Quick, and the same bytes every time.
[[nodiscard]] Bytes encode_png(const Image& image);
/// At high quality, with color at full resolution. Alpha is dropped.
[[nodiscard]] Bytes encode_jpeg(const Image& image);

/// A width and height, shrunk in proportion until neither is over `limit`.
[[nodiscard]] std::array<std::uint32_t, 2> fit_within(std::array<std::uint32_t, 2> size, std::uint32_t limit);
/// Filters in linear light if `srgb`.
[[nodiscard]] Image resize_image(const Image& image, std::uint32_t width, std::uint32_t height, bool srgb);
/// Channel 'r', 'g', 'b' or 'a' as opaque gray.
[[nodiscard]] Image channel_as_gray(Image image, char channel);

}  // namespace dh::cook
