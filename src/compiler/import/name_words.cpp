#include "compiler/import/name_words.h"

#include <algorithm>

#include "base/text.h"

namespace dh::compiler {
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

NameWords::NameWords(std::string_view name) {
    name.remove_prefix(name.find_last_of(":|") + 1);
    for (std::size_t start = 0, end = 1; start < name.size(); start = end++) {
        while (end < name.size() && !starts_word(name, end)) ++end;
        const Kind kind = kind_of(name[start]);
        std::string word = lower_ascii(name.substr(start, end - start));
        if (kind == Kind::separator) continue;
        if (kind == Kind::digit) {
            number = std::move(word);
            continue;
        }
        for (const auto& [mark, marked] : {std::pair<std::string_view, Side>{"left", Side::left},
                                           {"right", Side::right},
                                           {"左", Side::left},
                                           {"右", Side::right}}) {
            if (word.starts_with(mark)) {
                word.erase(0, mark.size());
                side = marked;
            } else if (kind == Kind::foreign && word.ends_with(mark)) {
                word.resize(word.size() - mark.size());
                side = marked;
            }
        }
        if (word == "l" || word == "r") {
            side = word == "l" ? Side::left : Side::right;
        } else if (!word.empty()) {
            words.push_back(std::move(word));
        }
    }
}

NameMatch NameWords::match(std::string_view alias) const {
    for (std::size_t left = words.size(); left > 0 && alias.ends_with(words[left - 1]); --left) {
        alias.remove_suffix(words[left - 1].size());
        if (alias.empty()) return left == 1 ? NameMatch::whole : NameMatch::ending;
    }
    return NameMatch::none;
}

bool NameWords::has(std::string_view choices) const {
    return std::ranges::any_of(split(choices, ' '), [&](std::string_view choice) {
        const bool foreign = kind_of(choice.front()) == Kind::foreign;
        return std::ranges::any_of(
            words, [&](const std::string& word) { return foreign ? word.contains(choice) : word == choice; });
    });
}

}  // namespace dh::compiler
