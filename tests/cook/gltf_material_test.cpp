#include "fixtures.h"

namespace dh::cook {
namespace {

Draft with_material(std::string_view material) {
    Draft draft;
    draft.json.set("images", json_of(R"([{"uri": "a.png"}, {"uri": "b.png"}])"));
    draft.json.set("textures", json_of(R"([{"source": 0}, {"source": 1, "sampler": 0}])"));
    draft.json.set("samplers", json_of(R"([{"magFilter": 9728, "wrapS": 33071, "wrapT": 33648}])"));
    draft.at("materials/0") = json_of(material);
    draft.primitive().set("material", 0);
    return draft;
}

Json converted(std::string_view material) {
    return with_material(material).scene().slots.at(0).material;
}

Json converted_from_vrm0(std::string_view properties) {
    Draft draft = with_material(R"({"extensions": {"KHR_materials_unlit": {}}})");
    draft.at("extensions/VRM/materialProperties") = json_of(properties);
    return draft.scene().slots.at(0).material;
}

constexpr std::string_view busy_pbr = R"({
    "pbrMetallicRoughness": {"baseColorFactor": [0.21404, 0, 1, 0.5], "roughnessFactor": 0.25,
        "baseColorTexture": {"index": 1, "texCoord": 1, "extensions": {"KHR_texture_transform":
            {"offset": [0.5, 0], "scale": [2, 2], "rotation": 0.5}}}},
    "normalTexture": {"index": 0, "scale": 2}, "occlusionTexture": {"index": 0, "strength": 0.5},
    "emissiveFactor": [1, 0, 0], "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true,
    "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}}})";

constexpr std::string_view busy_toon = R"({"alphaMode": "BLEND", "extensions": {"KHR_materials_unlit": {},
    "VRMC_materials_mtoon": {"shadeColorFactor": [1, 0, 0], "shadeMultiplyTexture": {"index": 0},
        "shadingShiftTexture": {"index": 1, "scale": 0.5}, "shadingToonyFactor": 0.5, "transparentWithZWrite": true,
        "renderQueueOffsetNumber": 3, "outlineWidthMode": "screenCoordinates", "outlineWidthFactor": 0.01,
        "uvAnimationScrollXSpeedFactor": 2}}})";

TEST(GltfMaterial, GltfsDefaultsAreWrittenOutWhereOursDiffer) {
    EXPECT_EQ(converted("{}").compact(), R"({"shading":"pbr","properties":{"metallic":1,"roughness":1}})");
    EXPECT_EQ(converted(R"({"emissiveTexture": {"index": 0}})")["emissiveColor"].compact(), "[0,0,0,1]");
    EXPECT_EQ(converted(R"({"extensions": {"VRMC_materials_mtoon": {}}})")["shadeColor"].compact(), "[1,1,1,1]");
}

TEST(GltfMaterial, APbrMaterialKeepsItsValuesWithColorsInSrgb) {
    const Json material = converted(busy_pbr);
    EXPECT_EQ(material["tint"].compact(), "[0.5,0,1,0.5]");
    EXPECT_EQ(material["baseColor"].text(), "#1");
    EXPECT_EQ(material["alphaMode"].text(), "mask");
    EXPECT_EQ(material["properties"].compact(),
              R"({"normalScale":2,"occlusionStrength":0.5,"emissiveStrength":4,"metallic":1,"roughness":0.25})");
    EXPECT_EQ(material["mapping"].compact(),
              R"({"baseColor":{"uvSet":1,"offset":[0.5,0],"scale":[2,2],"rotation":28.64789,)"
              R"("filter":"point","wrap":["clamp","mirror"]}})");
}

TEST(GltfMaterial, MToonWinsOverItsUnlitFallback) {
    const Json material = converted(busy_toon);
    EXPECT_EQ(material["shading"].text(), "toon");
    EXPECT_EQ(material["outline"].text(), "screen");
    EXPECT_EQ(material["renderOrder"].integer(), 3);
    EXPECT_TRUE(material["depthWrite"].boolean());
    EXPECT_EQ(material["properties"].compact(),
              R"({"shadingShiftScale":0.5,"shadingToony":0.5,"outlineWidth":0.01,"uvScrollX":2})");
}

TEST(GltfMaterial, Vrm0MToonIsMigrated) {
    const Json material = converted_from_vrm0(R"([{"shader": "VRM/MToon", "renderQueue": 3000,
        "keywordMap": {"_ALPHABLEND_ON": true}, "textureProperties": {"_MainTex": 0, "_SphereAdd": 0},
        "vectorProperties": {"_Color": [0.5, 0.25, 1, 0.5], "_MainTex": [0.25, 0.25, 1, 0.5]},
        "floatProperties": {"_ShadeShift": -0.5, "_ShadeToony": 0.8, "_CullMode": 0, "_OutlineWidthMode": 1,
                            "_OutlineWidth": 0.2, "_UvAnimScrollY": 1}},
        {"shader": "VRM/UnlitTransparent", "renderQueue": 3500}])");
    EXPECT_EQ(material["tint"].compact(), "[0.5,0.25,1,0.5]");
    EXPECT_EQ(material["mapping"]["baseColor"].compact(), R"({"offset":[0.25,0.25],"scale":[1,0.5]})");
    EXPECT_EQ(material["renderOrder"].integer(), -1);
    EXPECT_TRUE(material["doubleSided"].boolean());
    EXPECT_EQ(material["properties"].compact(),
              R"({"shadingShift":0.35,"shadingToony":0.85,"rimFresnelPower":1,)"
              R"("rimLightingMix":0,"outlineWidth":0.002,"outlineLightingMix":0,"uvScrollY":-1})");
}

TEST(GltfMaterial, Vrm0EmissionIsLinearAScreenOutlineIsHalvedAndAShadeBorrowsTheLitTexture) {
    const Json material = converted_from_vrm0(R"([{"shader": "VRM/MToon", "textureProperties": {"_MainTex": 1},
        "vectorProperties": {"_EmissionColor": [0.21404, 0, 0, 1]},
        "floatProperties": {"_OutlineWidthMode": 2, "_OutlineWidth": 1}}])");
    EXPECT_EQ(material["emissiveColor"].compact(), "[0.5,0,0,1]");
    EXPECT_EQ(material["properties"]["outlineWidth"].number(), 0.005);
    EXPECT_EQ(material["shade"].text(), "#1");
}

TEST(GltfMaterial, Vrm0UnlitShadersAreUnlit) {
    EXPECT_EQ(converted_from_vrm0(R"([{"shader": "VRM/UnlitCutout", "textureProperties": {"_MainTex": 0}}])").compact(),
              R"({"shading":"unlit","baseColor":"#0","alphaMode":"mask","alphaCutoff":0.5})");
}

TEST(GltfMaterial, SpecularGlossinessIsApproximatedWithAWarning) {
    Draft draft = with_material(R"({"extensions": {"KHR_materials_pbrSpecularGlossiness":
        {"diffuseTexture": {"index": 0}, "glossinessFactor": 0.25}}})");
    EXPECT_EQ(draft.scene().slots[0].material.compact(),
              R"({"shading":"pbr","baseColor":"#0","properties":{"metallic":0,"roughness":0.75}})");
    EXPECT_EQ(codes_of(draft.warnings), std::vector<std::string>{"materialApproximated"});
}

TEST(GltfMaterial, AMissingTextureNamesItsMaterialAndItsPath) {
    Draft draft = with_material(R"({"name": "Skin", "normalTexture": {"index": 0}})");
    draft.at("images/0/uri") = "皮肤.jpg";
    EXPECT_TRUE(draft.scene().slots[0].material["normal"].is_null());
    ASSERT_EQ(draft.warnings.size(), 1U);
    EXPECT_TRUE(draft.warnings[0].message.contains("\"Skin\"") && draft.warnings[0].message.contains("皮肤.jpg"));
}

TEST(GltfMaterial, AMaterialSurvivesBeingWrittenAndReadAgain) {
    for (const std::string_view material :
         {busy_pbr, busy_toon, std::string_view(R"({"extensions": {"KHR_materials_unlit": {}}})")}) {
        const Scene scene = with_material(material).scene();
        EXPECT_EQ(reread(must(write_glb(scene))).scene.slots[0].material.compact(), scene.slots[0].material.compact());
    }
}

TEST(GltfMaterial, SeparateMetallicAndRoughnessArePackedIntoOneImage) {
    Scene scene = full_scene();
    scene.images = {{"metal", encode_png(painted(1, 1, [](auto, auto) { return Pixel{200, 1, 2, 255}; }))},
                    {"rough", encode_png(painted(4, 4, [](auto, auto) { return Pixel{1, 2, 3, 50}; }))}};
    scene.slots[0].material = json_of(R"({"metallic": "#0", "roughness": "#1@a"})");
    const Scene written = reread(must(write_glb(scene))).scene;
    ASSERT_EQ(written.slots[0].material["metallicRoughness"].text(), "#2");
    const Image packed = must(decode_image(written.images[2].bytes));
    EXPECT_EQ(packed.width, 4U);
    EXPECT_EQ(packed.pixels()[5], (Pixel{255, 50, 200, 255}));
}

}  // namespace
}  // namespace dh::cook
