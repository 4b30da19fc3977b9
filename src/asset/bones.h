#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace dh::asset {

// clang-format off
/// The standard humanoid bones, parents before children.
enum class Bone : std::uint8_t {
    root, hips, spine, chest, upper_chest, neck, head, jaw,
    left_eye, left_shoulder, left_upper_arm, left_lower_arm, left_hand,
    left_upper_leg, left_lower_leg, left_foot, left_toes,
    left_thumb_proximal, left_thumb_intermediate, left_thumb_distal,
    left_index_proximal, left_index_intermediate, left_index_distal,
    left_middle_proximal, left_middle_intermediate, left_middle_distal,
    left_ring_proximal, left_ring_intermediate, left_ring_distal,
    left_little_proximal, left_little_intermediate, left_little_distal,
    right_eye, right_shoulder, right_upper_arm, right_lower_arm, right_hand,
    right_upper_leg, right_lower_leg, right_foot, right_toes,
    right_thumb_proximal, right_thumb_intermediate, right_thumb_distal,
    right_index_proximal, right_index_intermediate, right_index_distal,
    right_middle_proximal, right_middle_intermediate, right_middle_distal,
    right_ring_proximal, right_ring_intermediate, right_ring_distal,
    right_little_proximal, right_little_intermediate, right_little_distal,
};
// clang-format on

inline constexpr std::size_t bone_count = 56;

/// A node index for each bone, or `none`.
using BoneMap = std::array<std::uint32_t, bone_count>;
[[nodiscard]] BoneMap empty_bone_map();

/// As definitions spell it: "LeftUpperArm".
[[nodiscard]] std::string_view bone_name(Bone bone);
[[nodiscard]] std::optional<Bone> find_bone(std::string_view name);
/// The same bone on the right, for one on the left.
[[nodiscard]] Bone right_of(Bone left);

}  // namespace dh::asset
