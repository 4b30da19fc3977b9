#pragma once

// An object or avatar, folded and assembled: every model it adds is joined into one node tree, every name is an index,
// and nothing is left to decode. Meters, Y up, facing +Z, unfitted.

#include "asset/bones.h"
#include "asset/material.h"

namespace dh::asset {

struct Node {
    std::string name;
    /// An earlier node, or `none`.
    std::uint32_t parent = none;
    Transform local;
};

/// One mesh, placed.
struct Drawable {
    std::uint32_t node = 0;
    /// Owned by one of the object's models.
    const Mesh* mesh = nullptr;
    /// For each of the mesh's parts, an index into the object's materials.
    std::vector<std::uint32_t> materials;
    /// In the object's nodes. With no joints the mesh is rigid and `node` places it; with some they alone do.
    Skin skin;
    /// For each of the mesh's shapes.
    std::vector<float> shape_weights;
    /// With the toggles at their defaults.
    bool visible = true;
};

struct Object {
    pallet::Barcode barcode;
    std::string name;
    /// Folded, with no nulls.
    Json definition;
    std::vector<Node> nodes;
    std::vector<std::shared_ptr<const Model>> models;
    std::vector<Drawable> drawables;
    std::vector<Material> materials;
    /// Null where a texture could not be had; its channel is then drawn as if it had none.
    std::vector<std::shared_ptr<const Texture>> textures;
    BoneMap bones = empty_bone_map();
    /// Above the origin: authored, else as the build measured. Positive for an avatar, else 0.
    float eye_height = 0;
};

/// Each node's transform in the object's frame, in the stored pose.
[[nodiscard]] std::vector<Mat4> rest_pose(const Object& object);

/// Around the visible vertices, in the stored pose with default shape weights. Visits every vertex.
[[nodiscard]] Bounds measure_bounds(const Object& object);

}  // namespace dh::asset
