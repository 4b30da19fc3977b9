#include "base/text.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <numeric>

namespace dh {
namespace {

struct Character {
    /// Negative for a byte that is not UTF-8.
    utf8proc_int32_t code = -1;
    std::size_t size = 1;
};

Character first_character(std::string_view text) {
    Character character;
    const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                       static_cast<utf8proc_ssize_t>(text.size()), &character.code);
    if (size > 0) character.size = static_cast<std::size_t>(size);
    return character;
}

bool needs_escape(utf8proc_int32_t code) {
    return code < 0x20 || (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

bool is_plain_ascii(std::string_view text) {
    return std::ranges::all_of(text, [](char letter) { return letter >= 0x20 && letter < 0x7F; });
}

bool starts_character(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U;
}

std::string mapped(std::string_view text, int options) {
    utf8proc_uint8_t* result = nullptr;
    const auto size =
        utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), static_cast<utf8proc_ssize_t>(text.size()),
                     &result, static_cast<utf8proc_option_t>(options | UTF8PROC_STABLE | UTF8PROC_COMPOSE));
    const std::unique_ptr<void, void (*)(void*)> owner(result, std::free);
    if (size < 0) return std::string(text);
    return {reinterpret_cast<const char*>(result), static_cast<std::size_t>(size)};
}

// Insertions, deletions, changes and swaps of neighbors.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> older(b.size() + 1);
    std::vector<std::size_t> previous(b.size() + 1);
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        older.swap(previous);
        previous.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = std::min(row[j], older[j - 2] + 1);
            }
        }
    }
    return row.back();
}

}  // namespace

std::string printable(std::string_view text) {
    if (is_plain_ascii(text)) return std::string(text);
    std::string result;
    while (!text.empty()) {
        const Character character = first_character(text);
        // The \u form is JSON's too, so a line of JSON stays valid.
        if (character.code < 0) {
            result += fmt::format("\\u{:04x}", 0xFFFD);
        } else if (needs_escape(character.code)) {
            result += fmt::format("\\u{:04x}", character.code);
        } else {
            result += text.substr(0, character.size);
        }
        text.remove_prefix(character.size);
    }
    return result;
}

bool is_printable(std::string_view text) {
    return is_plain_ascii(text) || printable(text) == text;
}

std::string composed(std::string_view text) {
    return is_plain_ascii(text) ? std::string(text) : mapped(text, 0);
}

std::string folded(std::string_view text) {
    return is_plain_ascii(text) ? lower_ascii(text) : mapped(text, UTF8PROC_CASEFOLD);
}

std::string lower_ascii(std::string_view text) {
    std::string result(text);
    for (char& letter : result) {
        if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
    }
    return result;
}

std::size_t count_characters(std::string_view text) {
    return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

std::size_t offset_of_character(std::string_view text, std::size_t index) {
    for (std::size_t offset = 0; offset < text.size(); ++offset) {
        if (starts_character(text[offset]) && index-- == 0) return offset;
    }
    return text.size();
}

std::size_t display_width(std::string_view text) {
    std::size_t width = 0;
    while (!text.empty()) {
        const Character character = first_character(text);
        width += character.code < 0 ? 1 : static_cast<std::size_t>(utf8proc_charwidth(character.code));
        text.remove_prefix(character.size);
    }
    return width;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view spaces = " \t\r\n";
    const std::size_t first = text.find_first_not_of(spaces);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(spaces) + 1 - first);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
        pieces.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    pieces.push_back(text);
    return pieces;
}

std::string joined(std::span<const std::string> pieces, std::string_view separator) {
    std::string result;
    for (const std::string& piece : pieces) {
        if (&piece != pieces.data()) result += separator;
        result += piece;
    }
    return result;
}

std::vector<std::string> nearest_names(std::string_view name, std::span<const std::string> candidates,
                                       std::size_t count) {
    constexpr std::size_t longest_name = 256;
    if (name.size() > longest_name) return {};
    const std::string wanted = folded(name);
    const std::size_t reach = std::clamp<std::size_t>((wanted.size() + 1) / 3, 1, 6);

    std::vector<std::pair<std::size_t, std::string>> near;
    for (const std::string& candidate : candidates) {
        const std::string known = folded(candidate);
        const std::size_t shorter = std::min(known.size(), wanted.size());
        const bool close_in_size = std::max(known.size(), wanted.size()) - shorter <= reach;
        const std::size_t distance = close_in_size ? edit_distance(wanted, known) : reach + 1;
        if (distance <= reach || (shorter >= 3 && (known.contains(wanted) || wanted.contains(known)))) {
            near.emplace_back(std::min(distance, reach + 1), candidate);
        }
    }
    std::ranges::sort(near);
    near.erase(std::unique(near.begin(), near.end()), near.end());

    std::vector<std::string> names;
    for (auto& [distance, candidate] : near) {
        // One clear favorite reads better than a list that trails off.
        if (names.size() == count || distance > near.front().first + 1) break;
        names.push_back(std::move(candidate));
    }
    return names;
}

std::string did_you_mean(std::string_view name, std::span<const std::string> candidates) {
    const std::vector<std::string> names = nearest_names(name, candidates);
    return names.empty() ? "" : fmt::format("did you mean \"{}\"?", joined(names, "\" or \""));
}

std::string size_text(std::uint64_t bytes) {
    if (bytes < 1024) return fmt::format("{} B", bytes);
    constexpr std::array units{"KiB", "MiB", "GiB", "TiB"};
    double amount = static_cast<double>(bytes) / 1024;
    std::size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < units.size(); ++unit) amount /= 1024;
    return fmt::format("{:.1f} {}", amount, units[unit]);
}

}  // namespace dh
