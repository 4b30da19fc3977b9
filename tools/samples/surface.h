#pragma once

// Every piece of a character is a grid of points bent into shape. A grid needs no unwrapping, deforms evenly, and can
// be painted by asking where each texel lies in space.

#include <functional>
#include <numbers>
#include <optional>
#include <vector>

#include "base/math.h"

namespace dh::samples {

inline constexpr float pi = std::numbers::pi_v<float>;

/// A place on a surface. `uv` runs from 0 to 1 across its grid.
struct Spot {
    Vec3 position{0};
    Vec3 normal{0, 0, 1};
    Vec2 uv{0};
};

/// How many cells a grid has along u and along v.
struct Cells {
    std::uint32_t columns = 16;
    std::uint32_t rows = 10;
};

/// Faces the side from which u turns counterclockwise into v.
struct Surface {
    Cells cells;
    /// One for each corner, row by row.
    std::vector<Vec3> points;
    std::vector<Vec3> normals;
    /// For each cell, whether it is left out.
    std::vector<bool> holes;

    [[nodiscard]] std::array<std::uint32_t, 4> corners(std::uint32_t cell) const;
    [[nodiscard]] Vec2 uv(std::uint32_t corner) const;
    [[nodiscard]] Spot at(Vec2 uv) const;
    /// The lengths of the longest row and the longest column.
    [[nodiscard]] Vec2 extent() const;
    /// Corner indices, three a triangle, less holes and the slivers at poles.
    [[nodiscard]] std::vector<std::uint32_t> triangles() const;

    /// Turned about the origin by Euler degrees, then moved to `position`.
    [[nodiscard]] Surface placed(Vec3 position, Vec3 degrees = Vec3(0)) const;
};

/// Normals are smooth across a seam where the first and last columns meet, and at rows that shrink to a point.
[[nodiscard]] Surface grid(Cells cells, const std::function<Vec3(Vec2)>& point);

/// The unit vector `azimuth` degrees from +Z toward +X, and `elevation` degrees up.
[[nodiscard]] Vec3 heading(float azimuth, float elevation);

/// An ellipsoid, with v rising along Y. A `squareness` over 2 swells it toward a rounded box.
[[nodiscard]] Surface blob(Vec3 center, Vec3 radii, float squareness = 2, Cells cells = {});

/// A ring around the Y axis. `radii` are along X and Z; `thickness` is the section's radius outward and upward.
[[nodiscard]] Surface ring(Vec2 radii, Vec2 thickness, Cells cells = {20, 8});

/// An elliptical cross-section of a tube. `depth` is its radius toward the tube's front and `width` the one across.
struct Section {
    Vec3 center{0};
    float width = 0;
    float depth = width;
};

struct TubeStyle {
    std::uint32_t sides = 12;
    /// Rows from each section to the next.
    std::uint32_t steps = 3;
    /// How far the ends bulge: 1 is a half sphere.
    float cap = 1;
    /// Must not lie along the tube.
    Vec3 front{0, 0, 1};
    /// If set, the front faces away from this point instead, as hair lies on a head.
    std::optional<Vec3> around;
};

/// A closed, smooth loft through the sections, with v along it and its front at u = 0.25. A width of 0 ends in a point.
[[nodiscard]] Surface tube(const std::vector<Section>& sections, const TubeStyle& style = {});

/// A solid, as roughly the distance to its skin: negative inside.
using Field = std::function<float(Vec3)>;

[[nodiscard]] float ellipsoid(Vec3 point, Vec3 center, Vec3 radii, float squareness = 2);
/// The union of two solids, with a fillet about `reach` wide.
[[nodiscard]] float blend(float first, float second, float reach);
/// Where a ray from inside a solid leaves it, within a meter.
[[nodiscard]] Spot leave(const Field& solid, Vec3 from, Vec3 direction);

}  // namespace dh::samples
