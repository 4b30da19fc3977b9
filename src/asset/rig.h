#pragma once

// What moves an object, with every name turned into an index that is in range.

#include <optional>

#include "asset/bones.h"
#include "asset/model.h"

namespace dh::asset {

/// One shape of one drawable.
struct ShapeRef {
    std::uint32_t drawable = 0;
    std::uint32_t shape = 0;

    auto operator<=>(const ShapeRef&) const = default;
};

/// Shapes that move as one: those of a name on each of the object's meshes, and on the garments that follow them.
using ShapeSet = std::vector<ShapeRef>;

struct ShapeWeight {
    ShapeRef shape;
    float weight = 0;
};

enum class Gaze : std::uint8_t { up, down, left, right };
/// In the order of `Gaze`.
inline constexpr std::array<std::string_view, 4> gaze_names{"up", "down", "left", "right"};

struct Viseme {
    std::string name;
    ShapeSet shapes;
};

struct CustomBone {
    std::string name;
    std::uint32_t node = 0;
};

/// A `.dh-rig` past its standard bones. What it leaves out is empty.
struct Rig {
    std::optional<Vec3> view_position;
    std::vector<CustomBone> custom_bones;
    std::vector<Viseme> visemes;
    /// One set for both eyes, or the left and then the right.
    std::vector<ShapeSet> blink;
    ShapeSet lids_up;
    ShapeSet lids_down;
    /// By `Gaze`, then left eye and right: the furthest turn from rest, in the head's space and our own handedness.
    std::array<std::optional<std::array<Quat, 2>>, gaze_names.size()> eye_limits;
    /// By `Gaze`.
    std::array<ShapeSet, gaze_names.size()> eye_shapes;
};

/// A node that swings, with the meanings of VRMC_springBone. No node is in two joints.
struct SpringJoint {
    std::uint32_t node = 0;
    /// Where the bone ends, in the node's own space. It may be zero.
    Vec3 tail{0};
    float stiffness = 1;
    float drag = 0.5F;
    Vec3 gravity{0};
    float radius = 0;
};

struct SpringChain {
    /// Each lies below the one before. Never empty.
    std::vector<SpringJoint> joints;
    /// The node at the last joint's tail, or `none` where that joint is a leaf and its tail is made up.
    std::uint32_t tip = none;
    /// The node whose own motion does not swing the chain, or `none`.
    std::uint32_t center = none;
    /// Index the object's colliders.
    std::vector<std::uint32_t> colliders;
};

/// A sphere in its node's space; with a tail, a capsule.
struct SpringCollider {
    std::uint32_t node = 0;
    Vec3 offset{0};
    std::optional<Vec3> tail;
    float radius = 0;
};

enum class ConstraintKind : std::uint8_t { roll, aim, rotation };

/// As VRMC_node_constraint. A node has at most one.
struct Constraint {
    ConstraintKind kind = ConstraintKind::rotation;
    std::uint32_t node = 0;
    std::uint32_t from = 0;
    /// One of the six unit axes.
    Vec3 axis{1, 0, 0};
    float weight = 1;
};

enum class MaterialColor : std::uint8_t { tint, emissive, shade, matcap, rim, outline };
/// In the order of `MaterialColor`.
inline constexpr std::array<std::string_view, 6> material_color_keys{"tint",        "emissiveColor", "shadeColor",
                                                                     "matcapColor", "rimColor",      "outlineColor"};

/// The values that a material has at an expression's full weight.
struct MaterialChange {
    std::uint32_t material = 0;
    /// By `MaterialColor`; linear.
    std::array<std::optional<Vec4>, material_color_keys.size()> colors;
    std::optional<Vec2> offset;
    std::optional<Vec2> scale;
};

struct Expression {
    std::string name;
    std::vector<ShapeWeight> shapes;
    std::vector<MaterialChange> materials;
    bool binary = false;
    bool block_blink = false;
    bool block_look = false;
    bool block_mouth = false;
};

struct ToggledShape {
    ShapeRef shape;
    float on = 0;
    float off = 0;
};

struct Toggle {
    std::string name;
    bool on_by_default = false;
    /// Drawables that are visible only while it is on.
    std::vector<std::uint32_t> show;
    /// Drawables that are hidden while it is on.
    std::vector<std::uint32_t> hide;
    std::vector<ToggledShape> shapes;
};

}  // namespace dh::asset
