#include <numbers>

#include "render/studio.h"

namespace dh::test {
namespace {

using asset::AlphaMode;
using asset::Channel;
using asset::TextureFormat;
using asset::TextureRole;
using Materials = Studio;

/// Half of white's light.
constexpr Pixel half_white{188, 188, 188, 255};

/// A square from -1 to 1 with one texture.
Sketch textured(asset::Material material, Channel channel, std::shared_ptr<const asset::Texture> texture,
                cook::Primitive primitive = square(Vec3(0), 1)) {
    Sketch sketch;
    material.bindings[std::size_t(channel)] = sketch.bind(std::move(texture));
    return sketch.add(std::move(primitive), std::move(material));
}

Sketch four_colors() {
    return textured(unlit(white), Channel::base_color, quartered({red, green, blue, half_white}));
}

asset::TextureBinding& base_binding(Sketch& sketch) {
    return sketch.materials[0].bindings[std::size_t(Channel::base_color)];
}

/// Red where lit and blue in shade.
asset::Material toon() {
    return {.shading = asset::Shading::toon, .tint = Vec4(1, 0, 0, 1), .toon = {.shade_color = Vec3(0, 0, 1)}};
}

Vec3 sun_at(float degrees_from_front) {
    return from_euler_degrees({0, degrees_from_front, 0}) * Vec3(0, 0, -1);
}

TEST_F(Materials, ATextureShowsUprightInItsOwnColorsInEveryColorFormat) {
    const Pixel translucent{188, 188, 188, 100};
    for (const auto& [format, last] :
         {std::pair(TextureFormat::rgba8, half_white), std::pair(TextureFormat::bc1, half_white),
          std::pair(TextureFormat::bc3, translucent)}) {
        const auto texture = quartered({red, green, blue, last}, {.compress = format != TextureFormat::rgba8});
        ASSERT_EQ(texture->format, format);
        const Shot shot = shoot(textured(unlit(white), Channel::base_color, texture));
        EXPECT_THAT(shot.at(-0.5F, 0.5F), shows(red));
        EXPECT_THAT(shot.at(0.5F, 0.5F), shows(green));
        EXPECT_THAT(shot.at(-0.5F, -0.5F), shows(blue));
        EXPECT_THAT(shot.at(0.5F, -0.5F), shows(half_white));
    }
}

TEST_F(Materials, AGrayTextureFillsEveryChannel) {
    const auto texture = quartered({white, {128, 128, 128, 255}, black, black}, {.role = TextureRole::data});
    ASSERT_EQ(texture->format, TextureFormat::bc4);
    EXPECT_THAT(shoot(textured(unlit(white), Channel::base_color, texture)).at(0.5F, 0.5F), shows(half_white));
}

TEST_F(Materials, AMissingTextureLeavesTheTint) {
    EXPECT_THAT(shoot(textured(unlit(green), Channel::base_color, nullptr)).at(0, 0), shows(green));
}

TEST_F(Materials, ATextureFollowsItsTransformAndWrap) {
    Sketch sketch = four_colors();
    base_binding(sketch).offset = {1, 0.5F};
    EXPECT_THAT(shoot(sketch).at(-0.5F, 0.5F), shows(blue));
    base_binding(sketch).wrap = {asset::TextureWrap::mirror, asset::TextureWrap::clamp};
    EXPECT_THAT(shoot(sketch).at(-0.5F, -0.5F), shows(half_white));

    // A quarter turn takes (u, v) to (v, -u).
    sketch = four_colors();
    base_binding(sketch).rotation = std::numbers::pi_v<float> / 2;
    EXPECT_THAT(shoot(sketch).at(-0.5F, 0.5F), shows(blue));
    base_binding(sketch).scale = {3, 1};
    EXPECT_THAT(shoot(sketch).at(-0.5F, 0.5F), shows(red));
}

TEST_F(Materials, ATextureCanUseTheSecondUvSet) {
    Sketch sketch = four_colors();
    sketch.scene.meshes[0].primitives[0].uvs[1] = {{0.7F, 0.3F}, {0.8F, 0.3F}, {0.7F, 0.2F}, {0.8F, 0.2F}};
    base_binding(sketch).uv_set = 1;
    EXPECT_THAT(shoot(sketch).at(-0.5F, -0.5F), shows(green));
}

TEST_F(Materials, VertexColorsMultiplyExceptInToon) {
    cook::Primitive primitive = square(Vec3(0), 1);
    primitive.colors.assign(4, Vec4(0.5F, 1, 0, 1));
    EXPECT_THAT(shoot(Sketch().add(primitive, unlit(white))).at(0, 0), shows({188, 255, 0, 255}));
    EXPECT_THAT(shoot(Sketch().add(primitive, toon())).at(0, 0), shows(red));
}

TEST_F(Materials, AMaskCutsAtItsCutoffAndLeavesTheRestOpaque) {
    const auto texture = quartered({{{255, 0, 0, 0}, {255, 0, 0, 100}, {255, 0, 0, 200}, red}});
    Sketch sketch = textured(unlit(white, AlphaMode::mask), Channel::base_color, texture);
    sketch.add(square({0, 0, -1}, 2), unlit(blue));
    const Shot shot = shoot(sketch);
    EXPECT_THAT(shot.at(0.5F, 0.5F), shows(blue));
    EXPECT_THAT(shot.at(-0.5F, -0.5F), shows(red));

    sketch.materials[0].alpha_cutoff = 0.25F;
    EXPECT_THAT(shoot(sketch).at(0.5F, 0.5F), shows(red));
    sketch.materials[0].alpha_cutoff = 0;
    EXPECT_THAT(shoot(sketch).at(-0.5F, 0.5F), shows(red));
    sketch.materials[0].alpha_cutoff = 1;
    EXPECT_THAT(shoot(sketch).at(0.5F, -0.5F), shows(red));
}

TEST_F(Materials, BlendsGoFarToNearInLinearLightUnlessAnOrderIsStated) {
    Sketch sketch;
    sketch.add(square({0, 0, 1}, 1), unlit({255, 0, 0, 128}, AlphaMode::blend));
    sketch.add(square({0, 0, -1}, 1), unlit({0, 0, 255, 128}, AlphaMode::blend));
    EXPECT_THAT(shoot(sketch).at(0, 0), shows({188, 0, 137, 255}));
    sketch.materials[1].render_order = 1;
    EXPECT_THAT(shoot(sketch).at(0, 0), shows({137, 0, 188, 255}));
    sketch.materials[0].depth_write = true;
    EXPECT_THAT(shoot(sketch).at(0, 0), shows({188, 0, 0, 255}));
}

TEST_F(Materials, TheOpaqueTexelsOfABlendedMeshHideItsOwnFarSide) {
    cook::Primitive near = square({0, 0, 1}, 1);
    const cook::Primitive far = square({0, 0, -1}, 1);
    near.positions.insert(near.positions.end(), far.positions.begin(), far.positions.end());
    near.normals.resize(8, Vec3(0, 0, 1));
    near.uvs[0].clear();
    near.colors.assign(4, Vec4(1, 0, 0, 1));
    near.colors.resize(8, Vec4(0, 0, 1, 1));
    for (const std::uint32_t index : far.indices) near.indices.push_back(4 + index);
    EXPECT_THAT(shoot(Sketch().add(near, unlit(white, AlphaMode::blend))).at(0, 0), shows(red));
}

TEST_F(Materials, ANormalMapTiltsTheSameWayWithAndWithoutTangents) {
    const Pixel right{218, 128, 218, 255};
    const Pixel up{128, 218, 218, 255};
    const Pixel left{37, 128, 218, 255};
    const Pixel down{128, 37, 218, 255};
    const auto texture = quartered({right, up, left, down}, {.role = TextureRole::normal});
    ASSERT_EQ(texture->format, TextureFormat::bc5);
    scene.look.sun_direction = glm::normalize(Vec3(-1, -1, -0.5F));

    cook::Primitive authored = square(Vec3(0), 1);
    authored.tangents.assign(4, Vec4(1, 0, 0, 1));
    for (const cook::Primitive& primitive : {square(Vec3(0), 1), authored}) {
        const Sketch sketch = textured({}, Channel::normal, texture, primitive);
        const Shot shot = shoot(sketch);
        EXPECT_GT(shot.at(-0.5F, 0.5F)[0], 180);
        EXPECT_GT(shot.at(0.5F, 0.5F)[0], 180);
        EXPECT_LT(shot.at(-0.5F, -0.5F)[0], 150);
        EXPECT_LT(shot.at(0.5F, -0.5F)[0], 150);

        const Shot mirrored = shoot(sketch, Transform{.scale = Vec3(-1, 1, 1)}.matrix());
        EXPECT_LT(mirrored.at(0.5F, 0.5F)[0], 150);
        EXPECT_GT(mirrored.at(-0.5F, 0.5F)[0], 180);
    }
}

TEST_F(Materials, EmissionShowsInTheDark) {
    scene.look.sun_intensity = 0;
    const Sketch sketch =
        textured({.emissive = Vec3(0.5F)}, Channel::emissive, quartered({white, black, black, black}));
    const Shot shot = shoot(sketch);
    EXPECT_THAT(shot.at(-0.5F, 0.5F), shows(half_white));
    EXPECT_THAT(shot.at(0.5F, 0.5F), shows(black));
}

TEST_F(Materials, AMetalMirrorsTheSkyInItsOwnColor) {
    scene.look = {};
    const Pixel gold =
        shoot(Sketch().add(square(Vec3(0), 1), {.tint = {1, 0.7F, 0.2F, 1}, .metallic = 1, .roughness = 0}))
            .at(0, 0.8F);
    EXPECT_GT(gold[0], 180);
    EXPECT_GT(gold[0], gold[1]);
    EXPECT_GT(gold[1], gold[2]);
}

TEST_F(Materials, ToonStepsFromItsLitColorToItsShadeWhereItsShiftSays) {
    Sketch sketch;
    sketch.add(square(Vec3(0), 1), toon());
    scene.look.sun_direction = sun_at(75);
    EXPECT_THAT(shoot(sketch).at(0, 0), shows(red));
    scene.look.sun_direction = sun_at(105);
    EXPECT_THAT(shoot(sketch).at(0, 0), shows(blue));
    sketch.materials[0].toon.shading_shift = 0.5F;
    EXPECT_THAT(shoot(sketch).at(0, 0), shows(red));

    scene.look.sun_direction = sun_at(120);
    sketch.materials[0].toon.shading_toony = 0;
    EXPECT_THAT(shoot(sketch).at(0, 0), shows({188, 0, 188, 255}));
}

TEST_F(Materials, ToonAddsItsRimAtGlancingAnglesAndItsMatcapByTheNormal) {
    cook::Primitive glancing = square(Vec3(0), 1);
    glancing.normals.assign(4, glm::normalize(Vec3(-1, 1, 0.3F)));
    asset::Material rimmed = toon();
    rimmed.toon.rim_color = Vec3(0, 1, 0);
    rimmed.toon.rim_fresnel_power = 1;
    EXPECT_THAT(shoot(Sketch().add(square(Vec3(0), 1), rimmed)).at(0, 0), shows(red));
    EXPECT_THAT(shoot(Sketch().add(glancing, rimmed)).at(0, 0), shows({255, 230, 0, 255}));

    const Sketch capped = textured(toon(), Channel::matcap, quartered({green, blue, blue, blue}), glancing);
    EXPECT_THAT(shoot(capped).at(0, 0), shows({255, 255, 0, 255}));
}

TEST_F(Materials, AnOutlineIsTheBackFacesPushedOutByItsWidth) {
    // Seen from behind, with normals that point straight out to the sides, the outline is all there is to see.
    cook::Primitive back = square(Vec3(0), 0.5F);
    back.normals = {{-1, 0, 0}, {1, 0, 0}, {-1, 0, 0}, {1, 0, 0}};
    std::ranges::reverse(back.indices);
    asset::Material material = toon();
    material.toon.outline_color = Vec3(0, 1, 0);
    material.toon.outline_lighting_mix = 0;
    for (const auto& [mode, width] :
         {std::pair(asset::OutlineMode::world, 0.5F), std::pair(asset::OutlineMode::screen, 0.125F)}) {
        material.toon.outline = mode;
        material.toon.outline_width = width;
        const Shot shot = shoot(Sketch().add(back, material));
        EXPECT_THAT(shot.at(0.9F, 0), shows(green));
        EXPECT_THAT(shot.at(1.1F, 0), shows(black));
    }
}

TEST_F(Materials, FogThickensWithDistance) {
    scene.look.fog_color = Vec3(0, 0, 1);
    scene.look.fog_density = std::sqrt(std::numbers::ln2_v<float>) / 8;
    EXPECT_THAT(shoot(Sketch().add(square(Vec3(0), 1), unlit(red))).at(0, 0), shows({188, 0, 188, 255}));
    EXPECT_THAT(shoot(Sketch().add(square({0, 0, 7.7F}, 1), unlit(red))).at(0, 0), shows(red));
}

}  // namespace
}  // namespace dh::test
