#include <gmock/gmock.h>

#include "import/models.h"

namespace dh::test {
namespace {

using testing::HasSubstr;

/// Imports a humanoid with a thumb, eyes and a three-joint tail. In `extensions`, "<Name>" is that node's index.
class VrmImport : public testing::Test {
protected:
    void import(std::string extensions, float facing_degrees = 0) {
        cook::Scene scene = skeleton();
        add_node(scene, "Digit2", add_node(scene, "Digit1", node_named(scene, "Hand.L"), {0.02F, 0, 0}), {0.02F, 0, 0});
        add_node(scene, "Orb.L", node_named(scene, "Head"), {0.03F, 0.05F, 0.05F});
        std::uint32_t parent = 0;
        for (const char* name : {"T1", "T2", "T3"}) parent = add_node(scene, name, parent, {0, 0, -0.2F});
        for (asset::ModelNode& node : scene.nodes)
            node.local.position = from_euler_degrees({0, facing_degrees, 0}) * node.local.position;
        add_body(scene, {"S0", "S1"});
        scene.images.push_back({"picture", flat_png(7)});
        scene.slots[0].material.set("baseColor", "#0");
        for (std::size_t open = 0; (open = extensions.find('<')) != std::string::npos;) {
            const std::size_t length = extensions.find('>') - open;
            extensions.replace(open, length + 1,
                               std::to_string(node_named(scene, extensions.substr(open + 1, length - 1))));
        }
        outcome = desk.import(desk.put_model("nova.vrm", scene, parsed(extensions)));
        ASSERT_EQ(outcome.status, 0) << outcome.out;
        avatar = parsed(file_text(desk.source("nova") / "nova.dh-avatar"));
        rig = parsed(file_text(desk.source("nova") / "rigs/humanoid.dh-rig"));
    }

    [[nodiscard]] std::string component_on(std::string_view path) const {
        for (const Json& child : avatar["children"].items()) {
            if (child["path"].text() == path) return child["components"][0].compact();
        }
        return {};
    }

    Desk desk;
    Outcome outcome;
    Json avatar;
    Json rig;
};

std::string compact(std::string_view json) {
    return parsed(json).compact();
}

TEST_F(VrmImport, Version1BecomesEditableDefinitions) {
    import(R"({"VRMC_vrm": {
        "meta": {"name": "Nova One", "authors": ["Ann"], "licenseUrl": "https://vrm.dev/licenses/1.0/", "thumbnailImage": 0,
                 "avatarPermission": "everyone", "commercialUsage": "corporation"},
        "humanoid": {"humanBones": {"hips": {"node": <Hips>}, "head": {"node": <Head>}, "leftEye": {"node": <Orb.L>},
                     "leftThumbMetacarpal": {"node": <Digit1>}, "leftThumbProximal": {"node": <Digit2>}}},
        "lookAt": {"type": "bone", "offsetFromHeadBone": [0, 0.05, 0.04], "rangeMapVerticalUp": {"outputScale": 7},
                   "rangeMapHorizontalInner": {"outputScale": 8}, "rangeMapHorizontalOuter": {"outputScale": 12}},
        "expressions": {"preset": {"sad": {}, "blink": {"morphTargetBinds": [{"node": <Body>, "index": 1, "weight": 1}]},
            "happy": {"isBinary": true, "overrideBlink": "block", "morphTargetBinds": [{"node": <Body>, "index": 0, "weight": 0.5}],
                      "materialColorBinds": [{"material": 0, "type": "color", "targetValue": [0.214041, 0, 1, 1]}]}}}},
      "VRMC_springBone": {
        "colliders": [{"node": <Hips>, "shape": {"capsule": {"offset": [0, 0, 0.1], "radius": 0.2, "tail": [0, 1, 0]}}}],
        "colliderGroups": [{"name": "body", "colliders": [0]}],
        "springs": [{"center": <Hips>, "colliderGroups": [0], "joints": [
            {"node": <T1>, "stiffness": 2, "gravityPower": 0.5}, {"node": <T2>, "stiffness": 2}, {"node": <T3>}]}]}})");

    EXPECT_EQ(avatar["name"].text(), "Nova One");
    EXPECT_EQ(avatar["license"].compact(),
              compact(R"({"name": "VRM Public License 1.0", "url": "https://vrm.dev/licenses/1.0/",
        "authors": ["Ann"], "wear": "everyone", "redistribute": false, "terms": {"commercialUsage": "corporation"}})"));
    EXPECT_EQ(file_text(desk.source("nova") / "nova.thumbnail.png"), text_of(flat_png(7)));
    EXPECT_EQ(rig["bones"]["LeftThumbProximal"].text(), "Digit1");
    EXPECT_EQ(rig["bones"]["LeftThumbIntermediate"].text(), "Digit2");
    EXPECT_EQ(rig["viewPosition"].compact(), "[0,1.65,0.04]");
    EXPECT_EQ(rig["eyelids"]["blink"].text(), "S1");
    EXPECT_EQ(rig["eyeRotationLimits"]["up"].compact(), "[-7,0,0]");
    EXPECT_EQ(rig["eyeRotationLimits"]["left"].compact(), R"({"leftEye":[0,-12,0],"rightEye":[0,-8,0]})");
    EXPECT_TRUE(avatar["expressions"]["sad"].is_null());
    EXPECT_EQ(avatar["expressions"]["happy"].compact(), compact(R"({"shapes": {"Body": {"S0": 0.5}},
        "materials": {"Skin": {"tint": [0.5, 0, 1, 1]}}, "blockBlink": true, "binary": true})"));
    EXPECT_THAT(component_on("Hips"), HasSubstr(R"("group":"body","offset":[0,0,0.1],"radius":0.2,"tail":[0,1,0])"));
    EXPECT_EQ(component_on("T1"),
              compact(R"({"$type": "dh.springBone", "stiffness": 2, "drag": 0.5, "gravity": [0, -0.5, 0],
        "radius": 0, "colliders": ["body"], "center": "Hips",
        "joints": [{"path": "T1"}, {"path": "T2", "gravity": [0, 0, 0]}, {"path": "T3"}]})"));
}

TEST_F(VrmImport, Version0IsTurnedWithItsVectors) {
    import(R"({"VRM": {
        "meta": {"author": "Ann", "licenseName": "CC_BY_NC", "allowedUserName": "OnlyAuthor", "texture": 0},
        "humanoid": {"humanBones": [{"bone": "hips", "node": <Hips>}, {"bone": "leftThumbProximal", "node": <Digit1>}]},
        "firstPerson": {"firstPersonBone": <Head>, "firstPersonBoneOffset": {"x": 0, "y": 0.05, "z": 0.04}, "lookAtTypeName": "BlendShape"},
        "blendShapeMaster": {"blendShapeGroups": [
            {"name": "A", "presetName": "a", "binds": [{"mesh": 0, "index": 0, "weight": 80}]},
            {"name": "L", "presetName": "lookleft", "binds": [{"mesh": 0, "index": 1, "weight": 100}]},
            {"name": "Slide", "presetName": "unknown", "materialValues": [
                {"materialName": "Skin", "propertyName": "_MainTex_ST", "targetValue": [1, 0.5, 0.1, 0.2]}]}]},
        "secondaryAnimation": {
            "colliderGroups": [{"node": <Head>, "colliders": [{"offset": {"x": 0.1, "y": 0.2, "z": 0.3}, "radius": 0.1}]}],
            "boneGroups": [{"bones": [<T1>], "stiffiness": 3, "gravityPower": 2, "gravityDir": {"x": 0, "y": 0, "z": 1},
                            "center": -1, "colliderGroups": [0]}]}}})",
           180);

    const Json bounds =
        run_dh(desk.places.path(), {"inspect", "local.avatars.nova:nova.dh-avatar", "--json"}).json()["bounds"];
    EXPECT_NEAR(bounds["min"][2].number(), -0.6, 1e-3) << "the tail is behind";
    EXPECT_EQ(avatar["license"]["name"].text(), "CC-BY-NC-4.0");
    EXPECT_EQ(avatar["license"]["wear"].text(), "author");
    EXPECT_TRUE(path_exists(desk.source("nova") / "nova.thumbnail.png"));
    EXPECT_EQ(rig["bones"]["LeftThumbProximal"].text(), "Digit1");
    EXPECT_EQ(rig["viewPosition"].compact(), "[0,1.65,0.04]");
    EXPECT_EQ(rig["visemes"]["aa"].text(), "S0");
    EXPECT_EQ(rig["eyeShapes"]["left"].text(), "S1");
    EXPECT_EQ(avatar["expressions"]["aa"]["shapes"].compact(), R"({"Body":{"S0":0.8}})");
    EXPECT_EQ(avatar["expressions"]["Slide"]["materials"]["Skin"].compact(), R"({"offset":[0.1,0.3],"scale":[1,0.5]})");
    EXPECT_THAT(component_on("Head"), HasSubstr(R"("offset":[-0.1,0.2,0.3])"));
    EXPECT_THAT(component_on("T1"),
                HasSubstr(R"("stiffness":3,"drag":0.4,"gravity":[0,0,2],"radius":0,"colliders":["Head"]})"));
}

TEST_F(VrmImport, WhatPointsNowhereIsNamedAndTheRestIsWearable) {
    import(R"({"VRMC_vrm": {"meta": {"authors": 5, "thumbnailImage": 99},
        "humanoid": {"humanBones": {"hips": {"node": <Hips>}, "head": {"node": 999}, "wing": {"node": 1}}},
        "expressions": {"custom": {"odd": {"morphTargetBinds": [{"node": <Body>, "index": 7}, {"node": <Hips>, "index": 0}]}}}},
      "VRMC_springBone": {"colliders": [{"node": -3}], "colliderGroups": [{"colliders": [0, 5]}], "springs": [
        {"name": "upward", "joints": [{"node": <T2>}, {"node": <T1>}]},
        {"colliderGroups": [0, 9], "joints": [{"node": <T1>, "dragForce": 40, "stiffness": 1e30}, {"node": <T2>}]}]}})");
    for (const char* name : {"head", "wing", "odd", "upward", "collider"}) EXPECT_THAT(outcome.out, HasSubstr(name));
    EXPECT_EQ(avatar["license"]["wear"].text(), "author");
    EXPECT_THAT(component_on("T1"), HasSubstr(R"("drag":1)"));
}

TEST_F(VrmImport, WhatIsKeptOnlyRoughlyIsNamed) {
    const auto remark_on = [&](std::string_view members) {
        import(fmt::format(
            R"({{"VRMC_vrm": {{"humanoid": {{"humanBones": {{"hips": {{"node": <Hips>}}, "leftEye": {{"node": <Orb.L>}}}}}}, {}}}}})",
            members));
        return message_of(outcome, "approximated");
    };
    EXPECT_EQ(remark_on(R"("lookAt": {"rangeMapVerticalUp": {"inputMaxValue": 90, "outputScale": 7}})"), "");
    EXPECT_THAT(remark_on(R"("lookAt": {"rangeMapVerticalUp": {"inputMaxValue": 30}})"), HasSubstr("gaze"));
    EXPECT_THAT(remark_on(R"("expressions": {"custom": {"grin": {"overrideMouth": "blend"}}})"), HasSubstr("grin"));
    EXPECT_THAT(
        remark_on(
            R"("expressions": {"preset": {"blink": {"morphTargetBinds": [{"node": <Body>, "index": 0, "weight": 0.7}]}}})"),
        HasSubstr("blink"));
    import(R"({"VRM": {"materialProperties": [{"shader": "VRM/MToon", "floatProperties": {"_UvAnimScrollX": 1}}]}})");
    EXPECT_THAT(message_of(outcome, "approximated"), HasSubstr("Skin"));
}

TEST(VrmConstraints, KeepTheirKindSourceAxisAndWeight) {
    const Desk desk;
    cook::Scene scene = skeleton();
    const std::uint32_t sleeve = add_node(scene, "Sleeve", node_named(scene, "Shoulder.L"), {});
    add_body(scene);
    put_file(desk.downloads / "nova.vrm", must(cook::write_glb(scene, [&](Json& json) {
                 json.edit("extensions").set("VRMC_vrm", Json::object());
                 json.edit("nodes").edit_items()[sleeve].set("extensions", parsed(R"({"VRMC_node_constraint":
                     {"constraint": {"aim": {"source": 4, "aimAxis": "NegativeY", "weight": 0.5}}}})"));
             })));
    ASSERT_EQ(desk.import(desk.downloads / "nova.vrm").status, 0);
    EXPECT_EQ(parsed(file_text(desk.source("nova") / "nova.dh-avatar"))["children"].compact(),
              compact(R"([{"path": "Sleeve",
        "components": [{"$type": "dh.constraint", "kind": "aim", "from": "Head", "axis": "-y", "weight": 0.5}]}])"));
}

}  // namespace
}  // namespace dh::test
