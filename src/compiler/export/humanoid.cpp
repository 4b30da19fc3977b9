// VRM asks more of a skeleton than a rig does: each bone under its humanoid parent, and a T pose.

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "base/text.h"
#include "compiler/export/exported.h"

namespace dh::compiler::exporting {
namespace {

using asset::Bone;

/// The cosine of 15 degrees. An arm this near to level is left as its author posed it.
constexpr float level_enough = 0.966F;

/// Its parent in a humanoid that has every bone; `root` for the hips.
Bone humanoid_parent(Bone bone) {
    const std::string_view name = asset::bone_name(bone);
    if (name.ends_with("Eye") || bone == Bone::jaw) return Bone::head;
    if (name.ends_with("Shoulder")) return Bone::upper_chest;
    if (name.ends_with("UpperLeg")) return Bone::hips;
    if (name.ends_with("Proximal")) return name.starts_with("Left") ? Bone::left_hand : Bone::right_hand;
    return Bone(std::size_t(bone) - 1);
}

class Humanoid {
public:
    explicit Humanoid(Exported& exported) : exported_(exported), nodes_(exported.scene.nodes) {}

    void choose_bones() {
        asset::BoneMap& bones = exported_.bones;
        bones = exported_.object.bones;
        node(Bone::root) = none;
        if (node(Bone::chest) == none) std::swap(node(Bone::chest), node(Bone::upper_chest));
        for (std::size_t index = 1; index < bones.size(); ++index) {
            const std::string_view name = asset::bone_name(Bone(index));
            const bool needs_parent = name.ends_with("Intermediate") || name.ends_with("Distal");
            const bool repeated =
                std::find(bones.begin(), bones.begin() + index, bones[index]) != bones.begin() + index;
            if (bones[index] == none || !(repeated || (needs_parent && bones[index - 1] == none))) continue;
            bones[index] = none;
            exported_.warnings.push_back(
                warning("notExported", "{} is not in the humanoid, since {}", name,
                        repeated ? "its node is another bone too" : "the bone before it is not"));
        }
    }

    /// Control rigs often keep limbs beside the spine rather than under it.
    void mend_hierarchy() {
        std::vector<std::string> moved;
        for (std::size_t index = std::size_t(Bone::spine); index < asset::bone_count; ++index) {
            const std::uint32_t child = node(Bone(index));
            Bone above = humanoid_parent(Bone(index));
            while (node(above) == none) above = humanoid_parent(above);
            if (child == none || is_under(child, node(above)) || is_under(node(above), child)) continue;
            const Mat4 local = glm::inverse(world(node(above))) * world(child);
            if (!std::isfinite(glm::determinant(local))) continue;
            nodes_[child].local = Transform::from_matrix(local);
            nodes_[child].parent = node(above);
            moved.emplace_back(asset::bone_name(Bone(index)));
        }
        if (moved.empty()) return;
        exported_.warnings.push_back(
            note("reparentedBones", "moved under their humanoid parents, as VRM requires: {}", joined(moved, ", ")));
    }

    void level_arms() {
        bool turned = false;
        for (const Bone bone : {Bone::left_upper_arm, Bone::left_lower_arm}) {
            turned |= point(bone, Vec3(1, 0, 0));
            turned |= point(asset::right_of(bone), Vec3(-1, 0, 0));
        }
        if (turned) exported_.warnings.push_back(note("tPose", "raised the arms to the T pose that VRM requires"));
    }

    /// Where the rig says, else between the eye bones, else at the eye height above the head's joint.
    void find_eyes() {
        const Mat4 head = world(node(Bone::head));
        Vec3 eyes(head[3]);
        if (node(Bone::left_eye) != none && node(Bone::right_eye) != none) {
            eyes = Vec3(world(node(Bone::left_eye))[3] + world(node(Bone::right_eye))[3]) / 2.0F;
        }
        eyes = exported_.object.rig.view_position.value_or(eyes);
        if (exported_.object.eye_height > 0) eyes.y = exported_.object.eye_height;
        const Vec3 offset(glm::inverse(head) * Vec4(eyes, 1));
        if (std::isfinite(glm::length(offset))) exported_.eye_offset = offset;
    }

private:
    std::uint32_t& node(Bone bone) { return exported_.bones[std::size_t(bone)]; }

    [[nodiscard]] bool is_under(std::uint32_t at, std::uint32_t ancestor) const {
        while (at != none && at != ancestor) at = nodes_[at].parent;
        return at == ancestor;
    }

    [[nodiscard]] Mat4 world(std::uint32_t at) const {
        Mat4 matrix(1);
        for (; at != none; at = nodes_[at].parent) matrix = nodes_[at].local.matrix() * matrix;
        return matrix;
    }

    /// Turns a bone so that the next one lies in `direction` from it. False if it is left alone.
    bool point(Bone bone, Vec3 direction) {
        asset::ModelNode& limb = nodes_[node(bone)];
        const Vec3 along(world(node(Bone(std::size_t(bone) + 1)))[3] - world(node(bone))[3]);
        const Mat3 to_parent = glm::inverse(Mat3(world(limb.parent)));
        const Vec3 from = glm::normalize(to_parent * along);
        const Vec3 to = glm::normalize(to_parent * direction);
        if (!(glm::dot(from, to) < level_enough)) return false;
        limb.local.rotation = glm::normalize(Quat(from, to) * limb.local.rotation);
        return true;
    }

    Exported& exported_;
    std::vector<asset::ModelNode>& nodes_;
};

}  // namespace

Result<> make_humanoid(Exported& exported) {
    Humanoid humanoid(exported);
    humanoid.choose_bones();
    const std::vector<std::string> unmapped = asset::unmapped_essential_bones(exported.bones);
    if (!unmapped.empty()) {
        return error("notHumanoid", "a VRM must be a humanoid, and {} has no {}", exported.object.barcode.text(),
                     joined(unmapped, ", "))
            .with_remedy("export a .glb, or map those bones in its .dh-rig");
    }
    humanoid.mend_hierarchy();
    humanoid.level_arms();
    humanoid.find_eyes();
    return {};
}

}  // namespace dh::compiler::exporting
