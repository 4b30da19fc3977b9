#include "asset/stand_in.h"

#include <numbers>

#include "fixtures.h"

namespace dh::cook {
namespace {

Bytes stand_in_bytes(const Scene& scene, const StandInLimits& limits = {}) {
    Diagnostics warnings;
    Bytes bytes = must(cook_stand_in(scene, limits, warnings));
    EXPECT_TRUE(warnings.empty());
    return bytes;
}

asset::StandIn stand_in_of(const Scene& scene, const StandInLimits& limits = {}) {
    return must(asset::read_stand_in(stand_in_bytes(scene, limits)));
}

float volume_of(const asset::StandIn& mesh) {
    float volume = 0;
    for (std::size_t corner = 0; corner < mesh.indices.size(); corner += 3) {
        const auto point = [&](std::size_t offset) { return mesh.positions[mesh.indices[corner + offset]]; };
        volume += glm::dot(point(0), glm::cross(point(1), point(2))) / 6;
    }
    return volume;
}

TEST(StandIn, TheFileIsLaidOutToTheByte) {
    const Scene scene = scene_of({.positions = {{0, 0, 0}, {1, 0, 0}, {0, 2, 0}}, .indices = {0, 1, 2}});
    const std::vector<std::uint8_t> expected{'D', 'H',  'M',  'P', 'R', 'O', 'X',  'Y', 1,   0,   1, 0, 1,
                                             0,   0,    0,    3,   0,   1,   0,  // Up to the counts.
                                             0,   0,    0,    0,   0,   0,   0,    0,   0,   0,   0, 0, 0,
                                             0,   0x80, 0x3F, 0,   0,   0,   0x40, 0,   0,   0,   0,  // The bounds.
                                             0,   0,    0,    0,   0,   0,   0,    0,   255, 255, 0, 0, 0,
                                             0,   0,    0,    0,   0,   255, 255,  0,   0,   0,   0,  // The vertices.
                                             0,   0,    1,    0,   2,   0};
    EXPECT_EQ(text_of(stand_in_bytes(scene)), text_of(std::as_bytes(std::span(expected))));
}

TEST(StandIn, ASmallModelKeepsItsTrianglesAndIsWelded) {
    const Primitive ball = sphere(8);
    const asset::StandIn stand_in = stand_in_of(scene_of(ball));
    EXPECT_EQ(stand_in.indices.size(), ball.indices.size());
    EXPECT_EQ(stand_in.positions.size(), 7U * 8 + 2);
    for (std::size_t vertex = 0; vertex < stand_in.positions.size(); ++vertex) {
        EXPECT_TRUE(is_near(stand_in.normals[vertex], stand_in.positions[vertex], 0.2F));
    }
}

TEST(StandIn, ALargeModelIsBoundedBySizeAndKeepsItsShape) {
    for (const std::uint32_t rings : {40, 300}) {
        const Primitive ball = sphere(rings);
        const asset::StandIn stand_in = stand_in_of(scene_of(ball));
        EXPECT_EQ(stand_in.source_triangles, ball.indices.size() / 3);
        EXPECT_LE(stand_in.indices.size(), 3U * 512);
        EXPECT_GE(stand_in.indices.size(), 3U * 400);
        EXPECT_NEAR(volume_of(stand_in), std::numbers::pi * 4 / 3, 0.3);
    }
}

TEST(StandIn, TheByteBudgetHoldsEvenUnderTheTriangleCap) {
    const std::size_t size = stand_in_bytes(scene_of(sphere(12)), {.bytes = 1000}).size();
    EXPECT_LE(size, 1000U);
    EXPECT_GT(size, 800U);
}

TEST(StandIn, ASurfaceThatCannotCollapseIsClustered) {
    // With each triangle there three times, no edge is one that a collapse may touch.
    Primitive ball = sphere(40);
    const std::vector<std::uint32_t> once = ball.indices;
    for (int copy = 0; copy < 2; ++copy) ball.indices.insert(ball.indices.end(), once.begin(), once.end());
    const asset::StandIn stand_in = stand_in_of(scene_of(ball));
    EXPECT_LE(stand_in.indices.size(), 3U * 512);
    EXPECT_GT(volume_of(stand_in), 3);
}

TEST(StandIn, ItShowsTheModelPosedAsItRests) {
    Scene scene = full_scene();
    scene.nodes[1].local.position.y = 3;
    const Bounds bounds =
        must(asset::read_stand_in_bounds(ByteView(stand_in_bytes(scene)).first(asset::stand_in_header_size)));
    EXPECT_TRUE(is_near(bounds.min, {-1, 0, 0}));
    EXPECT_TRUE(is_near(bounds.max, {1.25F, 4, 0.5F}));
}

TEST(StandIn, WhereNothingFitsItIsBoundsAloneWithAWarning) {
    for (const StandInLimits limits : {StandInLimits{.triangles = 0}, StandInLimits{.bytes = 50}}) {
        Diagnostics warnings;
        const Bytes bytes = must(cook_stand_in(scene_of(sphere(8)), limits, warnings));
        EXPECT_EQ(bytes.size(), asset::stand_in_header_size);
        EXPECT_TRUE(is_near(must(asset::read_stand_in(bytes)).bounds.max, Vec3(1)));
        EXPECT_EQ(codes_of(warnings), std::vector<std::string>{"standInBoundsOnly"});
    }
    Diagnostics warnings;
    EXPECT_EQ(code_of(cook_stand_in({}, {}, warnings)), "noTriangles");
}

TEST(StandIn, DamageIsRefused) {
    const Bytes bytes = stand_in_bytes(scene_of(sphere(4)));
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        ASSERT_EQ(code_of(asset::read_stand_in(ByteView(bytes).first(size))), "damagedStandIn") << size;
    }
    for (std::uint32_t seed = 0; seed < 2000; ++seed) {
        const Result<asset::StandIn> read = asset::read_stand_in(with_flipped_bytes(bytes, seed));
        if (!read) continue;
        for (const std::uint32_t index : read->indices) ASSERT_TRUE(std::isfinite(read->positions.at(index).x));
    }
    Bytes newer = bytes;
    newer[8] = std::byte{2};
    EXPECT_EQ(code_of(asset::read_stand_in(newer)), "standInVersion");
}

}  // namespace
}  // namespace dh::cook
