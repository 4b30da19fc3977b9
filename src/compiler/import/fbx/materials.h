#pragma once

#include "compiler/import/fbx/document.h"
#include "compiler/import/file_finder.h"

struct aiScene;  // NOLINT(readability-identifier-naming): assimp's.

namespace dh::compiler::fbx {

/// Gives the scene a slot for each of assimp's materials, in its order, and the images that they name. A texture that
/// is missing, or has no channel here, is named in `warnings`.
void read_materials(const Document& document, const aiScene& source, const FileFinder& files, cook::Scene& scene,
                    Diagnostics& warnings);

}  // namespace dh::compiler::fbx
