// Meshes and what they wear: materials and shape weights.

#include "asset/assembly/passes.h"

namespace dh::asset::assembly {
namespace {

constexpr std::uint64_t steps_per_material = 32;

struct Totals {
    std::uint64_t triangles = 0;
    std::uint64_t vertices = 0;
    std::uint64_t shape_deltas = 0;
};

bool pay_for(Loading& loading, const Model& model, const ModelNode& node, Totals& totals) {
    const Mesh& mesh = model.meshes[node.mesh];
    std::uint64_t steps = 4 + (node.skin == none ? 0 : model.skins[node.skin].joints.size());
    for (const MeshPart& part : mesh.parts) steps += steps_of_name(model.slots[part.slot].name);
    for (const Shape& shape : mesh.shapes) steps += steps_of_name(shape.name);
    totals.triangles += mesh.triangle_count();
    totals.vertices += mesh.positions.size();
    totals.shape_deltas += mesh.shape_deltas.size();
    loading.within(totals.triangles, loading.limits.triangles, "tooManyTriangles", "triangles");
    // Only vertices that no triangle uses can pass this.
    loading.within(totals.vertices, 3 * std::min<std::uint64_t>(loading.limits.triangles, none), "tooManyVertices",
                   "vertices");
    loading.within(totals.shape_deltas, loading.limits.shape_deltas, "tooManyShapeMoves",
                   "moves of a vertex by a shape");
    return loading.spend(steps);
}

void add_mesh(Draft& draft, std::uint32_t index, Totals& totals) {
    const DraftNode& node = draft.nodes[index];
    const std::uint32_t model_index = draft.plan.parts[node.part].model;
    const Model& model = *draft.models[model_index];
    if (!pay_for(draft.loading, model, *node.source, totals)) return;

    const Mesh& mesh = model.meshes[node.source->mesh];
    Drawable drawable{.node = index, .mesh = &mesh, .model = model_index, .added = node.part != 0};
    if (node.source->skin != none && !mesh.joints.empty() && !mesh.weights.empty()) {
        drawable.skin = model.skins[node.source->skin];
        for (std::uint32_t& joint : drawable.skin.joints) joint += draft.scopes[node.part].own.first;
    }
    const auto owner = std::uint32_t(draft.meshes.size());
    const std::vector<float>& weights = node.source->shape_weights;
    for (std::uint32_t shape = 0; shape < mesh.shapes.size(); ++shape) {
        drawable.shape_weights.push_back(shape < weights.size() ? weights[shape] : mesh.shapes[shape].default_weight);
        draft.shape_names.add(mesh.shapes[shape].name, owner, shape);
    }
    for (std::uint32_t part = 0; part < mesh.parts.size(); ++part) {
        draft.slot_names.add(model.slots[mesh.parts[part].slot].name, owner, part);
    }
    draft.meshes.push_back({.drawable = std::move(drawable),
                            .materials = std::vector<const Json*>(mesh.parts.size()),
                            .shaped_by = std::vector(mesh.shapes.size(), none)});
}

void apply_renderer(Draft& draft, std::uint32_t node, const Json& renderer) {
    const Severity severity = draft.severity_of_miss(draft.nodes[node].part);
    for (const JsonMember& slot : renderer["materials"].members()) {
        if (!slot.value.is_string()) continue;
        for (const NameIndex::Entry& found : draft.find_slots(slot, node, severity)) {
            draft.meshes[found.owner].materials[found.item] = &slot.value;
        }
    }
    for (const JsonMember& shape : renderer["shapes"].members()) {
        if (!shape.value.is_number()) continue;
        for (const NameIndex::Entry& found : draft.find_shapes(shape.key, shape.origin, node, severity)) {
            draft.meshes[found.owner].drawable.shape_weights[found.item] = shape.value.real();
            draft.meshes[found.owner].shaped_by[found.item] = node;
        }
    }
}

/// Makes one material for each pair of a slot's name and what fills it, so an expression can change a slot alone.
class MaterialWriter {
public:
    MaterialWriter(Draft& draft, Object& object) : draft_(draft), object_(object) {}

    std::uint32_t index_of(const DraftMesh& mesh, const Drawable& drawable, std::size_t part) {
        const Slot& slot = object_.models[drawable.model]->slots[drawable.mesh->parts[part].slot];
        if (const Json* reference = mesh.materials[part]) {
            const auto [found, fresh] =
                authored_.emplace(std::pair(reference->text(), std::string_view(slot.name)), none);
            if (fresh) found->second = add_authored(*reference, slot);
            if (found->second != none) return found->second;
        }
        const auto [found, fresh] = own_.emplace(&slot, none);
        if (fresh) found->second = add_own(slot, object_.model_files[drawable.model]);
        return found->second;
    }

private:
    std::uint32_t add_authored(const Json& reference, const Slot& slot) {
        auto definition = draft_.loading.follow(reference, ".dh-mat");
        return definition ? add({slot.name, *pallet::Barcode::parse(reference.text()), std::move(definition)}) : none;
    }

    std::uint32_t add_own(const Slot& slot, const pallet::Barcode& model) {
        if (!draft_.loading.spend(steps_of(slot.material))) return none;
        Result<Json> checked = check_slot_material(slot.material);
        if (checked) return add({slot.name, model, std::make_shared<const Json>(*std::move(checked))});
        draft_.loading.fail(std::move(checked.error()).in_file(model.text()));
        return none;
    }

    std::uint32_t add(MaterialSource source) {
        std::vector<TextureUse> uses;
        Material material = read_material(*source.definition, source.file, uses);
        if (material.name.empty()) material.name = source.slot;
        draft_.loading.spend(steps_per_material * (1 + uses.size()));
        for (TextureBinding& binding : material.bindings) {
            if (binding.texture == none) continue;
            const auto [found, fresh] = textures_.emplace(uses[binding.texture], object_.texture_uses.size());
            if (fresh) object_.texture_uses.push_back(found->first);
            binding.texture = found->second;
        }
        object_.materials.push_back(std::move(material));
        object_.material_sources.push_back(std::move(source));
        return object_.materials.size() - 1;
    }

    Draft& draft_;
    Object& object_;
    std::map<std::pair<std::string_view, std::string_view>, std::uint32_t> authored_;
    std::map<const Slot*, std::uint32_t> own_;
    std::map<TextureUse, std::uint32_t> textures_;
};

}  // namespace

void gather_meshes(Draft& draft) {
    // In this order the meshes below any node are a run.
    const std::vector<std::uint32_t> order = draft.subtree(0);
    Totals totals;
    for (const std::uint32_t index : order) {
        DraftNode& node = draft.nodes[index];
        node.meshes = {std::uint32_t(draft.meshes.size()), node.has_mesh() ? 1U : 0U};
        if (index != 0) node.enabled &= draft.nodes[node.parent].enabled;
        if (node.has_mesh()) add_mesh(draft, index, totals);
        if (!draft.loading.ok()) return;
    }
    for (std::size_t at = order.size(); at-- > 1;) {
        const DraftNode& node = draft.nodes[order[at]];
        draft.nodes[node.parent].meshes.count += node.meshes.count;
    }
    draft.slot_names.sort();
    draft.shape_names.sort();
}

void apply_renderers(Draft& draft) {
    // Parents first, so that the renderer nearest to a mesh wins.
    for (const std::uint32_t node : draft.subtree(0)) {
        for (const Json* renderer : draft.nodes[node].components("dh.renderer")) apply_renderer(draft, node, *renderer);
    }
}

void write_materials(Draft& draft, Object& object) {
    MaterialWriter writer(draft, object);
    for (const DraftMesh& mesh : draft.meshes) {
        if (mesh.index == none) continue;
        Drawable& drawable = object.drawables[mesh.index];
        for (std::size_t part = 0; part < mesh.materials.size() && draft.loading.ok(); ++part) {
            drawable.materials.push_back(writer.index_of(mesh, drawable, part));
        }
    }
    object.textures.resize(object.texture_uses.size());
}

}  // namespace dh::asset::assembly
