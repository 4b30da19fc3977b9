#pragma once

// A paint says what color lies at a spot. Marks are laid one over another, each with a coverage from 0 to 1.

#include "samples/surface.h"

namespace dh::samples {

/// sRGB, 0..1.
using Color = Vec3;
using Paint = std::function<Color(const Spot&)>;

/// From 0xRRGGBB.
[[nodiscard]] Color rgb(std::uint32_t hex);
[[nodiscard]] Paint flat(Color color);
/// `low` at the height `from`, fading to `high` at the height `to`.
[[nodiscard]] Paint rising(Color low, float from, Color high, float to);

/// Lays `mark` over `color`.
void dab(Color& color, Color mark, float coverage);

/// Eases from 0 at `from` to 1 at `to`, whichever is greater.
[[nodiscard]] float ramp(float value, float from, float to);
/// Covers where `distance` is negative, with an edge that blurs `soft` to each side.
[[nodiscard]] float fill(float distance, float soft = 0.0015F);
/// Covers within `half_width` of where `distance` is zero.
[[nodiscard]] float line(float distance, float half_width, float soft = 0.0012F);

/// Roughly the distance to an ellipse's edge, negative inside. A `squareness` over 2 makes it a rounded box.
[[nodiscard]] float oval(Vec2 point, Vec2 center, Vec2 radii, float squareness = 2);
/// Falls from 1 to 0 and rises again, once for each whole number: stripes, stitches and zigzags.
[[nodiscard]] float zigzag(float value);
/// The spot as seen from the front, with both sides folded onto the left.
[[nodiscard]] Vec2 folded(const Spot& spot);

}  // namespace dh::samples
