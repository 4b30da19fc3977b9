#include "cook/gltf/uri.h"

#include <array>
#include <charconv>

#include "base/text.h"

namespace dh::cook::gltf {
namespace {

constexpr std::uint8_t ignored = 64;
constexpr std::uint8_t illegal = 65;

/// Both of base64's alphabets.
constexpr auto digit_values = [] {
    std::array<std::uint8_t, 256> values{};
    values.fill(illegal);
    std::uint8_t next = 0;
    for (const char digit : std::string_view("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")) {
        values[static_cast<std::uint8_t>(digit)] = next++;
    }
    values['-'] = values['+'];
    values['_'] = values['/'];
    values['='] = values[' '] = values['\r'] = values['\n'] = ignored;
    return values;
}();

std::optional<Bytes> base64_decoded(std::string_view text) {
    Bytes bytes(text.size() * 3 / 4);
    std::byte* out = bytes.data();
    std::uint32_t bits = 0;
    unsigned bit_count = 0;
    for (const char digit : text) {
        const std::uint8_t value = digit_values[static_cast<std::uint8_t>(digit)];
        if (value == illegal) return std::nullopt;
        if (value == ignored) continue;
        bits = bits << 6 | value;
        bit_count += 6;
        if (bit_count < 8) continue;
        bit_count -= 8;
        *out++ = static_cast<std::byte>(bits >> bit_count);
    }
    bytes.resize(static_cast<std::size_t>(out - bytes.data()));
    return bytes;
}

}  // namespace

bool is_data_uri(std::string_view uri) {
    return lower_ascii(uri.substr(0, 5)) == "data:";
}

std::optional<Bytes> data_of(std::string_view uri) {
    const std::size_t comma = uri.find(',');
    if (comma == std::string_view::npos) return std::nullopt;
    const std::string_view data = uri.substr(comma + 1);
    if (!uri.substr(0, comma).ends_with(";base64")) return Bytes(bytes_of(percent_decoded(data)));
    return data.contains('%') ? base64_decoded(percent_decoded(data)) : base64_decoded(data);
}

std::string percent_decoded(std::string_view text) {
    std::string decoded;
    for (std::size_t at = 0; at < text.size(); ++at) {
        std::uint8_t value = 0;
        const bool escape = text[at] == '%' && at + 2 < text.size() &&
                            std::from_chars(&text[at + 1], &text[at + 1] + 2, value, 16).ptr == &text[at + 1] + 2;
        decoded += escape ? static_cast<char>(value) : text[at];
        if (escape) at += 2;
    }
    return decoded;
}

}  // namespace dh::cook::gltf
