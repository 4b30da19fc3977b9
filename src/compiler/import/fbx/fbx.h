#pragma once

#include "compiler/import/file_finder.h"

namespace dh::compiler::fbx {

/// Reads a binary or ASCII FBX into a tidy scene, in meters with Y up.
[[nodiscard]] Result<cook::Scene> read_fbx(ByteView bytes, const FileFinder& files, Diagnostics& warnings);

}  // namespace dh::compiler::fbx
