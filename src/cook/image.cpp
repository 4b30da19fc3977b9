#include "cook/image.h"

#include <libdeflate.h>
#include <stb_image_resize.h>
#include <turbojpeg.h>

#include <algorithm>

namespace dh::cook {
namespace {

/// Each row, led by its filter's number, as its difference from the row above: nearly as small as choosing a filter for
/// each row, and far quicker both to write and to read.
template <std::size_t Channels>
Bytes filter_rows(const Image& image) {
    constexpr std::uint8_t filter_up = 2;
    const std::size_t width = image.width;
    Bytes rows((width * Channels + 1) * image.height);
    auto* out = reinterpret_cast<std::uint8_t*>(rows.data());
    const std::vector<Pixel> black(width);
    const Pixel* above = black.data();
    for (std::size_t y = 0; y < image.height; ++y) {
        const Pixel* row = &image.pixels()[y * width];
        *out++ = filter_up;
        for (std::size_t x = 0; x < width; ++x) {
            for (std::size_t channel = 0; channel < Channels; ++channel) *out++ = row[x][channel] - above[x][channel];
        }
        above = row;
    }
    return rows;
}

void put_chunk(ByteWriter& out, std::string_view type, ByteView data) {
    out.put(std::byteswap(static_cast<std::uint32_t>(data.size())));
    out.put_bytes(bytes_of(type));
    out.put_bytes(data);
    const std::uint32_t crc = libdeflate_crc32(0, type.data(), type.size());
    out.put(std::byteswap(data.empty() ? crc : libdeflate_crc32(crc, data.data(), data.size())));
}

Bytes deflated(ByteView bytes) {
    constexpr int quickest = 1;
    const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
        libdeflate_alloc_compressor(quickest), libdeflate_free_compressor);
    Bytes packed(libdeflate_zlib_compress_bound(compressor.get(), bytes.size()));
    packed.resize(libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(), packed.data(), packed.size()));
    return packed;
}

}  // namespace

bool Image::is_opaque() const {
    return std::ranges::all_of(pixels(), [](const Pixel& pixel) { return pixel[3] == 255; });
}

bool Image::is_gray() const {
    return std::ranges::all_of(pixels(),
                               [](const Pixel& pixel) { return pixel[0] == pixel[1] && pixel[1] == pixel[2]; });
}

Bytes encode_png(const Image& image) {
    enum class ColorType : std::uint8_t { gray = 0, rgb = 2, rgba = 6 };
    const ColorType opaque_type = image.is_gray() ? ColorType::gray : ColorType::rgb;
    const ColorType type = image.is_opaque() ? opaque_type : ColorType::rgba;
    const auto filter = type == ColorType::gray  ? filter_rows<1>
                        : type == ColorType::rgb ? filter_rows<3>
                                                 : filter_rows<4>;

    ByteWriter header;
    header.put(std::byteswap(image.width));
    header.put(std::byteswap(image.height));
    header.put(std::array<std::uint8_t, 5>{8, std::to_underlying(type)});

    ByteWriter out;
    out.put_bytes(bytes_of("\x89PNG\r\n\x1A\n"));
    put_chunk(out, "IHDR", header.take());
    put_chunk(out, "IDAT", deflated(filter(image)));
    put_chunk(out, "IEND", {});
    return out.take();
}

Bytes encode_jpeg(const Image& image) {
    constexpr int quality = 92;
    const std::unique_ptr<void, int (*)(tjhandle)> encoder(tjInitCompress(), tjDestroy);
    const auto width = static_cast<int>(image.width);
    const auto height = static_cast<int>(image.height);
    unsigned long size = tjBufSize(width, height, TJSAMP_444);
    Bytes jpeg(size);
    auto* out = reinterpret_cast<unsigned char*>(jpeg.data());
    const int status = tjCompress2(encoder.get(), image.pixels()[0].data(), width, 0, height, TJPF_RGBA, &out, &size,
                                   TJSAMP_444, quality, TJFLAG_NOREALLOC | TJFLAG_ACCURATEDCT);
    DH_ASSERT(status == 0);
    jpeg.resize(size);
    return jpeg;
}

std::array<std::uint32_t, 2> fit_within(std::array<std::uint32_t, 2> size, std::uint32_t limit) {
    const std::uint32_t longest = std::max(size[0], size[1]);
    if (longest <= limit) return size;
    for (std::uint32_t& side : size) side = std::max((side * limit + longest / 2) / longest, 1U);
    return size;
}

Image resize_image(const Image& image, std::uint32_t width, std::uint32_t height, bool srgb) {
    if (width == image.width && height == image.height) return image;
    Image resized(width, height);
    // Only in a color does the fourth channel say how much the others count.
    const int done = stbir_resize_uint8_generic(
        image.pixels()[0].data(), static_cast<int>(image.width), static_cast<int>(image.height), 0,
        resized.pixels()[0].data(), static_cast<int>(width), static_cast<int>(height), 0, 4,
        srgb ? 3 : STBIR_ALPHA_CHANNEL_NONE, 0, STBIR_EDGE_CLAMP, STBIR_FILTER_DEFAULT,
        srgb ? STBIR_COLORSPACE_SRGB : STBIR_COLORSPACE_LINEAR, nullptr);
    DH_ASSERT(done != 0);
    return resized;
}

Image channel_as_gray(Image image, char channel) {
    const std::size_t index = std::string_view("rgba").find(channel);
    DH_ASSERT(index < 4);
    for (Pixel& pixel : image.pixels()) pixel = {pixel[index], pixel[index], pixel[index], 255};
    return image;
}

}  // namespace dh::cook
