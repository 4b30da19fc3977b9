#pragma once

#include <cstdint>
#include <string>

namespace dh::compiler {

/// What a build does with a source file.
enum class FileKind : std::uint8_t {
    /// Packed as it is.
    plain,
    image,
    /// A PSD: an image if a definition names it, and an editor's file otherwise.
    layered_image,
    model,
    definition,
    /// A `.dh-tex`.
    recipe,
    sidecar,
    /// An editor's file, an archive, a backup, or a companion that an earlier build made.
    left_out,
};

/// In Unicode's composed form, with the extension in lowercase.
[[nodiscard]] std::string canonical_path(std::string_view path);
/// These take canonical paths.
[[nodiscard]] FileKind file_kind(std::string_view path);
/// What the file is called once compiled: a model is a `.glb`, and an image other than a JPEG a `.png`.
[[nodiscard]] std::string packed_path(std::string_view path);

/// Whether a file or folder of this name is the system's, and so passed over without a word.
[[nodiscard]] bool is_system_file(std::string_view name);

/// `*`, `?` and `[...]` match within a name and `**` across folders, in any letter case. A pattern with no slash
/// matches at any depth.
[[nodiscard]] bool matches_glob(std::string_view pattern, std::string_view path);

}  // namespace dh::compiler
