#include <algorithm>
#include <unordered_map>

#include "asset/definitions.h"

namespace dh::asset {
namespace {

// What makes an item of a merging list the same item in parent and child; nothing for a list that is replaced.
std::optional<std::string> identity_of(const Json& item, std::string_view list) {
    if (list == "children" && item["path"].is_string()) return std::string(item["path"].text());
    if (list == "components" && item["$type"].is_string()) {
        return std::string(item["$type"].text()).append(1, '\0').append(item["id"].text());
    }
    return std::nullopt;
}

bool merges(const Json& value, std::string_view key) {
    return value.is_array() && (key == "children" || key == "components") &&
           std::ranges::all_of(value.items(), [&](const Json& item) { return identity_of(item, key).has_value(); });
}

void fold_list(Json::Array& base, std::span<const Json> over, std::string_view key) {
    std::unordered_map<std::string, std::size_t> places;
    for (std::size_t i = 0; i < base.size(); ++i) places[*identity_of(base[i], key)] = i;
    for (const Json& item : over) {
        const auto place = places.find(*identity_of(item, key));
        if (place == places.end()) {
            base.push_back(item);
        } else {
            base[place->second] = fold(std::move(base[place->second]), item);
            // A second of the same identity is an item of its own, as it would be with no parent.
            places.erase(place);
        }
    }
}

}  // namespace

Json fold(Json base, const Json& over) {
    if (!base.is_object() || !over.is_object()) return over;
    Json::Object& members = base.edit_members();
    members.reserve(members.size() + over.members().size());
    std::unordered_map<std::string_view, Json*> places;
    for (JsonMember& member : members) places[member.key] = &member.value;

    for (const JsonMember& member : over.members()) {
        const auto place = places.find(member.key);
        if (place == places.end()) {
            members.push_back(member);
        } else if (Json& value = *place->second; merges(value, member.key) && merges(member.value, member.key)) {
            fold_list(value.edit_items(), member.value.items(), member.key);
        } else {
            value = fold(std::move(value), member.value);
        }
    }
    base.origin = over.origin;
    return base;
}

Json without_nulls(Json value) {
    if (value.is_array()) {
        for (Json& item : value.edit_items()) item = without_nulls(std::move(item));
    } else if (value.is_object()) {
        std::erase_if(value.edit_members(), [](const JsonMember& member) { return member.value.is_null(); });
        for (JsonMember& member : value.edit_members()) member.value = without_nulls(std::move(member.value));
    }
    return value;
}

}  // namespace dh::asset
