#pragma once

// A cooked model: the flat, read-only form that goes to the GPU as it lies. Its arrays are views of one buffer.

#include <array>

#include "base/bytes.h"
#include "base/json.h"
#include "base/math.h"

namespace dh::asset {

/// Stands for "no such index".
inline constexpr std::uint32_t none = 0xFFFFFFFF;

/// How many levels a model's hierarchy may have.
inline constexpr std::uint32_t max_node_depth = 1024;

struct IndexRange {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

/// The triangles of a mesh that share a material.
struct MeshPart {
    std::uint32_t slot = 0;
    /// Full detail first; never empty, and none is larger than the one before. See `level_errors`.
    std::vector<IndexRange> levels;
};

/// About how far each level of detail may stray from the full surface, as a share of the mesh's longest side. A part
/// that lacks a level draws its last.
inline constexpr std::array<float, 4> level_errors{0, 0.003F, 0.01F, 0.03F};

/// How one shape moves one vertex. Twelve bytes: one texel of an RGB32UI buffer.
struct ShapeDelta {
    std::uint16_t shape = 0;
    /// Times the shape's `step`.
    std::array<std::int16_t, 3> position{};
    /// Times 2/127; the fourth is zero.
    std::array<std::int8_t, 4> normal{};
};

struct Shape {
    std::string name;
    float default_weight = 0;
    float step = 0;
};

/// Texture coordinates: `min + size * value / 65535`.
struct UvStream {
    std::span<const std::array<std::uint16_t, 2>> values;
    Vec2 min{0};
    Vec2 size{0};
};

/// Each vertex array but `positions` and `normals` may be empty; the others have one element a vertex.
struct Mesh {
    std::string name;
    /// A position is `bounds.min + bounds.size() * value / 65535`; the fourth value is zero.
    Bounds bounds;
    std::span<const std::array<std::uint16_t, 4>> positions;
    /// On the octahedron, over 32767.
    std::span<const std::array<std::int16_t, 2>> normals;
    /// Over 127, the fourth being the handedness. Present only where the source had tangents.
    std::span<const std::array<std::int8_t, 4>> tangents;
    std::array<UvStream, 2> uvs;
    /// Linear, over 255.
    std::span<const std::array<std::uint8_t, 4>> colors;
    /// Index the joints of the skin that the mesh is drawn with.
    std::span<const std::array<std::uint16_t, 4>> joints;
    /// Sum to 255.
    std::span<const std::array<std::uint8_t, 4>> weights;
    std::span<const std::uint32_t> indices;
    std::vector<MeshPart> parts;

    /// In authored order, with distinct names.
    std::vector<Shape> shapes;
    /// Vertex `v` is moved by `shape_deltas[shape_starts[v] .. shape_starts[v + 1]]`. Empty with no shapes.
    std::span<const std::uint32_t> shape_starts;
    std::span<const ShapeDelta> shape_deltas;

    [[nodiscard]] Vec3 position(std::size_t vertex) const {
        const auto& value = positions[vertex];
        return bounds.min + (bounds.max - bounds.min) * (Vec3(value[0], value[1], value[2]) / 65535.0F);
    }
    /// At full detail.
    [[nodiscard]] std::uint64_t triangle_count() const;
};

struct Skin {
    /// Node indices.
    std::vector<std::uint32_t> joints;
    std::vector<Mat4> inverse_binds;
};

struct ModelNode {
    /// Not empty, with no slash, and unlike its siblings'.
    std::string name;
    /// An earlier node, or `none`.
    std::uint32_t parent = none;
    Transform local;
    std::uint32_t mesh = none;
    /// A skinned mesh is placed by its joints alone, not by this node.
    std::uint32_t skin = none;
    /// Replace the mesh's default weights, if not empty.
    std::vector<float> shape_weights;
};

/// A place for a material, and the material that the model came with.
struct Slot {
    /// Distinct within the model.
    std::string name;
    /// As a `.dh-mat` would say it, except that a texture is "#N": the model's own image N.
    Json material;
};

struct Model {
    std::vector<ModelNode> nodes;
    std::vector<Mesh> meshes;
    std::vector<Skin> skins;
    std::vector<Slot> slots;
    /// What the views point into.
    std::shared_ptr<const Bytes> storage;
};

/// Reads a cooked model from bytes that anyone may have written. On success every index and range is in bounds, a
/// node's skin covers its mesh's joints, and every number is finite. Slots' materials are parsed but not checked.
[[nodiscard]] Result<Model> read_model(Bytes bytes);
[[nodiscard]] Bytes write_model(const Model& model);

}  // namespace dh::asset
