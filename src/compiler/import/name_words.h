#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace dh::compiler {

enum class Side : std::uint8_t { center, left, right };

enum class NameMatch : std::uint8_t { none, ending, whole };

/// A bone's or a shape's name, with what differs between tools taken away. "mixamorig:LeftUpLeg", "up_leg.L" and
/// "Bip01 L UpLeg" all have the words "up" and "leg", on the left.
struct NameWords {
    /// Lowercase, without the side and without numbers.
    std::vector<std::string> words;
    Side side = Side::center;
    /// The last run of digits, as written.
    std::string number;

    explicit NameWords(std::string_view name);

    /// Whether the words, run together, are `alias` or end with it at the start of a word.
    [[nodiscard]] NameMatch match(std::string_view alias) const;
    /// Whether any word is one of the space-separated `choices`. Japanese has no word breaks, so a choice that is not
    /// ASCII may be anywhere in a word.
    [[nodiscard]] bool has(std::string_view choices) const;
};

}  // namespace dh::compiler
