#include "asset/name_splitting.h"

#include <cstdint>

namespace dh::asset {
namespace {

enum class Kind : std::uint8_t { separator, digit, lower, upper, foreign };

Kind kind_of(char letter) {
    if (letter >= '0' && letter <= '9') return Kind::digit;
    if (letter >= 'a' && letter <= 'z') return Kind::lower;
    if (letter >= 'A' && letter <= 'Z') return Kind::upper;
    return static_cast<unsigned char>(letter) >= 0x80 ? Kind::foreign : Kind::separator;
}

bool starts_word(std::string_view name, std::size_t at) {
    const Kind before = kind_of(name[at - 1]);
    const Kind here = kind_of(name[at]);
    if (before != Kind::upper) return before != here;
    if (here == Kind::upper) return at + 1 < name.size() && kind_of(name[at + 1]) == Kind::lower;  // "LEye"
    return here != Kind::lower;
}

}  // namespace

std::vector<std::string_view> split_name(std::string_view name) {
    name.remove_prefix(name.find_last_of(":|") + 1);
    std::vector<std::string_view> words;
    for (std::size_t start = 0, end = 1; start < name.size(); start = end++) {
        while (end < name.size() && !starts_word(name, end)) ++end;
        if (kind_of(name[start]) != Kind::separator) words.push_back(name.substr(start, end - start));
    }
    return words;
}

}  // namespace dh::asset
