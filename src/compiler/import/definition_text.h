#pragma once

#include "base/bytes.h"
#include "base/json.h"

namespace dh::compiler {

/// A line of help above one of a definition's top-level keys.
struct KeyComment {
    std::string_view key;
    std::string_view text;
};

/// A definition as a person would have typed it: numbers cut to five digits, and comments above the keys it has.
[[nodiscard]] Bytes definition_text(Json definition, std::span<const KeyComment> comments = {});

}  // namespace dh::compiler
