#include "fixtures.h"

namespace dh::cook {
namespace {

/// Uncompressed, 24 bits, rows from the top, and each byte of its pixels counting up from zero.
Bytes tga_file(std::uint16_t width, std::uint16_t height, std::size_t pixel_bytes) {
    ByteWriter out;
    out.put(std::array<std::uint16_t, 9>{0, 2, 0, 0, 0, 0, width, height, 0x2018});
    for (std::size_t index = 0; index < pixel_bytes; ++index) out.put(static_cast<std::uint8_t>(index));
    return out.take();
}

TEST(Image, APngComesBackWithTheSamePixels) {
    const Image clear = noisy_image(37, 11);
    Image opaque = clear;
    for (Pixel& pixel : opaque.pixels()) pixel[3] = 255;
    for (const Image& image : {clear, opaque, channel_as_gray(clear, 'g'), noisy_image(1, 1)}) {
        const Image again = must(decode_image(encode_png(image)));
        EXPECT_EQ(again.width, image.width);
        EXPECT_TRUE(again.bytes == image.bytes);
    }
}

TEST(Image, AJpegComesBackCloseAndACutOneIsRefused) {
    const Bytes jpeg = encode_jpeg(
        painted(20, 9, [](std::uint32_t x, auto) { return Pixel{static_cast<std::uint8_t>(10 * x), 99, 0, 7}; }));
    const Pixel pixel = must(decode_image(jpeg)).pixels()[30];
    EXPECT_TRUE(is_near(Vec3(pixel[0], pixel[1], pixel[2]), {100, 99, 0}, 4));
    for (std::size_t size = 0; size < jpeg.size(); ++size) {
        ASSERT_FALSE(decode_upright_image(ByteView(jpeg).first(size))) << size;
    }
}

TEST(Image, ACutOrCorruptPngIsRefused) {
    const Bytes png = encode_png(noisy_image(6, 6));
    for (std::size_t size = 0; size < png.size(); ++size) ASSERT_FALSE(decode_image(ByteView(png).first(size))) << size;
    for (std::uint32_t seed = 0; seed < 900; seed += 3) {
        ASSERT_FALSE(decode_image(with_flipped_bytes(png, seed))) << seed;
    }
}

TEST(Image, ACutTgaIsRefusedRatherThanFilledIn) {
    constexpr std::size_t whole = 3 * 10 * 10;
    EXPECT_EQ(must(decode_image(tga_file(10, 10, whole))).pixels()[1], (Pixel{5, 4, 3, 255}));
    for (std::size_t size = 0; size < whole; ++size) {
        ASSERT_EQ(code_of(decode_image(tga_file(10, 10, size))), "damagedImage") << size;
    }
}

TEST(Image, ASidePastTheLimitIsRefused) {
    EXPECT_EQ(code_of(decode_image(tga_file(60000, 60000, 3))), "imageTooLarge");
    EXPECT_EQ(code_of(decode_image(encode_png(noisy_image(asset::max_texture_side + 1, 1)))), "imageTooLarge");
}

TEST(Image, OtherFilesAreNotTakenForImages) {
    EXPECT_EQ(code_of(decode_image({})), "unknownImageFormat");
    EXPECT_EQ(code_of(decode_image(bytes_of("version https://git-lfs.github.com/spec/v1"))), "unknownImageFormat");
}

TEST(Image, ResizingAColorAveragesInLinearLight) {
    const Image stripes = painted(
        64, 4, [](std::uint32_t x, auto) { return x % 2 == 0 ? Pixel{0, 0, 0, 255} : Pixel{255, 255, 255, 255}; });
    EXPECT_NEAR(resize_image(stripes, 8, 1, true).pixels()[4][0], 188, 1);
    EXPECT_NEAR(resize_image(stripes, 8, 1, false).pixels()[4][0], 128, 1);
}

}  // namespace
}  // namespace dh::cook
