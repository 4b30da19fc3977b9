#include "asset/cost.h"
#include "asset/findings.h"
#include "object/stage.h"

namespace dh::test {
namespace {

using asset::none;
using asset::Object;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::UnorderedElementsAre;

constexpr std::string_view hat_on_head =
    R"({"path": "Hat", "source": "t.t:hat.glb", "parent": "Head", "position": [0, 0.2, 0], "scale": 2})";

std::string material_of(const Object& object, std::string_view drawable) {
    return object.material_sources[drawable_named(object, drawable).materials[0]].file.path;
}

/// The text of "dressed.dh-avatar" from where a problem points.
std::string_view text_at(const Stage& stage, const Diagnostic& problem) {
    return text_of(stage.entries.at("dressed.dh-avatar")).substr(problem.origin.offset);
}

TEST(Assembly, AModelLoadsWithItsRigAndBounds) {
    Stage stage;
    const Object object = must(stage.load("body.dh-avatar"));
    EXPECT_THAT(stage.problems, IsEmpty());
    EXPECT_EQ(object.bone(asset::Bone::head), node_named(object, "Head"));
    EXPECT_THAT(asset::slot_names(object), UnorderedElementsAre("Skin", "Lens"));
    EXPECT_THAT(asset::shape_names(object), ElementsAre("Blink", "Belly"));
    EXPECT_TRUE(is_near(asset::measure_bounds(object).min, {0, 0, 0}));
    EXPECT_TRUE(is_near(asset::measure_bounds(object).max, {0.6F, 1.6F, 0.1F}));
}

TEST(Assembly, ANodeIsNamedByPathTailOrStandardBone) {
    Stage stage;
    stage.define("body.dh-rig", R"({"bones": {"Neck": "Chest"}, "customBones": {"Wag": "Tail2"}})");
    for (const auto& [name, node] :
         {std::pair("Armature/Hips/Spine", "Spine"), {"Hips/Tail1", "Tail1"}, {"Neck", "Chest"}, {"Wag", "Tail2"}}) {
        const Object object = stage.dress(fmt::format(R"("children": [{{"path": "{}", "scale": 3}}])", name));
        EXPECT_EQ(object.nodes[node_named(object, node)].local.scale, Vec3(3)) << name;
    }
}

TEST(Assembly, AnUnknownNameIsAnErrorAtItsPlaceWithTheNearest) {
    Stage stage;
    const Object object = stage.dress(R"("children": [{"path": "Tial1"}, {"path": "Body", "components": [
        {"$type": "dh.renderer", "materials": {"Skim": "t.t:a.dh-mat"}, "shapes": {"Bely": 1}}]}])");
    ASSERT_THAT(stage.codes(), ElementsAre("unknownNode", "unknownSlot", "unknownShape"));
    const std::array<std::pair<const char*, const char*>, 3> slips{
        {{"\"Tial1", "Tail1"}, {"\"Skim", "Skin"}, {"\"Bely", "Belly"}}};
    for (std::size_t index = 0; index < slips.size(); ++index) {
        EXPECT_EQ(stage.problems[index].severity, Severity::error);
        EXPECT_TRUE(text_at(stage, stage.problems[index]).starts_with(slips[index].first));
        EXPECT_THAT(stage.problems[index].remedy, HasSubstr(slips[index].second));
    }
    EXPECT_EQ(object.drawables.size(), 2);
}

TEST(Assembly, AnAmbiguousTailNamesItsRivals) {
    Stage stage;
    stage.dress(R"("children": [{"path": "A", "source": "t.t:hat.glb"}, {"path": "B", "source": "t.t:hat.glb"},
                                {"path": "Brim", "enabled": false}, {"path": "B/Brim", "enabled": false}])");
    ASSERT_THAT(stage.codes(), ElementsAre("ambiguousNode"));
    EXPECT_THAT(stage.problems[0].remedy, HasSubstr("A/Brim"));
}

TEST(Assembly, AddingAnObjectLeavesTheOwnersNamesUnambiguous) {
    Stage stage;
    const Object object =
        stage.dress(R"("children": [{"path": "Twin", "source": "t.t:body.glb"}, {"path": "Tail1", "scale": 2}])");
    EXPECT_THAT(stage.problems, IsEmpty());
    EXPECT_EQ(object.nodes[node_named(object, "Tail1")].local.scale, Vec3(2));
    EXPECT_THAT(stage.reads, ElementsAre("body.glb.dh-mesh"));
    EXPECT_EQ(asset::measure_cost(object, {}).triangles, 10);
}

TEST(Assembly, TwoSpellingsOfOneNodeApplyInOrderAndNullsRemove) {
    Stage stage;
    const Object object = stage.dress(R"("children": [
        {"path": "Tail1", "components": [{"$type": "dh.springBone", "stiffness": 3, "drag": 0.1}]},
        {"path": "Hips/Tail1", "components": [{"$type": "dh.springBone", "stiffness": null, "radius": 0.25}]}])");
    ASSERT_EQ(object.springs.size(), 1);
    EXPECT_EQ(object.springs[0].joints[0].stiffness, 1);
    EXPECT_EQ(object.springs[0].joints[0].drag, 0.1F);
    EXPECT_EQ(object.springs[0].joints[0].radius, 0.25F);
}

TEST(Assembly, AnAddedRecordIsPlacedInItsParentsSpace) {
    Stage stage;
    const Object object = stage.dress(fmt::format(R"("children": [{}])", hat_on_head));
    EXPECT_EQ(object.nodes[node_named(object, "Hat")].parent, node_named(object, "Head"));
    EXPECT_TRUE(is_near(bounds_of(object, "Brim").max, {0.2F, 1.9F, 0}));
}

TEST(Assembly, AMeshCalledHeadDoesNotTakeTheHeadsHat) {
    Stage stage;
    stage.add_model("body.glb", Figure().bone("skull", "", {0, 1.5F, 0}).skinned("Head", "Skin", {"skull"}));
    stage.define("body.dh-rig", R"({"bones": {"Head": "skull"}})");
    EXPECT_TRUE(
        is_near(position_of(stage.dress(fmt::format(R"("children": [{}])", hat_on_head)), "Hat"), {0, 1.7F, 0}));
}

TEST(Assembly, AReparentedNodeStaysWhereItStandsAndParentsStillComeFirst) {
    Stage stage;
    const Object object =
        stage.dress(R"("children": [{"path": "Head", "parent": "Tail3"}, {"path": "Hips", "parent": "Head"}])");
    EXPECT_THAT(stage.codes(), ElementsAre("parentCycle"));
    EXPECT_EQ(object.nodes[node_named(object, "Head")].parent, node_named(object, "Tail3"));
    EXPECT_TRUE(is_near(position_of(object, "Glasses"), {0, 1.5F, 0.1F}));
    for (std::uint32_t node = 0; node < object.nodes.size(); ++node) {
        EXPECT_TRUE(object.nodes[node].parent == none || object.nodes[node].parent < node);
    }
}

TEST(Assembly, RemovalTakesAllBelowButKeepsTheBonesThatASkinNeeds) {
    Stage stage;
    const Object object =
        stage.dress(R"("children": [{"path": "Head", "remove": true}, {"path": "Tail1", "remove": true}])");
    EXPECT_THROW(std::ignore = node_named(object, "Glasses"), std::runtime_error);
    EXPECT_THROW(std::ignore = node_named(object, "Tail3"), std::runtime_error);
    EXPECT_EQ(object.bone(asset::Bone::head), none);
    EXPECT_TRUE(is_near(asset::measure_bounds(object).max, {0.6F, 1.6F, 0}));
}

TEST(Assembly, AChildRemovesWhatItsParentAddedAndTogglesWithoutReadingIt) {
    Stage stage;
    stage.dress(
        fmt::format(R"("children": [{}], "toggles": {{"hat": {{"default": true, "show": ["Hat"]}}}})", hat_on_head));
    stage.define("bare.dh-avatar",
                 R"({"inherits": "t.t:dressed.dh-avatar", "children": [{"path": "Hat", "remove": true}]})");
    EXPECT_EQ(must(stage.load("bare.dh-avatar")).drawables.size(), 2);
    EXPECT_THAT(stage.problems, IsEmpty());
    EXPECT_THAT(stage.reads, ElementsAre("body.glb.dh-mesh"));
}

TEST(Assembly, TheNearestRendererWinsAndOnlyDrawnTexturesAreRead) {
    Stage stage;
    for (const std::string name : {"far", "near", "hidden"}) {
        stage.add_texture(name + ".png");
        stage.define(name + ".dh-mat",
                     fmt::format(R"({{"baseColor": "t.t:{0}.png", "emissive": "t.t:{0}.png"}})", name));
    }
    const Object object = stage.dress(R"(
        "components": [{"$type": "dh.renderer", "materials": {"Skin": "t.t:far.dh-mat", "Felt": "t.t:near.dh-mat", "Lens": "t.t:hidden.dh-mat"}}],
        "children": [{"path": "Hat", "source": "t.t:hat.glb"}, {"path": "Glasses", "enabled": false},
                     {"path": "Body", "components": [{"$type": "dh.renderer", "materials": {"Skin": "t.t:near.dh-mat"}, "shapes": {"Belly": 1}}]}])");
    EXPECT_THAT(stage.problems, IsEmpty());
    EXPECT_EQ(material_of(object, "Body"), "near.dh-mat");
    EXPECT_EQ(material_of(object, "Brim"), "near.dh-mat");
    EXPECT_THAT(stage.reads, UnorderedElementsAre("body.glb.dh-mesh", "hat.glb.dh-mesh", "near.png.color.dh-mips"));
    EXPECT_NEAR(asset::measure_bounds(object).max.y, 1.65F, 1e-3F);
}

TEST(Assembly, ATextureReadBesideItsModelIsReadOnceAndAnOverriddenOneNever) {
    Stage stage;
    for (const std::string name : {"old", "new", "lens"}) {
        stage.add_texture(name + ".png");
        stage.define(name + ".dh-mat", fmt::format(R"({{"baseColor": "t.t:{}.png"}})", name));
    }
    stage.dress(
        R"("components": [{"$type": "dh.renderer", "materials": {"Skin": "t.t:old.dh-mat", "Lens": "t.t:lens.dh-mat"}}],
        "children": [{"path": "Body", "components": [{"$type": "dh.renderer", "materials": {"Skin": "t.t:new.dh-mat"}}]}])");
    EXPECT_THAT(stage.reads,
                UnorderedElementsAre("body.glb.dh-mesh", "lens.png.color.dh-mips", "new.png.color.dh-mips"));
}

TEST(Assembly, WhatAMissingPalletHoldsIsAWarningAndTheRestLoads) {
    Stage stage;
    const Object object = stage.dress(R"(
        "components": [{"$type": "dh.renderer", "materials": {"Skin": "gone.away:skin.dh-mat"}}],
        "children": [{"path": "Hat", "source": "gone.away:hat.dh-obj"}, {"path": "Hat/Brim", "enabled": false}])");
    EXPECT_THAT(stage.codes(), Contains("missingPallet").Times(2));
    EXPECT_FALSE(has_errors(stage.problems));
    EXPECT_EQ(material_of(object, "Body"), "body.glb");

    stage.define("empty.dh-obj", R"({"model": "gone.away:body.glb"})");
    EXPECT_EQ(code_of(stage.load("empty.dh-obj")), "missingPallet");
}

TEST(Assembly, AMapsMaterialsCoverItsGeometryAndNotItsObjects) {
    Stage stage;
    stage.define("stone.dh-mat", "{}");
    stage.define("yard.dh-map", R"({"geometry": "t.t:hat.glb", "materials": {"Felt": "t.t:stone.dh-mat"}, "entities": [
        {"type": "spawnPoint"}, {"type": "object", "source": "t.t:hat.glb", "position": [5, 0, 0], "rotation": [0, 90, 0]}]})");
    const Object map = must(stage.load("yard.dh-map"));
    ASSERT_EQ(map.drawables.size(), 2);
    EXPECT_EQ(map.material_sources[map.drawables[0].materials[0]].file.path, "stone.dh-mat");
    EXPECT_EQ(map.material_sources[map.drawables[1].materials[0]].file.path, "hat.glb");
    EXPECT_TRUE(is_near(asset::measure_bounds(map).max, {5, 0.1F, 0}));
    EXPECT_TRUE(is_near(asset::measure_bounds(map).min, {0, 0, -0.1F}));
}

TEST(Controls, TogglesStartAtTheirDefaults) {
    Stage stage;
    const Object object =
        stage.dress(R"("children": [{"path": "Hat", "source": "t.t:hat.glb", "enabled": false}], "toggles": {
        "hat": {"default": true, "show": ["Hat"], "shapes": {"Body": {"Belly": 0.5}}}, "glasses": {"show": ["Glasses"]}})");
    EXPECT_TRUE(drawable_named(object, "Brim").visible);
    EXPECT_FALSE(drawable_named(object, "Glasses").visible);
    EXPECT_THAT(drawable_named(object, "Body").shape_weights, ElementsAre(0, 0.5F));
    EXPECT_EQ(object.toggles[0].shapes[0].off, 0);
}

TEST(Controls, AShapeThatARigOrExpressionMissesIsOnlyAWarning) {
    Stage stage;
    stage.define("body.dh-rig", R"({"eyelids": {"blink": "Blinc"}, "visemes": {"aa": "Belly"}})");
    const Object object = stage.dress(R"("expressions": {"sad": {"shapes": {"Body": {"Frown": 1, "Blink": 0.5}},
                                         "materials": {"Skin": {"tint": [1, 0, 0, 1]}}, "blockBlink": true}})");
    EXPECT_THAT(stage.codes(), ElementsAre("unknownShape", "unknownShape"));
    EXPECT_FALSE(has_errors(stage.problems));
    EXPECT_THAT(object.rig.blink, IsEmpty());
    EXPECT_EQ(object.rig.visemes.at(0).shapes.at(0).shape, 1);
    EXPECT_EQ(object.expressions.at(0).shapes.at(0).weight, 0.5F);
    EXPECT_EQ(object.material_sources[object.expressions[0].materials.at(0).material].slot, "Skin");
}

TEST(Controls, ADetectedRigIsUsedOnlyWithoutOneAndItsMissesAreNoProblem) {
    Stage stage;
    const std::string_view detected =
        R"("detectedRig": {"bones": {"Head": "Chest", "Jaw": "Gone"}, "eyelids": {"blink": "Gone"}})";
    const Object authored = stage.dress(detected);
    EXPECT_EQ(authored.bone(asset::Bone::head), node_named(authored, "Head"));
    const Object guessed = stage.dress(fmt::format(R"("rig": null, {})", detected));
    EXPECT_EQ(guessed.bone(asset::Bone::head), node_named(guessed, "Chest"));
    EXPECT_THAT(stage.problems, IsEmpty());
}

TEST(Controls, EyeLimitsLeaveUnitysFrame) {
    Stage stage;
    stage.define(
        "body.dh-rig",
        R"({"eyeRotationLimits": {"up": [-20, 0, 0], "right": {"leftEye": [0, 90, 0], "rightEye": [0, 0, 0]}}})");
    const asset::Rig rig = must(stage.load("body.dh-avatar")).rig;
    const Vec3 ahead(0, 0, 1);
    EXPECT_GT(((*rig.eye_limits[std::size_t(asset::Gaze::up)])[1] * ahead).y, 0.3F);
    EXPECT_TRUE(is_near((*rig.eye_limits[std::size_t(asset::Gaze::right)])[0] * ahead, {-1, 0, 0}));
}

TEST(Springs, ASpringTakesAllBelowButNotWhatIsAddedThere) {
    Stage stage;
    const Object object = stage.dress(R"("children": [
        {"path": "Bow", "source": "t.t:hat.glb", "parent": "Tail3"},
        {"path": "Hips", "components": [{"$type": "dh.springCollider", "group": ["body"], "radius": 0.1, "tail": [0, 1, 0]}]},
        {"path": "Tail1", "components": [{"$type": "dh.springBone", "colliders": ["body"], "center": "Hips"}]}])");
    ASSERT_EQ(object.springs.size(), 1);
    const asset::SpringChain& chain = object.springs[0];
    ASSERT_EQ(chain.joints.size(), 3);
    EXPECT_TRUE(is_near(chain.joints[0].tail, {0, 0, -0.2F}));
    EXPECT_TRUE(is_near(chain.joints[2].tail, {0, 0, -0.07F}));
    EXPECT_EQ(chain.center, node_named(object, "Hips"));
    EXPECT_EQ(asset::measure_cost(object, {}).collision_checks, 3);
}

TEST(Springs, ListedJointsKeepTheirOwnValuesAndTheLastIsOnlyTheTip) {
    Stage stage;
    const Object object =
        stage.dress(R"("children": [{"path": "Tail1", "components": [{"$type": "dh.springBone", "drag": 0.25,
        "joints": [{"path": "Tail1", "stiffness": 4}, {"path": "Tail3"}, {"path": "Head"}]}]}])");
    EXPECT_THAT(stage.codes(), ElementsAre("brokenSpring"));
    ASSERT_EQ(object.springs.at(0).joints.size(), 1);
    EXPECT_EQ(object.springs[0].joints[0].stiffness, 4);
    EXPECT_EQ(object.springs[0].joints[0].drag, 0.25F);
    EXPECT_TRUE(is_near(object.springs[0].joints[0].tail, {0, 0, -0.4F}));
    EXPECT_EQ(object.springs[0].tip, node_named(object, "Tail3"));
}

TEST(Constraints, ComeAfterThoseTheyFollowAndALoopIsAnError) {
    Stage stage;
    const auto constrained = [&](std::string_view last_from) {
        return stage.dress(fmt::format(R"("children": [
            {{"path": "Tail1", "components": [{{"$type": "dh.constraint", "kind": "aim", "axis": "-z", "from": "Tail2"}}]}},
            {{"path": "Tail2", "components": [{{"$type": "dh.constraint", "kind": "roll", "from": "{}"}}]}}])",
                                       last_from));
    };
    const Object object = constrained("Head");
    ASSERT_EQ(object.constraints.size(), 2);
    EXPECT_EQ(object.constraints[0].node, node_named(object, "Tail2"));
    EXPECT_EQ(object.constraints[1].axis, Vec3(0, 0, -1));
    EXPECT_EQ(constrained("Tail1").constraints.size(), 1);
    EXPECT_THAT(stage.codes(), ElementsAre("constraintCycle"));
}

TEST(License, AChildCannotLoosenItsParentsNorWhatItAdds) {
    Stage stage;
    stage.define("body.dh-avatar", R"({"model": "t.t:body.glb", "license": {"wear": "author", "authors": ["A"]}})");
    stage.define("hat.dh-obj",
                 R"({"model": "t.t:hat.glb", "license": {"redistribute": false, "authors": ["A", "B"]}})");
    const asset::License license =
        stage
            .dress(R"("license": {"name": "CC0-1.0", "wear": "everyone", "redistribute": true},
                                                  "children": [{"path": "Hat", "source": "t.t:hat.dh-obj"}])")
            .license;
    EXPECT_TRUE(license.author_only);
    EXPECT_FALSE(license.redistribute());
    EXPECT_THAT(license.authors, ElementsAre("A", "B"));
    EXPECT_TRUE(stage.dress(R"("license": null)").license.author_only);
}

TEST(EyeHeight, ComesFromTheBestThatTheAvatarHas) {
    Stage stage;
    const auto with_rig = [&](std::string_view rig) {
        stage.define("body.dh-rig", rig);
        return must(stage.load("body.dh-avatar")).eye_height;
    };
    EXPECT_NEAR(with_rig(R"({"viewPosition": [0, 1.2, 0], "bones": {"LeftEye": "Chest"}})"), 1.2, 1e-3);
    EXPECT_NEAR(with_rig(R"({"bones": {"LeftEye": "Chest"}, "eyelids": {"blink": "Blink"}})"), 1.3, 1e-3);
    EXPECT_NEAR(with_rig(R"({"bones": {"Head": "Head"}, "eyelids": {"blink": "Blink"}})"), 1.5333, 1e-3);
    EXPECT_NEAR(with_rig(R"({"bones": {"Head": "Head"}})"), 1.55, 1e-3);
    EXPECT_NEAR(with_rig(R"({"viewPosition": [0, -1, 0]})"), 1.6 * 0.93, 1e-3);
    EXPECT_EQ(stage.dress(R"("eyeHeight": 2, "measuredEyeHeight": 3)").eye_height, 2);
}

TEST(EyeHeight, CountsASkullSkinnedBelowTheHeadButNotHairThatSwings) {
    Stage stage;
    Figure figure;
    figure.bone("Head", "", {0, 1.5F, 0}).bone("Skull", "Head", {0, 1.7F, 0}).bone("Braid", "Head", {0, 1, 0});
    stage.add_model("body.glb", figure.skinned("Body", "Skin", {"Head", "Skull", "Braid"}));
    stage.define("body.dh-rig", R"({"bones": {"Head": "Head"}})");
    const Object object = stage.dress(R"("children": [{"path": "Braid", "components": [{"$type": "dh.springBone"}]}])");
    EXPECT_NEAR(object.eye_height, 1.65, 1e-3);
}

TEST(StandIn, JoinsEveryModelWhereItsRecordPutsItWithoutReadingOne) {
    Stage stage;
    const std::string children =
        fmt::format(R"("children": [{}, {{"path": "Sign", "source": "t.t:hat.glb", "position": [-3, 0, 0]}},
        {{"path": "Off", "source": "t.t:hat.glb", "position": [9, 9, 9], "enabled": false}}])",
                    hat_on_head);
    const Json placements = asset::measured_placements(stage.dress(children));
    const Bounds real = asset::measure_bounds(
        stage.dress(fmt::format(R"({}, "measuredPlacements": {})", children, placements.compact())));
    stage.reads.clear();
    const asset::StandIn stand_in = must(asset::load_stand_in(stage, {"t.t", "dressed.dh-avatar"}, stage.problems));
    EXPECT_TRUE(is_near(stand_in.bounds.min, real.min));
    EXPECT_TRUE(is_near(stand_in.bounds.max, real.max));
    EXPECT_EQ(stand_in.indices.size(), 3 * 7);
    EXPECT_THAT(stage.reads, ElementsAre("body.glb.dh-proxy", "hat.glb.dh-proxy"));
    EXPECT_TRUE(is_near(must(asset::read_model_bounds(stage, {"t.t", "hat.glb"})).max, {0.1F, 0.1F, 0}));
}

TEST(StandIn, OneThatDoesNotParseIsAWarningAndIsLeftOut) {
    Stage stage;
    stage.dress(fmt::format(R"("children": [{}])", hat_on_head));
    stage.entries["hat.glb.dh-proxy"].resize(20);
    EXPECT_EQ(must(asset::load_stand_in(stage, {"t.t", "dressed.dh-avatar"}, stage.problems)).indices.size(), 3 * 5);
    ASSERT_EQ(stage.problems.size(), 1);
    EXPECT_EQ(stage.problems[0].severity, Severity::warning);
}

TEST(EntriesToDraw, NamesTheModelsAndThenTheirTextures) {
    Stage stage;
    stage.add_texture("skin.png");
    stage.define("skin.dh-mat", R"({"baseColor": "t.t:skin.png"})");
    stage.dress(R"("components": [{"$type": "dh.renderer", "materials": {"Skin": "t.t:skin.dh-mat"}}])");
    const pallet::Barcode avatar{"t.t", "dressed.dh-avatar"};
    stage.absent = {"body.glb.dh-mesh", "skin.png.color.dh-mips"};
    EXPECT_EQ(must(asset::entries_to_draw(stage, avatar)).size(), 1);
    stage.absent.erase("body.glb.dh-mesh");
    EXPECT_THAT(must(asset::entries_to_draw(stage, avatar)),
                Contains(pallet::Barcode{"t.t", "skin.png.color.dh-mips"}));
    EXPECT_EQ(code_of(stage.load(avatar.path)), "notHereYet");
    EXPECT_EQ(code_of(stage.load(avatar.path, {.textures = false})), "");
}

TEST(Rank, IsTheWorstMeasureAndALimitItselfIsWithinIt) {
    EXPECT_EQ(asset::rank_of({.triangles = 32'000}, {}), asset::Rank::excellent);
    EXPECT_EQ(asset::rank_of({.triangles = 70'000}, {}), asset::Rank::good);
    EXPECT_EQ(asset::rank_of({.triangles = 70'001}, {}), asset::Rank::very_poor);
    EXPECT_EQ(asset::rank_of({.triangles = 40'000, .bones = 300}, {}), asset::Rank::poor);
    EXPECT_EQ(asset::rank_of({}, {Vec3(0), Vec3(1, 5, 1)}), asset::Rank::medium);
}

TEST(Findings, EachFaultHasItsCodeAndARemedy) {
    Stage stage;
    const auto codes = [&](const Object& object, const asset::Cost& cost = {}) {
        stage.problems = asset::list_findings(object, cost, asset::measure_bounds(object));
        for (const Diagnostic& finding : stage.problems) EXPECT_THAT(finding.remedy, Not(IsEmpty()));
        return stage.codes();
    };
    Object object = must(stage.load("body.dh-avatar"));
    EXPECT_THAT(codes(object), ElementsAre("noGaze"));
    EXPECT_THAT(codes(object, {.stored_bytes = 257 * mib}), Contains("overUploadCap"));
    object.texture_uses.emplace_back();
    object.textures.push_back(std::make_shared<asset::Texture>(asset::Texture{.levels = {{4096, 16}}}));
    EXPECT_THAT(codes(object), Contains("oversizedTexture"));
    EXPECT_THAT(codes(stage.dress(R"("rig": null, "children": [{"path": "Armature", "scale": 100}])")),
                ElementsAre("unmappedBones", "noBlink", "noGaze", "oddHeight"));
}

}  // namespace
}  // namespace dh::test
