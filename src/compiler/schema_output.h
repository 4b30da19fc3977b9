#pragma once

// The descriptions of the source files, written out for editors and for people.

#include "base/json.h"

namespace dh::compiler {

struct EditorSchema {
    /// "dh-avatar.schema.json"
    std::string file_name;
    /// The files that it describes: "*.dh-avatar".
    std::string glob;
    Json schema;
};

/// A JSON Schema (draft 7) for each kind of file.
[[nodiscard]] std::vector<EditorSchema> editor_schemas();

/// Every key of every kind of file, as Markdown.
[[nodiscard]] std::string key_reference();

}  // namespace dh::compiler
