#include <algorithm>
#include <cmath>

#include "cook/mips.h"
#include "fixtures.h"

namespace dh::cook {
namespace {

using asset::TextureFormat;
using asset::TextureRole;

asset::Texture cooked_texture(const Image& image, const TextureSettings& settings = {}) {
    return must(asset::read_texture(cook_texture(image, settings)));
}

Image checker(std::uint32_t side, Pixel one, Pixel other) {
    return painted(side, side, [&](std::uint32_t x, std::uint32_t y) { return (x + y) % 2 == 0 ? one : other; });
}

Image waves(std::uint32_t width, std::uint32_t height, bool opaque) {
    return painted(width, height, [&](std::uint32_t x, std::uint32_t y) {
        const auto wave = [](double phase) { return static_cast<std::uint8_t>(128 + 120 * std::sin(phase / 40)); };
        return Pixel{wave(x), wave(y), wave(x + y), opaque ? std::uint8_t{255} : wave(2.0 * x)};
    });
}

float decode_channel(ByteView block, std::size_t texel) {
    const auto bits = ByteReader(block).get<std::uint64_t>();
    const float first = bits & 255;
    const float second = bits >> 8 & 255;
    const float code = bits >> (16 + 3 * texel) & 7;
    if (code < 2) return code == 0 ? first : second;
    if (first > second) return first + (second - first) * (code - 1) / 7;
    return code < 6 ? first + (second - first) * (code - 1) / 5 : (code - 6) * 255;
}

/// Black stands for the fourth color of a three-color block, which is clear in BC1 and must never be written.
Vec3 decode_color(ByteView block, std::size_t texel) {
    const auto bits = ByteReader(block).get<std::uint64_t>();
    const auto expand = [](std::uint64_t end) {
        return Vec3(end >> 11 & 31, end >> 5 & 63, end & 31) * 255.0F / Vec3(31, 63, 31);
    };
    const std::size_t code = bits >> (32 + 2 * texel) & 3;
    const bool four_colors = (bits & 0xFFFF) > (bits >> 16 & 0xFFFF);
    if (!four_colors && code == 3) return Vec3(0);
    return glm::mix(expand(bits), expand(bits >> 16),
                    std::array{0.0F, 1.0F, four_colors ? 1 / 3.0F : 0.5F, 2 / 3.0F}[code]);
}

/// As a GPU would sample the largest level.
Vec4 decode_texel(const asset::Texture& texture, std::uint32_t x, std::uint32_t y) {
    const asset::TextureLevel& level = texture.levels[0];
    const ByteView block =
        level.data.subspan(asset::level_size(texture.format, 4, 4) * (y / 4 * ((level.width + 3) / 4) + x / 4));
    const std::size_t texel = y % 4 * 4 + x % 4;
    if (texture.format == TextureFormat::bc1) return {decode_color(block, texel), 255};
    const float first = decode_channel(block, texel);
    if (texture.format == TextureFormat::bc3) return {decode_color(block.subspan(8), texel), first};
    if (texture.format == TextureFormat::bc4) return {first, first, first, 255};
    return {first, decode_channel(block.subspan(8), texel), 0, 0};
}

float worst_error(const Image& image, const asset::Texture& texture) {
    float worst = 0;
    for (std::uint32_t index = 0; index < image.pixels().size(); ++index) {
        const Vec4 texel = decode_texel(texture, index % image.width, index / image.width);
        for (int channel = 0; channel < (texture.format == TextureFormat::bc5 ? 2 : 4); ++channel) {
            worst = std::max(worst, std::abs(texel[channel] - image.pixels()[index][channel]));
        }
    }
    return worst;
}

TEST(CookedTexture, EachKindOfImageGetsItsBlocksAndStaysClose) {
    struct Case {
        Image image;
        TextureRole role;
        TextureFormat format;
        float tolerance;
    };
    const Image opaque = waves(131, 70, true);
    for (const Case& one : {Case{opaque, TextureRole::color, TextureFormat::bc1, 12},
                            Case{waves(131, 70, false), TextureRole::color, TextureFormat::bc3, 12},
                            Case{channel_as_gray(opaque, 'b'), TextureRole::data, TextureFormat::bc4, 3},
                            Case{opaque, TextureRole::normal, TextureFormat::bc5, 3}}) {
        const asset::Texture texture = cooked_texture(one.image, {.role = one.role});
        ASSERT_EQ(texture.format, one.format);
        EXPECT_EQ(texture.srgb, one.role == TextureRole::color);
        EXPECT_EQ(texture.levels.size(), 8U);
        EXPECT_LE(worst_error(one.image, texture), one.tolerance) << static_cast<int>(one.format);
    }
}

TEST(CookedTexture, FlatColorsComeBackAlmostExactly) {
    const Image noise = noisy_image(160, 160);
    const Image tiles =
        painted(640, 640, [&](std::uint32_t x, std::uint32_t y) { return noise.pixels()[y / 4 * 160 + x / 4]; });
    EXPECT_LE(worst_error(tiles, cooked_texture(tiles)), 2);
}

TEST(CookedTexture, SmallPalettesAndPixelArtStayPlainButLargeImagesNever) {
    const auto stripes = [](std::uint32_t x, std::uint32_t) {
        return Pixel{static_cast<std::uint8_t>(x / 3 % 5 * 60), 9, 0, 255};
    };
    const auto point = asset::TextureFilter::point;
    EXPECT_EQ(cooked_texture(noisy_image(16, 16)).format, TextureFormat::rgba8);
    EXPECT_EQ(cooked_texture(painted(256, 256, stripes)).format, TextureFormat::rgba8);
    EXPECT_EQ(cooked_texture(noisy_image(128, 128), {.filter = point}).format, TextureFormat::rgba8);
    EXPECT_EQ(cooked_texture(noisy_image(128, 128)).format, TextureFormat::bc3);
    EXPECT_EQ(cooked_texture(channel_as_gray(noisy_image(128, 128), 'r')).format, TextureFormat::bc1);
    EXPECT_EQ(cooked_texture(painted(1024, 512, stripes), {.filter = point}).format, TextureFormat::bc1);
}

TEST(CookedTexture, ASmallLogoWithSmoothedEdgesStaysPlain) {
    const Image noise = noisy_image(256, 256);
    const Image logo = painted(256, 256, [&](std::uint32_t x, std::uint32_t y) {
        return x % 32 < 2 ? noise.pixels()[y * 256 + x] : Pixel{0, 0, 0, 255};
    });
    EXPECT_EQ(cooked_texture(logo).format, TextureFormat::rgba8);
}

TEST(CookedTexture, WithCompressionOffThePixelsAndSamplingAreKept) {
    const Image image = noisy_image(200, 33);
    const asset::Texture texture =
        cooked_texture(image, {.srgb = false, .compress = false, .wrap = asset::TextureWrap::mirror});
    EXPECT_TRUE(Bytes(texture.levels[0].data) == image.bytes);
    EXPECT_FALSE(texture.srgb);
    EXPECT_EQ(texture.wrap, asset::TextureWrap::mirror);
}

TEST(Mips, ColorIsAveragedInLinearLightAndDataAsItIs) {
    const Image image = checker(2, {0, 0, 0, 255}, {255, 255, 254, 255});
    EXPECT_EQ(next_mip(image, MipFilter::srgb_color).pixels()[0][0], 188);
    EXPECT_EQ(next_mip(image, MipFilter::data).pixels()[0][2], 127);
}

TEST(Mips, AClearPixelsColorDoesNotBleed) {
    EXPECT_EQ(next_mip(checker(2, {254, 0, 0, 254}, {0, 255, 0, 0}), MipFilter::srgb_color).pixels()[0],
              (Pixel{254, 0, 0, 127}));
}

TEST(Mips, NormalsComeOutAtUnitLength) {
    const Pixel normal = next_mip(checker(2, {218, 128, 218, 255}, {37, 128, 218, 255}), MipFilter::normal).pixels()[0];
    EXPECT_TRUE(is_near(Vec3(normal[0], normal[1], normal[2]), {127.5F, 128, 255}, 1));
}

TEST(Mips, AnOddSideLosesNoPixelAndEveryShadeSurvives) {
    const Image edge =
        painted(3, 1, [](std::uint32_t x, auto) { return Pixel{x == 2 ? std::uint8_t{255} : std::uint8_t{0}}; });
    EXPECT_EQ(next_mip(edge, MipFilter::data).pixels()[0][0], 85);
    for (int shade = 0; shade < 256; ++shade) {
        const Pixel pixel{static_cast<std::uint8_t>(shade), 0, 255, static_cast<std::uint8_t>(shade)};
        ASSERT_EQ(next_mip(checker(3, pixel, pixel), MipFilter::srgb_color).pixels()[0], pixel);
    }
}

TEST(CookedTexture, DamageIsRefused) {
    const Bytes bytes = cook_texture(noisy_image(5, 3), {});
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        ASSERT_EQ(code_of(asset::read_texture(Bytes(ByteView(bytes).first(size)))), "damagedTexture") << size;
    }
    for (std::uint32_t seed = 0; seed < 2000; ++seed) {
        const Result<asset::Texture> read = asset::read_texture(with_flipped_bytes(bytes, seed));
        if (!read) continue;
        ASSERT_LE(read->format, TextureFormat::bc5);
        for (const asset::TextureLevel& level : read->levels) {
            ASSERT_EQ(level.data.size(), asset::level_size(read->format, level.width, level.height));
        }
    }
}

}  // namespace
}  // namespace dh::cook
