#pragma once

#include "compiler/import/fbx/geometry.h"

struct aiMesh;  // NOLINT(readability-identifier-naming): assimp's.

namespace dh::compiler::fbx {

/// What one mesh's primitives share.
struct MeshSource {
    const Geometry& geometry;
    const std::vector<Shape>& shapes;
    const Skinning& skinning;
    /// Applied to the vertices.
    Mat4 bake{1};
};

/// Joins assimp's triangles for one of the geometry's splits with the skin and the shapes. Corners are welded only
/// where they are one control point, so nothing that a shape or a weight would part is joined.
[[nodiscard]] Result<cook::Primitive> make_primitive(const MeshSource& source, std::size_t split, const aiMesh& mesh,
                                                     bool with_colors);

}  // namespace dh::compiler::fbx
