#include <meshoptimizer.h>

#include <limits>

#include "fixtures.h"

namespace dh::cook {
namespace {

using Indices = std::vector<std::uint32_t>;
using Codes = std::vector<std::string>;
using Joints = std::array<std::uint16_t, 4>;

constexpr int u8 = 5121;
constexpr int i16 = 5122;
constexpr int u16 = 5123;

void skin_to(Draft& draft, int joint_count) {
    for (int joint = 1; joint <= joint_count; ++joint) {
        draft.at("nodes").push(Json::object({{"translation", Json::array({joint, 0, 0})}}));
        draft.at("skins/0/joints").push(joint);
    }
    draft.at("nodes/0/skin") = 0;
}

void add_weight_set(Draft& draft, int set, Joints joints, Vec4 weights) {
    draft.attribute(fmt::format("JOINTS_{}", set)) = draft.add(std::vector(3, joints), "VEC4", u16);
    draft.attribute(fmt::format("WEIGHTS_{}", set)) = draft.add(std::vector(3, weights), "VEC4");
}

TEST(GltfReader, StripsAndFansBecomeTrianglesThatFaceTheSameWay) {
    Draft draft;
    draft.attribute("POSITION") = draft.add(std::vector(5, Vec3(0)), "VEC3");
    draft.primitive().set("mode", 5);
    EXPECT_EQ(draft.first_primitive().indices, (Indices{0, 1, 2, 1, 3, 2, 2, 3, 4}));
    draft.primitive().set("mode", 6);
    EXPECT_EQ(draft.first_primitive().indices, (Indices{1, 2, 0, 2, 3, 0, 3, 4, 0}));
}

TEST(GltfReader, InterleavedQuantizedValuesAreScaled) {
    Draft draft;
    const std::vector<std::array<std::int16_t, 4>> rows{{32767, -32768, 0, 9}, {0, 0, 32767, 9}, {0, 0, 0, 9}};
    draft.attribute("POSITION") = draft.add(rows, "VEC3", i16);
    draft.at("bufferViews/1/byteStride") = 8;
    EXPECT_EQ(draft.first_primitive().positions[1], Vec3(0, 0, 32767));
    draft.at("accessors/1/normalized") = true;
    EXPECT_EQ(draft.first_primitive().positions[0], Vec3(1, -1, 0));
}

TEST(GltfReader, AShapeKeepsOnlyTheVerticesThatItMoves) {
    Draft draft;
    const std::size_t dense = draft.add<Vec3>({{0, 0, 0}, {0, 0, 2}, {0, 0, 0}}, "VEC3");
    // Out of order, as no exporter should write them.
    draft.at("accessors/2") = json_of(R"({"count": 3, "type": "VEC3", "componentType": 5126,
        "sparse": {"count": 2, "indices": {"bufferView": 2, "componentType": 5121}, "values": {"bufferView": 0}}})");
    draft.add_view(bytes_of(std::string_view("\2\0", 2)));
    draft.at("meshes/0/primitives/0/targets/0/POSITION") = dense;
    draft.at("meshes/0/primitives/0/targets/1/POSITION") = 2;
    const Primitive primitive = draft.first_primitive();
    EXPECT_EQ(primitive.shapes[0].vertices, Indices{1});
    EXPECT_EQ(primitive.shapes[0].positions[0], Vec3(0, 0, 2));
    EXPECT_EQ(primitive.shapes[1].vertices, Indices{0});
    EXPECT_EQ(primitive.shapes[1].positions[0], Vec3(1, 0, 0));
}

TEST(GltfReader, ShapesKeepTheirAuthoredOrderWithNamesFromTheMeshOrAPrimitive) {
    Draft draft;
    draft.primitive().set("targets", json_of("[{}, {}, {}, {}]"));
    draft.primitive().set("extras", json_of(R"({"targetNames": ["ignored", "Blink", "Zebra"]})"));
    draft.at("meshes/0/extras/targetNames/0") = "Zebra";
    draft.at("meshes/0/weights") = json_of("[0, 0.5]");
    const std::vector<SceneShape> shapes = draft.scene().meshes[0].shapes;
    Codes names;
    for (const SceneShape& shape : shapes) names.push_back(shape.name);
    EXPECT_EQ(names, (Codes{"Zebra", "Blink", "Zebra_2", "Shape3"}));
    EXPECT_EQ(shapes[1].default_weight, 0.5F);
}

TEST(GltfReader, UnnamedShapesOfTwoMeshesDoNotComeToShareAName) {
    Draft draft;
    draft.primitive().set("targets", json_of("[{}]"));
    draft.json.edit("meshes").push(draft.json["meshes"][0]);
    draft.at("nodes/1/mesh") = 1;
    draft.at("nodes/0/children/0") = 1;
    const Scene scene = draft.scene();
    EXPECT_NE(scene.meshes[0].shapes.at(0).name, scene.meshes[1].shapes.at(0).name);
}

TEST(GltfReader, PrimitivesThatShareVerticesEachKeepTheirOwn) {
    Draft draft;
    draft.attribute("POSITION") = draft.add<Vec3>({{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}}, "VEC3");
    draft.at("meshes/0/primitives/0/targets/0/POSITION") = 1;
    draft.primitive().set("indices", draft.add<std::uint8_t>({0, 1, 2}, "SCALAR", u8));
    draft.at("meshes/0/primitives").push(draft.primitive());
    draft.at("meshes/0/primitives/1/indices") = draft.add<std::uint8_t>({3, 2, 0}, "SCALAR", u8);
    const Primitive second = draft.scene().meshes[0].primitives.at(1);
    EXPECT_EQ(second.indices, (Indices{2, 1, 0}));
    EXPECT_EQ(second.positions[2], Vec3(3, 0, 0));
    EXPECT_EQ(second.shapes[0].vertices, (Indices{1, 2}));
    EXPECT_EQ(second.shapes[0].positions[1], Vec3(3, 0, 0));
}

TEST(GltfReader, EveryWeightSetIsReadAndACutKeepsTheLargestAndWarns) {
    Draft draft;
    skin_to(draft, 5);
    add_weight_set(draft, 0, {0, 1, 2, 3}, {0.3F, 0.1F, 0.02F, 0.18F});
    add_weight_set(draft, 1, {4, 1, 0, 0}, {0.35F, 0.05F, 0, 0});
    const Primitive primitive = draft.first_primitive();
    EXPECT_EQ(primitive.joints[0], (Joints{4, 0, 3, 1}));
    EXPECT_TRUE(is_near(primitive.weights[0], Vec3(0.35F, 0.3F, 0.18F) / 0.98F));
    EXPECT_EQ(codes_of(draft.warnings), Codes{"weightsCut"});
}

TEST(GltfReader, ARigidPrimitiveInASkinnedMeshStaysWithItsNode) {
    Draft draft;
    const Json rigid = draft.primitive();
    skin_to(draft, 1);
    add_weight_set(draft, 0, {0, 0, 0, 0}, {1, 0, 0, 0});
    draft.at("meshes/0/primitives").push(rigid);
    draft.at("nodes/0/translation") = json_of("[0, 5, 0]");
    const PosedTriangles posed = pose_triangles(draft.scene());
    ASSERT_EQ(posed.positions.size(), 6U);
    EXPECT_EQ(posed.positions[0], Vec3(1, 0, 0));
    EXPECT_EQ(posed.positions[3], Vec3(0, 5, 0));
}

TEST(GltfReader, AJointOutsideTheSceneIsKeptWithItsAncestorsButNotTheirMeshes) {
    Draft draft;
    skin_to(draft, 1);
    add_weight_set(draft, 0, {0, 0, 0, 0}, {1, 0, 0, 0});
    draft.at("nodes/2") = json_of(R"({"children": [1], "translation": [0, 2, 0], "mesh": 0})");
    draft.at("nodes/3") = json_of(R"({"children": [2], "translation": [0, 0, 3]})");
    const PosedTriangles posed = pose_triangles(draft.scene());
    ASSERT_EQ(posed.positions.size(), 3U);
    EXPECT_EQ(posed.positions[0], Vec3(1, 2, 3));
}

TEST(GltfReader, NodesComeParentFirstWithLegalDistinctNames) {
    Draft draft;
    draft.json.set("nodes", json_of(R"([{"name": "a/b", "mesh": 0}, {"name": "a_b"}, {"name": "Elsewhere"},
                                        {"name": "Root\n", "children": [0, 1, 1]}])"));
    draft.at("scenes/0/nodes/0") = 3;
    const Gltf gltf = must(draft.read());
    EXPECT_EQ(gltf.node_of, (Indices{1, 2, none, 0}));
    EXPECT_FALSE(gltf.scene.nodes[0].name.contains('\n'));
    EXPECT_EQ(gltf.scene.nodes[1].name, "a_b");
    EXPECT_EQ(gltf.scene.nodes[2].name, "a_b_2");
}

TEST(GltfReader, AMirroredNodeStillFacesOutward) {
    Draft draft;
    draft.at("nodes/0/matrix") = json_of("[1,0,0,0, 0,-1,0,0, 0,0,1,0, 0,0,0,1]");
    const PosedTriangles posed = pose_triangles(draft.scene());
    EXPECT_TRUE(is_near(posed.positions[2], {0, -1, 0}));
    EXPECT_EQ(posed.indices, (Indices{0, 2, 1}));
}

TEST(GltfReader, InstancesBecomeChildren) {
    Draft draft;
    draft.at("nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION") = 0;
    const Scene scene = draft.scene();
    ASSERT_EQ(scene.nodes.size(), 4U);
    EXPECT_EQ(scene.nodes[0].mesh, none);
    EXPECT_EQ(scene.nodes[3].mesh, 0U);
    EXPECT_EQ(scene.nodes[3].local.position, Vec3(0, 1, 0));
}

TEST(GltfReader, MeshoptViewsAreUnpackedThroughTheirFilter) {
    const std::array<float, 9> positions{0, 0, 0, 1.5F, 0, 0, 0, -2.25F, 0};
    std::array<std::uint32_t, 9> filtered{};
    meshopt_encodeFilterExp(filtered.data(), 3, 12, 16, positions.data());
    std::vector<unsigned char> packed(meshopt_encodeVertexBufferBound(3, 12));
    packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), filtered.data(), 3, 12));
    Draft draft;
    draft.add_view(std::as_bytes(std::span(packed)));
    Json packing = json_of(
        R"({"buffer": 0, "byteOffset": 36, "byteStride": 12, "count": 3, "mode": "ATTRIBUTES", "filter": "EXPONENTIAL"})");
    packing.set("byteLength", packed.size());
    draft.at("bufferViews/0/extensions/EXT_meshopt_compression") = packing;
    EXPECT_EQ(draft.first_primitive().positions[2], Vec3(0, -2.25F, 0));
    draft.at("bufferViews/0/extensions/EXT_meshopt_compression/filter") = "QUATERNION";
    EXPECT_EQ(code_of(draft.read()), "invalidGltf");
}

TEST(GltfReader, UrisMayHoldDataOrEscapedUnicodePaths) {
    Draft draft;
    draft.json.set("images",
                   json_of(R"([{"uri": "data:image/png;base64,aGVsbG8="}, {"uri": "a%20b/%E7%9A%AE肤 100%.png"}])"));
    const Scene scene = draft.scene();
    EXPECT_EQ(text_of(scene.images[0].bytes), "hello");
    EXPECT_EQ(draft.files_asked.back(), "a b/皮肤 100%.png");
    EXPECT_EQ(scene.images[1].name, "皮肤 100%");
}

TEST(GltfReader, WhatIsLeftOutIsSaid) {
    Draft draft;
    draft.primitive().set("mode", 1);
    draft.at("animations/0/name") = "Walk";
    draft.at("extensionsUsed/0") = "KHR_materials_sheen";
    EXPECT_EQ(draft.scene().nodes[0].mesh, none);
    EXPECT_EQ(codes_of(draft.warnings), (Codes{"animationsLeftOut", "extensionsLeftOut", "pointsAndLinesLeftOut"}));
}

TEST(GltfReader, HarmlessSloppinessIsAccepted) {
    Draft draft;
    draft.json.erase("scenes");
    draft.at("nodes/0/rotation") = json_of("[0, 0, 0, 0]");
    draft.at("nodes/0/skin") = -1;
    draft.primitive().set("material", 7);
    draft.primitive().set("indices", -1);
    draft.attribute("NORMAL") =
        draft.add<Vec3>({{0, 0, 3}, {0, 0, 0}, {std::numeric_limits<float>::quiet_NaN(), 0, 1}}, "VEC3");
    const Scene scene = draft.scene();
    for (const Vec3 normal : scene.meshes[0].primitives[0].normals) EXPECT_NEAR(glm::length(normal), 1, 1e-6);
    EXPECT_EQ(codes_of(draft.warnings), Codes{"numbersMended"});
    EXPECT_EQ(cooked(scene).meshes[0].triangle_count(), 1U);
}

TEST(GltfReader, AnExtensionThatCannotBeReadIsRefusedByName) {
    Draft required;
    required.at("extensionsRequired/0") = "EXT_made_up";
    EXPECT_TRUE(required.read().error().message.contains("EXT_made_up"));

    Draft ktx2;
    ktx2.json.set("images", json_of(R"([{"uri": "a.ktx2"}, {"uri": "a.png"}])"));
    ktx2.at("textures/0/extensions/KHR_texture_basisu/source") = 0;
    EXPECT_TRUE(ktx2.read().error().message.contains("KHR_texture_basisu"));
    ktx2.at("textures/0") = json_of(R"({"source": 0})");
    EXPECT_EQ(code_of(ktx2.read()), "unsupportedExtension") << "KTX2 that is not declared as such";
    ktx2.at("textures/0/source") = 1;
    EXPECT_EQ(code_of(ktx2.read()), "");
    EXPECT_TRUE(ktx2.warnings.empty());
}

TEST(GltfReader, AFaultyFileGetsOneNamedError) {
    const std::vector<std::array<std::string_view, 3>> faults{
        {"asset/version", R"("1.0")", "unsupportedGltfVersion"},
        {"nodes/0/children", "[0]", "invalidGltf"},
        {"nodes/0/children", "[9]", "invalidGltf"},
        {"nodes/0/mesh", "1", "invalidGltf"},
        {"nodes/0/skin", "0", "invalidGltf"},
        {"accessors/0/count", "4", "invalidGltf"},
        {"accessors/0/byteOffset", "-4", "invalidGltf"},
        {"accessors/0/componentType", "1", "invalidGltf"},
        {"accessors/0", R"({"count": 200000000, "type": "VEC3", "componentType": 5126})", "modelTooLarge"},
        {"accessors/0/count", "1e15", "modelTooLarge"},
        {"bufferViews/0/byteStride", "1e12", "invalidGltf"},
        {"bufferViews/0/byteLength", "37", "invalidGltf"},
        {"buffers/0/uri", R"("data:;base64,AAAA")", "truncatedModel"},
        {"buffers/0/uri", R"("data:;base64,A!")", "invalidGltf"},
        {"buffers/0/uri", R"("gone.bin")", "missingFile"},
        {"meshes/0/primitives/0/indices", "0", "invalidGltf"},
        {"meshes/0/primitives/0/extensions/KHR_draco_mesh_compression/bufferView", "0", "invalidGltf"}};
    for (const auto& [path, value, code] : faults) {
        Draft draft;
        draft.at("animations/0/name") = "Walk";
        draft.at(path) = json_of(value);
        EXPECT_EQ(code_of(draft.read()), code) << path << " = " << value;
        EXPECT_TRUE(draft.warnings.empty());
    }
}

TEST(GltfReader, AnIndexOrJointOutOfRangeIsRefused) {
    Draft corners;
    corners.primitive().set("indices", corners.add<std::uint8_t>({0, 1, 3}, "SCALAR", u8));
    EXPECT_EQ(code_of(corners.read()), "invalidGltf");

    Draft joints;
    skin_to(joints, 2);
    add_weight_set(joints, 0, {1, 2, 0, 0}, {1, 0, 0, 0});
    EXPECT_EQ(code_of(joints.read()), "") << "a joint with no weight does not count";
    add_weight_set(joints, 0, {1, 2, 0, 0}, {0.5F, 0.5F, 0, 0});
    EXPECT_EQ(code_of(joints.read()), "invalidGltf");
}

TEST(GltfReader, NodesNestedPastTheLimitAreRefused) {
    Draft draft;
    for (std::uint32_t node = 0; node < asset::max_node_depth; ++node) {
        draft.at(fmt::format("nodes/{}/children/0", node)) = node + 1;
    }
    draft.at("nodes").push(Json::object());
    EXPECT_EQ(code_of(draft.read()), "modelTooLarge");
}

TEST(GltfReader, EveryTruncationOfAGlbSaysSo) {
    const Bytes glb = must(write_glb(full_scene()));
    for (std::size_t size = 0; size < glb.size(); ++size) {
        Diagnostics warnings;
        ASSERT_EQ(code_of(read_gltf(ByteView(glb).first(size), {}, warnings)), size < 4 ? "notGltf" : "truncatedModel")
            << size;
    }
}

TEST(GltfReader, AGlbWithFlippedBytesIsRefusedOrGoesAllTheWay) {
    const Bytes glb = must(write_glb(full_scene()));
    int accepted = 0;
    for (std::uint32_t seed = 0; seed < 3000; ++seed) {
        Diagnostics warnings;
        const Result<Gltf> gltf = read_gltf(with_flipped_bytes(glb, seed), {}, warnings);
        if (!gltf) continue;
        ++accepted;
        ASSERT_EQ(code_of(cook_model(gltf->scene)), "") << seed;
        const std::string stand_in = code_of(cook_stand_in(gltf->scene, {}, warnings));
        ASSERT_TRUE(stand_in.empty() || stand_in == "noTriangles" || stand_in == "invalidModel") << seed;
    }
    EXPECT_GT(accepted, 100);
}

}  // namespace
}  // namespace dh::cook
