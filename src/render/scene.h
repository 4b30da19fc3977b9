#pragma once

#include <optional>

#include "asset/look.h"
#include "render/camera.h"

namespace dh::render {

struct GpuObject;

/// One object, placed and posed. It owns nothing.
struct Instance {
    const GpuObject* object = nullptr;
    /// From the object's frame to the world.
    Mat4 root{1};
    /// Each node's transform in the object's frame; empty for the stored pose.
    std::span<const Mat4> nodes;
    /// The weights of the first drawable's shapes, then the next's; empty for the defaults.
    std::span<const float> shape_weights;
    /// Multiplies every base color. Linear.
    Vec3 tint{1};
};

/// Scales about the origin, turns left by `yaw` radians, then moves.
[[nodiscard]] inline Mat4 placement(Vec3 position, float yaw, float scale) {
    Mat4 matrix(Camera{.yaw = yaw}.axes() * scale);
    matrix[3] = Vec4(position, 1);
    return matrix;
}

/// Everything in one picture.
struct Scene {
    Camera camera;
    asset::Look look;
    /// The height of a floor with no edge.
    std::optional<float> floor;
    /// What is in here casts shadows. The smaller it is, the sharper they are; if empty there are none.
    Bounds shadowed;
    std::vector<Instance> instances;
};

}  // namespace dh::render
