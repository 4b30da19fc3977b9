#pragma once

#include "compiler/stages/source_tree.h"

namespace dh::compiler {

/// What the last good build of a pallet saw, so that the next need not read a file whose stamp is the same.
struct BuildRecord {
    struct Input {
        FileStamp stamp;
        /// Of the content, where the build needed it; otherwise zero.
        Hash hash;
        /// Whether the output holds the file as it is.
        bool verbatim = false;
    };

    /// Of everything that the output depends on, but for `borrowed`.
    Hash state;
    FileStamp output;
    /// By `DiskFile::name`. Only settled files.
    std::unordered_map<std::string, Input> inputs;
    /// Files that models read, which need not be assets. An unsettled one has an empty stamp.
    std::vector<DiskFile> borrowed;
    Diagnostics remarks;

    /// Empty if there is none, or it is damaged.
    [[nodiscard]] static BuildRecord read(const fs::path& path);
    [[nodiscard]] Result<> write(const fs::path& path) const;

    /// Null unless the file is as it was.
    [[nodiscard]] const Input* unchanged(const DiskFile& file) const;
};

}  // namespace dh::compiler
