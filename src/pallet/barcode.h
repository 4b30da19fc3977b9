#pragma once

#include <compare>
#include <string>

#include "base/result.h"

namespace dh::pallet {

/// The engine's own pallet. It is built into the programs and never travels.
inline constexpr std::string_view core_id = "core";
inline constexpr std::size_t max_id_length = 128;
inline constexpr std::size_t max_path_length = 1024;

/// Reverse DNS: two or more dotted segments of lowercase letters, digits, `-` and `_`. An ID that passes is safe as a
/// file name. `core` passes too; whoever takes in a pallet refuses it.
[[nodiscard]] Result<> check_id(std::string_view id);
/// The nearest legal ID segment to any text; never empty.
[[nodiscard]] std::string legal_segment(std::string_view text);
/// Where the pallet's sources belong: "dev.example/avatars/nova".
[[nodiscard]] std::string folder_of_id(std::string_view id);

/// Relative, slash-separated, printable, with no empty, `.` or `..` part and none of `\:`. A path that passes stays
/// inside whatever folder it is joined to.
[[nodiscard]] Result<> check_path(std::string_view path);
/// The last part's extension with its dot, or empty.
[[nodiscard]] std::string_view extension_of(std::string_view path);
/// The last part without its extension.
[[nodiscard]] std::string_view stem_of(std::string_view path);
[[nodiscard]] std::string with_extension(std::string_view path, std::string_view extension);

/// An asset's full name, `pallet.id:path/to/asset`.
struct Barcode {
    std::string pallet;
    std::string path;

    [[nodiscard]] static Result<Barcode> parse(std::string_view text);
    [[nodiscard]] std::string text() const { return pallet + ':' + path; }
    auto operator<=>(const Barcode&) const = default;
};

}  // namespace dh::pallet
