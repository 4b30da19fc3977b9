#include "fixtures.h"

namespace dh::cook {
namespace {

TEST(GlbWriter, ASceneCooksToTheSameBytesAfterARoundTrip) {
    Scene scene = full_scene();
    const Gltf again = reread(must(write_glb(scene)));
    EXPECT_TRUE(again.portable);
    EXPECT_TRUE(again.scene.images[0].bytes == scene.images[0].bytes);
    // The writer gives the hat the UVs that its material asks for, and spells out the material's defaults.
    scene.meshes[1].primitives[0].uvs[0].resize(3, Vec2(0));
    scene.slots = again.scene.slots;
    EXPECT_TRUE(must(cook_model(again.scene)) == must(cook_model(scene)));
}

TEST(GlbWriter, ShapesAreStoredForMovedVerticesOnly) {
    Primitive ball = sphere(64);
    const std::size_t plain_size = must(write_glb(scene_of(ball))).size();
    ball.shapes.resize(50, {{100}, {{0, 1, 0}}});
    EXPECT_LT(must(write_glb(scene_of(ball))).size(), plain_size + 50 * 500);
}

TEST(GlbWriter, EmptyMeshesAndMissingImagesHoldTheirIndices) {
    Scene scene = full_scene();
    scene.meshes[0].primitives.clear();
    scene.images.insert(scene.images.begin(), {"gone"});
    tidy(scene);
    Diagnostics warnings;
    const Scene again = must(read_gltf(must(write_glb(scene)), {}, warnings)).scene;
    EXPECT_TRUE(warnings.empty());
    EXPECT_EQ(again.meshes.at(1).name, "Hat");
    EXPECT_EQ(again.images.at(1).name, "skin");
    EXPECT_TRUE(again.slots[0].material["baseColor"].is_null());
}

TEST(GlbWriter, JointsWithNoCommonRootAreGivenOne) {
    Scene scene = full_scene();
    scene.nodes[1].parent = none;
    const Json json = reread(must(write_glb(scene))).json;
    EXPECT_EQ(json["scenes"][0]["nodes"].compact(), "[4]");
    EXPECT_EQ(json["nodes"][4]["children"].compact(), "[0,1,3]");
}

TEST(GlbWriter, AnImageThatCannotBeDecodedIsNamed) {
    Scene scene = full_scene();
    scene.images[0].bytes = Bytes(bytes_of("not an image"));
    EXPECT_TRUE(write_glb(scene).error().message.contains("\"skin\""));
}

TEST(GlbWriter, TheCallerMayAddToTheJson) {
    const Bytes glb = must(write_glb({}, [](Json& json) { json.edit("extras").set("added", true); }));
    EXPECT_TRUE(reread(glb).json["extras"]["added"].boolean());
}

}  // namespace
}  // namespace dh::cook
