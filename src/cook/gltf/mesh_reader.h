#pragma once

#include "cook/gltf/document.h"

namespace dh::cook::gltf {

/// The triangles of one of the file's meshes. Each primitive holds only the vertices that it uses, in the file's order.
[[nodiscard]] Result<SceneMesh> read_mesh(Document& document, std::uint32_t index);

}  // namespace dh::cook::gltf
