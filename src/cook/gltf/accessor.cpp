#include "cook/gltf/accessor.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace dh::cook::gltf {
namespace {

/// Far past any real model, and small enough that products of two stay finite.
constexpr float largest_number = 1e15F;

template <class Stored>
Stored load(const std::byte* from) {
    Stored value{};
    std::memcpy(&value, from, sizeof(value));
    return value;
}

template <class Stored>
bool convert(const Rows rows, float* out, std::size_t out_width) {
    const std::size_t width = std::min(rows.width, out_width);
    const float divisor = rows.normalized ? static_cast<float>(std::numeric_limits<Stored>::max()) : 1;
    const float lowest = rows.normalized ? -1 : -largest_number;
    bool all_finite = true;
    for (std::size_t row = 0; row < rows.count; ++row, out += out_width) {
        for (std::size_t column = 0; column < width; ++column) {
            const auto value = load<Stored>(rows.data + row * rows.stride + column * sizeof(Stored));
            if constexpr (std::is_integral_v<Stored>) {
                out[column] = std::max(static_cast<float>(value) / divisor, lowest);
            } else {
                const bool finite = std::abs(value) <= largest_number;
                out[column] = finite ? value : 0;
                all_finite &= finite;
            }
        }
    }
    return all_finite;
}

template <class Stored>
std::vector<std::uint32_t> widened(const Rows rows) {
    std::vector<std::uint32_t> indices(rows.count);
    if (rows.data == nullptr) return indices;
    for (std::size_t row = 0; row < rows.count; ++row) indices[row] = load<Stored>(rows.data + row * rows.stride);
    return indices;
}

}  // namespace

std::size_t size_of(Component component) {
    switch (component) {
    case Component::i8:
    case Component::u8:
        return 1;
    case Component::i16:
    case Component::u16:
        return 2;
    case Component::u32:
    case Component::f32:
        return 4;
    }
    return 0;
}

bool Rows::to_floats(float* out, std::size_t out_width) const {
    if (data == nullptr) return true;
    switch (component) {
    case Component::i8:
        return convert<std::int8_t>(*this, out, out_width);
    case Component::u8:
        return convert<std::uint8_t>(*this, out, out_width);
    case Component::i16:
        return convert<std::int16_t>(*this, out, out_width);
    case Component::u16:
        return convert<std::uint16_t>(*this, out, out_width);
    case Component::u32:
        return convert<std::uint32_t>(*this, out, out_width);
    case Component::f32:
        break;
    }
    return convert<float>(*this, out, out_width);
}

std::optional<std::vector<std::uint32_t>> Rows::to_indices() const {
    if (width != 1 || component == Component::f32) return std::nullopt;
    if (size_of(component) == 1) return widened<std::uint8_t>(*this);
    return size_of(component) == 2 ? widened<std::uint16_t>(*this) : widened<std::uint32_t>(*this);
}

}  // namespace dh::cook::gltf
