#pragma once

#include "base/bytes.h"
#include "base/math.h"
#include "base/result.h"

namespace dh::asset {

inline constexpr std::size_t stand_in_header_size = 44;

/// Of the whole file.
[[nodiscard]] constexpr std::size_t stand_in_size(std::size_t vertices, std::size_t triangles) {
    return stand_in_header_size + 8 * vertices + 6 * triangles;
}

/// A model's bounds and tiny silhouette, in its root frame at rest: the content of a `.dh-proxy`.
struct StandIn {
    Bounds bounds;
    std::uint32_t source_triangles = 0;
    /// These three are empty where there are bounds alone.
    std::vector<Vec3> positions;
    std::vector<Vec3> normals;
    std::vector<std::uint32_t> indices;
};

/// Reads a stand-in from bytes that anyone may have written. Never allocates more than `bytes` can fill.
[[nodiscard]] Result<StandIn> read_stand_in(ByteView bytes);
/// Needs only the first `stand_in_header_size` bytes.
[[nodiscard]] Result<Bounds> read_stand_in_bounds(ByteView bytes);
/// The counts must fit 16 bits.
[[nodiscard]] Bytes write_stand_in(const StandIn& stand_in);

}  // namespace dh::asset
