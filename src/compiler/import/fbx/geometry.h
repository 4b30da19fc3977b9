#pragma once

// The part of a mesh that assimp drops or garbles: which control point each vertex is, and the skin and shapes that are
// stated by control point.

#include "compiler/import/fbx/document.h"
#include "cook/scene.h"

namespace dh::compiler::fbx {

struct Geometry {
    const Record* record = nullptr;
    std::vector<Vec3> points;
    /// For each corner of each polygon, its point.
    std::vector<std::uint32_t> corners;
    /// That the polygons make.
    std::size_t triangles = 0;
    /// The corners of each material's polygons, by first use: the vertices of assimp's meshes, in its order.
    std::vector<std::vector<std::uint32_t>> splits;
    /// By corner; empty if there are none. assimp loses those that are indexed by point, as Blender 4 writes them.
    std::vector<Vec3> normals;
};

/// Also checks every index in the mesh's layers, since assimp trusts some.
[[nodiscard]] Result<Geometry> read_geometry(const Record& record);

struct Shape {
    std::string name;
    float default_weight = 0;
    std::vector<std::uint32_t> points;
    std::vector<Vec3> moves;
    /// Empty, or one for each of `points`.
    std::vector<Vec3> normal_moves;
};

/// In authored order. Of a shape with in-betweens only the last is kept, with a warning; the points move so that the
/// mesh still looks as it was saved.
[[nodiscard]] Result<std::vector<Shape>> read_shapes(const Document& document, Geometry& geometry,
                                                     Diagnostics& warnings);

struct Cluster {
    const Record* bone = nullptr;
    /// When the skin was bound, in the file's units.
    Mat4 bone_from_mesh{1};
    Mat4 scene_from_bone{1};
};

struct Skinning {
    std::vector<Cluster> clusters;
    /// By point. A point that no bone moves has the joint after the last cluster.
    std::vector<std::array<std::uint16_t, 4>> joints;
    std::vector<Vec4> weights;
    bool has_loose_points = false;
};

/// No clusters if the mesh has no skin.
[[nodiscard]] Result<Skinning> read_skinning(const Document& document, const Geometry& geometry, Diagnostics& warnings);

}  // namespace dh::compiler::fbx
