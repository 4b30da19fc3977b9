#include "pallet/barcode.h"

#include <algorithm>

#include "base/hash.h"
#include "base/text.h"

namespace dh::pallet {
namespace {

constexpr std::size_t max_path_part_length = 255;

bool is_letter_or_digit(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
}

bool is_segment(std::string_view segment) {
    return !segment.empty() && is_letter_or_digit(segment.front()) && std::ranges::all_of(segment, [](char letter) {
        return is_letter_or_digit(letter) || letter == '-' || letter == '_';
    });
}

}  // namespace

Result<> check_id(std::string_view id) {
    if (id == core_id) return {};
    if (id.size() > max_id_length) {
        return error("badId", "a pallet ID has {} characters; the limit is {}", id.size(), max_id_length);
    }
    const std::vector<std::string_view> segments = split(id, '.');
    if (segments.size() >= 2 && std::ranges::all_of(segments, is_segment)) return {};

    std::vector<std::string> mended;
    if (segments.size() < 2) mended = {"local", "avatars"};
    for (const std::string_view segment : segments) mended.push_back(legal_segment(segment));
    return error("badId", "\"{}\" is not a pallet ID: two or more dotted parts of lowercase letters, digits, - and _",
                 id)
        .with_remedy(fmt::format("try \"{}\"", joined(mended, ".")));
}

std::string legal_segment(std::string_view text) {
    constexpr std::size_t longest = 48;
    std::string segment;
    bool lost_letters = text.size() > longest;
    for (const char letter : lower_ascii(text.substr(0, longest))) {
        lost_letters = lost_letters || static_cast<unsigned char>(letter) >= 0x80;
        if (is_letter_or_digit(letter)) {
            segment += letter;
        } else if (!segment.empty() && segment.back() != '-') {
            segment += '-';
        }
    }
    if (segment.ends_with('-')) segment.pop_back();
    if (segment.empty()) segment = "unnamed";
    // Two names that differ only in what was dropped must not become one ID.
    return lost_letters ? segment + '-' + sha256(bytes_of(composed(text))).hex().substr(0, 6) : segment;
}

std::string folder_of_id(std::string_view id) {
    std::string folder(id);
    const std::size_t first_dot = folder.find('.');
    if (first_dot != std::string::npos) {
        std::replace(folder.begin() + static_cast<std::ptrdiff_t>(first_dot) + 1, folder.end(), '.', '/');
    }
    return folder;
}

Result<> check_path(std::string_view path) {
    if (path.size() > max_path_length) {
        return error("badPath", "a path has {} bytes; the limit is {}", path.size(), max_path_length);
    }
    const auto refuse = [&](std::string_view why) { return error("badPath", "the path \"{}\" {}", path, why); };
    if (!is_printable(path)) return refuse("has a control character or is not UTF-8");
    if (path.contains('\\') || path.contains(':')) return refuse("has a colon or a backslash");
    for (const std::string_view part : split(path, '/')) {
        if (part.empty() || part == "." || part == "..") return refuse(R"(has an empty, "." or ".." part)");
        if (part.size() > max_path_part_length) return refuse("has a name over 255 bytes");
    }
    return {};
}

std::string_view extension_of(std::string_view path) {
    const std::size_t dot = path.rfind('.');
    return dot == std::string_view::npos || path.substr(dot).contains('/') ? std::string_view() : path.substr(dot);
}

std::string_view stem_of(std::string_view path) {
    path.remove_suffix(extension_of(path).size());
    return path.substr(path.rfind('/') + 1);
}

std::string with_extension(std::string_view path, std::string_view extension) {
    path.remove_suffix(extension_of(path).size());
    return std::string(path).append(extension);
}

Result<Barcode> Barcode::parse(std::string_view text) {
    const std::size_t colon = text.find(':');
    if (colon == std::string_view::npos) {
        return error("badBarcode", "\"{}\" is not a barcode", text.substr(0, max_path_length))
            .with_remedy("a barcode is a pallet ID, a colon and a path: dev.example.avatars.nova:nova.dh-avatar");
    }
    Barcode barcode{std::string(text.substr(0, colon)), std::string(text.substr(colon + 1))};
    DH_TRY(check_id(barcode.pallet));
    DH_TRY(check_path(barcode.path));
    return barcode;
}

}  // namespace dh::pallet
