#include "asset/object.h"

#include <set>

namespace dh::asset {
namespace {

Vec3 shaped_position(const Drawable& drawable, std::size_t vertex) {
    const Mesh& mesh = *drawable.mesh;
    Vec3 position = mesh.position(vertex);
    for (std::uint32_t index = mesh.shape_starts[vertex]; index < mesh.shape_starts[vertex + 1]; ++index) {
        const ShapeDelta& delta = mesh.shape_deltas[index];
        position += Vec3(delta.position[0], delta.position[1], delta.position[2]) *
                    (mesh.shapes[delta.shape].step * drawable.shape_weights[delta.shape]);
    }
    return position;
}

}  // namespace

std::vector<Mat4> rest_pose(const Object& object) {
    std::vector<Mat4> pose;
    pose.reserve(object.nodes.size());
    for (const Node& node : object.nodes) {
        pose.push_back(node.parent == none ? node.local.matrix() : pose[node.parent] * node.local.matrix());
    }
    return pose;
}

std::vector<Vec3> posed_vertices(const Drawable& drawable, std::span<const Mat4> pose) {
    const Mesh& mesh = *drawable.mesh;
    std::vector<Mat4> palette(drawable.skin.joints.size());
    for (std::size_t joint = 0; joint < palette.size(); ++joint) {
        palette[joint] = pose[drawable.skin.joints[joint]] * drawable.skin.inverse_binds[joint];
    }
    bool shaped = false;
    for (const float weight : drawable.shape_weights) shaped |= weight != 0 && !mesh.shape_starts.empty();

    std::vector<Vec3> vertices(mesh.positions.size());
    for (std::size_t vertex = 0; vertex < vertices.size(); ++vertex) {
        const Vec4 position(shaped ? shaped_position(drawable, vertex) : mesh.position(vertex), 1);
        if (palette.empty()) {
            vertices[vertex] = Vec3(pose[drawable.node] * position);
            continue;
        }
        Vec4 sum(0);
        for (std::size_t index = 0; index < 4; ++index) {
            const std::uint8_t weight = mesh.weights[vertex][index];
            if (weight != 0) sum += palette[mesh.joints[vertex][index]] * position * (weight / 255.0F);
        }
        vertices[vertex] = Vec3(sum);
    }
    return vertices;
}

Bounds measure_bounds(const Object& object) {
    const std::vector<Mat4> pose = rest_pose(object);
    Bounds bounds;
    for (const Drawable& drawable : object.drawables) {
        if (!drawable.visible) continue;
        for (const Vec3& vertex : posed_vertices(drawable, pose)) bounds.add(vertex);
    }
    return bounds;
}

std::vector<std::string> slot_names(const Object& object) {
    std::set<std::string_view> seen;
    std::vector<std::string> names;
    for (const MaterialSource& source : object.material_sources) {
        if (seen.insert(source.slot).second) names.push_back(source.slot);
    }
    return names;
}

std::vector<std::string> shape_names(const Object& object) {
    std::set<std::string_view> seen;
    std::vector<std::string> names;
    for (const Drawable& drawable : object.drawables) {
        for (const Shape& shape : drawable.mesh->shapes) {
            if (seen.insert(shape.name).second) names.push_back(shape.name);
        }
    }
    return names;
}

std::vector<std::string> unmapped_essential_bones(const BoneMap& bones) {
    using enum Bone;
    std::vector<std::string> names;
    const auto check = [&](Bone bone) {
        if (bones[std::size_t(bone)] == none) names.emplace_back(bone_name(bone));
    };
    for (const Bone bone : {hips, spine, head}) check(bone);
    for (const Bone left : {left_upper_arm, left_lower_arm, left_hand, left_upper_leg, left_lower_leg, left_foot}) {
        check(left);
        check(right_of(left));
    }
    return names;
}

}  // namespace dh::asset
