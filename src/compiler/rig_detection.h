#pragma once

#include "asset/bones.h"
#include "asset/model.h"

namespace dh::compiler {

/// Maps a model's nodes to the standard bones by their names and, where those fail, by the hierarchy. Each essential
/// bone that stays unmapped gets a note that says why.
[[nodiscard]] asset::BoneMap detect_bones(std::span<const asset::ModelNode> nodes, std::span<const asset::Skin> skins,
                                          Diagnostics& notes);

/// The content of a `.dh-rig` for a model that has none: its bones, and its blink and viseme shapes by their usual
/// names.
[[nodiscard]] Json detect_rig(std::span<const asset::ModelNode> nodes, std::span<const asset::Skin> skins,
                              std::span<const std::string> shape_names, Diagnostics& notes);

/// The same, for bones that are known already.
[[nodiscard]] Json describe_rig(std::span<const asset::ModelNode> nodes, const asset::BoneMap& bones,
                                std::span<const std::string> shape_names);

}  // namespace dh::compiler
