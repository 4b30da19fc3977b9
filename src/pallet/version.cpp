#include "pallet/version.h"

#include <algorithm>
#include <charconv>
#include <optional>

#include "base/text.h"

namespace dh::pallet {
namespace {

constexpr std::size_t max_text_length = 128;

std::optional<std::uint32_t> to_number(std::string_view text) {
    constexpr std::size_t max_digits = 9;
    std::uint32_t value = 0;
    if (text.empty() || text.size() > max_digits) return std::nullopt;
    if (std::from_chars(text.begin(), text.end(), value).ptr != text.end()) return std::nullopt;
    return value;
}

bool is_label(std::string_view text) {
    return !text.empty() &&
           lower_ascii(text).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-.") == std::string::npos;
}

/// A version of which only the first `given` numbers are stated.
struct Pattern {
    Version version;
    std::size_t given = 0;
};

std::optional<Pattern> parse_pattern(std::string_view text) {
    Pattern pattern;
    if (const std::size_t plus = text.find('+'); plus != std::string_view::npos) {
        if (!is_label(text.substr(plus + 1))) return std::nullopt;
        text = text.substr(0, plus);
    }
    if (const std::size_t dash = text.find('-'); dash != std::string_view::npos) {
        pattern.version.prerelease = text.substr(dash + 1);
        if (!is_label(pattern.version.prerelease)) return std::nullopt;
        text = text.substr(0, dash);
    }
    const std::vector<std::string_view> parts = split(text, '.');
    if (parts.size() > 3) return std::nullopt;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (parts[i] == "*" || parts[i] == "x" || parts[i] == "X") continue;
        const std::optional<std::uint32_t> number = to_number(parts[i]);
        if (!number || pattern.given != i) return std::nullopt;
        pattern.version.numbers[pattern.given++] = *number;
    }
    return pattern;
}

/// The lowest version that differs from `version` in the number at `place`.
Version next_at(Version version, std::size_t place) {
    ++version.numbers[place];
    for (std::size_t later = place + 1; later < 3; ++later) version.numbers[later] = 0;
    version.prerelease = "0";
    return version;
}

}  // namespace

Result<Version> Version::parse(std::string_view text) {
    const std::optional<Pattern> pattern = text.size() <= max_text_length ? parse_pattern(text) : std::nullopt;
    if (pattern && pattern->given == 3) return pattern->version;
    return error("badVersion", "\"{}\" is not a version", text.substr(0, max_text_length))
        .with_remedy("write three numbers, such as \"1.0.0\"");
}

std::strong_ordering Version::operator<=>(const Version& other) const {
    if (numbers != other.numbers) return numbers <=> other.numbers;
    if (prerelease.empty() || other.prerelease.empty()) return prerelease.empty() <=> other.prerelease.empty();
    const auto ours = split(prerelease, '.');
    const auto theirs = split(other.prerelease, '.');
    return std::lexicographical_compare_three_way(
        ours.begin(), ours.end(), theirs.begin(), theirs.end(), [](std::string_view a, std::string_view b) {
            const auto a_number = to_number(a);
            const auto b_number = to_number(b);
            if (a_number && b_number) return *a_number <=> *b_number;
            return a_number || b_number ? b_number.has_value() <=> a_number.has_value() : a <=> b;
        });
}

bool VersionRange::add_term(std::vector<Bound>& bounds, std::string_view sign, std::string_view text) {
    const std::optional<Pattern> pattern = parse_pattern(text);
    if (!pattern) return false;
    const auto& [version, given] = *pattern;
    if (given == 0) return sign.empty();

    const Bound at_least{version, false, true};
    const Bound at_most = given == 3 ? Bound{version, true, true} : Bound{next_at(version, given - 1), true, false};
    if (sign == "^" || sign == "~") {
        std::size_t place = sign == "~" && given > 1 ? 1 : 0;
        while (sign == "^" && place + 1 < given && version.numbers[place] == 0) ++place;
        bounds.insert(bounds.end(), {at_least, {next_at(version, place), true, false}});
    } else if (sign.empty() || sign == "=") {
        bounds.insert(bounds.end(), {at_least, at_most});
    } else if (sign == ">=" || sign == "<=") {
        bounds.push_back(sign == ">=" ? at_least : at_most);
    } else if (sign == ">" || sign == "<") {
        const Bound& opposite = sign == "<" ? at_least : at_most;
        bounds.push_back({opposite.version, !opposite.upper, !opposite.inclusive});
    } else {
        return false;
    }
    return true;
}

Result<VersionRange> VersionRange::parse(std::string_view text) {
    const auto refusal = [&] {
        return error("badVersionRange", "\"{}\" is not a version range", text.substr(0, max_text_length))
            .with_remedy(R"(write one such as "^1.0.0", "~1.2.0", ">=1.0.0 <2.0.0", "1.2.3" or "*")");
    };
    if (text.size() > max_text_length) return refusal();
    VersionRange range;
    range.alternatives_.emplace_back();
    std::string_view rest = text;
    const auto take = [&](std::size_t size) {
        const std::string_view piece = rest.substr(0, size);
        rest = trimmed(rest.substr(piece.size()));
        return piece;
    };
    take(0);
    while (true) {
        const std::string_view sign = take(rest.find_first_not_of("^~<>="));
        if (!add_term(range.alternatives_.back(), sign, take(rest.find_first_of(" ,|")))) return refusal();
        if (rest.empty()) return range;
        if (rest.starts_with(',')) take(1);
        if (rest.starts_with("||")) {
            take(2);
            range.alternatives_.emplace_back();
        }
    }
}

bool VersionRange::allows(const Version& version) const {
    return std::ranges::any_of(alternatives_, [&](const std::vector<Bound>& bounds) {
        return std::ranges::all_of(bounds, [&](const Bound& bound) {
            return version == bound.version ? bound.inclusive : (version < bound.version) == bound.upper;
        });
    });
}

bool version_satisfies(std::string_view version, std::string_view range) {
    const Result<Version> have = Version::parse(version);
    const Result<VersionRange> want = VersionRange::parse(range);
    return have && want && want->allows(*have);
}

}  // namespace dh::pallet
