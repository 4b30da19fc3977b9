#include <algorithm>
#include <cmath>
#include <map>

#include "compiler/import/skeleton.h"
#include "compiler/import/stance.h"

namespace dh::compiler {
namespace {

constexpr std::string_view deforming = "DEF-";

class RigifyRig {
public:
    explicit RigifyRig(const cook::Scene& scene) : tree_(scene.nodes, scene.skins) {
        for (std::uint32_t node = 0; node < scene.nodes.size(); ++node) {
            const std::string_view name = scene.nodes[node].name;
            if (name.starts_with(deforming)) bones_.emplace(name.substr(deforming.size()), node);
        }
        for (std::uint32_t node = find("spine"); node != none; node = find(fmt::format("spine.{:03}", spine_.size()))) {
            spine_.push_back(node);
        }
    }

    /// The new parent of each deforming bone that has none of its kind above it.
    [[nodiscard]] std::map<std::uint32_t, std::uint32_t> missing_links() const {
        std::map<std::uint32_t, std::uint32_t> links;
        if (spine_.size() <= chest) return links;
        for (const auto& [name, node] : bones_) {
            const auto holds = [&](const auto& other) { return tree_.is_under(node, other.second); };
            if (node != spine_[0] && std::ranges::none_of(bones_, holds)) links[node] = parent_for(name, node);
        }
        return links;
    }

private:
    /// Its place in the spine.
    static constexpr std::size_t chest = 3;

    [[nodiscard]] std::uint32_t find(std::string_view name) const {
        const auto found = bones_.find(name);
        return found == bones_.end() ? none : found->second;
    }

    [[nodiscard]] std::uint32_t parent_for(std::string_view name, std::uint32_t node) const {
        const auto on_this_side = [&](std::string_view bone) {
            const std::uint32_t found =
                find(fmt::format("{}.{}", bone, tree_[node].name.side == Side::left ? 'L' : 'R'));
            return found == none ? spine_[chest] : found;
        };
        if (const auto place = std::ranges::find(spine_, node); place != spine_.end()) return *std::prev(place);
        if (name.starts_with("upper_arm")) return on_this_side("shoulder");
        if (name.starts_with("palm") || name.starts_with("thumb") || name.starts_with("f_"))
            return on_this_side("hand");
        if (name.starts_with("shoulder") || name.starts_with("breast")) return spine_[chest];
        // The rest is the face, or else hangs from the hips: the thighs, the pelvis, a tail.
        const auto distance_to = [&](std::uint32_t bone) {
            return glm::distance(tree_[node].position, tree_[bone].position);
        };
        return distance_to(spine_.back()) < distance_to(spine_[0]) ? spine_.back() : spine_[0];
    }

    Skeleton tree_;
    /// By name, without the prefix.
    std::map<std::string_view, std::uint32_t> bones_;
    std::vector<std::uint32_t> spine_;
};

}  // namespace

bool join_rigify_bones(cook::Scene& scene) {
    const std::vector<Mat4> pose = cook::rest_pose(scene);
    bool joined = false;
    for (const auto& [node, parent] : RigifyRig(scene).missing_links()) {
        std::uint32_t above = parent;
        while (above != none && above != node) above = scene.nodes[above].parent;
        // A bone cannot hang from one below it.
        if (above == node || !std::isnormal(glm::determinant(pose[parent]))) continue;
        scene.nodes[node].parent = parent;
        scene.nodes[node].local = Transform::from_matrix(glm::inverse(pose[parent]) * pose[node]);
        joined = true;
    }
    if (joined) cook::tidy(scene);
    return joined;
}

}  // namespace dh::compiler
