#include "asset/thumbnail.h"
#include "base/text.h"
#include "compiler/workshop.h"
#include "samples/samples.h"

namespace dh::test {
namespace {

using cook::Pixel;

class Companions : public Workshop {
protected:
    Companions() { manifest("a.b"); }
};

TEST_F(Companions, ARecipePacksChannelsAndNumbersAtTheLargestSize) {
    put("a.b:one.png", png({10, 20, 30, 40}, 2, 2));
    put("a.b:two.tga", tga({50, 60, 70, 255}));
    put("a.b:orm.dh-tex", R"({ "pack": { "r": "one.png@a", "g": "two.tga", "a": 0.2 } })");
    put("a.b:small.dh-tex", R"({ "inherits": "orm.dh-tex", "pack": { "b": 1, "a": null }, "size": [1, 3] })");
    put("a.b:gray.dh-tex", R"({ "source": "orm.dh-tex@g" })");
    build_cleanly();
    EXPECT_EQ(image("a.b:orm.png").width, 2);
    EXPECT_EQ(image("a.b:orm.png").pixels()[3], (Pixel{40, 60, 0, 51}));
    EXPECT_EQ(image("a.b:small.png").height, 3);
    EXPECT_EQ(image("a.b:small.png").pixels()[2], (Pixel{40, 60, 255, 255}));
    EXPECT_EQ(image("a.b:gray.png").pixels()[0], (Pixel{60, 60, 60, 255}));
    EXPECT_EQ(image("a.b:two.png").pixels()[0], (Pixel{50, 60, 70, 255}));
    EXPECT_FALSE(packed("a.b:orm.dh-tex"));
}

TEST_F(Companions, APsdIsPackedOnlyAsAPngAndOnlyIfNamed) {
    put("a.b:named.psd", psd({1, 2, 3}));
    put("a.b:kept.psd", psd({4, 5, 6}));
    put("a.b:kept.png", png({7, 8, 9, 255}));
    put("a.b:made.psd", psd({10, 11, 12}));
    put("a.b:made.dh-tex", R"({ "source": "made.psd", "size": [2, 2] })");
    put("a.b:m.dh-mat", R"({ "baseColor": "named.psd", "emissive": "kept.png", "shade": "made.dh-tex" })");
    build_cleanly();
    EXPECT_EQ(image("a.b:named.png").pixels()[0], (Pixel{1, 2, 3, 255}));
    EXPECT_EQ(image("a.b:kept.png").pixels()[0], (Pixel{7, 8, 9, 255}));
    EXPECT_EQ(image("a.b:made.png").pixels()[3], (Pixel{10, 11, 12, 255}));
    put("a.b:kept.dh-tex", R"({ "pack": {} })");
    build();
    EXPECT_EQ(codes(), "pathClash");
}

TEST_F(Companions, ATextureSidecarIsConsumed) {
    put("a.b:sprite.png", png({9, 9, 200, 255}, 64, 32));
    put("a.b:sprite.png.dh-tex-settings",
        R"({ "maxSize": 16, "filter": "point", "wrap": "clamp", "compress": false, "colorSpace": "linear" })");
    put("a.b:m.dh-mat", R"({ "baseColor": "sprite.png" })");
    build_cleanly();
    const asset::Texture texture = must(asset::read_texture(bytes("a.b:sprite.png.color.dh-mips")));
    EXPECT_EQ(texture.levels[0].height, 8);
    EXPECT_EQ(image("a.b:sprite.png").width, 16);
    EXPECT_TRUE(texture.filter == asset::TextureFilter::point && texture.wrap == asset::TextureWrap::clamp);
    EXPECT_TRUE(texture.format == asset::TextureFormat::rgba8 && !texture.srgb);
    EXPECT_FALSE(packed("a.b:sprite.png.dh-tex-settings"));
    put("a.b:sprit.png.dh-tex-settings", "{}");
    build();
    EXPECT_EQ(said("orphanSidecar").remedy, "did you mean \"sprite.png\"?");
}

TEST_F(Companions, AModelSidecarEditsThePortableFileAndTheCookedOne) {
    put("a.b:robot.glb", triangles_glb());
    put("a.b:robot.glb.dh-model",
        R"({ "scale": 2, "rotation": [0, 90, 0], "rename": { "Root/Body": "Torso" }, "remove": ["Extra"] })");
    put("a.b:robot.dh-obj", R"({ "model": "robot.glb", "children": [{ "path": "Torso" }] })");
    build_cleanly();
    const Bounds bounds = measure_bounds(object("a.b:robot.dh-obj"));
    EXPECT_LT(glm::distance(bounds.min, Vec3(0, 0, -2)) + glm::distance(bounds.max, Vec3(0, 2, 0)), 1e-3F);
    EXPECT_FALSE(text_of(bytes("a.b:robot.glb")).contains("Extra"));
    EXPECT_FALSE(packed("a.b:robot.glb.dh-model"));
    put("a.b:robot.glb.dh-model", R"({ "remove": ["Extar"] })");
    EXPECT_FALSE(build());
    EXPECT_EQ(said("unknownNode").file, "Source/a.b/robot.glb.dh-model");
}

TEST_F(Companions, OnlyAModelThatAnObjectNamesGetsAStandIn) {
    for (const char* name : {"worn", "added", "ground", "unused"})
        put(fmt::format("a.b:{}.glb", name), triangles_glb());
    put("a.b:o.dh-obj",
        R"({ "model": "worn.glb", "children": [{ "path": "Hat", "source": "added.glb", "position": [0, 5, 0] }] })");
    put("a.b:m.dh-map", R"({ "geometry": "ground.glb" })");
    build_cleanly();
    EXPECT_FALSE(packed("a.b:ground.glb.dh-proxy") || packed("a.b:unused.glb.dh-proxy"));
    EXPECT_EQ(must(read_model_bounds(content("a.b"), {"a.b", "added.glb"})).max, Vec3(3, 1, 0));
    Diagnostics warnings;
    EXPECT_EQ(must(load_stand_in(content("a.b"), {"a.b", "o.dh-obj"}, warnings)).bounds.max.y, 6);
    EXPECT_EQ(list_folder(workspace.cache() / "proxy-cache").size(), 1);
}

TEST_F(Companions, TheConfigsCapsRebuildTheStandIn) {
    put("a.b:m.vrm", samples::fixture_vrm());
    put("a.b:m.dh-avatar", R"({ "model": "m.vrm" })");
    build_cleanly();
    workspace.config.proxy_triangles = 40;
    build_cleanly();
    EXPECT_LE(must(asset::read_stand_in(bytes("a.b:m.glb.dh-proxy"))).indices.size(), 120);
    workspace.config.proxy_bytes = 44;
    EXPECT_TRUE(build());
    EXPECT_EQ(bytes("a.b:m.glb.dh-proxy").size(), 44);
    EXPECT_TRUE(report.diagnostics.at(0).message.contains("m.vrm"));
}

TEST_F(Companions, AnAvatarWithNoRigIsMappedAndEveryChildIsMeasured) {
    put("a.b:m.vrm", samples::fixture_vrm());
    put("a.b:big.vrm", samples::fixture_vrm());
    put("a.b:big.vrm.dh-model", R"({ "scale": 2 })");
    put("a.b:m.dh-avatar", R"({ "model": "m.vrm" })");
    put("a.b:big.dh-avatar", R"({ "inherits": "m.dh-avatar", "model": "big.vrm" })");
    put("a.b:told.dh-avatar", R"({ "inherits": "m.dh-avatar", "eyeHeight": 0.5 })");
    build_cleanly();
    EXPECT_NE(object("a.b:m.dh-avatar").bone(asset::Bone::left_foot), asset::none);
    EXPECT_NEAR(folded("a.b:m.dh-avatar")["measuredEyeHeight"].number(), 1.3, 0.01);
    EXPECT_NEAR(object("a.b:big.dh-avatar").eye_height, 2.6, 0.02);
    EXPECT_EQ(object("a.b:told.dh-avatar").eye_height, 0.5F);
}

TEST_F(Companions, AnUnreadableModelWarnsAndAnUnreadableTextureInUseFails) {
    put("a.b:m.glb", "version https://git-lfs.github.com/spec/v1\n");
    put("a.b:m.dh-avatar", R"({ "model": "m.glb" })");
    put("a.b:t.png", ByteView(png({1, 2, 3, 4})).first(40));
    EXPECT_TRUE(build());
    EXPECT_EQ(codes(), "unreadableModel damagedImage");
    EXPECT_TRUE(said("unreadableModel").remedy.contains("git lfs pull"));
    EXPECT_TRUE(packed("a.b:m.glb") && packed("a.b:t.png") && !packed("a.b:m.glb.dh-proxy"));
    put("a.b:m.dh-mat", R"({ "baseColor": "t.png" })");
    EXPECT_FALSE(build());
}

TEST_F(Companions, AnAuthoredPictureIsSealedAgainstItsDefinition) {
    put("a.b:m.glb", triangles_glb());
    put("a.b:nova.dh-avatar", R"({ "model": "m.glb" })");
    put("a.b:thumbnail.png", png({1, 2, 3, 255}, 1024, 256));
    build();
    const asset::Thumbnail picture = must(asset::read_thumbnail(bytes("a.b:nova.dh-avatar.dh-mapthumb")));
    EXPECT_EQ(picture.source, sha256(bytes("a.b:nova.dh-avatar")));
    EXPECT_EQ(must(cook::decode_image(picture.png)).height, 128);

    put("a.b:vega.dh-avatar", R"({ "model": "m.glb" })");
    put("a.b:nova.thumbnail.png", png({1, 2, 3, 255}));
    put("a.b:vega.thumbnail.png", "not a picture");
    EXPECT_TRUE(build());
    EXPECT_EQ(codes(), "ambiguousThumbnail unreadableThumbnail");
    EXPECT_EQ(must(asset::read_thumbnail(bytes("a.b:nova.dh-avatar.dh-mapthumb"))).width, 4);
    EXPECT_FALSE(packed("a.b:vega.dh-avatar.dh-mapthumb"));
}

TEST_F(Companions, EveryValidCorpusImageCompilesToItsPixels) {
    DH_NEED_CORPUS(corpus);
    std::vector<cook::Image> expected;
    for (const auto& item : fs::recursive_directory_iterator(corpus / "images")) {
        const std::string extension = item.path().extension();
        const bool corrupt_on_purpose = item.path().filename().string().starts_with('x');
        if ((extension != ".png" && extension != ".jpg" && extension != ".tga") || corrupt_on_purpose) continue;
        const Bytes file = must(read_file(item.path()));
        put(fmt::format("a.b:in/{}{}", expected.size(), extension), file);
        put(fmt::format("a.b:{}.dh-tex", expected.size()),
            fmt::format(R"({{ "source": "in/{}{}" }})", expected.size(), extension));
        expected.push_back(must(cook::decode_upright_image(file)));
    }
    ASSERT_GT(expected.size(), 100);
    build_cleanly();
    const asset::Content built = content("a.b");
    for (std::size_t i = 0; i < expected.size(); ++i) {
        EXPECT_TRUE(must(cook::decode_image(must(built.read({"a.b", fmt::format("{}.png", i)})))).bytes ==
                    expected[i].bytes)
            << i;
    }
}

TEST_F(Companions, ABrokenModelSidecarIsOneError) {
    put("a.b:robot.glb", triangles_glb());
    put("a.b:robot.glb.dh-model", R"({ "rename": { "Body": "Torso" })");
    put("a.b:robot.dh-obj", R"({ "model": "robot.glb", "children": [{ "path": "Torso" }] })");
    EXPECT_FALSE(build());
    EXPECT_EQ(codes(), "badJson");
}

TEST_F(Companions, APictureMayBeAJpegAndOneOfNothingIsToldOf) {
    put("a.b:nova.dh-avatar", "{}");
    put("a.b:nova.thumbnail.jpg", encode_jpeg(must(cook::decode_image(png({9, 9, 9, 255})))));
    put("a.b:old.thumbnail.png", png({9, 9, 9, 255}));
    build();
    EXPECT_TRUE(packed("a.b:nova.dh-avatar.dh-mapthumb"));
    EXPECT_EQ(codes(), "orphanThumbnail");
    EXPECT_EQ(said("orphanThumbnail").file, "Source/a.b/old.thumbnail.png");
}

TEST_F(Companions, AFileHasOneSidecar) {
    put("a.b:t.tga", tga({9, 9, 9, 255}));
    put("a.b:t.tga.dh-tex-settings", "{}");
    put("a.b:t.png.dh-tex-settings", "{}");
    EXPECT_FALSE(build());
    EXPECT_EQ(codes(), "pathClash");
}

}  // namespace
}  // namespace dh::test
