#include <algorithm>

#include "fixtures.h"

namespace dh::cook {
namespace {

/// Where a vertex is with every shape at full weight.
Vec3 fully_shaped(const asset::Mesh& mesh, std::size_t vertex) {
    Vec3 position = mesh.position(vertex);
    for (std::uint32_t index = mesh.shape_starts[vertex]; index < mesh.shape_starts[vertex + 1]; ++index) {
        const auto& [shape, move, normal] = mesh.shape_deltas[index];
        position += Vec3(move[0], move[1], move[2]) * mesh.shapes[shape].step;
    }
    return position;
}

Vec3 normal_of(const asset::Mesh& mesh, std::size_t vertex) {
    return from_octahedron(Vec2(mesh.normals[vertex][0], mesh.normals[vertex][1]) / 32767.0F);
}

/// Two triangles on the same three points.
Primitive twin_triangles() {
    return {.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
            .indices = {0, 1, 2, 3, 4, 5}};
}

TEST(CookedModel, EveryVertexKeepsItsValues) {
    const Scene scene = full_scene();
    const Primitive& source = scene.meshes[0].primitives[0];
    const asset::Model model = cooked(scene);
    const asset::Mesh& mesh = model.meshes[0];
    ASSERT_EQ(mesh.positions.size(), 4U);
    for (std::size_t vertex = 0; vertex < 4; ++vertex) {
        const auto is_here = [&](Vec3 position) { return glm::distance(position, mesh.position(vertex)) < 1e-4F; };
        const auto from =
            static_cast<std::size_t>(std::ranges::find_if(source.positions, is_here) - source.positions.begin());
        ASSERT_LT(from, 4U);
        EXPECT_TRUE(is_near(normal_of(mesh, vertex), source.normals[from], 0.003F));
        EXPECT_EQ(mesh.tangents[vertex][3], source.tangents[from].w * 127);
        EXPECT_NEAR(mesh.colors[vertex][3], source.colors[from].a * 255, 0.5);
        EXPECT_EQ(mesh.joints[vertex], source.joints[from]);
        EXPECT_NEAR(mesh.weights[vertex][1], source.weights[from].y * 255, 1);
        const asset::UvStream& uv = mesh.uvs[1];
        EXPECT_NEAR(uv.min.x + uv.size.x * uv.values[vertex][0] / 65535, source.uvs[1][from].x, 1e-4);
        const Vec3 move = from % 2 == 1 ? source.shapes[0].positions[from / 2] : Vec3(0);
        EXPECT_TRUE(is_near(fully_shaped(mesh, vertex), source.positions[from] + move));
    }
    EXPECT_EQ(mesh.shape_deltas.size(), 2U);
    EXPECT_EQ(mesh.shapes[1].name, "Still");
    EXPECT_EQ(model.nodes[3].shape_weights, scene.nodes[3].shape_weights);
    EXPECT_EQ(model.slots[0].material, scene.slots[0].material);
}

TEST(CookedModel, VerticesMergeOnlyWhenWeightsAndShapesAgreeToo) {
    const auto vertex_count = [](const Primitive& primitive) {
        return cooked(scene_of(primitive)).meshes[0].positions.size();
    };
    EXPECT_EQ(vertex_count(twin_triangles()), 3U);

    Primitive shaped = twin_triangles();
    shaped.shapes = {{{0, 1, 3}, std::vector(3, Vec3(0, 0, 1))}};
    EXPECT_EQ(vertex_count(shaped), 4U);

    Primitive weighted = twin_triangles();
    weighted.joints.resize(6);
    weighted.weights.resize(6, {1, 0, 0, 0});
    weighted.joints[5][0] = 1;
    EXPECT_EQ(vertex_count(weighted), 4U);
}

TEST(CookedModel, ATriangleThatGrowsFromAPointIsInEveryLevel) {
    Primitive ball = sphere(48);
    const auto first = static_cast<std::uint32_t>(ball.positions.size());
    for (std::uint32_t corner = first; corner < first + 3; ++corner) {
        ball.positions.push_back(ball.positions[500]);
        ball.normals.push_back(ball.normals[500]);
        ball.uvs[0].push_back(ball.uvs[0][500]);
        ball.indices.push_back(corner);
    }
    ball.shapes = {{{first, first + 1, first + 2}, {{9, 0, 0}, {0, 9, 0}, {0, 0, 9}}}};
    const asset::Model model = cooked(scene_of(ball));
    const asset::Mesh& mesh = model.meshes[0];
    ASSERT_GT(mesh.parts[0].levels.size(), 1U);
    for (const asset::IndexRange level : mesh.parts[0].levels) {
        const auto has_grown = [&](std::uint32_t vertex) { return glm::length(fully_shaped(mesh, vertex)) > 5; };
        EXPECT_EQ(std::ranges::count_if(mesh.indices.subspan(level.first, level.count), has_grown), 3);
    }
}

TEST(CookedModel, LevelsOfDetailShrinkAndKeepTheSurface) {
    const Primitive ball = sphere(96);
    const asset::Model model = cooked(scene_of(ball));
    const asset::Mesh& mesh = model.meshes[0];
    const std::vector<asset::IndexRange>& levels = mesh.parts[0].levels;
    EXPECT_EQ(mesh.triangle_count(), ball.indices.size() / 3);
    ASSERT_EQ(levels.size(), asset::level_errors.size());
    EXPECT_LT(levels.back().count, levels.front().count / 20);
    for (std::uint32_t corner = levels.back().first; corner < levels.back().first + levels.back().count; corner += 3) {
        const Vec3 sum = mesh.position(mesh.indices[corner]) + mesh.position(mesh.indices[corner + 1]) +
                         mesh.position(mesh.indices[corner + 2]);
        EXPECT_GT(glm::length(sum / 3.0F), 0.9F);
    }
}

TEST(CookedModel, FacesWithNoNormalsAreFlat) {
    const asset::Model model =
        cooked(scene_of({.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, .indices = {0, 1, 2, 0, 2, 3}}));
    const asset::Mesh& mesh = model.meshes[0];
    ASSERT_EQ(mesh.positions.size(), 6U);
    for (std::size_t corner = 0; corner < 6; ++corner) {
        const std::span triangle = mesh.indices.subspan(corner / 3 * 3, 3);
        const Vec3 origin = mesh.position(triangle[0]);
        EXPECT_TRUE(is_near(normal_of(mesh, mesh.indices[corner]),
                            glm::cross(mesh.position(triangle[1]) - origin, mesh.position(triangle[2]) - origin)));
    }
}

TEST(CookedModel, BlendedTrianglesKeepTheirAuthoredOrder) {
    Scene scene = scene_of(sphere(16));
    scene.slots[0].material.set("alphaMode", "blend");
    const Primitive& source = scene.meshes[0].primitives[0];
    const asset::Model model = cooked(scene);
    for (std::size_t corner = 0; corner < source.indices.size(); ++corner) {
        ASSERT_TRUE(is_near(model.meshes[0].position(model.meshes[0].indices[corner]),
                            source.positions[source.indices[corner]]));
    }
}

TEST(CookedModel, TwoCooksGiveTheSameBytes) {
    Scene scene = full_scene();
    scene.meshes.resize(8, scene_of(sphere(32)).meshes[0]);
    EXPECT_TRUE(must(cook_model(scene)) == must(cook_model(scene)));
}

TEST(CookedModel, WhatWouldNotLoadDoesNotCook) {
    Scene scene = full_scene();
    scene.meshes[0].primitives[0].joints[0][0] = 2;
    EXPECT_EQ(code_of(cook_model(scene)), "invalidModel");
}

TEST(CookedModel, EachBrokenPromiseIsRefused) {
    static constexpr std::array<std::uint32_t, 6> past_the_vertices{0, 1, 2, 2, 1, 4};
    static constexpr std::array<std::uint32_t, 5> falling_starts{0, 2, 1, 2, 2};
    static constexpr std::array<std::array<std::uint8_t, 4>, 4> no_weights{};
    const std::vector<void (*)(asset::Model&)> faults{
        [](asset::Model& model) { model.nodes[0].parent = 0; },
        [](asset::Model& model) { model.nodes[0].name = "a/b"; },
        [](asset::Model& model) { model.nodes[0].name = "Body"; },
        [](asset::Model& model) { model.nodes[0].local.scale.x = std::numeric_limits<float>::infinity(); },
        [](asset::Model& model) { model.nodes[0].skin = 0; },
        [](asset::Model& model) { model.nodes[2].skin = 0; },
        [](asset::Model& model) { model.nodes[3].shape_weights.pop_back(); },
        [](asset::Model& model) { model.skins[0].joints[0] = 4; },
        [](asset::Model& model) { model.skins[0] = {{0}, {Mat4(1)}}; },
        [](asset::Model& model) { model.slots.clear(); },
        [](asset::Model& model) { model.meshes[0].normals = {}; },
        [](asset::Model& model) { model.meshes[0].weights = no_weights; },
        [](asset::Model& model) { model.meshes[0].indices = past_the_vertices; },
        [](asset::Model& model) { model.meshes[0].shape_starts = falling_starts; },
        [](asset::Model& model) { model.meshes[0].shapes[1].name = "Smile"; },
        [](asset::Model& model) { model.meshes[0].parts[0].levels = {}; },
        [](asset::Model& model) { model.meshes[0].parts[0].levels = {{0xFFFFFFFD, 6}}; },
        [](asset::Model& model) { model.meshes[0].parts[0].levels = {{0, 3}, {0, 6}}; }};
    for (std::size_t index = 0; index < faults.size(); ++index) {
        asset::Model model = cooked(full_scene());
        faults[index](model);
        EXPECT_EQ(code_of(asset::read_model(asset::write_model(model))), "damagedModel") << index;
    }
}

TEST(CookedModel, EveryTruncationIsRefused) {
    const Bytes bytes = must(cook_model(full_scene()));
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        ASSERT_EQ(code_of(asset::read_model(Bytes(ByteView(bytes).first(size)))), "damagedModel") << size;
    }
}

TEST(CookedModel, FlippedBytesAreRefusedOrLeaveEveryIndexInBounds) {
    const Bytes bytes = must(cook_model(full_scene()));
    int accepted = 0;
    for (std::uint32_t seed = 0; seed < 10000; ++seed) {
        const Result<asset::Model> model = asset::read_model(with_flipped_bytes(bytes, seed));
        if (!model) continue;
        ++accepted;
        for (const asset::ModelNode& node : model->nodes) {
            if (node.mesh == none) continue;
            const asset::Mesh& mesh = model->meshes.at(node.mesh);
            for (const std::uint32_t index : mesh.indices) ASSERT_LT(index, mesh.positions.size());
            for (const asset::ShapeDelta& delta : mesh.shape_deltas) ASSERT_LT(delta.shape, mesh.shapes.size());
            for (const std::uint32_t start : mesh.shape_starts) ASSERT_LE(start, mesh.shape_deltas.size());
            if (node.skin == none) continue;
            for (const auto& joints : mesh.joints) {
                ASSERT_LT(model->skins.at(node.skin).joints.at(std::ranges::max(joints)), model->nodes.size());
            }
        }
    }
    EXPECT_GT(accepted, 100);
}

}  // namespace
}  // namespace dh::cook
