#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace dh {

/// Safe to show: control characters, direction overrides and broken UTF-8 become visible escapes.
[[nodiscard]] std::string printable(std::string_view text);
/// Whether `printable` would leave the text as it is.
[[nodiscard]] bool is_printable(std::string_view text);

/// Unicode's composed form (NFC). Broken UTF-8 comes back as it is.
[[nodiscard]] std::string composed(std::string_view text);
/// The same for any two spellings that differ only in letter case or Unicode form.
[[nodiscard]] std::string folded(std::string_view text);
[[nodiscard]] std::string lower_ascii(std::string_view text);

[[nodiscard]] std::size_t count_characters(std::string_view text);
/// Where character `index` starts, or the text's size if there are not that many.
[[nodiscard]] std::size_t offset_of_character(std::string_view text, std::size_t index);
/// In a terminal's columns.
[[nodiscard]] std::size_t display_width(std::string_view text);

[[nodiscard]] std::string_view trimmed(std::string_view text);
/// Keeps empty pieces.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);
[[nodiscard]] std::string joined(std::span<const std::string> pieces, std::string_view separator);

/// Up to `count` of the candidates that `name` may be a slip for, nearest first.
[[nodiscard]] std::vector<std::string> nearest_names(std::string_view name, std::span<const std::string> candidates,
                                                     std::size_t count = 3);
/// `did you mean "a" or "b"?`, or empty when no candidate is near.
[[nodiscard]] std::string did_you_mean(std::string_view name, std::span<const std::string> candidates);

/// "812 B", "1.5 MiB".
[[nodiscard]] std::string size_text(std::uint64_t bytes);

}  // namespace dh
