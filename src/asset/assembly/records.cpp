// The node tree: growing it from models, and editing it by records.

#include "asset/assembly/passes.h"

namespace dh::asset::assembly {
namespace {

std::uint32_t add_node(Draft& draft, DraftNode node) {
    const auto index = std::uint32_t(draft.nodes.size());
    node.path_parent = node.parent;
    draft.loading.spend(4 + steps_of_name(node.name));
    draft.node_names.add(node.name, index);
    draft.nodes[node.parent].children.push_back(index);
    draft.nodes.push_back(std::move(node));
    return index;
}

const Model* model_of(const Draft& draft, const Part& part) {
    return part.model == none ? nullptr : draft.models[part.model].get();
}

/// Recurses only as deep as parts nest, which the plan has limited.
void grow_part(Draft& draft, std::uint32_t index) {
    if (!draft.loading.ok()) return;
    const Part& part = draft.plan.parts[index];
    Scope& scope = draft.scopes[index];
    const auto first = std::uint32_t(draft.nodes.size());
    if (const Model* model = model_of(draft, part)) {
        for (const ModelNode& node : model->nodes) {
            const std::uint32_t parent = node.parent == none ? scope.root : first + node.parent;
            add_node(draft, {.name = node.name, .part = index, .parent = parent, .local = node.local, .source = &node});
        }
    } else if (part.model != none) {
        draft.plan.mark_partial(index);
    }
    for (const std::uint32_t added : part.added) {
        const std::string_view path = (*draft.plan.parts[added].record)["path"].text();
        const std::string_view name = path.substr(path.rfind('/') + 1);
        draft.scopes[added].root = add_node(draft, {.name = name, .part = added, .parent = scope.root});
        draft.record_paths.add(path, index, draft.scopes[added].root);
    }
    scope.own = {first, std::uint32_t(draft.nodes.size()) - first};
    for (const std::uint32_t added : part.added) grow_part(draft, added);
    scope.all = {first, std::uint32_t(draft.nodes.size()) - first};
}

/// As any name, except that a mesh called "Head" does not take the place of the head.
std::uint32_t find_parent(const Draft& draft, std::string_view name, Origin named_at, std::uint32_t part) {
    const std::uint32_t node = draft.find(name, named_at, part);
    const std::optional<Bone> bone = find_bone(name);
    const std::uint32_t mapped = bone ? draft.scopes[part].bones[std::size_t(*bone)] : none;
    return node != none && draft.nodes[node].has_mesh() && mapped != none ? mapped : node;
}

/// Gives the new parent, or `none`.
std::uint32_t reparent(Draft& draft, std::uint32_t node, const Json& record, std::uint32_t part) {
    const std::string_view name = parent_named_by(record);
    const Origin named_at = record[record["parent"].is_string() ? "parent" : "path"].origin;
    const std::uint32_t parent = name.empty() ? none : find_parent(draft, name, named_at, part);
    if (parent == none || draft.set_parent(node, parent)) return parent;
    draft.loading.report(error("parentCycle", R"("{:.200}" cannot hang on "{}", which is itself or lies below it)",
                               draft.nodes[node].name, name)
                             .at(named_at));
    return none;
}

/// Hangs every added record before any node is moved, so that paths through them hold for all of the part's records.
void hang_added(Draft& draft, std::uint32_t part) {
    for (const std::uint32_t added : draft.plan.parts[part].added) {
        const Json& record = *draft.plan.parts[added].record;
        const std::uint32_t node = draft.scopes[added].root;
        const std::uint32_t parent = reparent(draft, node, record, part);
        draft.nodes[node].local = placed_by(record);
        // An added object's own records may have moved the parent out from under this node; its path has not moved.
        std::uint32_t above = parent;
        while (above != none && above != node && draft.loading.spend(1)) above = draft.nodes[above].path_parent;
        if (parent != none && above == none) draft.nodes[node].path_parent = parent;
    }
}

void lay_components(Draft& draft, std::uint32_t index, const Json& holder) {
    const Json* components = holder.find("components");
    if (components == nullptr) return;
    DraftNode& node = draft.nodes[index];
    node.record_steps += steps_of(*components);
    if (!draft.loading.spend(node.record_steps)) return;
    Json over = Json::object({{"components", *components}});
    node.record = node.record.is_null() ? std::move(over) : fold(std::move(node.record), over);
}

/// A node that changes parent stays where it stands, except as the record places it.
void move_node(Draft& draft, std::uint32_t node, const Json& record, std::uint32_t part) {
    if (record["parent"].is_string()) {
        const Mat4 before = draft.world(node);
        const std::uint32_t parent = reparent(draft, node, record, part);
        if (parent != none) {
            draft.nodes[node].local = Transform::from_matrix(inverse_or_identity(draft.world(parent)) * before);
        }
    }
    draft.nodes[node].local = placed_by(record, draft.nodes[node].local);
}

void apply_part(Draft& draft, std::uint32_t part) {
    const Json& definition = *draft.plan.parts[part].definition;
    lay_components(draft, draft.scopes[part].root, definition);
    hang_added(draft, part);
    auto added = draft.plan.parts[part].added.begin();
    for (const Json& record : definition["children"].items()) {
        if (!draft.loading.ok()) return;
        const bool adds = record["source"].is_string();
        const Json& path = record["path"];
        const std::uint32_t index = adds ? draft.scopes[*added++].root : draft.find(path.text(), path.origin, part);
        if (index == none) continue;
        if (!adds) move_node(draft, index, record, part);
        DraftNode& node = draft.nodes[index];
        node.enabled = record["enabled"].boolean(node.enabled);
        node.removed = record["remove"].boolean(node.removed);
        lay_components(draft, index, record);
    }
}

}  // namespace

void grow_nodes(Draft& draft) {
    std::uint64_t count = draft.plan.parts.size() - 1;
    for (const Part& part : draft.plan.parts) {
        if (const Model* model = model_of(draft, part)) count += model->nodes.size();
    }
    if (!draft.loading.within(count, draft.loading.limits.nodes, "tooManyNodes", "nodes")) return;
    draft.nodes.reserve(count + 1);
    draft.nodes.emplace_back();
    draft.scopes.resize(draft.plan.parts.size());
    grow_part(draft, 0);
    draft.node_names.sort();
    draft.record_paths.sort();
}

void map_bones(Draft& draft) {
    NameIndex custom_bones;
    for (std::uint32_t part = 0; part < draft.scopes.size() && draft.loading.ok(); ++part) {
        const Json& definition = *draft.plan.parts[part].definition;
        const bool authored = definition["rig"].is_string();
        const Json* rig =
            authored ? draft.loading.follow(definition["rig"], ".dh-rig").get() : definition.find("detectedRig");
        if (rig == nullptr) continue;
        // A detected rig may be a parent's, made for another model: what it misses is nobody's mistake.
        const auto node_of = [&](const Json& name) {
            if (!name.is_string()) return none;
            return authored ? draft.find(name.text(), name.origin, part) : draft.lookup(name.text(), part);
        };
        BoneMap bones = empty_bone_map();
        for (const JsonMember& member : (*rig)["bones"].members()) {
            if (const std::optional<Bone> bone = find_bone(member.key))
                bones[std::size_t(*bone)] = node_of(member.value);
        }
        draft.scopes[part].rig = rig;
        draft.scopes[part].bones = bones;
        for (const JsonMember& member : (*rig)["customBones"].members()) {
            if (const std::uint32_t node = node_of(member.value); node != none)
                custom_bones.add(member.key, part, node);
        }
    }
    custom_bones.sort();
    draft.custom_bones = std::move(custom_bones);
}

void apply_records(Draft& draft) {
    // Innermost first, so that whoever adds an object has the last word on it.
    for (auto part = std::uint32_t(draft.scopes.size()); part-- > 0;) apply_part(draft, part);
    for (const std::uint32_t index : draft.subtree(0)) {
        DraftNode& node = draft.nodes[index];
        if (index != 0) node.removed |= draft.nodes[node.parent].removed;
    }
}

}  // namespace dh::asset::assembly
