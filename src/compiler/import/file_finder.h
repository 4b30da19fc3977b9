#pragma once

#include "compiler/model_file.h"

namespace dh::compiler {

/// Whether the name ends in an extension that textures come with, in any letter case.
[[nodiscard]] bool is_image_name(std::string_view name);

/// Finds the files that a model names, wherever a download has left them, and never outside the search's folders.
/// Safe to share between threads.
class FileFinder {
public:
    FileFinder(const fs::path& model, const ModelSearch& search);
    ~FileFinder();

    /// Takes the path as written, from the model's folder; else the file of that name, in any letter case and any
    /// subfolder, whose path ends most like it; else, for an image, the same name with another image extension.
    /// The error says what was tried.
    [[nodiscard]] Result<Bytes> read(std::string_view written) const;

private:
    struct Index;

    [[nodiscard]] bool may_read(const fs::path& path) const;
    [[nodiscard]] fs::path find(const std::string& path) const;
    [[nodiscard]] const Index& index() const;

    fs::path model_folder_;
    const ModelSearch& search_;
    std::unique_ptr<Index> index_;
};

}  // namespace dh::compiler
