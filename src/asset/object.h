#pragma once

// An object or avatar, folded and assembled: every model it adds is joined into one node tree, every name is an index,
// and nothing is left to decode. Meters, Y up, facing +Z, unfitted.

#include "asset/license.h"
#include "asset/material.h"
#include "asset/rig.h"

namespace dh::asset {

struct Node {
    std::string name;
    /// An earlier node, or `none`.
    std::uint32_t parent = none;
    Transform local;
};

/// One mesh, placed. A mesh that is disabled, and that no toggle shows, is not among an object's drawables.
struct Drawable {
    std::uint32_t node = 0;
    /// Owned by one of the object's models.
    const Mesh* mesh = nullptr;
    /// For each of the mesh's parts, an index into the object's materials.
    std::vector<std::uint32_t> materials;
    /// In the object's nodes. With no joints the mesh is rigid and `node` places it; with some they alone do.
    Skin skin;
    /// For each of the mesh's shapes, with the toggles at their defaults.
    std::vector<float> shape_weights;
    /// With the toggles at their defaults.
    bool visible = true;
    /// Which of the object's models owns the mesh.
    std::uint32_t model = 0;
    /// Whether a record added it, as a hat or a garment.
    bool added = false;
};

/// Where one of an object's materials came from.
struct MaterialSource {
    std::string slot;
    /// The `.dh-mat`, or the model whose own material it is.
    pallet::Barcode file;
    /// Checked and folded.
    std::shared_ptr<const Json> definition;
};

/// Where a record put what it added.
struct Placement {
    /// The paths of the records that lead to it, joined by slashes.
    std::string path;
    /// In the object's frame.
    Mat4 matrix{1};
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

    Rig rig;
    /// A chain comes after any that it hangs from.
    std::vector<SpringChain> springs;
    std::vector<SpringCollider> colliders;
    /// One comes after any that turns its `from`.
    std::vector<Constraint> constraints;
    std::vector<Expression> expressions;
    std::vector<Toggle> toggles;
    License license;

    /// One for each of `models`, `materials` and `textures`.
    std::vector<pallet::Barcode> model_files;
    std::vector<MaterialSource> material_sources;
    std::vector<TextureUse> texture_uses;
    /// The cooked entries that drawing it takes.
    std::vector<pallet::Barcode> entries;
    /// Of the records that hang on a node, which a stand-in cannot place by itself.
    std::vector<Placement> placements;

    [[nodiscard]] std::uint32_t bone(Bone which) const { return bones[std::size_t(which)]; }
    [[nodiscard]] bool is_avatar() const { return barcode.path.ends_with(".dh-avatar"); }
};

/// Each node's transform in the object's frame, in the stored pose.
[[nodiscard]] std::vector<Mat4> rest_pose(const Object& object);

/// Each of a drawable's vertices in the object's frame, with its shape weights. `pose` has a matrix for each node.
[[nodiscard]] std::vector<Vec3> posed_vertices(const Drawable& drawable, std::span<const Mat4> pose);

/// Around the visible vertices, in the stored pose with default shape weights. Visits every vertex.
[[nodiscard]] Bounds measure_bounds(const Object& object);

/// The names of the slots that are drawn, and of the shapes: each once, in the order they first come.
[[nodiscard]] std::vector<std::string> slot_names(const Object& object);
[[nodiscard]] std::vector<std::string> shape_names(const Object& object);

/// The names of the bones that every humanoid has (hips, spine, head, arms, hands, legs and feet) and this map lacks.
[[nodiscard]] std::vector<std::string> unmapped_essential_bones(const BoneMap& bones);

}  // namespace dh::asset
