// Joins a garment to its wearer. Each matched bone is moved onto the wearer's, and the garment's skins are pointed at
// the wearer's nodes with new inverse binds; no vertex changes. Only joints' positions and limbs' directions are
// compared, never bones' own axes, which differ from one exporter to the next.

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "asset/assembly/bone_names.h"
#include "asset/assembly/passes.h"
#include "base/text.h"

namespace dh::asset::assembly {
namespace {

/// The bones that point at the next in `Bone`, and so are turned from an A pose to a T pose or back.
constexpr std::array limbs{Bone::left_upper_arm,  Bone::left_lower_arm,  Bone::left_upper_leg,  Bone::left_lower_leg,
                           Bone::right_upper_arm, Bone::right_lower_arm, Bone::right_upper_leg, Bone::right_lower_leg};

struct GarmentNode {
    std::uint32_t node = 0;
    /// Indexes the garment's nodes, or `none`.
    std::uint32_t parent = none;
    Mat4 world{1};
    bool joint = false;
    /// Whether one of the garment's own springs moves it.
    bool sprung = false;
    /// The wearer's node, and where its model has that.
    std::uint32_t target = none;
    Mat4 target_world{1};
    /// For a limb, the garment's node that it points at.
    const GarmentNode* aim = nullptr;
    /// For a bone of the trunk, how far it moves in place of onto its target.
    std::optional<Vec3> shift;
    /// Carries it from where it was authored onto the wearer.
    Mat4 fit{1};
};

/// Where the node's own model puts it. A garment is fitted to that, and then follows whatever records did to the bone.
Mat4 authored_world(const Draft& draft, std::uint32_t node) {
    Mat4 matrix(1);
    for (; draft.nodes[node].source != nullptr && draft.loading.spend(1); node = draft.nodes[node].path_parent) {
        matrix = draft.nodes[node].source->local.matrix() * matrix;
    }
    return draft.world(node) * matrix;
}

/// The nearest part around a garment that has a body or a rig, or `none`.
std::uint32_t wearer_of(const Draft& draft, std::uint32_t garment) {
    std::uint32_t part = draft.plan.parts[garment].owner;
    while (part != none && draft.plan.parts[part].model == none && draft.scopes[part].rig == nullptr) {
        part = draft.plan.parts[part].owner;
    }
    return part;
}

class Link {
public:
    Link(Draft& draft, std::uint32_t garment, std::uint32_t wearer)
        : draft_(draft), garment_(garment), wearer_(wearer), root_(draft.scopes[garment].root) {
        const std::uint32_t hips = draft.scopes[wearer].bones[std::size_t(Bone::hips)];
        body_ = hips == none ? wearer : draft.nodes[hips].part;
    }

    void join(const Json& component) {
        survey();
        match_overrides(component["bones"]);
        match_roles(component["roles"]);
        match_names();
        if (!draft_.loading.ok()) return;
        report_unmatched(component.origin);
        fit();
        rebind_skins();
        move_nodes();
        follow_shapes();
    }

private:
    [[nodiscard]] std::span<DraftMesh> meshes() const {
        const IndexRange range = draft_.nodes[root_].meshes;
        return std::span(draft_.meshes).subspan(range.first, range.count);
    }

    [[nodiscard]] GarmentNode* find(std::uint32_t node) {
        const auto found = indices_.find(node);
        return found == indices_.end() ? nullptr : &nodes_[found->second];
    }

    void survey() {
        for (const std::uint32_t index : draft_.subtree(root_)) {
            const DraftNode& node = draft_.nodes[index];
            if (!draft_.loading.spend(8 + node.name.size())) return;
            GarmentNode entry{.node = index};
            if (index == root_) {
                entry.world = draft_.world(root_);
            } else {
                entry.parent = indices_.at(node.parent);
                entry.world = nodes_[entry.parent].world * node.local.matrix();
                entry.sprung = nodes_[entry.parent].sprung || !node.components("dh.springBone").empty();
            }
            indices_.emplace(index, nodes_.size());
            nodes_.push_back(entry);
        }
        for (const DraftMesh& mesh : meshes()) {
            if (!draft_.loading.spend(1 + mesh.drawable.skin.joints.size())) return;
            for (const std::uint32_t joint : mesh.drawable.skin.joints) {
                if (GarmentNode* node = find(joint)) node->joint = true;
            }
        }
    }

    /// The first match of a garment's bone stands.
    void match(GarmentNode* bone, std::uint32_t target) {
        if (bone == nullptr || bone->target != none || target == none) return;
        if (draft_.nodes[target].removed || indices_.contains(target)) return;
        bone->target = target;
        bone->target_world = authored_world(draft_, target);
        taken_.insert(target);
    }

    void match_overrides(const Json& overrides) {
        for (const JsonMember& pair : overrides.members()) {
            if (!pair.value.is_string()) continue;
            match(find(draft_.find(pair.key, pair.origin, garment_)),
                  draft_.find(pair.value.text(), pair.value.origin, wearer_));
        }
    }

    void match_roles(const Json& detected) {
        BoneMap roles = draft_.scopes[garment_].bones;
        for (const JsonMember& role : detected.members()) {
            const std::optional<Bone> bone = find_bone(role.key);
            if (!bone || !role.value.is_string() || roles[std::size_t(*bone)] != none) continue;
            roles[std::size_t(*bone)] = draft_.lookup(role.value.text(), garment_);
        }
        for (std::size_t bone = 0; bone < bone_count; ++bone)
            match(find(roles[bone]), draft_.scopes[wearer_].bones[bone]);
    }

    void match_names() {
        std::vector<std::string_view> their_names;
        std::vector<std::uint32_t> theirs;
        std::vector<bool> taken;
        const auto offer = [&](std::string_view name, std::uint32_t node) {
            draft_.loading.spend(8 + name.size());
            their_names.push_back(name);
            theirs.push_back(node);
            taken.push_back(taken_.contains(node));
        };
        const auto is_bone = [&](std::uint32_t node) {
            return draft_.nodes[node].source != nullptr && !draft_.nodes[node].has_mesh();
        };
        const IndexRange body = draft_.scopes[body_].own;
        for (std::uint32_t node = body.first; node < body.first + body.count && draft_.loading.spend(1); ++node) {
            if (is_bone(node)) offer(draft_.nodes[node].name, node);
        }
        match_names_among(their_names, theirs, taken, is_bone);

        // A garment with no rig may still call its bones by the standard names.
        their_names.clear();
        theirs.clear();
        taken.clear();
        for (std::size_t bone = 0; bone < bone_count; ++bone) {
            const std::uint32_t node = draft_.scopes[wearer_].bones[bone];
            if (node != none) offer(bone_name(Bone(bone)), node);
        }
        match_names_among(their_names, theirs, taken, is_bone);
    }

    void match_names_among(std::span<const std::string_view> their_names, std::span<const std::uint32_t> theirs,
                           const std::vector<bool>& taken, const std::function<bool(std::uint32_t)>& is_bone) {
        if (!draft_.loading.ok()) return;
        std::vector<std::string_view> our_names;
        std::vector<GarmentNode*> ours;
        for (GarmentNode& node : nodes_) {
            if (node.target != none || node.sprung || !is_bone(node.node)) continue;
            our_names.push_back(draft_.nodes[node.node].name);
            ours.push_back(&node);
        }
        const auto matches = match_bone_names(our_names, draft_.nodes[root_].name, their_names, taken);
        for (std::size_t bone = 0; bone < ours.size(); ++bone) {
            if (matches[bone] != none) match(ours[bone], theirs[matches[bone]]);
        }
    }

    void report_unmatched(Origin origin) {
        constexpr std::size_t listed = 24;
        std::vector<std::string> names;
        std::size_t count = 0;
        for (const GarmentNode& node : nodes_) {
            if (!node.joint || node.sprung || node.target != none || count++ >= listed) continue;
            names.emplace_back(draft_.nodes[node.node].name);
        }
        if (count > listed) names.push_back(fmt::format("and {} more", count - listed));
        const std::string_view garment = draft_.nodes[root_].name;
        const char* remedy = R"(to pair one, give the dh.armatureLink "bones": { "its name": "the wearer's node" })";
        if (taken_.empty() && !draft_.plan.parts[garment_].partial) {
            draft_.loading.report(warning("garmentNotLinked",
                                          "no bone of \"{}\" matches the wearer's, so it will not follow the body{}{}",
                                          garment, names.empty() ? "" : ": ", joined(names, ", "))
                                      .at(origin)
                                      .with_remedy(remedy));
        } else if (count > 0) {
            draft_.loading.report(note("unlinkedBones",
                                       "these bones of \"{}\" match none of the wearer's, and ride their parents: {}",
                                       garment, joined(names, ", "))
                                      .at(origin)
                                      .with_remedy(remedy));
        }
    }

    /// Import turns an avatar to face +Z and leaves a garment as it came, so the two may stand back to back.
    [[nodiscard]] bool faces_away() const {
        const GarmentNode* first = nullptr;
        float agreement = 0;
        for (const GarmentNode& node : nodes_) {
            if (node.target == none) continue;
            if (first == nullptr) first = &node;
            const Vec4 ours = node.world[3] - first->world[3];
            const Vec4 theirs = node.target_world[3] - first->target_world[3];
            // Left and right are far apart on any body, while a spine may lean either way by a little.
            agreement += ours.x * theirs.x + 0.1F * ours.z * theirs.z;
        }
        return agreement < -1e-3F;
    }

    /// Null if no bone of the garment is matched to that one of the wearer's.
    [[nodiscard]] GarmentNode* matched_to(Bone bone) {
        const std::uint32_t target = draft_.scopes[wearer_].bones[std::size_t(bone)];
        const auto found = std::ranges::find(nodes_, target, &GarmentNode::target);
        return target == none || found == nodes_.end() ? nullptr : &*found;
    }

    void find_limbs() {
        for (const Bone limb : limbs) {
            GarmentNode* from = matched_to(limb);
            if (from != nullptr) from->aim = matched_to(Bone(std::size_t(limb) + 1));
        }
    }

    /// `turn`, corrected so that a limb points as the wearer's does.
    [[nodiscard]] Mat3 aimed(const GarmentNode& node, const Mat3& turn) const {
        if (node.aim == nullptr) return turn;
        const Vec3 ours = turn * Vec3(node.aim->world[3] - node.world[3]);
        const Vec3 theirs(node.aim->target_world[3] - node.target_world[3]);
        if (!std::isnormal(glm::length(ours) * glm::length(theirs))) return turn;
        return glm::mat3_cast(Quat(glm::normalize(ours), glm::normalize(theirs))) * turn;
    }

    /// Each tool cuts the spine in other places, so pulling joint onto joint there would give the garment a hump. The
    /// trunk stretches evenly between the hips and the neck instead, or with no neck the arms.
    void stretch_trunk(const Mat4& turn) {
        const GarmentNode* hips = matched_to(Bone::hips);
        const GarmentNode* neck = matched_to(Bone::neck);
        const GarmentNode* left = neck != nullptr ? neck : matched_to(Bone::left_upper_arm);
        const GarmentNode* right = neck != nullptr ? neck : matched_to(Bone::right_upper_arm);
        if (hips == nullptr || left == nullptr || right == nullptr) return;
        const auto shift_of = [&](const GarmentNode* node) {
            return Vec3(node->target_world[3] - turn * node->world[3]);
        };
        const Vec3 along((left->world[3] + right->world[3]) / 2.0F - hips->world[3]);
        if (!std::isnormal(glm::dot(along, along))) return;
        for (std::uint32_t at = left->parent;
             at != none && draft_.loading.ok() && draft_.is_within(nodes_[at].node, hips->node);
             at = nodes_[at].parent) {
            GarmentNode& node = nodes_[at];
            if (!draft_.is_within(right->node, node.node)) continue;
            const float share = glm::dot(Vec3(node.world[3] - hips->world[3]), along) / glm::dot(along, along);
            node.shift =
                glm::mix(shift_of(hips), (shift_of(left) + shift_of(right)) / 2.0F, std::clamp(share, 0.0F, 1.0F));
        }
    }

    void fit() {
        find_limbs();
        Mat4 start(1);
        if (faces_away()) start[0][0] = start[2][2] = -1;
        stretch_trunk(start);
        for (GarmentNode& node : nodes_) {
            node.fit = node.parent == none ? start : nodes_[node.parent].fit;
            if (node.shift) node.fit[3] = Vec4(*node.shift, 1);
            if (node.target == none) continue;
            // A second bone on one target cannot sit where the first does, so it stays a bone and rides beside it.
            const auto [first, fresh] = merged_.emplace(node.target, &node);
            if (!fresh) {
                node.fit = first->second->fit;
                continue;
            }
            if (node.shift) continue;
            node.fit = Mat4(aimed(node, Mat3(node.fit)));
            node.fit[3] += node.target_world[3] - node.fit * node.world[3];
        }
    }

    [[nodiscard]] bool merges(const GarmentNode& node) const {
        return node.target != none && node.node != root_ && merged_.at(node.target) == &node;
    }

    /// From the space of `node` to that of the wearer's node that `bone` was matched to.
    [[nodiscard]] static Mat4 onto_wearer(const GarmentNode& bone, const GarmentNode& node) {
        return inverse_or_identity(bone.target_world) * node.fit * node.world;
    }

    void rebind_skins() {
        for (DraftMesh& mesh : meshes()) {
            Skin& skin = mesh.drawable.skin;
            for (std::size_t joint = 0; joint < skin.joints.size(); ++joint) {
                const GarmentNode* bone = find(skin.joints[joint]);
                if (bone == nullptr || !merges(*bone)) continue;
                skin.joints[joint] = bone->target;
                skin.inverse_binds[joint] = onto_wearer(*bone, *bone) * skin.inverse_binds[joint];
            }
        }
    }

    void move_nodes() {
        for (const GarmentNode& node : nodes_) {
            DraftNode& moved = draft_.nodes[node.node];
            const bool rides = node.target == none && node.parent != none && merges(nodes_[node.parent]);
            if (node.target != none || rides) {
                const GarmentNode& bone = rides ? nodes_[node.parent] : node;
                if (!draft_.set_parent(node.node, bone.target)) continue;
                moved.local = Transform::from_matrix(onto_wearer(bone, node));
                if (merges(node)) moved.merged_into = node.target;
            } else if (node.parent == none && node.fit != Mat4(1)) {
                moved.local =
                    Transform::from_matrix(inverse_or_identity(draft_.world(moved.parent)) * node.fit * node.world);
            }
        }
    }

    /// The weight that the wearer's own meshes give a shape, if any has it.
    [[nodiscard]] std::optional<float> wearer_weight(std::string_view name) const {
        std::optional<float> weight;
        for (const NameIndex::Entry& found : draft_.shape_names.find(name, draft_.nodes[0].meshes)) {
            if (!draft_.loading.spend(1)) break;
            const Drawable& drawable = draft_.meshes[found.owner].drawable;
            if (draft_.nodes[drawable.node].part != body_) continue;
            if (weight.value_or(0) == 0) weight = drawable.shape_weights[found.item];
        }
        return weight;
    }

    /// A shape that the garment's own renderer sets is left to that.
    void follow_shapes() {
        for (DraftMesh& mesh : meshes()) {
            for (std::uint32_t shape = 0; shape < mesh.shaped_by.size() && draft_.loading.spend(1); ++shape) {
                const std::string& name = mesh.drawable.mesh->shapes[shape].name;
                const std::optional<float> weight = wearer_weight(name);
                if (!weight || indices_.contains(mesh.shaped_by[shape])) continue;
                mesh.drawable.shape_weights[shape] = *weight;
                draft_.follower_names.add(name, body_, draft_.followers.size());
                draft_.followers.push_back({std::uint32_t(&mesh - draft_.meshes.data()), shape});
            }
        }
    }

    Draft& draft_;
    std::uint32_t garment_;
    std::uint32_t wearer_;
    std::uint32_t root_;
    /// The part whose model has the wearer's skeleton.
    std::uint32_t body_ = 0;
    /// Parents first.
    std::vector<GarmentNode> nodes_;
    std::map<std::uint32_t, std::uint32_t> indices_;
    std::set<std::uint32_t> taken_;
    std::map<std::uint32_t, const GarmentNode*> merged_;
};

}  // namespace

void link_armatures(Draft& draft) {
    for (std::uint32_t index = 0; index < draft.nodes.size(); ++index) {
        const DraftNode& node = draft.nodes[index];
        if (index == draft.scopes[node.part].root) continue;
        for (const Json* link : node.components("dh.armatureLink")) {
            draft.loading.report(
                error("misplacedLink", "\"{:.200}\" is not added by a record, so it cannot be linked", node.name)
                    .at(link->origin)
                    .with_remedy("put the dh.armatureLink on the record that has the garment's \"source\""));
        }
    }
    // Innermost first: a belt joins its coat, and then both join the body.
    for (auto part = std::uint32_t(draft.scopes.size()); part-- > 1 && draft.loading.ok();) {
        const DraftNode& root = draft.nodes[draft.scopes[part].root];
        const std::vector<const Json*> links = root.components("dh.armatureLink");
        const std::uint32_t wearer = wearer_of(draft, part);
        if (!links.empty() && !root.removed && wearer != none) Link(draft, part, wearer).join(*links.back());
    }
    draft.follower_names.sort();
}

}  // namespace dh::asset::assembly
