#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/math.h"

namespace dh::cook {

struct Surface {
    std::span<const Vec3> positions;
    std::span<const std::uint32_t> indices;
    /// For each vertex, whether any shape moves it.
    const std::vector<bool>& shaped;
    /// The length that `asset::level_errors` are shares of.
    float mesh_size = 0;
};

/// The index lists of the levels of detail after the first. An empty one is not worth its bytes: the one before serves.
[[nodiscard]] std::vector<std::vector<std::uint32_t>> coarser_levels(const Surface& surface);

}  // namespace dh::cook
