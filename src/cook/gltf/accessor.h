#pragma once

#include <optional>
#include <vector>

#include "base/bytes.h"

namespace dh::cook::gltf {

/// With glTF's own numbers.
enum class Component : std::uint16_t { i8 = 5120, u8 = 5121, i16 = 5122, u16 = 5123, u32 = 5125, f32 = 5126 };

/// Zero for a number that names no type.
[[nodiscard]] std::size_t size_of(Component component);

/// Rows of numbers as a file stores them, already known to lie within their buffer.
struct Rows {
    /// Null where every number is zero.
    const std::byte* data = nullptr;
    std::size_t count = 0;
    /// Numbers in a row.
    std::size_t width = 0;
    std::size_t stride = 0;
    Component component = Component::f32;
    bool normalized = false;

    /// Writes as much of each row as fits `out_width`. Returns false if a number was not finite; it becomes zero.
    bool to_floats(float* out, std::size_t out_width) const;
    /// Nothing unless the rows are single unsigned integers.
    [[nodiscard]] std::optional<std::vector<std::uint32_t>> to_indices() const;
};

struct Accessor {
    Rows rows;
    /// The rows that `replacements` stand in for, each below `rows.count`.
    std::vector<std::uint32_t> replaced;
    Rows replacements;
};

}  // namespace dh::cook::gltf
