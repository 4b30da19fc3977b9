#include <sys/stat.h>

#include <algorithm>

#include "base/json_reader.h"
#include "compiler/workshop.h"

namespace dh::test {
namespace {

constexpr cook::Pixel red{255, 0, 0, 255};

class Sources : public Workshop {
protected:
    Sources() { manifest("a.b"); }

    [[nodiscard]] Json platform_material() const {
        const pallet::PalletPtr built = must(pallet::Pallet::open(outcome("a.b").path));
        return must(parse_json(text_of(must(built->read(*built->header().find("materials/skin.dh-mat"))))));
    }
};

TEST_F(Sources, FilesAsPeopleSaveThemGiveTheSamePallet) {
    const std::string clean =
        R"({ "baseColor": "textures/café.png", "alphaMode": "mask", "tint": "#aabbcc", "properties": { "roughness": 0.25 } })";
    put("a.b:textures/café.png", png(red));
    put("a.b:skin.dh-mat", clean);
    build_cleanly();
    const Hash fingerprint = outcome("a.b").fingerprint;
    const auto expect_same = [&](std::string_view what) {
        build_cleanly({.clean = true});
        EXPECT_EQ(outcome("a.b").fingerprint, fingerprint) << what;
    };
    const std::vector<std::pair<std::string, std::string>> edits{{"{ ", "\xEF\xBB\xBF// note\r\n{\r\n"},
                                                                 {"{ ", R"({ "$type": "dh.material", )"},
                                                                 {"baseColor", "BASECOLOR"},
                                                                 {"baseColor", "texture"},
                                                                 {"mask", "Mask"},
                                                                 {"aabbcc", "AABBCC"},
                                                                 {"textures/", R"(textures\\)"},
                                                                 {"textures/", "./x/../Textures/"},
                                                                 {"textures/", R"(.\textures\unity\..\)"},
                                                                 {"é.png", "e\xCC\x81.PNG"},
                                                                 {"\"roughness\": 0.25", "\"smoothness\": 0.750,"}};
    for (const auto& [from, to] : edits) {
        put("a.b:skin.dh-mat", std::string(clean).replace(clean.find(from), from.size(), to));
        expect_same(to);
    }
    const std::u16string wide =
        u"\uFEFF"
        uR"({ "baseColor": "textures/café.png", "alphaMode": "mask", "tint": "#aabbcc", "properties": { "roughness": 0.25 } })";
    put("a.b:skin.dh-mat", std::as_bytes(std::span(wide)));
    expect_same("UTF-16");
    fs::rename(source("a.b:textures/café.png"), source("a.b:textures/cafe\xCC\x81.PNG"));
    fs::rename(source("a.b:skin.dh-mat"), source("a.b:skin.DH-MAT"));
    fs::rename(source("a.b:pallet.dh"), source("a.b:Pallet.DH"));
    for (const char* litter : {".DS_Store", "Thumbs.db", "textures/Desktop.ini", ".git/config", "__MACOSX/x"})
        put(fmt::format("a.b:{}", litter), "x");
    expect_same("names");
    EXPECT_TRUE(report.diagnostics.empty());
}

TEST_F(Sources, EveryMistakeInADefinitionIsToldAtOnce) {
    put("a.b:m.glb", triangles_glb());
    put("a.b:a.dh-mat",
        R"({ "tnit": "#ffffff", "alphaCutoff": 7, "doubleSided": "yes", "shading": "ton", "Shading": "pbr" })");
    put("a.b:b.dh-mat", "{ \"tint\": 'x' }");
    put("a.b:c.dh-obj", R"({ "model": "m.glb", "name": 1, "children": [{ "path": "Bdoy" }, { "enabled": false },
        { "path": "Body", "components": [{ "$type": "dh.renderer", "materials": { "Skn": "b.dh-mat" } }, { "$type": "dh.springbones" }] }] })");
    EXPECT_FALSE(build());
    EXPECT_EQ(codes(),
              "unknownKey outOfRange wrongType outOfRange duplicateKey badJson wrongType unknownNode missingKey "
              "unknownSlot unknownComponent");
    EXPECT_EQ(said("unknownKey").remedy, "did you mean \"tint\"?");
    EXPECT_EQ(said("unknownNode").remedy, "did you mean \"Body\"?");
    for (const Diagnostic& each : report.diagnostics) EXPECT_TRUE(each.line > 0 && !each.excerpt.empty()) << each.code;
}

TEST_F(Sources, AnUnknownKeyIsKept) {
    put("a.b:a.dh-mat", R"({ "unityShader": { "name": "x" } })");
    EXPECT_TRUE(build());
    EXPECT_EQ(folded("a.b:a.dh-mat")["unityShader"]["name"].text(), "x");
}

TEST_F(Sources, EditorsFilesAndExcludedOnesAreLeftOutAndListed) {
    manifest("a.b", R"("exclude": ["notes/", "**/draft-*.txt", "/top.txt"],)");
    const std::vector<std::string> out{"a.blend1",     "a.PSD",   "a.unitypackage", "x/draft-1.txt",
                                       "skin.dh-mat~", "top.txt", "notes/x.txt"};
    for (const std::string& name : out) put("a.b:" + name, "secret");
    put("a.b:x/top.txt", "public");
    manifest("a.b.inner");
    build_cleanly({.ids = {"a.b"}});
    EXPECT_EQ(content("a.b").closure().members()[0]->header().entries.size(), 1);
    EXPECT_EQ(report.diagnostics.size(), out.size());
}

TEST_F(Sources, WhatCannotBePackedFailsTheBuildByName) {
    put("a.b:Skin.png", png(red));
    put("a.b:skin.png", png(red));
    put("a.b:new\nline", "");
    put("a.b:huge.bin", "");
    fs::resize_file(source("a.b:huge.bin"), 2 * gib);
    put_file(folder / "secret", "");
    fs::create_symlink(folder / "secret", source("a.b:link"));
    fs::create_directory_symlink(".", source("a.b:loop"));
    ASSERT_EQ(mkfifo(source("a.b:pipe").c_str(), 0600), 0);
    EXPECT_FALSE(build());
    EXPECT_EQ(codes(), "tooLarge linkOutside brokenLink badPath fileError pathClash");
    EXPECT_TRUE(said("pathClash").message.contains("\"Skin.png\" and \"skin.png\""));
}

TEST_F(Sources, AManifestsIdentityIsChecked) {
    put_file(workspace.sources() / "elsewhere/pallet.dh", R"({ "id": "a.c" })");
    EXPECT_TRUE(build({.ids = {"a.c"}}));
    EXPECT_TRUE(said("misplacedPallet").message.contains("Source/a.c"));
    put_file(workspace.sources() / "copy/pallet.dh", R"({ "id": "a.c" })");
    put_file(workspace.sources() / "engine/pallet.dh", R"({ "id": "core" })");
    put_file(workspace.sources() / "odd/pallet.dh",
             R"({ "id": "My Pallet", "version": "1", "dependencies": { "a.b": "newest" } })");
    EXPECT_FALSE(build());
    EXPECT_EQ(codes(), "misplacedPallet duplicateId reservedId badId badVersionRange badVersion");
    EXPECT_FALSE(build({.ids = {"a.bb"}}));
    EXPECT_TRUE(said("missingPallet").remedy.contains("a.b"));
}

TEST_F(Sources, APlatformsFilesFoldOverTheUniversalOnes) {
    put("a.b:textures/t.png", png(red));
    put("a.b:materials/skin.dh-mat", R"({ "tint": "#111111", "doubleSided": true })");
    put("a.b:platforms/unity/materials/skin.dh-mat", R"({ "tint": "#222222", "baseColor": "../textures/t.png" })");
    put("a.b:platforms/vrchat/avatar-descriptor.jsonc", "{}");
    build_cleanly();
    EXPECT_EQ(folded("a.b:materials/skin.dh-mat")["tint"].text(), "#111111");
    EXPECT_FALSE(packed("a.b:platforms/vrchat/avatar-descriptor.jsonc"));

    build_cleanly({.platform = "unity"});
    EXPECT_EQ(outcome("a.b").path, workspace.pallets() / "com.unity.unity/a.b.pallet");
    EXPECT_EQ(platform_material().compact(), R"({"tint":"#222222","doubleSided":true,"baseColor":"/textures/t.png"})");
    build_cleanly({.platform = "com.vrchat.vrchat"});
    EXPECT_NE(must(pallet::Pallet::open(outcome("a.b").path))->header().find("avatar-descriptor.jsonc"), nullptr);

    put("a.b:platforms/com.unity.unity/materials/skin.dh-mat", R"({ "tint": "#333333" })");
    EXPECT_TRUE(build({.platform = "unity"}));
    EXPECT_EQ(platform_material().compact(), R"({"tint":"#333333","doubleSided":true})");
    EXPECT_TRUE(said("duplicateOverride").message.contains("platforms/unity/") &&
                said("duplicateOverride").message.contains("platforms/com.unity.unity/"));
    EXPECT_FALSE(build({.platform = "untiy"}));
}

TEST_F(Sources, NoFloodOfOneKindHidesAnother) {
    for (int i = 0; i < 2010; ++i) put(fmt::format("a.b:raw/{}.blend", i), "");
    for (int i = 0; i < 11; ++i) {
        Json material = Json::object();
        for (int key = 0; key < 190; ++key) material.set(fmt::format("key{}", key), 1);
        put(fmt::format("a.b:{}.dh-mat", i), material.compact());
    }
    put("a.b:m.glb", triangles_glb());
    put("a.b:o.dh-obj", R"({ "model": "m.glb", "children": [{ "path": "x" }, { "path": "y" }] })");
    EXPECT_FALSE(build());
    EXPECT_EQ(std::ranges::count(report.diagnostics, "unknownNode", &Diagnostic::code), 2);
    EXPECT_EQ(said("tooManyProblems").message, "only the first 2000 warnings are shown");
}

TEST_F(Sources, CommonSlipsAreToldTheirCure) {
    put("a.b:m.dh-mat", R"({ "metallic": 0.5, "smoothness": 1 })");
    EXPECT_FALSE(build());
    EXPECT_EQ(said("wrongType").remedy, R"(write "properties": { "metallic": ... })");
    EXPECT_EQ(said("unknownKey").remedy, R"(write "properties": { "smoothness": ... })");
}

TEST_F(Sources, ADefinitionThatNothingReadsIsToldOf) {
    put("a.b:one.dh-mat.txt", "{}");
    put("a.b:two.dhmat", "{}");
    put("a.c:nova.dh-avatar", "{}");
    put("a.c:materials/skin.dh-mat", "{}");
    put("a.d:pallet.dh.txt", "{}");
    EXPECT_TRUE(build());
    EXPECT_EQ(codes(), "noManifest noManifest unknownKind unknownKind");
    EXPECT_EQ(said("noManifest").file, "Source/a.c");
}

TEST_F(Sources, AnEditorsFileIsLeftOutUnderAnySuffix) {
    const std::array names{"a.b:raw.ZIP.001", "a.b:a.psd.old", "a.b:a.spp.lock", "a.b:m.dh-mat___jb_tmp___",
                           "a.b:~$a.docx"};
    for (const char* name : names) put(name, "secret");
    put("a.b:level.1", "kept");
    build_cleanly();
    for (const char* name : names) EXPECT_FALSE(packed(name)) << name;
    EXPECT_TRUE(packed("a.b:level.1"));
}

TEST_F(Sources, AnAvatarWithNothingToDrawIsToldOf) {
    put("a.b:nova.dh-avatar", "{}");
    build_cleanly();
    EXPECT_EQ(said("noModel").file, "Source/a.b/nova.dh-avatar");
}

}  // namespace
}  // namespace dh::test
