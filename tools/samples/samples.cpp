#include "samples/samples.h"

#include <random>

#include "base/jobs.h"
#include "samples/characters/characters.h"
#include "samples/portrait.h"
#include "samples/vrm.h"

namespace dh::samples {
namespace {

/// The painted texture at 2048 by 2048, under grain that no image codec can predict.
cook::Image noisy(const cook::Image& painted, std::uint32_t seed) {
    cook::Image image = cook::resize_image(painted, 2048, 2048, false);
    std::mt19937 random(seed);
    for (cook::Pixel& pixel : image.pixels()) {
        const auto grain = random();
        for (std::uint32_t channel = 0; channel < 3; ++channel) {
            pixel[channel] = std::uint8_t(pixel[channel] * 3 / 4 + (grain >> (8 * channel) & 63U));
        }
    }
    return image;
}

}  // namespace

Bytes character_vrm(Character character) {
    const Figure figure = character == Character::fennel    ? fennel()
                          : character == Character::juniper ? juniper()
                                                            : otto();
    Baked baked = bake(figure);
    Bytes thumbnail = thumbnail_of(figure, baked);
    return write_vrm(figure, std::move(baked), std::move(thumbnail));
}

Bytes fixture_vrm(std::uint32_t seed) {
    // An odd multiplier gives each of 2^24 seeds its own color, and neighbors very different ones.
    const Figure figure = doll(rgb(0xe8a060 + seed * 0x9e3779));
    return write_vrm(figure, bake(figure));
}

Bytes heavy_vrm() {
    const Figure figure = heavy_doll();
    Baked baked = bake(figure);
    parallel_for(baked.textures.size(), [&](std::size_t index) {
        baked.textures[index] = noisy(baked.textures[index], std::uint32_t(index));
    });
    return write_vrm(figure, std::move(baked));
}

}  // namespace dh::samples
