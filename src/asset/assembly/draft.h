#pragma once

// An object while it is put together. Every part's nodes go into one tree, the passes of `passes.h` edit that tree in
// turn, and what is left is written out as an `Object`.

#include "asset/assembly/name_index.h"
#include "asset/assembly/plan.h"

namespace dh::asset::assembly {

/// Node 0 stands for the object itself, and is not written out.
struct DraftNode {
    std::string_view name;
    /// The part whose model it is from. A record's node belongs to the part that it adds.
    std::uint32_t part = 0;
    std::uint32_t parent = none;
    std::vector<std::uint32_t> children;
    Transform local;
    /// Null unless it is a model's.
    const ModelNode* source = nullptr;
    /// The parent that its path goes through, which reparenting leaves alone.
    std::uint32_t path_parent = none;

    /// Holds `components`, folded over every record that names the node.
    Json record;
    std::uint64_t record_steps = 0;
    bool enabled = true;
    bool removed = false;
    /// The wearer's bone that stands for this one of a garment's, or `none`.
    std::uint32_t merged_into = none;
    /// The meshes at and below it before any garment was joined.
    IndexRange meshes;
    /// In the object, or `none`.
    std::uint32_t index = none;

    [[nodiscard]] bool has_mesh() const { return source != nullptr && source->mesh != none; }
    /// Its components of a type, less those that were removed.
    [[nodiscard]] std::vector<const Json*> components(std::string_view type) const;
};

struct DraftMesh {
    /// Its node and joints are the draft's until it is written out.
    Drawable drawable;
    /// For each of the mesh's parts, the reference to a `.dh-mat`, or null for the model's own.
    std::vector<const Json*> materials;
    /// For each shape, the node whose renderer set its weight, or `none`.
    std::vector<std::uint32_t> shaped_by;
    /// In the object, or `none`.
    std::uint32_t index = none;
};

/// Where one part's names are looked up.
struct Scope {
    std::uint32_t root = 0;
    /// Its model's and its records' nodes, and those with all that it adds.
    IndexRange own;
    IndexRange all;
    /// Null if it has none.
    const Json* rig = nullptr;
    BoneMap bones = empty_bone_map();
};

struct Draft {
    Draft(Loading& load, Plan planned, std::vector<std::shared_ptr<const Model>> read)
        : loading(load), plan(std::move(planned)), models(std::move(read)) {}

    /// The node that a name means within a part, or `none`: by path, then by a tail of the part's own nodes, then as a
    /// bone of its rig, then by a tail of what it adds.
    [[nodiscard]] std::uint32_t lookup(std::string_view name, std::uint32_t part) const;
    /// The same, reporting a miss.
    std::uint32_t find(std::string_view name, Origin named_at, std::uint32_t part) const;
    /// The same for a component, which may also name a node of whatever its part was added to.
    std::uint32_t find_outward(const Json& name, std::uint32_t part) const;
    /// An error, unless the part is partial.
    [[nodiscard]] Severity severity_of_miss(std::uint32_t part) const;
    [[nodiscard]] std::string path_of(std::uint32_t node) const;

    /// Whether `node` is `ancestor` or under it.
    [[nodiscard]] bool is_within(std::uint32_t node, std::uint32_t ancestor) const;
    /// Leaves the local transform as it is. False, with nothing changed, if that would make a loop.
    bool set_parent(std::uint32_t node, std::uint32_t parent);
    /// `node` and all below it, each followed by its own descendants.
    [[nodiscard]] std::vector<std::uint32_t> subtree(std::uint32_t node) const;
    [[nodiscard]] Mat4 world(std::uint32_t node) const;
    /// The object's node that stands for this one, or `none`. Takes `none` too.
    [[nodiscard]] std::uint32_t written(std::uint32_t node) const;

    /// The shapes of a name at and below a node: owners are meshes. Reports a miss at `severity`.
    [[nodiscard]] std::span<const NameIndex::Entry> find_shapes(std::string_view name, Origin named_at,
                                                                std::uint32_t node, Severity severity) const;
    /// The same for a slot: items are the meshes' parts.
    [[nodiscard]] std::span<const NameIndex::Entry> find_slots(const JsonMember& slot, std::uint32_t node,
                                                               Severity severity) const;

    Loading& loading;
    Plan plan;
    /// For each of the plan's; null where it is missing.
    std::vector<std::shared_ptr<const Model>> models;
    /// For each of the plan's parts.
    std::vector<Scope> scopes;
    std::vector<DraftNode> nodes;
    std::vector<DraftMesh> meshes;

    NameIndex node_names;
    /// The paths of added records, and rigs' custom bones. Owners are parts and items are nodes.
    NameIndex record_paths;
    NameIndex custom_bones;
    NameIndex slot_names;
    NameIndex shape_names;
    /// Garments' shapes by name. Owners are the parts that wear them, and items index `followers`.
    NameIndex follower_names;
    /// In the draft's meshes.
    std::vector<ShapeRef> followers;
};

/// The identity for a matrix that has no inverse, as under a node scaled to nothing.
[[nodiscard]] Mat4 inverse_or_identity(const Mat4& matrix);

}  // namespace dh::asset::assembly
