#include "compiler/import/stance.h"

#include <algorithm>

#include "compiler/import/skeleton.h"

namespace dh::compiler {
namespace {

/// Meters. A smaller shift would only disturb the author's numbers.
constexpr float floor_tolerance = 0.001F;

/// Where the bones are in one pose.
class Figure {
public:
    Figure(std::vector<Mat4> pose, const asset::BoneMap& bones) : pose_(std::move(pose)), bones_(bones) {}

    [[nodiscard]] bool has(Bone bone) const { return node_of(bones_, bone) != none; }
    [[nodiscard]] bool has_both(Bone left) const { return has(left) && has(asset::right_of(left)); }
    [[nodiscard]] Vec3 at(Bone bone) const { return Vec3(pose_[node_of(bones_, bone)][3]); }
    [[nodiscard]] Vec3 middle(Bone left) const { return (at(left) + at(asset::right_of(left))) / 2.0F; }
    [[nodiscard]] Vec3 leftward(Bone left) const { return at(left) - at(asset::right_of(left)); }

    /// How far the limbs are from mirroring each other: the largest miss, over the length of the torso.
    [[nodiscard]] float lopsidedness() const {
        const Vec3 across = glm::normalize(leftward(Bone::left_upper_leg));
        const Vec3 center = middle(Bone::left_upper_leg);
        float miss = 0;
        for (const Bone left : {Bone::left_lower_arm, Bone::left_hand, Bone::left_lower_leg, Bone::left_foot}) {
            if (!has_both(left)) continue;
            const Vec3 mirrored = center + glm::reflect(at(left) - center, across);
            miss = std::max(miss, glm::distance(mirrored, at(asset::right_of(left))));
        }
        return miss / glm::distance(at(Bone::head), center);
    }

private:
    std::vector<Mat4> pose_;
    const asset::BoneMap& bones_;
};

Mat4 scaling(float factor) {
    return Mat4(Mat3(factor));
}

/// The axis, with its sign, that `direction` is nearest to.
Vec3 nearest_axis(Vec3 direction) {
    const Vec3 size = glm::abs(direction);
    const int axis = size.y >= std::max(size.x, size.z) ? 1 : size.x >= size.z ? 0 : 2;
    Vec3 result(0);
    result[axis] = direction[axis] < 0 ? -1 : 1;
    return result;
}

/// The nodes with every joint of `skin` under `hips` where it was bound.
std::vector<asset::ModelNode> in_bind_pose(const cook::Scene& scene, const asset::Skin& skin, std::uint32_t hips) {
    std::vector<std::optional<Mat4>> bound(scene.nodes.size());
    for (std::size_t joint = 0; joint < skin.joints.size(); ++joint) {
        const Mat4& inverse_bind = skin.inverse_binds[joint];
        if (std::isnormal(glm::determinant(inverse_bind))) bound[skin.joints[joint]] = glm::inverse(inverse_bind);
    }
    std::vector<asset::ModelNode> nodes = scene.nodes;
    if (!bound[hips]) return nodes;

    // Binds are in the mesh's frame. The hips take its orientation, and keep their own place and size.
    const std::vector<Mat4> stored = cook::rest_pose(scene);
    Transform hips_in_scene = Transform::from_matrix(stored[hips]);
    hips_in_scene.rotation = Transform::from_matrix(*bound[hips]).rotation;
    const Mat4 above = nodes[hips].parent == none ? Mat4(1) : stored[nodes[hips].parent];
    nodes[hips].local = Transform::from_matrix(glm::inverse(above) * hips_in_scene.matrix());

    std::vector<bool> in_body(nodes.size());
    in_body[hips] = true;
    for (std::uint32_t node = hips + 1; node < nodes.size(); ++node) {
        const std::uint32_t parent = nodes[node].parent;
        if (parent == none || !in_body[parent]) continue;
        in_body[node] = true;
        if (bound[node]) {
            nodes[node].local = Transform::from_matrix(glm::inverse(*bound[parent]) * *bound[node]);
        } else {
            bound[node] = *bound[parent] * nodes[node].local.matrix();
        }
    }
    return nodes;
}

void turn_primitive(cook::Primitive& primitive, const Mat3& turn) {
    const auto turn_all = [&](std::vector<Vec3>& vectors) {
        for (Vec3& vector : vectors) vector = turn * vector;
    };
    turn_all(primitive.positions);
    turn_all(primitive.normals);
    for (Vec4& tangent : primitive.tangents) tangent = Vec4(turn * Vec3(tangent), tangent.w);
    for (cook::ShapeMoves& shape : primitive.shapes) {
        turn_all(shape.positions);
        turn_all(shape.normals);
    }
}

}  // namespace

bool undo_action_pose(cook::Scene& scene, const asset::BoneMap& bones) {
    const Figure stored(cook::rest_pose(scene), bones);
    if (scene.skins.empty() || !stored.has(Bone::hips) || !stored.has(Bone::head) ||
        !stored.has_both(Bone::left_upper_leg)) {
        return false;
    }
    const float lopsidedness = stored.lopsidedness();
    if (!(lopsidedness > 0.1F)) return false;

    const asset::Skin& body =
        *std::ranges::max_element(scene.skins, {}, [](const asset::Skin& skin) { return skin.joints.size(); });
    cook::Scene bound{.nodes = in_bind_pose(scene, body, node_of(bones, Bone::hips))};
    if (!(Figure(cook::rest_pose(bound), bones).lopsidedness() < lopsidedness / 2)) return false;
    scene.nodes = std::move(bound.nodes);
    return true;
}

void unscale_joints(cook::Scene& scene) {
    std::vector<float> removed(scene.nodes.size());
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        asset::ModelNode& node = scene.nodes[index];
        const float inherited = node.parent == none ? 1 : removed[node.parent];
        const Vec3 scale = node.local.scale * inherited;
        const bool even = scale.x > 1e-6F && glm::distance(scale, Vec3(scale.x)) < 1e-4F * scale.x;
        // A rigid mesh's vertices need their node's scale.
        const bool rigid = node.mesh != none && node.skin == none;
        removed[index] = even && !rigid ? scale.x : 1;
        node.local.position *= inherited;
        node.local.scale = even && !rigid ? Vec3(1) : scale;
    }
    for (asset::Skin& skin : scene.skins) {
        for (std::size_t joint = 0; joint < skin.joints.size(); ++joint) {
            skin.inverse_binds[joint] = scaling(removed[skin.joints[joint]]) * skin.inverse_binds[joint];
        }
    }
}

Mat3 turn_to_front(const cook::Scene& scene, const asset::BoneMap& bones) {
    const Figure figure(cook::rest_pose(scene), bones);
    if (!figure.has_both(Bone::left_upper_leg)) return Mat3(1);
    const Bone base = figure.has_both(Bone::left_foot) ? Bone::left_foot : Bone::left_upper_leg;
    const Vec3 up = figure.has(Bone::head) ? nearest_axis(figure.at(Bone::head) - figure.middle(base)) : Vec3(0, 1, 0);
    const Vec3 left = nearest_axis(figure.leftward(Bone::left_upper_leg));
    return glm::dot(left, up) == 0 ? glm::transpose(Mat3(left, up, glm::cross(left, up))) : Mat3(1);
}

void turn_scene(cook::Scene& scene, const Mat3& turn) {
    if (turn == Mat3(1)) return;
    for (asset::ModelNode& node : scene.nodes) {
        Transform& local = node.local;
        local.position = turn * local.position;
        local.rotation = Quat(local.rotation.w, turn * Vec3(local.rotation.x, local.rotation.y, local.rotation.z));
        local.scale = (turn * local.scale) * (turn * Vec3(1));
    }
    for (asset::Skin& skin : scene.skins) {
        for (Mat4& inverse_bind : skin.inverse_binds)
            inverse_bind = Mat4(turn) * inverse_bind * Mat4(glm::transpose(turn));
    }
    for (cook::SceneMesh& mesh : scene.meshes) {
        for (cook::Primitive& primitive : mesh.primitives) turn_primitive(primitive, turn);
    }
}

void stand_on_floor(cook::Scene& scene, const asset::BoneMap& bones) {
    const Figure figure(cook::rest_pose(scene), bones);
    const bool has_feet = figure.has_both(Bone::left_foot) && figure.has(Bone::hips);
    const std::array feet =
        has_feet ? std::array{figure.at(Bone::left_foot), figure.at(Bone::right_foot)} : std::array<Vec3, 2>{};
    const float leg_length = has_feet ? glm::distance(figure.at(Bone::hips), feet[0]) : 0;

    // A tail or a sword may hang below the soles.
    Bounds whole;
    Bounds soles;
    const cook::PosedTriangles triangles = cook::pose_triangles(scene);
    for (const std::uint32_t index : triangles.indices) {
        const Vec3 point = triangles.positions[index];
        whole.add(point);
        const auto is_near = [&](Vec3 foot) { return glm::distance(point, foot) < 0.8F * leg_length; };
        if (std::ranges::any_of(feet, is_near)) soles.add(point);
    }
    const float ankles = std::min(feet[0].y, feet[1].y);
    Vec3 shift(0, soles.min.y <= ankles ? -soles.min.y : -whole.min.y, 0);
    if (std::abs(shift.y) < floor_tolerance) shift.y = 0;
    if (has_feet) {
        const Vec3 off_center = figure.at(Bone::hips) * Vec3(1, 0, 1);
        if (glm::length(off_center) > leg_length / 4) shift -= off_center;
    }
    for (asset::ModelNode& node : scene.nodes) {
        if (node.parent == none) node.local.position += shift;
    }
}

}  // namespace dh::compiler
