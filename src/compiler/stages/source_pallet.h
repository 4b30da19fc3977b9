#pragma once

#include <map>

#include "compiler/stages/documents.h"
#include "pallet/workspace.h"

namespace dh::compiler {

inline constexpr std::string_view manifest_name = "pallet.dh";

/// A folder with a manifest, read and checked.
struct SourcePallet {
    fs::path manifest_file;
    /// The look is not resolved yet; see `json`.
    pallet::Manifest manifest;
    Json json;
    /// Already placed. With an error among them the pallet cannot build, and its ID may be a guess from its folder.
    Diagnostics problems;

    [[nodiscard]] fs::path folder() const { return manifest_file.parent_path(); }
};

/// A workspace's source pallets. One that is where its ID says is found without looking at any other.
class SourceIndex {
public:
    SourceIndex(const pallet::Workspace& workspace, Documents& documents, bool may_hold_core)
        : sources_(workspace.sources().lexically_normal()), documents_(documents), may_hold_core_(may_hold_core) {}

    /// Null if there is none.
    [[nodiscard]] const SourcePallet* find(std::string_view id) &;
    /// The one that this folder or file is part of; null if there is none.
    [[nodiscard]] const SourcePallet* holding(const fs::path& path) &;
    /// One for each ID, by ID.
    [[nodiscard]] std::vector<const SourcePallet*> all() &;
    /// After `all`: a warning for each folder that has definitions and is in no pallet.
    [[nodiscard]] const Diagnostics& strays() const { return strays_; }

private:
    SourcePallet& read(const fs::path& manifest_file);
    void check_identity(SourcePallet& source, Diagnostics& problems) const;
    void search(const fs::path& folder, bool owned, std::vector<fs::path>& links);
    void search_once();

    fs::path sources_;
    Documents& documents_;
    bool may_hold_core_;
    bool searched_ = false;
    Diagnostics strays_;
    std::map<std::string, SourcePallet> by_file_;
    std::map<std::string, SourcePallet*, std::less<>> by_id_;
};

}  // namespace dh::compiler
