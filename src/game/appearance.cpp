#include "game/appearance.h"

#include <charconv>

#include "base/text.h"

namespace dh::game {

Result<> check_name(std::string_view name) {
    if (trimmed(name).empty() || name.size() > max_name_size || !is_printable(name)) {
        return error("badName", "a name is 1 to {} bytes of printable text", max_name_size);
    }
    return {};
}

Result<> check_password(std::string_view password) {
    if (password.size() > max_password_size || !is_printable(password)) {
        return error("badPassword", "a password is at most {} bytes of printable text", max_password_size);
    }
    return {};
}

Result<> check_avatar(std::string_view barcode) {
    if (barcode.empty()) return {};
    if (barcode.size() > max_barcode_size) {
        return error("badAvatar", "that barcode has {} bytes, and the limit is {}", barcode.size(), max_barcode_size);
    }
    if (!barcode.ends_with(".dh-avatar")) {
        return error("badAvatar", "\"{}\" does not end in .dh-avatar", barcode)
            .with_remedy("name one as dh import prints it, such as dev.example.avatars.otto:otto.dh-avatar");
    }
    DH_TRY(pallet::Barcode::parse(barcode));
    return {};
}

std::optional<std::uint32_t> parse_color(std::string_view text) {
    std::uint32_t color = 0;
    if (text.size() != 7 || text.front() != '#') return std::nullopt;
    if (std::from_chars(text.begin() + 1, text.end(), color, 16).ptr != text.end()) return std::nullopt;
    return color;
}

}  // namespace dh::game
