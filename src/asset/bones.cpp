#include "asset/bones.h"

#include <algorithm>
#include <string>

#include "asset/model.h"

namespace dh::asset {
namespace {

constexpr std::size_t side_size = static_cast<std::size_t>(Bone::right_eye) - static_cast<std::size_t>(Bone::left_eye);

const std::vector<std::string>& names() {
    static const std::vector<std::string> all = [] {
        std::vector<std::string> list{"Root", "Hips", "Spine", "Chest", "UpperChest", "Neck", "Head", "Jaw"};
        for (const std::string side : {"Left", "Right"}) {
            for (const char* part :
                 {"Eye", "Shoulder", "UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot", "Toes"}) {
                list.push_back(side + part);
            }
            for (const char* finger : {"Thumb", "Index", "Middle", "Ring", "Little"}) {
                for (const char* joint : {"Proximal", "Intermediate", "Distal"}) list.push_back(side + finger + joint);
            }
        }
        return list;
    }();
    return all;
}

}  // namespace

BoneMap empty_bone_map() {
    BoneMap bones{};
    bones.fill(none);
    return bones;
}

std::string_view bone_name(Bone bone) {
    return names()[static_cast<std::size_t>(bone)];
}

std::optional<Bone> find_bone(std::string_view name) {
    const auto found = std::ranges::find(names(), name);
    if (found == names().end()) return std::nullopt;
    return static_cast<Bone>(found - names().begin());
}

Bone right_of(Bone left) {
    DH_ASSERT(left >= Bone::left_eye && left < Bone::right_eye);
    return static_cast<Bone>(static_cast<std::size_t>(left) + side_size);
}

}  // namespace dh::asset
