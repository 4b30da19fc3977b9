#pragma once

#include <span>

#include "asset/bones.h"
#include "asset/model.h"
#include "compiler/import/name_words.h"

namespace dh::compiler {

using asset::Bone;
using asset::none;

/// The node of one bone in a map.
[[nodiscard]] inline std::uint32_t& node_of(asset::BoneMap& bones, Bone bone) {
    return bones[std::size_t(bone)];
}
[[nodiscard]] inline std::uint32_t node_of(const asset::BoneMap& bones, Bone bone) {
    return bones[std::size_t(bone)];
}

/// A model's node tree, with what recognizing a body in it takes. Where a node is asked for, `none` is allowed.
class Skeleton {
public:
    struct Joint {
        NameWords name;
        std::uint32_t parent = none;
        std::vector<std::uint32_t> children;
        /// In the model's frame.
        Vec3 position{0};
        /// Of the subtree, this node included.
        std::uint32_t size = 1;
        /// Whether a skin lists it.
        bool skins = false;
        /// False for a skinned mesh's node, and for a control, a target or an end marker.
        bool may_be_bone = true;
    };

    Skeleton(std::span<const asset::ModelNode> nodes, std::span<const asset::Skin> skins);

    [[nodiscard]] std::uint32_t size() const { return joints_.size(); }
    [[nodiscard]] const Joint& operator[](std::uint32_t node) const { return joints_[node]; }

    /// Whether `node` is a descendant of `ancestor`.
    [[nodiscard]] bool is_under(std::uint32_t node, std::uint32_t ancestor) const;
    /// The deepest node that is, or is above, both.
    [[nodiscard]] std::uint32_t meeting_point(std::uint32_t first, std::uint32_t second) const;
    /// From below `ancestor` down to `node`; empty unless it is under it.
    [[nodiscard]] std::vector<std::uint32_t> path(std::uint32_t ancestor, std::uint32_t node) const;
    /// The child that carries a limb on: the possible bone with the most below it.
    [[nodiscard]] std::uint32_t main_child(std::uint32_t node) const;

private:
    std::vector<Joint> joints_;
    /// Each node's place in a depth-first walk, where a subtree is one run.
    std::vector<std::uint32_t> order_;
};

/// How a definition names the node: the shortest tail of its path that fits no other node.
[[nodiscard]] std::string short_node_name(std::span<const asset::ModelNode> nodes, std::uint32_t node);

}  // namespace dh::compiler
