#include <algorithm>

#include "compiler/import/draft.h"

namespace dh::compiler {
namespace {

struct ChainKind {
    std::string_view words;
    float stiffness;
    float drag;
    float gravity;
    bool meets_legs = false;
};

constexpr std::array<ChainKind, 4> chain_kinds{{
    {"hair hairs ponytail twintail pigtail braid bang bangs ahoge ribbon 髪 アホ毛 リボン", 1, 0.4F, 0.05F},
    {"skirt スカート", 0.8F, 0.3F, 0.05F, true},
    {"tail 尻尾 しっぽ", 1.2F, 0.4F, 0},
    {"ear ears 耳", 3, 0.6F, 0},
}};

constexpr std::string_view legs_group = "legs";

/// Puts a capsule along each thigh, thin enough to stay inside any figure. False if there are no thighs.
bool add_leg_colliders(Draft& draft, const Skeleton& tree) {
    const std::array thighs{node_of(draft.bones, Bone::left_upper_leg), node_of(draft.bones, Bone::right_upper_leg)};
    const std::array knees{node_of(draft.bones, Bone::left_lower_leg), node_of(draft.bones, Bone::right_lower_leg)};
    if (!tree.is_under(knees[0], thighs[0]) || !tree.is_under(knees[1], thighs[1])) return false;
    const std::vector<Mat4> pose = cook::rest_pose(draft.model.scene);
    const float radius = 0.35F * glm::distance(tree[thighs[0]].position, tree[thighs[1]].position);
    for (std::size_t side = 0; side < 2; ++side) {
        const Vec3 knee(glm::inverse(pose[thighs[side]]) * Vec4(tree[knees[side]].position, 1));
        draft.add_component(
            thighs[side],
            Json::object(
                {{"$type", "dh.springCollider"}, {"group", legs_group}, {"radius", radius}, {"tail", to_json(knee)}}));
    }
    return true;
}

}  // namespace

void detect_springs(Draft& draft) {
    const Skeleton tree(draft.model.scene.nodes, draft.model.scene.skins);
    std::optional<bool> has_leg_colliders;
    std::vector<bool> swings(tree.size());
    std::size_t chains = 0;
    for (std::uint32_t node = 0; node < tree.size(); ++node) {
        const Skeleton::Joint& joint = tree[node];
        swings[node] = joint.parent != none && swings[joint.parent];
        // A node where chains fork only gathers them; each swings from its own root.
        if (swings[node] || joint.parent == none || !joint.skins || !joint.may_be_bone || joint.children.size() > 1)
            continue;
        const auto kind = std::ranges::find_if(
            chain_kinds, [&](const ChainKind& candidate) { return joint.name.has(candidate.words); });
        const bool carries_body = std::ranges::any_of(
            draft.bones, [&](std::uint32_t bone) { return bone == node || tree.is_under(bone, node); });
        // A lone bone, such as a face rig's ear, has no length to swing.
        if (kind == chain_kinds.end() || carries_body || joint.children.empty()) continue;

        Json spring = Json::object({{"$type", "dh.springBone"}, {"stiffness", kind->stiffness}, {"drag", kind->drag}});
        if (kind->gravity > 0) spring.set("gravity", to_json(Vec3(0, -kind->gravity, 0)));
        if (kind->meets_legs && !has_leg_colliders) has_leg_colliders = add_leg_colliders(draft, tree);
        if (kind->meets_legs && *has_leg_colliders) spring.set("colliders", Json::array({legs_group}));
        draft.add_component(node, std::move(spring));
        swings[node] = true;
        ++chains;
    }
    if (chains == 0) return;
    draft.remarks.push_back(
        note("addedSprings", "gave springs to the chains named like hair, tails, ears or skirts ({})", chains)
            .with_remedy("tune or delete the dh.springBone components in the .dh-avatar"));
}

}  // namespace dh::compiler
