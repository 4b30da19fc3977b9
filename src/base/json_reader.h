#pragma once

#include "base/bytes.h"
#include "base/json.h"

namespace dh {

inline constexpr std::size_t max_json_depth = 64;

struct JsonOptions {
    /// Put in each value's origin.
    std::uint32_t document = 0;
    /// Refuses more values than this, which bounds memory at about a hundred bytes each.
    std::size_t max_values = 8'000'000;
};

/// Parses UTF-8 JSON, with comments and trailing commas. Safe on hostile text. Duplicate keys are all kept, for the
/// caller to judge. An error carries its line, column and excerpt.
[[nodiscard]] Result<Json> parse_json(std::string_view text, const JsonOptions& options = {});

/// A JSON file's text as UTF-8, from any Unicode encoding, with or without a byte order mark.
[[nodiscard]] Result<std::string> decode_json_text(ByteView bytes);

/// Fills in the line, column and excerpt from `diagnostic.origin.offset`.
void locate(Diagnostic& diagnostic, std::string_view text);

}  // namespace dh
