#include <algorithm>

#include "base/text.h"
#include "compiler/import/vrm.h"

namespace dh::compiler {
namespace {

/// Within what a definition allows, which is far past any working spring.
float amount(const Json& value, float fallback = 0) {
    return std::clamp(value.real(fallback), 0.0F, 1000.0F);
}

class MotionReader {
public:
    MotionReader(Draft& draft, const Vrm& vrm) : draft_(draft), vrm_(vrm), tree_(draft.model.scene.nodes, {}) {}

    void read_springs_0(const Json& source) {
        for (const Json& group : source["colliderGroups"].items()) {
            const std::uint32_t node = draft_.node_at(group["node"]);
            const std::string name = add_group(node == none ? "" : draft_.model.scene.nodes[node].name);
            for (const Json& sphere : group["colliders"].items()) add_collider(node, sphere, Json::array({name}));
        }
        for (const Json& group : source["boneGroups"].items()) {
            for (const Json& root : group["bones"].items()) {
                const std::uint32_t node = draft_.node_at(root);
                if (node == none) {
                    draft_.leave_out("a spring", "its node is not in the scene");
                } else if (claim(node)) {
                    add_spring(node, group, joint_values(group));
                }
            }
        }
    }

    void read_springs_1(const Json& source) {
        const std::span<const Json> colliders = source["colliders"].items();
        std::vector<Json> groups_of(colliders.size());
        for (const Json& group : source["colliderGroups"].items()) {
            const std::string name = add_group(group["name"].text());
            for (const Json& index : group["colliders"].items()) {
                if (!element(source["colliders"], index).is_null()) groups_of[index.integer()].push(name);
            }
        }
        for (std::size_t index = 0; index < colliders.size(); ++index) {
            const Json& shape = colliders[index]["shape"];
            if (groups_of[index].is_null()) continue;
            if (!colliders[index]["extensions"]["VRMC_springBone_extended_collider"].is_null()) {
                draft_.leave_out(fmt::format("the extended shape of collider {}", index),
                                 "its plain sphere or capsule stands in");
            }
            add_collider(draft_.node_at(colliders[index]["node"]),
                         shape["capsule"].is_object() ? shape["capsule"] : shape["sphere"], groups_of[index]);
        }
        for (const Json& spring : source["springs"].items()) read_chain(spring);
    }

    void read_constraints() {
        const std::span<const Json> nodes = draft_.model.json["nodes"].items();
        for (std::size_t index = 0; index < nodes.size(); ++index) {
            const Json& constraint = nodes[index]["extensions"]["VRMC_node_constraint"]["constraint"];
            for (const char* kind : {"roll", "aim", "rotation"}) {
                if (constraint[kind].is_object()) add_constraint(draft_.node_at(index), kind, constraint[kind]);
            }
        }
    }

private:
    std::string add_group(std::string_view wanted) {
        const std::string_view base = wanted.empty() ? "group" : wanted;
        std::string name(base);
        for (int number = 2; std::ranges::count(groups_, name) > 0; ++number) name = fmt::format("{}{}", base, number);
        return groups_.emplace_back(std::move(name));
    }

    void add_collider(std::uint32_t node, const Json& shape, const Json& groups) {
        if (node == none) return draft_.leave_out("a spring collider", "its node is not in the scene");
        Json collider = Json::object({{"$type", "dh.springCollider"},
                                      {"id", fmt::format("collider{}", ++colliders_on_[node])},
                                      {"group", groups.items().size() == 1 ? groups[0] : groups}});
        const Vec3 offset = vrm_.vector(draft_, shape["offset"]);
        if (offset != Vec3(0)) collider.set("offset", to_json(offset));
        collider.set("radius", amount(shape["radius"]));
        if (!shape["tail"].is_null()) collider.set("tail", to_json(vrm_.vector(draft_, shape["tail"])));
        draft_.add_component(node, std::move(collider));
        for (const Json& group : groups.items()) filled_groups_.emplace(group.text());
    }

    /// False, with a warning, if a spring starts at the node already.
    bool claim(std::uint32_t node) {
        if (roots_.insert(node).second) return true;
        draft_.leave_out(fmt::format(R"(a second spring on "{}")", draft_.name_of(node)), "a node follows one spring");
        return false;
    }

    Json joint_values(const Json& joint) const {
        const Vec3 direction = vrm_.vector(draft_, joint["gravityDir"], Vec3(0, -1, 0));
        // Version 0.x does spell it so.
        return Json::object(
            {{"stiffness", amount(joint[vrm_.legacy ? "stiffiness" : "stiffness"], 1)},
             {"drag", std::clamp(joint["dragForce"].real(vrm_.legacy ? 0.4F : 0.5F), 0.0F, 1.0F)},
             {"gravity", to_json(glm::clamp(direction * joint["gravityPower"].real(), -1000.0F, 1000.0F))},
             {"radius", amount(joint["hitRadius"])}});
    }

    void add_spring(std::uint32_t root, const Json& source, const Json& values, Json joints = {}) {
        Json spring = Json::object({{"$type", "dh.springBone"}});
        for (const JsonMember& value : values.members()) {
            if (value.value != to_json(Vec3(0))) spring.set(value.key, value.value);
        }
        for (const Json& index : source["colliderGroups"].items()) {
            const auto group = static_cast<std::size_t>(index.integer(-1));
            if (group < groups_.size() && filled_groups_.contains(groups_[group]))
                spring.edit("colliders").push(groups_[group]);
        }
        if (const std::uint32_t center = draft_.node_at(source["center"]); center != none)
            spring.set("center", draft_.name_of(center));
        if (!joints.is_null()) spring.set("joints", std::move(joints));
        draft_.add_component(root, std::move(spring));
    }

    /// The chain takes its first joint's values, and each joint lists only where it differs.
    void read_chain(const Json& spring) {
        const std::span<const Json> listed = spring["joints"].items();
        const std::string what = fmt::format(R"(the spring "{}")", spring["name"].text());
        if (listed.size() < 2) return draft_.leave_out(what, "it has no joint with a tail to swing");
        const Json shared = joint_values(listed[0]);
        Json joints;
        std::uint32_t above = none;
        for (const Json& joint : listed) {
            const std::uint32_t node = draft_.node_at(joint["node"]);
            if (node == none || (above != none && !tree_.is_under(node, above))) {
                return draft_.leave_out(what, "its joints do not run down one branch of the scene");
            }
            above = node;
            Json& entry = joints.push(Json::object({{"path", draft_.name_of(node)}}));
            const Json own = &joint == &listed.back() ? Json() : joint_values(joint);
            for (const JsonMember& value : own.members()) {
                if (value.value != shared[value.key]) entry.set(value.key, value.value);
            }
        }
        if (std::ranges::any_of(
                listed, [](const Json& joint) { return !joint["extensions"]["VRMC_springBone_limit"].is_null(); })) {
            draft_.leave_out("the angle limit of " + what, "springs swing freely");
        }
        const std::uint32_t root = draft_.node_at(listed[0]["node"]);
        if (claim(root)) add_spring(root, spring, shared, std::move(joints));
    }

    void add_constraint(std::uint32_t node, std::string_view kind, const Json& source) {
        const std::uint32_t from = draft_.node_at(source["source"]);
        if (node == none || from == none || from == node)
            return draft_.leave_out("a node constraint", "it does not join two nodes of the scene");
        Json constraint = Json::object({{"$type", "dh.constraint"}, {"kind", kind}, {"from", draft_.name_of(from)}});
        const std::string axis = lower_ascii(source["rollAxis"].text(source["aimAxis"].text()));
        if (!axis.empty() && std::string_view("xyz").contains(axis.back())) {
            constraint.set("axis", fmt::format("{}{}", axis.starts_with("negative") ? "-" : "", axis.back()));
        }
        if (const float weight = std::clamp(source["weight"].real(1), 0.0F, 1.0F); weight != 1)
            constraint.set("weight", weight);
        draft_.add_component(node, std::move(constraint));
    }

    Draft& draft_;
    const Vrm& vrm_;
    Skeleton tree_;
    /// By the file's index.
    std::vector<std::string> groups_;
    std::set<std::string> filled_groups_;
    std::map<std::uint32_t, int> colliders_on_;
    std::set<std::uint32_t> roots_;
};

}  // namespace

bool states_motion(const ModelFile& model) {
    return Vrm::find(model) || std::ranges::any_of(model.json["extensionsUsed"].items(), [](const Json& name) {
               return name.text() == "VRMC_springBone" || name.text() == "VRMC_node_constraint";
           });
}

void read_vrm_motion(Draft& draft) {
    const Json nothing;
    const Vrm vrm = Vrm::find(draft.model).value_or(Vrm{nothing});
    MotionReader reader(draft, vrm);
    reader.read_springs_0(vrm.root["secondaryAnimation"]);
    reader.read_springs_1(draft.model.json["extensions"]["VRMC_springBone"]);
    reader.read_constraints();
}

}  // namespace dh::compiler
