#include "object/figures.h"

#include <algorithm>
#include <glm/matrix.hpp>

#include "asset/bones.h"
#include "base/json_reader.h"
#include "cook/gltf.h"

namespace dh::test {
namespace {

using asset::none;

void add_triangle(cook::Primitive& primitive, Vec3 corner) {
    for (const Vec3 offset : {Vec3(0), Vec3(0.1F, 0, 0), Vec3(0, 0.1F, 0)}) {
        primitive.indices.push_back(primitive.positions.size());
        primitive.positions.push_back(corner + offset);
        primitive.normals.emplace_back(0, 0, 1);
        primitive.uvs[0].emplace_back(offset * 10.0F);
    }
}

}  // namespace

std::uint32_t Figure::index_of(std::string_view name) const {
    const auto found = std::ranges::find(scene_.nodes, name, &asset::ModelNode::name);
    DH_ASSERT(name.empty() || found != scene_.nodes.end());
    return name.empty() ? none : found - scene_.nodes.begin();
}

Figure& Figure::bone(const std::string& name, const std::string& parent, Vec3 position, Quat turn) {
    const std::uint32_t above = index_of(parent);
    const Mat4 to_parent = above == none ? Mat4(1) : glm::inverse(cook::rest_pose(scene_)[above]);
    scene_.nodes.push_back({name, above, Transform::from_matrix(to_parent * Transform{position, turn}.matrix())});
    return *this;
}

void Figure::add_mesh(const std::string& slot, cook::Primitive primitive, const std::vector<std::string>& shapes) {
    primitive.slot = std::ranges::find(scene_.slots, slot, &asset::Slot::name) - scene_.slots.begin();
    if (primitive.slot == scene_.slots.size()) scene_.slots.push_back({slot, Json::object()});
    scene_.nodes.back().mesh = scene_.meshes.size();
    cook::SceneMesh& mesh = scene_.meshes.emplace_back(scene_.nodes.back().name);
    const auto end = std::uint32_t(primitive.positions.size());
    for (const std::string& shape : shapes) {
        mesh.shapes.push_back({shape});
        primitive.shapes.push_back({{end - 3, end - 2, end - 1}, std::vector(3, Vec3(0, 0.05F, 0))});
    }
    mesh.primitives.push_back(std::move(primitive));
}

Figure& Figure::skinned(const std::string& name, const std::string& slot, const std::vector<std::string>& joints,
                        const std::vector<std::string>& shapes) {
    const std::vector<Mat4> pose = cook::rest_pose(scene_);
    cook::Primitive primitive;
    asset::Skin skin;
    for (const std::string& joint : joints) {
        add_triangle(primitive, Vec3(pose[index_of(joint)][3]));
        primitive.joints.insert(primitive.joints.end(), 3, {std::uint16_t(skin.joints.size())});
        primitive.weights.insert(primitive.weights.end(), 3, Vec4(1, 0, 0, 0));
        skin.joints.push_back(index_of(joint));
        skin.inverse_binds.push_back(glm::inverse(pose[index_of(joint)]));
    }
    scene_.nodes.push_back({.name = name, .skin = std::uint32_t(scene_.skins.size())});
    scene_.skins.push_back(std::move(skin));
    add_mesh(slot, std::move(primitive), shapes);
    return *this;
}

Figure& Figure::rigid(const std::string& name, const std::string& parent, const std::string& slot, Vec3 position) {
    bone(name, parent, position);
    cook::Primitive primitive;
    add_triangle(primitive, Vec3(0));
    add_mesh(slot, std::move(primitive), {});
    return *this;
}

cook::Scene Figure::scene() const {
    cook::Scene scene = scene_;
    cook::tidy(scene);
    return scene;
}

Bytes Figure::glb() const {
    return must(cook::write_glb(scene()));
}

Figure body_figure(float droop) {
    Figure figure;
    figure.bone("Armature", "", Vec3(0)).bone("Hips", "Armature", {0, 1, 0}).bone("Spine", "Hips", {0, 1.1F, 0});
    figure.bone("Chest", "Spine", {0, 1.3F, 0}).bone("Head", "Chest", {0, 1.5F, 0});
    for (const auto& [side, x] : {std::pair<std::string, float>("Left", 1), {"Right", -1}}) {
        figure.bone(side + "UpperArm", "Chest", {0.2F * x, 1.4F, 0});
        figure.bone(side + "LowerArm", side + "UpperArm", {0.5F * x, 1.4F - droop, 0});
        figure.bone(side + "Hand", side + "LowerArm", {0.8F * x, 1.4F - 2 * droop, 0});
        figure.bone(side + "UpperLeg", "Hips", {0.1F * x, 0.9F, 0});
        figure.bone(side + "LowerLeg", side + "UpperLeg", {0.1F * x, 0.5F, 0});
        figure.bone(side + "Foot", side + "LowerLeg", {0.1F * x, 0, 0});
    }
    figure.bone("Tail1", "Hips", {0, 1, -0.1F})
        .bone("Tail2", "Tail1", {0, 1, -0.3F})
        .bone("Tail3", "Tail2", {0, 1, -0.5F});
    figure.skinned("Body", "Skin", {"Hips", "LeftFoot", "LeftLowerArm", "Head"}, {"Blink", "Belly"});
    return figure.rigid("Glasses", "Head", "Lens", {0, 1.5F, 0.1F});
}

Json body_rig() {
    Json rig = json(R"({"eyelids": {"blink": "Blink"}})");
    for (const asset::ModelNode& node : body_figure().scene().nodes) {
        if (asset::find_bone(node.name)) rig.edit("bones").set(node.name, node.name);
    }
    return rig;
}

Figure coat_figure() {
    const Quat rolled = from_euler_degrees({30, 90, 10});
    Figure figure;
    figure.bone("hips_Coat", "", {0, 1, 0}, rolled).bone("chest_Coat", "hips_Coat", {0, 1.3F, 0});
    figure.bone("upper_arm_Coat.L", "chest_Coat", {0.2F, 1.4F, 0}, rolled);
    figure.bone("lower_arm_Coat.L", "upper_arm_Coat.L", {0.5F, 1.4F, 0}, rolled);
    figure.bone("hand_Coat.L", "lower_arm_Coat.L", {0.8F, 1.4F, 0});
    figure.bone("Hem_Coat", "hips_Coat", {0, 0.7F, 0.2F});
    return figure.skinned("Cloth", "Wool", {"Hem_Coat", "lower_arm_Coat.L", "hips_Coat"}, {"Belly"});
}

Figure hat_figure() {
    return Figure().rigid("Brim", "", "Felt");
}

Json json(std::string_view text) {
    return must(parse_json(text, {.document = 1}));
}

CastWorkspace::CastWorkspace() {
    put("pallet.dh", R"({"id": "dev.test.cast", "version": "1.0.0", "author": "Tester"})");
    put("body.glb", body_figure().glb());
    put("coat.glb", coat_figure().glb());
    put("hat.glb", hat_figure().glb());
    put("body.dh-rig", body_rig().pretty());
    put("body.dh-avatar", R"({"name": "Body", "model": "body.glb", "rig": "body.dh-rig"})");
}

void CastWorkspace::put(const fs::path& name, std::string_view text) const {
    put(name, bytes_of(text));
}

void CastWorkspace::put(const fs::path& name, ByteView bytes) const {
    put_file(root() / "Source/dev.test/cast" / name, bytes);
}

Outcome CastWorkspace::dh(std::vector<std::string> arguments) const {
    return run_dh(folder_.path(), std::move(arguments));
}

Json CastWorkspace::dh_json(std::vector<std::string> arguments) const {
    arguments.emplace_back("--json");
    const Outcome outcome = dh(std::move(arguments));
    if (outcome.status != 0) throw std::runtime_error(outcome.out + outcome.err);
    return outcome.json();
}

}  // namespace dh::test
