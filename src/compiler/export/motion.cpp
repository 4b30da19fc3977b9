// VRMC_springBone and VRMC_node_constraint.

#include <algorithm>
#include <map>
#include <set>

#include "compiler/export/exported.h"

namespace dh::compiler::exporting {
namespace {

Json collider_json(const Exported& exported, const asset::SpringCollider& collider) {
    Json shape = Json::object({{"offset", to_json(collider.offset)}, {"radius", collider.radius}});
    if (collider.tail) shape.set("tail", to_json(*collider.tail));
    return Json::object({{"node", exported.written[collider.node]},
                         {"shape", Json::object({{collider.tail ? "capsule" : "sphere", std::move(shape)}})}});
}

Json joint_json(const Exported& exported, const asset::SpringJoint& joint) {
    const float power = glm::length(joint.gravity);
    return Json::object({{"node", exported.written[joint.node]},
                         {"hitRadius", joint.radius},
                         {"stiffness", joint.stiffness},
                         {"dragForce", joint.drag},
                         {"gravityPower", power},
                         {"gravityDir", to_json(power > 0 ? joint.gravity / power : Vec3(0, -1, 0))}});
}

Json constraint_json(const Exported& exported, const asset::Constraint& constraint) {
    Json body = Json::object({{"source", exported.written[constraint.from]}, {"weight", constraint.weight}});
    const char* axis = constraint.axis.x != 0 ? "X" : constraint.axis.y != 0 ? "Y" : "Z";
    if (constraint.kind == asset::ConstraintKind::rotation) return Json::object({{"rotation", std::move(body)}});
    if (constraint.kind == asset::ConstraintKind::roll) {
        body.set("rollAxis", axis);
        return Json::object({{"roll", std::move(body)}});
    }
    body.set("aimAxis", fmt::format("{}{}", glm::dot(constraint.axis, Vec3(1)) < 0 ? "Negative" : "Positive", axis));
    return Json::object({{"aim", std::move(body)}});
}

}  // namespace

void add_spring_tips(Exported& exported) {
    std::vector<asset::ModelNode>& nodes = exported.scene.nodes;
    std::set<std::uint32_t> in_a_chain;
    for (const asset::SpringChain& chain : exported.object.springs) {
        for (const asset::SpringJoint& joint : chain.joints) in_a_chain.insert(joint.node);
    }
    for (const asset::SpringChain& chain : exported.object.springs) {
        const bool has_tip = chain.tip != none && in_a_chain.insert(chain.tip).second;
        exported.spring_tips.push_back(has_tip ? chain.tip : std::uint32_t(nodes.size()));
        if (has_tip) continue;
        const asset::SpringJoint& last = chain.joints.back();
        nodes.push_back({nodes[last.node].name + "_end", last.node, {.position = last.tail}});
    }
}

void write_springs(const Exported& exported, Json& gltf) {
    const asset::Object& object = exported.object;
    // An avatar says so even if it has none, or an importer would guess at some.
    if (object.springs.empty() && object.colliders.empty() && !object.is_avatar()) return;
    Json colliders;
    for (const asset::SpringCollider& collider : object.colliders) colliders.push(collider_json(exported, collider));

    // One group for each set of colliders that some chain has, and one for those that none has.
    Json groups;
    std::map<std::vector<std::uint32_t>, std::size_t> group_indices;
    std::set<std::uint32_t> unused;
    for (std::uint32_t collider = 0; collider < object.colliders.size(); ++collider) unused.insert(collider);
    const auto group_of = [&](const std::vector<std::uint32_t>& members) {
        const auto [found, fresh] = group_indices.emplace(members, group_indices.size());
        if (fresh)
            groups.push(Json::object(
                {{"name", fmt::format("group{}", found->second)}, {"colliders", Json::array_of(members)}}));
        for (const std::uint32_t collider : members) unused.erase(collider);
        return found->second;
    };

    Json springs;
    for (std::size_t index = 0; index < object.springs.size(); ++index) {
        const asset::SpringChain& chain = object.springs[index];
        Json& spring = springs.push(Json::object({{"name", object.nodes[chain.joints[0].node].name}}));
        for (const asset::SpringJoint& joint : chain.joints) spring.edit("joints").push(joint_json(exported, joint));
        spring.edit("joints").push(Json::object({{"node", exported.written[exported.spring_tips[index]]}}));
        if (!chain.colliders.empty()) spring.set("colliderGroups", Json::array({group_of(chain.colliders)}));
        if (chain.center != none) spring.set("center", exported.written[chain.center]);
    }
    if (!unused.empty()) group_of({unused.begin(), unused.end()});

    Json& extension = add_extension(gltf, gltf, "VRMC_springBone");
    if (!colliders.is_null()) extension.set("colliders", std::move(colliders));
    if (!groups.is_null()) extension.set("colliderGroups", std::move(groups));
    if (!springs.is_null()) extension.set("springs", std::move(springs));
}

void write_constraints(const Exported& exported, Json& gltf) {
    for (const asset::Constraint& constraint : exported.object.constraints) {
        Json& node = gltf.edit("nodes").edit_items()[exported.written[constraint.node]];
        add_extension(gltf, node, "VRMC_node_constraint").set("constraint", constraint_json(exported, constraint));
    }
}

}  // namespace dh::compiler::exporting
