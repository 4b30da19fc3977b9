#include "compiler/import/name_words.h"

#include <algorithm>

#include "asset/name_splitting.h"
#include "base/text.h"

namespace dh::compiler {
namespace {

bool is_foreign(std::string_view word) {
    return static_cast<unsigned char>(word.front()) >= 0x80;
}

}  // namespace

NameWords::NameWords(std::string_view name) {
    for (const std::string_view piece : asset::split_name(name)) {
        std::string word = lower_ascii(piece);
        if (std::isdigit(word[0] & 0xFF) != 0) {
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
            } else if (is_foreign(piece) && word.ends_with(mark)) {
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
        const bool foreign = is_foreign(choice);
        return std::ranges::any_of(
            words, [&](const std::string& word) { return foreign ? word.contains(choice) : word == choice; });
    });
}

}  // namespace dh::compiler
