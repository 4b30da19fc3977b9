#include "render/studio.h"

namespace dh::test {
namespace {

using Upload = Studio;
using namespace std::chrono_literals;

Sketch painted_square(std::shared_ptr<const asset::Texture> texture) {
    Sketch sketch;
    asset::Material material = unlit(white);
    material.bindings[std::size_t(asset::Channel::base_color)] = sketch.bind(std::move(texture));
    return sketch.add(square(Vec3(0), 1), material);
}

TEST_F(Upload, ALargeTextureArrivesInSmallStepsBetweenFramesAndShowsOnlyWhenWhole) {
    for (const bool compress : {false, true}) {
        // Sides that are no multiple of a block, nor of a step.
        cook::Image image(1030, 1022);
        std::ranges::fill(image.pixels(), red);
        std::ranges::fill(image.pixels().subspan(image.pixels().size() / 2), blue);
        const auto texture = std::make_shared<asset::Texture>(
            must(asset::read_texture(cook::cook_texture(image, {.compress = compress}))));
        const auto object = graphics.uploader.request(painted_square(texture).object());
        scene.instances = {{object.get()}};

        std::size_t steps = 0;
        for (; !object->resident; ++steps) {
            ASSERT_THAT(shoot().at(0, 0.5F), shows(black));
            graphics.uploader.upload(0ns);
        }
        EXPECT_GT(steps, texture->levels.size() + texture->levels[0].data.size() / render::upload_step_bytes);
        const Shot shot = shoot();
        EXPECT_THAT(shot.at(0, 0.9F), shows(red));
        EXPECT_THAT(shot.at(0, -0.9F), shows(blue));
    }
}

TEST_F(Upload, ASmallObjectDoesNotWaitBehindALargeOne) {
    const auto large = graphics.uploader.request(painted_square(quartered({red, red, red, red})).object());
    graphics.uploader.upload(0ns);
    const auto small = graphics.uploader.request(painted_square(nullptr).object());
    while (!small->resident) graphics.uploader.upload(0ns);
    EXPECT_FALSE(large->resident);
    graphics.uploader.upload(1h);
    EXPECT_TRUE(large->resident);
}

TEST_F(Upload, WhatTwoObjectsShareIsOnTheGpuOnce) {
    const auto texture = quartered({red, red, red, red});
    const auto source = painted_square(texture).object();
    const auto first = graphics.uploader.request(source);
    EXPECT_EQ(graphics.uploader.request(source), first);
    const auto second = graphics.uploader.request(std::make_shared<asset::Object>(*source));
    EXPECT_EQ(second->textures[0], first->textures[0]);
    EXPECT_EQ(second->drawables[0].mesh, first->drawables[0].mesh);
}

TEST_F(Upload, AnObjectDroppedHalfwayLeavesNothingBehind) {
    const int baseline = count_gpu_objects();
    auto object = graphics.uploader.request(painted_square(quartered({red, red, red, red})).object());
    graphics.uploader.upload(0ns);
    EXPECT_GT(count_gpu_objects(), baseline);

    const std::weak_ptr<const asset::Object> source = object->source;
    object.reset();
    graphics.uploader.upload_all();
    EXPECT_EQ(count_gpu_objects(), baseline);
    EXPECT_TRUE(source.expired());
}

TEST_F(Upload, APictureTooLargeForTheDriverIsRefusedAndTheNextStillDraws) {
    EXPECT_EQ(code_of(graphics.renderer.draw(scene, {1 << 20, 1})), "pictureTooLarge");
    EXPECT_THAT(shoot(Sketch().add(square(Vec3(0), 1), unlit(red))).at(0, 0), shows(red));
}

}  // namespace
}  // namespace dh::test
