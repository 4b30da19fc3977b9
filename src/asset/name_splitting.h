#pragma once

#include <string_view>
#include <vector>

namespace dh::asset {

/// The words and numbers of a bone's or a shape's name, past any namespace: "rig:upperArm_L2" has "upper", "Arm", "L"
/// and "2". A run of letters that are not ASCII is one word.
[[nodiscard]] std::vector<std::string_view> split_name(std::string_view name);

}  // namespace dh::asset
