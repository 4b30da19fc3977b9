#pragma once

#include "base/file.h"
#include "cook/gltf.h"

namespace dh::compiler {

/// A model file of any kind, read. For an FBX, `json` is null and `node_of` is empty.
using ModelFile = cook::Gltf;

struct ModelSearch {
    /// The folder trees that the model may pull files from. Links that lead out of them are not followed.
    std::vector<fs::path> folders;
    /// Told each outside file that was read, so that a build knows what its result depends on.
    std::function<void(const fs::path&)> on_read;
    /// For a file that is not found.
    std::string_view remedy = "put the file in the model's folder";
};

/// Reads a `.glb`, `.gltf`, `.vrm` or `.fbx` into a tidy scene: meters, Y up, and not yet turned to face anywhere.
/// A missing texture, and whatever else is left out, is a warning.
[[nodiscard]] Result<ModelFile> read_model_file(const fs::path& path, const ModelSearch& search, Diagnostics& warnings);

}  // namespace dh::compiler
