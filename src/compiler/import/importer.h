#pragma once

#include "pallet/workspace.h"

namespace dh::compiler {

enum class ImportKind : std::uint8_t { avatar, object, map };

struct ImportOptions {
    fs::path model;
    /// Empty for "local.avatars." and the stem; with a number after it if another model has taken that.
    std::string id;
    /// Of the definition's file. Empty for the model's.
    std::string stem;
    ImportKind kind = ImportKind::avatar;
    /// A folder to look in besides the model's own, or empty.
    fs::path textures;
};

/// Turns a model file into an editable source pallet, making the workspace if there is none, and returns the new
/// definition's barcode. It does not build. Nothing is written unless the model reads, and no file that a person has
/// edited is replaced. `remarks` names all that was kept or could not be carried over.
[[nodiscard]] Result<pallet::Barcode> import_model(const pallet::Workspace& workspace, const ImportOptions& options,
                                                   Diagnostics& remarks);

}  // namespace dh::compiler
