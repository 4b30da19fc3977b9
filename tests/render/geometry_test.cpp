#include "render/studio.h"

namespace dh::test {
namespace {

using Geometry = Studio;

Mat4 moved(Vec3 offset) {
    return render::placement(offset, 0, 1);
}

/// A red square at the origin whose vertices all have these weights for two joints, nodes 1 and 2.
Sketch skinned_square(Vec2 weights) {
    cook::Primitive primitive = square(Vec3(0), 0.3F);
    primitive.joints.assign(4, {0, 1, 0, 0});
    primitive.weights.assign(4, Vec4(weights, 0, 0));
    Sketch sketch;
    sketch.add(primitive, unlit(red));
    sketch.scene.nodes[0].skin = 0;
    sketch.scene.nodes.push_back({.name = "first"});
    sketch.scene.nodes.push_back({.name = "second", .local = {.position = Vec3(0, 1, 0)}});
    sketch.scene.skins.push_back({{1, 2}, {Mat4(1), moved({0, -1, 0})}});
    return sketch;
}

void add_shape(Sketch& sketch, Vec3 move, float default_weight = 0, Vec3 normal_move = Vec3(0)) {
    cook::SceneMesh& mesh = sketch.scene.meshes.back();
    mesh.shapes.push_back({std::to_string(mesh.shapes.size()), default_weight});
    mesh.primitives[0].shapes.push_back({{0, 1, 2, 3}, std::vector(4, move), std::vector(4, normal_move)});
}

TEST_F(Geometry, ASkinFollowsItsJointsByWeightAndNotItsOwnNode) {
    render::Instance& instance = place(skinned_square({0.25F, 0.75F}));
    EXPECT_THAT(shoot().at(0, 0), shows(red));

    const std::array pose{moved({-9, 0, 0}), moved({0, -4, 0}), moved({2, 1, 0})};
    instance.nodes = pose;
    const Shot shot = shoot();
    EXPECT_THAT(shot.at(1.5F, -1), shows(red));
    EXPECT_THAT(shot.at(0, 0), shows(black));
}

TEST_F(Geometry, ARigidMeshBesideASkinStaysOnItsNode) {
    Sketch sketch = skinned_square({1, 0});
    sketch.add(square(Vec3(0), 0.3F), unlit(blue), {.position = Vec3(1, 0, 0)});
    sketch.scene.nodes.back().parent = 2;
    const Shot shot = shoot(sketch, moved({0, -1, 0}));
    EXPECT_THAT(shot.at(0, -1), shows(red));
    EXPECT_THAT(shot.at(1, 0), shows(blue));
}

TEST_F(Geometry, HundredsOfShapesAddUpAtOnce) {
    Sketch sketch;
    sketch.add(square(Vec3(0), 0.2F), unlit(red));
    for (int shape = 0; shape < 300; ++shape) add_shape(sketch, Vec3(-0.01F, 0.005F, 0), 0.5F);
    EXPECT_THAT(shoot(sketch).at(-1.5F, 0.75F), shows(red));
}

TEST_F(Geometry, EachInstanceAndMeshHasItsOwnShapeWeights) {
    Sketch sketch;
    add_shape(sketch.add(square({0, 0.3F, 0}, 0.2F), unlit(red)), Vec3(1, 0, 0));
    add_shape(sketch.add(square({0, -0.3F, 0}, 0.2F), unlit(blue)), Vec3(1, 0, 0));
    const std::array weights{1.0F, -1.5F};
    const render::Instance at_rest = place(sketch, moved({0, 1, 0}));
    scene.instances.push_back({.object = at_rest.object, .root = moved({0, -1, 0}), .shape_weights = weights});

    const Shot shot = shoot();
    EXPECT_THAT(shot.at(0, 1.3F), shows(red));
    EXPECT_THAT(shot.at(0, 0.7F), shows(blue));
    EXPECT_THAT(shot.at(1, -0.7F), shows(red));
    EXPECT_THAT(shot.at(-1.5F, -1.3F), shows(blue));
}

TEST_F(Geometry, AShapeMovesAVertexBeforeItsSkinDoes) {
    Sketch sketch = skinned_square({1, 0});
    add_shape(sketch, Vec3(1, 0, 0), 1);
    sketch.scene.nodes[1].local.rotation = from_euler_degrees({0, 0, 90});
    EXPECT_THAT(shoot(sketch).at(0, 1), shows(red));
}

TEST_F(Geometry, AShapeTurnsNormals) {
    Sketch sketch;
    add_shape(sketch.add(square(Vec3(0), 1), {}), Vec3(0, 0.1F, 0), 1, Vec3(1, 0, -1));
    EXPECT_THAT(shoot(sketch).at(0, 0), shows(black, 30));
    scene.look.sun_direction = Vec3(-1, 0, 0);
    EXPECT_THAT(shoot(sketch).at(0, 0), shows(white, 30));
}

TEST_F(Geometry, AMirrorKeepsTheFrontFaceAndItsLight) {
    const Transform mirror{.scale = Vec3(-1, 1, 1)};
    EXPECT_THAT(shoot(Sketch().add(square({1, 0, 0}, 0.5F), {}, mirror)).at(-1, 0), shows(white, 30));

    Sketch skinned = skinned_square({1, 0});
    skinned.scene.nodes[1].local = mirror;
    EXPECT_THAT(shoot(skinned).at(0, 0), shows(red));
}

TEST_F(Geometry, ABackFaceShowsOnlyWhenDoubleSidedAndIsLitAsAFront) {
    const Transform turned{.rotation = from_euler_degrees({0, 180, 0})};
    EXPECT_THAT(shoot(Sketch().add(square(Vec3(0), 1), {}, turned)).at(0, 0), shows(black));
    EXPECT_THAT(shoot(Sketch().add(square(Vec3(0), 1), {.double_sided = true}, turned)).at(0, 0), shows(white, 30));
}

TEST_F(Geometry, AHiddenMeshIsNotDrawn) {
    const auto object = Sketch().add(square({-1, 0, 0}, 0.5F), unlit(red)).add(square({1, 0, 0}, 0.5F), {}).object();
    object->drawables[1].visible = false;
    const auto on_gpu = graphics.uploader.request(object);
    graphics.uploader.upload_all();
    scene.instances.push_back({on_gpu.get()});
    const Shot shot = shoot();
    EXPECT_THAT(shot.at(-1, 0), shows(red));
    EXPECT_THAT(shot.at(1, 0), shows(black));
}

TEST_F(Geometry, ASlantedEdgeIsSmoothed) {
    const Shot shot = shoot(Sketch().add(square(Vec3(0), 1), unlit(red), {.rotation = from_euler_degrees({0, 0, 20})}));
    const auto partial = [](Pixel pixel) { return pixel[0] > 40 && pixel[0] < 240; };
    EXPECT_GT(std::ranges::count_if(shot.image.pixels(), partial), 50);
}

TEST_F(Geometry, AFigureCastsItsShadowOnTheFloorAwayFromTheSun) {
    scene.camera = {.position = Vec3(0, 8, 0.01F), .pitch = -1.57F};
    scene.look.sun_direction = glm::normalize(Vec3(0, -1, -1));
    scene.floor = 0;
    scene.shadowed = {Vec3(-1, 0, 0), Vec3(1, 2, 0)};
    const Shot shot = shoot(Sketch().add(square({0, 1, 0}, 1), {}));
    EXPECT_THAT(shot.at({0.5F, 0, -1.5F}), shows(black));
    EXPECT_GT(shot.at({0.5F, 0, 1.5F})[1], 100);
    EXPECT_GT(shot.at({0.5F, 0, -2.5F})[1], 100);
}

}  // namespace
}  // namespace dh::test
