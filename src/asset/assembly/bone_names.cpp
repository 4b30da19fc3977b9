#include "asset/assembly/bone_names.h"

#include <algorithm>
#include <map>
#include <set>

#include "asset/name_splitting.h"
#include "base/text.h"

namespace dh::asset::assembly {
namespace {

using Words = std::vector<std::string>;

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

Words words_of(std::string_view name) {
    Words words;
    for (std::string_view word : split_name(name)) {
        while (word.size() > 1 && word[0] == '0') word.remove_prefix(1);
        std::string lower = lower_ascii(word);
        words.push_back(lower == "left" || lower == "right" ? lower.substr(0, 1) : std::move(lower));
    }
    return words;
}

bool is_side(std::string_view word) {
    return word == "l" || word == "r";
}

std::string key_of(const Words& words, const std::set<std::string>& dropped) {
    std::string key;
    std::string side;
    for (const std::string& word : words) {
        if (dropped.contains(word)) continue;
        // Keeps "Hair1_11" apart from "Hair11_1".
        if (!key.empty() && is_digit(key.back()) && is_digit(word[0])) key += '.';
        (is_side(word) ? side : key) += word;
    }
    return key.empty() ? key : key + ' ' + side;
}

std::string_view without_copy_number(std::string_view name) {
    const bool numbered = name.size() > 4 && name.substr(name.size() - 4, 3) == ".00";
    return numbered ? name.substr(0, name.size() - 4) : name;
}

struct Skeleton {
    explicit Skeleton(std::span<const std::string_view> names) {
        for (const std::string_view name : names) {
            bones.push_back(words_of(name));
            for (const std::string& word : bones.back()) ++uses[word];
        }
    }

    /// Prefixes and suffixes, such as "mixamorig" or an outfit's name.
    [[nodiscard]] std::set<std::string> affixes(const Skeleton& other, const Words& likely = {}) const {
        std::set<std::string> found;
        const std::set<std::string> named(likely.begin(), likely.end());
        for (const auto& [word, count] : uses) {
            const bool common = count > 1 && 2 * count >= bones.size();
            if ((common || named.contains(word)) && !is_side(word) && !other.uses.contains(word)) found.insert(word);
        }
        return found;
    }

    std::vector<Words> bones;
    std::map<std::string, std::size_t> uses;
};

}  // namespace

std::vector<std::uint32_t> match_bone_names(std::span<const std::string_view> garment, std::string_view garment_name,
                                            std::span<const std::string_view> wearer, std::vector<bool> taken) {
    Skeleton ours(garment);
    const Skeleton theirs(wearer);
    std::vector<std::uint32_t> matches(garment.size(), none);
    const auto match = [&](const std::set<std::string>& our_affixes, const std::set<std::string>& their_affixes) {
        std::multimap<std::string, std::uint32_t> free;
        for (std::uint32_t bone = 0; bone < wearer.size(); ++bone) {
            if (!taken[bone]) free.emplace(key_of(theirs.bones[bone], their_affixes), bone);
        }
        for (std::size_t bone = 0; bone < garment.size(); ++bone) {
            const std::string key = key_of(ours.bones[bone], our_affixes);
            const auto found = free.lower_bound(key);
            if (matches[bone] != none || key.empty() || found == free.end() || found->first != key) continue;
            matches[bone] = found->second;
            taken[found->second] = true;
            free.erase(found);
        }
    };
    const std::set<std::string> our_affixes = ours.affixes(theirs, words_of(garment_name));
    const std::set<std::string> their_affixes = theirs.affixes(ours);
    match({}, {});
    match(our_affixes, their_affixes);
    for (std::size_t bone = 0; bone < garment.size(); ++bone) {
        ours.bones[bone] = words_of(without_copy_number(garment[bone]));
    }
    match(our_affixes, their_affixes);
    return matches;
}

}  // namespace dh::asset::assembly
