#include "ui/photo.h"

#include <algorithm>
#include <glm/trigonometric.hpp>

namespace dh::ui {
namespace {

/// A portrait lens, which does not swell what is nearest.
constexpr float field_of_view = glm::radians(30.0F);
constexpr float lowest_tilt = glm::radians(4.0F);
constexpr float highest_tilt = glm::radians(38.0F);
/// The most that fog's density times the subjects' distance may be.
constexpr float haze = 0.03F;

}  // namespace

void compose_photo(render::Scene& scene, std::span<const render::Subject> subjects, float yaw, float aspect) {
    const Mat4 unturn = render::placement(Vec3(0), -yaw, 1);
    Bounds as_seen;
    for (const auto& [bounds, root] : subjects) {
        if (bounds.empty()) continue;
        as_seen.add(bounds.transformed(unturn * root));
        scene.shadowed.add(bounds.transformed(root));
    }
    const Vec3 size = as_seen.size();
    const float flatness = size.z / std::max(size.z + 2 * size.y, 1e-9F);
    const float tilt = glm::mix(lowest_tilt, highest_tilt, glm::smoothstep(0.25F, 0.7F, flatness));
    scene.camera = render::framed(
        {.position = Vec3(0, 1, 0), .yaw = yaw, .pitch = -tilt, .field_of_view = field_of_view}, subjects, aspect);

    const float distance = glm::distance(scene.camera.position, scene.shadowed.center());
    scene.look.fog_density = std::min(scene.look.fog_density, haze / distance);
}

void light_from_camera(render::Scene& scene) {
    scene.look.sun_direction = render::Camera{.yaw = scene.camera.yaw}.axes() * scene.look.sun_direction;
}

}  // namespace dh::ui
