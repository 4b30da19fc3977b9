#pragma once

#include <span>

#include "base/math.h"

namespace dh::render {

/// In pixels.
struct Size {
    int width = 0;
    int height = 0;

    [[nodiscard]] float aspect() const { return float(width) / float(height); }
    bool operator==(const Size&) const = default;
};

/// Angles are in radians. With no yaw it looks down -Z; a positive yaw turns it left, and a positive pitch up.
struct Camera {
    Vec3 position{0};
    float yaw = 0;
    float pitch = 0;
    /// From the bottom of the picture to the top.
    float field_of_view = 1.05F;
    float near_plane = 0.05F;
    float far_plane = 4000;

    /// Its right, up and back, as columns.
    [[nodiscard]] Mat3 axes() const;
    [[nodiscard]] Vec3 forward() const { return -axes()[2]; }
    [[nodiscard]] Mat4 view_projection(float aspect) const;
};

/// Something to have in view: a box, and what takes it to the world.
struct Subject {
    Bounds bounds;
    Mat4 root{1};
};

/// Keeps the camera's angles, and moves it as close as it can come with every subject in view and a margin around them.
[[nodiscard]] Camera framed(Camera camera, std::span<const Subject> subjects, float aspect);

}  // namespace dh::render
