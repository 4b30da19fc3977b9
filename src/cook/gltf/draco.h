#pragma once

#include <map>

#include "cook/gltf/document.h"

namespace dh::cook::gltf {

/// A primitive's vertices and triangles, unpacked from KHR_draco_mesh_compression.
struct DracoMesh {
    /// By attribute name. The rows point into `storage`.
    std::map<std::string, Rows, std::less<>> attributes;
    std::vector<std::uint32_t> indices;
    std::vector<Bytes> storage;
};

[[nodiscard]] Result<DracoMesh> unpack_draco(Document& document, const Json& packing);

}  // namespace dh::cook::gltf
