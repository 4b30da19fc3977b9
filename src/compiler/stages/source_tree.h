#pragma once

#include <unordered_map>

#include "base/hash.h"
#include "compiler/stages/file_kinds.h"
#include "compiler/stages/source_pallet.h"

namespace dh::compiler {

/// A file as it was when a build looked.
struct DiskFile {
    /// From the pallet's folder, spelled as on disk.
    std::string name;
    FileStamp stamp;
    /// Whether any later change is sure to change the stamp.
    bool settled = false;

    [[nodiscard]] static std::optional<DiskFile> look_at(const fs::path& folder, std::string name);
};

struct SourceFile {
    /// Canonical. A platform's file has the path of the universal one that it stands for.
    std::string path;
    std::string packed;
    FileKind kind = FileKind::plain;
    DiskFile disk;
    /// A platform's changes to a typed file, to fold over it.
    std::optional<DiskFile> overlay;
    /// An image that a `.dh-tex` of the same stem replaces, and so is only that recipe's input.
    bool replaced = false;
};

/// The files of one source pallet, as one platform sees them.
class SourceTree {
public:
    /// `platform` is an ID, or empty. A problem's file is named from the pallet's folder.
    SourceTree(const SourcePallet& source, std::string platform, Diagnostics& problems);

    [[nodiscard]] const fs::path& folder() const { return folder_; }
    [[nodiscard]] const std::vector<SourceFile>& files() const { return files_; }
    /// What is there but is no asset: editors' files and what the manifest excludes.
    [[nodiscard]] const std::vector<std::string>& left_out() const { return left_out_; }

    /// By its own path or the one that it compiles to, in any letter case or Unicode form.
    [[nodiscard]] const SourceFile* find(std::string_view path) const;
    /// A path with this platform's `platforms/<name>/` taken off its front.
    [[nodiscard]] std::string_view universal_path(std::string_view path) const;

private:
    void walk(const std::string& prefix, const Json& exclude, std::vector<DiskFile>& found, Diagnostics& problems);
    [[nodiscard]] bool enters(const std::string& name, Diagnostics& problems) const;
    void merge(std::vector<DiskFile> found, Diagnostics& problems);
    void index_packed(Diagnostics& problems);

    fs::path folder_;
    std::string platform_;
    std::vector<SourceFile> files_;
    std::vector<std::string> left_out_;
    std::unordered_map<std::string, std::size_t> by_path_;
};

}  // namespace dh::compiler
