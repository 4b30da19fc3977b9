#pragma once

// An export under way: the scene that will be written, and where the object's parts went in it.

#include "asset/definitions.h"
#include "asset/object.h"
#include "cook/scene.h"

namespace dh::compiler::exporting {

using asset::none;

struct Exported {
    const asset::Content& content;
    const asset::Object& object;
    Diagnostics& warnings;

    /// Its first nodes are the object's, in order, until it is tidied.
    cook::Scene scene;
    /// For each of the object's materials, its slot, or `none` if nothing visible uses it.
    std::vector<std::uint32_t> slot_of;
    /// For each of the object's spring chains, the node that ends it.
    std::vector<std::uint32_t> spring_tips;
    /// The standard bones that a VRM can take.
    asset::BoneMap bones = asset::empty_bone_map();
    /// The images that are not drawn block-compressed.
    std::vector<std::uint32_t> plain_images;
    /// An image, or `none`.
    std::uint32_t thumbnail = none;
    /// In the head's space.
    Vec3 eye_offset{0};
    /// Once the scene is tidy: each node's index in the file, by its index before.
    std::vector<std::uint32_t> written;
};

// These fill the scene, in this order.

/// Nodes, the visible meshes, their skins, materials and images.
[[nodiscard]] Result<> add_geometry(Exported& exported);
/// `sources` has the scene of each of the object's models.
[[nodiscard]] Result<> add_materials(Exported& exported, std::span<const cook::Scene> sources);
/// Gives each spring an end of its own, as VRMC_springBone wants.
void add_spring_tips(Exported& exported);
/// Chooses the bones, and puts them in the hierarchy and the T pose that VRM demands.
[[nodiscard]] Result<> make_humanoid(Exported& exported);
[[nodiscard]] Result<> add_thumbnail(Exported& exported);

// These add to the glTF of the tidy scene.

/// So that importing the file gives the same textures again.
void mark_plain_images(const Exported& exported, Json& gltf);
void write_springs(const Exported& exported, Json& gltf);
void write_constraints(const Exported& exported, Json& gltf);
void write_vrm(const Exported& exported, Json& gltf);

/// Lists an extension as used, and gives its object under `holder`, with the version set.
Json& add_extension(Json& gltf, Json& holder, std::string_view name);

}  // namespace dh::compiler::exporting
