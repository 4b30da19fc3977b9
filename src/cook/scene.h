#pragma once

// A model in the form that is easy to edit: what a reader makes of a file, and what is written out or cooked.

#include "asset/model.h"

namespace dh::cook {

using asset::none;

/// The vertices of one primitive that a shape moves, in rising order, and how.
struct ShapeMoves {
    std::vector<std::uint32_t> vertices;
    std::vector<Vec3> positions;
    /// Empty, or one for each vertex.
    std::vector<Vec3> normals;
};

/// Triangles with one material. Each vertex array but `positions` is empty or has one element a vertex.
struct Primitive {
    std::uint32_t slot = none;
    std::vector<Vec3> positions;
    /// With none, faces are flat.
    std::vector<Vec3> normals;
    std::vector<Vec4> tangents;
    std::array<std::vector<Vec2>, 2> uvs;
    /// Linear.
    std::vector<Vec4> colors;
    std::vector<std::array<std::uint16_t, 4>> joints;
    /// Sum to 1.
    std::vector<Vec4> weights;
    std::vector<std::uint32_t> indices;
    /// One for each of the mesh's shapes.
    std::vector<ShapeMoves> shapes;
};

struct SceneShape {
    std::string name;
    float default_weight = 0;
};

struct SceneMesh {
    std::string name;
    std::vector<Primitive> primitives;
    std::vector<SceneShape> shapes;
};

/// An image file's bytes, not decoded. Empty if the file was not found.
struct SceneImage {
    std::string name;
    Bytes bytes;
};

struct Scene {
    std::vector<asset::ModelNode> nodes;
    std::vector<SceneMesh> meshes;
    std::vector<asset::Skin> skins;
    std::vector<asset::Slot> slots;
    std::vector<SceneImage> images;
};

struct Influence {
    std::uint16_t joint = 0;
    float weight = 0;
};

/// Keeps a vertex's four largest influences, largest first and summing to 1; with none, it follows the first joint
/// given. Uses `influences` as scratch. Returns whether any had to be cut.
bool keep_strongest(std::span<Influence> influences, std::array<std::uint16_t, 4>& joints, Vec4& weights);

/// A primitive of the listed vertices, which may repeat, with their shapes. It has no indices yet.
[[nodiscard]] Primitive select_vertices(const Primitive& from, std::span<const std::uint32_t> vertices);

/// Makes a freshly read or edited scene keep the promises in `asset/model.h`: parents first, legal and distinct names
/// for nodes, slots and shapes, and a slot for every primitive. Primitives with no weights in a skinned mesh move to a
/// rigid child node. Returns each node's new index, by its old one.
std::vector<std::uint32_t> tidy(Scene& scene);

/// Each node's transform in the scene's frame. The scene must be tidy.
[[nodiscard]] std::vector<Mat4> rest_pose(const Scene& scene);

/// Every drawn triangle in one list, in the scene's frame: stored pose, default shape weights, mirrors rewound.
struct PosedTriangles {
    std::vector<Vec3> positions;
    std::vector<std::uint32_t> indices;
};
[[nodiscard]] PosedTriangles pose_triangles(const Scene& scene);

}  // namespace dh::cook
