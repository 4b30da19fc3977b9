#pragma once

// Small steps on arrays and directions that this layer's files share.

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "base/math.h"

namespace dh::cook {

template <class T>
void append(std::vector<T>& to, const std::vector<T>& items) {
    to.insert(to.end(), items.begin(), items.end());
}

/// Appends indices whose vertices now start at `first_vertex`.
inline void append(std::vector<std::uint32_t>& to, const std::vector<std::uint32_t>& indices,
                   std::size_t first_vertex) {
    append(to, indices);
    for (std::uint32_t& index : std::span(to).last(indices.size())) index += static_cast<std::uint32_t>(first_vertex);
}

/// Unit length, or up where there is no direction.
[[nodiscard]] inline Vec3 direction_of(Vec3 vector) {
    const glm::dvec3 wide(vector);
    const double length = std::sqrt(glm::dot(wide, wide));
    return length > 0 && std::isfinite(length) ? Vec3(wide * (1 / length)) : Vec3(0, 1, 0);
}

/// As long as twice the triangle's area.
[[nodiscard]] inline Vec3 face_normal(std::span<const Vec3> positions, const std::uint32_t* corners) {
    return glm::cross(positions[corners[1]] - positions[corners[0]], positions[corners[2]] - positions[corners[0]]);
}

}  // namespace dh::cook
