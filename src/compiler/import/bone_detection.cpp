// Finds a humanoid in a node tree. The limbs are the anchors: they are found by name, or failing that by where they
// reach. The torso then follows from how the limbs and the head hang together, since tools agree least on its names.

#include <algorithm>

#include "base/text.h"
#include "compiler/import/skeleton.h"
#include "compiler/rig_detection.h"

namespace dh::compiler {
namespace {

/// The usual names of a limb's three bones, likeliest first.
struct Limb {
    /// The left one's first bone; the next two follow it in `Bone`.
    Bone upper;
    std::array<std::string_view, 3> aliases;
};

constexpr Limb arm{Bone::left_upper_arm,
                   {"upperarm uparm armupper arm bicep shldr shldrbend 腕",
                    "lowerarm forearm armlower lowarm elbow forearmbend ひじ 肘", "hand wrist 手首"}};
constexpr Limb leg{Bone::left_upper_leg,
                   {"upperleg upleg thigh legupper thighbend leg hip 足",
                    "lowerleg calf shin leglower lowleg knee leg ひざ 膝", "foot ankle 足首"}};

constexpr std::array<std::string_view, 5> finger_words{"thumb 親指", "index 人指 人差指", "middle mid 中指",
                                                       "ring 薬指", "little pinky pinkie 小指"};

constexpr std::array sides{Side::left, Side::right};

/// Between the torso and the legs of something that stands on two: the cosine of 55 degrees.
constexpr float min_uprightness = 0.57F;

Bone after(Bone bone, std::size_t steps) {
    return Bone(std::size_t(bone) + steps);
}

class Detector {
public:
    explicit Detector(const Skeleton& skeleton) : tree_(skeleton) {}

    asset::BoneMap run() {
        for (const Side side : sides) {
            name_limb(arm, side);
            name_limb(leg, side);
        }
        if (!has_both(leg)) find_legs_by_shape();
        if (has_both(leg) && !has_both(arm)) find_arms_by_shape();
        find_head();
        find_torso();
        for (const Side side : sides) find_extremities(side);
        at(Bone::jaw) = named_under(at(Bone::head), "jaw lowerjaw jawroot mjaw あご 顎");
        drop_repeats();
        return bones_;
    }

private:
    std::uint32_t& at(Bone bone, Side side = Side::center) {
        return node_of(bones_, side == Side::right ? asset::right_of(bone) : bone);
    }
    bool has_both(const Limb& limb) { return at(limb.upper) != none && at(limb.upper, Side::right) != none; }
    std::uint32_t fork_of(const Limb& limb) { return tree_.meeting_point(at(limb.upper), at(limb.upper, Side::right)); }
    Vec3 position(std::uint32_t node) const { return tree_[node].position; }

    /// The node that best fits one of the aliases, among those that `allowed` passes.
    template <class Filter>
    std::uint32_t named(std::string_view aliases, Side side, Filter allowed) const {
        const std::vector<std::string_view> list = split(aliases, ' ');
        std::uint32_t best = none;
        std::tuple<bool, NameMatch, std::size_t, std::uint32_t> best_rank;
        for (std::uint32_t node = 0; node < tree_.size(); ++node) {
            const Skeleton::Joint& joint = tree_[node];
            if (!joint.may_be_bone || joint.name.side != side || !allowed(node)) continue;
            for (std::size_t alias = 0; alias < list.size(); ++alias) {
                const NameMatch match = joint.name.match(list[alias]);
                const std::tuple rank(joint.skins, match, list.size() - alias, joint.size);
                if (match == NameMatch::none || (best != none && rank <= best_rank)) continue;
                best = node;
                best_rank = rank;
            }
        }
        return best;
    }

    std::uint32_t named(std::string_view aliases, Side side = Side::center) const {
        return named(aliases, side, [](std::uint32_t) { return true; });
    }

    std::uint32_t named_under(std::uint32_t ancestor, std::string_view aliases, Side side = Side::center) const {
        return named(aliases, side, [&](std::uint32_t node) { return tree_.is_under(node, ancestor); });
    }

    void name_limb(const Limb& limb, Side side) {
        std::uint32_t upper = named(limb.aliases[0], side);
        if (upper == none) {
            // Some rigs name joints, not bones: shoulder, elbow, wrist.
            const std::uint32_t middle = named(limb.aliases[1], side);
            if (middle == none || tree_[middle].parent == none) return;
            upper = tree_[middle].parent;
        }
        std::uint32_t lower = named_under(upper, limb.aliases[1], side);
        if (lower == none) lower = tree_.main_child(upper);
        std::uint32_t end = named_under(lower, limb.aliases[2], side);
        if (end == none) end = tree_.main_child(lower);
        set_limb(limb, side, {upper, lower, end});
    }

    void set_limb(const Limb& limb, Side side, std::array<std::uint32_t, 3> nodes) {
        for (std::size_t index = 0; index < nodes.size(); ++index) at(after(limb.upper, index), side) = nodes[index];
    }

    /// The skinning joint that reaches farthest along `direction`, among those that `allowed` passes.
    template <class Filter>
    std::uint32_t farthest(Vec3 direction, Filter allowed) const {
        std::uint32_t best = none;
        for (std::uint32_t node = 0; node < tree_.size(); ++node) {
            if (!tree_[node].skins || !tree_[node].may_be_bone) continue;
            if ((best == none || glm::dot(position(node) - position(best), direction) > 0) && allowed(node))
                best = node;
        }
        return best;
    }

    /// On the way from `fork` to `tip`, the three nodes that span the two longest bones in a row.
    std::optional<std::array<std::uint32_t, 3>> long_bones(std::uint32_t fork, std::uint32_t tip) const {
        const std::vector<std::uint32_t> chain = tree_.path(fork, tip);
        std::optional<std::array<std::uint32_t, 3>> best;
        float longest = 0;
        for (std::size_t index = 0; index + 2 < chain.size(); ++index) {
            const Vec3 middle = position(chain[index + 1]);
            const float length =
                glm::distance(position(chain[index]), middle) * glm::distance(middle, position(chain[index + 2]));
            if (length <= longest) continue;
            longest = length;
            best = {chain[index], chain[index + 1], chain[index + 2]};
        }
        return best;
    }

    /// Takes two branches as a pair of limbs if they are alike in length.
    void pair_limbs(const Limb& limb, std::uint32_t left_tip, std::uint32_t right_tip) {
        const std::uint32_t fork = tree_.meeting_point(left_tip, right_tip);
        const auto left = long_bones(fork, left_tip);
        const auto right = long_bones(fork, right_tip);
        if (!left || !right) return;
        const auto length = [&](const auto& nodes) { return glm::distance(position(nodes[0]), position(nodes[1])); };
        if (std::abs(length(*left) - length(*right)) > 0.1F * length(*left)) return;
        set_limb(limb, Side::left, *left);
        set_limb(limb, Side::right, *right);
    }

    void find_legs_by_shape() {
        const Vec3 down(0, -1, 0);
        const auto hangs_as_leg = [&](std::uint32_t node) {
            return !tree_[node].name.has("tail skirt hair") && tree_[node].parent != none;
        };
        std::uint32_t left = farthest(down, hangs_as_leg);
        std::uint32_t right = farthest(down, [&](std::uint32_t node) {
            const std::uint32_t fork = tree_.meeting_point(left, node);
            return hangs_as_leg(node) && long_bones(fork, left) && long_bones(fork, node);
        });
        if (right == none) return;
        // Toes point forward; a foot without any is taken to face +Z.
        const auto limb = *long_bones(tree_.meeting_point(left, right), left);
        const std::uint32_t toes = tree_.main_child(limb[2]);
        const Vec3 forward = toes == none ? Vec3(0, 0, 1) : position(toes) - position(limb[2]);
        if (glm::dot(glm::cross(forward, down), position(left) - position(right)) < 0) std::swap(left, right);
        pair_limbs(leg, left, right);
    }

    void find_arms_by_shape() {
        const std::uint32_t left_leg = at(leg.upper);
        const std::uint32_t right_leg = at(leg.upper, Side::right);
        const auto above_legs = [&](std::uint32_t node) {
            return !tree_.is_under(node, left_leg) && !tree_.is_under(node, right_leg) &&
                   !tree_[node].name.has("tail skirt hair wing");
        };
        const Vec3 leftward = position(left_leg) - position(right_leg);
        pair_limbs(arm, farthest(leftward, above_legs), farthest(-leftward, above_legs));
    }

    void find_head() {
        const std::uint32_t chest = fork_of(arm);
        std::uint32_t head = named_under(chest, "head 頭");

        if (head == none && chest != none) {
            const auto off_the_arms = [&](std::uint32_t node) {
                return tree_.is_under(node, chest) && std::ranges::none_of(sides, [&](Side side) {
                           return tree_.meeting_point(node, at(arm.upper, side)) != chest;
                       });
            };
            // Up the neck until it forks or ends, since hair, ears and eyes hang from the head.
            for (const std::uint32_t node : tree_.path(chest, farthest(Vec3(0, 1, 0), off_the_arms))) {
                if (head != none && tree_[node].name.has("hair ear face hat top")) break;
                head = node;
                if (tree_[node].children.size() > 1) break;
            }
        }
        at(Bone::head) = head == none ? named("head 頭") : head;
    }

    void find_torso() {
        const std::uint32_t head = at(Bone::head);
        const std::uint32_t legs = fork_of(leg);
        const std::uint32_t waist = head == none ? legs : tree_.meeting_point(legs, head);
        const std::uint32_t called_hips = named("hips pelvis hip 腰", Side::center, [&](std::uint32_t node) {
            return waist == none || node == waist || tree_.is_under(waist, node);
        });
        const std::uint32_t hips = at(Bone::hips) = called_hips == none ? waist : called_hips;
        at(Bone::root) = named("root", Side::center, [&](std::uint32_t node) { return tree_.is_under(hips, node); });

        std::vector<std::uint32_t> spine = tree_.path(hips, head);
        std::erase_if(spine, [&](std::uint32_t node) { return node == head || !tree_[node].may_be_bone; });
        auto neck = std::ranges::find_if(spine, [&](std::uint32_t node) { return tree_[node].name.has("neck 首"); });
        if (neck == spine.end()) {
            neck = std::ranges::find_if(spine, [&](std::uint32_t node) { return tree_.is_under(node, fork_of(arm)); });
        }
        if (neck != spine.end()) at(Bone::neck) = *neck;
        spine.erase(neck, spine.end());
        // Biped hangs the legs from its first spine bone, and bending that would swing them.
        if (spine.size() > 1 && spine.front() == legs) spine.erase(spine.begin());
        if (!spine.empty()) at(Bone::spine) = spine.front();
        if (spine.size() > 1) at(Bone::chest) = spine[spine.size() / 2];
        if (spine.size() > 2) at(Bone::upper_chest) = spine.back();
    }

    void find_extremities(Side side) {
        at(Bone::left_eye, side) = named_under(at(Bone::head), "eye faceeye eyeball 目", side);

        const std::uint32_t foot = at(Bone::left_foot, side);
        std::uint32_t& toes = at(Bone::left_toes, side) = named_under(foot, "toes toe toebase ball つま先", side);
        if (toes == none && foot != none && tree_[foot].children.size() == 1) toes = tree_.main_child(foot);

        std::vector<std::uint32_t> collar = tree_.path(fork_of(arm), at(arm.upper, side));
        std::erase_if(collar,
                      [&](std::uint32_t node) { return node == at(arm.upper, side) || !tree_[node].may_be_bone; });
        if (!collar.empty()) at(Bone::left_shoulder, side) = collar.back();

        for (std::size_t finger = 0; finger < finger_words.size(); ++finger) {
            std::uint32_t node = finger_root(at(Bone::left_hand, side), finger);
            for (std::size_t joint = 0; joint < 3; ++joint, node = tree_.main_child(node)) {
                at(after(Bone::left_thumb_proximal, 3 * finger + joint), side) = node;
            }
        }
    }

    std::uint32_t finger_root(std::uint32_t hand, std::size_t finger) const {
        for (std::uint32_t node = 0; node < tree_.size(); ++node) {
            if (!tree_.is_under(node, hand) || !tree_[node].may_be_bone) continue;
            const NameWords& name = tree_[node].name;
            if (finger > 0 && name.has("metacarpal palm carpal")) continue;
            // Biped numbers them: Finger0 is the thumb.
            const bool numbered = name.match("finger") == NameMatch::whole && name.number == std::to_string(finger);
            // Where others count from 0, that one lies in the palm.
            const bool in_palm = finger > 0 && name.number == "0" && tree_[node].size > 3;
            if (numbered || (name.has(finger_words[finger]) && !in_palm)) return node;
        }
        return none;
    }

    void drop_repeats() {
        for (auto bone = bones_.begin(); bone != bones_.end(); ++bone) {
            if (std::find(bones_.begin(), bone, *bone) != bone) *bone = none;
        }
    }

    const Skeleton& tree_;
    asset::BoneMap bones_ = asset::empty_bone_map();
};

/// A four-legged animal often has a humanoid's names, and would be stood up on its hind legs.
bool walks_on_all_fours(const Skeleton& tree, const asset::BoneMap& bones) {
    const std::array nodes{node_of(bones, Bone::left_foot), node_of(bones, Bone::right_foot),
                           node_of(bones, Bone::hips), node_of(bones, Bone::left_upper_arm),
                           node_of(bones, Bone::right_upper_arm)};
    if (std::ranges::count(nodes, none) > 0) return false;
    const Vec3 hips = tree[nodes[2]].position;
    const Vec3 legs = 2.0F * hips - tree[nodes[0]].position - tree[nodes[1]].position;
    const Vec3 torso = tree[nodes[3]].position + tree[nodes[4]].position - 2.0F * hips;
    return glm::dot(legs, torso) < min_uprightness * glm::length(legs) * glm::length(torso);
}

void explain_misses(std::span<const asset::ModelNode> nodes, const asset::BoneMap& bones, Diagnostics& notes) {
    const auto explain = [&](Bone bone, Bone parent, std::string_view aliases) {
        if (node_of(bones, bone) != none) return;
        const std::uint32_t above = node_of(bones, parent);
        const std::string where = above == none ? "" : fmt::format(R"( under "{}")", nodes[above].name);
        notes.push_back(note("unmappedBone",
                             R"({} is not mapped: no node{} is named like "{}", or lies where it would)",
                             asset::bone_name(bone), where, aliases.substr(0, aliases.find(' ')))
                            .with_remedy(R"(if the model has this bone, name its node under "bones" in the .dh-rig)"));
    };
    explain(Bone::hips, Bone::root, "hips");
    explain(Bone::spine, Bone::hips, "spine");
    explain(Bone::head, Bone::spine, "head");
    for (const Limb& limb : {arm, leg}) {
        for (const Bone upper : {limb.upper, asset::right_of(limb.upper)}) {
            for (std::size_t index = 0; index < 3; ++index) {
                explain(after(upper, index), index == 0 ? Bone::hips : after(upper, index - 1), limb.aliases[index]);
            }
        }
    }
}

}  // namespace

asset::BoneMap detect_bones(std::span<const asset::ModelNode> nodes, std::span<const asset::Skin> skins,
                            Diagnostics& notes) {
    const Skeleton tree(nodes, skins);
    const asset::BoneMap bones = Detector(tree).run();
    const bool legless = node_of(bones, Bone::left_upper_leg) == none && node_of(bones, Bone::right_upper_leg) == none;
    const bool armless = node_of(bones, Bone::left_upper_arm) == none && node_of(bones, Bone::right_upper_arm) == none;
    const bool limbless = legless && armless;
    if (!limbless && !walks_on_all_fours(tree, bones)) {
        explain_misses(nodes, bones, notes);
        return bones;
    }
    notes.push_back(note("notHumanoid", "the model is worn as it stands, since {}",
                         limbless ? "no nodes are named or arranged like arms and legs" : "it does not stand upright")
                        .with_remedy(R"(if it is a humanoid, name its nodes under "bones" in a .dh-rig)"));
    asset::BoneMap face = asset::empty_bone_map();
    for (const Bone bone : {Bone::head, Bone::jaw, Bone::left_eye, Bone::right_eye}) {
        node_of(face, bone) = node_of(bones, bone);
    }
    return face;
}

}  // namespace dh::compiler
