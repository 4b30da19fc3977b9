#include <gmock/gmock.h>

#include "cook/gltf.h"
#include "cook/image.h"
#include "object/figures.h"

namespace dh::test {
namespace {

using testing::HasSubstr;

constexpr std::string_view dressed = R"({
    "inherits": "body.dh-avatar",
    "license": {"name": "CC0-1.0", "url": "https://example.org/cc0", "authors": ["Ada"], "terms": {"creditNotation": "unnecessary"}},
    "expressions": {"happy": {"shapes": {"Body": {"Belly": 0.5}}, "materials": {"Skin": {"tint": "#ff0000"}}, "blockBlink": true}},
    "children": [
        {"path": "Body", "components": [{"$type": "dh.renderer", "materials": {"Skin": "skin.dh-mat"}, "shapes": {"Belly": 0.25}}]},
        {"path": "Glasses", "enabled": false},
        {"path": "Hat", "source": "hat.glb", "parent": "Head", "position": [0, 0.2, 0]},
        {"path": "Jacket", "source": "coat.glb", "components": [{"$type": "dh.armatureLink"}]},
        {"path": "Hips", "components": [{"$type": "dh.springCollider", "group": "body", "radius": 0.1, "tail": [0, 0.2, 0]}]},
        {"path": "Tail1", "components": [{"$type": "dh.springBone", "gravity": [0, -2, 0], "colliders": ["body"]}]},
        {"path": "Hem_Coat", "components": [{"$type": "dh.constraint", "kind": "aim", "axis": "-y", "from": "LeftFoot"}]}
    ]})";

Bytes plain_png(std::uint32_t width, std::uint32_t height) {
    cook::Image image(width, height);
    for (cook::Pixel& pixel : image.pixels()) pixel = {200, 150, 100, 255};
    return cook::encode_png(image);
}

class Export : public testing::Test {
protected:
    void SetUp() override {
        cast.put("dressed.dh-avatar", dressed);
        cast.put("dressed.thumbnail.png", plain_png(16, 8));
        cast.put("skin.png", plain_png(8, 8));
        cast.put("skin.png.dh-tex-settings", R"({"wrap": "clamp"})");
        cast.put("skin.dh-mat", R"({"shading": "toon", "baseColor": "skin.png", "shadeColor": "#000000"})");
    }

    /// Builds, and exports an avatar of the cast as `file`.
    cook::Gltf exported(const std::string& avatar, const std::string& file) {
        cast.dh_json({"build"});
        cast.dh_json({"export", "dev.test.cast:" + avatar, "-o", out / file});
        Diagnostics warnings;
        return must(cook::read_gltf(must(read_file(out / file)), {}, warnings));
    }

    CastWorkspace cast;
    TempFolder out;
};

std::string_view name_of(const cook::Gltf& file, const Json& node) {
    return file.json["nodes"][std::size_t(node.integer())]["name"].text();
}

template <class Named>
const Named& named(const std::vector<Named>& items, std::string_view name) {
    return items.at(std::ranges::find(items, name, &Named::name) - items.begin());
}

/// What does not depend on how a pallet is packed.
std::string drawn_cost(const Json& report) {
    Json cost = report["cost"];
    cost.erase("storedBytes");
    cost.erase("downloadBytes");
    return cost.compact();
}

TEST_F(Export, AVrmHasTheOutfitOverridesAndAllThatMovesThem) {
    const cook::Gltf file = exported("dressed.dh-avatar", "out.vrm");
    EXPECT_EQ(cook::pose_triangles(file.scene).indices.size(), 3 * 8);
    EXPECT_EQ(named(file.scene.slots, "Skin").material["shading"].text(), "toon");
    EXPECT_THAT(named(file.scene.slots, "Skin").material["mapping"].compact(), HasSubstr("clamp"));
    EXPECT_EQ(named(file.scene.meshes, "Body").shapes.at(1).default_weight, 0.25F);

    const Json& vrm = file.json["extensions"]["VRMC_vrm"];
    EXPECT_EQ(name_of(file, vrm["humanoid"]["humanBones"]["leftLowerArm"]["node"]), "LeftLowerArm");
    const Json& happy = vrm["expressions"]["preset"]["happy"];
    const auto bound = [&](std::size_t bind) { return name_of(file, happy["morphTargetBinds"][bind]["node"]); };
    EXPECT_THAT((std::array{bound(0), bound(1)}), testing::UnorderedElementsAre("Body", "Cloth"));
    EXPECT_EQ(happy["materialColorBinds"][0]["targetValue"].compact(), "[1,0,0,1]");
    EXPECT_EQ(happy["overrideBlink"].text(), "block");
    EXPECT_EQ(vrm["expressions"]["preset"]["blink"]["morphTargetBinds"].items().size(), 1);

    const Json& springs = file.json["extensions"]["VRMC_springBone"];
    EXPECT_EQ(name_of(file, springs["springs"][0]["joints"][3]["node"]), "Tail3_end");
    EXPECT_EQ(springs["springs"][0]["joints"][0]["gravityPower"].number(), 2);
    EXPECT_TRUE(springs["colliders"][0]["shape"]["capsule"].is_object());
    EXPECT_THAT(file.json["nodes"].compact(), HasSubstr(R"("aimAxis":"NegativeY")"));
}

TEST_F(Export, AVrmCarriesTheLicenseAndASquareThumbnail) {
    const cook::Gltf file = exported("dressed.dh-avatar", "out.vrm");
    const Json& meta = file.json["extensions"]["VRMC_vrm"]["meta"];
    EXPECT_EQ(meta["authors"].compact(), R"(["Ada"])");
    EXPECT_EQ(meta["avatarPermission"].text(), "everyone");
    EXPECT_EQ(meta["otherLicenseUrl"].text(), "https://example.org/cc0");
    EXPECT_EQ(meta["creditNotation"].text(), "unnecessary");
    EXPECT_EQ(must(cook::decode_image(file.scene.images.at(meta["thumbnailImage"].integer(-1)).bytes)).height, 16);
}

TEST_F(Export, AGarmentsLicenseNeverPassesForTheBodysAndItsStricterTermsHold) {
    cast.put("hat.dh-obj", R"({"model": "hat.glb", "license": {"name": "CC-BY-NC-4.0",
        "terms": {"commercialUsage": "personalNonProfit", "allowExcessivelyViolentUsage": true}}})");
    const auto meta_with = [&](std::string_view license) {
        cast.put("hatted.dh-avatar", fmt::format(R"({{"inherits": "body.dh-avatar", "license": {},
            "children": [{{"path": "Hat", "source": "hat.dh-obj"}}]}})",
                                                 license));
        return Json(exported("hatted.dh-avatar", "out.vrm").json["extensions"]["VRMC_vrm"]["meta"]);
    };
    EXPECT_TRUE(meta_with(R"({"wear": "author"})")["allowExcessivelyViolentUsage"].is_null());
    const Json meta = meta_with(R"({"name": "CC0-1.0", "terms": {"commercialUsage": "corporation"}})");
    EXPECT_EQ(meta["commercialUsage"].text(), "personalNonProfit");
    EXPECT_EQ(meta["thirdPartyLicenses"].text(), "CC0-1.0\nCC-BY-NC-4.0");
}

TEST_F(Export, BothFormatsImportAgainToTheSameCostAndBounds) {
    cast.put("skin.png", plain_png(1024, 512));
    cast.put("skin.png.dh-tex-settings", R"({"compress": false})");
    for (const std::string name : {"out.vrm", "out.glb"}) {
        exported("dressed.dh-avatar", name);
        const Json before = cast.dh_json({"inspect", "dev.test.cast:dressed.dh-avatar"});
        const Json imported = cast.dh_json({"import", out / name, "--id", "dev.test.again-" + name.substr(4)});
        const Json after = cast.dh_json({"inspect", std::string(imported["barcode"].text())});
        EXPECT_EQ(drawn_cost(after), drawn_cost(before)) << name;
        EXPECT_LT(glm::distance(to_vec3(after["bounds"]["max"]), to_vec3(before["bounds"]["max"])), 1e-3F) << name;
    }
}

TEST_F(Export, VerticesKeepTheirFullPrecision) {
    const cook::Gltf file = exported("body.dh-avatar", "out.glb");
    EXPECT_EQ(named(file.scene.meshes, "Body").primitives.at(0).positions,
              body_figure().scene().meshes[0].primitives[0].positions);
}

TEST_F(Export, AVrmStandsInATPoseWithEachBoneUnderItsParentAndAGlbAsItWas) {
    cast.put("body.glb", body_figure(0.3F).glb());
    cast.put("loose.dh-avatar",
             R"({"inherits": "body.dh-avatar", "children": [{"path": "LeftUpperLeg", "parent": "Armature"}]})");
    const auto find = [](const cook::Scene& scene, std::string_view name) {
        return std::ranges::find(scene.nodes, name, &asset::ModelNode::name) - scene.nodes.begin();
    };
    const cook::Scene vrm = exported("loose.dh-avatar", "out.vrm").scene;
    EXPECT_NEAR(cook::rest_pose(vrm)[find(vrm, "RightHand")][3].y, 1.4, 1e-4);
    EXPECT_EQ(vrm.nodes[find(vrm, "LeftUpperLeg")].parent, find(vrm, "Hips"));
    const cook::Scene glb = exported("loose.dh-avatar", "out.glb").scene;
    EXPECT_NEAR(cook::rest_pose(glb)[find(glb, "RightHand")][3].y, 0.8, 1e-4);
}

TEST_F(Export, WhatCannotBeWrittenIsRefusedAndLeavesNoFile) {
    cast.dh_json({"build"});
    for (const auto& [file, code] : {std::pair("hat.vrm", "notHumanoid"), {"hat.fbx", "unknownFormat"}}) {
        const Outcome outcome = cast.dh({"export", "dev.test.cast:hat.glb", "-o", out / file});
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err, HasSubstr(code));
        EXPECT_FALSE(path_exists(out / file));
    }
}

TEST_F(Export, ReceivedContentThatMayNotBePassedOnIsRefusedByAnyRoute) {
    cast.put("body.dh-avatar", R"({"model": "body.glb", "rig": "body.dh-rig", "license": {"redistribute": false}})");
    EXPECT_FALSE(exported("dressed.dh-avatar", "own.vrm")
                     .json["extensions"]["VRMC_vrm"]["meta"]["allowRedistribution"]
                     .boolean(true));

    const fs::path received = cast.root() / ".dh/received/dev.test.cast.pallet";
    fs::create_directories(received.parent_path());
    fs::rename(cast.root() / "Pallets/dev.test.cast.pallet", received);
    for (const std::string path : {"body.dh-avatar", "dressed.dh-avatar", "body.glb"}) {
        const Outcome outcome = cast.dh({"export", "dev.test.cast:" + path, "-o", out / "theirs.glb"});
        EXPECT_EQ(outcome.status, 1) << path;
        EXPECT_THAT(outcome.err, HasSubstr("notRedistributable"));
    }
    EXPECT_THAT(cast.dh({"extract", received, "-o", out / "files"}).err, HasSubstr("notRedistributable"));
    EXPECT_EQ(cast.dh({"export", "dev.test.cast:hat.glb", "-o", out / "hat.glb"}).status, 0);
}

TEST_F(Export, EveryKindOfDefinitionThatHasALicenseIsHeldToIt) {
    const fs::path received = cast.root() / ".dh/received/dev.test.cast.pallet";
    for (const std::string path : {"kept.dh-obj", "kept.dh-map"}) {
        cast.put(path, fmt::format(R"({{"{}": "hat.glb", "license": {{"redistribute": false}}}})",
                                   path.ends_with("map") ? "geometry" : "model"));
        cast.dh_json({"build"});
        fs::create_directories(received.parent_path());
        fs::rename(cast.root() / "Pallets/dev.test.cast.pallet", received);
        EXPECT_FALSE(cast.dh_json({"inspect", "dev.test.cast:" + path})["license"]["redistribute"].boolean(true))
            << path;
        for (const Outcome& outcome : {cast.dh({"export", "dev.test.cast:" + path, "-o", out / "theirs.glb"}),
                                       cast.dh({"export", "dev.test.cast:hat.glb", "-o", out / "theirs.glb"}),
                                       cast.dh({"extract", received, "-o", out / "files"})}) {
            EXPECT_THAT(outcome.err, HasSubstr("notRedistributable")) << path;
        }
        cast.put(path, "{}");
    }
}

TEST_F(Export, ARealVrmComesBackWithItsCostHumanoidAndExpressions) {
    DH_NEED_CORPUS(folder);
    const auto import_and_inspect = [&](const fs::path& model) {
        return cast.dh_json({"inspect", std::string(cast.dh_json({"import", model})["barcode"].text())});
    };
    const Json before = import_and_inspect(folder / "avatars/vrm0-godette/Godette_vrm_v4.vrm");
    cast.dh_json({"export", std::string(before["barcode"].text()), "-o", out / "again.vrm"});
    const Json after = import_and_inspect(out / "again.vrm");
    EXPECT_GT(before["cost"]["springJoints"].integer(), 0);
    EXPECT_EQ(drawn_cost(after), drawn_cost(before));
    EXPECT_EQ(after["humanoid"].compact(), before["humanoid"].compact());
    EXPECT_EQ(after["expressions"].items().size(), before["expressions"].items().size());
}

}  // namespace
}  // namespace dh::test
