#include "samples/paint.h"

#include <algorithm>
#include <cmath>

namespace dh::samples {

Color rgb(std::uint32_t hex) {
    return Color(hex >> 16U & 255U, hex >> 8U & 255U, hex & 255U) / 255.0F;
}

Paint flat(Color color) {
    return [color](const Spot&) { return color; };
}

Paint rising(Color low, float from, Color high, float to) {
    return [=](const Spot& spot) { return glm::mix(low, high, ramp(spot.position.y, from, to)); };
}

void dab(Color& color, Color mark, float coverage) {
    color = glm::mix(color, mark, coverage);
}

float ramp(float value, float from, float to) {
    const float t = std::clamp((value - from) / (to - from), 0.0F, 1.0F);
    return t * t * (3 - 2 * t);
}

float fill(float distance, float soft) {
    return ramp(distance, soft, -soft);
}

float line(float distance, float half_width, float soft) {
    return fill(std::abs(distance) - half_width, soft);
}

float oval(Vec2 point, Vec2 center, Vec2 radii, float squareness) {
    return ellipsoid({point, 0}, {center, 0}, {radii, radii.x}, squareness);
}

float zigzag(float value) {
    return std::abs(2 * (value - std::floor(value)) - 1);
}

Vec2 folded(const Spot& spot) {
    return {std::abs(spot.position.x), spot.position.y};
}

}  // namespace dh::samples
