#pragma once

#include <glm/common.hpp>
#include <glm/ext/quaternion_float.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <limits>

namespace dh {

class Json;

// These hold anything until assigned: declare them with an initializer.
using Vec2 = glm::vec2;
using Vec3 = glm::vec3;
using Vec4 = glm::vec4;
using Quat = glm::quat;
using Mat3 = glm::mat3;
using Mat4 = glm::mat4;

/// Scales, then rotates, then moves.
struct Transform {
    Vec3 position{0};
    Quat rotation{1, 0, 0, 0};
    Vec3 scale{1};

    [[nodiscard]] Mat4 matrix() const;
    /// Loses shear. A mirror becomes a negative X scale.
    [[nodiscard]] static Transform from_matrix(const Mat4& matrix);
};

/// Euler degrees as definitions write them: about Z, then X, then Y.
[[nodiscard]] Quat from_euler_degrees(Vec3 degrees);

struct Bounds {
    Vec3 min{std::numeric_limits<float>::max()};
    Vec3 max{std::numeric_limits<float>::lowest()};

    [[nodiscard]] bool empty() const { return min.x > max.x; }
    [[nodiscard]] Vec3 size() const { return empty() ? Vec3(0) : max - min; }
    [[nodiscard]] Vec3 center() const { return empty() ? Vec3(0) : (min + max) * 0.5F; }
    void add(Vec3 point) {
        min = glm::min(min, point);
        max = glm::max(max, point);
    }
    void add(const Bounds& other) {
        min = glm::min(min, other.min);
        max = glm::max(max, other.max);
    }
    /// The box around the moved corners.
    [[nodiscard]] Bounds transformed(const Mat4& matrix) const;
};

[[nodiscard]] float srgb_to_linear(float value);
[[nodiscard]] float linear_to_srgb(float value);

/// A unit vector as a point of the square -1..1, and back.
[[nodiscard]] Vec2 to_octahedron(Vec3 direction);
[[nodiscard]] Vec3 from_octahedron(Vec2 point);

[[nodiscard]] Json to_json(Vec2 vector);
[[nodiscard]] Json to_json(Vec3 vector);
[[nodiscard]] Json to_json(Vec4 vector);
/// A component that the array lacks is the fallback's.
[[nodiscard]] Vec2 to_vec2(const Json& array, Vec2 fallback = Vec2(0));
[[nodiscard]] Vec3 to_vec3(const Json& array, Vec3 fallback = Vec3(0));
[[nodiscard]] Vec4 to_vec4(const Json& array, Vec4 fallback = Vec4(0));

}  // namespace dh
