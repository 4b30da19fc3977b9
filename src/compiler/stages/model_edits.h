#pragma once

#include "cook/scene.h"

namespace dh::compiler {

/// Each node's slash-joined path. Parents must come first.
[[nodiscard]] std::vector<std::string> node_paths(std::span<const asset::ModelNode> nodes);

/// Applies a checked `.dh-model` to a tidy scene, and leaves it tidy. A node that is not found is an error at its
/// origin.
void apply_model_edits(cook::Scene& scene, const Json& edits, Diagnostics& problems);

}  // namespace dh::compiler
