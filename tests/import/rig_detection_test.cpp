#include "compiler/rig_detection.h"

#include <gmock/gmock.h>

#include "import/models.h"

namespace dh::test {
namespace {

using testing::HasSubstr;

Json rig_of(cook::Scene scene, Diagnostics& notes, const std::vector<std::string>& shapes = {}) {
    add_body(scene);
    return compiler::detect_rig(scene.nodes, scene.skins, shapes, notes);
}

Json rig_of(cook::Scene scene, const std::vector<std::string>& shapes = {}) {
    Diagnostics notes;
    return rig_of(std::move(scene), notes, shapes);
}

TEST(RigDetection, MapsTheNamesOfEveryCommonTool) {
    const std::vector<Naming> namings{
        {},
        {"mixamorig:Hips,mixamorig:Spine,mixamorig:Spine1,mixamorig:Spine2,mixamorig:Neck,mixamorig:Head",
         "mixamorig:%Shoulder,mixamorig:%Arm,mixamorig:%ForeArm,mixamorig:%Hand",
         "mixamorig:%UpLeg,mixamorig:%Leg,mixamorig:%Foot,mixamorig:%ToeBase", "Left", "Right"},
        {"DEF-spine,DEF-spine.001,DEF-spine.002,DEF-spine.003,DEF-spine.004,DEF-spine.005",
         "DEF-shoulder%,DEF-upper_arm%,DEF-forearm%,DEF-hand%", "DEF-thigh%,DEF-shin%,DEF-foot%,DEF-toe%"},
        {"pelvis,spine_01,spine_02,spine_03,neck_01,head", "clavicle%,upperarm%,lowerarm%,hand%",
         "thigh%,calf%,foot%,ball%", "_l", "_r"},
        {"Bip01 Pelvis,Bip01 Spine,Bip01 Spine1,Bip01 Neck,Bip01 Head",
         "Bip01 % Clavicle,Bip01 % UpperArm,Bip01 % Forearm,Bip01 % Hand",
         "Bip01 % Thigh,Bip01 % Calf,Bip01 % Foot,Bip01 % Toe0", "L", "R"},
        {"J_Bip_C_Hips,J_Bip_C_Spine,J_Bip_C_Chest,J_Bip_C_Neck,J_Bip_C_Head",
         "J_Bip_%_Shoulder,J_Bip_%_UpperArm,J_Bip_%_LowerArm,J_Bip_%_Hand",
         "J_Bip_%_UpperLeg,J_Bip_%_LowerLeg,J_Bip_%_Foot,J_Bip_%_ToeBase", "L", "R"},
        {"Hips,Spine,Chest,Neck,Head", "% shoulder,% arm,% elbow,% wrist", "% leg,% knee,% ankle,% toe", "Left",
         "Right"},
        {"腰,上半身,上半身2,首,頭", "%肩,%腕,%ひじ,%手首", "%足,%ひざ,%足首,%つま先", "左", "右"},
        {"n1,n2,n3,n4,n5", "n%6,n%7,n%8,n%9", "n%10,n%11,n%12,n%13", "1", "2"},
    };
    for (const Naming& naming : namings) {
        SCOPED_TRACE(naming.torso);
        const cook::Scene scene = skeleton(naming);
        Diagnostics notes;
        const Json bones = rig_of(scene, notes)["bones"];
        const std::size_t torso = split(naming.torso, ',').size();
        EXPECT_EQ(bones["Hips"].text(), scene.nodes[0].name);
        EXPECT_EQ(bones["Spine"].text(), scene.nodes[1].name);
        EXPECT_EQ(bones["Neck"].text(), scene.nodes[torso - 2].name);
        EXPECT_EQ(bones["Head"].text(), scene.nodes[torso - 1].name);
        std::size_t node = torso;
        for (const std::string side : {"Left", "Right"}) {
            for (const char* bone :
                 {"Shoulder", "UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot", "Toes"}) {
                EXPECT_EQ(bones[side + bone].text(), scene.nodes[node++].name) << side << bone;
            }
        }
        EXPECT_TRUE(notes.empty());
    }
}

TEST(RigDetection, PassesOverControlsTwistBonesAndEndMarkers) {
    cook::Scene scene = skeleton();
    add_node(scene, "IK_Hand.L", node_named(scene, "LowerArm.L"), {});
    add_node(scene, "UpperArm_Twist.L", node_named(scene, "Shoulder.L"), {});
    const std::uint32_t index = add_node(scene, "Index1.L", node_named(scene, "Hand.L"), {0.1F, 0, 0});
    add_node(scene, "Index1.L_end", index, {0.1F, 0, 0});
    const Json bones = rig_of(scene)["bones"];
    EXPECT_EQ(bones["LeftHand"].text(), "Hand.L");
    EXPECT_EQ(bones["LeftUpperArm"].text(), "UpperArm.L");
    EXPECT_EQ(bones["LeftIndexProximal"].text(), "Index1.L");
    EXPECT_TRUE(bones["LeftIndexIntermediate"].is_null());
}

TEST(RigDetection, AMissSaysWhy) {
    Diagnostics notes;
    const Json bones = rig_of(skeleton({.arm = "Shoulder%,UpperArm%"}), notes)["bones"];
    EXPECT_EQ(bones["LeftUpperArm"].text(), "UpperArm.L");
    ASSERT_EQ(notes.size(), 4);
    EXPECT_THAT(notes[0].message, HasSubstr(R"(LeftLowerArm is not mapped: no node under "UpperArm.L")"));
}

TEST(RigDetection, AnAnimalOnAllFoursIsNoHumanoid) {
    cook::Scene scene = skeleton();
    scene.nodes[1].local = {.position = {0, 0, 0.15F}, .rotation = from_euler_degrees({90, 0, 0})};
    Diagnostics notes;
    EXPECT_EQ(rig_of(scene, notes)["bones"].compact(), R"({"Head":"Head"})");
    ASSERT_EQ(notes.size(), 1);
    EXPECT_EQ(notes[0].code, "notHumanoid");
}

TEST(RigDetection, NamesARepeatedNodeByEnoughOfItsPath) {
    cook::Scene scene = skeleton();
    add_node(scene, "Head", add_node(scene, "Props", cook::none, {}), {});
    EXPECT_EQ(rig_of(scene)["bones"]["Head"].text(), "Neck/Head");
}

TEST(RigDetection, FindsBlinksAndVisemesByTheirUsualNames) {
    const auto face = [](const std::vector<std::string>& shapes) {
        const Json rig = rig_of(skeleton(), shapes);
        return rig["eyelids"]["blink"].compact() + rig["visemes"]["aa"].compact();
    };
    EXPECT_EQ(face({"eyeBlinkRight", "jawOpen", "eyeBlinkLeft"}), R"(["eyeBlinkLeft","eyeBlinkRight"]"jawOpen")");
    EXPECT_EQ(face({"jawOpen", "vrc.v_aa", "vrc.blink_left", "vrc.blink_right"}),
              R"(["vrc.blink_left","vrc.blink_right"]"vrc.v_aa")");
    EXPECT_EQ(face({"笑い", "まばたき", "あ"}), R"("まばたき""あ")");
    EXPECT_EQ(face({"Fcl_EYE_Close", "Fcl_MTH_Angry", "Fcl_MTH_A"}), R"("Fcl_EYE_Close""Fcl_MTH_A")");
    EXPECT_EQ(face({"Unblinking", "Option A"}), "nullnull");
}

TEST(RigDetection, EyeBonesGetLimitsAndShapesStandInWithoutThem) {
    const std::vector<std::string> shapes{"eyeLookOutLeft", "eyeLookInRight"};
    cook::Scene scene = skeleton();
    EXPECT_EQ(rig_of(scene, shapes)["eyeShapes"]["left"], Json::array_of(shapes));
    add_node(scene, "LEye", node_named(scene, "Head"), {0.03F, 0.05F, 0.05F});
    const Json rig = rig_of(scene, shapes);
    EXPECT_EQ(rig["bones"]["LeftEye"].text(), "LEye");
    EXPECT_LT(rig["eyeRotationLimits"]["left"][1].number(), 0);
    EXPECT_TRUE(rig["eyeShapes"].is_null());
}

}  // namespace
}  // namespace dh::test
