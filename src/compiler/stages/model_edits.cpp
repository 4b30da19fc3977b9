#include "compiler/stages/model_edits.h"

#include <algorithm>
#include <set>

#include "asset/material.h"
#include "base/text.h"
#include "compiler/rig_detection.h"

namespace dh::compiler {
namespace {

using asset::none;

Result<std::uint32_t> find_node(const cook::Scene& scene, std::span<const std::string> paths, std::string_view name) {
    const std::string tail = '/' + std::string(name);
    std::vector<std::string> matches;
    std::uint32_t found = none;
    for (std::uint32_t node = 0; node < paths.size(); ++node) {
        if (paths[node] == name) return node;
        if (!paths[node].ends_with(tail)) continue;
        found = node;
        matches.push_back(paths[node]);
    }
    if (matches.size() > 1) {
        return error("ambiguousNode", "{} nodes are named \"{}\"", matches.size(), name)
            .with_remedy(fmt::format("give more of the path, such as \"{}\"", matches.front()));
    }
    if (const auto bone = asset::find_bone(name); bone && found == none) {
        Diagnostics unused;
        found = detect_bones(scene.nodes, scene.skins, unused)[static_cast<std::size_t>(*bone)];
    }
    if (found != none) return found;
    std::vector<std::string> names;
    for (const asset::ModelNode& node : scene.nodes) names.push_back(node.name);
    return error("unknownNode", "no node \"{}\"", name).with_remedy(did_you_mean(name, names));
}

/// Drops the items that `uses` does not point at, and renumbers `uses`.
template <class T>
void keep_used(std::vector<T>& items, std::span<std::uint32_t* const> uses) {
    std::vector<std::uint32_t> places(items.size(), none);
    for (const std::uint32_t* use : uses) {
        if (*use != none) places[*use] = 0;
    }
    std::vector<T> kept;
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (places[i] == none) continue;
        places[i] = static_cast<std::uint32_t>(kept.size());
        kept.push_back(std::move(items[i]));
    }
    items = std::move(kept);
    for (std::uint32_t* use : uses) {
        if (*use != none) *use = places[*use];
    }
}

/// What only removed meshes wore must not be published. The slots stay, since a definition may still name them.
void clear_unused_materials(cook::Scene& scene) {
    std::set<std::size_t> slots;
    for (const cook::SceneMesh& mesh : scene.meshes) {
        for (const cook::Primitive& primitive : mesh.primitives) slots.insert(primitive.slot);
    }
    std::set<std::size_t> images;
    for (std::size_t slot = 0; slot < scene.slots.size(); ++slot) {
        Json& material = scene.slots[slot].material;
        if (!slots.contains(slot)) material = Json::object();
        for (const asset::ChannelInfo& channel : asset::channels) {
            if (const auto use = texture_use(material, channel)) images.insert(use->embedded);
        }
    }
    for (std::size_t image = 0; image < scene.images.size(); ++image) {
        if (!images.contains(image)) scene.images[image] = {};
    }
}

void remove_nodes(cook::Scene& scene, std::vector<bool> removed) {
    std::vector<std::uint32_t*> meshes;
    std::vector<std::uint32_t*> skins;
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
        asset::ModelNode& node = scene.nodes[i];
        if (node.parent != none && removed[node.parent]) removed[i] = true;
        if (removed[i]) node = {node.name, node.parent, node.local};
        meshes.push_back(&node.mesh);
        skins.push_back(&node.skin);
    }
    keep_used(scene.meshes, meshes);
    keep_used(scene.skins, skins);
    clear_unused_materials(scene);

    // A bone stays while a mesh that is left is still skinned to it.
    std::vector<std::uint32_t*> references;
    for (asset::Skin& skin : scene.skins) {
        for (std::uint32_t& joint : skin.joints) {
            for (std::uint32_t node = joint; node != none && removed[node]; node = scene.nodes[node].parent)
                removed[node] = false;
            references.push_back(&joint);
        }
    }
    std::vector<std::uint32_t> selves;
    std::vector<std::uint32_t> parents;
    for (std::uint32_t node = 0; node < scene.nodes.size(); ++node) {
        if (removed[node]) continue;
        selves.push_back(node);
        parents.push_back(scene.nodes[node].parent);
    }
    for (std::uint32_t& self : selves) references.push_back(&self);
    for (std::uint32_t& parent : parents) references.push_back(&parent);
    keep_used(scene.nodes, references);
    for (std::size_t node = 0; node < parents.size(); ++node) scene.nodes[node].parent = parents[node];
}

void move_whole(cook::Scene& scene, const Transform& move) {
    const bool uniform = move.scale.x == move.scale.y && move.scale.y == move.scale.z;
    const auto new_root = static_cast<std::uint32_t>(scene.nodes.size());
    for (asset::ModelNode& node : scene.nodes) {
        if (node.parent != none) continue;
        Transform& local = node.local;
        if (uniform) {
            local = {move.rotation * (local.position * move.scale), move.rotation * local.rotation,
                     local.scale * move.scale};
        } else {
            node.parent = new_root;
        }
    }
    // An uneven scale would shear a turned node, which a transform cannot hold.
    if (!uniform) scene.nodes.push_back({"Scaled", none, move});
}

}  // namespace

std::vector<std::string> node_paths(std::span<const asset::ModelNode> nodes) {
    std::vector<std::string> paths;
    for (const asset::ModelNode& node : nodes)
        paths.push_back(node.parent == none ? node.name : paths[node.parent] + '/' + node.name);
    return paths;
}

void apply_model_edits(cook::Scene& scene, const Json& edits, Diagnostics& problems) {
    const std::vector<std::string> paths = node_paths(scene.nodes);
    const auto find = [&](std::string_view name, Origin origin) {
        Result<std::uint32_t> node = find_node(scene, paths, name);
        if (!node) problems.push_back(std::move(node.error()).at(origin));
        return node.value_or(none);
    };
    // Every name means the node as the file has it, so all are found before any is changed.
    std::vector<bool> removed(scene.nodes.size());
    for (const Json& name : edits["remove"].items()) {
        if (const std::uint32_t node = find(name.text(), name.origin); node != none) removed[node] = true;
    }
    std::vector<std::pair<std::uint32_t, std::string_view>> renamed;
    for (const JsonMember& member : edits["rename"].members()) {
        if (member.value.is_null()) continue;
        if (const std::uint32_t node = find(member.key, member.origin); node != none)
            renamed.emplace_back(node, member.value.text());
    }
    for (const auto& [node, name] : renamed) scene.nodes[node].name = name;
    if (!edits["remove"].items().empty()) remove_nodes(scene, std::move(removed));

    const Json& scale = edits["scale"];
    move_whole(scene, {Vec3(0), from_euler_degrees(to_vec3(edits["rotation"])), to_vec3(scale, Vec3(scale.real(1)))});
    tidy(scene);
}

}  // namespace dh::compiler
