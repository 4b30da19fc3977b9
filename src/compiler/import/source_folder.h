#pragma once

#include <map>
#include <set>

#include "base/file.h"
#include "base/json.h"

namespace dh::compiler {

/// `name` as one part of a path that every file system and every barcode accepts. UTF-8 is kept.
[[nodiscard]] std::string safe_file_name(std::string_view name, std::string_view fallback);

/// What tells a new version of a model from another model of the same name.
struct ModelOrigin {
    /// Hashes of the file's whole path, which is its owner's business, and of all that was read.
    std::string place;
    std::string content;
    /// Empty unless the file names one.
    std::string author;
};

/// What a folder's earlier import of a stem is to the model in hand.
enum class Earlier : std::uint8_t { nothing, same_model, other_file, other_author };

/// The files that one import puts in a source pallet. They are gathered first, then written around the author's edits:
/// `.dh-import` in the folder records, for each stem imported there, its origin and the hash of every file as written.
class SourceFolder {
public:
    /// Reads the record, if there is one.
    SourceFolder(fs::path folder, std::string stem, ModelOrigin origin);

    [[nodiscard]] const std::string& stem() const { return stem_; }
    /// Whether other stems were imported here, and this one never was.
    [[nodiscard]] bool belongs_to_others() const;
    [[nodiscard]] Earlier earlier() const;

    /// Adds `prefix + name + extension`, numbered if this import or another stem's has that path in any letter case,
    /// and returns the path.
    std::string add(std::string_view prefix, std::string_view name, std::string_view extension, Bytes bytes);
    /// Adds a file that all imports here share, unless another made it.
    void add_shared(const std::string& path, Bytes bytes);

    [[nodiscard]] Result<> write(Diagnostics& remarks) const;

private:
    fs::path folder_;
    std::string stem_;
    ModelOrigin origin_;
    Json record_;
    /// Folded.
    std::set<std::string> taken_;
    std::map<std::string, Bytes> files_;
};

}  // namespace dh::compiler
