#pragma once

#include <optional>

#include "pallet/barcode.h"

namespace dh::game {

inline constexpr std::size_t max_name_size = 64;
inline constexpr std::size_t max_barcode_size = 256;
inline constexpr std::size_t max_password_size = 128;

/// Printable, not blank, and short.
[[nodiscard]] Result<> check_name(std::string_view name);
[[nodiscard]] Result<> check_password(std::string_view password);
/// Empty, for no avatar, or a short barcode of a `.dh-avatar`.
[[nodiscard]] Result<> check_avatar(std::string_view barcode);
/// "#rrggbb" as 0xRRGGBB.
[[nodiscard]] std::optional<std::uint32_t> parse_color(std::string_view text);

}  // namespace dh::game
