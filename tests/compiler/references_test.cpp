#include "asset/look.h"
#include "compiler/workshop.h"

namespace dh::test {
namespace {

constexpr cook::Pixel red{255, 0, 0, 255};
constexpr std::string_view on_base = R"("dependencies": { "dev.example.base": "^1.0.0" },)";

class References : public Workshop {
protected:
    References() {
        manifest("dev.example.base");
        put("dev.example.base:textures/skin.png", png(red));
        put("dev.example.base:textures/orm.dh-tex", R"({ "pack": { "g": 0.5 } })");
        put("dev.example.base:materials/skin.dh-mat", R"({ "texture": "../textures/skin.png", "tint": "#808080" })");
        put("dev.example.base:models/body.vrm", triangles_glb());
        manifest("dev.example.top", on_base);
    }
};

TEST_F(References, LocalPathsAreReadFromTheirFileAndPackedFromTheRoot) {
    put("dev.example.top:textures/shared-normal.png", png({128, 128, 255, 255}));
    put("dev.example.top:outfits/jacket/base.dh-tex", R"({ "source": "dev.example.base:textures/skin.png" })");
    put("dev.example.top:outfits/jacket/jacket.dh-mat", R"({
        "baseColor": "base.dh-tex",  // the sibling
        "normal": "/textures/shared-normal.png",
        "emissive": "dev.example.top:textures/shared-normal.png",
        "roughness": "dev.example.base:textures/orm.dh-tex@g",
    })");
    build_cleanly();
    const Json material = folded("dev.example.top:outfits/jacket/jacket.dh-mat");
    EXPECT_EQ(material["baseColor"].text(), "dev.example.top:outfits/jacket/base.png");
    EXPECT_EQ(material["normal"].text(), "dev.example.top:textures/shared-normal.png");
    EXPECT_EQ(material["emissive"], material["normal"]);
    EXPECT_EQ(material["roughness"].text(), "dev.example.base:textures/orm.png@g");
    EXPECT_TRUE(
        text_of(bytes("dev.example.top:outfits/jacket/jacket.dh-mat")).contains("\"/outfits/jacket/base.png\""));
}

TEST_F(References, AnInheritedReferenceStaysWithThePalletThatWroteIt) {
    put("dev.example.top:textures/skin.png", png({0, 255, 0, 255}));
    put("dev.example.top:m.dh-mat", R"({ "inherits": "dev.example.base:materials/skin.dh-mat", "tint": null })");
    build_cleanly();
    EXPECT_EQ(folded("dev.example.top:m.dh-mat")["baseColor"].text(), "dev.example.base:textures/skin.png");
    EXPECT_TRUE(folded("dev.example.top:m.dh-mat")["tint"].is_null());
}

TEST_F(References, WhatADependencyDidNotCookIsCookedByThePalletThatNeedsIt) {
    put("dev.example.top:m.dh-mat",
        R"({ "baseColor": "dev.example.base:textures/skin.png", "normal": "dev.example.base:textures/skin.png" })");
    put("dev.example.top:a.dh-avatar", R"({ "baseMesh": "dev.example.base:models/body.vrm",
        "children": [{ "path": "Body", "components": [{ "$type": "dh.renderer", "materials": { "Skin": "m.dh-mat" } }] }] })");
    build_cleanly();
    const asset::Object avatar = object("dev.example.top:a.dh-avatar");
    EXPECT_EQ(avatar.model_files[0].text(), "dev.example.base:models/body.glb");
    ASSERT_EQ(avatar.textures.size(), 2);
    EXPECT_TRUE(avatar.textures[0] && avatar.textures[1]);
    EXPECT_FALSE(packed("dev.example.top:.for/dev.example.base/textures/skin.png.color.dh-mips"));
    Diagnostics warnings;
    EXPECT_EQ(must(load_stand_in(content("dev.example.top"), avatar.barcode, warnings)).indices.size(), 6);
}

TEST_F(References, EveryBadOneIsReportedInOneRunAtItsPlaceWithARemedy) {
    put("dev.example.top:textures/body.png", png(red));
    put("dev.example.top:skin.dh-mat", R"({
  "baseColor": "textures/body.pgn",
  "normal": "dev.example.other:n.png",
  "emissive": "dev.example.base:textures/skn.png",
  "shade": "../outside.png",
  "matcap": "skin.dh-mat",
  "rim": "dev.example.top:nothing.png",
  "metallic": "C:\\Users\\me\\m.png",
})");
    EXPECT_FALSE(build());
    EXPECT_EQ(
        codes(),
        "missingReference undeclaredPallet missingReference outsidePallet wrongKind missingReference outsidePallet");
    EXPECT_EQ(describe(said("missingReference")),
              "error[missingReference] Source/dev.example/top/skin.dh-mat:2:16: no file \"textures/body.pgn\"\n"
              "    2 |   \"baseColor\": \"textures/body.pgn\",\n"
              "      |                ^ did you mean \"textures/body.png\"?");
    EXPECT_EQ(outcome("dev.example.base").state, compiler::BuildState::built);
    EXPECT_FALSE(path_exists(workspace.output_path("dev.example.top")));
}

TEST_F(References, ADependencysDependencyLoadsButMayNotBeNamed) {
    put("dev.example.top:m.dh-mat", R"({ "inherits": "dev.example.base:materials/skin.dh-mat" })");
    manifest("dev.example.far", R"("dependencies": { "dev.example.top": "*", "dev.example.far": "*" },)");
    put("dev.example.far:m.dh-mat", R"({ "inherits": "dev.example.top:m.dh-mat" })");
    put("dev.example.far:plain.dh-mat", R"({ "inherits": "core:materials/default.dh-mat" })");
    build_cleanly({.ids = {"dev.example.far"}});
    EXPECT_EQ(report.pallets.front().id, "dev.example.base");
    EXPECT_EQ(folded("dev.example.far:m.dh-mat")["tint"].text(), "#808080");

    put("dev.example.far:m.dh-mat", R"({ "inherits": "dev.example.base:materials/skin.dh-mat" })");
    build();
    EXPECT_EQ(codes(), "undeclaredPallet");
}

TEST_F(References, ACompiledPalletOfAnyFileNameServesAsADependency) {
    put("dev.example.top:m.dh-mat", R"({ "inherits": "dev.example.base:materials/skin.dh-mat" })");
    build_cleanly();
    fs::remove_all(source("dev.example.base:"));
    fs::rename(workspace.output_path("dev.example.base"), workspace.pallets() / "Base (1).PALLET");
    build_cleanly({.clean = true});
    fs::remove(workspace.pallets() / "Base (1).PALLET");
    build();
    EXPECT_EQ(codes(), "missingDependency");
    EXPECT_EQ(said("missingDependency").file, "Source/dev.example/top/pallet.dh");
}

TEST_F(References, AVersionOutsideTheRangeFailsTheBuild) {
    manifest("dev.example.base", "", "2.0.0");
    EXPECT_FALSE(build());
    EXPECT_EQ(codes(), "versionMismatch");
}

TEST_F(References, CyclesAreNamedInFull) {
    put("dev.example.top:a.dh-mat", R"({ "inherits": "b.dh-mat" })");
    put("dev.example.top:b.dh-mat", R"({ "inherits": "a.dh-mat" })");
    put("dev.example.top:a.dh-tex", R"({ "source": "b.dh-tex" })");
    put("dev.example.top:b.dh-tex", R"({ "pack": { "r": "a.png@r" } })");
    build();
    EXPECT_TRUE(
        said("inheritanceCycle")
            .message.ends_with("dev.example.top:a.dh-mat -> dev.example.top:b.dh-mat -> dev.example.top:a.dh-mat"));
    EXPECT_TRUE(said("textureCycle").message.ends_with("a.dh-tex -> b.dh-tex -> a.dh-tex"));

    manifest("dev.example.base", R"("dependencies": { "dev.example.mid": "*" },)");
    manifest("dev.example.mid", R"("dependencies": { "dev.example.top": "*" },)");
    build();
    EXPECT_TRUE(said("dependencyCycle")
                    .message.ends_with("dev.example.base -> dev.example.mid -> dev.example.top -> dev.example.base"));
    for (const auto& each : report.pallets) EXPECT_EQ(each.state, compiler::BuildState::failed);
}

TEST_F(References, AMapStillLoadsWithoutADependency) {
    put("dev.example.top:level.glb", triangles_glb());
    put("dev.example.top:m.dh-map",
        R"({ "geometry": "level.glb", "materials": { "Skin": "dev.example.base:materials/skin.dh-mat" } })");
    build_cleanly();
    fs::remove(workspace.output_path("dev.example.base"));
    Diagnostics problems;
    EXPECT_EQ(must(load_object(content("dev.example.top"), {"dev.example.top", "m.dh-map"}, problems)).drawables.size(),
              2);
    ASSERT_FALSE(problems.empty());
    EXPECT_TRUE(problems[0].message.contains("dev.example.base"));
}

TEST_F(References, TheManifestsLookIsUnderTheMapsWhichIsUnderItsRenderFields) {
    manifest("dev.example.top", R"("look": "looks/night.dh-look",)");
    put("dev.example.top:looks/night.dh-look",
        R"({ "inherits": "night", "exposure": 2, "fog": { "density": 0.5 }, "sun": { "intensity": 3 } })");
    put("dev.example.top:own.dh-look", R"({ "exposure": 4, "sky": "#102030", "fog": { "density": 0.25 } })");
    put("dev.example.top:m.dh-map", R"({ "look": "own.dh-look", "render": { "exposure": 5 } })");
    build_cleanly();
    const Json look = must(fold_map_look(content("dev.example.top"), {"dev.example.top", "m.dh-map"}));
    EXPECT_EQ(asset::read_look(look).sun_intensity, 3);
    EXPECT_EQ(asset::read_look(look).fog_density, 0.25F);
    EXPECT_EQ(asset::read_look(look).exposure, 5);
    EXPECT_EQ(look["sky"]["zenith"].text(), "#102030");
    EXPECT_EQ(look["sun"]["color"], folded("core:looks/night.dh-look")["sun"]["color"]);
}

}  // namespace
}  // namespace dh::test
