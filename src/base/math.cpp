#include "base/math.h"

#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "base/json.h"

namespace dh {
namespace {

template <class Vector>
Json write_vector(Vector vector) {
    Json array = Json::array();
    for (int i = 0; i < Vector::length(); ++i) array.push(vector[i]);
    return array;
}

template <class Vector>
Vector read_vector(const Json& array, Vector vector) {
    for (int i = 0; i < Vector::length(); ++i) vector[i] = array[static_cast<std::size_t>(i)].real(vector[i]);
    return vector;
}

Vec2 fold_over_edge(Vec2 point) {
    return (1.0F - glm::abs(Vec2(point.y, point.x))) * Vec2(point.x >= 0 ? 1 : -1, point.y >= 0 ? 1 : -1);
}

}  // namespace

Mat4 Transform::matrix() const {
    const Mat3 axes = glm::mat3_cast(rotation);
    return {Vec4(axes[0] * scale.x, 0), Vec4(axes[1] * scale.y, 0), Vec4(axes[2] * scale.z, 0), Vec4(position, 1)};
}

Transform Transform::from_matrix(const Mat4& matrix) {
    Mat3 axes(matrix);
    Transform transform{.position = Vec3(matrix[3])};
    for (int i = 0; i < 3; ++i) transform.scale[i] = glm::length(axes[i]);
    if (glm::determinant(axes) < 0) transform.scale.x = -transform.scale.x;
    for (int i = 0; i < 3; ++i) {
        if (transform.scale[i] != 0) axes[i] /= transform.scale[i];
    }
    // A flattened axis has no direction of its own, but the other two still fix it.
    for (int i = 0; i < 3; ++i) {
        if (transform.scale[i] == 0) axes[i] = glm::cross(axes[(i + 1) % 3], axes[(i + 2) % 3]);
    }
    transform.rotation = glm::normalize(glm::quat_cast(axes));
    return transform;
}

Quat from_euler_degrees(Vec3 degrees) {
    const Vec3 angles = glm::radians(degrees);
    return glm::angleAxis(angles.y, Vec3(0, 1, 0)) * glm::angleAxis(angles.x, Vec3(1, 0, 0)) *
           glm::angleAxis(angles.z, Vec3(0, 0, 1));
}

Bounds Bounds::transformed(const Mat4& matrix) const {
    Bounds moved;
    for (unsigned corner = 0; corner < 8 && !empty(); ++corner) {
        const glm::bvec3 far((corner & 1U) != 0, (corner & 2U) != 0, (corner & 4U) != 0);
        moved.add(Vec3(matrix * Vec4(glm::mix(min, max, far), 1)));
    }
    return moved;
}

float srgb_to_linear(float value) {
    return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

float linear_to_srgb(float value) {
    if (value == 1) return 1;
    return value <= 0.0031308F ? value * 12.92F : 1.055F * std::pow(value, 1 / 2.4F) - 0.055F;
}

Vec2 to_octahedron(Vec3 direction) {
    const float sum = std::abs(direction.x) + std::abs(direction.y) + std::abs(direction.z);
    if (!std::isnormal(sum)) return Vec2(0);
    const Vec2 point = Vec2(direction) / sum;
    return direction.z >= 0 ? point : fold_over_edge(point);
}

Vec3 from_octahedron(Vec2 point) {
    const float z = 1 - std::abs(point.x) - std::abs(point.y);
    return glm::normalize(Vec3(z >= 0 ? point : fold_over_edge(point), z));
}

Json to_json(Vec2 vector) {
    return write_vector(vector);
}

Json to_json(Vec3 vector) {
    return write_vector(vector);
}

Json to_json(Vec4 vector) {
    return write_vector(vector);
}

Vec2 to_vec2(const Json& array, Vec2 fallback) {
    return read_vector(array, fallback);
}

Vec3 to_vec3(const Json& array, Vec3 fallback) {
    return read_vector(array, fallback);
}

Vec4 to_vec4(const Json& array, Vec4 fallback) {
    return read_vector(array, fallback);
}

}  // namespace dh
