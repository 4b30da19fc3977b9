#pragma once

#include "base/file.h"
#include "base/json.h"

namespace dh::compiler {

/// The typed files that a build has read, kept so that a problem found much later can still show its line.
class Documents {
public:
    explicit Documents(fs::path root) : root_(std::move(root)) {}

    /// Parses a JSONC file in any Unicode encoding. Each value's origin leads back to it.
    [[nodiscard]] Result<Json> read(const fs::path& path);
    /// Gives a diagnostic its file, line, column and excerpt from its origin, or else `fallback` as its file.
    [[nodiscard]] Diagnostic place(Diagnostic diagnostic, const fs::path& fallback) const;
    /// A path as users see it: from the workspace's root.
    [[nodiscard]] std::string shown(const fs::path& path) const;

private:
    struct Document {
        fs::path path;
        std::string text;
    };

    fs::path root_;
    std::vector<Document> documents_;
};

}  // namespace dh::compiler
