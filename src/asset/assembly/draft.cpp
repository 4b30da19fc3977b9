#include "asset/assembly/draft.h"

#include <algorithm>
#include <glm/matrix.hpp>

#include "base/text.h"

namespace dh::asset::assembly {
namespace {

std::string_view last_segment(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

/// The nodes of a scope whose paths end with a name.
struct Matches {
    std::uint32_t whole = none;
    std::vector<std::uint32_t> own;
    std::vector<std::uint32_t> added;
};

Matches match(const Draft& draft, std::string_view name, const Scope& scope) {
    Matches matches;
    const std::vector<std::string_view> segments = split(name, '/');
    for (const NameIndex::Entry& entry : draft.node_names.find(last_segment(name), scope.all)) {
        if (!draft.loading.spend(segments.size() + steps_of_name(name))) return {};
        std::uint32_t at = entry.owner;
        std::size_t left = segments.size();
        for (; left > 0 && at != scope.root && draft.nodes[at].name == segments[left - 1]; --left) {
            at = draft.nodes[at].path_parent;
        }
        if (left > 0) continue;
        if (at == scope.root && matches.whole == none) matches.whole = entry.owner;
        (entry.owner < scope.own.first + scope.own.count ? matches.own : matches.added).push_back(entry.owner);
    }
    return matches;
}

/// Whole paths where the name is one, since a slip may be in any segment.
std::vector<std::string> node_candidates(const Draft& draft, std::string_view name, const Scope& scope) {
    const auto depth = std::count(name.begin(), name.end(), '/');
    if (depth == 0) {
        std::vector<std::string> names = draft.node_names.names(scope.all);
        for (std::size_t bone = 0; bone < bone_count; ++bone) {
            if (scope.bones[bone] != none) names.emplace_back(bone_name(Bone(bone)));
        }
        std::sort(names.begin(), names.end());
        names.erase(std::unique(names.begin(), names.end()), names.end());
        return names;
    }
    std::vector<std::string> paths;
    for (std::uint32_t node = scope.all.first; node < scope.all.first + std::min(scope.all.count, 2048U); ++node) {
        std::string path(draft.nodes[node].name);
        std::uint32_t at = draft.nodes[node].path_parent;
        for (auto left = depth; left > 0 && at != scope.root && path.size() < 256; --left) {
            path = fmt::format("{}/{}", draft.nodes[at].name.substr(0, 256), path);
            at = draft.nodes[at].path_parent;
        }
        paths.push_back(std::move(path));
    }
    return paths;
}

std::string place_text(const DraftNode& node) {
    return node.parent == none ? "in this object" : fmt::format("on or below \"{:.200}\"", node.name);
}

}  // namespace

std::vector<const Json*> DraftNode::components(std::string_view type) const {
    std::vector<const Json*> found;
    for (const Json& component : record["components"].items()) {
        if (component["$type"].text() == type && !component["remove"].boolean()) found.push_back(&component);
    }
    return found;
}

std::uint32_t Draft::lookup(std::string_view name, std::uint32_t part) const {
    if (const auto added = record_paths.find(name, {part, 1}); !added.empty()) return added[0].item;
    const Matches matches = match(*this, name, scopes[part]);
    if (matches.whole != none) return matches.whole;
    if (matches.own.size() == 1) return matches.own[0];
    const std::optional<Bone> bone = find_bone(name);
    if (bone && scopes[part].bones[std::size_t(*bone)] != none) return scopes[part].bones[std::size_t(*bone)];
    if (const auto custom = custom_bones.find(name, {part, 1}); !custom.empty()) return custom[0].item;
    return matches.own.empty() && matches.added.size() == 1 ? matches.added[0] : none;
}

std::uint32_t Draft::find(std::string_view name, Origin named_at, std::uint32_t part) const {
    const std::uint32_t node = lookup(name, part);
    if (node != none) return node;
    const Matches matches = match(*this, name, scopes[part]);
    const std::vector<std::uint32_t>& rivals = matches.own.empty() ? matches.added : matches.own;
    if (rivals.empty()) {
        loading.report_unknown(error("unknownNode", "no node \"{}\"", name).at(named_at).as(severity_of_miss(part)),
                               name, [&] { return node_candidates(*this, name, scopes[part]); });
    } else {
        loading.report(error("ambiguousNode", "{} nodes are named \"{}\"", rivals.size(), name)
                           .at(named_at)
                           .with_remedy(fmt::format(R"(give more of the path: "{}" or "{}")", path_of(rivals[0]),
                                                    path_of(rivals[1]))));
    }
    return none;
}

std::uint32_t Draft::find_outward(const Json& name, std::uint32_t part) const {
    if (!name.is_string()) return none;
    for (std::uint32_t at = part; at != none; at = plan.parts[at].owner) {
        const std::uint32_t node = lookup(name.text(), at);
        if (node != none) return node;
    }
    return find(name.text(), name.origin, part);
}

Severity Draft::severity_of_miss(std::uint32_t part) const {
    return plan.parts[part].partial ? Severity::warning : Severity::error;
}

std::string Draft::path_of(std::uint32_t node) const {
    constexpr std::size_t longest = 1024;
    std::string path(nodes[node].name.substr(0, longest));
    for (node = nodes[node].path_parent; node != 0 && node != none && path.size() < longest;) {
        path = fmt::format("{}/{}", nodes[node].name.substr(0, longest), path);
        node = nodes[node].path_parent;
    }
    loading.spend(path.size());
    return path;
}

bool Draft::is_within(std::uint32_t node, std::uint32_t ancestor) const {
    std::uint64_t steps = 0;
    for (; node != none && node != ancestor; node = nodes[node].parent) ++steps;
    loading.spend(steps);
    return node == ancestor;
}

bool Draft::set_parent(std::uint32_t node, std::uint32_t parent) {
    if (!loading.ok() || is_within(parent, node)) return false;
    std::vector<std::uint32_t>& siblings = nodes[nodes[node].parent].children;
    loading.spend(siblings.size() / 64);
    siblings.erase(std::find(siblings.begin(), siblings.end(), node));
    nodes[parent].children.push_back(node);
    nodes[node].parent = parent;
    return true;
}

std::vector<std::uint32_t> Draft::subtree(std::uint32_t node) const {
    std::vector<std::uint32_t> found;
    std::vector<std::uint32_t> waiting{node};
    while (!waiting.empty()) {
        found.push_back(waiting.back());
        waiting.pop_back();
        const std::vector<std::uint32_t>& children = nodes[found.back()].children;
        waiting.insert(waiting.end(), children.rbegin(), children.rend());
    }
    loading.spend(found.size());
    return found;
}

Mat4 Draft::world(std::uint32_t node) const {
    Mat4 matrix(1);
    for (; node != 0 && loading.spend(1); node = nodes[node].parent) matrix = nodes[node].local.matrix() * matrix;
    return matrix;
}

std::uint32_t Draft::written(std::uint32_t node) const {
    // A wearer was planned before its garment, and so may itself be merged only outward.
    for (std::uint32_t level = 0; node != none && level <= loading.limits.nesting; ++level) {
        if (nodes[node].merged_into == none) return nodes[node].removed ? none : nodes[node].index;
        node = nodes[node].merged_into;
    }
    return none;
}

std::span<const NameIndex::Entry> Draft::find_shapes(std::string_view name, Origin named_at, std::uint32_t node,
                                                     Severity severity) const {
    const auto found = shape_names.find(name, nodes[node].meshes);
    if (found.empty()) {
        loading.report_unknown(
            error("unknownShape", "no shape \"{}\" {}", name, place_text(nodes[node])).at(named_at).as(severity), name,
            [&] { return shape_names.names(nodes[node].meshes); });
    }
    return loading.spend(found.size() * steps_of_name(name)) ? found : found.first(0);
}

std::span<const NameIndex::Entry> Draft::find_slots(const JsonMember& slot, std::uint32_t node,
                                                    Severity severity) const {
    const auto found = slot_names.find(slot.key, nodes[node].meshes);
    if (!found.empty()) return loading.spend(found.size()) ? found : found.first(0);

    // A model may list a material that none of its meshes uses, and naming that for the whole model is no mistake.
    const std::uint32_t part = nodes[node].part;
    const std::uint32_t model = plan.parts[part].model;
    if (node == scopes[part].root && model != none && models[model]) {
        for (const Slot& unused : models[model]->slots) {
            if (unused.name == slot.key || !loading.spend(steps_of_name(slot.key))) return {};
        }
    }
    loading.report_unknown(error("unknownSlot", "no material slot \"{}\" {}", slot.key, place_text(nodes[node]))
                               .at(slot.origin)
                               .as(severity),
                           slot.key, [&] { return slot_names.names(nodes[node].meshes); });
    return {};
}

Mat4 inverse_or_identity(const Mat4& matrix) {
    return std::isnormal(glm::determinant(matrix)) ? glm::inverse(matrix) : Mat4(1);
}

}  // namespace dh::asset::assembly
