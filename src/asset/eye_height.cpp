#include <algorithm>

#include "asset/load.h"

namespace dh::asset {
namespace {

/// Anything lower is no height to fit an avatar by.
constexpr float least_height = 1e-4F;
/// On a standing person.
constexpr float eye_share_of_height = 0.93F;
constexpr float standard_eye_height = 1.64F;

// Each of these gives 0 where it has nothing to go on.

float from_view_position(const Object& object, std::span<const Mat4> /*pose*/) {
    return object.rig.view_position.value_or(Vec3(0)).y;
}

float from_eye_bones(const Object& object, std::span<const Mat4> pose) {
    Bounds eyes;
    for (const Bone eye : {Bone::left_eye, Bone::right_eye}) {
        if (object.bone(eye) != none) eyes.add(Vec3(pose[object.bone(eye)][3]));
    }
    return eyes.center().y;
}

/// Each vertex counts by how far it moves, so that lids outweigh the cheeks and brows that they tug.
float from_blink(const Object& object, std::span<const Mat4> pose) {
    std::vector<std::vector<bool>> blinks(object.drawables.size());
    for (const ShapeSet& eye : object.rig.blink) {
        for (const ShapeRef& shape : eye) {
            blinks[shape.drawable].resize(object.drawables[shape.drawable].shape_weights.size());
            blinks[shape.drawable][shape.shape] = true;
        }
    }
    double sum = 0;
    double total = 0;
    for (std::size_t index = 0; index < blinks.size(); ++index) {
        const Mesh& mesh = *object.drawables[index].mesh;
        if (blinks[index].empty() || mesh.shape_starts.empty()) continue;
        const std::vector<Vec3> vertices = posed_vertices(object.drawables[index], pose);
        for (std::size_t vertex = 0; vertex < vertices.size(); ++vertex) {
            for (std::uint32_t at = mesh.shape_starts[vertex]; at < mesh.shape_starts[vertex + 1]; ++at) {
                const auto& [shape, move, normal] = mesh.shape_deltas[at];
                if (!blinks[index][shape]) continue;
                const double distance = glm::length(Vec3(move[0], move[1], move[2])) * mesh.shapes[shape].step;
                sum += distance * vertices[vertex].y;
                total += distance;
            }
        }
    }
    return total > 0 ? float(sum / total) : 0;
}

/// The head and the bones below it, since a skull may be skinned to those, less any hair that swings.
std::vector<bool> nodes_of_head(const Object& object, std::uint32_t head) {
    std::vector<bool> swings(object.nodes.size());
    for (const SpringChain& chain : object.springs) swings[chain.joints[0].node] = true;
    std::vector<bool> of_head(object.nodes.size());
    of_head[head] = true;
    for (std::size_t node = head + 1; node < of_head.size(); ++node) {
        const std::uint32_t parent = object.nodes[node].parent;
        of_head[node] = parent != none && of_head[parent] && !swings[node];
    }
    return of_head;
}

/// The middle of what the head mostly carries. Hats are left out.
float from_head(const Object& object, std::span<const Mat4> pose) {
    const std::uint32_t head = object.bone(Bone::head);
    if (head == none) return 0;
    const std::vector<bool> of_head = nodes_of_head(object, head);
    Bounds bounds;
    for (const Drawable& drawable : object.drawables) {
        const bool rigid = drawable.skin.joints.empty();
        if (drawable.added || !drawable.visible) continue;
        if (rigid && !of_head[drawable.node]) continue;
        const std::vector<Vec3> vertices = posed_vertices(drawable, pose);
        for (std::size_t vertex = 0; vertex < vertices.size(); ++vertex) {
            unsigned share = 0;
            for (std::size_t index = 0; index < 4 && !rigid; ++index) {
                const std::uint8_t weight = drawable.mesh->weights[vertex][index];
                if (weight != 0 && of_head[drawable.skin.joints[drawable.mesh->joints[vertex][index]]]) share += weight;
            }
            if (rigid || share > 127) bounds.add(vertices[vertex]);
        }
    }
    return bounds.center().y;
}

float from_bounds(const Object& object, std::span<const Mat4> /*pose*/) {
    const Bounds bounds = measure_bounds(object);
    if (bounds.empty()) return 0;
    const float height = bounds.min.y + bounds.size().y * eye_share_of_height;
    return height >= least_height ? height : glm::length(bounds.size());
}

}  // namespace

float stated_eye_height(const Json& definition) {
    for (const std::string_view key : {"eyeHeight", "measuredEyeHeight"}) {
        if (definition[key].real() >= least_height) return definition[key].real();
    }
    return 0;
}

float measure_eye_height(const Object& object) {
    const std::vector<Mat4> pose = rest_pose(object);
    for (const auto measure : {from_view_position, from_eye_bones, from_blink, from_head, from_bounds}) {
        const float height = measure(object, pose);
        if (height >= least_height && std::isfinite(height)) return height;
    }
    return standard_eye_height;
}

}  // namespace dh::asset
