#include "render/camera.h"

#include <algorithm>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace dh::render {

Mat3 Camera::axes() const {
    const Vec3 right(std::cos(yaw), 0, -std::sin(yaw));
    const Vec3 back(std::sin(yaw) * std::cos(pitch), -std::sin(pitch), std::cos(yaw) * std::cos(pitch));
    return {right, glm::cross(back, right), back};
}

Mat4 Camera::view_projection(float aspect) const {
    const Mat4 view = glm::translate(Mat4(glm::transpose(axes())), -position);
    return glm::perspective(field_of_view, aspect, near_plane, far_plane) * view;
}

Camera framed(Camera camera, std::span<const Subject> subjects, float aspect) {
    constexpr float filled = 0.9F;
    const Mat3 axes = camera.axes();
    const Vec2 slope = filled * std::tan(camera.field_of_view / 2) * Vec2(aspect, 1);

    // Each side of the view is a plane of known slope. Push the four against the corners, in the camera's axes.
    Vec2 high(std::numeric_limits<float>::lowest());
    Vec2 low(std::numeric_limits<float>::max());
    Bounds all;
    for (const auto& [bounds, root] : subjects) {
        for (int corner = 0; corner < 8 && !bounds.empty(); ++corner) {
            const glm::bvec3 upper((corner & 1) != 0, (corner & 2) != 0, (corner & 4) != 0);
            const Vec3 point = Vec3(root * Vec4(glm::mix(bounds.min, bounds.max, upper), 1)) * axes;
            high = glm::max(high, Vec2(point) + slope * point.z);
            low = glm::min(low, Vec2(point) - slope * point.z);
            all.add(point);
        }
    }
    if (all.empty()) return camera;

    const float size = std::max(glm::length(all.size()), 1e-4F);
    const Vec2 back = (high - low) / (2.0F * slope);
    const float depth = std::max({back.x, back.y, all.max.z + 0.1F * size});
    camera.position = axes * Vec3((high + low) / 2.0F, depth);
    camera.near_plane = 0.25F * (depth - all.max.z);
    camera.far_plane = 1000 * (depth - all.min.z);
    return camera;
}

}  // namespace dh::render
