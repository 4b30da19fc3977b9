#include <random>

#include "object/stage.h"

namespace dh::test {
namespace {

using asset::none;
using asset::Object;
using testing::HasSubstr;

/// "level0.dh-obj" adds `copies` of the next level, and so on; the last level is a hat.
void define_levels(Stage& stage, int levels, int copies) {
    for (int level = 0; level < levels; ++level) {
        Json children;
        const std::string next = level + 1 == levels ? "t.t:hat.glb" : fmt::format("t.t:level{}.dh-obj", level + 1);
        for (int copy = 0; copy < copies; ++copy)
            children.push(Json::object({{"path", fmt::format("n{}", copy)}, {"source", next}}));
        stage.define(fmt::format("level{}.dh-obj", level), Json::object({{"children", children}}).compact());
    }
}

TEST(Limits, AnObjectThatAddsItselfIsRefusedWithTheWholeLoop) {
    Stage stage;
    stage.define("a.dh-obj", R"({"children": [{"path": "B", "source": "t.t:b.dh-obj"}]})");
    stage.define("b.dh-obj", R"({"children": [{"path": "A", "source": "t.t:a.dh-obj"}]})");
    const Result<Object> object = stage.load("a.dh-obj");
    ASSERT_EQ(code_of(object), "objectCycle");
    EXPECT_THAT(object.error().message, HasSubstr("t.t:a.dh-obj -> t.t:b.dh-obj -> t.t:a.dh-obj"));
}

TEST(Limits, NestingAndItsExponentialGrowthAreRefusedBeforeAnyModelIsRead) {
    Stage stage;
    define_levels(stage, 16, 1);
    EXPECT_EQ(code_of(stage.load("level0.dh-obj")), "");
    define_levels(stage, 17, 1);
    EXPECT_EQ(code_of(stage.load("level0.dh-obj")), "nestedTooDeep");
    define_levels(stage, 15, 10);
    EXPECT_EQ(code_of(stage.load("level0.dh-obj")), "tooManyNodes");
    EXPECT_THAT(stage.reads, testing::IsEmpty());
    EXPECT_FALSE(asset::load_stand_in(stage, {"t.t", "level0.dh-obj"}, stage.problems));
    EXPECT_FALSE(asset::entries_to_draw(stage, {"t.t", "level0.dh-obj"}));
}

TEST(Limits, EachRefusalGivesTheValueAndTheLimit) {
    Stage stage;
    const auto refusal = [&](const asset::LoadLimits& limits) {
        return describe(stage.load("body.dh-avatar", {limits}).error());
    };
    EXPECT_THAT(refusal({.triangles = 4}), HasSubstr("5 triangles, and the limit is 4"));
    EXPECT_THAT(refusal({.nodes = 10}), HasSubstr("22 nodes, and the limit is 10"));
    EXPECT_THAT(refusal({.shape_deltas = 5}), HasSubstr("6 moves"));
    EXPECT_THAT(refusal({.decoded_bytes = 200}), HasSubstr("the limit is 200"));
    EXPECT_THAT(stage.reads, testing::IsEmpty());
    EXPECT_EQ(code_of(stage.load("body.dh-avatar", {{.triangles = 5, .nodes = 22}})), "");
}

TEST(Limits, WorkThatMultipliesRunsOutOfSteps) {
    Stage stage;
    define_levels(stage, 1, 1000);
    Json definition = json(text_of(stage.entries["level0.dh-obj"]));
    for (int toggle = 0; toggle < 1000; ++toggle) definition.edit("toggles").edit("all").edit("hide").push("Brim");
    stage.define("level0.dh-obj", definition.compact());
    EXPECT_EQ(code_of(stage.load("level0.dh-obj", {{.steps = 500'000}})), "tooComplex");
}

TEST(Limits, NumbersThatWouldOverflowAreRefused) {
    Stage stage;
    stage.define(
        "big.dh-obj",
        R"({"model": "t.t:body.glb", "children": [{"path": "Hips", "scale": 1e30}, {"path": "Head", "scale": 1e30}]})");
    EXPECT_EQ(code_of(stage.load("big.dh-obj")), "outOfRange");
}

TEST(Limits, DamagedContentFailsTheLoadAndNamesTheEntry) {
    Stage stage;
    stage.dress(R"("children": [{"path": "Hat", "source": "t.t:hat.glb"}])");
    stage.entries["hat.glb.dh-mesh"].resize(40);
    const Result<Object> object = stage.load("dressed.dh-avatar");
    ASSERT_FALSE(object);
    EXPECT_THAT(describe(object.error()), HasSubstr("hat.glb"));
}

void expect_sound(const Object& object) {
    const std::size_t nodes = object.nodes.size();
    for (std::size_t node = 0; node < nodes; ++node)
        ASSERT_TRUE(object.nodes[node].parent == none || object.nodes[node].parent < node);
    for (const asset::Drawable& drawable : object.drawables) {
        ASSERT_LT(drawable.node, nodes);
        for (const std::uint32_t joint : drawable.skin.joints) ASSERT_LT(joint, nodes);
        for (const std::uint32_t material : drawable.materials) ASSERT_LT(material, object.materials.size());
    }
    std::set<std::uint32_t> swinging;
    for (const asset::SpringChain& chain : object.springs) {
        for (const asset::SpringJoint& joint : chain.joints)
            ASSERT_TRUE(joint.node < nodes && swinging.insert(joint.node).second);
        for (const std::uint32_t collider : chain.colliders) ASSERT_LT(object.colliders.at(collider).node, nodes);
    }
    for (const asset::Constraint& constraint : object.constraints)
        ASSERT_LT(std::max(constraint.node, constraint.from), nodes);
    for (const asset::Toggle& toggle : object.toggles) {
        for (const std::uint32_t drawable : toggle.show) ASSERT_LT(drawable, object.drawables.size());
    }
    ASSERT_TRUE(std::isfinite(glm::length(asset::measure_bounds(object).size())));
}

Json random_definition(std::mt19937& random, std::initializer_list<const char*> sources) {
    const auto pick = [&](std::initializer_list<const char*> choices) {
        return Json(choices.begin()[random() % choices.size()]);
    };
    const auto name = [&] {
        return pick({"Hips", "Head", "Chest", "Armature", "Tail1", "Tail3", "Body", "A", "B", "A/B", "B/Hem_Coat",
                     "hips_Coat", "Cloth", "A/Armature/Hips", ""});
    };
    Json definition = Json::object({{"model", pick({"t.t:body.glb", "t.t:coat.glb"})}, {"rig", "t.t:body.dh-rig"}});
    definition.edit("toggles").edit("t").edit("show").push(name());
    for (int count = 0; count < 6; ++count) {
        Json& record = definition.edit("children").push(Json::object({{"path", name()}}));
        if (random() % 3 == 0) record.set("source", pick(sources));
        if (random() % 2 == 0) record.set("parent", name());
        if (random() % 8 == 0) record.set("remove", true);
        if (random() % 8 == 0) record.set("enabled", false);
        if (random() % 8 == 0) record.set("scale", random() % 3);
        Json& component = record.edit("components")
                              .push(Json::object({{"$type", pick({"dh.armatureLink", "dh.armatureLink", "dh.springBone",
                                                                  "dh.springCollider", "dh.constraint"})},
                                                  {"from", name()},
                                                  {"center", name()},
                                                  {"group", "g"},
                                                  {"colliders", Json::array({"g"})}}));
        if (random() % 2 == 0) component.edit("bones").set(name().text(), name());
        for (unsigned joint = random() % 4; joint > 0; --joint)
            component.edit("joints").push(Json::object({{"path", name()}}));
    }
    return definition;
}

TEST(Limits, AnyTangleOfRecordsGivesASoundObject) {
    Stage stage;
    std::mt19937 random(7);
    for (int round = 0; round < 400; ++round) {
        stage.define("inner.dh-obj", random_definition(random, {"t.t:coat.glb", "t.t:body.glb"}).compact());
        stage.define("outer.dh-avatar", random_definition(random, {"t.t:coat.glb", "t.t:inner.dh-obj"}).compact());
        ASSERT_NO_FATAL_FAILURE(expect_sound(must(stage.load("outer.dh-avatar")))) << "round " << round;
    }
}

}  // namespace
}  // namespace dh::test
