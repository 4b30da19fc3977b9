#include "compiler/import/definition_text.h"

#include <charconv>
#include <cmath>

namespace dh::compiler {
namespace {

void round_numbers(Json& value) {
    if (value.is_array()) {
        for (Json& item : value.edit_items()) round_numbers(item);
    } else if (value.is_object()) {
        for (JsonMember& member : value.edit_members()) round_numbers(member.value);
    } else if (value.is_number()) {
        double rounded = 0;
        const std::string digits = fmt::format("{:.5g}", value.number());
        if (std::abs(value.number()) >= 1e-6) std::from_chars(digits.data(), digits.data() + digits.size(), rounded);
        value = rounded;
    }
}

}  // namespace

Bytes definition_text(Json definition, std::span<const KeyComment> comments) {
    round_numbers(definition);
    std::string text = definition.pretty();
    for (const KeyComment& comment : comments) {
        const std::size_t line = text.find(fmt::format("\n  \"{}\":", comment.key));
        if (line != std::string::npos) text.insert(line, fmt::format("\n  // {}", comment.text));
    }
    return Bytes(bytes_of(text));
}

}  // namespace dh::compiler
