#include "apps/client/picture.h"

#include <charconv>

#include "base/text.h"

namespace dh::apps {
namespace {

constexpr std::string_view default_size = "1280x720";
constexpr int longest_side = 8192;

/// 0 if the text is not a side that can be drawn.
int parse_side(std::string_view text) {
    int side = 0;
    const char* end = std::from_chars(text.begin(), text.end(), side).ptr;
    return end == text.end() && side > 0 && side <= longest_side ? side : 0;
}

Result<render::Size> parse_size(std::string_view text) {
    const std::string lowered = lower_ascii(text);
    const std::vector<std::string_view> sides = split(lowered, 'x');
    const render::Size size{parse_side(sides.front()), parse_side(sides.back())};
    if (sides.size() == 2 && size.width > 0 && size.height > 0) return size;
    return error("usage", "--size takes WIDTHxHEIGHT, each from 1 to {}, and not \"{}\"", longest_side, text);
}

}  // namespace

void PictureFlags::declare(Command command) {
    command.flag("--render", render, "Write one picture and exit; needs no display")
        .option("--out", file, "With --render, the PNG file to write")
        .option("--size", size, fmt::format("With --render, WIDTHxHEIGHT in pixels (default {})", default_size));
}

Result<std::optional<Picture>> PictureFlags::read() const {
    if (!render) {
        if (!file.empty() || !size.empty()) return error("usage", "--out and --size go with --render");
        return std::nullopt;
    }
    if (file.empty()) return error("usage", "--render needs --out FILE.png");
    return Picture{file, DH_TRY(parse_size(size.empty() ? default_size : size))};
}

}  // namespace dh::apps
