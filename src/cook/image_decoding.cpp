#include <libdeflate.h>
#include <png.h>
#include <stb_image.h>
#include <turbojpeg.h>
#include <webp/decode.h>

#include <algorithm>
#include <climits>
#include <csetjmp>

#include "asset/texture.h"
#include "cook/image.h"

namespace dh::cook {
namespace {

constexpr const char* cut_short = "it is cut short";

const std::uint8_t* raw(ByteView bytes) {
    return reinterpret_cast<const std::uint8_t*>(bytes.data());
}

Diagnostic damaged(std::string_view format, std::string_view cause) {
    return error("damagedImage", "the {} is damaged: {}", format, cause).with_remedy("save or download it again");
}

/// `most_pixels` is as many as the file is long enough to hold, so a false size takes no memory.
Result<Image> blank_image(std::int64_t width, std::int64_t height, std::size_t most_pixels = SIZE_MAX) {
    if (std::min(width, height) < 1) return damaged("image", "it has no pixels");
    if (std::max(width, height) > asset::max_texture_side) {
        return error("imageTooLarge", "the image is {} by {} pixels; the limit is {} a side", width, height,
                     asset::max_texture_side)
            .with_remedy("scale it down");
    }
    if (std::cmp_greater(width * height, most_pixels)) return damaged("image", cut_short);
    return Image(static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height));
}

/// libpng reports an error by a long jump, so the two steps that call it own nothing that needs destroying.
class PngDecoder {
public:
    explicit PngDecoder(ByteView bytes) : in_(bytes) {}
    PngDecoder(const PngDecoder&) = delete;
    PngDecoder& operator=(const PngDecoder&) = delete;
    ~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

    Result<Image> decode() {
        // One bit a pixel, at deflate's best ratio.
        constexpr std::size_t max_pixels_a_byte = 8 * 1032;
        if (!read_header()) return damaged("PNG", failure_);
        Image image = DH_TRY(blank_image(png_get_image_width(png_, info_), png_get_image_height(png_, info_),
                                         in_.remaining() * max_pixels_a_byte));
        if (!read_pixels(image)) return damaged("PNG", failure_);
        return image;
    }

private:
    bool read_header() {
        if (setjmp(png_jmpbuf(png_)) != 0) return false;
        png_set_read_fn(png_, &in_, [](png_structp png, png_bytep into, std::size_t size) {
            const ByteView bytes = static_cast<ByteReader*>(png_get_io_ptr(png))->get_bytes(size);
            if (bytes.size() != size) png_error(png, cut_short);
            std::memcpy(into, bytes.data(), size);
        });
        // Gamma, profiles and text never change a texture's values, and each chunk has a checksum of its own.
        png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
        png_set_option(png_, PNG_IGNORE_ADLER32, PNG_OPTION_ON);
        png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
        png_read_info(png_, info_);
        return true;
    }

    bool read_pixels(Image& image) {
        if (setjmp(png_jmpbuf(png_)) != 0) return false;
        png_set_expand(png_);
        png_set_scale_16(png_);
        png_set_gray_to_rgb(png_);
        png_set_add_alpha(png_, 0xFF, PNG_FILLER_AFTER);
        const int passes = png_set_interlace_handling(png_);
        png_read_update_info(png_, info_);
        for (int pass = 0; pass < passes; ++pass) {
            for (std::size_t row = 0; row < image.height; ++row) {
                png_read_row(png_, image.pixels()[row * image.width].data(), nullptr);
            }
        }
        png_read_end(png_, nullptr);
        return true;
    }

    static void fail(png_structp png, png_const_charp message) {
        *static_cast<std::string*>(png_get_error_ptr(png)) = message;
        png_longjmp(png, 1);
    }

    ByteReader in_;
    std::string failure_;
    png_structp png_ =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, &failure_, fail, [](png_structp, png_const_charp) {});
    png_infop info_ = png_create_info_struct(png_);
};

bool png_is_intact(ByteView png) {
    constexpr std::size_t signature_size = 8;
    ByteReader in(png);
    std::ignore = in.get_bytes(signature_size);
    while (true) {
        const ByteView chunk = in.get_bytes(std::uint64_t{4} + std::byteswap(in.get<std::uint32_t>()));
        const std::uint32_t checksum = std::byteswap(in.get<std::uint32_t>());
        if (!in.ok() || checksum != libdeflate_crc32(0, chunk.data(), chunk.size())) return false;
        if (text_of(chunk).starts_with("IEND")) return true;
        if (!text_of(chunk).starts_with("IHDR")) continue;
        for (const std::uint32_t side : ByteReader(chunk.subspan(4)).get<std::array<std::uint32_t, 2>>()) {
            if (side == 0 || std::byteswap(side) > asset::max_texture_side) return false;
        }
    }
}

Result<Image> decode_jpeg(ByteView bytes) {
    const std::unique_ptr<void, int (*)(tjhandle)> decoder(tjInitDecompress(), tjDestroy);
    // Stray bytes between markers draw a warning and harm nothing; missing or corrupt data must not pass as gray.
    const auto check = [&](int status) -> Result<> {
        if (status == 0) return {};
        const std::string_view cause = tjGetErrorStr2(decoder.get());
        const bool loses_data = cause.contains("remature end") || cause.contains("bad Huffman");
        if (tjGetErrorCode(decoder.get()) == TJERR_WARNING && !loses_data) return {};
        return damaged("JPEG", cause);
    };
    int width = 0;
    int height = 0;
    int subsampling = 0;
    int space = 0;
    DH_TRY(check(tjDecompressHeader3(decoder.get(), raw(bytes), bytes.size(), &width, &height, &subsampling, &space)));
    Image image = DH_TRY(blank_image(width, height));
    const bool inks = space == TJCS_CMYK || space == TJCS_YCCK;
    DH_TRY(check(tjDecompress2(decoder.get(), raw(bytes), bytes.size(), image.pixels()[0].data(), width, 0, height,
                               inks ? TJPF_CMYK : TJPF_RGBA, TJFLAG_ACCURATEDCT | TJFLAG_LIMITSCANS)));
    if (!inks) return image;
    // Inks are stored inverted, so 255 is none.
    for (Pixel& pixel : image.pixels()) {
        for (std::size_t channel = 0; channel < 3; ++channel) pixel[channel] = (pixel[channel] * pixel[3] + 127) / 255;
        pixel[3] = 255;
    }
    return image;
}

Result<Image> decode_webp(ByteView bytes) {
    int width = 0;
    int height = 0;
    if (WebPGetInfo(raw(bytes), bytes.size(), &width, &height) == 0) return damaged("WebP", "it has no header");
    Image image = DH_TRY(blank_image(width, height));
    if (WebPDecodeRGBAInto(raw(bytes), bytes.size(), image.pixels()[0].data(), image.bytes.size(), 4 * width) ==
        nullptr) {
        return damaged("WebP", "it is cut short, corrupt or animated");
    }
    return image;
}

/// stb makes up what a file lacks. Feeding it through callbacks shows when it has asked for more than there is.
struct StbSource {
    ByteView rest;
    /// stb's first request, and every other that is only to fill its buffer.
    std::size_t buffer_size = 0;
    bool starved = false;

    ByteView take(std::size_t size) {
        const ByteView taken = rest.first(std::min(size, rest.size()));
        rest = rest.subspan(taken.size());
        return taken;
    }
};

constexpr stbi_io_callbacks stb_callbacks{
    [](void* user, char* into, int wanted) {
        auto& source = *static_cast<StbSource*>(user);
        const auto size = static_cast<std::size_t>(wanted);
        if (source.buffer_size == 0) source.buffer_size = size;
        const ByteView taken = source.take(size);
        source.starved |= taken.size() < size && (taken.empty() || size != source.buffer_size);
        std::memcpy(into, taken.data(), taken.size());
        return static_cast<int>(taken.size());
    },
    [](void* user, int size) { static_cast<StbSource*>(user)->take(static_cast<std::size_t>(size)); },
    [](void* user) { return static_cast<int>(static_cast<StbSource*>(user)->rest.empty()); }};

Result<Image> decode_other(ByteView bytes) {
    // No run-length coding in these formats packs tighter than this.
    constexpr std::size_t max_pixels_a_byte = 128;
    int width = 0;
    int height = 0;
    int channels = 0;
    if (bytes.empty() || bytes.size() > INT_MAX ||
        stbi_info_from_memory(raw(bytes), static_cast<int>(bytes.size()), &width, &height, &channels) == 0) {
        return error("unknownImageFormat", "the file is not a PNG, JPEG, WebP, TGA, PSD or uncompressed BMP image")
            .with_remedy("save it as a PNG");
    }
    // A BMP whose rows run from the top has a negative height.
    Image image = DH_TRY(blank_image(width, std::abs(std::int64_t{height}), bytes.size() * max_pixels_a_byte));
    StbSource source{bytes};
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_callbacks(&stb_callbacks, &source, &width, &height, &channels, 4), stbi_image_free);
    if (source.starved) return damaged("image", cut_short);
    if (!pixels || std::cmp_not_equal(width, image.width) || std::cmp_not_equal(height, image.height)) {
        return damaged("image", "it is corrupt, or of a variant that cannot be read");
    }
    std::memcpy(image.bytes.data(), pixels.get(), image.bytes.size());
    return image;
}

/// From the first directory of a TIFF structure; 1, upright, where it says nothing.
unsigned tiff_orientation(ByteView tiff) {
    constexpr std::uint16_t orientation_tag = 0x112;
    const bool big_endian = text_of(tiff).starts_with("MM");
    ByteReader in(tiff);
    const auto get = [&]<class T>(T) { return big_endian ? std::byteswap(in.get<T>()) : in.get<T>(); };
    std::ignore = in.get_bytes(4);
    std::ignore = in.get_bytes(get(std::uint32_t{}) - std::uint64_t{8});
    for (unsigned entries = get(std::uint16_t{}); entries > 0 && in.ok(); --entries) {
        const std::uint16_t tag = get(std::uint16_t{});
        std::ignore = in.get_bytes(6);
        const std::uint16_t value = get(std::uint16_t{});
        std::ignore = in.get_bytes(2);
        if (tag == orientation_tag) return value;
    }
    return 1;
}

unsigned exif_orientation(ByteView jpeg) {
    constexpr std::uint16_t app1 = 0xFFE1;
    constexpr std::uint16_t start_of_scan = 0xFFDA;
    constexpr std::string_view signature("Exif\0\0", 6);
    ByteReader in(jpeg.subspan(2));
    while (in.ok()) {
        const std::uint16_t marker = std::byteswap(in.get<std::uint16_t>());
        if (marker == start_of_scan) break;
        const ByteView segment = in.get_bytes(std::byteswap(in.get<std::uint16_t>()) - std::uint64_t{2});
        if (marker == app1 && text_of(segment).starts_with(signature)) {
            return tiff_orientation(segment.subspan(signature.size()));
        }
    }
    return 1;
}

Image turned_upright(const Image& stored, unsigned orientation) {
    const bool transposed = orientation >= 5;
    const bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
    const bool from_bottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    Image upright = transposed ? Image(stored.height, stored.width) : Image(stored.width, stored.height);
    for (std::size_t y = 0; y < stored.height; ++y) {
        for (std::size_t x = 0; x < stored.width; ++x) {
            const std::size_t column = from_right ? stored.width - 1 - x : x;
            const std::size_t row = from_bottom ? stored.height - 1 - y : y;
            upright.pixels()[transposed ? x * upright.width + y : y * upright.width + x] =
                stored.pixels()[row * stored.width + column];
        }
    }
    return upright;
}

}  // namespace

ImageFormat image_format(ByteView bytes) {
    const std::string_view text = text_of(bytes);
    if (text.starts_with("\x89PNG")) return ImageFormat::png;
    if (text.starts_with("\xFF\xD8")) return ImageFormat::jpeg;
    if (text.size() >= 12 && text.starts_with("RIFF") && text.substr(8, 4) == "WEBP") return ImageFormat::webp;
    return ImageFormat::other;
}

Result<Image> decode_image(ByteView bytes) {
    switch (image_format(bytes)) {
    case ImageFormat::png:
        return PngDecoder(bytes).decode();
    case ImageFormat::jpeg:
        return decode_jpeg(bytes);
    case ImageFormat::webp:
        return decode_webp(bytes);
    case ImageFormat::other:
        break;
    }
    return decode_other(bytes);
}

Result<Image> decode_upright_image(ByteView bytes) {
    Image image = DH_TRY(decode_image(bytes));
    return is_turned_by_exif(bytes) ? turned_upright(image, exif_orientation(bytes)) : std::move(image);
}

bool is_turned_by_exif(ByteView bytes) {
    const unsigned orientation = image_format(bytes) == ImageFormat::jpeg ? exif_orientation(bytes) : 1;
    return orientation >= 2 && orientation <= 8;
}

bool is_intact(ByteView bytes) {
    if (image_format(bytes) == ImageFormat::png) return png_is_intact(bytes);
    return image_format(bytes) == ImageFormat::jpeg && decode_jpeg(bytes).has_value();
}

}  // namespace dh::cook
