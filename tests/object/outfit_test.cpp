#include "asset/assembly/bone_names.h"
#include "asset/cost.h"
#include "object/stage.h"

namespace dh::test {
namespace {

using asset::none;
using asset::Object;
using testing::ElementsAre;
using testing::HasSubstr;

/// The body in a linked garment, with more members for the link, and more records.
Object wear(Stage& stage, std::string_view source, std::string_view link = "", std::string_view records = "") {
    return stage.dress(fmt::format(
        R"("children": [{{"path": "Jacket", "source": "t.t:{}", "components": [{{"$type": "dh.armatureLink", {}}}]}}, {}])",
        source, link, records));
}

std::vector<std::string> joints_of(const Object& object, std::string_view drawable) {
    std::vector<std::string> names;
    for (const std::uint32_t joint : drawable_named(object, drawable).skin.joints)
        names.push_back(object.nodes[joint].name);
    return names;
}

std::vector<std::uint32_t> matches(const std::vector<std::string_view>& garment,
                                   const std::vector<std::string_view>& wearer) {
    return asset::assembly::match_bone_names(garment, "Jacket", wearer, std::vector<bool>(wearer.size()));
}

TEST(BoneNames, MatchWhateverTheToolsHabits) {
    EXPECT_THAT(matches({"mixamorig:LeftArm", "arm.R", "Spine01"}, {"R_Arm", "spine_1", "LArm"}), ElementsAre(2, 0, 1));
    EXPECT_THAT(matches({"DEF-hips", "DEF-arm.L"}, {"J_Bip_L_Arm", "J_Bip_Hips"}), ElementsAre(1, 0));
    EXPECT_THAT(matches({"Hips_Jacket", "a", "b", "c", "d"}, {"Hips"}), ElementsAre(0, none, none, none, none));
    EXPECT_THAT(matches({"spine.001", "Hips.001"}, {"spine", "spine.001", "Hips"}), ElementsAre(1, 2));
}

TEST(BoneNames, KeepApartWhatDiffers) {
    EXPECT_THAT(matches({"Arm.L", "Hair1_11", "Head_Ribbon", "___"}, {"Arm.R", "Hair11_1", "Head", "-"}),
                testing::Each(none));
    EXPECT_THAT(matches({"Hips", "hips"}, {"Hips"}), ElementsAre(0, none));
}

TEST(Outfit, BonesWithASuffixMidNameAndOtherAxesJoinTheWearersAndNothingMoves) {
    Stage stage;
    const Bounds alone = asset::measure_bounds(must(stage.load("coat.glb")));
    const Object object = wear(stage, "coat.glb");
    EXPECT_THAT(joints_of(object, "Cloth"), ElementsAre("Hem_Coat", "LeftLowerArm", "Hips"));
    EXPECT_TRUE(is_near(bounds_of(object, "Cloth").min, alone.min));
    EXPECT_TRUE(is_near(bounds_of(object, "Cloth").max, alone.max));
    EXPECT_EQ(asset::measure_cost(object, {}).bones, 5);
    EXPECT_THROW(std::ignore = node_named(object, "chest_Coat"), std::runtime_error);
}

TEST(Outfit, TheRestAreListedAndRideTheirNearestMatchedParent) {
    Stage stage;
    const Object object = wear(stage, "coat.glb", "", R"({"path": "Hips", "position": [0, 2, 0], "scale": 2})");
    ASSERT_THAT(stage.codes(), ElementsAre("unlinkedBones"));
    EXPECT_THAT(stage.problems[0].message, HasSubstr("Hem_Coat"));
    EXPECT_EQ(object.nodes[node_named(object, "Hem_Coat")].parent, node_named(object, "Hips"));
    EXPECT_TRUE(is_near(position_of(object, "Hem_Coat"), {0, 1.4F, 0.4F}));
    EXPECT_TRUE(is_near(bounds_of(object, "Cloth").max, {1.2F, 3, 0.4F}));
}

TEST(Outfit, RolesComeBeforeNamesAndAnUpperChestThatTheWearerLacksRidesTheChest) {
    Stage stage;
    stage.add_model("vest.glb", Figure()
                                    .bone("Head", "", {0, 1, 0})
                                    .bone("b", "Head", {0, 1.3F, 0})
                                    .bone("c", "b", {0, 1.4F, 0})
                                    .skinned("Cloth", "Wool", {"Head", "b", "c"}));
    const std::string_view roles = R"({"Hips": "Head", "Chest": "b", "UpperChest": "c"})";
    stage.define("vest.dh-rig", fmt::format(R"({{"bones": {}}})", roles));
    stage.define("vest.dh-obj", R"({"model": "t.t:vest.glb", "rig": "t.t:vest.dh-rig"})");
    for (const Object& object :
         {wear(stage, "vest.dh-obj"), wear(stage, "vest.glb", fmt::format(R"("roles": {})", roles))}) {
        EXPECT_THAT(joints_of(object, "Cloth"), ElementsAre("Hips", "Chest", "c"));
        EXPECT_EQ(object.nodes[node_named(object, "c")].parent, node_named(object, "Chest"));
    }
}

TEST(Outfit, ASpineThatIsCutInOtherPlacesGivesTheGarmentNoHump) {
    Stage stage;
    Figure vest;
    vest.bone("Hips", "", {0, 1, 0}).bone("Chest", "Hips", {0, 1.1F, 0}).bone("UpperChest", "Chest", {0, 1.3F, 0});
    vest.bone("LeftUpperArm", "UpperChest", {0.2F, 1.4F, 0}).bone("RightUpperArm", "UpperChest", {-0.2F, 1.4F, 0});
    stage.add_model("vest.glb", vest.skinned("Cloth", "Wool", {"Chest", "UpperChest"}));
    const Bounds alone = asset::measure_bounds(must(stage.load("vest.glb")));
    const Object object = wear(stage, "vest.glb");
    EXPECT_THAT(joints_of(object, "Cloth"), ElementsAre("Chest", "UpperChest"));
    EXPECT_TRUE(is_near(bounds_of(object, "Cloth").min, alone.min));
    EXPECT_TRUE(is_near(bounds_of(object, "Cloth").max, alone.max));
}

TEST(Outfit, AnAuthorsPairsComeFirstAndTwoBonesMayShareATarget) {
    Stage stage;
    const Object object = wear(stage, "coat.glb", R"("bones": {"Hem_Coat": "Hips", "lower_arm_Coat.L": "Tail2"})");
    EXPECT_THAT(joints_of(object, "Cloth"), ElementsAre("Hips", "Tail2", "hips_Coat"));
}

TEST(Outfit, ASleeveMadeInATPoseFollowsAnArmThatHangs) {
    Stage stage;
    stage.add_model("body.glb", body_figure(0.3F));
    const Object object = wear(stage, "coat.glb");
    const std::vector<Vec3> vertices = asset::posed_vertices(drawable_named(object, "Cloth"), asset::rest_pose(object));
    const Vec3 down_the_arm = Vec3(0.5F, 1.1F, 0) + 0.1F * glm::normalize(Vec3(1, -1, 0));
    EXPECT_TRUE(std::ranges::any_of(vertices, [&](Vec3 vertex) { return bool(is_near(vertex, down_the_arm)); }));
}

TEST(Outfit, AGarmentThatFacesAwayIsTurned) {
    Stage stage;
    const Object object = wear(stage, "coat.glb", "", R"({"path": "hips_Coat", "rotation": [30, 270, 10]})");
    EXPECT_TRUE(is_near(position_of(object, "Hem_Coat"), {0, 0.7F, 0.2F}));
}

TEST(Outfit, AGarmentFollowsTheWearersShapesUnlessItSetsThemItself) {
    Stage stage;
    stage.define("body.dh-avatar", R"({"model": "t.t:body.glb", "rig": "t.t:body.dh-rig",
        "children": [{"path": "Body", "components": [{"$type": "dh.renderer", "shapes": {"Belly": 0.5}}]}],
        "expressions": {"full": {"shapes": {"Body": {"Belly": 1}}}}})");
    const Object object = wear(stage, "coat.glb");
    EXPECT_THAT(drawable_named(object, "Cloth").shape_weights, ElementsAre(0.5F));
    EXPECT_EQ(object.expressions.at(0).shapes.size(), 2);
    const Object own = wear(stage, "coat.glb", "",
                            R"({"path": "Cloth", "components": [{"$type": "dh.renderer", "shapes": {"Belly": 0}}]})");
    EXPECT_THAT(drawable_named(own, "Cloth").shape_weights, ElementsAre(0));
}

TEST(Outfit, AGarmentKeepsItsSpringsAndCollidersAndMayNameTheWearers) {
    Stage stage;
    stage.define("coat.dh-obj", R"({"model": "t.t:coat.glb", "children": [
        {"path": "chest_Coat", "components": [{"$type": "dh.springCollider", "group": "coat", "radius": 0.1}]},
        {"path": "Hem_Coat", "components": [{"$type": "dh.springBone", "colliders": ["coat", "legs"], "center": "hips_Coat"}]}]})");
    const Object object =
        wear(stage, "coat.dh-obj", "",
             R"({"path": "LeftUpperLeg", "components": [{"$type": "dh.springCollider", "group": "legs"}]})");
    ASSERT_EQ(object.springs.size(), 1);
    EXPECT_THAT(stage.problems, testing::IsEmpty());
    EXPECT_EQ(object.springs[0].colliders.size(), 2);
    EXPECT_EQ(object.springs[0].center, node_named(object, "Hips"));
    EXPECT_EQ(object.nodes[object.nodes[object.colliders[1].node].parent].name, "Chest");
}

TEST(Outfit, ASetOfGarmentsJoinsWhoeverWearsTheSetAndHidesAsOne) {
    Stage stage;
    stage.add_model("coat.glb", coat_figure().rigid("Button", "chest_Coat", "Brass", {0, 1.3F, 0.1F}));
    stage.define(
        "set.dh-obj",
        R"({"children": [{"path": "Top", "source": "t.t:coat.glb", "components": [{"$type": "dh.armatureLink"}]}]})");
    const Object object = stage.dress(
        R"("children": [{"path": "Set", "source": "t.t:set.dh-obj"}], "toggles": {"set": {"show": ["Set"]}})");
    EXPECT_EQ(joints_of(object, "Cloth").back(), "Hips");
    EXPECT_EQ(object.nodes[node_named(object, "Button")].parent, node_named(object, "Chest"));
    EXPECT_FALSE(drawable_named(object, "Button").visible);
    EXPECT_TRUE(drawable_named(object, "Body").visible);
}

TEST(Outfit, ALinkThatCanJoinNothingSaysSo) {
    Stage stage;
    wear(stage, "hat.glb");
    EXPECT_THAT(stage.codes(), ElementsAre("garmentNotLinked"));
    stage.dress(R"("children": [{"path": "Body", "components": [{"$type": "dh.armatureLink"}]}])");
    EXPECT_THAT(stage.codes(), ElementsAre("misplacedLink"));
}

}  // namespace
}  // namespace dh::test
