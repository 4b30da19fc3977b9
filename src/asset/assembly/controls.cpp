// What drives shapes and visibility: the rig's face, expressions and toggles.

#include <algorithm>

#include "asset/assembly/passes.h"

namespace dh::asset::assembly {
namespace {

using Found = std::span<const NameIndex::Entry>;

/// Unity's frame is ours mirrored in X.
Quat from_unity_degrees(const Json& angles) {
    const Quat turn = from_euler_degrees(to_vec3(angles));
    return {turn.w, turn.x, -turn.y, -turn.z};
}

class ControlWriter {
public:
    ControlWriter(Draft& draft, Object& object) : draft_(draft), object_(object) {}

    void run() {
        if (const Json* rig = draft_.scopes[0].rig) write_rig(*rig);
        // An added object brings its own, under any names that are still free.
        std::set<std::string_view> expressions;
        std::set<std::string_view> toggles;
        for (std::uint32_t part = 0; part < draft_.scopes.size(); ++part) {
            const DraftNode& root = draft_.nodes[draft_.scopes[part].root];
            if (root.removed) continue;
            const Json& definition = *draft_.plan.parts[part].definition;
            for (const JsonMember& member : definition["expressions"].members()) {
                if (member.value.is_object() && expressions.insert(member.key).second) write_expression(member, part);
            }
            for (const JsonMember& member : definition["toggles"].members()) {
                if (!member.value.is_object()) continue;
                const bool named = toggles.insert(member.key).second;
                Toggle toggle = read_toggle(member, part);
                apply_default(toggle);
                if (named) object_.toggles.push_back(std::move(toggle));
            }
        }
    }

private:
    [[nodiscard]] std::uint32_t part_of(std::uint32_t mesh) const {
        return draft_.nodes[draft_.meshes[mesh].drawable.node].part;
    }

    /// Adds shapes of one name as the object has them, with the garments' that follow them.
    void add_shapes(Found found, ShapeSet& set) const {
        const auto add = [&](std::uint32_t mesh, std::uint32_t shape) {
            if (draft_.meshes[mesh].index != none) set.push_back({draft_.meshes[mesh].index, shape});
        };
        for (const NameIndex::Entry& entry : found) {
            add(entry.owner, entry.item);
            const Found following = draft_.follower_names.find(entry.name, {part_of(entry.owner), 1});
            if (!draft_.loading.spend(following.size())) return;
            for (const NameIndex::Entry& follower : following) {
                add(draft_.followers[follower.item].drawable, draft_.followers[follower.item].shape);
            }
        }
    }

    static ShapeSet distinct(ShapeSet set) {
        std::sort(set.begin(), set.end());
        set.erase(std::unique(set.begin(), set.end()), set.end());
        return set;
    }

    /// A rig's shapes are the object's own where it has them, so that a pet on the shoulder does not blink along.
    [[nodiscard]] ShapeSet rig_shapes(const Json& names) const {
        const bool authored = (*draft_.plan.definition)["rig"].is_string();
        ShapeSet set;
        for (const Json& name : names.is_string() ? std::span(&names, 1) : names.items()) {
            if (!authored && draft_.shape_names.find(name.text(), draft_.nodes[0].meshes).empty()) continue;
            const Found found = draft_.find_shapes(name.text(), name.origin, 0, Severity::warning);
            std::vector<NameIndex::Entry> own;
            std::copy_if(found.begin(), found.end(), std::back_inserter(own),
                         [&](const NameIndex::Entry& entry) { return part_of(entry.owner) == 0; });
            add_shapes(own.empty() ? found : own, set);
        }
        return distinct(std::move(set));
    }

    void write_rig(const Json& definition) {
        Rig& rig = object_.rig;
        if (definition["viewPosition"].is_array()) rig.view_position = to_vec3(definition["viewPosition"]);
        for (const JsonMember& bone : definition["customBones"].members()) {
            const Found found = draft_.custom_bones.find(bone.key, {0, 1});
            const std::uint32_t node = found.empty() ? none : draft_.written(found[0].item);
            if (node != none) rig.custom_bones.push_back({bone.key, node});
        }
        for (const JsonMember& viseme : definition["visemes"].members()) {
            ShapeSet shapes = rig_shapes(viseme.value);
            if (!shapes.empty()) rig.visemes.push_back({viseme.key, std::move(shapes)});
        }
        write_eyelids(definition["eyelids"]);
        for (std::size_t gaze = 0; gaze < gaze_names.size(); ++gaze) {
            rig.eye_shapes[gaze] = rig_shapes(definition["eyeShapes"][gaze_names[gaze]]);
            const Json& limit = definition["eyeRotationLimits"][gaze_names[gaze]];
            if (limit.is_null()) continue;
            rig.eye_limits[gaze] = {from_unity_degrees(limit.is_array() ? limit : limit["leftEye"]),
                                    from_unity_degrees(limit.is_array() ? limit : limit["rightEye"])};
        }
    }

    void write_eyelids(const Json& eyelids) {
        Rig& rig = object_.rig;
        const Json& blink = eyelids["blink"];
        if (blink.items().size() == 2) {
            rig.blink = {rig_shapes(blink.items()[0]), rig_shapes(blink.items()[1])};
        } else {
            rig.blink = {rig_shapes(blink)};
        }
        if (rig.blink.front().empty() && rig.blink.back().empty()) rig.blink.clear();
        rig.lids_up = rig_shapes(eyelids["lookUp"]);
        rig.lids_down = rig_shapes(eyelids["lookDown"]);
    }

    /// From `{ node: { shape: weight } }`. The last weight given to a shape stands.
    [[nodiscard]] std::vector<ShapeWeight> weights_of(const Json& nodes, std::uint32_t part, Severity severity) const {
        std::map<ShapeRef, float> weights;
        for (const JsonMember& named : nodes.members()) {
            const std::uint32_t node = named.value.is_object() ? draft_.find(named.key, named.origin, part) : none;
            if (node == none) continue;
            for (const JsonMember& shape : named.value.members()) {
                if (!shape.value.is_number()) continue;
                ShapeSet set;
                add_shapes(draft_.find_shapes(shape.key, shape.origin, node, severity), set);
                for (const ShapeRef& each : set) weights[each] = std::clamp(shape.value.real(), -100.0F, 100.0F);
            }
        }
        std::vector<ShapeWeight> list;
        list.reserve(weights.size());
        for (const auto& [shape, weight] : weights) list.push_back({shape, weight});
        return list;
    }

    void add_material_changes(const JsonMember& slot, std::uint32_t part, Expression& expression) const {
        MaterialChange change;
        for (std::size_t color = 0; color < material_color_keys.size(); ++color) {
            const Json& value = slot.value[material_color_keys[color]];
            if (!value.is_null()) change.colors[color] = read_color(value, Vec4(1));
        }
        if (slot.value["offset"].is_array()) change.offset = to_vec2(slot.value["offset"]);
        if (slot.value["scale"].is_array()) change.scale = to_vec2(slot.value["scale"], Vec2(1));

        std::set<std::uint32_t> seen;
        for (const auto& found : draft_.find_slots(slot, draft_.scopes[part].root, draft_.severity_of_miss(part))) {
            const std::uint32_t drawable = draft_.meshes[found.owner].index;
            if (drawable == none) continue;
            change.material = object_.drawables[drawable].materials[found.item];
            if (seen.insert(change.material).second) expression.materials.push_back(change);
        }
    }

    void write_expression(const JsonMember& member, std::uint32_t part) {
        const Json& definition = member.value;
        Expression expression{.name = member.key,
                              .shapes = weights_of(definition["shapes"], part, Severity::warning),
                              .binary = definition["binary"].boolean(),
                              .block_blink = definition["blockBlink"].boolean(),
                              .block_look = definition["blockLook"].boolean(),
                              .block_mouth = definition["blockMouth"].boolean()};
        for (const JsonMember& slot : definition["materials"].members()) {
            if (slot.value.is_object()) add_material_changes(slot, part, expression);
        }
        object_.expressions.push_back(std::move(expression));
    }

    [[nodiscard]] std::vector<std::uint32_t> drawables_below(const Json& names, std::uint32_t part) const {
        std::vector<std::uint32_t> drawables;
        for (const Json& name : names.items()) {
            const std::uint32_t node = draft_.find(name.text(), name.origin, part);
            if (node == none || !draft_.loading.spend(draft_.nodes[node].meshes.count)) continue;
            const IndexRange range = draft_.nodes[node].meshes;
            for (const DraftMesh& mesh : std::span(draft_.meshes).subspan(range.first, range.count)) {
                if (mesh.index != none) drawables.push_back(mesh.index);
            }
        }
        return drawables;
    }

    Toggle read_toggle(const JsonMember& member, std::uint32_t part) {
        Toggle toggle{.name = member.key,
                      .on_by_default = member.value["default"].boolean(),
                      .show = drawables_below(member.value["show"], part),
                      .hide = drawables_below(member.value["hide"], part)};
        for (const auto& [shape, weight] : weights_of(member.value["shapes"], part, draft_.severity_of_miss(part))) {
            const float now = object_.drawables[shape.drawable].shape_weights[shape.shape];
            toggle.shapes.push_back({shape, weight, untoggled_.emplace(shape, now).first->second});
        }
        return toggle;
    }

    void apply_default(const Toggle& toggle) {
        for (const std::uint32_t hidden : toggle.on_by_default ? toggle.hide : toggle.show) {
            object_.drawables[hidden].visible = false;
        }
        if (!toggle.on_by_default) return;
        for (const ToggledShape& each : toggle.shapes) {
            object_.drawables[each.shape.drawable].shape_weights[each.shape.shape] = each.on;
        }
    }

    Draft& draft_;
    Object& object_;
    /// Shapes' weights from before any toggle's default.
    std::map<ShapeRef, float> untoggled_;
};

}  // namespace

void write_controls(Draft& draft, Object& object) {
    ControlWriter(draft, object).run();
}

}  // namespace dh::asset::assembly
