// Writes what is left of the draft's tree into the object.

#include "asset/assembly/passes.h"

namespace dh::asset::assembly {
namespace {

/// A vertex is a product of a few numbers this large at most, which a float still holds.
constexpr float largest_number = 1e9F;

bool in_range(float value) {
    return std::abs(value) <= largest_number;
}

bool in_range(const Mat4& matrix) {
    bool all = true;
    for (int index = 0; index < 16; ++index) all &= in_range(matrix[index / 4][index % 4]);
    return all;
}

bool in_range(const Drawable& drawable) {
    const Mesh& mesh = *drawable.mesh;
    bool all = mesh.positions.empty() || in_range(glm::length(mesh.bounds.min) + glm::length(mesh.bounds.max));
    for (const Mat4& matrix : drawable.skin.inverse_binds) all &= in_range(matrix);
    for (std::size_t shape = 0; shape < mesh.shapes.size(); ++shape) {
        all &= in_range(mesh.shapes[shape].step * 32767 * std::max(1.0F, std::abs(drawable.shape_weights[shape])));
    }
    return all;
}

void check_ranges(Loading& loading, const Object& object, std::span<const Mat4> pose) {
    const auto refuse = [&](std::uint32_t node) {
        loading.fail(error("outOfRange", "a position or scale at \"{}\" is past the limit of {:g}",
                           object.nodes[node].name, largest_number)
                         .with_remedy("check the scales of that node and its parents"));
    };
    for (std::uint32_t node = 0; node < pose.size(); ++node) {
        if (!in_range(pose[node])) return refuse(node);
    }
    for (const Drawable& drawable : object.drawables) {
        if (!in_range(drawable)) return refuse(drawable.node);
    }
}

/// The meshes that are enabled, or that a toggle can show.
std::vector<bool> drawn_meshes(const Draft& draft) {
    std::vector<bool> drawn(draft.meshes.size());
    for (std::uint32_t part = 0; part < draft.scopes.size(); ++part) {
        for (const JsonMember& toggle : (*draft.plan.parts[part].definition)["toggles"].members()) {
            for (const Json& name : toggle.value["show"].items()) {
                const std::uint32_t node = draft.lookup(name.text(), part);
                // An added object's toggle does not undo its being disabled as a whole.
                if (node == none || !draft.nodes[draft.scopes[part].root].enabled) continue;
                const IndexRange shown = draft.nodes[node].meshes;
                if (draft.loading.spend(shown.count)) std::fill_n(drawn.begin() + shown.first, shown.count, true);
            }
        }
    }
    for (std::size_t mesh = 0; mesh < drawn.size(); ++mesh) {
        const DraftNode& node = draft.nodes[draft.meshes[mesh].drawable.node];
        drawn[mesh] = !node.removed && (node.enabled || drawn[mesh]) && !draft.meshes[mesh].materials.empty();
    }
    return drawn;
}

/// Writes a node after any of its ancestors that are not written yet, and gives its index.
std::uint32_t write_node(Draft& draft, Object& object, std::uint32_t node) {
    std::vector<std::uint32_t> waiting;
    for (std::uint32_t at = node; at != 0 && draft.nodes[at].index == none; at = draft.nodes[at].parent) {
        waiting.push_back(at);
    }
    for (; !waiting.empty(); waiting.pop_back()) {
        DraftNode& next = draft.nodes[waiting.back()];
        next.index = object.nodes.size();
        object.nodes.push_back({std::string(next.name), draft.nodes[next.parent].index, next.local});
    }
    return draft.nodes[node].index;
}

void write_placements(const Draft& draft, Object& object, std::span<const Mat4> pose) {
    for (std::uint32_t part = 1; part < draft.scopes.size() && draft.loading.ok(); ++part) {
        const DraftNode& root = draft.nodes[draft.scopes[part].root];
        if (root.index == none || root.parent == draft.scopes[draft.plan.parts[part].owner].root) continue;
        object.placements.push_back({draft.plan.path_of(part), pose[root.index]});
        draft.loading.spend(steps_of_name(object.placements.back().path));
    }
}

}  // namespace

void write_tree(Draft& draft, Object& object) {
    for (std::uint32_t index = 1; index < draft.nodes.size(); ++index) {
        const DraftNode& node = draft.nodes[index];
        const bool stood_for = node.merged_into != none && node.components("dh.springCollider").empty();
        if (!node.removed && !stood_for) write_node(draft, object, index);
    }

    std::vector<std::uint32_t> model_indices;
    for (std::size_t model = 0; model < draft.models.size(); ++model) {
        model_indices.push_back(object.models.size());
        if (!draft.models[model]) continue;
        object.models.push_back(draft.models[model]);
        object.model_files.push_back(draft.plan.models[model].file);
    }

    const std::vector<bool> drawn = drawn_meshes(draft);
    for (std::size_t index = 0; index < drawn.size(); ++index) {
        if (!drawn[index]) continue;
        DraftMesh& mesh = draft.meshes[index];
        mesh.index = object.drawables.size();
        Drawable& drawable = object.drawables.emplace_back(std::move(mesh.drawable));
        drawable.model = model_indices[drawable.model];
        drawable.node = write_node(draft, object, drawable.node);
        // A removed bone stays, bare, while a mesh that is left is still skinned to it.
        for (std::uint32_t& joint : drawable.skin.joints) joint = write_node(draft, object, joint);
    }

    for (std::size_t bone = 0; bone < bone_count; ++bone)
        object.bones[bone] = draft.written(draft.scopes[0].bones[bone]);
    const std::vector<Mat4> pose = rest_pose(object);
    check_ranges(draft.loading, object, pose);
    write_placements(draft, object, pose);
}

}  // namespace dh::asset::assembly
