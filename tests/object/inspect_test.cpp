#include "object/stage.h"

namespace dh::test {
namespace {

using testing::HasSubstr;

TEST(Inspect, ReportsWhatTheEngineWouldLoad) {
    const CastWorkspace cast;
    cast.put("dressed.dh-avatar", R"({"inherits": "body.dh-avatar", "children": [
        {"path": "Hat", "source": "hat.glb", "parent": "Head", "position": [0, 0.2, 0]},
        {"path": "Tail1", "components": [{"$type": "dh.springBone"}]}]})");
    const Json built = cast.dh_json({"build"})["pallets"].items()[0];
    const Json report = cast.dh_json({"inspect", "dev.test.cast:dressed.dh-avatar"});

    EXPECT_EQ(report["definition"]["model"].text(), "dev.test.cast:body.glb");
    EXPECT_EQ(report["closure"].items()[0]["fingerprint"].text(), built["fingerprint"].text());
    EXPECT_TRUE(is_near(to_vec3(report["bounds"]["max"]), {0.6F, 1.8F, 0.1F}));
    EXPECT_THAT(report["nodes"].compact(), HasSubstr(R"("Hat")"));
    EXPECT_EQ(report["shapes"].compact(), R"(["Blink","Belly"])");
    EXPECT_EQ(report["cost"]["triangles"].integer(), 6);
    EXPECT_EQ(report["cost"]["springJoints"].integer(), 3);
    EXPECT_EQ(report["cost"]["storedBytes"].integer(), fs::file_size(cast.root() / "Pallets/dev.test.cast.pallet"));
    EXPECT_LT(report["cost"]["downloadBytes"].integer(), report["cost"]["storedBytes"].integer());
    EXPECT_EQ(report["rank"].text(), "excellent");
    EXPECT_NEAR(report["eyeHeight"].number(), 1.533, 1e-3);
    EXPECT_EQ(report["humanoid"]["LeftFoot"].text(), "LeftFoot");
    EXPECT_THAT(report["findings"].items()[0]["remedy"].text(), HasSubstr("LeftEye"));
    EXPECT_GT(report["loadMs"].number(), 0);
    EXPECT_THAT(cast.dh({"inspect", "dev.test.cast:dressed.dh-avatar"}).out, HasSubstr("Rank: excellent"));
}

TEST(Inspect, FoldsMaterialsAndAMapsLook) {
    const CastWorkspace cast;
    cast.put("base.dh-mat", R"({"shading": "toon", "doubleSided": true})");
    cast.put("skin.dh-mat", R"({"inherits": "base.dh-mat", "doubleSided": null})");
    cast.put("dim.dh-look", R"({"exposure": 0.5, "sun": {"intensity": 2}})");
    cast.put("yard.dh-map", R"({"geometry": "hat.glb", "look": "dim.dh-look", "render": {"exposure": 0.25}})");
    cast.dh_json({"build"});
    const Json material = cast.dh_json({"inspect", "dev.test.cast:skin.dh-mat"})["definition"];
    EXPECT_EQ(material["shading"].text(), "toon");
    EXPECT_EQ(material.find("doubleSided"), nullptr);
    const Json look = cast.dh_json({"inspect", "dev.test.cast:yard.dh-map"})["look"];
    EXPECT_EQ(look["exposure"].number(), 0.25);
    EXPECT_EQ(look["sun"]["intensity"].number(), 2);
}

TEST(Inspect, NamesAMissingDependencyAndLoadsTheRest) {
    const CastWorkspace cast;
    cast.put("../hats/pallet.dh", R"({"id": "dev.test.hats", "version": "1.0.0"})");
    cast.put("../hats/top.glb", hat_figure().glb());
    cast.put("pallet.dh", R"({"id": "dev.test.cast", "version": "1.0.0", "dependencies": {"dev.test.hats": "*"}})");
    cast.put("dressed.dh-avatar",
             R"({"inherits": "body.dh-avatar", "children": [{"path": "Hat", "source": "dev.test.hats:top.glb"}]})");
    cast.dh_json({"build"});
    fs::remove(cast.root() / "Pallets/dev.test.hats.pallet");
    const Json report = cast.dh_json({"inspect", "dev.test.cast:dressed.dh-avatar"});
    EXPECT_EQ(report["cost"]["triangles"].integer(), 5);
    EXPECT_THAT(report["diagnostics"].compact(), HasSubstr("dev.test.hats"));
}

TEST(Inspect, SaysThatTheBuildCouldNotReadAModel) {
    const CastWorkspace cast;
    cast.put("hat.glb", "no model");
    cast.put("hat.dh-obj", R"({"model": "hat.glb"})");
    cast.dh_json({"build"});
    EXPECT_THAT(cast.dh({"inspect", "dev.test.cast:hat.dh-obj"}).err, HasSubstr("hat.glb could not be read"));
}

TEST(Inspect, ABarcodeThatNamesNothingGetsTheNearest) {
    const CastWorkspace cast;
    cast.dh_json({"build"});
    for (const char* slip : {"dev.test.cast:bodi.dh-avatar", "dev.test.cast"}) {
        const Outcome outcome = cast.dh({"inspect", slip});
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err, HasSubstr("body.dh-avatar"));
    }
}

}  // namespace
}  // namespace dh::test
